//! Finds how a model must be turned and moved to serve as a piece, wherever its pivot lies.

use super::cell::Sides;
use super::gauge::WAIST;
use super::slot::{Slot, turns_to};
use crate::grid::Direction;
use crate::grid::triangles::{Bounds, Point, Triangles, X, Y, Z, towards};

/// A pivot within this part of a cell from where it belongs is left where the artist put it.
const PIVOT_TOLERANCE: f32 = 0.03;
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
        let side = |model: &Triangles| model.bounds().size(X).max(model.bounds().size(Z));
        let mut fitter = Self {
            cell_size: wall.or(floor).map_or(sizes[0], |model| rounded(side(model), 20.0)),
            wall_height: wall.map_or(sizes[1], |wall| rounded(wall.bounds().size(Y), 20.0)),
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
            Slot::Floor | Slot::CorridorFloor => self.lying(model, 0),
            Slot::Feature(_) => self.feature(model),
            Slot::Wall | Slot::Doorway | Slot::Railing => self.standing(model),
            Slot::Post => self.centred(model.bounds(), 0, model.bounds().min[Y]),
            Slot::Ceiling => self.ceiling(model),
            Slot::Hanging => self.hanging(model),
            Slot::Stairs => self.stairs(model),
            Slot::Straight | Slot::Corner | Slot::Junction | Slot::Crossing | Slot::End => {
                self.whole(slot, model)
            }
        };
        Fit { offset: fit.offset.map(|it| rounded(it, 1000.0)), ..fit }
    }

    /// How long a model is, if it should span a cell and falls short.
    pub fn shortfall(&self, slot: Slot, model: &Triangles) -> Option<f32> {
        let side = model.bounds().size(X).max(model.bounds().size(Z));
        let spans = !matches!(slot, Slot::Post | Slot::Hanging | Slot::Stairs | Slot::Railing);
        (spans && side < self.cell_size * (1.0 - PIVOT_TOLERANCE)).then_some(side)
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

    fn lying(&self, model: &Triangles, quarter_turns: u8) -> Fit {
        let bounds = model.bounds();
        self.centred(bounds, quarter_turns, model.main_surface(Y).unwrap_or(bounds.max[Y]))
    }

    /// Water is meant to lie a little below the floor.
    fn feature(&self, model: &Triangles) -> Fit {
        let mut fit = self.lying(model, 0);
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

    fn standing(&self, model: &Triangles) -> Fit {
        let unturned = model.bounds();
        // Its long side must run along X, and its front must face +Z.
        let mut turns = u8::from(unturned.size(Z) > unturned.size(X));
        let along_x = model.placed(turns, [0.0; 3]);
        let bounds = along_x.bounds();
        let net_area = along_x.net_area(Z);
        let is_one_sided = net_area.abs() > bounds.size(X) * bounds.size(Y) / 4.0;
        let pivots_within = bounds.centre(Z).abs() < bounds.size(Z) / 4.0;
        // A closed wall that pivots on one face has its back there.
        let faces_back =
            if is_one_sided { net_area < 0.0 } else { !pivots_within && bounds.centre(Z) < 0.0 };
        if faces_back {
            turns += 2;
        }
        let mut fit = self.centred(unturned, turns, bounds.min[Y]);
        // Shelves on one side must not push it out of line with the other walls.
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
        let height = if bounds.size(Y) > self.wall_height / 2.0 {
            self.wall_height / 2.0
        } else {
            self.wall_height * EYE_LEVEL
        };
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
