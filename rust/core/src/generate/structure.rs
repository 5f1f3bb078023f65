//! The stages that carve the map.

use super::draft::Draft;
use super::pinned_rooms;
use super::plan::Plan;
use crate::connect::corridor::Style;
use crate::connect::{self, JoinHints, loops};
use crate::error::{Result, Unmet};
use crate::grid::Size;
use crate::layout::{
    self, Layout, LayoutContext, Obstacles, RoomShapes, pin_storeys, require_storeys,
};
use crate::model::tags::{BOSS, ENTRANCE, TREASURE};
use crate::model::{End, GateWalls, LinkKind, Map, Role};
use crate::passes::user::{self, PassDraft};
use crate::passes::{elevation, template_doors, thick_walls};
use crate::rng::{Seeds, Stream};

pub fn carve_layout(draft: &mut Draft, plan: &Plan) -> Result<(), Unmet> {
    carve_with(Layout::carve, draft, plan)
}

pub fn carve_with(
    carve: impl Fn(&Layout, LayoutContext, &mut Map, &mut Stream) -> Result<JoinHints, Unmet>,
    draft: &mut Draft,
    plan: &Plan,
) -> Result<(), Unmet> {
    let Plan { recipe, basics, .. } = plan;
    let level = &mut draft.level;
    let (layout, templates) = plan.layout_on(level.floor_index);
    let mut pins = draft.stairs.pins(level.movement);
    let given = plan.pins.on_floor(level.floor_index);
    pins.placed.clone_from(&given.placed);
    pins.keep_out.clone_from(&given.keep_out);
    for pin in &given.placed {
        let lanes = pin.shape.outside_doors().map(|door| door.moved(pin.origin).lane().grown(1));
        pins.keep_out.extend(lanes.map(|lane| lane.intersection(basics.size.rect())));
    }
    // A stair in a pinned room needs no other.
    pins.unplaced.retain(|stair| stair.end.and_then(|end| given.placed_as(end)).is_none());
    let with_storeys = plan.stair_rooms.as_ref().map(|rooms| {
        let rooms = rooms.on_floor(level.seed, level.floor_index, draft.unpinned_stairs);
        pin_storeys(rooms, templates, &mut pins)
    });
    let templates = with_storeys.as_ref().unwrap_or(templates);
    let beside_pins = (!pins.placed.is_empty()).then(|| templates.beside_pins(&pins.placed));
    let templates = beside_pins.as_ref().unwrap_or(templates);
    let only_keeps_clear = !layout.capabilities().joins_pins;
    if pins.take_ground() {
        pinned_rooms::reserve(&mut level.map, &pins, only_keeps_clear);
    }

    // Not every design can meet these, so they may draw another.
    let is_choosy = recipe.min_rooms > 1
        || recipe.min_loops > 0
        || recipe.min_boss_steps > 0
        || recipe.floor_count > 1
        || pins.take_ground()
        || templates.has_sockets();
    let design_seeds =
        if is_choosy { draft.seeds } else { Seeds::new(level.seed, level.floor_index, 0) };
    let obstacles = &Obstacles::new(&pins, basics.size, basics.lane());
    let context = LayoutContext {
        basics,
        templates,
        pins: &pins,
        obstacles,
        design_seeds,
        retries: level.retries,
    };
    let rng = &mut draft.layout_rng;
    draft.hints = carve(layout, context, &mut level.map, rng)?;
    if pins.take_ground() && only_keeps_clear {
        pinned_rooms::add_and_join(&mut level.map, &pins, basics, &draft.hints, rng)?;
    }
    pinned_rooms::mark_ends(&mut level.map, &pins);

    if with_storeys.is_some() {
        require_storeys(&mut level.map, &pins, templates)?;
        let may_have_moved = pins.cell_of(End::Entrance).is_some() && pins.placed.is_empty();
        if layout.capabilities().is_only_templates && !draft.stairs.leads_up && may_have_moved {
            // Its first room may have moved onto the lattice.
            draft.stairs.way_in = Some(level.map.rooms[0].anchor);
        }
    }
    let found = level.map.rooms.len();
    if found < recipe.min_rooms as usize {
        return Err(Unmet::Rooms { wanted: recipe.min_rooms, found });
    }
    Ok(())
}

pub fn tag_rooms_of_templates(draft: &mut Draft, plan: &Plan) -> Result<(), Unmet> {
    let (_, templates) = plan.layout_on(draft.level.floor_index);
    let pins = plan.pins.on_floor(draft.level.floor_index);
    let map = &mut draft.level.map;
    for placed in &map.templates {
        let room = &mut map.rooms[placed.room];
        // These two only say which rooms of a flow may take it. A level has one of each.
        let tags = match pins.placed.iter().find(|pin| placed.pin() == Some(pin.index())) {
            Some(pin) => &pin.tags,
            None => &templates.entries[placed.template()].tags,
        };
        for tag in tags.iter().filter(|tag| !["", ENTRANCE, BOSS].contains(&&***tag)) {
            room.add_tag(tag);
        }
        if placed.role() == Role::Treasure {
            room.add_tag(&TREASURE.into());
        }
    }
    Ok(())
}

pub fn repair(draft: &mut Draft, Plan { basics, .. }: &Plan) -> Result<(), Unmet> {
    if let Some(style) = draft.hints.repair_style.filter(|_| basics.repair_islands) {
        connect::repair::join_islands(
            &mut draft.level.map,
            &draft.hints.waypoints,
            basics.movement,
            &mut basics.digger(style),
            LinkKind::Repair,
            &mut draft.layout_rng,
        );
    }
    Ok(())
}

pub fn add_loops(draft: &mut Draft, plan: &Plan) -> Result<(), Unmet> {
    // Where no way may be walled up again, the attempts after the first leave places for gates.
    let spares_places = draft.level.retries > 0
        && plan.basics.options.provides_for_requirements
        && plan.recipe.layout.capabilities().keeps_its_floor;
    // With one kind of wall no lock can be a fence, so every other attempt lets the locks go first.
    let waits_for_locks = spares_places
        && draft.level.retries % 2 == 0
        && plan.basics.lock_count > 0
        && plan.basics.gate_walls != GateWalls::ALL;
    let map = &mut draft.level.map;
    let share = plan.recipe.loop_fraction;
    // A loop between doors at different heights needs space for stairs.
    let cycles_close = |map: &Map| elevation::cycles_close(map, plan.recipe.movement);
    let has_relief = map.templates.iter().any(|placed| placed.has_relief());
    let is_sound: loops::Check = if has_relief { Some(&cycles_close) } else { None };
    // A side view cannot wait for the later loops: its ladders and pits depend on its open doors.
    let at_least = if plan.recipe.movement.is_platformer() { plan.basics.min_loops } else { 0 };
    match draft.hints.loop_style {
        _ if share.is_zero() && at_least == 0 => {}
        Some(style) => {
            let rng = &mut draft.seeds.pass("loops");
            let mut spared = Vec::new();
            if spares_places {
                spared.extend(
                    (0..map.rooms.len()).filter(|&it| map.is_dead_end(it, plan.basics.movement)),
                );
                rng.shuffle(&mut spared);
                // Some lie too near the entrance, or on the way to a key.
                spared.truncate(2 * plan.basics.dead_ends as usize);
            }
            let before = waits_for_locks.then(|| map.clone());
            loops::dig_between_neighbours(
                map,
                share,
                &spared,
                is_sound,
                &mut plan.basics.digger(style),
                rng,
            );
            if let Some(before) = before {
                draft.postponed_loops = map.loop_count(plan.basics.movement, map.rooms[0].anchor);
                *map = before;
            }
        }
        None => loops::open_facing_doors(
            map,
            share,
            at_least as usize,
            is_sound,
            &draft.hints.facing_doors,
        ),
    }
    Ok(())
}

pub fn shape_rooms(draft: &mut Draft, Plan { recipe, .. }: &Plan) -> Result<(), Unmet> {
    let shapes = recipe.layout.shapes_to_sculpt();
    if shapes != RoomShapes::default() {
        let pins = draft.stairs.pins(recipe.movement);
        let rng = &mut draft.seeds.pass("room shapes");
        layout::shape_rooms(&mut draft.level.map, shapes, recipe.movement, &pins, rng);
    }
    Ok(())
}

/// It lends the map to the scripts, and [`mend_after_passes`] takes it back.
pub fn run_user_passes(draft: &mut Draft, plan: &Plan) -> Result<()> {
    let level = &mut draft.level;
    let passes = &plan.recipe.passes;
    if !passes.iter().any(|pass| pass.floors.contains(level.floor_index)) {
        return Ok(());
    }
    let map = std::mem::replace(&mut level.map, Map::new(Size::new(1, 1)));
    let pins = draft.stairs.pins(level.movement);
    let mut lent = PassDraft::new(map, level.movement, &pins, plan.feature_kinds.clone());
    lent.seed = level.seed;
    lent.floor_index = level.floor_index;
    for (index, pass) in passes.iter().enumerate() {
        if pass.floors.contains(level.floor_index) {
            lent.stream = draft.seeds.seed_of(&format!("user pass {index}"));
            lent = (pass.script)(lent)?;
        }
    }
    draft.unmended = Some(Box::new(lent));
    Ok(())
}

pub fn mend_after_passes(draft: &mut Draft, Plan { basics, .. }: &Plan) -> Result<(), Unmet> {
    let Some(lent) = draft.unmended.take() else { return Ok(()) };
    let mut digger = None;
    if basics.repair_islands && !basics.movement.is_platformer() {
        digger = Some(basics.digger(Style::Routed));
        // Corridors may now reach any door of a template.
        draft.hints.loop_style = Some(Style::Shortcut);
    }
    draft.level.map = user::mend(*lent, digger, &mut draft.seeds.pass("mend"));
    Ok(())
}

pub fn finish_template_doors(draft: &mut Draft, Plan { basics, .. }: &Plan) -> Result<(), Unmet> {
    let map = &mut draft.level.map;
    template_doors::finish(map, &draft.hints, basics.corridor_width, basics.movement);
    Ok(())
}

pub fn thicken_walls(draft: &mut Draft, plan: &Plan) -> Result<(), Unmet> {
    let map = &mut draft.level.map;
    if !map.has_thick_walls() {
        return Ok(());
    }
    let may_join_rooms = !plan.recipe.layout.capabilities().has_own_ways;
    thick_walls::dig_thin_ones(map, &plan.feature_kinds, may_join_rooms)
}
