//! A first drawing of a graph with straight lines that do not cross, after Tutte: with the rim
//! held, each point lies in the middle of its neighbours.
//!
//! Only the five operations that IEEE 754 rounds exactly are used, so it is the same everywhere.

use glam::Vec2;

use super::order::BuildOrder;
use crate::sorting::OrderBy;

const SWEEPS: usize = 100;
/// Going past the middle settles several times sooner.
const OVERSHOOT: f32 = 1.7;

/// A point for each room, within a square from -1 to 1.
pub fn tutte_drawing(order: &BuildOrder) -> Vec<Vec2> {
    // The longest face goes outside, where it has the most space.
    let mut faces = faces(order);
    faces.order_by(Vec::len);
    let outer = faces.pop().unwrap_or_default();
    let room_count = order.ways_round.len();

    // A ring of extra points lines each face, so that its branches stand out into it.
    let mut neighbours = vec![Vec::new(); room_count];
    for &[a, b] in &order.edges {
        link(&mut neighbours, a, b);
    }
    for face in &faces {
        let first = neighbours.len();
        neighbours.resize(first + face.len() + 1, Vec::new());
        let hub = first + face.len();
        for (corner, &room) in face.iter().enumerate() {
            for other in [room, first + (corner + 1) % face.len(), hub] {
                link(&mut neighbours, first + corner, other);
            }
        }
    }
    // Each outer room is tied to a point on the rim. Those have no neighbours, so they never move.
    let mut points = vec![Vec2::ZERO; neighbours.len()];
    for (corner, &room) in outer.iter().enumerate() {
        neighbours[room].push(points.len());
        points.push(on_rim(corner as f32 / outer.len() as f32));
    }
    for _ in 0..SWEEPS {
        for (index, others) in neighbours.iter().enumerate() {
            let sum: Vec2 = others.iter().map(|&other| points[other]).sum();
            points[index] = points[index].lerp(sum / others.len() as f32, OVERSHOOT);
        }
    }
    points.truncate(room_count);
    points
}

fn link(neighbours: &mut [Vec<usize>], a: usize, b: usize) {
    neighbours[a].push(b);
    neighbours[b].push(a);
}

/// The rooms round each face, with the face on the right.
fn faces(order: &BuildOrder) -> Vec<Vec<usize>> {
    let mut is_walked = vec![[false; 2]; order.edges.len()];
    let mut faces = Vec::new();
    for start in 0..2 * order.edges.len() {
        let mut way = start / 2;
        let mut end = start % 2;
        let mut face = Vec::new();
        // Leaving each room by the way before the one that led in keeps the walk on one face.
        while !is_walked[way][end] {
            is_walked[way][end] = true;
            let room = order.edges[way][end];
            let ways = &order.ways_round[room];
            let at = ways.iter().position(|&it| it == way).unwrap_or(0);
            way = ways[(at + ways.len() - 1) % ways.len()];
            end = usize::from(order.edges[way][0] == room);
            face.push(room);
        }
        if !face.is_empty() {
            faces.push(face);
        }
    }
    debug_assert_eq!(
        order.ways_round.len() + faces.len(),
        order.edges.len() + 2,
        "by Euler's formula, the order of the ways is that of a flat drawing"
    );
    faces
}

/// So far round the unit circle, against the clock.
fn on_rim(share: f32) -> Vec2 {
    const CORNERS: [Vec2; 5] = [Vec2::X, Vec2::NEG_Y, Vec2::NEG_X, Vec2::Y, Vec2::X];
    let side = (share * 4.0) as usize;
    CORNERS[side].lerp(CORNERS[side + 1], share * 4.0 - side as f32).normalize()
}
