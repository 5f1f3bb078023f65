//! The stages that see to templates' sockets, whatever the layout.

use super::draft::Draft;
use super::plan::Plan;
use crate::analysis::sockets::BrokenSocket;
use crate::connect::corridor::Style;
use crate::connect::sockets;
use crate::error::Unmet;

/// Layouts that join door to door have seen to their own.
pub fn join_required_doors(draft: &mut Draft, plan: &Plan) -> Result<(), Unmet> {
    let map = &mut draft.level.map;
    if map.templates.is_empty() {
        return Ok(());
    }
    if !draft.hints.joins_door_to_door() {
        sockets::join_required_doors(map, &mut plan.basics.digger(Style::Routed));
    }
    // Slots join doors that overlap only in part, so such a door may be dug like any thin wall.
    let is_slots = plan.recipe.layout.capabilities().suits_side_view;
    sockets::seal_unused_doors(map, plan.basics.options.equal_door_widths && !is_slots);
    Ok(())
}

/// It comes when the ways and the keys are final. Features keep off what it has found.
pub fn require_all(draft: &mut Draft, plan: &Plan) -> Result<(), Unmet> {
    let Some(BrokenSocket { placed, door, fault }) = draft.level.broken_socket() else {
        return Ok(());
    };
    let (_, templates) = plan.layout_on(draft.level.floor_index);
    Err(templates.unmet_socket(&placed.shape, door, fault))
}
