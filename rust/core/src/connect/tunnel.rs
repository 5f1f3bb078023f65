//! A tunnel that looks dug by water: it swings from side to side, and swells and narrows.

use crate::grid::{Pos, Rect};
use crate::model::Map;
use crate::rng::Stream;

/// Cells of the straight line between two points of the meander.
const STRETCH: i32 = 3;
const WIDEST_SWING: i32 = 3;
/// The cells of a route that one meander stands for, and the meanders that are tried for them.
const LEG: usize = 9;
const TRIES_A_LEG: usize = 8;

/// Adds the squares to dig to `dug`. They stay within `interior`.
pub fn plan(interior: Rect, from: Pos, to: Pos, width: i32, rng: &mut Stream, dug: &mut Vec<Rect>) {
    let span = to - from;
    let sideways = if span.x.abs() > span.y.abs() { Pos::new(0, 1) } else { Pos::new(1, 0) };
    let stretches = (from.manhattan(to) / STRETCH).max(1);
    let brush = |cell: Pos, side: i32| {
        Rect::square(cell, side).pushed_into(interior).intersection(interior)
    };
    dug.reserve(2 * from.manhattan(to) as usize);
    dug.push(brush(from, width));

    let mut cell = from;
    let mut swing = 0;
    for stretch in 1..=stretches {
        // The swing dies away towards the end, so that the last stretch arrives at `to`.
        let max_swing = WIDEST_SWING.min(2 * (stretches - stretch));
        swing = (swing + rng.range(-2, 2)).clamp(-max_swing, max_swing);
        let on_line = from + Pos::new(span.x * stretch / stretches, span.y * stretch / stretches);
        let target = Rect::cell(on_line + sideways * swing).pushed_into(interior).origin();
        while cell != target {
            cell = step_towards(cell, target, rng);
            let swells = rng.range(0, 2) > 0;
            dug.push(brush(cell, if swells { width + 1 } else { width }));
        }
    }
    debug_assert!(cell == to || !interior.contains(to));
}

/// A tunnel along a route with these bends, which meanders wherever no sealed cell is in its way.
pub fn follow(map: &Map, bends: &[Pos], width: i32, rng: &mut Stream, dug: &mut Vec<Rect>) {
    let interior = map.size().interior();
    let cells = cells_along(bends);
    for start in (0..cells.len()).step_by(LEG) {
        let leg = &cells[start..cells.len().min(start + LEG + 1)];
        let known = dug.len();
        let meanders = (0..TRIES_A_LEG).any(|_| {
            dug.truncate(known);
            plan(interior, leg[0], leg[leg.len() - 1], width, rng, dug);
            !is_any_sealed(map, &dug[known..])
        });
        if meanders {
            continue;
        }
        dug.truncate(known);
        for &cell in leg {
            let [plain, swollen] =
                [width, width + 1].map(|side| Rect::square(cell, side).pushed_into(interior));
            let swells = rng.coin() && !is_any_sealed(map, &[swollen]);
            dug.push(if swells { swollen } else { plain });
        }
    }
}

/// Each cell of a route, from its start.
pub fn cells_along(bends: &[Pos]) -> Vec<Pos> {
    let mut cell = bends[0];
    let mut cells = vec![cell];
    for &bend in &bends[1..] {
        while cell != bend {
            cell = cell + Pos::new((bend.x - cell.x).signum(), (bend.y - cell.y).signum());
            cells.push(cell);
        }
    }
    cells
}

pub fn is_any_sealed(map: &Map, pieces: &[Rect]) -> bool {
    map.sealed.as_ref().is_some_and(|sealed| pieces.iter().any(|&piece| sealed.touches(piece)))
}

/// One step to a side, never a diagonal one, which keeps the tunnel open to a four-way walker. Each
/// axis is drawn in proportion to the way that is left along it.
fn step_towards(cell: Pos, target: Pos, rng: &mut Stream) -> Pos {
    let left = target - cell;
    if rng.range(1, cell.manhattan(target)) <= left.x.abs() {
        cell + Pos::new(left.x.signum(), 0)
    } else {
        cell + Pos::new(0, left.y.signum())
    }
}
