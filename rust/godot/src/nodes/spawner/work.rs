//! Removes a spawner's old nodes and makes its new ones, one at a time.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use dungeon_core::{Result, invalid};
use godot::classes::packed_scene::GenEditState;
use godot::prelude::*;

use super::home::{EditState, Home};
use super::labels::{FLOOR, Labeller, meta};
use super::requests::SpawnRequest;
use super::roster::{Roster, SpawnedNode, take_out};
use super::{labels, mirrored, pose};
use crate::convert::cell;
use crate::editor::undo::Action;
use crate::nodes::cell_space::CellSpace;
use crate::nodes::painter::Warnings;
use crate::nodes::paths::node_of;
use crate::nodes::work::Work;
use crate::property::Guarded;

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
    pub space: CellSpace,
    pub requests: Vec<SpawnRequest>,
    pub labeller: Labeller,
    pub warnings: Vec<String>,
}

pub struct SpawnWork {
    spawner: InstanceId,
    shared: Rc<Shared>,
    stale: Vec<SpawnedNode>,
    /// The nodes on the other floors of a stack, and those that the user keeps.
    staying: Vec<SpawnedNode>,
    /// Those of the kept nodes that may stand in for a new one.
    spare: Vec<SpawnedNode>,
    /// One for each floor, and the floor and the request of each new node.
    plans: Vec<FloorRequests>,
    queue: Vec<(usize, usize)>,
    home: Option<Home>,
    counts: HashMap<(usize, StringName), usize>,
    examined_scenes: HashSet<InstanceId>,
}

impl SpawnWork {
    pub fn new(
        spawner: &Gd<Node>,
        shared: &Rc<Shared>,
        plans: Vec<FloorRequests>,
        is_other_floor: impl Fn(i32) -> bool,
    ) -> Self {
        let (mut stale, mut staying, mut spare) = (Vec::new(), Vec::new(), Vec::new());
        for member in shared.roster.members() {
            let Some(node) = member.node() else { continue };
            if member.is_current && meta(&node, FLOOR).try_to().is_ok_and(&is_other_floor) {
                staying.push(member);
            } else if member.is_kept() {
                spare.push(SpawnedNode { is_current: false, ..member });
            } else {
                stale.push(member);
            }
        }
        let home = plans.first().map(|it| Home::of(spawner, &it.space.target, &shared.edit_state));
        let requests =
            |floor: usize| (0..plans[floor].requests.len()).map(move |request| (floor, request));
        Self {
            spawner: spawner.instance_id(),
            shared: shared.clone(),
            stale,
            staying,
            spare,
            queue: (0..plans.len()).flat_map(requests).collect(),
            plans,
            home,
            counts: HashMap::new(),
            examined_scenes: HashSet::new(),
        }
    }

    fn run_unit(&mut self, spawner: &mut Gd<Node>, unit: usize) -> Result<()> {
        match unit.checked_sub(self.stale.len()) {
            // From the last, which is the cheapest child to remove.
            None => self.retire(&self.stale[self.stale.len() - 1 - unit]),
            Some(0) => {
                self.shared.roster.write([&self.staying[..], &self.spare].concat());
                self.shared
                    .stack
                    .set(self.plans.first().and_then(|it| it.space.stack).unwrap_or(0));
            }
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
        if self
            .shared
            .retired
            .update(|retired| retired.as_mut().map(|it| it.push(node.clone())))
            .is_none()
        {
            node.queue_free();
        }
    }

    fn spawn(&mut self, spawner: &mut Gd<Node>, (floor, index): (usize, usize)) -> Result<()> {
        let (plan, Some(home)) = (&mut self.plans[floor], &self.home) else { return Ok(()) };
        let (request, space) = (&plan.requests[index], &plan.space);
        if !space.is_alive() {
            return invalid!("painter lost its target while the level was being spawned.");
        }
        let count = self.counts.entry((floor, request.kind.clone())).or_default();
        *count += 1;
        let stands_in = |node: Gd<Node>| plan.labeller.replaces(&node, request);
        if let Some(index) = self.spare.iter().position(|it| it.node().is_some_and(stands_in)) {
            let kept = self.spare.swap_remove(index);
            self.shared.roster.set_current(kept.id);
            if let Some(mut node) = kept.node() {
                // In another level the same cell may lie in another room.
                plan.labeller.label(&mut node, request);
            }
            return Ok(());
        }

        let state =
            if Action::is_recorded() { GenEditState::INSTANCE } else { GenEditState::DISABLED };
        let Some(mut node) = request.scene.instantiate_ex().edit_state(state).done() else {
            return invalid!(
                "spawned could not make the scene for \"{}\"; open and mend it.",
                request.kind
            );
        };
        if let Err(error) = pose::place(&node, request, space) {
            node.free();
            return Err(error.within("painter"));
        }
        plan.labeller.label(&mut node, request);
        labels::set_properties(&mut node);
        plan.warnings
            .extend(request.room_scene.as_ref().and_then(|it| it.describe_doors(&mut node, space)));
        if request.orientation.mirrored && self.examined_scenes.insert(request.scene.instance_id())
        {
            plan.warnings.extend(mirrored::warning(&node));
            if !Action::is_recorded() {
                mirrored::make_solid(&node);
            }
        }

        // A name that is free spares the engine a search for one.
        let floor =
            plan.labeller.stacked_floor().map(|index| format!("Floor{index}")).unwrap_or_default();
        let kind = GString::from(&request.kind).to_pascal_case().validate_node_name();
        node.set_name(&format!("{floor}{kind}{count}{}", home.name_suffix));
        space.target.clone().add_child_ex(&node).force_readable_name(true).done();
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
            home.owner.as_ref().filter(|it| it.is_instance_valid() && it.is_ancestor_of(&node))
        {
            node.set_owner(owner);
        }
        self.shared.roster.add(SpawnedNode::new(&node));
        if spawner.is_instance_valid() {
            spawner.emit_signal("spawned", vslice![node, request.kind, cell(request.cell)]);
        }
        Ok(())
    }
}

impl Work for SpawnWork {
    /// The unit between the old nodes and the new ones starts the new list.
    fn units(&self) -> usize {
        self.stale.len() + 1 + self.queue.len()
    }

    fn run(&mut self, mut units: Range<usize>) -> Result<()> {
        self.shared.is_spawning.set(true);
        let outcome = units.try_for_each(|unit| match node_of(self.spawner) {
            Some(mut spawner) => self.run_unit(&mut spawner, unit),
            None => Ok(()),
        });
        self.shared.is_spawning.set(false);
        outcome
    }
}
