//! A pattern is a small flow that can take the place of a link. Its `entrance` and its `boss` stand
//! for the two rooms of that link.

use crate::error::{Result, invalid};
use crate::flow::carried::CARRIED_KEYS;
use crate::flow::chart::{Chart, ChartLink};
use crate::flow::variant::Variant;
use crate::flow::{parse, proof};
use crate::limits::Limit;
use crate::model::KeyKind;
use crate::model::tags::{BOSS, ENTRANCE, Tag};
use crate::rng::Stream;

/// A sum of flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GateKinds(pub i32);

impl GateKinds {
    pub const KEY: i32 = 1;
    pub const SPENT_KEY: i32 = 2;
    pub const SWITCH: i32 = 4;
    pub const CRACKED_WALL: i32 = 8;
    pub const ONE_WAY: i32 = 16;
    pub const SECRET: i32 = 32;
    pub const ALL: Self = Self(63);
    pub const LIMIT: Limit = Limit::new("gate_kinds", 0, Self::ALL.0);

    pub(super) fn allows(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }

    fn of(link: &ChartLink, chart: &Chart) -> i32 {
        let style = &link.style;
        let mut flags = if style.is_one_way { Self::ONE_WAY } else { 0 };
        if style.may_be_missed() {
            flags |= Self::SECRET;
        }
        for condition in &style.conditions {
            flags |= match chart.key_kind(&condition.name) {
                _ if style.is_secret => Self::CRACKED_WALL,
                KeyKind::Kept => Self::KEY,
                KeyKind::Spent => Self::SPENT_KEY,
                KeyKind::Switch => Self::SWITCH,
            };
        }
        flags
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    pub chart: Chart,
    pub gate_kinds: GateKinds,
}

impl Pattern {
    /// With its optional rooms and runs settled, and each link leading away from the entrance.
    pub fn drawn(&self, rng: &mut Stream) -> Chart {
        let mut chart = Variant::drawn(&self.chart, rng).to_chart(&self.chart);
        for room in &mut chart.rooms {
            room.name = without_number(&room.name);
            room.tags.retain(|options| options[0] != room.name);
        }
        chart
    }

    /// Whether it makes a lock the only way into its `boss`.
    pub fn ends_in_a_lock(&self) -> bool {
        let last = self.chart.find(BOSS).unwrap_or_default();
        self.chart.links_of(last).all(|link| !link.style.conditions.is_empty())
    }
}

/// At least one, each proved alone.
pub fn read(text: &str, carried_keys: &[Tag]) -> Result<Vec<Pattern>> {
    CARRIED_KEYS.check(carried_keys.len() as i64)?;
    let mut effort = proof::MAX_EFFORT;
    let mut patterns = Vec::new();
    for mut chart in parse::charts(text)? {
        chart.carried_keys = carried_keys.to_vec();
        if let Some(warning) = proof::prove(&chart, &mut effort)?.first() {
            return invalid!(
                "{warning} A mission has no idle gate or key, so remove it or make it needed."
            );
        }
        for room in chart.rooms.iter().filter(|room| is_an_end(&room.name)) {
            if !room.details().is_empty() {
                return room.place.fault(format_args!(
                    "\"{}\" stands for a room that the mission has already, so it takes no details; \
                     put them on a room of the pattern's own.",
                    room.name
                ));
            }
        }
        let flags = chart.links.iter().fold(0, |flags, link| flags | GateKinds::of(link, &chart));
        patterns.push(Pattern { chart, gate_kinds: GateKinds(flags) });
    }
    Ok(patterns)
}

fn is_an_end(name: &str) -> bool {
    [ENTRANCE, BOSS].contains(&name)
}

/// `hall_2` is one more `hall`.
pub fn without_number(name: &Tag) -> Tag {
    let mut stem: &str = name;
    while let Some((start, number)) = stem.rsplit_once('_')
        && number.parse::<u32>().is_ok()
        && !start.is_empty()
        && !is_an_end(start)
    {
        stem = start;
    }
    stem.into()
}
