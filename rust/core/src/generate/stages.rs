//! The order in which a level is made.

use super::draft::Draft;
use super::plan::Plan;
use super::{meaning, sockets, structure};
use crate::error::Unmet;

/// Those before `Roles` may dig at will, and those before `Features` may ask for another attempt.
/// So may `Elevation` and `Props`, but only for a height or a count that the level must have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Layout,
    Tags,
    Repair,
    Loops,
    RequiredDoors,
    Shapes,
    Passes,
    TemplateDoors,
    ThickWalls,
    Roles,
    Treasure,
    Locks,
    Progress,
    RoomRules,
    Sockets,
    DoubleDoors,
    Features,
    Elevation,
    Furnishings,
    Props,
    Check,
    Done,
}

pub(super) type StageList = &'static [(Stage, fn(&mut Draft, &Plan) -> Result<(), Unmet>)];

/// Those of the newest edition.
pub(super) const STAGES: StageList = &[
    (Stage::Layout, structure::carve_layout),
    (Stage::Tags, structure::tag_rooms_of_templates),
    (Stage::Repair, structure::repair),
    (Stage::Loops, structure::add_loops),
    (Stage::RequiredDoors, sockets::join_required_doors),
    (Stage::Shapes, structure::shape_rooms),
    (Stage::Passes, structure::mend_after_passes),
    (Stage::TemplateDoors, structure::finish_template_doors),
    (Stage::ThickWalls, structure::thicken_walls),
    (Stage::Roles, meaning::assign_roles),
    (Stage::Treasure, meaning::keep_treasure_from_the_ends),
    (Stage::Locks, meaning::place_locks),
    (Stage::Progress, meaning::measure_progress),
    (Stage::RoomRules, meaning::apply_room_rules),
    (Stage::Sockets, sockets::require_all),
    (Stage::DoubleDoors, meaning::merge_double_doors),
    (Stage::Features, lay_features),
    (Stage::Elevation, meaning::lay_heights),
    (Stage::Furnishings, meaning::furnish_rooms),
    (Stage::Props, meaning::place_props),
    (Stage::Check, meaning::check_level),
];

/// Features must leave space for what the stages after them require, so they try those out.
fn lay_features(draft: &mut Draft, plan: &Plan) -> Result<(), Unmet> {
    meaning::lay_features(draft, plan, |draft| {
        for &(stage, run) in STAGES {
            if Stage::Features < stage && stage <= Stage::Props {
                run(draft, plan)?;
            }
        }
        Ok(())
    })
}
