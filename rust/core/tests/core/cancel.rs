//! A cancel that comes in the middle of a stage.
//!
//! A second thread would set the flag at another moment on each run. So the allocator sets it: a
//! seed's stage always makes the same allocations, and they are the only calls that it makes to the
//! outside.

use std::alloc::{self, GlobalAlloc, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};

use dungeon_core::{Attempt, Error, Plan, Request, Result};

use crate::recipes::*;

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
    static CANCEL_AT: Cell<u64> = const { Cell::new(u64::MAX) };
    static CANCEL: AtomicBool = const { AtomicBool::new(false) };
}

struct CancellingAllocator;

#[global_allocator]
static ALLOCATOR: CancellingAllocator = CancellingAllocator;

// SAFETY: each call goes to the system's allocator unchanged, and counting allocates nothing.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for CancellingAllocator {
    unsafe fn alloc(&self, layout: alloc::Layout) -> *mut u8 {
        count_allocation();
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: alloc::Layout) -> *mut u8 {
        count_allocation();
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: alloc::Layout, size: usize) -> *mut u8 {
        count_allocation();
        unsafe { System.realloc(memory, layout, size) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: alloc::Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}

fn count_allocation() {
    ALLOCATIONS.set(ALLOCATIONS.get() + 1);
    if ALLOCATIONS.get() == CANCEL_AT.get() {
        CANCEL.with(|cancel| cancel.store(true, Ordering::Relaxed));
    }
}

/// Runs the next stage, with a cancel at one of its allocations. Also returns how many it made.
fn advance(attempt: &mut Attempt, plan: &Plan, cancel_at: u64) -> (Result<()>, u64) {
    CANCEL.with(|cancel| {
        cancel.store(false, Ordering::Relaxed);
        ALLOCATIONS.set(0);
        CANCEL_AT.set(cancel_at);
        let outcome = attempt.advance(plan, Some(cancel));
        (outcome, ALLOCATIONS.get())
    })
}

#[test]
fn a_cancel_ends_a_stage_that_has_begun() {
    for (name, layout) in families() {
        let plan = sized(layout, 256, 256).plan().unwrap();
        let mut whole = plan.begin(Request::default()).unwrap();
        let stage = whole.next_stage();
        let (outcome, allocations) = advance(&mut whole, &plan, u64::MAX);
        assert_eq!(outcome, Ok(()), "{name}");
        assert_ne!(whole.next_stage(), stage, "{name}");
        assert!(allocations >= 4, "{name}: {allocations} allocations mark no middle");

        // Without a checkpoint the stage would run to its end, and succeed as above.
        let mut cancelled = plan.begin(Request::default()).unwrap();
        let (outcome, _) = advance(&mut cancelled, &plan, allocations / 2);
        assert_eq!(outcome, Err(Error::Cancelled), "{name}");
        assert_eq!(cancelled.next_stage(), stage, "{name}");
    }
}
