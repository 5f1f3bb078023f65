//! The arrangements that follow no pattern: strewn about, and in a heap.

use super::placing::Placing;
use super::walls::corner_pieces;
use crate::grid::{Direction, Pos, Rect};
use crate::model::{FACINGS, Piece, Rest};
use crate::passes::props::rule::Spot;

/// A thing whose top left is on `cell`. It has its back to a wall if one is there.
pub fn facing_away_from_wall(placing: &Placing, cell: Pos) -> Piece {
    let piece =
        |facing: Direction| Piece::new(placing.rule.size_facing(facing).rect().moved(cell), facing);
    for facing in FACINGS {
        let area = piece(facing).area;
        let back = facing.opposite();
        if placing.may_back_onto(back)
            && placing.space.has_wall(area, back)
            && !placing.space.has_wall(area, facing)
        {
            return Piece { rest: Rest::Wall, ..piece(facing) };
        }
    }
    piece(Direction::South)
}

pub fn scattered(placing: &mut Placing) {
    let mut cells = placing.frame.cells.to_vec();
    // A shuffle that stops as soon as there are enough.
    while placing.left() > 0 && !cells.is_empty() {
        let cell = cells.swap_remove(placing.rng.below(cells.len()));
        let mut piece = facing_away_from_wall(placing, cell);
        let suits_spot = match placing.rule.spot {
            Spot::Anywhere => true,
            Spot::AgainstWall | Spot::UnderAWall => piece.rest == Rest::Wall,
            Spot::InTheOpen => placing.space.is_open(piece.area.grown(1)),
            Spot::OnTheGround => placing.space.has_wall(piece.area, Direction::South),
        };
        if placing.rule.spot == Spot::Anywhere {
            piece.rest = Rest::Free;
        }
        if suits_spot && placing.is_spaced(piece.area) {
            placing.try_mirrored(piece, placing.rule.symmetric);
        }
    }
}

/// It starts in a corner if one is free, and each thing then touches an earlier one.
pub fn cluster(placing: &mut Placing) {
    let mut corners: Vec<Pos> = corner_pieces(placing).iter().map(|it| it.area.origin()).collect();
    corners.truncate(4);
    let mut others = placing.frame.cells.to_vec();
    placing.rng.shuffle(&mut corners);
    placing.rng.shuffle(&mut others);
    if placing.rule.spot == Spot::InTheOpen {
        corners.clear();
        others.retain(|&cell| placing.space.is_open(Rect::cell(cell).grown(1)));
    } else {
        let is_open = |&cell: &Pos| placing.space.is_open(Rect::cell(cell).grown(1));
        let (in_the_open, at_the_edge): (Vec<Pos>, Vec<Pos>) =
            others.into_iter().partition(is_open);
        others = [at_the_edge, in_the_open].concat();
    }
    let mut starts = corners.into_iter().chain(others);
    let Some(start) = starts.find(|&cell| try_on(placing, cell)) else { return };

    // The cells that touch the heap, each with its distance from the start and some noise.
    let mut rim: Vec<(i32, Pos)> = Vec::new();
    let mut grown = 0;
    // Each round drops a cell of the rim, which only a new thing adds to.
    while placing.left() > 0 {
        for piece in &placing.placed[grown..] {
            for side in Direction::ALL {
                let cell = piece.area.origin() + side.offset() * placing.rule.footprint.along(side);
                rim.push((4 * cell.distance_squared(start) + placing.rng.range(0, 10), cell));
            }
        }
        grown = placing.placed.len();
        let Some(nearest) = (0..rim.len()).min_by_key(|&index| rim[index].0) else { return };
        try_on(placing, rim.swap_remove(nearest).1);
    }
}

fn try_on(placing: &mut Placing, cell: Pos) -> bool {
    placing.try_group(&[Piece { rest: Rest::Free, ..facing_away_from_wall(placing, cell) }])
}
