//! The cheapest corridor with bends between two rooms that stand. Bends are dear, so that it is
//! never a staircase.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::board::Board;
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
struct Router {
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
    board: &Board,
    dart: Dart,
    exits: [Vec<Exit>; 2],
    corridor_width: i32,
    max_cost: i32,
) -> Option<Route> {
    let [mut starts, mut ends] = exits;
    // The way out through the whole thickness of the wall.
    let stub = |exit: &Exit| {
        let Opening { cells, facing } = exit.port.mouth;
        cells.union(cells.moved(facing.offset() * (board.wall.along(facing) - 1)))
    };
    starts.retain(|exit| board.is_free(stub(exit), &[dart.from]));
    ends.retain(|exit| board.is_free(stub(exit), &[dart.to]));
    let widths = starts.iter().chain(&ends).map(|exit| exit.port.mouth.width());
    let width = widths.fold(corridor_width, i32::min);
    let around =
        |exits: &[Exit]| Rect::around(exits.iter().map(|exit| doorstep(exit, width, board.wall)));
    let (source, target) = (around(&starts)?, around(&ends)?);
    let spare = max_cost - source.gap_to(target) - BEND_COST;
    if spare < 0 {
        return None;
    }
    let mut router = Router::new(board, source.union(target).grown(spare / 2 + 1), target, width);
    router.max_cost = max_cost;
    for exit in &starts {
        let cost = exit.port.depth + width + 1 + exit.cost / 2;
        router.visit(doorstep(exit, width, board.wall), exit.port.mouth.facing, cost, None);
    }
    let (last, end) = router.search(&ends)?;

    let states = std::iter::successors(Some(last), |&state| router.before(state));
    let mut path: Vec<(Pos, Direction)> = states.map(|state| router.place_of(state)).collect();
    path.reverse();
    let is_start =
        |exit: &&Exit| (doorstep(exit, width, board.wall), exit.port.mouth.facing) == path[0];
    let start = starts.iter().find(is_start)?;
    let mut pieces = vec![stub(start)];
    let mut corner = path[0].0;
    for leg in path.chunk_by(|a, b| a.1 == b.1) {
        let square = |cell: Pos| Rect::new(cell.x, cell.y, width, width);
        let next = leg[leg.len() - 1].0;
        pieces.push(square(std::mem::replace(&mut corner, next)).union(square(next)));
    }
    pieces.push(stub(&end));
    let walls: i32 =
        [start, &end].iter().map(|it| board.wall.along(it.port.mouth.facing) - 1).sum();
    let length = start.port.depth + path.len() as i32 + width + end.port.depth + walls;
    let whole = pieces.iter().copied().reduce(Rect::union)?;
    board.has_space_for(whole).then_some(Route { ports: [start.index, end.index], pieces, length })
}

/// Where the square lies just outside a mouth.
fn doorstep(exit: &Exit, width: i32, wall: Size) -> Pos {
    let (mouth, facing) = (exit.port.mouth.cells, exit.port.mouth.facing);
    let out = if matches!(facing, Direction::East | Direction::South) { 1 } else { width };
    let aside = Pos::new((mouth.width - width).max(0) / 2, (mouth.height - width).max(0) / 2);
    mouth.origin() + facing.offset() * (out + wall.along(facing) - 1) + aside
}

impl Router {
    fn new(board: &Board, window: Rect, target: Rect, width: i32) -> Self {
        let size = Size::new(window.width, window.height);
        let mut blocked = CellSet::new(size);
        for Rect { x, y, width: across, height } in board.obstacles() {
            let touching = Rect::new(x - width, y - width, across + width + 1, height + width + 1)
                .padded(Size::new(board.wall.width - 1, board.wall.height - 1));
            if touching.overlaps(window) {
                blocked.insert_rect(touching.intersection(window).moved(window.origin() * -1));
            }
        }
        let (reached, open) = (vec![(i32::MAX, 0); 4 * size.cell_count()], BinaryHeap::new());
        Self { window, width, wall: board.wall, blocked, target, max_cost: 0, reached, open }
    }

    fn visit(&mut self, cell: Pos, heading: Direction, cost: i32, before: Option<u32>) {
        let (local, estimate) = (cell - self.window.origin(), self.estimate(cell, cost));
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
    fn search(&mut self, ends: &[Exit]) -> Option<(u32, Exit)> {
        let mut best = None;
        while let Some(Reverse((estimate, state))) = self.open.pop() {
            checkpoint();
            if estimate > self.max_cost {
                break;
            }
            let ((cell, heading), cost) = (self.place_of(state), self.reached[state as usize].0);
            let at_end = |exit: &&Exit| doorstep(exit, self.width, self.wall) == cell;
            if self.target.contains(cell)
                && let Some(&end) = ends.iter().find(at_end)
            {
                let bend = if end.port.mouth.facing.opposite() == heading { 0 } else { BEND_COST };
                let total = cost + bend + end.port.depth + end.cost / 2;
                if total <= self.max_cost {
                    (best, self.max_cost) = (Some((state, end)), total - 1);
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

    fn before(&self, state: u32) -> Option<u32> {
        Some(self.reached[state as usize].1).filter(|&before| before != state)
    }
}
