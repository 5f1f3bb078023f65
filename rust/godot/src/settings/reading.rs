//! One reading of settings into the core's types, which goes on past a fault to find the others.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use dungeon_core::model::Edition;
use dungeon_core::model::tags::Tag;
use dungeon_core::{Errors, Result};
use godot::meta::Element;
use godot::obj::WithBaseField;
use godot::prelude::*;

use super::nested::{Scenery, require_item};
use crate::property::{Altered, List};

#[derive(Default)]
pub struct Reading {
    pub errors: Errors,
    /// Of the settings that are being read, which may be an override.
    pub edition: Edition,
    /// Of those settings too, as a flow would read their names.
    pub carried_keys: Vec<Tag>,
    pub scenery: Scenery,
    /// Of every resource that was read.
    pub revisions: Vec<Revision>,
}

impl Reading {
    /// Reads a resource that is used apart from any settings.
    pub fn alone<T>(read: impl FnOnce(&mut Self) -> T) -> Result<(T, Scenery)> {
        let mut reading = Self::default();
        let value = read(&mut reading);
        reading.errors.finish()?;
        Ok((value, reading.scenery))
    }

    /// Puts the name of a nested resource before its errors.
    pub fn within<T>(
        &mut self,
        owner: impl FnOnce() -> String,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::take(&mut self.errors);
        let value = read(self);
        let inner = std::mem::replace(&mut self.errors, outer);
        self.errors.keep(inner.finish().map_err(|error| error.within(owner())));
        value
    }

    /// A null item gives None, so that the others keep their indices.
    pub fn list<T: Setting, U>(
        &mut self,
        property: &str,
        list: &List<Option<Gd<T>>>,
        mut read: impl FnMut(&T, &mut Self) -> U,
    ) -> Vec<Option<U>>
    where
        Option<Gd<T>>: Element,
    {
        let mut values = Vec::new();
        for (index, item) in list.0.iter_shared().enumerate() {
            let item = self.errors.keep(require_item(property, index, item));
            values.push(item.map(|item| {
                let item = item.bind();
                self.within(|| item.label(property, index), |reading| read(&item, reading))
            }));
        }
        values
    }
}

/// What `settings!` implements.
pub trait Declared: WithBaseField + Inherits<Resource> + Altered {
    type Core;

    fn defaults() -> Self::Core;

    /// A field whose property is refused keeps its default.
    fn read_properties(&self, reading: &mut Reading) -> Self::Core;
}

/// What a resource may add to its declaration.
pub trait Setting: Declared {
    fn to_core(&self, reading: &mut Reading) -> Self::Core {
        self.read_properties(reading)
    }

    /// What errors call it as an item of a list.
    fn label(&self, list: &str, index: usize) -> String {
        format!("{list}[{index}]")
    }

    /// The properties that mean nothing with the others as they are. The inspector hides them.
    fn hidden(&self) -> Vec<&'static str> {
        Vec::new()
    }

    /// Whether the `changed` signal of a resource in this property is passed on.
    fn relays(_property: &str, _nested: &Gd<Resource>) -> bool {
        true
    }

    fn on_change(&self, _property: &str) {}
}

/// Tells whether one resource has changed since it was read, without borrowing it.
pub struct Revision {
    count: Arc<AtomicU64>,
    seen: u64,
}

impl Revision {
    pub fn of(count: &Arc<AtomicU64>) -> Self {
        Self { seen: count.load(Ordering::Acquire), count: count.clone() }
    }

    pub fn is_current(&self) -> bool {
        self.count.load(Ordering::Acquire) == self.seen
    }
}
