//! The state of all floors as one text, and the way back from it.

use dungeon_core::dungeon::{PlayState, SavedFloor};
use dungeon_core::{Dungeon, Result};

use super::play::Play;
use crate::nodes::painter::paint_now;
use crate::result::{GeneratedDungeon, Level};

/// `painted` has at least one floor, here and below. The builder's top floor comes first.
pub fn save(play: &Play, painted: &[Level]) -> String {
    let own = |level: &Level| SavedFloor::new(level, PlayState::clone(&play.state(level)));
    let mut floors: Vec<SavedFloor> = painted.iter().map(own).collect();
    floors.extend(play.states.other_floors(painted));
    SavedFloor::encode(&floors)
}

pub fn load(play: &Play, painted: &[Level], text: &str) -> Result<()> {
    let dungeons: Vec<&Dungeon> = painted.iter().map(|level| &*level.dungeon).collect();
    replace(play, painted, SavedFloor::decode(text, &dungeons)?);
    Ok(())
}

/// A floor that is not among `floors` begins anew.
pub fn replace(play: &Play, painted: &[Level], floors: Vec<SavedFloor>) {
    let mut changes = Vec::new();
    let mut brings_things_back = false;
    for level in painted {
        let saved = floors.iter().find(|it| it.floor_index == level.floor_index);
        let state = saved.map(|it| it.state.clone()).unwrap_or_default();
        brings_things_back |= play.state(level).has_taken_more_than(&state);
        changes.push((level, state));
    }
    play.states.set_other_floors(painted, floors);
    for (level, saved) in changes {
        play.change(level, |state| *state = saved);
    }
    if !brings_things_back {
        return;
    }
    for node in play.followers() {
        // A script may have freed a spawner, or painted another level, by now.
        if node.is_instance_valid()
            && node.is_class("DungeonSpawner")
            && let Some(level) = play.builders_floor(-1)
        {
            paint_now(node, Some(GeneratedDungeon::new(level)));
        }
    }
}
