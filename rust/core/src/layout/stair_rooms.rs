//! Which hand-made stair room each flight has, and where such rooms fit. Like the stairs, that
//! follows from the seed and the floor alone.

use super::Layout;
use super::context::{Basics, in_layout, require_room_for_templates};
use super::stair_area::range_of;
use crate::error::{Result, Unmet, invalid};
use crate::grid::{Direction, Pos, Rect};
use crate::model::{End, Flight, Map, Pins, Role, Stairs, off_lattice};
use crate::rng::Seeds;
use crate::template::{StairRoom, Template, TemplateSet, label};

#[derive(Clone, Debug)]
pub(crate) struct StairRooms {
    /// Each usable template, with its orientations.
    choices: Vec<(Template, Vec<StairRoom>)>,
    /// The ways that the flights may run.
    facings: Vec<Direction>,
    lattice: i32,
}

/// The rooms of the flights that lead down from a floor and down to it.
pub(crate) type FlightRooms<'a> = [Option<&'a StairRoom>; 2];

impl StairRooms {
    /// None if the level has none. `area` is where the stairs lie, and is changed to suit them.
    pub fn new(
        layout: &Layout,
        basics: &Basics,
        set: &TemplateSet,
        area: &mut Rect,
    ) -> Result<Option<Self>> {
        let (templates, mut choices) = (layout.templates(), Vec::new());
        for (index, template) in templates.iter().enumerate().filter(|it| it.1.role == Role::Stairs)
        {
            let name = label(index, &template.name);
            let rooms = template.stair_rooms(index, templates.len(), basics.movement);
            let rooms = rooms.map_err(|error| in_layout(error.within(&name)))?;
            if basics.floor_count == 1 || template.weight == 0 || template.max_count == 0 {
                continue;
            }
            let (wanted, length) = (rooms[0].flight.length, basics.stair_length);
            if wanted != length {
                return invalid!(
                    "stair_length is {length}, but the flight of layout.{name} is {wanted} cells \
                     long; set it to that."
                );
            }
            layout.check_storeys(&set.with_storeys(rooms[0].storeys.each_ref().map(Some)))?;
            choices.push((template.clone(), rooms));
        }
        if choices.is_empty() {
            return Ok(None);
        }
        let mut rooms = Self { choices, facings: Vec::new(), lattice: 1 };
        let is_tall = basics.size.height > basics.size.width;
        let mut facings = Direction::ALL.to_vec();
        for floor in layout.template_changes(0..basics.floor_count - 1) {
            let due = rooms.choices.iter().filter(|(template, _)| template.floors.contains(floor));
            facings
                .retain(|&way| due.clone().flat_map(|it| &it.1).any(|it| it.flight.facing == way));
            if facings.is_empty() {
                return invalid!(
                    "layout.templates has no stair room for the flight down from floor {floor} that runs \
                     like those above; change a min_floor, a max_floor or the rotations."
                );
            }
        }
        // Across the line between a floor's two stairs, they take the least of it.
        if facings.iter().any(|it| it.is_horizontal() == is_tall) {
            facings.retain(|it| it.is_horizontal() == is_tall);
        }
        rooms.facings = facings;
        if layout.has_no_corridors() {
            let shapes = set.usable_shapes().chain(rooms.all().map(|room| &*room.storeys[0]));
            let sides = shapes.flat_map(|shape| [shape.extent.width - 1, shape.extent.height - 1]);
            rooms.lattice = sides.fold(0, greatest_common_divisor).max(1);
        }
        *area = rooms.suited(*area, layout, basics, set)?;
        Ok(Some(rooms))
    }

    fn all(&self) -> impl Iterator<Item = &StairRoom> {
        self.choices.iter().flat_map(|(_, rooms)| rooms)
    }

    /// An area at whose every cell each room fits, and that holds two of them apart.
    fn suited(
        &self,
        area: Rect,
        layout: &Layout,
        basics: &Basics,
        set: &TemplateSet,
    ) -> Result<Rect> {
        let is_tall = basics.size.height > basics.size.width;
        let way_round = if layout.capabilities().is_only_templates {
            // Any of their doors may need another room before it.
            let sides = set.usable_shapes().filter(|it| it.leads_on());
            sides.map(|it| it.extent.width.max(it.extent.height)).min().unwrap_or(0)
        } else {
            basics.corridor_width + 2
        };
        let ground = basics.size.rect().grown(1 - way_round - self.lattice);
        let mut around = Rect::cell(Pos::default());
        for room in self.all().filter(|room| self.facings.contains(&room.flight.facing)) {
            for shape in &room.storeys {
                around = around.union(shape.extent.moved(room.flight.head * -1));
            }
        }
        let [fits, area, around] = [range_of(Pos::default(), around, ground), area, around]
            .map(|rect| rect.transposed_if(is_tall));
        // Each stair may lie an eighth of the area in from its end.
        let least = (around.width + 2 * way_round + self.lattice) * 4 / 3 + 1;
        if fits.width < least || fits.height < 1 {
            let lack = Rect::new(0, 0, (least - fits.width).max(0), (1 - fits.height).max(0));
            let lack = lack.transposed_if(is_tall);
            let (width, height) = (basics.size.width, basics.size.height);
            return invalid!(
                "width is {width} and height is {height}, but the stair rooms of layout.templates \
                 need a map of at least {} by {}.",
                width + lack.width,
                height + lack.height
            );
        }
        let width = area.width.max(area.height).clamp(least, fits.width);
        let height = area.width.min(area.height).clamp(1, fits.height.min(width - 1));
        let middle = fits.center();
        let suited = Rect::new(middle.x - width / 2, middle.y - height / 2, width, height);
        Ok(suited.pushed_into(fits).transposed_if(is_tall))
    }

    /// Of the flight that leads down from this floor.
    fn room(&self, seed: i64, floor_index: i32) -> Option<&StairRoom> {
        let facing = Seeds::new(seed, 0, 0).pass("flights").pick(&self.facings)?;
        let suits = |room: &StairRoom| i32::from(room.flight.facing == facing);
        let weight = |(template, rooms): &(Template, Vec<StairRoom>)| {
            template.weight
                * i32::from(template.floors.contains(floor_index))
                * rooms.iter().map(suits).max().unwrap_or(0)
        };
        let rng = &mut Seeds::new(seed, floor_index, 0).pass("stair rooms");
        let choice = rng.weighted(self.choices.iter().map(weight))?;
        let rooms = &self.choices[choice].1;
        Some(&rooms[rng.weighted(rooms.iter().map(suits))?])
    }

    pub fn on_floor(&self, seed: i64, floor_index: i32, stairs: Stairs) -> FlightRooms<'_> {
        [
            stairs.way_down.and_then(|_| self.room(seed, floor_index)),
            stairs.leads_up.then(|| self.room(seed, floor_index - 1)).flatten(),
        ]
    }

    /// Gives stairs that have no flights yet those of their rooms.
    pub fn with_flights(&self, stairs: Stairs, [down, up]: FlightRooms) -> Stairs {
        let lattice = self.lattice;
        let flight = |(head, room): (Pos, &StairRoom)| {
            let corner = head - room.flight.head + room.storeys[0].extent.origin();
            Flight { head: head - off_lattice(corner, lattice), ..room.flight }
        };
        let (flight_down, flight_up) =
            (stairs.way_down.zip(down).map(flight), stairs.way_in.zip(up).map(flight));
        Stairs {
            way_in: flight_up.map(Flight::foot).or(stairs.way_in),
            way_down: flight_down.map(|flight| flight.head),
            flight_up,
            flight_down,
            lattice,
            ..stairs
        }
    }
}

/// Pins the storeys that lie on this floor to its stairs. Returns its templates, with those added.
pub(crate) fn pin_storeys(
    [down, up]: FlightRooms,
    set: &TemplateSet,
    pins: &mut Pins,
) -> TemplateSet {
    let upper = down.map(|room| &room.storeys[0]);
    let lower = up.map(|room| &room.storeys[1]);
    for pin in &mut pins.unplaced {
        let storey = if pin.end == Some(End::Boss) { upper } else { lower };
        pin.template = storey.map(|shape| shape.template);
    }
    set.with_storeys([upper, lower])
}

/// A layout may give way to a room of its own, which would leave half a stair room.
pub(crate) fn require_storeys(map: &mut Map, pins: &Pins, set: &TemplateSet) -> Result<(), Unmet> {
    for pin in pins.unplaced.iter().rev() {
        let (Some(at), Some(template)) = (pin.at, pin.template) else { continue };
        let placed = map.room_at(at.cell).and_then(|room| map.template_of(room));
        let stair = placed.and_then(|it| Some(it.origin + it.shape.storey?.stair));
        if stair != Some(at.cell) {
            return Err(set.unplaced(template));
        }
        match pin.end {
            Some(End::Entrance) => map.made_as_entrance = map.room_at(at.cell),
            _ => map.made_as_boss = map.room_at(at.cell),
        }
    }
    Ok(())
}

impl Layout {
    fn has_no_corridors(&self) -> bool {
        match self {
            Self::Prefab(layout) => layout.max_corridor_length < 2,
            Self::Flow(layout) => layout.max_corridor_length == 0,
            _ => false,
        }
    }

    /// Whether it can take the two storeys at the end of `set`.
    fn check_storeys(&self, set: &TemplateSet) -> Result<()> {
        match self {
            Self::Scatter(layout) => require_room_for_templates(set, layout.max_rooms, "max_rooms"),
            Self::Prefab(layout) => require_room_for_templates(set, layout.max_rooms, "max_rooms"),
            Self::Flow(layout) => layout.check_storeys(set).map_err(in_layout),
            _ => Ok(()),
        }
    }
}

pub(super) fn greatest_common_divisor(a: i32, b: i32) -> i32 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
