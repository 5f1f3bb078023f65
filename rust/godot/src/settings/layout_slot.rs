//! The `layout` property, which takes any of the layouts' resources.

use std::fmt::{self, Display, Formatter};

use dungeon_core::layout::Layout;
use dungeon_core::{Result, invalid};
use godot::prelude::*;

use super::conversion::Conversion;
use super::flow_layout::DungeonFlowLayout;
use super::layouts::{
    DungeonAccretionLayout, DungeonCaveLayout, DungeonGivenLayout, DungeonMazeLayout,
    DungeonSpreadLayout,
};
use super::mission_layout::DungeonMissionLayout;
use super::reading::{Reading, Setting};
use super::room_layouts::{
    DungeonBspLayout, DungeonPrefabLayout, DungeonScatterLayout, DungeonSlotLayout,
};
use crate::property::ResourceSlot;

macro_rules! layout_classes {
    ($($class:ident => $variant:ident,)*) => {
        const CLASSES: &[&str] = &[$(stringify!($class)),*];

        /// None for a resource of another class.
        fn read_layout(resource: Gd<Resource>, reading: &mut Reading) -> Option<Layout> {
            $(if let Ok(layout) = resource.clone().try_cast::<$class>() {
                return Some(Layout::$variant(layout.bind().to_core(reading).into()));
            })*
            None
        }
    };
}
layout_classes! {
    DungeonScatterLayout => Scatter,
    DungeonBspLayout => Bsp,
    DungeonCaveLayout => Cave,
    DungeonMazeLayout => Maze,
    DungeonSpreadLayout => Spread,
    DungeonGivenLayout => Given,
    DungeonPrefabLayout => Prefab,
    DungeonSlotLayout => Slots,
    DungeonFlowLayout => Flow,
    DungeonAccretionLayout => Accretion,
    DungeonMissionLayout => Flow,
}

pub fn is_layout(resource: &Gd<Resource>) -> bool {
    CLASSES.iter().any(|&class| resource.is_class(class))
}

pub struct AnyLayout;

impl Display for AnyLayout {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        formatter.write_str(&CLASSES.join(","))
    }
}

impl Conversion<ResourceSlot<Resource>, Layout> for AnyLayout {
    fn read(
        &self,
        property: &str,
        slot: ResourceSlot<Resource>,
        default: &Layout,
        reading: &mut Reading,
    ) -> Result<Layout> {
        let Some(resource) = slot.0 else { return Ok(default.clone()) };
        match reading.within(|| property.into(), |reading| read_layout(resource.clone(), reading)) {
            Some(layout) => Ok(layout),
            None => invalid!(
                "{property} is a {}; use one of {}.",
                resource.get_class(),
                CLASSES.join(", ")
            ),
        }
    }
}
