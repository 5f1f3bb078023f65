//! What a place for a new room costs. Lower is better, and a unit is about a cell of corridor.

use super::board::Board;
use super::exits::Exit;
use super::form::Plot;
use super::order::Goal;
use super::route::BEND_COST;
use crate::analysis::planar::Dart;
use crate::grid::{Direction, Pos, Rect};

/// What is the same for all the places that one step tries.
pub struct Appraisal<'a> {
    board: &'a Board<'a>,
    dart: Dart,
    /// The side of a usual room with its corridor.
    pitch: i32,
    /// Each goal's distance in ways, and the ports by which it can be reached.
    goals: Vec<(i32, Vec<Exit>)>,
    /// The rooms nearby that still need space round them.
    unfinished: Vec<Rect>,
    /// A cell that must be reached, and in how many ways.
    tether: Option<(Pos, i32)>,
}

impl<'a> Appraisal<'a> {
    pub fn new(
        board: &'a Board,
        dart: Dart,
        goals: &[Goal],
        pitch: i32,
        tether: Option<(Pos, i32)>,
    ) -> Self {
        let near = board.plot(dart.from).inner().grown(3 * pitch);
        let is_goal = |room: usize| goals.iter().any(|goal| goal.dart.to == room && goal.hops == 1);
        let unfinished = (board.unfinished())
            .filter(|&(room, inner)| room != dart.from && !is_goal(room) && inner.overlaps(near));
        let unfinished = unfinished.map(|(_, inner)| inner).collect();
        let exits = |goal: &Goal| (goal.hops, board.exits(goal.dart.to, goal.dart.edge));
        Self { board, dart, pitch, goals: goals.iter().map(exits).collect(), unfinished, tether }
    }

    pub fn cost(&self, plot: &Plot, entered_from: Direction) -> i32 {
        let inner = plot.inner();
        let tether = self.tether.map_or(0, |(cell, hops)| {
            2 * self.overreach(inner.gap_to(Rect::cell(cell)), hops).max(0)
        });
        self.sprawl(inner) + self.crowding(inner, entered_from) + self.strain(plot) + tether
    }

    /// A level should be compact, and of the map's proportions.
    fn sprawl(&self, inner: Rect) -> i32 {
        let (after, size) = (self.board.bounds_with(inner), self.board.size);
        let before = self.board.bounds().unwrap_or(after);
        let growth = (after.width - before.width) * after.width * 3 / size.width
            + (after.height - before.height) * after.height * 3 / size.height;
        growth / 2 + inner.center().manhattan(before.center()) / 4
    }

    /// Rooms need space for the rooms that will hang on them.
    fn crowding(&self, inner: Rect, entered_from: Direction) -> i32 {
        let closeness = |other: &Rect| (self.pitch * 2 / 3 - inner.gap_to(*other)).max(0);
        let of_others: i32 = self.unfinished.iter().map(closeness).sum();
        let arrives = self.goals.iter().filter(|(hops, _)| *hops == 1).count();
        let waiting = (self.board.order.ways_round[self.dart.to].len() - 1 - arrives) as i32;
        if waiting == 0 {
            return of_others;
        }
        let is_open = |&side: &Direction| {
            let beyond = inner.edge(side).moved(side.offset() * 2);
            let yard = beyond.union(beyond.moved(side.offset() * (self.pitch - 3)));
            side != entered_from && self.board.is_free(yard, &[])
        };
        let open = Direction::ALL.into_iter().filter(is_open).count() as i32;
        of_others + 8 * (waiting - open).max(0) + 2 * (3 - open)
    }

    /// An ear must get to its end with the rooms that it has left, and keep its face on the right.
    fn strain(&self, plot: &Plot) -> i32 {
        let mut cost = 0;
        for (index, (hops, exits)) in self.goals.iter().enumerate() {
            let approach = |exit: &Exit| approach(plot, exit, *hops == 1) + exit.cost / 2;
            let distance = exits.iter().map(approach).min().unwrap_or(0);
            cost += self.overreach(distance, *hops).max(0) * if index == 0 { 3 } else { 2 };
        }
        let from = self.board.plot(self.dart.from).inner().center();
        if let Some((_, exits)) = self.goals.first()
            && let Some(exit) = exits.get(exits.len() / 2)
        {
            let chord = exit.port.mouth.cells.center() - from;
            let length = chord.manhattan(Pos::default()).max(1);
            let to_the_right = chord.cross(plot.inner().center() - from) / length;
            cost += 2 * (to_the_right + self.pitch / 3).max(0);
        }
        cost
    }

    /// How much of a distance the rooms on so many ways cannot cover.
    fn overreach(&self, distance: i32, hops: i32) -> i32 {
        distance - (hops - 1) * self.pitch * 3 / 4 - 3
    }
}

/// Roughly the cost of a corridor from a plot to another room's exit.
fn approach(plot: &Plot, exit: &Exit, is_direct: bool) -> i32 {
    let (mouth, facing) = (exit.port.mouth.cells, exit.port.mouth.facing);
    if is_direct && plot.form.shape.is_some() {
        let from_door = |index: usize| {
            let door = plot.port(index).mouth;
            let (start, end) = (door.cells.center(), mouth.center());
            let backwards = i32::from(facing.distance(end, start) < 0)
                + i32::from(door.facing.distance(start, end) < 0);
            let is_in_line = facing.turned(1).distance(start, end) == 0;
            let bends = match door.facing {
                side if side == facing.opposite() => 2 * i32::from(!is_in_line),
                side if side == facing => 2,
                _ => 1,
            };
            start.manhattan(end) + BEND_COST * (bends + 2 * backwards)
        };
        return (0..plot.form.ports.len()).map(from_door).min().unwrap_or(0);
    }
    let inner = plot.inner();
    let ahead = facing.distance(mouth.origin(), inner.edge(facing.opposite()).origin());
    let abreast = inner.intersection(mouth).transposed_if(facing.is_horizontal()).width;
    let bends = match ahead {
        _ if facing.distance(mouth.origin(), inner.edge(facing).origin()) < 1 => 3,
        1 | 3.. if abreast == mouth.area() => 0,
        _ => i32::from(is_direct) * 2,
    };
    inner.gap_to(mouth) + BEND_COST * bends
}
