//! Sets of rooms with sockets, for the tests and for a benchmark.

use dungeon_core::model::{Role, Socket, SocketDirection};
use dungeon_core::template::Template;

/// A capital is required. `a`, `b` and `c` are types, `i` and `o` the ways in and out, `e` leads
/// outside, and `R` is a required door with no type.
pub fn sockets() -> Vec<Socket> {
    use SocketDirection::*;
    let mut sockets = Vec::new();
    for (letter, kind, direction) in [
        ('a', "arch", Any),
        ('b', "bars", Any),
        ('c', "cave", Any),
        ('i', "", In),
        ('o', "", Out),
        ('e', "", Outside),
        ('r', "", Any),
    ] {
        for symbol in [letter, letter.to_ascii_uppercase()] {
            let is_required = symbol != letter;
            sockets.push(Socket {
                symbol: symbol.into(),
                kind: kind.into(),
                is_required,
                direction,
            });
        }
    }
    sockets
}

/// Its rows are parted by `/`. It may lie in any way.
pub fn room(name: &str, rows: &str) -> Template {
    Template {
        name: name.into(),
        pattern: rows.replace('/', "\n"),
        sockets: sockets(),
        tags: vec![name.into()],
        rotations: 7,
        allow_mirror: true,
        ..Template::default()
    }
}

/// Three types of door, with required ones, ways in and out, and a gate to the outside.
pub fn keep() -> Vec<Template> {
    vec![
        Template {
            role: Role::Entrance,
            ..room("gate", "###A###/#.....#/a.....a/#.....#/###e###")
        },
        Template {
            role: Role::Boss,
            ..room("throne", &format!("#########/{}####B####", "#.......#/".repeat(6)))
        },
        room("hall", "###a###/#.....#/#.....#/a.....a/#.....#/#.....#/###a###"),
        room("bend", "##a##/#...#/#...a/#...#/#####"),
        room("gallery", "#########/#.......#/A.......A/#.......#/#########"),
        room("guards", "###a###/#.....#/a.....b/#.....#/###a###"),
        room("cells", "###b###/#.....#/b.....b/#.....#/###b###"),
        room("breach", "###a###/#.....#/c.....#/c.....a/#.....#/#######"),
        room("grotto", " ##cc## /##....##/c......c/c......c/##....##/ ##cc## "),
        room("lobby", "##+##/#...#/a...a/#...#/##+##"),
        room("trial", "#######/#.....#/I.....O/#.....#/#######"),
    ]
}

/// Rooms of one, two and four squares of a lattice, which meet wall to wall.
pub fn lattice() -> Vec<Template> {
    vec![
        Template { role: Role::Entrance, ..room("start", "##R##/#...#/R...R/#...#/#####") },
        room("crossing", "##+##/#...#/+...+/#...#/##+##"),
        Template {
            min_count: 3,
            ..room("bridge", "#########/#.......#/R.......R/#.......#/#########")
        },
        room(
            "court",
            &format!("##+######/{0}+.......#/{0}{0}{0}#.......+/{0}######+##", "#.......#/"),
        ),
    ]
}
