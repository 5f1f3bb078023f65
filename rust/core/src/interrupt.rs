//! Ends a long pass soon after a cancel, with no error to hand up through every search.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};

scoped_tls::scoped_thread_local!(static CANCEL: AtomicBool);

struct Interrupted;

pub(crate) fn is_set(cancel: Option<&AtomicBool>) -> bool {
    cancel.is_some_and(|flag| flag.load(Ordering::Relaxed))
}

/// None if `work` met a [`checkpoint`] once `cancel` was set. What it was changing is then of no use.
pub(crate) fn watching<T>(cancel: Option<&AtomicBool>, work: impl FnOnce() -> T) -> Option<T> {
    // The web cannot unwind, and has no other thread to cancel from.
    let Some(cancel) = cancel.filter(|_| cfg!(panic = "unwind")) else { return Some(work()) };
    match catch_unwind(AssertUnwindSafe(|| CANCEL.set(cancel, work))) {
        Ok(done) => Some(done),
        Err(cause) if cause.is::<Interrupted>() => None,
        Err(cause) => resume_unwind(cause),
    }
}

/// For each round of a loop that grows with the map. It costs a few nanoseconds.
#[inline]
pub(crate) fn checkpoint() {
    if CANCEL.is_set() && CANCEL.with(|flag| flag.load(Ordering::Relaxed)) {
        resume_unwind(Box::new(Interrupted));
    }
}

/// For loops so tight that even that would show: it looks at one `count` in many.
#[inline(always)]
pub(crate) fn checkpoint_at(count: usize) {
    if count.is_multiple_of(1 << 10) {
        checkpoint();
    }
}
