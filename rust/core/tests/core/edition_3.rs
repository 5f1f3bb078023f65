//! What edition 3 changes, and what the older ones keep.

use dungeon_core::layout::*;
use dungeon_core::model::Edition;
use dungeon_core::model::tags::TagFilter;
use dungeon_core::passes::props::{Placement, PropRule};
use dungeon_core::template::Template;
use dungeon_core::{Dungeon, Recipe};

use crate::recipes::*;

const BOX: &str = "###+###\n#.....#\n+.....+\n#.....#\n###+###";

fn rooms_with_crates(level: &Dungeon) -> Vec<usize> {
    level.prop_cells("crate").iter().map(|&cell| level.map.room_at(cell).unwrap()).collect()
}

#[test]
fn the_classic_recipe_gives_the_levels_of_edition_1() {
    let newest = Recipe { props: crates(Placement::Anywhere), ..Recipe::default() };
    assert_eq!(newest.edition, Edition(3));
    let first = Recipe { edition: Edition(1), ..newest.clone() };
    for seed in 0..2000 {
        assert_eq!(level(&newest, seed).fingerprint(), level(&first, seed).fingerprint());
    }
}

#[test]
fn with_default_settings_no_key_lies_in_the_entrance_room() {
    for seed in 0..200 {
        let level = level(&Recipe { lock_count: 2, ..Recipe::default() }, seed);
        let entrance = Some(level.roles.entrance_room);
        assert!(level.key_cells().all(|key| level.map.room_at(key) != entrance), "seed {seed}");
    }
}

#[test]
fn the_boss_gets_a_lair_with_locks_or_on_request() {
    let plain = sized(Layout::Bsp(Bsp::default()), 64, 44);
    let lairs = |recipe: &Recipe| {
        let is_lair = |level: &Dungeon| {
            let room = level.roles.boss_room;
            level.map.is_dead_end(room, level.movement)
                && level.map.rooms[room].area > level.map.median_room_area()
        };
        (0..50).map(|seed| level(recipe, seed)).filter(is_lair).count()
    };
    assert!(lairs(&plain) < 40);
    assert_eq!(lairs(&Recipe { boss_lair: true, ..plain.clone() }), 50);
    assert_eq!(lairs(&Recipe { lock_count: 1, ..plain.clone() }), 50);
    for refused in [Recipe { edition: Edition(1), ..plain }, flow("entrance --- boss", 40)] {
        assert!(error(Recipe { boss_lair: true, ..refused }).starts_with("boss_lair is on"));
    }
}

#[test]
fn a_templates_tags_reach_its_room_on_every_layout() {
    let tags = vec!["shop".into(), " dusty  books ".into(), "boss".into()];
    let shop = Template { tags, min_count: 1, max_count: 1, ..template(BOX) };
    let templates = vec![template(BOX), shop];
    let Layout::Flow(chart) = flow("entrance --- shop --- boss", 0).layout else { panic!() };
    let only_shop = Template { tags: templates[1].tags[..2].to_vec(), ..templates[1].clone() };
    for layout in [
        Layout::Scatter(Scatter { templates: templates.clone(), ..Scatter::default() }),
        Layout::Bsp(Bsp { templates: templates.clone(), ..Bsp::default() }),
        Layout::Prefab(Prefab { templates: templates.clone(), ..Prefab::default() }),
        Layout::Slots(Slots { templates, ..Slots::default() }),
        Layout::Flow(FlowLayout { templates: vec![template(BOX), only_shop], ..chart }),
    ] {
        let recipe = sized(layout, 64, 48);
        let newest = level(&recipe, 214);
        let placed = newest.map.templates.iter().find(|it| it.template() == 1).unwrap();
        assert_eq!(Vec::from_iter(newest.rooms_tagged("dusty books")), [placed.room]);
        assert_eq!(Vec::from_iter(newest.rooms_tagged("boss")), [newest.roles.boss_room]);
        let second = level(&Recipe { edition: Edition(2), ..recipe }, 214);
        assert_eq!(second.rooms_tagged("dusty books").count(), 0);
    }
}

#[test]
fn a_filter_takes_any_plain_tag_and_no_negated_one() {
    let with = |edition, tags: &[&str]| {
        let tags = TagFilter::new(tags);
        let rule = PropRule { min_per_room: 1, max_per_room: 1, tags, ..PropRule::default() };
        level(&Recipe { edition, props: vec![rule], ..Recipe::default() }, 214)
    };
    assert_eq!(rooms_with_crates(&with(Edition(3), &[" ! boss"])), [1, 2, 3, 4, 5, 6, 8]);
    let level = with(Edition(3), &["main_path", "!boss"]);
    let on_path = level.rooms_tagged("main_path").filter(|room| ![0, 7].contains(room));
    assert_eq!(rooms_with_crates(&level), Vec::from_iter(on_path));

    // A stored seed keeps its level, and is told why it has no crate.
    let old = with(Edition(2), &["!boss"]);
    assert_eq!(rooms_with_crates(&old), []);
    assert!(old.report.warnings[0].to_string().starts_with("props[0].tags has \"!boss\""));
}
