use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dungeon_core::survey::Survey;
use dungeon_core::{Error, Request, Result, rng};
use godot::prelude::*;

use crate::convert::{error_text, log, logged};
use crate::job::{Job, main_tree, poll_each_frame};
use crate::property::{Assign, Held};
use crate::result::{DungeonSurvey, GeneratedDungeon, Level, LevelJob};
use crate::settings::{DungeonSettings, plan_of};

/// Makes dungeons from a seed.
///
/// ```gdscript
/// var generator := DungeonGenerator.new()
/// generator.settings.width = 48
/// var grid := generator.generate(214)  # grid[y * width + x]
/// print(generator.dungeon.boss_cell)
/// ```
///
/// It neither reads nor advances Godot's global random numbers. [method generate] and
/// [method survey] also work on a [WorkerThreadPool] thread; give each task its own generator. To
/// paint a level in a scene, use a [DungeonBuilder].
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
pub struct DungeonGenerator {
    /// What to make. It starts as default settings of this generator's own.
    #[var(set)]
    #[init(val = Held(Some(DungeonSettings::new_gd())))]
    settings: Held<DungeonSettings>,
    /// The last level, or null after an error.
    #[var(get, no_set)]
    dungeon: PhantomVar<Option<Gd<GeneratedDungeon>>>,
    /// Why the last call failed, or an empty string. It names the property and what would fix it.
    #[var(get, no_set)]
    error: PhantomVar<GString>,
    /// Whether a failed call also logs [member error].
    #[var]
    #[init(val = true)]
    log_errors: bool,
    /// Keeps each pass's steps in [member GeneratedDungeon.steps], for maps of up to 512 by 512.
    #[var]
    record_steps: bool,

    /// Behind a lock of its own, since each of gdext's borrows ends with a system call or two.
    calls: Mutex<Calls>,
    level_job: Option<LevelJob>,
    survey_job: Option<SurveyJob>,
    base: Base<RefCounted>,
}

#[derive(Default)]
struct Calls {
    level: Option<Level>,
    /// Made when a script first asks, so that a caller who wants only the grid does not pay for it.
    level_object: Option<Gd<GeneratedDungeon>>,
    error: Option<Error>,
    /// Stops the plain calls that are running on other threads.
    cancel: Arc<AtomicBool>,
}

struct SurveyJob {
    job: Job<Survey>,
    done: Arc<AtomicUsize>,
    reported: usize,
    count: i64,
}

#[godot_api]
impl DungeonGenerator {
    /// Solid rock that touches no floor.
    #[constant]
    const ROCK: i32 = 0;
    /// A cell that can be walked on.
    #[constant]
    const FLOOR: i32 = 1;
    /// Rock that touches floor by a side or a corner.
    #[constant]
    const WALL: i32 = 2;

    /// Emitted once for each [method generate_async], with null on an error or a cancel.
    #[signal]
    fn generated(dungeon: Option<Gd<GeneratedDungeon>>);

    /// Emitted during [method survey_async], at most once a frame.
    #[signal]
    fn progressed(done: i64, count: i64);

    /// Emitted once for each [method survey_async], with null on an error or a cancel.
    #[signal]
    fn surveyed(survey: Option<Gd<DungeonSurvey>>);

    /// Returns one floor's grid, row by row, and keeps the whole level in [member dungeon]. On an
    /// error the grid is empty, and [member error] says why.
    #[func]
    fn generate(&self, seed: i64, #[opt(default = 0)] floor_index: i64) -> PackedInt32Array {
        let (cancel, record_steps) = (self.calls().cancel.clone(), self.record_steps);
        let level = Level::generate(
            plan_of(self.settings.as_ref()),
            Request { seed, floor_index, record_steps, cancel: Some(&cancel) },
        );
        let grid = level.as_ref().map(Level::grid).unwrap_or_default();
        self.keep(level);
        grid
    }

    /// Like [method generate], on another thread; the level comes with [signal generated] on a later
    /// frame. The settings are read at once. An earlier call that still runs is cancelled, and
    /// emits its null before this one starts; do not start yet another from that signal.
    ///
    /// ```gdscript
    /// generator.generate_async(214)
    /// var dungeon: GeneratedDungeon = await generator.generated
    /// ```
    #[func(gd_self)]
    fn generate_async(mut this: Gd<Self>, seed: i64, #[opt(default = 0)] floor_index: i64) {
        let Some(mut tree) = Self::tree_for(&this, "generate_async") else { return };
        let earlier = this.bind_mut().level_job.take();
        if earlier.is_some() {
            this.signals().generated().emit(None::<&Gd<GeneratedDungeon>>);
        }
        let mut fields = this.bind_mut();
        let request =
            Request { seed, floor_index, record_steps: fields.record_steps, cancel: None };
        fields.level_job = Some(LevelJob::start(plan_of(fields.settings.as_ref()), request));
        drop(fields);
        poll_each_frame(&mut tree, &Self::poller(&this), true);
    }

    /// Makes `count` levels from `first_seed` on, over all cores, and returns their measures and
    /// failures. Failed seeds log nothing. Returns null if the settings are impossible.
    ///
    /// `count` is at most 10,000,000, and fewer on large maps: 1024 at 4096 by 4096.
    #[func(gd_self)]
    fn survey(
        this: Gd<Self>,
        first_seed: i64,
        count: i64,
        #[opt(default = 0)] floor_index: i64,
    ) -> Option<Gd<DungeonSurvey>> {
        let fields = this.bind();
        let (plan, cancel) = (plan_of(fields.settings.as_ref()), fields.calls().cancel.clone());
        drop(fields);
        let first =
            Request { seed: first_seed, floor_index, record_steps: false, cancel: Some(&cancel) };
        let survey =
            plan.and_then(|(plan, _)| plan.survey(first, count, None, &AtomicUsize::new(0)));
        this.bind().note(survey).map(DungeonSurvey::new)
    }

    /// Like [method survey], in the background: [signal progressed] follows it, and
    /// [signal surveyed] brings the result. An earlier survey that still runs is cancelled.
    #[func(gd_self)]
    fn survey_async(
        mut this: Gd<Self>,
        first_seed: i64,
        count: i64,
        #[opt(default = 0)] floor_index: i64,
    ) {
        let Some(mut tree) = Self::tree_for(&this, "survey_async") else { return };
        let earlier = this.bind_mut().survey_job.take();
        if earlier.is_some() {
            this.signals().surveyed().emit(None::<&Gd<DungeonSurvey>>);
        }
        let plan = plan_of(this.bind().settings.as_ref()).map(|(plan, _)| plan);
        let done = Arc::new(AtomicUsize::new(0));
        let counter = done.clone();
        let job = Job::start(move |cancel| {
            let first = Request {
                seed: first_seed,
                floor_index,
                record_steps: false,
                cancel: Some(cancel),
            };
            plan?.survey(first, count, None, &counter)
        });
        this.bind_mut().survey_job = Some(SurveyJob { job, done, reported: 0, count });
        poll_each_frame(&mut tree, &Self::poller(&this), true);
    }

    /// Stops this generator's running calls, and returns at once. Background calls emit their
    /// signal with null on the next frame.
    #[func]
    fn cancel(&self) {
        std::mem::take(&mut self.calls().cancel).store(true, Ordering::Relaxed);
        self.level_job.iter().for_each(LevelJob::cancel);
        self.survey_job.iter().for_each(|survey| survey.job.cancel());
    }

    /// Returns the seed for what a player typed. A whole number is itself; other text hashes to a
    /// number below 2^53, the same in every release. Spaces at the ends do not count.
    #[func]
    fn seed_from_text(text: GString) -> i64 {
        rng::seed_from_text(&text.to_string())
    }

    #[func]
    fn set_settings(&mut self, value: Variant) {
        logged(self.settings.assign("settings", value));
    }

    #[func]
    fn get_dungeon(&self) -> Option<Gd<GeneratedDungeon>> {
        let Calls { level, level_object, .. } = &mut *self.calls();
        let level = level.as_ref()?;
        Some(level_object.get_or_insert_with(|| GeneratedDungeon::new(level.clone())).clone())
    }

    #[func]
    fn get_error(&self) -> GString {
        error_text(&self.calls().error.clone().map_or(Ok(()), Err))
    }

    #[func(gd_self)]
    fn _poll(mut this: Gd<Self>, _kept_alive: Variant) {
        Self::poll_level(&mut this);
        Self::poll_survey(&mut this);
        let is_busy = this.bind().level_job.is_some() || this.bind().survey_job.is_some();
        if let Some(mut tree) = logged(main_tree("_poll")) {
            poll_each_frame(&mut tree, &Self::poller(&this), is_busy);
        }
    }
}

impl DungeonGenerator {
    /// The bound argument keeps the generator alive until its signal, or until the tree ends.
    fn poller(this: &Gd<Self>) -> Callable {
        this.callable("_poll").bind(&[this.to_variant()])
    }

    fn tree_for(this: &Gd<Self>, method: &str) -> Option<Gd<SceneTree>> {
        this.bind().note(main_tree(method))
    }

    fn poll_level(this: &mut Gd<Self>) {
        let Some(level) = this.bind().level_job.as_ref().and_then(LevelJob::outcome) else {
            return;
        };
        let mut fields = this.bind_mut();
        fields.level_job = None;
        fields.keep(level);
        let dungeon = fields.get_dungeon();
        drop(fields);
        this.signals().generated().emit(dungeon.as_ref());
    }

    fn poll_survey(this: &mut Gd<Self>) {
        let mut fields = this.bind_mut();
        let Some(survey) = &mut fields.survey_job else { return };
        let (outcome, done, count) =
            (survey.job.outcome(), survey.done.load(Ordering::Relaxed), survey.count);
        let has_progressed = std::mem::replace(&mut survey.reported, done) != done;
        let outcome = outcome.map(|outcome| {
            fields.survey_job = None;
            fields.note(outcome).map(DungeonSurvey::new)
        });
        drop(fields);
        if has_progressed {
            this.signals().progressed().emit(done as i64, count);
        }
        if let Some(survey) = outcome {
            this.signals().surveyed().emit(survey.as_ref());
        }
    }

    fn calls(&self) -> MutexGuard<'_, Calls> {
        self.calls.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn keep(&self, level: Result<Level>) {
        let level = self.note(level);
        let mut calls = self.calls();
        (calls.level, calls.level_object) = (level, None);
    }

    fn note<T>(&self, result: Result<T>) -> Option<T> {
        self.calls().error = result.as_ref().err().cloned();
        result
            .inspect_err(|error| {
                if self.log_errors && *error != Error::Cancelled {
                    log(error)
                }
            })
            .ok()
    }
}
