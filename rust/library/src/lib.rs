//! Links the bindings into the library that Godot loads.
//!
//! Link-time optimisation runs at the level of the last crate. This one keeps that at full speed
//! for the core, while the bindings are optimised for size.

use dungeon_godot as _;
