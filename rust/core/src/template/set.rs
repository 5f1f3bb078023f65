//! A layout's templates, and how many of each a level has used.

use std::sync::Arc;

use super::{Role, Shape, Template, label};
use crate::analysis::movement::Movement;
use crate::error::{Error, Result, Unmet, invalid};
use crate::limits::Limit;
use crate::rng::Stream;

const REQUIRED: Limit = Limit::new("templates: the sum of min_count", 0, 256);

#[derive(Clone, Debug, Default)]
pub(crate) struct TemplateSet {
    entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
struct Entry {
    label: String,
    weight: i32,
    least: i32,
    most: i32,
    role: Role,
    shapes: Vec<Arc<Shape>>,
}

impl TemplateSet {
    pub fn new(templates: &[Template], movement: Movement) -> Result<Self> {
        Template::COUNT.check(templates.len() as i64)?;
        let entry = |(index, template): (usize, &Template)| Entry::new(index, template, movement);
        let set = Self { entries: templates.iter().enumerate().map(entry).collect::<Result<_>>()? };
        REQUIRED.check(set.entries.iter().map(|entry| entry.least).sum::<i32>())?;
        for (role, name) in [(Role::Entrance, "entrance"), (Role::Boss, "boss")] {
            let of_role = set.entries.iter().filter(|entry| entry.role == role);
            let wanted: i32 = of_role.map(|entry| entry.least).sum();
            if wanted > 1 {
                return invalid!(
                    "templates requires {wanted} {name} rooms, but a level has one; lower min_count."
                );
            }
        }
        Ok(set)
    }

    /// Leaves out the templates that are too narrow for this body; their indices stay.
    pub fn of_those_that_fit(templates: &[Template], movement: Movement) -> Result<Self> {
        let left_out = Entry {
            label: String::new(),
            weight: 0,
            least: 0,
            most: 0,
            role: Role::Any,
            shapes: Vec::new(),
        };
        let entry = |(index, template)| {
            Entry::new(index, template, movement).unwrap_or_else(|_| left_out.clone())
        };
        let set = Self { entries: templates.iter().enumerate().map(entry).collect() };
        if set.shapes().next().is_none() {
            let clearance = movement.clearance;
            return invalid!(
                "templates is empty, and no bundled room suits clearance {clearance}; lower it or add your own."
            );
        }
        Ok(set)
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn shapes(&self) -> impl Iterator<Item = &Arc<Shape>> {
        self.entries.iter().flat_map(|entry| &entry.shapes)
    }

    pub fn shapes_of(&self, template: usize) -> &[Arc<Shape>] {
        &self.entries[template].shapes
    }

    pub fn label(&self, template: usize) -> &str {
        &self.entries[template].label
    }

    pub fn unplaced(&self, template: usize) -> Unmet {
        Unmet::Template { template: self.label(template).into() }
    }

    /// How many rooms every level must have from this set.
    pub fn required_count(&self) -> i32 {
        let usable =
            |role| self.entries.iter().any(|entry| entry.role == role && entry.is_usable());
        let ordinary = self.entries.iter().filter(|entry| !entry.is_unique());
        ordinary.map(|entry| entry.least).sum::<i32>()
            + i32::from(usable(Role::Entrance))
            + i32::from(usable(Role::Boss))
    }
}

impl Entry {
    fn new(index: usize, template: &Template, movement: Movement) -> Result<Self, Error> {
        let label = label(index, &template.name);
        let shapes = template.shapes(index, movement).map_err(|error| error.within(&label))?;
        Ok(Self {
            label,
            weight: template.weight,
            least: template.min_count,
            most: if template.max_count == -1 { i32::MAX } else { template.max_count },
            role: template.role,
            shapes: shapes.into_iter().map(Arc::new).collect(),
        })
    }

    fn is_unique(&self) -> bool {
        matches!(self.role, Role::Entrance | Role::Boss)
    }

    fn is_usable(&self) -> bool {
        self.least > 0 || (self.weight > 0 && self.most > 0)
    }
}

/// The templates that one attempt must place, and those that it still may.
#[derive(Clone)]
pub(crate) struct Stock<'a> {
    pub set: &'a TemplateSet,
    pub entrance: Option<usize>,
    pub boss: Option<usize>,
    /// Each other template, as often as its `min_count`.
    pub required: Vec<usize>,
    /// How many of each may be placed beside the required ones.
    spare: Vec<i32>,
}

impl<'a> Stock<'a> {
    pub fn new(set: &'a TemplateSet, rng: &mut Stream) -> Self {
        let entries = &set.entries;
        let mut choose = |role: Role| {
            let weight = |entry: &Entry| {
                if entry.role == role && entry.is_usable() { entry.weight } else { 0 }
            };
            let required = entries.iter().position(|entry| entry.role == role && entry.least > 0);
            required.or_else(|| rng.weighted(entries.iter().map(weight)))
        };
        let ordinary = entries.iter().enumerate().filter(|(_, entry)| !entry.is_unique());
        Self {
            set,
            entrance: choose(Role::Entrance),
            boss: choose(Role::Boss),
            required: ordinary
                .flat_map(|(index, entry)| std::iter::repeat_n(index, entry.least as usize))
                .collect(),
            spare: entries
                .iter()
                .map(|entry| if entry.is_unique() { 0 } else { entry.most - entry.least })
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
