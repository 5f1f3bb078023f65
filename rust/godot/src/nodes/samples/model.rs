//! What a sample's layer is like, apart from its cells.

use dungeon_core::grid::Pos;
use godot::classes::canvas_item::TextureFilter;
use godot::classes::object::ConnectFlags;
use godot::classes::{CanvasItem, Script, TileMapLayer, TileSet};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use super::tile_sets::ORIGIN;
use crate::convert::near_pos;
use crate::nodes::cell_space::{Axes, from_above, raised};
use crate::nodes::cell_work::Surface;
use crate::nodes::paths::lineage;

/// The stored properties that say where a layer stands in its own scene, and are not copied.
const PLACING: [&str; 5] =
    ["script", "visible", "top_level", "use_parent_material", "unique_name_in_owner"];

/// How deep arrays and dictionaries are searched. One may hold itself.
const MAX_NESTING: usize = 4;

#[derive(Clone)]
pub struct LayerModel {
    pub name: String,
    pub tile_set: Option<Gd<TileSet>>,
    /// Within the sample's root.
    pub transform: Transform2D,
    pub z_index: i32,
    /// The first of its properties or connections that would not work outside the sample.
    pub lost_reference: Option<String>,
    script: Option<Gd<Script>>,
    groups: Vec<StringName>,
    /// All that a scene would save, with the script's variables and the metadata.
    properties: Vec<(StringName, Variant)>,
}

impl LayerModel {
    pub fn plain(name: &str, tile_set: Option<Gd<TileSet>>) -> Self {
        Self {
            name: name.into(),
            tile_set,
            transform: Transform2D::IDENTITY,
            z_index: 0,
            lost_reference: None,
            script: None,
            groups: Vec::new(),
            properties: Vec::new(),
        }
    }

    /// The level's layers lie side by side, so each takes over what it had from its parents.
    pub fn of(name: String, layer: &Gd<TileMapLayer>, root: &Gd<Node>) -> Self {
        let mut model = Self::plain(&name, layer.get_tile_set());
        model.copy_from(layer, root);

        let nodes = lineage(&layer.clone().upcast())
            .take_while(|node| node == root || root.is_ancestor_of(node));
        let items: Vec<Gd<CanvasItem>> = nodes.filter_map(|node| node.try_cast().ok()).collect();
        let mut modulate = Color::WHITE;
        for item in items.iter().filter(|item| item.instance_id() != root.instance_id()) {
            model.transform = item.get_transform() * model.transform;
            model.z_index = (model.z_index + item.get_z_index()).clamp(-4096, 4096);
            modulate *= item.get_modulate();
        }
        let material =
            items.iter().find(|it| !it.get_use_parent_material()).and_then(|it| it.get_material());
        let filter = items
            .iter()
            .map(|it| it.get_texture_filter())
            .find(|&it| it != TextureFilter::PARENT_NODE);
        model.properties.extend([
            ("modulate".into(), modulate.to_variant()),
            ("material".into(), material.to_variant()),
            ("texture_filter".into(), filter.unwrap_or(TextureFilter::PARENT_NODE).to_variant()),
        ]);
        model
    }

    fn copy_from(&mut self, layer: &Gd<TileMapLayer>, root: &Gd<Node>) {
        self.script = layer.get_script();
        // Such a script is the whole room's, and would look for its doors and lights in vain.
        let is_whole_room = layer.instance_id() == root.instance_id()
            && layer.get_children().iter_shared().any(|child| !child.is_class("TileMapLayer"));
        if is_whole_room && self.script.take().is_some() {
            self.lost_reference = Some("script".into());
        }
        // The engine's own groups begin so.
        self.groups = layer.get_groups().iter_shared().filter(|it| !it.begins_with("_")).collect();
        for info in layer.get_property_list().iter_shared() {
            let name = info.get_or_nil("name").to_string();
            let usage = info.get_or_nil("usage").try_to::<PropertyUsageFlags>();
            if !usage.is_ok_and(|usage| usage.is_set(PropertyUsageFlags::STORAGE))
                || PLACING.contains(&name.as_str())
                || name == TileMapLayer::DATA
                || name.strip_prefix("metadata/") == Some(ORIGIN)
            {
                continue;
            }
            let value = layer.get(&name);
            if holds_a_node(&value, MAX_NESTING) {
                self.lost_reference.get_or_insert(format!("property {name}"));
            } else {
                self.properties.push(((&name).into(), value));
            }
        }
        if let Some(signal) = saved_connection(layer) {
            self.lost_reference.get_or_insert(format!("connection of {signal}"));
        }
    }

    /// The first of its script, groups and metadata that another layer does not have.
    pub fn lack_of(&self, layer: &Gd<TileMapLayer>) -> Option<String> {
        if self.script.is_some() && layer.get_script().is_none() {
            return Some("script".into());
        }
        if let Some(group) = self.groups.iter().find(|&group| !layer.is_in_group(group)) {
            return Some(format!("group {group}"));
        }
        for (property, _) in &self.properties {
            // The editor's own metadata begins with an underscore.
            if let Some(key) = property.to_string().strip_prefix("metadata/")
                && !key.starts_with('_')
                && !layer.has_meta(key)
            {
                return Some(format!("metadata {key}"));
            }
        }
        None
    }

    pub fn make(&self) -> Gd<TileMapLayer> {
        let mut layer = TileMapLayer::new_alloc();
        // First, so that the layer has the script's variables.
        if let Some(script) = &self.script {
            layer.set_script(script);
        }
        for (property, value) in &self.properties {
            layer.set(property, &unshared(value));
        }
        for group in &self.groups {
            layer.add_to_group_ex(group).persistent(true).done();
        }
        layer.set_name(&self.name);
        layer.set_tile_set(self.tile_set.as_ref());
        layer.set_transform(self.transform);
        layer.set_z_index(self.z_index);
        layer
    }

    /// Its own cell for the other's cell (0, 0), if they lie on one grid but for a nudge.
    pub fn cells_to(&self, other: &Self) -> Option<Pos> {
        let own = self.axes()?;
        let origin = other.axes()?.origin;
        let [x, y, corner] = [own.right, own.down, own.origin].map(from_above);
        let grid = Transform2D::from_cols(x, y, corner);
        if grid.determinant() == 0.0 {
            return None;
        }
        let cell = grid.affine_inverse() * from_above(origin);
        (cell.distance_to(cell.round()) < 0.25).then(|| near_pos(cell.round().to_vector2i()))
    }

    /// Where its cells lie. None where rows are staggered, or it has no TileSet.
    pub fn axes(&self) -> Option<Axes> {
        let mut probe = TileMapLayer::new_alloc();
        probe.set_tile_set(self.tile_set.as_ref());
        let centre =
            |at: Pos| raised(self.transform * probe.map_to_local(Vector2i::new(at.x, at.y)));
        let points = self
            .tile_set
            .as_ref()
            .map(|_| [(0, 0), (1, 0), (0, 1), (2, 2)].map(|(x, y)| centre(Pos::new(x, y))));
        probe.free();
        let [origin, right, down, far] = points?;
        let right = right - origin;
        let down = down - origin;
        let astray = far - origin - (right + down) * 2.0;
        (astray.length() < right.length() / 100.0).then_some(Axes { origin, right, down })
    }
}

/// The sample's nodes are freed once it is read.
fn holds_a_node(value: &Variant, depth: usize) -> bool {
    let items: Vec<Variant> = match value.get_type() {
        VariantType::OBJECT => return value.try_to::<Gd<Node>>().is_ok(),
        VariantType::ARRAY if depth > 0 => value.to::<AnyArray>().iter_shared().collect(),
        VariantType::DICTIONARY if depth > 0 => {
            value.to::<AnyDictionary>().iter_shared().flat_map(|(key, item)| [key, item]).collect()
        }
        _ => return false,
    };
    items.iter().any(|item| holds_a_node(item, depth - 1))
}

/// So that a script which changes its array does not change that of every other layer.
fn unshared(value: &Variant) -> Variant {
    match value.get_type() {
        VariantType::ARRAY | VariantType::DICTIONARY => value.call("duplicate", vslice![true]),
        _ => value.clone(),
    }
}

/// The name of a signal that the layer's scene connects, from it or to it.
fn saved_connection(layer: &Gd<TileMapLayer>) -> Option<StringName> {
    let mut connections: Vec<_> = layer.get_incoming_connections().iter_shared().collect();
    for signal in layer.get_signal_list().iter_shared() {
        let name = signal.get_or_nil("name").to_string();
        connections.extend(layer.get_signal_connection_list(&name).iter_shared());
    }
    let saved = connections.iter().find(|connection| {
        let flags = connection.get_or_nil("flags").try_to::<ConnectFlags>();
        flags.is_ok_and(|flags| flags.is_set(ConnectFlags::PERSIST))
    })?;
    Some(saved.get_or_nil("signal").try_to::<Signal>().ok()?.name())
}
