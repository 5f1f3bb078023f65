//! What lies on cells of floor: water, lava, grass, a bridge.

use serde::{Deserialize, Serialize};

use super::tags::Tag;
use crate::grid::{CellSet, Pos, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Footing {
    Walkable,
    /// Walkable, but no prop stands on it.
    Bridge,
    Blocked,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Feature {
    pub id: Tag,
    pub footing: Footing,
}

/// A cell has at most one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Features {
    /// Each id once; at most 255.
    pub kinds: Vec<Feature>,
    pub covered: CellSet,
    pub blocked: CellSet,
    /// The index in `kinds` of each covered cell's.
    numbers: Vec<u8>,
}

impl Features {
    pub fn new(size: Size, kinds: Vec<Feature>) -> Self {
        let (covered, blocked) = (CellSet::new(size), CellSet::new(size));
        Self { kinds, covered, blocked, numbers: vec![0; size.cell_count()] }
    }

    pub fn find(&self, id: &str) -> Option<usize> {
        self.kinds.iter().position(|kind| &*kind.id == id)
    }

    /// The index in `kinds`.
    pub fn kind_at(&self, cell: Pos) -> Option<usize> {
        self.covered.contains(cell).then(|| self.numbers[self.covered.size().index(cell)].into())
    }

    /// Row by row.
    pub fn cells_of(&self, kind: usize) -> impl Iterator<Item = Pos> {
        self.covered.cells().filter(move |&cell| self.kind_at(cell) == Some(kind))
    }

    pub fn set(&mut self, cell: Pos, kind: Option<usize>) {
        self.covered.remove(cell);
        self.blocked.remove(cell);
        let Some(kind) = kind else { return };
        self.covered.insert(cell);
        self.numbers[self.covered.size().index(cell)] = kind as u8;
        if self.kinds[kind].footing == Footing::Blocked {
            self.blocked.insert(cell);
        }
    }
}
