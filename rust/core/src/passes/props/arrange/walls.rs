//! The patterns that stand with their backs to a wall.

use std::cmp::Reverse;

use super::open_floor::spread;
use super::placing::Placing;
use crate::grid::{Direction, Pos, Rect, Size};
use crate::model::{Piece, Rest};
use crate::passes::props::rule::Spot;
use crate::sorting::OrderBy;

/// How far past the main rectangle the far wall may lie, as in an apse.
const MAX_APSE: i32 = 8;

/// A straight stretch of wall before which every cell is free for the rule.
struct Stretch {
    first: Pos,
    length: i32,
    wall: Direction,
}

/// From a cell to the next along a wall: right, or down.
fn along(wall: Direction) -> Direction {
    if wall.is_horizontal() { Direction::South } else { Direction::East }
}

/// A thing with its back to a wall, which starts at `cell`.
fn against(placing: &Placing, cell: Pos, wall: Direction) -> Piece {
    let facing = wall.opposite();
    let size = placing.rule.size_facing(facing);
    let last = cell
        + along(wall).offset() * (size.along(along(wall)) - 1)
        + facing.offset() * (size.along(facing) - 1);
    Piece { rest: Rest::Wall, ..Piece::new(Rect::cell(cell).union(Rect::cell(last)), facing) }
}

/// Runs `arrange` for pairs if the rule asks for them. A room that has no place for a pair, as few
/// caves have, gets single things.
fn paired_if_possible(placing: &mut Placing, arrange: fn(&mut Placing, bool)) {
    if placing.rule.symmetric {
        arrange(placing, true);
    }
    if placing.placed.is_empty() {
        arrange(placing, false);
    }
}

pub fn along_walls(placing: &mut Placing) {
    paired_if_possible(placing, fill_walls);
}

fn fill_walls(placing: &mut Placing, is_paired: bool) {
    let gap = placing.rule.min_spacing;
    let mut stretches = stretches(placing, is_paired);
    // Long walls come first, and of equal ones the far wall.
    stretches.order_by(|it| Reverse((it.length, it.wall == placing.frame.ahead)));
    for Stretch { first, length, wall } in stretches {
        let width = placing.rule.size_facing(wall.opposite()).along(along(wall));
        let left = placing.left() as i32 / if is_paired { 2 } else { 1 };
        // Things that stand apart keep half their gap from the ends of the wall too.
        let count = if gap == 0 { length / width } else { ((length + 1) / (width + gap)).max(1) };
        let count = count.min(left);
        // A lone shelf in a nook is no run. It will do only while the room has hardly any.
        let is_lone = gap == 0 && count == 1 && length < 2 * width;
        let has_enough = placing.placed.len() as i32 >= placing.rule.min_per_room.max(3);
        if count == 0 || length < width || (is_lone && has_enough) {
            continue;
        }
        for start in spread(count, width, length, gap, gap > 0) {
            let mut piece = against(placing, first + along(wall).offset() * start, wall);
            if gap == 0 {
                piece.rest = Rest::Run;
            }
            if placing.is_spaced(piece.area) {
                placing.try_mirrored(piece, is_paired);
            }
        }
    }
}

/// For pairs, those on one side of the axis whose mirror images are free too.
fn stretches(placing: &Placing, is_paired: bool) -> Vec<Stretch> {
    let frame = placing.frame;
    let mut stretches = Vec::new();
    for wall in Direction::ALL.into_iter().filter(|&wall| placing.may_back_onto(wall)) {
        let depth = placing.rule.size_facing(wall.opposite()).along(wall);
        let is_free = |slice: Piece| {
            let back = slice.facing.opposite();
            placing.space.has_wall(slice.area, back)
                && placing.may_back_onto(back)
                && placing.fits(slice.area)
                && placing.space.is_open(slice.front())
                && !is_pillar(placing, slice.area.edge(back).origin().step(back))
        };
        let suits = |cell: Pos| {
            let area = Rect::cell(cell).union(Rect::cell(cell - wall.offset() * (depth - 1)));
            let slice = Piece::new(area, wall.opposite());
            let twin = frame.mirrored(slice);
            let is_first = (area.x, area.y) <= (twin.area.x, twin.area.y);
            is_free(slice) && (!is_paired || (is_first && is_free(twin)))
        };
        let step = along(wall).offset();
        let mut cells = frame.wall_cells.to_vec();
        cells.retain(|&cell| !placing.level.map.floor.contains(cell.step(wall)) && suits(cell));
        let has =
            |cell: Pos| cells.binary_search_by_key(&(cell.y, cell.x), |it| (it.y, it.x)).is_ok();
        for &first in cells.iter().filter(|&&cell| !has(cell - step)) {
            // The room ends, so this does.
            let length = (0..).take_while(|&index| has(first + step * index)).count() as i32;
            stretches.push(Stretch { first, length, wall });
        }
    }
    stretches
}

fn is_pillar(placing: &Placing, rock: Pos) -> bool {
    rock.sides().into_iter().all(|side| placing.level.map.floor.contains(side))
}

pub fn corners(placing: &mut Placing) {
    paired_if_possible(placing, fill_corners);
}

fn fill_corners(placing: &mut Placing, is_paired: bool) {
    let frame = placing.frame;
    let corners = corner_pieces(placing);
    for &piece in &corners {
        if !placing.is_spaced(piece.area) {
            continue;
        }
        if !is_paired {
            // Where its front is barred, it may still stand with its back to the other wall.
            let _ = placing.try_group(&[piece])
                || placing.try_group(&Vec::from_iter(turned(placing, piece)));
        } else if let Some(&twin) =
            corners.iter().find(|it| it.area == frame.mirrored_area(piece.area))
        {
            placing.try_group(&[piece, twin]);
        }
    }
}

/// Each has its second wall on its right hand. The outermost come first, and the far ones of those.
pub fn corner_pieces(placing: &Placing) -> Vec<Piece> {
    let Placing { frame, space, .. } = placing;
    let floor = &placing.level.map.floor;
    let mut pieces = Vec::new();
    for &cell in frame.wall_cells.iter() {
        for facing in Direction::ALL {
            let back = facing.opposite();
            let side = facing.turned(1);
            if floor.contains(cell.step(back)) || floor.contains(cell.step(side)) {
                continue;
            }
            let size = placing.rule.size_facing(facing);
            let last = cell + facing.offset() * (size.along(facing) - 1)
                - side.offset() * (size.along(side) - 1);
            let area = Rect::cell(cell).union(Rect::cell(last));
            let has_face = placing.may_back_onto(back) || placing.may_back_onto(side);
            if has_face
                && space.has_wall(area, back)
                && space.has_wall(area, side)
                && placing.fits(area)
            {
                pieces.push(Piece { rest: Rest::Corner(side), ..Piece::new(area, facing) });
            }
        }
    }
    let middle = Piece::new(frame.area, frame.ahead).middle();
    pieces.order_by(|piece| {
        Reverse((piece.middle().manhattan(middle), frame.ahead.distance(middle, piece.middle())))
    });
    pieces
}

/// A square thing in a corner, with its back to the other of the two walls.
fn turned(placing: &Placing, piece: Piece) -> Option<Piece> {
    let Size { width, height } = placing.rule.footprint;
    let other = Piece {
        facing: piece.facing.turned(3),
        rest: Rest::Corner(piece.facing.opposite()),
        ..piece
    };
    (width == height).then_some(other)
}

/// On the axis first, then in pairs outwards. So a second rule's things flank the first's.
pub fn far_wall(placing: &mut Placing) {
    let frame = placing.frame;
    let size = placing.size_in_frame(frame.ahead.opposite());
    let on_axis = frame.on_axis(0, size);
    if placing.left() % 2 == 1
        && let Some(piece) = at_far_wall(placing, on_axis)
    {
        placing.try_group(&[piece]);
    }
    // Outwards from the middle, on one side.
    let beside = (-MAX_APSE..=frame.size().width / 2 - size.width).rev();
    let beside = beside.map(|x| Rect::new(x, 0, size.width, size.height));
    let twin_of = |column: Rect| Rect { x: frame.size().width - column.right(), ..column };
    for column in beside.clone() {
        let pair = [column, twin_of(column)].map(|column| at_far_wall(placing, column));
        let [Some(left), Some(right)] = pair else { continue };
        let is_level = frame.mirrored_area(left.area) == right.area;
        let is_apart = left.area.gap_to(right.area) >= placing.rule.min_spacing;
        if is_level && is_apart && placing.is_spaced(left.area) {
            placing.try_group(&[left, right]);
        }
    }
    // A crooked wall has no middle, so there it takes the nearest place.
    if placing.placed.is_empty() && !placing.rule.symmetric {
        for column in beside.flat_map(|column| [column, twin_of(column)]) {
            let piece = at_far_wall(placing, column).filter(|it| placing.is_spaced(it.area));
            placing.try_group(piece.as_slice());
        }
    }
}

/// Slides a thing from the middle of the room until its back meets the far wall.
fn at_far_wall(placing: &Placing, column: Rect) -> Option<Piece> {
    let frame = placing.frame;
    let facing = frame.ahead.opposite();
    let length = frame.size().height;
    for y in (length - column.height - 1).max(0)..=length + MAX_APSE {
        let area = frame.on_map(Rect { y, ..column });
        if !placing.space.is_in_room(frame.room, area) || !placing.space.usable.covers(area) {
            return None;
        }
        if placing.level.map.floor.covers(area.edge(frame.ahead).moved(frame.ahead.offset())) {
            continue;
        }
        // In the open it leaves a cell behind it, as a counter does for its keeper.
        if placing.rule.spot == Spot::InTheOpen {
            let area = area.moved(facing.offset());
            return placing.space.is_open(area.grown(1)).then_some(Piece::new(area, facing));
        }
        return Some(Piece { rest: Rest::Wall, ..Piece::new(area, facing) });
    }
    None
}

/// One on each side of a door. A secret door gets none, which would give it away.
pub fn beside_doors(placing: &mut Placing) {
    for doorway in placing.frame.doorways.iter().filter(|it| it.is_straight && !it.is_secret) {
        let wall = doorway.inward.opposite();
        let step = along(wall).offset();
        let width = placing.rule.size_facing(doorway.inward).along(along(wall));
        let before = doorway.mouth.origin() - step * width;
        let after = doorway.mouth.edge(along(wall)).origin() + step;
        let pair = [before, after].map(|cell| against(placing, cell, wall));
        if placing.may_back_onto(wall)
            && pair.iter().all(|it| placing.space.has_wall(it.area, wall))
        {
            placing.try_group(&pair);
        }
    }
}
