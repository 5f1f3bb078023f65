//! A row of hand-made rooms, door to door, from those that stand to the stairs down or to a pin.

use std::sync::Arc;

use super::pin_goal;
use super::site::{Building, Gaps, OpenDoor, Site};
use crate::analysis::search::distances;
use crate::grid::{CellSet, Pos, Rect, Size};
use crate::model::{End, GateWalls, Opening, PlacedPin, Role, Shape};
use crate::rng::Stream;
use crate::sorting::OrderBy;
use crate::template::TemplateBudget;

pub const MAX_ROW_ROOMS: usize = 512;
/// Rooms that are tried for each place in the row.
const CANDIDATES: usize = 24;
/// How often the row is cut back before the attempt is given up.
const MAX_SETBACKS: usize = 64;
/// Of the doors of several rooms that stand, a row begins at one of so many that are nearest.
const FIRST_DOORS: usize = 3;
/// What it costs to head for a cell from which no way leads to the goal.
const DEAD_END_COST: i32 = 40;
/// More than any one room brings the row nearer to its end.
const WRONG_WALL_COST: i32 = 1000;

#[derive(Clone, Copy)]
pub(super) enum Goal<'a> {
    Stair(Stair),
    Pin(&'a PlacedPin),
}

#[derive(Clone, Copy)]
pub(super) struct Stair {
    pub cell: Pos,
    /// Its flight and landings, counted from it.
    pub strip: Option<Rect>,
    /// The template that must lie on it. With none, any ordinary room may.
    pub boss: Option<usize>,
}

pub(super) struct Row<'a, 'b> {
    pub gaps: Gaps,
    pub max_rooms: usize,
    pub budget: &'b mut TemplateBudget<'a>,
    pub rng: &'b mut Stream,
    pub goal: Goal<'b>,
    /// Where no room or passage may lie.
    pub blocked: &'b [Rect],
    /// So many joints on the way to the stair, the last among them, should lie in these walls.
    pub gates: (usize, GateWalls),
}

impl<'a> Row<'a, '_> {
    /// Heads for the goal, and takes back the last few rooms when it is stuck. Returns the `rooms`
    /// with the row after them, whose last is the goal's.
    pub fn build(mut self, mut rooms: Vec<Building>, size: Size) -> Option<Vec<Building>> {
        let kept = rooms.len();
        let steps = self.steps_round_blocked(size);
        // The budget as it was before each new room, and as it is.
        let mut budgets = vec![self.budget.clone()];
        for setback in 0..MAX_SETBACKS {
            let mut site = Site::new(size, self.gaps, &rooms, self.blocked);
            // Each round adds a room, and `next_room` gives none past `MAX_ROW_ROOMS`.
            loop {
                let mut open = growing_doors(&site, kept);
                if let Some(mut last) = self.last_room(&site, &open) {
                    self.spend(&last.shape);
                    last.ends_branch |=
                        !matches!(self.goal, Goal::Pin(pin) if pin.end != Some(End::Boss));
                    rooms.push(last);
                    return Some(rooms);
                }
                let bridge = self.bridge(&site, &open);
                if kept > 1 && rooms.len() == kept {
                    open.retain(|door| site.is_free(door.door.porch(pin_goal::PORCH)));
                    open.order_by(|door| self.distance(door.door.cells.center(), size, &steps));
                    open.truncate(FIRST_DOORS + setback / 4);
                }
                let Some(next) = bridge.or_else(|| self.next_room(&site, &open, &steps)) else {
                    break;
                };
                self.spend(&next.shape);
                budgets.push(self.budget.clone());
                rooms.push(next.clone());
                site.build(next);
            }
            debug_assert_eq!(budgets.len(), rooms.len() - kept + 1);
            // The more often the row is stuck, the further back it may be cut.
            let dropped = 1 + self.rng.below(2 + setback / 4);
            rooms.truncate(rooms.len().saturating_sub(dropped).max(kept));
            budgets.truncate(rooms.len() - kept + 1);
            *self.budget = budgets[rooms.len() - kept].clone();
        }
        None
    }

    fn goal_cell(&self) -> Pos {
        match self.goal {
            Goal::Stair(stair) => stair.cell,
            Goal::Pin(pin) => pin.shape.anchor + pin.origin,
        }
    }

    /// From each cell to the goal. Empty if nothing is blocked.
    fn steps_round_blocked(&self, size: Size) -> Vec<i32> {
        if self.blocked.is_empty() {
            return Vec::new();
        }
        let mut open = CellSet::new(size);
        open.insert_rect(size.interior());
        // A row cannot slip through where a corridor could.
        for area in self.blocked {
            open.remove_rect(area.grown(2));
        }
        open.insert_rect(self.kept_free().grown(2).intersection(size.interior()));
        distances(&open, size.index(self.goal_cell()), |cell| size.sides(cell))
    }

    fn distance(&self, cell: Pos, size: Size, steps: &[i32]) -> i32 {
        let straight = cell.manhattan(self.goal_cell());
        if steps.is_empty() {
            return straight;
        }
        let walk = if size.contains(cell) { steps[size.index(cell)] } else { -1 };
        if walk < 0 { straight + DEAD_END_COST } else { walk }
    }

    /// A room in the row counts towards its template's `min_count` first.
    fn spend(&mut self, shape: &Shape) {
        if let Some(at) = self.budget.required.iter().position(|&other| other == shape.template) {
            self.budget.required.remove(at);
        } else if !shape.is_pinned()
            && !matches!(self.goal, Goal::Stair(it) if it.boss == Some(shape.template))
        {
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
        let Stair { cell: stair, strip, boss } = match self.goal {
            Goal::Stair(stair) => stair,
            Goal::Pin(pin) => return pin_goal::attached(pin, site, open),
        };
        let gaps = self.gaps;
        let (gates, walls) = self.gates;
        let mut open = open.to_vec();
        open.retain(|at| gates == 0 || walls.allow(at.door.facing));
        let fit = |shape: &Shape| over_stair(gaps, site, &open, shape, stair, strip);
        let shape = match boss {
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

    /// A spare room from which a door leads straight to the pin.
    fn bridge(&mut self, site: &Site, open: &[OpenDoor]) -> Option<Building> {
        let Goal::Pin(pin) = self.goal else { return None };
        if !self.has_spare_place(site, 1) || site.buildings.len() > MAX_ROW_ROOMS {
            return None;
        }
        let mut bridges = pin_goal::bridges(pin, site, open, self.budget.spare_shapes());
        bridges.retain(|bridge| !self.is_in_the_way(bridge));
        let weights = bridges.iter().map(|it| self.budget.set.entries[it.shape.template].weight);
        Some(bridges.swap_remove(self.rng.weighted(weights)?))
    }

    /// Only the last room may cover the stair or the pin.
    fn is_in_the_way(&self, building: &Building) -> bool {
        let passage = building.parent.filter(|_| matches!(self.goal, Goal::Pin(_)));
        building.shape.extent.moved(building.origin).overlaps(self.kept_free())
            || passage.is_some_and(|joint| joint.passage.grown(1).overlaps(self.kept_free()))
    }

    /// Of a few rooms that fit, the one whose doors lead on best.
    fn next_room(&mut self, site: &Site, open: &[OpenDoor], steps: &[i32]) -> Option<Building> {
        if site.buildings.len() > MAX_ROW_ROOMS {
            return None;
        }
        let may_be_spare = self.has_spare_place(site, 1);
        let ends = self.last_doors(site);
        let (gates, walls) = self.gates;
        // A lock has at least two rooms before it.
        let joints = site.buildings.iter().skip(2).filter_map(|building| building.parent);
        let places = joints.filter(|joint| walls.allow(joint.from.door.facing)).count();
        let needs_a_place = site.buildings.len() > 1 && places + 1 < gates;
        let mut best: Option<(i32, Building)> = None;
        for _ in 0..CANDIDATES {
            let at = self.rng.pick(open)?;
            let leads_on = |shape: &Shape| shape.leads_on() && site.faces(shape, at);
            let Some(shape) = self.draw(may_be_spare, leads_on) else { continue };
            let doors: Vec<usize> = site.doors_towards(shape, at).collect();
            let door = self.rng.pick(&doors)?;
            let gap = self.gaps.draw(self.rng);
            let Some(building) = site.fit(at, shape, door, gap) else { continue };
            if self.is_in_the_way(&building) {
                continue;
            }
            let exits =
                (0..shape.doors.len()).filter(|&it| it != door && shape.sockets[it].may_lead_out());
            let exits = exits.map(|exit| shape.doors[exit].moved(building.origin));
            let mut ends = ends.clone();
            if let Goal::Pin(_) = self.goal {
                ends.retain(|end| !end.porch(pin_goal::PORCH).overlaps(building.area()));
                if ends.is_empty() {
                    continue;
                }
            }
            let costs = exits.map(|exit| self.cost(exit, shape, &ends, site.size(), steps));
            let Some(cost) = costs.min() else { continue };
            // Each required door beside the row's own two will need space for a room.
            let cost =
                cost + shape.required_door_count().saturating_sub(2) as i32 * shape.extent.width;
            let is_wasted = needs_a_place && !walls.allow(at.door.facing);
            let cost = if is_wasted { cost + WRONG_WALL_COST } else { cost };
            // Without some noise, the largest room would always win.
            let cost = cost + self.rng.range(0, shape.extent.width);
            if best.as_ref().is_none_or(|(lowest, _)| cost < *lowest) {
                best = Some((cost, building));
            }
        }
        best.map(|(_, building)| building)
    }

    /// The cells round the stair, or all within the walls of a stair room or a pin.
    fn kept_free(&self) -> Rect {
        let stair = match self.goal {
            Goal::Stair(stair) => stair,
            Goal::Pin(pin) => return pin.extent().grown(-1),
        };
        let shape = stair.boss.map(|boss| &self.budget.set.shapes_of(boss)[0]);
        match shape.and_then(|shape| Some((shape.extent, shape.storey?))) {
            Some((extent, storey)) => extent.grown(-1).moved(stair.cell - storey.stair),
            None => Rect::cell(stair.cell).grown(1),
        }
    }

    /// Where the doors of the last room may come to lie. Empty if any room may be the last.
    fn last_doors(&self, site: &Site) -> Vec<Opening> {
        let stair = match self.goal {
            Goal::Stair(stair) => stair,
            Goal::Pin(pin) => return pin_goal::ways_in(pin, site),
        };
        let mut doors = Vec::new();
        for shape in stair.boss.iter().flat_map(|&boss| self.budget.set.shapes_of(boss)) {
            let on_stair = shape.storey.map_or(shape.anchor, |storey| storey.stair);
            doors.extend(shape.doors.iter().map(|door| door.moved(stair.cell - on_stair)));
        }
        doors
    }

    /// About how many cells lie between a door of `room` and one that the last room could hang on.
    fn cost(
        &self,
        exit: Opening,
        room: &Shape,
        ends: &[Opening],
        size: Size,
        steps: &[i32],
    ) -> i32 {
        let half_room = room.extent.width.min(room.extent.height) / 2;
        let half_gap = self.gaps.max / 2;
        let ahead = exit.cells.center() + exit.facing.offset() * (half_gap + half_room);
        let distance = self.distance(ahead, size, steps);
        if ends.is_empty() {
            return distance;
        }
        let detour = distance - ahead.manhattan(self.goal_cell());
        let mut lowest = i32::MAX;
        for door in ends {
            let out = door.facing.offset();
            let before_door = door.cells.center() + out * half_gap;
            let by_another_room = ahead.manhattan(before_door + out * half_room) + half_room;
            lowest = lowest.min(by_another_room);
            // Doors that face each other need no room between them. A pin's must be exactly in line,
            // and then a bridge has been found.
            if exit.facing == door.facing.opposite() && matches!(self.goal, Goal::Stair(_)) {
                lowest = lowest.min(exit.cells.center().manhattan(before_door));
            }
        }
        lowest + detour
    }
}

/// Those of the row's last room or, before it has one, of all the `kept` rooms that lead on.
fn growing_doors(site: &Site, kept: usize) -> Vec<OpenDoor> {
    let count = site.buildings.len();
    let rooms = if count > kept { count - 1..count } else { 0..count };
    let leading_on = rooms.filter(|&room| !site.buildings[room].ends_branch);
    let doors = leading_on.flat_map(|room| site.open_doors(room));
    doors.filter(|&door| site.socket(door).may_lead_out()).collect()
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
