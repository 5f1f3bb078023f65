//! Removes a spawner's old nodes and makes its new ones, one at a time.

use std::collections::HashSet;
use std::ops::Range;
use std::rc::Rc;

use dungeon_core::{Result, invalid};
use godot::classes::packed_scene::GenEditState;
use godot::prelude::*;

use super::home::{EditState, Home};
use super::labels::{FLOOR, Labeller, meta};
use super::names::Names;
use super::parent::Parent;
use super::requests::SpawnRequest;
use super::roster::{Roster, SpawnedNode, take_out};
use super::{labels, mirrored, parts, pose};
use crate::convert::cell;
use crate::editor::undo::Action;
use crate::nodes::cell_space::CellSpace;
use crate::nodes::painter::Warnings;
use crate::nodes::paths::node_of;
use crate::nodes::playthrough::play::Play;
use crate::nodes::work::Work;
use crate::property::Guarded;
use crate::result::Level;

/// What a spawner shares with its running work.
#[derive(Default)]
pub struct Shared {
    pub roster: Roster,
    pub is_spawning: Guarded<bool>,
    /// During an editor action, removed nodes are kept here for its history.
    pub retired: Guarded<Option<Vec<Gd<Node>>>>,
    /// Which stack the spawned floors belong in. The first release saved their seed.
    pub stack: Guarded<i64>,
    pub warnings: Warnings,
    edit_state: EditState,
}

pub struct FloorRequests {
    pub level: Level,
    pub space: CellSpace,
    pub parent: Parent,
    pub requests: Vec<SpawnRequest>,
    pub labeller: Labeller,
    pub warnings: Vec<String>,
}

pub struct SpawnWork {
    spawner: InstanceId,
    shared: Rc<Shared>,
    /// None without a builder.
    play: Option<Play>,
    stale: Vec<SpawnedNode>,
    /// The nodes on the other floors of a stack.
    staying: Vec<SpawnedNode>,
    /// The nodes that the user keeps. Each may stand in for a new one.
    spare: Vec<SpawnedNode>,
    /// One for each floor, and the floor and the request of each new node.
    plans: Vec<FloorRequests>,
    queue: Vec<(usize, usize)>,
    /// The root of the scene that saves the new nodes.
    owner: Option<Gd<Node>>,
    names: Names,
    examined_scenes: HashSet<InstanceId>,
    /// `spawned`, made once for all the nodes.
    signal: StringName,
}

impl SpawnWork {
    pub fn new(
        spawner: &Gd<Node>,
        shared: &Rc<Shared>,
        plans: Vec<FloorRequests>,
        earlier_spawners: usize,
        is_other_floor: impl Fn(i32) -> bool,
    ) -> Self {
        let mut stale = Vec::new();
        let mut staying = Vec::new();
        let mut spare = Vec::new();
        for member in shared.roster.members() {
            let Some(node) = member.node() else { continue };
            if member.is_current && meta(&node, FLOOR).try_to().is_ok_and(&is_other_floor) {
                staying.push(member);
            } else if !member.is_kept_as(&node) {
                stale.push(member);
            } else if !member.is_carried() {
                spare.push(SpawnedNode { is_current: false, ..member });
            }
            // A carried node is in no list: it stays with its carrier, and is no longer ours.
        }
        let mut queue = Vec::new();
        for (floor, plan) in plans.iter().enumerate() {
            queue.extend((0..plan.requests.len()).map(|request| (floor, request)));
        }
        let home = plans.first().map(|it| Home::of(spawner, &it.parent.node, &shared.edit_state));
        let Home { owner, name_suffix } = home.unwrap_or_default();
        // In the editor a kept node may have been deleted since, and every peer gets the same file.
        let reserved =
            if Action::is_recorded() { Vec::new() } else { shared.roster.reserved_names() };
        Self {
            spawner: spawner.instance_id(),
            shared: shared.clone(),
            play: Play::shared_by(spawner),
            stale,
            staying,
            spare,
            queue,
            plans,
            owner,
            names: Names::new(earlier_spawners, name_suffix, reserved),
            examined_scenes: HashSet::new(),
            signal: "spawned".into(),
        }
    }

    fn run_units(&mut self, units: Range<usize>) -> Result<()> {
        let Some(mut spawner) = node_of(self.spawner) else { return Ok(()) };
        for unit in units {
            // A node's script may have freed the spawner.
            if !spawner.is_instance_valid() {
                break;
            }
            self.run_unit(&mut spawner, unit)?;
        }
        Ok(())
    }

    fn run_unit(&mut self, spawner: &mut Gd<Node>, unit: usize) -> Result<()> {
        match unit.checked_sub(self.stale.len()) {
            // From the last, which is the cheapest child to remove.
            None => self.retire(&self.stale[self.stale.len() - 1 - unit]),
            Some(0) => self.start_new_roster(),
            Some(request) => self.spawn(spawner, self.queue[request - 1])?,
        }
        if unit + 1 == self.units() && spawner.is_instance_valid() {
            let warnings = self.plans.iter().flat_map(|plan| plan.warnings.clone());
            self.shared.warnings.raise(spawner, warnings.collect());
        }
        Ok(())
    }

    fn retire(&self, member: &SpawnedNode) {
        let Some(mut node) = member.node() else { return };
        take_out(&node);
        let is_in_history = self
            .shared
            .retired
            .update(|retired| retired.as_mut().map(|nodes| nodes.push(node.clone())).is_some());
        if !is_in_history {
            node.queue_free();
        }
    }

    fn start_new_roster(&mut self) {
        if !self.queue.is_empty() {
            // A peer who joins later never had these nodes, and gives their names to new ones.
            for kept in self.spare.iter_mut().filter(|it| !it.name.begins_with("Kept")) {
                rename_if_kept_by_game(kept, &format!("Kept{}", kept.name), &self.shared.roster);
            }
        }
        self.shared.roster.write([&self.staying[..], &self.spare].concat());
        self.shared.stack.set(self.plans.first().and_then(|it| it.space.stack).unwrap_or(0));
    }

    fn spawn(&mut self, spawner: &mut Gd<Node>, (floor, index): (usize, usize)) -> Result<()> {
        let plan = &mut self.plans[floor];
        let request = &plan.requests[index];
        let space = &plan.space;
        if !space.is_alive() {
            return invalid!("painter lost its target while the level was being spawned.");
        }
        if !plan.parent.node.is_instance_valid() {
            return invalid!("parent was freed while the level was being spawned.");
        }
        let name = self.names.next(plan.labeller.stacked_floor(), &request.kind);
        let id = plan.labeller.next_id(request);
        // What is gone has still used up its name, so that the others have theirs on every peer.
        if self.play.as_ref().is_some_and(|play| is_gone(play, &plan.labeller.level, request, &id))
        {
            return Ok(());
        }
        let follower =
            self.play.as_ref().filter(|_| request.door.is_some() || request.lock.is_some());

        let stand_in = self.spare.iter().position(|kept| {
            kept.node().is_some_and(|node| {
                plan.labeller.replaces(&node, request) && parts::copy_of(&node) == request.copy()
            })
        });
        if let Some(stand_in) = stand_in {
            let mut kept = SpawnedNode { is_current: true, ..self.spare.swap_remove(stand_in) };
            rename_if_kept_by_game(&mut kept, &name, &self.shared.roster);
            if let Some(mut node) = kept.node() {
                // In another level the same cell may lie in another room.
                plan.labeller.label(&mut node, request, &id);
                if let Some(play) = follower {
                    play.tell_new_scene(&node, &plan.labeller.level);
                }
            }
            self.shared.roster.replace(kept);
            return Ok(());
        }

        let state =
            if Action::is_recorded() { GenEditState::INSTANCE } else { GenEditState::DISABLED };
        let Some(mut node) = request.scene.instantiate_ex().edit_state(state).done() else {
            return invalid!(
                "spawned could not make the scene \"{}\" for \"{}\"; open and mend it.",
                request.scene.get_path(),
                request.kind
            );
        };
        if let Err(error) = pose::place(&node, request, &plan.level.map, space) {
            node.free();
            return Err(error.within("painter"));
        }
        plan.labeller.label(&mut node, request, &id);
        if request.lock.is_some() || request.door.is_some() {
            labels::set_properties(&mut node);
        }
        plan.warnings
            .extend(request.room_scene.as_ref().and_then(|it| it.describe_doors(&mut node, space)));
        if request.orientation.mirrored && self.examined_scenes.insert(request.scene.instance_id())
        {
            plan.warnings.extend(mirrored::warning(&node));
            if !Action::is_recorded() {
                mirrored::make_solid(&node);
            }
        }

        node.set_name(&name);
        plan.parent
            .take(&node, request, space)
            .add_child_ex(&node)
            .force_readable_name(true)
            .done();
        // Its script has run by now, and may have freed it.
        if !node.is_instance_valid() {
            return Ok(());
        }
        if node.get_parent().is_none() {
            node.free();
            return invalid!(
                "painter has a target that is still setting up its children; paint once it is ready."
            );
        }
        if let Some(owner) =
            self.owner.as_ref().filter(|it| it.is_instance_valid() && it.is_ancestor_of(&node))
        {
            node.set_owner(owner);
            if request.fitted.as_ref().is_some_and(|fitted| fitted.added_nodes() > 0) {
                parts::set_owners(&node, owner);
            }
        }
        self.shared.roster.add(SpawnedNode::new(&node));
        if let Some(play) = follower {
            play.tell_new_scene(&node, &plan.labeller.level);
        }
        if spawner.is_instance_valid() && node.is_instance_valid() {
            spawner.emit_signal(&self.signal, vslice![node, request.kind, cell(request.cell)]);
        }
        Ok(())
    }
}

fn is_gone(play: &Play, level: &Level, request: &SpawnRequest, id: &str) -> bool {
    let state = play.state(level);
    let key = request.lock.and_then(|_| level.key_at(request.cell));
    key.is_some_and(|key| state.is_key_taken(key)) || state.is_thing_taken(id)
}

/// Renames a node that the running game has marked with `dungeon_keep`. A name that the user chose,
/// or that a kept node has in the scene's file, stays.
fn rename_if_kept_by_game(kept: &mut SpawnedNode, name: &str, roster: &Roster) {
    if !Action::is_recorded()
        && !kept.was_saved_as_kept
        && !roster.reserved_names().contains(&kept.name)
        && let Some(mut node) = kept.node().filter(|node| node.get_name() == kept.name)
    {
        node.set_name(name);
        kept.name = node.get_name();
    }
}

impl Work for SpawnWork {
    /// The unit between the old nodes and the new ones starts the new list.
    fn units(&self) -> usize {
        self.stale.len() + 1 + self.queue.len()
    }

    fn run(&mut self, units: Range<usize>) -> Result<()> {
        self.shared.is_spawning.set(true);
        let outcome = self.run_units(units);
        self.shared.is_spawning.set(false);
        outcome
    }
}
