//! Sorts a folder of models into a kit's lists.

use super::candidate::{Candidate, Refusal};
use super::fit::Fitter;
use super::sizing::{KitGrid, Samples};
use super::slot::Slot;
use super::words;
use crate::grid::triangles::Y;
use crate::sorting::OrderBy;

/// How often the plain wall or floor is drawn for each time that any of its variants is.
const PLAIN_SHARE: i32 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SortedModel {
    /// An index of the candidates.
    pub index: usize,
    pub slot: Slot,
    /// 0 for an alternative that would not go with the first of its list.
    pub weight: i32,
}

#[derive(Default)]
pub struct Sorted {
    /// In the order of their lists, so the plainest first.
    pub placed: Vec<SortedModel>,
    pub refused: Vec<(usize, Refusal)>,
}

/// `known` is that of a kit which has its sizes already, and `filled` are its lists that have a
/// piece. Otherwise the plainest models give the sizes, and `fallback` those that they do not.
pub fn sort(
    candidates: &[Candidate],
    known: Option<Fitter>,
    filled: &[Slot],
    fallback: KitGrid,
) -> Sorted {
    let mut order = Vec::from_iter(0..candidates.len());
    order.order_by(|&index| {
        let Candidate { words, name, .. } = &candidates[index];
        // Of the floors of several sizes, a large one repeats less.
        let length = (candidates[index].length() * 10.0).round() as i64;
        (words.qualifiers(), words.material().is_some(), -length, name.len(), index)
    });
    let plainest_first: Vec<_> = order.iter().map(|&index| &candidates[index]).collect();
    let fitter = known.unwrap_or_else(|| {
        let samples = samples_among(&plainest_first);
        Fitter::new(samples, fallback.measured(samples))
    });

    let mut sorted = Sorted::default();
    for index in order {
        let candidate = &candidates[index];
        match candidate.slot(&fitter) {
            Ok(Slot::Hanging) if has_mounted_kind(candidate, candidates) => {
                sorted.refused.push((index, "is not the one that is made for a wall".into()));
            }
            Ok(slot) => sorted.placed.push(SortedModel { index, slot, weight: 0 }),
            Err(refusal) => sorted.refused.push((index, refusal)),
        }
    }
    // A list's first piece must be one that can be used everywhere.
    sorted.placed.order_by(|it| {
        let is_uneven = it.slot == Slot::Floor && !candidates[it.index].is_level_tile();
        (it.slot, is_uneven)
    });
    for list in sorted.placed.chunk_by_mut(|a, b| a.slot == b.slot) {
        weigh(list, candidates, filled.contains(&list[0].slot));
    }
    sorted.refused.order_by(|(index, _)| *index);
    sorted
}

fn samples_among<'a>(plainest_first: &[&'a Candidate]) -> Samples<'a> {
    let first = |is_wanted: &dyn Fn(&Candidate) -> bool| {
        plainest_first.iter().find(|it| is_wanted(it)).map(|it| &it.model)
    };
    let wall = first(&|it| it.words.has(words::WALL) && it.is_closed_wall());
    let floor = first(&|it| it.words.has(words::FLOOR) && it.is_level_tile());
    let height = wall.map_or(0.0, |wall| wall.bounds().size(Y));
    Samples {
        wall,
        floor: floor.or_else(|| first(&|it| it.words.has(words::CORRIDOR))),
        doorway: first(&|it| it.is_doorway()),
        // A low one is furniture.
        post: first(&|it| it.is_post() && it.model.bounds().size(Y) > height * 0.7),
    }
}

/// As a kit has a torch to carry, and another on a bracket.
fn has_mounted_kind(hanging: &Candidate, all: &[Candidate]) -> bool {
    let thing = hanging.words.find(words::HANGING);
    let is_mounted_kind =
        |it: &Candidate| it.words.find(words::HANGING) == thing && it.words.has(words::MOUNTED);
    !hanging.words.has(words::MOUNTED) && all.iter().any(is_mounted_kind)
}

/// Floors and walls of one material mix, and one hanging of each thing. Elsewhere a mix looks wrong.
fn weigh(list: &mut [SortedModel], candidates: &[Candidate], has_a_first: bool) {
    let slot = list[0].slot;
    let first = &candidates[list[0].index];
    let mut things = Vec::new();
    for (rank, entry) in list.iter_mut().enumerate() {
        let candidate = &candidates[entry.index];
        let is_alike = candidate.words.material() == first.words.material()
            && (candidate.length() / first.length() - 1.0).abs() < 0.2;
        let thing = candidate.words.find(words::HANGING);
        let is_used = match slot {
            _ if rank == 0 && !has_a_first => true,
            Slot::Floor | Slot::CorridorFloor => is_alike && candidate.is_level_tile(),
            Slot::Wall | Slot::MiddleWall | Slot::TopWall => is_alike,
            Slot::Hanging => !things.contains(&thing),
            _ => false,
        };
        things.push(thing);
        entry.weight = i32::from(is_used);
    }
    if slot != Slot::Hanging && !has_a_first {
        let variants: i32 = list[1..].iter().map(|it| it.weight).sum();
        list[0].weight = (variants * PLAIN_SHARE).max(1);
    }
}
