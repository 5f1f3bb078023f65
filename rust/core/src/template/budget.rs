//! How many of each template a level must and may still have.

use std::sync::Arc;

use super::set::{Entry, TemplateSet};
use crate::model::{Role, Shape};
use crate::rng::Stream;

/// The templates that one attempt must place, and those that it still may.
#[derive(Clone)]
pub(crate) struct TemplateBudget<'a> {
    pub set: &'a TemplateSet,
    pub entrance: Option<usize>,
    pub boss: Option<usize>,
    /// Each other template, as often as its `min_count`.
    pub required: Vec<usize>,
    /// How many of each may be placed beside the required ones.
    spare: Vec<i32>,
}

impl<'a> TemplateBudget<'a> {
    pub fn new(set: &'a TemplateSet, rng: &mut Stream) -> Self {
        let entries = &set.entries;
        let mut choose = |role: Role| {
            let weight = |entry: &Entry| {
                if entry.role == role && entry.is_usable() { entry.weight } else { 0 }
            };
            let required = entries.iter().position(|entry| entry.role == role && entry.min > 0);
            required.or_else(|| rng.weighted(entries.iter().map(weight)))
        };
        let ordinary = entries.iter().enumerate().filter(|(_, entry)| !entry.is_unique());
        Self {
            set,
            entrance: choose(Role::Entrance),
            boss: choose(Role::Boss),
            required: ordinary
                .flat_map(|(index, entry)| std::iter::repeat_n(index, entry.min as usize))
                .collect(),
            spare: entries
                .iter()
                .map(|entry| if entry.is_unique() { 0 } else { entry.max - entry.min })
                .collect(),
        }
    }

    /// A spare template by weight, in one of its shapes that suit.
    pub fn draw(&self, rng: &mut Stream, suits: impl Fn(&Shape) -> bool) -> Option<&'a Arc<Shape>> {
        let weights = self.set.entries.iter().zip(&self.spare).map(|(entry, &spare)| {
            if spare > 0 && entry.shapes.iter().any(|shape| suits(shape)) {
                entry.weight
            } else {
                0
            }
        });
        let template = rng.weighted(weights)?;
        self.turn(template, rng, suits)
    }

    /// One of a template's shapes that suit.
    pub fn turn(
        &self,
        template: usize,
        rng: &mut Stream,
        suits: impl Fn(&Shape) -> bool,
    ) -> Option<&'a Arc<Shape>> {
        let shapes = self.set.shapes_of(template);
        Some(&shapes[rng.weighted(shapes.iter().map(|shape| i32::from(suits(shape))))?])
    }

    /// Notes that a drawn shape was placed.
    pub fn take(&mut self, shape: &Shape) {
        self.spare[shape.template] -= 1;
    }

    pub fn put_back(&mut self, shape: &Shape) {
        self.spare[shape.template] += 1;
    }
}
