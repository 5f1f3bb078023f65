//! A designer's graph of rooms: its text, the variants that seeds draw from it, and whether all of
//! them can be laid flat and finished. `layout::flow` puts one on a map.

mod carried;
mod chart;
mod details;
mod game;
mod label;
mod link;
mod locks;
mod old_reading;
mod parse;
mod proof;
mod reader;
mod source;
mod story;
mod text;
mod variant;
mod warnings;

pub use carried::{CARRIED_KEYS, tidy_carried_keys};
pub use chart::{Chart, ChartLink, ChartRoom, Condition, Demand, LinkStyle, Place};
pub use details::MAX_SIDE;
pub use parse::MAX_BYTES;
pub use proof::MAX_EFFORT;
pub use variant::{Variant, VariantRoom};

use crate::error::Result;
use crate::model::tags::Tag;
use crate::rng::Seeds;

/// A flow that has been read and proved.
#[derive(Clone, Debug, PartialEq)]
pub struct Flow {
    /// The alternatives, of which a seed picks one.
    charts: Vec<Chart>,
}

impl Flow {
    pub fn new(text: &str) -> Result<Self> {
        Self::carrying(text, &[])
    }

    /// For a player who arrives with these keys.
    pub fn carrying(text: &str, carried_keys: &[Tag]) -> Result<Self> {
        Self::proved(Self::read(text)?, carried_keys)
    }

    /// Like `carrying`, but a text that was once read otherwise keeps that reading, and gets a warning.
    pub fn keeping_misreadings(text: &str, carried_keys: &[Tag]) -> Result<Self> {
        let today = Self::read(text);
        if text.len() <= MAX_BYTES
            && let Some(mut old) = old_reading::charts(text)
            && let Some(warning) = old_reading::misreading(&old, &today)
        {
            old[0].warnings.push(warning);
            // An old reading that fails its proof never gave a level.
            if let Ok(flow) = Self::proved(old, carried_keys) {
                return Ok(flow);
            }
        }
        Self::proved(today?, carried_keys)
    }

    fn proved(mut charts: Vec<Chart>, carried_keys: &[Tag]) -> Result<Self> {
        CARRIED_KEYS.check(carried_keys.len() as i64)?;
        let mut effort = MAX_EFFORT;
        for chart in &mut charts {
            chart.carried_keys = carried_keys.to_vec();
            let warnings = proof::prove(chart, &mut effort)?;
            chart.warnings.extend(warnings);
        }
        Ok(Self { charts })
    }

    /// The charts as they were typed, sound or not.
    pub fn read(text: &str) -> Result<Vec<Chart>> {
        if text.len() > MAX_BYTES {
            return crate::invalid!(
                "flow is {} bytes long; keep it within {MAX_BYTES}.",
                text.len()
            );
        }
        parse::charts(text)
    }

    pub fn charts(&self) -> &[Chart] {
        &self.charts
    }

    /// Whether a door of any chart asks for this key or switch.
    pub fn asks_for(&self, name: &str) -> bool {
        self.charts.iter().flat_map(|chart| &chart.links).any(|link| link.style.asks_for(name))
    }

    /// Whether a key of this name lies in a room of any chart.
    pub fn holds_key(&self, name: &str) -> bool {
        let rooms = self.charts.iter().flat_map(|chart| &chart.rooms);
        rooms.flat_map(|room| &room.keys).any(|(key, _)| &**key == name)
    }

    /// Whether, on some seed, a player gets to the boss who has taken no such key that they still
    /// have. `effort` is how many states of play may be looked at; beyond it the answer is no.
    pub fn may_end_without(&self, name: &str, effort: &mut usize) -> bool {
        self.charts.iter().any(|chart| proof::may_end_without(chart, name, effort))
    }

    /// The index of the chart that a floor follows, and its variant.
    pub fn variant(&self, seeds: Seeds) -> (usize, Variant) {
        let index = seeds.pass("flowchart").below(self.charts.len());
        (index, Variant::drawn(&self.charts[index], &mut seeds.pass("flow")))
    }
}
