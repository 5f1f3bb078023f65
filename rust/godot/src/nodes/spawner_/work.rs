//! Removes a spawner's old nodes and makes its new ones, one at a time.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use dungeon_core::grid::{CellSet, Direction, Pos};
use dungeon_core::template::Orientation;
use dungeon_core::{Result, invalid};
use godot::classes::packed_scene::GenEditState;
use godot::prelude::*;

use super::spawner::DungeonSpawner;
use super::stage::{Stage, turns_from_south};
use super::work::Work;
use crate::convert::cell;
use crate::editor::undo::Action;
use crate::property::{Loose, Target};
use crate::result::Level;

pub const KIND: &str = "dungeon_kind";
const CELL: &str = "dungeon_cell";
const FLOOR: &str = "_dungeon_floor";
pub const LOCK: &str = "lock_index";
const OWN_KINDS: [&str; 8] =
    ["entrance", "boss", "door", "lock", "key", "stairs_up", "stairs_down", "template"];

struct Order {
    scene: Gd<PackedScene>,
    kind: StringName,
    cell: Pos,
    orientation: Orientation,
    pivot: Option<Vector2i>,
    lock: Option<usize>,
}

pub struct SpawnWork {
    spawner: Target<DungeonSpawner>,
    stale: Vec<Gd<Node>>,
    /// The names of the nodes on the other floors of a stack.
    kept: PackedStringArray,
    plan: Option<(Stage, Level)>,
    orders: Vec<Order>,
    counts: HashMap<StringName, usize>,
}

impl SpawnWork {
    pub fn new(spawner: &Gd<DungeonSpawner>, level: Option<&Level>) -> Result<Self> {
        let fields = spawner.bind();
        if fields.is_spawning {
            return invalid!("paint or clear was called while it spawns; use call_deferred.");
        }
        level.iter().try_for_each(|level| check_ids(&fields, level))?;
        let stage = level
            .map(|level| Stage::find(&fields.base(), &fields.painter, Some(level)))
            .transpose()?;
        let plan = stage.zip(level.cloned());
        let orders = level.map_or(Vec::new(), |level| orders(&fields, level));
        plan.iter().try_for_each(|(stage, _)| check_scenes(&orders, stage))?;

        let is_on_other_floor = |node: &Gd<Node>| {
            matches!(&plan, Some((Stage::Solid { stacks: true, .. }, level))
                if level.seed == fields.spawned_seed && node.has_meta(FLOOR) && node.get_meta(FLOOR) != level.floor_index.to_variant())
        };
        let (kept, stale): (Vec<_>, Vec<_>) =
            fields.spawned().into_iter().partition(is_on_other_floor);
        let kept = kept.iter().map(|node| GString::from(&node.get_name())).collect();
        Ok(Self {
            spawner: Target::to(Some(spawner)),
            stale,
            kept,
            plan,
            orders,
            counts: HashMap::new(),
        })
    }

    fn spawn(&mut self, spawner: &mut Gd<DungeonSpawner>, index: usize) -> Result<()> {
        let (Some((stage, level)), order) = (&self.plan, &self.orders[index]) else {
            return Ok(());
        };
        if !stage.is_alive() {
            return invalid!("painter lost its target while the level was being spawned.");
        }
        let state =
            if Action::is_recorded() { GenEditState::INSTANCE } else { GenEditState::DISABLED };
        let Some(mut node) = order.scene.instantiate_ex().edit_state(state).done() else {
            return Ok(());
        };
        stage.place(&node, order.cell, order.orientation, order.pivot);
        node.set_meta(KIND, &order.kind.to_variant());
        node.set_meta(CELL, &cell(order.cell).to_variant());
        if let Some(lock) = order.lock.map(|lock| (lock as i64).to_variant()) {
            node.set_meta(LOCK, &lock);
            node.set(LOCK, &lock);
        }

        // A name that is free spares the engine a search for one.
        let count = self.counts.entry(order.kind.clone()).or_default();
        *count += 1;
        let mut name =
            format!("{}{count}", GString::from(&order.kind).to_pascal_case().validate_node_name());
        if matches!(stage, Stage::Solid { stacks: true, .. }) {
            node.set_meta(FLOOR, &level.floor_index.to_variant());
            name = format!("Floor{}{name}", level.floor_index);
        }
        node.set_name(&name);
        stage.node().add_child_ex(&node).force_readable_name(true).done();
        if node.get_parent().is_none() {
            node.free();
            return invalid!(
                "painter has a target that is still setting up its children; paint once it is ready."
            );
        }
        adopt(&mut node, spawner.get_owner().or_else(|| spawner.get_parent()).as_ref());
        spawner.bind_mut().spawned_names.push(&GString::from(&node.get_name()));
        spawner.signals().spawned().emit(&node, &order.kind, cell(order.cell));
        Ok(())
    }

    fn set_spawning(&self, is_spawning: bool) {
        if let Some(mut spawner) = self.spawner.get() {
            spawner.bind_mut().is_spawning = is_spawning;
        }
    }

    fn replace_nodes(&mut self, units: Range<usize>) -> Result<()> {
        for unit in units {
            let Some(mut spawner) = self.spawner.get() else { break };
            match unit.checked_sub(self.stale.len()) {
                // From the last, which is the cheapest child to remove.
                None => retire(&mut spawner, &self.stale[self.stale.len() - 1 - unit]),
                Some(0) => {
                    let mut fields = spawner.bind_mut();
                    fields.spawned_names = self.kept.clone();
                    if let Some((stage, level)) =
                        self.plan.as_ref().filter(|(stage, _)| stage.is_alive())
                    {
                        (fields.spawned_under, fields.spawned_seed) =
                            (Target::to(Some(&stage.node())), level.seed);
                    }
                }
                Some(order) => self.spawn(&mut spawner, order - 1)?,
            }
        }
        Ok(())
    }
}

impl Work for SpawnWork {
    /// The unit between the old nodes and the new ones starts the new list.
    fn units(&self) -> usize {
        self.stale.len() + 1 + self.orders.len()
    }

    fn run(&mut self, units: Range<usize>) -> Result<()> {
        self.set_spawning(true);
        let outcome = self.replace_nodes(units);
        self.set_spawning(false);
        outcome
    }
}

fn retire(spawner: &mut Gd<DungeonSpawner>, node: &Gd<Node>) {
    let Some(mut parent) = node.is_instance_valid().then(|| node.get_parent()).flatten() else {
        return;
    };
    parent.remove_child(node);
    match &mut spawner.bind_mut().retired {
        Some(retired) => retired.push(node.clone()),
        None => node.clone().queue_free(),
    }
}

/// A node is saved with the scene that owns it.
pub fn adopt(node: &mut Gd<Node>, owner: Option<&Gd<Node>>) {
    if let Some(owner) = owner.filter(|owner| owner.is_ancestor_of(&*node)) {
        node.set_owner(owner);
    }
}

fn check_ids(spawner: &DungeonSpawner, level: &Level) -> Result<()> {
    let props = level.scenery.props.iter().map(|(id, _)| id.to_string());
    let markers = spawner.marker_scenes.0.iter_shared().map(|(id, _)| id.to_string());
    props.chain(markers).find(|id| OWN_KINDS.contains(&id.as_str())).map_or(Ok(()), |id| {
        invalid!("spawned has a kind \"{id}\" of its own; give the prop or marker another id.")
    })
}

fn check_scenes(orders: &[Order], stage: &Stage) -> Result<()> {
    let mut seen = HashSet::new();
    for order in orders.iter().filter(|order| seen.insert(order.scene.instance_id())) {
        if !root_class(&order.scene).is_some_and(|class| {
            godot::classes::ClassDb::singleton().is_parent_class(&class, stage.root_class())
        }) {
            return invalid!(
                "painter needs a {} as the root of the scene for \"{}\".",
                stage.root_class(),
                order.kind
            );
        }
    }
    Ok(())
}

/// An inherited scene leaves its root's class to the scene that it inherits.
fn root_class(scene: &Gd<PackedScene>) -> Option<StringName> {
    let state_of =
        |scene: Gd<PackedScene>| scene.get_state().filter(|state| state.get_node_count() > 0);
    let lineage = std::iter::successors(state_of(scene.clone()), |state| {
        state_of(state.get_node_instance(0)?)
    });
    lineage.take(64).map(|state| state.get_node_type(0)).find(|class| !class.is_empty())
}

fn orders(spawner: &DungeonSpawner, level: &Level) -> Vec<Order> {
    let (map, roles) = (&level.map, &level.roles);
    let order = |scene: &Option<Gd<PackedScene>>, kind: &str, cell: Pos| {
        Some(Order {
            scene: scene.clone()?,
            kind: kind.into(),
            cell,
            orientation: Orientation::default(),
            pivot: None,
            lock: None,
        })
    };
    let facing =
        |way: Direction| Orientation { quarter_turns: turns_from_south(way), mirrored: false };
    let mut orders = Vec::new();

    for placed in &map.templates {
        let Some(template) = level.scenery.templates.get(placed.template()).map(Gd::bind) else {
            continue;
        };
        let (orientation, pivot) = (placed.orientation(), Some(template.scene_origin));
        orders.extend(
            order(&template.scene, "template", placed.cell_of(Pos::default())).map(|order| Order {
                orientation,
                pivot,
                ..order
            }),
        );
    }
    for (id, scene) in &level.scenery.props {
        let (id, scene) = (id.to_string(), Some(scene.clone()));
        orders.extend(level.prop_cells(&id).iter().filter_map(|&cell| order(&scene, &id, cell)));
    }
    for (id, scene) in spawner.marker_scenes.0.iter_shared() {
        let id = id.to_string();
        for cell in map.marker_cells(&id) {
            let room = map
                .room_at(cell)
                .filter(|_| spawner.turn_markers)
                .and_then(|room| map.template_of(room));
            let orientation = room.map(|placed| placed.orientation()).unwrap_or_default();
            orders.extend(order(&scene, &id, cell).map(|order| Order { orientation, ..order }));
        }
    }

    let locked = CellSet::from_cells(
        level.size(),
        level.locks.iter().flat_map(|lock| lock.cells.iter().copied()),
    );
    for door in spawner.door_scene.as_ref().map(|_| level.doors()).unwrap_or_default() {
        let free = door.cells.cells().filter(|&cell| !locked.contains(cell));
        let doors = free.filter_map(|cell| order(&spawner.door_scene, "door", cell));
        orders.extend(doors.map(|order| Order { orientation: facing(door.facing), ..order }));
    }
    for (index, lock) in level.locks.iter().enumerate() {
        for &cell in &lock.cells {
            let is_open = |way: Direction| {
                map.floor.contains(cell.step(way)) && !locked.contains(cell.step(way))
            };
            let way = if is_open(Direction::North) && is_open(Direction::South) {
                Direction::South
            } else {
                Direction::East
            };
            orders.extend(order(&spawner.lock_scene, "lock", cell).map(|order| Order {
                orientation: facing(way),
                lock: Some(index),
                ..order
            }));
        }
        orders.extend(
            order(&spawner.key_scene, "key", lock.key)
                .map(|order| Order { lock: Some(index), ..order }),
        );
    }
    orders.extend(order(&spawner.entrance_scene, "entrance", roles.entrance_cell));
    orders.extend(order(&spawner.boss_scene, "boss", roles.boss_cell));
    orders.extend(
        roles.stairs_up.and_then(|cell| order(&spawner.stairs_up_scene, "stairs_up", cell)),
    );
    orders.extend(
        roles.stairs_down.and_then(|cell| order(&spawner.stairs_down_scene, "stairs_down", cell)),
    );
    orders
}
