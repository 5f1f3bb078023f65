//! Random recipes whose templates have sockets.

use std::sync::Arc;

use dungeon_core::Recipe;
use dungeon_core::connect::Connection;
use dungeon_core::flow::{Flow, MissionSettings};
use dungeon_core::grid::{Pos, Size};
use dungeon_core::layout::*;
use dungeon_core::limits::Share;
use dungeon_core::model::Role;
use dungeon_core::passes::features::FeatureRule;
use dungeon_core::passes::props::{Furnishing, PropRule};
use dungeon_core::passes::room_rules::{RoomDoor, RoomRule};
use dungeon_core::passes::user::UserPass;
use dungeon_core::rng::Stream;
use dungeon_core::template::Template;

use crate::recipes::sized;
use crate::socket_sets::room;

/// A rectangle with a door drawn from `letters` on some of its sides.
fn random_room(name: &str, letters: &[u8], rng: &mut Stream) -> Template {
    let size = Size::new(rng.range(5, 10), rng.range(5, 9));
    let mut rows = vec![vec![b'#'; size.width as usize]; size.height as usize];
    for cell in size.interior().cells() {
        rows[cell.y as usize][cell.x as usize] = b'.';
    }
    for side in 0..4 {
        // The first is always a way in.
        let letter = if side == 0 { rng.pick(b"+aAiIR") } else { rng.pick(letters) }.unwrap();
        let width = if rng.below(5) == 0 { 2 } else { 1 };
        let start = rng.range(1, [size.width, size.height][side % 2] - 1 - width);
        for at in start..start + width {
            let cells = [(at, 0), (0, at), (at, size.height - 1), (size.width - 1, at)];
            rows[cells[side].1 as usize][cells[side].0 as usize] = letter;
        }
    }
    let rows: Vec<String> = rows.into_iter().map(|row| String::from_utf8(row).unwrap()).collect();
    room(name, &rows.join("/"))
}

/// Digs and fills a few cells anywhere.
fn restless_pass() -> UserPass {
    UserPass::new(|mut draft| {
        let mut rng = Stream::new(draft.stream);
        for count in 0..60 {
            let cell = Pos::new(rng.range(0, 59), rng.range(0, 49));
            let _ = if count % 10 == 0 { draft.dig(cell)? } else { draft.fill(cell)? };
        }
        Ok(draft)
    })
}

/// Of each five cases two are prefab, then come scatter, BSP and a mission.
pub fn random_recipe(case: i64) -> Recipe {
    let rng = &mut Stream::new(case);
    let mut templates = vec![
        room("hub", "###+###/#.....#/a.....b/#.....#/###+###"),
        room("hub", "##++##/#....#/a....b/a....b/#....#/##+###"),
    ];
    for _ in 0..rng.range(2, 5) {
        let template = random_room("hall", b"####++++aabbABRRiooOe", rng);
        templates.push(Template { min_count: i32::from(rng.below(4) == 0), ..template });
    }
    if rng.coin() {
        templates.push(Template {
            role: Role::Entrance,
            ..room("gate", "##R##/#...#/+...o/#...#/##e##")
        });
    }
    if rng.coin() {
        templates.push(Template { role: Role::Boss, ..random_room("boss", b"######+O", rng) });
    }
    let layout = match case % 5 {
        0 | 1 => {
            let max_corridor_length = rng.pick(&[0, 3, 6]).unwrap();
            let max_rooms = rng.range(12, 30);
            Layout::Prefab(Prefab {
                templates,
                max_corridor_length,
                max_rooms,
                ..Prefab::default()
            })
        }
        2 => {
            let connection = rng.pick(&[Connection::Chain, Connection::SpanningTree]).unwrap();
            Layout::Scatter(Scatter { templates, connection, max_rooms: 18, ..Scatter::default() })
        }
        3 => Layout::Bsp(Bsp { templates, ..Bsp::default() }),
        _ => return random_mission(templates, rng),
    };
    let mut recipe = sized(layout, rng.range(60, 80), rng.range(50, 64));
    recipe.lock_count = rng.pick(&[0, 0, 1, 2]).unwrap();
    recipe.loop_fraction = Share::percent(rng.pick(&[0, 30, 100]).unwrap());
    recipe.min_loops = i32::from(rng.below(4) == 0);
    recipe.shortcut_count = i32::from(case % 5 > 1 && rng.below(4) == 0);
    recipe.corridor_width = 1 + i32::from(rng.below(5) == 0);
    recipe.floor_count = 1 + i32::from(rng.below(6) == 0);
    if rng.below(6) == 0 {
        recipe.wall_thickness = Size::new(2, 2);
    }
    if rng.below(3) == 0 {
        let door = rng.pick(&[RoomDoor::Secret, RoomDoor::Locked]).unwrap();
        recipe.room_rules =
            vec![RoomRule { tag: "vault".into(), door, min_count: 0, ..RoomRule::default() }];
    }
    if rng.below(6) == 0 {
        recipe.passes = vec![restless_pass()];
    }
    furnished(recipe, rng)
}

fn random_mission(mut templates: Vec<Template>, rng: &mut Stream) -> Recipe {
    let flow = Arc::new(
        Flow::of_mission(&MissionSettings { room_count: 14, ..MissionSettings::default() }, &[])
            .unwrap(),
    );
    let mut tags = flow.mission().unwrap().room_tags();
    tags.retain(|tag| !["entrance", "boss"].contains(&&**tag));
    for template in templates.iter_mut().filter(|template| template.role == Role::Any) {
        template.min_count = 0;
        template.tags = tags.clone();
    }
    let layout = FlowLayout { templates, ..FlowLayout::new(flow) };
    furnished(Recipe { max_retries: 3, ..sized(Layout::Flow(layout), 90, 80) }, rng)
}

fn furnished(mut recipe: Recipe, rng: &mut Stream) -> Recipe {
    if rng.coin() {
        recipe.features =
            vec![FeatureRule { min_count: 2, max_count: 3, ..FeatureRule::default() }];
    }
    if rng.coin() {
        let props = vec![PropRule { id: "table".into(), ..PropRule::default() }];
        recipe.furnishings =
            vec![Furnishing { tag: "hall".into(), props, ..Furnishing::default() }];
        recipe.props = vec![PropRule::default()];
    }
    recipe
}
