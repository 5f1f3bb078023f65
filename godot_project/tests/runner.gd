@tool
extends Node
## Runs the tests of a folder. A test also fails on an unexpected logged error or warning, which
## includes a Rust panic, on a leaked node, and when it checks nothing.


class Log:
	extends Logger

	var _messages = []
	var _mutex = Mutex.new()

	func _log_error(_function, _file, _line, code, rationale, _notify, _type, _backtraces):
		_mutex.lock()
		_messages.append(code + " " + rationale)
		_mutex.unlock()

	func take():
		_mutex.lock()
		var taken = _messages
		_messages = []
		_mutex.unlock()
		return taken


var _log = Log.new()
var _passed = 0
var _failed = 0


static func argument(option, default):
	for given in OS.get_cmdline_user_args():
		if given.begins_with(option + "="):
			return given.trim_prefix(option + "=")
	return default


## Returns the exit code.
func run(folder):
	OS.add_logger(_log)
	var only = argument("--only", "")
	for file in DirAccess.get_files_at(folder):
		if file.begins_with("test_") and file.ends_with(".gd"):
			await _run_file(folder.path_join(file), "" if only in file else only)
	OS.remove_logger(_log)
	print("%d passed, %d failed" % [_passed, _failed])
	return mini(_failed, 1)


## For an engine that lacks what a test needs, such as an export template with few modules.
func _is_skipped(test_name):
	var texts = Array(argument("--except", "").split(",", false))
	if texts.any(test_name.contains):
		print("skipped: ", test_name)
	return texts.any(test_name.contains)


func _run_file(path, only):
	if _is_skipped(path.get_file()):
		return
	var script = load(path)
	if script == null or not script.can_instantiate():
		_report(path, ["it does not compile"] + _log.take())
		return
	for method in script.get_script_method_list():
		if method.name.begins_with("test_") and (only.is_empty() or only in method.name):
			if _is_skipped(method.name):
				continue
			print(path.get_file(), ": ", method.name)
			var started = Time.get_ticks_msec()
			_report(method.name, await _run_test(script, method.name))
			print("took %d ms: %s" % [Time.get_ticks_msec() - started, method.name])


func _run_test(script, method):
	var orphans = Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT)
	var test = script.new()
	test.logged = _log
	add_child(test)
	await test.call(method)
	var failures = test.failures
	if test.checks == 0:
		failures.append("it checked nothing")
	test.free()
	await get_tree().process_frame
	await get_tree().process_frame
	for message in _log.take():
		failures.append("unexpected error: " + message)
	# The editor keeps nodes of its own out of the tree; there the check at exit finds leaks.
	var leaked = Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT) - orphans
	if leaked > 0 and not Engine.is_editor_hint():
		failures.append("%d nodes leaked" % leaked)
	return failures


func _report(test_name, failures):
	if failures.is_empty():
		_passed += 1
	else:
		_failed += 1
		print("FAIL ", test_name, "\n  ", "\n  ".join(failures.slice(0, 8)))
