//! Where the stairs lie among pins and `keep_out`. As ever, that follows from the seed and the floor
//! alone. A stair is known by the floor to which it leads down.

use std::collections::BTreeSet;

use super::landings;
use super::plan::Plan;
use crate::error::{Error, Errors, Result, invalid};
use crate::grid::{CellSet, Pos, Rect};
use crate::layout::Obstacles;
use crate::model::{End, Landing, PlacedPin, Stairs};

/// The cells that a generated room wants on each side of its stair, and those that it can do with.
const ROOMY_MARGIN: i32 = 4;
const LEAST_MARGIN: i32 = 1;

impl Plan {
    /// Finds the stairs that lie in pinned rooms, and makes sure that the others have a place.
    pub(super) fn settle_stairs(&mut self) -> Result<()> {
        let count = self.recipe.floor_count;
        let takes_ground =
            |plan: &Self| !plan.recipe.pins.is_empty() || !plan.recipe.keep_out.is_empty();
        if count == 1 || !self.all().any(takes_ground) {
            return Ok(());
        }
        // Any other stair has the same obstacles as one of these.
        let changes = self.all().flat_map(|it| it.pins.pinned_floors().chain(it.overridden_from));
        let stairs: BTreeSet<i32> = changes.chain([0]).flat_map(|it| it..it + 3).collect();
        let mut errors = Errors::default();
        for &floor in stairs.range(..count) {
            if let Some(Some(landing)) = errors.keep(self.settle_stair(floor)) {
                self.landings.insert(floor, landing);
            }
        }
        errors.finish()
    }

    /// None if it lies in no pinned room.
    fn settle_stair(&self, floor: i32) -> Result<Option<Landing>> {
        if let Some(&flight) = self.on_floor(floor).pins.flights.get(&floor) {
            return Ok(Some(Landing { head: flight.head, flight: Some(flight) }));
        }
        let ends = [(floor - 1, End::Boss), (floor, End::Entrance)];
        let mut rooms: Vec<(i32, &PlacedPin)> = Vec::new();
        let mut other_floor = None;
        for (floor, end) in ends.into_iter().filter(|&(floor, _)| floor >= 0) {
            match self.on_floor(floor).pins.on_floor(floor).placed_as(end) {
                Some(room) => rooms.push((floor, room)),
                None => other_floor = Some(floor),
            }
        }
        let Some(&(own_floor, own)) = rooms.first() else {
            if self.clear_cells(floor).iter().all(CellSet::is_empty) {
                return invalid!(
                    "floor_count is {}, but keep_out and pins leave no place for the way into \
                     floor {floor}; shrink or move them, or enlarge the map.",
                    self.recipe.floor_count
                );
            }
            return Ok(None);
        };
        let rooms: Vec<&PlacedPin> = rooms.into_iter().map(|(_, room)| room).collect();
        let movement = self.recipe.movement;
        // No flight leads to the first floor.
        let length = if floor == 0 { 0 } else { self.recipe.stair_length };
        let taken = other_floor.map(|other| (self.on_floor(other), self.taken_on(other, floor)));
        for margin in [ROOMY_MARGIN, LEAST_MARGIN] {
            let suits = |space: Rect| {
                let Some((plan, taken)) = &taken else { return true };
                let area = Stairs::widest_area(plan.recipe.size(), plan.recipe.corridor_width);
                area.encloses(space) && !taken.iter().any(|it| it.overlaps(space.grown(margin)))
            };
            if let Some(landing) = landings::find(&rooms, length, movement, suits) {
                return Ok(Some(landing));
            }
        }
        let message = self.lack_of_a_landing(&rooms, length, other_floor);
        let error = Error::Invalid(format!("{} {message}", own.label));
        Err(match self.on_floor(own_floor).overridden_from {
            Some(first) => error.within(format!("floor_overrides[{first}]")),
            None => error,
        })
    }

    fn lack_of_a_landing(&self, rooms: &[&PlacedPin], length: i32, other: Option<i32>) -> String {
        let fits = |room| landings::find(&[room], length, self.recipe.movement, |_| true).is_some();
        match (other, rooms) {
            _ if !fits(rooms[0]) => format!(
                "must hold the stairs, but has no plain floor for a flight of {length} cells with \
                 its landings and a way round; enlarge it, or lower stair_length."
            ),
            (Some(floor), _) => format!(
                "must hold the stairs, but on floor {floor} its cells lie too near the map's edge, \
                 keep_out, a pin or the other stairs; move it."
            ),
            (None, _) => format!(
                "and {} on the floor below must both hold the stairs, but share no floor for \
                 them; put one right below the other.",
                rooms[1].label
            ),
        }
    }

    /// What the room of the stair into `stair` must keep clear of on a floor.
    fn taken_on(&self, floor: i32, stair: i32) -> Vec<Rect> {
        let plan = self.on_floor(floor);
        let mut areas = Obstacles::areas_of(plan.pins.on_floor(floor), plan.basics.lane());
        let other_stair = if stair == floor { floor + 1 } else { floor };
        if let Some(&landing) = self.landings.get(&other_stair) {
            areas.push(landings::space(landing, self.recipe.movement).grown(ROOMY_MARGIN));
        }
        areas
    }

    /// The cells at which a stair has space for its rooms on both floors: plenty, some, and just enough.
    fn clear_cells(&self, stair: i32) -> [CellSet; 3] {
        let (area, _) = self.landing_area(stair);
        let floors = [(stair - 1).max(0), stair];
        let taken = floors.map(|floor| self.taken_on(floor, stair)).concat();
        let [above, own] = floors.map(|floor| self.on_floor(floor));
        let map = above.recipe.size().rect().intersection(own.recipe.size().rect());
        let wanted = above.stair_margin().max(own.stair_margin());
        let least = self.flight_reach() + LEAST_MARGIN;
        [wanted, (wanted + least) / 2, least].map(|margin| {
            let mut cells = CellSet::new(map.size());
            cells.insert_rect(area);
            // Some layouts keep their stairs to the middle of the map, which may be taken.
            cells.insert_rect(map.grown(-wanted - 1 - own.recipe.corridor_width));
            for obstacle in &taken {
                cells.remove_rect(obstacle.grown(margin));
            }
            cells
        })
    }

    /// How far a flight and the way round it may reach from its stair.
    fn flight_reach(&self) -> i32 {
        let (length, clearance) = (self.recipe.stair_length, self.recipe.movement.clearance);
        clearance / 2 + if length == 0 { 0 } else { length + 2 * clearance }
    }

    /// The cells round a stair in which any room that may lie on it fits.
    fn stair_margin(&self) -> i32 {
        let is_only_templates = self.recipe.layout.capabilities().is_only_templates;
        let entries =
            self.templates.entries.iter().filter(|it| is_only_templates || it.is_unique());
        let sides = entries.flat_map(|it| &it.shapes).map(|it| it.extent.size().longer_side());
        let lane = self.recipe.corridor_width;
        sides.map(|side| side + lane).fold(self.flight_reach() + ROOMY_MARGIN, i32::max)
    }

    /// The cell of the stair into a floor.
    pub(super) fn stair_cell(&self, seed: i64, stair: i32) -> Pos {
        if let Some(landing) = self.landings.get(&stair) {
            return landing.head;
        }
        let usual = self.entrance(seed, stair);
        let takes_ground = |floor: i32| self.on_floor(floor).pins.on_floor(floor).take_ground();
        if !(stair - 3..=stair + 2).any(takes_ground) {
            return usual;
        }
        // A floor's two stairs must keep apart. So that no chain of them runs through the whole
        // dungeon, those into even floors heed only pinned ones, and the others heed those.
        let neighbours = [stair - 1, stair + 1].into_iter();
        let neighbours = neighbours.filter(|other| (0..self.recipe.floor_count).contains(other));
        let mut others = Vec::new();
        let mut has_one_moved = false;
        for other in neighbours.filter(|it| stair % 2 == 1 || self.landings.contains_key(it)) {
            let cell = self.stair_cell(seed, other);
            has_one_moved |= cell != self.entrance(seed, other);
            others.push(cell);
        }
        let [roomy, middling, cramped] = self.clear_cells(stair);
        if roomy.contains(usual) && !has_one_moved {
            return usual;
        }
        // The layout chose its area so that a floor is well crossed, and still easy to join.
        let (area, _) = self.landing_area(stair);
        let nearest = (area.size().longer_side() * 2 / 3).max(2 * self.flight_reach() + 8);
        let farthest = nearest.max(area.width + area.height);
        let cost = |cell: &Pos| {
            let gaps = others.iter().map(|other| other.manhattan(*cell));
            let misses =
                gaps.map(|gap| (nearest - gap).max(0).pow(2) + 4 * (gap - farthest).max(0));
            let tightness =
                i32::from(!roomy.contains(*cell)) + i32::from(!middling.contains(*cell));
            cell.manhattan(usual) + misses.sum::<i32>() + tightness * (nearest / 2).pow(2)
        };
        cramped.cells().min_by_key(cost).unwrap_or(usual)
    }
}
