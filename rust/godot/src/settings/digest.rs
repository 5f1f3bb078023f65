//! A hash of settings that scenes may save.
//!
//! It covers only properties that differ from their defaults. Their names and defaults are frozen,
//! so it stays the same when a later release adds more.

use dungeon_core::sorting::OrderBy;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use xxhash_rust::xxh3::{Xxh3, xxh3_64 as hash};

use crate::property::Altered;

/// The settings must have been read without an error, so that none leads back to itself.
pub fn digest(settings: &dyn Altered) -> u64 {
    let mut hasher = Xxh3::new();
    for (name, value) in sorted(settings.altered()) {
        let Some(value) = of_value(&value) else { continue };
        hasher.update(name.as_bytes());
        hasher.update(&value.to_le_bytes());
    }
    hasher.digest()
}

/// None for an object of another's class, such as a scene, which moves no cell.
fn of_value(value: &Variant) -> Option<u64> {
    Some(match value.get_type() {
        VariantType::OBJECT => {
            let resource = value.try_to::<DynGd<Resource, dyn Altered>>().ok()?;
            let class = hash(resource.get_class().to_string().as_bytes());
            let own = [class, digest(&*resource.dyn_bind())];
            combined(own.into_iter().chain(of_script(&resource)))
        }
        VariantType::ARRAY => {
            combined(value.to::<AnyArray>().iter_shared().filter_map(|item| of_value(&item)))
        }
        VariantType::DICTIONARY => {
            let entries = value.to::<AnyDictionary>();
            let entries = entries.iter_shared().map(|(key, it)| (of_value(&key), of_value(&it)));
            // A saved file has them in another order.
            combined(sorted(entries.collect()).into_iter().flat_map(|it| [it.0, it.1]).flatten())
        }
        VariantType::PACKED_INT32_ARRAY => {
            hash(value.to::<PackedInt32Array>().to_byte_array().as_slice())
        }
        // A saved file may drop the last digits.
        VariantType::FLOAT => (value.to::<f64>() * 1e6).round() as i64 as u64,
        VariantType::INT => value.to::<i64>() as u64,
        _ => hash(value.stringify().to_string().as_bytes()),
    })
}

/// Only a pass's script moves cells. Its objects and containers are left out, since they may lead back to it.
fn of_script(resource: &Gd<Resource>) -> Vec<u64> {
    let Some(script) = resource.get_script().filter(|_| resource.is_class("DungeonPass")) else {
        return Vec::new();
    };
    let mut hashes = Vec::new();
    for property in resource.get_property_list().iter_shared() {
        let usage = property.get_or_nil("usage").try_to().unwrap_or(PropertyUsageFlags::NONE);
        let is_exported = usage.is_set(PropertyUsageFlags::STORAGE)
            && usage.is_set(PropertyUsageFlags::SCRIPT_VARIABLE);
        if !is_exported {
            continue;
        }
        let value = resource.get(&property.get_or_nil("name").to_string());
        if !matches!(
            value.get_type(),
            VariantType::OBJECT | VariantType::ARRAY | VariantType::DICTIONARY
        ) {
            hashes.extend(of_value(&value));
        }
    }
    hashes.push(hash(script.get_path().get_file().to_string().as_bytes()));
    hashes
}

pub fn combined(hashes: impl IntoIterator<Item = u64>) -> u64 {
    let bytes: Vec<u8> = hashes.into_iter().flat_map(u64::to_le_bytes).collect();
    hash(&bytes)
}

fn sorted<K: Ord + Copy, V>(mut entries: Vec<(K, V)>) -> Vec<(K, V)> {
    entries.order_by(|entry| entry.0);
    entries
}
