//! Rooms and mazes, after Bob Nystrom: rooms, a maze between them, doors, then fewer dead ends.

use petgraph::unionfind::UnionFind;

use super::context::{Basics, LayoutContext, check_room_sizes};
use super::direct_ways;
use super::fixed::{around, random_size, somewhere_in};
use super::lattice::{Lattice, Node};
use crate::connect::JoinHints;
use crate::error::{Result, Unmet, invalid};
use crate::grid::{Direction, Rect, Size};
use crate::interrupt::checkpoint;
use crate::limits::Share;
use crate::model::{Map, StepKind};
use crate::rng::Stream;
use crate::sorting::OrderBy;

/// The places that are tried for a room round a stair.
const TRIES_AMONG_OBSTACLES: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub struct Maze {
    pub room_min: i32,
    pub room_max: i32,
    /// The share of the map that rooms cover, if they fit.
    pub room_share: Share,
    pub winding: Share,
    /// The chance of a door between two parts that are already joined.
    pub extra_door_share: Share,
    pub dead_end_removal: Share,
    pub shorten_corridors: bool,
}

impl Default for Maze {
    fn default() -> Self {
        Self {
            room_min: 4,
            room_max: 9,
            room_share: Share::percent(45),
            winding: Share::percent(50),
            extra_door_share: Share::percent(2),
            dead_end_removal: Share::percent(100),
            shorten_corridors: true,
        }
    }
}

impl Maze {
    pub(super) fn validate(&self, basics: &Basics) -> Result<()> {
        let Self { room_min, room_max, .. } = *self;
        check_room_sizes(basics, room_min, room_max)?;
        let (min, max) = self.room_nodes(basics);
        if min > max {
            let fitting = min * (basics.corridor_width + basics.padding(1)) - basics.padding(1);
            return invalid!(
                "layout.room_max is {room_max}, but no side from {room_min} to that fits the maze's \
                 lattice; raise it to {fitting}."
            );
        }
        Ok(())
    }

    /// The least and the greatest side of a room, in nodes. One node would be no wider than a corridor.
    fn room_nodes(&self, basics: &Basics) -> (i32, i32) {
        let wall = basics.padding(1);
        let pitch = basics.corridor_width + wall;
        let min = ((self.room_min + wall - 1 + pitch) / pitch).max(2);
        let max = (self.room_max + wall) / pitch;
        (min, max)
    }

    pub(super) fn carve(
        &self,
        context: LayoutContext,
        map: &mut Map,
        rng: &mut Stream,
    ) -> Result<JoinHints, Unmet> {
        let mut lattice =
            Lattice::new(map.size(), context.basics.corridor_width, context.basics.padding(1));
        if let Some(cells) = &context.obstacles.cells {
            lattice.leave_out(cells);
        }
        // For each node, the first of its room or its maze.
        let mut parts = vec![0; lattice.nodes.len()];
        self.place_rooms(context, &mut lattice, &mut parts, map, rng)?;
        let rooms = map.floor.clone();
        let off_middle =
            context.basics.options.centred_doors.then(|| sides_off_middle(&lattice, map));
        // The lattice is drawn on the map only at the end, unless the steps are recorded.
        let mut show = |lattice: &Lattice, caption: &str, is_last: bool| {
            if is_last || map.recorder.is_on() {
                map.floor = rooms.clone();
                for cells in lattice.passage_cells() {
                    map.dig(cells);
                }
                map.recorder.record(&map.floor, StepKind::Carve, &[], || caption.into());
            }
        };
        self.grow_mazes(&mut lattice, &mut parts, rng);
        show(&lattice, "A maze fills the space between the rooms", false);
        self.open_doors(&mut lattice, &parts, off_middle.as_deref(), rng);
        show(&lattice, "Doors join the parts", false);
        let shortens = self.shorten_corridors && self.dead_end_removal == Share::percent(100);
        if shortens && context.basics.options.direct_maze_corridors {
            direct_ways::redraw(&mut lattice);
        }
        self.remove_dead_ends(&mut lattice, rng);
        if shortens {
            shorten_corridors(&mut lattice);
        }
        show(&lattice, "Dead ends are removed", true);
        Ok(JoinHints::repaired_by(None))
    }

    fn place_rooms(
        &self,
        context: LayoutContext,
        lattice: &mut Lattice,
        parts: &mut [u32],
        map: &mut Map,
        rng: &mut Stream,
    ) -> Result<(), Unmet> {
        let area = lattice.size.interior();
        let (min, max) = self.room_nodes(context.basics);
        // The sides differ by little, so that rooms do not look like corridors.
        let draw_size = |rng: &mut Stream| {
            let Size { width, height } = random_size(min, max, rng);
            Size::new(width.min(height + 2), height.min(width + 2))
        };

        // Pinned rooms go first, while there is space for them.
        let mut covered = 0;
        for pin in context.pins.cells() {
            let core = lattice.nodes_over(pin.space);
            let tries = if context.obstacles.is_empty() { 1 } else { TRIES_AMONG_OBSTACLES };
            let mut rooms = (0..tries).map(|_| around(core, area, draw_size(rng), rng));
            let room = rooms.find(|&it| try_room(it, lattice, parts, map)).ok_or(Unmet::Stairs)?;
            covered += room.area() as usize;
        }
        let inside = lattice.nodes.iter().filter(|&&node| node != Node::Outside).count();
        let wanted = self.room_share.of(inside).max(1);
        // About four tries for each room that the map could hold.
        for _ in 0..20 + 4 * area.area() / (min * max) {
            if covered >= wanted {
                break;
            }
            let room = somewhere_in(area, draw_size(rng), rng);
            if try_room(room, lattice, parts, map) {
                covered += room.area() as usize;
            }
        }
        Ok(())
    }

    /// A depth-first maze in each stretch of rock.
    fn grow_mazes(&self, lattice: &mut Lattice, parts: &mut [u32], rng: &mut Stream) {
        let mut trail: Vec<u32> = Vec::new();
        for start in 0..lattice.nodes.len() {
            if lattice.nodes[start] != Node::Rock {
                continue;
            }
            lattice.nodes[start] = Node::Corridor;
            parts[start] = start as u32;
            let mut node = start;
            let mut heading = None;
            // Each round carves a node or goes back from one.
            loop {
                checkpoint();
                let ways = lattice.ways_to(node, Node::Rock);
                // The corridor runs straight on unless it is blocked or chooses to wind.
                heading = heading
                    .filter(|&way| ways.contains(way) && !rng.chance(self.winding))
                    .or_else(|| rng.pick(ways.as_slice()));
                if let Some(way) = heading {
                    // A node with no other way on need not be come back to.
                    trail.push(node as u32);
                    trail.truncate(trail.len() - usize::from(ways.as_slice().len() == 1));
                    lattice.toggle(node, way);
                    node = lattice.next(node, way);
                    debug_assert!(lattice.nodes[node] == Node::Rock, "a maze has no loop");
                    lattice.nodes[node] = Node::Corridor;
                    parts[node] = start as u32;
                } else if let Some(before) = trail.pop() {
                    node = before as usize;
                } else {
                    break;
                }
            }
        }
    }

    /// A random spanning tree of doors, then a few more where no door is next to them.
    /// The tree avoids the walls that `off_middle` marks.
    fn open_doors(
        &self,
        lattice: &mut Lattice,
        parts: &[u32],
        off_middle: Option<&[u8]>,
        rng: &mut Stream,
    ) {
        let mut walls = walls_between_parts(lattice, parts);
        rng.shuffle(&mut walls);
        // Where rooms can open onto each other, no corridor has to run round them.
        let (mut between_rooms, mut others) = split_off_walls_between_rooms(lattice, walls);
        if let Some(off_middle) = off_middle {
            let ends_off_middle = |&(node, way): &Wall| {
                let next = lattice.next(node as usize, way);
                (off_middle[node as usize] >> way as u8 & 1) + (off_middle[next] >> way as u8 & 1)
            };
            between_rooms.order_by(ends_off_middle);
            // These have a room at one end at most, so they need no sorting.
            let (centred, rest): (Vec<Wall>, _) =
                others.iter().partition(|&wall| ends_off_middle(wall) == 0);
            others = [centred, rest].concat();
        }
        let mut joined = UnionFind::<u32>::new(parts.len());
        let mut spare = Vec::new();
        for &(node, way) in between_rooms.iter().chain(&others) {
            checkpoint();
            let node = node as usize;
            if joined.union(parts[node], parts[lattice.next(node, way)]) {
                lattice.toggle(node, way);
            } else if rng.chance(self.extra_door_share) {
                spare.push((node, way));
            }
        }
        // Only now, so that each sees all the doors that the tree needs.
        for (node, way) in spare {
            if !has_door_beside(lattice, node, way) {
                lattice.toggle(node, way);
            }
        }
    }

    /// Each chosen dead end goes whole, back to the next fork, so no stub is left.
    fn remove_dead_ends(&self, lattice: &mut Lattice, rng: &mut Stream) {
        let is_dead_end = |lattice: &Lattice, node: usize| {
            (lattice.nodes[node] == Node::Corridor) & (lattice.way_count(node) <= 1)
        };
        let mut ends = lattice.nodes_where(|node| is_dead_end(lattice, node));
        rng.shuffle(&mut ends);
        for &end in &ends[..self.dead_end_removal.of(ends.len())] {
            checkpoint();
            let mut node = end as usize;
            while is_dead_end(lattice, node) {
                let way_back = lattice.ways_from(node).as_slice().first().copied();
                lattice.fill(node);
                let Some(way) = way_back else { break };
                node = lattice.next(node, way);
            }
        }
    }
}

/// A node, and the side of it on which the wall lies.
type Wall = (u32, Direction);

/// Adds a room on these nodes if they are all rock.
fn try_room(nodes: Rect, lattice: &mut Lattice, parts: &mut [u32], map: &mut Map) -> bool {
    let size = lattice.size;
    let rows = size.rows(nodes);
    if rows.clone().any(|row| lattice.nodes[row].iter().any(|&node| node != Node::Rock)) {
        map.reject(lattice.cells_of(nodes));
        return false;
    }
    for row in rows {
        lattice.nodes[row.clone()].fill(Node::Room);
        parts[row].fill(size.index(nodes.origin()) as u32);
    }
    map.add_room(lattice.cells_of(nodes));
    true
}

/// For each node of a room, a bit for each heading in which a door there would miss the middle.
fn sides_off_middle(lattice: &Lattice, map: &Map) -> Vec<u8> {
    let mut bits = vec![0; lattice.nodes.len()];
    for room in &map.rooms {
        let nodes = lattice.nodes_over(room.bounds);
        for node in nodes.cells() {
            for way in [Direction::East, Direction::South] {
                let is_off = nodes.off_middle(Rect::cell(node), way) > 0;
                bits[lattice.size.index(node)] |= u8::from(is_off) << way as u8;
            }
        }
    }
    bits
}

fn walls_between_parts(lattice: &Lattice, parts: &[u32]) -> Vec<Wall> {
    debug_assert_eq!(parts[0], 0, "the outside ring is part 0");
    let stride = lattice.size.stride();
    let mut walls = vec![(0, Direction::East); 2 * lattice.nodes.len()];
    let mut count = 0;
    for node in 0..lattice.nodes.len() - stride {
        for (way, next) in [(Direction::East, node + 1), (Direction::South, node + stride)] {
            // Each wall is written, and kept only by counting it: a branch here is hard to predict.
            walls[count] = (node as u32, way);
            let is_inside = parts[node].min(parts[next]) != 0;
            count += usize::from((parts[node] != parts[next]) & is_inside);
        }
    }
    walls.truncate(count);
    walls
}

/// Returns the walls between two rooms, and the others. Both keep their order.
fn split_off_walls_between_rooms(
    lattice: &Lattice,
    mut walls: Vec<Wall>,
) -> (Vec<Wall>, Vec<Wall>) {
    let is_room = |node: usize| lattice.nodes[node] == Node::Room;
    let mut between_rooms = walls.clone();
    let mut room_count = 0;
    let mut other_count = 0;
    for index in 0..walls.len() {
        let (node, way) = walls[index];
        let joins_rooms = is_room(node as usize) & is_room(lattice.next(node as usize, way));
        // As above, it is written to both lists and counted in one.
        between_rooms[room_count] = (node, way);
        walls[other_count] = (node, way);
        room_count += usize::from(joins_rooms);
        other_count += usize::from(!joins_rooms);
    }
    between_rooms.truncate(room_count);
    walls.truncate(other_count);
    (between_rooms, walls)
}

fn has_door_beside(lattice: &Lattice, node: usize, way: Direction) -> bool {
    [1, 3].into_iter().any(|turn| lattice.is_open(lattice.next(node, way.turned(turn)), way))
}

/// The widest U-turn that is cut short, in nodes.
const WIDEST_TURN: usize = 8;

/// Pulls each U-turn back a row until none is left. Every pull shortens a corridor, so it ends.
fn shorten_corridors(lattice: &mut Lattice) {
    let mut pending = lattice.nodes_where(|node| lattice.way_count(node) == 2);
    while let Some(corner) = pending.pop().map(|node| node as usize) {
        checkpoint();
        if (lattice.nodes[corner] != Node::Corridor) | !lattice.is_bend(corner) {
            continue;
        }
        let &[first, second] = lattice.ways_from(corner).as_slice() else { continue };
        let turn_at = |(back, across)| Some((back, across, u_turn(lattice, corner, back, across)?));
        let turn = [(first, second), (second, first)].into_iter().find_map(turn_at);
        let Some((back, across, length)) = turn else { continue };
        // The run is filled and dug again a row further back, where it may make new U-turns.
        let mut old = corner;
        for index in 0..length {
            lattice.fill(old);
            let node = lattice.next(old, back);
            lattice.nodes[node] = Node::Corridor;
            if index + 1 < length {
                lattice.toggle(node, across);
            }
            pending.push(node as u32);
            old = lattice.next(old, across);
        }
    }
}

/// The length of the straight run from `corner` on, if it has no fork, both its ends turn `back` into
/// corridor, and only rock lies between those.
fn u_turn(lattice: &Lattice, corner: usize, back: Direction, across: Direction) -> Option<usize> {
    let is_plain =
        |node: usize| lattice.nodes[node] == Node::Corridor && lattice.way_count(node) == 2;
    let behind = |node: usize| lattice.nodes[lattice.next(node, back)];
    let turns_back = |node: usize| lattice.is_open(node, back) && behind(node) == Node::Corridor;
    if !turns_back(corner) {
        return None;
    }
    let mut node = corner;
    for length in 2..=WIDEST_TURN {
        node = lattice.next(node, across);
        if !is_plain(node) {
            return None;
        }
        if turns_back(node) {
            let is_joined_already = lattice.is_open(lattice.next(corner, back), across);
            return if is_joined_already { None } else { Some(length) };
        }
        if !lattice.is_open(node, across) || behind(node) != Node::Rock {
            return None;
        }
    }
    None
}
