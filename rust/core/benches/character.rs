//! An accretion level with lakes, bridges, patches, two locks and props, by the map's size.

use dungeon_core::layout::Layout;
use dungeon_core::model::Edition;
use dungeon_core::passes::features::{FeatureRule, Form};
use dungeon_core::passes::props::PropRule;
use dungeon_core::{Recipe, Request};

fn main() {
    divan::main();
}

/// Every size has as many features to a cell as 79 by 29 has.
fn bench_size(bencher: divan::Bencher, width: i32, height: i32) {
    let counted = |count: i32| {
        let count = count * width * height / (79 * 29);
        FeatureRule { min_count: count, max_count: count, ..FeatureRule::default() }
    };
    let grass = FeatureRule { id: "grass".into(), form: Form::Patch, size: 7, ..counted(4) };
    let recipe = Recipe {
        edition: Edition::NEWEST,
        width,
        height,
        layout: Layout::Accretion(Default::default()),
        lock_count: 2,
        features: vec![counted(2), grass],
        props: vec![PropRule::default()],
        ..Recipe::default()
    };
    let (plan, mut seed) = (recipe.plan().expect("the recipe is valid"), 0);
    bencher.bench_local(|| {
        seed += 1;
        plan.generate(Request { seed, ..Request::default() }).expect("the level can be made")
    });
}

#[divan::bench(sample_count = 1000, sample_size = 1)]
fn size_79_by_29(bencher: divan::Bencher) {
    bench_size(bencher, 79, 29);
}

#[divan::bench(args = [128, 256, 512, 1024], sample_count = 9, sample_size = 1)]
fn square(bencher: divan::Bencher, side: i32) {
    bench_size(bencher, side, side);
}
