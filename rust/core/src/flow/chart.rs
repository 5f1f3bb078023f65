//! One flowchart, as it was typed.

use std::fmt::Display;

use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::invalid;
use crate::limits::Share;
use crate::model::tags::Tag;
use crate::model::{DoorKind, KeyKind};

/// A line and a column of the text, counted from one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

impl Place {
    pub fn says(self, message: impl Display) -> String {
        format!("flow, line {}, column {}: {message}", self.line, self.column)
    }

    pub fn fault<T>(self, message: impl Display) -> Result<T> {
        invalid!("{}", self.says(message))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chart {
    /// Where it begins.
    pub place: Place,
    pub rooms: Vec<ChartRoom>,
    pub links: Vec<ChartLink>,
    /// The keys that the player arrives with. A spent one is named once for each.
    pub carried_keys: Vec<Tag>,
    /// What is odd about it. The first chart also has the warnings about the whole text.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChartRoom {
    pub name: Tag,
    /// Where it is first named.
    pub place: Place,
    /// Of each list, a room gets one.
    pub tags: Vec<Vec<Tag>>,
    pub keys: Vec<(Tag, Place)>,
    pub switches: Vec<(Tag, Place)>,
    /// The least and the greatest number of such rooms in a row.
    pub run: Option<(i32, i32)>,
    pub share: Option<Share>,
    pub size: Option<(i32, i32)>,
    /// In steps.
    pub elevation: Option<i32>,
    /// In rows of wall.
    pub ceiling: Option<i32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ChartLink {
    pub from: usize,
    pub to: usize,
    pub style: LinkStyle,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LinkStyle {
    pub is_one_way: bool,
    pub is_secret: bool,
    /// All must be met. At most one spends a key.
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    /// Of a key or a switch.
    pub name: Tag,
    pub demand: Demand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    /// `gold`: the key is in hand, or the switch is on.
    On,
    /// `!tide`
    Off,
    /// `spend small`
    Spend,
}

impl LinkStyle {
    pub const OPEN: Self = Self { is_one_way: false, is_secret: false, conditions: Vec::new() };

    pub fn may_be_missed(&self) -> bool {
        self.is_secret && self.conditions.is_empty()
    }

    pub fn asks_for(&self, name: &str) -> bool {
        self.conditions.iter().any(|condition| &*condition.name == name)
    }

    /// `lock_of` gives the number of each name that it asks for.
    pub fn kind(&self, lock_of: impl Fn(&Tag) -> Option<usize>) -> DoorKind {
        let mut kind =
            DoorKind { is_one_way: self.is_one_way, is_secret: self.is_secret, ..DoorKind::OPEN };
        for Condition { name, demand } in &self.conditions {
            let lock = lock_of(name).expect("the proof found a key to every lock");
            match demand {
                Demand::On => kind.needs |= 1 << lock,
                Demand::Off => kind.needs_off |= 1 << lock,
                Demand::Spend => kind.spends = Some(lock),
            }
        }
        kind
    }
}

impl Chart {
    pub fn find(&self, name: &str) -> Option<usize> {
        self.rooms.iter().position(|room| &*room.name == name)
    }

    pub fn links_of(&self, room: usize) -> impl Iterator<Item = &ChartLink> {
        self.links.iter().filter(move |link| link.touches(room))
    }

    /// With all its rooms, which must be connected. A second link between two rooms makes none.
    pub fn most_loops(&self) -> usize {
        let is_run = |room: usize| self.rooms[room].run.is_some_and(|(_, max)| max > 1);
        let mut ways = 0;
        for (index, link) in self.links.iter().enumerate() {
            let mut earlier = self.links[..index].iter();
            let is_second = earlier.any(|it| it.touches(link.from) && it.touches(link.to));
            if !is_second || is_run(link.from) || is_run(link.to) {
                ways += 1;
            }
        }
        (ways + 1_usize).saturating_sub(self.rooms.len())
    }

    pub fn key_kind(&self, name: &str) -> KeyKind {
        let mut switches = self.rooms.iter().flat_map(|room| &room.switches);
        let mut conditions = self.links.iter().flat_map(|link| &link.style.conditions);
        if switches.any(|(switch, _)| &**switch == name) {
            KeyKind::Switch
        } else if conditions.any(|it| it.demand == Demand::Spend && &*it.name == name) {
            KeyKind::Spent
        } else {
            KeyKind::Kept
        }
    }

    /// Only of a key that is spent can a room have several.
    pub(super) fn drop_repeated_kept_keys(&mut self) {
        for room in 0..self.rooms.len() {
            let mut seen = FxHashSet::default();
            let mut keys = std::mem::take(&mut self.rooms[room].keys);
            keys.retain(|(name, _)| {
                seen.insert(name.clone()) || self.key_kind(name) == KeyKind::Spent
            });
            self.rooms[room].keys = keys;
        }
    }

    /// For messages: "a", "a and b" or "a, b and c", and no more than a line can hold.
    pub fn names(&self, rooms: impl IntoIterator<Item = usize>) -> String {
        const MAX_NAMED: usize = 8;
        let mut names: Vec<String> =
            rooms.into_iter().map(|room| format!("\"{}\"", self.rooms[room].name)).collect();
        if names.len() > MAX_NAMED {
            let more = names.drain(MAX_NAMED - 1..).count();
            names.push(format!("{more} more"));
        }
        match names.pop() {
            Some(last) if !names.is_empty() => format!("{} and {last}", names.join(", ")),
            last => last.unwrap_or_default(),
        }
    }
}

impl ChartRoom {
    /// As one would type them.
    pub fn details(&self) -> Vec<String> {
        let mut details = self.details_without_keys();
        details.extend(self.keys.iter().map(|(name, _)| format!("key {name}")));
        details.extend(self.switches.iter().map(|(name, _)| format!("switch {name}")));
        details
    }

    pub fn keys_and_switches(&self) -> impl Iterator<Item = &(Tag, Place)> {
        self.keys.iter().chain(&self.switches)
    }

    pub fn details_without_keys(&self) -> Vec<String> {
        let range = |(min, max)| if min == max { format!("{min}") } else { format!("{min}-{max}") };
        let percent = |share: f64| (share * 1e6).round() / 1e4;
        let mut details: Vec<String> = self.tags.iter().map(|options| options.join("/")).collect();
        details.extend(self.run.map(|run| format!("x{}", range(run))));
        details.extend(self.share.map(|share| format!("{}%", percent(share.into()))));
        details.extend(self.size.map(|size| format!("size {}", range(size))));
        details.extend(self.elevation.map(|steps| format!("elevation {steps}")));
        details.extend(self.ceiling.map(|rows| format!("ceiling {rows}")));
        details
    }

    /// Whether some seeds go without it.
    pub fn is_optional(&self) -> bool {
        self.is_left_to_chance() || self.run.is_some_and(|(min, _)| min == 0)
    }

    pub fn is_left_to_chance(&self) -> bool {
        self.share.is_some_and(|share| share.parts() < Share::WHOLE)
    }
}

impl ChartLink {
    pub fn touches(&self, room: usize) -> bool {
        self.from == room || self.to == room
    }

    /// Whether both make the same way between the same two rooms.
    pub fn repeats(&self, other: &Self) -> bool {
        self.touches(other.from)
            && self.touches(other.to)
            && self.style == other.style
            && (!self.style.is_one_way || self.from == other.from)
    }

    pub fn other_end(&self, room: usize) -> usize {
        if self.from == room { self.to } else { self.from }
    }
}
