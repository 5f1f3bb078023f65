//! Hides and pauses the spawned nodes that are far from the followed one.

use std::collections::{BTreeMap, BTreeSet};

use dungeon_core::grid::Pos;
use godot::classes::node::ProcessMode;
use godot::prelude::*;

use super::floor::{Floor, Floors};
use crate::convert::pos;
use crate::nodes::locate::pose_of;
use crate::nodes::paths::node_of;
use crate::property::Guarded;

const STAY_AWAKE: &str = "dungeon_stay_awake";

/// A floor's index, and a room of it with its share of the corridors.
pub type District = (i32, usize);

#[derive(Clone, Copy, PartialEq)]
pub struct Sleep {
    pub hides: bool,
    pub pauses: bool,
}

/// Only what was changed is given back.
#[derive(Clone, Copy)]
struct Sleeper {
    district: District,
    was_hidden_by_us: bool,
    mode_before: Option<ProcessMode>,
}

#[derive(Default)]
pub struct RoomCuller {
    asleep: Guarded<BTreeMap<InstanceId, Sleeper>>,
    near: Guarded<Option<BTreeSet<District>>>,
}

/// Those within `steps` of a cell, those in sight, and the other ends of their stairs. None off
/// the floor.
pub fn near_districts(
    floors: &Floors,
    floor: &Floor,
    at: Pos,
    steps: i32,
    in_sight: &[Pos],
) -> Option<BTreeSet<District>> {
    let (districts, roles) = (floor.districts(), &floor.level.roles);
    let mut rooms = districts.around(districts.room_of(at)?, steps);
    rooms.extend(in_sight.iter().filter_map(|&cell| districts.room_of(cell)));
    let mut near: BTreeSet<District> = rooms.iter().map(|&room| (floor.index(), room)).collect();
    for (stairs, way) in [(roles.stairs_up, -1), (roles.stairs_down, 1)] {
        if stairs.and_then(|it| districts.room_of(it)).is_some_and(|it| rooms.contains(&it))
            && let Some(other) = floors.get((floor.index() + way).into())
        {
            let roles = &other.level.roles;
            let end = if way < 0 { roles.stairs_down } else { roles.stairs_up };
            near.extend(
                end.and_then(|it| other.level.map.room_at(it)).map(|it| (other.index(), it)),
            );
        }
    }
    Some(near)
}

impl RoomCuller {
    /// Scripts run as their nodes are hidden and shown, and may free any node.
    pub fn settle(
        &self,
        tracker: &Gd<Node>,
        followed: &Gd<Node>,
        floors: &Floors,
        near: BTreeSet<District>,
        sleep: Sleep,
    ) {
        if self.near.replace(Some(near.clone())).as_ref() == Some(&near) {
            return;
        }
        let (spawned, followed) = (spawned_beside(tracker), followed.instance_id());
        self.wake(|sleeper| near.contains(&sleeper.district));
        for id in spawned {
            let Some(mut node) = node_of(id) else { continue };
            let holds_followed =
                node_of(followed).is_some_and(|it| it == node || node.is_ancestor_of(&it));
            if self.asleep.update(|asleep| asleep.contains_key(&id))
                || holds_followed
                || (node.has_meta(STAY_AWAKE) && node.get_meta(STAY_AWAKE).booleanize())
            {
                continue;
            }
            let Some(district) = district_of(&node, floors).filter(|it| !near.contains(it)) else {
                continue;
            };
            let sleeper = Sleeper {
                district,
                was_hidden_by_us: sleep.hides && node.get("visible").booleanize(),
                mode_before: Some(node.get_process_mode())
                    .filter(|&it| sleep.pauses && it != ProcessMode::DISABLED),
            };
            self.asleep.update(|asleep| asleep.insert(id, sleeper));
            if sleeper.mode_before.is_some() {
                node.set_process_mode(ProcessMode::DISABLED);
            }
            if sleeper.was_hidden_by_us && node.is_instance_valid() {
                node.set("visible", &false.to_variant());
            }
        }
    }

    pub fn wake_all(&self) {
        self.near.take();
        self.wake(|_| true);
    }

    fn wake(&self, is_due: impl Fn(&Sleeper) -> bool) {
        let (due, rest): (BTreeMap<_, _>, _) =
            self.asleep.take().into_iter().partition(|(_, it)| is_due(it));
        self.asleep.set(rest);
        for (id, sleeper) in due {
            if let (Some(mut node), Some(mode)) = (node_of(id), sleeper.mode_before)
                && node.get_process_mode() == ProcessMode::DISABLED
            {
                node.set_process_mode(mode);
            }
            if let Some(mut node) = node_of(id).filter(|_| sleeper.was_hidden_by_us) {
                node.set("visible", &true.to_variant());
            }
        }
    }
}

fn spawned_beside(tracker: &Gd<Node>) -> Vec<InstanceId> {
    let siblings = tracker.get_parent().map(|parent| parent.get_children()).unwrap_or_default();
    let mut spawned = Vec::new();
    for mut spawner in siblings.iter_shared().filter(|it| it.is_class("DungeonSpawner")) {
        let nodes: Array<Gd<Node>> = spawner.call("get_spawned", &[]).try_to().unwrap_or_default();
        spawned.extend(nodes.iter_shared().map(|node| node.instance_id()));
    }
    spawned
}

/// By where a node is now, so that a monster in pursuit stays awake; off the floor, by where it
/// was spawned. A room's own scene has its origin at a corner, which may be anywhere.
fn district_of(node: &Gd<Node>, floors: &Floors) -> Option<District> {
    let meta = |name: &str| node.has_meta(name).then(|| node.get_meta(name));
    let home = floors.get(
        meta("dungeon_floor").and_then(|it| it.try_to().ok()).unwrap_or(floors.0[0].index().into()),
    )?;
    let cell = pos(meta("dungeon_cell")?.try_to().ok()?);
    if meta("dungeon_kind")?.to_string() == "template" {
        let placed =
            home.level.map.templates.iter().find(|it| it.cell_of(Pos::default()) == cell)?;
        return Some((home.index(), placed.room));
    }
    let on = |floor: &Floor, cell: Pos| Some((floor.index(), floor.districts().room_of(cell)?));
    let now = floors.locate(pose_of(node, home.space.is_3d)?.origin, None).ok();
    now.and_then(|(floor, point)| on(&floor, point.cell)).or_else(|| on(home, cell))
}
