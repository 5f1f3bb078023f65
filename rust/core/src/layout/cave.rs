//! A cellular cave, divided into chambers and joined by tunnels.

use super::automaton::{self, Automaton};
use super::context::{Basics, LayoutContext, in_layout};
use super::obstacles::Obstacles;
use crate::analysis::chambers::{self, CHAMBER_SIZE, DEFAULT_CHAMBER_SIZE};
use crate::analysis::regions::Regions;
use crate::connect::JoinHints;
use crate::connect::corridor::Style;
use crate::connect::repair::join_islands;
use crate::error::{Result, Unmet};
use crate::grid::{CellSet, Pos, Rect, Size};
use crate::interrupt::checkpoint;
use crate::limits::{Limit, Share};
use crate::model::{LinkKind, Map, StepKind};
use crate::rng::Stream;
use crate::sorting::OrderBy;

#[derive(Clone, Debug, PartialEq)]
pub struct Cave {
    /// The share of rock in the noise.
    pub fill_share: Share,
    pub smoothing_steps: i32,
    pub birth_count: i32,
    pub survival_count: i32,
    pub min_pocket_size: i32,
    pub chamber_size: i32,
}

impl Default for Cave {
    fn default() -> Self {
        Self {
            fill_share: Share::percent(50),
            smoothing_steps: 4,
            birth_count: 5,
            survival_count: 4,
            min_pocket_size: 12,
            chamber_size: DEFAULT_CHAMBER_SIZE,
        }
    }
}

impl Cave {
    pub const SMOOTHING_STEPS: Limit = Limit::new("smoothing_steps", 0, 64);
    pub const BIRTH_COUNT: Limit = Limit::new("birth_count", 1, 9);
    pub const SURVIVAL_COUNT: Limit = Limit::new("survival_count", 0, 9);
    pub const MIN_POCKET_SIZE: Limit = Limit::new("min_pocket_size", 1, 100_000);

    pub(super) fn validate(&self, basics: &Basics) -> Result<()> {
        Self::SMOOTHING_STEPS.check(self.smoothing_steps).map_err(in_layout)?;
        Self::BIRTH_COUNT.check(self.birth_count).map_err(in_layout)?;
        Self::SURVIVAL_COUNT.check(self.survival_count).map_err(in_layout)?;
        Self::MIN_POCKET_SIZE.check(self.min_pocket_size).map_err(in_layout)?;
        CHAMBER_SIZE.check(self.chamber_size).map_err(in_layout)?;
        let side = 10 + 2 * basics.corridor_width;
        basics.require_size(Size::new(side, side), "a DungeonCaveLayout")
    }

    /// The open cells after smoothing. `watch` sees the noise, then each step.
    pub fn grow(&self, size: Size, rng: &mut Stream, watch: impl FnMut(i32, &CellSet)) -> CellSet {
        self.grow_round(&Obstacles::default(), size, rng, watch)
    }

    /// To the automaton an obstacle is rock, so the cave's edge is as ragged there as anywhere.
    fn grow_round(
        &self,
        obstacles: &Obstacles,
        size: Size,
        rng: &mut Stream,
        mut watch: impl FnMut(i32, &CellSet),
    ) -> CellSet {
        let mut inside = CellSet::new(size);
        inside.insert_rect(size.interior());
        let inside = obstacles.cells.iter().fold(inside, CellSet::without);
        let mut open = automaton::noise(&inside, self.fill_share, rng);
        watch(0, &open);
        let mut automaton = Automaton::new(size, self.birth_count, self.survival_count);
        for step in 1..=self.smoothing_steps {
            checkpoint();
            automaton.smooth(&mut open, &inside);
            watch(step, &open);
        }
        open
    }

    pub(super) fn carve(
        &self,
        context: LayoutContext,
        map: &mut Map,
        rng: &mut Stream,
    ) -> Result<JoinHints, Unmet> {
        let size = map.size();
        let movement = context.basics.movement;
        let open = self.grow_round(context.obstacles, size, rng, |step, open| {
            let caption =
                || if step == 0 { "Noise".into() } else { format!("Smoothing step {step}") };
            map.recorder.record(open, StepKind::Carve, &[], caption);
        });
        // Gaps that are too narrow for the player's body close.
        map.floor = open.eroded(movement.clearance).dilated(movement.clearance);
        let mut islands = self.fill_pockets(&mut map.floor);
        // With under a tenth open, the level would be mostly tunnels.
        if map.floor.len() * 10 < context.obstacles.free_cells_in(size.interior()).max(1) as usize {
            return Err(Unmet::Floor { fill_share: self.fill_share.into() });
        }
        let pinned: Vec<Pos> = context.pins.cells().map(|pin| pin.cell).collect();
        // Two crossed rectangles make a rounded clearing for each pin.
        for pin in context.pins.cells() {
            let landing = pin.space.grown(1);
            for across_y in [false, true] {
                let bulge =
                    Rect::new(-1, 0, landing.width + 2, landing.height).transposed_if(across_y);
                map.dig(bulge.moved(landing.origin()).intersection(size.interior()));
            }
        }
        // A clearing may have joined islands, or be a new one.
        if !pinned.is_empty() {
            islands = Regions::new(&map.floor, false);
        }
        map.recorder.record(&map.floor, StepKind::Carve, &[], || "Small pockets are filled".into());

        let chambers = chambers::divide(
            &map.floor,
            &islands,
            self.chamber_size,
            movement,
            &pinned,
            false,
            rng,
        );
        map.divide_into_rooms(&chambers.anchors, chambers.numbers);
        // Pinned rooms come later, and may be the way between two islands.
        if context.pins.placed.is_empty() {
            let mut digger = context.basics.digger(Style::Tunnel);
            join_islands(map, &[], movement, &mut digger, LinkKind::Planned, rng);
        }
        Ok(JoinHints { loop_style: Some(Style::Tunnel), ..JoinHints::repaired_by(None) })
    }

    /// Fills the pockets from the smallest up, but keeps at least half of the open cells. Returns
    /// the islands that are left.
    fn fill_pockets(&self, open: &mut CellSet) -> Regions {
        let mut regions = Regions::new(open, false);
        let sizes: Vec<usize> = regions.census(open).into_iter().map(|(_, size)| size).collect();
        let mut pockets: Vec<usize> = (0..sizes.len())
            .filter(|&region| sizes[region] < self.min_pocket_size as usize)
            .collect();
        pockets.order_by(|&region| sizes[region]);
        let mut may_fill = open.len() / 2;
        let mut is_filled = vec![false; sizes.len()];
        for region in pockets {
            let Some(left) = may_fill.checked_sub(sizes[region]) else { break };
            may_fill = left;
            is_filled[region] = true;
        }
        regions.remove(open, &is_filled);
        regions
    }
}
