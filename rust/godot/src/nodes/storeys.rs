//! What the 3D painters of one level must agree on: the height of a step, and one spacing between
//! floors.

use dungeon_core::model::HeightRange;
use dungeon_core::paint::storeys::{Measures, SceneReach, spacing};
use dungeon_core::{Result, invalid};
use godot::builtin::math::ApproxEq;
use godot::obj::{Bounds, bounds};
use godot::prelude::*;

use super::painter::{StoreyShare, builders_level, paint_now, painters_under};
use crate::property::Guarded;
use crate::result::{GeneratedDungeon, Level};

/// Seen from one painter.
pub struct Storeys {
    /// Its own first.
    painters: Vec<Measures>,
    /// Another painter's name and its step, if that differs.
    odd_step: Option<(StringName, f32)>,
}

impl Storeys {
    /// Painters under one parent build together, unless each paints a whole view on its own target.
    pub fn of(painter: &Gd<Node>, share: StoreyShare) -> Self {
        let StoreyShare { measures: own, is_partial, target } = share;
        let mut storeys = Self { painters: vec![own], odd_step: None };
        for other in painter.get_parent().map(|it| painters_under(&it)).unwrap_or_default() {
            if other.instance_id() == painter.instance_id() {
                continue;
            }
            let Some(share) = other.dyn_bind().share_of_storeys() else { continue };
            if is_partial || share.is_partial || share.target == target {
                storeys.painters.push(share.measures);
                if !share.measures.step.approx_eq(&own.step) {
                    storeys.odd_step = Some((other.get_name(), share.measures.step));
                }
            }
        }
        storeys
    }

    /// From one floor to the next, in metres. It follows from the settings and not from the seed, so
    /// floors that are painted one by one meet too. With no level it is that of flat floors.
    pub fn spacing(&self, level: Option<&Level>) -> Result<f32> {
        let Some(level) = level.filter(|level| level.floor_count() > 1) else {
            return self.spacing_within(HeightRange::FLAT);
        };
        let overrides = level.whole.overrides.iter().map(|(_, scenery)| scenery);
        let shapes = overrides.chain([&*level.whole]).flat_map(|it| it.scene_shapes()).flatten();
        let scenes: Vec<SceneReach> = shapes.map(|shape| shape.reach.clone()).collect();
        let mut painters = self.painters.clone();
        // What the old editions have stored lies exactly one wall apart.
        if level.top_edition() < 3 && level.map.heights.limits == HeightRange::FLAT {
            for painter in painters.iter_mut().filter(|painter| !painter.has_layers) {
                painter.deck = 0.0;
            }
        }
        spacing(&painters, &scenes, level.map.heights.limits)
    }

    /// Before there is a level, and so without its scenes.
    pub fn spacing_within(&self, limits: HeightRange) -> Result<f32> {
        spacing(&self.painters, &[], limits)
    }

    /// Refuses a level whose rooms would lie at other heights for another painter.
    pub fn check_steps(&self, level: &Level) -> Result<()> {
        let has_steps = level.floors().iter().any(|floor| !floor.map.heights.is_level());
        match &self.odd_step {
            Some((name, step)) if has_steps => invalid!(
                "A step is {} high here, but {step} for {name}; make them equal, by a kit's step_rise \
                 or a GridMap's cell_size.",
                self.painters[0].step
            ),
            _ => Ok(()),
        }
    }
}

/// The levels whose heights a painter's `get_cell_position` follows.
#[derive(Default)]
pub struct KnownLevels {
    /// What a script has painted with `paint`, in place of the builder's level.
    direct: Guarded<Option<Level>>,
    /// The floors that stay from earlier paintings.
    stacked: Guarded<Vec<Level>>,
}

impl KnownLevels {
    /// Call it whenever painting or clearing is prepared.
    pub fn forget_direct(&self) {
        self.direct.take();
    }

    /// For the `paint` method of a painter, whose levels `of` gives.
    pub fn paint<P>(
        painter: &Gd<P>,
        of: fn(&P) -> &Self,
        dungeon: Option<Gd<GeneratedDungeon>>,
    ) -> bool
    where
        P: Inherits<Node> + Bounds<Declarer = bounds::DeclUser>,
    {
        let before = of(&painter.bind()).direct.get();
        let level = dungeon.as_ref().map(|dungeon| dungeon.bind().level.clone());
        let is_painted = paint_now(painter.clone().upcast(), dungeon);
        if painter.is_instance_valid() {
            of(&painter.bind()).direct.set(if is_painted { level } else { before });
        }
        is_painted
    }

    /// Adds a level's floors to those of which `stays` holds. With no level it forgets all.
    pub fn stack(&self, level: Option<&Level>, stays: impl Fn(&Level) -> bool) {
        let mut floors = self.stacked.take();
        floors.retain(|floor| level.is_some() && stays(floor));
        floors.extend(level.iter().flat_map(|level| level.floors()));
        self.stacked.set(floors);
    }

    /// The top floor of the last level.
    pub fn current(&self, painter: &Node) -> Option<Level> {
        self.direct.get().or_else(|| builders_level(painter))
    }

    pub fn floor(&self, painter: &Node, floor_index: i32) -> Option<Level> {
        let floors = self.current(painter)?.floors().into_iter().chain(self.stacked.get());
        floors.into_iter().find(|floor| floor.floor_index == floor_index)
    }
}
