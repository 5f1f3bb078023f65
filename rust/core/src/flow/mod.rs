//! A designer's graph of rooms: its text, the variants that seeds draw from it, and whether all of
//! them can be laid flat and finished. `layout::flow` puts one on a map.

mod chart;
mod details;
mod label;
mod link;
mod old_reading;
mod parse;
mod proof;
mod reader;
mod source;
mod variant;

pub use chart::{Chart, ChartLink, ChartRoom, LinkStyle, Place};
pub use details::MAX_SIDE;
pub use variant::{Variant, VariantRoom};

use crate::error::Result;
use crate::rng::Seeds;

pub const MAX_BYTES: usize = 1 << 16;

/// A flow that has been read and proved.
#[derive(Clone, Debug, PartialEq)]
pub struct Flow {
    /// The alternatives, of which a seed picks one.
    charts: Vec<Chart>,
}

impl Flow {
    pub fn new(text: &str) -> Result<Self> {
        Self::proved(Self::read(text)?)
    }

    /// Like `new`, but a text that was once read otherwise keeps that reading, and gets a warning.
    pub fn keeping_misreadings(text: &str) -> Result<Self> {
        let today = Self::read(text);
        if text.len() <= MAX_BYTES
            && let Some(mut old) = old_reading::charts(text)
            && let Some(warning) = old_reading::misreading(&old, &today)
        {
            old[0].warnings.push(warning);
            // An old reading that fails its proof never gave a level.
            if let Ok(flow) = Self::proved(old) {
                return Ok(flow);
            }
        }
        Self::proved(today?)
    }

    fn proved(mut charts: Vec<Chart>) -> Result<Self> {
        let mut effort = proof::MAX_EFFORT;
        for chart in &mut charts {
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

    /// The index of the chart that a floor follows, and its variant.
    pub fn variant(&self, seeds: Seeds) -> (usize, Variant) {
        let index = seeds.pass("flowchart").below(self.charts.len());
        (index, Variant::drawn(&self.charts[index], &mut seeds.pass("flow")))
    }
}
