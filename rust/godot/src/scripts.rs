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
    let Some(declared) = declaration(object, method) else { return true };
    let arguments = length_of(&declared.get_or_nil("args"));
    let optional = length_of(&declared.get_or_nil("default_args"));
    count <= arguments && arguments <= count + optional
}

/// False if the script declares the first argument of `method` with a type that `value` lacks.
pub fn takes_first(object: &Object, method: &str, value: &Object) -> bool {
    let arguments = declaration(object, method).map(|declared| declared.get_or_nil("args"));
    let first = arguments.and_then(|list| list.try_to::<AnyArray>().ok()?.get(0));
    let Some(first) = first.and_then(|it| it.try_to::<VarDictionary>().ok()) else { return true };
    let class = first.get_or_nil("class_name").stringify();
    match type_in(&first) {
        VariantType::NIL => true,
        VariantType::OBJECT => class.is_empty() || value.is_class(&class),
        _ => false,
    }
}

/// Whether the script declares that `method` returns a `bool`.
pub fn returns_bool(object: &Object, method: &str) -> bool {
    let result = declaration(object, method).and_then(|it| it.get_or_nil("return").try_to().ok());
    result.is_some_and(|result| type_in(&result) == VariantType::BOOL)
}

fn declaration(object: &Object, method: &str) -> Option<VarDictionary> {
    let methods = object.get_script()?.get_script_method_list();
    methods.iter_shared().find(|declared| declared.get_or_nil("name").to_string() == method)
}

fn type_in(property: &VarDictionary) -> VariantType {
    property.get_or_nil("type").try_to().unwrap_or(VariantType::NIL)
}

fn length_of(array: &Variant) -> usize {
    array.try_to().map_or(0, |array: AnyArray| array.len())
}
