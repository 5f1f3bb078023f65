//! Which points are neighbours.

use spade::{DelaunayTriangulation, Point2, Triangulation};

use crate::grid::Pos;
use crate::interrupt::checkpoint;

/// The edges of the Delaunay triangulation of distinct points, sorted, the lower index first.
///
/// Where four points lie on one circle either diagonal would do, so neither is returned: the
/// result then depends on the points alone, and not on how the triangulation breaks ties.
pub fn neighbours(points: &[Pos]) -> Vec<(usize, usize)> {
    let vertices = points.iter().map(|point| Point2::new(f64::from(point.x), f64::from(point.y)));
    let triangulation = DelaunayTriangulation::<Point2<f64>>::bulk_load_stable(vertices.collect())
        .expect("cell coordinates are finite and small");
    let mut pairs: Vec<(usize, usize)> = (triangulation.undirected_edges())
        .filter_map(|edge| {
            checkpoint();
            let [a, b] = edge.vertices().map(|vertex| vertex.index());
            let edge = edge.as_directed();
            let is_tie = edge.opposite_vertex().zip(edge.rev().opposite_vertex()).is_some_and(
                |(left, right)| {
                    on_one_circle([a, b, left.index(), right.index()].map(|at| points[at]))
                },
            );
            (!is_tie).then_some((a.min(b), a.max(b)))
        })
        .collect();
    pairs.sort_unstable();
    pairs
}

/// Exact: with coordinates below 2^13 the determinant fits in 64 bits.
fn on_one_circle([a, b, c, origin]: [Pos; 4]) -> bool {
    let [a, b, c] = [a, b, c].map(|point| point - origin);
    let cross = |p: Pos, q: Pos| i64::from(p.x * q.y - p.y * q.x);
    let lifted = |p: Pos| i64::from(p.distance_squared(Pos::default()));
    lifted(a) * cross(b, c) + lifted(b) * cross(c, a) + lifted(c) * cross(a, b) == 0
}
