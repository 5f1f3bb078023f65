//! The tags of a level's rooms. Props change none of them.

use super::Dungeon;
use crate::analysis::walker::Walker;
use crate::model::tags::{BOSS, DEAD_END, ENTRANCE, MAIN_PATH, SECRET, TREASURE, Tag};
use crate::model::{DoorKind, Role};

impl Dungeon {
    pub fn room_tags(&self, room: usize) -> &[Tag] {
        let level = self.structure();
        &level.found.tags.get_or_init(|| level.find_tags())[room]
    }

    pub fn rooms_tagged(&self, tag: &str) -> impl Iterator<Item = usize> {
        let has_tag = move |&room: &usize| self.room_tags(room).iter().any(|own| &**own == tag);
        (0..self.map.rooms.len()).filter(has_tag)
    }

    fn find_tags(&self) -> Vec<Vec<Tag>> {
        let Self { map, roles, movement, .. } = self;
        let mut tags: Vec<Vec<Tag>> = vec![Vec::new(); map.rooms.len()];
        map.tags.iter().for_each(|(room, tag)| tags[*room].push(tag.clone()));
        let mut add = |tag: &str, rooms: &mut dyn Iterator<Item = usize>| {
            let tag = Tag::from(tag);
            for room in rooms {
                if !tags[room].contains(&tag) {
                    tags[room].push(tag.clone());
                }
            }
        };
        add(ENTRANCE, &mut [roles.entrance_room].into_iter());
        add(BOSS, &mut [roles.boss_room].into_iter());
        let path = Walker::without_secrets(map, map.walkable_before_props(), *movement)
            .path(roles.entrance_cell, roles.boss_cell);
        add(MAIN_PATH, &mut path.into_iter().filter_map(|cell| map.room_at(cell)));
        add(DEAD_END, &mut self.dead_end_rooms());
        let is_treasure = |&room: &usize| map.rooms[room].role == Role::Treasure;
        add(TREASURE, &mut (0..map.rooms.len()).filter(is_treasure));
        add(SECRET, &mut self.secret_rooms().into_iter());
        tags
    }

    /// The rooms that only a secret door leads to.
    fn secret_rooms(&self) -> Vec<usize> {
        let Self { map, roles, movement, .. } = self;
        if map.gates.iter().all(|gate| gate.kind != DoorKind::Secret) {
            return Vec::new();
        }
        let steps = Walker::without_secrets(map, map.walkable_before_props(), *movement)
            .steps_to(roles.entrance_cell, &map.anchors());
        (0..steps.len()).filter(|&room| steps[room] < 0 && roles.room_steps[room] >= 0).collect()
    }
}
