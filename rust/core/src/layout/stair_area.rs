//! The part of the map in which stairs lie. No retry moves a stair, so whatever must be built round
//! one has to fit at every cell of this area.

use super::prefab::MAX_ROW_ROOMS;
use super::{Basics, Layout, Prefab, fixed};
use crate::grid::{Direction, Pos, Rect};
use crate::model::{Role, Shape, Stairs};
use crate::template::TemplateSet;

impl Layout {
    pub(crate) fn stair_area(&self, basics: &Basics, templates: &TemplateSet) -> Rect {
        let mut area = Stairs::widest_area(basics.size, basics.corridor_width);
        if basics.floor_count == 1 {
            return area;
        }
        if basics.stair_length > 0 {
            // For the flight, its other landing and a way round them.
            area = area.grown(-basics.stair_length - 2 * basics.movement.clearance);
        }
        if basics.options.stairs_fit_templates {
            // Among generated rooms a template has a lane round it, within the outermost ring.
            let border =
                if self.capabilities().is_only_templates { 0 } else { basics.corridor_width + 1 };
            let ground = basics.size.rect().grown(-border);
            for shape in end_rooms(templates) {
                area =
                    coverable(area, shape, &fixed::pin_places(shape, None, basics.options), ground);
            }
        }
        if let Self::Flow(flow) = self {
            return flow.within_reach(area, templates);
        }
        if let Self::Prefab(prefab) = self
            && basics.options.stairs_fit_templates
        {
            area = with_space_before_doors(area, basics, templates);
            area = within_reach(area, prefab, templates);
        }
        area
    }
}

fn with_role(templates: &TemplateSet, role: Role) -> impl Iterator<Item = &Shape> {
    templates.usable_shapes().filter(move |shape| shape.role == role)
}

/// The rooms that are built on a stair.
fn end_rooms(templates: &TemplateSet) -> impl Iterator<Item = &Shape> {
    with_role(templates, Role::Entrance).chain(with_role(templates, Role::Boss))
}

/// Where a shape's `place` may lie if `needed`, in its own cells too, is to stay on `ground`.
pub(super) fn range_of(place: Pos, needed: Rect, ground: Rect) -> Rect {
    let first = ground.origin() + place - needed.origin();
    Rect::new(first.x, first.y, ground.width - needed.width + 1, ground.height - needed.height + 1)
}

/// Draws in each corner of `area` until the shape can have one of its `places` there.
fn coverable(mut area: Rect, shape: &Shape, places: &[Pos], ground: Rect) -> Rect {
    for outwards in [Pos::new(-1, -1), Pos::new(1, -1), Pos::new(-1, 1), Pos::new(1, 1)] {
        // Stretched inwards, a range cuts only the two sides that meet at this corner.
        let inwards = Pos::new(-outwards.x * ground.width, -outwards.y * ground.height);
        let mut largest: Option<Rect> = None;
        for &place in places {
            let range = range_of(place, shape.extent, ground);
            let rest = area.intersection(range.union(range.moved(inwards)));
            if !range.is_empty()
                && !rest.is_empty()
                && largest.is_none_or(|it| rest.area() >= it.area())
            {
                largest = Some(rest);
            }
        }
        area = largest.unwrap_or(area);
    }
    area
}

fn longer_side(shape: &Shape) -> i32 {
    shape.extent.width.max(shape.extent.height)
}

/// A room on a stair may have no door that looks away from the map's edge. Another room must then
/// fit between it and that edge.
fn with_space_before_doors(mut area: Rect, basics: &Basics, templates: &TemplateSet) -> Rect {
    let depth = with_role(templates, Role::Any).map(longer_side).min().unwrap_or(0);
    for shape in end_rooms(templates) {
        let can_face = |way: Direction| {
            let mut doors = templates.shapes_of(shape.template).iter().flat_map(|turn| &turn.doors);
            doors.any(|door| door.facing == way)
        };
        for door in shape.doors.iter().filter(|door| !can_face(door.facing.opposite())) {
            let beyond = shape.extent.moved(door.facing.offset() * depth);
            let cells = range_of(shape.anchor, shape.extent.union(beyond), basics.size.rect());
            // On a small map, the distance between the two stairs matters more.
            let smaller = area.intersection(cells);
            if smaller.width.max(smaller.height) > 2 * depth && !smaller.is_empty() {
                area = smaller;
            }
        }
    }
    area
}

/// The middle of the area, so small that a row of the layout's rooms crosses it with some to spare.
fn within_reach(area: Rect, prefab: &Prefab, templates: &TemplateSet) -> Rect {
    let through_rooms = templates.usable_shapes().filter(|shape| shape.leads_on());
    let sides: Vec<i32> =
        through_rooms.map(|shape| shape.extent.width.min(shape.extent.height)).collect();
    let side = sides.iter().sum::<i32>() / sides.len().max(1) as i32;
    // Neighbours share a wall, and a corridor has half its greatest length on average.
    let pitch = side - 1 + prefab.max_corridor_length / 2;
    let largest = |role| with_role(templates, role).map(longer_side).max().unwrap_or(side);
    let ends = (largest(Role::Entrance) + largest(Role::Boss)) / 2;

    let rooms = templates.max_through_rooms(prefab.max_rooms - 2).max(0);
    // A row winds, so it is trusted with two thirds of its straight length.
    let reach = rooms.min(MAX_ROW_ROOMS as i32 / 2) * pitch * 2 / 3;
    let is_tall = area.height > area.width;
    let area = area.transposed_if(is_tall);
    // The area's opposite corners must lie within that reach, so it is long and low.
    let height = area.height.min(1 + reach / 3);
    let width = area.width.min((ends + reach - height + 1).max(height + 1));
    let x = area.x + (area.width - width) / 2;
    let y = area.y + (area.height - height) / 2;
    Rect::new(x, y, width, height).transposed_if(is_tall)
}
