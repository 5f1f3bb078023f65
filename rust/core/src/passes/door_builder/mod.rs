//! Turns all the ways into a part of the map into one door, by walling up the others and narrowing
//! what is left. Bosses, locks and room rules all get their doors so.

mod choice;
mod cut;
mod reroute;
mod slide;
mod tidy;

pub use cut::around;

use crate::analysis::reach::Reach;
use crate::analysis::thin_walls::thin_walls;
use crate::connect::loops::FacingDoors;
use crate::grid::{CellSet, Direction, Pos, Rect};
use crate::model::{GateWalls, Map, Movement, Opening, StepKind};
use crate::sorting::OrderBy;

/// The places for a door that are tried in one cut.
const TRIES: usize = 6;

#[derive(Clone, Copy)]
pub struct DoorBuilder<'a> {
    pub movement: Movement,
    pub corridor_width: i32,
    /// A given grid keeps all its floor, so there only a door that is already the one way will do.
    pub may_fill: bool,
    /// Whether each room ends up wholly on one side of the door.
    pub minds_rooms: bool,
    pub gate_walls: GateWalls,
    /// Whether a door that has no place at its cut may stand further along the way.
    pub may_slide: bool,
    /// It walls up no loop that the level needs to have so many.
    pub min_loops: usize,
    /// For a new way in: its most cells, and the doors that the layout left shut.
    pub longest_passage: i32,
    pub facing_doors: &'a [FacingDoors],
}

/// One door to be made.
pub struct DoorRequest<'a> {
    /// Cells that bar every way from the entrance to `hidden`.
    pub cut: &'a [Pos],
    pub entrance: Pos,
    pub hidden: Pos,
    /// What the player must still get to, beside the anchors.
    pub goals: &'a [Pos],
    /// The most rooms that may lie behind the door.
    pub max_rooms: usize,
}

/// A request as it lies on the map.
struct DoorCut {
    /// The floor on the entrance's side of the cut.
    front: CellSet,
    /// The part of the cut that touches it.
    cells: Vec<Pos>,
    goals: Vec<Pos>,
    /// The floor that must not be filled.
    kept: CellSet,
}

impl DoorBuilder<'_> {
    /// The door faces away from the entrance. If there is none, the map is unchanged.
    fn make_door_at_cut(&self, map: &mut Map, request: &DoorRequest) -> Option<Opening> {
        let size = map.size();
        let point = self.movement.of_a_point();
        // The front is what the player reaches without crossing the cut.
        let barred = CellSet::from_cells(size, request.cut.iter().copied());
        let front = Reach::from(map.walkable().without(&barred), point, request.entrance).reached;
        let is_in_use = |cell: &Pos| {
            map.is_walkable(*cell)
                && point.adjacent(size, size.index(*cell)).any(|it| front.get(it))
        };
        let cells: Vec<Pos> = request.cut.iter().copied().filter(is_in_use).collect();
        let rooms_behind = map.rooms.iter().filter(|room| !front.contains(room.anchor)).count();
        if front.contains(request.hidden) || rooms_behind > request.max_rooms {
            return None;
        }
        let goals: Vec<Pos> =
            map.anchors().into_iter().chain(request.goals.iter().copied()).collect();
        if map.gate_cells(|_| true).any(|cell| barred.contains(cell)) {
            return None;
        }
        let mut cut = DoorCut { front, cells, goals, kept: CellSet::default() };
        let doors = self.places(map, &cut);
        // If the cut is one narrow place between two walls already, nothing needs building.
        let is_whole = |door: &&Opening| {
            cut.cells.len() == door.width() as usize
                && cut.cells.iter().all(|&cell| door.cells.contains(cell))
                && !jambs(**door).iter().any(|&jamb| map.floor.touches(jamb))
                && !cut.goals.iter().any(|&goal| self.movement.body(goal).overlaps(door.cells))
        };
        if let Some(&door) = doors.iter().find(is_whole) {
            if self.minds_rooms && self.may_fill {
                tidy::hand_over_far_pieces(map, &cut.front, request.hidden, door, point);
            }
            return Some(door);
        }
        if !self.may_fill {
            return None;
        }
        cut.kept = self.kept(map, &cut.goals);
        doors.into_iter().take(TRIES).find(|&door| {
            [true, false]
                .into_iter()
                .any(|is_thick| self.build_within_walls(map, request, &cut, door, is_thick))
        })
    }

    fn kept(&self, map: &Map, goals: &[Pos]) -> CellSet {
        let mut kept = CellSet::from_cells(map.size(), map.markers.iter().map(|it| it.cell));
        for &goal in goals {
            kept.insert_rect(self.movement.body(goal));
        }
        for steps in &map.stairwells {
            kept.insert_rect(steps.grown(2 * self.movement.clearance));
        }
        for placed in &map.templates {
            for cell in map.room_cells(placed.room) {
                kept.insert(cell);
            }
        }
        for cell in map.gate_cells(|_| true) {
            kept.insert_rect(Rect::cell(cell).grown(self.movement.clearance));
        }
        kept
    }

    /// Doors across the cut, those that need the least building first.
    fn places(&self, map: &Map, cut: &DoorCut) -> Vec<Opening> {
        let width = self.corridor_width;
        let mut doors = Vec::new();
        let middle = Rect::around(cut.cells.iter().copied()).unwrap_or_default().center();
        for &cell in &cut.cells {
            for facing in Direction::ALL.into_iter().filter(|&it| self.gate_walls.allow(it)) {
                let ahead = facing.offset();
                let along = facing.turned(1).offset();
                // A door leads from the front to the back.
                if !cut.front.contains(cell - ahead) || cut.front.contains(cell + ahead) {
                    continue;
                }
                let run = |step: Pos| {
                    (1..).take_while(|&it| map.floor.contains(cell + step * it)).count() as i32
                };
                let span = |back: i32, on: i32| {
                    Rect::cell(cell - along * back).union(Rect::cell(cell + along * on))
                };
                let whole = span(run(along * -1), run(along));
                // A passage that is narrow already is the door; a wider one is narrowed to it.
                let is_drawn =
                    || map.templates.iter().flat_map(|it| it.doors()).any(|it| it.cells == whole);
                let is_narrow = whole.area() <= width || (map.is_corridor(cell) && is_drawn());
                let spans = (0..width)
                    .map(|back| if is_narrow { whole } else { span(back, width - 1 - back) });
                for cells in spans.filter(|it| it.area() >= self.movement.clearance) {
                    if map.floor.covers(cells.moved(ahead * -1).union(cells.moved(ahead))) {
                        let cost = (!is_narrow, whole.area(), cell.manhattan(middle));
                        doors.push((cost, Opening { cells, facing }));
                    }
                }
            }
        }
        doors.order_by(|door| door.0);
        doors.dedup_by_key(|door| door.1);
        doors.into_iter().map(|door| door.1).collect()
    }

    /// Whether a wall is too thin, or a required door leads nowhere, only shows once the dead ends
    /// behind it are filled.
    fn build_within_walls(
        &self,
        map: &mut Map,
        request: &DoorRequest,
        cut: &DoorCut,
        door: Opening,
        is_thick: bool,
    ) -> bool {
        if !map.has_thick_walls() && map.required_doors().next().is_none() {
            return self.try_to_build(map, request, cut, door, is_thick);
        }
        let mut trial = map.clone();
        let is_sound = self.try_to_build(&mut trial, request, cut, door, is_thick)
            && thin_walls(&trial.floor, trial.sealed.as_ref(), trial.wall_thickness).is_empty()
            && trial.loose_door().is_none();
        if is_sound {
            *map = trial;
        }
        is_sound
    }

    /// A thick wall looks like a cave's own neck, where a thin one would be a fence of rock.
    fn try_to_build(
        &self,
        map: &mut Map,
        request: &DoorRequest,
        cut: &DoorCut,
        door: Opening,
        is_thick: bool,
    ) -> bool {
        let size = map.size();
        let movement = self.movement;
        let reach = door.facing.offset()
            * (1 + movement.clearance.max(map.wall_thickness.longer_side() / 2));
        // The wall takes the whole cut and both jambs.
        let mut wall = CellSet::from_cells(size, cut.cells.iter().copied());
        for jamb in jambs(door) {
            wall.insert_rect(jamb);
        }
        if is_thick {
            let in_the_open = wall.cells().filter(|&cell| {
                map.room_at(cell).is_some() || (map.has_thick_walls() && map.floor.contains(cell))
            });
            let mut bulk = CellSet::new(size);
            let side = map.wall_thickness.longer_side().max(3);
            for cell in in_the_open {
                bulk.insert_rect(Rect::square(cell, side));
            }
            if bulk.is_empty() {
                return false;
            }
            wall = wall.with(&bulk.without(&cut.kept));
        }
        // The door and the way to it from both sides stay open.
        wall.remove_rect(door.cells.moved(reach * -1).union(door.cells.moved(reach)));
        let before = map.walkable();
        let mut after = map.walkable().without(&wall);
        // What the wall cuts off is filled too.
        let point = movement.of_a_point();
        let [was_reached, reached] =
            [&before, &after].map(|it| Reach::from(it.clone(), point, request.entrance).reached);
        let filled = was_reached.without(&reached).with(&wall.within(&map.floor));
        after = after.without(&filled);
        if cut.kept.touches(door.cells) || filled.overlaps(&cut.kept) {
            return false;
        }
        // A point may still pass where a wide body no longer does.
        if movement.clearance > 1 {
            let [had, has] = [&before, &after]
                .map(|it| Reach::from(it.clone(), movement, request.entrance).reached);
            if cut.goals.iter().any(|&goal| had.contains(goal) && !has.contains(goal)) {
                return false;
            }
        }
        // With the door shut, the map must fall into the same two sides as at the cut.
        after.remove_rect(door.cells);
        let front = Reach::from(after, point, request.entrance).reached;
        let changed_sides = |goal: &Pos| front.contains(*goal) != cut.front.contains(*goal);
        if front.contains(request.hidden) || cut.goals.iter().any(changed_sides) {
            return false;
        }
        let filled: Vec<Pos> = filled.cells().collect();
        map.fill(&filled);
        map.set_room(&door.cells.cells().collect::<Vec<_>>(), None);
        if self.minds_rooms {
            tidy::hand_over_stray_cells(map, &cut.front, &front);
            tidy::hand_over_far_pieces(map, &front, request.hidden, door, point);
        }
        tidy::fill_dead_ends(map, filled, self.corridor_width, &cut.kept);
        tidy::drop_cut_links(map, &front, door);
        map.record(StepKind::Carve, door.cells, || "The ways in are narrowed to one door".into());
        true
    }
}

/// The cells at a door's two ends.
fn jambs(door: Opening) -> [Rect; 2] {
    [1, 3]
        .map(|turns| door.facing.turned(turns))
        .map(|side| door.cells.edge(side).moved(side.offset()))
}
