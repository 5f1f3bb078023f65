//! Wild settings on a large map: how long one attempt takes, and how long a cancel.
//!
//! `cargo bench -p dungeon_core --bench extremes -- SIDE FIRST_CASE COUNT`

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

use dungeon_core::grid::Size;
use dungeon_core::rng::Stream;
use dungeon_core::{Plan, Recipe, Request};

#[path = "../tests/core/wild.rs"]
mod wild;

const PATIENCE: Duration = Duration::from_secs(20);

/// How long the call ran, if it is cancelled after `patience`.
fn time(plan: &Plan, patience: Duration) -> Duration {
    let (cancel, (running, ended)) = (&AtomicBool::new(false), channel::<()>());
    let started = Instant::now();
    std::thread::scope(|scope| {
        scope.spawn(move || cancel.store(ended.recv_timeout(patience).is_err(), Ordering::Relaxed));
        drop(plan.generate(Request { cancel: Some(cancel), ..Request::default() }));
        drop(running);
    });
    started.elapsed()
}

fn main() {
    let given: Vec<i32> = std::env::args().flat_map(|argument| argument.parse()).collect();
    let [side, first, count] = given.try_into().unwrap_or([1024, 0, 40]);
    let (mut attempts, mut cancels) = (Vec::new(), Vec::new());
    for case in first..first + count {
        let mut wild = wild::Wild(Stream::new(case.into()));
        let recipe = Recipe { max_retries: 0, ..wild.recipe(Size::new(side, side)) };
        let Ok(plan) = recipe.plan() else { continue };
        let whole = time(&plan, PATIENCE);
        let patience = whole.min(PATIENCE) * wild.0.range(0, 99) as u32 / 100;
        attempts.push((whole, case));
        cancels.push((time(&plan, patience).saturating_sub(patience), case));
    }
    let stopped = attempts.iter().filter(|attempt| attempt.0 >= PATIENCE);
    println!(
        "Stopped at {PATIENCE:?}: cases {:?}",
        Vec::from_iter(stopped.map(|attempt| attempt.1))
    );
    for (name, mut times) in [("attempts", attempts), ("cancels", cancels)] {
        times.sort();
        let (count, slowest) = (times.len(), &times[times.len().saturating_sub(5)..]);
        println!(
            "{count} {name} at {side}²: median {:.1?}, slowest {slowest:.1?}",
            times.get(count / 2)
        );
    }
}
