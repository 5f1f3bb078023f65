//! Runs a builder's calls, at once or over several frames.
//!
//! Painting and signals run users' code, which may call the builder or free it. So the builder is
//! never held meanwhile.

use std::time::Duration;

use dungeon_core::limits::Limit;
use dungeon_core::{Error, Request, Result, invalid};
use godot::prelude::*;

use super::builder::DungeonBuilder;
use super::painter::prepare_child;
use super::work::Schedule;
use crate::convert::{error_text, log, logged};
use crate::job::{main_tree, poll_each_frame};
use crate::result::{GeneratedDungeon, Level, LevelJob};
use crate::settings::{DungeonSettings, plan_of};

pub const FRAME_BUDGET: Limit = Limit::new("frame_budget_ms", 1, 1000);

pub struct Build(pub Gd<DungeonBuilder>);

#[derive(Default)]
pub struct Progress {
    task: Option<Task>,
    /// While a child paints: whether a cancel came meanwhile.
    painting: Option<bool>,
}

enum Task {
    /// With what the builder's `painted` will say of the level.
    Generating(LevelJob, VarArray),
    Painting(Gd<GeneratedDungeon>, Schedule),
}

impl Build {
    /// Cancels the running task. None, with a logged error, if `method` would paint in mid-paint.
    pub fn of(builder: Gd<DungeonBuilder>, method: &str) -> Option<Self> {
        if builder.bind().progress.painting.is_some() {
            return logged(invalid!(
                "{method} was called while the builder paints; use {method}.call_deferred()."
            ));
        }
        Self(builder.clone()).cancel();
        builder.is_instance_valid().then_some(Self(builder))
    }

    pub fn run(mut self) -> bool {
        let (settings, request, record) = self.order();
        let level = Level::generate(plan_of(Some(&settings)), request).map(GeneratedDungeon::new);
        let painted = level.and_then(|dungeon| {
            let schedule = self.schedule(Some(&dungeon), record)?;
            self.paint(|| schedule.finish()).0.map(|()| dungeon)
        });
        self.report(painted)
    }

    pub fn start(mut self) {
        let budget = FRAME_BUDGET.check(self.0.bind().frame_budget_ms);
        match budget.and(main_tree("regenerate_async")) {
            Ok(mut tree) => {
                let (settings, request, record) = self.order();
                let job = LevelJob::start(plan_of(Some(&settings)), request);
                self.0.bind_mut().progress.task = Some(Task::Generating(job, record));
                poll_each_frame(&mut tree, &self.0.callable("_advance"), true);
            }
            Err(error) => drop(self.report(Err(error))),
        }
    }

    pub fn clear(mut self) {
        let schedule = self.schedule(None, VarArray::new());
        logged(schedule.and_then(|schedule| self.paint(|| schedule.finish()).0));
    }

    pub fn cancel(mut self) {
        let mut fields = self.0.bind_mut();
        fields.progress.painting = fields.progress.painting.map(|_| true);
        let task = fields.progress.task.take();
        drop(fields);
        if task.is_some() {
            self.report(Err(Error::Cancelled));
        }
    }

    /// One frame of the task.
    pub fn advance(mut self) {
        let task = self.0.bind_mut().progress.task.take();
        let step = match task {
            Some(Task::Generating(job, record)) => self.wait_for(job, record),
            Some(Task::Painting(dungeon, schedule)) => self.paint_a_share(dungeon, schedule),
            None => main_tree("_advance")
                .map(|mut tree| poll_each_frame(&mut tree, &self.0.callable("_advance"), false)),
        };
        if let Err(error) = step {
            self.report(Err(error));
        }
    }

    fn wait_for(&mut self, job: LevelJob, record: VarArray) -> Result<()> {
        let task = match job.outcome().transpose()?.map(GeneratedDungeon::new) {
            Some(dungeon) => {
                Task::Painting(dungeon.clone(), self.schedule(Some(&dungeon), record)?)
            }
            None => Task::Generating(job, record),
        };
        self.0.bind_mut().progress.task = Some(task);
        Ok(())
    }

    fn paint_a_share(
        &mut self,
        dungeon: Gd<GeneratedDungeon>,
        mut schedule: Schedule,
    ) -> Result<()> {
        let budget = FRAME_BUDGET.check(self.0.bind().frame_budget_ms)?;
        let (outcome, is_cancelled) =
            self.paint(|| schedule.advance(Duration::from_millis(budget as u64)));
        outcome?;
        if is_cancelled {
            return Err(Error::Cancelled);
        }
        let fraction = schedule.fraction();
        self.0.bind_mut().progress.task = Some(Task::Painting(dungeon, schedule));
        self.0.signals().progressed().emit(fraction);

        let is_done = |task: &mut Task| matches!(task, Task::Painting(_, left) if left.is_done());
        let done =
            self.0.is_instance_valid().then(|| self.0.bind_mut().progress.task.take_if(is_done));
        if let Some(Task::Painting(dungeon, _)) = done.flatten() {
            self.report(Ok(dungeon));
        }
        Ok(())
    }

    /// Also tells whether the builder was cancelled or freed meanwhile.
    fn paint(&mut self, work: impl FnOnce() -> Result<()>) -> (Result<()>, bool) {
        self.0.bind_mut().progress.painting = Some(false);
        let outcome = work();
        let is_cancelled =
            !self.0.is_instance_valid() || self.0.bind_mut().progress.painting.take() == Some(true);
        (outcome, is_cancelled)
    }

    /// The settings are copied, so that later edits cannot make `dungeon` differ from what is painted.
    fn order(&self) -> (Gd<DungeonSettings>, Request<'static>, VarArray) {
        let fields = self.0.bind();
        let (seed, floor_index) = (fields.seed, fields.floor_index);
        let settings = fields.settings.clone().unwrap_or_default();
        let record = varray![&settings.bind().copy(), seed, floor_index];
        (settings, Request { seed, floor_index, ..Request::default() }, record)
    }

    /// Checks every child before any of them changes something. With no dungeon, they clear.
    fn schedule(
        &mut self,
        dungeon: Option<&Gd<GeneratedDungeon>>,
        record: VarArray,
    ) -> Result<Schedule> {
        // Navigation goes first, so that a spawned scene finds its own level's paths.
        let mut children: Vec<Gd<Node>> = self.0.get_children().iter_shared().collect();
        children.sort_by_key(|child| !child.is_class("DungeonNavigation"));
        let queue = (children.iter().filter_map(|child| prepare_child(child, dungeon)))
            .collect::<Result<_>>()?;
        let mut fields = self.0.bind_mut();
        (fields.painted, fields.level) = (record, dungeon.cloned().into());
        Ok(Schedule::new(queue))
    }

    fn report(&mut self, outcome: Result<Gd<GeneratedDungeon>>) -> bool {
        if !self.0.is_instance_valid() {
            return false;
        }
        let text = error_text(&outcome);
        self.0.bind_mut().error = text.clone();
        match &outcome {
            Ok(dungeon) => self.0.signals().built().emit(dungeon),
            Err(Error::Cancelled) => {}
            Err(error) => {
                log(error);
                self.0.signals().failed().emit(&text);
            }
        }
        if self.0.is_instance_valid() {
            self.0.signals().finished().emit(outcome.as_ref().ok());
        }
        outcome.is_ok()
    }
}
