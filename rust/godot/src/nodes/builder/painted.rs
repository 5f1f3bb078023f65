//! A builder's memory of the level that is painted.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use dungeon_core::Request;
use godot::prelude::*;

use crate::convert::logged;
use crate::property::Guarded;
use crate::result::{GeneratedDungeon, Level};
use crate::settings::{DungeonRoomTemplate, DungeonSettings, plan_of};

#[derive(Clone, Default)]
pub struct Painted {
    /// What a scene saves: a copy of the settings, the seed, the floor, and the user's own
    /// templates, of which the copy has only copies. For several floors their number follows. Empty
    /// if nothing is painted.
    pub record: VarArray,
    /// None until it is made from the record.
    pub dungeon: Option<Option<Gd<GeneratedDungeon>>>,
    /// The floors below it that scripts have asked for, so that each stays one object.
    pub below: Rc<Guarded<BTreeMap<i32, Gd<GeneratedDungeon>>>>,
}

impl Painted {
    /// The settings are copied, so that later edits cannot make `dungeon` differ from what is painted.
    pub fn record_of(settings: &Gd<DungeonSettings>, request: Request) -> VarArray {
        varray![&DungeonSettings::copy(settings.clone()), request.seed, request.floor_index]
    }

    pub fn new(record: &VarArray, dungeon: &Gd<GeneratedDungeon>) -> Self {
        let (mut record, templates) =
            (record.duplicate_shallow(), &dungeon.bind().level.whole.templates);
        let floors = dungeon.bind().level.floors().len() as i64;
        if !templates.is_empty() || floors > 1 {
            record.push(&templates.iter().map(Gd::to_variant).collect::<VarArray>());
        }
        if floors > 1 {
            record.push(&floors.to_variant());
        }
        Self { record, dungeon: Some(Some(dungeon.clone())), ..Self::default() }
    }

    pub fn floor_count(&self) -> i64 {
        self.record.get(4).and_then(|it| it.try_to().ok()).unwrap_or(1)
    }

    pub fn floor(&self, level: Level) -> Gd<GeneratedDungeon> {
        let (index, new) = (level.floor_index, GeneratedDungeon::new(level));
        self.below.update(|below| below.entry(index).or_insert(new).clone())
    }

    /// Whether the record is of this seed and floor, and of settings that give the same levels.
    pub fn is_of(&self, settings: &Gd<DungeonSettings>, request: Request) -> bool {
        let number = |index: usize| self.record.get(index)?.try_to::<i64>().ok();
        let digest = |settings| plan_of(settings).ok().map(|(_, scenery)| scenery.digest);
        let saved = self.record.get(0).and_then(|it| it.try_to().ok());
        [number(1), number(2)] == [request.seed, request.floor_index].map(Some)
            && digest(saved.as_ref()).is_some_and(|saved| Some(saved) == digest(Some(settings)))
    }

    /// `current` are the builder's settings of today.
    pub fn rebuild(&self, current: Option<&Gd<DungeonSettings>>) -> Option<Gd<GeneratedDungeon>> {
        let number = |index: usize| self.record.get(index)?.try_to::<i64>().ok();
        let request = Request { seed: number(1)?, floor_index: number(2)?, ..Request::default() };
        let settings = self.record.get(0)?.try_to().ok();
        let mut level =
            logged(Level::generate_tower(plan_of(settings.as_ref()), request, self.floor_count()))?;

        let saved: Option<VarArray> = self.record.get(3).and_then(|it| it.try_to().ok());
        let today = plan_of(current).map(|(_, scenery)| scenery).unwrap_or_default();
        for (index, copy) in Arc::make_mut(&mut level.whole).templates.iter_mut().enumerate() {
            let original = match &saved {
                Some(saved) => saved.get(index).and_then(|it| it.try_to().ok()),
                // The first release saved only the copies.
                None => today.templates.iter().find(|it| is_same_room(it, copy)).cloned(),
            };
            *copy = original.unwrap_or(copy.clone());
        }
        Some(GeneratedDungeon::new(level))
    }
}

fn is_same_room(a: &Gd<DungeonRoomTemplate>, b: &Gd<DungeonRoomTemplate>) -> bool {
    let (a, b) = (a.bind(), b.bind());
    a.pattern.get() == b.pattern.get()
        && a.scene.get().0 == b.scene.get().0
        && a.role.get() == b.role.get()
}
