//! Why a call gave no level. Each message names the property, its value and what would fix it.

use std::borrow::Cow;

use crate::report::Problem;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// Settings that no seed could satisfy. Each line is one fault, and starts with the property's name.
    #[error("{0}")]
    Invalid(String),
    #[error("{unmet} {advice} (seed {seed}, max_retries {retries})")]
    Unmet { unmet: Unmet, advice: String, seed: i64, retries: i32 },
    #[error("The call was cancelled.")]
    Cancelled,
}

impl Error {
    /// Names the resource that holds the faulty property, as in `layout.room_min`.
    pub fn within(self, owner: impl std::fmt::Display) -> Self {
        match self {
            Self::Invalid(message) => {
                let lines: Vec<_> = message.lines().map(|line| format!("{owner}.{line}")).collect();
                Self::Invalid(lines.join("\n"))
            }
            other => other,
        }
    }
}

/// Collects the faults of checks that do not depend on each other, to report them together.
#[derive(Debug, Default)]
pub struct Errors {
    lines: Vec<String>,
}

impl Errors {
    /// Later ones are left out, so that a long list of bad items gives a message of bounded size.
    pub const MAX_LINES: usize = 100;

    /// Returns the value, or else keeps the error.
    #[inline]
    pub fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.add(&error, |_| true)).ok()
    }

    /// For a check of settings in which refused values were replaced by their defaults. A fault that
    /// names a refused property may come from its default, and is left out.
    pub fn keep_unrelated(&mut self, error: &Error) {
        let refused: Vec<String> = self.lines.iter().map(|line| subject(line).into()).collect();
        self.add(error, |line| !refused.iter().any(|property| names(line, property)));
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn finish(self) -> Result<()> {
        if self.is_empty() { Ok(()) } else { Err(self.into_error()) }
    }

    /// For when a check is known to have failed.
    pub fn into_error(self) -> Error {
        debug_assert!(!self.is_empty());
        Error::Invalid(self.lines.join("\n"))
    }

    #[cold]
    fn add(&mut self, error: &Error, is_wanted: impl Fn(&str) -> bool) {
        for line in error.to_string().lines().filter(|line| is_wanted(line)) {
            if self.lines.len() < Self::MAX_LINES && !self.lines.iter().any(|known| known == line) {
                self.lines.push(line.into());
            }
        }
    }
}

/// The setting or the item of a list that a message starts with, such as `width` or `props[2]`.
fn subject(message: &str) -> &str {
    message.split([' ', '.', ':', ',']).next().unwrap_or(message)
}

fn names(message: &str, property: &str) -> bool {
    let mut words = message.split(|it: char| !it.is_alphanumeric() && !"_[]".contains(it));
    words.any(|word| word == property)
}

/// An `Err` of [`Error::Invalid`] with a formatted message.
#[macro_export]
macro_rules! invalid {
    ($($message:tt)*) => {
        Err($crate::Error::Invalid(format!($($message)*)))
    };
}
pub(crate) use invalid;

/// A requirement that one attempt missed, and that another may meet. The remedy depends on the
/// settings, so `generate/advice.rs` adds it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unmet {
    #[error("min_rooms is {wanted}, but the last attempt had {found}.")]
    Rooms { wanted: i32, found: usize },
    #[error("min_loops is {wanted}, but the last attempt had {found}.")]
    Loops { wanted: i32, found: usize },
    #[error("min_boss_steps is {wanted}, but the last attempt's boss was {found} steps away.")]
    BossSteps { wanted: i32, found: i32 },
    #[error("lock_count is {wanted}, but the way to the boss has no place for that many.")]
    Locks { wanted: i32 },
    #[error("layout.{template} is required, but found no place.")]
    Template { template: String, index: usize },
    #[error("{label} could not be joined to the rest of the level.")]
    Pin { label: String },
    #[error("keep_out and pins left the layout no space for a room.")]
    NoGround,
    #[error("{socket} {fault}.")]
    Socket { socket: String, fault: SocketFault },
    #[error("layout.templates has no room that fits {place}.")]
    NoTemplateFits { place: String },
    #[error("layout left only a treasure room for the entrance or the boss.")]
    TreasureAtAnEnd,
    #[error("floor_count needs a room round each stair, but they did not fit.")]
    Stairs,
    #[error("floor_count needs a place for the boss beside the stairs, but their room had none.")]
    BossOnStairs,
    #[error("layout.max_corridor_length is {length}, and no row of rooms led to the stairs down.")]
    NoRowToStairs { length: i32 },
    #[error("layout.fill_share is {fill_share}, and smoothing left under a tenth of the map open.")]
    Floor { fill_share: f64 },
    #[error("layout.flow, line {line}: \"{room}\" found no place.")]
    FlowRoom { room: String, line: usize },
    #[error("layout.room_count gave a mission of {rooms} rooms, which found no place.")]
    Mission { rooms: usize },
    #[error("layout.flow: the room of the key \"{key}\" has no free cell for it.")]
    FlowKey { key: String },
    #[error(
        "room_rules[{index}].min_count is {wanted}, but the last attempt had {found} places for \"{tag}\"."
    )]
    RoomRule { index: usize, tag: String, wanted: i32, found: i32 },
    #[error("shortcut_count is {wanted}, but the last attempt had {found} walls worth opening.")]
    Shortcuts { wanted: i32, found: i32 },
    #[error("wall_thickness leaves no place for some ways of layout.flow.")]
    WallThickness,
    #[error("stair_length is {length}, but the last attempt's stairs cut some floor off.")]
    Flight { length: i32 },
    #[error(
        "props[{index}].min_per_level is {wanted}, but the last attempt had places for {found}."
    )]
    Props { index: usize, wanted: i32, found: i32 },
    #[error(
        "elevation is {wanted} for the room \"{tag}\", but the last attempt's corridors had no place for the stairs to it."
    )]
    Elevation { tag: String, wanted: i32 },
    #[error(
        "layout.templates have doors at different heights, and the last attempt's corridors had no place for the stairs that make those meet."
    )]
    Relief,
    #[error("passes left a level that no repair could mend: {0}")]
    Spoilt(Problem),
    #[error("floor_overrides[{first_floor}].{unmet}")]
    Overridden { first_floor: i32, unmet: Box<Unmet> },
    /// No last attempt asks for this.
    #[error("layout has no large dead end for the boss.")]
    Lair,
    #[error("layout gave a level that cannot be finished: {0}")]
    Unplayable(Problem),
}

/// How an attempt let a socket down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SocketFault {
    #[error("is required, but led to no other room")]
    LeadsNowhere,
    #[error("is a way in, but could be reached only through its own room")]
    ReachedFromWithin,
    #[error("is a way out, but could be reached without crossing its room")]
    ReachedFromWithout,
    #[error("is an outside door, but had no clear way to the map's edge")]
    Barred,
}

impl Unmet {
    /// The name under which a survey counts this failure.
    pub fn kind(&self) -> Cow<'static, str> {
        Cow::Borrowed(match self {
            Self::Socket { socket, .. } => return Cow::Owned(socket.clone()),
            Self::Rooms { .. } => "min_rooms",
            Self::Loops { .. } => "min_loops",
            Self::BossSteps { .. } | Self::Lair => "min_boss_steps",
            Self::Locks { .. } => "lock_count",
            Self::Template { .. } | Self::NoTemplateFits { .. } | Self::TreasureAtAnEnd => {
                "templates"
            }
            Self::Stairs
            | Self::Flight { .. }
            | Self::BossOnStairs
            | Self::NoRowToStairs { .. } => "floor_count",
            Self::FlowRoom { .. }
            | Self::Mission { .. }
            | Self::FlowKey { .. }
            | Self::WallThickness => "flow",
            Self::Pin { .. } => "pins",
            Self::NoGround => "keep_out",
            Self::RoomRule { .. } => "room_rules",
            Self::Shortcuts { .. } => "shortcut_count",
            Self::Props { .. } => "props",
            Self::Elevation { .. } | Self::Relief => "elevation",
            Self::Spoilt(_) => "passes",
            Self::Overridden { unmet, .. } => return unmet.kind(),
            Self::Floor { .. } => "fill_share",
            Self::Unplayable(problem) => problem.kind(),
        })
    }
}
