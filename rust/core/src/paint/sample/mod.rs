//! Learns how a level is tiled from rooms that a designer has drawn.
//!
//! A cell's *shape* is the floor and rock round it. [`TileStyle::learn`] finds how far the art looks,
//! which tile each shape has on each layer, and what merely varies. A [`Canvas`] paints a level so.
//!
//! A shape's usual tile is its *base*, and the bases of all layers are a cell's *look*. Any other tile
//! in a sample is *odd*, and so a variant or a part of a decoration, or else *inconsistent*: it
//! belongs to another shape, and nothing is learnt from it.

mod canvas;
mod census;
mod drawing;
mod floor;
mod gaps;
mod left_out;
mod new_guide;
mod odd_tiles;
mod pack;
mod rule;
mod shape;
mod style;
mod tree;
mod variety;
mod window;

pub use canvas::Canvas;
pub use drawing::{EMPTY, MAX_SIDE, Sample, SampleDrawing, TileCollision, TileId};
pub use gaps::{Gap, gaps};
pub use new_guide::{MadeGuide, WALL_HEIGHT, make_guide};
pub use shape::{CellShape, Guide, MARGIN, MAX_MARKS, Window};
pub use style::{Conflict, TileStyle};
