//! The connected pieces of a set of cells, found by joining runs rather than cells.

use petgraph::unionfind::UnionFind;

use crate::grid::{CellSet, Pos};
use crate::interrupt::{checkpoint, checkpoint_at};

/// Regions are numbered in the order of their first cells.
pub struct Regions {
    run_starts: CellSet,
    runs_before_word: Vec<u32>,
    region_of_run: Vec<u32>,
    count: usize,
}

impl Regions {
    pub fn new(cells: &CellSet, joins_corners: bool) -> Self {
        let (mut regions, run_count) = Self::without_regions(cells);
        let mut joined = UnionFind::<u32>::new(run_count as usize);
        let stride = cells.size().stride();
        let below = [stride, stride - 1, stride + 1];
        for &offset in &below[..if joins_corners { 3 } else { 1 }] {
            for cell in starts_of_runs(&cells.paired(offset)).indices() {
                joined.union(regions.run_at(cell), regions.run_at(cell + offset));
            }
        }

        let mut region_of_root = vec![None; run_count as usize];
        for run in 0..run_count {
            checkpoint_at(run as usize);
            let region = region_of_root[joined.find_mut(run) as usize].get_or_insert_with(|| {
                regions.count += 1;
                regions.count as u32 - 1
            });
            regions.region_of_run.push(*region);
        }
        regions
    }

    /// With the number of runs.
    fn without_regions(cells: &CellSet) -> (Self, u32) {
        checkpoint();
        let (run_starts, mut run_count) = (starts_of_runs(cells), 0);
        let runs_before_word = (run_starts.words().iter())
            .map(|word| {
                run_count += word.count_ones();
                run_count - word.count_ones()
            })
            .collect();
        let region_of_run = Vec::with_capacity(run_count as usize);
        (Self { run_starts, runs_before_word, region_of_run, count: 0 }, run_count)
    }

    /// Takes the regions that are `unwanted` out of `cells`, the set that they were made from.
    pub fn remove(&mut self, cells: &mut CellSet, unwanted: &[bool]) {
        let (mut count, mut region_of_run) = (0, Vec::with_capacity(self.region_of_run.len()));
        let renumber = |&is_unwanted: &bool| {
            count += usize::from(!is_unwanted);
            (!is_unwanted).then(|| count as u32 - 1)
        };
        let numbers: Vec<Option<u32>> = unwanted.iter().map(renumber).collect();
        for (run, &region) in cells.clone().runs().zip(&self.region_of_run) {
            match numbers[region as usize] {
                Some(number) => region_of_run.push(number),
                None => cells.remove_run(run),
            }
        }
        *self = Self { region_of_run, count, ..Self::without_regions(cells).0 };
    }

    /// The first of `choices` in each region that holds none of `marks`. Both must lie in regions.
    pub fn firsts_without(
        &self,
        choices: &CellSet,
        marks: impl IntoIterator<Item = Pos>,
    ) -> Vec<Pos> {
        let (size, mut marked) = (choices.size(), vec![false; self.count()]);
        marks.into_iter().for_each(|cell| marked[self.at(size.index(cell))] = true);
        let firsts =
            choices.runs().filter(|run| !std::mem::replace(&mut marked[self.at(run.start)], true));
        firsts.map(|run| size.pos(run.start)).collect()
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The region of a cell that is in the set.
    pub fn at(&self, index: usize) -> usize {
        self.region_of_run[self.run_at(index) as usize] as usize
    }

    /// The first cell and the size of each region of `cells`, the set that they were made from.
    pub fn census(&self, cells: &CellSet) -> Vec<(usize, usize)> {
        let mut census = Vec::with_capacity(self.count);
        for (run, &region) in cells.runs().zip(&self.region_of_run) {
            if region as usize == census.len() {
                census.push((run.start, 0));
            }
            census[region as usize].1 += run.len();
        }
        census
    }

    fn run_at(&self, index: usize) -> u32 {
        let starts_so_far = self.run_starts.words()[index / 64] << (63 - index % 64);
        self.runs_before_word[index / 64] + starts_so_far.count_ones() - 1
    }
}

fn starts_of_runs(cells: &CellSet) -> CellSet {
    let mut starts = cells.clone();
    starts.merge_at_offset(cells, -1, |own, before| own & !before);
    starts
}
