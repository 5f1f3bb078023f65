//! `min_loops`: what counts as a loop, and that levels have them.

use dungeon_core::{Recipe, generate};

use crate::recipes::*;

fn of_flow(text: &str, min_loops: i32) -> Recipe {
    Recipe { min_loops, ..flow(text, 64) }
}

#[test]
fn a_flow_has_the_loops_of_its_graph() {
    let text = "entrance --- a --- b --- entrance\nb --- c --- a\nc --- boss";
    for seed in 0..4 {
        let level = generate(&of_flow(text, 2), seed).unwrap();
        assert_eq!(level.map.loop_count(level.movement, level.roles.entrance_cell), 2);
    }
    let error = of_flow(text, 3).plan().unwrap_err().to_string();
    assert!(error.starts_with("min_loops is 3, but layout.flow has at most 2"), "{error}");
}
