//! Many seeds of one recipe, over all cores.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use crate::dungeon::Dungeon;
use crate::error::{Error, Result, invalid};
use crate::generate::{Plan, Request};
use crate::interrupt::watching;
use crate::limits::Limit;

pub const COUNT: Limit = Limit::new("count", 0, 10_000_000);
const MAX_CELLS: u64 = 1 << 34;
/// The cells of all levels that are being made at one time, which bounds the memory.
const MAX_CELLS_AT_ONCE: usize = 1 << 26;
/// A thread takes about this many cells' worth of seeds at a time.
const BATCH_CELLS: usize = 1 << 16;
/// Memory is filled for so many seeds at a time, since for all it would hold up a cancel.
const STRETCH: usize = 1 << 16;

/// A setting, a problem or a socket.
type Kind = Cow<'static, str>;

/// Of a seed that gave no level, all but `retries` are -1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Measures {
    pub rooms: i32,
    pub floor_cells: i32,
    pub boss_steps: i32,
    pub loops: i32,
    pub dead_ends: i32,
    /// The least that any key costs; -1 with no key.
    pub key_detour: i32,
    pub boss_room_area: i32,
    pub median_room_area: i32,
    pub retries: i32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Survey {
    pub first_seed: i64,
    /// In seed order.
    pub measures: Vec<Measures>,
    /// Each failed seed and its kind of failure, in seed order.
    pub failures: Vec<(i64, Kind)>,
}

impl Survey {
    pub fn failures_by_kind(&self) -> BTreeMap<Kind, Vec<i64>> {
        let mut kinds = BTreeMap::<_, Vec<i64>>::new();
        for (seed, kind) in &self.failures {
            kinds.entry(kind.clone()).or_default().push(*seed);
        }
        kinds
    }
}

impl Measures {
    const NONE: Self = Self {
        rooms: -1,
        floor_cells: -1,
        boss_steps: -1,
        loops: -1,
        dead_ends: -1,
        key_detour: -1,
        boss_room_area: -1,
        median_room_area: -1,
        retries: 0,
    };

    pub fn of(dungeon: &Dungeon) -> Self {
        Self {
            rooms: dungeon.map.rooms.len() as i32,
            floor_cells: dungeon.map.floor.len() as i32,
            boss_steps: dungeon.roles.boss_steps,
            loops: dungeon.map.loop_count(dungeon.movement, dungeon.roles.entrance_cell) as i32,
            dead_ends: dungeon.dead_end_rooms().count() as i32,
            key_detour: dungeon.key_detours().into_iter().min().unwrap_or(-1),
            boss_room_area: dungeon.map.rooms[dungeon.roles.boss_room].area,
            median_room_area: dungeon.map.median_room_area(),
            retries: dungeon.retries,
        }
    }
}

impl Plan {
    /// Surveys `count` seeds from `first.seed` on, counting those done in `progress`. With no
    /// `threads` it uses every core.
    pub fn survey(
        &self,
        first: Request,
        count: i64,
        threads: Option<NonZero<usize>>,
        progress: &AtomicUsize,
    ) -> Result<Survey> {
        let count = self.check_survey(first, count)?;
        // Users' scripts need not be safe to run side by side.
        if threads == NonZero::new(1) || self.all().any(|plan| !plan.recipe.passes.is_empty()) {
            let mut survey = Survey::default();
            while !self.survey_next(first, count as i64, &mut survey)? {
                progress.store(survey.measures.len(), Ordering::Relaxed);
            }
            progress.store(count, Ordering::Relaxed);
            return Ok(survey);
        }
        let cells = self.on_floor(first.floor_index as i32).recipe.size().cell_count();
        let threads = threads.or(std::thread::available_parallelism().ok()).map_or(1, NonZero::get);
        let batch = (BATCH_CELLS / cells).max(1);
        let survey_all = || self.survey_in_batches(first, count, batch, progress);
        // A scoped pool leaves no thread behind to outlive an unloaded library.
        ThreadPoolBuilder::new()
            .num_threads(threads.min(MAX_CELLS_AT_ONCE / cells))
            .build_scoped(|thread| thread.run(), |pool| pool.install(survey_all))
            .map_err(|error| {
                Error::Invalid(format!("survey could not start its threads: {error}"))
            })?
    }

    /// On the threads of the current pool, each of which takes `batch` seeds at a time.
    fn survey_in_batches(
        &self,
        first: Request,
        count: usize,
        batch: usize,
        progress: &AtomicUsize,
    ) -> Result<Survey> {
        let mut measures = Vec::with_capacity(count);
        let mut failures = Vec::new();
        for start in (0..count).step_by(STRETCH) {
            measures.resize(count.min(start + STRETCH), Measures::NONE);
            // Each batch writes to its own part of the list, so the order is that of the seeds.
            let batches = measures[start..].par_chunks_mut(batch).enumerate();
            let found = batches.map(|(index, measures)| {
                let seed = first.seed + (start + index * batch) as i64;
                self.survey_batch(Request { seed, ..first }, measures, progress)
            });
            failures.extend(found.collect::<Result<Vec<_>>>()?.into_iter().flatten());
        }
        debug_assert_eq!(measures.len(), count);
        Ok(Survey { first_seed: first.seed, measures, failures })
    }

    /// Fills `measures` from `first.seed` on, and returns the failures.
    fn survey_batch(
        &self,
        first: Request,
        measures: &mut [Measures],
        progress: &AtomicUsize,
    ) -> Result<Vec<(i64, Kind)>> {
        let mut failures = Vec::new();
        for (offset, measures) in measures.iter_mut().enumerate() {
            let seed = first.seed + offset as i64;
            let request = Request { seed, record_steps: false, ..first };
            if let Some(kind) = self.measure(request, measures)? {
                failures.push((seed, kind));
            }
        }
        progress.fetch_add(measures.len(), Ordering::Relaxed);
        Ok(failures)
    }

    /// Adds one seed to a survey that began empty, on this thread. Returns true, and adds none, once
    /// the survey is whole.
    pub fn survey_next(&self, first: Request, count: i64, survey: &mut Survey) -> Result<bool> {
        survey.first_seed = first.seed;
        if survey.measures.len() >= self.check_survey(first, count)? {
            return Ok(true);
        }
        let seed = first.seed + survey.measures.len() as i64;
        let mut measures = Measures::NONE;
        let failure =
            self.measure(Request { seed, record_steps: false, ..first }, &mut measures)?;
        survey.measures.push(measures);
        survey.failures.extend(failure.map(|kind| (seed, kind)));
        Ok(false)
    }

    fn check_survey(&self, first: Request, count: i64) -> Result<usize> {
        let floor = self.check_request(Request { record_steps: false, ..first })?;
        let max = (MAX_CELLS / self.on_floor(floor).recipe.size().cell_count() as u64)
            .min(COUNT.max as u64);
        let count = Limit { max: max as i32, ..COUNT }.check(count)?;
        if first.seed.checked_add(i64::from(count.max(1) - 1)).is_none() {
            return invalid!(
                "count is {count}, which runs past the greatest seed; lower first_seed."
            );
        }
        Ok(count as usize)
    }

    /// Returns the kind of failure, if there is one.
    fn measure(&self, request: Request, measures: &mut Measures) -> Result<Option<Kind>> {
        match self.generate(request) {
            Ok(dungeon) => {
                *measures =
                    watching(request.cancel, || Measures::of(&dungeon)).ok_or(Error::Cancelled)?;
                Ok(dungeon.report.problems.first().map(|problem| problem.kind().into()))
            }
            Err(Error::Unmet { unmet, retries, .. }) => {
                measures.retries = retries;
                Ok(Some(unmet.kind()))
            }
            Err(error) => Err(error),
        }
    }
}
