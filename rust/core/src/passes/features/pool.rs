//! One lake or river, worked out in a window of the map before anything is changed. What was joined
//! within the window stays joined there, so no search of the whole map is needed.

use super::ground::Ground;
use crate::analysis::regions::Regions;
use crate::analysis::thin_walls::thin_walls;
use crate::grid::{CellSet, Rect, Size};
use crate::model::{Map, Movement};

/// The cells of window on each side of the water.
pub const MARGIN: i32 = 8;
/// A smaller scrap of floor is drowned, not bridged.
const MIN_ISLAND: usize = 12;
/// The zone of a cell that cannot be walked on.
const NO_ZONE: u32 = 0;

/// Its sets and `zones` are in the cells of `window`.
pub struct Pool {
    pub window: Rect,
    pub movement: Movement,
    /// The water itself, without its rim.
    pub body: CellSet,
    pub rim: CellSet,
    pub bridges: CellSet,
    /// Walkable with the gates shut, before it and now.
    pub was_open: CellSet,
    pub open: CellSet,
    /// What a bridge may cross: this, and older pools.
    pub deep: CellSet,
    /// Each cell's zone, as in [`Ground::zones`]. A drowned cell keeps its own.
    pub zones: Vec<u32>,
    firm: CellSet,
}

pub struct Water {
    /// Whether it is too deep to wade through.
    pub blocks: bool,
    pub has_rim: bool,
    /// Whether the rim eats into rock. A river's would be a road across the map.
    pub digs_rim: bool,
}

impl Pool {
    /// `shape` is in the cells of `window`. None if too little of it may lie here.
    pub fn new(
        map: &Map,
        ground: &Ground,
        window: Rect,
        shape: CellSet,
        water: &Water,
        movement: Movement,
    ) -> Option<Self> {
        let size = shape.size();
        let floor = map.floor.cropped(window);
        let firm = ground.firm.cropped(window);
        let bare = ground.bare.cropped(window);
        let blocked = map.features.as_ref()?.blocked.cropped(window);
        // Floor may lie neither on the map's outermost ring nor on the window's.
        let mut inside = CellSet::new(size);
        inside.insert_rect(
            map.size().interior().moved(window.origin() * -1).intersection(size.interior()),
        );
        let free = inside.clone().without(&firm).without(&blocked);

        let wanted = shape.len();
        let mut body = shape.within(&free);
        if water.digs_rim {
            // Slivers are left where it flows round a door.
            body = body.eroded(2).dilated(2);
        }
        // Less than half of it no longer looks like its shape, and nobody would see it off the floor.
        if body.len() * 2 < wanted || !body.overlaps(&floor) {
            return None;
        }
        let mut rim = CellSet::new(size);
        if water.has_rim {
            rim = body.dilated(3).without(&body).within(&inside);
        }

        let was_open = floor.clone().without(&blocked).without(&ground.gates.cropped(window));
        let mut pool = Self {
            window,
            movement,
            body,
            rim,
            bridges: CellSet::new(size),
            open: was_open.clone(),
            was_open,
            deep: blocked.without(&bare),
            zones: zones_in(window, map.size(), ground),
            firm,
        };

        // Deep water takes floor away, and shallow water makes floor of the rock that it covers.
        let mut shallow = CellSet::new(size);
        if water.blocks {
            pool.open = pool.open.without(&pool.body);
        } else {
            shallow = shallow.with(&pool.body);
        }
        if water.digs_rim {
            shallow = shallow.with(&pool.rim);
        }
        pool.dig(shallow.within(&free).without(&floor));
        if map.has_thick_walls() && !pool.leave_thick_walls(map, &floor, water.blocks) {
            return None;
        }

        if water.blocks {
            pool.drown_scraps();
            pool.deep = pool.deep.with(&pool.body);
        } else {
            // The rock that could not be dug stays dry.
            pool.body = pool.body.within(&pool.open);
        }
        pool.rim = pool.rim.within(&pool.open).without(&bare);
        debug_assert!(!pool.body.overlaps(&pool.firm), "water spares firm ground");
        Some(pool)
    }

    pub fn size(&self) -> Size {
        self.open.size()
    }

    /// The zone that has cells at or beside these, if there is exactly one.
    pub fn only_zone_at(&self, cells: Rect) -> Option<u32> {
        let near = cells.grown(1).cells().map(|cell| self.zones[self.size().index(cell)]);
        let mut zones = near.filter(|&zone| zone != NO_ZONE);
        let first = zones.next()?;
        if zones.all(|zone| zone == first) { Some(first) } else { None }
    }

    /// Opens the rock that can be waded into, but leaves a wall between two zones.
    fn dig(&mut self, mut rock: CellSet) {
        let size = self.size();
        // Digging inwards from the floor lets each zone grow until it meets another.
        let touches_floor = |&cell: &usize| size.sides(cell).iter().any(|&it| self.open.get(it));
        let mut queue: Vec<usize> = rock.indices().filter(touches_floor).collect();
        let mut done = 0;
        while let Some(&cell) = queue.get(done) {
            done += 1;
            // A cell may be queued from each of its sides, but gets one try.
            if !rock.take(cell) {
                continue;
            }
            if let Some(zone) = self.only_zone_at(Rect::cell(size.pos(cell))) {
                self.zones[cell] = zone;
                self.open.set(cell);
                queue.extend(size.sides(cell).into_iter().filter(|&side| rock.get(side)));
            }
        }
    }

    /// Gives rock back until no wall is thin. False if a thin one is left that it cannot mend.
    fn leave_thick_walls(&mut self, map: &Map, floor: &CellSet, blocks: bool) -> bool {
        let template_walls = map.sealed.as_ref().map(|walls| walls.cropped(self.window));
        // Deep water is no floor to walk on, but it takes the place of rock all the same.
        let wet = if blocks { self.open.clone().with(&self.body) } else { self.open.clone() };
        let mut dug = wet.without(floor);
        // Each round gives some rock back, so this ends.
        loop {
            let all_floor = dug.clone().with(floor);
            let thin = thin_walls(&all_floor, template_walls.as_ref(), map.wall_thickness);
            let beside_thin = CellSet::from_cells(self.size(), thin.iter().flat_map(|it| it.ends));
            let mut restored = beside_thin.within(&dug);
            if restored.is_empty() {
                // The rock that came back may have cut off some of the shallows.
                restored = self.cut_off_from(floor);
            }
            if restored.is_empty() {
                return thin.is_empty();
            }
            for cell in restored.indices() {
                self.zones[cell] = NO_ZONE;
            }
            dug = dug.without(&restored);
            self.open = self.open.clone().without(&restored);
            self.body = self.body.clone().without(&restored);
        }
    }

    /// The open cells that nobody can wade to from the `floor` that was there before.
    fn cut_off_from(&self, floor: &CellSet) -> CellSet {
        let pieces = Regions::new(&self.open, false);
        let mut holds_floor = vec![false; pieces.count()];
        for run in self.open.clone().within(floor).runs() {
            holds_floor[pieces.at(run.start)] = true;
        }
        let mut cut_off = CellSet::new(self.size());
        for run in self.open.runs() {
            if !holds_floor[pieces.at(run.start)] {
                cut_off.insert_run(run);
            }
        }
        cut_off
    }

    /// Floods the small pieces of floor that the water has left, since each would need a bridge.
    fn drown_scraps(&mut self) {
        let pieces = Regions::new(&self.open, self.movement.joins_corners());
        let census = pieces.census(&self.open);
        let mut is_scrap: Vec<bool> = census.iter().map(|&(_, size)| size < MIN_ISLAND).collect();
        // A piece stays if it has firm ground. So does one that leads away from the water, which
        // may be small only because the window cuts it off.
        let drownable = self.body.dilated(3).dilated(3).without(&self.firm);
        for run in self.open.clone().without(&drownable).runs() {
            is_scrap[pieces.at(run.start)] = false;
        }
        for run in self.open.clone().runs() {
            if is_scrap[pieces.at(run.start)] {
                self.open.remove_run(run.clone());
                self.body.insert_run(run);
            }
        }
    }

    /// Makes cells walkable, as a part of `zone`.
    pub fn build(&mut self, cells: Rect, zone: u32) {
        let size = self.size();
        for index in cells.cells().map(|cell| size.index(cell)) {
            if !self.open.get(index) {
                self.open.set(index);
                self.bridges.set(index);
                self.zones[index] = zone;
            }
        }
    }

    /// The whole map's walkable cells, were it to lie there.
    pub fn walkable(&self, map: &Map) -> CellSet {
        let mut walkable = map.walkable();
        for cell in self.was_open.cells() {
            walkable.remove(cell + self.window.origin());
        }
        for cell in self.open.cells() {
            walkable.insert(cell + self.window.origin());
        }
        walkable
    }

    /// Changes the map. `kinds` are the features of its own cells, its rim and its bridges.
    pub fn lay(self, map: &mut Map, ground: &mut Ground, kinds: [Option<usize>; 3]) {
        let Some(features) = &mut map.features else { return };
        // Bridges come last, since they lie over the water.
        for (cells, kind) in [&self.body, &self.rim, &self.bridges].into_iter().zip(kinds) {
            for index in cells.indices() {
                let cell = self.size().pos(index) + self.window.origin();
                let is_older_bridge =
                    self.rim.get(index) && self.firm.get(index) && features.covered.contains(cell);
                if !is_older_bridge {
                    features.set(cell, kind);
                }
                map.floor.insert(cell);
                let zone = if self.open.get(index) { self.zones[index] } else { NO_ZONE };
                ground.zones[map.floor.size().index(cell)] = zone;
            }
        }
        // No later pool may drown a bridge or the floor at its ends.
        for cell in self.bridges.cells() {
            ground.make_firm(Rect::cell(cell + self.window.origin()).grown(1));
        }
    }
}

/// The ground's zone for each cell of `window`, which may reach beyond the map.
fn zones_in(window: Rect, map: Size, ground: &Ground) -> Vec<u32> {
    let size = Size::new(window.width, window.height);
    let mut zones = vec![NO_ZONE; size.cell_count()];
    let on_map = window.intersection(map.rect());
    for (row, map_row) in size.rows(on_map.moved(window.origin() * -1)).zip(map.rows(on_map)) {
        zones[row].copy_from_slice(&ground.zones[map_row]);
    }
    zones
}
