//! How the looks of features meet.

use crate::dungeon::Dungeon;
use crate::grid::{Direction, Pos};
use crate::model::{Feature, Footing};
use crate::passes::features::FeatureRule;

/// Whether a feature runs on beneath another, and so shows it no edge: water beneath its bridges,
/// and a rim beneath both.
pub fn runs_under(rules: &[FeatureRule], lower: &Feature, upper: &Feature) -> bool {
    rules.iter().any(|rule| {
        let [own, rim, bridge] = rule.parts().map(|(_, part)| part);
        let place = |feature: &Feature| {
            [&rim, &own, &bridge].iter().position(|part| part.as_ref() == Some(feature))
        };
        place(lower).zip(place(upper)).is_some_and(|(lower, upper)| lower < upper)
    })
}

impl Dungeon {
    /// The features that its settings name, whether or not they found a place.
    pub fn feature_kinds(&self) -> &[Feature] {
        self.map.features.as_ref().map_or(&[], |features| &features.kinds)
    }

    /// Whether the bridge on this cell is crossed along the row, not the column. That is the way
    /// in which less of what it spans lies next to the deck.
    pub fn bridge_runs_along_row(&self, cell: Pos) -> bool {
        let open_ends = |ways: [Direction; 2]| {
            ways.into_iter().filter(|&way| self.deck_ends_on_ground(cell, way)).count()
        };
        open_ends([Direction::East, Direction::West])
            > open_ends([Direction::North, Direction::South])
    }

    /// A deck that runs on for longer than any is wide counts too.
    fn deck_ends_on_ground(&self, cell: Pos, way: Direction) -> bool {
        const WIDER_THAN_A_DECK: i32 = 5;
        for steps in 1..=WIDER_THAN_A_DECK {
            let next = cell + way.offset() * steps;
            let footing = self.map.feature_at(next).map(|feature| feature.footing);
            if footing != Some(Footing::Bridge) {
                return self.map.floor.contains(next) && footing != Some(Footing::Blocked);
            }
        }
        true
    }
}
