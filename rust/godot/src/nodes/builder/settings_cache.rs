//! Keeps a builder's plan and its copy of the settings from one level to the next. Reading and
//! copying a few hundred rules takes longer than all the rest of a build.

use std::sync::Arc;

use dungeon_core::{Plan, Result};
use godot::prelude::*;

use crate::property::Guarded;
use crate::settings::{DungeonSettings, PlanCache, Scenery};

#[derive(Default)]
pub struct SettingsCache {
    plans: PlanCache,
    /// With the plan of the settings as they were when it was made.
    copy: Guarded<Option<(Arc<Plan>, Gd<DungeonSettings>)>>,
}

impl SettingsCache {
    pub fn plan_of(&self, settings: &Gd<DungeonSettings>) -> Result<(Arc<Plan>, Arc<Scenery>)> {
        self.plans.plan_of(Some(settings))
    }

    /// A copy that nobody may edit, since levels share it. `plan` is what `plan_of` has just given,
    /// which is the same one for as long as the settings are unchanged.
    pub fn copy_of(&self, settings: &Gd<DungeonSettings>, plan: &Arc<Plan>) -> Gd<DungeonSettings> {
        if let Some((known, copy)) = self.copy.get()
            && Arc::ptr_eq(&known, plan)
        {
            return copy;
        }
        let copy = DungeonSettings::copy(settings.clone());
        self.copy.set(Some((plan.clone(), copy.clone())));
        copy
    }
}
