//! What a sample's layer is like, apart from its cells.

use dungeon_core::grid::Pos;
use godot::classes::canvas_item::TextureFilter;
use godot::classes::{CanvasItem, ClassDb, TileMapLayer, TileSet};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use crate::convert::near_pos;
use crate::nodes::cell_space::{Axes, from_above, raised};
use crate::nodes::cell_work::Surface;
use crate::nodes::paths::lineage;

/// Those of a CanvasItem that are copied as they are.
const COPIED: [&str; 5] =
    ["self_modulate", "y_sort_enabled", "light_mask", "visibility_layer", "z_as_relative"];

#[derive(Clone)]
pub struct LayerModel {
    pub name: String,
    pub tile_set: Option<Gd<TileSet>>,
    /// Within the sample's root.
    pub transform: Transform2D,
    pub z_index: i32,
    properties: Vec<(StringName, Variant)>,
}

impl LayerModel {
    pub fn plain(name: &str, tile_set: Option<Gd<TileSet>>) -> Self {
        let transform = Transform2D::IDENTITY;
        let properties = Vec::new();
        Self { name: name.into(), tile_set, transform, z_index: 0, properties }
    }

    /// The level's layers lie side by side, so each takes over what it had from its parents.
    pub fn of(name: String, layer: &Gd<TileMapLayer>, root: &Gd<Node>) -> Self {
        let mut model = Self::plain(&name, layer.get_tile_set());
        let own = ClassDb::singleton()
            .class_get_property_list_ex("TileMapLayer")
            .no_inheritance(true)
            .done();
        let is_stored = |info: &VarDictionary| {
            info.get_or_nil("usage")
                .try_to::<i64>()
                .is_ok_and(|it| it as u64 & PropertyUsageFlags::STORAGE.ord() != 0)
        };
        let names =
            own.iter_shared().filter(is_stored).map(|info| info.get_or_nil("name").to_string());
        for name in names.filter(|name| name != TileMapLayer::DATA).chain(COPIED.map(String::from))
        {
            model.properties.push(((&name).into(), layer.get(&name)));
        }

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

    pub fn make(&self) -> Gd<TileMapLayer> {
        let mut layer = TileMapLayer::new_alloc();
        for (property, value) in &self.properties {
            layer.set(property, value);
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
