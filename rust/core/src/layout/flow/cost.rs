//! What a place for a new room costs. Lower is better, and a unit is about a cell of corridor.

use super::board::FlowBoard;
use super::exits::Exit;
use super::form::Plot;
use super::order::Goal;
use super::route::BEND_COST;
use crate::analysis::planar::Dart;
use crate::grid::{Direction, Pos, Rect};
use crate::model::Opening;

/// What is the same for all the places that one step tries.
pub struct PlacementCost<'a> {
    board: &'a FlowBoard<'a>,
    dart: Dart,
    /// The side of a usual room with its corridor.
    pitch: i32,
    /// Each goal's distance in ways, and the ports by which it can be reached.
    goals: Vec<(i32, Vec<Exit>)>,
    /// The rooms nearby that still need space round them.
    unfinished: Vec<Rect>,
    /// The pinned cell that must be reached, and in how many ways.
    pin: Option<(Pos, i32)>,
}

impl<'a> PlacementCost<'a> {
    pub fn new(
        board: &'a FlowBoard,
        dart: Dart,
        goals: &[Goal],
        pitch: i32,
        pin: Option<(Pos, i32)>,
    ) -> Self {
        let near = board.plot(dart.from).inner().grown(3 * pitch);
        let mut unfinished = Vec::new();
        for (room, inner) in board.unfinished() {
            // The new room should be close to the rooms that it is joined to.
            let is_neighbour =
                room == dart.from || goals.iter().any(|it| it.dart.to == room && it.hops == 1);
            if !is_neighbour && inner.overlaps(near) {
                unfinished.push(inner);
            }
        }
        let exits = |goal: &Goal| (goal.hops, board.exits(goal.dart.to, goal.dart.edge));
        Self { board, dart, pitch, goals: goals.iter().map(exits).collect(), unfinished, pin }
    }

    pub fn of(&self, plot: &Plot, entered_from: Direction) -> i32 {
        let inner = plot.inner();
        self.sprawl(inner)
            + self.crowding(inner, entered_from)
            + self.distance_from_goals(plot)
            + self.wrong_side(inner)
            + self.distance_from_pin(inner)
    }

    /// A level should be compact, and of the map's proportions.
    fn sprawl(&self, inner: Rect) -> i32 {
        let size = self.board.size;
        let after = self.board.bounds_with(inner);
        let before = self.board.bounds().unwrap_or(after);
        let growth = (after.width - before.width) * after.width * 3 / size.width
            + (after.height - before.height) * after.height * 3 / size.height;
        growth / 2 + inner.center().manhattan(before.center()) / 4
    }

    /// Rooms need space for the rooms that will hang on them: both the others, and the new one.
    fn crowding(&self, inner: Rect, entered_from: Direction) -> i32 {
        let closeness = |other: &Rect| (self.pitch * 2 / 3 - inner.gap_to(*other)).max(0);
        let of_others: i32 = self.unfinished.iter().map(closeness).sum();
        // The way in, and the ways to rooms that stand, lead to no new room.
        let to_goals = self.goals.iter().filter(|(hops, _)| *hops == 1).count();
        let waiting = (self.board.order.ways_round[self.dart.to].len() - 1 - to_goals) as i32;
        if waiting == 0 {
            return of_others;
        }
        let is_open = |&side: &Direction| side != entered_from && self.has_space_at(inner, side);
        let open = Direction::ALL.into_iter().filter(is_open).count() as i32;
        of_others + 8 * (waiting - open).max(0) + 2 * (3 - open)
    }

    /// Whether a usual room would fit beyond one side.
    fn has_space_at(&self, inner: Rect, side: Direction) -> bool {
        let beyond = inner.edge(side).moved(side.offset() * 2);
        self.board.is_free(beyond.union(beyond.moved(side.offset() * (self.pitch - 3))), &[])
    }

    /// An ear must get to its end with the rooms that it has left. Later ears count less.
    fn distance_from_goals(&self, plot: &Plot) -> i32 {
        let mut cost = 0;
        for (index, (hops, exits)) in self.goals.iter().enumerate() {
            let to_exit = |exit: &Exit| corridor_cost(plot, exit, *hops == 1) + exit.cost / 2;
            let distance = exits.iter().map(to_exit).min().unwrap_or(0);
            let weight = if index == 0 { 3 } else { 2 };
            cost += weight * self.shortfall(distance, *hops);
        }
        cost
    }

    /// An ear keeps its face on the right, so it must bulge to the left of the line to its end.
    fn wrong_side(&self, inner: Rect) -> i32 {
        let Some((_, exits)) = self.goals.first() else { return 0 };
        let Some(exit) = exits.get(exits.len() / 2) else { return 0 };
        let from = self.board.plot(self.dart.from).inner().center();
        let line = exit.port.mouth.cells.center() - from;
        let length = line.manhattan(Pos::default()).max(1);
        let to_the_right = line.cross(inner.center() - from) / length;
        2 * (to_the_right + self.pitch / 3).max(0)
    }

    fn distance_from_pin(&self, inner: Rect) -> i32 {
        let Some((cell, hops)) = self.pin else { return 0 };
        2 * self.shortfall(inner.gap_to(Rect::cell(cell)), hops)
    }

    /// How much of a distance the rooms on so many ways cannot cover.
    fn shortfall(&self, distance: i32, hops: i32) -> i32 {
        (distance - (hops - 1) * self.pitch * 3 / 4 - 3).max(0)
    }
}

/// Roughly the cost of a corridor from a plot to another room's exit. It `is_direct` if no room is
/// to come between them.
fn corridor_cost(plot: &Plot, exit: &Exit, is_direct: bool) -> i32 {
    // A generated room can open anywhere, but a template only at its doors.
    if is_direct && plot.form.shape.is_some() {
        let doors = (0..plot.form.ports.len()).map(|index| plot.port(index).mouth);
        return doors.map(|door| cost_between_doors(door, exit.port.mouth)).min().unwrap_or(0);
    }
    let Opening { cells: mouth, facing } = exit.port.mouth;
    let inner = plot.inner();
    let is_behind = facing.distance(mouth.origin(), inner.edge(facing).origin()) < 1;
    let ahead = facing.distance(mouth.origin(), inner.edge(facing.opposite()).origin());
    let abreast = inner.intersection(mouth).transposed_if(facing.is_horizontal()).width;
    let bends = match ahead {
        _ if is_behind => 3,
        // Two cells ahead would put two doors back to back.
        1 | 3.. if abreast == mouth.area() => 0,
        _ => i32::from(is_direct) * 2,
    };
    inner.gap_to(mouth) + BEND_COST * bends
}

fn cost_between_doors(from: Opening, to: Opening) -> i32 {
    let start = from.cells.center();
    let end = to.cells.center();
    // A door that faces away from the other takes two more bends to get round its room.
    let facing_away = i32::from(to.facing.distance(end, start) < 0)
        + i32::from(from.facing.distance(start, end) < 0);
    let is_in_line = to.facing.turned(1).distance(start, end) == 0;
    let bends = if from.facing == to.facing.opposite() {
        2 * i32::from(!is_in_line)
    } else if from.facing == to.facing {
        2
    } else {
        1
    };
    start.manhattan(end) + BEND_COST * (bends + 2 * facing_away)
}
