//! Gives rooms a purpose: a tag, and perhaps a secret or a locked door.

mod rule;

pub use rule::{RoomDoor, RoomRule, Where};

use super::locks::Hideouts;
use super::mason::{self, Job, Mason};
use crate::analysis::reach::Reach;
use crate::analysis::walker::Walker;
use crate::error::Unmet;
use crate::grid::{CellSet, Pos};
use crate::model::tags::{self, TREASURE};
use crate::model::{Door, DoorKind, Lock, Map, Role, Roles};
use crate::rng::{Seeds, Stream};
use crate::sorting::OrderBy;

/// A rule gives up after so many rooms at which its door could not be built.
const MAX_MISSES: i32 = 24;

/// Applies the rules in order. Returns for each room whether a rule without `spread` has taken it.
pub(crate) fn apply(
    rules: &[RoomRule],
    floor_index: i32,
    map: &mut Map,
    roles: &Roles,
    locks: &mut Vec<Lock>,
    mason: Mason,
    seeds: Seeds,
) -> Result<Vec<bool>, Unmet> {
    let path = Walker::without_secrets(map, map.walkable(), mason.movement)
        .path(roles.entrance_cell, roles.boss_cell);
    let mut is_on_path = vec![false; map.rooms.len()];
    let rooms_on_path = || path.iter().filter_map(|&cell| map.room_at(cell));
    rooms_on_path().for_each(|room| is_on_path[room] = true);
    let before_boss = rooms_on_path().take_while(|&room| room != roles.boss_room).last();
    let mut is_taken = vec![false; map.rooms.len()];
    (is_taken[roles.entrance_room], is_taken[roles.boss_room]) = (true, true);
    let mut pass = Pass {
        is_in_zone: is_taken.clone(),
        is_shut_in: vec![false; map.rooms.len()],
        is_taken,
        is_on_path,
        before_boss,
        map,
        roles,
        locks,
        mason,
    };
    for (index, rule) in rules.iter().enumerate().filter(|it| it.1.floors.contains(floor_index)) {
        let tag = tags::tidy(&rule.tag);
        let twins = rules[..index].iter().filter(|other| tags::tidy(&other.tag) == tag).count();
        let found = pass.apply(rule, &mut seeds.pass(&format!("room rule {twins} {tag}")));
        if found < rule.min_count {
            return Err(Unmet::RoomRule {
                index,
                tag: tag.to_string(),
                wanted: rule.min_count,
                found,
            });
        }
    }
    Ok(pass.is_taken)
}

struct Pass<'a> {
    map: &'a mut Map,
    roles: &'a Roles,
    locks: &'a mut Vec<Lock>,
    mason: Mason,
    is_on_path: Vec<bool>,
    before_boss: Option<usize>,
    /// A room has one purpose and lies in one zone, but a shop may lie in a crypt.
    is_taken: Vec<bool>,
    is_in_zone: Vec<bool>,
    /// Behind a rule's door.
    is_shut_in: Vec<bool>,
}

impl Pass<'_> {
    /// Returns how many places it found.
    fn apply(&mut self, rule: &RoomRule, rng: &mut Stream) -> i32 {
        let (wanted, tag) = (rng.range(rule.min_count, rule.max_count), tags::tidy(&rule.tag));
        let mut rooms: Vec<usize> =
            (0..self.map.rooms.len()).filter(|&it| self.suits(rule, it)).collect();
        rng.shuffle(&mut rooms);
        if rule.door != RoomDoor::Open {
            // A dead end needs no other way walled up.
            rooms.order_by(|&room| !self.map.is_dead_end(room, self.mason.movement));
        }
        let (mut found, mut misses) = (0, 0);
        for room in rooms {
            if found == wanted || misses == MAX_MISSES {
                break;
            }
            let Some(group) = self.group_round(rule, room) else { continue };
            if rule.door != RoomDoor::Open && !self.shut_in(rule, &group, rng) {
                misses += 1;
                continue;
            }
            for room in group {
                let claims =
                    if rule.spread > 0 { &mut self.is_in_zone } else { &mut self.is_taken };
                claims[room] = true;
                self.map.add_tag(room, &tag);
                if &*tag == TREASURE {
                    self.map.rooms[room].role = Role::Treasure;
                }
            }
            found += 1;
        }
        found
    }

    fn suits(&self, rule: &RoomRule, room: usize) -> bool {
        let progress = self.roles.progress(room).parts();
        self.roles.room_steps[room] >= 0
            && (rule.min_progress.parts()..=rule.max_progress.parts()).contains(&progress)
            && self.map.rooms[room].area >= rule.min_area
            && match rule.place {
                Where::Any => true,
                // A door makes its room one.
                Where::DeadEnd => {
                    rule.door != RoomDoor::Open || self.map.is_dead_end(room, self.mason.movement)
                }
                Where::MainPath => self.is_on_path[room],
                Where::Side => !self.is_on_path[room],
                Where::BeforeBoss => self.before_boss == Some(room),
            }
    }

    fn is_free(&self, rule: &RoomRule, room: usize) -> bool {
        let holds_a_key = || self.locks.iter().any(|lock| self.map.room_at(lock.key) == Some(room));
        let is_claimed = if rule.spread > 0 { self.is_in_zone[room] } else { self.is_taken[room] };
        !is_claimed
            && (rule.door == RoomDoor::Open
                || !(self.is_on_path[room] || self.is_shut_in[room] || holds_a_key()))
    }

    /// The room and its nearest free neighbours, if there are enough.
    fn group_round(&self, rule: &RoomRule, room: usize) -> Option<Vec<usize>> {
        let (mut group, size) = (vec![room], 1 + rule.spread as usize);
        let mut visited = 0;
        while group.len() < size {
            let near = self.map.neighbours(*group.get(visited)?, self.mason.movement);
            let new: Vec<usize> = near
                .into_iter()
                .filter(|it| !group.contains(it) && self.is_free(rule, *it))
                .collect();
            group.extend(new);
            visited += 1;
        }
        group.truncate(size);
        self.is_free(rule, room).then_some(group)
    }

    /// Puts the rooms, and no others, behind one door.
    fn shut_in(&mut self, rule: &RoomRule, group: &[usize], rng: &mut Stream) -> bool {
        let (roles, mut map) = (self.roles, self.map.clone());
        let cut = &mason::around(&map, group, self.mason.movement);
        let goals: Vec<Pos> = roles.cells().chain(self.locks.iter().map(|it| it.key)).collect();
        let max_rooms = group.len() + roles.room_steps.iter().filter(|&&steps| steps < 0).count();
        let (entrance, hidden) = (roles.entrance_cell, map.rooms[group[0]].anchor);
        let Some(door) = self
            .mason
            .make_door(&mut map, &Job { cut, entrance, hidden, goals: &goals, max_rooms })
        else {
            return false;
        };
        let is_locked = rule.door == RoomDoor::Locked;
        let kind = if is_locked { DoorKind::Locked(self.locks.len()) } else { DoorKind::Secret };
        map.gates.push(Door::in_opening(door, kind));
        if is_locked {
            let Some(key) = self.hide_key(&map, rng) else { return false };
            self.locks.push(Lock { key, name: Some(tags::tidy(&rule.tag)) });
        }
        group.iter().for_each(|&room| self.is_shut_in[room] = true);
        *self.map = map;
        true
    }

    /// Behind no rule's door.
    fn hide_key(&self, map: &Map, rng: &mut Stream) -> Option<Pos> {
        let is_a_rules = |gate: &Door| {
            gate.lock().and_then(|it| self.locks.get(it)).is_none_or(|it| it.name.is_some())
        };
        let open =
            map.walkable().without(&CellSet::from_cells(map.size(), map.gate_cells(is_a_rules)));
        let reached = Reach::from(open, self.mason.movement, self.roles.entrance_cell).reached;
        let mut hideouts = Hideouts::new(map, self.roles, self.mason.movement, rng);
        self.locks.iter().for_each(|lock| hideouts.note_key(map, lock.key));
        hideouts.note_reach(map, &reached);
        hideouts.hide(map, &reached, true)
    }
}
