//! The scenes of props: drawn from their tables, turned, and hung.

use dungeon_core::grid::Pos;
use dungeon_core::model::{Orientation, Piece};
use dungeon_core::rng::Seeds;

use super::prop_scenes::PropScenes;
use super::requests::SpawnRequest;
use crate::nodes::cell_space::CellSpace;
use crate::result::Level;
use crate::settings::{PropLook, PropOption};

pub fn requests(
    level: &Level,
    scenes: &PropScenes,
    space: &CellSpace,
) -> impl Iterator<Item = SpawnRequest> {
    level.props.iter().flat_map(move |props| {
        let look = level.scenery().look_of(props.source);
        let pieces = props.pieces(&level.map).into_iter();
        pieces.filter_map(move |piece| request(level, scenes, space.is_3d, look?, piece))
    })
}

fn request(
    level: &Level,
    scenes: &PropScenes,
    is_3d: bool,
    look: &PropLook,
    piece: Piece,
) -> Option<SpawnRequest> {
    let Piece { area, facing, .. } = piece;
    let drawn = match piece.option {
        Some(index) => look.options.get(index),
        None => draw(level, &look.id, &look.options, area.origin()),
    };
    let id = drawn.map(|it| &it.chance.id).filter(|id| !id.is_empty()).unwrap_or(&look.id);
    let own = drawn.and_then(|it| it.look.as_ref());
    let is_listed = own.is_none() && (look.scene.is_none() || *id != look.id);
    let listed = draw(level, id, if is_listed { scenes.variants(id) } else { &[] }, area.origin());
    let option = own.or(listed.and_then(|it| it.look.as_ref()));
    let scene = option.map(|it| it.scene_in(is_3d).clone()).or_else(|| look.scene.clone());
    let request = SpawnRequest::new(&scene, id, area.origin())?.facing(facing);
    let hangs = look.hang_height > 0.0;
    Some(SpawnRequest {
        area: if hangs { area.edge(facing.opposite()) } else { area },
        orientation: if look.turns { request.orientation } else { Orientation::default() },
        edge: hangs.then_some(facing.opposite()),
        hang_height: look.hang_height,
        shift: listed.map(|_| piece.shift),
        option: option.cloned().map(Box::new),
        ..request
    })
}

/// Each cell has a random stream of its own, so a prop keeps its look when others come or go.
fn draw<'a>(level: &Level, id: &str, table: &'a [PropOption], cell: Pos) -> Option<&'a PropOption> {
    if table.len() < 2 {
        return table.first().filter(|option| option.chance.weight_on(level.floor_index) > 0);
    }
    let name = format!("scene of {id} at {cell}");
    let weights = table.iter().map(|option| option.chance.weight_on(level.floor_index));
    let index = Seeds::new(level.seed, level.floor_index, 0).pass(&name).weighted(weights)?;
    Some(&table[index])
}
