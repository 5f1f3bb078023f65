//! Learns how a level is tiled from rooms that a designer has drawn.
//!
//! A cell's *shape* is the floor and rock round it. [`Style::learn`] finds how far the art looks,
//! which tile each shape has on each layer, and what merely varies. A [`Canvas`] paints a level so.

mod canvas;
mod census;
mod drawing;
mod floor;
mod gaps;
mod made;
mod pack;
mod rule;
mod shape;
mod style;
mod tree;
mod trust;
mod variety;
mod window;

pub use canvas::Canvas;
pub use drawing::{Collision, Drawing, EMPTY, MAX_SIDE, Sample, TileId};
pub use gaps::{Gap, gaps};
pub use made::{MadeGuide, WALL_HEIGHT, make_guide};
pub use shape::{Guide, MARGIN, MAX_MARKS, Shape, Window};
pub use style::{Conflict, Style};
