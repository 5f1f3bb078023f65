use dungeon_core::Result;
use godot::classes::INode;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::painter::Painter;
use super::spawn_work::{self, SpawnWork};
use super::stage::{PAINTER_CLASSES, Stage};
use super::work::Work;
use crate::editor::undo::Action;
use crate::property::{Changes, Held, Loose, Table, Target, inspected};
use crate::result::{GeneratedDungeon, Level};

inspected! {
    /// Puts scenes on a level's props, markers, templates, doors, locks, keys, boss and stairs.
    ///
    /// Put it under a [DungeonBuilder], beside a painter. The scenes become children of that painter's
    /// [TileMapLayer] or [GridMap], at the centres of their cells. Props use
    /// [member DungeonPropRule.scene], and templates [member DungeonRoomTemplate.scene].
    ///
    /// Before a node enters the tree it gets the metadata `dungeon_kind` and `dungeon_cell`. A lock
    /// or a key also gets its lock's number as the metadata `lock_index`, and in a property of that
    /// name if it has one.
    ///
    /// Painting again removes exactly the nodes that it spawned. One that you rename or move to
    /// another parent is yours, and stays. From a physics callback, regenerate with `call_deferred`.
    pub struct DungeonSpawner: Node {
        /// The painter whose target and origin to use. With none, the first one beside this node.
        painter: Target<Node> => (NODE_TYPE, PAINTER_CLASSES),
        /// Goes on the entrance.
        entrance_scene: Held<PackedScene>,
        /// Goes on the boss's cell.
        boss_scene: Held<PackedScene>,
        /// Goes on each door cell that has no lock. Unturned, its passage runs along Y in 2D and
        /// along Z in 3D, with the room behind it.
        door_scene: Held<PackedScene>,
        /// Goes on each cell of each lock, turned like a door.
        lock_scene: Held<PackedScene>,
        /// Goes on each key's cell.
        key_scene: Held<PackedScene>,
        /// Goes on the stairs up.
        stairs_up_scene: Held<PackedScene>,
        /// Goes on the stairs down.
        stairs_down_scene: Held<PackedScene>,
        /// A scene for each marker id of the templates.
        marker_scenes: Table<Option<Gd<PackedScene>>>,
        /// Turns and mirrors each of [member marker_scenes] with its room. Turn it off for sprites
        /// that must stay upright.
        turn_markers: bool = true,
        @saved {
            spawned_names: PackedStringArray,
            spawned_seed: i64,
        }
        ;
        /// The spawned nodes and all that the scene owns below them, for undo.
        #[var(get = _get_nodes, set = _set_nodes, usage_flags = [INTERNAL])]
        _nodes: PhantomVar<VarArray>,
        /// The parent of the spawned nodes, once this spawner has painted.
        pub(super) spawned_under: Target<Node>,
        /// During an editor action, removed nodes are kept here for its history.
        pub(super) retired: Option<Vec<Gd<Node>>>,
        pub(super) is_spawning: bool,
    }
}

#[godot_api]
impl DungeonSpawner {
    /// Emitted for each new node, once it has its parent. `kind` is `entrance`, `boss`, `door`,
    /// `lock`, `key`, `stairs_up`, `stairs_down`, `template`, or the id of a prop or marker.
    #[signal]
    pub(super) fn spawned(node: Gd<Node>, kind: StringName, cell: Vector2i);

    /// Spawns a level's scenes in place of the last one's. If the painter is missing or a scene does
    /// not suit it, it logs why, changes nothing and returns false.
    #[func(gd_self)]
    fn paint(this: Gd<Self>, dungeon: Option<Gd<GeneratedDungeon>>) -> bool {
        Self::paint_now(&this, dungeon)
    }

    /// Removes the nodes that it spawned.
    #[func(gd_self)]
    fn clear(this: Gd<Self>) {
        Self::clear_now(&this);
    }

    /// Returns the spawned nodes of one kind, as in [signal spawned], or all of them. It also works
    /// in a scene that was saved with its level.
    #[func]
    fn get_spawned(&self, #[opt(default = "")] kind: StringName) -> Array<Gd<Node>> {
        let is_wanted = |node: &Gd<Node>| {
            kind.is_empty() || node.get_meta(spawn_work::KIND) == kind.to_variant()
        };
        self.spawned().into_iter().filter(is_wanted).collect()
    }

    #[func]
    fn _get_nodes(&self) -> VarArray {
        let owner = self.base().get_owner();
        let with_owned = |root: Gd<Node>| {
            let below = root.find_children_ex("*").owned(false).done();
            [root].into_iter().chain(
                below.iter_shared().filter(|node| node.get_owner() == owner).collect::<Vec<_>>(),
            )
        };
        self.spawned().into_iter().flat_map(with_owned).map(|node| node.to_variant()).collect()
    }

    #[func]
    fn _set_nodes(&mut self, nodes: VarArray) {
        let Some(mut parent) = self.parent_of_spawned() else { return };
        let (old, owner) = (self.spawned(), self.base().get_owner());
        let mut names = PackedStringArray::new();
        let guard = self.base_mut();
        old.iter().for_each(|node| parent.remove_child(node));
        for mut node in nodes.iter_shared().filter_map(|node| node.try_to::<Gd<Node>>().ok()) {
            if node.get_parent().is_none() {
                parent.add_child_ex(&node).force_readable_name(true).done();
                names.push(&GString::from(&node.get_name()));
            }
            spawn_work::adopt(&mut node, owner.as_ref());
        }
        drop(guard);
        self.spawned_names = names;
    }
}

#[godot_api]
impl INode for DungeonSpawner {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings()
    }

    /// A scene saves a node's metadata, but not a property that its script does not export.
    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::ENTER_TREE && !self.base().is_node_ready() {
            let nodes = self.spawned();
            let _setters_may_call_back = self.base_mut();
            for mut node in nodes.into_iter().filter(|node| node.has_meta(spawn_work::LOCK)) {
                let lock = node.get_meta(spawn_work::LOCK);
                node.set(spawn_work::LOCK, &lock);
            }
        }
    }
}

impl Changes for DungeonSpawner {
    fn changed(&mut self, _property: &str) {
        self.base_mut().update_configuration_warnings();
    }
}

impl Painter for DungeonSpawner {
    fn check(&self) -> Result<()> {
        Stage::find(&self.base(), &self.painter, None).map(drop)
    }

    fn prepare(this: &Gd<Self>, level: Option<&Level>) -> Result<Box<dyn Work>> {
        Ok(Box::new(SpawnWork::new(this, level)?))
    }

    fn watch(this: &Gd<Self>, action: &mut Action) {
        action.watch(this, &["_nodes", "_spawned_seed"]);
    }
}

impl DungeonSpawner {
    fn parent_of_spawned(&self) -> Option<Gd<Node>> {
        self.spawned_under
            .get()
            .or_else(|| Some(Stage::find(&self.base(), &self.painter, None).ok()?.node()))
    }

    /// A name alone could have passed to a node of the user's.
    pub(super) fn spawned(&self) -> Vec<Gd<Node>> {
        let Some(parent) = self.parent_of_spawned() else { return Vec::new() };
        let nodes = self
            .spawned_names
            .as_slice()
            .iter()
            .filter_map(|name| parent.get_node_or_null(&NodePath::from(name)));
        nodes
            .filter(|node| {
                node.has_meta(spawn_work::KIND) && node.get_parent().as_ref() == Some(&parent)
            })
            .collect()
    }

    /// From now on, removed nodes wait for [`Self::hand_nodes_to`].
    pub(super) fn keep_removed_nodes(&mut self) {
        self.retired = Some(Vec::new());
    }

    pub(super) fn hand_nodes_to(&mut self, action: &mut Action, before: &[Gd<Node>]) {
        let before: std::collections::HashSet<InstanceId> =
            before.iter().map(Gd::instance_id_unchecked).collect();
        let added = self.spawned().into_iter().filter(|node| !before.contains(&node.instance_id()));
        action.swap_nodes(self.retired.take().unwrap_or_default(), added.collect());
    }
}
