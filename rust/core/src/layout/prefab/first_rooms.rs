//! The rooms that stand before a prefab level grows.

use super::growth::{Growth, TRIES_A_DOOR};
use super::row::{Goal, Row, Stair};
use super::site::Building;
use crate::error::Unmet;
use crate::grid::Pos;
use crate::layout::fixed::{self, FixedRoom};
use crate::model::{End, PinnedCell, Role, Shape, off_lattice};
use crate::sorting::OrderBy;

impl Growth<'_, '_> {
    pub fn first_room(&mut self) -> Result<Building, Unmet> {
        self.lone_room(self.budget.entrance, self.context.pins.cell_of(End::Entrance))
    }

    /// These rooms, and a row of rooms from them to the boss's pinned cell.
    pub(super) fn row_to(
        &mut self,
        end: PinnedCell,
        mut rooms: Vec<Building>,
    ) -> Result<Vec<Building>, Unmet> {
        let pins = self.context.pins;
        // Pins have settled the lattice already.
        if let Some(at) = pins.cell_of(End::Entrance).filter(|_| pins.placed.is_empty()) {
            let first = &mut rooms[0];
            let corner = first.origin + first.shape.extent.origin();
            first.origin = first.origin - off_lattice(corner, at.lattice);
        }
        let stair = Stair { cell: end.cell, strip: end.strip, boss: self.budget.boss.take() };
        let row = Row {
            gaps: self.site.gaps,
            max_rooms: self.prefab.max_rooms as usize,
            budget: &mut self.budget,
            rng: self.rng,
            goal: Goal::Stair(stair),
            blocked: self.site.blocked(),
            gates: (self.provisions.gates, self.context.basics.gate_walls),
        };
        let unmet = Unmet::NoRowToStairs { length: self.prefab.max_corridor_length };
        row.build(rooms, self.context.basics.size).ok_or(unmet)
    }

    fn has_space_before_required_doors(&self, shape: &Shape, origin: Pos) -> bool {
        let area = self.context.basics.size.interior();
        let mut doors = shape.doors.iter().zip(&shape.sockets);
        doors.all(|(door, socket)| {
            !socket.is_required || area.encloses(door.moved(origin).porch(self.porch_depth))
        })
    }

    /// A room that hangs on no other: this template or a spare one, on a cell if it has one.
    pub fn lone_room(
        &mut self,
        template: Option<usize>,
        at: Option<PinnedCell>,
    ) -> Result<Building, Unmet> {
        let options = self.context.basics.options;
        let area = self.context.basics.size.rect();
        if template.is_none() && options.through_rooms_first {
            // The last required room may have to be the first of the level.
            let set = self.budget.set;
            self.budget.required.order_by(|&template| {
                let shape = &set.shapes_of(template)[0];
                (shape.role == Role::Any, shape.leads_on())
            });
        }
        for attempt in 0..4 * TRIES_A_DOOR {
            let suits = |shape: &Shape| {
                fixed::fits(shape, area, 0)
                    && !(options.treasure_aside && shape.role == Role::Treasure)
                    && (template.is_some() || can_start_in(shape))
            };
            let is_plain = |shape: &Shape| attempt >= TRIES_A_DOOR || shape.leads_on();
            let (shape, is_required) = match template {
                Some(template) => (self.budget.turn(template, self.rng, suits), false),
                None => match self.budget.draw(self.rng, |shape| suits(shape) && is_plain(shape)) {
                    // Where every template is required, one of those comes first.
                    None if attempt >= TRIES_A_DOOR => (
                        self.budget
                            .required
                            .last()
                            .and_then(|&last| self.budget.turn(last, self.rng, suits)),
                        true,
                    ),
                    drawn => (drawn, false),
                },
            };
            let Some(shape) = shape else { continue };
            let room = match at {
                Some(at) => fixed::template_on(at, shape, area, 0, options, self.rng),
                None => Some(FixedRoom::template_within(shape, area, 0, self.rng)),
            };
            let Some(FixedRoom { footprint, template: Some((_, origin)) }) = room else { continue };
            if self.keep_out.is_some_and(|area| area.overlaps(footprint)) {
                continue;
            }
            // Where it can, the level begins with space round it.
            let is_choosy = at.is_none() && attempt < 2 * TRIES_A_DOOR;
            let wanted = footprint.grown(if is_choosy { 2 * self.porch_depth } else { 0 });
            if self.site.blocked().iter().any(|area| area.overlaps(wanted)) {
                continue;
            }
            if attempt < 3 * TRIES_A_DOOR && !self.has_space_before_required_doors(shape, origin) {
                continue;
            }
            if is_required {
                self.budget.required.pop();
            } else if template.is_none() {
                self.budget.take(shape);
            }
            return Ok(Building::alone(shape, origin));
        }
        Err(match (template, at) {
            (Some(template), _) => self.budget.set.unplaced(template),
            (None, Some(_)) => Unmet::Stairs,
            (None, None) => Unmet::NoTemplateFits { place: "as the first room".into() },
        })
    }
}

/// Whether the player could start in it, and leave it.
fn can_start_in(shape: &Shape) -> bool {
    shape.sockets.iter().any(|socket| socket.may_lead_out())
        && shape.sockets.iter().all(|socket| socket.may_lead_out() || !socket.is_required)
}
