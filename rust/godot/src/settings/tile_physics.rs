//! Which of a TileSet's physics layers stop the player.

use dungeon_core::paint::{CellLayers, PhysicsRoles};
use dungeon_core::{Result, invalid};
use godot::classes::{TileData, TileMapLayer, TileSet};
use godot::prelude::*;

use super::geometry::{nodes_of, of_class, place_2d};
use crate::convert::pos;

/// Stands for a physics layer whose `collision_layer` is 0.
const NO_LAYER: u64 = 1 << 32;

pub const AMBIGUOUS_LAYERS: &str = "Some of its tiles collide on other physics layers than its walls, and \
    count as wall; set tile_collision_mask to the layers that stop the player.";

/// The collision layers that count, a bit each.
#[derive(Clone, Copy, PartialEq)]
pub struct SolidLayers(u64);

impl SolidLayers {
    const ALL: Self = Self(u64::MAX);

    /// None for 0, which leaves it to the drawing.
    pub fn of_mask(mask: i64) -> Result<Option<Self>> {
        match u32::try_from(mask) {
            Ok(0) => Ok(None),
            Ok(mask) => Ok(Some(Self(mask.into()))),
            Err(_) => invalid!("tile_collision_mask is {mask}; set it from 0 to {}.", u32::MAX),
        }
    }

    pub fn without_floor_sensors(roles: PhysicsRoles) -> Self {
        Self(!roles.floor_sensors)
    }

    /// Reads a room with these layers, or if none are given, with all. Floor sensors are left out only
    /// if the room cannot be read with them, since a lake with a bridge over it looks the same.
    pub fn read_room<T>(
        given: Option<Self>,
        root: &Gd<Node>,
        read: impl Fn(Self) -> Result<T>,
    ) -> Result<T> {
        if let Some(given) = given {
            return read(given);
        }
        read(Self::ALL).or_else(|error| match roles_in(root) {
            PhysicsRoles { floor_sensors: 0, patches: 0 } => Err(error),
            PhysicsRoles { floor_sensors: 0, .. } => invalid!("{error} {AMBIGUOUS_LAYERS}"),
            roles => read(Self::without_floor_sensors(roles)),
        })
    }

    /// The polygons of a tile that a body cannot pass.
    pub fn polygons(self, tile_set: &Gd<TileSet>, tile: &Gd<TileData>) -> Vec<PackedVector2Array> {
        let mut polygons = Vec::new();
        for physics in 0..tile_set.get_physics_layers_count() {
            if bits_of(tile_set, physics) & self.0 != 0 {
                let own = two_way_polygons(tile, physics);
                polygons.extend(own.map(|it| tile.get_collision_polygon_points(physics, it)));
            }
        }
        polygons
    }
}

/// The collision layers on which a tile has a polygon.
pub fn layers_of(tile_set: &Gd<TileSet>, tile: &Gd<TileData>) -> u64 {
    let mut layers = 0;
    for physics in 0..tile_set.get_physics_layers_count() {
        if two_way_polygons(tile, physics).next().is_some() {
            layers |= bits_of(tile_set, physics);
        }
    }
    layers
}

/// Of the tiles in a room's scene.
pub fn roles_in(root: &Gd<Node>) -> PhysicsRoles {
    let mut cells = CellLayers::default();
    let mut grid = None;
    for layer in of_class::<TileMapLayer>(&nodes_of(root)) {
        let Some(tile_set) = layer.get_tile_set() else { continue };
        if !layer.is_enabled() || place_2d(&layer).determinant() == 0.0 {
            continue;
        }
        let first = grid.get_or_insert_with(|| layer.clone());
        let to_first = place_2d(first).affine_inverse() * place_2d(&layer);
        for cell in layer.get_used_cells().iter_shared() {
            let tile = layer.get_cell_tile_data(cell).filter(|_| layer.is_collision_enabled());
            let place = pos(first.local_to_map(to_first * layer.map_to_local(cell)));
            *cells.entry(place).or_default() |= tile.map_or(0, |it| layers_of(&tile_set, &it));
        }
    }
    PhysicsRoles::of(&[cells])
}

fn bits_of(tile_set: &Gd<TileSet>, physics: i32) -> u64 {
    match tile_set.get_physics_layer_collision_layer(physics) {
        0 => NO_LAYER,
        bits => bits.into(),
    }
}

fn two_way_polygons(tile: &Gd<TileData>, physics: i32) -> impl Iterator<Item = i32> {
    let polygons = 0..tile.get_collision_polygons_count(physics);
    polygons.filter(move |&polygon| !tile.is_collision_polygon_one_way(physics, polygon))
}
