//! What a spawner will make for a level, worked out and checked before anything changes.

use std::collections::BTreeSet;

use dungeon_core::Result;
use godot::prelude::*;

use super::keyed::KeyedScenes;
use super::labels::Labeller;
use super::measure::Measures;
use super::names::SPAWNERS_GROUP;
use super::parent::Parent;
use super::prop_scenes::PropScenes;
use super::requests::Scenes;
use super::scene_check::SceneCheck;
use super::typed::TypedScenes;
use super::work::FloorRequests;
use super::{DungeonSpawner, pose, props};
use crate::editor::undo::Action;
use crate::nodes::cell_space::CellSpace;
use crate::nodes::painter::floors_with_spaces;
use crate::result::Level;

impl DungeonSpawner {
    /// One plan for each floor that its painter builds.
    pub(super) fn plan_floors(&self, level: &Level) -> Result<Vec<FloorRequests>> {
        let mut plans = Vec::new();
        let mut check = SceneCheck::default();
        let prop_scenes = PropScenes::read(&self.prop_scenes.get())?;
        for (floor, space) in floors_with_spaces(&self.base(), &self.painter.get(), level)? {
            plans.push(self.plan(&floor, space, &prop_scenes, &mut check)?);
        }
        // A room's stairs must end on the floor below, so rooms are checked once all are planned.
        for (index, plan) in plans.iter().enumerate() {
            let below = plans.get(index + 1).map(|it| &it.space);
            for room in plan.requests.iter().filter_map(|request| request.room_scene.as_ref()) {
                room.check(&plan.space, below)?;
            }
        }
        Ok(plans)
    }

    pub(super) fn scenes(&self) -> Scenes {
        let markers = self.marker_scenes.get().0;
        Scenes {
            entrance: self.entrance_scene.get().0,
            boss: self.boss_scene.get().0,
            door: self.door_scene.get().0,
            secret_door: self.secret_door_scene.get().0,
            one_way_door: self.one_way_door_scene.get().0,
            locks: KeyedScenes::new("lock", self.lock_scene.get().0, &self.lock_scenes.get().0),
            keys: KeyedScenes::new("key", self.key_scene.get().0, &self.key_scenes.get().0),
            switch: self.switch_scene.get().0,
            cracked_wall: self.cracked_wall_scene.get().0,
            stairs_up: self.stairs_up_scene.get().0,
            stairs_down: self.stairs_down_scene.get().0,
            cap: self.cap_scene.get().0,
            typed_doors: TypedScenes::new("door_scenes", &self.door_scenes.get().0),
            typed_caps: TypedScenes::new("cap_scenes", &self.cap_scenes.get().0),
            markers: markers.iter_shared().map(|(id, scene)| (id.to_string(), scene)).collect(),
            turns_markers: self.turn_markers.get(),
            whole_doors: self.whole_doors.get(),
            doors_in_frames: self.doors_in_frames.get(),
            turns_doors: self.turn_doors.get(),
        }
    }

    /// How many spawners come before this one in the tree, and put their nodes on `target`, or
    /// on its parent, too.
    pub(super) fn count_earlier_spawners(&self, target: &Gd<Node>) -> usize {
        let this = self.node();
        if !this.is_inside_tree() {
            return 0;
        }
        let all = this.get_tree().get_nodes_in_group(SPAWNERS_GROUP);
        let earlier = all.iter_shared().take_while(|other| *other != this);
        let spawners = earlier.filter_map(|other| other.try_cast::<Self>().ok());
        let own = [Some(target.clone()), self.parent.get().node()];
        let shares_a_node = |other: &Gd<Self>| {
            let theirs = [other.bind().target(), other.bind().parent.get().node()];
            theirs.iter().any(|node| node.is_some() && own.contains(node))
        };
        spawners.filter(shares_a_node).count()
    }

    fn plan(
        &self,
        level: &Level,
        space: CellSpace,
        prop_scenes: &PropScenes,
        check: &mut SceneCheck,
    ) -> Result<FloorRequests> {
        let scenes = self.scenes();
        // The editor changes scenes in place, so only a game keeps their measures.
        let mut measures =
            if Action::is_recorded() { Measures::default() } else { self.measures.take() };
        let props = props::plan(level, &scenes, prop_scenes, &space, &mut measures)?;
        self.measures.set(measures);
        let requests = scenes.requests(level, props.requests)?;
        check.check(&scenes, level, &requests, space.is_3d)?;
        let mut warnings = scenes.missing_for(level);
        warnings.extend(self.warning_of_unseen(props.unseen));
        warnings.extend(props.warnings);
        let placed: BTreeSet<usize> = level.map.templates.iter().map(|it| it.template()).collect();
        level.scenery().check_scenes(placed.iter().copied()).map_err(|it| it.within("settings"))?;
        for template in placed.iter().filter_map(|&index| level.scenery().template(index)) {
            if template.bind().differs_from_its_tiles() {
                let name = template.bind().name();
                warnings.push(format!("The template \"{name}\" has other walls than its scene; read its pattern again."));
            }
        }
        warnings.extend(pose::check_rooms(&requests, &space)?);
        let is_stacked = space.stack.is_some() || (space.builds_towers && level.is_in_tower());
        let labeller = Labeller::new(level, &requests, is_stacked);
        let parent = Parent::of(&self.parent.get(), &space)?;
        Ok(FloorRequests { level: level.clone(), space, parent, requests, labeller, warnings })
    }
}
