@tool
extends "../case.gd"
## The F1 help, as the editor shows it.


func page_of(type):
	var script_editor = EditorInterface.get_script_editor()
	script_editor.goto_help("class_name:" + type)
	for frame in 600:
		await frames(1)
		for label in script_editor.find_children("*", "RichTextLabel", true, false):
			if label.is_finished() and type in label.get_parsed_text().get_slice("\n", 0):
				return label.get_parsed_text()
	return ""


func test_every_member_is_documented_and_no_markup_shows():
	for type in preload("../api.gd").classes():
		var page = await page_of(type)
		check("Description" in page, type + " has no page")
		for flaw in [
			"currently no description",
			"[member",
			"[method",
			"[constant",
			"[signal",
			" [Dungeon",
			"`"
		]:
			check(flaw not in page, "%s: %s" % [type, page.substr(page.find(flaw) - 80, 160)])
