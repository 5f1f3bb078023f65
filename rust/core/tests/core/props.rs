//! Props by count, place and shape.

use dungeon_core::grid::Size;
use dungeon_core::layout::{Bsp, Layout};
use dungeon_core::model::Edition;
use dungeon_core::model::tags::TagFilter;
use dungeon_core::passes::props::{PropRule, Spot};
use dungeon_core::{Dungeon, Recipe};

use crate::recipes::*;
use crate::solver::{assert_finishable, floor_cells};

fn with_rule(rule: PropRule) -> Recipe {
    let rooms = sized(Layout::Bsp(Bsp::default()), 64, 44);
    Recipe { edition: Edition::NEWEST, lock_count: 1, floor_count: 4, props: vec![rule], ..rooms }
}

fn levels(rule: PropRule) -> impl Iterator<Item = Dungeon> {
    let recipe = with_rule(rule);
    (0..40).map(move |seed| level(&recipe, seed)).inspect(assert_finishable)
}

#[test]
fn a_count_for_the_level_is_met_exactly_in_rooms_that_vary() {
    for (count, max_per_room) in [(1, 0), (1, 2), (30, 0), (5, 9)] {
        let (min_per_level, max_per_level) = (count, count);
        let rule = PropRule { min_per_level, max_per_level, max_per_room, ..PropRule::default() };
        let mut rooms = std::collections::BTreeSet::new();
        for level in levels(rule) {
            assert_eq!(level.prop_cells("crate").len(), count as usize);
            rooms.insert(level.map.room_at(level.prop_cells("crate")[0]));
        }
        assert!(rooms.len() > 8, "{rooms:?}");
    }
    let nowhere =
        PropRule { min_per_level: 1, tags: TagFilter::new(["none"]), ..PropRule::default() };
    assert!(error(with_rule(nowhere)).contains("props[0].min_per_level is 1"));
}

#[test]
fn corridor_props_keep_out_of_rooms_and_doors_and_apart() {
    let rule = PropRule { in_corridors: true, solid: false, ..PropRule::default() };
    for level in levels(PropRule { min_spacing: 3, max_per_room: 6, ..rule }) {
        let cells = level.prop_cells("crate");
        assert!(cells.len() > 2);
        for (index, cell) in cells.iter().enumerate() {
            assert!(floor_cells(&level).contains(cell) && level.map.room_at(*cell).is_none());
            assert!(level.doors().iter().all(|door| !door.cells.contains(cell)));
            let gap = |other: &_| (*cell - *other).x.abs().max((*cell - *other).y.abs());
            assert!(cells[..index].iter().all(|other| gap(other) > 3));
        }
    }
}

#[test]
fn a_prop_against_a_wall_has_its_whole_back_to_it() {
    for footprint in [Size::new(1, 1), Size::new(3, 1), Size::new(2, 2)] {
        let rule = PropRule { footprint, spot: Spot::AgainstWall, ..PropRule::default() };
        for level in levels(rule) {
            let (floor, pieces) = (floor_cells(&level), level.prop_pieces("crate"));
            assert_eq!(level.solid_cells().count(), pieces.len() * footprint.cell_count());
            assert!(!pieces.is_empty());
            for piece in pieces {
                let back = piece.area.edge(piece.facing.opposite());
                assert_eq!(back.cells().count(), footprint.width as usize);
                assert!(back.cells().all(|it| !floor.contains(&it.step(piece.facing.opposite()))));
            }
        }
    }
}

#[test]
fn counts_rise_with_progress_and_with_the_floor() {
    let none = PropRule { max_per_room: 0, solid: false, ..PropRule::default() };
    let count_in = |level: &Dungeon, room: usize| {
        level.prop_cells("crate").iter().filter(|&&it| level.map.room_at(it) == Some(room)).count()
    };
    for level in levels(PropRule { extra_by_progress: 400, ..none.clone() }) {
        for room in 0..level.map.rooms.len() {
            let wanted = 4.0 * level.room_progress(room);
            assert!((count_in(&level, room) as f64 - wanted).abs() < 1.05, "{}", level.seed);
        }
    }
    let recipe = with_rule(PropRule { extra_per_floor: 100, ..none });
    for floor_index in 0..4 {
        let level = floor(&recipe, 1, floor_index);
        assert_eq!(count_in(&level, level.roles.boss_room), floor_index as usize);
    }
}
