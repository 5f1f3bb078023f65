//! The message for a door that asks for a name which no room has, with a guess at what was meant.

use super::chart::{Chart, ChartLink, Condition, Demand};
use crate::model::KeyKind;
use crate::model::tags::Tag;

pub fn missing_key(chart: &Chart, link: &ChartLink, condition: &Condition) -> String {
    let rooms = chart.names([link.from, link.to]);
    let name = &condition.name;
    if let Some(advice) = guess(chart, name) {
        return format!("no room has a key or switch named \"{name}\"; {advice}");
    }
    match condition.demand {
        Demand::Off => {
            format!("no room has the switch of the door between {rooms}; give one [switch {name}]")
        }
        Demand::On => format!(
            "no room has the key to the lock between {rooms}; give one [key {name}] or \
             [switch {name}], or add it to carried_keys"
        ),
        Demand::Spend => format!(
            "no room has the key to the lock between {rooms}; give one [key {name}], or add it to \
             carried_keys"
        ),
    }
}

/// Advice for a label that holds the name of a key or switch which the chart does have.
fn guess(chart: &Chart, typed: &str) -> Option<String> {
    let in_rooms = chart.rooms.iter().flat_map(|room| room.keys_and_switches()).map(|it| &it.0);
    let words = spaced_words(typed);
    let mut meant: Vec<&Tag> = Vec::new();
    for name in in_rooms.chain(&chart.carried_keys) {
        // The name is right, and its room is one that some seeds go without.
        if &**name == typed {
            return None;
        }
        if words.contains(&spaced_words(name)) && !meant.contains(&name) {
            meant.push(name);
        }
    }
    Some(match meant[..] {
        [] => return None,
        [name] if words == spaced_words(name) => {
            format!("write \"{name}\" as it is spelt elsewhere")
        }
        [name] if chart.key_kind(name) == KeyKind::Switch => {
            format!("write |{name}| for a door that is open while it is on, or |!{name}| while off")
        }
        [name] => format!(
            "write |{name}| for a door that needs that key, or |spend {name}| for one that uses one up"
        ),
        [first, second, ..] if words.contains(" or ") || typed.contains(['/', '|']) => format!(
            "a door needs all that it names, so write one link for \"{first}\" and another for \"{second}\""
        ),
        [first, second, ..] => {
            format!("put commas between the things that a door needs, as in ---|{first}, {second}|")
        }
    })
}

/// In small letters, with a space round each word, so that `contains` finds only whole words.
fn spaced_words(text: &str) -> String {
    let text = text.to_lowercase();
    let words = text.split(|it: char| it.is_whitespace() || it.is_ascii_punctuation());
    format!(" {} ", words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "))
}
