use dungeon_core::passes::props::EncounterOption;
use dungeon_core::{Result, invalid};
use godot::prelude::*;

use super::art_scenes::ArtScenes;
use super::conversion::FloorBound;
use super::declare::{Declared, Setting, settings};
use super::nested::PropOption;
use super::reading::Reading;
use crate::property::{Guarded, ResourceSlot, slider};

settings! {
    /// One scene of a weighted list, and how it must be turned and moved to lie right.
    ///
    /// [member DungeonPropRule.scenes] and the lists of a [DungeonKit] hold these, and [method DungeonKit.fit] fills in
    /// [member offset] and [member turn].
    pub struct DungeonSceneOption for EncounterOption {
        /// In [member DungeonSpawner.prop_scenes], the id of the props that get this scene. In
        /// [member DungeonPropRule.scenes], the id that a drawn prop has in place of its rule's; it then
        /// needs no scene of its own.
        id: StringName,
        /// The scene, which may be an imported glTF file.
        scene as _: ResourceSlot<PackedScene>,
        /// A [Mesh] or a [Texture2D] that is used if [member scene] is not set. A mesh becomes a
        /// [MeshInstance3D], and a texture a [Sprite2D] or an upright [Sprite3D].
        art as _: ResourceSlot<Resource> => (RESOURCE_TYPE, "Mesh,Texture2D"),
        /// How often it is drawn, compared with the others of its list. From 0, never, to 10,000.
        weight: i64 => (RANGE, slider(EncounterOption::WEIGHT, 100)),
        /// What it takes from a rule's [member DungeonPropRule.budget], from 1 to 1000.
        cost: i64 => (RANGE, slider(EncounterOption::COST, 20)),
        /// Moves the scene, after [member turn]. In 2D, by its x and y in pixels.
        offset as _: Vector3 => (NONE, "suffix:m"),
        /// Turns the scene about its Y axis, in degrees; in 2D, clockwise.
        turn as _: f64 => (RANGE, "-180,180,1,or_greater,or_less,degrees"),
        /// Turns the scene over about its X axis first, so that a floor tile can be a ceiling.
        upside_down as _: bool,
        /// Scales the scene, before [member offset] moves it. Above 0.
        scale as _: f64 = 1.0 => (RANGE, "0.01,4,0.01,or_greater"),
        /// The first floor on which it is used.
        min_floor as floors: i64 => (RANGE, FloorBound::First),
        /// The last floor on which it is used; -1 for no limit.
        max_floor as floors: i64 => (RANGE, FloorBound::Last),
        ;
        /// Made from `art` when it is first read.
        wrapped: Guarded<Option<ArtScenes>>,
    }
}

impl Setting for DungeonSceneOption {
    fn on_change(&self, property: &str) {
        if property == "art" {
            self.wrapped.set(None);
        }
    }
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
}

impl SceneOption {
    pub fn scene_in(&self, is_3d: bool) -> &Gd<PackedScene> {
        if is_3d { &self.scene } else { &self.scene_2d }
    }

    pub fn weight_on(&self, floor_index: i32) -> i32 {
        self.chance.weight_on(floor_index)
    }
}

impl DungeonSceneOption {
    pub fn read(&self) -> Result<SceneOption> {
        let mut reading = Reading::default();
        let option = self.read_into(&mut reading);
        reading.errors.finish()?;
        Ok(option.expect("an option is missing only after an error"))
    }

    pub(super) fn read_into(&self, reading: &mut Reading) -> Option<SceneOption> {
        let chance = self.read_properties(reading);
        reading.errors.keep(self.posed(chance))
    }

    /// For [`Self::read_for_prop`] apart from any settings.
    pub fn read_for_spawner(&self) -> Result<PropOption> {
        Reading::alone(|reading| self.read_for_prop(reading)).map(|(option, _)| option)
    }

    /// An option with an id may have no scene: a rule's then leaves it to the spawner.
    pub(super) fn read_for_prop(&self, reading: &mut Reading) -> PropOption {
        let chance = self.read_properties(reading);
        let is_only_an_id =
            self.scene.get().is_none() && self.art.get().is_none() && !chance.id.is_empty();
        let look =
            if is_only_an_id { None } else { reading.errors.keep(self.posed(chance.clone())) };
        PropOption { chance, look }
    }

    fn scenes(&self) -> Result<ArtScenes> {
        match (self.scene.get().0, self.art.get().0) {
            (Some(scene), _) if scene.can_instantiate() => Ok(ArtScenes::of_scene(scene)),
            (None, Some(art)) => {
                let wrapped = self.wrapped.get().map_or_else(|| ArtScenes::of_art(art), Ok)?;
                self.wrapped.set(Some(wrapped.clone()));
                Ok(wrapped)
            }
            _ => invalid!("scene is not set, or empty; assign a saved scene."),
        }
    }

    fn posed(&self, chance: EncounterOption) -> Result<SceneOption> {
        let scenes = self.scenes()?;
        let offset = self.offset.get();
        let turn = self.turn.get() as f32;
        if !offset.is_finite() {
            return invalid!("offset is {offset}; use finite numbers.");
        }
        if !turn.is_finite() {
            return invalid!("turn is {turn}; use a finite number of degrees.");
        }
        let scale = self.scale.get() as f32;
        if !(scale > 0.0 && scale.is_finite()) {
            return invalid!("scale is {scale}; use a number above 0.");
        }
        let over = if self.upside_down.get() { -1.0 } else { 1.0 };
        let basis = Basis::from_axis_angle(Vector3::UP, turn.to_radians())
            * Basis::from_diagonal(scale, over * scale, over * scale);
        Ok(SceneOption {
            scene: scenes.in_3d,
            scene_2d: scenes.in_2d,
            pose: Transform3D::new(basis, offset),
            pose_2d: Transform2D::from_angle_scale_skew_origin(
                turn.to_radians(),
                Vector2::splat(scale),
                0.0,
                Vector2::new(offset.x, offset.y),
            ),
            chance,
        })
    }
}
