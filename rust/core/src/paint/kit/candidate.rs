//! Tells from a model's name and shape which piece of a kit it is.

use super::cell::Sides;
use super::fit::Fitter;
use super::gauge::Gauge;
use super::sections::{WAIST, main_bounds, part_between, slab_bounds};
use super::shapes::{Arms, is_level, open_share, rise_of, surface_heights};
use super::sizing::longer_side;
use super::slot::Slot;
use super::words::{self, Words};
use crate::grid::triangles::{Bounds, Triangles, X, Y, Z, clipped, towards};

/// The share of a wall that may be cracks between its stones.
const CRACKS: f32 = 0.02;

/// Why a model is in no list, as the end of a sentence.
pub type Refusal = String;

pub struct Candidate {
    pub(super) name: String,
    pub(super) words: Words,
    pub(super) model: Triangles,
    /// Its meshes, of which one may be a door's leaf.
    parts: Vec<Triangles>,
    whole: Bounds,
    main: Bounds,
}

impl Candidate {
    pub fn new(name: &str, parts: Vec<Triangles>) -> Self {
        let model = Triangles(parts.iter().flat_map(|part| part.0.iter().copied()).collect());
        let whole = model.bounds();
        let main = main_bounds(&model, Y);
        Self { name: name.into(), words: Words::of(name), model, parts, whole, main }
    }

    pub(super) fn length(&self) -> f32 {
        longer_side(self.main)
    }

    fn thickness(&self) -> f32 {
        self.main.size(X).min(self.main.size(Z))
    }

    fn is_upright_slab(&self) -> bool {
        self.thickness() < self.length() * 0.45 && self.whole.size(Y) > self.length() * 0.3
    }

    pub(super) fn is_closed_wall(&self) -> bool {
        self.is_upright_slab() && open_share(&self.along_x(&self.model)) <= CRACKS
    }

    pub(super) fn is_tile(&self) -> bool {
        let slab = slab_bounds(&self.model);
        let side = longer_side(slab);
        slab.size(X).min(slab.size(Z)) > side * 0.9 && self.whole.size(Y) < side * 0.3
    }

    pub(super) fn is_level_tile(&self) -> bool {
        let slab = slab_bounds(&self.model);
        self.is_tile() && is_level(&self.model, slab, longer_side(slab) * 0.06)
    }

    pub(super) fn is_post(&self) -> bool {
        self.words.has(words::POST)
            && self.thickness() > self.length() * 0.6
            && self.whole.size(Y) > longer_side(self.whole) * 1.7
            && Arms::of(&self.model).is_none()
    }

    /// It has a way through under a lintel, once its leaf is gone.
    pub(super) fn is_doorway(&self) -> bool {
        if !self.words.has(words::DOORWAY) || !self.is_upright_slab() {
            return false;
        }
        let wall_height = self.whole.size(Y);
        let gauge = Gauge { cell_size: self.length(), wall_height, ..Gauge::default() };
        let parts = self.parts.iter().map(|part| self.along_x(part));
        let frame = parts.filter(|part| !gauge.blocks_doorway(part)).flat_map(|part| part.0);
        let frame = Triangles(frame.collect());
        let middle = [0.0, wall_height * WAIST, 0.0];
        frame.ray(middle, [0.0, 1.0, 0.0]).is_some_and(|up| up > wall_height * 0.2)
    }

    /// Some of its triangles, as they lie if it stands on the origin and runs along X.
    fn along_x(&self, part: &Triangles) -> Triangles {
        let to_origin = [-self.main.centre(X), -self.whole.min[Y], -self.main.centre(Z)];
        let turns = u8::from(self.main.size(Z) > self.main.size(X));
        part.placed(0, to_origin).placed(turns, [0.0; 3])
    }

    /// The list that it belongs in, if it also has the size for that.
    pub(super) fn slot(&self, fitter: &Fitter) -> Result<Slot, Refusal> {
        let slot = self.kind(fitter)?;
        match fitter.fit(slot, &self.model).size.mismatches.into_iter().next() {
            Some(mismatch) => Err(mismatch),
            None => Ok(slot),
        }
    }

    fn kind(&self, fitter: &Fitter) -> Result<Slot, Refusal> {
        let has = |words| self.words.has(words);
        let cells = self.length() / fitter.grid.cell_size;
        if self.model.0.is_empty() {
            Err("has no mesh".into())
        } else if has(words::STAIRS) {
            self.stairs(fitter)
        } else if has(words::CORRIDOR) && !self.is_tile() && !self.is_upright_slab() {
            self.corridor(fitter)
        } else if has(words::RAILING) {
            let is_straight =
                self.whole.size(X).min(self.whole.size(Z)) < longer_side(self.whole) * 0.45;
            if is_straight { Ok(Slot::Railing) } else { Err("is not a straight railing".into()) }
        } else if self.is_doorway() {
            Ok(if cells > 1.5 { Slot::WideDoorway } else { Slot::Doorway })
        } else if self.is_post() {
            Ok(Slot::Post)
        } else if has(words::HANGING) && !(has(words::WALL) && self.fills_a_wall(fitter)) {
            let is_small = cells < 1.0 && self.whole.size(Y) < fitter.grid.wall_height;
            if is_small { Ok(Slot::Hanging) } else { Err("is too large to hang on a wall".into()) }
        } else if has(words::WALL) || has(&["corner"]) && !has(words::FLOOR) {
            self.wall(fitter)
        } else if has(words::CEILING) {
            Ok(Slot::Ceiling)
        } else if has(words::FLOOR) && self.is_tile() {
            Ok(if has(words::CORRIDOR) { Slot::CorridorFloor } else { Slot::Floor })
        } else if has(words::FLOOR) {
            Err("is not a flat, square tile".into())
        } else if has(words::DOORWAY) {
            Err("has no way through; a door's leaf belongs in a spawner's door_scene".into())
        } else {
            Err("is not named or shaped like a piece of a kit".into())
        }
    }

    fn fills_a_wall(&self, fitter: &Fitter) -> bool {
        self.is_closed_wall() && fitter.fit(Slot::Wall, &self.model).size.mismatches.is_empty()
    }

    fn wall(&self, fitter: &Fitter) -> Result<Slot, Refusal> {
        let waist = self.whole.min[Y] + self.whole.size(Y) * WAIST;
        let section = part_between(&self.model, Y, [waist, waist]).unwrap_or(self.main);
        if section.size(X).min(section.size(Z)) > longer_side(section) * 0.5 {
            return self.joint();
        }
        let grid = fitter.grid;
        let walls = self.length() * grid.wall_columns as f32 / grid.cell_size;
        if open_share(&self.along_x(&self.model)) > CRACKS {
            Err("can be seen through, and there is nothing behind a wall".into())
        } else if (0.45..0.58).contains(&walls) && grid.wall_columns == 1 {
            Ok(Slot::HalfWall)
        } else if !(0.95..1.15).contains(&walls) || self.words.has(words::HALF) {
            Err(format!("is {:.2} long, unlike the plain wall", self.length()))
        } else if self.words.has(words::TOP) {
            Ok(Slot::TopWall)
        } else if self.words.has(words::MIDDLE) {
            Ok(Slot::MiddleWall)
        } else {
            Ok(Slot::Wall)
        }
    }

    fn joint(&self) -> Result<Slot, Refusal> {
        let refusal = || "is not a straight wall, a corner or a T".to_string();
        let arms = Arms::of(&self.model).ok_or_else(refusal)?;
        let matches = |slot: &Slot| slot.arms().and_then(|it| arms.sides.turns_to(it)).is_some();
        let slot = [Slot::WallCorner, Slot::WallJunction].into_iter().find(matches);
        let centred = self.model.placed(0, arms.corner.map(|it| -it));
        for side in arms.sides.iter() {
            // The outer half of the arm, turned to run along X.
            let turned = centred.placed(4 - side as u8, [0.0; 3]);
            let mut arm = Triangles::default();
            for triangle in &turned.0 {
                let part = clipped(triangle, X, [arms.length / 2.0, arms.length]);
                arm.0.extend((2..part.len()).map(|it| [part[0], part[it - 1], part[it]]));
            }
            if open_share(&arm) > CRACKS {
                return Err("can be seen through, and there is nothing behind a wall".into());
            }
        }
        slot.ok_or_else(refusal)
    }

    fn stairs(&self, fitter: &Fitter) -> Result<Slot, Refusal> {
        let turns = fitter.fit(Slot::Stairs, &self.model).quarter_turns;
        let model = self.model.placed(turns, [0.0; 3]);
        let cells = model.bounds().size(X) / fitter.grid.cell_size;
        let rise = rise_of(&model);
        let heights: Vec<f32> = surface_heights(&model, 8).into_iter().flatten().collect();
        let descents = heights.windows(2).filter(|pair| pair[0] > pair[1] + rise / 50.0).count();
        if descents < 2 || cells < 0.35 {
            Err("is not a straight flight of a corridor's width".into())
        } else if cells > 1.5 {
            Ok(Slot::WideStairs)
        } else if rise < fitter.grid.row_height() * 0.6 {
            Ok(Slot::CorridorStairs)
        } else {
            Ok(Slot::Stairs)
        }
    }

    fn corridor(&self, fitter: &Fitter) -> Result<Slot, Refusal> {
        let waist = self.whole.min[Y] + fitter.grid.wall_height * WAIST;
        let middle = [self.whole.centre(X), waist, self.whole.centre(Z)];
        let walls = Sides::those(|side| self.model.ray(middle, towards(side)).is_some());
        Slot::with_walls(walls).map(|(slot, _)| slot).ok_or("is shut on every side".into())
    }
}
