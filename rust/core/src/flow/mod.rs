//! A designer's graph of rooms: its text, the variants that seeds draw from it, and whether all of
//! them can be laid flat and finished. `layout::flow` puts one on a map.

mod chart;
mod details;
mod parse;
mod proof;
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
        let mut charts = Self::read(text)?;
        let mut effort = proof::MAX_EFFORT;
        for chart in &mut charts {
            chart.warnings = proof::prove(chart, &mut effort)?;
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
        parse::charts(&source::statements(text))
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
