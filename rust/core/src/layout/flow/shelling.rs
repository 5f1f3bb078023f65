//! The order in which a block's cycles are built: one face first, then face by face round it. What
//! each adds is an ear, a row of new rooms between two that stand.

use crate::analysis::planar::{Dart, Face};
use crate::rng::Stream;

pub struct Ear {
    /// It starts with the new darts.
    pub face: Face,
    pub length: usize,
    /// The rooms whose branches lie within the face, and are built before it closes.
    pub tenants: Vec<usize>,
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
        let holding = |faces: &[Face], room: Option<usize>| -> Vec<usize> {
            let holds = |face: &Face| face.iter().any(|dart| room.is_none_or(|it| it == dart.from));
            (0..faces.len()).filter(|&face| holds(&faces[face])).collect()
        };
        let reach = |face: &Face| face.iter().map(|dart| 1 + branches[dart.from]).sum::<usize>();
        let outer = holding(&faces, entry).into_iter();
        let outer = outer.max_by_key(|&face| reach(&faces[face]) + rng.below(4))?;
        let outer = faces.swap_remove(outer);
        let entry = entry.or_else(|| Some(rng.pick(&outer)?.from))?;

        let mut first = faces.swap_remove(rng.pick(&holding(&faces, Some(entry)))?);
        let start = first.iter().position(|dart| dart.from == entry)?;
        first.rotate_left(start);
        let mut ears = vec![Ear { length: first.len(), face: first, tenants: Vec::new() }];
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
        shelling.house_inner_branches(branches);
        Some(shelling)
    }

    /// How much its corridors would have to stretch.
    pub fn tension(&self, branches: &[usize]) -> i32 {
        let strain = |ear: &Ear| (1 - ear.slack(branches)).max(0).pow(2) + ear.tenants.len() as i32;
        self.ears.iter().map(strain).sum()
    }

    /// A room's ways clockwise, from the corner that its branches take.
    pub fn ways_round(&self, room: usize) -> Vec<usize> {
        let corner = |face: &Face| {
            let at = face.iter().position(|dart| dart.to == room)?;
            Some((face[at].edge, face[(at + 1) % face.len()].edge))
        };
        let home = self.ears.iter().find(|ear| ear.tenants.contains(&room));
        let faces = home.map(|ear| &ear.face).into_iter().chain([&self.outer]);
        let corners: Vec<(usize, usize)> =
            faces.chain(self.ears.iter().map(|ear| &ear.face)).filter_map(corner).collect();
        // A face comes in by the way that lies clockwise from the one by which it leaves.
        let first = corners.first().map(|corner| corner.0);
        let next = |&way: &usize| {
            let way = corners.iter().find(|corner| corner.1 == way)?.0;
            (Some(way) != first).then_some(way)
        };
        std::iter::successors(first, next).collect()
    }

    fn house_inner_branches(&mut self, branches: &[usize]) {
        for room in (0..branches.len()).filter(|&room| branches[room] > 0) {
            let touches = |face: &Face| face.iter().any(|dart| dart.from == room);
            // The first ear that touches the room is the one that builds it.
            let later = self.ears.iter_mut().filter(|ear| touches(&ear.face)).skip(1);
            if let Some(home) = later.max_by_key(|ear| ear.slack(branches))
                && !touches(&self.outer)
            {
                home.tenants.push(room);
            }
        }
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
        let is_new = |dart: &Dart| built.iter().all(|other| other.to != dart.from);
        (face[length..].iter().all(is_built) && face[1..length].iter().all(is_new)).then(|| Self {
            face,
            length,
            tenants: Vec::new(),
        })
    }

    pub fn darts(&self) -> &[Dart] {
        &self.face[..self.length]
    }

    /// How many more ways it has than it must go round.
    fn slack(&self, branches: &[usize]) -> i32 {
        let housed: usize = self.tenants.iter().map(|&room| 2 + branches[room]).sum();
        self.length as i32 - (self.face.len() - self.length + housed) as i32
    }
}
