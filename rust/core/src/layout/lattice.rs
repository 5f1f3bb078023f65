//! The coarse grid on which a maze is drawn: nodes as wide as a corridor, one wall apart.

use crate::grid::{Direction, Pos, Rect, Size};

/// What a node is part of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Node {
    Rock,
    Room,
    Corridor,
    /// The ring round the lattice, which spares every step a bounds check.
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
    pitch: i32,
    wall: i32,
    /// The map cell at which node (0, 0) starts.
    origin: Pos,
}

impl Lattice {
    /// Cells that are left over go half to each side.
    pub fn new(map: Size, corridor_width: i32, wall: i32) -> Self {
        let pitch = corridor_width + wall;
        let size =
            Size::new((map.width - 2 + wall) / pitch + 2, (map.height - 2 + wall) / pitch + 2);
        let start = |side: i32| 1 + (side - 2 + wall) % pitch / 2 - pitch;
        let mut nodes = vec![Node::Outside; size.cell_count()];
        for row in nodes.chunks_mut(size.stride()).take(size.height as usize - 1).skip(1) {
            row[1..size.stride() - 1].fill(Node::Rock);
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
        let node = |x: i32, y: i32| {
            Rect::cell(Pos::new((x - self.origin.x) / self.pitch, (y - self.origin.y) / self.pitch))
        };
        node(cells.x, cells.y)
            .union(node(cells.right() + self.wall - 1, cells.bottom() + self.wall - 1))
            .intersection(self.size.interior())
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
        let sides = self.size.sides(node).into_iter().rev();
        Ways(sides.fold(0, |bits, side| bits << 1 | u8::from(self.nodes[side] == kind)))
    }

    pub fn way_count(&self, node: usize) -> usize {
        self.ways_from(node).as_slice().len()
    }

    /// Every node is listed, and kept only if it passes: there is no branch to mispredict.
    pub fn nodes_where(&self, passes: impl Fn(usize) -> bool) -> Vec<u32> {
        let (mut nodes, mut count) = (vec![0; self.nodes.len()], 0);
        for node in 0..self.nodes.len() {
            nodes[count] = node as u32;
            count += usize::from(passes(node));
        }
        nodes.truncate(count);
        nodes
    }

    pub fn is_bend(&self, node: usize) -> bool {
        matches!(self.passages[node], 0b0011 | 0b0110 | 0b1100 | 0b1001)
    }

    /// Opens a passage that is shut, or shuts one that is open.
    pub fn toggle(&mut self, node: usize, way: Direction) {
        let next = self.next(node, way);
        self.passages[node] ^= 1 << way as u8;
        self.passages[next] ^= 1 << way.opposite() as u8;
    }

    /// Turns a node back into rock.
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
        [Direction::East, Direction::South].into_iter().flat_map(move |way| {
            self.nodes_where(|node| self.is_open(node, way)).into_iter().map(move |node| {
                let at = self.size.pos(node as usize);
                self.cells_of(Rect::cell(at).union(Rect::cell(at.step(way))))
            })
        })
    }
}
