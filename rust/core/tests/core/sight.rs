//! Sight, on random maps and on drawn ones.

use dungeon_core::analysis::sight::Sight;
use dungeon_core::grid::{Direction, Pos, Size};
use dungeon_core::model::{Door, DoorKind, Map};
use dungeon_core::rng::Stream;
use proptest::prelude::*;

use crate::properties::config;
use crate::solver::Cells;

fn secret(cell: Pos) -> Door {
    Door { cells: vec![cell], facing: Direction::East, kind: DoorKind::SECRET }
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

/// The same rule cell by cell, with fractions as floats, which are exact enough at this size.
fn plainly_seen(clear: &Cells, size: Size, from: Pos, radius: i32) -> Cells {
    let mut seen = Cells::from_iter([from]);
    let mut rows = Vec::from(Direction::ALL.map(|facing| (facing, 1, -1.0, 1.0)));
    while let Some((facing, depth, mut start, end)) = rows.pop() {
        let (low, high) = (start * f64::from(depth) - 1e-9, end * f64::from(depth) + 1e-9);
        let (first, last) = ((low + 0.500001).floor() as i32, (high - 0.500001).ceil() as i32);
        let mut was_clear = false;
        for column in first..=last {
            let cell = from + facing.offset() * depth + facing.turned(1).offset() * column;
            let (is_clear, edge) =
                (clear.contains(&cell), (f64::from(column) - 0.5) / f64::from(depth));
            let is_near = size.contains(cell) && cell.distance_squared(from) <= radius * radius;
            if is_near && (!is_clear || (low..=high).contains(&column.into())) {
                seen.insert(cell);
            }
            if was_clear && !is_clear {
                rows.push((facing, depth + 1, start, edge));
            } else if is_clear && !was_clear && column > first {
                start = edge;
            }
            was_clear = is_clear;
        }
        if was_clear {
            rows.push((facing, depth + 1, start, end));
        }
    }
    seen
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn sight_is_mutual_and_keeps_to_its_radius(seed: i64, rock in 0..50, radius in 0..22) {
        let (map, clear) = random_map(seed, rock);
        let mut views: Vec<Cells> = Vec::new();
        for &from in &clear {
            let cells = Sight::new(&map).visible_cells(from, radius, &[]);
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
    fn rows_of_several_words_are_read_like_single_cells(
        seed: i64, width in 3..200, height in 3..200, rock in 0..40, radius in 0..220
    ) {
        let size = Size::new(width, height);
        let (mut map, mut rng, mut found) = (Map::new(size), Stream::new(seed), vec![]);
        let mut clear = Cells::new();
        for cell in size.interior().cells() {
            let roll = rng.range(0, 999);
            if roll >= rock {
                map.floor.insert(cell);
                clear.insert(cell);
            }
            if roll == 998 {
                found.push(map.gates.len());
            } else if roll == 999 {
                clear.remove(&cell);
            }
            map.gates.extend((roll >= 998).then(|| secret(cell)));
        }
        let anywhere = Pos::new(rng.range(0, width - 1), rng.range(0, height - 1));
        for from in [anywhere, Pos { x: 0, ..anywhere }, Pos::new(width - 1, height - 1)] {
            let cells = Sight::new(&map).visible_cells(from, radius, &found);
            let expected = plainly_seen(&clear, size, from, radius);
            prop_assert_eq!(cells.len(), expected.len());
            prop_assert_eq!(Cells::from_iter(cells), expected);
        }
    }

    #[test]
    fn a_free_line_is_seen_along(seed: i64, rock in 0..30) {
        let (map, clear) = random_map(seed, rock);
        let from = clear[clear.len() / 2];
        let seen = Sight::new(&map).visible_cells(from, 30, &[]);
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
        assert_eq!(
            Cells::from_iter(Sight::new(&map).visible_cells(from, 8192, &[])),
            room,
            "from {from}"
        );
    }
    assert!(Sight::new(&map).visible_cells(Pos::new(1, 3), 20, &[0]).contains(&Pos::new(12, 3)));
}
