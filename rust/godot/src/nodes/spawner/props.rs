//! The scenes of props: drawn from their tables, turned, and hung.

use dungeon_core::model::{Orientation, Piece};
use dungeon_core::rng::Seeds;

use super::orders::Order;
use crate::result::Level;
use crate::settings::PropLook;

pub fn orders(level: &Level) -> impl Iterator<Item = Order> {
    level.scenery().props.iter().flat_map(move |look| {
        level.prop_pieces(&look.id).into_iter().filter_map(move |piece| order(level, look, piece))
    })
}

fn order(level: &Level, look: &PropLook, Piece { area, facing }: Piece) -> Option<Order> {
    let draw = || {
        let name = format!("scene of {} at {}", look.id, area.origin());
        let weights = look.options.iter().map(|option| option.weight_on(level.floor_index));
        Seeds::new(level.seed, level.floor_index, 0).pass(&name).weighted(weights)
    };
    let option = (!look.options.is_empty()).then(draw).flatten().map(|index| &look.options[index]);
    let scene = option.map(|option| option.scene.clone()).or_else(|| look.scene.clone());
    let order = Order::new(&scene, &look.id, area.origin())?.facing(facing);
    let hangs = look.hang_height > 0.0;
    Some(Order {
        area: if hangs { area.edge(facing.opposite()) } else { area },
        orientation: if look.turns { order.orientation } else { Orientation::default() },
        edge: hangs.then_some(facing.opposite()),
        hang_height: look.hang_height,
        option: option.cloned().map(Box::new),
        ..order
    })
}
