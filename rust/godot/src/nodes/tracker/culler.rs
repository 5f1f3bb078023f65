//! Decides which spawned nodes and kit batches are far from every player, and so may sleep.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use godot::prelude::*;

use super::districts::{
    District, Viewpoint, district_under, districts_of_box, home_district, is_room_scene,
};
use super::floor::Floors;
use super::sleep::{Sleep, is_asleep, is_fixed_body, put_to_sleep, wake, with_descendants};
use crate::nodes::locate::pose_of;
use crate::nodes::painter::painters_under;
use crate::nodes::paths::node_of;
use crate::nodes::playthrough::scenes::spawned_by;
use crate::nodes::spawner::labels::meta;
use crate::property::Guarded;

const STAY_AWAKE: &str = "dungeon_stay_awake";
/// A furnished level has thousands of nodes that only another's script could move.
const STILL_NODES_A_FRAME: usize = 32;

/// What the trackers under one parent ask for together.
pub struct CullRequest {
    pub parent: Gd<Node>,
    pub floors: Floors,
    pub viewpoints: Vec<Rc<Viewpoint>>,
    pub sleep: Sleep,
}

/// A spawned node sleeps or wakes as a whole, since nothing under a hidden node can be shown.
struct Sleeper {
    /// The parts that may move, and where each was when `districts` was worked out.
    movers: Vec<(InstanceId, Vector3)>,
    /// It wakes when any of these is near.
    districts: Vec<District>,
    /// Whether a script or physics of its own may move it.
    moves_by_itself: bool,
}

#[derive(Default)]
pub struct RoomCuller {
    /// What it last acted on, so that a frame in which no player changes cell costs little.
    sleep: Guarded<Sleep>,
    viewpoints: Guarded<Vec<Rc<Viewpoint>>>,
    near: Guarded<BTreeSet<District>>,
    in_view: Guarded<BTreeSet<District>>,
    sleepers: Guarded<BTreeMap<InstanceId, Rc<Sleeper>>>,
    batches: Guarded<BTreeMap<InstanceId, Rc<[District]>>>,
    turn: Guarded<usize>,
}

impl RoomCuller {
    /// Scripts run as their nodes sleep and wake, and may free any node.
    pub fn cull(&self, request: &CullRequest) {
        if self.sleep.replace(request.sleep) != request.sleep {
            self.wake_all();
        }
        let before = self.viewpoints.replace(request.viewpoints.clone());
        let has_moved =
            !before.iter().map(Rc::as_ptr).eq(request.viewpoints.iter().map(Rc::as_ptr));
        if !has_moved {
            // What is only hidden goes on running, and may walk up to a player who stands still.
            if !request.sleep.pauses {
                let sleepers = self.sleepers.update(|sleepers| sleepers.len());
                self.wake_the_near(request, sleepers.div_ceil(STILL_NODES_A_FRAME).max(1));
            }
            return;
        }

        let mut near = BTreeSet::new();
        for viewpoint in &request.viewpoints {
            near.extend(viewpoint.near_districts(&request.floors));
        }
        let has_near_changed = self.near.replace(near.clone()) != near;
        self.wake_the_near(request, 1);
        if has_near_changed && request.parent.is_instance_valid() {
            self.put_the_far_to_sleep(request);
        }
        if request.sleep.hides && request.parent.is_instance_valid() {
            self.cull_batches(request);
        }
    }

    pub fn wake_all(&self) {
        self.viewpoints.take();
        self.near.take();
        self.in_view.take();
        let sleepers = self.sleepers.take().into_keys();
        let batches = self.batches.take().into_keys();
        for node in sleepers.chain(batches).filter_map(node_of) {
            wake(&node);
        }
    }

    /// A node that does not move by itself is looked at in one of so many `turns`.
    fn wake_the_near(&self, request: &CullRequest, turns: usize) {
        let near = self.near.get();
        let turn = (self.turn.get() + 1) % turns;
        self.turn.set(turn);
        for (index, (id, mut sleeper)) in self.sleepers.get().into_iter().enumerate() {
            if !sleeper.moves_by_itself && index % turns != turn {
                continue;
            }
            let Some(node) = node_of(id) else {
                self.sleepers.update(|sleepers| sleepers.remove(&id));
                continue;
            };
            if sleeper.has_moved(&request.floors) {
                let parts = sleeper.movers.iter().filter_map(|&(part, _)| node_of(part));
                sleeper = Rc::new(Sleeper::new(&node, parts, &request.floors));
                self.sleepers.update(|sleepers| sleepers.insert(id, sleeper.clone()));
            }
            if !is_far(&sleeper.districts, &near) {
                self.sleepers.update(|sleepers| sleepers.remove(&id));
                wake(&node);
            }
        }
    }

    fn put_the_far_to_sleep(&self, request: &CullRequest) {
        let near = self.near.get();
        for node in spawned_by(request.parent.get_children().iter_shared()) {
            if !node.is_instance_valid()
                || self.sleepers.update(|sleepers| sleepers.contains_key(&node.instance_id()))
            {
                continue;
            }
            let parts = with_descendants(&node);
            if parts.iter().any(|part| must_stay_awake(part, request)) {
                continue;
            }
            let movers = parts.into_iter().filter(|part| may_move(part, &node));
            let sleeper = Sleeper::new(&node, movers, &request.floors);
            if is_far(&sleeper.districts, &near) {
                let id = node.instance_id();
                self.sleepers.update(|sleepers| sleepers.insert(id, Rc::new(sleeper)));
                put_to_sleep(&node, request.sleep);
            }
        }
    }

    /// Batches are only hidden, which leaves their collision as it is.
    fn cull_batches(&self, request: &CullRequest) {
        if !request.floors.is_3d() {
            return;
        }
        let mut in_view = BTreeSet::new();
        for viewpoint in &request.viewpoints {
            in_view.extend(viewpoint.districts_in_view(&request.floors));
        }
        if self.in_view.replace(in_view.clone()) == in_view {
            return;
        }
        let painters = painters_under(&request.parent);
        let batches: Vec<_> = painters.iter().flat_map(|it| it.dyn_bind().batches()).collect();
        for (batch, bounds) in batches {
            if !batch.is_instance_valid() || !batch.is_inside_tree() {
                continue;
            }
            let id = batch.instance_id();
            let known = self.batches.update(|batches| batches.get(&id).cloned());
            let districts = known.unwrap_or_else(|| {
                districts_of_box(bounds, batch.get_global_transform(), &request.floors).into()
            });
            self.batches.update(|batches| batches.insert(id, districts.clone()));
            let batch = batch.upcast();
            if is_far(&districts, &in_view) {
                put_to_sleep(&batch, Sleep { hides: true, pauses: false });
            } else if is_asleep(&batch) {
                wake(&batch);
            }
        }
    }
}

impl Sleeper {
    fn new(node: &Gd<Node>, parts: impl Iterator<Item = Gd<Node>>, floors: &Floors) -> Self {
        let mut movers = Vec::new();
        let mut districts = Vec::new();
        let mut moves_by_itself = false;
        for part in parts {
            moves_by_itself |= is_moving_body(&part) || part.get_script().is_some();
            if let Some(pose) = pose_of(&part, floors.is_3d()) {
                movers.push((part.instance_id(), pose.origin));
                districts.extend(district_under(pose.origin, floors));
            }
        }
        // A room stays where it is, whoever has left it. A node that is off the floor, such as a
        // torch on a wall, counts where it was spawned.
        if is_room_scene(node) || districts.is_empty() {
            districts.extend(home_district(node, floors));
        }
        Self { movers, districts, moves_by_itself }
    }

    fn has_moved(&self, floors: &Floors) -> bool {
        self.movers.iter().any(|&(part, before)| {
            let pose = node_of(part).and_then(|part| pose_of(&part, floors.is_3d()));
            pose.is_none_or(|pose| pose.origin != before)
        })
    }
}

/// Wakes the spawned nodes that were saved asleep. No culler may hold any meanwhile.
pub fn wake_saved_sleepers(parent: &Gd<Node>) {
    for node in spawned_by(parent.get_children().iter_shared()) {
        if node.is_instance_valid() && is_asleep(&node) {
            wake(&node);
        }
    }
}

/// What lies in no district is never far, since nothing would wake it.
fn is_far(districts: &[District], near: &BTreeSet<District>) -> bool {
    !districts.is_empty() && !districts.iter().any(|district| near.contains(district))
}

fn must_stay_awake(part: &Gd<Node>, request: &CullRequest) -> bool {
    meta(part, STAY_AWAKE).booleanize()
        || request.viewpoints.iter().any(|viewpoint| viewpoint.followed == part.instance_id())
}

/// Whether a part of a spawned node says where that node is, as a room's guard does. Walls and
/// decoration are left out, because a room may have thousands.
fn may_move(part: &Gd<Node>, spawned: &Gd<Node>) -> bool {
    if part == spawned {
        // A room's origin may be anywhere, even in another room.
        return !is_room_scene(spawned);
    }
    if is_body(part) { is_moving_body(part) } else { part.get_script().is_some() }
}

fn is_body(part: &Gd<Node>) -> bool {
    part.is_class("CollisionObject2D") || part.is_class("CollisionObject3D")
}

fn is_moving_body(part: &Gd<Node>) -> bool {
    is_body(part) && !is_fixed_body(part)
}
