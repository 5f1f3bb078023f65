//! Redraws a maze's corridors as the most direct ones between the same doors.

use std::collections::VecDeque;

use super::lattice::{Lattice, Node};
use crate::grid::Direction;
use crate::interrupt::checkpoint;

/// The maze must still fill all the space between the rooms. Each door is led to the nearest
/// corridor that stands, so no two run side by side.
pub fn redraw(lattice: &mut Lattice) {
    let is_maze: Vec<bool> = lattice.nodes.iter().map(|&node| node == Node::Corridor).collect();
    let doors = erase_corridors(lattice, &is_maze);
    let mut marks = vec![Mark { door: usize::MAX, way_back: Direction::East }; is_maze.len()];
    for door in doors {
        // The first door of each maze finds no corridor, and becomes the one that the others find.
        let mut node = nearest_corridor(lattice, &is_maze, door, &mut marks).unwrap_or(door);
        while node != door {
            debug_assert_eq!(marks[node].door, door, "the way back is this search's own");
            let way_back = marks[node].way_back;
            lattice.toggle(node, way_back);
            node = lattice.next(node, way_back);
            lattice.nodes[node] = Node::Corridor;
        }
        lattice.nodes[door] = Node::Corridor;
    }
}

/// Turns the maze into rock, but for its passages into rooms. Returns the nodes that have one.
fn erase_corridors(lattice: &mut Lattice, is_maze: &[bool]) -> Vec<usize> {
    let mut doors = Vec::new();
    for node in (0..is_maze.len()).filter(|&node| is_maze[node]) {
        lattice.nodes[node] = Node::Rock;
        for way in Direction::ALL {
            if lattice.is_open(node, way) && is_maze[lattice.next(node, way)] {
                lattice.toggle(node, way);
            }
        }
        if lattice.way_count(node) > 0 {
            doors.push(node);
        }
    }
    doors
}

/// What the last search that came to a node left there. It names that search's door, so the marks
/// need no clearing, and a search costs only as much as it looks at.
#[derive(Clone, Copy)]
struct Mark {
    door: usize,
    way_back: Direction,
}

/// Searches breadth first from `door`, through the space that the maze filled.
fn nearest_corridor(
    lattice: &Lattice,
    is_maze: &[bool],
    door: usize,
    marks: &mut [Mark],
) -> Option<usize> {
    marks[door].door = door;
    let mut queue = VecDeque::from([door]);
    while let Some(node) = queue.pop_front() {
        checkpoint();
        if lattice.nodes[node] == Node::Corridor {
            return Some(node);
        }
        for way in Direction::ALL {
            let next = lattice.next(node, way);
            if is_maze[next] && marks[next].door != door {
                marks[next] = Mark { door, way_back: way.opposite() };
                queue.push_back(next);
            }
        }
    }
    None
}
