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
	if error_type == ERROR_TYPE_SCRIPT:
		_mutex.lock()
		_errors[OS.get_thread_caller_id()] = (
			"%s:%d: %s" % [file, line, rationale if rationale else code]
		)
		_mutex.unlock()
