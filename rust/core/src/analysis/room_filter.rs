//! The one way in which rules, props, features and painters choose rooms.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use super::walker::Walker;
use crate::limits::Share;
use crate::model::Level;
use crate::model::tags::{BOSS, DEAD_END, ENTRANCE, MAIN_PATH, SECRET, Tag, TagFilter};

/// The tags that follow from a level, in the order in which a room lists them.
const DERIVED_TAGS: [&str; 5] = [ENTRANCE, BOSS, MAIN_PATH, DEAD_END, SECRET];

/// A room's place in the level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Where {
    Any,
    Boss,
    DeadEnd,
    Treasure,
    MainPath,
    /// Off the main path.
    Side,
    BeforeBoss,
}

/// A room must pass all of these.
#[derive(Clone, Debug)]
pub struct RoomFilter {
    pub tags: TagFilter,
    pub place: Where,
    pub takes_entrance: bool,
    /// The walk from the entrance, which is -1 to a room that is cut off.
    pub steps: RangeInclusive<i32>,
    pub progress: RangeInclusive<Share>,
    pub area: RangeInclusive<i32>,
}

impl RoomFilter {
    pub fn of_tags(tags: &TagFilter) -> Self {
        Self {
            tags: tags.clone(),
            place: Where::Any,
            takes_entrance: true,
            steps: -1..=i32::MAX,
            progress: Share::percent(0)..=Share::percent(100),
            area: 0..=i32::MAX,
        }
    }

    /// In index order.
    pub fn rooms(&self, level: &Level, facts: &RoomFacts) -> Vec<usize> {
        (0..level.map.rooms.len()).filter(|&room| self.takes(level, facts, room)).collect()
    }

    /// What needs a search is asked last.
    pub fn takes(&self, level: &Level, facts: &RoomFacts, room: usize) -> bool {
        let roles = &level.roles;
        (self.takes_entrance || room != roles.entrance_room)
            && self.steps.contains(&roles.room_steps[room])
            && self.progress.contains(&roles.progress(room))
            && self.area.contains(&level.map.rooms[room].area)
            && facts.lies(level, room, self.place)
            && self.tags.matches(|tag| facts.has_tag(level, room, tag))
    }
}

/// What takes a search to know about one level's rooms, kept from the first question on. Features
/// and props change none of it.
#[derive(Clone, Debug, Default)]
pub struct RoomFacts {
    main_path: OnceLock<MainPath>,
    is_secret: OnceLock<Vec<bool>>,
}

/// The rooms on a shortest play: to the boss, by way of the keys that it needs.
#[derive(Clone, Debug)]
struct MainPath {
    has_room: Vec<bool>,
    before_boss: Option<usize>,
}

impl RoomFacts {
    /// For a pass that changes the map, and must go by the main path as it was at its start.
    pub fn with_main_path(level: &Level) -> Self {
        Self { main_path: OnceLock::from(MainPath::of(level)), ..Self::default() }
    }

    /// Those on the room, then those that follow from the level.
    pub fn tags(&self, level: &Level, room: usize) -> Vec<Tag> {
        let room_itself = &level.map.rooms[room];
        let mut tags = room_itself.tags.clone();
        for tag in DERIVED_TAGS {
            if !room_itself.has_tag(tag) && self.has_tag(level, room, tag) {
                tags.push(tag.into());
            }
        }
        tags
    }

    pub fn has_tag(&self, level: &Level, room: usize, tag: &str) -> bool {
        level.map.rooms[room].has_tag(tag)
            || match tag {
                ENTRANCE => room == level.roles.entrance_room,
                BOSS => self.lies(level, room, Where::Boss),
                MAIN_PATH => self.lies(level, room, Where::MainPath),
                DEAD_END => self.lies(level, room, Where::DeadEnd),
                SECRET => self.is_secret.get_or_init(|| secret_rooms(level))[room],
                _ => false,
            }
    }

    pub fn lies(&self, level: &Level, room: usize, place: Where) -> bool {
        match place {
            Where::Any => true,
            Where::Boss => room == level.roles.boss_room,
            Where::DeadEnd => level.map.is_dead_end(room, level.movement),
            Where::Treasure => level.map.is_treasure_room(room),
            Where::MainPath => self.main_path(level).has_room[room],
            Where::Side => !self.main_path(level).has_room[room],
            Where::BeforeBoss => self.main_path(level).before_boss == Some(room),
        }
    }

    fn main_path(&self, level: &Level) -> &MainPath {
        self.main_path.get_or_init(|| MainPath::of(level))
    }
}

impl MainPath {
    fn of(level: &Level) -> Self {
        let Level { map, roles, .. } = level;
        let mut path = Self { has_room: vec![false; map.rooms.len()], before_boss: None };
        let mut rooms = roles.walkthrough.clone();
        if rooms.is_empty() {
            rooms = level.rooms_along(&level.main_walk(&map.walkable_before_features()));
        }
        for room in rooms {
            path.has_room[room] = true;
            if !path.has_room[roles.boss_room] {
                path.before_boss = Some(room);
            }
        }
        path
    }
}

/// For each room, whether only a secret door leads to it.
fn secret_rooms(level: &Level) -> Vec<bool> {
    let Level { map, roles, .. } = level;
    if map.gates.iter().all(|gate| !gate.kind.is_secret) {
        return vec![false; map.rooms.len()];
    }
    let walker = Walker::without_secrets(map, map.walkable_before_features(), level.movement);
    let steps = walker.steps_to(roles.entrance_cell, &map.anchors());
    (0..steps.len()).map(|room| steps[room] < 0 && roles.play_steps[room] >= 0).collect()
}
