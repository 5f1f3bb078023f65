//! Which points are neighbours.

use spade::{DelaunayTriangulation, HasPosition, Point2, Triangulation};

use super::few_neighbours;
use crate::grid::Pos;
use crate::interrupt::{checkpoint, checkpoint_at};

struct Vertex {
    at: Pos,
    index: usize,
}

impl HasPosition for Vertex {
    type Scalar = f64;

    /// A million points take seconds to triangulate, and this is all of ours that runs meanwhile.
    fn position(&self) -> Point2<f64> {
        checkpoint_at(self.index + 1);
        Point2::new(self.at.x.into(), self.at.y.into())
    }
}

/// The edges of the Delaunay triangulation of distinct points, sorted, the lower index first.
///
/// Where four points lie on one circle either diagonal would do, so neither is returned: the
/// result then depends on the points alone, and not on how the triangulation breaks ties.
pub fn neighbours(points: &[Pos]) -> Vec<(usize, usize)> {
    few_neighbours::neighbours(points).unwrap_or_else(|| by_triangulation(points))
}

fn by_triangulation(points: &[Pos]) -> Vec<(usize, usize)> {
    let vertices = points.iter().enumerate().map(|(index, &at)| Vertex { at, index });
    let triangulation = DelaunayTriangulation::<Vertex>::bulk_load_stable(vertices.collect())
        .expect("cell coordinates are finite and small");
    let mut pairs: Vec<(usize, usize)> = Vec::with_capacity(3 * points.len());
    for vertex in triangulation.vertices() {
        checkpoint();
        let (from, first) = (vertex.index(), pairs.len());
        for edge in vertex.out_edges().filter(|edge| edge.to().index() > from) {
            let to = edge.to().index();
            let is_tie = edge.opposite_vertex().zip(edge.rev().opposite_vertex()).is_some_and(
                |(left, right)| {
                    on_one_circle([from, to, left.index(), right.index()].map(|at| points[at]))
                },
            );
            pairs.extend((!is_tie).then_some((from, to)));
        }
        pairs[first..].sort_unstable();
    }
    pairs
}

/// Exact: with coordinates below 2^13 the determinant fits in 64 bits.
fn on_one_circle([a, b, c, origin]: [Pos; 4]) -> bool {
    let [a, b, c] = [a, b, c].map(|point| point - origin);
    let cross = |p: Pos, q: Pos| i64::from(p.x * q.y - p.y * q.x);
    let lifted = |p: Pos| i64::from(p.distance_squared(Pos::default()));
    lifted(a) * cross(b, c) + lifted(b) * cross(c, a) + lifted(c) * cross(a, b) == 0
}
