//! The cheapest corridor with bends between two rooms that stand. Bends are dear, so that it is
//! never a staircase.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::board::FlowBoard;
use super::exits::Exit;
use crate::analysis::planar::Dart;
use crate::grid::{CellSet, Direction, Pos, Rect, Size};
use crate::interrupt::checkpoint;
use crate::model::Opening;

pub const BEND_COST: i32 = 4;

pub struct Route {
    pub ports: [usize; 2],
    pub pieces: Vec<Rect>,
    /// From door to door.
    pub length: i32,
}

/// An A* search that moves a square as wide as the corridor. A state is the square's top left cell
/// in the window, and its heading.
struct CorridorSearch {
    window: Rect,
    width: i32,
    wall: Size,
    blocked: CellSet,
    /// The cells at which it may end.
    target: Rect,
    max_cost: i32,
    /// Each state's cost, and the state before it.
    reached: Vec<(i32, u32)>,
    open: BinaryHeap<Reverse<(i32, u32)>>,
}

/// `exits` are those of the dart's two rooms.
pub fn route(
    board: &FlowBoard,
    dart: Dart,
    exits: [Vec<Exit>; 2],
    corridor_width: i32,
    max_cost: i32,
) -> Option<Route> {
    let [mut starts, mut ends] = exits;
    starts.retain(|exit| board.is_free(stub(exit, board.wall), &[dart.from]));
    ends.retain(|exit| board.is_free(stub(exit, board.wall), &[dart.to]));
    // The corridor is no wider than the narrowest door that it might use.
    let widths = starts.iter().chain(&ends).map(|exit| exit.port.mouth.width());
    let width = widths.fold(corridor_width, i32::min);
    let source = Rect::around(starts.iter().map(|exit| doorstep(exit, width, board.wall)))?;
    let target = Rect::around(ends.iter().map(|exit| doorstep(exit, width, board.wall)))?;

    // A detour goes out and comes back, so half of the spare cost bounds the cells to search.
    let spare = max_cost - source.gap_to(target) - BEND_COST;
    if spare < 0 {
        return None;
    }
    let window = source.union(target).grown(spare / 2 + 1);
    let mut search = CorridorSearch::new(board, window, target, width, max_cost);
    for exit in &starts {
        let cost = exit.port.depth + width + 1 + exit.cost / 2;
        search.visit(doorstep(exit, width, board.wall), exit.port.mouth.facing, cost, None);
    }
    let (last, end) = search.run(&ends)?;

    let path = search.path_to(last);
    let is_start =
        |exit: &&Exit| (doorstep(exit, width, board.wall), exit.port.mouth.facing) == path[0];
    let start = starts.iter().find(is_start)?;
    let mut pieces = vec![stub(start, board.wall)];
    pieces.extend(legs(&path, width));
    pieces.push(stub(&end, board.wall));
    if !board.has_space_for(pieces.iter().copied().reduce(Rect::union)?) {
        return None;
    }
    let mut length = path.len() as i32 + width;
    for exit in [start, &end] {
        length += exit.port.depth + board.wall.along(exit.port.mouth.facing) - 1;
    }
    Some(Route { ports: [start.index, end.index], pieces, length })
}

/// The way out from a mouth through the whole thickness of the wall.
fn stub(exit: &Exit, wall: Size) -> Rect {
    let Opening { cells, facing } = exit.port.mouth;
    cells.union(cells.moved(facing.offset() * (wall.along(facing) - 1)))
}

/// The cells that the square sweeps, as one rectangle from each bend to the next.
fn legs(path: &[(Pos, Direction)], width: i32) -> Vec<Rect> {
    let square = |cell: Pos| Rect::new(cell.x, cell.y, width, width);
    let mut legs = Vec::new();
    let (mut corner, _) = path[0];
    for leg in path.chunk_by(|(_, heading), (_, next)| heading == next) {
        let (end, _) = leg[leg.len() - 1];
        debug_assert!(corner.x == end.x || corner.y == end.y, "a leg is straight");
        legs.push(square(corner).union(square(end)));
        corner = end;
    }
    legs
}

/// Where the square lies just outside a mouth.
fn doorstep(exit: &Exit, width: i32, wall: Size) -> Pos {
    let Opening { cells: mouth, facing } = exit.port.mouth;
    // The square is known by its top left cell, which is its far side to the west and north.
    let out = if matches!(facing, Direction::East | Direction::South) { 1 } else { width };
    let aside = Pos::new((mouth.width - width).max(0) / 2, (mouth.height - width).max(0) / 2);
    mouth.origin() + facing.offset() * (out + wall.along(facing) - 1) + aside
}

impl CorridorSearch {
    fn new(board: &FlowBoard, window: Rect, target: Rect, width: i32, max_cost: i32) -> Self {
        let size = Size::new(window.width, window.height);
        let mut blocked = CellSet::new(size);
        // With each obstacle grown by the square and a wall, the search need only move a point.
        for Rect { x, y, width: across, height } in board.obstacles() {
            let touching = Rect::new(x - width, y - width, across + width + 1, height + width + 1)
                .padded(Size::new(board.wall.width - 1, board.wall.height - 1));
            if touching.overlaps(window) {
                blocked.insert_rect(touching.intersection(window).moved(window.origin() * -1));
            }
        }
        for &Rect { x, y, width: across, height } in board.keep_out {
            let touching =
                Rect::new(x - width + 1, y - width + 1, across + width - 1, height + width - 1);
            blocked.insert_rect(touching.moved(window.origin() * -1));
        }
        let reached = vec![(i32::MAX, 0); 4 * size.cell_count()];
        let open = BinaryHeap::new();
        Self { window, width, wall: board.wall, blocked, target, max_cost, reached, open }
    }

    fn visit(&mut self, cell: Pos, heading: Direction, cost: i32, before: Option<u32>) {
        let local = cell - self.window.origin();
        let estimate = self.estimate(cell, cost);
        if !self.window.contains(cell) || self.blocked.contains(local) || estimate > self.max_cost {
            return;
        }
        let state = (4 * self.blocked.size().index(local) + heading as usize) as u32;
        if cost < self.reached[state as usize].0 {
            self.reached[state as usize] = (cost, before.unwrap_or(state));
            self.open.push(Reverse((estimate, state)));
        }
    }

    fn estimate(&self, cell: Pos, cost: i32) -> i32 {
        cost + Rect::cell(cell).pushed_into(self.target).origin().manhattan(cell)
    }

    /// The last state and the exit that it ends at. A state is only queued again at a lower cost.
    fn run(&mut self, ends: &[Exit]) -> Option<(u32, Exit)> {
        let mut best = None;
        while let Some(Reverse((estimate, state))) = self.open.pop() {
            checkpoint();
            if estimate > self.max_cost {
                break;
            }
            let (cell, heading) = self.place_of(state);
            let (cost, _) = self.reached[state as usize];
            let at_end = |exit: &&Exit| doorstep(exit, self.width, self.wall) == cell;
            if self.target.contains(cell)
                && let Some(&end) = ends.iter().find(at_end)
            {
                let bend = if end.port.mouth.facing.opposite() == heading { 0 } else { BEND_COST };
                let total = cost + bend + end.port.depth + end.cost / 2;
                // Ends differ in cost, so the search goes on, but only for a cheaper route.
                if total <= self.max_cost {
                    best = Some((state, end));
                    self.max_cost = total - 1;
                }
            }
            for (turns, bend) in [(0, 0), (1, BEND_COST), (3, BEND_COST)] {
                let heading = heading.turned(turns);
                self.visit(cell.step(heading), heading, cost + 1 + bend, Some(state));
            }
        }
        best
    }

    fn place_of(&self, state: u32) -> (Pos, Direction) {
        let cell = self.blocked.size().pos(state as usize / 4) + self.window.origin();
        (cell, Direction::ALL[state as usize % 4])
    }

    /// It ends at a first state, which is its own predecessor, since costs fall along the way.
    fn path_to(&self, mut state: u32) -> Vec<(Pos, Direction)> {
        let mut path = Vec::new();
        loop {
            path.push(self.place_of(state));
            let (cost, before) = self.reached[state as usize];
            if before == state {
                path.reverse();
                return path;
            }
            debug_assert!(self.reached[before as usize].0 < cost);
            state = before;
        }
    }
}
