//! The connected pieces of a set of cells, found by joining runs rather than cells.
//!
//! A run is an unbroken stretch of a row. Runs are numbered in the order of their cells.

use petgraph::unionfind::UnionFind;

use crate::grid::{CellSet, Pos};
use crate::interrupt::{checkpoint, checkpoint_at};

/// Regions are numbered in the order of their first cells.
pub struct Regions {
    runs: Runs,
    region_of_run: Vec<u32>,
    count: usize,
}

impl Regions {
    pub fn new(cells: &CellSet, joins_corners: bool) -> Self {
        let runs = Runs::of(cells);
        let mut joined = UnionFind::<u32>::new(runs.count as usize);
        let stride = cells.size().stride();
        let offsets_below: &[usize] =
            if joins_corners { &[stride, stride - 1, stride + 1] } else { &[stride] };
        for &offset in offsets_below {
            // Two runs touch along one stretch, so joining them at its first cell is enough.
            for cell in starts_of_runs(&cells.paired(offset)).indices() {
                joined.union(runs.at(cell), runs.at(cell + offset));
            }
        }

        // Any run may be the root of its region, so numbers are given out as regions are first met.
        let mut region_of_root = vec![None; runs.count as usize];
        let mut region_of_run = Vec::with_capacity(runs.count as usize);
        let mut count = 0;
        for run in 0..runs.count {
            checkpoint_at(run as usize);
            let region = &mut region_of_root[joined.find_mut(run) as usize];
            if region.is_none() {
                *region = Some(count as u32);
                count += 1;
            }
            region_of_run.extend(*region);
        }
        Self { runs, region_of_run, count }
    }

    /// Takes the regions that are `unwanted` out of `cells`, the set that they were made from. The
    /// others keep their order, and are numbered again without gaps.
    pub fn remove(&mut self, cells: &mut CellSet, unwanted: &[bool]) {
        debug_assert_eq!(unwanted.len(), self.count);
        let mut new_numbers = vec![None; self.count];
        let mut count = 0;
        for region in (0..self.count).filter(|&region| !unwanted[region]) {
            new_numbers[region] = Some(count as u32);
            count += 1;
        }

        let mut region_of_run = Vec::with_capacity(self.region_of_run.len());
        for (run, &region) in cells.clone().runs().zip(&self.region_of_run) {
            match new_numbers[region as usize] {
                Some(number) => region_of_run.push(number),
                None => cells.remove_run(run),
            }
        }
        *self = Self { runs: Runs::of(cells), region_of_run, count };
        debug_assert_eq!(self.runs.count as usize, self.region_of_run.len());
    }

    /// The first of `choices` in each region that holds none of `marks`. Both must lie in regions.
    pub fn firsts_without(
        &self,
        choices: &CellSet,
        marks: impl IntoIterator<Item = Pos>,
    ) -> Vec<Pos> {
        let size = choices.size();
        let mut is_marked = vec![false; self.count];
        for cell in marks {
            is_marked[self.at(size.index(cell))] = true;
        }
        let mut firsts = Vec::new();
        for run in choices.runs() {
            let region = self.at(run.start);
            if !is_marked[region] {
                is_marked[region] = true;
                firsts.push(size.pos(run.start));
            }
        }
        firsts
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The region of a cell that is in the set.
    pub fn at(&self, index: usize) -> usize {
        self.region_of_run[self.runs.at(index) as usize] as usize
    }

    /// The first cell and the size of each region of `cells`, the set that they were made from.
    pub fn census(&self, cells: &CellSet) -> Vec<(usize, usize)> {
        let mut census = Vec::with_capacity(self.count);
        for (run, &region) in cells.runs().zip(&self.region_of_run) {
            // Regions are numbered as they are met, so a new one is always the next.
            if region as usize == census.len() {
                census.push((run.start, 0));
            }
            let (_, size) = &mut census[region as usize];
            *size += run.len();
        }
        debug_assert_eq!(census.len(), self.count);
        census
    }
}

/// Tells a cell's run by counting the runs that start up to it, which needs no number for each cell.
struct Runs {
    starts: CellSet,
    starts_before_word: Vec<u32>,
    count: u32,
}

impl Runs {
    fn of(cells: &CellSet) -> Self {
        checkpoint();
        let starts = starts_of_runs(cells);
        let mut starts_before_word = Vec::with_capacity(starts.words().len());
        let mut count = 0;
        for word in starts.words() {
            starts_before_word.push(count);
            count += word.count_ones();
        }
        Self { starts, starts_before_word, count }
    }

    /// The run of a cell that is in the set.
    fn at(&self, index: usize) -> u32 {
        // The shift drops the starts that come after the cell in its word.
        let starts_in_word = self.starts.words()[index / 64] << (63 - index % 64);
        self.starts_before_word[index / 64] + starts_in_word.count_ones() - 1
    }
}

fn starts_of_runs(cells: &CellSet) -> CellSet {
    let mut starts = cells.clone();
    starts.merge_at_offset(cells, -1, |own, before| own & !before);
    starts
}
