//! The arrangements that go by other things: round them, and on them.

use super::loose::facing_away_from_wall;
use super::placing::{Placing, Standing};
use super::space::Layer;
use crate::grid::{Direction, Pos, Rect, Size};
use crate::model::{Piece, Rest};
use crate::sorting::OrderBy;

/// Beside each of `hosts` and facing it: behind it first, then before it, then at its ends.
pub fn around(placing: &mut Placing, hosts: &[Standing]) {
    let mut seats = Vec::new();
    for host in hosts {
        for (rank, turns) in [2, 0, 1, 3].into_iter().enumerate() {
            let side = host.piece.facing.turned(turns);
            seats.extend(seats_at(placing, host, side).into_iter().map(|seat| (rank, seat)));
        }
    }
    // Where there are too few for all, each host gets its share.
    seats.order_by(|(rank, _)| *rank);
    for (_, seat) in seats {
        if placing.is_spaced(seat.area) {
            placing.try_group(&[seat]);
        }
    }
    for host in hosts {
        let front = host.piece.front();
        if let Some(body) = placing.space.way_onto(front) {
            placing.space.mark(Layer::Reserved, front);
            placing.space.mark(Layer::Reserved, body);
        }
    }
}

fn seats_at(placing: &Placing, host: &Standing, side: Direction) -> Vec<Piece> {
    let facing = side.opposite();
    let along = if side.is_horizontal() { Direction::South } else { Direction::East };
    let size = placing.rule.size_facing(facing);
    let width = size.along(along);
    let row = host.piece.area.edge(side).moved(side.offset());
    // A host that stands between cells leaves half a cell free, and its seats move up by that.
    let host_area = Size::new(host.piece.area.width, host.piece.area.height);
    let shift = facing.offset() * (host_area.along(side) - host.size.along(side));
    let seat = |start: i32, width: i32| {
        let first = row.origin() + along.offset() * start;
        let last = first + along.offset() * (width - 1) + side.offset() * (size.along(side) - 1);
        let area = Rect::cell(first).union(Rect::cell(last));
        Piece { shift, rest: Rest::Beside(host.piece.area.origin()), ..Piece::new(area, facing) }
    };
    let slack = row.area() - width;
    if placing.wanted == 1 || row.area() != host.size.along(along) || row.area() < 2 * width {
        return vec![seat(slack.div_euclid(2), width + slack.rem_euclid(2))];
    }
    (0..row.area() / width).map(|index| seat(index * width, width)).collect()
}

/// One on each cell of the `hosts`' tops that `on_top` has left free, spread evenly over them.
pub fn on_things(placing: &mut Placing, hosts: &[Standing], on_top: &[Piece]) {
    let mut places = Vec::new();
    for host in hosts {
        let corner = host.piece.middle() - Pos::new(host.size.width, host.size.height);
        let mut own = Vec::new();
        for offset in host.size.rect().cells() {
            let middle = corner + offset * 2 + Pos::new(1, 1);
            let area =
                Rect::cell(Pos::new(middle.x / 2, middle.y / 2)).pushed_into(host.piece.area);
            let piece = Piece::new(area, host.piece.facing);
            if !on_top.iter().any(|other| other.middle() == middle) {
                let rest = Rest::On(host.piece.area.origin());
                own.push(Piece { shift: middle - piece.middle(), rest, ..piece });
            }
        }
        placing.rng.shuffle(&mut own);
        places.extend(own.into_iter().enumerate());
    }
    placing.rng.shuffle(&mut places);
    places.order_by(|(turn, _)| *turn);
    for (_, piece) in places {
        if placing.left() > 0 && placing.is_spaced(piece.area) {
            placing.placed.push(piece);
        }
    }
}

/// On some of a template's or a pass's markers, as in "two of these five".
pub fn on_markers(placing: &mut Placing, mut markers: Vec<Pos>) {
    placing.rng.shuffle(&mut markers);
    for cell in markers {
        let piece = facing_away_from_wall(placing, cell);
        if placing.is_spaced(piece.area) {
            placing.try_group(&[piece]);
        }
    }
}
