//! Chooses a height for each terrace: first those that are demanded, then the rooms' at random,
//! and last the corridors'.

use super::intervals::Intervals;
use super::terraces::{Terraces, with_relief};
use crate::error::Unmet;
use crate::grid::Pos;
use crate::limits::Share;
use crate::model::{HeightRange, Level, Map};
use crate::rng::Stream;

/// A room lies at most so many steps from the one before it, unless more is demanded.
const MAX_CLIMB: i32 = 3;
/// How often a room lies level with the one before it, although stairs would fit.
const STAYS_LEVEL: Share = Share::percent(15);

/// The heights that are still open once a level's demands are met.
#[derive(Clone)]
pub struct HeightChoice<'a> {
    terraces: &'a Terraces,
    intervals: Intervals,
}

/// How a search from the entrance comes to a terrace.
struct Arrival {
    terrace: usize,
    from: Option<usize>,
    /// What a ramp on the way rises.
    rise: i32,
}

impl<'a> HeightChoice<'a> {
    pub fn new(level: &Level, terraces: &'a Terraces, range: HeightRange) -> Result<Self, Unmet> {
        let Level { map, roles, .. } = level;
        let has_relief = with_relief(map).next().is_some();
        let intervals = Intervals::new(terraces, range, has_relief).ok_or(Unmet::Relief)?;
        let mut choice = Self { terraces, intervals };

        // With both ends at 0, every flight of a tower climbs the same height.
        let way_down = roles.stairs_down.map(|cell| (roles.boss_room, cell));
        for (room, cell) in [(roles.entrance_room, roles.entrance_cell)].into_iter().chain(way_down)
        {
            if !choice.fix_cell(map, room, cell, 0) {
                return Err(Unmet::Relief);
            }
        }
        for (index, room) in map.rooms.iter().enumerate() {
            if let Some(wanted) = room.asked_elevation
                && !choice.fix_room(map, index, wanted)
            {
                let tag = room.tags.first().map(|tag| tag.to_string()).unwrap_or_default();
                return Err(Unmet::Elevation { tag, wanted });
            }
        }
        Ok(choice)
    }

    /// False, with nothing changed, if the room cannot lie there.
    pub fn fix_room(&mut self, map: &Map, room: usize, height: i32) -> bool {
        self.fix_cell(map, room, map.rooms[room].anchor, height)
    }

    fn fix_cell(&mut self, map: &Map, room: usize, cell: Pos, height: i32) -> bool {
        let height = height - map.template_of(room).map_or(0, |placed| placed.steps_at(cell));
        let terrace = self.terraces.of_room[room];
        let is_allowed = self.intervals.allows(terrace, height);
        if is_allowed {
            self.intervals.fix(self.terraces, terrace, height);
        }
        is_allowed
    }

    /// Returns each terrace's height. Rooms are drawn from `-range` to `range`.
    pub fn draw(mut self, entrance_room: usize, range: i32, rng: &mut Stream) -> Vec<i32> {
        let terraces = self.terraces;
        let arrivals = arrivals(terraces, terraces.of_room[entrance_room]);
        let mut has_room = vec![false; terraces.count()];
        for &terrace in &terraces.of_room {
            has_room[terrace] = true;
        }

        // A level may have few places for stairs, so the first is always taken.
        let mut stays_level = Share::percent(0);
        // Until its turn, a corridor only passes on the height of the room before it.
        let mut heights = vec![0; terraces.count()];
        for &Arrival { terrace, from, rise } in &arrivals {
            let before = from.map_or(0, |from| heights[from] + rise);
            heights[terrace] = before;
            if has_room[terrace] {
                heights[terrace] = self.draw_near(terrace, before, range, stays_level, rng);
                if heights[terrace] != before {
                    stays_level = STAYS_LEVEL;
                }
                self.intervals.fix(terraces, terrace, heights[terrace]);
            }
        }
        // A corridor climbs only as much as the rooms need, so none goes up just to come down.
        for &Arrival { terrace, from, rise } in &arrivals {
            if !has_room[terrace] {
                let (low, high) = self.intervals.of(terrace);
                heights[terrace] = from.map_or(0, |from| heights[from] + rise).clamp(low, high);
                self.intervals.fix(terraces, terrace, heights[terrace]);
            }
        }
        heights
    }

    fn draw_near(
        &self,
        terrace: usize,
        before: i32,
        range: i32,
        stays_level: Share,
        rng: &mut Stream,
    ) -> i32 {
        let (low, high) = self.intervals.of(terrace);
        let climb = if range == 0 { 0 } else { MAX_CLIMB };
        // Behind a ramp or a demand, the room before may itself lie outside the range.
        let least = (before - climb).max(before.min(-range)).clamp(low, high);
        let greatest = (before + climb).min(before.max(range)).clamp(low, high);
        if least == greatest || !(least..=greatest).contains(&before) {
            return rng.range(least, greatest);
        }
        if rng.chance(stays_level) {
            return before;
        }
        let other = rng.range(least, greatest - 1);
        other + i32::from(other >= before)
    }
}

/// Every terrace once, breadth first from `start`, and then those that it does not lead to.
fn arrivals(terraces: &Terraces, start: usize) -> Vec<Arrival> {
    let mut arrivals = Vec::with_capacity(terraces.count());
    let mut is_met = vec![false; terraces.count()];
    let mut visited = 0;
    for root in [start].into_iter().chain(0..terraces.count()) {
        if is_met[root] {
            continue;
        }
        is_met[root] = true;
        arrivals.push(Arrival { terrace: root, from: None, rise: 0 });
        while let Some(&Arrival { terrace, .. }) = arrivals.get(visited) {
            visited += 1;
            for link in terraces.links_of(terrace) {
                if !is_met[link.to] {
                    is_met[link.to] = true;
                    let rise = 0.clamp(link.min, link.max);
                    arrivals.push(Arrival { terrace: link.to, from: Some(terrace), rise });
                }
            }
        }
    }
    arrivals
}
