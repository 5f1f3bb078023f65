//! Which tile or terrain each class of cell gets on each layer, and the edges between them.

use dungeon_core::model::Footing;
use dungeon_core::paint::Kind;
use dungeon_core::paint::terrain::{NO_TERRAIN, Terrain};
use godot::classes::TileMapLayer;
use godot::prelude::*;

use super::tile_set::Tile;

/// A cell with both is painted with the tile, and counts as the terrain for its neighbours.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Brush {
    pub tile: Option<Tile>,
    /// An index of the palette's terrains.
    pub terrain: Option<usize>,
    /// The terrain that the tile has in its TileSet.
    pub tile_terrain: Option<i32>,
}

impl Brush {
    pub fn paints(&self) -> bool {
        self.tile.is_some() || self.terrain.is_some()
    }
}

/// A kind of cell, with the index of the feature on it.
#[derive(Clone, Copy)]
pub struct Class(pub Kind, pub Option<usize>);

impl Class {
    /// Its place among [`Palette::classes`].
    pub fn index(self) -> usize {
        self.0 as usize + Kind::COUNT * self.1.map_or(0, |feature| feature + 1)
    }
}

pub struct Palette {
    /// They may be one layer.
    pub floor_layer: Gd<TileMapLayer>,
    pub wall_layer: Gd<TileMapLayer>,
    pub feature_layer: Gd<TileMapLayer>,
    pub brushes: [Brush; Kind::COUNT],
    /// In the order of the level's features.
    pub features: Vec<FeatureBrush>,
    pub terrains: Vec<PaletteTerrain>,
    pub floor_under_walls: bool,
}

pub struct FeatureBrush {
    /// None if it was given no look, not even an empty one.
    pub brush: Option<Brush>,
    pub footing: Footing,
    /// The features to which it shows no edge.
    pub runs_under: Vec<usize>,
}

pub struct PaletteTerrain {
    pub property: String,
    pub tile_set: InstanceId,
    pub terrain: Terrain<Tile>,
}

impl Palette {
    /// Kinds with the same terrain share one entry, so that their cells join.
    pub fn add_terrain(&mut self, new: PaletteTerrain) -> usize {
        let key = |entry: &PaletteTerrain| (entry.tile_set, entry.terrain.id());
        if let Some(index) = self.terrains.iter().position(|entry| key(entry) == key(&new)) {
            return index;
        }
        self.terrains.push(new);
        self.terrains.len() - 1
    }

    pub fn classes(&self) -> impl Iterator<Item = Class> {
        let features = [None].into_iter().chain((0..self.features.len()).map(Some));
        features.flat_map(|feature| Kind::ALL.map(|kind| Class(kind, feature)))
    }

    /// Each once, with the first property that names it.
    pub fn layers(&self) -> Vec<(&'static str, &Gd<TileMapLayer>)> {
        let mut layers = vec![("layer", &self.floor_layer)];
        for named in [("wall_layer", &self.wall_layer), ("feature_layer", &self.feature_layer)] {
            if layers.iter().all(|known| known.1 != named.1) {
                layers.push(named);
            }
        }
        layers
    }

    pub fn brush_on(&self, layer: &Gd<TileMapLayer>, Class(kind, feature): Class) -> Brush {
        let own = self.brushes[kind as usize];
        match feature.and_then(|feature| self.features[feature].brush) {
            // An empty look is a hole, in the floor too.
            Some(brush) if *layer == self.feature_layer || !brush.paints() => brush,
            _ if layer == self.layer_of(kind) && own.paints() => own,
            _ if *layer == self.floor_layer && self.has_floor_under(kind) => {
                self.brushes[Kind::Room as usize]
            }
            _ => Brush::default(),
        }
    }

    fn has_floor_under(&self, kind: Kind) -> bool {
        self.floor_under_walls && kind == Kind::Wall
    }

    fn layer_of(&self, kind: Kind) -> &Gd<TileMapLayer> {
        if kind.blocks() { &self.wall_layer } else { &self.floor_layer }
    }

    /// The peering bit that one of the terrains shows towards each class of cell.
    pub fn edges(&self, index: usize) -> Vec<i32> {
        let lies_in = |brush: Option<Brush>| brush.is_some_and(|it| it.terrain == Some(index));
        let is_a_kinds = self.brushes.iter().any(|&brush| lies_in(Some(brush)));
        let as_feature = self.features.iter().find(|it| !is_a_kinds && lies_in(it.brush));
        let towards_kinds = Kind::ALL.map(|kind| self.edge_to_kind(index, kind));
        let mut edges = Vec::new();
        for class in self.classes() {
            let plain = towards_kinds[class.0 as usize];
            edges.push(self.edge_to_class(index, as_feature, class).unwrap_or(plain));
        }
        edges
    }

    /// None where features make no difference. `as_feature` is set if only a feature has the terrain.
    fn edge_to_class(
        &self,
        index: usize,
        as_feature: Option<&FeatureBrush>,
        Class(kind, feature): Class,
    ) -> Option<i32> {
        let own = &self.terrains[index].terrain;
        let other = feature.map(|feature| &self.features[feature]);
        let brush = other.and_then(|other| other.brush);
        // A transition that the artist has drawn wins over every rule below.
        if let Some(drawn) = brush.and_then(|it| self.drawn_edge(index, &self.feature_layer, it)) {
            return Some(drawn);
        }
        let Some(this) = as_feature else {
            // Floor runs on beneath a feature, but ends at a hole.
            let is_hole = brush.is_some_and(|brush| !brush.paints());
            return is_hole.then(|| own.edge_towards(NO_TERRAIN, false));
        };
        // A bridge has rails only where nobody could step off, and water no shore along a wall.
        let is_blocked = other.is_some_and(|other| other.footing == Footing::Blocked);
        let runs_on = if this.footing == Footing::Bridge {
            !kind.blocks() && !is_blocked
        } else {
            kind.blocks() || feature.is_some_and(|it| this.runs_under.contains(&it))
        };
        if !runs_on {
            return None;
        }
        if kind.blocks() {
            let drawn = self.drawn_edge(index, self.layer_of(kind), self.brushes[kind as usize]);
            return drawn.or(Some(own.id()));
        }
        Some(own.id())
    }

    /// The brush's terrain, if it is this one or this one has tiles that meet it.
    fn drawn_edge(&self, index: usize, layer: &Gd<TileMapLayer>, brush: Brush) -> Option<i32> {
        let own = &self.terrains[index].terrain;
        let other = brush.terrain.map(|it| self.terrains[it].terrain.id()).or(brush.tile_terrain)?;
        let meets = other != NO_TERRAIN && (other == own.id() || own.has_edge_to(other));
        (meets && self.has_tile_set_of(layer, index)).then_some(other)
    }

    fn has_tile_set_of(&self, layer: &Gd<TileMapLayer>, index: usize) -> bool {
        layer.get_tile_set().is_some_and(|it| it.instance_id() == self.terrains[index].tile_set)
    }

    fn edge_to_kind(&self, index: usize, neighbour: Kind) -> i32 {
        let own = &self.terrains[index].terrain;
        let brush = self.brushes[neighbour as usize];
        let layer = self.layer_of(neighbour);
        let lies_here = |kind: &Kind| self.brushes[*kind as usize].terrain == Some(index);
        let kinds = || Kind::ALL.into_iter().filter(lies_here);
        // Floor that runs on beneath a wall has no edge there.
        if self.has_floor_under(neighbour) && kinds().any(|kind| !kind.blocks()) {
            return own.id();
        }
        // Another TileSet's terrain numbers mean nothing in this one.
        if !self.has_tile_set_of(layer, index) {
            return own.edge_towards(NO_TERRAIN, false);
        }
        let Some(other) = brush.terrain.map(|other| &self.terrains[other].terrain) else {
            let drawn = brush.tile_terrain.filter(|&id| own.has_edge_to(id));
            return own.edge_towards(drawn.unwrap_or(NO_TERRAIN), false);
        };
        // On one layer, the neighbour may draw the transition, and then this side must not.
        let is_a_features =
            self.features.iter().any(|it| it.brush.is_some_and(|it| it.terrain == Some(index)));
        let shares_layer = kinds().any(|kind| self.layer_of(kind) == layer)
            || (is_a_features && self.feature_layer == *layer);
        own.edge_towards(other.id(), shares_layer && other.has_edge_to(own.id()))
    }
}
