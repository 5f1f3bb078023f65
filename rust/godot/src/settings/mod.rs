//! The resources that describe a level. Each starts from the core's defaults.

mod bundled;
mod conversion;
mod declare;
mod deep_copy;
pub mod digest;
mod draft;
mod feature_rule;
mod flow_layout;
pub mod geometry;
mod kit;
mod layout_slot;
mod layouts;
mod nested;
mod pass;
mod plan_cache;
mod prop_rule;
mod reading;
mod recipe;
mod room_layouts;
mod room_rule;
mod room_shapes;
pub mod scene_instance;
mod scene_option;
pub mod scene_reader;
mod scene_scanner;
mod script_errors;
pub mod shapes;
mod template;
mod template_scene;
pub mod tile_physics;

pub use kit::{DungeonKit, Kit};
pub use nested::{PropLook, Scenery};
pub use plan_cache::PlanCache;
pub use recipe::{DungeonSettings, plan_of, validated};
pub use scene_option::SceneOption;
pub use template::DungeonRoomTemplate;
