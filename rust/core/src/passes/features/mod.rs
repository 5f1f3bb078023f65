//! Lakes, rivers and patches. They move nothing, and each rule has a stream of its own.

mod bridges;
mod ground;
mod outlines;
mod pool;
mod rule;

pub(crate) use ground::Ground;
pub(crate) use rule::kinds;
pub use rule::{FeatureRule, Form};

use crate::analysis::walker::Walker;
use crate::grid::{Pos, Size};
use crate::model::tags::{self, Tag};
use crate::model::{Feature, Features, Map, Movement, Roles, StepKind};
use crate::report::Warning;
use crate::rng::{Seeds, Stream};
use crate::sorting::OrderBy;
use pool::{Pool, Water};

/// A rule gives up after so many places in a row that would not do.
const MAX_MISSES: i32 = 12;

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

pub(crate) struct Pass<'a> {
    pub map: &'a mut Map,
    pub ground: Ground,
    pub roles: &'a Roles,
    pub movement: Movement,
    pub min_boss_steps: i32,
    pub room_tags: &'a dyn Fn(usize) -> &'a [Tag],
}

impl Pass<'_> {
    /// Patches come last, and take what floor is left.
    pub fn run(mut self, rules: &[FeatureRule], floor_index: i32, seeds: Seeds) -> Vec<Warning> {
        let is_due = |&index: &usize| rules[index].floors.contains(floor_index);
        let mut order: Vec<usize> = (0..rules.len()).filter(is_due).collect();
        order.order_by(|&index| rules[index].form == Form::Patch);
        let mut warnings = Vec::new();
        for index in order {
            let (rule, id) = (&rules[index], tags::tidy(&rules[index].id));
            let twins = rules[..index].iter().filter(|other| tags::tidy(&other.id) == id).count();
            let found = self.apply(rule, &mut seeds.pass(&format!("feature {twins} {id}")));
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
    fn apply(&mut self, rule: &FeatureRule, rng: &mut Stream) -> i32 {
        let is_host = |&room: &usize| {
            rule.tags.is_empty() || tags::any_of(&rule.tags, (self.room_tags)(room))
        };
        let rooms: Vec<usize> = (0..self.map.rooms.len()).filter(is_host).collect();
        let find = |id: &str| self.map.features.as_ref()?.find(id);
        let kinds = rule.parts().map(|(_, part)| find(&part?.id));
        let (wanted, mut found, mut misses) = (rng.range(rule.min_count, rule.max_count), 0, 0);
        while found < wanted && misses < MAX_MISSES && !rooms.is_empty() {
            let is_laid = match rule.form {
                Form::Patch => self.lay_patch(rule, &rooms, kinds[0], rng),
                Form::Lake | Form::River => self.lay_pool(rule, &rooms, kinds, rng).is_some(),
            };
            (found, misses) = if is_laid { (found + 1, 0) } else { (found, misses + 1) };
        }
        found
    }

    fn lay_patch(
        &mut self,
        rule: &FeatureRule,
        rooms: &[usize],
        kind: Option<usize>,
        rng: &mut Stream,
    ) -> bool {
        let map = &*self.map;
        let is_free = |cell: Pos| {
            let is_host =
                || map.room_at(cell).is_some_and(|room| rooms.binary_search(&room).is_ok());
            map.floor.contains(cell)
                && map.feature_at(cell).is_none()
                && !self.ground.bare.contains(cell)
                && (rule.tags.is_empty() || is_host())
        };
        let cells = outlines::patch(spot_in(map, rooms, rng), rule.size, is_free, rng);
        if let Some(features) = &mut self.map.features {
            cells.iter().for_each(|&cell| features.set(cell, kind));
        }
        !cells.is_empty()
    }

    fn lay_pool(
        &mut self,
        rule: &FeatureRule,
        rooms: &[usize],
        kinds: [Option<usize>; 3],
        rng: &mut Stream,
    ) -> Option<()> {
        let (map, is_lake) = (&*self.map, rule.form == Form::Lake);
        let (window, shape) = if is_lake {
            outlines::lake(map, &self.ground, rule.size, |rng| spot_in(map, rooms, rng), rng)
        } else {
            // One that ran along the map's edge would cross nothing.
            let spots = [(); 3].map(|()| spot_in(map, rooms, rng));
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
        if self.brings_the_boss_too_near(&pool) {
            return None;
        }
        pool.lay(self.map, &mut self.ground, kinds);
        Some(())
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

/// A cell within the bounds of one of these rooms.
fn spot_in(map: &Map, rooms: &[usize], rng: &mut Stream) -> Pos {
    let bounds = map.rooms[rooms[rng.below(rooms.len())]].bounds;
    Pos::new(rng.range(bounds.x, bounds.right() - 1), rng.range(bounds.y, bounds.bottom() - 1))
}
