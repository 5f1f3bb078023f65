//! The requests for a floor's props: chosen, fitted, and in the order in which they are drawn.

use std::collections::{BTreeSet, HashMap};

use dungeon_core::Result;
use dungeon_core::model::{Orientation, Piece, Rest};
use dungeon_core::paint::furniture::{self, Fitting, Placed, Prop, Style, Surroundings, Turning};
use dungeon_core::passes::props::Arrangement;
use dungeon_core::rng::Seeds;
use dungeon_core::sorting::OrderBy;
use godot::prelude::*;

use super::fitted::Fitted;
use super::measure::{Measured, Measures};
use super::prop_choice::{Choice, Chooser, plain_look, solid_markers};
use super::prop_scenes::PropScenes;
use super::requests::{Scenes, SpawnRequest};
use crate::nodes::cell_space::{Axes, CellSpace};
use crate::nodes::limits::MAX_NODES;
use crate::result::Level;

/// The engine's greatest.
const MAX_Z_INDEX: i32 = 4096;

#[derive(Default)]
pub struct PropPlan {
    pub requests: Vec<SpawnRequest>,
    /// The solid ids that got no scene.
    pub unseen: BTreeSet<String>,
    pub warnings: BTreeSet<String>,
}

pub fn plan(
    level: &Level,
    scenes: &Scenes,
    prop_scenes: &PropScenes,
    space: &CellSpace,
    measures: &mut Measures,
) -> Result<PropPlan> {
    let mut plan = PropPlan::default();
    let markers = solid_markers(level, scenes);
    if level.props.is_empty() && markers.is_empty() {
        return Ok(plan);
    }
    let floor = Floor::of(space)?;
    let plain = plain_look();
    let chooser = Chooser { level, scenes: prop_scenes, around: &floor.around };
    let of_rules = level.props.iter().map(|props| (props, level.scenery().look_of(props.source)));
    let mut choices = Vec::new();
    for (props, look) in of_rules.chain(markers.iter().map(|props| (props, None))) {
        // Scripts have always placed scattered props themselves, and should not be nagged for it.
        let may_be_scripts = prop_scenes.is_empty()
            && props.source.furnishing.is_none()
            && look.is_some_and(|look| look.rule.arrangement == Arrangement::Scattered);
        // One more than the limit is enough to be refused, and millions would fill the memory.
        for piece in props.pieces(&level.map).into_iter().take(MAX_NODES + 1 - choices.len()) {
            match chooser.choose(props, look.unwrap_or(&plain), piece, measures) {
                Ok(choice) => choices.push(choice),
                Err(id) if props.solid && !may_be_scripts && !prop_scenes.leaves_out(id) => {
                    plan.unseen.insert(id.trim().into());
                }
                Err(_) => {}
            }
        }
    }

    // A scene that is not fitted is measured only to jitter, or for what goes by it.
    let near_ids: BTreeSet<&str> = choices.iter().map(|it| it.rule.near_id.as_str()).collect();
    let moves = |choice: &Choice| choice.is_fitted || choice.rule.jitter > 0.0;
    let mut measured = Vec::new();
    for choice in choices.iter().filter(|it| moves(it) || near_ids.contains(it.props.id.trim())) {
        measured.push((*choice, measures.of(choice.scene, choice.option, space.is_3d)));
    }
    let props: Vec<Prop> =
        measured.iter().map(|(choice, it)| floor.prop(choice, it, level)).collect();
    let seeds = Seeds::new(level.seed, level.floor_index, 0);
    let placed = furniture::place(&props, &level.map.floor, &floor.around, seeds);

    let mut order: Vec<usize> = (0..placed.len()).filter(|&it| moves(&measured[it].0)).collect();
    if !space.is_3d {
        order.order_by(|&index| drawing_order(props[index].piece, &placed[index], &floor.around));
    }
    // What lies flat goes below the scenes that are not fitted, too.
    let flat = order.iter().take_while(|&&it| props[it].piece.rest == Rest::Flat).count();
    let mut kinds = HashMap::new();
    let mut add_fitted = |indices: &[usize], plan: &mut PropPlan| {
        for &index in indices {
            let (choice, own) = &measured[index];
            let host = placed[index].host.map(|host| &measured[host].1);
            let kind = kinds.entry(choice.id).or_insert_with(|| StringName::from(choice.id));
            floor.add(choice, kind, own, host, placed[index], plan);
        }
    };
    add_fitted(&order[..flat], &mut plan);
    plan.requests.extend(choices.iter().filter(|it| !moves(it)).map(at_centre));
    add_fitted(&order[flat..], &mut plan);
    Ok(plan)
}

/// Without y-sorting, the later of two siblings is drawn over the earlier.
fn drawing_order(piece: Piece, placed: &Placed, around: &Surroundings) -> (u8, i32) {
    let layer = match piece.rest {
        Rest::Flat => 0,
        Rest::On(_) => 2,
        _ => 1,
    };
    let middle = (piece.area.y as f32 + piece.area.height as f32 / 2.0) * around.cell[2];
    (layer, (middle + placed.foot[2] + placed.size[2] / 2.0) as i32)
}

fn request_of(choice: &Choice, kind: StringName) -> SpawnRequest {
    let Piece { area, facing, .. } = choice.piece;
    SpawnRequest {
        area,
        ..SpawnRequest::of(choice.scene.clone(), kind, area.origin()).facing(facing)
    }
}

fn at_centre(choice: &Choice) -> SpawnRequest {
    let request = request_of(choice, choice.id.into());
    let back = choice.piece.facing.opposite();
    let hang_height = choice.rule.hang_height;
    let turns =
        choice.rule.turns && choice.option.is_none_or(|it| it.style.turning != Turning::Never);
    SpawnRequest {
        area: if hang_height > 0.0 { request.area.edge(back) } else { request.area },
        orientation: if turns { request.orientation } else { Orientation::default() },
        edge: (hang_height > 0.0).then_some(back),
        hang_height,
        option: choice.option.cloned().map(Box::new),
        ..request
    }
}

/// What a floor's space says, asked once for all its props.
struct Floor {
    around: Surroundings,
    axes: Axes,
    ground: f32,
    surface: f32,
    /// Only on rectangles can art be moved up to a cell's side.
    has_rectangles: bool,
}

impl Floor {
    fn of(space: &CellSpace) -> Result<Self> {
        let axes = space.axes()?;
        let surface = space.surface()?;
        let runs_along = |step: Vector3, way| step.normalized_or_zero().dot(way) > 0.999;
        Ok(Self {
            around: space.surroundings(surface)?,
            axes,
            ground: space.ground()?,
            surface,
            has_rectangles: runs_along(axes.right, Vector3::RIGHT)
                && runs_along(axes.down, Vector3::BACK)
                && space.has_straight_rows()?,
        })
    }

    fn prop<'a>(&self, choice: &Choice<'a>, measured: &'a Measured, level: &Level) -> Prop<'a> {
        // A rule's `scene` has no option, and turns as the rule says.
        let mut style = choice.option.map_or(Style::PLAIN, |option| option.style);
        if !self.around.is_3d {
            style.offset = [style.offset[0], 0.0, style.offset[1]];
        }
        if !choice.is_fitted {
            style.fitting = Fitting::None;
        } else if style.fitting == Fitting::Whole && (measured.is_actor || !self.has_rectangles) {
            style.fitting = Fitting::Foot;
        }
        if choice.rule.hang_height > 0.0 {
            style.offset[1] += self.ground - self.surface;
        } else if !choice.is_fitted {
            style.offset[1] += self.axes.origin.y - self.surface;
        }
        let Choice { piece, props, rule, .. } = *choice;
        let ceiling = level.map.ceiling(piece.area.origin()).rows;
        Prop { piece, props, rule, art: &measured.art, style, ceiling }
    }

    fn add(
        &self,
        choice: &Choice,
        kind: &StringName,
        measured: &Measured,
        host: Option<&Measured>,
        placed: Placed,
        plan: &mut PropPlan,
    ) {
        let is_fit_on = choice.option.is_none_or(|it| it.style.fitting != Fitting::None);
        let lacks_body =
            choice.props.solid && choice.is_fitted && is_fit_on && !measured.has_collision;
        if lacks_body && measured.shows_nothing() && !measured.has_script {
            plan.warnings.insert(format!(
                "The scene of \"{}\" shows nothing and has no collision, but its props are solid; give \
                 it a picture or a mesh, or turn off its option's fit.",
                choice.id
            ));
        }
        let hidden_by = host.filter(|host| !self.around.is_3d && host.z_index >= measured.z_index);
        let own_2d = choice.option.map_or(Transform2D::IDENTITY, |option| option.pose_2d);
        for (copy, [x, height, z]) in (0..).zip(placed.feet()) {
            if plan.requests.len() > MAX_NODES {
                return;
            }
            let [width, _, depth] = self.around.cell;
            let along = self.axes.right * (x / width) + self.axes.down * (z / depth);
            let fitted = Fitted {
                placed,
                foot: Vector3 { y: self.surface + height, ..along },
                own_2d: Transform2D { origin: Vector2::ZERO, ..own_2d },
                own_3d: choice.option.map_or(Basis::IDENTITY, |option| option.pose.basis),
                is_flat: choice.piece.rest == Rest::Flat,
                needs_body: lacks_body && !measured.shows_nothing(),
                is_bare_art: choice.option.is_some_and(|option| option.art.is_some()),
                z_index: hidden_by.map(|host| (host.z_index + 1).min(MAX_Z_INDEX)),
                copy,
            };
            let request = request_of(choice, kind.clone());
            plan.requests.push(SpawnRequest { fitted: Some(Box::new(fitted)), ..request });
        }
    }
}
