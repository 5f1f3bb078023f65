//! Moves fitted art to where its prop belongs within its cells.

use rustc_hash::FxHashMap;

use super::art::ArtKind;
use super::fit::fit;
use super::jitter::Jitter;
use super::near::{Host, touching};
use super::prop::{Fitting, Placed, Prop, Surroundings};
use super::sides::{axes_of, sign_of};
use crate::grid::triangles::{Bounds, Point, X, Y, Z, sum, turned};
use crate::grid::{CellSet, Direction, Pos, Rect};
use crate::model::Rest;
use crate::paint::kit::turns_to;
use crate::passes::props::{Arrangement, Spot};
use crate::rng::Seeds;

/// How long a chain such as table, chair, cushion is followed.
const MAX_CHAIN: usize = 8;
const MAX_REPEATS: f32 = 16.0;
/// In 2D a gap of less than this part of a cell is the art's outline, and stays.
const OUTLINE: f32 = 0.1;
/// Cells of at least this size are taken to be in pixels.
const PIXEL_CELL: f32 = 8.0;

/// One for each of `props`, which are those of one floor.
pub fn place(props: &[Prop], floor: &CellSet, around: &Surroundings, seeds: Seeds) -> Vec<Placed> {
    let props: Vec<Prop> = props.iter().map(|&prop| with_its_wall(prop, floor)).collect();
    let mut index_at = FxHashMap::default();
    for (index, prop) in props.iter().enumerate().filter(|(_, prop)| !prop.is_on_top()) {
        index_at.insert((prop.piece.area.origin(), prop.props.id.trim()), index);
    }
    let placer = Placer { props: &props, index_at, floor, around, seeds };
    let hosts: Vec<Option<usize>> = props.iter().map(|prop| placer.host_of(prop)).collect();
    let mut has_guests = vec![false; props.len()];
    for &host in hosts.iter().flatten() {
        has_guests[host] = true;
    }

    // Each round places those whose hosts the last one has placed.
    let mut all: Vec<Option<Placed>> = vec![None; props.len()];
    for round in 0..=MAX_CHAIN {
        for index in 0..props.len() {
            let host = hosts[index].and_then(|host| Some((host, all[host]?)));
            let waits = hosts[index].is_some() && host.is_none() && round < MAX_CHAIN;
            if all[index].is_none() && !waits {
                all[index] = Some(placer.place(&props[index], host, has_guests[index]));
            }
        }
    }
    all.into_iter().flatten().collect()
}

/// A scattered prop does not say what it stands by, but its rule does.
fn with_its_wall<'a>(mut prop: Prop<'a>, floor: &CellSet) -> Prop<'a> {
    let wants_wall = prop.props.is_against_walls || prop.rule.spot == Spot::UnderAWall;
    if prop.piece.rest == Rest::Free
        && wants_wall
        && has_wall(floor, prop.piece.area, prop.piece.facing.opposite())
    {
        prop.piece.rest = Rest::Wall;
    }
    prop
}

fn has_wall(floor: &CellSet, area: Rect, side: Direction) -> bool {
    !floor.covers(area.edge(side).moved(side.offset()))
}

struct Placer<'a> {
    props: &'a [Prop<'a>],
    /// By the first cell of each, and its id.
    index_at: FxHashMap<(Pos, &'a str), usize>,
    floor: &'a CellSet,
    around: &'a Surroundings,
    seeds: Seeds,
}

impl Placer<'_> {
    fn host_of(&self, prop: &Prop) -> Option<usize> {
        let (Rest::Beside(cell) | Rest::On(cell)) = prop.piece.rest else { return None };
        self.index_at.get(&(cell, &prop.rule.near_id)).copied()
    }

    fn place(&self, prop: &Prop, host: Option<(usize, Placed)>, has_guests: bool) -> Placed {
        let around = self.around;
        let mut placed = fit(prop, around);
        let jitter = Jitter::of(prop, self.seeds);
        let near = host.map(|(index, it)| Host::new(&self.props[index], it, prop, around));
        if let Some(near) = near.as_ref().filter(|_| prop.is_on_top()) {
            near.carry(prop, &mut placed, &jitter, around);
            placed.host = host.map(|(index, _)| index);
        } else if placed.is_hung && prop.art.kind == ArtKind::Picture {
            self.hang_picture(prop, &mut placed);
        } else {
            self.repeat(prop, &mut placed);
            // What goes by a thing could not follow it round.
            let may_turn = placed.is_turned && !placed.is_hung && placed.count == 1 && !has_guests;
            let room = self.room_of(prop);
            let extent = if may_turn { jitter.turn(&mut placed, room) } else { placed.size };
            self.stand(prop, &mut placed, extent, &jitter, near.as_ref());
        }

        let turns = if placed.is_turned { turns_to(prop.piece.facing) } else { 0 };
        if !around.is_3d && around.cell[X] >= PIXEL_CELL {
            placed.foot = placed.foot.map(f32::round);
        }
        placed.foot = sum(placed.foot, turned(prop.style.offset, turns));
        placed
    }

    /// Its cells, less what the walls take.
    fn room_of(&self, prop: &Prop) -> Bounds {
        let area = prop.piece.area;
        let max = self.around.length(area.width, area.height).map(|it| it / 2.0);
        let mut room = Bounds { min: max.map(|it| -it), max };
        if self.around.wall_depth == 0.0 {
            return room;
        }
        for side in Direction::ALL.into_iter().filter(|&side| has_wall(self.floor, area, side)) {
            let edge = if sign_of(side) < 0.0 { &mut room.min } else { &mut room.max };
            edge[axes_of(side)[0]] -= sign_of(side) * self.around.wall_depth;
        }
        room
    }

    /// Whether another of its id lies right beside it.
    fn has_neighbour(&self, prop: &Prop, side: Direction) -> bool {
        let area = prop.piece.area;
        let length = if side.is_horizontal() { area.width } else { area.height };
        self.index_at.contains_key(&(area.origin() + side.offset() * length, prop.props.id.trim()))
    }

    /// Fills the cells of a run of shelves, or of a runner, with as many as fit.
    fn repeat(&self, prop: &Prop, placed: &mut Placed) {
        let along = if prop.is_in_run() {
            Some(prop.piece.facing.turned(1))
        } else if prop.piece.rest == Rest::Flat {
            Direction::ALL.into_iter().find(|&side| self.has_neighbour(prop, side))
        } else {
            None
        };
        let Some([axis, _]) = along.map(axes_of) else { return };
        let span = self.around.length(prop.cells().width, prop.cells().height)[axis];
        let is_measured = prop.style.fitting == Fitting::Whole && prop.art.kind != ArtKind::Pivot;
        if is_measured && placed.size[axis] > 0.0 {
            // Rounding must not cost a shelf that fits exactly.
            placed.count = (span / placed.size[axis] + 0.05).clamp(1.0, MAX_REPEATS) as u8;
            placed.step[axis] = span / f32::from(placed.count);
        }
    }

    /// Sets where on the floor it is.
    fn stand(
        &self,
        prop: &Prop,
        placed: &mut Placed,
        extent: Point,
        jitter: &Jitter,
        host: Option<&Host>,
    ) {
        let around = self.around;
        let room = self.room_of(prop);
        let middle = around.length(prop.piece.shift.x, prop.piece.shift.y).map(|it| it / 2.0);
        let is_whole = prop.style.fitting == Fitting::Whole;
        let mut at = middle;
        for axis in [X, Z] {
            // A run goes on into the wall at its end, and so leaves no gap.
            let is_along_run = placed.step[axis] > 0.0;
            if !is_along_run && (is_whole || prop.rule.jitter > 0.0) {
                at[axis] = jitter.shifted(middle[axis], extent[axis], room, axis);
            }
        }

        let mut snug = at;
        if let Some(host) = host.filter(|_| is_whole) {
            snug = host.seat(prop, extent, room, around);
        }
        for side in self.sides_to_touch(prop) {
            let [axis, _] = axes_of(side);
            snug[axis] = touching(room, side, extent[axis]);
            // A post stands in the corner, and only a cobweb may go through it.
            let post = around.post_reach - around.wall_depth;
            let has_room = post > 0.0 && extent[axis] + post <= room.size(axis);
            if prop.piece.rest == Rest::Corner(side) && !placed.is_hung && has_room {
                snug[axis] -= sign_of(side) * post;
            }
        }
        for axis in [X, Z] {
            let is_slight = (snug[axis] - at[axis]).abs() < OUTLINE * around.cell[axis];
            placed.foot[axis] = if is_slight && !around.is_3d { at[axis] } else { snug[axis] };
        }

        // Art that was not measured hangs by its pivot.
        let is_by_pivot = prop.style.fitting == Fitting::None
            || !matches!(prop.art.kind, ArtKind::Model | ArtKind::Card);
        if prop.rule.hang_height > 0.0 && is_by_pivot {
            let wall = prop.piece.facing.opposite();
            placed.foot[axes_of(wall)[0]] = touching(room, wall, 0.0);
            placed.foot[Y] = prop.rule.hang_height;
        }
    }

    fn sides_to_touch(&self, prop: &Prop) -> Vec<Direction> {
        let back = prop.piece.facing.opposite();
        let is_measured = prop.style.fitting == Fitting::Whole && prop.art.kind != ArtKind::Pivot;
        match prop.piece.rest {
            _ if !is_measured && prop.rule.hang_height == 0.0 => Vec::new(),
            Rest::Wall | Rest::Run => vec![back],
            Rest::Corner(side) => vec![back, side],
            Rest::Free if prop.rule.arrangement == Arrangement::Cluster => self.sides_of_heap(prop),
            Rest::Free if prop.rule.spot == Spot::OnTheGround && !self.around.is_3d => {
                vec![Direction::South]
            }
            _ => Vec::new(),
        }
    }

    /// The things of a heap lean on a wall, or else on each other.
    fn sides_of_heap(&self, prop: &Prop) -> Vec<Direction> {
        let pull = |side: Direction| {
            2 * i32::from(has_wall(self.floor, prop.piece.area, side))
                + i32::from(self.has_neighbour(prop, side))
        };
        Direction::ALL.into_iter().filter(|&side| pull(side) > pull(side.opposite())).collect()
    }

    /// Only the north wall shows a face. On the others it is drawn across the floor's edge.
    fn hang_picture(&self, prop: &Prop, placed: &mut Placed) {
        let wall = prop.piece.facing.opposite();
        placed.foot[axes_of(wall)[0]] = touching(self.room_of(prop), wall, 0.0);
        if prop.rule.hang_height > 0.0 {
            placed.foot[Y] = prop.rule.hang_height - placed.size[Y] / 2.0;
        } else if wall == Direction::North {
            placed.foot[Y] = self.around.cell[Z] / 2.0;
        } else if wall == Direction::South {
            placed.foot[Y] = -placed.size[Y] - placed.size[Z] / 2.0;
        }
    }
}
