//! The coarse grid on which a maze is drawn: nodes as wide as a corridor, one wall apart.

use crate::analysis::branchless::BranchlessList;
use crate::grid::{CellSet, Direction, Pos, Rect, Size};

/// What a node is part of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Node {
    Rock,
    Room,
    Corridor,
    /// The ring round the lattice, which spares every step a bounds check, and the obstacles.
    Outside,
}

/// One bit for each direction.
#[derive(Clone, Copy)]
pub struct Ways(u8);

impl Ways {
    pub fn contains(self, way: Direction) -> bool {
        self.0 >> way as u8 & 1 == 1
    }

    /// Clockwise from the east.
    pub fn as_slice(self) -> &'static [Direction] {
        use Direction::{East as E, North as N, South as S, West as W};
        #[rustfmt::skip]
        const LISTS: [&[Direction]; 16] = [
            &[], &[E], &[S], &[E, S], &[W], &[E, W], &[S, W], &[E, S, W],
            &[N], &[E, N], &[S, N], &[E, S, N], &[W, N], &[E, W, N], &[S, W, N], &[E, S, W, N],
        ];
        LISTS[usize::from(self.0 % 16)]
    }
}

pub struct Lattice {
    /// With the outside ring.
    pub size: Size,
    pub nodes: Vec<Node>,
    /// One bit for each direction in which a passage leaves the node.
    passages: Vec<u8>,
    /// The cells from the start of one node to that of the next.
    pitch: i32,
    wall: i32,
    /// The map cell at which node (0, 0) starts.
    origin: Pos,
}

impl Lattice {
    /// Cells that are left over go half to each side.
    pub fn new(map: Size, corridor_width: i32, wall: i32) -> Self {
        let pitch = corridor_width + wall;
        // The map's outermost ring is rock, and the last node needs no wall of its own after it.
        let usable = |side: i32| side - 2 + wall;
        let size = Size::new(usable(map.width) / pitch + 2, usable(map.height) / pitch + 2);
        // Node 0 is the outside ring, a whole pitch before the first real node.
        let start = |side: i32| 1 + usable(side) % pitch / 2 - pitch;
        let mut nodes = vec![Node::Outside; size.cell_count()];
        for row in size.rows(size.interior()) {
            nodes[row].fill(Node::Rock);
        }
        Self {
            size,
            nodes,
            passages: vec![0; size.cell_count()],
            pitch,
            wall,
            origin: Pos::new(start(map.width), start(map.height)),
        }
    }

    /// Takes out each node that would touch one of these cells, or whose passages would.
    pub fn leave_out(&mut self, cells: &CellSet) {
        let pitch = self.pitch;
        for node in self.size.interior().cells() {
            let own = self.cells_of(Rect::cell(node));
            // An obstacle may be too thin to touch any node, and lie in the wall after one.
            let with_walls = Rect { width: pitch, height: pitch, ..own };
            if cells.touches(if self.wall > 2 { with_walls } else { own }) {
                self.nodes[self.size.index(node)] = Node::Outside;
            }
        }
    }

    /// The map cells of these nodes and of the walls between them.
    pub fn cells_of(&self, nodes: Rect) -> Rect {
        let corner = self.origin + nodes.origin() * self.pitch;
        Rect::new(
            corner.x,
            corner.y,
            nodes.width * self.pitch - self.wall,
            nodes.height * self.pitch - self.wall,
        )
    }

    /// The fewest nodes whose cells hold these.
    pub fn nodes_over(&self, cells: Rect) -> Rect {
        let first = self.node_at(cells.origin());
        // A last cell that lies in a wall needs the node after that wall.
        let last_cell = Pos::new(cells.right() - 1, cells.bottom() - 1);
        let last = self.node_at(last_cell + Pos::new(self.wall, self.wall));
        Rect::cell(first).union(Rect::cell(last)).intersection(self.size.interior())
    }

    /// A wall counts as part of the node before it.
    fn node_at(&self, cell: Pos) -> Pos {
        let offset = cell - self.origin;
        Pos::new(offset.x / self.pitch, offset.y / self.pitch)
    }

    pub fn next(&self, node: usize, way: Direction) -> usize {
        self.size.sides(node)[way as usize]
    }

    pub fn is_open(&self, node: usize, way: Direction) -> bool {
        self.ways_from(node).contains(way)
    }

    pub fn ways_from(&self, node: usize) -> Ways {
        Ways(self.passages[node])
    }

    /// The ways to neighbours of a kind, whether they are open or not.
    pub fn ways_to(&self, node: usize, kind: Node) -> Ways {
        let mut bits = 0;
        for (way, side) in self.size.sides(node).into_iter().enumerate() {
            bits |= u8::from(self.nodes[side] == kind) << way;
        }
        Ways(bits)
    }

    pub fn way_count(&self, node: usize) -> usize {
        self.ways_from(node).as_slice().len()
    }

    /// In the order of their indices.
    pub fn nodes_where(&self, passes: impl Fn(usize) -> bool) -> Vec<u32> {
        // A plain filter makes the `maze` preset take 4% longer.
        let mut nodes = BranchlessList::with_capacity(self.nodes.len());
        for node in 0..self.nodes.len() {
            nodes.push_if(passes(node), node as u32);
        }
        nodes.into_vec()
    }

    /// Whether it has just two passages, at a right angle.
    pub fn is_bend(&self, node: usize) -> bool {
        matches!(self.passages[node], 0b0011 | 0b0110 | 0b1100 | 0b1001)
    }

    /// Opens a passage that is shut, or shuts one that is open.
    pub fn toggle(&mut self, node: usize, way: Direction) {
        let next = self.next(node, way);
        debug_assert!(self.nodes[next] != Node::Outside, "no passage leaves the lattice");
        // Both its ends record a passage, and must agree.
        debug_assert_eq!(self.is_open(node, way), self.is_open(next, way.opposite()));
        self.passages[node] ^= 1 << way as u8;
        self.passages[next] ^= 1 << way.opposite() as u8;
    }

    /// Turns a node back into rock, and shuts its passages from both ends.
    pub fn fill(&mut self, node: usize) {
        for way in Direction::ALL {
            let next = self.next(node, way);
            self.passages[next] &= !(1 << way.opposite() as u8);
        }
        self.passages[node] = 0;
        self.nodes[node] = Node::Rock;
    }

    /// The cells of every passage, with the nodes at its ends.
    pub fn passage_cells(&self) -> impl Iterator<Item = Rect> {
        // Looking east and south meets each passage once.
        [Direction::East, Direction::South].into_iter().flat_map(move |way| {
            let nodes = self.nodes_where(|node| self.is_open(node, way));
            nodes.into_iter().map(move |node| self.cells_of_passage(node as usize, way))
        })
    }

    fn cells_of_passage(&self, node: usize, way: Direction) -> Rect {
        let at = self.size.pos(node);
        self.cells_of(Rect::cell(at).union(Rect::cell(at.step(way))))
    }
}
