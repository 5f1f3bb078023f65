//! A corridor between two rooms that stand: straight if it can be.

use super::board::Board;
use super::route::route;
use crate::analysis::planar::{Dart, Face};
use crate::grid::{Pos, Rect};
use crate::sorting::OrderBy;

#[derive(Clone, Copy)]
pub struct Tolerance {
    pub corridor_width: i32,
    /// From door to door.
    pub max_length: i32,
    /// Its length and what its bends count.
    pub max_cost: i32,
}

impl Board<'_> {
    /// Digs the dart's way, if it can be done without walling a room in.
    pub fn join(&mut self, dart: Dart, tolerance: Tolerance) -> bool {
        let (near, far) = (self.plot(dart.from), self.plot(dart.to));
        if near.inner().gap_to(far.inner()) > tolerance.max_cost + 2 {
            return false;
        }
        let exits = [dart.from, dart.to].map(|room| self.exits(room, dart.edge));
        let middle = near.inner().intersection(far.inner()).center();
        let mut straight = Vec::new();
        for (start, end) in exits[0].iter().flat_map(|a| exits[1].iter().map(move |b| (a, b))) {
            if let Some((passage, length)) = near.passage(start.index, far, end.index)
                && length <= tolerance.max_length.min(tolerance.max_cost)
            {
                let cost = start.cost + end.cost + passage.center().manhattan(middle);
                straight.push((cost, [start.index, end.index], passage));
            }
        }
        straight.order_by(|&(cost, ..)| cost);
        for (_, ports, passage) in straight {
            if self.is_free(passage, &[dart.from, dart.to])
                && self.try_to_dig(dart, ports, vec![passage])
            {
                return true;
            }
        }
        tolerance.max_length > 0
            && route(self, dart, exits, tolerance.corridor_width, tolerance.max_cost)
                .filter(|route| route.length <= tolerance.max_length)
                .is_some_and(|route| self.try_to_dig(dart, route.ports, route.pieces))
    }

    fn try_to_dig(&mut self, dart: Dart, ports: [usize; 2], pieces: Vec<Rect>) -> bool {
        let mark = self.mark();
        self.dig(dart, ports, pieces);
        self.keep_if_porches_are_left(mark)
    }

    /// A face that came out the other way round has its inside outside, and its branches inside.
    pub fn runs_clockwise(&self, face: &Face) -> bool {
        let mut outline: Vec<Pos> = Vec::new();
        for dart in face {
            outline.push(self.plot(dart.from).inner().center());
            let Some(corridor) = &self.corridors[dart.edge] else { return false };
            let start = outline.len();
            outline.extend(corridor.pieces.iter().map(|piece| piece.center()));
            if corridor.from != dart.from {
                outline[start..].reverse();
            }
        }
        let sides = outline.iter().zip(outline.iter().cycle().skip(1));
        sides.map(|(a, b)| i64::from(a.cross(*b))).sum::<i64>() > 0
    }
}
