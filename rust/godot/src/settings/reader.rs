//! Reads settings again only if they may have changed, since that takes longer than a small level.

use std::rc::Rc;
use std::sync::Arc;

use dungeon_core::{Plan, Result};
use godot::prelude::*;

use super::{DungeonSettings, Scenery, plan_of};
use crate::property::{Altered, Guarded, write_count};

#[derive(Default)]
pub struct Reader {
    last: Guarded<Option<Rc<Reading>>>,
}

struct Reading {
    settings: InstanceId,
    write_count: u64,
    /// Each array and dictionary, beside a copy of what it held.
    containers: Vec<[Variant; 2]>,
    plan: (Arc<Plan>, Scenery),
}

impl Reader {
    pub fn plan_of(&self, settings: Option<&Gd<DungeonSettings>>) -> Result<(Arc<Plan>, Scenery)> {
        let (id, write_count) = (settings.map(Gd::instance_id), write_count());
        if let Some(last) = self.last.get()
            && (Some(last.settings), last.write_count) == (id, write_count)
            && last.containers.iter().all(|[now, then]| now == then)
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
            Rc::new(Reading { settings, write_count, containers, plan })
        }));
        Ok(plan)
    }
}

/// The settings must have been read without an error, so that none leads back to itself.
fn note_containers(value: &Variant, found: &mut Vec<[Variant; 2]>) {
    let inner: Vec<Variant> = if let Ok(array) = value.try_to::<AnyArray>() {
        found.push([value.clone(), array.duplicate_shallow().to_variant()]);
        array.iter_shared().collect()
    } else if let Ok(table) = value.try_to::<AnyDictionary>() {
        found.push([value.clone(), table.duplicate_shallow().to_variant()]);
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
