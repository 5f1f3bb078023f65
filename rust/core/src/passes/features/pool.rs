//! One lake or river, worked out in a window of the map before anything is changed. What was joined
//! within the window stays joined there, so no search of the whole map is needed.

use super::ground::Ground;
use crate::analysis::regions::Regions;
use crate::analysis::thin_walls::thin_walls;
use crate::grid::{CellSet, Pos, Rect, Size};
use crate::model::{Map, Movement};

/// The cells of window on each side of the water.
pub const MARGIN: i32 = 8;
/// A smaller scrap of floor is drowned, not bridged.
const MIN_ISLAND: usize = 12;

pub struct Pool {
    pub window: Rect,
    pub movement: Movement,
    /// Its own cells, and those of its rim and its bridges.
    pub body: CellSet,
    pub rim: CellSet,
    pub bridges: CellSet,
    /// Walkable with the gates shut, before it and now.
    pub was_open: CellSet,
    pub open: CellSet,
    /// What a bridge may cross: this, and older pools.
    pub deep: CellSet,
    /// A drowned cell keeps its own.
    pub zones: Vec<u32>,
    firm: CellSet,
}

pub struct Water {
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
        let crop = |cells: &CellSet| cells.cropped(window);
        let (floor, firm, blocked) =
            (crop(&map.floor), crop(&ground.firm), crop(&map.features.as_ref()?.blocked));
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
        if body.len() * 2 < wanted || !body.overlaps(&floor) {
            return None;
        }
        let was_open = floor.clone().without(&blocked).without(&crop(&ground.gates));
        let mut zones = vec![0; size.cell_count()];
        let on_map = window.intersection(map.size().rect());
        for y in on_map.y..on_map.bottom() {
            let (first, length) = (Pos::new(on_map.x, y), on_map.width as usize);
            zones[size.index(first - window.origin())..][..length]
                .copy_from_slice(&ground.zones[map.size().index(first)..][..length]);
        }
        let (rim, bridges, open) = (CellSet::new(size), CellSet::new(size), was_open.clone());
        let deep = blocked.without(&crop(&ground.bare));
        let mut pool =
            Self { window, movement, body, rim, bridges, was_open, open, deep, zones, firm };
        let mut shallow = if water.blocks { CellSet::new(size) } else { pool.body.clone() };
        if water.has_rim {
            pool.rim = pool.body.dilated(3).without(&pool.body).within(&inside);
            shallow = if water.digs_rim { shallow.with(&pool.rim) } else { shallow };
        }
        if water.blocks {
            pool.open = pool.open.without(&pool.body);
        }
        pool.dig(shallow.within(&free).without(&floor));
        if map.has_thick_walls() {
            pool.leave_thick_walls(map, &floor, water.blocks)?;
        }
        if water.blocks {
            pool.drown_scraps();
            pool.deep = pool.deep.with(&pool.body);
        } else {
            pool.body = pool.body.within(&pool.open);
        }
        pool.rim = pool.rim.within(&pool.open).without(&crop(&ground.bare));
        Some(pool)
    }

    pub fn size(&self) -> Size {
        self.open.size()
    }

    /// The one zone that has cells at or beside these.
    pub fn only_zone_at(&self, cells: Rect) -> Option<u32> {
        let near = cells.grown(1).cells().map(|cell| self.zones[self.size().index(cell)]);
        let mut zones = near.filter(|&zone| zone != 0);
        let first = zones.next()?;
        zones.all(|zone| zone == first).then_some(first)
    }

    /// Opens the rock that can be waded into, but leaves a wall between two zones.
    fn dig(&mut self, mut rock: CellSet) {
        let size = self.size();
        let mut pending: Vec<usize> = rock
            .indices()
            .filter(|&it| size.sides(it).iter().any(|&side| self.open.get(side)))
            .collect();
        let mut next = 0;
        while let Some(&index) = pending.get(next) {
            next += 1;
            if rock.take(index)
                && let Some(zone) = self.only_zone_at(Rect::cell(size.pos(index)))
            {
                self.zones[index] = zone;
                self.open.set(index);
                pending.extend(size.sides(index).into_iter().filter(|&side| rock.get(side)));
            }
        }
    }

    /// Gives rock back until no wall is thin. What nobody can wade to then goes back too. Each
    /// round gives some back, so it ends.
    fn leave_thick_walls(&mut self, map: &Map, floor: &CellSet, blocks: bool) -> Option<()> {
        let drawn = map.sealed.as_ref().map(|it| it.cropped(self.window));
        let wet = if blocks { self.open.clone().with(&self.body) } else { self.open.clone() };
        let mut dug = wet.without(floor);
        loop {
            let thin = thin_walls(&dug.clone().with(floor), drawn.as_ref(), map.wall_thickness);
            let mut undug =
                CellSet::from_cells(self.size(), thin.iter().flat_map(|it| it.ends)).within(&dug);
            if undug.is_empty() {
                let regions = Regions::new(&self.open, false);
                let mut is_dry = vec![false; regions.count()];
                self.open
                    .clone()
                    .within(floor)
                    .indices()
                    .for_each(|it| is_dry[regions.at(it)] = true);
                self.open
                    .runs()
                    .filter(|run| !is_dry[regions.at(run.start)])
                    .for_each(|run| undug.insert_run(run));
            }
            if undug.is_empty() {
                return thin.is_empty().then_some(());
            }
            undug.indices().for_each(|index| self.zones[index] = 0);
            dug = dug.without(&undug);
            self.open = self.open.clone().without(&undug);
            self.body = self.body.clone().without(&undug);
        }
    }

    fn drown_scraps(&mut self) {
        let regions = Regions::new(&self.open, self.movement.joins_corners());
        let mut is_scrap: Vec<bool> =
            regions.census(&self.open).iter().map(|it| it.1 < MIN_ISLAND).collect();
        let near = self.body.dilated(3).dilated(3).without(&self.firm);
        let kept = self.open.clone().without(&near);
        kept.runs().for_each(|run| is_scrap[regions.at(run.start)] = false);
        let scraps: Vec<_> =
            self.open.runs().filter(|run| is_scrap[regions.at(run.start)]).collect();
        for run in scraps {
            self.open.remove_run(run.clone());
            self.body.insert_run(run);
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
        let (mut walkable, origin) = (map.walkable(), self.window.origin());
        self.was_open.cells().for_each(|cell| walkable.remove(cell + origin));
        self.open.cells().for_each(|cell| walkable.insert(cell + origin));
        walkable
    }

    /// `kinds` are those of its own cells, its rim and its bridges.
    pub fn lay(self, map: &mut Map, ground: &mut Ground, kinds: [Option<usize>; 3]) {
        let Some(features) = &mut map.features else { return };
        for (cells, kind) in [&self.body, &self.rim, &self.bridges].into_iter().zip(kinds) {
            for index in cells.indices() {
                let cell = self.size().pos(index) + self.window.origin();
                // An older bridge stays one.
                if !(self.firm.get(index) && features.covered.contains(cell) && self.rim.get(index))
                {
                    features.set(cell, kind);
                }
                map.floor.insert(cell);
                ground.zones[map.floor.size().index(cell)] =
                    if self.open.get(index) { self.zones[index] } else { 0 };
            }
        }
        for cell in self.bridges.cells() {
            ground.firm.insert_rect(Rect::cell(cell + self.window.origin()).grown(1));
        }
    }
}
