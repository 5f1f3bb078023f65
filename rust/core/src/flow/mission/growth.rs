//! Grows one mission from `entrance --- boss`.
//!
//! Patterns replace open links, which keeps the graph flat. The whole is proved after each, since
//! spent keys leak between patterns and a one-way door can cut another's key off. Plain rooms come
//! last, and change nothing that the proof looks at.

use super::pattern::Pattern;
use crate::analysis::traps::closure;
use crate::flow::chart::{Chart, ChartLink, ChartRoom, LinkStyle, Place};
use crate::flow::proof;
use crate::flow::variant::Variant;
use crate::limits::Share;
use crate::model::KeyKind;
use crate::model::tags::{BOSS, ENTRANCE, TREASURE, Tag};
use crate::rng::Stream;

const HALL: &str = "hall";
const NOOK: &str = "nook";
/// Of the rooms that come from no pattern.
pub const PLAIN_NAMES: [&str; 5] = [ENTRANCE, BOSS, HALL, NOOK, TREASURE];

const ENTRANCE_ROOM: usize = 0;
const BOSS_ROOM: usize = 1;
/// One for each wall.
const MAX_LINKS_A_ROOM: usize = 4;
/// The links at which a pattern is tried, and the times that all patterns are gone through.
const TRIES_A_PATTERN: usize = 3;
const MAX_ROUNDS: usize = 12;
/// Of the later patterns, those that guard a treasure instead of the way to the boss.
const ASIDE_SHARE: Share = Share::percent(30);
/// What a small pattern needs.
const ROOMS_A_GATE: usize = 2;
/// For one proof. It keeps a mission quick to check, on the map too.
const MAX_EFFORT: usize = 1 << 14;

/// What the rest of the settings ask of a mission.
#[derive(Clone, Copy, Debug, Default)]
pub struct MissionNeeds {
    pub min_rooms: i32,
    pub min_loops: i32,
    pub boss_size: Option<(i32, i32)>,
}

/// Rooms may share a name until it is finished. An open link leads away from the entrance.
pub struct Growth<'a> {
    chart: Chart,
    /// For each room so far, whether it came with a pattern that need not be solved.
    is_aside: Vec<bool>,
    room_count: usize,
    needs: MissionNeeds,
    rng: &'a mut Stream,
}

impl<'a> Growth<'a> {
    pub fn new(
        room_count: usize,
        needs: MissionNeeds,
        carried_keys: &[Tag],
        rng: &'a mut Stream,
    ) -> Self {
        let chart = Chart { carried_keys: carried_keys.to_vec(), ..Chart::default() };
        let mut growth = Self { chart, is_aside: vec![false; 2], room_count, needs, rng };
        growth.add_room(ENTRANCE);
        growth.add_room(BOSS);
        growth.add_open_link(ENTRANCE_ROOM, BOSS_ROOM);
        growth.chart.rooms[BOSS_ROOM].size = needs.boss_size;
        growth
    }

    /// No pattern comes twice before each has had its turn.
    pub fn add_patterns(&mut self, patterns: &[Pattern], gate_share: Share) {
        // The last pattern may bring one gate too many, which makes up for the links of loops.
        let wanted_gates = gate_share.of(self.room_count);
        let mut deck: Vec<&Pattern> = patterns.iter().collect();
        let mut saves_rooms = true;
        for round in 0..MAX_ROUNDS {
            self.rng.shuffle(&mut deck);
            // The first pattern makes the boss's door.
            if let Some(last_lock) = deck.iter().position(|it| round == 0 && it.ends_in_a_lock()) {
                deck.swap(0, last_lock);
            }
            let rooms_before = self.chart.rooms.len();
            for pattern in &deck {
                let gates = gate_count(&self.chart);
                let is_plain = pattern.gate_kinds.0 == 0;
                let is_wanted = if is_plain { round == 0 } else { gates < wanted_gates };
                if !is_wanted {
                    continue;
                }
                let part = pattern.drawn(self.rng);
                let has_too_many = gates + gate_count(&part) > wanted_gates + 1;
                let is_wasteful = saves_rooms && self.takes_too_many_rooms(&part, wanted_gates);
                if is_plain || !(has_too_many || is_wasteful) {
                    self.try_to_add(&part);
                }
            }
            let is_stuck = self.chart.rooms.len() == rooms_before;
            if (is_stuck && !saves_rooms) || gate_count(&self.chart) >= wanted_gates {
                break;
            }
            saves_rooms &= !is_stuck;
        }
    }

    /// Whether it has many rooms for its gates, and would leave too few for the gates to come.
    fn takes_too_many_rooms(&self, part: &Chart, wanted_gates: usize) -> bool {
        let new_rooms = part.rooms.len() - 2;
        let gates_to_come = wanted_gates.saturating_sub(gate_count(&self.chart) + gate_count(part));
        new_rooms > ROOMS_A_GATE * gate_count(part)
            && self.chart.rooms.len() + new_rooms + ROOMS_A_GATE * gates_to_come > self.room_count
    }

    fn try_to_add(&mut self, part: &Chart) {
        // Each loop that is still owed takes two rooms.
        let owed_loops = (self.needs.min_loops as usize)
            .saturating_sub(loop_count(&self.chart) + loop_count(part));
        let space = self.room_count.saturating_sub(2 * owed_loops);
        if self.chart.rooms.len() + part.rooms.len() - 2 > space {
            return;
        }
        for _ in 0..TRIES_A_PATTERN {
            let before = self.chart.clone();
            let is_aside = self.rng.chance(ASIDE_SHARE) && self.has_a_long_way();
            let link = if is_aside { self.add_treasure_link() } else { self.needed_link() };
            if let Some(link) = link {
                self.replace(link, part);
                let mut effort = MAX_EFFORT;
                let proof = proof::prove(&self.chart, &mut effort);
                if self.chart.rooms.len() <= space && proof.is_ok_and(|idle| idle.is_empty()) {
                    self.is_aside.resize(self.chart.rooms.len(), is_aside);
                    return;
                }
            }
            self.chart = before;
        }
    }

    /// Whether the patterns on the way to the boss have a third of all rooms.
    fn has_a_long_way(&self) -> bool {
        3 * self.is_aside.iter().filter(|&&is_aside| !is_aside).count() >= self.room_count
    }

    fn add_treasure_link(&mut self) -> Option<usize> {
        let room = self.room_with_a_free_wall()?;
        let treasure = self.add_room(TREASURE);
        Some(self.add_open_link(room, treasure))
    }

    /// An open link that no way leads round, so that a gate on it is not idle.
    fn needed_link(&mut self) -> Option<usize> {
        let mut links = self.open_links();
        self.rng.shuffle(&mut links);
        let far_end = |link: usize| self.chart.links[link].to;
        links.retain(|&link| {
            !self.is_aside[far_end(link)] && !self.reached_without(link, true)[far_end(link)]
        });
        let preferred = match self.rng.below(3) {
            // On a loop that a one-way door closes.
            0 => links.iter().find(|&&link| self.reached_without(link, false)[far_end(link)]),
            // Before the boss's door, which would otherwise always be next to the entrance.
            1 => links.iter().find(|&&link| !self.reached_without(link, true)[BOSS_ROOM]),
            _ => None,
        };
        preferred.or(links.first()).copied()
    }

    /// The rooms that the other links lead to from the entrance, whatever their locks.
    fn reached_without(&self, link: usize, minds_arrows: bool) -> Vec<bool> {
        let links = &self.chart.links;
        closure(self.chart.rooms.len(), vec![ENTRANCE_ROOM], |room, visit| {
            for (index, other) in links.iter().enumerate() {
                let is_against = minds_arrows && other.style.is_one_way && other.to == room;
                if index != link && other.touches(room) && !is_against {
                    visit(other.other_end(room));
                }
            }
        })
    }

    fn replace(&mut self, link: usize, part: &Chart) {
        let ChartLink { from, to, .. } = self.chart.links.remove(link);
        let part = self.with_fresh_keys(part);
        let mut rooms = Vec::new();
        for (index, room) in part.rooms.iter().enumerate() {
            let link_count = part.links_of(index).count();
            rooms.push(match &*room.name {
                ENTRANCE if self.has_walls_for(from, link_count) => from,
                BOSS if self.has_walls_for(to, link_count) => to,
                // A hall takes the links that the room itself has no wall for.
                ENTRANCE => {
                    let hall = self.add_room(HALL);
                    self.add_open_link(from, hall);
                    hall
                }
                BOSS => {
                    let hall = self.add_room(HALL);
                    self.add_open_link(hall, to);
                    hall
                }
                _ => {
                    self.chart.rooms.push(room.clone());
                    self.chart.rooms.len() - 1
                }
            });
        }
        for link in part.links {
            self.chart.links.push(ChartLink { from: rooms[link.from], to: rooms[link.to], ..link });
        }
    }

    /// Spent keys of one name fit each other's doors. Any other name that is taken gets a number.
    fn with_fresh_keys(&self, part: &Chart) -> Chart {
        let is_held = |chart: &Chart, name: &Tag| {
            chart.rooms.iter().flat_map(ChartRoom::keys_and_switches).any(|it| it.0 == *name)
        };
        let is_spent = |chart: &Chart, name: &Tag| chart.key_kind(name) == KeyKind::Spent;
        let rename = |name: &mut Tag| {
            let is_shared = is_spent(part, name) && is_spent(&self.chart, name);
            if is_shared || !is_held(part, name) || !is_held(&self.chart, name) {
                return;
            }
            let mut numbered = (2..).map(|number| Tag::from(format!("{name}_{number}")));
            let fresh = numbered.find(|it| !is_held(&self.chart, it) && !is_held(part, it));
            *name = fresh.expect("a chart has few keys");
        };
        let mut fresh = part.clone();
        for room in &mut fresh.rooms {
            for (name, _) in room.keys.iter_mut().chain(&mut room.switches) {
                rename(name);
            }
        }
        for condition in fresh.links.iter_mut().flat_map(|link| &mut link.style.conditions) {
            rename(&mut condition.name);
        }
        fresh
    }

    /// Loops first, so that the halls which follow can make them longer.
    pub fn add_plain_rooms(&mut self) {
        let spare_rooms = self.room_count.saturating_sub(self.chart.rooms.len()) as i32;
        let loops = self.rng.range(spare_rooms / 12, (spare_rooms + 3) / 6);
        let owed_loops = self.needs.min_loops - loop_count(&self.chart) as i32;
        for _ in 0..loops.max(owed_loops) {
            self.add_loop();
        }
        for _ in self.chart.rooms.len()..self.room_count {
            match self.room_with_a_free_wall().filter(|_| self.rng.chance(Share::percent(45))) {
                Some(room) => {
                    let nook = self.add_room(NOOK);
                    self.add_open_link(room, nook);
                }
                None => self.add_hall(),
            }
        }
    }

    /// A second way beside an open link.
    fn add_loop(&mut self) {
        let mut links = self.open_links();
        links.retain(|&link| {
            let ChartLink { from, to, .. } = self.chart.links[link];
            self.has_a_free_wall(from) && self.has_a_free_wall(to)
        });
        if links.is_empty() {
            self.add_hall();
            self.add_hall();
        }
        let Some(link) = self.rng.pick(&links) else { return };
        let ChartLink { from, to, .. } = self.chart.links[link];
        let first = self.add_room(HALL);
        let second = self.add_room(HALL);
        self.add_open_link(from, first);
        self.add_open_link(first, second);
        self.add_open_link(second, to);
    }

    /// In an open link, or else before a gate.
    fn add_hall(&mut self) {
        let link = self.rng.pick(&self.open_links()).unwrap_or_default();
        let hall = self.add_room(HALL);
        let from = std::mem::replace(&mut self.chart.links[link].from, hall);
        self.add_open_link(from, hall);
    }

    /// With a name of its own for each room, numbered in the order of play.
    pub fn finish(self) -> Chart {
        Variant::smallest(&self.chart).to_chart(&self.chart)
    }

    fn room_with_a_free_wall(&mut self) -> Option<usize> {
        let mut rooms: Vec<usize> = (0..self.chart.rooms.len()).collect();
        rooms.retain(|&room| self.has_a_free_wall(room));
        self.rng.pick(&rooms)
    }

    /// A room with a reward stays as its pattern made it.
    fn has_a_free_wall(&self, index: usize) -> bool {
        let room = &self.chart.rooms[index];
        let has_reward = &*room.name == TREASURE || room.keys_and_switches().count() > 0;
        !has_reward && self.has_walls_for(index, 1)
    }

    fn has_walls_for(&self, room: usize, new_links: usize) -> bool {
        let max = if room == BOSS_ROOM { 1 } else { MAX_LINKS_A_ROOM };
        self.chart.links_of(room).count() + new_links <= max
    }

    fn open_links(&self) -> Vec<usize> {
        let links = &self.chart.links;
        (0..links.len()).filter(|&link| links[link].style == LinkStyle::OPEN).collect()
    }

    fn add_room(&mut self, name: &str) -> usize {
        self.chart.rooms.push(ChartRoom { name: name.into(), ..ChartRoom::default() });
        self.chart.rooms.len() - 1
    }

    fn add_open_link(&mut self, from: usize, to: usize) -> usize {
        self.chart.links.push(ChartLink {
            from,
            to,
            style: LinkStyle::OPEN,
            place: Place::default(),
        });
        self.chart.links.len() - 1
    }
}

fn gate_count(chart: &Chart) -> usize {
    chart.links.iter().filter(|link| link.style != LinkStyle::OPEN).count()
}

fn loop_count(chart: &Chart) -> usize {
    chart.links.len() + 1 - chart.rooms.len()
}
