//! What each id of a prop looks like, and which ids have no look.

use std::collections::{BTreeMap, HashMap};

use dungeon_core::limits::Limit;
use dungeon_core::{Result, invalid};
use godot::prelude::*;

use super::keyed::Scene;
use crate::property::List;
use crate::settings::{DungeonSceneOption, PropLook, PropOption, Scenery, read_list};

const COUNT: Limit = Limit::new("prop_scenes.size()", 0, 1000);

type Options = List<Option<Gd<DungeonSceneOption>>>;

/// A spawner's `prop_scenes`, by id.
#[derive(Default)]
pub struct PropScenes(HashMap<String, Vec<PropOption>>);

/// An id that some settings can give.
pub struct PropId {
    pub id: String,
    /// Whether any prop of that id is.
    pub solid: bool,
    /// Whether all have one.
    pub has_scene: bool,
}

impl PropScenes {
    pub fn read(list: &Options) -> Result<Self> {
        COUNT.check(list.0.len() as i64)?;
        let options = read_list("prop_scenes", list, |index, option| {
            let option = option.bind();
            if option.id.get().to_string().trim().is_empty() {
                return invalid!(
                    "prop_scenes[{index}].id is empty; name the props that get it, such as \"table\"."
                );
            }
            option.read_for_spawner().map_err(|error| error.within(format!("prop_scenes[{index}]")))
        })?;
        Ok(Self::by_id(options))
    }

    /// Leaves out the options that have a fault.
    pub fn read_valid(list: &Options) -> Self {
        let options = list.0.iter_shared().flatten();
        Self::by_id(options.filter_map(|option| option.bind().read_for_spawner().ok()).collect())
    }

    fn by_id(options: Vec<PropOption>) -> Self {
        let mut scenes = Self::default();
        // One with a weight and no scene is still to be filled in, and must not be drawn.
        for option in options.into_iter().filter(|it| it.look.is_some() || it.chance.weight == 0) {
            scenes.0.entry(option.chance.id.trim().into()).or_default().push(option);
        }
        scenes
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the user has said that the id is to get no scene.
    pub fn leaves_out(&self, id: &str) -> bool {
        self.variants(id).iter().any(|option| option.chance.weight == 0)
    }

    pub fn variants(&self, id: &str) -> &[PropOption] {
        self.0.get(id.trim()).map_or(&[], Vec::as_slice)
    }

    /// In alphabetical order. `markers` are the spawner's `marker_scenes`.
    pub fn ids(&self, scenery: &Scenery, markers: &[(String, Scene)]) -> Vec<PropId> {
        let mut ids: BTreeMap<String, PropId> = BTreeMap::new();
        let mut add = |id: &str, solid: bool, has_own_scene: bool| {
            let new = PropId { id: id.trim().into(), solid, has_scene: true };
            let known = ids.entry(new.id.clone()).or_insert(new);
            known.solid |= solid;
            known.has_scene &= has_own_scene || !self.variants(id).is_empty();
        };
        for scenery in [scenery].into_iter().chain(scenery.overrides.iter().map(|(_, it)| it)) {
            for look in scenery.props.iter().chain(scenery.furnishings.iter().flatten()) {
                for (id, has_own_scene) in ids_of_rule(look) {
                    add(id, look.solid, has_own_scene);
                }
            }
            for template in scenery.each_template() {
                let template = template.bind();
                for id in template.solid_markers.get().0.iter_shared().map(|id| id.to_string()) {
                    let is_listed = markers.iter().any(|it| it.0 == id.trim() && it.1.is_some());
                    add(&id, true, is_listed || template.scene.get().is_some());
                }
            }
        }
        ids.into_values().collect()
    }
}

/// Each with whether the rule has a scene for it.
fn ids_of_rule(look: &PropLook) -> Vec<(&str, bool)> {
    if look.options.is_empty() {
        return vec![(&look.id, look.scene.is_some())];
    }
    let mut ids = Vec::new();
    for option in &look.options {
        let id = if option.chance.id.is_empty() { &look.id } else { &option.chance.id };
        ids.push((id.as_str(), option.look.is_some() || look.scene.is_some()));
    }
    ids
}
