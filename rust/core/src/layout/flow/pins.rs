//! Which room of a flow each of the user's pins stands for.

use super::form::{Port, RoomForm};
use super::rules::{max_links, tag_lists};
use super::settings::FlowLayout;
use crate::error::{Errors, Result, Unmet, invalid};
use crate::flow::{Chart, Design, Variant};
use crate::grid::Size;
use crate::layout::LayoutContext;
use crate::model::tags::{BOSS, ENTRANCE, TREASURE, Tag};
use crate::model::{End, Pins, PlacedPin, Role};

/// The missions that an attempt grows in search of one whose rooms the pins have doors for.
const MAX_MISSIONS: i32 = 16;

impl FlowLayout {
    pub(in crate::layout) fn check_pins(&self, pins: &Pins, size: Size) -> Result<()> {
        let mut errors = Errors::default();
        for chart in self.flow.typed_charts() {
            errors.keep(sources(chart, pins, size));
        }
        for pin in pins.placed.iter().filter(|pin| usable_doors(pin, pins, size) == 0) {
            errors.keep::<()>(invalid!(
                "{} has no door with a clear way straight out; draw one, or move it.",
                pin.label
            ));
        }
        errors.finish()
    }

    /// The floor's graph, and its room for each pin. The pins must have passed the check.
    pub(super) fn design_with_pins(
        &self,
        context: LayoutContext,
    ) -> Result<(Design<'_>, Vec<usize>), Unmet> {
        let LayoutContext { pins, basics, design_seeds, .. } = context;
        let mut misfit = 0;
        for round in 0..MAX_MISSIONS {
            let design = self.flow.design(design_seeds.round(round), self.mission_needs(basics));
            let rooms = if pins.placed.is_empty() {
                Vec::new()
            } else if self.flow.mission().is_some() {
                rooms_in_mission(&design.variant, pins, basics.size)
            } else {
                let room_of =
                    |source| design.variant.rooms.iter().position(|it| it.source == source);
                let sources = sources(&design.chart, pins, basics.size).unwrap_or_default();
                sources.into_iter().filter_map(room_of).collect()
            };
            if rooms.len() == pins.placed.len() {
                return Ok((design, rooms));
            }
            misfit = rooms.len();
        }
        Err(Unmet::Pin { label: pins.placed[misfit].label.clone() })
    }
}

/// No room but its ends is sure to be in a mission, so a pin takes any that it has doors for: one
/// with its tags if it can, and one that uses the most of them. The list ends at a pin that finds none.
fn rooms_in_mission(variant: &Variant, pins: &Pins, size: Size) -> Vec<usize> {
    let mut links = vec![0; variant.rooms.len()];
    for way in &variant.ways {
        links[way.from] += 1;
        links[way.to] += 1;
    }
    let mut rooms = Vec::new();
    for pin in &pins.placed {
        let doors = usable_doors(pin, pins, size);
        let suits = |&room: &usize| match pin.end {
            Some(End::Entrance) => room == 0,
            Some(End::Boss) => room == variant.boss,
            None => room != 0 && room != variant.boss && !rooms.contains(&room),
        };
        let is_tagged = |room: usize| variant.rooms[room].tags.iter().any(|tag| has_tag(pin, tag));
        let fitting = (0..links.len()).filter(suits).filter(|&room| links[room] <= doors);
        match fitting.min_by_key(|&room| (!is_tagged(room), doors - links[room])) {
            Some(room) => rooms.push(room),
            None => break,
        }
    }
    rooms
}

/// The chart's room for each pin. It is the same on every seed, so it must be one that all have.
fn sources(chart: &Chart, pins: &Pins, size: Size) -> Result<Vec<usize>> {
    let sure: Vec<usize> = Variant::smallest(chart).rooms.iter().map(|room| room.source).collect();
    let mut sources = Vec::new();
    for pin in &pins.placed {
        let label = &pin.label;
        let mut rooms = sure.clone();
        rooms.retain(|&room| !sources.contains(&room) && stands_for(pin, chart, room));
        let Some(&first) = rooms.first() else {
            return invalid!(
                "{label} stands for no room that the flowchart on line {} of layout.flow always \
                 has; add the name of such a room to its template's tags.",
                chart.place.line
            );
        };
        let doors = usable_doors(pin, pins, size);
        let Some(room) = rooms.into_iter().find(|&room| max_links(chart, room) <= doors) else {
            return invalid!(
                "{label} has {doors} usable doors, but \"{}\" has {} links in layout.flow; draw \
                 more, or move it so that each has a clear way straight out.",
                chart.rooms[first].name,
                max_links(chart, first)
            );
        };
        sources.push(room);
    }
    Ok(sources)
}

/// Those whose way out is not shut by the map's edge, `keep_out` or another pin.
fn usable_doors(pin: &PlacedPin, pins: &Pins, size: Size) -> usize {
    let is_usable = |port: &&Port| {
        let mouth = port.mouth.moved(pin.origin);
        let way_out = mouth.cells.union(mouth.cells.moved(mouth.facing.offset()));
        let mut walls =
            pins.placed.iter().filter(|it| it.index() != pin.index()).flat_map(PlacedPin::walls);
        size.interior().encloses(way_out)
            && !pins.keep_out.iter().any(|area| area.overlaps(way_out))
            && !walls.any(|cell| way_out.contains(cell))
    };
    RoomForm::drawn(&pin.shape).ports.iter().filter(is_usable).count()
}

/// As any template does, by its role or its tags. A tag that a room draws by chance does not count.
fn stands_for(pin: &PlacedPin, chart: &Chart, room: usize) -> bool {
    let room = &chart.rooms[room];
    match pin.end {
        Some(End::Entrance) => &*room.name == ENTRANCE,
        Some(End::Boss) => &*room.name == BOSS,
        None => {
            let is_an_end = matches!(&*room.name, ENTRANCE | BOSS);
            !is_an_end
                && tag_lists(room).iter().any(|tags| tags.iter().all(|tag| has_tag(pin, tag)))
        }
    }
}

fn has_tag(pin: &PlacedPin, tag: &Tag) -> bool {
    pin.tags.contains(tag) || (pin.shape.role == Role::Treasure && &**tag == TREASURE)
}
