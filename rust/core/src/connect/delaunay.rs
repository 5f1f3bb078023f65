//! Which points are neighbours.

use spade::handles::DirectedEdgeHandle;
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
    // The search for few points saves the `bsp` preset 9% of its time, and 24% together with
    // `walk_table.rs`, which serves the same stage.
    if points.len() <= few_neighbours::MAX_POINTS
        && let Some(pairs) = few_neighbours::neighbours(points)
    {
        return pairs;
    }
    by_triangulation(points)
}

fn by_triangulation(points: &[Pos]) -> Vec<(usize, usize)> {
    let vertices = points.iter().enumerate().map(|(index, &at)| Vertex { at, index });
    let triangulation = DelaunayTriangulation::<Vertex>::bulk_load_stable(vertices.collect())
        .expect("cell coordinates are finite and small");
    let mut pairs = Vec::with_capacity(3 * points.len());
    for vertex in triangulation.vertices() {
        checkpoint();
        let from = vertex.index();
        let first_pair = pairs.len();
        for edge in vertex.out_edges() {
            let to = edge.to().index();
            if to > from && !is_tied_diagonal(edge) {
                pairs.push((from, to));
            }
        }
        // The vertices come in order, so sorting the pairs of each sorts them all.
        pairs[first_pair..].sort_unstable();
    }
    pairs
}

/// Whether the corners of the two triangles at this edge lie on one circle.
fn is_tied_diagonal(edge: DirectedEdgeHandle<Vertex, (), (), ()>) -> bool {
    // An edge of the hull has only one triangle.
    let Some(left) = edge.opposite_vertex() else { return false };
    let Some(right) = edge.rev().opposite_vertex() else { return false };
    on_one_circle([edge.from(), edge.to(), left, right].map(|vertex| vertex.data().at))
}

/// The in-circle determinant. It is exact: with coordinates below 2^13 it fits in 64 bits.
fn on_one_circle([a, b, c, origin]: [Pos; 4]) -> bool {
    let [a, b, c] = [a, b, c].map(|point| point - origin);
    let cross = |p: Pos, q: Pos| i64::from(p.cross(q));
    let squared = |p: Pos| i64::from(p.distance_squared(Pos::default()));
    squared(a) * cross(b, c) + squared(b) * cross(c, a) + squared(c) * cross(a, b) == 0
}
