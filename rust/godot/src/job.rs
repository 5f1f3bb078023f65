//! Work on a thread of its own, which never outlives the library.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::thread::JoinHandle;

use dungeon_core::{Error, Result, invalid};
use godot::classes::Engine;
use godot::init::is_main_thread;
use godot::prelude::*;
use parking_lot::Mutex;

/// Unloading the library under a running thread would crash, so each is kept until it has ended.
static THREADS: Mutex<Vec<(Arc<AtomicBool>, JoinHandle<()>)>> = Mutex::new(Vec::new());

/// Dropping it cancels the work, and does not wait for it.
pub struct Job<T> {
    cancel: Arc<AtomicBool>,
    outcome: Receiver<Result<T>>,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce(&AtomicBool) -> Result<T> + Send + 'static) -> Self {
        let (cancel, (sender, outcome)) = (Arc::new(AtomicBool::new(false)), channel());
        let flag = cancel.clone();
        let thread = std::thread::Builder::new().spawn(move || drop(sender.send(work(&flag))));
        let mut threads = THREADS.lock();
        threads
            .extract_if(.., |(_, thread)| thread.is_finished())
            .for_each(|(_, thread)| drop(thread.join()));
        threads.extend(thread.map(|thread| (cancel.clone(), thread)));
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

/// The one running call of a kind, and the calls that will never run but are owed their signal.
pub struct Background<T> {
    running: Mutex<Option<T>>,
    displaced: AtomicUsize,
}

impl<T> Default for Background<T> {
    fn default() -> Self {
        Self { running: Mutex::new(None), displaced: AtomicUsize::new(0) }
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

    /// `look` must not run users' code.
    pub fn with<R>(&self, look: impl FnOnce(&mut T) -> R) -> Option<R> {
        self.running.lock().as_mut().map(look)
    }

    pub fn owe_a_signal(&self) {
        self.displaced.fetch_add(1, Ordering::Relaxed);
    }

    /// Only once nothing runs, or a handler that starts again on null would never get its level.
    pub fn answer_the_displaced(&self, mut emit: impl FnMut()) {
        for _ in 0..self.displaced.load(Ordering::Relaxed) {
            if self.running.lock().is_some() {
                return;
            }
            self.displaced.fetch_sub(1, Ordering::Relaxed);
            emit();
        }
    }

    pub fn is_busy(&self) -> bool {
        self.running.lock().is_some() || self.displaced.load(Ordering::Relaxed) > 0
    }
}

pub fn stop_all() {
    let threads = std::mem::take(&mut *THREADS.lock());
    threads.iter().for_each(|(cancel, _)| cancel.store(true, Ordering::Relaxed));
    threads.into_iter().for_each(|(_, thread)| drop(thread.join()));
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
