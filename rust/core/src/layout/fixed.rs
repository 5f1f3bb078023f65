//! The rooms that are placed before a layout's own: round the stairs, and required templates.

use std::sync::Arc;

use super::context::LayoutContext;
use crate::error::Unmet;
use crate::grid::{Pos, Rect, Size};
use crate::model::{Change, Edition, Map, Role, Shape};
use crate::rng::Stream;
use crate::sorting::OrderBy;
use crate::template::TemplateBudget;

const TRIES: usize = 200;

/// A room that has its place but is not on the map yet.
#[derive(Clone)]
pub(super) struct Piece {
    /// A plain room itself; for a template, also a lane round it that leads to any of its doors.
    pub footprint: Rect,
    pub template: Option<(Arc<Shape>, Pos)>,
}

impl Piece {
    pub fn plain(room: Rect) -> Self {
        Self { footprint: room, template: None }
    }

    pub fn template(shape: &Arc<Shape>, origin: Pos, corridor_width: i32) -> Self {
        Self {
            footprint: shape.extent.grown(corridor_width).moved(origin),
            template: Some((shape.clone(), origin)),
        }
    }

    /// A template with its footprint somewhere in `area`, which it must fit.
    pub fn template_within(
        shape: &Arc<Shape>,
        area: Rect,
        corridor_width: i32,
        rng: &mut Stream,
    ) -> Self {
        let wanted = shape.extent.grown(corridor_width);
        let footprint = somewhere_in(area, Size::new(wanted.width, wanted.height), rng);
        Self::template(shape, footprint.origin() - wanted.origin(), corridor_width)
    }

    pub fn add_to(&self, map: &mut Map) -> usize {
        match &self.template {
            Some((shape, origin)) => map.add_template(shape, *origin),
            None => map.add_room(self.footprint),
        }
    }
}

pub(super) fn fits(shape: &Shape, area: Rect, corridor_width: i32) -> bool {
    shape.extent.width + 2 * corridor_width <= area.width
        && shape.extent.height + 2 * corridor_width <= area.height
}

/// The width is drawn first.
#[inline]
pub(super) fn random_size(min: i32, max: i32, rng: &mut Stream) -> Size {
    Size::new(rng.range(min, max), rng.range(min, max))
}

/// `x` is drawn first.
#[inline]
pub(super) fn somewhere_in(area: Rect, Size { width, height }: Size, rng: &mut Stream) -> Rect {
    Rect::new(
        rng.range(area.x, area.right() - width),
        rng.range(area.y, area.bottom() - height),
        width,
        height,
    )
}

/// A rectangle in `area` that holds `core`, and is of this size if that is large enough.
pub(super) fn around(core: Rect, area: Rect, size: Size, rng: &mut Stream) -> Rect {
    let size = Size::new(size.width.max(core.width), size.height.max(core.height));
    let slack = Pos::new(size.width - core.width, size.height - core.height);
    let reach = core.moved(slack * -1).union(core.moved(slack));
    somewhere_in(reach.intersection(area), size, rng)
}

/// The cells of a template on which a stair may lie, with its flight's `strip` if it has one.
pub(super) fn stair_places(shape: &Shape, edition: Edition, strip: Option<Rect>) -> Vec<Pos> {
    if let Some(storey) = shape.storey {
        return vec![storey.stair];
    }
    let mut places = shape.standable.clone();
    if let Some(strip) = strip {
        places.retain(|&place| shape.has_space_for(strip.moved(place)));
    }
    match shape.role {
        Role::Entrance if strip.is_some() => {}
        Role::Entrance if shape.has_drawn_anchor && edition.has(Change::StairsOnAnchor) => {
            places = vec![shape.anchor];
        }
        Role::Boss if edition.has(Change::BossStandsApart) => {
            places.retain(|&place| place != shape.anchor);
        }
        _ => {}
    }
    places
}

/// A template within `area` in which the player can stand on `cell`, if it has such a place.
pub(super) fn template_on(
    (cell, strip): (Pos, Option<Rect>),
    shape: &Arc<Shape>,
    area: Rect,
    corridor_width: i32,
    edition: Edition,
    rng: &mut Stream,
) -> Option<Piece> {
    let origins = stair_places(shape, edition, strip).into_iter().map(|place| cell - place);
    let inside: Vec<Pos> = origins
        .filter(|&origin| area.encloses(shape.extent.grown(corridor_width).moved(origin)))
        .collect();
    Some(Piece::template(shape, rng.pick(&inside)?, corridor_width))
}

/// Plain rooms have sides within `sides`, and all keep `padding` cells apart.
pub(super) fn place(
    context: LayoutContext,
    budget: &TemplateBudget,
    sides: (i32, i32),
    padding: i32,
    rng: &mut Stream,
) -> Result<Vec<Piece>, Unmet> {
    let (basics, stairs) = (context.basics, context.stairs);
    let (area, corridor_width) = (basics.size.interior(), basics.corridor_width);
    let ends = [(stairs.way_in, budget.entrance), (stairs.way_down, budget.boss)];
    let mut wishes: Vec<_> = ends.into_iter().filter(|&end| end != (None, None)).collect();
    wishes.order_by(|(stair, _)| stair.is_none());
    wishes.extend(budget.required.iter().map(|&template| (None, Some(template))));

    let mut pieces: Vec<Piece> = Vec::new();
    for (stair, template) in wishes {
        let mut propose = || {
            let Some(template) = template else {
                let is_lair = stair == stairs.way_down && basics.edition.has(Change::BossInALair);
                let min = if is_lair { sides.0.max(sides.1 - 1) } else { sides.0 };
                let (body, size) =
                    (stairs.space_at(stair?, basics.movement), random_size(min, sides.1, rng));
                return Some(Piece::plain(around(body, area, size, rng)));
            };
            let shape = budget.turn(template, rng, |shape| fits(shape, area, corridor_width))?;
            match stair {
                Some(stair) => template_on(
                    (stair, stairs.strip_from(stair)),
                    shape,
                    area,
                    corridor_width,
                    basics.edition,
                    rng,
                ),
                None => Some(Piece::template_within(shape, area, corridor_width, rng)),
            }
        };
        let is_clear = |piece: &Piece| {
            !pieces.iter().any(|other| other.footprint.grown(padding).overlaps(piece.footprint))
        };
        let piece = (0..TRIES).find_map(|_| propose().filter(is_clear));
        pieces.push(piece.ok_or_else(|| {
            template.map_or(Unmet::Stairs, |template| budget.set.unplaced(template))
        })?);
    }
    Ok(pieces)
}
