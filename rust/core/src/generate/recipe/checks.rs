//! What the settings of a level must satisfy together.

use super::{MAX_DOORS_TIMES_CELLS, Recipe};
use crate::error::{Errors, Result, invalid};
use crate::flow::{Chart, Mission};
use crate::grid::Size;
use crate::model::{Edition, Feature, GateWalls, Stairs};
use crate::passes::features::{self, FeatureRule, Form};
use crate::passes::props::Furnishing;
use crate::passes::room_rules::{RoomDoor, RoomRule};
use crate::passes::user::UserPass;

/// Keeps a hopeless requirement on a huge map from retrying for hours.
const MAX_RETRIED_CELLS: usize = 32 * 4096 * 4096;
/// Each rule may try every cell, and each of its props in every room. These keep that to seconds.
const MAX_RULES_TIMES_CELLS: i64 = 16 * 4096 * 4096;
const MAX_PROPS_TIMES_CELLS: i64 = 256 * 4096 * 4096;
/// Each feature searches a window round itself.
const MAX_FEATURE_CELLS: i64 = 4 * 4096 * 4096;

impl Recipe {
    /// Adds every fault to `errors`. Returns the features that it names, if its map and its player
    /// are sound, which is what the check of the layout needs.
    pub(in crate::generate) fn validate(&self, errors: &mut Errors) -> Option<Vec<Feature>> {
        if errors.keep(self.check_limits()).is_none() {
            // The sums below could overflow, but each rule can be checked alone.
            errors.keep(check_each("props", &self.props, |rule| rule.validate(self.movement)));
            errors.keep(check_each("room_rules", &self.room_rules, RoomRule::validate));
            errors.keep(check_each("features", &self.features, FeatureRule::validate));
            return None;
        }
        errors.keep(self.check_work_on_map());
        let side = self.corridor_width + 2;
        let reason = format_args!("corridor_width {}", self.corridor_width);
        let fits_corridors = errors.keep(self.basics().require_size(Size::new(side, side), reason));
        errors.keep(UserPass::COUNT.check(self.passes.len() as i64));
        let fits_player = errors.keep(self.check_movement());
        errors.keep(self.check_furnishings());
        errors.keep(self.check_props());
        errors.keep(self.check_room_rules());
        let feature_kinds = errors.keep(self.check_features());
        errors.keep(self.check_own_ways());
        errors.keep(self.check_loops_of_flow());
        let fits_stairs = errors.keep(self.check_space_for_stairs());
        fits_corridors.and(fits_player).and(fits_stairs).map(|()| feature_kinds.unwrap_or_default())
    }

    fn check_space_for_stairs(&self) -> Result<()> {
        if self.floor_count == 1 {
            return Ok(());
        }
        let side = Stairs::min_side(self.corridor_width);
        self.basics().require_size(Size::new(side, side), "floor_count above 1")?;
        if self.stair_length == 0 {
            return Ok(());
        }
        let flight = self.stair_length + 2 * self.movement.clearance + self.corridor_width;
        let side = side.max(Stairs::min_side(1) + 2 * flight);
        let reason = format_args!("stair_length {}", self.stair_length);
        self.basics().require_size(Size::new(side, side), reason)
    }

    fn check_limits(&self) -> Result<()> {
        let mut errors = Errors::default();
        for (limit, value) in [
            (Edition::LIMIT, self.edition.0),
            (Self::WIDTH, self.width),
            (Self::HEIGHT, self.height),
            (Self::CORRIDOR_WIDTH, self.corridor_width),
            (Self::WALL_THICKNESS[0], self.wall_thickness.width),
            (Self::WALL_THICKNESS[1], self.wall_thickness.height),
            (Self::STAIR_LENGTH, self.stair_length),
            (Self::MIN_ROOMS, self.min_rooms),
            (Self::MIN_LOOPS, self.min_loops),
            (Self::MIN_BOSS_STEPS, self.min_boss_steps),
            (Self::LOCK_COUNT, self.lock_count),
            (Self::SHORTCUT_COUNT, self.shortcut_count),
            (Self::ELEVATION_RANGE, self.elevation_range),
            (Self::MAX_CEILING, self.max_ceiling),
            (GateWalls::LIMIT, self.gate_walls.0),
            (Self::FLOOR_COUNT, self.floor_count),
            (Self::MAX_RETRIES, self.max_retries),
        ] {
            errors.keep(limit.check(value));
        }
        errors.keep(self.movement.validate());
        errors.finish()
    }

    fn check_work_on_map(&self) -> Result<()> {
        let mut errors = Errors::default();
        let cells = self.size().cell_count();
        let retries = self.max_retries;
        let max = MAX_RETRIED_CELLS / cells;
        if retries as usize > max {
            errors.keep::<()>(invalid!(
                "max_retries is {retries}; on a map this large set it to {max} at most."
            ));
        }
        let max = MAX_DOORS_TIMES_CELLS / cells;
        for (property, value) in
            [("shortcut_count", self.shortcut_count), ("min_loops", self.min_loops)]
        {
            if value as usize > max {
                errors.keep::<()>(invalid!(
                    "{property} is {value}; on a map this large keep it to {max}."
                ));
            }
        }
        errors.finish()
    }

    fn check_movement(&self) -> Result<()> {
        let (clearance, width) = (self.movement.clearance, self.corridor_width);
        if width < clearance {
            return invalid!(
                "corridor_width is {width}, below clearance ({clearance}); raise it to {clearance}."
            );
        }
        if !self.movement.is_platformer() {
            return Ok(());
        }
        let obstacle = if !self.layout.capabilities().suits_side_view {
            "set layout to a DungeonSlotLayout"
        } else if self.lock_count > 0 {
            "set lock_count to 0"
        } else if self.boss_lair {
            "turn boss_lair off"
        } else if self.shortcut_count > 0 {
            "set shortcut_count to 0"
        } else if self.room_rules.iter().any(|rule| rule.door != RoomDoor::Open) {
            "give room_rules only open doors"
        } else if self.features.iter().any(|rule| rule.form != Form::Patch) {
            "keep features to patches"
        } else if clearance > 1 {
            "set clearance to 1"
        } else {
            return Ok(());
        };
        invalid!("movement is MOVE_PLATFORMER, which can promise a way out only if you {obstacle}.")
    }

    /// A flow's level has no way and no lock that its text lacks.
    fn check_own_ways(&self) -> Result<()> {
        if !self.layout.capabilities().has_own_ways {
            return Ok(());
        }
        let mut errors = Errors::default();
        if self.boss_lair {
            errors.keep::<()>(invalid!(
                "boss_lair is on, but a flow has only its own ways; turn it off."
            ));
        }
        for (property, value, what) in [
            ("lock_count", f64::from(self.lock_count), "locks, as in hall ---|gold| boss"),
            ("loop_fraction", self.loop_fraction.into(), "loops, as links"),
            ("shortcut_count", self.shortcut_count.into(), "shortcuts, as in armoury --> entrance"),
        ] {
            if value > 0.0 {
                errors.keep::<()>(invalid!(
                    "{property} is {value}, but a flow has only its own {what}; set it to 0."
                ));
            }
        }
        errors.keep(check_each("room_rules", &self.room_rules, |rule| match rule.door {
            RoomDoor::Open => Ok(()),
            _ => invalid!(
                "door is secret or locked, but a flow has only its own doors; set it to DOOR_OPEN."
            ),
        }));
        errors.finish()
    }

    /// If only some of its variants have enough, a seed draws until it has one of those.
    fn check_loops_of_flow(&self) -> Result<()> {
        let Some(flow) = self.layout.flow() else { return Ok(()) };
        let wanted = self.min_loops;
        if let Some(most) = flow.mission().map(Mission::most_loops) {
            if wanted as usize > most {
                return invalid!(
                    "min_loops is {wanted}, but a mission has at most one for every four rooms; raise \
                     layout.room_count, or set it to {most}."
                );
            }
            return Ok(());
        }
        let most = flow.charts().iter().map(Chart::most_loops).max().unwrap_or(0);
        if wanted as usize > most {
            return invalid!(
                "min_loops is {wanted}, but layout.flow has at most {most} through three rooms or \
                 more; add links that close loops, or set it to {most}."
            );
        }
        Ok(())
    }

    fn check_room_rules(&self) -> Result<()> {
        RoomRule::COUNT.check(self.room_rules.len() as i64)?;
        check_each("room_rules", &self.room_rules, RoomRule::validate)?;
        let count = |door: RoomDoor| -> i32 {
            self.room_rules.iter().filter(|rule| rule.door == door).map(|rule| rule.max_count).sum()
        };
        let (locked, max_locks) = (count(RoomDoor::Locked), Self::LOCK_COUNT.max);
        if locked + self.lock_count > max_locks {
            return invalid!(
                "room_rules lock up to {locked} rooms, but with lock_count a level has at most {max_locks} locks; lower max_count."
            );
        }
        let (doors, max) =
            (locked + count(RoomDoor::Secret), MAX_DOORS_TIMES_CELLS / self.size().cell_count());
        if doors as usize > max {
            return invalid!(
                "room_rules build up to {doors} doors; on a map this large keep their max_count to {max} in all."
            );
        }
        Ok(())
    }

    /// Returns the features that they name.
    fn check_features(&self) -> Result<Vec<Feature>> {
        FeatureRule::COUNT.check(self.features.len() as i64)?;
        check_each("features", &self.features, FeatureRule::validate)?;
        let mut cells = 0;
        for (index, rule) in self.features.iter().enumerate() {
            cells += i64::from(rule.max_count) * rule.reach(self.size());
            if cells > MAX_FEATURE_CELLS {
                return invalid!(
                    "features[{index}].max_count is {}, which is too many of that size for one level; lower it.",
                    rule.max_count
                );
            }
        }
        features::kinds(&self.features)
    }

    fn check_furnishings(&self) -> Result<()> {
        if Furnishing::COUNT.check(self.furnishings.len() as i64)? > 0
            && self.movement.is_platformer()
        {
            return invalid!(
                "furnishings need a level that is seen from above; remove them, or change movement."
            );
        }
        check_each("furnishings", &self.furnishings, |it| it.validate(self.movement))
    }

    fn check_props(&self) -> Result<()> {
        Self::PROP_RULES.check(self.props.len() as i64)?;
        let mut errors = Errors::default();
        errors.keep(check_each("props", &self.props, |rule| rule.validate(self.movement)));
        for (index, rule) in self.props.iter().enumerate() {
            if let Some(twin) = self.props[..index].iter().position(|other| other.id == rule.id) {
                errors.keep::<()>(invalid!(
                    "props[{index}].id is \"{}\", as is props[{twin}].id; give each rule its own.",
                    rule.id
                ));
            }
        }
        errors.finish()?;
        let cells = self.size().cell_count() as i64;
        let per_room =
            self.props.iter().map(|rule| i64::from(rule.greatest_count(self.floor_count))).sum();
        for (property, value, max) in [
            ("props.size()", self.props.len() as i64, MAX_RULES_TIMES_CELLS),
            ("props: the sum of max_per_room", per_room, MAX_PROPS_TIMES_CELLS),
        ] {
            if value * cells > max {
                let max = max / cells;
                return invalid!("{property} is {value}; on a map this large keep it to {max}.");
            }
        }
        Ok(())
    }
}

fn check_each<T>(list: &str, rules: &[T], check: impl Fn(&T) -> Result<()>) -> Result<()> {
    let mut errors = Errors::default();
    for (index, rule) in rules.iter().enumerate() {
        errors.keep(check(rule).map_err(|error| error.within(format!("{list}[{index}]"))));
    }
    errors.finish()
}
