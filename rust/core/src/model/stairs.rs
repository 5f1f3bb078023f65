//! Where floors meet. Each stair cell follows from the seed and its floor's index alone, so any
//! floor can be built without the others.

use serde::{Deserialize, Serialize};

use super::{End, Movement, Pin, PinnedCell, Pins};
use crate::grid::{Direction, Pos, Rect, Size};
use crate::rng::Seeds;

/// A straight flight between two floors, at the same cells on both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flight {
    /// Where the player stands on the top landing.
    pub head: Pos,
    /// The way down.
    pub facing: Direction,
    pub length: i32,
    pub width: i32,
}

impl Flight {
    /// Where the player stands on the bottom landing.
    pub fn foot(self) -> Pos {
        self.head + self.facing.offset() * (self.length + self.width)
    }

    pub fn top_landing(self) -> Rect {
        Rect::square(self.head, self.width)
    }

    pub fn bottom_landing(self) -> Rect {
        Rect::square(self.foot(), self.width)
    }

    pub fn steps(self) -> Rect {
        let (edge, down) = (self.top_landing().edge(self.facing), self.facing.offset());
        edge.moved(down).union(edge.moved(down * self.length))
    }

    /// The steps and both landings.
    pub fn strip(self) -> Rect {
        self.top_landing().union(self.bottom_landing())
    }
}

/// A stair that lies in a pinned room, and so at the same cells on every seed.
#[derive(Clone, Copy, Debug)]
pub struct Landing {
    /// Where the player stands on the upper floor.
    pub head: Pos,
    pub flight: Option<Flight>,
}

/// Cells that the layout must put inside rooms. A level of one floor has none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stairs {
    /// The entrance: the stairs up, on every floor but the first.
    pub way_in: Option<Pos>,
    pub leads_up: bool,
    pub way_down: Option<Pos>,
    pub flight_up: Option<Flight>,
    pub flight_down: Option<Flight>,
    /// Above 1 if rooms can meet only with their corners on multiples of this.
    pub lattice: i32,
}

impl Stairs {
    /// `entrance_of` gives any floor's way in.
    pub fn new(floor_index: i32, floor_count: i32, entrance_of: impl Fn(i32) -> Pos) -> Self {
        if floor_count == 1 {
            return Self::default();
        }
        Self {
            way_in: Some(entrance_of(floor_index)),
            leads_up: floor_index > 0,
            way_down: (floor_index + 1 < floor_count).then(|| entrance_of(floor_index + 1)),
            ..Self::default()
        }
    }

    /// Each flight starts at its stair. All run the same way, across the line between a floor's two
    /// stairs, so that two never meet.
    pub fn with_flights(self, seed: i64, length: i32, width: i32, area: Rect) -> Self {
        let across = if area.height > area.width { Direction::East } else { Direction::South };
        let is_turned = Seeds::new(seed, 0, 0).pass("flights").coin();
        let facing = if is_turned { across.opposite() } else { across };
        let flight = |head: Pos| Flight { head, facing, length, width };
        let flight_up = self.way_in.filter(|_| self.leads_up).map(flight);
        let way_in = flight_up.map(Flight::foot).or(self.way_in);
        Self { way_in, flight_up, flight_down: self.way_down.map(flight), ..self }
    }

    /// With the flights of the stairs that lie in pinned rooms, which run their own way.
    pub fn with_landings(mut self, up: Option<Landing>, down: Option<Landing>) -> Self {
        if let Some(Landing { head, flight }) = up {
            self.way_in = Some(flight.map_or(head, Flight::foot));
            self.flight_up = flight;
        }
        if let Some(Landing { head, flight }) = down {
            self.way_down = Some(head);
            self.flight_down = flight;
        }
        self
    }

    /// The rooms that a layout must put round them.
    pub(crate) fn pins(self, movement: Movement) -> Pins {
        let mut pins = Pins::default();
        if let Some(cell) = self.way_in {
            // No floor lies above the first, so its way in has no cell to meet.
            let lattice = if self.leads_up { 1 } else { self.lattice };
            let at = PinnedCell { lattice, ..pinned_cell(cell, self.flight_up, movement) };
            pins.unplaced.push(Pin { end: Some(End::Entrance), at: Some(at), template: None });
        }
        if let Some(cell) = self.way_down {
            let at = pinned_cell(cell, self.flight_down, movement);
            pins.unplaced.push(Pin { end: Some(End::Boss), at: Some(at), template: None });
        }
        pins
    }

    /// The most of a map that stairs may use.
    pub fn widest_area(size: Size, corridor_width: i32) -> Rect {
        size.rect().grown(-margin(corridor_width))
    }

    /// The least width and height of a map with several floors.
    pub fn min_side(corridor_width: i32) -> i32 {
        2 * margin(corridor_width) + 10 * corridor_width
    }

    /// Entrances alternate between the two ends of the map's longer side, so each floor is crossed.
    pub fn entrance_of(seed: i64, floor_index: i32, area: Rect) -> Pos {
        let is_tall = area.height > area.width;
        let area = area.transposed_if(is_tall);
        let starts_at_far_end = Seeds::new(seed, 0, 0).pass("first stairs").coin();
        let mut rng = Seeds::new(seed, floor_index, 0).pass("stairs");
        let inset = rng.range(0, area.width / 8);
        let at_far_end = starts_at_far_end != (floor_index % 2 == 1);
        let x = if at_far_end { area.right() - 1 - inset } else { area.x + inset };
        let cell = Pos::new(x, rng.range(area.y, area.bottom() - 1));
        Rect::cell(cell).transposed_if(is_tall).origin()
    }
}

/// A stair's room needs floor for the player, or for the flight and a way round it.
fn pinned_cell(cell: Pos, flight: Option<Flight>, movement: Movement) -> PinnedCell {
    let strip = flight.map(Flight::strip);
    PinnedCell {
        cell,
        space: strip.map_or(movement.body(cell), |strip| strip.grown(movement.clearance)),
        strip: strip.map(|strip| strip.moved(cell * -1)),
        lattice: 1,
    }
}

fn margin(corridor_width: i32) -> i32 {
    2 + corridor_width
}
