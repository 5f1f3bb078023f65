//! Moves the points of a drawing until its rooms have space and its ways are short and square. After
//! Bertault, nothing moves so far in one sweep that two ways could cross.

use glam::Vec2;

use crate::analysis::blocks::Edge;

/// However long a way is, it pulls no harder, lest it crush the rooms that it goes round.
const MAX_PULL: f32 = 0.5;
const MAX_STRIDE: f32 = 3.0;

pub struct Springs<'a> {
    pub edges: &'a [Edge],
    pub centres: Vec<Vec2>,
    /// Half of each room's size.
    pub extents: Vec<Vec2>,
    /// The map's interior is from zero to this.
    pub size: Vec2,
    /// The cells between two rooms, and between a room and a way that passes it.
    pub spacing: f32,
    /// Rooms that must end up in a given place.
    pub pins: Vec<(usize, Vec2)>,
    /// The centre and half the size of each area that rooms must leave.
    pub keep_out: Vec<(Vec2, Vec2)>,
}

/// A room may move only so far in one direction, or it would meet a way.
struct MoveLimit {
    room: usize,
    normal: Vec2,
    distance: f32,
}

impl Springs<'_> {
    /// `squareness`, from 0 to 1, is how hard ways are turned to run across or down.
    pub fn sweep(&mut self, squareness: f32) {
        let mut moves = vec![Vec2::ZERO; self.centres.len()];
        let mut limits = Vec::new();
        for &edge in self.edges {
            self.pull_together(edge, squareness, &mut moves);
            self.clear_the_way(edge, &mut moves, &mut limits);
        }
        self.push_apart(&mut moves);
        self.push_out_of_areas(&mut moves);
        // A pin outweighs the other forces, but still moves its room in steps that cross no way.
        for &(room, place) in &self.pins {
            moves[room] = moves[room] * 0.1 + (place - self.centres[room]) * 0.5;
        }
        // Rooms that stick out of the map are drawn back in.
        for ((&centre, &extent), stride) in self.centres.iter().zip(&self.extents).zip(&mut moves) {
            let inside = centre.min(self.size - extent - 2.0).max(extent + 2.0);
            *stride = (*stride + (inside - centre) * 0.5).clamp_length_max(MAX_STRIDE);
        }
        // Sliding along one limit may lead into another. Stopping short never does.
        for &MoveLimit { room, normal, distance } in &limits {
            let excess = (moves[room].dot(normal) - distance).max(0.0);
            moves[room] = (moves[room] - normal * excess).clamp_length_max(MAX_STRIDE);
        }
        for &MoveLimit { room, normal, distance } in &limits {
            let advance = moves[room].dot(normal);
            if advance > distance {
                moves[room] *= distance / advance;
            }
        }
        for (centre, stride) in self.centres.iter_mut().zip(moves) {
            *centre += stride;
        }
    }

    fn pull_together(&self, [a, b]: Edge, squareness: f32, moves: &mut [Vec2]) {
        let apart = self.centres[b] - self.centres[a];
        let gaps = apart.abs() - self.extents[a] - self.extents[b];
        let pull = ((gaps.max_element() - self.spacing) * 0.1).clamp(0.0, MAX_PULL);
        // Pulling along the shorter gap too brings the rooms abreast, for a straight corridor.
        let aside = if gaps.x > gaps.y { Vec2::Y } else { Vec2::X };
        let turn = ((gaps.min_element() + 2.0 * self.spacing) * 0.2).clamp(0.0, MAX_PULL);
        let force = apart.normalize_or_zero() * pull + aside * apart.signum() * turn * squareness;
        moves[a] += force;
        moves[b] -= force;
    }

    /// Pushes a way and the rooms near it apart.
    fn clear_the_way(&self, [a, b]: Edge, moves: &mut [Vec2], limits: &mut Vec<MoveLimit>) {
        let start = self.centres[a];
        let end = self.centres[b];
        let middle = (start + end) * 0.5;
        let line = end - start;
        let reach = line.abs() * 0.5 + self.spacing.max(2.0 * MAX_STRIDE);
        for (room, (&centre, &extent)) in self.centres.iter().zip(&self.extents).enumerate() {
            if (centre - middle).abs().cmpgt(reach + extent).any() || room == a || room == b {
                continue;
            }
            // How far along the way its nearest point lies.
            let share =
                ((centre - start).dot(line) / line.length_squared().max(1e-6)).clamp(0.0, 1.0);
            let away = centre - start - line * share;
            let (normal, distance) = away.normalize_and_length();
            // Room and way may each cover less than half of the distance, so they cannot meet.
            let allowed = distance * 0.45;
            if allowed < MAX_STRIDE {
                for (room, normal) in [(room, -normal), (a, normal), (b, normal)] {
                    limits.push(MoveLimit { room, normal, distance: allowed });
                }
            }
            let depth = normal.abs().dot(extent) + self.spacing - distance;
            let force = normal * depth.max(0.0) * 0.5;
            moves[room] += force;
            moves[a] -= force * (1.0 - share);
            moves[b] -= force * share;
        }
    }

    /// Each room leaves by the nearest side that has space for it beyond.
    fn push_out_of_areas(&self, moves: &mut [Vec2]) {
        for &(middle, half) in &self.keep_out {
            for ((&centre, &extent), stride) in
                self.centres.iter().zip(&self.extents).zip(&mut *moves)
            {
                let reach = half + extent + self.spacing * 0.5;
                if (centre - middle).abs().cmpge(reach).any() {
                    continue;
                }
                let sides = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
                let ways = sides.map(|side| (middle + side * reach - centre) * side.abs());
                let is_on_map = |way: &Vec2| {
                    let place = centre + *way;
                    place.cmpge(extent).all() && place.cmple(self.size - extent).all()
                };
                let ways = ways.into_iter().filter(is_on_map);
                *stride += ways.min_by_key(|way| way.length_squared() as i32).unwrap_or_default();
            }
        }
    }

    fn push_apart(&self, moves: &mut [Vec2]) {
        for a in 0..self.centres.len() {
            for b in 0..a {
                let apart = self.centres[b] - self.centres[a];
                let depths = self.extents[a] + self.extents[b] + self.spacing - apart.abs();
                if depths.min_element() > 0.0 {
                    let force = apart.normalize_or_zero() * depths.min_element() * 0.5;
                    moves[a] -= force;
                    moves[b] += force;
                }
            }
        }
    }
}
