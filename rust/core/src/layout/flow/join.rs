//! A corridor between two rooms that stand: straight if it can be.

use super::board::FlowBoard;
use super::exits::Exit;
use super::route::{Route, route};
use crate::analysis::planar::{Dart, Face};
use crate::grid::{Pos, Rect};
use crate::model::GateWalls;
use crate::sorting::OrderBy;

#[derive(Clone, Copy)]
pub struct CorridorLimits {
    pub corridor_width: i32,
    /// From door to door.
    pub max_length: i32,
    /// Its length and what its bends count.
    pub max_cost: i32,
}

impl FlowBoard<'_> {
    /// Digs the dart's way, if it can be done without walling a room in.
    pub fn join(&mut self, dart: Dart, mut limits: CorridorLimits) -> bool {
        limits.max_cost += self.min_gap(dart.edge);
        let gap = self.plot(dart.from).inner().gap_to(self.plot(dart.to).inner());
        if gap > limits.max_cost + 2 {
            return false;
        }
        let exits = [dart.from, dart.to].map(|room| self.exits(room, dart.edge));
        if self.join_straight(dart, &exits, limits.max_length.min(limits.max_cost)) {
            return true;
        }
        // Rooms that must meet door to door have no space for a bend.
        if limits.max_length == 0 {
            return false;
        }
        let mut choices = self.of_one_type(dart, exits);
        // If the best route has no place for the way's gate, either of its ends must be one.
        if self.door_walls[dart.edge] != GateWalls::ALL {
            for exits in choices.clone() {
                for end in 0..2 {
                    let mut exits = exits.clone();
                    exits[end] = self.with_place_for_door(&exits[end], dart.edge);
                    choices.push(exits);
                }
            }
        }
        for exits in choices {
            if let Some(route) = route(self, dart, exits, limits.corridor_width, limits.max_cost)
                && route.length <= limits.max_length
                && self.has_place_for_door(dart, &route)
                && self.try_to_dig(dart, route.ports, route.pieces)
            {
                return true;
            }
        }
        false
    }

    fn has_place_for_door(&self, dart: Dart, route: &Route) -> bool {
        let walls = self.door_walls[dart.edge];
        let mut ends = [dart.from, dart.to].into_iter().zip(route.ports);
        ends.any(|(room, port)| walls.allow(self.plot(room).port(port).mouth.facing))
            || walls.place_between_bends(&route.pieces).is_some()
    }

    /// The exits of both rooms in groups, within which any two may be joined.
    fn of_one_type(&self, dart: Dart, [starts, ends]: [Vec<Exit>; 2]) -> Vec<[Vec<Exit>; 2]> {
        let [near, far] = [dart.from, dart.to].map(|room| &self.plot(room).form);
        if self.door_needs.is_none() || near.shape.is_none() || far.shape.is_none() {
            return vec![[starts, ends]];
        }
        let mut kinds = Vec::new();
        let mut groups = Vec::new();
        for start in &starts {
            let kind = near.socket(start.index).map(|socket| &socket.kind);
            if kinds.contains(&kind) {
                continue;
            }
            kinds.push(kind);
            groups.push([(near, &starts), (far, &ends)].map(|(form, exits)| {
                let is_of_kind = |exit: &Exit| form.socket(exit.index).map(|it| &it.kind) == kind;
                exits.iter().copied().filter(is_of_kind).collect()
            }));
        }
        groups
    }

    fn join_straight(
        &mut self,
        dart: Dart,
        [starts, ends]: &[Vec<Exit>; 2],
        max_length: i32,
    ) -> bool {
        let near = self.plot(dart.from);
        let far = self.plot(dart.to);
        // A passage looks best in the middle of the stretch along which the rooms face each other.
        let middle = near.inner().intersection(far.inner()).center();
        let mut passages = Vec::new();
        for start in self.with_place_for_door(starts, dart.edge) {
            for end in ends {
                if let Some((passage, length)) = near.passage(start.index, far, end.index)
                    && length <= max_length
                    && self.doors_fit([(near, start.index), (far, end.index)], length)
                {
                    let cost = start.cost + end.cost + passage.center().manhattan(middle);
                    passages.push((cost, [start.index, end.index], passage));
                }
            }
        }
        passages.order_by(|&(cost, ..)| cost);
        for (_, ports, passage) in passages {
            if self.is_free(passage, &[dart.from, dart.to])
                && self.try_to_dig(dart, ports, vec![passage])
            {
                return true;
            }
        }
        false
    }

    fn try_to_dig(&mut self, dart: Dart, ports: [usize; 2], pieces: Vec<Rect>) -> bool {
        if !self.holds_stairs(dart.edge, &pieces) {
            return false;
        }
        let point = self.undo_point();
        self.dig(dart, ports, pieces);
        self.keep_if_porches_are_left(point)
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
        // By the shoelace formula, the area is positive if the outline runs clockwise.
        let sides = outline.iter().zip(outline.iter().cycle().skip(1));
        sides.map(|(a, b)| i64::from(a.cross(*b))).sum::<i64>() > 0
    }
}
