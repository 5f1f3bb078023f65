//! Reads settings again only if they may have changed, since that takes longer than a small level.

use std::sync::Arc;

use dungeon_core::{Plan, Result};
use godot::prelude::*;

use super::reading::Revision;
use super::recipe::read_plan;
use super::{DungeonSettings, Scenery};
use crate::property::{Altered, Guarded};

#[derive(Default)]
pub struct PlanCache {
    last: Guarded<Option<Arc<CachedPlan>>>,
}

struct CachedPlan {
    settings: InstanceId,
    /// Of the settings and each resource in them.
    revisions: Vec<Revision>,
    containers: Vec<Container>,
    plan: (Arc<Plan>, Arc<Scenery>),
}

/// An array or a dictionary, which a script can change without calling a setter.
enum Container {
    /// Most are, and that is quicker to ask than for equality.
    Empty(AnyArray),
    Filled {
        live: Variant,
        copy: Variant,
    },
}

impl Container {
    fn is_unchanged(&self) -> bool {
        match self {
            Self::Empty(array) => array.is_empty(),
            Self::Filled { live, copy } => live == copy,
        }
    }
}

impl PlanCache {
    pub fn plan_of(
        &self,
        settings: Option<&Gd<DungeonSettings>>,
    ) -> Result<(Arc<Plan>, Arc<Scenery>)> {
        if let Some(last) = self.last.get()
            && Some(last.settings) == settings.map(Gd::instance_id)
            && last.revisions.iter().all(Revision::is_current)
            && last.containers.iter().all(Container::is_unchanged)
        {
            return Ok(last.plan.clone());
        }
        self.last.set(None);
        let mut revisions = Vec::new();
        let plan = read_plan(settings, &mut revisions)?;
        if let Some(settings) = settings
            && reports_every_change(&plan.1)
        {
            let mut containers = Vec::new();
            find_containers(&settings.to_variant(), &mut containers);
            let settings = settings.instance_id();
            let cached = CachedPlan { settings, revisions, containers, plan: plan.clone() };
            self.last.set(Some(Arc::new(cached)));
        }
        Ok(plan)
    }
}

/// A pass's script and a template's name can change without any setter of ours.
fn reports_every_change(scenery: &Scenery) -> bool {
    scenery.passes.is_empty()
        && scenery.templates.is_empty()
        && scenery.pinned.is_empty()
        && scenery.overrides.iter().all(|(_, own)| reports_every_change(own))
}

/// The settings must have been read without an error, so that none leads back to itself.
fn find_containers(value: &Variant, found: &mut Vec<Container>) {
    let inner: Vec<Variant> = if let Ok(array) = value.try_to::<AnyArray>() {
        if array.is_empty() {
            return found.push(Container::Empty(array));
        }
        let copy = array.duplicate_shallow().to_variant();
        found.push(Container::Filled { live: value.clone(), copy });
        array.iter_shared().collect()
    } else if let Ok(table) = value.try_to::<AnyDictionary>() {
        let copy = table.duplicate_shallow().to_variant();
        found.push(Container::Filled { live: value.clone(), copy });
        table.iter_shared().map(|(_, item)| item).collect()
    } else if let Ok(resource) = value.try_to::<DynGd<Resource, dyn Altered>>() {
        resource.dyn_bind().holders().into_iter().map(|(_, value)| value).collect()
    } else {
        return;
    };
    for item in &inner {
        find_containers(item, found);
    }
}
