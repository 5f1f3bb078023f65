//! What happens to a map after its layout. `generate` knows their order.

pub mod check;
pub(crate) mod door_builder;
pub(crate) mod elevation;
pub mod features;
pub(crate) mod lair;
pub(crate) mod locks;
pub(crate) mod more_loops;
pub(crate) mod niches;
mod options;
pub mod props;
pub(crate) mod roles;
pub mod room_rules;
pub(crate) mod shortcuts;
pub(crate) mod template_doors;
pub(crate) mod thick_walls;
pub mod user;

pub(crate) use options::PassOptions;
