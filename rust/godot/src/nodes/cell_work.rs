//! The loop of every painter that sets cells: erase what is stale, then paint, a block at a time.

use std::ops::Range;

use dungeon_core::grid::{Pos, Rect};
use dungeon_core::{Result, invalid};
use godot::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::cell_owners::CellOwners;
use super::claim::Claim;
use super::limits::{MAX_CELLS, check_cells};
use super::painter::require_thread_of;
use super::paths::{node_of, path_between};
use super::work::Work;
use crate::convert::warn;
use crate::editor::undo::Action;

/// An engine class that holds cells.
pub trait Surface: Inherits<Node> {
    /// The side of the squares in which the engine draws it, so that each is built once.
    const BLOCK: i32;
    const DEFERRED_SHARE: f64;
    /// The property that holds all its cells.
    const DATA: &str;
    type Look: Copy;

    /// With no look, the cell is erased.
    fn put(this: &mut Gd<Self>, at: Pos, height: i32, look: Option<Self::Look>);
    fn may_have_cells(this: &Gd<Self>, area: Rect) -> bool;
    fn settle(this: &mut Gd<Self>);
    /// Each cell's place, height and content.
    fn for_each_cell(this: &Gd<Self>, visit: &mut dyn FnMut(Pos, i32, &[u8]));
}

/// A level as the looks of cells.
pub trait Picture {
    type Surface: Surface;

    /// What it will paint, each with the property that names its target.
    fn sheets(&self) -> Vec<(&'static str, Claim)>;
    /// `at` is a cell of the level that the sheet claims.
    fn look(&mut self, sheet: usize, at: Pos) -> Option<<Self::Surface as Surface>::Look>;
    fn finish(&self) {}
}

pub struct CellWork<P> {
    painter: InstanceId,
    owners: CellOwners,
    picture: Option<P>,
    /// The claims that stay, such as the other floors of a stack, and those that go.
    kept: Vec<Claim>,
    old: Vec<Claim>,
    sheets: Vec<Sheet>,
    /// The parts of old claims that this level does not cover, then this level's blocks.
    stale: Vec<(usize, Rect)>,
    fresh: Vec<Rect>,
    /// Runs once, as the work begins.
    on_start: Option<Box<dyn FnOnce()>>,
}

struct Sheet {
    property: &'static str,
    claim: Claim,
    /// Whether the target may hold cells where this level has none.
    must_erase: bool,
}

impl<P: Picture> CellWork<P> {
    pub fn new(
        painter: &Gd<Node>,
        owners: &CellOwners,
        picture: Option<P>,
        stays: impl Fn(&Claim) -> bool,
        on_start: impl FnOnce() + 'static,
    ) -> Result<Self> {
        let (kept, old): (Vec<Claim>, Vec<Claim>) = owners.claims().into_iter().partition(stays);
        let claims = picture.as_ref().map(P::sheets).unwrap_or_default();
        for claim in old.iter().chain(claims.iter().map(|(_, claim)| claim)) {
            if let Some(target) = node_of(claim.target) {
                require_thread_of(&target, "paint")?;
            }
        }
        if let Some((property, _)) = claims.first() {
            let all = kept.iter().chain(claims.iter().map(|(_, claim)| claim));
            check_cells(
                property,
                all.map(Claim::cell_count).fold(0, usize::saturating_add),
                MAX_CELLS,
            )?;
        }
        let mut sheets = Vec::new();
        for (property, claim) in claims {
            // On an empty target, erasing each cell of rock would only waste time.
            let must_erase = !old.is_empty()
                || surface::<P::Surface>(&claim)
                    .is_some_and(|target| Surface::may_have_cells(&target, claim.area));
            sheets.push(Sheet { property, claim, must_erase });
        }

        // A block that is painted again need not be erased first, which would have the engine
        // build it twice.
        let mut stale = Vec::new();
        for (index, claim) in old.iter().enumerate() {
            for block in blocks(claim.area, P::Surface::BLOCK) {
                if !is_repainted(block, claim, &sheets) {
                    stale.push((index, block));
                }
            }
        }
        // Floors may differ in size.
        let area = sheets.iter().map(|it| it.claim.area).reduce(Rect::union).unwrap_or_default();
        Ok(Self {
            painter: painter.instance_id(),
            owners: owners.clone(),
            picture,
            kept,
            old,
            sheets,
            stale,
            fresh: blocks(area, P::Surface::BLOCK),
            on_start: Some(Box::new(on_start)),
        })
    }

    fn new_claims(&self) -> impl Iterator<Item = Claim> {
        self.kept.iter().chain(self.sheets.iter().map(|sheet| &sheet.claim)).cloned()
    }

    fn erase_stale(&self, units: Range<usize>) {
        for parts in self.stale[units].chunk_by(|a, b| a.0 == b.0) {
            let claim = &self.old[parts[0].0];
            let Some(mut target) = surface::<P::Surface>(claim) else { continue };
            let others = self.owners.others_near(claim);
            for at in parts.iter().flat_map(|(_, block)| block.cells()) {
                for height in claim.heights.clone() {
                    if claim.holds(at, height) && is_free(&others, at, height) {
                        Surface::put(&mut target, at, height, None);
                    }
                }
            }
        }
    }

    fn paint_fresh(&mut self, units: Range<usize>) -> Result<()> {
        let Some(picture) = &mut self.picture else { return Ok(()) };
        for (index, Sheet { property, claim, must_erase }) in self.sheets.iter().enumerate() {
            let Some(mut target) = surface::<P::Surface>(claim) else {
                return invalid!("{property} was freed; assign a {}.", P::Surface::class_id());
            };
            let others = self.owners.others_near(claim);
            // A stairwell rises through the layers of the sunken rooms on the floor above.
            let all = self.kept.iter().chain(self.sheets.iter().map(|sheet| &sheet.claim));
            let floors: Vec<&Claim> =
                all.filter(|it| it.floor_index != claim.floor_index && it.is_near(claim)).collect();
            let is_free = |at: Pos, height: i32| {
                is_free(&others, at, height) && !floors.iter().any(|it| it.holds(at, height))
            };
            let parts = self.fresh[units.clone()].iter().map(|it| it.intersection(claim.area));
            for at in parts.flat_map(|part| part.cells()) {
                let is_own = claim.holds(at, claim.heights.start);
                let look =
                    if is_own { picture.look(index, at - claim.area.origin()) } else { None };
                for height in claim.heights.clone() {
                    if look.is_some() || (*must_erase && is_free(at, height)) {
                        Surface::put(&mut target, at, height, look);
                    }
                }
            }
        }
        Ok(())
    }

    /// Painters of one builder may lie over each other on purpose.
    fn warn_of_overlap(&self) {
        let Some(painter) = node_of(self.painter) else { return };
        for Sheet { claim, .. } in &self.sheets {
            for (other, theirs) in self.owners.others_near(claim) {
                if other.get_parent() != painter.get_parent() && claim.shares_a_cell_with(&theirs) {
                    let name = painter.get_name();
                    let path = path_between(&painter, &other);
                    warn(&format!(
                        "{name}: origin puts the level over the one that {path} has painted."
                    ));
                    return;
                }
            }
        }
    }
}

impl<P: Picture> Work for CellWork<P> {
    fn units(&self) -> usize {
        self.stale.len() + self.fresh.len()
    }

    fn run(&mut self, units: Range<usize>) -> Result<()> {
        if let Some(on_start) = self.on_start.take() {
            on_start();
            self.warn_of_overlap();
            // Until the end, both levels' cells are this painter's.
            self.owners.write(self.new_claims().chain(self.old.iter().cloned()).collect());
        }
        let stale_count = self.stale.len();
        self.erase_stale(units.start.min(stale_count)..units.end.min(stale_count));
        if units.end > stale_count {
            self.paint_fresh(units.start.saturating_sub(stale_count)..units.end - stale_count)?;
        }
        if units.end == self.units() {
            self.owners.write(self.new_claims().collect());
            if let Some(picture) = &self.picture {
                picture.finish();
            }
        }
        Ok(())
    }

    fn settle(&mut self) {
        for claim in self.old.iter().chain(self.sheets.iter().map(|sheet| &sheet.claim)) {
            if let Some(mut target) = surface::<P::Surface>(claim) {
                Surface::settle(&mut target);
            }
        }
    }

    fn deferred_share(&self) -> f64 {
        P::Surface::DEFERRED_SHARE
    }
}

pub fn surface<S: Surface>(claim: &Claim) -> Option<Gd<S>> {
    Gd::try_from_instance_id(claim.target).ok()
}

/// Whether the new sheets cover a block of an old claim at each of its heights.
fn is_repainted(block: Rect, old: &Claim, sheets: &[Sheet]) -> bool {
    old.heights.clone().all(|height| {
        sheets.iter().map(|sheet| &sheet.claim).any(|new| {
            new.target == old.target && new.heights.contains(&height) && new.area.encloses(block)
        })
    })
}

#[inline]
fn is_free(others: &[(Gd<Node>, Claim)], at: Pos, height: i32) -> bool {
    !others.iter().any(|(_, other)| other.holds(at, height))
}

/// A hash of what now lies in the claims' boxes, in whatever order the targets keep it. Never 0.
pub fn digest<S: Surface>(claims: &[Claim]) -> i64 {
    let mut sum = 0_u64;
    for claim in claims {
        let Some(target) = surface::<S>(claim) else { continue };
        Surface::for_each_cell(&target, &mut |at, height, content| {
            if claim.area.contains(at) && claim.heights.contains(&height) {
                sum = sum.wrapping_add(xxh3_64(content));
            }
        });
    }
    (sum >> 33 | 1 << 31) as i64
}

/// What has changed since `painted` was the digest, if it is known.
pub fn edited_targets<S: Surface>(claims: &[Claim], painted: i64) -> Vec<String> {
    if painted == 0 || digest::<S>(claims) == painted {
        return Vec::new();
    }
    let target = claims.iter().find_map(|claim| node_of(claim.target));
    Vec::from_iter(
        target.map(|target| format!("The level's cells on {} were edited.", target.get_name())),
    )
}

/// A sentence for each target that has cells within `boxes` which no painter has set.
pub fn cells_drawn_by_hand<S: Surface>(owners: &CellOwners, boxes: &[Claim]) -> Vec<String> {
    let mut sentences = Vec::new();
    for area in boxes {
        let Some(target) = surface::<S>(area) else { continue };
        let mut painted = owners.claims();
        painted.retain(|claim| claim.is_near(area));
        painted.extend(owners.others_near(area).into_iter().map(|(_, claim)| claim));
        let mut has_drawn_cell = false;
        Surface::for_each_cell(&target, &mut |at, height, _| {
            has_drawn_cell |=
                area.holds(at, height) && !painted.iter().any(|it| it.holds(at, height));
        });
        if has_drawn_cell {
            let name = target.upcast::<Node>().get_name();
            sentences
                .push(format!("{name} has cells that were drawn by hand where the level goes."));
        }
    }
    sentences
}

pub fn watch_targets<S: Surface>(
    action: &mut Action,
    claims: &[Claim],
    targets: impl Iterator<Item = Gd<S>>,
) {
    for target in targets.chain(claims.iter().filter_map(surface)) {
        action.watch(&target.upcast::<Node>(), &[S::DATA]);
    }
}

/// The parts of `area` in each of the engine's squares, row by row.
fn blocks(area: Rect, side: i32) -> Vec<Rect> {
    if area.is_empty() {
        return Vec::new();
    }
    let first = Pos::new(area.x.div_euclid(side), area.y.div_euclid(side));
    let last = Pos::new((area.right() - 1).div_euclid(side), (area.bottom() - 1).div_euclid(side));
    let blocks = Rect::cell(first).union(Rect::cell(last));
    blocks
        .cells()
        .map(|at| Rect::new(at.x * side, at.y * side, side, side).intersection(area))
        .collect()
}
