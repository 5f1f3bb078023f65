//! What only editions 1 and 2 do. It is frozen, so that stored seeds keep their levels, and nothing
//! here is part of today's rules.
//!
//! When a change to a stage would alter their levels, the old form of that stage moves here.

mod features_2;
mod keys_1;
mod prefab_1;
mod settings;
mod stages;
mod zones_2;

pub(super) use settings::{Choices, adapt};
pub(super) use stages::stages;
