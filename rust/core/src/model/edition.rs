//! Which rules a seed is read by.

use crate::limits::Limit;

/// Edition 1 gives the first release's levels for ever. Whatever would change one needs a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edition(pub i32);

impl Default for Edition {
    fn default() -> Self {
        Self(1)
    }
}

impl Edition {
    pub const NEWEST: Self = Self(2);
    pub const LIMIT: Limit = Limit::new("edition", 1, Self::NEWEST.0);
}
