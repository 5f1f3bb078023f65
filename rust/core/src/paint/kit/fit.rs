//! Finds how a model must be turned and moved to serve as a piece, wherever its pivot lies.

use super::cell::Sides;
use super::gauge::WAIST;
use super::sections::{main_bounds, slab_bounds};
use super::slot::{Slot, turns_to};
use crate::grid::Direction;
use crate::grid::triangles::{Bounds, Point, Triangles, X, Y, Z, towards};

/// A pivot within this part of a cell from where it belongs is left where the artist put it.
pub(crate) const PIVOT_TOLERANCE: f32 = 0.03;
/// Pieces may be larger than their place by this part of it, so that they overlap at the joints.
const MAX_OVERLAP: f32 = 0.15;
/// The part of the walls' height at which the middle of a small hanging goes.
const EYE_LEVEL: f32 = 0.6;

/// Turned clockwise about its pivot, seen from above, and then moved.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fit {
    /// Half a turn about X comes first.
    pub upside_down: bool,
    pub quarter_turns: u8,
    pub offset: Point,
}

/// What the first wall and the first floor say about the rest of a kit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fitter {
    pub cell_size: f32,
    pub wall_height: f32,
    wall: Fit,
    /// How far the wall's surface lies before its edge, and the floor's underside below its cell.
    wall_face: f32,
    floor_depth: f32,
}

impl Fitter {
    /// The sizes stay as given where neither model tells them. A whole corridor piece serves as
    /// the floor of a kit that has no other.
    pub fn new(wall: Option<&Triangles>, floor: Option<&Triangles>, sizes: [f32; 2]) -> Self {
        let mut fitter = Self {
            cell_size: cell_size_of(wall, floor).unwrap_or(sizes[0]),
            wall_height: wall.map_or(sizes[1], |wall| rounded(height_of(wall), 20.0)),
            ..Self::default()
        };
        if let Some(wall) = wall {
            fitter.wall = fitter.fit(Slot::Wall, wall);
            let fitted = wall.placed(fitter.wall.quarter_turns, fitter.wall.offset);
            fitter.wall_face = fitted.main_surface(Z).unwrap_or(fitted.bounds().max[Z]);
        }
        if let Some(floor) = floor {
            fitter.floor_depth = -floor.bounds().min[Y] - fitter.fit(Slot::Floor, floor).offset[Y];
        }
        fitter
    }

    pub fn fit(&self, slot: Slot, model: &Triangles) -> Fit {
        let fit = match slot {
            Slot::Floor | Slot::CorridorFloor => self.lying(model),
            Slot::Feature(_) => self.feature(model),
            Slot::Wall | Slot::Doorway => self.standing(model, main_bounds(model, Y)),
            // Most of its cross-sections hold only the balusters.
            Slot::Railing => self.standing(model, model.bounds()),
            Slot::Post => self.centred(main_bounds(model, Y), 0, model.bounds().min[Y]),
            Slot::Ceiling => self.ceiling(model),
            Slot::Hanging => self.hanging(model),
            Slot::Stairs => self.stairs(model),
            Slot::Straight | Slot::Corner | Slot::Junction | Slot::Crossing | Slot::End => {
                self.whole(slot, model)
            }
        };
        Fit { offset: fit.offset.map(|it| rounded(it, 1000.0)), ..fit }
    }

    /// How a model's size differs from its place in the kit, as the end of a sentence.
    pub fn mismatches(&self, slot: Slot, model: &Triangles) -> Vec<String> {
        let bounds = model.bounds();
        let mut mismatches = Vec::new();
        let (shortest, longest) = match slot {
            Slot::Hanging | Slot::Stairs | Slot::Railing => return mismatches,
            Slot::Post => (self.cell_size, self.cell_size),
            Slot::Wall | Slot::Doorway => (longer_side(bounds), longer_side(main_bounds(model, Y))),
            _ => (bounds.size(X).min(bounds.size(Z)), longer_side(slab_bounds(model))),
        };
        // The walls of a whole cell of corridor may stand across its edges.
        let overlap = if slot.walls().is_some() { 0.5 } else { MAX_OVERLAP };
        let cell = self.cell_size;
        if shortest < cell * (1.0 - PIVOT_TOLERANCE) {
            mismatches
                .push(format!("is {shortest:.2} long, and leaves a gap in a cell of {cell:.2}"));
        } else if longest > cell * (1.0 + overlap) {
            mismatches
                .push(format!("is {longest:.2} long, and reaches out of a cell of {cell:.2}"));
        }
        if matches!(slot, Slot::Wall | Slot::Doorway | Slot::Post) {
            let height = bounds.size(Y);
            let walls = self.wall_height;
            let is_low = height < walls * (1.0 - PIVOT_TOLERANCE);
            if is_low || height_of(model) > walls * (1.0 + MAX_OVERLAP) {
                mismatches.push(format!("is {height:.2} high, but the first wall is {walls:.2}"));
            }
        }
        mismatches
    }

    /// What brings a coordinate to 0.
    fn correction(&self, coordinate: f32) -> f32 {
        if coordinate.abs() < PIVOT_TOLERANCE * self.cell_size { 0.0 } else { -coordinate }
    }

    fn centred(&self, unturned: Bounds, quarter_turns: u8, ground: f32) -> Fit {
        let bounds = unturned.placed(quarter_turns, [0.0; 3]);
        let offset = [bounds.centre(X), ground, bounds.centre(Z)].map(|it| self.correction(it));
        Fit { upside_down: false, quarter_turns, offset }
    }

    fn lying(&self, model: &Triangles) -> Fit {
        let slab = slab_bounds(model);
        self.centred(slab, 0, slab.max[Y])
    }

    /// Water is meant to lie a little below the floor.
    fn feature(&self, model: &Triangles) -> Fit {
        let mut fit = self.lying(model);
        if (0.0..self.cell_size / 4.0).contains(&fit.offset[Y]) {
            fit.offset[Y] = 0.0;
        }
        fit
    }

    /// It reaches halfway into the floor above, which then neither shows nor leaves a slit.
    fn ceiling(&self, model: &Triangles) -> Fit {
        let mut bounds = model.bounds();
        // A floor tile without an underside would not show from below.
        let upside_down = model.net_area(Y) > bounds.size(X) * bounds.size(Z) / 2.0;
        if upside_down {
            let corners = [bounds.min, bounds.max].map(|[x, y, z]| [x, -y, -z]);
            bounds = Bounds::around(corners).unwrap_or_default();
        }
        let top = (bounds.size(Y) / 2.0 - self.floor_depth).min(0.0) - 0.01;
        let mut fit = self.centred(bounds, 0, 0.0);
        fit.offset[Y] = top - bounds.max[Y];
        Fit { upside_down, ..fit }
    }

    /// `unturned` bounds its main part, without ornaments.
    fn standing(&self, model: &Triangles, unturned: Bounds) -> Fit {
        // Its long side must run along X, and its front must face +Z.
        let mut turns = u8::from(unturned.size(Z) > unturned.size(X));
        let along_x = model.placed(turns, [0.0; 3]);
        let whole = along_x.bounds();
        let main = unturned.placed(turns, [0.0; 3]);
        let net_area = along_x.net_area(Z);
        let pivots_within = main.centre(Z).abs() < main.size(Z) / 4.0;
        let ornament_side = self.correction(main.centre(Z) - whole.centre(Z));
        let faces_back = if net_area.abs() > main.size(X) * main.size(Y) / 4.0 {
            // It has only a front.
            net_area < 0.0
        } else if pivots_within {
            false
        } else if ornament_side != 0.0 {
            ornament_side < 0.0
        } else {
            // A closed wall that pivots on one face has its back there.
            main.centre(Z) < 0.0
        };
        if faces_back {
            turns += 2;
        }
        let mut fit = self.centred(unturned, turns, whole.min[Y]);
        // A broken or sloping wall spans its cell only at its foot.
        if whole.size(X) < self.cell_size * (1.0 + PIVOT_TOLERANCE) {
            fit.offset[X] = self.centred(model.bounds(), turns, 0.0).offset[X];
        }
        // A pillar on one side must not push it out of line with the other walls.
        if pivots_within {
            fit.offset[Z] = 0.0;
        }
        fit
    }

    fn hanging(&self, model: &Triangles) -> Fit {
        let unturned = model.bounds();
        let with_wall = unturned.placed(self.wall.quarter_turns, self.wall.offset);
        // One that shares the wall's pivot already hangs in front of it, off the ground.
        if with_wall.min[Y] > 0.0 && with_wall.min[Z] > self.wall_face / 2.0 {
            return self.wall;
        }
        // It sticks out from its pivot, or else it is flat.
        let lean = |axis| unturned.centre(axis) / unturned.size(axis).max(f32::EPSILON);
        let front = if lean(X).abs().max(lean(Z).abs()) > 0.2 {
            direction_of(lean(X), lean(Z))
        } else {
            direction_of(unturned.size(Z), unturned.size(X))
        };
        let quarter_turns = (4 - turns_to(front)) % 4;
        let bounds = unturned.placed(quarter_turns, [0.0; 3]);
        let height = hanging_height(bounds.size(Y), self.wall_height);
        let offset = [
            self.correction(bounds.centre(X)),
            height - bounds.centre(Y),
            self.wall_face + self.correction(bounds.min[Z]),
        ];
        Fit { upside_down: false, quarter_turns, offset }
    }

    /// It leads down from where its treads are highest.
    fn stairs(&self, model: &Triangles) -> Fit {
        let bounds = model.bounds();
        let down = direction_of(descent(model, X), descent(model, Z));
        self.centred(bounds, (4 - turns_to(down)) % 4, bounds.min[Y])
    }

    fn whole(&self, slot: Slot, model: &Triangles) -> Fit {
        let bounds = model.bounds();
        let middle = [bounds.centre(X), bounds.min[Y] + self.wall_height * WAIST, bounds.centre(Z)];
        // Rays from the middle find its walls and its floor.
        let walls = Sides::those(|side| model.ray(middle, towards(side)).is_some());
        let turns = (0..4).find(|&turns| Some(walls.turned(turns)) == slot.walls()).unwrap_or(0);
        let ground = model.ray(middle, [0.0, -1.0, 0.0]).map(|drop| middle[Y] - drop);
        let mut fit = self.centred(bounds, turns, ground.unwrap_or(bounds.min[Y]));
        // Walls that stand across its edges make its bounds lopsided.
        for axis in [X, Z] {
            if fit.offset[axis].abs() < self.cell_size / 8.0 {
                fit.offset[axis] = 0.0;
            }
        }
        fit
    }
}

/// Where on a wall the middle of a thing of this height goes.
pub(crate) fn hanging_height(height: f32, wall_height: f32) -> f32 {
    wall_height * if height > wall_height / 2.0 { 0.5 } else { EYE_LEVEL }
}

/// Walls are often a little longer than a cell, and now and then floors are, to hide the joints.
fn cell_size_of(wall: Option<&Triangles>, floor: Option<&Triangles>) -> Option<f32> {
    let mut size = floor.map(|floor| longer_side(slab_bounds(floor)));
    if let Some(wall) = wall {
        let length = longer_side(main_bounds(wall, Y));
        let matching = length * (1.0 - MAX_OVERLAP)..=longer_side(wall.bounds());
        size = size.filter(|side| matching.contains(side)).or(Some(length));
    }
    // A round number is most likely meant, but must not open slits between the floors.
    let size = size?;
    let round = rounded(size, 20.0);
    Some(if (round - size).abs() < size / 200.0 { round } else { rounded(size, 100.0) })
}

/// From its foot to its top along most of its length, so without spikes or finials.
fn height_of(wall: &Triangles) -> f32 {
    let main = main_bounds(wall, Y);
    let along = if main.size(Z) > main.size(X) { Z } else { X };
    main_bounds(wall, along).max[Y] - main.min[Y]
}

fn longer_side(bounds: Bounds) -> f32 {
    bounds.size(X).max(bounds.size(Z))
}

/// Positive if the faces that look up lie lower further along an axis.
fn descent(model: &Triangles, axis: usize) -> f32 {
    let bounds = model.bounds();
    let moment = |(at, area): (Point, f32)| {
        area * (bounds.centre(axis) - at[axis]) * (at[Y] - bounds.centre(Y))
    };
    model.facing(Y).map(moment).sum()
}

/// South on a tie.
fn direction_of(x: f32, z: f32) -> Direction {
    match (x.abs() > z.abs(), x > 0.0, z >= 0.0) {
        (true, true, _) => Direction::East,
        (true, false, _) => Direction::West,
        (false, _, true) => Direction::South,
        (false, _, false) => Direction::North,
    }
}

/// Never -0, which a saved file would show.
fn rounded(value: f32, steps_per_unit: f32) -> f32 {
    (value * steps_per_unit).round() / steps_per_unit + 0.0
}
