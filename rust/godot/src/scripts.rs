//! Calls into users' scripts.

use godot::classes::Engine;
use godot::prelude::*;

/// The name under which an object has a method: as given, or as C# spells it.
pub fn spelling(object: &Object, method: &str) -> Option<String> {
    [method.into(), in_c_sharp(method)].into_iter().find(|name: &String| object.has_method(name))
}

/// `get_cell` is `GetCell` there, and `_apply` is `_Apply`.
pub fn in_c_sharp(name: &str) -> String {
    let prefix = if name.starts_with('_') { "_" } else { "" };
    format!("{prefix}{}", GString::from(name).to_pascal_case())
}

/// A script that is not a tool has methods in the editor, but they cannot be called.
pub fn is_idle(object: &Object) -> bool {
    Engine::singleton().is_editor_hint()
        && object.get_script().is_some_and(|script| !script.is_tool())
}

/// False if the object's script declares `method` for another number of arguments.
pub fn takes(object: &Object, method: &str, count: usize) -> bool {
    let methods =
        object.get_script().map(|script| script.get_script_method_list()).unwrap_or_default();
    let is_wanted = |declared: &VarDictionary| declared.get_or_nil("name").to_string() == method;
    methods.iter_shared().find(is_wanted).is_none_or(|declared| {
        let length =
            |key: &str| declared.get_or_nil(key).try_to().map_or(0, |list: AnyArray| list.len());
        count <= length("args") && length("args") <= count + length("default_args")
    })
}
