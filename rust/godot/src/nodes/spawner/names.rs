//! The names of spawned nodes. RPCs go by path, so a name depends only on the level and the scene's
//! file, and never on what this peer spawned before.

use std::collections::HashMap;

use godot::prelude::*;

/// Every spawner in the tree is in it. It is not saved.
pub const SPAWNERS_GROUP: &str = "_dungeon_spawners";

pub struct Names {
    prefix: String,
    suffix: String,
    /// The names of the kept nodes in the scene's file. Another peer may still have one that is
    /// gone here, so they stay taken.
    reserved: Vec<StringName>,
    /// For each floor and kind: how its names begin, and how many there are.
    series: HashMap<(Option<i32>, StringName), (String, usize)>,
}

impl Names {
    /// `earlier_spawners` is how many come before this one in the tree and share its target. With
    /// equal names, the engine would number the nodes by which of them were there at the time.
    pub fn new(earlier_spawners: usize, suffix: String, reserved: Vec<StringName>) -> Self {
        let prefix = match earlier_spawners {
            0 => String::new(),
            count => format!("Spawner{}", count + 1),
        };
        Self { prefix, suffix, reserved, series: HashMap::new() }
    }

    /// `floor` is None unless floors are stacked.
    pub fn next(&mut self, floor: Option<i32>, kind: &StringName) -> String {
        let (stem, count) = self.series.entry((floor, kind.clone())).or_insert_with(|| {
            let floor = floor.map(|index| format!("Floor{index}")).unwrap_or_default();
            let kind = GString::from(kind).to_pascal_case().validate_node_name();
            (format!("{}{floor}{kind}", self.prefix), 0)
        });
        *count += 1;
        let mut name = format!("{stem}{count}{}", self.suffix);
        while self.reserved.iter().any(|taken| *taken == name.as_str()) {
            name.push_str("New");
        }
        name
    }
}
