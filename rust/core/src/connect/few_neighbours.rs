//! The Delaunay neighbours of a few points. Its time grows with the square of their number.
//!
//! On each side of a Delaunay edge, the point that sees it under the widest angle makes its triangle.
//! The search goes on from edge to edge over those triangles.

use wide::f64x2;

use crate::grid::Pos;

/// A set of points is one word.
pub const MAX_POINTS: usize = u64::BITS as usize;

/// As [`super::delaunay::neighbours`]. None if the points make no triangle.
pub fn neighbours(points: &[Pos]) -> Option<Vec<(usize, usize)>> {
    debug_assert!(points.len() <= MAX_POINTS);
    // A point and its nearest are always neighbours, which gives the search its first edge.
    let nearest =
        (1..points.len()).min_by_key(|&other| points[0].distance_squared(points[other]))?;
    let mut queue = Vec::with_capacity(4 * points.len());
    queue.push((0, nearest));
    // For each point, a bit for each later one.
    let mut queued = [0_u64; MAX_POINTS];
    let mut joined = [0_u64; MAX_POINTS];
    queued[0] = 1 << nearest;

    let twos: Vec<TwoPoints> = points.chunks(2).map(TwoPoints::new).collect();
    let mut done = 0;
    // No edge is queued twice, so this ends.
    while let Some(&(a, b)) = queue.get(done) {
        done += 1;
        let [left, right] = apexes(&twos, points[a], points[b]);
        // Where the four points lie on one circle the two angles add up to half a turn, so their
        // cotangents cancel. Such an edge is searched from, but left out of the result.
        if left.cotangent + right.cotangent > 0.0 {
            joined[a] |= 1 << b;
        }
        for apex in [left, right].into_iter().filter(|apex| apex.cotangent.is_finite()) {
            for end in [a, b] {
                let low = end.min(apex.point);
                let high = end.max(apex.point);
                if queued[low] >> high & 1 == 0 {
                    queued[low] |= 1 << high;
                    queue.push((low, high));
                }
            }
        }
    }
    if queue.len() == 1 {
        return None;
    }

    // Reading the bits in order sorts the pairs.
    let mut pairs = Vec::with_capacity(queue.len());
    for (from, mut others) in joined.into_iter().enumerate().take(points.len()) {
        while others != 0 {
            pairs.push((from, others.trailing_zeros() as usize));
            others &= others - 1;
        }
    }
    Some(pairs)
}

/// A point in each lane.
struct TwoPoints {
    x: f64x2,
    y: f64x2,
}

impl TwoPoints {
    /// An odd last point fills both lanes. The first lane wins a tie, so its index stays valid.
    fn new(points: &[Pos]) -> Self {
        let first = points[0];
        let last = points[points.len() - 1];
        Self {
            x: f64x2::from([f64::from(first.x), f64::from(last.x)]),
            y: f64x2::from([f64::from(first.y), f64::from(last.y)]),
        }
    }
}

/// The third corner of an edge's triangle.
#[derive(Clone, Copy)]
struct Apex {
    point: usize,
    /// Of the angle under which it sees the edge. Infinite if that side of the edge has no point.
    cotangent: f64,
}

/// The apex on each side of the edge from `a` to `b`. The widest angle has the least cotangent.
fn apexes(points: &[TwoPoints], a: Pos, b: Pos) -> [Apex; 2] {
    let [a_x, a_y, b_x, b_y] = [a.x, a.y, b.x, b.y].map(|it| f64x2::splat(it.into()));
    let none = f64x2::splat(f64::INFINITY);
    let mut indices = f64x2::from([0.0, 1.0]);
    // For each side, each lane's least cotangent so far and the index of its point.
    let mut best = [(none, indices); 2];
    for &TwoPoints { x, y } in points {
        let cross = (a_x - x) * (b_y - y) - (a_y - y) * (b_x - x);
        let dot = (a_x - x) * (b_x - x) + (a_y - y) * (b_y - y);
        // Both are whole numbers below 2^26, so two quotients are equal only if they truly are.
        let cotangent = dot / cross.abs();
        // A point on the edge's own line, such as either end, lies on neither side.
        let sides = [cross.simd_gt(f64x2::ZERO), cross.simd_lt(f64x2::ZERO)];
        for ((least, index), is_on_side) in best.iter_mut().zip(sides) {
            let candidate = is_on_side.select(cotangent, none);
            *index = candidate.simd_lt(*least).select(indices, *index);
            *least = least.fast_min(candidate);
        }
        indices += f64x2::splat(2.0);
    }
    best.map(|(least, index)| {
        let lane = usize::from(least.as_array()[1] < least.as_array()[0]);
        Apex { point: index.as_array()[lane] as usize, cotangent: least.as_array()[lane] }
    })
}
