//! Reads settings again only if they may have changed, since that takes longer than a small level.

use std::sync::Arc;

use dungeon_core::{Plan, Result};
use godot::prelude::*;

use super::{DungeonSettings, Scenery, plan_of};
use crate::property::{Altered, Guarded, write_count};

#[derive(Default)]
pub struct Reader {
    last: Guarded<Option<Arc<Reading>>>,
}

struct Reading {
    settings: InstanceId,
    write_count: u64,
    containers: Vec<Container>,
    plan: (Arc<Plan>, Arc<Scenery>),
}

/// An array or a dictionary, which a script can change with no write of ours.
enum Container {
    /// Most are, and that is quicker to ask than for equality.
    Empty(AnyArray),
    /// Beside a copy of what it held.
    Any([Variant; 2]),
}

impl Container {
    fn is_unchanged(&self) -> bool {
        match self {
            Self::Empty(array) => array.is_empty(),
            Self::Any([now, then]) => now == then,
        }
    }
}

impl Reader {
    pub fn plan_of(
        &self,
        settings: Option<&Gd<DungeonSettings>>,
    ) -> Result<(Arc<Plan>, Arc<Scenery>)> {
        let (id, write_count) = (settings.map(Gd::instance_id), write_count());
        if let Some(last) = self.last.get()
            && (Some(last.settings), last.write_count) == (id, write_count)
            && last.containers.iter().all(Container::is_unchanged)
        {
            return Ok(last.plan.clone());
        }
        let plan = plan_of(settings)?;
        // A script or a template's name can change with no write of ours.
        let is_plain = |it: &Scenery| it.passes.is_empty() && it.templates.is_empty();
        let may_keep = is_plain(&plan.1) && plan.1.overrides.iter().all(|it| is_plain(&it.1));
        self.last.set_quietly(settings.filter(|_| may_keep).map(|settings| {
            let mut containers = Vec::new();
            note_containers(&settings.to_variant(), &mut containers);
            let (settings, plan) = (settings.instance_id(), plan.clone());
            Arc::new(Reading { settings, write_count, containers, plan })
        }));
        Ok(plan)
    }
}

/// The settings must have been read without an error, so that none leads back to itself.
fn note_containers(value: &Variant, found: &mut Vec<Container>) {
    let inner: Vec<Variant> = if let Ok(array) = value.try_to::<AnyArray>() {
        found.push(match array.is_empty() {
            true => Container::Empty(array.clone()),
            false => Container::Any([value.clone(), array.duplicate_shallow().to_variant()]),
        });
        array.iter_shared().collect()
    } else if let Ok(table) = value.try_to::<AnyDictionary>() {
        found.push(Container::Any([value.clone(), table.duplicate_shallow().to_variant()]));
        table.iter_shared().map(|(_, item)| item).collect()
    } else if let Ok(resource) = value.try_to::<DynGd<Resource, dyn Altered>>() {
        let resource = resource.dyn_bind();
        let values = resource.altered().into_iter().map(|(_, value)| value);
        values
            .filter(|it| it.get_type() == VariantType::OBJECT)
            .chain(resource.containers())
            .collect()
    } else {
        return;
    };
    inner.iter().for_each(|item| note_containers(item, found));
}
