//! Builds a flow step by step. Where a step finds no place, the last few are taken back and tried
//! anew, and that step becomes a little less particular.

use std::rc::Rc;

use super::appraisal::Appraisal;
use super::board::{Board, Mark};
use super::brief::Brief;
use super::exits::Exit;
use super::form::{Form, Plot};
use super::join::Tolerance;
use super::order::{Goal, Step};
use crate::analysis::planar::Dart;
use crate::grid::{Direction, Pos, Rect};
use crate::model::DoorKind;
use crate::rng::Stream;
use crate::sorting::OrderBy;

/// How often a step is taken, on average, before the search starts afresh.
const TRIES_A_STEP: usize = 10;
/// The places among which a room of a branch, and one of a cycle, takes the best.
const BRANCH_PLACES: usize = 10;
const CYCLE_PLACES: usize = 24;
/// The places that are tried for a room to which a corridor must be routed.
const LOOSE_PLACES: usize = 4;
/// The lengths of corridor that look well.
const GAPS: [i32; 6] = [0, 2, 3, 3, 4, 5];
/// After so many failures a step takes what it would rather not: a bent corridor, a twin.
const PATIENCE: i32 = 4;

pub struct Search<'a> {
    pub brief: &'a Brief<'a>,
    pub board: Board<'a>,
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

impl<'a> Search<'a> {
    /// Fails with the room that it was most often stuck at.
    pub fn run(mut self) -> Result<Board<'a>, usize> {
        let order = self.board.order;
        if let Some((room, area)) = self.brief.reserve() {
            self.board.reserve(room, area);
        }
        if !(0..4 * LOOSE_PLACES).any(|_| self.place_root()) {
            return Err(order.root);
        }
        let steps = &order.steps;
        let (mut marks, mut failures) = (vec![Mark::default(); steps.len()], vec![0; steps.len()]);
        let mut at = 0;
        for _ in 0..TRIES_A_STEP * (steps.len() + 8) {
            let Some(step) = steps.get(at) else { return Ok(self.board) };
            marks[at] = self.board.mark();
            if self.take(step, failures[at]) {
                at += 1;
            } else {
                failures[at] += 1;
                at = self.retreat(at, failures[at]);
                self.board.undo(marks[at]);
            }
        }
        let worst = (0..steps.len()).max_by_key(|&step| failures[step]);
        Err(worst.map_or(order.root, |step| steps[step].dart().to))
    }

    /// The step to go on from, after so many failures of the one `at`.
    fn retreat(&mut self, at: usize, failures: i32) -> usize {
        let steps = &self.board.order.steps;
        let placing = |room: usize| steps[..at].iter().position(|step| step.dart().to == room);
        let Dart { from, to, .. } = steps[at].dart();
        let back = match steps[at] {
            Step::Grow { .. } if failures < 3 => return at,
            Step::Grow { .. } => placing(from).unwrap_or(0),
            Step::Close { .. } => placing(from).max(placing(to)).unwrap_or(0),
        };
        back.saturating_sub(self.rng.below(1 + failures as usize * 2 / 3))
    }

    fn take(&mut self, step: &Step, failures: i32) -> bool {
        match step {
            Step::Close { dart, face } => {
                self.board.join(*dart, self.tolerance(failures)) && self.board.runs_clockwise(face)
            }
            Step::Grow { dart, goals } => {
                let exits = self.board.exits(dart.from, dart.edge);
                let can_enter =
                    |form: &Form| exits.iter().any(|exit| !facing(form, exit).is_empty());
                let avoids_twins = failures < 2 * PATIENCE;
                let forms =
                    self.brief.forms(dart.to, &self.board, can_enter, avoids_twins, self.rng);
                let is_pinned = self.brief.stair_in(dart.to).is_some();
                self.grow_straight(*dart, goals, &exits, &forms, failures)
                    || ((is_pinned
                        || failures >= PATIENCE
                        || !forms.iter().any(|it| can_enter(it)))
                        && self.grow_loosely(*dart, &forms, failures))
            }
        }
    }

    fn tolerance(&self, failures: i32) -> Tolerance {
        let corridor_width = self.brief.basics.corridor_width;
        let max_cost = 1
            + 4 * self.board.wall.longer_side()
            + corridor_width
            + self.leeway
            + failures * (2 + self.leeway / 4) / 2;
        Tolerance { corridor_width, max_length: self.brief.max_corridor_length, max_cost }
    }

    fn place_root(&mut self) -> bool {
        let (room, mark) = (self.board.order.root, self.board.mark());
        let forms = self.brief.forms(room, &self.board, |_| true, true, self.rng);
        let form = forms[self.rng.below(forms.len())].clone();
        let origin = match self.brief.stair_in(room) {
            Some(stair) => self.brief.origin_over(stair, &form, self.rng),
            None => Some(Pos::default()),
        };
        origin.is_some_and(|origin| self.try_to_place(room, Plot { form, origin }))
            && self.board.keep_if_porches_are_left(mark)
    }

    fn try_to_place(&mut self, room: usize, plot: Plot) -> bool {
        let is_free = self.board.is_free(plot.inner(), &[room]);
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
        forms: &[Rc<Form>],
        failures: i32,
    ) -> bool {
        let (brief, board) = (self.brief, &self.board);
        let appraisal =
            Appraisal::new(board, dart, goals, brief.pitch, brief.tether(dart.to, board));
        // A secret door with a corridor behind it would show from the other side.
        let is_secret = brief.variant.ways[dart.edge].kind == DoorKind::Secret;
        let wanted_gap = if is_secret { 0 } else { GAPS[self.rng.below(GAPS.len())] };
        let max_gap = brief.max_corridor_length.min(5 + failures + self.leeway / 4);
        let wanted = if goals.is_empty() { BRANCH_PLACES } else { CYCLE_PLACES };
        let mut proposals = Vec::with_capacity(wanted);
        for _ in 0..3 * wanted {
            let Some(exit) = self.rng.pick(exits).filter(|_| proposals.len() < wanted) else {
                break;
            };
            let form = &forms[self.rng.below(forms.len())];
            let gap =
                if self.rng.coin() { wanted_gap.min(max_gap) } else { self.rng.range(0, max_gap) };
            let gap = gap + board.wall.along(exit.port.mouth.facing) - 1;
            let Some((plot, port)) = across_from(&exit, form, gap, self.rng) else { continue };
            if let Some((passage, length)) = board.plot(dart.from).passage(exit.index, &plot, port)
                && length <= brief.max_corridor_length
                && brief.holds_its_stair(dart.to, &plot)
                && board.is_free(plot.inner(), &[dart.to])
                && board.is_free(passage, &[dart.from])
            {
                let cost = appraisal.cost(&plot, exit.port.mouth.facing.opposite())
                    + exit.cost
                    + (length - wanted_gap).abs() * if is_secret { 4 } else { 1 }
                    + self.rng.range(0, 3);
                proposals.push(Proposal { cost, plot, ports: [exit.index, port], passage });
            }
        }
        proposals.order_by(|proposal| proposal.cost);
        proposals.into_iter().any(|Proposal { plot, ports, passage, .. }| {
            let mark = self.board.mark();
            self.board.place(dart.to, plot);
            self.board.dig(dart, ports, vec![passage]);
            self.board.keep_if_porches_are_left(mark)
        })
    }

    /// Puts a room on its stair, or else anywhere near, and then finds a corridor to it.
    fn grow_loosely(&mut self, dart: Dart, forms: &[Rc<Form>], failures: i32) -> bool {
        let (near, tolerance) = (self.board.plot(dart.from).inner(), self.tolerance(failures + 8));
        let (mark, mut tried) = (self.board.mark(), 0);
        for _ in 0..4 * LOOSE_PLACES {
            let form = forms[self.rng.below(forms.len())].clone();
            let origin = match self.brief.stair_in(dart.to) {
                Some(stair) => self.brief.origin_over(stair, &form, self.rng),
                None => Some(beside(
                    near.grown(self.board.wall.longer_side() - 1),
                    form.inner,
                    self.rng,
                )),
            };
            if origin.is_some_and(|origin| self.try_to_place(dart.to, Plot { form, origin })) {
                if self.board.join(dart, tolerance) && self.board.leaves_porches(mark) {
                    return true;
                }
                self.board.undo(mark);
                tried += 1;
            }
            if tried == LOOSE_PLACES {
                break;
            }
        }
        false
    }
}

/// The ports of a form that look towards an exit.
fn facing(form: &Form, exit: &Exit) -> std::ops::Range<usize> {
    let side = exit.port.mouth.facing.opposite() as u8;
    let first_from = |side: u8| form.ports.partition_point(|port| (port.mouth.facing as u8) < side);
    first_from(side)..first_from(side + 1)
}

/// A plot with one of its ports `gap` cells out from an exit, and that port.
fn across_from(exit: &Exit, form: &Rc<Form>, gap: i32, rng: &mut Stream) -> Option<(Plot, usize)> {
    let (ports, mouth) = (Some(facing(form, exit)).filter(|it| !it.is_empty())?, exit.port.mouth);
    let port = ports.start + rng.below(ports.len());
    let far_end = mouth.cells.center() + mouth.facing.offset() * gap;
    Some((
        Plot { form: form.clone(), origin: far_end - form.ports[port].mouth.cells.center() },
        port,
    ))
}

/// An origin that puts `inner` a little way off one side of `near`.
fn beside(near: Rect, inner: Rect, rng: &mut Stream) -> Pos {
    let (side, gap) = (Direction::ALL[rng.below(4)], rng.range(1, 5));
    let corner = near.grown(gap).origin() - Pos::new(inner.width, inner.height);
    let size = Pos::new(near.width + inner.width + 1, near.height + inner.height + 1);
    let line = Rect::new(corner.x, corner.y, size.x + 2 * gap, size.y + 2 * gap).edge(side);
    Pos::new(rng.range(line.x, line.right() - 1), rng.range(line.y, line.bottom() - 1))
        - inner.origin()
}
