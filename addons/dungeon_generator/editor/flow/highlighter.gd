@tool
extends SyntaxHighlighter
## Colours a flow's text as the script editor colours code.

const THEME_SETTINGS: String = "text_editor/theme/highlighting/"
## What takes each of the editor's colours. The earlier wins.
const PATTERNS: Dictionary[String, String] = {
	"comment_color": r"%%.*",
	"string_color": r'\[+(?:"[^"]*"|[^\]])*\]*|\(+(?:"[^"]*"|[^)])*\)*|@?\{+(?:"[^"]*"|[^}])*\}*',
	"control_flow_keyword_color": r'\|(?:"[^"]*"|[^|])*\|?',
	"symbol_color": r"<?(?:-[-.]+|\.+-|==+|~~~+)>?",
	"keyword_color": r"^\s*(?:(?:flowchart|graph|subgraph)\b|end\s*$)",
	"base_type_color": r"\b(?:entrance|boss)\b",
}
## The words with a meaning of their own, in a room's label and in a link's.
const LABEL_WORDS: Dictionary[String, String] = {
	"string_color": r'(?i)[\[({,"]\s*\K(?:key|switch)(?=[\s:=]+[^\s,\])}"])',
	"control_flow_keyword_color": r'(?i)[|,"]\s*\K(?:!|spend(?=[\s:=]+[^\s,|"]))',
}

var _tokens: RegEx = RegEx.create_from_string("(%s)" % ")|(".join(PATTERNS.values()))
var _label_words: Dictionary[String, RegEx]


func _init() -> void:
	for setting: String in LABEL_WORDS:
		_label_words[setting] = RegEx.create_from_string(LABEL_WORDS[setting])


func _get_line_syntax_highlighting(line: int) -> Dictionary:
	var colors: Dictionary = {0: _color("text_color")}
	for token: RegExMatch in _tokens.search_all(get_text_edit().get_line(line)):
		var group: int = token.strings.find(token.get_string(), 1)
		var setting: String = PATTERNS.keys()[group - 1]
		colors[token.get_start()] = _color(setting)
		if _label_words.has(setting):
			for word: RegExMatch in _label_words[setting].search_all(token.get_string()):
				colors[token.get_start() + word.get_start()] = _color("keyword_color")
				colors[token.get_start() + word.get_end()] = _color(setting)
		colors[token.get_end()] = _color("text_color")
	return colors


func _color(setting: String) -> Dictionary:
	return {"color": EditorInterface.get_editor_settings().get_setting(THEME_SETTINGS + setting)}
