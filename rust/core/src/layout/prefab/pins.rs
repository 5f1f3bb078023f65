//! The rooms that stand before a prefab level with pins grows: the first room, each pinned one, and
//! rows of rooms between them.
//!
//! A row must meet a pinned room's door exactly, which takes a search. So where the entrance may lie
//! anywhere, the first row is grown backwards from a pin, and one pin needs no search at all.

use std::sync::Arc;

use super::growth::{Growth, TRIES_A_DOOR};
use super::pin_check::door_pitch;
use super::row::{Goal, Row};
use super::site::{Building, OpenDoor, Site};
use crate::error::Unmet;
use crate::grid::Rect;
use crate::model::{End, PlacedPin, Role, Shape, off_lattice};
use crate::rng::Stream;
use crate::sorting::OrderBy;

/// The rows that are grown backwards before the attempt is given up.
const BACKWARD_ROWS: usize = 16;
/// The first rooms that are tried on a stair, for one whose doors are in step with the pins'.
const FIRST_ROOMS: usize = 64;
/// The cells round the stairs down that other rows leave free.
const STAIR_MARGIN: i32 = 5;

impl<'a> Growth<'a, '_> {
    pub(super) fn rooms_to_pins(&mut self) -> Result<Vec<Building>, Unmet> {
        let pins = self.context.pins;
        let mut waiting: Vec<&PlacedPin> = pins.placed.iter().collect();
        self.rng.shuffle(&mut waiting);
        // Nothing may grow behind a boss's room or a treasure room, so they come last.
        waiting.order_by(|pin| (pin.end != Some(End::Entrance), ends_branch(pin)));

        let mut rooms = if pins.placed_as(End::Entrance).is_some() {
            let entrance = waiting.remove(0);
            vec![Building::alone(&entrance.shape, entrance.origin)]
        } else if pins.cell_of(End::Entrance).is_some() {
            vec![self.first_room_in_step(&waiting)?]
        } else {
            let first = waiting.remove(0);
            let row = (0..BACKWARD_ROWS).find_map(|_| self.row_before(first, &waiting));
            row.ok_or_else(|| unjoined(first))?
        };
        while !waiting.is_empty() {
            let gap = |pin: &PlacedPin| rooms.iter().map(|it| it.area().gap_to(pin.extent())).min();
            waiting.order_by(|pin| (ends_branch(pin), gap(pin)));
            let pin = waiting.remove(0);
            let blocked = self.blocked_beside(&waiting);
            let row = Row {
                gaps: self.site.gaps,
                max_rooms: self.rooms_left_beside(&waiting),
                budget: &mut self.budget,
                rng: self.rng,
                goal: Goal::Pin(pin),
                blocked: &blocked,
                gates: (0, self.context.basics.gate_walls),
            };
            rooms = row.build(rooms, self.context.basics.size).ok_or_else(|| unjoined(pin))?;
        }
        Ok(rooms)
    }

    /// Gives the pinned rooms' doors the first pick of the space and of `max_rooms`.
    pub(super) fn grow_at_pins(&mut self, rooms: usize) {
        let is_pinned = |door: &OpenDoor| self.site.buildings[door.room].shape.is_pinned();
        let doors: Vec<OpenDoor> = self.growing_doors(0..rooms).filter(is_pinned).collect();
        for door in doors {
            if self.room_count() < self.spare_limit() {
                self.grow_at(door, true);
            }
        }
    }

    fn rooms_left_beside(&self, waiting: &[&PlacedPin]) -> usize {
        let has_boss_to_come =
            self.budget.boss.is_some() || self.context.pins.cell_of(End::Boss).is_some();
        (self.prefab.max_rooms as usize)
            .saturating_sub(waiting.len() + usize::from(has_boss_to_come))
    }

    /// What a row must leave alone: `keep_out`, the stairs down, and the pins that are still to be
    /// joined.
    fn blocked_beside(&self, waiting: &[&PlacedPin]) -> Vec<Rect> {
        let mut blocked = self.site.blocked().to_vec();
        let stair = self.context.pins.cell_of(End::Boss);
        blocked.extend(stair.map(|at| at.space.grown(STAIR_MARGIN)));
        for pin in waiting {
            blocked.push(pin.extent().grown(-1));
        }
        blocked
    }

    /// Rooms that meet wall to wall can only ever reach some of the cells.
    fn first_room_in_step(&mut self, waiting: &[&PlacedPin]) -> Result<Building, Unmet> {
        let pitch = door_pitch(self.budget.set, self.context.pins, self.site.gaps);
        let pinned_door = waiting[0].shape.doors[0].cells.center() + waiting[0].origin;
        let budget = self.budget.clone();
        let blocked = self.blocked_beside(waiting);
        for _ in 0..FIRST_ROOMS {
            self.budget = budget.clone();
            let first = self.first_room()?;
            let door = first.shape.doors[0].cells.center() + first.origin;
            let is_in_step = off_lattice(door, pitch) == off_lattice(pinned_door, pitch);
            if is_in_step && !blocked.iter().any(|area| area.overlaps(first.area())) {
                return Ok(first);
            }
        }
        Err(unjoined(waiting[0]))
    }

    /// A row from the level's first room to this pin.
    fn row_before(&mut self, pin: &PlacedPin, waiting: &[&PlacedPin]) -> Option<Vec<Building>> {
        let size = self.context.basics.size;
        let blocked = self.blocked_beside(waiting);
        let first_rooms = [Building::alone(&pin.shape, pin.origin)];
        let mut site = Site::new(size, self.site.gaps, &first_rooms, &blocked);
        let mut budget = self.budget.clone();

        // The boss lies far from the entrance, and any other pin need not.
        let spare_rooms = self.rooms_left_beside(waiting).saturating_sub(budget.required.len() + 2);
        let longest = spare_rooms / (2 + waiting.len());
        let length = if pin.end.is_some() { longest } else { self.rng.below(longest / 2 + 1) };
        let mut entrance = budget.entrance;
        for _ in 0..length.max(usize::from(entrance.is_none())) {
            let draw = |rng: &mut _, suits: &dyn Fn(&Shape) -> bool| budget.draw(rng, suits);
            let Some(building) = self.room_before_newest(&site, draw, true) else { break };
            budget.take(&building.shape);
            site.build(building);
        }
        // The newest rooms make way for the entrance.
        while let Some(template) = entrance {
            let draw =
                |rng: &mut _, suits: &dyn Fn(&Shape) -> bool| budget.turn(template, rng, suits);
            if let Some(building) = self.room_before_newest(&site, draw, false) {
                site.build(building);
                entrance = None;
            } else if let [_, .., newest] = &site.buildings[..] {
                budget.put_back(&newest.shape);
                site.undo_to(site.buildings.len() - 1);
            } else {
                return None;
            }
        }
        if site.buildings.len() == 1 && ends_branch(pin) {
            return None;
        }
        let mut row = reversed(&site)?;
        row.last_mut()?.ends_branch = ends_branch(pin);
        self.budget = budget;
        Some(row)
    }

    /// A room from which the player could come into the newest.
    fn room_before_newest(
        &mut self,
        site: &Site,
        draw: impl Fn(&mut Stream, &dyn Fn(&Shape) -> bool) -> Option<&'a Arc<Shape>>,
        must_lead_on: bool,
    ) -> Option<Building> {
        let room = site.buildings.len() - 1;
        let Building { shape, origin, .. } = &site.buildings[room];
        let doors = shape.doors.iter().enumerate();
        let mut ways_in: Vec<OpenDoor> = doors
            .map(|(index, door)| OpenDoor { room, index, door: door.moved(*origin) })
            .collect();
        ways_in.retain(|&door| site.is_open(door) && site.socket(door).may_lead_in());
        let mut best: Option<(i32, Building)> = None;
        for _ in 0..2 * TRIES_A_DOOR {
            let at = self.rng.pick(&ways_in)?;
            let suits = |shape: &Shape| {
                (shape.leads_on() || !must_lead_on) && !ways_out_to(site, shape, at).is_empty()
            };
            let Some(shape) = draw(self.rng, &suits) else { continue };
            let door = self.rng.pick(&ways_out_to(site, shape, at))?;
            let Some(building) = site.fit(at, shape, door, site.gaps.draw(self.rng)) else {
                continue;
            };
            // It heads away from the pin, but not for rooms that need many more, or into a corner.
            let area = building.area();
            let is_cramped =
                !self.context.basics.size.rect().encloses(area.grown(self.porch_depth));
            let cost = self.rng.range(0, 2 * area.width) - area.gap_to(site.buildings[0].area())
                + (shape.required_door_count() as i32 + i32::from(is_cramped)) * area.width;
            if best.as_ref().is_none_or(|(lowest, _)| cost < *lowest) {
                best = Some((cost, building));
            }
        }
        best.map(|(_, building)| building)
    }
}

fn unjoined(pin: &PlacedPin) -> Unmet {
    Unmet::Pin { label: pin.label.clone() }
}

fn ends_branch(pin: &PlacedPin) -> bool {
    pin.end == Some(End::Boss) || pin.shape.role == Role::Treasure
}

/// The doors of a shape by which the player could leave it for this way in.
fn ways_out_to(site: &Site, shape: &Shape, at: OpenDoor) -> Vec<usize> {
    let mut doors: Vec<usize> = (0..shape.doors.len()).collect();
    doors.retain(|&door| {
        shape.doors[door].facing == at.door.facing.opposite()
            && shape.sockets[door].leads_to(site.socket(at))
    });
    doors
}

/// The same row, with each room hanging on the one that was built after it.
fn reversed(backwards: &Site) -> Option<Vec<Building>> {
    let last = backwards.buildings.last()?;
    let first_rooms = [Building::alone(&last.shape, last.origin)];
    let mut site = Site::new(backwards.size(), backwards.gaps, &first_rooms, &[]);
    for building in backwards.buildings.iter().rev() {
        let Some(joint) = building.parent else { break };
        let door = building.shape.doors[joint.door].moved(building.origin);
        let at = OpenDoor { room: site.buildings.len() - 1, index: joint.door, door };
        let gap = door.facing.distance(door.cells.center(), joint.from.door.cells.center());
        let next = &backwards.buildings[joint.from.room];
        site.build(site.fit(at, &next.shape, joint.from.index, gap)?);
    }
    Some(site.buildings)
}
