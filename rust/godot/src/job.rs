//! Work in the background: on a thread that never outlives the library, or spread over frames.

use std::collections::VecDeque;
use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, TryRecvError, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use dungeon_core::{Error, Result, invalid};
use godot::classes::Engine;
use godot::classes::object::ConnectFlags;
use godot::init::is_main_thread;
use godot::prelude::*;
use parking_lot::{Condvar, Mutex};

/// A web export has no threads, or a small pool of the engine's: one more can hang the tab.
const MAY_START_THREADS: bool = !cfg!(target_family = "wasm");
/// How many threads a survey may use, if not every core.
pub const SURVEY_THREADS: Option<NonZero<usize>> =
    if MAY_START_THREADS { None } else { NonZero::new(1) };
const FRAME_BUDGET: Duration = Duration::from_millis(8);

/// Unloading the library under a running thread would crash, so each is kept until it has ended.
static THREADS: Mutex<Vec<(Arc<AtomicBool>, JoinHandle<()>)>> = Mutex::new(Vec::new());

/// What the jobs' threads need done on the main one.
static MAIN_THREAD_TASKS: Mutex<VecDeque<Box<dyn FnOnce() + Send>>> = Mutex::new(VecDeque::new());
static TASK_ADDED: Condvar = Condvar::new();

/// Dropping it cancels the work, and does not wait for it.
pub struct Job<T> {
    cancel: Arc<AtomicBool>,
    outcome: Receiver<Result<T>>,
}

impl<T: Send + 'static> Job<T> {
    /// `step` is called until it returns the result or an error, as it must once it is cancelled.
    pub fn start(mut step: impl FnMut(&AtomicBool) -> Result<Option<T>> + Send + 'static) -> Self {
        let cancel = Arc::new(AtomicBool::new(false));
        let (sender, outcome) = channel();
        let flag = cancel.clone();
        let step: Step =
            Box::new(move || step(&flag).transpose().map(|outcome| sender.send(outcome)).is_some());
        if MAY_START_THREADS {
            run_on_a_thread(step, &cancel);
        } else {
            run_over_frames(step);
        }
        Self { cancel, outcome }
    }

    pub fn cancel(&self) {
        self.cancel.store(true, Ordering::Relaxed);
    }

    /// None while it runs.
    pub fn outcome(&self) -> Option<Result<T>> {
        match self.outcome.try_recv() {
            _ if self.cancel.load(Ordering::Relaxed) => Some(Err(Error::Cancelled)),
            Ok(outcome) => Some(outcome),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => {
                Some(invalid!("The worker thread did not run to its end."))
            }
        }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}

/// Returns whether it was the last.
type Step = Box<dyn FnMut() -> bool + Send>;

fn run_on_a_thread(mut step: Step, cancel: &Arc<AtomicBool>) {
    // Locked first, so that the thread finds itself in the list.
    let mut threads = THREADS.lock();
    let thread = std::thread::Builder::new().spawn(move || while !step() {});
    for (_, finished) in threads.extract_if(.., |(_, thread)| thread.is_finished()) {
        let _ = finished.join();
    }
    threads.extend(thread.map(|thread| (cancel.clone(), thread)));
}

/// Runs `task` on the main thread if this is a job's, since users' scripts expect that.
pub fn on_callers_thread<T: Send + 'static>(
    task: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    let Some(cancel) = cancel_flag_of_this_thread() else { return Ok(task()) };
    let (sender, answer) = channel();
    let flag = cancel.clone();
    MAIN_THREAD_TASKS.lock().push_back(Box::new(move || {
        if !flag.load(Ordering::Relaxed) {
            let _ = sender.send(task());
        }
    }));
    TASK_ADDED.notify_one();
    while !cancel.load(Ordering::Relaxed) {
        match answer.recv_timeout(FRAME_BUDGET) {
            Ok(outcome) => return Ok(outcome),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    Err(Error::Cancelled)
}

fn cancel_flag_of_this_thread() -> Option<Arc<AtomicBool>> {
    let current = std::thread::current().id();
    let threads = THREADS.lock();
    let (cancel, _) = threads.iter().find(|(_, thread)| thread.thread().id() == current)?;
    Some(cancel.clone())
}

/// One frame's share. After one task a survey soon brings the next, so that is waited for.
pub fn run_main_thread_tasks() {
    let deadline = Instant::now() + FRAME_BUDGET;
    let mut next = MAIN_THREAD_TASKS.lock().pop_front();
    while let Some(task) = next {
        task();
        let mut tasks = MAIN_THREAD_TASKS.lock();
        TASK_ADDED.wait_while_until(&mut tasks, |it| it.is_empty(), deadline);
        next = if Instant::now() < deadline { tasks.pop_front() } else { None };
    }
}

fn run_over_frames(step: Step) {
    let mut waiting = Some(step);
    let share = Callable::from_fn("work", move |_| {
        let Some(mut step) = waiting.take() else { return };
        let started = Instant::now();
        while !step() {
            if started.elapsed() > FRAME_BUDGET {
                return run_over_frames(step);
            }
        }
    });
    if let Ok(mut tree) = main_tree("Work in the background") {
        tree.connect_flags("process_frame", &share, ConnectFlags::ONE_SHOT);
    }
}

/// The one running call of a kind, and the calls that will never run but are owed their signal.
pub struct Background<T> {
    running: Mutex<Option<T>>,
    owed_signals: AtomicUsize,
}

impl<T> Default for Background<T> {
    fn default() -> Self {
        Self { running: Mutex::new(None), owed_signals: AtomicUsize::new(0) }
    }
}

impl<T> Background<T> {
    /// A call that is running now was made by a handler of the last one's signal.
    pub fn start(&self, call: T) {
        let displaced = self.running.lock().replace(call);
        if displaced.is_some() {
            self.owe_a_signal();
        }
    }

    pub fn take(&self) -> Option<T> {
        self.running.lock().take()
    }

    /// `inspect` must not run users' code.
    pub fn with<R>(&self, inspect: impl FnOnce(&mut T) -> R) -> Option<R> {
        self.running.lock().as_mut().map(inspect)
    }

    pub fn owe_a_signal(&self) {
        self.owed_signals.fetch_add(1, Ordering::Relaxed);
    }

    /// Only once nothing runs, or a handler that starts again on null would never get its level.
    pub fn answer_the_displaced(&self, mut emit: impl FnMut()) {
        for _ in 0..self.owed_signals.load(Ordering::Relaxed) {
            if self.running.lock().is_some() {
                return;
            }
            self.owed_signals.fetch_sub(1, Ordering::Relaxed);
            emit();
        }
    }

    pub fn is_busy(&self) -> bool {
        self.running.lock().is_some() || self.owed_signals.load(Ordering::Relaxed) > 0
    }
}

pub fn stop_all() {
    for (cancel, _) in THREADS.lock().iter() {
        cancel.store(true, Ordering::Relaxed);
    }
    // Each stays listed until it has ended, or it would take itself for a caller and run scripts.
    while THREADS.lock().iter().any(|(_, thread)| !thread.is_finished()) {
        std::thread::sleep(Duration::from_millis(1));
    }
    for (_, thread) in THREADS.lock().drain(..) {
        let _ = thread.join();
    }
    MAIN_THREAD_TASKS.lock().clear();
}

/// The tree whose frames bring a job's outcome back. `method` is the caller, for the message.
pub fn main_tree(method: &str) -> Result<Gd<SceneTree>> {
    match Engine::singleton().get_main_loop().and_then(|main_loop| main_loop.try_cast().ok()) {
        Some(tree) if is_main_thread() => Ok(tree),
        _ => invalid!("{method} needs the main thread and a running SceneTree."),
    }
}

/// Starts or stops calling `poll` on every frame.
pub fn poll_each_frame(tree: &mut Gd<SceneTree>, poll: &Callable, wanted: bool) {
    match (wanted, tree.is_connected("process_frame", poll)) {
        (true, false) => drop(tree.connect("process_frame", poll)),
        (false, true) => tree.disconnect("process_frame", poll),
        _ => {}
    }
}
