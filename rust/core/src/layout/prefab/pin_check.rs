//! Finds, before any seed, the pins that a prefab layout's rooms could never join.

use super::settings::Prefab;
use super::site::{Building, Gaps, OpenDoor, Site, kept_out};
use crate::error::{Errors, Result, invalid};
use crate::grid::Pos;
use crate::layout::context::Basics;
use crate::layout::stair_rooms::greatest_common_divisor;
use crate::model::{Pins, PlacedPin, Shape, off_lattice};
use crate::template::TemplateSet;

impl Prefab {
    pub(in crate::layout) fn check_pins(
        &self,
        pins: &Pins,
        set: &TemplateSet,
        basics: &Basics,
    ) -> Result<()> {
        let set = set.beside_pins(&pins.placed);
        let required = set.required_count() + pins.placed.len() as i32;
        if required > self.max_rooms {
            return invalid!(
                "layout.max_rooms is {}, but pins and the templates require {required} rooms; raise it.",
                self.max_rooms
            );
        }
        let gaps = Gaps::new(self, basics);
        let rooms: Vec<Building> =
            pins.placed.iter().map(|pin| Building::alone(&pin.shape, pin.origin)).collect();
        let site = Site::new(basics.size, gaps, &rooms, &kept_out(pins));
        let pitch = door_pitch(&set, pins, gaps);
        let mut errors = Errors::default();
        for (room, pin) in pins.placed.iter().enumerate() {
            errors.keep(check_doors(&site, room, pin, &set));
            errors.keep(check_pitch(pin, &pins.placed[0], pitch));
        }
        errors.finish()
    }
}

/// Each required door needs a room or another pin's door before it, and at least one door does.
fn check_doors(site: &Site, room: usize, pin: &PlacedPin, set: &TemplateSet) -> Result<()> {
    let mut has_partner = false;
    for (index, socket) in pin.shape.sockets.iter().enumerate() {
        let at = door_of(site, room, index);
        if can_be_joined(site, at, set) {
            has_partner = true;
        } else if socket.is_required {
            return invalid!(
                "{} has a required door at cell {}, but no room of layout.templates fits there; move \
                 or turn the pin, or add a template with a door for it.",
                pin.label,
                at.door.cells.origin()
            );
        }
    }
    if has_partner {
        return Ok(());
    }
    invalid!(
        "{} cannot be joined, since no room of layout.templates fits before any of its doors; move or \
         turn it, or add a template with a door for it.",
        pin.label
    )
}

fn door_of(site: &Site, room: usize, index: usize) -> OpenDoor {
    let Building { shape, origin, .. } = &site.buildings[room];
    OpenDoor { room, index, door: shape.doors[index].moved(*origin) }
}

fn can_be_joined(site: &Site, at: OpenDoor, set: &TemplateSet) -> bool {
    let fits = |shape: &Shape| {
        (0..shape.doors.len()).any(|door| {
            shape.doors[door].facing == at.door.facing.opposite()
                && shape.sockets[door].joins(site.socket(at))
                && site.gaps.all().any(|gap| site.passage_to(at, shape, door, gap).is_some())
        })
    };
    let meets_pin = |room: usize| {
        let mut doors =
            (0..site.buildings[room].shape.doors.len()).map(|it| door_of(site, room, it));
        room != at.room
            && doors.any(|far| {
                site.socket(at).joins(site.socket(far))
                    && site.gaps.between(at.door, far.door).is_some()
            })
    };
    set.usable_shapes().any(fits) || (0..site.buildings.len()).any(meets_pin)
}

/// With no corridors, all doors of a level lie a multiple of this apart, across and down.
pub(super) fn door_pitch(set: &TemplateSet, pins: &Pins, gaps: Gaps) -> i32 {
    if gaps.max > 1 {
        return 1;
    }
    let mut pitch = 0;
    for shape in set.shapes().chain(pins.placed.iter().map(|pin| &pin.shape)) {
        for door in &shape.doors {
            let apart = door.cells.center() - shape.doors[0].cells.center();
            pitch = [apart.x.abs(), apart.y.abs()].into_iter().fold(pitch, greatest_common_divisor);
        }
    }
    pitch.max(1)
}

fn check_pitch(pin: &PlacedPin, first: &PlacedPin, pitch: i32) -> Result<()> {
    let first_door = |pin: &PlacedPin| pin.shape.doors[0].cells.center() + pin.origin;
    let off = off_lattice(first_door(pin) - first_door(first), pitch);
    if off == Pos::default() {
        return Ok(());
    }
    invalid!(
        "{} cannot be joined to {}, since rooms with no corridors keep all doors a multiple of {pitch} \
         cells apart; move it to {}, or raise layout.max_corridor_length to 2.",
        pin.label,
        first.label,
        pin.origin - off
    )
}
