//! A room as the search sees it: a rectangle in a ring of wall, with ports where a way may leave.

use std::rc::Rc;
use std::sync::Arc;

use crate::grid::{Direction, Pos, Rect, Size};
use crate::model::{Opening, Shape, Socket};
use crate::sorting::OrderBy;

#[derive(Clone, Copy)]
pub struct Port {
    /// Where the way crosses the ring.
    pub mouth: Opening,
    /// How far behind the mouth the door lies, in a notch of a template.
    pub depth: i32,
    /// Of a template, the index of its door.
    pub door: usize,
}

pub struct RoomForm {
    /// No other room's floor comes within a cell of this.
    pub inner: Rect,
    /// Clockwise. Those of a generated room overlap.
    pub ports: Vec<Port>,
    pub shape: Option<Arc<Shape>>,
}

/// A form in its place.
#[derive(Clone)]
pub struct Plot {
    pub form: Rc<RoomForm>,
    pub origin: Pos,
}

impl RoomForm {
    pub fn generated(size: Size, corridor_width: i32, links: usize) -> Self {
        let inner = size.rect();
        // A door in a corner looks cramped, so it is left to rooms that need it.
        let margin = i32::from(Self::capacity(size, corridor_width, 1) >= links);
        let mut ports = Vec::with_capacity(2 * (size.width + size.height) as usize);
        for facing in Direction::ALL {
            let side = inner.edge(facing).moved(facing.offset());
            let along = facing.turned(1);
            let width = corridor_width.min(side.area());
            let corner = side.edge(along.opposite());
            let first = corner.union(corner.moved(along.offset() * (width - 1)));
            let slack = side.area() - width;
            let margin = margin.min(slack / 2);
            for offset in margin..=slack - margin {
                let cells = first.moved(along.offset() * offset);
                ports.push(Port { mouth: Opening { cells, facing }, depth: 0, door: 0 });
            }
        }
        Self { inner, ports, shape: None }
    }

    /// How many ways can leave a generated room, each `margin` cells from its corners.
    pub fn capacity(size: Size, corridor_width: i32, margin: i32) -> usize {
        let on_side = |side: i32| ((side - 2 * margin + 1) / (corridor_width + 1)).max(1);
        2 * (on_side(size.width) + on_side(size.height)) as usize
    }

    /// Leaves out a door from which no straight corridor leads clear of the template.
    pub fn drawn(shape: &Arc<Shape>) -> Self {
        let mut ports = Vec::new();
        // The pieces of corridor from doors in notches out to the ring.
        let mut stubs: Vec<Rect> = Vec::new();
        for (index, &door) in shape.doors.iter().enumerate() {
            if shape.sockets[index].is_outside() {
                continue;
            }
            let rim = shape.extent.edge(door.facing);
            let depth = door.facing.distance(door.cells.origin(), rim.origin());
            let mouth = door.moved(door.facing.offset() * depth);
            if depth > 0 {
                let stub = mouth.cells.union(door.cells.moved(door.facing.offset()));
                let others = shape.doors.iter().filter(|&&other| other != door);
                let mut near = others.map(|other| other.cells).chain(stubs.iter().copied());
                if near.any(|other| stub.grown(1).overlaps(other))
                    || shape.walls.iter().any(|&wall| stub.contains(wall))
                {
                    continue;
                }
                stubs.push(stub);
            }
            ports.push(Port { mouth, depth, door: index });
        }
        ports.order_by(|&Port { mouth, .. }| {
            let along = mouth.facing.turned(1).distance(Pos::default(), mouth.cells.origin());
            (mouth.facing as u8, along)
        });
        Self { inner: shape.extent.grown(-1), ports, shape: Some(shape.clone()) }
    }

    /// None for a generated room, which takes any type.
    pub fn socket(&self, port: usize) -> Option<&Socket> {
        self.shape.as_ref().map(|shape| &shape.sockets[self.ports[port].door])
    }
}

impl Plot {
    pub fn inner(&self) -> Rect {
        self.form.inner.moved(self.origin)
    }

    pub fn port(&self, index: usize) -> Port {
        let port = self.form.ports[index];
        Port { mouth: port.mouth.moved(self.origin), ..port }
    }

    /// How far a port lies from the middle of its wall. A template's doors are where they belong.
    pub fn off_middle(&self, port: usize) -> i32 {
        let Opening { cells, facing } = self.form.ports[port].mouth;
        if self.form.shape.is_some() { 0 } else { self.form.inner.off_middle(cells, facing) }
    }

    /// The ways from its outside doors to the map's edge.
    pub fn lanes(&self) -> impl Iterator<Item = Rect> {
        let doors = self.form.shape.iter().flat_map(|shape| shape.outside_doors());
        doors.map(|door| door.moved(self.origin).lane())
    }

    pub fn template(&self) -> Option<usize> {
        self.form.shape.as_ref().map(|shape| shape.template)
    }

    /// The cells from a port of this plot to one of another that faces it, and the length from door
    /// to door.
    pub fn passage(&self, port: usize, other: &Self, other_port: usize) -> Option<(Rect, i32)> {
        let near = self.port(port);
        let far = other.port(other_port);
        let facing = near.mouth.facing;
        let gap = facing.distance(near.mouth.cells.origin(), far.mouth.cells.origin());
        // A gap of one would put two doors back to back.
        if far.mouth.facing != facing.opposite() || gap < 0 || gap == 1 {
            return None;
        }
        // Seen along the passage, the narrower mouth must lie wholly within the wider one.
        let near_cells = near.mouth.cells;
        let far_cells = far.mouth.cells.moved(facing.offset() * -gap);
        let mut cells = near_cells.intersection(far_cells);
        if cells.is_empty() || cells.area() < near_cells.area().min(far_cells.area()) {
            return None;
        }
        // A generated room takes a template's door in its whole width.
        for (door, opposite) in [(near_cells, other), (far_cells, self)] {
            let side = opposite.inner().intersection(door).transposed_if(facing.is_horizontal());
            if opposite.form.shape.is_none() && side.width == door.area() {
                cells = cells.union(door);
            }
        }
        Some((cells.union(cells.moved(facing.offset() * gap)), gap + near.depth + far.depth))
    }
}
