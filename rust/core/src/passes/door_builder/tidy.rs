//! What is left over when a way has been walled up.

use petgraph::unionfind::UnionFind;

use crate::analysis::reach::Reach;
use crate::grid::{CellSet, Direction, Pos, Rect};
use crate::model::{Link, Map, Movement, Opening};
use crate::sorting::OrderBy;

/// Fills the corridors that now end at `filled`, back to their forks. Floor only shrinks, so it ends.
pub fn fill_dead_ends(map: &mut Map, mut filled: Vec<Pos>, corridor_width: i32, kept: &CellSet) {
    // A template's door may be wider than the corridor that led to it.
    let doors = map.templates.iter().flat_map(|placed| placed.doors());
    let widest = doors.map(Opening::width).fold(corridor_width, i32::max);
    while let Some(rock) = filled.pop() {
        for cell in rock.sides() {
            let end = Direction::ALL.into_iter().find_map(|back| dead_end(map, cell, back, widest));
            if let Some(end) = end.filter(|&end| !kept.touches(end)) {
                let cells: Vec<Pos> = end.cells().collect();
                map.fill(&cells);
                filled.extend(cells);
            }
        }
    }
}

/// The run of corridor through a cell, if it has rock at its `back` and at both its ends, and what
/// lies before it is in one piece.
fn dead_end(map: &Map, cell: Pos, back: Direction, widest: i32) -> Option<Rect> {
    if !map.is_corridor(cell) {
        return None;
    }
    let end = |step: Pos| {
        let cells = (0..=widest).map(|it| cell + step * it);
        Rect::cell(cells.take_while(|&it| map.floor.contains(it)).last().unwrap_or(cell))
    };
    let run = end(back.turned(1).offset()).union(end(back.turned(3).offset()));
    let aside = back.turned(1).offset();
    let with_ends = run.moved(aside).union(run.moved(aside * -1));
    let ahead = Rect::around(map.floor.cells_in(with_ends.moved(back.opposite().offset())));
    let is_dead = run.area() <= widest
        && run.cells().all(|it| map.is_corridor(it))
        && !map.floor.touches(with_ends.moved(back.offset()))
        && ahead.is_none_or(|ahead| map.floor.covers(ahead));
    is_dead.then_some(run)
}

/// The way through a new wall may leave some cells of a room on the far side of the door. Each goes
/// to a room that it touches there, or becomes corridor. The sets are the floor before the door.
pub fn hand_over_stray_cells(map: &mut Map, old_front: &CellSet, front: &CellSet) {
    let moved = old_front.clone().without(front).with(&front.clone().without(old_front));
    let room_on_side_of = |map: &Map, cell: Pos, side: Pos| {
        let room = map.room_at(cell)?;
        (front.contains(map.rooms[room].anchor) == front.contains(side)).then_some(room)
    };
    let is_stray = |&cell: &Pos| {
        map.room_at(cell).is_some_and(|room| map.template_of(room).is_none())
            && room_on_side_of(map, cell, cell).is_none()
    };
    let mut strays: Vec<Pos> = moved.cells().filter(is_stray).collect();
    map.set_room(&strays, None);

    // The rooms grow into them. Each round but the last takes a cell, so this ends.
    loop {
        let count = strays.len();
        strays.retain(|&cell| {
            let mut rooms =
                cell.sides().into_iter().filter_map(|it| room_on_side_of(map, it, cell));
            let taker = rooms.find(|&room| map.template_of(room).is_none());
            map.set_room(&[cell], taker);
            taker.is_none()
        });
        if strays.len() == count {
            return;
        }
    }
}

/// An earlier wall may have left a chamber in two pieces, and this door may lie between them.
pub fn hand_over_far_pieces(
    map: &mut Map,
    front: &CellSet,
    hidden: Pos,
    door: Opening,
    point: Movement,
) {
    let mut far_cells = Vec::new();
    for (index, room) in map.rooms.iter().enumerate() {
        let is_in_front = front.contains(room.anchor);
        let is_on_one_side =
            if is_in_front { front.covers(room.bounds) } else { !front.touches(room.bounds) };
        if !is_on_one_side && map.template_of(index).is_none() {
            far_cells.extend(map.room_cells(index).filter(|&it| front.contains(it) != is_in_front));
        }
    }
    if far_cells.is_empty() {
        return;
    }
    let mut walkable = map.walkable();
    walkable.remove_rect(door.cells);
    let back = Reach::from(walkable, point, hidden).reached;
    // As if each of those cells had been on its anchor's side until now.
    let mut old_front = front.clone();
    for cell in far_cells {
        if back.contains(cell) {
            old_front.insert(cell);
        } else {
            old_front.remove(cell);
        }
    }
    hand_over_stray_cells(map, &old_front, front);
}

/// Of the links from the `front` to the back, keeps that which passes nearest the door, and any
/// without which some room would have none to the others.
pub fn drop_cut_links(map: &mut Map, front: &CellSet, door: Opening) {
    let anchors = map.anchors();
    let crosses =
        |link: &Link| front.contains(anchors[link.from]) != front.contains(anchors[link.to]);
    let mut order: Vec<usize> = (0..map.links.len()).collect();
    order.order_by(|&index| {
        let link = &map.links[index];
        let walk = |room: usize| anchors[room].manhattan(door.cells.center());
        crosses(link).then(|| walk(link.from) + walk(link.to))
    });
    let (mut joined, mut is_kept) = (UnionFind::new(anchors.len()), vec![false; order.len()]);
    for index in order {
        let link = &map.links[index];
        is_kept[index] = joined.union(link.from, link.to) || !crosses(link);
    }
    let mut is_kept = is_kept.into_iter();
    map.links.retain(|_| is_kept.next().unwrap_or(true));
}
