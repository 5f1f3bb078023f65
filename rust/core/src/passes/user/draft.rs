//! A level as a user's pass sees it. What the rest of the level relies on cannot be changed.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::analysis::regions::Regions;
use crate::error::{Result, invalid};
use crate::grid::{CellSet, Pos, Rect};
use crate::interrupt::checkpoint;
use crate::layout::MAX_ROOMS;
use crate::model::tags::{self, BOSS, ENTRANCE, Tag};
use crate::model::{Feature, Footing, Map, Movement, Pins};

const MAX_MARKS: usize = 1_000_000;

pub struct PassDraft {
    pub seed: i64,
    pub floor_index: i32,
    /// The seed of the running pass's own stream.
    pub stream: i64,
    pub(super) map: Map,
    pub(super) movement: Movement,
    /// The rock that keeps the two sides of each gate apart.
    pub(super) dividers: Option<CellSet>,
    /// Each by its cell's index.
    pub(super) features: BTreeMap<usize, Feature>,
    pub(super) markers: BTreeMap<usize, BTreeSet<Tag>>,
    feature_kinds: Vec<Feature>,
    fixed: CellSet,
}

impl PassDraft {
    pub(crate) fn new(
        map: Map,
        movement: Movement,
        pins: &Pins,
        feature_kinds: Vec<Feature>,
    ) -> Self {
        let mut fixed = fixed_cells(&map, movement, pins);
        let dividers = if map.gates.is_empty() { None } else { Some(dividers(&map, movement)) };
        if let Some(dividers) = &dividers {
            fixed = fixed.with(dividers);
        }
        Self {
            seed: 0,
            floor_index: 0,
            stream: 0,
            map,
            movement,
            dividers,
            features: BTreeMap::new(),
            markers: BTreeMap::new(),
            feature_kinds,
            fixed,
        }
    }

    pub fn map(&self) -> &Map {
        &self.map
    }

    pub fn on_map(&self, cell: Pos) -> Result<Pos> {
        let size = self.map.size();
        if size.contains(cell) {
            return Ok(cell);
        }
        invalid!("cell is {cell}, outside the map of {} by {}.", size.width, size.height)
    }

    pub fn room(&self, room: i64) -> Result<usize> {
        let count = self.map.rooms.len();
        match usize::try_from(room) {
            Ok(room) if room < count => Ok(room),
            _ => invalid!("room is {room}, but the level has {count}; they count from 0."),
        }
    }

    pub fn can_change(&self, cell: Pos) -> Result<bool> {
        Ok(!self.fixed.contains(self.on_map(cell)?))
    }

    /// Returns whether the cell is floor now.
    pub fn dig(&mut self, cell: Pos) -> Result<bool> {
        if self.can_change(cell)? {
            self.map.floor.insert(cell);
        }
        Ok(self.map.floor.contains(cell))
    }

    /// Returns whether the cell is rock now. It stays its room's until the level is mended.
    pub fn fill(&mut self, cell: Pos) -> Result<bool> {
        if self.can_change(cell)? {
            self.map.floor.remove(cell);
            self.features.remove(&self.map.size().index(cell));
            self.markers.remove(&self.map.size().index(cell));
        }
        Ok(!self.map.floor.contains(cell))
    }

    /// None if another room is there, or a cell that cannot be changed.
    pub fn add_room(&mut self, area: Rect) -> Result<Option<usize>> {
        let Rect { x, y, width, height } = area;
        let least = self.movement.clearance;
        if width.min(height) < least {
            return invalid!("area is {width} by {height}; a room is at least {least} each way.");
        }
        self.on_map(area.origin())?;
        self.on_map(Pos::new(x.saturating_add(width - 1), y.saturating_add(height - 1)))?;
        if self.map.rooms.len() >= MAX_ROOMS.max as usize {
            return invalid!("the level has {} rooms; it can take no more.", self.map.rooms.len());
        }
        let is_taken =
            self.fixed.touches(area) || area.cells().any(|it| self.map.room_at(it).is_some());
        if is_taken {
            return Ok(None);
        }
        Ok(Some(self.map.add_room(area)))
    }

    pub fn tag_room(&mut self, room: i64, tag: &str) -> Result<()> {
        let room = self.room(room)?;
        let tag = named("tag", tag)?;
        if matches!(&*tag, ENTRANCE | BOSS) {
            return invalid!("tag is \"{tag}\", which every level has once; choose another.");
        }
        self.map.give_tag(room, &tag);
        self.check_marks(self.map.tag_log.len())
    }

    /// Only floor takes one, and one that blocks only where the cell can be changed. An empty id
    /// takes away what a pass has laid.
    pub fn set_feature(&mut self, cell: Pos, id: &str) -> Result<bool> {
        let index = self.map.size().index(self.on_map(cell)?);
        let id = tags::tidy(id);
        if id.is_empty() {
            return Ok(self.features.remove(&index).is_some());
        }
        let Some(kind) = self.feature_kinds.iter().find(|kind| kind.id == id) else {
            return invalid!(
                "id is \"{id}\", which no feature has; add a DungeonFeatureRule with that id, and both \
                 counts at 0."
            );
        };
        let blocks = kind.footing == Footing::Blocked;
        let fits = self.map.floor.get(index) && !(blocks && self.fixed.get(index));
        if fits {
            self.features.insert(index, kind.clone());
        }
        Ok(fits)
    }

    pub fn feature_at(&self, cell: Pos) -> Result<Option<&Tag>> {
        Ok(self.features.get(&self.map.size().index(self.on_map(cell)?)).map(|it| &it.id))
    }

    /// Only floor takes one.
    pub fn set_marker(&mut self, cell: Pos, id: &str) -> Result<bool> {
        let index = self.map.size().index(self.on_map(cell)?);
        let id = named("id", id)?;
        if self.feature_kinds.iter().any(|kind| kind.id == id) {
            return self.set_feature(cell, &id);
        }
        if self.map.floor.get(index) {
            self.markers.entry(index).or_default().insert(id);
        }
        self.check_marks(self.markers.len())?;
        Ok(self.map.floor.get(index))
    }

    fn check_marks(&self, count: usize) -> Result<()> {
        if count > MAX_MARKS {
            invalid!("a level takes at most {MAX_MARKS} tags, and as many markers.")
        } else {
            Ok(())
        }
    }
}

fn named(argument: &str, text: &str) -> Result<Tag> {
    let name = tags::tidy(text);
    if name.is_empty() { invalid!("{argument} is empty; give it a name.") } else { Ok(name) }
}

/// The outermost ring, `keep_out`, the templates, the ways that their sockets need, and the ground
/// round pins and gates.
fn fixed_cells(map: &Map, movement: Movement, pins: &Pins) -> CellSet {
    let size = map.size();
    let mut fixed = CellSet::new(size).inverted();
    fixed.remove_rect(size.interior());
    let mut fix = |area: Rect| fixed.insert_rect(area.intersection(size.rect()));
    for placed in &map.templates {
        for cell in placed.cells().chain(placed.passage_cells()) {
            fix(Rect::cell(cell));
        }
        for door in placed.doors() {
            fix(door.cells);
        }
        for door in placed.outside_doors() {
            fix(door.lane().grown(1));
        }
    }
    for (placed, door) in map.required_doors() {
        for cell in map.way_from_door(placed, door).unwrap_or_default() {
            fix(Rect::cell(cell).grown(movement.clearance - 1));
        }
    }
    for pin in pins.cells() {
        fix(pin.space.grown(1));
    }
    for cell in map.gate_cells(|_| true) {
        fix(Rect::cell(cell).grown(movement.clearance));
    }
    map.keep_out.iter().fold(fixed, CellSet::with)
}

/// Each cell of rock goes to the nearest floor between gates. Where two such parts meet, it stays rock.
fn dividers(map: &Map, movement: Movement) -> CellSet {
    let size = map.size();
    let open = map.floor.clone().without(&CellSet::from_cells(size, map.gate_cells(|_| true)));
    let regions = Regions::new(&open, movement.joins_corners());
    // For each cell its part, counted from one.
    let mut parts = vec![0; size.cell_count()];
    let mut queue: VecDeque<usize> = open.indices().collect();
    for &index in &queue {
        parts[index] = regions.at(index) + 1;
    }
    // All parts spread at one pace, so they meet in the middle of the rock.
    let mut borders = CellSet::new(size);
    while let Some(index) = queue.pop_front() {
        checkpoint();
        for cell in Rect::square(size.pos(index), 3).intersection(size.interior()).cells() {
            let next = size.index(cell);
            if parts[next] == 0 {
                parts[next] = parts[index];
                queue.push_back(next);
            } else if parts[next] != parts[index] {
                borders.set(index);
            }
        }
    }
    // A divider is a wall, and must be as thick as any other.
    borders.dilated((map.wall_thickness.longer_side() / 2) * 2 + 1).without(&map.floor)
}
