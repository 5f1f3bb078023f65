//! Runs a builder's calls, at once or over several frames.
//!
//! Painting and signals run users' code, which may call the builder or free it. So the builder is
//! never borrowed meanwhile, and its state can outlive it.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::Duration;

use dungeon_core::{Error, Request, Result, invalid};
use godot::prelude::*;

use super::herald::Herald;
use super::painted::Painted;
use crate::convert::{error_text, log, logged};
use crate::job::{Background, main_tree, poll_each_frame};
use crate::nodes::painter::{Turn, as_painter, prepare};
use crate::nodes::paths::node_of;
use crate::nodes::work::Schedule;
use crate::property::Guarded;
use crate::result::{GeneratedDungeon, Level, LevelJob};
use crate::settings::{DungeonSettings, plan_of};

/// Calls that handlers of one call's signals may make in all. Each takes some of the stack.
const MAX_NESTED_CALLS: usize = 200;

#[derive(Default)]
pub struct State {
    pub painted: Guarded<Painted>,
    pub error: Guarded<GString>,
    /// How often the children have been given work.
    pub paint_count: Guarded<u64>,
    pub herald: Herald,
    pub is_in_action: Guarded<bool>,
    task: Background<Task>,
    activity: Guarded<Activity>,
    half_done: Guarded<Option<HalfDone>>,
    /// How many signals are being emitted, and how many calls their handlers have made.
    nesting: Guarded<(usize, usize)>,
}

impl State {
    pub fn is_half_painted(&self) -> bool {
        self.half_done.update(|half_done| half_done.is_some())
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Activity {
    #[default]
    Idle,
    Painting,
    CancelledWhilePainting,
}

enum Task {
    /// With the record of its settings.
    Generating(LevelJob, VarArray),
    Painting(Gd<GeneratedDungeon>, Schedule),
    /// Its error comes on the next frame, when the caller awaits it.
    Refused(Error),
}

/// The last whole level, and the children that have begun to paint over it.
struct HalfDone {
    before: Painted,
    children: BTreeSet<InstanceId>,
}

pub struct Order {
    pub settings: Gd<DungeonSettings>,
    pub request: Request<'static>,
    pub floors: i64,
}

pub struct Build {
    pub builder: Gd<Node>,
    pub state: Rc<State>,
}

impl Build {
    /// Ends the running task. False, with a logged error, if `method` cannot be called now.
    pub fn make_way(&mut self, method: &str) -> bool {
        let calls = self.state.nesting.update(|(depth, calls)| {
            *calls = if *depth == 0 { 0 } else { *calls + 1 };
            *calls
        });
        let refusal: Result<()> = if self.state.activity.get() != Activity::Idle {
            invalid!("{method} was called while the builder paints; use {method}.call_deferred().")
        } else if calls > MAX_NESTED_CALLS {
            invalid!(
                "{method} was called {MAX_NESTED_CALLS} times from the builder's own signals; retry \
                 in a loop, raise max_retries, or use regenerate_async."
            )
        } else {
            Ok(())
        };
        if refusal.is_err() {
            self.state.error.set(error_text(&refusal));
            logged(refusal);
            return false;
        }
        if self.state.task.take().is_some() {
            self.report(Err(Error::Cancelled));
        }
        // A handler of that signal may have started yet another.
        if self.state.task.take().is_some() {
            self.owe_finished();
        }
        self.builder.is_instance_valid()
    }

    /// For a call that will never run.
    pub fn owe_finished(&self) {
        self.state.task.owe_a_signal();
        self.poll(true);
    }

    pub fn run(&mut self, Order { settings, request, floors }: Order) -> bool {
        let level = Level::generate_tower(plan_of(Some(&settings)), request, floors)
            .map(GeneratedDungeon::new);
        let outcome = level.and_then(|dungeon| {
            let record = Painted::record_of(&settings, request);
            let mut schedule = self.begin(Painted::new(&record, &dungeon))?;
            self.paint(&mut schedule, Schedule::finish)?;
            Ok(dungeon)
        });
        self.conclude(outcome)
    }

    pub fn start(&mut self, order: Result<Order>) {
        if let Err(error) = main_tree("regenerate_async") {
            self.report(Err(error));
            return;
        }
        self.state.task.start(match order {
            Ok(Order { settings, request, floors }) => {
                let job = LevelJob::start_tower(plan_of(Some(&settings)), request, floors);
                Task::Generating(job, Painted::record_of(&settings, request))
            }
            Err(error) => Task::Refused(error),
        });
        self.poll(true);
    }

    pub fn clear(&mut self) {
        let schedule = self.begin(Painted::default());
        let outcome = schedule.and_then(|mut schedule| self.paint(&mut schedule, Schedule::finish));
        self.settle(logged(outcome).is_some());
    }

    pub fn cancel(&mut self) {
        if self.state.activity.get() != Activity::Idle {
            self.state.activity.set(Activity::CancelledWhilePainting);
        } else if self.state.task.take().is_some() {
            self.conclude(Err(Error::Cancelled));
        }
    }

    /// One frame of the task.
    pub fn advance(&mut self, budget: Result<Duration>) {
        let step = match self.state.task.take() {
            Some(Task::Generating(job, record)) => self.wait_for(job, record),
            Some(Task::Painting(dungeon, schedule)) => {
                budget.and_then(|budget| self.paint_a_share(dungeon, schedule, budget))
            }
            Some(Task::Refused(error)) => Err(error),
            None => Ok(()),
        };
        if let Err(error) = step {
            self.conclude(Err(error));
        }
        self.state.task.answer_the_displaced(|| self.emit("finished", Variant::nil()));
        self.poll(self.state.task.is_busy());
    }

    pub fn announce(&mut self) {
        let is_busy = self.state.task.with(|_| ()).is_some();
        self.state.herald.announce(&mut self.builder, is_busy);
    }

    fn poll(&self, wanted: bool) {
        if self.builder.is_instance_valid()
            && let Ok(mut tree) = main_tree("_advance")
        {
            poll_each_frame(&mut tree, &self.builder.callable("_advance"), wanted);
        }
    }

    fn wait_for(&mut self, job: LevelJob, record: VarArray) -> Result<()> {
        let task = match job.outcome().transpose()?.map(GeneratedDungeon::new) {
            Some(dungeon) => {
                let schedule = self.begin(Painted::new(&record, &dungeon))?;
                Task::Painting(dungeon, schedule)
            }
            None => Task::Generating(job, record),
        };
        self.state.task.start(task);
        Ok(())
    }

    fn paint_a_share(
        &mut self,
        dungeon: Gd<GeneratedDungeon>,
        mut schedule: Schedule,
        budget: Duration,
    ) -> Result<()> {
        if self.paint(&mut schedule, |schedule| schedule.advance(budget))? {
            return Err(Error::Cancelled);
        }
        let fraction = schedule.fraction();
        self.state.task.start(Task::Painting(dungeon, schedule));
        self.emit("progressed", fraction.to_variant());

        let is_done = |task: &mut Task| matches!(task, Task::Painting(_, left) if left.is_done());
        if self.state.task.with(is_done) == Some(true)
            && let Some(Task::Painting(dungeon, _)) = self.state.task.take()
        {
            self.conclude(Ok(dungeon));
        }
        Ok(())
    }

    /// Checks every child before any of them changes something.
    fn begin(&mut self, next: Painted) -> Result<Schedule> {
        let dungeon = next.dungeon.clone().flatten();
        let schedule = schedule(in_turn(&self.builder), dungeon.as_ref())?;
        let before = self.state.painted.replace(next);
        let half_done = self.state.half_done.take();
        self.state
            .half_done
            .set(half_done.or(Some(HalfDone { before, children: BTreeSet::new() })));
        self.state.paint_count.update(|count| *count += 1);
        Ok(schedule)
    }

    /// Returns whether the builder was cancelled or freed meanwhile.
    fn paint(
        &mut self,
        schedule: &mut Schedule,
        work: impl FnOnce(&mut Schedule) -> Result<()>,
    ) -> Result<bool> {
        self.state.activity.set(Activity::Painting);
        let outcome = work(schedule);
        let is_cancelled = self.state.activity.take() == Activity::CancelledWhilePainting;
        self.state.half_done.update(|half_done| {
            if let Some(half_done) = half_done {
                half_done.children.extend(schedule.begun());
            }
        });
        let failed = schedule.begun().next_back().and_then(node_of);
        outcome
            .map_err(|error| error.within(failed.map_or("A child".into(), |it| it.get_name())))?;
        Ok(is_cancelled || !self.builder.is_instance_valid())
    }

    /// A level that was not painted to its end gives way to the one before it.
    fn settle(&mut self, is_whole: bool) {
        let Some(HalfDone { before, children }) = self.state.half_done.take() else { return };
        if is_whole || !self.builder.is_instance_valid() {
            return;
        }
        self.state.painted.set(before);
        let dungeon = self.builder.get("dungeon").try_to().ok();
        self.state.activity.set(Activity::Painting);
        for child in
            in_turn(&self.builder).into_iter().filter(|it| children.contains(&it.instance_id()))
        {
            // The child that failed may well fail again, and its error has been given.
            let _ = schedule(vec![child], dungeon.as_ref()).and_then(|mut it| it.finish());
        }
        self.state.activity.set(Activity::Idle);
    }

    fn conclude(&mut self, outcome: Result<Gd<GeneratedDungeon>>) -> bool {
        self.settle(outcome.is_ok());
        self.report(outcome)
    }

    fn report(&mut self, outcome: Result<Gd<GeneratedDungeon>>) -> bool {
        if !self.builder.is_instance_valid() {
            return false;
        }
        let text = error_text(&outcome);
        self.state.error.set(text.clone());
        match outcome {
            Ok(_) => self.state.herald.note_a_level(&self.builder),
            Err(_) => self.state.herald.queue(&self.builder),
        }
        match &outcome {
            Ok(dungeon) => self.emit("built", dungeon.to_variant()),
            Err(Error::Cancelled) => {}
            Err(error) => {
                log(error);
                self.emit("failed", text.to_variant());
            }
        }
        self.emit("finished", outcome.as_ref().ok().cloned().to_variant());
        outcome.is_ok()
    }

    fn emit(&self, signal: &str, argument: Variant) {
        if self.builder.is_instance_valid() {
            self.state.nesting.update(|(depth, _)| *depth += 1);
            self.builder.clone().emit_signal(signal, &[argument]);
            self.state.nesting.update(|(depth, _)| *depth -= 1);
        }
    }
}

/// With no dungeon, the children clear.
fn schedule(children: Vec<Gd<Node>>, dungeon: Option<&Gd<GeneratedDungeon>>) -> Result<Schedule> {
    let mut queue = Vec::new();
    for child in children.iter().filter(|child| child.is_instance_valid()) {
        let work = prepare(child, dungeon).transpose().map_err(|it| it.within(child.get_name()))?;
        queue.extend(work.map(|work| (child.instance_id(), work)));
    }
    Ok(Schedule::new(queue))
}

fn in_turn(builder: &Gd<Node>) -> Vec<Gd<Node>> {
    let turn = |node: &Gd<Node>| as_painter(node).map_or(Turn::Scripts, |it| it.dyn_bind().turn());
    let (early, mut children): (Vec<_>, Vec<_>) =
        builder.get_children().iter_shared().partition(|child| turn(child) == Turn::BeforeScripts);
    let place = children.iter().take_while(|child| turn(child) == Turn::Cells).count();
    children.splice(place..place, early);
    children
}
