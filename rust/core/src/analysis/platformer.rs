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

pub struct Search {
    pub distances: Vec<i32>,
    came_from: Vec<u32>,
}

impl SideView {
    pub fn new(map: &Map, walkable: CellSet, movement: Movement) -> Self {
        let marked = |id| CellSet::from_cells(map.size(), map.marker_cells(id));
        let (size, ladders, platforms) = (map.size(), marked(LADDER), marked(PLATFORM));
        let below = |cells: &CellSet, word| cells.word_at_offset(word, size.width as isize);
        let footholds = CellSet::from_words(size, |word| {
            let ladder_tops = below(&ladders, word) & !ladders.words()[word];
            (!below(&walkable, word) | below(&platforms, word) | ladder_tops)
                & walkable.words()[word]
        });
        let (mut jump_tops, mut risen) = (CellSet::new(size), footholds.clone());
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
        let (falls, climbs) = (self.falls(cell), self.ladders.get(cell));
        for (to, allowed) in [(below, true), (left, !falls), (right, !falls), (above, climbs)] {
            if allowed && self.walkable.get(to) {
                visit(to, 1);
            }
        }
        if !self.stands(cell) {
            return;
        }
        let open_line = |from: usize, step: isize, max: i32| {
            (1..=max)
                .map(move |length| (from.wrapping_add_signed(step * length as isize), length))
                .take_while(|&(to, _)| self.walkable.get(to))
        };
        let up = -(self.size().width as isize);
        for (top, height) in open_line(cell, up, self.movement.jump_height) {
            visit(top, height);
            for way in [-1, 1] {
                open_line(top, way, self.movement.jump_reach)
                    .for_each(|(to, reach)| visit(to, height + reach));
            }
        }
    }

    pub fn search(&self, from: Pos) -> Search {
        let (count, start) = (self.size().cell_count(), self.size().index(from));
        let mut search = Search { distances: vec![UNREACHED; count], came_from: vec![0; count] };
        let mut queue = BinaryHeap::new();
        if self.walkable.get(start) {
            search.distances[start] = 0;
            queue.push(Reverse(start as u64));
        }
        while let Some(Reverse(entry)) = queue.pop() {
            checkpoint();
            let (steps, cell) = ((entry >> 32) as i32, entry as u32 as usize);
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
        let mut pending =
            Vec::from_iter(Some(self.size().index(start)).filter(|&it| unseen.take(it)));
        while let Some(cell) = pending.pop() {
            checkpoint();
            self.for_each_move(cell, |to, _| pending.extend(unseen.take(to).then_some(to)));
        }
        self.walkable.clone().without(&unseen)
    }

    /// Every cell passed, those in the air too.
    pub fn path(&self, from: Pos, to: Pos) -> Vec<Pos> {
        let (size, search) = (self.size(), self.search(from));
        if search.distances[size.index(to)] == UNREACHED {
            return Vec::new();
        }
        let (mut path, mut cell) = (vec![to], to);
        while cell != from {
            let take_off = size.pos(search.came_from[size.index(cell)] as usize);
            while cell != take_off {
                let gap = take_off - cell;
                cell = cell
                    + if gap.x != 0 {
                        Pos::new(gap.x.signum(), 0)
                    } else {
                        Pos::new(0, gap.y.signum())
                    };
                path.push(cell);
            }
        }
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
        let sides = [cell - 1, cell + 1].into_iter().filter(|&side| self.walkable.get(side));
        let drifts = sides.map(|side| side + self.size().stride());
        drifts.filter(|&to| self.walkable.get(to)).for_each(visit);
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
        neighbours.into_iter().filter(|&(_, moves)| moves).for_each(|(from, _)| visit(from));

        let (row, reach) = (self.walkable.run_at(cell), self.movement.jump_reach as usize);
        let in_reach = row.start.max(cell.saturating_sub(reach))..row.end.min(cell + reach + 1);
        for top in self.jump_tops.indices_in(in_reach) {
            (1..=self.movement.jump_height as usize)
                .map(|height| top + height * size.stride())
                .take_while(|&from| self.walkable.get(from))
                .filter(|&from| self.stands(from))
                .for_each(&mut visit);
        }
    }
}
