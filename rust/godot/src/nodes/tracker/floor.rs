//! The floors that are painted, and where a point of the world lies among them.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use dungeon_core::Result;
use dungeon_core::analysis::districts::Districts;
use dungeon_core::dungeon::CellPoint;
use godot::prelude::*;

use crate::nodes::cell_space::CellSpace;
use crate::nodes::locate::{cell_point_at, to_local};
use crate::result::{GeneratedDungeon, Level};

/// How far below a floor a point may be and still lie on it, as a part of the drop to the next.
/// A body on a flight of stairs must pass the farther of two marks, so that it does not flicker.
/// Coming up it must almost arrive, which no jump under a ceiling does.
const SAG_OF_A_POINT: f32 = 0.1;
const SAG_WHEN_LEAVING: f32 = 0.25;
const SAG_WHEN_ARRIVING: f32 = 0.05;

pub struct Floor {
    pub level: Level,
    pub space: CellSpace,
    ground: f32,
    dungeon: OnceCell<Gd<GeneratedDungeon>>,
    districts: OnceCell<Districts>,
    pixels: OnceCell<Vec<u8>>,
}

impl Floor {
    pub fn new(level: Level, space: CellSpace) -> Result<Rc<Self>> {
        let ground = if space.builds_towers { space.ground()? } else { 0.0 };
        Ok(Rc::new(Self {
            level,
            space,
            ground,
            dungeon: OnceCell::new(),
            districts: OnceCell::new(),
            pixels: OnceCell::new(),
        }))
    }

    pub fn index(&self) -> i32 {
        self.level.floor_index
    }

    /// The builder's own object, if the floor is the builder's.
    pub fn dungeon(&self, builder: Option<Gd<Node>>) -> Gd<GeneratedDungeon> {
        let dungeon = self.dungeon.get_or_init(|| {
            if let Some(mut builder) = builder
                && let Ok(known) = builder
                    .call("get_dungeon", vslice![self.index()])
                    .try_to::<Gd<GeneratedDungeon>>()
                && Arc::ptr_eq(&known.bind().level.dungeon, &self.level.dungeon)
            {
                return known;
            }
            GeneratedDungeon::new(self.level.clone())
        });
        dungeon.clone()
    }

    /// Whether it is still there once a newer floor has been painted.
    pub fn stays_beside(&self, newer: &Self) -> bool {
        let Some(stack) = self.space.stack else { return false };
        self.space.is_alive()
            && self.space.target == newer.space.target
            && newer.level.is_stacked_with(newer.space.stack, stack, self.index())
    }

    /// How far above the entrance its lowest floor lies, for a point that is local to the target.
    fn bottom_at(&self, point: Vector3) -> Result<f32> {
        let lowest = self.level.map.heights.range.lowest as f32 * self.space.step();
        let Some(flight) = self.level.roles.flight_down.filter(|_| lowest < 0.0) else {
            return Ok(lowest);
        };
        // A body leaves the floor as it starts down the flight, however deep other rooms lie.
        let cell = cell_point_at(&self.space, point, self.level.size())?.cell;
        Ok(if flight.strip().contains(cell) { 0.0 } else { lowest })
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
    pub fn is_3d(&self) -> bool {
        self.0.first().is_some_and(|top| top.space.is_3d)
    }

    pub fn get(&self, index: i64) -> Option<&Rc<Floor>> {
        self.0.iter().find(|floor| index == floor.index().into())
    }

    /// For a point of the world, which is that of a body if it was on the floor `before`. There
    /// must be a floor.
    pub fn locate(&self, point: Vector3, before: Option<i32>) -> Result<(Rc<Floor>, CellPoint)> {
        let local = to_local(&self.0[0].space, point)?;
        // The highest floor that the point is not too far below, or else the lowest.
        let mut floor = &self.0[0];
        for below in &self.0[1..] {
            let sag = match before {
                None => SAG_OF_A_POINT,
                Some(before) if before <= floor.index() => SAG_WHEN_LEAVING,
                Some(_) => SAG_WHEN_ARRIVING,
            };
            // A stack may lack the floors between two.
            let storey_height =
                (floor.ground - below.ground) / (below.index() - floor.index()) as f32;
            let bottom = floor.bottom_at(local)?;
            let top_below = below.level.map.heights.range.highest as f32 * below.space.step();
            if local.y >= floor.ground + bottom - sag * (storey_height + bottom - top_below) {
                break;
            }
            floor = below;
        }
        Ok((floor.clone(), cell_point_at(&floor.space, local, floor.level.size())?))
    }
}
