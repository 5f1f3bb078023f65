//! Random graphs that lie flat, for tests and benchmarks of flows.

use dungeon_core::analysis::planar::is_flat;
use dungeon_core::rng::Stream;

pub type Edges = Vec<[usize; 2]>;

pub fn name(room: usize) -> String {
    match room {
        0 => "entrance".into(),
        1 => "boss".into(),
        _ => format!("r{room}"),
    }
}

pub fn text(edges: &Edges) -> String {
    edges.iter().map(|&[a, b]| format!("{} --- {}\n", name(a), name(b))).collect()
}

/// A random tree, and links between any two rooms for as long as it lies flat. A room has at most
/// four links. With no regard for nearness, these are more tangled than a designer's.
pub fn planar(rooms: usize, cycles: usize, rng: &mut Stream) -> Edges {
    let has_space = |edges: &Edges, room| edges.iter().filter(|it| it.contains(&room)).count() < 4;
    let mut order: Vec<usize> = (0..rooms).collect();
    rng.shuffle(&mut order);
    let mut edges = Edges::new();
    for placed in 1..rooms {
        let open: Vec<usize> =
            order[..placed].iter().copied().filter(|&it| has_space(&edges, it)).collect();
        edges.push([open[rng.below(open.len())], order[placed]]);
    }
    for _ in 0..1000 * cycles {
        if edges.len() == rooms - 1 + cycles {
            break;
        }
        let [a, b] = [rng.below(rooms), rng.below(rooms)];
        let is_new = a != b && !edges.contains(&[a, b]) && !edges.contains(&[b, a]);
        if is_new && has_space(&edges, a) && has_space(&edges, b) {
            edges.push([a, b]);
            if !is_flat(rooms, &edges) {
                edges.pop();
            }
        }
    }
    assert_eq!(edges.len(), rooms - 1 + cycles);
    edges
}
