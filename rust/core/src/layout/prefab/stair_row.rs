//! A row of hand-made rooms, door to door, from a prefab level's first room to its stairs down.

use std::sync::Arc;

use super::site::{Building, Gaps, OpenDoor, Site};
use crate::grid::{Pos, Rect, Size};
use crate::model::{Opening, Role, Shape};
use crate::rng::Stream;
use crate::template::TemplateBudget;

pub const MAX_ROW_ROOMS: usize = 512;
/// Rooms that are tried for each place in the row.
const CANDIDATES: usize = 24;
/// How often the row is cut back before the attempt is given up.
const MAX_SETBACKS: usize = 64;

pub(super) struct StairRow<'a, 'b> {
    pub gaps: Gaps,
    pub max_rooms: usize,
    pub budget: &'b mut TemplateBudget<'a>,
    pub rng: &'b mut Stream,
    pub stair: Pos,
    /// Its flight and landings, counted from it.
    pub strip: Option<Rect>,
    /// The template that must lie on the stair. With none, any ordinary room may.
    pub boss: Option<usize>,
}

impl<'a> StairRow<'a, '_> {
    /// Heads for the stair, and takes back the last few rooms when it is stuck. The last room holds
    /// the stair.
    pub fn build(mut self, first: Building, size: Size) -> Option<Vec<Building>> {
        let mut row = vec![first];
        // The budget as it was when each room was the last.
        let mut budgets = vec![self.budget.clone()];
        for setback in 0..MAX_SETBACKS {
            let mut site = Site::new(size, self.gaps, &row);
            // Each round adds a room, and `next_room` gives none past `MAX_ROW_ROOMS`.
            loop {
                let mut open: Vec<OpenDoor> = site.open_doors(row.len() - 1).collect();
                open.retain(|&door| site.socket(door).may_lead_out());
                if let Some(last) = self.last_room(&site, &open) {
                    self.spend(&last.shape);
                    row.push(last);
                    return Some(row);
                }
                let Some(next) = self.next_room(&site, &open) else { break };
                self.spend(&next.shape);
                budgets.push(self.budget.clone());
                row.push(next.clone());
                site.build(next);
            }
            debug_assert_eq!(budgets.len(), row.len());
            // The more often the row is stuck, the further back it may be cut.
            let dropped = 1 + self.rng.below(2 + setback / 4);
            row.truncate(row.len().saturating_sub(dropped).max(1));
            budgets.truncate(row.len());
            *self.budget = budgets[row.len() - 1].clone();
        }
        None
    }

    /// A room in the row counts towards its template's `min_count` first.
    fn spend(&mut self, shape: &Shape) {
        if let Some(at) = self.budget.required.iter().position(|&other| other == shape.template) {
            self.budget.required.remove(at);
        } else if Some(shape.template) != self.boss {
            self.budget.take(shape);
        }
    }

    /// Whether `max_rooms` allows a room that is not required, beside those and `more`.
    fn has_spare_place(&self, site: &Site, more: usize) -> bool {
        // One loose door is where the row goes on.
        let loose = site.loose_doors.len().saturating_sub(1);
        site.buildings.len() + loose + self.budget.required.len() + more < self.max_rooms
    }

    /// An ordinary room that suits: a spare one, or else a required one.
    fn draw(
        &mut self,
        may_be_spare: bool,
        suits: impl Fn(&Shape) -> bool,
    ) -> Option<&'a Arc<Shape>> {
        let suits = |shape: &Shape| shape.role == Role::Any && suits(shape);
        if may_be_spare && let Some(shape) = self.budget.draw(self.rng, suits) {
            return Some(shape);
        }
        let template = self.rng.pick(&self.budget.required)?;
        self.budget.turn(template, self.rng, suits)
    }

    fn last_room(&mut self, site: &Site, open: &[OpenDoor]) -> Option<Building> {
        let Self { gaps, stair, strip, .. } = *self;
        let fit = |shape: &Shape| over_stair(gaps, site, open, shape, stair, strip);
        let shape = match self.boss {
            Some(boss) => self.budget.turn(boss, self.rng, |shape| fit(shape).is_some())?,
            None => {
                // Even a level of one room needs a second for its stairs down.
                let may_be_spare = self.has_spare_place(site, 0) || site.buildings.len() == 1;
                self.draw(may_be_spare, |shape| fit(shape).is_some())?
            }
        };
        let (at, door, gap) = fit(shape)?;
        site.fit(at, shape, door, gap)
    }

    /// Of a few rooms that fit, the one whose doors lead on best.
    fn next_room(&mut self, site: &Site, open: &[OpenDoor]) -> Option<Building> {
        if site.buildings.len() > MAX_ROW_ROOMS {
            return None;
        }
        let may_be_spare = self.has_spare_place(site, 1);
        let mut best: Option<(i32, Building)> = None;
        for _ in 0..CANDIDATES {
            let at = self.rng.pick(open)?;
            let leads_on = |shape: &Shape| shape.leads_on() && site.faces(shape, at);
            let Some(shape) = self.draw(may_be_spare, leads_on) else { continue };
            let doors: Vec<usize> = site.doors_towards(shape, at).collect();
            let door = self.rng.pick(&doors)?;
            let gap = self.gaps.draw(self.rng);
            let Some(building) = site.fit(at, shape, door, gap) else { continue };
            // Only the last room may cover the stair.
            if shape.extent.moved(building.origin).overlaps(self.kept_free()) {
                continue;
            }
            let exits =
                (0..shape.doors.len()).filter(|&it| it != door && shape.sockets[it].may_lead_out());
            let exits = exits.map(|exit| shape.doors[exit].moved(building.origin));
            let Some(cost) = exits.map(|exit| self.cost(exit, shape)).min() else { continue };
            // Each required door beside the row's own two will need space for a room.
            let cost =
                cost + shape.required_door_count().saturating_sub(2) as i32 * shape.extent.width;
            // Without some noise, the largest room would always win.
            let cost = cost + self.rng.range(0, shape.extent.width);
            if best.as_ref().is_none_or(|(lowest, _)| cost < *lowest) {
                best = Some((cost, building));
            }
        }
        best.map(|(_, building)| building)
    }

    /// The cells round the stair, or all within the walls of a stair room.
    fn kept_free(&self) -> Rect {
        let shape = self.boss.map(|boss| &self.budget.set.shapes_of(boss)[0]);
        match shape.and_then(|shape| Some((shape.extent, shape.storey?))) {
            Some((extent, storey)) => extent.grown(-1).moved(self.stair - storey.stair),
            None => Rect::cell(self.stair).grown(1),
        }
    }

    /// About how many cells lie between a door of `room` and one that the last room could hang on.
    fn cost(&self, exit: Opening, room: &Shape) -> i32 {
        let half_room = room.extent.width.min(room.extent.height) / 2;
        let half_gap = self.gaps.max / 2;
        let ahead = exit.cells.center() + exit.facing.offset() * (half_gap + half_room);
        let Some(boss) = self.boss else { return ahead.manhattan(self.stair) };
        let mut lowest = i32::MAX;
        for shape in self.budget.set.shapes_of(boss) {
            let on_stair = shape.storey.map_or(shape.anchor, |storey| storey.stair);
            for door in &shape.doors {
                let out = door.facing.offset();
                let before_door = self.stair + door.cells.center() - on_stair + out * half_gap;
                let by_another_room = ahead.manhattan(before_door + out * half_room) + half_room;
                lowest = lowest.min(by_another_room);
                // Doors that face each other need no room between them.
                if exit.facing == door.facing.opposite() {
                    lowest = lowest.min(exit.cells.center().manhattan(before_door));
                }
            }
        }
        lowest
    }
}

/// How `shape` could hang on one of the open doors with the stair on its floor. The anchor is left to
/// the boss.
fn over_stair(
    gaps: Gaps,
    site: &Site,
    open: &[OpenDoor],
    shape: &Shape,
    stair: Pos,
    strip: Option<Rect>,
) -> Option<(OpenDoor, usize, i32)> {
    for &at in open {
        for door in site.doors_towards(shape, at) {
            for gap in gaps.all() {
                let place = stair - at.origin_for(shape.doors[door], gap);
                if holds_stair(shape, place, strip)
                    && site.passage_to(at, shape, door, gap).is_some()
                {
                    return Some((at, door, gap));
                }
            }
        }
    }
    None
}

fn holds_stair(shape: &Shape, place: Pos, strip: Option<Rect>) -> bool {
    if let Some(storey) = shape.storey {
        return place == storey.stair;
    }
    shape.extent.contains(place)
        && place != shape.anchor
        && shape.standable.contains(&place)
        && strip.is_none_or(|strip| shape.has_space_for(strip.moved(place)))
}
