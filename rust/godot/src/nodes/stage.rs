//! Where a level's cells are in the scene, for the nodes that follow a painter.

use dungeon_core::grid::{Direction, Pos};
use dungeon_core::template::Orientation;
use dungeon_core::{Result, invalid};
use godot::classes::{GridMap, TileMapLayer};
use godot::prelude::*;

use super::grid_map_painter::DungeonGridMapPainter;
use super::painter::placed_area;
use super::tile_painter::DungeonTilePainter;
use crate::convert::cell;
use crate::property::{Loose, Target, describe};
use crate::result::Level;
use crate::settings::scene_reader::{flat_grid_origin, solid_grid_origin};

pub const PAINTER_CLASSES: &str = "DungeonTilePainter,DungeonGridMapPainter";

/// A painter's target, and its cell for the level's top left.
pub enum Stage {
    Flat { layer: Gd<TileMapLayer>, origin: Vector2i },
    Solid { grid_map: Gd<GridMap>, origin: Vector3i, stacks: bool },
}

/// Unturned things face south.
pub fn turns_from_south(facing: Direction) -> u8 {
    facing.turned(3) as u8
}

impl Stage {
    /// Of `painter`, or if that is not set, of the first painter beside `follower`.
    pub fn find(follower: &Node, painter: &Target<Node>, level: Option<&Level>) -> Result<Self> {
        let siblings =
            follower.get_parent().map(|parent| parent.get_children()).unwrap_or_default();
        let candidates: Vec<Gd<Node>> = if painter.is_set() {
            painter.get().into_iter().collect()
        } else {
            siblings.iter_shared().collect()
        };
        let stage = candidates.into_iter().find_map(|node| Self::of(node, level));
        let advice =
            "assign a DungeonTilePainter or a DungeonGridMapPainter, or put one beside this node";
        let fault = || painter.get().map_or("missing".into(), |node| describe(&node.to_variant()));
        stage.map_or_else(
            || invalid!("painter is {}; {advice}.", fault()),
            |stage| stage.map_err(|error| error.within("painter")),
        )
    }

    fn of(painter: Gd<Node>, level: Option<&Level>) -> Option<Result<Self>> {
        let size = level.map(|level| level.size()).unwrap_or_default();
        Some(match painter.try_cast::<DungeonTilePainter>() {
            Ok(painter) => {
                let (layer, origin) =
                    (painter.bind().layer.require("layer"), painter.bind().origin);
                placed_area(origin, size).and(layer).and_then(|layer| match layer.get_tile_set() {
                    Some(_) => Ok(Self::Flat { layer, origin }),
                    None => invalid!("layer has no TileSet; give it one."),
                })
            }
            Err(other) => {
                let painter = other.try_cast::<DungeonGridMapPainter>().ok()?;
                let painter = painter.bind();
                painter.origin_of(level.map_or(0, |level| level.floor_index)).and_then(|origin| {
                    placed_area(Vector2i::new(origin.x, origin.z), size)?;
                    Ok(Self::Solid {
                        grid_map: painter.grid_map.require("grid_map")?,
                        origin,
                        stacks: painter.stack_floors,
                    })
                })
            }
        })
    }

    pub fn is_alive(&self) -> bool {
        match self {
            Self::Flat { layer, .. } => layer.is_instance_valid(),
            Self::Solid { grid_map, .. } => grid_map.is_instance_valid(),
        }
    }

    pub fn node(&self) -> Gd<Node> {
        match self {
            Self::Flat { layer, .. } => layer.clone().upcast(),
            Self::Solid { grid_map, .. } => grid_map.clone().upcast(),
        }
    }

    pub fn root_class(&self) -> &'static str {
        if matches!(self, Self::Flat { .. }) { "Node2D" } else { "Node3D" }
    }

    /// Moves and turns a new node onto a cell. With a `pivot`, that cell of the node's own scene
    /// goes there instead of its origin. False if the node is of the other dimension.
    pub fn place(
        &self,
        root: &Gd<Node>,
        at: Pos,
        orientation: Orientation,
        pivot: Option<Vector2i>,
    ) -> bool {
        // Whole numbers, where sines and cosines would leave rounding errors in saved scenes.
        let mirror = if orientation.mirrored { 2 } else { 0 };
        let [right, down] = [Direction::East.turned(mirror), Direction::South]
            .map(|way| cell(way.turned(orientation.quarter_turns).offset()).to_vector2());
        match self {
            Self::Flat { layer, origin } => {
                root.clone().try_cast::<Node2D>().is_ok_and(|mut node| {
                    let turn = Transform2D::from_cols(right, down, Vector2::ZERO);
                    let offset = pivot.map_or(Vector2::ZERO, |pivot| {
                        turn * (flat_grid_origin(root) + layer.map_to_local(pivot))
                    });
                    let transform = turn
                        .translated(layer.map_to_local(*origin + cell(at)) - offset)
                        * node.get_transform();
                    node.set_transform(transform);
                    true
                })
            }
            Self::Solid { grid_map, origin, .. } => {
                root.clone().try_cast::<Node3D>().is_ok_and(|mut node| {
                    let turn = Basis::from_cols(
                        Vector3::new(right.x, 0.0, right.y),
                        Vector3::UP,
                        Vector3::new(down.x, 0.0, down.y),
                    );
                    let offset = pivot.map_or(Vector3::ZERO, |pivot| {
                        let pivot = grid_map.map_to_local(Vector3i::new(pivot.x, 0, pivot.y));
                        turn * (solid_grid_origin(root) + pivot)
                    });
                    let place = grid_map.map_to_local(*origin + Vector3i::new(at.x, 0, at.y));
                    let transform = Transform3D::new(turn, place - offset) * node.get_transform();
                    node.set_transform(transform);
                    true
                })
            }
        }
    }
}
