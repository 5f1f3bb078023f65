extends Logger
## Keeps each thread's last script error.

var _errors: Dictionary[int, String] = {}
var _mutex: Mutex = Mutex.new()


func take() -> String:
	_mutex.lock()
	var error: String = _errors.get(OS.get_thread_caller_id(), "")
	@warning_ignore("return_value_discarded")
	_errors.erase(OS.get_thread_caller_id())
	_mutex.unlock()
	return error


func _log_error(
	_function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	var text: String = rationale if rationale else code
	# A release build raises no script error for a failed call, but the library logs its own.
	if error_type == ERROR_TYPE_SCRIPT or "call failed: DungeonDraft::" in text:
		var place: String = "%s:%d" % [file, line] if error_type == ERROR_TYPE_SCRIPT else "a call"
		_mutex.lock()
		_errors[OS.get_thread_caller_id()] = "%s: %s" % [place, text.replace("\n", " ")]
		_mutex.unlock()
