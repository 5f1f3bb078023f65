//! The patterns that stand free of the walls: in the middle, and in rows.

use super::placing::Placing;
use super::space::Layer;
use crate::grid::{Direction, Rect, Size};
use crate::model::{Piece, Rest};

/// One thing in the very middle, or several in a line along the axis.
pub fn center(placing: &mut Placing) {
    let frame = placing.frame;
    let footprint = placing.rule.footprint;
    // A table lies lengthwise in the room, and anything else faces the way in.
    let facing = match frame.ahead {
        ahead if footprint.width <= footprint.height => ahead.opposite(),
        Direction::East | Direction::West => Direction::South,
        Direction::North | Direction::South => Direction::East,
    };
    let size = placing.size_in_frame(facing);
    let gap = placing.rule.min_spacing;
    let length = frame.size().height;
    let is_flat = !placing.rule.solid;
    // A long table leaves room to walk round its ends, and a runner reaches from wall to wall.
    let margin = if is_flat { 0 } else { placing.level.movement.clearance + 1 };
    let most =
        ((length - 2 * margin + gap) / (size.height + gap)).max(1).min(placing.left() as i32);

    for count in (1..=most).rev() {
        let slack = length - count * (size.height + gap) + gap;
        // A fountain alone may stand between two cells; chairs at a table could not follow it.
        let padding = if count == 1 && size.width == size.height { slack.rem_euclid(2) } else { 0 };
        let line_from = |start: i32| -> Vec<Piece> {
            let piece = |index: i32| {
                let y = start + index * (size.height + gap);
                let area = frame.on_axis(y, Size::new(size.width, size.height + padding));
                let rest = if is_flat { Rest::Flat } else { Rest::Free };
                Piece { rest, ..Piece::new(frame.on_map(area), facing) }
            };
            (0..count).map(piece).collect()
        };
        if is_flat {
            return lay_flat(placing, line_from(slack.div_euclid(2)));
        }
        // Where a key or a door has the middle, it moves a little along the axis.
        for shift in [0, 1, -1, 2, -2] {
            let line = line_from(slack.div_euclid(2) + shift);
            let stands_free = line.iter().all(|piece| placing.space.is_open(piece.area.grown(1)));
            if stands_free && placing.try_group(&line) {
                return;
            }
        }
    }
}

/// A rug may lie under a table, but a runner ends at the throne.
fn lay_flat(placing: &mut Placing, line: Vec<Piece>) {
    let [first, second, ..] = line[..] else {
        placing.try_group(&line);
        return;
    };
    let mut try_to_lay = |piece: Piece| {
        !placing.space.layer(Layer::Obstacles).touches(piece.area) && placing.try_group(&[piece])
    };
    let is_laid: Vec<bool> = line.iter().map(|&piece| try_to_lay(piece)).collect();
    // It runs on into an apse at either end, until the room or the count ends.
    let step = second.area.origin() - first.area.origin();
    for (end, step) in [(line.len() - 1, step), (0, step * -1)] {
        let mut piece = line[end];
        let mut goes_on = is_laid[end];
        while goes_on {
            piece.area = piece.area.moved(step);
            goes_on = try_to_lay(piece);
        }
    }
}

/// Even rows with aisles, all facing the far wall. It tries a few margins, and takes the best.
pub fn rows(placing: &mut Placing) {
    let clearance = placing.level.movement.clearance;
    let mut best: Vec<Vec<Piece>> = Vec::new();
    let mut best_score = 0;
    for side in [clearance, clearance + 1, clearance + 2, 0] {
        for ends in [(1, 1), (0, 0), (0, 1), (1, 0), (1, 2), (0, 2)] {
            let mut rows = grid(placing, side, (clearance + ends.0, clearance + ends.1));
            let is_clear = |piece: &Piece| {
                let ring = piece.area.grown(1);
                placing.fits(piece.area)
                    && !placing.space.layer(Layer::Obstacles).touches(ring)
                    && (side == 0 || placing.space.is_open(ring))
            };
            let planned = rows.len();
            rows.retain(|row| row.iter().all(is_clear));
            // A gap in the rows spoils them, and those that touch the walls must gain a lot by it.
            let things: usize = rows.iter().map(Vec::len).sum();
            let score =
                (things * if side == 0 { 2 } else { 4 }).saturating_sub(planned - rows.len());
            if score > best_score {
                best_score = score;
                best = rows;
            }
        }
    }
    for row in best {
        placing.try_group(&row);
    }
}

/// The rows that fill the frame within these margins: at its sides, and at its near and far end.
fn grid(placing: &Placing, side: i32, (near, far): (i32, i32)) -> Vec<Vec<Piece>> {
    let frame = placing.frame;
    let size = placing.size_in_frame(frame.ahead);
    let gap = placing.rule.min_spacing.max(placing.level.movement.clearance);
    let width = frame.size().width - 2 * side;
    let length = frame.size().height - near - far;
    // Mirrored rows have an aisle on the axis, so they hold an even number of things.
    let step = if placing.rule.symmetric { 2 } else { 1 };
    let most = placing.left() as i32;
    let mut across = ((width + gap) / (size.width + gap)).min(most) / step * step;
    let mut along = ((length + gap) / (size.height + gap)).min(most);
    let is_thinned = across * along > most;
    while across * along > most {
        if across > step && (placing.rule.symmetric || across > along) {
            across -= step;
        } else {
            along -= 1;
        }
    }
    if across <= 0 || along <= 0 {
        return Vec::new();
    }
    let xs = spread(across, size.width, width, gap, placing.rule.symmetric || is_thinned);
    let row_at = |y: i32| {
        let area = |&x: &i32| frame.on_map(Rect::new(side + x, near + y, size.width, size.height));
        xs.iter().map(|x| Piece::new(area(x), frame.ahead)).collect()
    };
    spread(along, size.height, length, gap, is_thinned).into_iter().map(row_at).collect()
}

/// Where `count` things of one `size` start, if they are to look alike from both ends of a `span`.
/// They stand `gap` apart or, with `fills`, each in the middle of its share of the span.
pub fn spread(count: i32, size: i32, span: i32, gap: i32, fills: bool) -> Vec<i32> {
    let gap = if fills { gap.max(span / count - size) } else { gap };
    let slack = span - count * size - (count - 1) * gap;
    // An odd cell widens the middle aisle, if there is one.
    let extra = if count % 2 == 0 && gap > 0 { slack % 2 } else { 0 };
    let start_of =
        |index: i32| slack / 2 + index * (size + gap) + extra * i32::from(2 * index >= count);
    (0..count).map(start_of).collect()
}
