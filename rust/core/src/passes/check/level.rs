use crate::grid::CellSet;
use crate::model::{Lock, Map, Movement, Props, Roles};

/// Everything that the player meets.
#[derive(Clone, Copy)]
pub struct Level<'a> {
    pub map: &'a Map,
    pub walls: &'a CellSet,
    pub roles: &'a Roles,
    pub locks: &'a [Lock],
    pub props: &'a [Props],
    pub movement: Movement,
}
