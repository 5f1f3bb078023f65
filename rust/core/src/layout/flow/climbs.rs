//! Keeps corridors long enough for the stairs that a flow's heights need.

use super::board::FlowBoard;
use crate::flow::{Chart, Variant};
use crate::grid::Rect;
use crate::passes::elevation::LEVEL_CELLS;

/// How many steps each way must hold. A room that asks for no height lies as the one before it.
pub fn climbs(
    chart: &Chart,
    variant: &Variant,
    has_stairs_down: bool,
    max_length: i32,
) -> Vec<i32> {
    let mut heights = vec![0; variant.rooms.len()];
    // The rooms are in the order of play, so each but the entrance has a way to an earlier one.
    for (index, room) in variant.rooms.iter().enumerate().skip(1) {
        let ways = variant.ways.iter().filter(|way| way.from == index || way.to == index);
        let before = ways.map(|way| way.from + way.to - index).min().unwrap_or(0);
        let usual = if has_stairs_down && index == variant.boss { 0 } else { heights[before] };
        heights[index] = chart.rooms[room.source].elevation.unwrap_or(usual);
    }
    // What one corridor cannot hold is left to the others, or to a template's ramp.
    let most = max_length.saturating_sub(LEVEL_CELLS - 1).max(0);
    variant.ways.iter().map(|way| (heights[way.from] - heights[way.to]).abs().min(most)).collect()
}

impl FlowBoard<'_> {
    /// The least distance from mouth to mouth, if the way is straight.
    pub fn min_gap(&self, way: usize) -> i32 {
        match self.climbs[way] {
            0 => 0,
            steps => steps + LEVEL_CELLS - 1,
        }
    }

    pub fn holds_stairs(&self, way: usize, pieces: &[Rect]) -> bool {
        // A bend takes as many cells as the corridor is wide, where a door takes one.
        let steps_in = |piece: &Rect| {
            let bends = if pieces.len() > 1 { 2 * (piece.width.min(piece.height) - 1) } else { 0 };
            (piece.width.max(piece.height) - LEVEL_CELLS - bends).max(0)
        };
        self.climbs[way] == 0 || pieces.iter().map(steps_in).sum::<i32>() >= self.climbs[way]
    }
}
