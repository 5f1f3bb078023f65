//! What a builder needs from each of its children. No list of their classes exists: the engine is
//! asked whether a node is a [`Painter`].

use dungeon_core::grid::CellSet;
use dungeon_core::paint::{SceneRooms, Theme};
use dungeon_core::{Result, invalid};
use godot::init::is_main_thread;
use godot::prelude::*;

use super::script_painter;
use super::stage::Stage;
use super::work::{Schedule, Work};
use crate::convert::{logged, warn};
use crate::editor::undo::Action;
use crate::property::{Guarded, List, Target, describe};
use crate::result::{GeneratedDungeon, Level};

/// What a painter's saved bookkeeping turned out to be about.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Holdings {
    #[default]
    Nothing,
    Own,
    /// It is a duplicate, and what it remembers is its original's.
    Copied,
}

/// When a painter takes its turn. Otherwise the order is that of the children.
#[derive(Clone, Copy, PartialEq)]
pub enum Turn {
    /// It sets cells, and runs no script.
    Cells,
    /// Before the first that runs scripts, which may ask for its result.
    BeforeScripts,
    Scripts,
}

pub trait Painter {
    fn turn(&self) -> Turn;

    /// The work of painting a level, or with none, of clearing. It changes nothing yet.
    fn prepare(&self, level: Option<&Level>) -> Result<Box<dyn Work>>;

    /// Where its cells lie in the world, if it paints cells.
    fn stage(&self, _level: Option<&Level>) -> Option<Result<Stage>> {
        None
    }

    fn holdings(&self) -> Holdings {
        Holdings::Nothing
    }

    /// What the user has changed since it painted, and painting again would replace.
    fn hand_work(&self) -> Vec<String> {
        Vec::new()
    }

    /// Tells an editor action which properties painting will change.
    fn begin_action(&self, _action: &mut Action) {}

    /// The action is over. It is committed if the children have painted.
    fn end_action(&self, _action: &mut Action, _has_painted: bool) {}

    /// The builder's level was replaced without painting, as by undo.
    fn follow_builder(&self) {}
}

pub fn as_painter(node: &Gd<Node>) -> Option<DynGd<Node, dyn Painter>> {
    node.clone().try_dynify().ok()
}

pub fn painters_under(parent: &Node) -> Vec<DynGd<Node, dyn Painter>> {
    parent.get_children().iter_shared().filter_map(|child| as_painter(&child)).collect()
}

/// The work of any node; none if it does not paint.
pub fn prepare(
    node: &Gd<Node>,
    dungeon: Option<&Gd<GeneratedDungeon>>,
) -> Option<Result<Box<dyn Work>>> {
    let Some(painter) = as_painter(node) else { return script_painter::prepare(node, dungeon) };
    let level = dungeon.map(|dungeon| dungeon.bind().level.clone());
    Some(painter.dyn_bind().prepare(level.as_ref()))
}

/// For the `paint` method of our painters.
pub fn paint_now(painter: Gd<Node>, dungeon: Option<Gd<GeneratedDungeon>>) -> bool {
    let outcome = match dungeon {
        Some(dungeon) => run_now(&painter, "paint", Some(&dungeon)),
        None => {
            invalid!("dungeon is null; pass a generator's dungeon after a call that succeeded.")
        }
    };
    logged(outcome).is_some()
}

pub fn clear_now(painter: Gd<Node>) {
    logged(run_now(&painter, "clear", None));
}

fn run_now(painter: &Gd<Node>, method: &str, dungeon: Option<&Gd<GeneratedDungeon>>) -> Result<()> {
    require_thread_of(painter, method)?;
    let work = prepare(painter, dungeon).transpose()?;
    Schedule::new(Vec::from_iter(work.map(|work| (painter.instance_id(), work)))).finish()
}

/// The engine ignores what another thread does to a node in the scene tree.
pub fn require_thread_of(node: &Gd<Node>, user: &str) -> Result<()> {
    if is_main_thread() || !node.is_inside_tree() {
        return Ok(());
    }
    invalid!("{user} needs the main thread for a node in the tree; use regenerate_async there.")
}

/// None unless the node says where cells lie.
pub fn stage_of(node: &Gd<Node>, level: Option<&Level>) -> Option<Result<Stage>> {
    match as_painter(node) {
        Some(painter) => painter.dyn_bind().stage(level),
        None => script_painter::stage(node),
    }
}

/// The stage of `painter`, or if that is not set, of the first painter beside `follower`.
pub fn find_stage(follower: &Node, painter: &Target<Node>, level: Option<&Level>) -> Result<Stage> {
    let candidates: Vec<Gd<Node>> = if painter.is_set() {
        painter.node().into_iter().collect()
    } else {
        let siblings = follower.get_parent().map(|parent| parent.get_children());
        siblings.unwrap_or_default().iter_shared().collect()
    };
    let Some(stage) = candidates.iter().find_map(|node| stage_of(node, level)) else {
        let fault = painter.node().map_or("missing".into(), |node| describe(&node.to_variant()));
        return invalid!(
            "painter is {fault}; assign a painter that has get_cell_position, such as a \
             DungeonTilePainter, or put one beside this node."
        );
    };
    let stage = stage.map_err(|error| error.within("painter"))?;
    require_thread_of(&stage.target, "painter")?;
    Ok(stage)
}

/// The floors that a follower's painter builds for a level, from the top, each with its stage.
pub fn staged_floors(
    follower: &Node,
    painter: &Target<Node>,
    level: &Level,
) -> Result<Vec<(Level, Stage)>> {
    let stage = find_stage(follower, painter, Some(level))?;
    if !stage.builds_towers || !level.is_in_tower() {
        return Ok(vec![(level.clone(), stage)]);
    }
    let staged = |floor: Level| Ok((floor.clone(), find_stage(follower, painter, Some(&floor))?));
    level.floors().into_iter().map(staged).collect()
}

/// The level that the builder above a painter has painted.
pub fn builders_level(painter: &Node) -> Option<Level> {
    let builder = painter.get_parent().filter(|parent| parent.is_class("DungeonBuilder"))?;
    let dungeon = builder.get("dungeon").try_to::<Gd<GeneratedDungeon>>().ok()?;
    Some(dungeon.bind().level.clone())
}

pub fn theme_of(tags: &List<StringName>) -> Result<Theme> {
    Theme::new(tags.0.iter_shared().map(|tag| tag.to_string()))
}

pub fn scene_rooms(level: &Level) -> SceneRooms {
    SceneRooms::new(&level.map, |index| level.scenery().templates.get(index)?.bind().scene_walls())
}

/// The cells of other themes, and of the templates whose scenes bring their own tiles.
pub fn cells_left_out(level: &Level, theme: &Theme) -> CellSet {
    let of_scenes = scene_rooms(level).cells;
    match theme.cells(level) {
        Some(own) => of_scenes.with(&own.inverted()),
        None => of_scenes,
    }
}

/// Warnings about a painter's set-up, which would otherwise come with every level.
#[derive(Default)]
pub struct Cautions(Guarded<Vec<String>>);

impl Cautions {
    /// Logs those that the last level did not have.
    pub fn raise(&self, painter: &Gd<Node>, mut cautions: Vec<String>) {
        // Each floor of a tower may give the same one.
        let mut seen = std::collections::HashSet::new();
        cautions.retain(|caution| seen.insert(caution.clone()));
        let known = self.0.replace(cautions.clone());
        for caution in cautions.iter().filter(|caution| !known.contains(caution)) {
            warn(&format!("{}: {caution}", painter.get_name()));
        }
        if known != cautions {
            painter.clone().update_configuration_warnings();
        }
    }

    pub fn current(&self) -> Vec<String> {
        self.0.get()
    }
}
