//! The `carried_keys` of settings, which a layout needs even when it is checked alone.

use dungeon_core::Result;
use dungeon_core::flow::tidy_carried_keys;
use dungeon_core::model::tags::Tag;
use godot::prelude::*;

pub fn read(typed: &Array<StringName>) -> Result<Vec<Tag>> {
    let typed: Vec<String> = typed.iter_shared().map(|name| name.to_string()).collect();
    tidy_carried_keys(&typed)
}

/// Checks a layout with the keys of each of the settings that hold it, or with none if none does.
/// It passes if it passes with any of them; each one's own `validate` tells which.
pub fn check_in_holders<T>(
    layout: &Gd<Resource>,
    check: impl Fn(Vec<Tag>) -> Result<T>,
) -> Result<T> {
    let mut lists = holders_keys(layout).into_iter();
    let mut outcome = check(lists.next().unwrap_or_default());
    for keys in lists {
        if outcome.is_err() {
            outcome = check(keys).or(outcome);
        }
    }
    outcome
}

/// Settings listen to their layout in order to pass its changes on, which is how it finds them.
fn holders_keys(layout: &Gd<Resource>) -> Vec<Vec<Tag>> {
    let mut lists = Vec::new();
    for connection in layout.get_signal_connection_list("changed").iter_shared() {
        let listener = connection.get_or_nil("callable").try_to::<Callable>().ok();
        if let Some(holder) = listener.and_then(|callable| callable.object())
            && holder.is_class("DungeonSettings")
            && let Ok(typed) = holder.get("carried_keys").try_to()
            && let Ok(keys) = read(&typed)
            && !lists.contains(&keys)
        {
            lists.push(keys);
        }
    }
    lists
}
