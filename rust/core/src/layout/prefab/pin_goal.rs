//! How a row of rooms meets a pinned room's door.

use std::sync::Arc;

use super::site::{Building, OpenDoor, Site};
use crate::grid::Pos;
use crate::model::{Opening, PlacedPin, Role, Shape};

/// The pinned room, if it could hang on one of these doors.
pub fn attached(pin: &PlacedPin, site: &Site, open: &[OpenDoor]) -> Option<Building> {
    for &at in open {
        for door in site.doors_towards(&pin.shape, at) {
            let gap = site.gaps.between(at.door, pin.shape.doors[door].moved(pin.origin));
            if let Some(building) = gap.and_then(|gap| site.fit(at, &pin.shape, door, gap)) {
                return Some(building);
            }
        }
    }
    None
}

/// The rooms that would hang on one of these doors, and look straight at a door of the pin.
pub fn bridges<'a>(
    pin: &PlacedPin,
    site: &Site,
    open: &[OpenDoor],
    shapes: impl Iterator<Item = &'a Arc<Shape>>,
) -> Vec<Building> {
    let mut bridges = Vec::new();
    for shape in shapes.filter(|shape| shape.role == Role::Any) {
        let reach = shape.extent.width + shape.extent.height + 2 * site.gaps.max;
        for &at in open.iter().filter(|at| at.door.cells.gap_to(pin.extent()) <= reach) {
            for entry in site.doors_towards(shape, at) {
                for gap in site.gaps.all() {
                    let origin = at.origin_for(shape.doors[entry], gap);
                    if leads_to_pin(shape, origin, pin, site) {
                        bridges.extend(site.fit(at, shape, entry, gap));
                    }
                }
            }
        }
    }
    bridges
}

fn leads_to_pin(shape: &Shape, origin: Pos, pin: &PlacedPin, site: &Site) -> bool {
    shape.doors.iter().zip(&shape.sockets).any(|(exit, own)| {
        pin.shape.doors.iter().zip(&pin.shape.sockets).any(|(door, other)| {
            site.gaps.between(exit.moved(origin), door.moved(pin.origin)).is_some()
                && own.leads_to(other)
        })
    })
}

/// Those by which the player may come in, and before which there is still space.
pub fn ways_in(pin: &PlacedPin, site: &Site) -> Vec<Opening> {
    let doors = pin.shape.doors.iter().zip(&pin.shape.sockets);
    let doors =
        doors.filter(|(_, socket)| socket.may_lead_in()).map(|(it, _)| it.moved(pin.origin));
    doors.filter(|door| site.is_free(door.porch(PORCH))).collect()
}

/// The cells before a door that the floor of a small room would take.
pub const PORCH: i32 = 3;
