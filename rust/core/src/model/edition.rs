//! Which rules a seed is read by.

use crate::limits::Limit;

/// Edition 1 gives the first release's levels for ever. Whatever would change one needs a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edition(pub i32);

impl Default for Edition {
    fn default() -> Self {
        Self(1)
    }
}

/// An improvement that would change a released level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// A corridor that finds no way from anchor to anchor is routed from door to door.
    RoutesFromDoors,
    /// A prefab layout attaches the required rooms that lead on before those that end a branch.
    ThroughRoomsFirst,
    /// Treasure rooms hold no entrance or boss, and in prefab and slot layouts no way between them.
    TreasureAside,
    /// The boss shares its cell with neither the player nor the stairs.
    BossStandsApart,
    /// With several floors, the way in is on the `@` of the entrance's template.
    StairsOnAnchor,
    /// Stairs keep so far from the map's edge that entrance and boss templates fit round them.
    StairsFitTemplates,
    /// A prefab layout reaches the stairs down by a row of rooms, not by one long corridor.
    RoomsLeadToStairs,
    /// The narrow passages of a given grid are divided into chambers too.
    NarrowChambers,
    /// The boss's room is large, and has one way in.
    BossInALair,
    /// A lock is one door, the last is the boss's own, and a key costs a detour.
    LocksWorthMeeting,
    /// No two doors stand back to back.
    SingleDoors,
    /// A maze that keeps no dead ends has no corridors that run side by side.
    DirectMazeCorridors,
    /// The scene of a prop against a wall is turned away from it.
    PropsFaceAway,
    /// A large map gets fewer retries, so that a hopeless call fails in seconds.
    FewRetriesOnLargeMaps,
    /// After a long search for corridors, the rest head straight for their goals.
    HastyCorridorsOnLargeMaps,
}

impl Edition {
    pub const NEWEST: Self = Self(2);
    pub const LIMIT: Limit = Limit::new("edition", 1, Self::NEWEST.0);

    pub fn has(self, change: Change) -> bool {
        let since = match change {
            Change::RoutesFromDoors
            | Change::ThroughRoomsFirst
            | Change::TreasureAside
            | Change::BossStandsApart
            | Change::StairsOnAnchor
            | Change::StairsFitTemplates
            | Change::RoomsLeadToStairs
            | Change::NarrowChambers
            | Change::BossInALair
            | Change::LocksWorthMeeting
            | Change::SingleDoors
            | Change::DirectMazeCorridors
            | Change::PropsFaceAway
            | Change::FewRetriesOnLargeMaps
            | Change::HastyCorridorsOnLargeMaps => 2,
        };
        self.0 >= since
    }
}
