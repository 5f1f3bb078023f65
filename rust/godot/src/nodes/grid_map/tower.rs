//! The floors that are painted together, as one picture.

use dungeon_core::grid::Pos;
use godot::classes::GridMap;

use super::model::Model;
use crate::nodes::cell_work::Picture;
use crate::nodes::claim::Claim;

pub struct Tower {
    floors: Vec<Model>,
    /// For each sheet, its floor and its index there.
    sheets: Vec<(usize, usize)>,
}

impl Tower {
    pub fn new(floors: Vec<Model>) -> Self {
        let mut sheets = Vec::new();
        for (floor, model) in floors.iter().enumerate() {
            sheets.extend((0..model.sheets().len()).map(|sheet| (floor, sheet)));
        }
        Self { floors, sheets }
    }

    pub fn warnings(&self) -> Vec<String> {
        self.floors.iter().flat_map(|floor| floor.warnings.clone()).collect()
    }
}

impl Picture for Tower {
    type Surface = GridMap;

    fn sheets(&self) -> Vec<(&'static str, Claim)> {
        self.floors.iter().flat_map(Model::sheets).collect()
    }

    #[inline]
    fn look(&mut self, sheet: usize, at: Pos) -> Option<(i32, i32)> {
        let (floor, sheet) = self.sheets[sheet];
        self.floors[floor].look(sheet, at)
    }
}
