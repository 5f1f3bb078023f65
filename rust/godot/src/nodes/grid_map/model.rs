//! A level as the items of a grid map.

use std::collections::HashMap;
use std::sync::Arc;

use dungeon_core::grid::{CellSet, Pos, Rect};
use dungeon_core::model::Footing;
use dungeon_core::paint::wall_piece::WallPiece;
use dungeon_core::paint::{Theme, neighbour_mask};
use dungeon_core::{Result, invalid};
use godot::classes::GridMap;
use godot::prelude::*;

use crate::nodes::cell_space::turns_from_south;
use crate::nodes::cell_work::{Picture, Surface};
use crate::nodes::claim::{Claim, placed_area};
use crate::nodes::feature_looks::unseen_obstacles;
use crate::nodes::painter::cells_left_out;
use crate::result::Level;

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
    /// For each of the level's features that has a look, its item or none for a hole.
    pub features: Vec<Option<Option<i32>>>,
    pub flight: Option<i32>,
    pub wall_height: i32,
    pub mesh_turns: u8,
}

impl Items {
    fn turned(&self, item: Option<i32>, turns: u8) -> Piece {
        Some((item?, ORIENTATIONS[usize::from(turns + 4 - self.mesh_turns) % 4]))
    }
}

/// An item and its orientation.
type Piece = Option<(i32, i32)>;

#[derive(Clone, Copy)]
enum Tier {
    Ground,
    /// The rest of the walls' height.
    Above,
    Ceiling,
}

pub struct Model {
    level: Level,
    items: Items,
    sheets: Vec<(Tier, Claim)>,
    /// For each neighbour mask of the floor.
    walls: Vec<Piece>,
    /// Door frames, secret doors and stairs, with what stands above each.
    fixtures: HashMap<Pos, (Piece, Piece)>,
    has_fixture: CellSet,
    /// The height of the floor, and what flights put in place of all else, by cell and height above it.
    ground: i32,
    flights: HashMap<(Pos, i32), Piece>,
    pub warnings: Vec<String>,
}

impl Model {
    pub fn new(
        level: &Level,
        items: Items,
        grid_map: &Gd<GridMap>,
        origin: Vector3i,
        theme: &Theme,
    ) -> Result<Self> {
        let area = placed_area(Vector2i::new(origin.x, origin.z), level.size())?;
        let wall = |mask: u8| {
            let (piece, turns) = WallPiece::facing(mask);
            items.turned(items.pieces[piece as usize], turns).or(unturned(items.wall))
        };

        let fixtures = fixtures(level, &items);
        let mut model = Self {
            level: level.clone(),
            sheets: Vec::new(),
            walls: (0..=255).map(wall).collect(),
            has_fixture: CellSet::from_cells(level.size(), fixtures.keys().copied()),
            fixtures,
            ground: origin.y,
            flights: flights(level, &items)?,
            warnings: Vec::new(),
            items,
        };
        let top = origin.y + model.items.wall_height;
        let left_out = cells_left_out(level, theme);
        let mut tiers = vec![(Tier::Ground, origin.y..origin.y + 1)];
        if model.flights.is_empty() {
            tiers.push((Tier::Above, origin.y + 1..top));
        } else {
            // A sheet looks the same at all its heights.
            tiers.extend((origin.y + 1..top).map(|height| (Tier::Above, height..height + 1)));
        }
        if model.items.ceiling.is_some() || !model.flights.is_empty() {
            tiers.push((Tier::Ceiling, top..top + 1));
        }
        for (tier, heights) in tiers {
            if !heights.is_empty() {
                let mut cells = model.cells_of(tier);
                for &(cell, height) in model.flights.keys() {
                    if origin.y + height == heights.start {
                        cells.insert(cell);
                    }
                }
                let cells = Some(Arc::new(cells.without(&left_out)));
                let target = grid_map.instance_id();
                let floor_index = level.floor_index;
                model.sheets.push((tier, Claim { target, area, heights, cells, floor_index }));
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

    fn cells_of(&self, tier: Tier) -> CellSet {
        let Self { level, items, .. } = self;
        if let Tier::Ceiling = tier {
            return if items.ceiling.is_some() {
                level.map.floor.clone()
            } else {
                CellSet::new(level.size())
            };
        }
        let mut cells = self.has_fixture.clone();
        if self.walls.iter().any(Option::is_some) {
            cells = cells.with(&level.walls);
        }
        if let Tier::Above = tier {
            return cells;
        }
        if items.floor.or(items.corridor).is_some() {
            cells = cells.with(&level.map.floor);
        }
        for cell in level.map.features.iter().flat_map(|features| features.covered.cells()) {
            match self.feature_piece(cell) {
                Some(Some(_)) => cells.insert(cell),
                Some(None) => cells.remove(cell),
                None => {}
            }
        }
        cells
    }
}

impl Picture for Model {
    type Surface = GridMap;

    fn sheets(&self) -> Vec<(&'static str, Claim)> {
        self.sheets.iter().map(|(_, claim)| ("grid_map", claim.clone())).collect()
    }

    #[inline]
    fn look(&mut self, sheet: usize, at: Pos) -> Piece {
        if !self.flights.is_empty()
            && let Some(&piece) =
                self.flights.get(&(at, self.sheets[sheet].1.heights.start - self.ground))
        {
            return piece;
        }
        let map = &self.level.map;
        let items = &self.items;
        let index = map.size().index(at);
        if !map.floor.get(index) {
            return self.walls[usize::from(neighbour_mask(&map.floor, at))];
        }
        let fixture = if self.has_fixture.get(index) { self.fixtures.get(&at) } else { None };
        match (self.sheets[sheet].0, fixture) {
            (Tier::Ceiling, Some(_)) if Some(at) == self.level.roles.stairs_up => None,
            (Tier::Ceiling, _) => unturned(items.ceiling),
            (Tier::Above, fixture) => fixture?.1,
            (Tier::Ground, Some(fixture)) => fixture.0,
            (Tier::Ground, None) => self.feature_piece(at).unwrap_or_else(|| {
                unturned(
                    items.corridor.filter(|_| map.room_at_index(index).is_none()).or(items.floor),
                )
            }),
        }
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

/// The door frames, secret doors and stairs, each with what stands above it.
fn fixtures(level: &Level, items: &Items) -> HashMap<Pos, (Piece, Piece)> {
    let mut fixtures = HashMap::new();
    let wall = unturned(items.wall);
    if items.door.is_some() {
        // A frame's mesh fills one cell, so a wider door gets none.
        for door in level.frames().filter(|frame| frame.width() == 1) {
            let frame = items.turned(items.door, turns_from_south(door.facing));
            fixtures.insert(door.cells.origin(), (frame, wall));
        }
    }
    // A gap in the wall above would give a secret door away.
    for cell in level.map.gate_cells(|gate| gate.kind.is_secret) {
        fixtures.insert(cell, (unturned(items.corridor.or(items.floor)), wall));
    }
    for (cell, item) in
        [(level.roles.stairs_up, items.stairs_up), (level.roles.stairs_down, items.stairs_down)]
    {
        if let Some(cell) = cell
            && item.is_some()
        {
            fixtures.insert(cell, (items.turned(item, 0), None));
        }
    }
    fixtures
}

/// The hole of the flight down; and the flight up, with a shaft through the layer of the ceiling.
fn flights(level: &Level, items: &Items) -> Result<HashMap<(Pos, i32), Piece>> {
    let mut pieces = HashMap::new();
    let top = items.wall_height;
    let Some(any) = level.roles.flights().next().filter(|_| items.flight.is_some()) else {
        return Ok(pieces);
    };
    if any.length != top + 1 {
        return invalid!(
            "flight_item needs a stair_length of {}, wall_height + 1, but that is {}.",
            top + 1,
            any.length
        );
    }
    let well = level.roles.flight_down.into_iter().flat_map(|flight| flight.steps().cells());
    pieces.extend(well.map(|cell| ((cell, 0), None)));
    if let Some(flight) = level.roles.flight_up {
        // It takes in the bottom landing, or heads would strike its edge.
        let shaft = flight.steps().union(flight.bottom_landing());
        for cell in shaft.grown(1).intersection(level.size().rect()).cells() {
            pieces.insert((cell, top), unturned(items.wall).filter(|_| !shaft.contains(cell)));
        }
        // Each step is one cell lower than the last, and stands on a column of wall.
        let steps = items.turned(items.flight, turns_from_south(flight.facing));
        let highest = flight.top_landing().edge(flight.facing).origin().step(flight.facing);
        for cell in flight.steps().cells() {
            let height = top - flight.facing.distance(highest, cell);
            pieces.extend((0..height).map(|below| ((cell, below), unturned(items.wall))));
            pieces.insert((cell, height), steps);
        }
    }
    Ok(pieces)
}

fn unturned(item: Option<i32>) -> Piece {
    Some((item?, 0))
}
