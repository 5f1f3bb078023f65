//! The order of the passes.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::check::{Level, check};
use crate::connect::corridor::Digger;
use crate::connect::{loops, repair};
use crate::dungeon::Dungeon;
use crate::error::{Error, Result, Unmet, invalid};
use crate::layout::{Ground, Leftovers};
use crate::locks::{self, Lock};
use crate::map::{LinkKind, Map};
use crate::props;
use crate::recipe::{Plan, Recipe};
use crate::rng::Seeds;
use crate::roles::{self, Roles};
use crate::stairs::Stairs;
use crate::steps::{MOST_RECORDED_CELLS, Recorder};

/// Which level of a recipe to make.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request<'a> {
    pub seed: i64,
    pub floor_index: i64,
    pub record_steps: bool,
    /// Once it is set, the call returns at the end of the running pass.
    pub cancel: Option<&'a AtomicBool>,
}

/// The first floor of a recipe. For many levels, make one [`Plan`] and ask that.
pub fn generate(recipe: &Recipe, seed: i64) -> Result<Dungeon> {
    recipe.clone().plan()?.generate(Request { seed, ..Request::default() })
}

enum Stop {
    Unmet(Unmet),
    Cancelled,
}

impl From<Unmet> for Stop {
    fn from(unmet: Unmet) -> Self {
        Self::Unmet(unmet)
    }
}

impl Request<'_> {
    fn go_on(self) -> Result<(), Stop> {
        let is_cancelled = self.cancel.is_some_and(|flag| flag.load(Ordering::Relaxed));
        if is_cancelled { Err(Stop::Cancelled) } else { Ok(()) }
    }
}

impl Plan {
    pub fn generate(&self, request: Request) -> Result<Dungeon> {
        let (recipe, seed) = (&self.recipe, request.seed);
        let floor_index = self.check_request(request)?;
        let stairs = Stairs::new(
            seed,
            floor_index,
            recipe.floor_count,
            recipe.size(),
            recipe.corridor_width,
        );
        let mut retries = 0;
        let (seeds, (mut map, roles, locks)) = loop {
            let seeds = Seeds::new(seed, floor_index, retries);
            match self.attempt(seeds, stairs, request) {
                Ok(level) => break (seeds, level),
                Err(Stop::Cancelled) => return Err(Error::Cancelled),
                Err(Stop::Unmet(_)) if retries < recipe.max_retries => retries += 1,
                Err(Stop::Unmet(unmet)) => return Err(Error::Unmet { unmet, seed, retries }),
            }
        };

        let (movement, walls) = (recipe.movement, map.walls());
        let props = props::place(&recipe.props, &map, &roles, &locks, movement, seeds);
        let level = Level {
            map: &map,
            walls: &walls,
            roles: &roles,
            locks: &locks,
            props: &props,
            movement,
        };
        let report = check(level);
        let recorder = std::mem::take(&mut map.recorder);
        let mut dungeon = Dungeon {
            seed,
            floor_index,
            retries,
            corridor_width: recipe.corridor_width,
            movement,
            map,
            walls,
            roles,
            locks,
            props,
            report,
            steps: Vec::new(),
        };
        dungeon.steps = recorder.finish(&dungeon);
        Ok(dungeon)
    }

    /// The first attempt's rooms and corridors, with none of the later passes.
    pub fn structure_only(&self, seed: i64) -> Option<Map> {
        self.structure(Seeds::new(seed, 0, 0), Stairs::default(), Request::default()).ok()
    }

    /// Returns the floor's index.
    pub(crate) fn check_request(&self, request: Request) -> Result<i32> {
        let Recipe { width, height, floor_count, .. } = self.recipe;
        if request.record_steps && self.recipe.size().cell_count() > MOST_RECORDED_CELLS {
            return invalid!(
                "record_steps is on, but the map is {width} by {height}; it records maps of up to \
                 {MOST_RECORDED_CELLS} cells (512 by 512)."
            );
        }
        match request.floor_index {
            index if (0..floor_count.into()).contains(&index) => Ok(index as i32),
            index => invalid!(
                "floor_index is {index}, but floor_count is {floor_count}; floors count from 0."
            ),
        }
    }

    fn attempt(
        &self,
        seeds: Seeds,
        stairs: Stairs,
        request: Request,
    ) -> Result<(Map, Roles, Vec<Lock>), Stop> {
        let recipe = &self.recipe;
        let map = self.structure(seeds, stairs, request)?;
        request.go_on()?;

        let roles = roles::assign(&map, recipe.movement, stairs);
        self.require_playable_structure(&map, &roles)?;
        if roles.boss_steps.max(0) < recipe.min_boss_steps {
            Err(Unmet::BossSteps { wanted: recipe.min_boss_steps, found: roles.boss_steps })?;
        }
        request.go_on()?;

        let locks = match recipe.lock_count {
            0 => Vec::new(),
            count => locks::place(&map, &roles, recipe.movement, count, &mut seeds.pass("locks"))?,
        };
        request.go_on()?;
        Ok((map, roles, locks))
    }

    fn structure(&self, seeds: Seeds, stairs: Stairs, request: Request) -> Result<Map, Stop> {
        let Self { recipe, templates } = self;
        let digger = |style| Digger::new(style, recipe.corridor_width, recipe.movement.clearance);
        let mut rng = seeds.layout(recipe.direct_seed);
        let mut map = Map::new(recipe.size());
        if request.record_steps {
            map.recorder = Recorder::started(recipe.size());
        }
        request.go_on()?;

        let leftovers =
            recipe.layout.carve(Ground { recipe, templates, stairs }, &mut map, &mut rng)?;
        if map.rooms.len() < recipe.min_rooms as usize {
            Err(Unmet::Rooms { wanted: recipe.min_rooms, found: map.rooms.len() })?;
        }
        request.go_on()?;

        let Leftovers { repair_style, waypoints, loop_style, facing_doors } = leftovers;
        if let Some(style) = repair_style.filter(|_| recipe.repair_islands) {
            let (digger, kind) = (&mut digger(style), LinkKind::Repair);
            repair::join_islands(&mut map, &waypoints, recipe.movement, digger, kind, &mut rng);
        }
        request.go_on()?;

        if !recipe.loop_fraction.is_zero() {
            let (share, rng) = (recipe.loop_fraction, &mut seeds.pass("loops"));
            match loop_style {
                Some(style) => {
                    loops::dig_between_neighbours(&mut map, share, &mut digger(style), rng)
                }
                None => loops::open_facing_doors(&mut map, share, &facing_doors),
            }
        }
        if loop_style.is_some() {
            map.open_used_doors_wholly();
        }
        if recipe.corridor_width > 1 && !map.templates.is_empty() {
            map.fill_pockets_behind_walls(recipe.movement);
        }
        if recipe.movement.is_platformer() {
            map.extend_ladders_through_doors();
        }
        Ok(map)
    }

    /// Hand-made rooms can bar a way or hold a pit, which no repair mends but a retry may.
    fn require_playable_structure(&self, map: &Map, roles: &Roles) -> Result<(), Unmet> {
        let movement = self.recipe.movement;
        let misses_a_room = self.recipe.repair_islands && roles.room_steps.contains(&-1);
        if !misses_a_room && !movement.is_platformer() {
            return Ok(());
        }
        let level = Level { map, walls: &map.walls(), roles, locks: &[], props: &[], movement };
        check(level)
            .problems
            .into_iter()
            .next()
            .map_or(Ok(()), |problem| Err(Unmet::Unplayable(problem)))
    }
}
