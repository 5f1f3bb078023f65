//! How often plausible settings give no level, and why.
//!
//! `cargo bench -p dungeon_core --bench requirements -- FIRST_CASE COUNT`

use std::collections::BTreeMap;
use std::ops::Range;

use dungeon_core::model::GateWalls;
use dungeon_core::{Error, Recipe};

#[path = "../tests/core/plausible.rs"]
mod plausible;

/// The share of the cases that fail, and what each one's last attempt missed.
fn failures(layout: &str, cases: Range<i64>, gate_walls: GateWalls) -> String {
    let mut causes = BTreeMap::new();
    for number in cases.clone() {
        let (recipe, request) = plausible::case(layout, number);
        let outcome = Recipe { gate_walls, ..recipe }.plan().and_then(|it| it.generate(request));
        let cause = match outcome {
            Ok(_) => continue,
            Err(Error::Unmet { unmet, .. }) => unmet.kind(),
            Err(_) => "refused".into(),
        };
        *causes.entry(cause).or_insert(0) += 1;
    }
    let share = 100.0 * f64::from(causes.values().sum::<i32>()) / cases.count() as f64;
    format!("{share:.1}% {causes:?}")
}

fn main() {
    let given: Vec<i64> = std::env::args().flat_map(|argument| argument.parse()).collect();
    let [first, count] = given.try_into().unwrap_or([0, 400]);
    println!("| Layout | No level | With gates in horizontal walls only |\n| --- | --- | --- |");
    for layout in plausible::LAYOUTS {
        let [both, one] = [GateWalls::ALL, GateWalls::HORIZONTAL]
            .map(|walls| failures(layout, first..first + count, walls));
        println!("| {layout} | {both} | {one} |");
    }
}
