//! Lakes, rivers and patches. They move nothing, and each rule has a stream of its own.

mod area;
mod bridges;
mod ground;
mod outlines;
mod pool;
mod rule;
mod walks;

pub(crate) use area::Area;
pub(crate) use rule::kinds;
pub use rule::{FeatureRule, Form};

use super::roles;
use crate::analysis::walker::Walker;
use crate::grid::{Pos, Rect, Size};
use crate::model::{Feature, Features, Level, Map, Movement, Roles, StepKind, tags};
use crate::report::Warning;
use crate::rng::{Seeds, Stream};
use crate::sorting::OrderBy;
use ground::Ground;
use pool::{Pool, Water};
use walks::Walks;

/// A rule gives up after so many places in a row that would not do.
const MAX_MISSES: i32 = 12;
/// Features are laid so often as they fall, before each lake is looked at by itself.
const ROUNDS: i32 = 8;
/// Looking at a lake searches the whole map. These cells in all keep that to a second or two.
const MAX_SEARCHED_CELLS: usize = 1 << 28;

/// Lays the features that templates and passes draw as markers. Returns whether any of them blocks.
pub(crate) fn lay_drawn(map: &mut Map, kinds: &[Feature]) -> bool {
    let mut features = Features::new(map.size(), kinds.to_vec());
    for marker in &map.markers {
        if let Some(kind) = features.find(&marker.id) {
            features.set(marker.cell, Some(kind));
        }
    }
    let blocks = !features.blocked.is_empty();
    map.features = Some(features);
    blocks
}

/// The features of one level, which can be laid again and again.
pub(crate) struct Laying<'a> {
    pub dry: &'a Level,
    pub rules: &'a [FeatureRule],
    /// One for each rule.
    pub areas: Vec<Area>,
    pub min_boss_steps: i32,
}

/// Which lakes and rivers are laid.
pub(crate) enum Pools<'a> {
    Any,
    /// Those that these walks survive, until the cells to search are used up.
    Harmless {
        walks: &'a Walks<'a>,
        cells_left: usize,
    },
    None,
}

impl<'a> Laying<'a> {
    /// `district_tags` mark a part of the level, and so give no room a purpose.
    pub fn new(
        dry: &'a Level,
        rules: &'a [FeatureRule],
        district_tags: &[tags::Tag],
        min_boss_steps: i32,
    ) -> Self {
        Self { dry, rules, areas: area::areas(dry, rules, district_tags), min_boss_steps }
    }

    /// The first result that spoils no walk, and that `is_accepted`. The last resort has only patches.
    pub fn lay_until(
        &self,
        seeds: Seeds,
        mut is_accepted: impl FnMut(&Level) -> bool,
    ) -> (Level, Vec<Warning>) {
        let walks = Walks::new(self.dry);
        // One look at the finished level is much cheaper than one at each lake, and mostly enough.
        for round in 0..=ROUNDS {
            let pools = if round < ROUNDS {
                Pools::Any
            } else {
                Pools::Harmless { walks: &walks, cells_left: MAX_SEARCHED_CELLS }
            };
            let (level, warnings) = self.lay(seeds.round(round), pools);
            if walks.survive(&level.map.walkable()) && is_accepted(&level) {
                return (level, warnings);
            }
        }
        self.lay(seeds.round(0), Pools::None)
    }

    /// Also returns the warnings of the rules that fell short.
    pub fn lay(&self, seeds: Seeds, pools: Pools) -> (Level, Vec<Warning>) {
        let mut level = self.dry.clone();
        let pass = FeaturePass {
            ground: Ground::new(self.dry),
            map: &mut level.map,
            roles: &self.dry.roles,
            movement: self.dry.movement,
            min_boss_steps: self.min_boss_steps,
            pools,
        };
        let warnings = pass.run(self.rules, &self.areas, self.dry.floor_index, seeds);
        roles::measure(&mut level);
        (level, warnings)
    }
}

struct FeaturePass<'a> {
    map: &'a mut Map,
    ground: Ground,
    roles: &'a Roles,
    movement: Movement,
    min_boss_steps: i32,
    pools: Pools<'a>,
}

impl FeaturePass<'_> {
    /// Patches come last, and take what floor is left.
    fn run(
        mut self,
        rules: &[FeatureRule],
        areas: &[Area],
        floor_index: i32,
        seeds: Seeds,
    ) -> Vec<Warning> {
        let is_due = |&index: &usize| rules[index].floors.contains(floor_index);
        let mut order: Vec<usize> = (0..rules.len()).filter(is_due).collect();
        order.order_by(|&index| rules[index].form == Form::Patch);
        let mut warnings = Vec::new();
        for index in order {
            let rule = &rules[index];
            let id = tags::tidy(&rule.id);
            let twins = rules[..index].iter().filter(|other| tags::tidy(&other.id) == id).count();
            let found =
                self.apply(rule, &areas[index], &mut seeds.pass(&format!("feature {twins} {id}")));
            if found < rule.min_count {
                warnings.push(Warning::FeatureShortfall {
                    id: id.to_string(),
                    missing: rule.min_count - found,
                });
            }
        }
        self.map
            .recorder
            .record(&self.map.floor, StepKind::Carve, &[], || "Features eat through walls".into());
        warnings
    }

    /// Returns how many it laid.
    fn apply(&mut self, rule: &FeatureRule, area: &Area, rng: &mut Stream) -> i32 {
        self.ground.spare(&area.spared);
        let find = |id: &str| self.map.features.as_ref()?.find(id);
        let kinds = rule.parts().map(|(_, part)| find(&part?.id));
        let wanted = rng.range(rule.min_count, rule.max_count);
        let mut found = 0;
        let mut misses = 0;
        while found < wanted && misses < MAX_MISSES && !area.spots.is_empty() {
            let is_laid = match rule.form {
                Form::Patch => self.lay_patch(rule, area, kinds[0], rng),
                Form::Lake | Form::River => self.lay_pool(rule, &area.spots, kinds, rng).is_some(),
            };
            if is_laid {
                found += 1;
                misses = 0;
            } else {
                misses += 1;
            }
        }
        found
    }

    fn lay_patch(
        &mut self,
        rule: &FeatureRule,
        area: &Area,
        kind: Option<usize>,
        rng: &mut Stream,
    ) -> bool {
        let map = &*self.map;
        let is_free = |cell: Pos| {
            let is_host =
                || map.room_at(cell).is_some_and(|room| area.rooms.binary_search(&room).is_ok());
            map.floor.contains(cell)
                && map.feature_at(cell).is_none()
                && !self.ground.bare.contains(cell)
                && (rule.tags.is_empty() || is_host())
        };
        let cells = outlines::patch(spot_in(&area.spots, rng), rule.size, is_free, rng);
        if let Some(features) = &mut self.map.features {
            for &cell in &cells {
                features.set(cell, kind);
            }
        }
        !cells.is_empty()
    }

    fn lay_pool(
        &mut self,
        rule: &FeatureRule,
        spots: &[Rect],
        kinds: [Option<usize>; 3],
        rng: &mut Stream,
    ) -> Option<()> {
        let (map, is_lake) = (&*self.map, rule.form == Form::Lake);
        let (window, shape) = if is_lake {
            outlines::lake(map, &self.ground, rule.size, |rng| spot_in(spots, rng), rng)
        } else {
            // One that ran along the map's edge would cross nothing.
            let spots = [(); 3].map(|()| spot_in(spots, rng));
            let mut through =
                spots.into_iter().min_by_key(|it| it.manhattan(map.size().rect().center()))?;
            if rule.tags.is_empty() {
                let Size { width, height } = map.size();
                through.x = through.x.clamp(width / 4, width - 1 - width / 4);
                through.y = through.y.clamp(height / 4, height - 1 - height / 4);
            }
            outlines::river(map, &self.ground, (rule.size / 4).max(1), through, rng)
        };
        let water = Water { blocks: rule.blocks, has_rim: kinds[1].is_some(), digs_rim: is_lake };
        let mut pool = Pool::new(map, &self.ground, window, shape, &water, self.movement)?;
        if rule.blocks {
            bridges::build(&mut pool, rule.size + self.movement.clearance, rng);
        }
        if self.brings_the_boss_too_near(&pool) || !self.allows(&pool) {
            return None;
        }
        pool.lay(self.map, &mut self.ground, kinds);
        Some(())
    }

    fn allows(&mut self, pool: &Pool) -> bool {
        match &mut self.pools {
            Pools::Any => true,
            Pools::Harmless { walks, cells_left } if *cells_left >= walks.cost() => {
                *cells_left -= walks.cost();
                walks.survive(&pool.walkable(self.map))
            }
            Pools::Harmless { .. } | Pools::None => false,
        }
    }

    fn brings_the_boss_too_near(&self, pool: &Pool) -> bool {
        let Roles { entrance_cell: from, boss_cell: to, .. } = *self.roles;
        let walk = || {
            Walker::without_secrets(self.map, pool.walkable(self.map), self.movement)
                .steps_to(from, &[to])[0]
        };
        self.min_boss_steps > (to.x - from.x).abs().max((to.y - from.y).abs())
            && walk() < self.min_boss_steps
    }
}

/// A cell of one of these rectangles.
fn spot_in(spots: &[Rect], rng: &mut Stream) -> Pos {
    let bounds = spots[rng.below(spots.len())];
    Pos::new(rng.range(bounds.x, bounds.right() - 1), rng.range(bounds.y, bounds.bottom() - 1))
}
