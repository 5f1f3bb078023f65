//! Props. They come last and change nothing else, and each rule has a stream of its own.

mod batch;
mod rule;
mod safe;

pub use rule::{Placement, PropRule, Spot};

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::analysis::room_filter::RoomFacts;
use crate::error::Unmet;
use crate::grid::{CellSet, Pos};
use crate::interrupt::checkpoint;
use crate::model::{Footing, Level, Props};
use crate::report::Warning;
use crate::rng::{Seeds, Stream};
use crate::sorting::OrderBy;
use batch::{Batch, Corridors};
use safe::SafePlacer;

/// A rule that is too greedy falls short in every room, and a map may have millions.
const MAX_SHORTFALLS: usize = 1000;

pub(crate) fn place(level: &mut Level, rules: &[PropRule], seeds: Seeds) -> Result<(), Unmet> {
    level.props = PropPass { level, facts: RoomFacts::default() }.run(rules, seeds)?;
    for props in level.props.iter().filter(|props| props.solid) {
        level.map.block(props.covered());
    }
    Ok(())
}

struct PropPass<'a> {
    level: &'a Level,
    facts: RoomFacts,
}

impl PropPass<'_> {
    /// The result is in the order of the ids, so the order of the rules decides nothing.
    fn run(&self, rules: &[PropRule], seeds: Seeds) -> Result<Vec<Props>, Unmet> {
        let Level { map, roles, locks, movement, .. } = self.level;
        let due = rules
            .iter()
            .enumerate()
            .filter(|(_, rule)| rule.floors.contains(self.level.floor_index));
        let mut rules: Vec<(usize, &PropRule)> = due.collect();
        if rules.is_empty() {
            return Ok(Vec::new());
        }
        // Solid props choose first, so that decoration never moves one. Safe ones come after the
        // unguarded, whose damage they must not add to. What a level must have goes before filler.
        rules.order_by(|(_, rule)| {
            (!rule.solid, rule.placement == Placement::Safe, rule.min_per_level == 0, &rule.id)
        });

        let (mut taken, mut corridors, mut safe_placer) = (self.unfit_cells(), None, None);
        let mut placed: Vec<Props> = Vec::with_capacity(rules.len());
        for (index, rule) in rules {
            let corridors = rule.in_corridors.then(|| {
                &*corridors.get_or_insert_with(|| Corridors::new(map, *movement, &map.doors()))
            });
            let placer = (rule.placement == Placement::Safe).then(|| {
                safe_placer
                    .get_or_insert_with(|| SafePlacer::new(map, roles, locks, *movement, &placed))
            });
            let mut batch = Batch::new(rule, map, corridors, &mut taken);
            self.apply(&mut batch, placer, &mut seeds.prop(&rule.id));
            if batch.count() < rule.min_per_level {
                return Err(Unmet::Props {
                    index,
                    wanted: rule.min_per_level,
                    found: batch.count(),
                });
            }
            placed.push(batch.props);
        }

        placed.order_by(|props| props.id.clone());
        Ok(placed)
    }

    fn unfit_cells(&self) -> CellSet {
        let map = &self.level.map;
        let mut unfit = CellSet::from_cells(map.size(), map.alcove_cells());
        if let Some(features) = &map.features {
            let is_unfit = |cell: &Pos| {
                map.feature_at(*cell).is_some_and(|it| it.footing != Footing::Walkable)
            };
            features.covered.cells().filter(is_unfit).for_each(|cell| unfit.insert(cell));
        }
        self.level.roles.flights().for_each(|flight| unfit.insert_rect(flight.strip()));
        unfit
    }

    fn apply(&self, batch: &mut Batch, mut placer: Option<&mut SafePlacer>, rng: &mut Stream) {
        let rule = batch.rule;
        let mut rooms = rule.filter().rooms(self.level, &self.facts);
        rooms.retain(|&room| batch.space(room) > 0);
        if rule.min_per_level > 0 || rule.max_per_level >= 0 {
            rng.shuffle(&mut rooms);
        }
        let mut emptiest = BinaryHeap::new();
        for (turn, &room) in rooms.iter().enumerate() {
            checkpoint();
            let before = batch.count();
            let count =
                rule.draw_count(self.level.roles.progress(room), self.level.floor_index, rng);
            let count = count.min(rule.level_limit() - before);
            match &mut placer {
                None => self.drop_blindly(batch, room, count, rng),
                Some(placer) if count > 0 => {
                    let missing = placer.fill(batch, room, count, rng.branch());
                    self.note_shortfall(batch, room, count, missing);
                }
                Some(_) => {}
            }
            if rule.min_per_level > 0 {
                emptiest.push(Reverse((batch.count() - before, turn)));
            }
        }
        // Each round places a prop or drops a room.
        while batch.count() < rule.min_per_level
            && let (Some(Reverse((count, turn))), Some(placer)) = (emptiest.pop(), &mut placer)
        {
            if placer.fill(batch, rooms[turn], 1, rng.branch()) == 0 {
                emptiest.push(Reverse((count + 1, turn)));
            }
        }
    }

    fn note_shortfall(&self, batch: &mut Batch, room: usize, count: i32, missing: i32) {
        let (rule, shortfalls) = (batch.rule, &mut batch.props.shortfalls);
        // Where space is scarce by design, a room is only expected to hold the least.
        let is_cramped = || {
            rule.in_corridors
                || rule.min_spacing > 0
                || rule.footprint.cell_count() > 1
                || rule.max_per_level >= 0
                || self.level.map.room_cells(room).any(|cell| !self.level.map.is_walkable(cell))
        };
        let is_excused = || count - missing >= rule.min_per_room && is_cramped();
        if missing > 0 && !is_excused() && shortfalls.len() < MAX_SHORTFALLS {
            shortfalls.push((room, missing));
        }
    }

    /// The classic rule: a prop that lands badly is dropped, not drawn again.
    fn drop_blindly(&self, batch: &mut Batch, room: usize, count: i32, rng: &mut Stream) {
        let (map, minds_doorways) =
            (&self.level.map, batch.rule.placement == Placement::OffDoorways);
        let anchor = map.size().index(map.rooms[room].anchor);
        for _ in 0..count {
            let is_allowed = |index| index != anchor && !(minds_doorways && map.is_doorway(index));
            if let Some(piece) = batch.fit(batch.random_cell(room, rng), room, is_allowed) {
                batch.add(piece);
            }
        }
    }
}

pub(crate) fn shortfalls(placed: &[Props]) -> impl Iterator<Item = Warning> {
    placed.iter().flat_map(|props| {
        let warning = |&(room, missing)| Warning::Shortfall { id: props.id.clone(), room, missing };
        props.shortfalls.iter().map(warning)
    })
}
