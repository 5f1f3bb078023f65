//! Makes a level of whatever the passes have left.

use super::draft::PassDraft;
use crate::analysis::reach::Reach;
use crate::analysis::regions::Regions;
use crate::connect::corridor::Digger;
use crate::connect::repair;
use crate::grid::{CellSet, Pos};
use crate::model::{Footing, LinkKind, Map, Marker, Movement, StepKind};
use crate::rng::Stream;

/// With a `digger`, all floor that the player's body fits on is joined. A corridor that crosses a
/// feature takes its place.
pub fn mend(draft: PassDraft, digger: Option<Digger>, rng: &mut Stream) -> Map {
    let PassDraft { mut map, movement, dividers, features, markers, .. } = draft;
    let size = map.size();
    map.recorder.record(&map.floor, StepKind::Carve, &[], || "Your own passes".into());
    // The steps in between would show blocking features as rock, so they are not recorded.
    let recorder = std::mem::take(&mut map.recorder);

    // Until they are laid, features that block pass for rock.
    let blocking = features.iter().filter(|(_, feature)| feature.footing == Footing::Blocked);
    let blocked = CellSet::from_cells(size, blocking.map(|(&index, _)| size.pos(index)));
    map.floor = map.floor.without(&blocked);
    settle_anchors(&mut map, movement);
    if let Some(mut digger) = digger {
        // No new corridor may lead round a gate, so the dividers are sealed meanwhile.
        let walls = map.sealed.clone();
        if let Some(dividers) = dividers {
            map.sealed = Some(walls.iter().fold(dividers, CellSet::with));
        }
        let waypoints = roomless_islands(&map, movement);
        repair::join_islands(&mut map, &waypoints, movement, &mut digger, LinkKind::Repair, rng);
        map.sealed = walls;
        fill_pockets(&mut map, movement);
    }
    let crossed = blocked.clone().within(&map.floor);
    let open = map.floor.clone();
    map.floor = map.floor.with(&blocked);
    // Only now do rooms lose the cells that were filled.
    let rooms = (0..map.rooms.len()).flat_map(|room| map.room_cells(room));
    let filled: Vec<Pos> = rooms.filter(|&cell| !map.floor.contains(cell)).collect();
    map.fill(&filled);

    for (index, ids) in markers {
        if open.get(index) {
            map.markers.extend(ids.into_iter().map(|id| Marker { id, cell: size.pos(index) }));
        }
    }
    for (index, feature) in features {
        if map.floor.get(index) && !crossed.get(index) {
            map.markers.push(Marker { id: feature.id, cell: size.pos(index) });
        }
    }
    map.recorder = recorder;
    map.recorder.record(&map.floor, StepKind::Repair, &[], || "Repair after the passes".into());
    map
}

/// A room that has no place left for the player's body gets one back.
fn settle_anchors(map: &mut Map, movement: Movement) {
    let standable = movement.standable(map.floor.clone());
    for room in 0..map.rooms.len() {
        let anchor = map.rooms[room].anchor;
        if standable.contains(anchor) {
            continue;
        }
        let places = map.room_cells(room).filter(|&cell| standable.contains(cell));
        match places.min_by_key(|cell| cell.distance_squared(anchor)) {
            Some(place) => map.rooms[room].anchor = place,
            None => map.dig(movement.body(anchor)),
        }
    }
}

/// A cell of each island that holds no anchor.
fn roomless_islands(map: &Map, movement: Movement) -> Vec<Pos> {
    let alcoves = CellSet::from_cells(map.size(), map.alcove_cells());
    let standable = movement.standable(map.floor.clone()).without(&alcoves);
    Regions::new(&standable, movement.joins_corners()).firsts_without(&standable, map.anchors())
}

/// Those that are too small for the player, or that no corridor could reach.
fn fill_pockets(map: &mut Map, movement: Movement) {
    let mut reach = Reach::new(map.floor.clone(), movement.of_a_point());
    for room in &map.rooms {
        reach.spread(room.anchor, |_| ());
    }
    let of_templates = map.templates.iter().flat_map(|it| it.cells().chain(it.passage_cells()));
    let kept = CellSet::from_cells(map.size(), of_templates).within(&map.floor);
    map.floor = reach.reached.with(&kept);
}
