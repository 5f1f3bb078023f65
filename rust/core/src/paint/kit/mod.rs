//! A level built from a kit: floors on its cells, thin walls on their edges, posts on their corners.
//!
//! A [`Floorplan`] says what each cell needs, and knows no kit. [`Choices`] turns that into pieces,
//! and a [`Gauge`] into collision. [`fit`] finds how a model must lie to serve as a piece.

mod cell;
pub mod fit;
mod floorplan;
mod gauge;
mod lighting;
mod pieces;
mod saved;
pub mod sections;
mod slot;
mod solids;

pub use cell::{KitCell, Sides, Stairway};
pub use floorplan::{Floorplan, Scope};
pub use gauge::Gauge;
pub use lighting::Lights;
pub use pieces::{Choices, KitPiece, WeightedModel};
pub use slot::Slot;
pub(super) use slot::turns_to;
pub use solids::Solids;
