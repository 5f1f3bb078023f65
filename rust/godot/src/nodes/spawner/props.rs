//! The scenes of props: drawn from their tables, turned, and hung.

use dungeon_core::grid::Pos;
use dungeon_core::model::{Orientation, Piece};
use dungeon_core::rng::Seeds;

use super::requests::SpawnRequest;
use crate::result::Level;
use crate::settings::{PropLook, SceneOption};

pub fn requests(level: &Level) -> impl Iterator<Item = SpawnRequest> {
    level.props.iter().flat_map(move |props| {
        let look = level.scenery().look_of(props.source);
        let pieces = props.pieces(&level.map).into_iter();
        pieces.filter_map(move |piece| request(level, look?, piece))
    })
}

fn request(level: &Level, look: &PropLook, piece: Piece) -> Option<SpawnRequest> {
    let Piece { area, facing, .. } = piece;
    let option = draw_option(level, look, area.origin());
    let scene = option.map(|option| option.scene.clone()).or_else(|| look.scene.clone());
    let request = SpawnRequest::new(&scene, &look.id, area.origin())?.facing(facing);
    let hangs = look.hang_height > 0.0;
    Some(SpawnRequest {
        area: if hangs { area.edge(facing.opposite()) } else { area },
        orientation: if look.turns { request.orientation } else { Orientation::default() },
        edge: hangs.then_some(facing.opposite()),
        hang_height: look.hang_height,
        option: option.cloned().map(Box::new),
        ..request
    })
}

/// Each cell has a random stream of its own, so a prop keeps its look when others come or go.
fn draw_option<'a>(level: &Level, look: &'a PropLook, cell: Pos) -> Option<&'a SceneOption> {
    if look.options.is_empty() {
        return None;
    }
    let name = format!("scene of {} at {cell}", look.id);
    let weights = look.options.iter().map(|option| option.chance.weight_on(level.floor_index));
    let index = Seeds::new(level.seed, level.floor_index, 0).pass(&name).weighted(weights)?;
    look.options[index].look.as_ref()
}
