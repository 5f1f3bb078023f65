//! What each cell of a level needs from a kit, in batches of about a room.

use std::collections::BTreeMap;

use super::cell::{KitCell, Sides, along, around};
use super::heights::{CellHeight, Heights};
use super::stairway::Stairway;
use crate::analysis::districts::Districts;
use crate::dungeon::Dungeon;
use crate::grid::{CellSet, Direction, Pos};
use crate::model::{Flight, Map, Movement, Rest, Roles};
use crate::paint::SceneRooms;

/// A batch is at most this many cells across, so that it can be culled, and built within a frame.
const BATCH_SIDE: i32 = 32;

/// The part of a level that one painter builds.
pub struct Scope {
    /// Its theme's cells; none for all.
    pub theme: Option<CellSet>,
    pub scenes: SceneRooms,
    /// Whether the floors next to it are built too.
    pub has_floor_above: bool,
    pub has_floor_below: bool,
    /// Whether hangings keep off scattered props at walls too, and not only off arranged ones.
    pub spares_scattered_props: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Floorplan {
    pub seed: i64,
    pub floor_index: i32,
    /// A room with its share of corridor, row by row.
    pub batches: Vec<Vec<KitCell>>,
    pub stairways: Vec<Stairway>,
    /// The ids that cells refer to.
    pub features: Vec<String>,
    pub heights: Heights,
}

impl Floorplan {
    pub fn new(dungeon: &Dungeon, scope: &Scope) -> Self {
        let map = &dungeon.map;
        let builder = FloorplanBuilder::new(dungeon, scope);
        let districts = Districts::new(map, Movement::default());
        let mut batches: BTreeMap<_, Vec<KitCell>> = BTreeMap::new();
        for cell in builder.built.cells().filter(|&cell| builder.is_own(cell)) {
            let room = districts.room_of(cell);
            let centre = room.map_or(Pos::default(), |it| map.rooms[it].bounds.center());
            // The blocks are centred on the room, so that a small room is never cut in two.
            let block = |offset: i32| (offset + BATCH_SIDE / 2).div_euclid(BATCH_SIDE);
            let key = (room, block(cell.y - centre.y), block(cell.x - centre.x));
            batches.entry(key).or_default().push(builder.needs_of(cell));
        }
        let kinds = map.features.iter().flat_map(|features| &features.kinds);
        Self {
            seed: dungeon.seed,
            floor_index: dungeon.floor_index,
            batches: batches.into_values().collect(),
            stairways: builder.stairways(),
            features: kinds.map(|kind| kind.id.to_string()).collect(),
            heights: builder.heights(),
        }
    }
}

struct FloorplanBuilder<'a> {
    map: &'a Map,
    roles: &'a Roles,
    scope: &'a Scope,
    /// The floor that some painter builds.
    built: CellSet,
    /// For each direction, the cells with a doorway on that side.
    doorways: [CellSet; 4],
    wide_doorways: [CellSet; 4],
    /// Where a door's scene or a flight needs the room.
    bare: CellSet,
    wall_props: CellSet,
}

impl<'a> FloorplanBuilder<'a> {
    fn new(dungeon: &'a Dungeon, scope: &'a Scope) -> Self {
        let map = &dungeon.map;
        let size = dungeon.size();
        let built = map.floor.clone().without(&scope.scenes.cells);
        let mut bare = CellSet::from_cells(size, map.gate_cells(|_| true));
        for flight in dungeon.roles.flights() {
            bare.insert_rect(flight.steps());
        }
        let mut doorways = Direction::ALL.map(|_| CellSet::new(size));
        let mut wide_doorways = doorways.clone();
        for frame in dungeon.frames() {
            bare.insert_rect(frame.cells);
            let cell = frame.cells.origin();
            let side = frame.facing.opposite();
            // A lake may have washed the walls beside it away.
            let is_held = [1, 3].iter().all(|&it| !map.floor.contains(cell.step(side.turned(it))));
            if is_held && built.contains(cell.step(side)) {
                doorways[side as usize].insert(cell);
            }
            let second = cell.step(along(side));
            let ends = [cell.step(along(side).opposite()), second.step(along(side))];
            if frame.width() == 2
                && ends.iter().all(|&end| !map.floor.contains(end))
                && [cell, second].iter().all(|it| built.contains(it.step(side)))
            {
                wide_doorways[side as usize].insert(cell);
            }
        }
        let wall_props = cells_of_wall_props(dungeon, scope);
        Self { map, roles: &dungeon.roles, scope, built, doorways, wide_doorways, bare, wall_props }
    }

    fn is_own(&self, cell: Pos) -> bool {
        self.scope.theme.as_ref().is_none_or(|theme| theme.contains(cell))
    }

    /// Of every floor cell, since walls rise to meet those of another painter too.
    fn heights(&self) -> Heights {
        let mut heights = Heights::default();
        if self.map.heights.is_flat() {
            return heights;
        }
        for cell in self.map.floor.cells() {
            // A scene is as high as it was made, and only its doors are known to be open.
            let is_scene =
                !self.built.contains(cell) || self.scope.scenes.halves.contains_key(&cell);
            let height = CellHeight {
                steps: self.map.heights.floor(cell),
                climbs: self.map.heights.way_up(cell),
                ceiling: if is_scene { 1 } else { self.map.ceiling(cell).rows },
            };
            heights.set(cell, height);
        }
        heights
    }

    /// A flight between two floors that are both built is the upper one's.
    fn stairways(&self) -> Vec<Stairway> {
        let mut stairways = Vec::new();
        if let Some(flight) = self.roles.flight_down {
            let is_dead_end = !self.scope.has_floor_below;
            stairways.push(Stairway {
                steps: flight.steps(),
                facing: flight.facing,
                leads_down: true,
                is_dead_end,
            });
        }
        if let Some(flight) = self.roles.flight_up
            && !self.scope.has_floor_above
        {
            stairways.push(Stairway {
                steps: flight.steps(),
                facing: flight.facing,
                leads_down: false,
                is_dead_end: true,
            });
        }
        // A room's scene may span both floors, and then brings its own.
        stairways
            .retain(|it| self.is_own(it.steps.origin()) && self.built.contains(it.steps.origin()));
        stairways
    }

    fn needs_of(&self, cell: Pos) -> KitCell {
        let covers = |flight: &Flight| flight.steps().contains(cell);
        let well = self.roles.flight_down.filter(covers);
        let has_railing = |side: Direction| {
            let next = cell.step(side);
            well.is_some_and(|well| side != well.facing.opposite() && !well.steps().contains(next))
                && self.map.floor.contains(next)
        };
        let features = self.map.features.as_ref();
        let cut = self.scope.scenes.halves.get(&cell).copied();
        let has_post = |corner: Direction| {
            // It would show through the room's thin wall.
            let is_at_cut = cut.is_some_and(|side| side == corner || side == corner.turned(1));
            !is_at_cut && self.owner_of_post(cell, corner) == Some(cell)
        };
        KitCell {
            cell,
            cut,
            walls: Sides::those(|side| !self.map.floor.contains(cell.step(side))),
            doorways: Sides::those(|side| self.doorways[side as usize].contains(cell)),
            wide_doorways: Sides::those(|side| self.wide_doorways[side as usize].contains(cell)),
            posts: Sides::those(has_post),
            railings: Sides::those(has_railing),
            has_floor: well.is_none(),
            has_ceiling: self.roles.flight_up.filter(covers).is_none(),
            is_corridor: self.map.is_corridor(cell),
            is_narrow: self.is_narrow(cell),
            takes_hangings: !self.bare.contains(cell) && !self.wall_props.contains(cell),
            has_wall_prop: self.wall_props.contains(cell),
            is_blocked: features.is_some_and(|features| features.blocked.contains(cell)),
            feature: features.and_then(|features| features.kind_at(cell)).map(|kind| kind as u8),
        }
    }

    fn is_narrow(&self, cell: Pos) -> bool {
        let is_open =
            |corner| around(cell, corner).iter().all(|&cell| self.map.floor.contains(cell));
        self.map.is_corridor(cell)
            && self.map.feature_at(cell).is_none()
            && !Direction::ALL.into_iter().any(is_open)
    }

    /// None unless a wall turns there. Narrow cells come last, since a whole piece has no posts.
    fn owner_of_post(&self, cell: Pos, corner: Direction) -> Option<Pos> {
        let cells = around(cell, corner);
        let [_, beside, across, other] = cells.map(|cell| self.map.floor.contains(cell));
        let runs_on = !across && beside != other;
        if runs_on || (beside && across && other) {
            return None;
        }
        let built = cells.into_iter().filter(|&cell| self.built.contains(cell));
        built.min_by_key(|&cell| (self.is_narrow(cell), cell.y, cell.x))
    }
}

fn cells_of_wall_props(dungeon: &Dungeon, scope: &Scope) -> CellSet {
    let mut cells = CellSet::new(dungeon.size());
    for props in &dungeon.props {
        // A furnishing's heaps and rows may touch a wall too.
        let is_furniture = props.solid && props.source.furnishing.is_some();
        let takes_all = is_furniture || (props.is_against_walls && scope.spares_scattered_props);
        if takes_all {
            for cell in props.covered() {
                cells.insert(cell);
            }
        }
        for piece in &props.furniture {
            if matches!(piece.rest, Rest::Wall | Rest::Run | Rest::Corner(_)) {
                cells.insert_rect(piece.area);
            }
        }
    }
    cells
}
