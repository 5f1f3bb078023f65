//! Grows a level from hand-made rooms, door to door.
//!
//! `growth` hangs rooms on the open doors of a `site`, from the `first_rooms` on. After each,
//! `required_doors` sees to the doors that may not stay shut, and now and then `loops` puts a room
//! between two that stand. `partners` refuses the sets that could never work.

mod first_rooms;
mod ground;
mod growth;
mod loops;
mod partners;
mod pin_check;
mod pin_goal;
mod pins;
mod provisions;
mod required_doors;
mod required_rooms;
mod row;
mod settings;
mod site;

pub(crate) use growth::Growth;
pub(super) use row::MAX_ROW_ROOMS;
pub use settings::Prefab;

use super::context::{Basics, LayoutContext, MAX_ROOMS, in_layout, require_room_for_templates};
use crate::connect::JoinHints;
use crate::error::{Result, Unmet, invalid};
use crate::grid::Size;
use crate::model::{End, Map, Socket};
use crate::rng::Stream;
use crate::template::{TemplateSet, prefab_templates};
use site::Gaps;

/// The check of each room with a way in or out searches the whole level.
const MAX_DIRECTED_ROOMS: i32 = 10_000;

impl Prefab {
    /// Also returns its warnings.
    pub(super) fn prepare(&self, basics: &Basics) -> Result<(TemplateSet, Vec<String>)> {
        MAX_ROOMS.check(self.max_rooms).map_err(in_layout)?;
        Self::MAX_CORRIDOR_LENGTH.check(self.max_corridor_length).map_err(in_layout)?;
        let templates = match &self.templates[..] {
            [] => TemplateSet::of_those_that_fit(
                &prefab_templates(basics.corridor_width),
                basics.movement,
            ),
            given => TemplateSet::new(given, basics.movement),
        };
        let templates = templates.map_err(in_layout)?;
        require_room_for_templates(&templates, self.max_rooms, "max_rooms")?;
        let min = if self.templates.is_empty() {
            Size::new(20, 20)
        } else {
            let extents = templates.shapes().map(|shape| shape.extent);
            extents
                .min_by_key(|extent| extent.area())
                .map_or(Size::default(), |extent| Size::new(extent.width, extent.height))
        };
        basics.require_size(min, "a DungeonPrefabLayout with these templates")?;
        if self.max_rooms > MAX_DIRECTED_ROOMS && templates.has_socket(Socket::is_directed) {
            return invalid!(
                "layout.max_rooms is {}; with ways in or out among the sockets, keep it to \
                 {MAX_DIRECTED_ROOMS}.",
                self.max_rooms
            );
        }
        let warnings = partners::check(&templates, Gaps::new(self, basics))?;
        Ok((templates, warnings))
    }

    pub(super) fn carve(
        &self,
        context: LayoutContext,
        map: &mut Map,
        rng: &mut Stream,
    ) -> Result<JoinHints, Unmet> {
        let mut growth = Growth::new(self, context, rng);
        let mut start = match &context.pins.placed[..] {
            [] => vec![growth.first_room()?],
            _ => growth.rooms_to_pins()?,
        };
        if let Some(at) = context.pins.cell_of(End::Boss) {
            start = growth.row_to(at, start)?;
        }
        growth.grow_from(&start, self.max_rooms as usize)?;
        Ok(growth.carve(map))
    }
}
