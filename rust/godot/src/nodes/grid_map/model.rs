//! A level as the items of a grid map.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Arc;

use dungeon_core::Result;
use dungeon_core::grid::{CellSet, Pos, Rect};
use dungeon_core::model::Footing;
use dungeon_core::paint::Theme;
use dungeon_core::paint::blocks::{Block, Blocks};
use dungeon_core::paint::wall_piece::WallPiece;
use godot::classes::GridMap;
use godot::prelude::*;

use super::fixtures::{Fixtures, add_doors, add_stairs};
use super::items::{Items, Piece, unturned};
use crate::nodes::cell_space::turns_from_south;
use crate::nodes::cell_work::{Picture, Surface};
use crate::nodes::claim::{Claim, placed_area};
use crate::nodes::feature_looks::unseen_obstacles;
use crate::nodes::painter::{cells_left_out, scene_rooms};
use crate::result::Level;

pub struct Model {
    level: Level,
    items: Items,
    blocks: Blocks,
    /// A sheet looks the same in all its layers.
    sheets: Vec<Claim>,
    /// For each mask of open neighbours.
    walls: Vec<Piece>,
    fixtures: Fixtures,
    has_fixture: CellSet,
    /// The grid map's height of layer 0.
    ground: i32,
    pub warnings: Vec<String>,
}

impl Model {
    /// The next floor lies `spacing` layers away.
    pub fn new(
        level: &Level,
        items: Items,
        grid_map: &Gd<GridMap>,
        origin: Vector3i,
        spacing: i32,
        theme: &Theme,
    ) -> Result<Self> {
        let area = placed_area(Vector2i::new(origin.x, origin.z), level.size())?;
        let wall = |mask: u8| {
            let (piece, turns) = WallPiece::facing(mask);
            items.turned(items.pieces[piece as usize], turns).or(unturned(items.wall))
        };
        let blocks = Blocks::new(&level.map, items.wall_height);
        let mut fixtures = Fixtures::new();
        add_doors(level, &items, &blocks, &mut fixtures);
        add_stairs(level, &items, &blocks, spacing, &mut fixtures)?;
        let mut model = Self {
            level: level.clone(),
            blocks,
            sheets: Vec::new(),
            walls: (0..=255).map(wall).collect(),
            has_fixture: CellSet::from_cells(level.size(), fixtures.keys().map(|&(cell, _)| cell)),
            fixtures,
            ground: origin.y,
            warnings: Vec::new(),
            items,
        };

        let left_out = cells_left_out(level, theme);
        let mut layers =
            if level.map.heights.is_flat() { model.flat_layers() } else { model.uneven_layers() };
        for (&(cell, layer), piece) in &model.fixtures {
            let cells = layers.entry(layer).or_insert_with(|| CellSet::new(level.size()));
            if piece.is_some() { cells.insert(cell) } else { cells.remove(cell) }
        }
        layers =
            layers.into_iter().map(|(layer, cells)| (layer, cells.without(&left_out))).collect();
        if !level.map.heights.is_flat() {
            model.add_walls_beside_scenes(theme, &mut layers);
        }
        // The layers between the floor and the ceiling differ only by heights and by flights.
        let has_flights = model.items.flight.is_some() && level.roles.flight_up.is_some();
        let is_even = level.map.heights.is_flat() && !has_flights;
        let alike = if is_even { 1..model.items.wall_height } else { 0..0 };
        for (layer, cells) in layers {
            let end = if alike.contains(&layer) { alike.end } else { layer + 1 };
            if layer == alike.start || !alike.contains(&layer) {
                model.sheets.push(Claim {
                    target: grid_map.instance_id(),
                    area,
                    heights: origin.y + layer..origin.y + end,
                    cells: Some(Arc::new(cells)),
                    floor_index: level.floor_index,
                });
            }
        }

        let Items { floor, features, .. } = &model.items;
        let has_look = |feature: usize| floor.is_none() || features[feature].is_some();
        let remedy = "add it to feature_items, or name an item after it";
        model.warnings = unseen_obstacles(level, &left_out, has_look, remedy);
        Ok(model)
    }

    /// None where no feature with a look lies.
    #[inline]
    fn feature_piece(&self, at: Pos) -> Option<Piece> {
        let features = self.level.map.features.as_ref()?;
        let kind = features.kind_at(at)?;
        let item = self.items.features[kind]?;
        Some(match features.kinds[kind].footing {
            Footing::Bridge => self.items.turned(item, self.level.bridge_runs_along_row(at).into()),
            Footing::Walkable | Footing::Blocked => unturned(item),
        })
    }

    /// The cells with a piece in each layer, but for the fixtures. This is the fast path, which takes
    /// whole sets of cells at once.
    fn flat_layers(&self) -> BTreeMap<i32, CellSet> {
        let Self { level, items, .. } = self;
        let has_walls = self.walls.iter().any(Option::is_some);
        let walls = if has_walls { level.walls.clone() } else { CellSet::new(level.size()) };
        let mut ground = walls.clone();
        if items.floor.or(items.corridor).is_some() {
            ground = ground.with(&level.map.floor);
        }
        for cell in level.map.features.iter().flat_map(|features| features.covered.cells()) {
            match self.feature_piece(cell) {
                Some(Some(_)) => ground.insert(cell),
                Some(None) => ground.remove(cell),
                None => {}
            }
        }
        let mut layers = BTreeMap::from([(0, ground)]);
        layers.extend((1..items.wall_height).map(|layer| (layer, walls.clone())));
        if items.ceiling.is_some() {
            layers.insert(items.wall_height, level.map.floor.clone());
        }
        layers
    }

    /// The same for any level, cell by cell.
    fn uneven_layers(&self) -> BTreeMap<i32, CellSet> {
        let level = &self.level;
        let mut layers = BTreeMap::new();
        // With no ceiling, only the wall above a door has a gap to close.
        let doors = level.frames().flat_map(|door| door.cells.cells());
        let doors = CellSet::from_cells(level.size(), doors.chain(level.map.gate_cells(|_| true)));
        for cell in level.map.floor.cells().chain(level.walls.cells()) {
            let mut own = self.blocks.layers(cell);
            if self.items.ceiling.is_none()
                && level.map.floor.contains(cell)
                && !doors.contains(cell)
            {
                own = self.blocks.open_layers(cell);
            }
            for layer in own.filter(|&layer| self.plain_piece(cell, layer).is_some()) {
                layers.entry(layer).or_insert_with(|| CellSet::new(level.size())).insert(cell);
            }
        }
        layers
    }

    /// A scene's wall is one row high at its own floor. A corridor or a room on its other side may lie
    /// higher or lower, and needs the rest.
    fn add_walls_beside_scenes(&self, theme: &Theme, layers: &mut BTreeMap<i32, CellSet>) {
        let level = &self.level;
        let of_scenes = scene_rooms(level).cells;
        let own_cells = theme.cells(level);
        let mut covered: HashMap<Pos, Vec<Range<i32>>> = HashMap::new();
        for placed in &level.map.templates {
            if !of_scenes.contains(level.map.rooms[placed.room].anchor) {
                continue;
            }
            let floor = level.map.heights.room_floor(placed.room);
            for cell in placed.cells().filter(|&cell| level.walls.contains(cell)) {
                covered.entry(cell).or_default().push(floor..floor + self.items.wall_height);
            }
        }
        for (cell, covered) in covered {
            if own_cells.as_ref().is_some_and(|own| !own.contains(cell)) {
                continue;
            }
            let beyond = self.blocks.neighbours(cell).filter(|&next| !of_scenes.contains(next));
            for layer in beyond.flat_map(|next| self.blocks.open_layers(next)) {
                if !covered.iter().any(|scene| scene.contains(&layer)) {
                    layers.entry(layer).or_insert_with(|| CellSet::new(level.size())).insert(cell);
                }
            }
        }
    }

    #[inline]
    fn plain_piece(&self, at: Pos, layer: i32) -> Piece {
        let map = &self.level.map;
        let items = &self.items;
        match self.blocks.block(at, layer) {
            Block::Wall(mask) => self.walls[usize::from(mask)],
            Block::Air => None,
            Block::Ceiling => unturned(items.ceiling),
            Block::Ground => match map.heights.way_up(at) {
                Some(up) => items.turned(items.steps, turns_from_south(up.opposite())),
                None => self.feature_piece(at).unwrap_or_else(|| {
                    unturned(items.corridor.filter(|_| map.room_at(at).is_none()).or(items.floor))
                }),
            },
        }
    }
}

impl Picture for Model {
    type Surface = GridMap;

    fn sheets(&self) -> Vec<(&'static str, Claim)> {
        self.sheets.iter().map(|claim| ("grid_map", claim.clone())).collect()
    }

    #[inline]
    fn look(&mut self, sheet: usize, at: Pos) -> Piece {
        let layer = self.sheets[sheet].heights.start - self.ground;
        if self.has_fixture.contains(at)
            && let Some(&piece) = self.fixtures.get(&(at, layer))
        {
            return piece;
        }
        self.plain_piece(at, layer)
    }
}

impl Surface for GridMap {
    const BLOCK: i32 = 8;
    /// It builds its meshes and bodies at the end of the frame, and cannot be asked sooner.
    const DEFERRED_SHARE: f64 = 0.9;
    const DATA: &str = "data";
    type Look = (i32, i32);

    #[inline]
    fn put(this: &mut Gd<Self>, at: Pos, height: i32, look: Piece) {
        let (item, orientation) = look.unwrap_or((Self::INVALID_CELL_ITEM, 0));
        this.set_cell_item_ex(Vector3i::new(at.x, height, at.y), item)
            .orientation(orientation)
            .done();
    }

    fn may_have_cells(this: &Gd<Self>, _area: Rect) -> bool {
        !this.get_used_cells().is_empty()
    }

    fn settle(_this: &mut Gd<Self>) {}

    /// Each cell has three numbers: x and y, z, and the item with its orientation.
    fn for_each_cell(this: &Gd<Self>, visit: &mut dyn FnMut(Pos, i32, &[u8])) {
        let data = this.get(Self::DATA).try_to::<VarDictionary>().unwrap_or_default();
        let cells: PackedInt32Array = data.get_or_nil("cells").try_to().unwrap_or_default();
        for &[xy, z, item] in cells.as_slice().as_chunks().0 {
            let x = i32::from(xy as i16);
            let z = i32::from(z as i16);
            visit(Pos::new(x, z), xy >> 16, [xy, z, item].map(i32::to_le_bytes).as_flattened());
        }
    }
}
