//! Lakes, rivers and patches. They move nothing, and each rule has a stream of its own.

mod bridges;
mod ground;
mod outlines;
mod pool;
mod rule;

pub(crate) use rule::kinds;
pub use rule::{FeatureRule, Form};

use super::roles;
use crate::analysis::room_filter::{RoomFacts, RoomFilter};
use crate::analysis::walker::Walker;
use crate::grid::{Pos, Size};
use crate::model::{Feature, Features, Level, Map, Movement, Roles, StepKind, tags};
use crate::report::Warning;
use crate::rng::{Seeds, Stream};
use crate::sorting::OrderBy;
use ground::Ground;
use pool::{Pool, Water};

/// A rule gives up after so many places in a row that would not do.
const MAX_MISSES: i32 = 12;
/// Features are laid at most so often in search of a way that leaves each key its detour.
const ROUNDS: i32 = 8;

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

/// Returns the warnings of the rules that fell short.
pub(crate) fn lay(
    level: &mut Level,
    rules: &[FeatureRule],
    min_boss_steps: i32,
    seeds: Seeds,
) -> Vec<Warning> {
    let facts = RoomFacts::default();
    let hosts: Vec<Vec<usize>> =
        rules.iter().map(|rule| RoomFilter::of_tags(&rule.tags).rooms(level, &facts)).collect();
    let is_for_the_boss =
        |rule: &FeatureRule| rule.form != Form::Patch && rule.tags.names(tags::BOSS);
    // A level of one room has no other place for water.
    let has_other_rooms = level.roles.boss_room != level.roles.entrance_room;
    let spares_the_boss = has_other_rooms && !rules.iter().any(is_for_the_boss);

    level.map.begin_features();
    let dry = level.clone();
    let mut warnings = Vec::new();
    for round in 0..ROUNDS {
        if round > 0 {
            level.clone_from(&dry);
        }
        let pass = FeaturePass {
            ground: Ground::new(level, spares_the_boss),
            map: &mut level.map,
            roles: &level.roles,
            movement: level.movement,
            min_boss_steps,
            hosts: &hosts,
        };
        warnings = pass.run(rules, level.floor_index, seeds.round(round));
        if !has_lost_a_detour(level, &dry) {
            break;
        }
    }
    roles::measure(level);
    level.roles.play_steps = dry.roles.play_steps;
    warnings
}

/// A lake can turn the shortest walk to the boss right over a key.
fn has_lost_a_detour(level: &Level, dry: &Level) -> bool {
    let detours = level.key_detours();
    detours.contains(&0)
        && detours.iter().zip(dry.key_detours()).any(|(&now, was)| now == 0 && was > 0)
}

struct FeaturePass<'a> {
    map: &'a mut Map,
    ground: Ground,
    roles: &'a Roles,
    movement: Movement,
    min_boss_steps: i32,
    /// For each rule, the rooms at which it may lie.
    hosts: &'a [Vec<usize>],
}

impl FeaturePass<'_> {
    /// Patches come last, and take what floor is left.
    fn run(mut self, rules: &[FeatureRule], floor_index: i32, seeds: Seeds) -> Vec<Warning> {
        let is_due = |&index: &usize| rules[index].floors.contains(floor_index);
        let mut order: Vec<usize> = (0..rules.len()).filter(is_due).collect();
        order.order_by(|&index| rules[index].form == Form::Patch);
        let mut warnings = Vec::new();
        for index in order {
            let rule = &rules[index];
            let id = tags::tidy(&rule.id);
            let twins = rules[..index].iter().filter(|other| tags::tidy(&other.id) == id).count();
            let found = self.apply(
                rule,
                &self.hosts[index],
                &mut seeds.pass(&format!("feature {twins} {id}")),
            );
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
    fn apply(&mut self, rule: &FeatureRule, rooms: &[usize], rng: &mut Stream) -> i32 {
        let find = |id: &str| self.map.features.as_ref()?.find(id);
        let kinds = rule.parts().map(|(_, part)| find(&part?.id));
        let wanted = rng.range(rule.min_count, rule.max_count);
        let mut found = 0;
        let mut misses = 0;
        while found < wanted && misses < MAX_MISSES && !rooms.is_empty() {
            let is_laid = match rule.form {
                Form::Patch => self.lay_patch(rule, rooms, kinds[0], rng),
                Form::Lake | Form::River => self.lay_pool(rule, rooms, kinds, rng).is_some(),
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
            for &cell in &cells {
                features.set(cell, kind);
            }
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
