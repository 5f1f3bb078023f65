//! Extra links between neighbouring rooms, those that save the longest detour first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::corridor::Digger;
use super::delaunay;
use crate::analysis::room_graph::RoomGraph;
use crate::grid::Rect;
use crate::interrupt::checkpoint;
use crate::limits::Share;
use crate::model::{Link, LinkKind, Map};
use crate::rng::Stream;
use crate::sorting::OrderBy;

/// Two template doors that face each other, and the cells from one to the other.
#[derive(Clone, Copy, Debug)]
pub struct FacingDoors {
    pub rooms: (usize, usize),
    pub passage: Rect,
}

/// A link after which the map fails this is taken back.
pub type Check<'a> = Option<&'a dyn Fn(&Map) -> bool>;

/// The spare links are the Delaunay neighbours that have no link, and between which the walk is
/// longer than a corridor would be. The `spared` rooms get none.
pub fn dig_between_neighbours(
    map: &mut Map,
    share: Share,
    spared: &[usize],
    is_sound: Check,
    digger: &mut Digger,
    rng: &mut Stream,
) {
    let ends = |link: &Link| (link.from.min(link.to), link.from.max(link.to));
    let linked: FxHashSet<_> = map.links.iter().inspect(|_| checkpoint()).map(ends).collect();
    let mut pairs = delaunay::neighbours(&map.anchors());
    pairs.retain(|pair| {
        checkpoint();
        !linked.contains(pair)
            && !spared.contains(&pair.0)
            && !spared.contains(&pair.1)
            && !map.is_barred_between(map.rooms[pair.0].anchor, map.rooms[pair.1].anchor)
    });
    add_best(map, &pairs, share, 0, is_sound, |map, index| {
        digger.link(map, pairs[index], LinkKind::Loop, rng).is_some()
    });
}

/// For layouts made only of templates, whose spare links are their unused doors. It opens
/// `at_least` so many, if there are enough.
pub fn open_facing_doors(
    map: &mut Map,
    share: Share,
    at_least: usize,
    is_sound: Check,
    doors: &[FacingDoors],
) {
    let pairs: Vec<(usize, usize)> = doors.iter().map(|doors| doors.rooms).collect();
    add_best(map, &pairs, share, at_least, is_sound, |map, index| {
        let FacingDoors { rooms: (from, to), passage } = doors[index];
        map.dig_link(Link { from, to, kind: LinkKind::Loop }, &[passage]);
        true
    });
}

/// Digs a `share` of the pairs that would save a walk. `dig` takes a pair's index, and tells whether
/// it could be dug.
fn add_best(
    map: &mut Map,
    pairs: &[(usize, usize)],
    share: Share,
    at_least: usize,
    is_sound: Check,
    mut dig: impl FnMut(&mut Map, usize) -> bool,
) {
    let mut graph = RoomGraph::new(map);
    let anchors = map.anchors();
    let length = |index: usize| anchors[pairs[index].0].manhattan(anchors[pairs[index].1]);
    let saving = |graph: &mut RoomGraph, index: usize| {
        graph.walk(pairs[index].0, pairs[index].1) - length(index)
    };

    // Measuring nearby pairs one after another keeps the searches of a large map in the cache.
    let mut order: Vec<usize> = (0..pairs.len()).collect();
    order.order_by(|&index| anchors[pairs[index].0].tiled_order());
    // The greatest saving comes first, and of equal ones the earliest pair.
    let mut spare = BinaryHeap::with_capacity(pairs.len());
    for index in order {
        let saving = saving(&mut graph, index);
        if saving > 0 {
            spare.push((saving, Reverse(index)));
        }
    }

    let mut wanted = share.of(spare.len()).max(at_least);
    // Each new link shortens other detours, so a saving is measured again before it is trusted.
    // It goes back only with a lower value, which bounds the loop.
    while wanted > 0
        && let Some((expected, Reverse(index))) = spare.pop()
    {
        let actual = saving(&mut graph, index);
        if actual < expected {
            spare.push((actual, Reverse(index)));
            continue;
        }
        let before = is_sound.map(|is_sound| (is_sound, map.clone()));
        if !dig(map, index) {
            continue;
        }
        if let Some((is_sound, before)) = before
            && !is_sound(map)
        {
            *map = before;
        } else {
            graph.connect(pairs[index].0, pairs[index].1, length(index));
            wanted -= 1;
        }
    }
}
