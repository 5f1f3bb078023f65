//! How far apart rooms are on foot, as a small graph measured on the carved grid.

use super::search::breadth_first;
use super::walk_search::{MAX_SEARCHED_ROOMS, WalkSearch};
use super::walk_table::WalkTable;
use crate::grid::{CellSet, Pos};
use crate::model::Map;
use crate::sorting::OrderBy;

/// Each floor cell belongs to its nearest anchor; rooms whose cells touch share an edge.
pub struct RoomGraph {
    /// Nodes are in [`Pos::tiled_order`], so that a search stays within a little memory.
    node_of_room: Vec<usize>,
    walks: Walks,
}

enum Walks {
    Table(WalkTable),
    Search(WalkSearch),
}

impl RoomGraph {
    pub fn new(map: &Map) -> Self {
        let mut rooms: Vec<usize> = (0..map.rooms.len()).collect();
        rooms.order_by(|&room| map.rooms[room].anchor.tiled_order());
        let mut node_of_room = vec![0; rooms.len()];
        for (node, &room) in rooms.iter().enumerate() {
            node_of_room[room] = node;
        }
        let anchors: Vec<Pos> = rooms.iter().map(|&room| map.rooms[room].anchor).collect();

        // Where no search would give up, a table has the same answers. It saves the `bsp` preset
        // 16% of its time, and 24% together with `few_neighbours.rs`, which serves the same stage.
        let is_small =
            anchors.len() <= MAX_SEARCHED_ROOMS && WalkTable::fits(map.size().cell_count());
        let walks = if is_small {
            let mut table = WalkTable::new(anchors.len());
            measure_edges(&map.walkable(), &anchors, |a, b, length| table.add_edge(a, b, length));
            table.shorten_through(0..anchors.len());
            Walks::Table(table)
        } else {
            let mut search = WalkSearch::new(&anchors);
            measure_edges(&map.walkable(), &anchors, |a, b, length| search.add_edge(a, b, length));
            Walks::Search(search)
        };
        Self { node_of_room, walks }
    }

    /// Notes a new way between two rooms. It is no shorter than the Manhattan distance between them.
    pub fn connect(&mut self, a: usize, b: usize, length: i32) {
        let a = self.node_of_room[a];
        let b = self.node_of_room[b];
        match &mut self.walks {
            Walks::Table(table) => {
                table.add_edge(a, b, length);
                table.shorten_through([a, b]);
            }
            Walks::Search(search) => search.add_edge(a, b, length),
        }
    }

    /// The walk between two rooms, a lower bound if it is long, or `i32::MAX` if there is none.
    pub fn walk(&mut self, from: usize, to: usize) -> i32 {
        let from = self.node_of_room[from];
        let to = self.node_of_room[to];
        match &mut self.walks {
            Walks::Table(table) => table.walk(from, to),
            Walks::Search(search) => search.walk(from, to),
        }
    }
}

/// A cell's nearest anchor, and the walk to it.
#[derive(Clone, Copy)]
struct Nearest {
    node: u32,
    steps: i32,
}

/// The node of rock, and of floor that no anchor leads to.
const NO_NODE: u32 = u32::MAX;

/// Wherever the cells of two anchors touch, a walk leads from one anchor to the other. `add_edge`
/// gets both nodes and that walk's length, often several times for one pair.
fn measure_edges(walkable: &CellSet, anchors: &[Pos], mut add_edge: impl FnMut(usize, usize, i32)) {
    let size = walkable.size();
    let starts: Vec<usize> = anchors.iter().map(|&anchor| size.index(anchor)).collect();
    let mut nearest = vec![Nearest { node: NO_NODE, steps: 0 }; size.cell_count()];
    for (node, &start) in starts.iter().enumerate() {
        nearest[start].node = node as u32;
    }
    for step in breadth_first(walkable, &starts, |cell| size.sides(cell)) {
        let before = nearest[step.from];
        nearest[step.to] = Nearest { node: before.node, steps: before.steps + 1 };
    }

    for cell in walkable.indices() {
        let own = nearest[cell];
        // Looking east and south meets each pair of cells once.
        for other in [nearest[cell + 1], nearest[cell + size.stride()]] {
            // Borders are rare, so one test of both is better predicted than a test for rock.
            if (other.node != own.node) & (other.node != NO_NODE) {
                debug_assert_ne!(own.node, NO_NODE, "floor beside a reached cell is reached");
                add_edge(own.node as usize, other.node as usize, own.steps + 1 + other.steps);
            }
        }
    }
}
