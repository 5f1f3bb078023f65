//! Which scene saves the spawned nodes, and under what names.

use godot::classes::{Os, ResourceLoader};
use godot::prelude::*;

use super::requests::ancestry;
use crate::editor::undo::Action;
use crate::property::Guarded;

#[derive(Default)]
pub struct Home {
    pub owner: Option<Gd<Node>>,
    /// A scene cannot delete the nodes of one that it inherits or edits, and takes a node of the
    /// same name for a change to one of them. So each such layer of scenes has names of its own.
    pub name_suffix: String,
}

/// Whether an owner was opened for editing, which is costly to find out and never changes.
#[derive(Default)]
pub struct EditState(Guarded<Option<(InstanceId, bool)>>);

impl Home {
    pub fn of(spawner: &Gd<Node>, target: &Gd<Node>, edit_state: &EditState) -> Self {
        let candidates = [spawner.get_owner(), target.get_owner(), spawner.get_parent()];
        let holder =
            candidates.into_iter().flatten().find(|it| it == target || it.is_ancestor_of(target));
        let Some(holder) = holder else {
            return Self::default();
        };
        let (owner, layers) = outermost_scene(holder);
        // A running game keeps the plain names, for its own paths.
        let has_own_names = layers > 0 && edit_state.is_edited(&owner, target);
        let name_suffix = if has_own_names { format!("_{layers}") } else { String::new() };
        Self { owner: Some(owner), name_suffix }
    }
}

/// Whether the scene that saves a node may hold only its changes to another scene.
pub fn is_layered(node: &Gd<Node>) -> bool {
    let is_instance = node.get_owner().is_some() && !node.get_scene_file_path().is_empty();
    let root = node.get_owner().unwrap_or_else(|| node.clone());
    // Packing would tell of a scene with no file, but packing is what asks this.
    let is_unsaved = Action::is_recorded() && root.get_scene_file_path().is_empty();
    is_instance || is_unsaved || root.get_owner().is_some() || inherited_scenes(&root) > 0
}

/// The last scene that edits this one's children, and how many scenes it inherits or edits.
fn outermost_scene(mut root: Gd<Node>) -> (Gd<Node>, usize) {
    // An exported game saves no layers, so it need not load its scenes again to count them.
    let can_edit = Os::singleton().has_feature("editor");
    let mut layers = if can_edit { inherited_scenes(&root) } else { 0 };
    while let Some(outer) = root.get_owner().filter(|it| it.is_editable_instance(&root)) {
        if can_edit {
            layers += 1 + inherited_scenes(&outer);
        }
        root = outer;
    }
    (root, layers)
}

impl EditState {
    /// The engine tells only by how it packs: as changes to another scene, the target has no type.
    fn is_edited(&self, owner: &Gd<Node>, target: &Gd<Node>) -> bool {
        if let Some((_, answer)) = self.0.get().filter(|known| known.0 == owner.instance_id()) {
            return answer;
        }
        let path = owner.get_path_to(target).to_string();
        let is_whole = packed(owner).get_state().is_some_and(|state| {
            (0..state.get_node_count()).any(|node| {
                let own_path = state.get_node_path(node).to_string();
                own_path.trim_start_matches("./") == path && !state.get_node_type(node).is_empty()
            })
        });
        self.0.set(Some((owner.instance_id(), !is_whole)));
        !is_whole
    }
}

fn inherited_scenes(root: &Gd<Node>) -> usize {
    let path = root.get_scene_file_path();
    let scene = if path.is_empty() && Action::is_recorded() {
        // A new inherited scene has no file yet.
        Some(packed(root))
    } else if !path.is_empty() && ResourceLoader::singleton().exists(&path) {
        try_load(&path).ok()
    } else {
        None
    };
    scene.map_or(0, |scene| ancestry(&scene).count().saturating_sub(1))
}

pub fn packed(root: &Gd<Node>) -> Gd<PackedScene> {
    let mut scene = PackedScene::new_gd();
    scene.pack(root);
    scene
}
