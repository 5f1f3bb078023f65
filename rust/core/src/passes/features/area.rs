//! Where each rule's features may lie, and which rooms they leave dry.

use super::rule::{FeatureRule, Form};
use crate::analysis::room_filter::{RoomFacts, RoomFilter};
use crate::grid::{CellSet, Rect};
use crate::model::Level;
use crate::model::tags::{BOSS, ENTRANCE, Tag};

pub(crate) struct Area {
    /// The rooms that the rule's tags take, in index order.
    pub rooms: Vec<usize>,
    /// Each feature lies at a cell of one of these.
    pub spots: Vec<Rect>,
    /// No lake or river of this rule blocks or digs these.
    pub spared: CellSet,
}

impl Area {
    /// At any room that the rule's tags take, sparing nothing.
    pub fn anywhere(level: &Level, facts: &RoomFacts, rule: &FeatureRule) -> Self {
        let rooms = RoomFilter::of_tags(&rule.tags).rooms(level, facts);
        let spots = rooms.iter().map(|&room| level.map.rooms[room].bounds).collect();
        Self { rooms, spots, spared: CellSet::new(level.size()) }
    }
}

/// One for each rule. `district_tags` mark a part of the level, and so give no room a purpose.
pub fn areas(level: &Level, rules: &[FeatureRule], district_tags: &[Tag]) -> Vec<Area> {
    let map = &level.map;
    let facts = RoomFacts::default();
    let has_secret_door = rooms_at_secret_doors(level);
    // With a single wall between them, a lake would trace the outline of a secret room.
    let near_secrets = super::ground::hidden_floor(level).map(|hidden| hidden.dilated(5));

    let mut areas = Vec::with_capacity(rules.len());
    for rule in rules {
        let mut area = Area::anywhere(level, &facts, rule);
        if rule.form != Form::Patch {
            let is_spared = |room: usize| {
                // A bridge that led only to a secret door would give it away.
                let is_asked_for = map.rooms[room].tags.iter().any(|tag| rule.tags.names(tag));
                (has_secret_door[room] && !is_asked_for)
                    || has_other_purpose(level, room, rule, district_tags)
            };
            spare_rooms(&mut area, level, is_spared);
            if area.spots.is_empty() && rule.tags.wanted.is_empty() {
                // Every room has a purpose, as in a flow, so the water lies between them.
                let corridors = map.floor.cells().filter(|&cell| map.is_corridor(cell));
                area.spots = corridors.map(Rect::cell).collect();
            }
            if let Some(cells) = &near_secrets {
                area.spared = area.spared.with(cells);
            }
        }
        areas.push(area);
    }
    areas
}

/// Whether a room is for something that the rule does not name.
fn has_other_purpose(
    level: &Level,
    room: usize,
    rule: &FeatureRule,
    district_tags: &[Tag],
) -> bool {
    let roles = &level.roles;
    // A level of one room has no other place for water.
    let is_the_bosses = room == roles.boss_room && room != roles.entrance_room;
    let own = level.map.rooms[room].tags.iter().filter(|tag| !district_tags.contains(tag));
    let mut purposes: Vec<&str> = own.map(|tag| &**tag).collect();
    purposes.retain(|&tag| tag != ENTRANCE && tag != BOSS);
    if is_the_bosses {
        purposes.push(BOSS);
    }
    !purposes.is_empty() && !purposes.iter().any(|tag| rule.tags.names(tag))
}

/// They keep their floor and their walls.
fn spare_rooms(area: &mut Area, level: &Level, is_spared: impl Fn(usize) -> bool) {
    let map = &level.map;
    let spared_rooms = (0..map.rooms.len()).filter(|&room| is_spared(room));
    let cells = spared_rooms.flat_map(|room| map.room_cells(room));
    area.spared = CellSet::from_cells(map.size(), cells).dilated(3);
    let open_rooms = area.rooms.iter().filter(|&&room| !is_spared(room));
    area.spots = open_rooms.map(|&room| map.rooms[room].bounds).collect();
}

fn rooms_at_secret_doors(level: &Level) -> Vec<bool> {
    let map = &level.map;
    let mut has_door = vec![false; map.rooms.len()];
    for cell in map.gate_cells(|gate| gate.kind.is_secret) {
        for room in cell.sides().into_iter().filter_map(|side| map.room_at(side)) {
            has_door[room] = true;
        }
    }
    has_door
}
