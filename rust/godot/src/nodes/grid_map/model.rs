//! Sets a level's grid map cells, a block at a time.

use std::collections::HashMap;
use std::ops::Range;

use dungeon_core::Result;
use dungeon_core::grid::{CellSet, Pos, Rect};
use dungeon_core::paint::neighbour_mask;
use dungeon_core::paint::wall_piece::WallPiece;
use godot::classes::GridMap;
use godot::prelude::*;

use super::grid_map_painter::DungeonGridMapPainter;
use super::painter::{cells_left_to_scenes, placed_area, saved_area};
use super::stage::turns_from_south;
use super::work::{Work, blocks};
use crate::property::{Loose, Target};
use crate::result::Level;

/// The default side of the cubes in which a grid map draws.
const OCTANT: i32 = 8;
/// A grid map's orientation index for each quarter turn clockwise from above.
const ORIENTATIONS: [i32; 4] = [0, 22, 10, 16];

pub struct Items {
    pub floor: Option<i32>,
    pub wall: Option<i32>,
    /// In the order of [`WallPiece`].
    pub pieces: [Option<i32>; 7],
    pub corridor: Option<i32>,
    pub door: Option<i32>,
    pub ceiling: Option<i32>,
    pub stairs_down: Option<i32>,
    pub stairs_up: Option<i32>,
    pub wall_height: i32,
    pub mesh_turns: u8,
}

/// A box of cells.
#[derive(Clone, Copy)]
struct Storey {
    area: Rect,
    y: i32,
    height: i32,
}

/// An item and its orientation.
type Piece = Option<(i32, i32)>;

/// The level as items.
struct Model {
    level: Level,
    items: Items,
    storey: Storey,
    /// For each neighbour mask of the floor.
    walls: Vec<Piece>,
    /// Door frames and stairs, with what stands above each.
    fixtures: HashMap<Pos, (Piece, Piece)>,
    has_fixture: CellSet,
    left_to_scenes: Option<CellSet>,
}

pub struct GridMapWork {
    painter: Target<DungeonGridMapPainter>,
    model: Option<Model>,
    grid_map: Target<GridMap>,
    old_grid_map: Target<GridMap>,
    /// The other floors of a stack.
    kept: Vec<Storey>,
    /// The parts of the last level that this one does not cover, then this one's blocks.
    stale: Vec<Storey>,
    fresh: Vec<Rect>,
    /// Whether the grid map may hold cells where this level has none.
    must_erase: bool,
}

impl GridMapWork {
    pub fn new(painter: &Gd<DungeonGridMapPainter>, level: Option<&Level>) -> Result<Self> {
        let fields = painter.bind();
        let model = level.map(|level| Model::new(&fields, level)).transpose()?;
        let is_same_map = fields.painted_grid_map.get() == fields.grid_map.get();
        let new = model.as_ref().map(|model| model.storey).filter(|_| is_same_map);
        let stacks =
            fields.stack_floors && level.is_some_and(|level| level.seed == fields.painted_seed);

        let old = fields.painted_boxes.as_slice().as_chunks().0.iter().map(Storey::from_saved);
        let is_other_floor = |old: &Storey| {
            stacks
                && new.is_some_and(|new| old.y >= new.y + new.height || new.y >= old.y + old.height)
        };
        let (kept, old): (Vec<Storey>, Vec<Storey>) = old.partition(is_other_floor);
        let stale = (old.iter())
            .flat_map(|old| {
                blocks::<OCTANT>(old.area).into_iter().map(|area| Storey { area, ..*old })
            })
            .filter(|block| !new.is_some_and(|new| new.encloses(block)));
        let has_cells = |grid_map: Gd<GridMap>| {
            !fields.painted_boxes.is_empty() || !grid_map.get_used_cells().is_empty()
        };
        Ok(Self {
            painter: Target::to(Some(painter)),
            grid_map: fields.grid_map.clone(),
            old_grid_map: fields.painted_grid_map.clone(),
            kept,
            stale: stale.collect(),
            fresh: model.as_ref().map_or(Vec::new(), |model| blocks::<OCTANT>(model.storey.area)),
            must_erase: fields.grid_map.get().is_some_and(has_cells),
            model,
        })
    }

    /// Once the last level is gone, the painter owns only this one's box, and the kept floors.
    fn note_boxes(&self) {
        let Some(mut painter) = self.painter.get() else { return };
        let mut fields = painter.bind_mut();
        let storeys = self.kept.iter().chain(self.model.iter().map(|model| &model.storey));
        fields.painted_boxes = storeys.flat_map(|storey| storey.to_saved()).collect();
        fields.painted_seed = self.model.as_ref().map_or(0, |model| model.level.seed);
        fields.painted_grid_map = self.grid_map.clone();
    }
}

impl Work for GridMapWork {
    fn units(&self) -> usize {
        self.stale.len() + self.fresh.len()
    }

    fn run(&mut self, units: Range<usize>) -> Result<()> {
        let stale_count = self.stale.len();
        if let Some(mut grid_map) = self.old_grid_map.get() {
            for block in &self.stale[units.start.min(stale_count)..units.end.min(stale_count)] {
                block
                    .cells()
                    .for_each(|cell| grid_map.set_cell_item(cell, GridMap::INVALID_CELL_ITEM));
            }
        }
        if units.end < stale_count {
            return Ok(());
        }
        self.note_boxes();
        let Some(model) = &self.model else { return Ok(()) };
        let mut grid_map = self.grid_map.require("grid_map")?;
        let Storey { area, y, height } = model.storey;
        for at in self.fresh[units.start.saturating_sub(stale_count)..units.end - stale_count]
            .iter()
            .flat_map(|block| block.cells())
        {
            let [ground, above, ceiling] = model.column(at - area.origin());
            for rise in 0..height {
                let piece = if rise == 0 {
                    ground
                } else if rise < model.items.wall_height {
                    above
                } else {
                    ceiling
                };
                let cell = Vector3i::new(at.x, y + rise, at.y);
                match piece {
                    Some((item, orientation)) => {
                        grid_map.set_cell_item_ex(cell, item).orientation(orientation).done()
                    }
                    None if self.must_erase => {
                        grid_map.set_cell_item(cell, GridMap::INVALID_CELL_ITEM)
                    }
                    None => {}
                }
            }
        }
        Ok(())
    }

    /// A grid map builds its meshes and bodies at the end of the frame, and cannot be asked sooner.
    fn deferred_share(&self) -> f64 {
        0.9
    }
}

impl Storey {
    fn from_saved(&[x, y, z, width, height, depth]: &[i32; 6]) -> Self {
        let area = saved_area(Rect2i::from_components(x, z, width, depth));
        Self { area, y: y.clamp(i16::MIN.into(), i16::MAX.into()), height: height.clamp(0, 17) }
    }

    fn to_saved(self) -> [i32; 6] {
        [self.area.x, self.y, self.area.y, self.area.width, self.height, self.area.height]
    }

    fn encloses(&self, other: &Self) -> bool {
        self.area.encloses(other.area)
            && self.y <= other.y
            && other.y + other.height <= self.y + self.height
    }

    fn cells(&self) -> impl Iterator<Item = Vector3i> {
        self.area.cells().flat_map(|at| {
            (self.y..self.y + self.height).map(move |y| Vector3i::new(at.x, y, at.y))
        })
    }
}

impl Model {
    fn new(painter: &DungeonGridMapPainter, level: &Level) -> Result<Self> {
        let (items, origin) = (painter.items()?, painter.origin_of(level.floor_index)?);
        let area = placed_area(Vector2i::new(origin.x, origin.z), level.size())?;
        let storey = Storey {
            area,
            y: origin.y,
            height: items.wall_height + i32::from(items.ceiling.is_some()),
        };
        let turned = |item: Option<i32>, turns: u8| {
            Some((item?, ORIENTATIONS[usize::from(turns + 4 - items.mesh_turns) % 4]))
        };
        let wall = |mask: u8| {
            let (piece, turns) = WallPiece::facing(mask);
            turned(items.pieces[piece as usize], turns).or(unturned(items.wall))
        };

        let mut fixtures = HashMap::new();
        for door in items.door.map(|_| level.map.doors(1)).unwrap_or_default() {
            fixtures.insert(
                door.cells.origin(),
                (turned(items.door, turns_from_south(door.facing)), unturned(items.wall)),
            );
        }
        for (stairs, item) in
            [(level.roles.stairs_up, items.stairs_up), (level.roles.stairs_down, items.stairs_down)]
        {
            fixtures.extend(
                stairs.filter(|_| item.is_some()).map(|cell| (cell, (turned(item, 0), None))),
            );
        }
        Ok(Self {
            level: level.clone(),
            storey,
            walls: (0..=255).map(wall).collect(),
            has_fixture: CellSet::from_cells(level.size(), fixtures.keys().copied()),
            fixtures,
            left_to_scenes: cells_left_to_scenes(level),
            items,
        })
    }

    /// What a cell of the level has on the ground, above that, and as its ceiling.
    #[inline]
    fn column(&self, at: Pos) -> [Piece; 3] {
        let (map, items) = (&self.level.map, &self.items);
        let index = map.size().index(at);
        if self.left_to_scenes.as_ref().is_some_and(|cells| cells.get(index)) {
            return [None; 3];
        }
        if !map.floor.get(index) {
            let wall = self
                .level
                .walls
                .get(index)
                .then(|| self.walls[usize::from(neighbour_mask(&map.floor, at))])
                .flatten();
            return [wall, wall, None];
        }
        if self.has_fixture.get(index) {
            let (ground, above) = self.fixtures[&at];
            return [
                ground,
                above,
                unturned(items.ceiling.filter(|_| Some(at) != self.level.roles.stairs_up)),
            ];
        }
        let corridor = items.corridor.filter(|_| map.room_at_index(index).is_none());
        [unturned(corridor.or(items.floor)), None, unturned(items.ceiling)]
    }
}

fn unturned(item: Option<i32>) -> Piece {
    Some((item?, 0))
}
