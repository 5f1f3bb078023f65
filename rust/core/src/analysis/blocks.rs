//! The blocks of a graph: the largest parts that no single vertex cuts in two.

pub type Edge = [usize; 2];

/// For each vertex, its edges and where they lead.
pub fn neighbours(vertex_count: usize, edges: &[Edge]) -> Vec<Vec<(usize, usize)>> {
    let mut neighbours = vec![Vec::new(); vertex_count];
    for (edge, &[a, b]) in edges.iter().enumerate() {
        neighbours[a].push((edge, b));
        neighbours[b].push((edge, a));
    }
    neighbours
}

/// The edges of each block, by Hopcroft and Tarjan's search. A block of one edge is a bridge.
pub fn blocks(neighbours: &[Vec<(usize, usize)>]) -> Vec<Vec<usize>> {
    let depths = vec![None; neighbours.len()];
    let mut search = BlockSearch { neighbours, depths, open_edges: Vec::new(), blocks: Vec::new() };
    for start in 0..neighbours.len() {
        if search.depths[start].is_none() {
            search.visit(start, None, 0);
        }
    }
    debug_assert!(search.open_edges.is_empty(), "every edge is in a block");
    search.blocks
}

struct BlockSearch<'a> {
    neighbours: &'a [Vec<(usize, usize)>],
    depths: Vec<Option<usize>>,
    /// The edges that have been walked and are in no block yet, as a stack.
    open_edges: Vec<usize>,
    blocks: Vec<Vec<usize>>,
}

impl BlockSearch<'_> {
    /// Returns the least depth that the subtree touches. It recurses, so graphs must be small.
    fn visit(&mut self, vertex: usize, came_by: Option<usize>, depth: usize) -> usize {
        self.depths[vertex] = Some(depth);
        let mut lowest = depth;
        for &(edge, next) in self.neighbours[vertex].iter().filter(|it| Some(it.0) != came_by) {
            match self.depths[next] {
                // An edge back up closes a cycle.
                Some(above) if above < depth => {
                    self.open_edges.push(edge);
                    lowest = lowest.min(above);
                }
                // The same edge from its upper end, which has been counted.
                Some(_) => {}
                None => {
                    let start = self.open_edges.len();
                    self.open_edges.push(edge);
                    let touched = self.visit(next, Some(edge), depth + 1);
                    lowest = lowest.min(touched);
                    // No cycle leads from the subtree past this vertex, so the vertex cuts it off.
                    if touched >= depth {
                        self.blocks.push(self.open_edges.split_off(start));
                    }
                }
            }
        }
        lowest
    }
}
