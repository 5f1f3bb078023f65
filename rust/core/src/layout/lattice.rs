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
        let node = |at: Pos| if size.interior().contains(at) { Node::Rock } else { Node::Outside };
        Self {
            size,
            nodes: size.rect().cells().map(node).collect(),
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
        self.passages[node] >> way as u8 & 1 == 1
    }

    pub fn ways_from(&self, node: usize) -> impl Iterator<Item = Direction> {
        Direction::ALL.into_iter().filter(move |&way| self.is_open(node, way))
    }

    pub fn way_count(&self, node: usize) -> u32 {
        self.passages[node].count_ones()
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
            if self.is_open(node, way) {
                self.toggle(node, way);
            }
        }
        self.nodes[node] = Node::Rock;
    }

    /// The cells of every passage, with the nodes at its ends.
    pub fn passage_cells(&self) -> impl Iterator<Item = Rect> {
        let open = (0..self.nodes.len()).filter(|&node| self.passages[node] != 0);
        open.flat_map(move |node| {
            let at = self.size.pos(node);
            let ways = [Direction::East, Direction::South]
                .into_iter()
                .filter(move |&way| self.is_open(node, way));
            ways.map(move |way| self.cells_of(Rect::cell(at).union(Rect::cell(at.step(way)))))
        })
    }
}
