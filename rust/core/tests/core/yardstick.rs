//! The shape of a level's graph, in the measures by which dungeons are compared.

use std::collections::{BTreeSet, HashSet};

use dungeon_core::Dungeon;
use dungeon_core::model::{DoorKind, KeyKind};

pub struct Shape {
    pub rooms: usize,
    pub cycles: usize,
    /// Of the links: locked, secret or one-way.
    pub gated_share: f64,
    /// Of kept keys, spent keys, switches and cracked walls.
    pub kinds_of_lock: usize,
    /// With one-way and secret doors.
    pub kinds_of_gate: usize,
    pub locks: usize,
    pub locks_on_cycles: usize,
    /// The locks' keys that the shortest play takes, and those of them whose door it has seen before.
    pub keys_fetched: usize,
    pub keys_after_their_door: usize,
    pub played_share: f64,
    pub reentering_share: f64,
    /// Equal for two graphs that differ only in their names and their order.
    pub digest: u64,
}

impl Shape {
    pub fn of(level: &Dungeon) -> Self {
        let links: Vec<[usize; 2]> = level.map.links.iter().map(|it| [it.from, it.to]).collect();
        let gates = level.map.gates.iter();
        let gates: Vec<([usize; 2], DoorKind)> =
            gates.map(|gate| (level.rooms_of(gate).map(Option::unwrap), gate.kind)).collect();
        let locked: Vec<_> = gates.iter().filter(|gate| gate.1.is_locked()).collect();
        let kinds: BTreeSet<&str> = gates.iter().flat_map(|gate| kinds_of(level, gate.1)).collect();

        let path = level.main_path();
        let walk = level.rooms_along(&path);
        let played: HashSet<usize> = walk.iter().copied().collect();
        let first_visit =
            |room: usize| walk.iter().position(|&it| it == room).unwrap_or(usize::MAX);
        let mut is_after_its_door = Vec::new();
        for key in level.keys().filter(|key| path.contains(&key.cell)) {
            let doors = locked.iter().filter(|gate| gate.1.has_lock(key.lock));
            let door_seen = doors.flat_map(|gate| gate.0).map(first_visit).min();
            is_after_its_door.push(door_seen < level.map.room_at(key.cell).map(first_visit));
        }
        let rooms = level.map.rooms.len();
        Self {
            rooms,
            cycles: links.len() + 1 - rooms,
            gated_share: gates.len() as f64 / links.len() as f64,
            kinds_of_lock: kinds.iter().filter(|it| !["one-way", "secret"].contains(it)).count(),
            kinds_of_gate: kinds.len(),
            locks: locked.len(),
            locks_on_cycles: locked.iter().filter(|gate| is_on_a_cycle(gate.0, &links)).count(),
            keys_fetched: is_after_its_door.len(),
            keys_after_their_door: is_after_its_door.iter().filter(|&&it| it).count(),
            played_share: played.len() as f64 / rooms as f64,
            reentering_share: (walk.len() - played.len()) as f64 / (walk.len() - 1) as f64,
            digest: digest(rooms, level.roles.entrance_room, &links),
        }
    }
}

fn kinds_of(level: &Dungeon, door: DoorKind) -> Vec<&'static str> {
    let mut kinds = Vec::new();
    for (_, lock) in level.locks.iter().enumerate().filter(|it| door.has_lock(it.0)) {
        kinds.push(match lock.kind {
            _ if door.is_secret => "cracked wall",
            KeyKind::Kept => "key",
            KeyKind::Spent => "spent key",
            KeyKind::Switch => "switch",
        });
    }
    kinds.extend(door.is_one_way.then_some("one-way"));
    kinds.extend(door.may_be_missed().then_some("secret"));
    kinds
}

fn is_on_a_cycle([from, to]: [usize; 2], links: &[[usize; 2]]) -> bool {
    let mut reached = vec![from];
    let mut next = 0;
    while let Some(&room) = reached.get(next) {
        for link in links.iter().filter(|it| it.contains(&room)) {
            let other = link[0] + link[1] - room;
            if [room, other] != [from, to] && !reached.contains(&other) {
                reached.push(other);
            }
        }
        next += 1;
    }
    reached.contains(&to)
}

/// Each room is coloured again and again by its neighbours' colours.
fn digest(rooms: usize, entrance: usize, links: &[[usize; 2]]) -> u64 {
    let mix =
        |value: u64| (value ^ value >> 29).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mut colours: Vec<u64> = (0..rooms).map(|room| u64::from(room == entrance)).collect();
    for _ in 0..rooms {
        let mut next = colours.clone();
        for &[from, to] in links {
            next[from] = next[from].wrapping_add(mix(colours[to]));
            next[to] = next[to].wrapping_add(mix(colours[from]));
        }
        colours = next.into_iter().map(mix).collect();
    }
    colours.into_iter().fold(0, u64::wrapping_add)
}

/// The tenth, the median and the ninetieth percentile.
pub fn spread(shapes: &[Shape], measure: impl Fn(&Shape) -> f64) -> [f64; 3] {
    let mut values: Vec<f64> = shapes.iter().map(measure).collect();
    values.sort_by(f64::total_cmp);
    [1, 5, 9].map(|tenth| values[values.len() * tenth / 10])
}

/// The sum of one count over the sum of another.
pub fn share(shapes: &[Shape], part: fn(&Shape) -> usize, whole: fn(&Shape) -> usize) -> f64 {
    shapes.iter().map(part).sum::<usize>() as f64 / shapes.iter().map(whole).sum::<usize>() as f64
}

pub fn different_graphs(shapes: &[Shape]) -> usize {
    shapes.iter().map(|shape| shape.digest).collect::<HashSet<_>>().len()
}
