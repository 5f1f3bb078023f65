//! One reading of settings into the core's types, which goes on past a fault to find the others.

use dungeon_core::model::Edition;
use dungeon_core::{Errors, Result};
use godot::meta::Element;
use godot::prelude::*;

use super::declare::{Revision, Setting};
use super::nested::{Scenery, require_item};
use crate::property::List;

#[derive(Default)]
pub struct Reading {
    pub errors: Errors,
    /// Of the settings that are being read, which may be an override.
    pub edition: Edition,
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
