//! What the resources within settings share.

use std::sync::OnceLock;

use dungeon_core::grid::ground::Ground;
use dungeon_core::model::RuleIndex;
use dungeon_core::paint::furniture::{RuleLook, Style};
use dungeon_core::paint::storeys::SceneReach;
use dungeon_core::passes::props::EncounterOption;
use dungeon_core::{Errors, Result, invalid};
use godot::meta::Element;
use godot::prelude::*;

use crate::property::List;

/// What a level needs from its settings beside the recipe, chiefly the scenes to spawn.
#[derive(Clone, Default)]
pub struct Scenery {
    /// One for each of the settings' own rules.
    pub props: Vec<PropLook>,
    /// For each furnishing, one for each of its rules.
    pub furnishings: Vec<Vec<PropLook>>,
    /// The recipe knows them only by their ids.
    pub passes: Vec<Gd<Resource>>,
    /// Each with its first floor, from the top.
    pub overrides: Vec<(i32, Self)>,
    /// `template.rs` gives them with their class.
    pub templates: Vec<Gd<Resource>>,
    /// The template of each pin. None is missing once the settings are found valid.
    pub pinned: Vec<Option<Gd<Resource>>>,
    /// Whether the layout wants the bundled rooms after its `templates`.
    pub mixes_bundled: bool,
    /// Of the settings as they were read.
    pub digest: u64,
    /// `scene_shape.rs` fills it in.
    pub(super) shapes: OnceLock<Vec<Option<SceneShape>>>,
}

/// What was measured of a room's scene in 3D.
#[derive(Clone)]
pub struct SceneShape {
    pub reach: SceneReach,
    /// In the cells of its pattern, with heights above `scene_offset`. Empty if its floor is level.
    pub ground: Ground,
}

/// How a rule's props are spawned.
#[derive(Clone)]
pub struct PropLook {
    pub id: String,
    pub scene: Option<Gd<PackedScene>>,
    pub options: Vec<PropOption>,
    pub rule: RuleLook,
    pub solid: bool,
}

#[derive(Clone)]
pub struct PropOption {
    pub chance: EncounterOption,
    /// None if it has only an id.
    pub look: Option<SceneOption>,
}

/// An option whose values have been checked.
#[derive(Clone)]
pub struct SceneOption {
    pub scene: Gd<PackedScene>,
    /// The same as `scene`, unless that was made from a texture.
    pub scene_2d: Gd<PackedScene>,
    pub pose: Transform3D,
    pub pose_2d: Transform2D,
    pub chance: EncounterOption,
    /// Its offset is as in 3D.
    pub style: Style,
    /// The mesh or texture that its scenes were made from.
    pub art: Option<Gd<Resource>>,
}

impl SceneOption {
    pub fn scene_in(&self, is_3d: bool) -> &Gd<PackedScene> {
        if is_3d { &self.scene } else { &self.scene_2d }
    }

    pub fn weight_on(&self, floor_index: i32) -> i32 {
        self.chance.weight_on(floor_index)
    }
}

impl Scenery {
    pub fn look_of(&self, source: RuleIndex) -> Option<&PropLook> {
        match source.furnishing {
            Some(furnishing) => self.furnishings.get(furnishing)?.get(source.rule),
            None => self.props.get(source.rule),
        }
    }

    /// The layout's templates and then the pins', of these settings and then of each override.
    pub fn all_templates_mut(&mut self) -> Vec<&mut Gd<Resource>> {
        let own = self.templates.iter_mut().chain(self.pinned.iter_mut().flatten());
        own.chain(self.overrides.iter_mut().flat_map(|(_, it)| it.all_templates_mut())).collect()
    }

    /// None for a floor that no override holds.
    pub fn override_on(&self, floor_index: i32) -> Option<&Self> {
        self.overrides.iter().rfind(|(first, _)| *first <= floor_index).map(|(_, it)| it)
    }
}

/// For resources that no `Reading` covers. It reports the faults of all items together.
pub fn read_list<T: GodotClass, U>(
    property: &str,
    list: &List<Option<Gd<T>>>,
    mut read: impl FnMut(usize, Gd<T>) -> Result<U>,
) -> Result<Vec<U>>
where
    Option<Gd<T>>: Element,
{
    let mut errors = Errors::default();
    let mut values = Vec::new();
    for (index, item) in list.0.iter_shared().enumerate() {
        let value = require_item(property, index, item).and_then(|item| read(index, item));
        values.extend(errors.keep(value));
    }
    errors.finish().map(|()| values)
}

pub fn require_item<T: GodotClass>(list: &str, index: usize, item: Option<Gd<T>>) -> Result<Gd<T>> {
    match item {
        Some(item) => Ok(item),
        None => {
            invalid!("{list}[{index}] is null; put a {} there, or remove the entry.", T::class_id())
        }
    }
}

pub fn resources<T: Inherits<Resource>>(
    list: &List<Option<Gd<T>>>,
) -> impl Iterator<Item = Gd<Resource>>
where
    Option<Gd<T>>: Element,
{
    list.0.iter_shared().flatten().map(Gd::upcast)
}
