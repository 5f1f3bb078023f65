use crate::grid::Pos;

/// What one rule placed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Props {
    pub id: String,
    pub solid: bool,
    pub cells: Vec<Pos>,
    /// How many that were drawn found no safe cell, in the first rooms where some did not.
    pub shortfalls: Vec<(usize, i32)>,
}

pub fn solid_cells(props: &[Props]) -> impl Iterator<Item = Pos> {
    props.iter().filter(|props| props.solid).flat_map(|props| props.cells.iter().copied())
}
