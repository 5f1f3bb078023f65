//! Work on a thread of its own, which never outlives the library.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;

use dungeon_core::{Error, Result, invalid};
use godot::classes::{Engine, Os};
use godot::prelude::*;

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
        let mut threads = THREADS.lock().unwrap_or_else(PoisonError::into_inner);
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

pub fn stop_all() {
    let threads = std::mem::take(&mut *THREADS.lock().unwrap_or_else(PoisonError::into_inner));
    threads.iter().for_each(|(cancel, _)| cancel.store(true, Ordering::Relaxed));
    threads.into_iter().for_each(|(_, thread)| drop(thread.join()));
}

/// The tree whose frames bring a job's outcome back. `method` is the caller, for the message.
pub fn main_tree(method: &str) -> Result<Gd<SceneTree>> {
    let (os, main_loop) = (Os::singleton(), Engine::singleton().get_main_loop());
    match main_loop.and_then(|main_loop| main_loop.try_cast().ok()) {
        Some(tree) if os.get_thread_caller_id() == os.get_main_thread_id() => Ok(tree),
        _ => invalid!(
            "{method} needs the main thread and a running SceneTree; on a worker, make the plain call."
        ),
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
