//! Finds how a model must be turned and moved to serve as a piece, wherever its pivot lies.

use super::cell::Sides;
use super::sections::{WAIST, main_bounds, slab_bounds};
use super::shapes::Arms;
use super::sizing::{KitGrid, Samples, Sizing, rounded};
use super::slot::{Slot, turns_to};
use crate::grid::Direction;
use crate::grid::triangles::{Bounds, Point, Triangles, X, Y, Z, towards};

/// A pivot within this part of a cell from where it belongs is left where the artist put it.
pub(crate) const PIVOT_TOLERANCE: f32 = 0.03;
/// The part of the walls' height at which the middle of a small hanging goes.
const EYE_LEVEL: f32 = 0.6;

/// Turned clockwise about its pivot, seen from above, then stretched, and then moved.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fit {
    /// Half a turn about X comes first.
    pub upside_down: bool,
    pub quarter_turns: u8,
    pub offset: Point,
    pub size: Sizing,
}

/// What its samples say about the rest of a kit.
#[derive(Clone, Debug, Default)]
pub struct Fitter {
    pub grid: KitGrid,
    wall: Fit,
    /// How far the wall's surface lies before its edge, and the floor's underside below its cell.
    wall_face: f32,
    floor_depth: f32,
    /// Where the first wall ends behind its edge.
    wall_back: Option<f32>,
}

impl Fitter {
    pub fn new(samples: Samples, grid: KitGrid) -> Self {
        let mut fitter = Self { grid, ..Self::default() };
        if let Some(wall) = samples.wall {
            fitter.wall = fitter.fit(Slot::Wall, wall);
            let fitted = wall.placed(fitter.wall.quarter_turns, fitter.wall.offset);
            fitter.wall_face = fitted.main_surface(Z).unwrap_or(fitted.bounds().max[Z]);
            fitter.wall_back = Some(fitted.bounds().min[Z]);
        }
        if let Some(floor) = samples.floor {
            fitter.floor_depth = -floor.bounds().min[Y] - fitter.fit(Slot::Floor, floor).offset[Y];
        }
        fitter
    }

    pub fn fit(&self, slot: Slot, model: &Triangles) -> Fit {
        let fit = match slot {
            Slot::Floor | Slot::CorridorFloor => self.lying(model),
            Slot::Feature(_) => self.feature(model),
            Slot::Wall | Slot::MiddleWall | Slot::TopWall | Slot::HalfWall => self.wall(model),
            Slot::Doorway | Slot::WideDoorway => self.standing(model, main_bounds(model, Y)),
            // Most of its cross-sections hold only the balusters.
            Slot::Railing => self.standing(model, model.bounds()),
            Slot::Post => self.centred(main_bounds(model, Y), 0, model.bounds().min[Y]),
            Slot::WallCorner | Slot::WallJunction => self.with_arms(slot, model),
            Slot::Ceiling => self.ceiling(model, false),
            Slot::Hanging => self.hanging(model),
            Slot::Stairs | Slot::WideStairs | Slot::CorridorStairs => self.stairs(model),
            Slot::Straight | Slot::Corner | Slot::Junction | Slot::Crossing | Slot::End => {
                self.whole(slot, model)
            }
        };
        self.sized(slot, model, fit)
    }

    /// A floor is always turned over, since its top is the side that is meant to be seen.
    pub fn fit_floor_as_ceiling(&self, floor: &Triangles) -> Fit {
        self.sized(Slot::Ceiling, floor, self.ceiling(floor, true))
    }

    fn sized(&self, slot: Slot, model: &Triangles, fit: Fit) -> Fit {
        let size = Sizing::new(slot, &model.placed(fit.quarter_turns, fit.offset), self.grid);
        let offset = [X, Y, Z].map(|axis| rounded(fit.offset[axis] * size.stretch[axis], 1000.0));
        Fit { offset, size, ..fit }
    }

    /// What brings a coordinate to 0.
    fn correction(&self, coordinate: f32) -> f32 {
        let wall_length = self.grid.cell_size / self.grid.wall_columns as f32;
        if coordinate.abs() < PIVOT_TOLERANCE * wall_length { 0.0 } else { -coordinate }
    }

    fn centred(&self, unturned: Bounds, quarter_turns: u8, ground: f32) -> Fit {
        let bounds = unturned.placed(quarter_turns, [0.0; 3]);
        let offset = [bounds.centre(X), ground, bounds.centre(Z)].map(|it| self.correction(it));
        Fit { quarter_turns, offset, ..Fit::default() }
    }

    fn lying(&self, model: &Triangles) -> Fit {
        let slab = slab_bounds(model);
        self.centred(slab, 0, slab.max[Y])
    }

    /// Water is meant to lie a little below the floor.
    fn feature(&self, model: &Triangles) -> Fit {
        let mut fit = self.lying(model);
        if (0.0..self.grid.cell_size / 4.0).contains(&fit.offset[Y]) {
            fit.offset[Y] = 0.0;
        }
        fit
    }

    /// It reaches halfway into the floor above, which then neither shows nor leaves a slit.
    fn ceiling(&self, model: &Triangles, is_floor: bool) -> Fit {
        let mut bounds = model.bounds();
        // A floor tile without an underside would not show from below.
        let upside_down = is_floor || model.net_area(Y) > bounds.size(X) * bounds.size(Z) / 2.0;
        if upside_down {
            let corners = [bounds.min, bounds.max].map(|[x, y, z]| [x, -y, -z]);
            bounds = Bounds::around(corners).unwrap_or_default();
        }
        let top = (bounds.size(Y) / 2.0 - self.floor_depth).min(0.0) - 0.01;
        let mut fit = self.centred(bounds, 0, 0.0);
        fit.offset[Y] = top - bounds.max[Y];
        Fit { upside_down, ..fit }
    }

    /// A pillar on its front must not push it out of line with the first wall.
    fn wall(&self, model: &Triangles) -> Fit {
        let mut fit = self.standing(model, main_bounds(model, Y));
        let back = model.bounds().placed(self.wall.quarter_turns, self.wall.offset).min[Z];
        if fit.quarter_turns == self.wall.quarter_turns
            && self.wall_back.is_some_and(|first| self.correction(first - back) == 0.0)
        {
            fit.offset[Z] = self.wall.offset[Z];
        }
        fit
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
        let is_before = |corners: &&[Point; 3]| corners.iter().all(|it| it[Z] > main.centre(Z));
        let is_behind = |corners: &&[Point; 3]| corners.iter().all(|it| it[Z] < main.centre(Z));
        let before = along_x.0.iter().filter(is_before).count();
        let behind = along_x.0.iter().filter(is_behind).count();
        let faces_back = if net_area.abs() > main.size(X) * main.size(Y) / 4.0 {
            // It has only a front.
            net_area < 0.0
        } else if pivots_within {
            false
        } else if ornament_side != 0.0 {
            ornament_side < 0.0
        } else if before.max(behind) > 3 * before.min(behind) {
            // The side with the stones has the most triangles.
            behind > before
        } else {
            // A closed wall that pivots on one face has its back there.
            main.centre(Z) < 0.0
        };
        if faces_back {
            turns += 2;
        }
        let mut fit = self.centred(unturned, turns, whole.min[Y]);
        // A broken or sloping wall spans its cell only at its foot.
        if whole.size(X) < self.grid.cell_size * (1.0 + PIVOT_TOLERANCE) {
            fit.offset[X] = self.centred(model.bounds(), turns, 0.0).offset[X];
        }
        // A pillar on one side must not push it out of line with the other walls.
        if pivots_within {
            fit.offset[Z] = 0.0;
        }
        fit
    }

    fn with_arms(&self, slot: Slot, model: &Triangles) -> Fit {
        let Some(arms) = Arms::of(model) else {
            return self.centred(main_bounds(model, Y), 0, model.bounds().min[Y]);
        };
        let turns = slot.arms().and_then(|wanted| arms.sides.turns_to(wanted)).unwrap_or(0);
        self.centred(Bounds { min: arms.corner, max: arms.corner }, turns, arms.corner[Y])
    }

    fn hanging(&self, model: &Triangles) -> Fit {
        let unturned = model.bounds();
        let with_wall = unturned.placed(self.wall.quarter_turns, self.wall.offset);
        // One that shares the wall's pivot already hangs in front of it, off the ground.
        let is_high = with_wall.min[Y] > 0.0 && with_wall.centre(Y) > self.grid.wall_height / 3.0;
        if is_high && with_wall.min[Z] > self.wall_face / 2.0 {
            return self.wall.clone();
        }
        let quarter_turns = (4 - turns_to(front_of_hanging(model))) % 4;
        let bounds = unturned.placed(quarter_turns, [0.0; 3]);
        let height = hanging_height(bounds.size(Y), self.grid.wall_height);
        let offset = [
            self.correction(bounds.centre(X)),
            height - bounds.centre(Y),
            self.wall_face + self.correction(bounds.min[Z]),
        ];
        Fit { quarter_turns, offset, ..Fit::default() }
    }

    /// It leads down from where its treads are highest.
    fn stairs(&self, model: &Triangles) -> Fit {
        let bounds = model.bounds();
        let down = direction_of(descent(model, X), descent(model, Z));
        self.centred(bounds, (4 - turns_to(down)) % 4, bounds.min[Y])
    }

    fn whole(&self, slot: Slot, model: &Triangles) -> Fit {
        let bounds = model.bounds();
        let middle =
            [bounds.centre(X), bounds.min[Y] + self.grid.wall_height * WAIST, bounds.centre(Z)];
        // Rays from the middle find its walls and its floor.
        let walls = Sides::those(|side| model.ray(middle, towards(side)).is_some());
        let turns = slot.walls().and_then(|wanted| walls.turns_to(wanted)).unwrap_or(0);
        let ground = model.ray(middle, [0.0, -1.0, 0.0]).map(|drop| middle[Y] - drop);
        let mut fit = self.centred(bounds, turns, ground.unwrap_or(bounds.min[Y]));
        // Walls that stand across its edges make its bounds lopsided.
        for axis in [X, Z] {
            if fit.offset[axis].abs() < self.grid.cell_size / 8.0 {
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

/// It sticks out from its pivot, or else it is flat.
fn front_of_hanging(model: &Triangles) -> Direction {
    let bounds = model.bounds();
    let lean = |axis| bounds.centre(axis) / bounds.size(axis).max(f32::EPSILON);
    let axis = if lean(X).abs() > lean(Z).abs() { X } else { Z };
    let outwards = direction_of(lean(X), lean(Z));
    // A thing that pivots on itself has its bulk there, and a thin bracket towards the wall.
    let bulk = model.centre_of_area(axis) / bounds.centre(axis);
    if (0.15..0.45).contains(&lean(axis).abs()) && bulk < 0.6 {
        outwards.opposite()
    } else if lean(axis).abs() > 0.2 {
        outwards
    } else {
        direction_of(bounds.size(Z), bounds.size(X))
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
