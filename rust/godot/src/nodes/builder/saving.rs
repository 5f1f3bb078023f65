//! When a builder reads its level from the scene's record, and when it writes one.

use godot::prelude::*;

use super::DungeonBuilder;
use super::build::BuildRequest;
use super::painted::Painted;
use crate::convert::{error_text, logged};
use crate::nodes::painter::{SavedStateKind, painters_under};
use crate::nodes::spawner::home::is_layered;
use crate::result::GeneratedDungeon;
use crate::settings::plan_of;

impl DungeonBuilder {
    pub(super) fn painted_dungeon(&self) -> Option<Gd<GeneratedDungeon>> {
        if self.state.painted.get().is_unread() {
            self.forget_if_copied();
        }
        let painted = self.state.painted.get();
        self.read(&painted);
        painted.dungeon()
    }

    pub(super) fn record_to_save(&self) -> VarArray {
        let painted = self.state.painted.get();
        // A scene that inherits an earlier release's record must not save a converted one, or it
        // would keep this level when its base gets another.
        let is_inherited =
            painted.has_seed_record() && !painted.is_unread() && is_layered(&self.to_gd().upcast());
        if !is_inherited {
            painted.update_record();
        }
        painted.record()
    }

    pub(super) fn is_painted_as_requested(&self) -> bool {
        let Some(dungeon) = self.painted_dungeon() else { return false };
        let level = dungeon.bind().level.clone();
        let BuildRequest { settings, request, floors } = self.request();
        level.seed == request.seed
            && i64::from(level.floor_index) == request.floor_index
            && level.floors().len() as i64 == floors
            && plan_of(Some(&settings)).is_ok_and(|(_, now)| now.digest == level.whole.digest)
    }

    /// Reads a saved level on its first use. An error is logged once.
    fn read(&self, painted: &Painted) {
        if !painted.is_unread() {
            return;
        }
        let outcome = painted.read(self.settings.get().as_ref());
        if outcome.is_err() {
            self.state.error.set(error_text(&outcome));
        }
        logged(outcome);
    }

    /// A duplicate of a builder alone has painted nothing.
    pub(super) fn forget_if_copied(&self) {
        let painters = painters_under(&self.base());
        let states: Vec<SavedStateKind> =
            painters.iter().map(|it| it.dyn_bind().saved_state()).collect();
        if states.contains(&SavedStateKind::Copied) && !states.contains(&SavedStateKind::Own) {
            self.state.painted.take();
        }
    }
}
