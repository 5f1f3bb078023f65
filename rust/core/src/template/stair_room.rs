//! A hand-made room that spans two floors. Each storey is a shape of its own, which is pinned to
//! the stairs of its floor.

use std::sync::Arc;

use super::Template;
use super::legend::LANDINGS;
use super::pattern::Source;
use crate::error::{Error, Result, invalid};
use crate::grid::{Direction, Pos, Rect};
use crate::model::{Flight, Movement, Shape, Storey};

/// A stair room in one orientation.
#[derive(Clone, Debug)]
pub(crate) struct StairRoom {
    /// The upper, then the lower.
    pub storeys: [Arc<Shape>; 2],
    /// In the shapes' cells.
    pub flight: Flight,
}

impl Template {
    /// One for each orientation. Its storeys are the templates `first_free` and the next.
    pub(crate) fn stair_rooms(
        &self,
        index: usize,
        first_free: usize,
        movement: Movement,
    ) -> Result<Vec<StairRoom>> {
        self.stair_rooms_from(index, first_free, movement, Source::Text)
    }

    pub(super) fn stair_rooms_from(
        &self,
        index: usize,
        first_free: usize,
        movement: Movement,
        source: Source,
    ) -> Result<Vec<StairRoom>> {
        if self.min_count != 0 || self.max_count > 0 {
            return invalid!(
                "min_count or max_count is set, but each flight has one stair room; leave them at 0 \
                 and -1, and choose by weight."
            );
        }
        let lower = Self { pattern: self.lower_pattern.clone(), ..self.clone() };
        let uppers = self.shapes(first_free, movement, source)?;
        let lowers = lower.shapes(first_free + 1, movement, source).map_err(in_lower_pattern)?;
        let room = |(mut upper, mut lower): (Shape, Shape)| {
            let flight = flight_between(&upper, &lower, movement)?;
            upper.storey = Some(Storey { template: index, stair: flight.head, is_upper: true });
            lower.storey = Some(Storey { template: index, stair: flight.foot(), is_upper: false });
            Ok(StairRoom { storeys: [upper, lower].map(Arc::new), flight })
        };
        uppers.into_iter().zip(lowers).map(room).collect()
    }
}

fn in_lower_pattern(error: Error) -> Error {
    match error {
        Error::Invalid(message) if message.starts_with("pattern") => {
            Error::Invalid(format!("lower_{message}"))
        }
        other => other,
    }
}

fn flight_between(upper: &Shape, lower: &Shape, movement: Movement) -> Result<Flight> {
    if upper.size != lower.size {
        return invalid!("lower_pattern is not as large as pattern; draw both in one outline.");
    }
    let (head, foot) = (landing(upper, 0, movement)?, landing(lower, 1, movement)?);
    let (distance, width) = (head.manhattan(foot), movement.clearance);
    let facing = Direction::ALL.into_iter().find(|it| head + it.offset() * distance == foot);
    let Some(facing) = facing.filter(|_| distance > width) else {
        return invalid!(
            "lower_pattern must have its < in line with the > of pattern, with the steps between them."
        );
    };
    let flight = Flight { head, facing, length: distance - width, width };
    for (property, shape, landing) in [
        ("pattern", upper, flight.top_landing()),
        ("lower_pattern", lower, flight.bottom_landing()),
    ] {
        let is_floor = |cell: Pos| shape.floor.contains(&cell) && !shape.alcoves.contains(&cell);
        if !shape.has_space_for(flight.steps()) || !landing.cells().all(is_floor) {
            return invalid!(
                "{property} must have plain floor, {width} wide, on its landing and on the steps \
                 between the > and the <."
            );
        }
    }
    Ok(flight)
}

/// Where the player stands on the upper or the lower storey's landing.
fn landing(shape: &Shape, storey: usize, movement: Movement) -> Result<Pos> {
    let (symbol, id) = LANDINGS[storey];
    let marked: Vec<Pos> =
        shape.markers.iter().filter(|it| &*it.id == id).map(|it| it.cell).collect();
    let [cell] = marked[..] else {
        let (property, end) = [("pattern", "top"), ("lower_pattern", "bottom")][storey];
        return invalid!(
            "{property} needs one {symbol}, on the landing at the {end} of the stairs."
        );
    };
    // A body of even size lies to one side of its cell, and that side turns with the room.
    let drawn_size = shape.orientation.apply_to_size(shape.size);
    let turned = |cell: Pos| shape.orientation.apply(cell, drawn_size);
    let body = Rect::square(Pos::default(), movement.clearance).cells();
    let body = body.map(|offset| cell + turned(offset) - turned(Pos::default()));
    Ok(Rect::around(body).unwrap_or_default().center())
}
