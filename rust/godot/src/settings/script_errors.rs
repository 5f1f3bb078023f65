//! Notices that a user's script has failed. To its caller it only returns early.

use godot::classes::{ClassDb, Os, Script};
use godot::prelude::*;
use parking_lot::Mutex;

/// The engine keeps it until it ends, since its list of loggers has no lock.
static LOGGER: Mutex<Option<InstanceId>> = Mutex::new(None);

/// Also returns the last script error that `call` raised. Before Godot 4.5 there is no way to tell.
pub fn watching<T>(call: impl FnOnce() -> T) -> (T, Option<String>) {
    take_error();
    let outcome = call();
    (outcome, take_error())
}

fn take_error() -> Option<String> {
    Some(logger()?.call("take", &[]).to_string()).filter(|error| !error.is_empty())
}

fn logger() -> Option<Gd<RefCounted>> {
    let mut known = LOGGER.lock();
    if known.is_none() && ClassDb::singleton().class_exists("Logger") {
        // The library is built against an API that has no such class to extend.
        let mut script: Gd<Script> = ClassDb::singleton().instantiate("GDScript").try_to().ok()?;
        script.set_source_code(&format!("@tool\n{}", include_str!("script_errors.gd")));
        script.reload();
        let logger: Gd<RefCounted> = script.call("new", &[]).try_to().ok()?;
        Os::singleton().call("add_logger", vslice![logger]);
        *known = Some(logger.instance_id());
    }
    Gd::try_from_instance_id((*known)?).ok()
}
