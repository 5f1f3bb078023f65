//! What happens to a map after its layout. `generate` knows their order.

mod boss_cell;
pub mod check;
pub(crate) mod locks;
pub mod props;
pub(crate) mod roles;
pub(crate) mod template_doors;
