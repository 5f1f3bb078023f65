//! Where any art must go to pass for a level's props, wherever its pivot lies and whatever its size.
//!
//! An [`Art`] is measured once. `fit` turns and scales it for a prop's cells, and [`place`] moves it
//! up to its wall, its table or the top that it rests on. In 2D a point is (x, height, y), and
//! heights are drawn up the screen.

mod art;
mod fit;
mod jitter;
mod near;
mod place;
mod prop;
mod sides;

pub use art::{Art, ArtKind};
pub use fit::lies_across;
pub use place::place;
pub use prop::{Fitting, Placed, Prop, RuleLook, Style, Surroundings, Turning};
