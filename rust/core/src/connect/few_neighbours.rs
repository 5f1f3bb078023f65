//! The Delaunay neighbours of a few points, several times faster than by a triangulation.
//!
//! On each side of an edge, the point that sees it under the widest angle makes its triangle. The
//! search goes on from edge to edge over those triangles.

use std::iter::zip;

use wide::f64x2;

use crate::grid::Pos;

const FEW: usize = u64::BITS as usize;

/// As [`super::delaunay::neighbours`]. None unless there are few points, and not all in a line.
pub fn neighbours(points: &[Pos]) -> Option<Vec<(usize, usize)>> {
    let count = Some(points.len()).filter(|&count| count <= FEW)?;
    let nearest = (1..count).min_by_key(|&other| points[0].distance_squared(points[other]))?;
    // An odd last point fills both lanes. The first lane wins a tie, so its index stays valid.
    let pairs = points.chunks(2).map(|pair| (pair[0], pair[pair.len() - 1]));
    let lanes = |a: i32, b: i32| f64x2::from([f64::from(a), f64::from(b)]);
    let pairs: Vec<_> = pairs.map(|(a, b)| [lanes(a.x, b.x), lanes(a.y, b.y)]).collect();

    // For each point, a bit for each later one.
    let (mut seen, mut joined) = ([0_u64; FEW], [0_u64; FEW]);
    let mut edges = Vec::with_capacity(4 * count);
    edges.push((0, nearest));
    seen[0] = 1 << nearest;
    let mut done = 0;
    // No edge is listed twice.
    while let Some(&(a, b)) = edges.get(done) {
        done += 1;
        let [left, right] = apexes(&pairs, points[a], points[b]);
        // The angles add up to half a turn where the four points lie on one circle.
        joined[a] |= u64::from(left.0 + right.0 > 0.0) << b;
        for (_, apex) in [left, right].into_iter().filter(|it| it.0.is_finite()) {
            for (low, high) in [a, b].map(|end| (end.min(apex), end.max(apex))) {
                edges.extend((seen[low] >> high & 1 == 0).then_some((low, high)));
                seen[low] |= 1 << high;
            }
        }
    }
    let has_a_triangle = edges.len() > 1;
    edges.clear();
    for (from, mut others) in zip(0..count, joined) {
        while others != 0 {
            edges.push((from, others.trailing_zeros() as usize));
            others &= others - 1;
        }
    }
    has_a_triangle.then_some(edges)
}

/// For either side of an edge, the least cotangent of the angle at a point there, and that point.
/// The quotients are of whole numbers below 2^26, so they are equal only if they truly are.
fn apexes(pairs: &[[f64x2; 2]], a: Pos, b: Pos) -> [(f64, usize); 2] {
    let [a_x, a_y, b_x, b_y] = [a.x, a.y, b.x, b.y].map(|it| f64x2::splat(it.into()));
    let (none, mut indices) = (f64x2::splat(f64::INFINITY), f64x2::from([0.0, 1.0]));
    let mut best = [(none, indices); 2];
    for &[x, y] in pairs {
        let cross = (a_x - x) * (b_y - y) - (a_y - y) * (b_x - x);
        let cotangent = ((a_x - x) * (b_x - x) + (a_y - y) * (b_y - y)) / cross.abs();
        let sides = [cross.simd_gt(f64x2::ZERO), cross.simd_lt(f64x2::ZERO)];
        for ((least, index), is_here) in zip(&mut best, sides) {
            let offer = is_here.select(cotangent, none);
            (*index, *least) =
                (offer.simd_lt(*least).select(indices, *index), least.fast_min(offer));
        }
        indices += f64x2::splat(2.0);
    }
    best.map(|(least, index)| {
        let lane = usize::from(least.as_array()[1] < least.as_array()[0]);
        (least.as_array()[lane], index.as_array()[lane] as usize)
    })
}
