//! A layout's templates, read and checked.

use std::sync::{Arc, Mutex, PoisonError};

use super::pattern::Source;
use super::{Template, label};
use crate::error::{Error, Errors, Result, SocketFault, Unmet, invalid};
use crate::limits::Limit;
use crate::model::tags::{self, Tag};
use crate::model::{End, FIRST_PINNED, Movement, PlacedPin, Role, Shape, Socket};

const REQUIRED: Limit = Limit::new("templates: the sum of min_count", 0, 256);

#[derive(Clone, Debug, Default)]
pub(crate) struct TemplateSet {
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    label: String,
    pub tags: Vec<Tag>,
    pub weight: i32,
    pub min: i32,
    pub max: i32,
    pub role: Role,
    pub shapes: Vec<Arc<Shape>>,
}

/// The last few sets, since reading one in every orientation takes longer than making a level.
struct Recent(Mutex<Vec<(Vec<Template>, Movement, TemplateSet)>>);

impl Recent {
    const COUNT: usize = 4;
    /// Of all a set's patterns. A larger one would hold many megabytes for ever.
    const MAX_BYTES: usize = 1 << 15;

    const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    fn get_or_read(
        &self,
        templates: &[Template],
        movement: Movement,
        read: fn(&[Template], Movement) -> Result<TemplateSet>,
    ) -> Result<TemplateSet> {
        if !(1..=Self::MAX_BYTES).contains(&templates.iter().map(|it| it.pattern.len()).sum()) {
            return read(templates, movement);
        }
        let sets = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., set)) = sets().iter().find(|it| it.0 == templates && it.1 == movement) {
            return Ok(set.clone());
        }
        let (set, mut sets) = (read(templates, movement)?, sets());
        sets.insert(0, (templates.to_vec(), movement, set.clone()));
        sets.truncate(Self::COUNT);
        Ok(set)
    }
}

impl TemplateSet {
    pub fn new(templates: &[Template], movement: Movement) -> Result<Self> {
        static GIVEN: Recent = Recent::new();
        GIVEN.get_or_read(templates, movement, Self::read)
    }

    /// Leaves out the templates that are too narrow for this body; their indices stay.
    pub fn of_those_that_fit(templates: &[Template], movement: Movement) -> Result<Self> {
        static BUNDLED: Recent = Recent::new();
        BUNDLED.get_or_read(templates, movement, Self::read_those_that_fit)
    }

    fn read(templates: &[Template], movement: Movement) -> Result<Self> {
        Template::COUNT.check(templates.len() as i64)?;
        let mut errors = Errors::default();
        let mut set = Self::default();
        for (index, template) in templates.iter().enumerate() {
            set.entries.extend(errors.keep(Entry::new(index, template, movement)));
        }
        errors.finish()?;
        REQUIRED.check(set.entries.iter().map(|entry| entry.min).sum::<i32>())?;
        for (role, name) in [(Role::Entrance, "entrance"), (Role::Boss, "boss")] {
            let of_role = set.entries.iter().filter(|entry| entry.role == role);
            let wanted: i32 = of_role.map(|entry| entry.min).sum();
            if wanted > 1 {
                return invalid!(
                    "templates requires {wanted} {name} rooms, but a level has one; lower min_count."
                );
            }
        }
        Ok(set)
    }

    fn read_those_that_fit(templates: &[Template], movement: Movement) -> Result<Self> {
        let left_out = Entry {
            label: String::new(),
            tags: Vec::new(),
            weight: 0,
            min: 0,
            max: 0,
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

    /// With an upper and a lower storey of stair rooms at its end. The boss's room gives
    /// way to an upper storey, and the entrance to a lower one.
    pub fn with_storeys(&self, storeys: [Option<&Arc<Shape>>; 2]) -> Self {
        let mut entries = self.entries.clone();
        for (shape, role) in storeys.into_iter().zip([Role::Boss, Role::Entrance]) {
            for rival in entries.iter_mut().filter(|it| shape.is_some() && it.role == role) {
                (rival.weight, rival.min) = (0, 0);
            }
            entries.push(Entry {
                label: shape.map_or("", |shape| self.label(shape.source())).into(),
                tags: Vec::new(),
                weight: shape.is_some().into(),
                min: 0,
                max: 1,
                role: Role::Stairs,
                shapes: shape.into_iter().cloned().collect(),
            });
        }
        Self { entries }
    }

    /// What is left for the layout to place. A pinned room counts towards its template's counts, and
    /// no other is the entrance or the boss's room if it is.
    pub fn beside_pins(&self, pins: &[PlacedPin]) -> Self {
        let mut entries = self.entries.clone();
        for pin in pins {
            if let Some(twin) = pin.twin.and_then(|twin| entries.get_mut(twin)) {
                twin.min = (twin.min - 1).max(0);
                twin.max = (twin.max - 1).max(0);
            }
            let role = match pin.end {
                Some(End::Entrance) => Role::Entrance,
                Some(End::Boss) => Role::Boss,
                None => continue,
            };
            for rival in entries.iter_mut().filter(|entry| entry.role == role) {
                (rival.weight, rival.min) = (0, 0);
            }
        }
        Self { entries }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn shapes(&self) -> impl Iterator<Item = &Arc<Shape>> {
        self.entries.iter().flat_map(|entry| &entry.shapes)
    }

    /// Those of the templates that a level may have.
    pub fn usable_shapes(&self) -> impl Iterator<Item = &Shape> {
        let usable = self.entries.iter().filter(|entry| entry.is_usable());
        usable.flat_map(|entry| &entry.shapes).map(Arc::as_ref)
    }

    /// How many ordinary rooms with several doors a level of `max_rooms` can have.
    pub fn max_through_rooms(&self, max_rooms: i32) -> i32 {
        let (mut allowed, mut places) = (0_i32, max_rooms);
        for entry in self.entries.iter().filter(|entry| entry.is_usable() && !entry.is_unique()) {
            if entry.shapes[0].leads_on() {
                let max = if entry.weight > 0 { entry.max } else { entry.min };
                allowed = allowed.saturating_add(max);
            } else {
                places -= entry.min;
            }
        }
        allowed.min(places)
    }

    pub fn shapes_of(&self, template: usize) -> &[Arc<Shape>] {
        &self.entries[template].shapes
    }

    pub fn label(&self, template: usize) -> &str {
        &self.entries[template].label
    }

    /// Whether a door that a level may have meets this test.
    pub fn has_socket(&self, is_wanted: impl Fn(&Socket) -> bool) -> bool {
        let entries = self.entries.iter().filter(|it| it.is_usable() || it.role == Role::Stairs);
        let shapes = entries.filter_map(|entry| entry.shapes.first());
        shapes.flat_map(|shape| &shape.sockets).any(is_wanted)
    }

    /// Whether any door asks more than a `+`.
    pub fn has_sockets(&self) -> bool {
        self.has_socket(|socket| !socket.is_plain())
    }

    pub fn has_doors_of_several_widths(&self) -> bool {
        let mut widths = self.shapes().flat_map(|shape| &shape.doors).map(|door| door.width());
        widths.next().is_some_and(|first| widths.any(|width| width != first))
    }

    /// How messages and surveys name a door.
    pub fn socket_label(&self, shape: &Shape, door: usize) -> String {
        let template = match shape.source().checked_sub(FIRST_PINNED) {
            Some(pin) => format!("pins[{pin}].template"),
            None => format!("layout.{}", self.label(shape.source())),
        };
        match shape.sockets[door].symbol.as_str() {
            "" => format!("{template}.pattern's +"),
            symbol => format!("{template}.sockets[\"{symbol}\"]"),
        }
    }

    pub fn unmet_socket(&self, shape: &Shape, door: usize, fault: SocketFault) -> Unmet {
        Unmet::Socket { socket: self.socket_label(shape, door), fault }
    }

    pub fn unplaced(&self, template: usize) -> Unmet {
        Unmet::Template { template: self.label(template).into(), index: template }
    }

    /// How many rooms every level must have from this set.
    pub fn required_count(&self) -> i32 {
        let usable =
            |role| self.entries.iter().any(|entry| entry.role == role && entry.is_usable());
        let ordinary = self.entries.iter().filter(|entry| !entry.is_unique());
        ordinary.map(|entry| entry.min).sum::<i32>()
            + i32::from(usable(Role::Entrance))
            + i32::from(usable(Role::Boss))
            + self.entries.iter().filter(|it| it.role == Role::Stairs && it.is_usable()).count()
                as i32
    }
}

impl Entry {
    fn new(index: usize, template: &Template, movement: Movement) -> Result<Self, Error> {
        let label = label(index, &template.name);
        let shapes =
            template.shapes(index, movement, Source::Text).map_err(|error| error.within(&label))?;
        // A stair room is placed only through `with_storeys`.
        let is_drawn = i32::from(template.role != Role::Stairs);
        Ok(Self {
            label,
            tags: template.tags.iter().map(|tag| tags::tidy(tag)).collect(),
            weight: template.weight * is_drawn,
            min: template.min_count * is_drawn,
            max: if template.max_count == -1 { i32::MAX } else { template.max_count },
            role: template.role,
            shapes: shapes.into_iter().map(Arc::new).collect(),
        })
    }

    /// Whether it is only ever placed as an end of the level.
    pub fn is_unique(&self) -> bool {
        matches!(self.role, Role::Entrance | Role::Boss | Role::Stairs)
    }

    pub fn is_usable(&self) -> bool {
        self.min > 0 || (self.weight > 0 && self.max > 0)
    }
}
