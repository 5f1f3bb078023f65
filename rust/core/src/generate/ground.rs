//! The ground that `keep_out` and a floor's pins leave for the level, which must be one piece.

use crate::analysis::regions::Regions;
use crate::error::{Errors, Result, invalid};
use crate::grid::{CellSet, Pos, Rect};
use crate::layout::Basics;
use crate::model::{Opening, PlacedPin};

pub(super) struct Ground<'a> {
    basics: Basics,
    /// As the user gave them.
    areas: &'a [Rect],
    /// For each of those, where floor would put a wall into it.
    floorless: Vec<Rect>,
}

impl<'a> Ground<'a> {
    pub fn new(basics: Basics, areas: &'a [Rect]) -> Self {
        Self {
            basics,
            areas,
            floorless: areas.iter().map(|&it| without_floor(it, basics)).collect(),
        }
    }

    /// Where no floor may be: the areas, and whatever they cut off from the largest part of the map.
    pub fn without_pins(&self) -> Result<Vec<Rect>> {
        self.with_pins(&[])
    }

    pub fn with_pins(&self, pins: &[PlacedPin]) -> Result<Vec<Rect>> {
        self.check_overlaps(pins)?;
        let size = self.basics.size;
        let mut free = CellSet::new(size);
        free.insert_rect(size.interior());
        let lanes = pins.iter().flat_map(PlacedPin::lanes).map(|it| without_floor(it, self.basics));
        let floorless: Vec<Rect> = self.floorless.iter().copied().chain(lanes).collect();
        for &area in &floorless {
            free.remove_rect(area);
        }
        for cell in pins.iter().flat_map(PlacedPin::walls) {
            free.remove(cell);
        }
        let Some(main) = self.largest_part(&free) else {
            return invalid!(
                "keep_out leaves no space for the player; shrink it, or enlarge the map."
            );
        };

        let leads_on = |door: Opening| free.covers(door.cells) && main.covers(self.porch(door));
        let mut errors = Errors::default();
        for pin in pins {
            let doors = (0..pin.shape.doors.len()).filter(|&door| pin.joins_by(door));
            let mut doors = doors.map(|door| pin.shape.doors[door].moved(pin.origin));
            if !doors.any(leads_on) {
                errors.keep::<()>(invalid!(
                    "{} cannot be joined, since the map's edge, keep_out or another pin shuts each \
                     of its ways in off from the rest of the map; move it, or turn it.",
                    pin.label
                ));
            }
            let doors = pin.shape.doors.iter().zip(&pin.shape.sockets);
            let mut required = doors.filter(|it| it.1.is_required).map(|it| it.0.moved(pin.origin));
            if let Some(door) = required.find(|&door| !leads_on(door)) {
                errors.keep::<()>(invalid!(
                    "{} has a required door at cell {}, which the map's edge, keep_out or another pin \
                     shuts off; move it, or turn it.",
                    pin.label,
                    door.cells.origin()
                ));
            }
        }
        errors.finish()?;

        let mut cut_off = free.without(&main);
        for pin in pins {
            cut_off.remove_rect(pin.extent());
        }
        Ok([floorless, rectangles_of(&cut_off)].concat())
    }

    /// The cells that the player could cover there, were it all dug.
    fn largest_part(&self, free: &CellSet) -> Option<CellSet> {
        let movement = self.basics.movement;
        let mut standable = movement.standable(free.clone());
        let mut regions = Regions::new(&standable, false);
        let census = regions.census(&standable);
        let largest = (0..census.len()).max_by_key(|&region| census[region].1)?;
        let unwanted: Vec<bool> = (0..census.len()).map(|region| region != largest).collect();
        regions.remove(&mut standable, &unwanted);
        Some(standable.dilated(movement.clearance))
    }

    /// Where the player stands in front of a door.
    fn porch(&self, door: Opening) -> Rect {
        let movement = self.basics.movement;
        movement.body(door.porch(movement.clearance).center())
    }

    /// Two rooms may share a wall or a door, as they may in any level.
    fn check_overlaps(&self, pins: &[PlacedPin]) -> Result<()> {
        let mut errors = Errors::default();
        for (index, pin) in pins.iter().enumerate() {
            errors.keep(self.check_keep_out(pin));
            errors.keep(check_lanes(pin, pins));
            for other in pins[..index].iter().filter(|it| it.extent().overlaps(pin.extent())) {
                if let Some(cell) = intrusion(pin, other).or_else(|| intrusion(other, pin)) {
                    errors.keep::<()>(invalid!(
                        "{} overlaps {} at cell {cell}; move one of them.",
                        pin.label,
                        other.label
                    ));
                }
            }
        }
        errors.finish()
    }

    fn check_keep_out(&self, pin: &PlacedPin) -> Result<()> {
        for (index, (area, floorless)) in self.areas.iter().zip(&self.floorless).enumerate() {
            if !floorless.overlaps(pin.extent()) {
                continue;
            }
            let inside = pin.cells().find(|&cell| area.contains(cell));
            if let Some(cell) = inside.or(pin.inner_cells().find(|&it| floorless.contains(it))) {
                return invalid!(
                    "{} reaches into keep_out[{index}] at cell {cell}; move one of them.",
                    pin.label
                );
            }
        }
        Ok(())
    }
}

/// Where floor would put a wall into an area.
fn without_floor(area: Rect, basics: Basics) -> Rect {
    let area = area.grown(1);
    // Nothing can dig it away, so it must be as thick as any other rock.
    let width = area.width.max(basics.wall_thickness.width);
    Rect { width, height: area.height.max(basics.wall_thickness.height), ..area }
}

fn check_lanes(pin: &PlacedPin, pins: &[PlacedPin]) -> Result<()> {
    for lane in pin.lanes() {
        for other in pins.iter().filter(|it| it.extent().overlaps(lane)) {
            if let Some(cell) = other.cells().find(|&cell| lane.contains(cell)) {
                return invalid!(
                    "{} has an outside door, but {} bars its way to the map's edge at cell {cell}; \
                     move or turn one of them.",
                    pin.label,
                    other.label
                );
            }
        }
    }
    Ok(())
}

/// A cell of `intruder` that lies within the walls of `room`.
fn intrusion(intruder: &PlacedPin, room: &PlacedPin) -> Option<Pos> {
    let extent = room.extent();
    let local = |cell: Pos| cell - extent.origin();
    let inside = CellSet::from_cells(extent.size(), room.inner_cells().map(local));
    intruder.cells().find(|&cell| inside.contains(local(cell)))
}

/// Runs of cells that lie exactly below each other make one rectangle.
fn rectangles_of(cells: &CellSet) -> Vec<Rect> {
    let mut rest = cells.clone();
    let mut rectangles = Vec::new();
    for run in cells.runs() {
        if !rest.get(run.start) {
            continue;
        }
        let mut area = Rect { width: run.len() as i32, ..Rect::cell(cells.size().pos(run.start)) };
        let mut below = run.start + cells.size().stride();
        while rest.get(below) && rest.run_at(below) == (below..below + run.len()) {
            area.height += 1;
            below += cells.size().stride();
        }
        rest.remove_rect(area);
        rectangles.push(area);
    }
    rectangles
}
