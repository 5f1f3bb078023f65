@tool
extends SyntaxHighlighter
## Colours a flow's text as the script editor colours code.

const THEME_SETTINGS: String = "text_editor/theme/highlighting/"
## What takes each of the editor's colours. The earlier wins.
const PATTERNS: Dictionary[String, String] = {
	"comment_color": r"%%.*",
	"string_color": r'\[+(?:"[^"]*"|[^\]])*\]*|\(+(?:"[^"]*"|[^)])*\)*|@?\{+(?:"[^"]*"|[^}])*\}*',
	"control_flow_keyword_color": r'\|(?:"[^"]*"|[^|])*\|?',
	"symbol_color": r"<?(?:-[-.]+|==+|~~~+)>?",
	"keyword_color": r"^\s*(?:(?:flowchart|graph|subgraph)\b|end\s*$)",
	"base_type_color": r"\b(?:entrance|boss)\b",
}

var _tokens: RegEx = RegEx.create_from_string("(%s)" % ")|(".join(PATTERNS.values()))


func _get_line_syntax_highlighting(line: int) -> Dictionary:
	var colors: Dictionary = {0: _color("text_color")}
	for token: RegExMatch in _tokens.search_all(get_text_edit().get_line(line)):
		var group: int = token.strings.find(token.get_string(), 1)
		colors[token.get_start()] = _color(PATTERNS.keys()[group - 1])
		colors[token.get_end()] = _color("text_color")
	return colors


func _color(setting: String) -> Dictionary:
	return {"color": EditorInterface.get_editor_settings().get_setting(THEME_SETTINGS + setting)}
