//! Props. They come last and change nothing else, and each rule has a stream of its own.

mod rule;
mod safe;

pub use rule::{Placement, PropRule, RoomChoice, Spot};

use crate::grid::{CellSet, Pos};
use crate::model::{Footing, Lock, Map, Movement, Props, Roles};
use crate::report::Warning;
use crate::rng::{Seeds, Stream};
use rule::random_cell;
use safe::SafePlacer;

/// A rule that is too greedy falls short in every room, and a map may have millions.
const MAX_SHORTFALLS: usize = 1000;

/// The result is in the order of the ids, so the order of the rules decides nothing.
pub(crate) fn place(
    rules: &[PropRule],
    map: &Map,
    roles: &Roles,
    locks: &[Lock],
    movement: Movement,
    seeds: Seeds,
    wants_room: impl Fn(&PropRule, usize) -> bool,
) -> Vec<Props> {
    if rules.is_empty() {
        return Vec::new();
    }
    // Solid props choose first, so that decoration never moves one. Safe ones come after the
    // unguarded, whose damage they must not add to.
    let mut rules: Vec<&PropRule> = rules.iter().collect();
    rules.sort_by_key(|rule| (!rule.solid, rule.placement == Placement::Safe, &rule.id));

    let mut taken = CellSet::from_cells(map.size(), map.alcove_cells());
    if let Some(features) = &map.features {
        let is_unfit =
            |cell: &Pos| map.feature_at(*cell).is_some_and(|it| it.footing != Footing::Walkable);
        features.covered.cells().filter(is_unfit).for_each(|cell| taken.insert(cell));
    }
    roles.flights().for_each(|flight| taken.insert_rect(flight.strip()));
    let mut safe_placer = None;
    let mut placed: Vec<Props> = Vec::with_capacity(rules.len());
    for rule in rules {
        let mut rng = seeds.prop(&rule.id);
        let (cells, shortfalls) = (Vec::with_capacity(16), Vec::new());
        let mut props = Props { id: rule.id.clone(), solid: rule.solid, cells, shortfalls };
        for room in (0..map.rooms.len()).filter(|&room| wants_room(rule, room)) {
            let count = rng.range(rule.min_per_room, rule.max_per_room);
            if rule.placement != Placement::Safe {
                drop_blindly(rule, map, room, count, &mut taken, &mut rng, &mut props.cells);
            } else if count > 0 {
                let placer = safe_placer
                    .get_or_insert_with(|| SafePlacer::new(map, roles, locks, movement, &placed));
                let missing =
                    placer.fill(rule, room, count, &mut taken, rng.branch(), &mut props.cells);
                // A flooded room is only expected to hold the least.
                let is_flooded = || map.room_cells(room).any(|cell| !map.is_walkable(cell));
                let is_excused = || count - missing >= rule.min_per_room && is_flooded();
                if missing > 0 && !is_excused() && props.shortfalls.len() < MAX_SHORTFALLS {
                    props.shortfalls.push((room, missing));
                }
            }
        }
        placed.push(props);
    }

    placed.sort_by(|a, b| a.id.cmp(&b.id));
    placed
}

pub(crate) fn shortfalls(placed: &[Props]) -> impl Iterator<Item = Warning> {
    placed.iter().flat_map(|props| {
        let warning = |&(room, missing)| Warning::Shortfall { id: props.id.clone(), room, missing };
        props.shortfalls.iter().map(warning)
    })
}

/// The classic rule: a prop that lands badly is dropped, not drawn again.
fn drop_blindly(
    rule: &PropRule,
    map: &Map,
    room: usize,
    count: i32,
    taken: &mut CellSet,
    rng: &mut Stream,
    cells: &mut Vec<Pos>,
) {
    for _ in 0..count {
        let cell = random_cell(map, room, rng);
        let index = map.size().index(cell);
        let is_free = map.room_at_index(index) == Some(room) && !taken.get(index);
        let in_doorway = rule.placement == Placement::OffDoorways && map.is_doorway(index);
        if is_free && !in_doorway && cell != map.rooms[room].anchor && rule.spot.suits(map, index) {
            taken.set(index);
            cells.push(cell);
        }
    }
}
