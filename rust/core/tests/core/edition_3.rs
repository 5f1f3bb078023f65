//! What edition 3 changes, and what the older ones keep.

use dungeon_core::analysis::room_filter::Where;
use dungeon_core::layout::*;
use dungeon_core::model::tags::TagFilter;
use dungeon_core::model::{Edition, Role};
use dungeon_core::passes::features::FeatureRule;
use dungeon_core::passes::props::{Placement, PropRule};
use dungeon_core::passes::room_rules::{RoomDoor, RoomRule};
use dungeon_core::template::Template;
use dungeon_core::{Dungeon, Recipe};

use crate::promises::{assert_promises, assert_shortcuts_save_ten_steps};
use crate::recipes::*;
use crate::together::{FLOW, rule};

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

fn flooded(recipe: &Recipe, tags: &[&str]) -> Recipe {
    let tags = TagFilter::new(tags);
    let lakes = FeatureRule { min_count: 3, max_count: 3, size: 14, tags, ..Default::default() };
    Recipe { features: vec![lakes], ..recipe.clone() }
}

#[test]
fn a_lake_floods_a_shop_only_if_it_asks_for_it() {
    let shop = Recipe {
        room_rules: vec![RoomRule::default()],
        ..sized(Layout::Accretion(Accretion::default()), 64, 44)
    };
    for recipe in [shop, flow("entrance --- a[x3] --- shop --- b[x3] --- boss", 50)] {
        let wet_shops = |tags: &[&str]| {
            let is_wet = |level: &Dungeon| {
                let shop = level.rooms_tagged("shop").next().unwrap();
                level.map.room_cells(shop).any(|cell| !level.map.is_walkable(cell))
            };
            (0..40).map(|seed| level(&flooded(&recipe, tags), seed)).filter(is_wet).count()
        };
        assert_eq!(wet_shops(&[]), 0);
        assert!(wet_shops(&["shop"]) > 20);
    }
}

#[test]
fn a_flow_has_lakes_between_its_rooms() {
    let recipe = Recipe { features: vec![FeatureRule::default()], ..flow(FLOW, 60) };
    let wet = (0..40).filter(|&seed| !level(&recipe, seed).map.feature_cells("water").is_empty());
    let count = wet.count();
    assert!(count >= 36, "{count}");
}

#[test]
fn a_props_minimum_does_not_let_a_lake_change_the_rooms() {
    let wares = PropRule { min_per_level: 70, rooms: Where::DeadEnd, ..PropRule::default() };
    let dry = Recipe { props: vec![wares], ..sized(Layout::Bsp(Bsp::default()), 40, 28) };
    let wet = flooded(&dry, &[]);
    let mut retried = 0;
    for seed in 0..60 {
        let [dry, wet] = [&dry, &wet].map(|recipe| level(recipe, seed));
        assert_eq!(dry.map.rooms, wet.map.rooms, "seed {seed}");
        assert!(wet.prop_cells("crate").len() >= 70);
        retried += dry.retries.min(1);
    }
    assert!(retried > 0, "the minimum is too easy to show anything");
}

#[test]
fn shortcuts_stay_worth_taking_among_lakes() {
    let dry =
        Recipe { shortcut_count: 3, ..sized(Layout::Accretion(Accretion::default()), 64, 44) };
    for seed in 0..30 {
        let level = level(&flooded(&dry, &[]), seed);
        assert_shortcuts_save_ten_steps(&level);
        assert!(!level.map.feature_cells("water").is_empty());
    }
}

#[test]
fn rooms_of_a_cave_lie_wholly_on_one_side_of_each_door() {
    let recipe = Recipe {
        corridor_width: 2,
        lock_count: 1,
        room_rules: vec![
            rule("vault", Where::Any, RoomDoor::Locked),
            rule("hoard", Where::Any, RoomDoor::Secret),
        ],
        ..sized(Layout::Cave(Cave::default()), 60, 40)
    };
    for seed in 0..40 {
        assert_promises(&level(&recipe, seed), &recipe);
    }
}

#[test]
fn the_boss_never_gets_a_treasure_room() {
    let treasure = Template { role: Role::Treasure, ..template(BOX) };
    let with = |first: Template| {
        let templates = vec![first, treasure.clone()];
        let prefab = Prefab { templates, max_corridor_length: 0, ..Prefab::default() };
        sized(Layout::Prefab(prefab), 70, 70)
    };
    for seed in 0..100 {
        let level = level(&with(template(BOX)), seed);
        assert!(level.rooms_tagged("treasure").all(|room| room != level.roles.boss_room));
    }
    let message = error(with(Template { role: Role::Entrance, ..template(BOX) }));
    assert!(message.starts_with("layout left only a treasure room"), "{message}");
}

#[test]
fn the_entrance_and_the_boss_keep_out_of_a_shop() {
    let shop = Template { tags: vec!["shop".into()], weight: 1, ..template(BOX) };
    let templates = vec![Template { weight: 4, ..template(BOX) }, shop.clone()];
    let with = |templates| sized(Layout::Prefab(Prefab { templates, ..Prefab::default() }), 70, 70);
    for boss_lair in [false, true] {
        let recipe = Recipe { boss_lair, ..with(templates.clone()) };
        let mut shops = 0;
        for seed in 0..100 {
            let level = level(&recipe, seed);
            for room in level.rooms_tagged("shop") {
                assert_ne!(room, level.roles.entrance_room, "seed {seed}");
                assert_ne!(room, level.roles.boss_room, "seed {seed}");
                shops += 1;
            }
        }
        assert!(shops > 100, "{shops} shops show nothing");
    }

    // Where every room has a tag, it changes nothing.
    for seed in 0..20 {
        let tagged = level(&with(vec![shop.clone()]), seed);
        let plain = level(&with(vec![Template { tags: Vec::new(), ..shop.clone() }]), seed);
        assert_eq!(tagged.roles.boss_cell, plain.roles.boss_cell);
    }
}
