//! The floors that are painted, and where a point of the world lies among them.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use dungeon_core::Result;
use dungeon_core::analysis::districts::Districts;
use dungeon_core::dungeon::Spot;
use godot::prelude::*;

use crate::nodes::cell_space::CellSpace;
use crate::nodes::locate::{spot_of, to_local};
use crate::result::{GeneratedDungeon, Level};

/// How far below a floor a point may be and still lie on it, as a part of the drop to the next.
/// A body on a flight of stairs must pass the farther of two marks, so that it does not flicker.
/// Coming up it must almost arrive, which no jump under a ceiling does.
const SAG_OF_A_POINT: f32 = 0.1;
const SAG_WHEN_LEAVING: f32 = 0.25;
const SAG_WHEN_ARRIVING: f32 = 0.05;

pub struct Floor {
    pub level: Level,
    pub stage: CellSpace,
    ground: f32,
    dungeon: OnceCell<Gd<GeneratedDungeon>>,
    districts: OnceCell<Districts>,
    pixels: OnceCell<Vec<u8>>,
}

impl Floor {
    pub fn new(level: Level, stage: CellSpace) -> Result<Rc<Self>> {
        let ground = if stage.builds_towers { stage.ground()? } else { 0.0 };
        let (dungeon, districts, pixels) = Default::default();
        Ok(Rc::new(Self { level, stage, ground, dungeon, districts, pixels }))
    }

    pub fn index(&self) -> i32 {
        self.level.floor_index
    }

    /// The builder's own object, if the floor is the builder's.
    pub fn dungeon(&self, builder: Option<Gd<Node>>) -> Gd<GeneratedDungeon> {
        let is_same =
            |it: &Gd<GeneratedDungeon>| Arc::ptr_eq(&it.bind().level.dungeon, &self.level.dungeon);
        let find = || {
            let known = builder
                .and_then(|mut it| it.call("get_dungeon", vslice![self.index()]).try_to().ok());
            known.filter(is_same).unwrap_or_else(|| GeneratedDungeon::new(self.level.clone()))
        };
        self.dungeon.get_or_init(find).clone()
    }

    pub fn districts(&self) -> &Districts {
        self.districts.get_or_init(|| Districts::new(&self.level.map, self.level.movement))
    }

    pub fn pixels(&self) -> &[u8] {
        self.pixels.get_or_init(|| self.level.to_pixels(None))
    }
}

/// From the top. All share one target.
#[derive(Clone, Default)]
pub struct Floors(pub Rc<[Rc<Floor>]>);

impl Floors {
    pub fn get(&self, index: i64) -> Option<&Rc<Floor>> {
        self.0.iter().find(|floor| index == floor.index().into())
    }

    /// For a point of the world, which is that of a body if it was on the floor `before`. There
    /// must be a floor.
    pub fn locate(&self, point: Vector3, before: Option<i32>) -> Result<(Rc<Floor>, Spot)> {
        let local = to_local(&self.0[0].stage, point)?;
        let holds_it = |pair: &&[Rc<Floor>]| {
            let sag = match before {
                None => SAG_OF_A_POINT,
                Some(before) if before <= pair[0].index() => SAG_WHEN_LEAVING,
                Some(_) => SAG_WHEN_ARRIVING,
            };
            let drop =
                (pair[0].ground - pair[1].ground) / (pair[1].index() - pair[0].index()) as f32;
            local.y >= pair[0].ground - sag * drop
        };
        let floor = self.0.windows(2).find(holds_it).map_or(&self.0[self.0.len() - 1], |it| &it[0]);
        Ok((floor.clone(), spot_of(&floor.stage, local, floor.level.size())?))
    }
}
