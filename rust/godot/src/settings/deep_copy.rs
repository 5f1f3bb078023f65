//! Copies settings with all of our resources in them. Godot's own deep copy would take scenes
//! along, and before 4.5 skips arrays.

use std::collections::HashMap;

use godot::classes::ClassDb;
use godot::classes::class_db::ApiType;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use crate::property::Altered;

/// Containers may hold themselves.
const MAX_DEPTH: usize = 32;

pub fn deep_copy(original: &Gd<Resource>) -> Gd<Resource> {
    Copies::default().of_resource(original, 0)
}

/// A resource that is used twice is copied once. One that leads back to itself leads to the original,
/// or the copy would never be freed.
#[derive(Default)]
struct Copies(HashMap<InstanceId, Gd<Resource>>);

impl Copies {
    fn of_resource(&mut self, original: &Gd<Resource>, depth: usize) -> Gd<Resource> {
        if let Some(copy) = self.0.get(&original.instance_id()) {
            return copy.clone();
        }
        self.0.insert(original.instance_id(), original.clone());
        // The engine's copy reads and sets every property, which takes a millisecond for each rule.
        let copy = self
            .by_altered_properties(original, depth)
            .unwrap_or_else(|| self.by_all_properties(original, depth));
        self.0.insert(original.instance_id(), copy.clone());
        copy
    }

    /// None for a resource that holds more than its declared properties.
    fn by_altered_properties(
        &mut self,
        original: &Gd<Resource>,
        depth: usize,
    ) -> Option<Gd<Resource>> {
        let declared = original.clone().try_dynify::<dyn Altered>().ok()?;
        if original.get_script().is_some()
            || !original.get_meta_list().is_empty()
            || !declared.dyn_bind().saved_names().is_empty()
        {
            return None;
        }
        let class = StringName::from(&original.get_class());
        let mut copy: Gd<Resource> = ClassDb::singleton().instantiate(&class).try_to().ok()?;
        copy.set_name(&original.get_name());
        copy.set_local_to_scene(original.is_local_to_scene());
        let altered = declared.dyn_bind().altered();
        for (name, value) in altered {
            copy.set(name, &self.of_value(&value, depth + 1).unwrap_or(value));
        }
        Some(copy)
    }

    fn by_all_properties(&mut self, original: &Gd<Resource>, depth: usize) -> Gd<Resource> {
        let mut copy = original.duplicate_resource();
        for property in original.get_property_list().iter_shared() {
            let usage = property.get_or_nil("usage").try_to().unwrap_or(PropertyUsageFlags::NONE);
            if usage.is_set(PropertyUsageFlags::STORAGE) {
                let name = StringName::from(&property.get_or_nil("name").stringify());
                if let Some(value) = self.of_value(&original.get(&name), depth + 1) {
                    copy.set(&name, &value);
                }
            }
        }
        copy
    }

    /// None for a value that the copy may share.
    fn of_value(&mut self, value: &Variant, depth: usize) -> Option<Variant> {
        let keys = match value.get_type() {
            _ if depth > MAX_DEPTH => return None,
            VariantType::OBJECT => {
                let resource = value.try_to().ok().filter(is_ours)?;
                return Some(self.of_resource(&resource, depth).to_variant());
            }
            VariantType::ARRAY => {
                (0..value.to::<AnyArray>().len() as i64).map(|index| index.to_variant()).collect()
            }
            VariantType::DICTIONARY => {
                value.call("keys", &[]).to::<AnyArray>().iter_shared().collect::<Vec<_>>()
            }
            _ => return None,
        };
        // Through the engine, which keeps the container's element types.
        let copy = value.call("duplicate", &[]);
        for key in keys {
            if let Some(item) =
                self.of_value(&value.call("get", std::slice::from_ref(&key)), depth + 1)
            {
                copy.call("set", &[key, item]);
            }
        }
        Some(copy)
    }
}

/// Also true of a user's script that extends one of our classes.
fn is_ours(resource: &Gd<Resource>) -> bool {
    let class = resource.get_class();
    class.begins_with("Dungeon")
        && ClassDb::singleton().class_get_api_type(&StringName::from(&class)) == ApiType::EXTENSION
}
