//! Users' own passes. They change a `draft`, which `mend` then makes whole again.

mod draft;
mod mend;

pub use draft::PassDraft;
pub(crate) use mend::mend;

use std::fmt;
use std::sync::Arc;

use crate::error::Result;
use crate::limits::{FloorRange, Limit};

/// It owns the draft meanwhile, so that it can hand that to another thread.
pub type Script = dyn Fn(PassDraft) -> Result<PassDraft> + Send + Sync;

#[derive(Clone)]
pub struct UserPass {
    pub script: Arc<Script>,
    pub floors: FloorRange,
}

impl UserPass {
    pub const COUNT: Limit = Limit::new("passes.size()", 0, 64);

    pub fn new(script: impl Fn(PassDraft) -> Result<PassDraft> + Send + Sync + 'static) -> Self {
        Self { script: Arc::new(script), floors: FloorRange::default() }
    }
}

impl PartialEq for UserPass {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.script, &other.script) && self.floors == other.floors
    }
}

impl fmt::Debug for UserPass {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "UserPass({:?})", self.floors)
    }
}
