//! All that is learnt from a set of samples.

use rustc_hash::{FxHashMap, FxHashSet};

use super::drawing::{EMPTY, MAX_SIDE, Sample, SampleDrawing, TileCollision, TileId};
use super::floor::find_floors;
use super::left_out::{drop_inconsistent_regions, leave_out};
use super::odd_tiles::{LookId, NO_LOOK, OddTile, SampleLooks, VariantGroup};
use super::rule::Rule;
use super::shape::{CellShape, Window};
use super::tree::Example;
use super::variety::Variety;
use super::window::{find_window, masked};
use crate::error::{Result, invalid};
use crate::grid::{CellSet, Pos, Rect};

/// Of all samples' rectangles, times the layers. It keeps learning to seconds.
const MAX_TILES: i64 = 1 << 20;

/// A shape that is drawn in two ways. The commoner one is painted.
#[derive(Clone, Debug)]
pub struct Conflict {
    pub shape: CellShape,
    pub layer: usize,
    pub usual: TileId,
    /// The other tile, and the first sample and cell of the drawing that has it.
    pub odd: TileId,
    pub sample: usize,
    pub cell: Pos,
}

/// A cell's base tile on each layer, and whether it is floor.
type BaseTiles = (Vec<TileId>, bool);

pub struct TileStyle {
    pub window: Window,
    pub samples: Vec<Sample>,
    pub conflicts: Vec<Conflict>,
    pub(super) mask: CellShape,
    pub(super) rules: Vec<Rule>,
    pub(super) variety: Variety,
    looks: FxHashMap<BaseTiles, LookId>,
    /// All that the samples have.
    shapes: Vec<CellShape>,
    drops_most_walls: bool,
}

/// What a shape is painted with.
pub(super) struct Base {
    pub look: LookId,
    /// One for each layer, which holds its tile.
    pub groups: Vec<VariantGroup>,
}

impl TileStyle {
    /// `collision` is indexed by tile. There is at least one drawing, and one layer.
    pub fn learn(drawings: &[SampleDrawing], collision: &[TileCollision]) -> Result<Self> {
        check_sizes(drawings)?;
        let mut samples: Vec<Sample> = drawings.iter().map(Sample::new).collect();
        find_floors(&mut samples, collision);
        for (index, sample) in samples.iter_mut().enumerate() {
            if sample.guide.floor.is_empty() {
                let fault = if sample.has_guide {
                    "an empty Guide"
                } else {
                    "no Guide, and no floor that collision encloses"
                };
                return invalid!(
                    "samples[{index}] has {fault}; draw its floor on a TileMapLayer named Guide."
                );
            }
            leave_out(sample, collision);
        }
        let layers = examples(&samples, collision);
        if !shows_a_room(&layers) {
            return invalid!(
                "samples has no room that is drawn yet; draw one, with its floor and walls."
            );
        }
        let window = find_window(&layers, drawings[0].marks.len());
        let (style, inconsistent) = Self::from_examples(&layers, window, &samples, collision);
        // Only a style tells which tiles are inconsistent, so it is learnt again without them. The
        // designer is still told of the first one's conflicts.
        let mut trusted = samples.clone();
        if drop_inconsistent_regions(&mut trusted, &inconsistent) {
            let layers = examples(&trusted, collision);
            if shows_a_room(&layers) {
                let (second, _) = Self::from_examples(&layers, window, &trusted, collision);
                return Ok(Self { samples: trusted, conflicts: style.conflicts, ..second });
            }
        }
        Ok(Self { samples, ..style })
    }

    /// Also each sample's cells that have the tile of another shape.
    fn from_examples(
        layers: &[Vec<Example>],
        window: Window,
        samples: &[Sample],
        collision: &[TileCollision],
    ) -> (Self, Vec<CellSet>) {
        let mark_count = samples[0].guide.marks.len();
        let mask = window.mask(mark_count);
        let mut shapes: Vec<CellShape> = layers[0].iter().map(|it| it.shape & mask).collect();
        shapes.sort_unstable();
        shapes.dedup();
        let mut style = Self {
            window,
            samples: Vec::new(),
            conflicts: Vec::new(),
            mask,
            shapes,
            rules: layers.iter().map(|layer| Rule::learn(layer, window, mark_count)).collect(),
            variety: Variety::default(),
            looks: FxHashMap::default(),
            drops_most_walls: false,
        };
        let inconsistent = style.learn_variety(samples, collision);
        (style, inconsistent)
    }

    pub fn layer_count(&self) -> usize {
        self.rules.len()
    }

    /// Each sample, and the cell of its grid, where something solid stands on the floor.
    pub fn obstacles(&self) -> &[(usize, Pos)] {
        &self.variety.obstacles
    }

    /// Whether most tiles off the floor are on cells that every level leaves blank, as walls are that
    /// stand farther from the floor than a window reaches. Scenery round a room looks the same.
    pub fn drops_most_walls(&self) -> bool {
        self.drops_most_walls
    }

    /// The layers guess apart, so each may leave a cell to another. Rather than show such a hole,
    /// it takes all tiles of the most similar shape.
    fn look_of(&self, shape: CellShape) -> BaseTiles {
        let tiles = |shape| self.rules.iter().map(|rule| rule.tile(shape)).collect::<Vec<_>>();
        let mut own = tiles(shape);
        if own.iter().all(|&tile| tile == EMPTY)
            && !(shape & Window::NEIGHBOURS.floor_mask()).is_empty()
            && self.rules.iter().any(|rule| rule.doubt(shape).is_some())
            && let Some(&similar) = self.shapes.iter().min_by_key(|&&it| shape.distance(it))
        {
            own = tiles(similar);
        }
        (own, shape.has(CellShape::CENTRE))
    }

    pub(super) fn base(&self, shape: CellShape) -> Base {
        let look = self.look_of(shape);
        let id = self.looks.get(&look).copied().unwrap_or(NO_LOOK);
        let group = |(layer, rule): (usize, &Rule)| {
            VariantGroup::new(layer, rule.kinds.leaf_index(shape), look.0[layer], id)
        };
        Base { look: id, groups: self.rules.iter().enumerate().map(group).collect() }
    }

    /// Compares each cell with its base. Returns each sample's cells that have an inconsistent tile.
    fn learn_variety(&mut self, samples: &[Sample], collision: &[TileCollision]) -> Vec<CellSet> {
        let mut inconsistent: Vec<CellSet> =
            samples.iter().map(|it| CellSet::new(it.size())).collect();
        let mut all_looks: Vec<SampleLooks> =
            samples.iter().map(|it| SampleLooks::new(it.size())).collect();
        let mut bases: FxHashMap<CellShape, Base> = FxHashMap::default();
        let mut totals = FxHashMap::default();
        let mut reported = FxHashSet::default();
        for (number, (sample, seen)) in samples.iter().zip(&mut all_looks).enumerate() {
            for index in sample.left_out.inverted().indices() {
                let cell = sample.size().pos(index);
                let shape = sample.guide.shape_at(index, self.window) & self.mask;
                let base = bases.entry(shape).or_insert_with(|| self.add_look_of(shape));
                seen.looks[index] = base.look;
                for &group in &base.groups {
                    *totals.entry(group).or_default() += 1;
                    let VariantGroup { layer, kind, base: usual, .. } = group;
                    let odd = sample.layers[layer][index];
                    if odd == usual {
                        continue;
                    }
                    if let Some(odd_tile) = self.odd_tile(sample, index, group, collision) {
                        seen.odd_tiles.entry(cell).or_default().push(odd_tile);
                        continue;
                    }
                    inconsistent[number].set(index);
                    // One mistake along a whole wall is one conflict.
                    if reported.insert((layer, kind, usual, odd)) {
                        let shape = self.rules[layer].masked(shape);
                        let cell = cell + sample.corner;
                        self.conflicts.push(Conflict {
                            shape,
                            layer,
                            usual,
                            odd,
                            sample: number,
                            cell,
                        });
                    }
                }
            }
        }
        let blank = self.looks.get(&(vec![EMPTY; self.layer_count()], false));
        let blank = blank.copied().unwrap_or(NO_LOOK);
        self.variety = Variety::learn(&all_looks, totals, blank);
        self.drops_most_walls = is_most_drawn_rock_blank(samples, &all_looks, blank);
        inconsistent
    }

    /// Numbers a shape's look if that is new, and returns the shape's base.
    fn add_look_of(&mut self, shape: CellShape) -> Base {
        let look = self.look_of(shape);
        let next = self.looks.len() as LookId;
        self.looks.entry(look).or_insert(next);
        self.base(shape)
    }

    /// None if the tile is no variety but inconsistent: another shape's tile, or a hole.
    fn odd_tile(
        &self,
        sample: &Sample,
        index: usize,
        group: VariantGroup,
        collision: &[TileCollision],
    ) -> Option<OddTile> {
        let rule = &self.rules[group.layer];
        let tile = sample.layers[group.layer][index];
        let [own, usual] = [tile, group.base].map(|tile| collision[usize::from(tile)]);
        let is_obstacle = sample.guide.floor.get(index)
            && own != TileCollision::None
            && own != usual
            && usual != TileCollision::Centre;
        let is_inconsistent = if tile == EMPTY {
            usual != TileCollision::None || !sample.drawn.get(index)
        } else {
            !is_obstacle && rule.is_structural(tile)
        };
        if is_inconsistent {
            return None;
        }
        let kind = &rule.kinds.leaves[group.kind];
        let has_no_usual_tile = kind.tiles[0].1 * 2 < kind.total();
        Some(OddTile { layer: group.layer, tile, group, is_obstacle, has_no_usual_tile })
    }
}

fn is_most_drawn_rock_blank(samples: &[Sample], all_looks: &[SampleLooks], blank: LookId) -> bool {
    let mut drawn = 0;
    let mut dropped = 0;
    for (sample, seen) in samples.iter().zip(all_looks) {
        let rock = sample.drawn.clone().without(&sample.guide.floor).without(&sample.left_out);
        drawn += rock.len();
        dropped += rock.indices().filter(|&index| seen.looks[index] == blank).count();
    }
    dropped * 2 > drawn
}

fn shows_a_room(layers: &[Vec<Example>]) -> bool {
    layers[0].iter().any(|it| it.shape.has(CellShape::CENTRE))
        && layers.iter().flatten().any(|it| it.tile != EMPTY)
}

fn check_sizes(drawings: &[SampleDrawing]) -> Result<()> {
    let mut tiles = 0;
    for (index, drawing) in drawings.iter().enumerate() {
        let bounds = drawing.bounds();
        let Rect { width, height, .. } = bounds;
        if width.max(height) > MAX_SIDE {
            return invalid!(
                "samples[{index}] spans {width} by {height} cells; keep it within {MAX_SIDE} a side."
            );
        }
        tiles += i64::from(bounds.area()) * drawing.layers.len() as i64;
    }
    if tiles > MAX_TILES {
        return invalid!(
            "samples spans {tiles} cells on all layers together; keep them to {MAX_TILES}."
        );
    }
    Ok(())
}

/// For each layer, what the cells show that are neither left out nor under furniture.
fn examples(samples: &[Sample], collision: &[TileCollision]) -> Vec<Vec<Example>> {
    let mut layers = vec![Vec::new(); samples[0].layers.len()];
    for sample in samples {
        let is_blocked = |&index: &usize| {
            sample.guide.is_plain_floor(index)
                && sample
                    .tiles_at(index)
                    .any(|tile| collision[usize::from(tile)] == TileCollision::Centre)
        };
        // Some games give the floor itself a physics layer.
        let floor = &sample.guide.floor;
        let is_furnished = floor.indices().filter(is_blocked).count() * 2 < floor.len();
        for index in sample.left_out.inverted().indices() {
            if is_furnished && is_blocked(&index) {
                continue;
            }
            let shape = sample.guide.shape_at(index, Window::WIDEST);
            for (layer, tiles) in layers.iter_mut().zip(&sample.layers) {
                layer.push(Example { tile: tiles[index], shape, count: 1 });
            }
        }
    }
    let mask = Window::WIDEST.mask(samples[0].guide.marks.len());
    layers.iter().map(|layer| masked(layer, mask)).collect()
}
