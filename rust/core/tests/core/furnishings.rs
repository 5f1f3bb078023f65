//! Furnishings, arrangements, encounters and solid markers.

use std::collections::BTreeSet;

use dungeon_core::grid::{Direction, Pos, Rect, Size};
use dungeon_core::layout::*;
use dungeon_core::limits::FloorRange;
use dungeon_core::model::tags::TagFilter;
use dungeon_core::model::{Piece, Rest};
use dungeon_core::paint::sample_rooms;
use dungeon_core::passes::props::Arrangement::{self, *};
use dungeon_core::passes::props::{EncounterOption, Furnishing, PropRule, Spot};
use dungeon_core::passes::room_rules::RoomRule;
use dungeon_core::rng::Stream;
use dungeon_core::template::Template;
use dungeon_core::{Dungeon, Recipe, Request};

use crate::explorer::from_above;
use crate::properties::config;
use crate::recipes::*;
use crate::solver::{Cells, assert_finishable, body, open_cells, walk};
use crate::together::{assert_sound, random_recipe};

fn rule(id: &str, arrangement: Arrangement, max_per_room: i32) -> PropRule {
    PropRule { id: id.into(), arrangement, max_per_room, ..PropRule::default() }
}

fn furnishing(tag: &str, props: Vec<PropRule>) -> Furnishing {
    Furnishing { tag: tag.into(), props, ..Furnishing::default() }
}

/// The small, medium, large and irregular room, each entered from the south.
fn samples(props: Vec<PropRule>) -> Vec<Dungeon> {
    let samples = sample_rooms(&furnishing("test", props), 1).unwrap();
    samples.into_iter().map(|sample| sample.dungeon).collect()
}

fn halls(furnishings: Vec<Furnishing>) -> Recipe {
    let layout = Layout::Bsp(Bsp { room_min: 5, ..Bsp::default() });
    Recipe { furnishings, lock_count: 1, ..sized(layout, 64, 44) }
}

fn assert_mirrored(level: &Dungeon, id: &str) {
    let bounds = level.map.rooms[0].bounds;
    let middles: Cells = level.prop_pieces(id).iter().map(|piece| piece.middle()).collect();
    let mirrored = middles.iter().map(|it| Pos::new(2 * (bounds.x + bounds.right()) - it.x, it.y));
    assert_eq!(middles, mirrored.collect(), "{id}");
}

#[test]
fn a_throne_faces_the_way_in_from_the_very_middle_of_the_far_wall() {
    let statues = PropRule { symmetric: true, ..rule("statue", FarWall, 2) };
    for level in &samples(vec![rule("throne", FarWall, 1), statues])[..3] {
        let [throne] = level.prop_pieces("throne")[..] else { panic!("one throne") };
        assert_eq!((throne.area.y, throne.facing), (1, Direction::South));
        assert_mirrored(level, "throne");
        assert_eq!(level.prop_cells("statue").len(), 2);
        assert_mirrored(level, "statue");
    }
}

#[test]
fn rows_are_even_and_all_face_one_way() {
    let pews = PropRule { footprint: Size::new(2, 1), symmetric: true, ..rule("pew", Rows, 100) };
    for level in &samples(vec![rule("altar", FarWall, 1), pews])[1..3] {
        let pews = level.prop_pieces("pew");
        let xs = BTreeSet::from_iter(pews.iter().map(|pew| pew.area.x));
        let ys = Vec::from_iter(BTreeSet::from_iter(pews.iter().map(|pew| pew.area.y)));
        assert!(ys.len() >= 2 && pews.len() == xs.len() * ys.len(), "{pews:?}");
        assert!(ys.windows(2).all(|pair| pair[1] - pair[0] == 2));
        assert!(pews.iter().all(|pew| pew.facing == Direction::North));
        assert_mirrored(level, "pew");
    }
}

#[test]
fn chairs_face_their_table_and_candles_lie_on_it() {
    let near = |rule: PropRule| PropRule { near_id: "table".into(), solid: false, ..rule };
    let table = PropRule { footprint: Size::new(2, 1), ..rule("table", Center, 3) };
    let candles = PropRule { min_per_room: 2, ..rule("candle", On, 2) };
    for level in samples(vec![table, near(rule("chair", Around, 20)), near(candles)]) {
        let tables: Cells = level.solid_cells().collect();
        let chairs = level.prop_pieces("chair");
        assert!(chairs.len() >= 4);
        assert!(chairs.iter().all(|chair| chair.front().cells().all(|it| tables.contains(&it))));
        let candles = level.prop_pieces("candle");
        assert!(candles.len() == 2 && candles[0].middle() != candles[1].middle());
        assert!(candles.iter().all(|candle| tables.contains(&candle.area.origin())));
        assert!(level.map.is_walkable(level.map.rooms[0].anchor));
    }
}

#[test]
fn things_of_the_walls_have_their_backs_to_them() {
    let torches = PropRule { solid: false, ..rule("torch", BesideDoors, 2) };
    let webs = PropRule { solid: false, ..rule("web", Corners, 2) };
    for level in samples(vec![torches, webs, rule("shelf", AlongWalls, 100)]) {
        let is_wall =
            |piece: Piece, side: Direction| level.walls.contains(piece.area.origin().step(side));
        let door = level.doors()[0].cells[0];
        assert_eq!(level.prop_cells("torch"), [-1, 1].map(|x| door + Pos::new(x, -1)));
        assert_eq!(level.prop_cells("web").len(), 2);
        for web in level.prop_pieces("web") {
            let Rest::Corner(side) = web.rest else { panic!("{web:?}") };
            assert!(is_wall(web, side) && is_wall(web, web.facing.opposite()));
        }
        let shelves = level.prop_pieces("shelf");
        assert!(shelves.len() >= 6);
        assert!(shelves.iter().all(|&shelf| is_wall(shelf, shelf.facing.opposite())));
    }
}

#[test]
fn art_that_cannot_turn_keeps_its_footprint_and_the_north_wall() {
    let upright = |rule| PropRule { turns: false, footprint: Size::new(2, 1), ..rule };
    let shelves = PropRule { spot: Spot::UnderAWall, ..upright(rule("shelf", AlongWalls, 9)) };
    let props =
        vec![upright(rule("altar", FarWall, 1)), shelves, upright(rule("table", Center, 1))];
    let level = level(&halls(vec![furnishing("hall", props)]), 1);
    for id in ["altar", "shelf", "table"] {
        let pieces = level.prop_pieces(id);
        assert!(pieces.len() > 3 && pieces.iter().all(|it| it.area.width >= 2));
        assert!(id == "table" || pieces.iter().all(|it| it.facing == Direction::South));
    }
}

#[test]
fn a_room_gets_the_furnishing_of_its_tag_and_neighbours_differ() {
    let plain = |tag| furnishing(tag, vec![rule("barrel", Corners, 2)]);
    let mut furnishings = Vec::from(["a", "b", "c", "d", "e", "f"].map(plain));
    furnishings.push(Furnishing { weight: 0, ..plain("shop") });
    furnishings.push(Furnishing { tags: TagFilter::new(["boss"]), ..plain("throne") });
    let huge = PropRule { min_per_room: 500, ..rule("column", Rows, 500) };
    furnishings.push(furnishing("never", vec![rule("rubble", Scattered, 2), huge]));
    let recipe = Recipe { room_rules: vec![RoomRule::default()], ..halls(furnishings) };
    for seed in 0..20 {
        let level = level(&recipe, seed);
        let furnishing_of = |room: usize| level.map.rooms[room].furnishing;
        assert_eq!(Vec::from_iter(level.rooms_tagged("shop").map(furnishing_of)), [Some(6)]);
        assert_eq!(Vec::from_iter(level.rooms_tagged("throne")), [level.roles.boss_room]);
        assert_eq!(furnishing_of(level.roles.entrance_room), None);
        assert_eq!(level.map.rooms.iter().filter(|room| room.furnishing.is_none()).count(), 1);
        assert!(level.prop_cells("rubble").is_empty());
        assert!(level.map.links.iter().all(|it| furnishing_of(it.from) != furnishing_of(it.to)));
    }
}

#[test]
fn furnishings_are_drawn_by_weight_and_none_gets_far_ahead() {
    let plain = |(tag, weight)| Furnishing { weight, ..furnishing(tag, Vec::new()) };
    let tags = ["a", "b", "c", "d", "e", "f", "g", "h", "rare"];
    let recipe =
        halls(tags.into_iter().zip([10, 10, 10, 10, 10, 10, 10, 10, 2]).map(plain).collect());
    let (mut usual, mut rare) = (0, 0);
    for seed in 0..50 {
        let level = level(&recipe, seed);
        let counts = tags.map(|tag| level.rooms_tagged(tag).count());
        assert!(counts[..8].iter().all(|&count| count.abs_diff(counts[0]) <= 3), "{counts:?}");
        usual += counts[0];
        rare += counts[8];
    }
    assert!((2 * rare..7 * rare).contains(&usual), "{usual} and {rare}");
}

#[test]
fn a_runner_reaches_a_throne_in_an_apse() {
    let runner = PropRule { solid: false, ..rule("runner", Center, 40) };
    let level = &samples(vec![rule("throne", FarWall, 1), runner])[3];
    let throne = level.prop_pieces("throne")[0];
    assert!(level.prop_pieces("runner").iter().any(|it| it.area.overlaps(throne.front())));
}

#[test]
fn scattered_props_keep_out_of_furnished_rooms_unless_they_ask() {
    let crates = PropRule { min_per_room: 1, ..PropRule::default() };
    let count_with = |crates: PropRule| {
        let furnishings = vec![furnishing("hall", vec![rule("barrel", Corners, 2)])];
        let level = level(&Recipe { props: vec![crates], ..halls(furnishings) }, 1);
        let rooms = level.prop_cells("crate").into_iter().map(|cell| level.map.room_at(cell));
        let (inside, corridor): (Vec<_>, Vec<_>) = rooms.partition(Option::is_some);
        (
            inside.iter().flatten().filter(|&&room| level.map.is_furnished(room)).count(),
            corridor.len(),
        )
    };
    assert_eq!(count_with(crates.clone()), (0, 0));
    assert!(count_with(PropRule { in_furnished_rooms: true, ..crates.clone() }).0 > 5);
    assert!(count_with(PropRule { tags: TagFilter::new(["hall"]), ..crates.clone() }).0 > 5);
    let both = PropRule {
        in_corridors: true,
        also_in_rooms: true,
        solid: false,
        max_per_room: 20,
        ..crates
    };
    assert!(matches!(count_with(both.clone()), (0, 1..)));
    assert!(matches!(count_with(PropRule { in_furnished_rooms: true, ..both }), (1.., 1..)));
}

#[test]
fn an_encounter_spends_its_budget_away_from_the_doors() {
    let option = |id: &str, cost| EncounterOption {
        id: id.into(),
        cost,
        weight: 1,
        floors: FloorRange::default(),
    };
    let monsters = PropRule {
        solid: false,
        budget: 4,
        extra_by_progress: 600,
        extra_per_floor: 300,
        min_door_steps: 3,
        options: vec![option("rat", 1), option("ogre", 4)],
        ..rule("monster", Scattered, 0)
    };
    let layout = Layout::Bsp(Bsp { room_min: 7, room_max: 16, ..Bsp::default() });
    let recipe = Recipe { props: vec![monsters], floor_count: 2, ..sized(layout, 80, 60) };
    for (seed, floor_index) in (0..10).zip([0, 1].into_iter().cycle()) {
        let level = floor(&recipe, seed, floor_index);
        assert!(!level.prop_cells("rat").is_empty() && !level.prop_cells("ogre").is_empty());
        for room in (0..level.map.rooms.len()).filter(|&room| room != level.roles.entrance_room) {
            let inside = |id| {
                level.prop_cells(id).into_iter().filter(|&it| level.map.room_at(it) == Some(room))
            };
            let spent = inside("rat").count() + 4 * inside("ogre").count();
            let budget = 4.0 + 6.0 * level.room_progress(room) + 3.0 * floor_index as f64;
            assert!((spent as f64 - budget).abs() < 1.05, "{spent} of {budget}");
            for door in level.room_doors(room).iter().flat_map(|&door| &level.doors()[door].cells) {
                assert!(inside("rat").chain(inside("ogre")).all(|cell| cell.manhattan(*door) >= 3));
            }
        }
    }
}

fn with_template(pattern: &str, props: Vec<PropRule>) -> Recipe {
    let legend = vec![("t".into(), "table".into()), ("x".into(), "spot".into())];
    let room = Template { legend, solid_markers: vec!["table".into()], ..template(pattern) };
    let layout =
        Layout::Prefab(Prefab { templates: vec![room], max_rooms: 8, ..Prefab::default() });
    Recipe { props, lock_count: 1, ..sized(layout, 60, 60) }
}

#[test]
fn a_solid_marker_blocks_and_a_rule_takes_two_of_five_markers() {
    let pattern = "###+###\n#x...x#\n#.ttt.#\n+.ttt.+\n#..x..#\n#x...x#\n###+###";
    let chests = PropRule {
        near_id: "spot".into(),
        min_per_room: 2,
        in_entrance_room: true,
        ..rule("chest", On, 2)
    };
    let mut choices = BTreeSet::new();
    for seed in 0..10 {
        let level = level(&with_template(pattern, vec![chests.clone()]), seed);
        assert!(level.is_playable() && from_above(&level, true).stuck.is_empty());
        assert!(level.map.marker_cells("table").all(|cell| !level.map.is_walkable(cell)));
        assert!(level.main_path().iter().all(|cell| open_cells(&level).contains(cell)));
        for placed in &level.map.templates {
            let mut chests = level.prop_cells("chest");
            chests.retain(|&cell| level.map.room_at(cell) == Some(placed.room));
            assert_eq!(chests.len(), 2);
            assert!(
                chests.iter().all(|&chest| level.map.marker_cells("spot").any(|it| it == chest))
            );
            choices.insert(format!("{:?}", [chests[0] - placed.origin, chests[1] - placed.origin]));
        }
    }
    assert!(choices.len() > 5);
    for barred in
        ["###+###\n#.....#\n#ttttt#\n#.....#\n###+###", "###+###\n#..t..#\n#.....#\n###+###"]
    {
        assert!(error(with_template(barred, Vec::new())).contains("solid_markers bar"));
    }
}

#[test]
fn a_furnishing_says_why_it_does_not_fit() {
    let columns = PropRule { min_per_room: 6, ..rule("column", Rows, 8) };
    let hall = Furnishing { max_area: 100, ..furnishing("hall", vec![columns]) };
    let misfits: Vec<_> = sample_rooms(&hall, 1).unwrap().into_iter().map(|it| it.misfit).collect();
    assert!(misfits[0].as_ref().unwrap().ends_with("of \"column\", and min_per_room is 6."));
    assert_eq!(misfits[2].as_deref(), Some("It has 132 cells, and max_area is 100."));
    assert_eq!(misfits[3], None);
}

#[test]
fn rules_that_cannot_work_are_refused_by_name() {
    let chairs = PropRule { near_id: "table".into(), ..rule("chair", Around, 4) };
    for (props, wanted) in [
        (vec![rule("chair", Around, 4)], "near_id is empty"),
        (vec![chairs, rule("table", Center, 1)], "near_id names a prop that is placed later"),
        (vec![PropRule { min_per_level: 1, ..PropRule::default() }], "min_per_level"),
        (vec![PropRule { budget: 3, ..PropRule::default() }], "budget has nothing to buy"),
    ] {
        let message = error(halls(vec![furnishing("hall", props)]));
        assert!(message.starts_with(&format!("furnishings[0].props[0].{wanted}")), "{message}");
    }
    assert!(
        error(Recipe { furnishings: vec![Furnishing::default()], ..side_view() })
            .starts_with("furnishings")
    );
}

#[test]
fn the_settings_own_rules_can_be_arranged() {
    let fountain = PropRule { min_per_level: 1, max_per_level: 1, ..rule("fountain", Center, 1) };
    let candles = PropRule { near_id: "crate".into(), min_per_room: 1, ..rule("candle", On, 1) };
    let recipe =
        Recipe { props: vec![candles, PropRule::default(), fountain], ..halls(Vec::new()) };
    for seed in 0..20 {
        let level = level(&recipe, seed);
        assert_finishable(&level);
        assert_eq!(level.prop_cells("fountain").len(), 1);
        let candles = level.prop_cells("candle");
        assert!(
            candles.len() > 3 && candles.iter().all(|it| level.prop_cells("crate").contains(it))
        );
    }
}

fn random_rule(index: usize, rng: &mut Stream) -> PropRule {
    let all =
        [Scattered, Center, Rows, AlongWalls, Corners, FarWall, BesideDoors, Around, On, Cluster];
    let spots = [Spot::Anywhere, Spot::AgainstWall, Spot::InTheOpen, Spot::UnderAWall];
    PropRule {
        near_id: format!("thing {}", rng.below(index + 1)),
        min_per_room: rng.range(0, 4) / 4,
        solid: rng.range(0, 3) > 0,
        symmetric: rng.coin(),
        turns: rng.range(0, 3) > 0,
        spot: spots[rng.below(8).saturating_sub(4)],
        min_spacing: rng.range(0, 5) / 2,
        min_door_steps: rng.range(0, 9) / 3,
        footprint: Size::new(rng.range(2, 6) / 2, rng.range(2, 4) / 2),
        ..rule(&format!("thing {index}"), all[rng.below(all.len())], [1, 2, 6, 200][rng.below(4)])
    }
}

fn assert_furniture_is_sound(level: &Dungeon, bare: &Dungeon, recipe: &Recipe) {
    let outline = |it: &Dungeon| {
        (it.grid(), it.doors().to_vec(), it.locks.clone(), it.roles.clone(), it.retries)
    };
    assert_eq!(outline(level), outline(bare));
    assert_eq!(level.fingerprint()[..17], bare.fingerprint()[..17]);

    let open = open_cells(level);
    let reached = walk(&open, level.movement, level.roles.entrance_cell);
    let touched: Cells = reached.keys().flat_map(|&at| body(level.movement, at)).collect();
    assert!(level.map.anchors().iter().all(|anchor| reached.contains_key(anchor)));
    let mut taken: Cells = level.goal_cells().chain(level.map.doorway_cells()).collect();
    for props in &level.props {
        let rule =
            props.source.furnishing.map(|it| &recipe.furnishings[it].props[props.source.rule]);
        for piece in props
            .pieces(&level.map)
            .iter()
            .filter(|it| !matches!(it.rest, Rest::Flat | Rest::On(_)))
        {
            assert!(piece.area.cells().all(|cell| taken.insert(cell)), "{piece:?} overlaps");
            let Some(rule) = rule.filter(|rule| rule.solid) else { continue };
            let furnishing = &recipe.furnishings[props.source.furnishing.unwrap()];
            let has_seats =
                furnishing.props.iter().any(|it| it.arrangement == Around && it.near_id == rule.id);
            if !has_seats && !matches!(rule.arrangement, Cluster | Around | On) {
                assert!(
                    piece.front().cells().any(|it| touched.contains(&it)),
                    "{piece:?} is out of reach"
                );
            }
        }
    }
    for secret in level.map.gate_cells(|gate| gate.kind.is_secret) {
        assert!(
            Rect::cell(secret)
                .grown(1)
                .cells()
                .all(|cell| level.map.is_walkable(cell) == bare.map.is_walkable(cell))
        );
    }
}

/// `PROPTEST_CASES` gives it more seeds.
#[test]
fn random_furnishings_with_all_other_features_stay_inside_the_guarantee() {
    let layouts = "accretion scatter bsp mixed cave maze spread flow prefab slots given";
    let mut things = 0;
    for (seed, name) in (0..i64::from(config(165).cases)).zip(layouts.split(' ').cycle()) {
        let rng = &mut Stream::new(seed);
        let mut recipe = random_recipe(name, rng);
        let bare = Recipe { props: Vec::new(), furnishings: Vec::new(), ..recipe.clone() };
        for tag in ["first", "hall", "den"] {
            let props = (0..rng.below(7) + 1).map(|index| random_rule(index, rng)).collect();
            // A room rule gives the first tag, and the checks expect its door on every such room.
            let weight = i32::from(tag != "first");
            recipe.furnishings.push(Furnishing { weight, ..furnishing(tag, props) });
        }
        recipe.props.iter_mut().for_each(|rule| rule.in_furnished_rooms = rng.coin());
        recipe.props.push(PropRule {
            id: "own".into(),
            near_id: "table".into(),
            ..random_rule(0, rng)
        });
        let make = |recipe: &Recipe| {
            recipe.clone().plan()?.generate(Request { seed, ..Request::default() })
        };
        let Ok(bare) = make(&bare) else { continue };
        let level = make(&recipe).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        println!("seed {seed}, {name}");
        assert_sound(&level, &recipe);
        assert_furniture_is_sound(&level, &bare, &recipe);
        things += level
            .props
            .iter()
            .filter(|it| it.source.furnishing.is_some())
            .map(|it| it.cells.len())
            .sum::<usize>();
    }
    assert!(things > 5000, "{things}");
}
