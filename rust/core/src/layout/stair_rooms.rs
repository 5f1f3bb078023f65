//! Which hand-made stair room each flight has, and where such rooms fit. Like the stairs, that
//! follows from the seed and the floor alone.

use super::Layout;
use super::context::{Basics, in_layout};
use super::stair_area::range_of;
use crate::error::{Result, Unmet, invalid};
use crate::grid::{Direction, Pos, Rect};
use crate::model::{Flight, Map, Role, Shape, Stairs};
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

/// The rooms of the flights that lead down from a floor and down to it, each with its choice.
pub(crate) type Cast<'a> = [Option<(usize, &'a StairRoom)>; 2];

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
            let template = Template { name: format!("a storey of {name}"), ..template.clone() };
            layout.with_storeys(&template, &template, [true; 2]).prepare(basics)?;
            choices.push((template, rooms));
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
        let way_round = if matches!(layout, Layout::Prefab(_)) {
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
    fn room(&self, seed: i64, floor_index: i32) -> Option<(usize, &StairRoom)> {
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
        Some((choice, &rooms[rng.weighted(rooms.iter().map(suits))?]))
    }

    pub fn cast(&self, seed: i64, floor_index: i32, stairs: Stairs) -> Cast<'_> {
        [
            stairs.way_down.and_then(|_| self.room(seed, floor_index)),
            stairs.leads_up.then(|| self.room(seed, floor_index - 1)).flatten(),
        ]
    }

    /// Gives stairs that have no flights yet those of their rooms.
    pub fn with_flights(&self, stairs: Stairs, [down, up]: Cast) -> Stairs {
        let lattice = self.lattice;
        let flight = |(head, (_, room)): (Pos, (usize, &StairRoom))| {
            let corner = head - room.flight.head + room.storeys[0].extent.origin();
            Flight { head: head - Stairs { lattice, ..stairs }.off_lattice(corner), ..room.flight }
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

    /// The layout and its templates for one floor: with these storeys as its boss's room and its
    /// entrance.
    pub fn staged(&self, layout: &Layout, set: &TemplateSet, cast: Cast) -> (Layout, TemplateSet) {
        let [upper, lower] = cast.map(|room| &self.choices[room.map_or(0, |it| it.0)].0);
        let shapes = [0, 1].map(|storey| cast[storey].map(|(_, room)| &room.storeys[storey]));
        (layout.with_storeys(upper, lower, cast.map(|it| it.is_some())), set.with_storeys(shapes))
    }
}

/// A layout may give way to a room of its own, which would leave half a stair room.
pub(crate) fn require_storeys(
    map: &Map,
    stairs: Stairs,
    set: &TemplateSet,
    cast: Cast,
) -> Result<(), Unmet> {
    for (stair, room) in [stairs.way_down, stairs.way_in].into_iter().zip(cast) {
        let Some((stair, (_, room))) = stair.zip(room) else { continue };
        let placed = map.room_at(stair).and_then(|room| map.template_of(room));
        if placed.is_none_or(|it| it.shape.storey.is_none_or(|own| it.origin + own.stair != stair))
        {
            return Err(set.unplaced(Shape::source(&room.storeys[0])));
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

    /// With the upper storey of one stair room and the lower of another after its own templates.
    fn with_storeys(&self, upper: &Template, lower: &Template, are_used: [bool; 2]) -> Self {
        let mut templates = self.templates().to_vec();
        let ([upper, _], [_, lower]) = (upper.storeys(), lower.storeys());
        for (storey, is_used) in [upper, lower].into_iter().zip(are_used) {
            for rival in templates.iter_mut().filter(|it| is_used && it.role == storey.role) {
                (rival.weight, rival.min_count) = (0, 0);
            }
            templates.push(Template { weight: is_used.into(), ..storey });
        }
        self.with_templates(templates)
    }
}

fn greatest_common_divisor(a: i32, b: i32) -> i32 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
