//! A flow's charts as the Flow tab reads them.

use dungeon_core::flow::{Chart, ChartLink, ChartRoom};
use dungeon_core::model::KeyKind;
use godot::prelude::*;

use crate::convert::texts;

pub fn describe(chart: &Chart) -> VarDictionary {
    let rooms: Array<VarDictionary> =
        chart.rooms.iter().map(|it| describe_room(it, chart)).collect();
    let links: Array<VarDictionary> =
        chart.links.iter().map(|it| describe_link(it, chart)).collect();
    vdict! { "line" => chart.place.line as i64, "rooms" => &rooms, "links" => &links }
}

fn describe_room(room: &ChartRoom, chart: &Chart) -> VarDictionary {
    let keys: Array<VarDictionary> =
        room.keys_and_switches().map(|(name, _)| describe_key(name, name, chart)).collect();
    vdict! {
        "name" => &*room.name,
        "line" => room.place.line as i64,
        "column" => room.place.column as i64,
        "details" => &texts(room.details_without_keys()),
        "keys" => &keys,
        "is_run" => room.run.is_some_and(|(_, max)| max > 1),
    }
}

fn describe_link(link: &ChartLink, chart: &Chart) -> VarDictionary {
    let conditions = link.style.conditions.iter();
    let conditions: Array<VarDictionary> =
        conditions.map(|it| describe_key(&it.to_string(), &it.name, chart)).collect();
    vdict! {
        "from" => link.from as i64,
        "to" => link.to as i64,
        "line" => link.place.line as i64,
        "column" => link.place.column as i64,
        "is_one_way" => link.style.is_one_way,
        "is_secret" => link.style.is_secret,
        "conditions" => &conditions,
    }
}

/// A key or a switch, where it lies or where a door asks for it.
fn describe_key(text: &str, name: &str, chart: &Chart) -> VarDictionary {
    let kind = match chart.key_kind(name) {
        KeyKind::Kept => "kept",
        KeyKind::Spent => "spent",
        KeyKind::Switch => "switch",
    };
    vdict! { "text" => text, "name" => name, "kind" => kind }
}
