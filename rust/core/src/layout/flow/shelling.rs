//! The order in which a block's cycles are built: one face first, then face by face round it. What
//! each adds is an ear, a row of new rooms between two that stand.

use crate::analysis::planar::{Dart, Face};
use crate::rng::Stream;

pub struct Ear {
    /// It starts with the new darts.
    pub face: Face,
    /// How many of its darts are new.
    pub length: usize,
    /// The rooms whose branches lie within the face, and are built before it closes.
    pub inner_branches: Vec<usize>,
}

pub struct Shelling {
    pub outer: Face,
    pub ears: Vec<Ear>,
}

impl Shelling {
    /// `entry` stands already, and so lies outside. `branches` counts the rooms that hang on each.
    pub fn new(
        mut faces: Vec<Face>,
        entry: Option<usize>,
        branches: &[usize],
        rng: &mut Stream,
    ) -> Option<Self> {
        // The outside has the most space, so the face with the most rooms and branches goes there.
        let weight = |face: &Face| face.iter().map(|dart| 1 + branches[dart.from]).sum::<usize>();
        let candidates = faces_at(&faces, entry).into_iter();
        let outer = candidates.max_by_key(|&face| weight(&faces[face]) + rng.below(4))?;
        let outer = faces.swap_remove(outer);
        let entry = match entry {
            Some(room) => room,
            None => rng.pick(&outer)?.from,
        };

        // The first ear is a whole face, from the entry round to the entry.
        let mut first = faces.swap_remove(rng.pick(&faces_at(&faces, Some(entry)))?);
        let start = first.iter().position(|dart| dart.from == entry)?;
        first.rotate_left(start);
        let mut ears = vec![Ear { length: first.len(), face: first, inner_branches: Vec::new() }];
        while !faces.is_empty() {
            let built: Vec<Dart> = ears.iter().flat_map(Ear::darts).copied().collect();
            let options = faces.iter().enumerate();
            let options = options.filter_map(|(index, face)| Some((index, Ear::on(&built, face)?)));
            // An ear that is short of rooms only gets shorter of them by waiting.
            let (index, ear) = options.min_by_key(|(_, ear)| ear.slack(branches))?;
            faces.swap_remove(index);
            ears.push(ear);
        }
        let mut shelling = Self { outer, ears };
        shelling.place_inner_branches(branches);
        Some(shelling)
    }

    /// How much its corridors would have to stretch.
    pub fn tension(&self, branches: &[usize]) -> i32 {
        let strain =
            |ear: &Ear| (1 - ear.slack(branches)).max(0).pow(2) + ear.inner_branches.len() as i32;
        self.ears.iter().map(strain).sum()
    }

    /// A room's ways clockwise, from the corner that its branches take.
    pub fn ways_round(&self, room: usize) -> Vec<usize> {
        let home = self.ears.iter().find(|ear| ear.inner_branches.contains(&room));
        let faces = home.map(|ear| &ear.face).into_iter().chain([&self.outer]);
        let faces = faces.chain(self.ears.iter().map(|ear| &ear.face));
        let corners: Vec<Corner> = faces.filter_map(|face| Corner::of(face, room)).collect();
        let Some(first) = corners.first() else { return Vec::new() };
        // A face comes in by the way that lies clockwise from the one by which it leaves.
        let mut ways = vec![first.way_in];
        while let Some(next) = corners.iter().find(|it| Some(&it.way_out) == ways.last())
            && next.way_in != first.way_in
        {
            debug_assert!(!ways.contains(&next.way_in), "a room's corners form one ring");
            ways.push(next.way_in);
        }
        ways
    }

    /// A room that is not on the outside has its branches in the face with the most slack.
    fn place_inner_branches(&mut self, branches: &[usize]) {
        for room in (0..branches.len()).filter(|&room| branches[room] > 0) {
            let touches = |face: &Face| face.iter().any(|dart| dart.from == room);
            // The first ear that touches the room is the one that builds it.
            let later = self.ears.iter_mut().filter(|ear| touches(&ear.face)).skip(1);
            if let Some(home) = later.max_by_key(|ear| ear.slack(branches))
                && !touches(&self.outer)
            {
                home.inner_branches.push(room);
            }
        }
    }
}

/// The indices of the faces that touch a room, or of all faces.
fn faces_at(faces: &[Face], room: Option<usize>) -> Vec<usize> {
    let touches = |face: &Face| room.is_none_or(|room| face.iter().any(|dart| dart.from == room));
    (0..faces.len()).filter(|&face| touches(&faces[face])).collect()
}

/// Where the walk round a face passes a room.
struct Corner {
    way_in: usize,
    way_out: usize,
}

impl Corner {
    fn of(face: &Face, room: usize) -> Option<Self> {
        let at = face.iter().position(|dart| dart.to == room)?;
        Some(Self { way_in: face[at].edge, way_out: face[(at + 1) % face.len()].edge })
    }
}

impl Ear {
    /// None unless the face meets what is built along one unbroken row of ways.
    fn on(built: &[Dart], face: &Face) -> Option<Self> {
        let is_built = |dart: &Dart| built.iter().any(|other| other.edge == dart.edge);
        let before = |at: usize| &face[(at + face.len() - 1) % face.len()];
        let start = (0..face.len()).find(|&at| !is_built(&face[at]) && is_built(before(at)))?;
        let mut face = face.clone();
        face.rotate_left(start);
        let length = face.iter().position(is_built)?;
        // If the new row touched a room that stands, it would close two faces at once.
        let leaves_a_new_room = |dart: &Dart| built.iter().all(|other| other.to != dart.from);
        if !face[length..].iter().all(is_built) || !face[1..length].iter().all(leaves_a_new_room) {
            return None;
        }
        Some(Self { face, length, inner_branches: Vec::new() })
    }

    pub fn darts(&self) -> &[Dart] {
        &self.face[..self.length]
    }

    /// How many more ways it has than it must go round.
    fn slack(&self, branches: &[usize]) -> i32 {
        let inside: usize = self.inner_branches.iter().map(|&room| 2 + branches[room]).sum();
        self.length as i32 - (self.face.len() - self.length + inside) as i32
    }
}
