//! The walks that a lake must not cut short, since a key or a door is only worth as much as they are.

use crate::analysis::savings::{MIN_SAVING, Saving, savings};
use crate::grid::CellSet;
use crate::model::Level;

pub(crate) struct Walks<'a> {
    dry: &'a Level,
    key_detours: Vec<i32>,
    /// The gates that a way may lead round already, and what each saves on the dry level.
    gates: Vec<usize>,
    savings: Vec<Saving>,
}

impl<'a> Walks<'a> {
    pub fn new(dry: &'a Level) -> Self {
        let map = &dry.map;
        // Any other gate parts two zones, which no feature joins.
        let may_be_on_a_loop =
            |&gate: &usize| map.flowchart.is_some() || map.gates[gate].kind.is_one_way;
        let gates: Vec<usize> = (0..map.gates.len()).filter(may_be_on_a_loop).collect();
        let savings = savings(dry, &map.walkable(), &gates);
        Self { dry, key_detours: dry.key_detours(), gates, savings }
    }

    /// About how many cells [`Self::survive`] looks at.
    pub fn cost(&self) -> usize {
        (3 + self.gates.len()) * self.dry.size().cell_count()
    }

    /// Whether, over these walkable cells, each key still costs a detour and each gate saves steps.
    pub fn survive(&self, walkable: &CellSet) -> bool {
        let detours = self.dry.key_detours_over(walkable);
        if detours.iter().zip(&self.key_detours).any(|(&now, &was)| now == 0 && was > 0) {
            return false;
        }
        let is_enough = |now: i32, was: i32| now >= was.min(MIN_SAVING);
        let now = savings(self.dry, walkable, &self.gates);
        now.iter()
            .zip(&self.savings)
            .all(|(now, was)| is_enough(now.across, was.across) && is_enough(now.back, was.back))
    }
}
