//! Takes a painter's old batches down and puts its new ones up, one at a time.

use std::ops::Range;
use std::rc::Rc;

use dungeon_core::grid::triangles::Z;
use dungeon_core::paint::kit::{Choices, Solids};
use dungeon_core::{Result, invalid};
use godot::classes::node::InternalMode;
use godot::prelude::*;

use super::batch::{BatchBuilder, place_of};
use super::bounds::note_bounds;
use super::loaded::LoadedKit;
use super::record::{self, PaintedFloor};
use crate::nodes::painter::Warnings;
use crate::nodes::paths::node_of;
use crate::nodes::work::Work;
use crate::property::{Guarded, Target};

/// The metadata of a root: the painter that built it.
pub const PAINTER: &str = "_dungeon_painter";

/// What a painter shares with its running work.
#[derive(Default)]
pub struct BuildState {
    /// What a scene saves.
    pub record: Guarded<VarArray>,
    /// The parent of every batch.
    pub root: Guarded<Target<Node3D>>,
    pub is_building: Guarded<bool>,
    pub cautions: Warnings,
}

impl BuildState {
    /// Out of the tree first, so that its bodies push nobody in the level that follows.
    pub fn remove_root(&self) {
        if let Some(root) = self.root.take().node() {
            remove_and_free(root.upcast());
        }
    }
}

pub struct BuildRequest {
    pub target: Gd<Node3D>,
    pub floors: Vec<PaintedFloor>,
    pub kit: LoadedKit,
    pub builder: BatchBuilder,
}

pub struct KitWork {
    painter: InstanceId,
    shared: Rc<BuildState>,
    stale: Vec<InstanceId>,
    request: Option<BuildRequest>,
    choices: Vec<Choices>,
    /// A floor, and an index of its batches; the stairways count on after those.
    fresh: Vec<(usize, usize)>,
}

impl KitWork {
    pub fn new(
        painter: InstanceId,
        shared: &Rc<BuildState>,
        request: Option<BuildRequest>,
    ) -> Self {
        let old = shared.root.get().node().map(|root| root.get_children()).unwrap_or_default();
        let mut choices = Vec::new();
        let mut fresh = Vec::new();
        if let Some(BuildRequest { floors, kit, .. }) = &request {
            for (floor, PaintedFloor { plan, .. }) in floors.iter().enumerate() {
                choices.push(kit.choices(plan));
                fresh.extend((0..plan.batches.len() + plan.stairways.len()).map(|it| (floor, it)));
            }
        }
        let stale = old.iter_shared().map(|batch| batch.instance_id()).collect();
        Self { painter, shared: shared.clone(), stale, request, choices, fresh }
    }

    fn run_unit(&mut self, unit: usize) -> Result<()> {
        let Some(painter) = node_of(self.painter) else { return Ok(()) };
        match unit.checked_sub(self.stale.len()) {
            None => node_of(self.stale[unit]).map_or((), remove_and_free),
            Some(0) => self.begin(&painter)?,
            Some(batch) => self.add_batch(self.fresh[batch - 1])?,
        }
        Ok(())
    }

    fn begin(&self, painter: &Gd<Node>) -> Result<()> {
        self.shared.remove_root();
        let Some(BuildRequest { target, floors, kit, .. }) = &self.request else {
            self.shared.record.take();
            self.shared.cautions.raise(painter, Vec::new());
            return Ok(());
        };
        if !target.is_instance_valid() {
            return invalid!("target was freed; assign a Node3D.");
        }
        let mut root = Node3D::new_alloc();
        root.set_name(&format!("Kit{}", self.painter));
        root.set_meta(PAINTER, &self.painter.to_variant());
        target.clone().add_child_ex(&root).internal(InternalMode::BACK).done();
        if root.get_parent().is_none() {
            root.free();
            return invalid!("target is still setting up its children; paint once it is ready.");
        }
        self.shared.root.set(Target::to(Some(&root)));
        self.shared.record.set(record::save(floors));
        let cautions = floors.iter().flat_map(|floor| kit.cautions(&floor.plan));
        self.shared.cautions.raise(painter, cautions.collect());
        Ok(())
    }

    fn add_batch(&mut self, (floor, index): (usize, usize)) -> Result<()> {
        let Some(BuildRequest { floors, kit, builder, .. }) = &mut self.request else {
            return Ok(());
        };
        let PaintedFloor { plan, depth } = &floors[floor];
        let choices = &self.choices[floor];
        let mut pieces = Vec::new();
        let mut stretch = Vector3::ONE;
        let solids = if let Some(cells) = plan.batches.get(index) {
            for cell in cells {
                choices.add_pieces(cell, &mut pieces);
            }
            Solids::of_cells(cells, &kit.gauge)
        } else {
            let stairway = plan.stairways[index - plan.batches.len()];
            if let Some(stairs) = choices.stairs(stairway) {
                let (width, length) = stairway.extent();
                let run = kit.models[stairs.model].bounds.size(Z).max(0.01);
                stretch =
                    Vector3::new(width as f32, 1.0, length as f32 * kit.gauge.cell_size / run);
                pieces.push(stairs);
            }
            Solids::of_stairway(stairway, &kit.gauge)
        };
        let placed = |piece| (piece, place_of(&piece).scaled_local(stretch));
        let pieces: Vec<_> = pieces.into_iter().map(placed).collect();
        let mut batch = builder.make(&pieces, &solids, &kit.models);
        note_bounds(&mut batch, &pieces, &kit.models);
        batch.set_name(&format!("Floor{}Batch{index}", plan.floor_index));
        batch.set_position(Vector3::DOWN * *depth as f32 * kit.gauge.wall_height);
        let Some(mut root) = self.shared.root.get().node() else {
            batch.free();
            return invalid!("target was freed; assign a Node3D.");
        };
        root.add_child(&batch);
        Ok(())
    }
}

impl Work for KitWork {
    /// The unit between the old batches and the new ones makes the new root.
    fn units(&self) -> usize {
        self.stale.len() + 1 + self.fresh.len()
    }

    fn run(&mut self, mut units: Range<usize>) -> Result<()> {
        self.shared.is_building.set(true);
        let outcome = units.try_for_each(|unit| self.run_unit(unit));
        self.shared.is_building.set(false);
        outcome
    }

    /// Retired batches are freed at the end of the frame.
    fn deferred_share(&self) -> f64 {
        0.5
    }
}

fn remove_and_free(mut node: Gd<Node>) {
    if let Some(mut parent) = node.get_parent() {
        parent.remove_child(&node);
    }
    node.queue_free();
}
