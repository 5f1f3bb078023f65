//! Redraws a maze's corridors as the most direct ones between the same doors.

use std::collections::VecDeque;

use super::lattice::{Lattice, Node};
use crate::grid::Direction;
use crate::interrupt::checkpoint;

/// The maze must still fill all the space between the rooms. Each door is led to the nearest
/// corridor that stands, so no two run side by side.
pub fn redraw(lattice: &mut Lattice) {
    let is_maze: Vec<bool> = lattice.nodes.iter().map(|&node| node == Node::Corridor).collect();
    let mut doors = Vec::new();
    for node in (0..is_maze.len()).filter(|&node| is_maze[node]) {
        lattice.nodes[node] = Node::Rock;
        for way in Direction::ALL {
            if lattice.is_open(node, way) && is_maze[lattice.next(node, way)] {
                lattice.toggle(node, way);
            }
        }
        doors.extend((lattice.way_count(node) > 0).then_some(node));
    }
    // The search that last came to each node, and the way back.
    let mut came_by = vec![(usize::MAX, Direction::East); is_maze.len()];
    for door in doors {
        came_by[door].0 = door;
        let (mut queue, mut end) = (VecDeque::from([door]), door);
        while let Some(node) = queue.pop_front() {
            checkpoint();
            if lattice.nodes[node] == Node::Corridor {
                end = node;
                break;
            }
            for way in Direction::ALL {
                let next = lattice.next(node, way);
                if is_maze[next] && came_by[next].0 != door {
                    came_by[next] = (door, way.opposite());
                    queue.push_back(next);
                }
            }
        }
        while end != door {
            lattice.toggle(end, came_by[end].1);
            end = lattice.next(end, came_by[end].1);
            lattice.nodes[end] = Node::Corridor;
        }
        lattice.nodes[door] = Node::Corridor;
    }
}
