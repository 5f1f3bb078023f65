//! A tunnel that looks dug by water: it swings from side to side, and swells and narrows.

use crate::grid::{Pos, Rect};
use crate::rng::Stream;

/// Cells of the straight line between two points of the meander.
const STRETCH: i32 = 3;
const WIDEST_SWING: i32 = 3;

pub fn plan(interior: Rect, from: Pos, to: Pos, width: i32, rng: &mut Stream, dug: &mut Vec<Rect>) {
    let span = to - from;
    let sideways = if span.x.abs() > span.y.abs() { Pos::new(0, 1) } else { Pos::new(1, 0) };
    let stretches = (from.manhattan(to) / STRETCH).max(1);
    dug.reserve(2 * from.manhattan(to) as usize);
    let mut stamp = |cell: Pos, side: i32| {
        dug.push(Rect::square(cell, side).pushed_into(interior).intersection(interior));
    };
    let (mut cell, mut swing) = (from, 0);
    stamp(cell, width);
    for stretch in 1..=stretches {
        let max = WIDEST_SWING.min(2 * (stretches - stretch));
        swing = (swing + rng.range(-2, 2)).clamp(-max, max);
        let on_line = from + Pos::new(span.x * stretch / stretches, span.y * stretch / stretches);
        let target = Rect::cell(on_line + sideways * swing).pushed_into(interior).origin();
        while cell != target {
            // Single side steps keep the tunnel open to a four-way walker.
            let left = target - cell;
            let across = rng.range(1, cell.manhattan(target)) <= left.x.abs();
            cell = cell
                + if across { Pos::new(left.x.signum(), 0) } else { Pos::new(0, left.y.signum()) };
            stamp(cell, width + i32::from(rng.range(0, 2) > 0));
        }
    }
}
