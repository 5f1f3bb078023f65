//! All that is learnt from a set of samples.

use rustc_hash::{FxHashMap, FxHashSet};

use super::drawing::{Collision, Drawing, EMPTY, MAX_SIDE, Sample, TileId};
use super::floor::find_floors;
use super::rule::Rule;
use super::shape::{Shape, Window};
use super::tree::Example;
use super::trust::{leave_out, leave_out_other_manners};
use super::variety::{LookId, NO_LOOK, Oddity, Pool, Sheet, Variety};
use super::window::{find_window, masked};
use crate::error::{Result, invalid};
use crate::grid::{CellSet, Pos};

/// Of all samples' rectangles, times the layers. It keeps learning to seconds.
const MAX_TILES: i64 = 1 << 20;

/// A shape that is drawn in two ways. The commoner one is painted.
#[derive(Clone, Debug)]
pub struct Conflict {
    pub shape: Shape,
    pub layer: usize,
    pub usual: TileId,
    /// The other tile, and the first sample and cell of the drawing that has it.
    pub odd: TileId,
    pub sample: usize,
    pub cell: Pos,
}

/// A cell's base tile on each layer, and whether it is floor.
type Look = (Vec<TileId>, bool);

pub struct Style {
    pub window: Window,
    pub samples: Vec<Sample>,
    pub conflicts: Vec<Conflict>,
    pub(super) mask: Shape,
    pub(super) rules: Vec<Rule>,
    pub(super) variety: Variety,
    looks: FxHashMap<Look, LookId>,
    /// All that the samples have.
    shapes: Vec<Shape>,
}

/// What a shape is painted with.
pub(super) struct Base {
    pub look: LookId,
    /// One for each layer, which holds its tile.
    pub pools: Vec<Pool>,
}

impl Style {
    /// `collision` is indexed by tile. There is at least one drawing, and one layer.
    pub fn learn(drawings: &[Drawing], collision: &[Collision]) -> Result<Self> {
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
        let (style, slips) = Self::from_examples(&layers, window, &samples, collision);
        let mut trusted = samples.clone();
        if leave_out_other_manners(&mut trusted, &slips) {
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
        collision: &[Collision],
    ) -> (Self, Vec<CellSet>) {
        let mark_count = samples[0].guide.marks.len();
        let mask = window.mask(mark_count);
        let mut shapes: Vec<Shape> = layers[0].iter().map(|it| it.shape & mask).collect();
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
        };
        let slips = style.learn_variety(samples, collision);
        (style, slips)
    }

    pub fn layer_count(&self) -> usize {
        self.rules.len()
    }

    /// Each sample, and the cell of its grid, where something solid stands on the floor.
    pub fn obstacles(&self) -> &[(usize, Pos)] {
        &self.variety.obstacles
    }

    /// The layers guess apart, so each may leave a cell to another. Rather than show such a hole,
    /// it takes all tiles of the most similar shape.
    fn look_of(&self, shape: Shape) -> Look {
        let tiles = |shape| self.rules.iter().map(|rule| rule.tile(shape)).collect::<Vec<_>>();
        let mut own = tiles(shape);
        if own.iter().all(|&tile| tile == EMPTY)
            && !(shape & Window::NEIGHBOURS.floor_mask()).is_empty()
            && self.rules.iter().any(|rule| rule.doubt(shape).is_some())
            && let Some(&similar) = self.shapes.iter().min_by_key(|&&it| shape.distance(it))
        {
            own = tiles(similar);
        }
        (own, shape.has(Shape::CENTRE))
    }

    pub(super) fn base(&self, shape: Shape) -> Base {
        let look = self.look_of(shape);
        let id = self.looks.get(&look).copied().unwrap_or(NO_LOOK);
        let pool = |(layer, rule): (usize, &Rule)| {
            Pool::new(layer, rule.kinds.leaf_index(shape), look.0[layer], id)
        };
        Base { look: id, pools: self.rules.iter().enumerate().map(pool).collect() }
    }

    /// Returns each sample's slips.
    fn learn_variety(&mut self, samples: &[Sample], collision: &[Collision]) -> Vec<CellSet> {
        let mut slips: Vec<CellSet> = samples.iter().map(|it| CellSet::new(it.size())).collect();
        let mut bases: FxHashMap<Shape, Base> = FxHashMap::default();
        let (mut totals, mut reported, mut sheets) =
            (FxHashMap::default(), FxHashSet::default(), Vec::new());
        for (number, sample) in samples.iter().enumerate() {
            let size = sample.size();
            let mut sheet = Sheet {
                size,
                looks: vec![NO_LOOK; size.cell_count()],
                oddities: FxHashMap::default(),
            };
            for index in sample.left_out.inverted().indices() {
                let shape = sample.guide.shape_at(index, self.window) & self.mask;
                let base = bases.entry(shape).or_insert_with(|| {
                    let (look, next) = (self.look_of(shape), self.looks.len() as LookId);
                    self.looks.entry(look).or_insert(next);
                    self.base(shape)
                });
                sheet.looks[index] = base.look;
                for &pool in &base.pools {
                    *totals.entry(pool).or_default() += 1;
                    let (layer, usual, odd) =
                        (pool.layer, pool.base, sample.layers[pool.layer][index]);
                    if odd == usual {
                        continue;
                    }
                    if let Some(oddity) = self.oddity(sample, index, pool, collision) {
                        sheet.oddities.entry(size.pos(index)).or_default().push(oddity);
                        continue;
                    }
                    slips[number].set(index);
                    if reported.insert((layer, pool.kind, usual, odd)) {
                        let (shape, cell) =
                            (self.rules[layer].masked(shape), size.pos(index) + sample.corner);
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
            sheets.push(sheet);
        }
        let blank = self.looks.get(&(vec![EMPTY; self.layer_count()], false));
        self.variety = Variety::learn(&sheets, totals, blank.copied().unwrap_or(NO_LOOK));
        slips
    }

    /// None if the tile is no variety but a slip: another shape's tile, or a hole.
    fn oddity(
        &self,
        sample: &Sample,
        index: usize,
        pool: Pool,
        collision: &[Collision],
    ) -> Option<Oddity> {
        let (rule, tile) = (&self.rules[pool.layer], sample.layers[pool.layer][index]);
        let [own, usual] = [tile, pool.base].map(|tile| collision[usize::from(tile)]);
        let is_obstacle = sample.guide.floor.get(index)
            && own != Collision::None
            && own != usual
            && usual != Collision::Centre;
        let is_slip = if tile == EMPTY {
            usual != Collision::None || !sample.drawn.get(index)
        } else {
            !is_obstacle && rule.is_structural(tile)
        };
        let kind = &rule.kinds.leaves[pool.kind];
        let is_in_a_crowd = kind.tiles[0].1 * 2 < kind.total();
        (!is_slip).then_some(Oddity { layer: pool.layer, tile, pool, is_obstacle, is_in_a_crowd })
    }
}

fn shows_a_room(layers: &[Vec<Example>]) -> bool {
    layers[0].iter().any(|it| it.shape.has(Shape::CENTRE))
        && layers.iter().flatten().any(|it| it.tile != EMPTY)
}

fn check_sizes(drawings: &[Drawing]) -> Result<()> {
    let mut tiles = 0;
    for (index, drawing) in drawings.iter().enumerate() {
        let bounds = drawing.bounds();
        let (width, height) = (bounds.width, bounds.height);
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
fn examples(samples: &[Sample], collision: &[Collision]) -> Vec<Vec<Example>> {
    let mut layers = vec![Vec::new(); samples[0].layers.len()];
    for sample in samples {
        let is_blocked = |&index: &usize| {
            sample.guide.is_plain_floor(index)
                && sample
                    .tiles_at(index)
                    .any(|tile| collision[usize::from(tile)] == Collision::Centre)
        };
        // Some games give the floor itself a physics layer.
        let floor = &sample.guide.floor;
        let is_furnished = floor.indices().filter(is_blocked).count() * 2 < floor.len();
        for index in
            sample.left_out.inverted().indices().filter(|it| !(is_furnished && is_blocked(it)))
        {
            let shape = sample.guide.shape_at(index, Window::WIDEST);
            for (layer, tiles) in layers.iter_mut().zip(&sample.layers) {
                layer.push(Example { tile: tiles[index], shape, count: 1 });
            }
        }
    }
    let mask = Window::WIDEST.mask(samples[0].guide.marks.len());
    layers.iter().map(|layer| masked(layer, mask)).collect()
}
