use dungeon_core::paint::Kind;
use dungeon_core::{Result, invalid};
use godot::classes::{INode, TileMapLayer, TileSet};
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::painter::Painter;
use super::tile_work::{Brush, Palette, TileWork};
use super::tiles;
use super::work::Work;
use crate::convert::NO_CELL;
use crate::editor::undo::Action;
use crate::property::{Changes, Loose, Target, hide_if, inspected};
use crate::result::{GeneratedDungeon, Level};

const TERRAIN: &str = "-1,16,1,or_greater";

inspected! {
    /// Paints a level on a [TileMapLayer], with plain tiles or with terrains.
    ///
    /// Put it under a [DungeonBuilder], or call [method paint] yourself. It owns the level's rectangle
    /// on its layers, and clears what its last level left there; cells outside stay.
    ///
    /// A terrain wins over the plain tile of the same kind. Its variants follow the tiles'
    /// probabilities and depend only on the seed and the cell. Where a terrain lacks a shape the
    /// closest tile is used, and one warning names the missing shapes.
    pub struct DungeonTilePainter: Node {
        /// Gets the floor, and also the walls unless [member wall_layer] is set.
        layer: Target<TileMapLayer>,
        /// If set, gets the walls and the rock.
        wall_layer: Target<TileMapLayer>,
        /// The layer's cell for the level's top left.
        origin: Vector2i,

        /// The TileSet source of the plain tiles.
        #[export_group(name = "Tiles")]
        source_id: i64 => (RANGE, "0,16,1,or_greater"),
        /// The atlas coordinates of the floor. Like every tile here, it is (-1, -1) for none.
        floor_tile: Vector2i,
        /// The atlas coordinates of the walls.
        wall_tile: Vector2i = Vector2i::RIGHT,
        /// Corridors; with none they look like the floor.
        corridor_tile: Vector2i = NO_CELL,
        /// The cells of [member GeneratedDungeon.door_cells]; with none they look like corridor.
        door_tile: Vector2i = NO_CELL,
        /// Rock; with none it stays empty.
        rock_tile: Vector2i = NO_CELL,
        /// Ladder markers; with none they look like the floor.
        ladder_tile: Vector2i = NO_CELL,
        /// The top of a ladder, which the player must be able to stand on; with none it looks like ladder.
        ladder_top_tile: Vector2i = NO_CELL,
        /// One-way platform markers; with none they look like the floor.
        platform_tile: Vector2i = NO_CELL,

        /// The terrain set of the terrains below, in any match mode.
        #[export_group(name = "Terrains")]
        terrain_set: i64 => (RANGE, "0,16,1,or_greater"),
        /// The floor's terrain. Like every terrain here, it is -1 for none.
        floor_terrain: i64 = -1 => (RANGE, TERRAIN),
        /// The walls' terrain.
        wall_terrain: i64 = -1 => (RANGE, TERRAIN),
        /// The corridors' terrain.
        corridor_terrain: i64 = -1 => (RANGE, TERRAIN),
        /// The rock's terrain. Give it the walls' terrain for solid masses instead of thin walls.
        rock_terrain: i64 = -1 => (RANGE, TERRAIN),
        @saved {
            painted_area: Rect2i,
        }
        ;
        /// The layers that the painted area is on. Another layer's cells there are the user's.
        pub(super) painted_layers: [Target<TileMapLayer>; 2],
    }
}

#[godot_api]
impl DungeonTilePainter {
    /// Paints a level in place of the last one. If a layer, tile or terrain is missing it logs
    /// which, changes nothing and returns false.
    #[func(gd_self)]
    fn paint(this: Gd<Self>, dungeon: Option<Gd<GeneratedDungeon>>) -> bool {
        Self::paint_now(&this, dungeon)
    }

    /// Erases the last level.
    #[func(gd_self)]
    fn clear(this: Gd<Self>) {
        Self::clear_now(&this);
    }
}

#[godot_api]
impl INode for DungeonTilePainter {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings()
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        hide_if(self.floor_terrain >= 0, property, &["floor_tile"]);
        hide_if(self.wall_terrain >= 0, property, &["wall_tile"]);
        hide_if(self.corridor_terrain >= 0, property, &["corridor_tile"]);
        hide_if(self.rock_terrain >= 0, property, &["rock_tile"]);
    }
}

impl Changes for DungeonTilePainter {
    fn changed(&mut self, property: &str) {
        // The layers that a saved scene or a reloaded extension restores are the painted ones.
        let is_loading = (property == "painted_area" || !self.base().is_node_ready())
            && self.painted_area.has_area();
        for (painted, layer) in self.painted_layers.iter_mut().zip([&self.layer, &self.wall_layer])
        {
            if !painted.is_set() && is_loading {
                *painted = layer.clone();
            }
        }
        if property.ends_with("_terrain") {
            self.base_mut().notify_property_list_changed();
        }
        self.base_mut().update_configuration_warnings();
    }
}

impl Painter for DungeonTilePainter {
    fn check(&self) -> Result<()> {
        self.palette().map(drop)
    }

    fn prepare(this: &Gd<Self>, level: Option<&Level>) -> Result<Box<dyn Work>> {
        Ok(Box::new(TileWork::new(this, level)?))
    }

    fn watch(this: &Gd<Self>, action: &mut Action) {
        let fields = this.bind();
        let layers = [&fields.layer, &fields.wall_layer].into_iter().chain(&fields.painted_layers);
        let layers: Vec<Gd<TileMapLayer>> = layers.filter_map(Loose::get).collect();
        drop(fields);
        layers.iter().for_each(|layer| action.watch(layer, &["tile_map_data"]));
        action.watch(this, &["_painted_area"]);
    }
}

impl DungeonTilePainter {
    pub(super) fn palette(&self) -> Result<Palette> {
        let floor_set = tile_set_of(&self.layer, "layer")?;
        let wall_set = if self.wall_layer.is_set() {
            tile_set_of(&self.wall_layer, "wall_layer")?
        } else {
            floor_set.clone()
        };
        let mut palette = Palette::default();
        // A kind with no look of its own takes that of its parent, and joins its parent's terrain.
        for (kind, parent, name, tile, terrain) in [
            (Kind::Room, None, "floor", self.floor_tile, self.floor_terrain),
            (
                Kind::Corridor,
                Some(Kind::Room),
                "corridor",
                self.corridor_tile,
                self.corridor_terrain,
            ),
            (Kind::Door, Some(Kind::Corridor), "door", self.door_tile, -1),
            (Kind::Ladder, Some(Kind::Room), "ladder", self.ladder_tile, -1),
            (Kind::LadderTop, Some(Kind::Ladder), "ladder_top", self.ladder_top_tile, -1),
            (Kind::Platform, Some(Kind::Room), "platform", self.platform_tile, -1),
            (Kind::Wall, None, "wall", self.wall_tile, self.wall_terrain),
            (Kind::Rock, None, "rock", self.rock_tile, self.rock_terrain),
        ] {
            let is_solid = matches!(kind, Kind::Wall | Kind::Rock);
            let tile_set = if is_solid { &wall_set } else { &floor_set };
            let mut brush =
                parent.map_or(Brush::default(), |parent| palette.brushes[parent as usize]);
            if terrain == -1 {
                brush.tile =
                    tiles::plain_tile(tile_set, self.source_id, &format!("{name}_tile"), tile)?
                        .or(brush.tile);
            } else {
                let property = format!("{name}_terrain");
                let tiler = tiles::terrain(tile_set, self.terrain_set, &property, terrain)?;
                let key = (tile_set.instance_id(), terrain);
                brush =
                    Brush { tile: None, terrain: Some(palette.add_terrain(key, property, tiler)) };
            }
            palette.brushes[kind as usize] = brush;
        }
        Ok(palette)
    }
}

fn tile_set_of(layer: &Target<TileMapLayer>, property: &str) -> Result<Gd<TileSet>> {
    let tile_set = layer.require(property)?.get_tile_set();
    tile_set.map_or_else(
        || {
            invalid!(
                "{property} has no TileSet; give it one, such as the addon's starter/tile_set.tres."
            )
        },
        Ok,
    )
}
