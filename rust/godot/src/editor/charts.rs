//! A flow's charts as the Flow tab reads them.

use dungeon_core::flow::{Chart, ChartLink, ChartRoom};
use godot::prelude::*;

use crate::convert::texts;

pub fn describe(chart: &Chart) -> VarDictionary {
    let rooms: Array<VarDictionary> = chart.rooms.iter().map(describe_room).collect();
    let links: Array<VarDictionary> = chart.links.iter().map(describe_link).collect();
    vdict! { "line" => chart.place.line as i64, "rooms" => &rooms, "links" => &links }
}

fn describe_room(room: &ChartRoom) -> VarDictionary {
    vdict! {
        "name" => &*room.name,
        "line" => room.place.line as i64,
        "column" => room.place.column as i64,
        "details" => &texts(room.details_without_keys()),
        "keys" => &texts(room.keys.iter().map(|(name, _)| name)),
        "is_run" => room.run.is_some_and(|(_, max)| max > 1),
    }
}

fn describe_link(link: &ChartLink) -> VarDictionary {
    let (style, key) = match link.style.conditions.first() {
        Some(condition) => ("locked", &*condition.name),
        None if link.style.is_secret => ("secret", ""),
        None if link.style.is_one_way => ("one_way", ""),
        None => ("open", ""),
    };
    vdict! {
        "from" => link.from as i64,
        "to" => link.to as i64,
        "line" => link.place.line as i64,
        "column" => link.place.column as i64,
        "style" => style,
        "key" => key,
    }
}
