//! Dungeon generation that knows nothing of any engine. Start at [`Recipe`] and [`generate`].

#![forbid(unsafe_code)]

pub mod analysis;
pub mod check;
pub mod connect;
mod dungeon;
mod error;
mod generate;
pub mod grid;
pub mod layout;
pub mod limits;
pub mod locks;
pub mod map;
pub mod paint;
pub mod props;
mod recipe;
pub mod rng;
pub mod roles;
mod show;
pub mod stairs;
pub mod steps;
pub mod survey;
pub mod template;

pub use dungeon::{Dungeon, FLOOR, ROCK, WALL};
pub use error::{Error, Result, Unmet};
pub use generate::{Request, generate};
pub use recipe::{Plan, Recipe};
