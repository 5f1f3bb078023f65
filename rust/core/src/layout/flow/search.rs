//! Builds a flow step by step. Where a step finds no place, the last few are taken back and tried
//! anew, and that step becomes a little less particular.

use std::rc::Rc;

use super::board::{FlowBoard, UndoPoint};
use super::cost::PlacementCost;
use super::exits::Exit;
use super::form::{Plot, RoomForm};
use super::join::CorridorLimits;
use super::order::{BuildStep, Goal};
use super::problem::FlowProblem;
use super::templates::prefer;
use crate::analysis::planar::Dart;
use crate::grid::{Direction, Pos, Rect, Size};
use crate::layout::fixed::somewhere_in;
use crate::rng::Stream;
use crate::sorting::OrderBy;

/// How often a step is taken, on average, before the search starts afresh.
const TRIES_A_STEP: usize = 10;
/// The places among which a room of a branch, and one of a cycle, takes the best.
const BRANCH_PLACES: usize = 10;
const CYCLE_PLACES: usize = 24;
/// The places that are tried for a room to which a corridor must be routed.
const LOOSE_PLACES: usize = 4;
/// The places among which the first room takes the best, where `keep_out` takes some of the map.
const ROOT_PLACES: usize = 12;
/// The lengths of corridor that look well.
const GAPS: [i32; 6] = [0, 2, 3, 3, 4, 5];
/// After so many failures a step accepts a bent corridor, and then a neighbour's template.
const FAILURES_BEFORE_BENDS: i32 = 4;
const FAILURES_BEFORE_TWINS: i32 = 8;

pub struct RoomSearch<'a> {
    pub problem: &'a FlowProblem<'a>,
    pub board: FlowBoard<'a>,
    pub rng: &'a mut Stream,
    /// How much longer corridors may be, since earlier searches failed.
    pub leeway: i32,
}

struct Proposal {
    cost: i32,
    plot: Plot,
    ports: [usize; 2],
    passage: Rect,
}

impl<'a> RoomSearch<'a> {
    /// Fails with the room that it was most often stuck at.
    pub fn run(mut self) -> Result<FlowBoard<'a>, usize> {
        let order = self.board.order;
        for (room, area) in self.problem.reserves(order.root) {
            self.board.reserve(room, area);
        }
        for (room, plot) in &self.problem.placed {
            self.board.place(*room, plot.clone());
        }
        // A pin near the map's edge has no space for a room before its doors, but a corridor gets out.
        if !self.board.leaves_porches(UndoPoint::default()) {
            self.board.porch =
                self.problem.basics.corridor_width + self.board.wall.longer_side() - 1;
        }
        let has_root = self.board.plots[order.root].is_some();
        if !has_root && !(0..4 * LOOSE_PLACES).any(|_| self.place_root()) {
            return Err(order.root);
        }
        let steps = &order.steps;
        let mut undo_points = vec![UndoPoint::default(); steps.len()];
        let mut failures = vec![0; steps.len()];
        let mut at = 0;
        for _ in 0..TRIES_A_STEP * (steps.len() + 8) {
            let Some(step) = steps.get(at) else {
                debug_assert!(self.board.corridors.iter().all(Option::is_some));
                return Ok(self.board);
            };
            undo_points[at] = self.board.undo_point();
            if self.take(step, failures[at]) {
                at += 1;
            } else {
                failures[at] += 1;
                at = self.step_back(at, failures[at]);
                self.board.undo(undo_points[at]);
            }
        }
        let worst = (0..steps.len()).max_by_key(|&step| failures[step]);
        Err(worst.map_or(order.root, |step| steps[step].dart().to))
    }

    /// The step to go on from, after so many failures of the one `at`.
    fn step_back(&mut self, at: usize, failures: i32) -> usize {
        let steps = &self.board.order.steps;
        let placing = |room: usize| steps[..at].iter().position(|step| step.dart().to == room);
        let Dart { from, to, .. } = steps[at].dart();
        // A new room may just have been unlucky. After that, and for a corridor between rooms that
        // stand, the fault lies with where those rooms were put.
        let back = match steps[at] {
            BuildStep::Grow { .. } if failures < 3 => return at,
            BuildStep::Grow { .. } => placing(from).unwrap_or(0),
            BuildStep::Close { .. } => placing(from).max(placing(to)).unwrap_or(0),
        };
        // The oftener it fails, the further back the cause may lie.
        back.saturating_sub(self.rng.below(1 + failures as usize * 2 / 3))
    }

    fn take(&mut self, step: &BuildStep, failures: i32) -> bool {
        match step {
            BuildStep::Close { dart, face } => {
                self.board.join(*dart, self.limits(failures)) && self.board.runs_clockwise(face)
            }
            BuildStep::Grow { dart, .. } if self.problem.placed_plot(dart.to).is_some() => {
                self.board.join(*dart, self.limits_to_pin(*dart, failures))
            }
            BuildStep::Grow { dart, goals } => self.grow(*dart, goals, failures),
        }
    }

    fn grow(&mut self, dart: Dart, goals: &[Goal], failures: i32) -> bool {
        let exits = self.board.exits(dart.from, dart.edge);
        let exits = self.board.with_place_for_door(&exits, dart.edge);
        let board = &self.board;
        let can_enter = |form: &RoomForm| {
            exits.iter().any(|exit| {
                let kind = board.plot(dart.from).form.socket(exit.index).map(|it| &it.kind);
                ports_facing(form, exit).any(|port| {
                    kind.zip(form.socket(port)).is_none_or(|(kind, own)| *kind == own.kind)
                        && board.may_take(dart.to, form, dart.edge, port)
                })
            })
        };
        let avoids_twins = failures < FAILURES_BEFORE_TWINS;
        let forms = self.problem.forms(dart.to, &self.board, can_enter, avoids_twins, self.rng);
        // A straight corridor seldom ends on a stair, and never at a door that faces away.
        let needs_bends = self.problem.pinned_cell(dart.to).is_some()
            || !forms.iter().any(|form| can_enter(form));
        let mut facing = forms.clone();
        if board.door_needs.is_some() {
            // Few turns may have the right door on the right side, and random ones would miss them.
            prefer(&mut facing, |form| can_enter(form));
        }
        if self.grow_straight(dart, goals, &exits, &facing, failures) {
            return true;
        }
        (needs_bends || failures >= FAILURES_BEFORE_BENDS)
            && self.grow_loosely(dart, &forms, failures)
    }

    fn limits(&self, failures: i32) -> CorridorLimits {
        let corridor_width = self.problem.basics.corridor_width;
        let max_cost = 1
            + 4 * self.board.wall.longer_side()
            + corridor_width
            + self.leeway
            + failures * (2 + self.leeway / 4) / 2;
        CorridorLimits { corridor_width, max_length: self.problem.max_corridor_length, max_cost }
    }

    /// A pinned room comes no nearer, so its corridor soon may be as long as it has to be.
    fn limits_to_pin(&self, dart: Dart, failures: i32) -> CorridorLimits {
        let mut limits = self.limits(failures + 8);
        if failures >= FAILURES_BEFORE_BENDS {
            let gap = self.board.plot(dart.from).inner().gap_to(self.board.plot(dart.to).inner());
            limits.max_cost += gap + self.problem.pitch;
        }
        limits
    }

    /// Of a few random cells, the one with the most space round it.
    fn roomy_cell(&mut self) -> Pos {
        let map = self.board.size.rect();
        let keep_out = self.board.keep_out;
        let space_round = |cell: &Pos| {
            let to_edge = cell.x.min(cell.y).min(map.width - cell.x).min(map.height - cell.y);
            keep_out.iter().map(|area| area.gap_to(Rect::cell(*cell))).fold(to_edge, i32::min)
        };
        let cells = (0..ROOT_PLACES).map(|_| somewhere_in(map, Size::new(1, 1), self.rng).origin());
        cells.max_by_key(space_round).unwrap_or_default()
    }

    fn place_root(&mut self) -> bool {
        let room = self.board.order.root;
        let point = self.board.undo_point();
        let forms = self.problem.forms(room, &self.board, |_| true, true, self.rng);
        let form = forms[self.rng.below(forms.len())].clone();
        let origin = match self.problem.pinned_cell(room) {
            Some(at) => self.problem.origin_over(at, &form, self.rng),
            None if self.board.keep_out.is_empty() => Some(Pos::default()),
            None => Some(self.roomy_cell() - form.inner.center()),
        };
        origin.is_some_and(|origin| self.try_to_place(room, Plot { form, origin }))
            && self.board.keep_if_porches_are_left(point)
    }

    fn try_to_place(&mut self, room: usize, plot: Plot) -> bool {
        let is_free =
            self.board.is_free(plot.inner(), &[room]) && self.board.has_clear_lanes(room, &plot);
        if is_free {
            self.board.place(room, plot);
        }
        is_free
    }

    /// Puts a room at the end of a straight corridor, in the best of a few places.
    fn grow_straight(
        &mut self,
        dart: Dart,
        goals: &[Goal],
        exits: &[Exit],
        forms: &[Rc<RoomForm>],
        failures: i32,
    ) -> bool {
        let mut proposals = self.propose(dart, goals, exits, forms, failures);
        proposals.order_by(|proposal| proposal.cost);
        // Porches are dear to check, so that is left to the places that would be taken.
        for Proposal { plot, ports, passage, .. } in proposals {
            let point = self.board.undo_point();
            self.board.place(dart.to, plot);
            self.board.dig(dart, ports, vec![passage]);
            if self.board.keep_if_porches_are_left(point) {
                return true;
            }
        }
        false
    }

    /// Random free places across from the exits, each with its cost.
    fn propose(
        &mut self,
        dart: Dart,
        goals: &[Goal],
        exits: &[Exit],
        forms: &[Rc<RoomForm>],
        failures: i32,
    ) -> Vec<Proposal> {
        let problem = self.problem;
        let board = &self.board;
        let pin = problem.pin_ahead(dart.to, board);
        let costs = PlacementCost::new(board, dart, goals, problem.pitch, pin);
        // A secret door with a corridor behind it would show from the other side.
        let is_secret = problem.variant.ways[dart.edge].kind.is_secret;
        let wanted_gap = if is_secret { 0 } else { GAPS[self.rng.below(GAPS.len())] };
        let max_gap = problem.max_corridor_length.min(5 + failures + self.leeway / 4);
        let wanted = if goals.is_empty() { BRANCH_PLACES } else { CYCLE_PLACES };
        let mut proposals = Vec::with_capacity(wanted);
        for attempt in 0..3 * wanted {
            let Some(mut exit) = self.rng.pick(exits) else { break };
            // Stored seeds rely on the exit being drawn before this.
            if proposals.len() == wanted {
                break;
            }
            // Two places in three join middle to middle. The others are for where that cannot be.
            let is_centred = board.centres_doors && attempt % 3 != 2;
            if is_centred {
                exit = nearest_the_middle(board.plot(dart.from), exits, exit);
            }
            let form = &forms[self.rng.below(forms.len())];
            let gap =
                if self.rng.coin() { wanted_gap.min(max_gap) } else { self.rng.range(0, max_gap) };
            let gap =
                (gap + board.wall.along(exit.port.mouth.facing) - 1).max(board.min_gap(dart.edge));
            let Some((plot, port)) = across_from(&exit, form, gap, is_centred, self.rng) else {
                continue;
            };
            if let Some((passage, length)) = board.plot(dart.from).passage(exit.index, &plot, port)
                && length <= problem.max_corridor_length
                && problem.meets_its_pin(dart.to, &plot)
                && board.is_free(plot.inner(), &[dart.to])
                && board.is_free(passage, &[dart.from])
                && board.doors_fit([(board.plot(dart.from), exit.index), (&plot, port)], length)
                && board.may_take(dart.to, form, dart.edge, port)
                && board.has_clear_lanes(dart.to, &plot)
            {
                let cost = costs.of(&plot, exit.port.mouth.facing.opposite())
                    + exit.cost
                    + board.off_middle_cost(&plot, port)
                    + (length - wanted_gap).abs() * if is_secret { 4 } else { 1 }
                    + self.rng.range(0, 3);
                proposals.push(Proposal { cost, plot, ports: [exit.index, port], passage });
            }
        }
        proposals
    }

    /// Puts a room on its stair, or else anywhere near, and then finds a corridor to it.
    fn grow_loosely(&mut self, dart: Dart, forms: &[Rc<RoomForm>], failures: i32) -> bool {
        let near = self.board.plot(dart.from).inner().grown(self.board.wall.longer_side() - 1);
        // This is the last resort, so its corridor may be longer than the failures yet allow.
        let limits = self.limits(failures + 8);
        let point = self.board.undo_point();
        let mut tried = 0;
        for _ in 0..4 * LOOSE_PLACES {
            let form = forms[self.rng.below(forms.len())].clone();
            let origin = match self.problem.pinned_cell(dart.to) {
                Some(at) => self.problem.origin_over(at, &form, self.rng),
                None => Some(beside(near, form.inner, self.rng)),
            };
            if origin.is_some_and(|origin| self.try_to_place(dart.to, Plot { form, origin })) {
                if self.board.join(dart, limits) && self.board.leaves_porches(point) {
                    return true;
                }
                self.board.undo(point);
                tried += 1;
            }
            if tried == LOOSE_PLACES {
                break;
            }
        }
        false
    }
}

/// Of the exits in the same wall as `drawn`, which wins a tie.
fn nearest_the_middle(plot: &Plot, exits: &[Exit], drawn: Exit) -> Exit {
    let same_wall = exits.iter().filter(|exit| exit.port.mouth.facing == drawn.port.mouth.facing);
    *[&drawn]
        .into_iter()
        .chain(same_wall)
        .min_by_key(|exit| plot.off_middle(exit.index))
        .unwrap_or(&drawn)
}

/// The ports of a form that look towards an exit.
fn ports_facing(form: &RoomForm, exit: &Exit) -> std::ops::Range<usize> {
    let side = exit.port.mouth.facing.opposite() as u8;
    let first_from = |side: u8| form.ports.partition_point(|port| (port.mouth.facing as u8) < side);
    first_from(side)..first_from(side + 1)
}

/// A plot with one of its ports `gap` cells out from an exit, and that port.
fn across_from(
    exit: &Exit,
    form: &Rc<RoomForm>,
    gap: i32,
    is_centred: bool,
    rng: &mut Stream,
) -> Option<(Plot, usize)> {
    let ports = ports_facing(form, exit);
    if ports.is_empty() {
        return None;
    }
    // A generated room's ports lie evenly about the middle of their wall.
    let takes_the_middle = is_centred && form.shape.is_none();
    let port =
        ports.start + if takes_the_middle { ports.len() / 2 } else { rng.below(ports.len()) };
    let mouth = exit.port.mouth;
    let far_end = mouth.cells.center() + mouth.facing.offset() * gap;
    let origin = far_end - form.ports[port].mouth.cells.center();
    Some((Plot { form: form.clone(), origin }, port))
}

/// An origin that puts `inner` a little way off one side of `near`.
fn beside(near: Rect, inner: Rect, rng: &mut Stream) -> Pos {
    let side = Direction::ALL[rng.below(4)];
    let gap = rng.range(1, 5);
    // The top left corners that keep this gap lie on the outline of a rectangle.
    let corner = near.grown(gap).origin() - Pos::new(inner.width, inner.height);
    let size = Pos::new(near.width + inner.width + 1, near.height + inner.height + 1);
    let line = Rect::new(corner.x, corner.y, size.x + 2 * gap, size.y + 2 * gap).edge(side);
    Pos::new(rng.range(line.x, line.right() - 1), rng.range(line.y, line.bottom() - 1))
        - inner.origin()
}
