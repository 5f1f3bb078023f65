//! Whether blocking some cells would split the open ones, without a flood fill for each question.
//!
//! In the plane, pieces minus holes is the Euler number, and a change to it can be counted from
//! the 2 by 2 windows round the change. The holes are the separate obstacles, which only ever
//! merge. Together they give the change in pieces.

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::regions::Regions;
use crate::grid::{CellSet, Pos, Rect};

pub struct SplitGuard {
    open: CellSet,
    joins_corners: bool,
    /// Made when a question first needs more than a local look.
    holes: Option<Holes>,
}

/// Which obstacle each shut cell is a part of.
struct Holes {
    /// As they were when this was made.
    regions: Regions,
    /// The set in `merged` of each cell that has been blocked since.
    blocked_since: FxHashMap<usize, u32>,
    merged: UnionFind<u32>,
}

impl SplitGuard {
    pub fn new(open: CellSet, joins_corners: bool) -> Self {
        Self { open, joins_corners, holes: None }
    }

    pub fn open(&self) -> &CellSet {
        &self.open
    }

    /// For a caller that also opens cells again.
    pub fn open_mut(&mut self) -> &mut CellSet {
        self.holes = None;
        &mut self.open
    }

    /// True only if `area` is safe to block, judged by the cells up to `reach` from it.
    pub fn is_safe_nearby(&self, area: Rect, reach: i32) -> bool {
        let window = area.grown(reach + 1);
        let mut open = self.open.cropped(window);
        let pieces = Regions::new(&open, self.joins_corners).count();
        open.remove_rect(area.moved(window.origin() * -1));
        Regions::new(&open, self.joins_corners).count() == pieces
    }

    /// True only if `area` is safe to block, judged by the cells round it alone.
    pub fn is_plainly_safe(&self, area: Rect) -> bool {
        // Told the size, the compiler unrolls the commonest case.
        if area.area() == 1 {
            self.is_locally_safe(Rect::cell(area.origin()))
        } else {
            self.is_locally_safe(area)
        }
    }

    #[inline(always)]
    fn is_locally_safe(&self, area: Rect) -> bool {
        debug_assert!(area.width + 2 < 64, "a row of the ring is read as one word");
        let whole = (1 << (area.width + 2)) - 1;
        // Where open cells connect across corners, an obstacle at a corner does not touch the area.
        let ends = if self.joins_corners { whole >> 2 << 1 } else { whole };
        let mut obstacles =
            !(self.row_round(area, area.y - 1) & self.row_round(area, area.bottom())) & ends;
        for y in area.y..area.bottom() {
            obstacles |= !self.row_round(area, y) & whole;
        }
        // At worst all that it touches is one obstacle, so that no holes merge.
        self.euler_change(area) < i32::from(obstacles != 0)
    }

    /// The open cells of a row, from the column before `area` on.
    #[inline(always)]
    fn row_round(&self, area: Rect, y: i32) -> u64 {
        self.open.word_at_offset(0, self.open.size().index(Pos::new(area.x - 1, y)) as isize)
    }

    /// True exactly if blocking `area` leaves no more pieces than there were.
    pub fn is_safe(&mut self, area: Rect) -> bool {
        if self.is_plainly_safe(area) {
            return true;
        }
        let euler_change = self.euler_change(area);
        let holes = self.holes.get_or_insert_with(|| {
            // Where open cells connect across corners obstacles do not, and the other way round.
            let regions = Regions::new(&self.open.inverted(), !self.joins_corners);
            let merged = UnionFind::new(regions.count());
            Holes { regions, blocked_since: FxHashMap::default(), merged }
        });
        let mut distinct: Vec<u32> =
            touched(&self.open, self.joins_corners, area).map(|cell| holes.at(cell)).collect();
        distinct.sort_unstable();
        distinct.dedup();
        // The area and the holes that it touches become one, so pieces change by the Euler number's
        // change, plus one, minus the count of those holes.
        euler_change < distinct.len() as i32
    }

    pub fn block(&mut self, area: Rect) {
        if let Some(holes) = &mut self.holes {
            let new = holes.merged.new_set();
            for cell in touched(&self.open, self.joins_corners, area) {
                let old = holes.at(cell);
                holes.merged.union(new, old);
            }
            let size = self.open.size();
            holes.blocked_since.extend(area.cells().map(|cell| (size.index(cell), new)));
        }
        self.open.remove_rect(area);
    }

    #[inline(always)]
    fn euler_change(&self, area: Rect) -> i32 {
        // Four times each window's part in the Euler number, by which of its cells are open.
        let diagonal = if self.joins_corners { -2 } else { 2 };
        let weights = [0, 1, 1, 0, 1, 0, diagonal, -1, 1, diagonal, 0, -1, 0, -1, -1, 0];
        let weight = |upper: u64, lower: u64, x: i32| {
            weights[(upper >> x & 3 | (lower >> x & 3) << 2) as usize]
        };
        let blocked = ((1 << area.width) - 1) << 1;
        let mut change = 0;
        // Each pair of rows, from the one above the area to the one below, before and after.
        let mut upper_before = self.row_round(area, area.y - 1);
        let mut upper_after = upper_before;
        for y in area.y..area.bottom() + 1 {
            let before = self.row_round(area, y);
            let after = if y < area.bottom() { before & !blocked } else { before };
            for x in 0..area.width + 1 {
                change += weight(upper_after, after, x) - weight(upper_before, before, x);
            }
            upper_before = before;
            upper_after = after;
        }
        debug_assert_eq!(change % 4, 0, "the Euler number is whole");
        change / 4
    }
}

impl Holes {
    fn at(&mut self, index: usize) -> u32 {
        let blocked_since = self.blocked_since.get(&index).copied();
        self.merged.find_mut(blocked_since.unwrap_or_else(|| self.regions.at(index) as u32))
    }
}

/// The obstacle cells that `area` would become one with.
fn touched(open: &CellSet, joins_corners: bool, area: Rect) -> impl Iterator<Item = usize> {
    let is_corner = move |cell: &Pos| {
        !(area.x..area.right()).contains(&cell.x) && !(area.y..area.bottom()).contains(&cell.y)
    };
    (area.grown(1).cells())
        .filter(move |cell| !(joins_corners && is_corner(cell)))
        .map(|cell| open.size().index(cell))
        .filter(|&index| !open.get(index))
}
