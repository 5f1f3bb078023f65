//! Movement under gravity: walking, falling, ladders, one-way platforms and jumps.
//!
//! A jump rises straight up, goes straight across, then falls. Every cell passed is a step.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::UNREACHED;
use super::traps::{MoveGraph, traps};
use crate::grid::{CellSet, Pos, Size};
use crate::interrupt::checkpoint;
use crate::model::{LADDER, Map, Movement, PLATFORM};

pub struct SideView {
    walkable: CellSet,
    ladders: CellSet,
    /// Walkable cells on rock, on a platform or on top of a ladder.
    footholds: CellSet,
    /// The cells that a jump rises through.
    jump_tops: CellSet,
    movement: Movement,
}

pub struct ShortestMoves {
    pub distances: Vec<i32>,
    came_from: Vec<u32>,
}

impl SideView {
    pub fn new(map: &Map, walkable: CellSet, movement: Movement) -> Self {
        let marked = |id| CellSet::from_cells(map.size(), map.marker_cells(id));
        let size = map.size();
        let ladders = marked(LADDER);
        let platforms = marked(PLATFORM);
        let below = |cells: &CellSet, word| cells.word_at_offset(word, size.width as isize);
        let footholds = CellSet::from_words(size, |word| {
            let ladder_tops = below(&ladders, word) & !ladders.words()[word];
            (!below(&walkable, word) | below(&platforms, word) | ladder_tops)
                & walkable.words()[word]
        });
        // All footholds rise together, a row at a time, until each meets a ceiling.
        let mut jump_tops = CellSet::new(size);
        let mut risen = footholds.clone();
        for _ in 0..movement.jump_height {
            risen = CellSet::from_words(size, |word| below(&risen, word)).within(&walkable);
            jump_tops = jump_tops.with(&risen);
        }
        Self { walkable, ladders, footholds, jump_tops, movement }
    }

    pub fn size(&self) -> Size {
        self.walkable.size()
    }

    fn stands(&self, cell: usize) -> bool {
        self.footholds.get(cell)
    }

    fn falls(&self, cell: usize) -> bool {
        !self.stands(cell) && !self.ladders.get(cell)
    }

    /// Each cell that one move from `cell` is sure to reach, with the move's length.
    fn for_each_move(&self, cell: usize, mut visit: impl FnMut(usize, i32)) {
        let [right, below, left, above] = self.size().sides(cell);
        let falls = self.falls(cell);
        let climbs = self.ladders.get(cell);
        for (to, allowed) in [(below, true), (left, !falls), (right, !falls), (above, climbs)] {
            if allowed && self.walkable.get(to) {
                visit(to, 1);
            }
        }
        if !self.stands(cell) {
            return;
        }
        let up = -(self.size().width as isize);
        for (top, height) in self.open_line(cell, up, self.movement.jump_height) {
            visit(top, height);
            for way in [-1, 1] {
                for (to, reach) in self.open_line(top, way, self.movement.jump_reach) {
                    visit(to, height + reach);
                }
            }
        }
    }

    /// Up to `max` walkable cells in a line after `from`, each with its distance.
    #[inline]
    fn open_line(&self, from: usize, step: isize, max: i32) -> impl Iterator<Item = (usize, i32)> {
        (1..max + 1)
            .map(move |length| (from.wrapping_add_signed(step * length as isize), length))
            .take_while(|&(to, _)| self.walkable.get(to))
    }

    /// Dijkstra's search, since a jump is one move of several steps.
    pub fn search(&self, from: Pos) -> ShortestMoves {
        let count = self.size().cell_count();
        let start = self.size().index(from);
        let mut search =
            ShortestMoves { distances: vec![UNREACHED; count], came_from: vec![0; count] };
        // An entry has the steps in its upper half and the cell in its lower, and compares as one.
        let mut queue = BinaryHeap::new();
        if self.walkable.get(start) {
            search.distances[start] = 0;
            queue.push(Reverse(start as u64));
        }
        while let Some(Reverse(entry)) = queue.pop() {
            checkpoint();
            let steps = (entry >> 32) as i32;
            let cell = entry as u32 as usize;
            // The cell has been queued again since, with fewer steps.
            if steps > search.distances[cell] {
                continue;
            }
            self.for_each_move(cell, |to, length| {
                if search.distances[to] == UNREACHED || steps + length < search.distances[to] {
                    search.distances[to] = steps + length;
                    search.came_from[to] = cell as u32;
                    queue.push(Reverse(((steps + length) as u64) << 32 | to as u64));
                }
            });
        }
        search
    }

    /// The cells that sure moves lead to.
    pub fn reached_from(&self, start: Pos) -> CellSet {
        let mut unseen = self.walkable.clone();
        let mut pending = Vec::new();
        let start = self.size().index(start);
        if unseen.take(start) {
            pending.push(start);
        }
        while let Some(cell) = pending.pop() {
            checkpoint();
            self.for_each_move(cell, |to, _| {
                if unseen.take(to) {
                    pending.push(to);
                }
            });
        }
        self.walkable.clone().without(&unseen)
    }

    /// Every cell passed, those in the air too.
    pub fn path(&self, from: Pos, to: Pos) -> Vec<Pos> {
        let size = self.size();
        let search = self.search(from);
        if search.distances[size.index(to)] == UNREACHED {
            return Vec::new();
        }
        let mut path = vec![to];
        let mut cell = to;
        while cell != from {
            let take_off = size.pos(search.came_from[size.index(cell)] as usize);
            // Backwards, a jump goes across first and then down.
            while cell.x != take_off.x {
                cell.x += (take_off.x - cell.x).signum();
                path.push(cell);
            }
            while cell.y != take_off.y {
                cell.y += (take_off.y - cell.y).signum();
                path.push(cell);
            }
        }
        debug_assert_eq!(path.len() as i32, search.distances[size.index(to)] + 1);
        path.reverse();
        path
    }

    /// Footholds that the player can get to from `entrance`, but from which `exit` is out of reach.
    pub fn traps(&self, entrance: Pos, exit: Pos) -> CellSet {
        let size = self.size();
        let stuck = traps(self, size.index(entrance), vec![size.index(exit)]);
        let footholds = stuck.into_iter().filter(|&cell| self.stands(cell));
        CellSet::from_cells(size, footholds.map(|cell| size.pos(cell)))
    }
}

impl MoveGraph for SideView {
    fn place_count(&self) -> usize {
        self.size().cell_count()
    }

    /// Real players steer as they fall.
    fn for_each_possible_target(&self, cell: usize, mut visit: impl FnMut(usize)) {
        self.for_each_move(cell, |to, _| visit(to));
        for side in [cell - 1, cell + 1] {
            let below = side + self.size().stride();
            if self.walkable.get(side) && self.walkable.get(below) {
                visit(below);
            }
        }
    }

    /// The reverse of [`Self::for_each_move`].
    fn for_each_sure_source(&self, cell: usize, mut visit: impl FnMut(usize)) {
        let size = self.size();
        let [right, below, left, above] = size.sides(cell);
        let walks_here = |from: usize| self.walkable.get(from) && !self.falls(from);
        let neighbours = [
            (above, self.walkable.get(above)),
            (left, walks_here(left)),
            (right, walks_here(right)),
            (below, self.walkable.get(below) && self.ladders.get(below)),
        ];
        for (from, moves_here) in neighbours {
            if moves_here {
                visit(from);
            }
        }

        // A jump that ends here had its top in this open row, and began on a foothold under that.
        let row = self.walkable.run_at(cell);
        let reach = self.movement.jump_reach as usize;
        let in_reach = row.start.max(cell.saturating_sub(reach))..row.end.min(cell + reach + 1);
        for top in self.jump_tops.indices_in(in_reach) {
            for (from, _) in self.open_line(top, size.width as isize, self.movement.jump_height) {
                if self.stands(from) {
                    visit(from);
                }
            }
        }
    }
}
