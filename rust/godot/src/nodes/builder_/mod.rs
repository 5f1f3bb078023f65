use std::sync::OnceLock;

use dungeon_core::Request;
use godot::classes::INode;
use godot::classes::notify::NodeNotification;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use super::build::{Build, FRAME_BUDGET, Progress};
use super::navigation::DungeonNavigation;
use super::painter::{is_idle_script, watch_child};
use super::spawner::DungeonSpawner;
use crate::convert::{logged, texts};
use crate::editor::undo::Action;
use crate::property::{Changes, Choice, Held, Relay, inspected, slider};
use crate::result::{GeneratedDungeon, Level};
use crate::settings::{DungeonSettings, plan_of};

/// New seeds are short to share, and exact in JSON.
const NEW_SEEDS: std::ops::Range<i64> = 1..1_000_000;

#[derive(Clone, Copy, PartialEq)]
enum Start {
    Keep,
    Generate,
    NewSeed,
}

const ON_START: Choice<Start> = Choice {
    property: "on_start",
    options: &[
        ("Keep the Painted Level", Start::Keep),
        ("Generate from Seed", Start::Generate),
        ("Generate from a New Seed", Start::NewSeed),
    ],
};

inspected! {
    /// Generates a level and hands it to its children, in the editor or in the game.
    ///
    /// Add a [DungeonTilePainter] or a [DungeonGridMapPainter] under it, and perhaps a
    /// [DungeonSpawner] and a [DungeonNavigation]. Any other child with a `paint(dungeon)` method is
    /// called too, and its `clear()` when the builder is cleared; in the editor its script must be a tool.
    /// It reports a failure by returning false.
    ///
    /// Each button in the inspector is one undoable action, and what it paints is saved with the
    /// scene. Changing a property paints nothing.
    pub struct DungeonBuilder: Node {
        /// What to make. Null is the classic recipe.
        settings: Held<DungeonSettings>,
        /// Which level to make.
        seed: i64 = 214,
        /// Which floor to make, below [member DungeonSettings.floor_count].
        floor_index: i64 => (RANGE, "0,20,1,or_greater"),
        /// What happens when the game starts, one of the `START_` constants.
        on_start: i64 => (ENUM, ON_START.labels()),
        /// About how many milliseconds of each frame [method regenerate_async] paints for, from 1 to 1000.
        frame_budget_ms: i64 = 6 => (RANGE, slider(FRAME_BUDGET, 33)),
        @saved {
            // A copy of the painted level's settings, its seed and its floor; or nothing.
            painted: VarArray,
        }
        ;
        /// The inspector's button for [method regenerate].
        #[var(get, no_set, hint = TOOL_BUTTON, hint_string = "Regenerate,Reload", usage_flags = [EDITOR])]
        regenerate_button: PhantomVar<Callable>,
        /// The inspector's button that applies [method random_seed].
        #[var(get, no_set, hint = TOOL_BUTTON, hint_string = "New seed,RandomNumberGenerator", usage_flags = [EDITOR])]
        new_seed_button: PhantomVar<Callable>,
        /// The inspector's button for [method clear].
        #[var(get, no_set, hint = TOOL_BUTTON, hint_string = "Clear,Clear", usage_flags = [EDITOR])]
        clear_button: PhantomVar<Callable>,
        /// The level that is painted, or null. In a reopened scene it is made again on first use,
        /// from the seed and settings that it was painted with.
        #[var(get, no_set, usage_flags = [NONE])]
        dungeon: PhantomVar<Option<Gd<GeneratedDungeon>>>,
        /// Why the last call failed, or an empty string.
        #[var(no_set, usage_flags = [NONE])]
        pub(super) error: GString,
        pub(super) level: OnceLock<Option<Gd<GeneratedDungeon>>>,
        pub(super) progress: Progress,
        relay: Relay,
    }
}

#[godot_api]
impl DungeonBuilder {
    /// The level that was painted in the editor stays.
    #[constant]
    const START_KEEP: i32 = 0;
    /// [method regenerate] runs when the builder is ready.
    #[constant]
    const START_GENERATE: i32 = 1;
    /// [member seed] becomes a [method random_seed] first.
    #[constant]
    const START_NEW_SEED: i32 = 2;

    /// Emitted when every child has painted.
    #[signal]
    pub(super) fn built(dungeon: Gd<GeneratedDungeon>);

    /// Emitted when a call fails.
    #[signal]
    pub(super) fn failed(error: GString);

    /// Emitted last for each [method regenerate] and [method regenerate_async], with null on a
    /// failure or a cancel, so that an `await` always returns.
    #[signal]
    pub(super) fn finished(dungeon: Option<Gd<GeneratedDungeon>>);

    /// Emitted on each frame that [method regenerate_async] paints, with a value from 0 to 1.
    #[signal]
    pub(super) fn progressed(fraction: f64);

    /// Generates the level and paints it. If that is impossible or a painter is not set up, it logs
    /// why, leaves the painted level as it was and returns false.
    ///
    /// While the children paint, as in [signal DungeonSpawner.spawned], call it with `call_deferred`.
    #[func(gd_self)]
    fn regenerate(this: Gd<Self>) -> bool {
        Build::of(this, "regenerate").is_some_and(Build::run)
    }

    /// Like [method regenerate], for large maps: it generates on another thread, then paints over
    /// several frames. It ends with [signal finished]. An earlier call that still runs is cancelled.
    #[func(gd_self)]
    fn regenerate_async(this: Gd<Self>) {
        Build::of(this, "regenerate_async").into_iter().for_each(Build::start);
    }

    /// Stops a running [method regenerate_async]. What it has painted stays until the next level.
    #[func(gd_self)]
    fn cancel(this: Gd<Self>) {
        Build(this).cancel();
    }

    /// Has every child remove what it painted.
    #[func(gd_self)]
    fn clear(this: Gd<Self>) {
        Build::of(this, "clear").into_iter().for_each(Build::clear);
    }

    /// Sets [member seed] and regenerates; in the editor, as one undoable action. On failure the
    /// seed stays as it was.
    #[func(gd_self)]
    fn apply_seed(this: Gd<Self>, seed: i64) -> bool {
        Self::undoably(this, "Regenerate Dungeon", |mut this| {
            let before = std::mem::replace(&mut this.bind_mut().seed, seed);
            let is_built = Self::regenerate(this.clone());
            if !is_built {
                this.bind_mut().seed = before;
            }
            is_built
        })
    }

    /// Returns a seed from 1 to 999,999. It does not use Godot's global random numbers.
    #[func]
    fn random_seed() -> i64 {
        rand::random_range(NEW_SEEDS)
    }

    #[func]
    pub(super) fn get_dungeon(&self) -> Option<Gd<GeneratedDungeon>> {
        let rebuild = || {
            let number = |index: usize| self.painted.get(index)?.try_to::<i64>().ok();
            let request =
                Request { seed: number(1)?, floor_index: number(2)?, ..Request::default() };
            let settings = self.painted.get(0)?.try_to().ok();
            logged(Level::generate(plan_of(settings.as_ref()), request)).map(GeneratedDungeon::new)
        };
        self.level.get_or_init(rebuild).clone()
    }

    #[func]
    fn get_regenerate_button(&self) -> Callable {
        self.base().callable("_press_regenerate")
    }

    #[func]
    fn get_new_seed_button(&self) -> Callable {
        self.base().callable("_press_new_seed")
    }

    #[func]
    fn get_clear_button(&self) -> Callable {
        self.base().callable("_press_clear")
    }

    #[func(gd_self)]
    fn _press_regenerate(this: Gd<Self>) {
        Self::undoably(this, "Regenerate Dungeon", Self::regenerate);
    }

    #[func(gd_self)]
    fn _press_new_seed(this: Gd<Self>) {
        Self::apply_seed(this, Self::random_seed());
    }

    #[func(gd_self)]
    fn _press_clear(this: Gd<Self>) {
        Self::undoably(this, "Clear Dungeon", |this| {
            Self::clear(this);
            true
        });
    }

    #[func(gd_self)]
    fn _start(mut this: Gd<Self>) {
        let start = logged(ON_START.check(this.bind().on_start));
        if start == Some(Start::NewSeed) {
            this.bind_mut().seed = Self::random_seed();
        }
        if start.is_some_and(|start| start != Start::Keep) {
            Self::regenerate(this);
        }
    }

    #[func(gd_self)]
    fn _advance(this: Gd<Self>) {
        Build(this).advance();
    }

    #[func(gd_self)]
    fn _start_when_targets_are_ready(this: Gd<Self>) {
        // A target above the builder takes no children until it is ready itself.
        let ancestors = std::iter::successors(this.get_parent(), |node| node.get_parent());
        let is_busy = |node: &Gd<Node>| {
            !node.is_node_ready() && (node.is_class("TileMapLayer") || node.is_class("GridMap"))
        };
        match ancestors.filter(is_busy).last() {
            Some(mut target) => connect_once(&mut target, "ready", &this.callable("_start")),
            None => Self::_start(this),
        }
    }
}

#[godot_api]
impl INode for DungeonBuilder {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        let children = self.base().get_children();
        let painters: Vec<Gd<Node>> =
            children.iter_shared().filter(|child| child.has_method("paint")).collect();
        let idle = painters
            .iter()
            .filter(|child| is_idle_script(child) && !child.get_class().begins_with("Dungeon"));
        let no_painter = "Nothing will be painted; add a DungeonTilePainter or a DungeonGridMapPainter as a child.";
        let no_spawner =
            "A template's scene brings its own tiles; add a DungeonSpawner as a child to place it.";
        let settings = self.settings.as_ref().and_then(|settings| match settings.bind().plan() {
            Err(error) => Some(error.within("settings").to_string()),
            Ok((_, scenery)) => (scenery.templates.iter().any(|room| room.bind().brings_tiles())
                && children_of::<DungeonSpawner>(&self.base()).next().is_none())
            .then(|| no_spawner.into()),
        });
        texts((settings.into_iter()).chain(painters.is_empty().then(|| no_painter.into())).chain(
            idle.map(|child| {
                format!("{} paints only in the game; add @tool to its script.", child.get_name())
            }),
        ))
    }

    /// A script on the builder would replace `ready` and `enter_tree` with its own.
    fn on_notification(&mut self, what: NodeNotification) {
        if what != NodeNotification::ENTER_TREE {
            return;
        }
        let mut node = self.to_gd().upcast::<Node>();
        let refresh = node.callable("update_configuration_warnings");
        if !node.is_connected("child_order_changed", &refresh) {
            node.connect("child_order_changed", &refresh);
        }
        if !node.is_node_ready() && !Action::is_recorded() {
            connect_once(
                &mut node,
                "ready",
                &self.base().callable("_start_when_targets_are_ready"),
            );
        }
    }
}

impl Changes for DungeonBuilder {
    fn changed(&mut self, property: &str) {
        if property == "painted" {
            self.level.take();
            children_of::<DungeonNavigation>(&self.base())
                .for_each(|mut navigation| navigation.bind_mut().forget());
        }
        if property == "settings" && Action::is_recorded() {
            let listener = self.base().callable("update_configuration_warnings");
            self.relay.follow(&listener, self.settings.clone().map(Gd::upcast));
        }
        self.base_mut().update_configuration_warnings();
    }
}

impl DungeonBuilder {
    /// `change` tells whether it changed anything.
    fn undoably(this: Gd<Self>, name: &'static str, change: impl FnOnce(Gd<Self>) -> bool) -> bool {
        if !Action::is_recorded() || !this.is_part_of_edited_scene() {
            return change(this);
        }
        let mut action = Action::new(name, &this);
        action.watch(&this, &["seed", "_painted"]);
        this.get_children().iter_shared().for_each(|child| watch_child(&child, &mut action));
        let mut spawners: Vec<_> = children_of::<DungeonSpawner>(&this.clone().upcast::<Node>())
            .map(|spawner| {
                let before = spawner.bind().spawned();
                (spawner, before)
            })
            .collect();
        spawners.iter_mut().for_each(|(spawner, _)| spawner.bind_mut().keep_removed_nodes());
        let has_changed = change(this);
        spawners
            .iter_mut()
            .for_each(|(spawner, before)| spawner.bind_mut().hand_nodes_to(&mut action, before));
        if has_changed {
            action.commit();
        }
        has_changed
    }
}

fn children_of<T: Inherits<Node>>(parent: &Node) -> impl Iterator<Item = Gd<T>> + use<T> {
    let children: Vec<Gd<Node>> = parent.get_children().iter_shared().collect();
    children.into_iter().filter_map(|child| child.try_cast().ok())
}

fn connect_once(node: &mut Gd<Node>, signal: &str, listener: &Callable) {
    if !node.is_connected(signal, listener) {
        node.connect_flags(signal, listener, ConnectFlags::ONE_SHOT);
    }
}
