//! Sight, on random maps and on drawn ones.

use dungeon_core::analysis::sight::visible_cells;
use dungeon_core::grid::{Direction, Pos, Size};
use dungeon_core::model::{Door, DoorKind, Map};
use dungeon_core::rng::Stream;
use proptest::prelude::*;

use crate::properties::config;
use crate::solver::Cells;

fn secret(cell: Pos) -> Door {
    Door { cells: vec![cell], facing: Direction::East, kind: DoorKind::Secret }
}

/// With the cells that can be seen through.
fn random_map(seed: i64, rock_percent: i32) -> (Map, Vec<Pos>) {
    let (mut map, mut rng, mut clear) = (Map::new(Size::new(19, 14)), Stream::new(seed), vec![]);
    for cell in map.size().interior().cells() {
        if rng.range(0, 99) >= rock_percent {
            map.floor.insert(cell);
            if rng.range(0, 39) == 0 { map.gates.push(secret(cell)) } else { clear.push(cell) }
        }
    }
    (map, clear)
}

/// Whether the line between two centres keeps out of the square of every opaque cell.
fn is_plainly_in_view(clear: &[Pos], size: Size, from: Pos, to: Pos) -> bool {
    let line = to - from;
    let is_between = |cell: &Pos| {
        (from.x.min(to.x)..=from.x.max(to.x)).contains(&cell.x)
            && (from.y.min(to.y)..=from.y.max(to.y)).contains(&cell.y)
    };
    let is_crossed = |cell: &Pos| 2 * line.cross(*cell - from).abs() <= line.x.abs() + line.y.abs();
    size.rect().cells().filter(is_between).filter(is_crossed).all(|cell| clear.contains(&cell))
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn sight_is_mutual_and_keeps_to_its_radius(seed: i64, rock in 0..50, radius in 0..22) {
        let (map, clear) = random_map(seed, rock);
        let mut views: Vec<Cells> = Vec::new();
        for &from in &clear {
            let cells = visible_cells(&map, from, radius, &[]);
            prop_assert_eq!(cells[0], from);
            prop_assert!(cells.iter().all(|&it| it.distance_squared(from) <= radius * radius));
            prop_assert!(cells.iter().all(|&it| map.size().contains(it)));
            views.push(cells.iter().copied().collect());
            prop_assert_eq!(views[views.len() - 1].len(), cells.len());
        }
        for (a, view_a) in clear.iter().zip(&views) {
            for (b, view_b) in clear.iter().zip(&views) {
                prop_assert_eq!(view_a.contains(b), view_b.contains(a), "{} and {}", a, b);
            }
        }
    }

    #[test]
    fn a_free_line_is_seen_along(seed: i64, rock in 0..30) {
        let (map, clear) = random_map(seed, rock);
        let from = clear[clear.len() / 2];
        let seen = visible_cells(&map, from, 30, &[]);
        for &to in clear.iter().filter(|&&to| is_plainly_in_view(&clear, map.size(), from, to)) {
            prop_assert!(seen.contains(&to), "{} from {}", to, from);
        }
    }
}

#[test]
fn a_room_shows_all_its_walls_and_nothing_behind_a_secret_door_until_it_is_found() {
    let (mut map, door) = (Map::new(Size::new(13, 7)), Pos::new(6, 3));
    map.size().interior().cells().filter(|it| it.x != 6).for_each(|it| map.floor.insert(it));
    map.floor.insert(door);
    map.gates.push(secret(door));
    let room: Cells = map.size().rect().cells().filter(|cell| cell.x <= 6).collect();
    for &from in room.iter().filter(|&&cell| cell != door && map.floor.contains(cell)) {
        assert_eq!(Cells::from_iter(visible_cells(&map, from, 8192, &[])), room, "from {from}");
    }
    assert!(visible_cells(&map, Pos::new(1, 3), 20, &[0]).contains(&Pos::new(12, 3)));
}
