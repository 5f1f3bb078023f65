//! What one seed makes of a chart: with or without each optional room, and its runs laid out.

use super::chart::{Chart, ChartLink, ChartRoom, Demand, LinkStyle, Place};
use crate::analysis::traps::closure;
use crate::analysis::zone_graph::Way;
use crate::model::tags::{BOSS, ENTRANCE, Tag};
use crate::model::{KeyKind, NamedLock};
use crate::rng::Stream;
use crate::sorting::OrderBy;

/// The rooms and links that are left of a chart.
#[derive(Clone)]
pub struct Remnant {
    pub is_present: Vec<bool>,
    pub links: Vec<ChartLink>,
    entrance: usize,
    boss: usize,
}

/// The two links of an absent room cannot become one door.
pub struct Unjoinable;

impl Remnant {
    /// The chart must have an entrance and a boss.
    pub fn whole(chart: &Chart) -> Self {
        let [entrance, boss] = [ENTRANCE, BOSS].map(|name| chart.find(name).unwrap_or_default());
        Self {
            is_present: vec![true; chart.rooms.len()],
            links: chart.links.clone(),
            entrance,
            boss,
        }
    }

    pub fn ends(&self) -> [usize; 2] {
        [self.entrance, self.boss]
    }

    /// The rooms that links of any kind lead to from `starts`, without crossing `avoided`.
    pub fn joined_to(&self, starts: Vec<usize>, avoided: Option<usize>) -> Vec<bool> {
        let mut neighbours = vec![Vec::new(); self.is_present.len()];
        for link in self.links.iter().filter(|link| !avoided.is_some_and(|room| link.touches(room)))
        {
            neighbours[link.from].push(link.to);
            neighbours[link.to].push(link.from);
        }
        closure(neighbours.len(), starts, |room, visit| {
            for &next in &neighbours[room] {
                visit(next);
            }
        })
    }

    /// Takes a room out with all that hung on it, and joins its neighbours if two are left.
    pub fn drop_with_branches(&mut self, room: usize) -> Result<(), Unjoinable> {
        let stays = self.joined_to(self.ends().into(), Some(room));
        self.links.retain(|link| [link.from, link.to].iter().all(|&end| stays[end] || end == room));
        for (is_present, stays) in self.is_present.iter_mut().zip(stays) {
            *is_present &= stays;
        }
        self.bypass(room)
    }

    /// Takes a room out, and joins its neighbours if it has two.
    pub fn bypass(&mut self, room: usize) -> Result<(), Unjoinable> {
        self.is_present[room] = false;
        let links: Vec<ChartLink> = self.links.extract_if(.., |link| link.touches(room)).collect();
        let [first, second] = &links[..] else { return Ok(()) };
        // The new link is the one that has a door, drawn on to the far end of the other.
        let (gate, other) =
            if first.style == LinkStyle::OPEN { (second, first) } else { (first, second) };
        let end = |end: usize| if end == room { other.other_end(room) } else { end };
        let joined = ChartLink { from: end(gate.from), to: end(gate.to), ..gate.clone() };
        // Two arrows that both lead in, or both out, make no way through.
        let collides = gate.style.is_one_way && (gate.to == room) == (other.to == room);
        if joined.from == joined.to {
            return Ok(());
        }
        if other.style != LinkStyle::OPEN && (other.style != gate.style || collides) {
            return Err(Unjoinable);
        }
        if !self.links.iter().any(|link| link.repeats(&joined)) {
            self.links.push(joined);
        }
        Ok(())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Variant {
    /// The first is the entrance.
    pub rooms: Vec<VariantRoom>,
    /// A way that is not one-way begins at the end that the player comes to first.
    pub ways: Vec<Way>,
    /// The carried ones that a door asks for, then the others as the player finds their keys.
    pub locks: Vec<NamedLock>,
    /// Of each way.
    styles: Vec<LinkStyle>,
    pub boss: usize,
}

#[derive(Clone, Debug)]
pub struct VariantRoom {
    /// Its index in the chart.
    pub source: usize,
    /// The first is its name.
    pub tags: Vec<Tag>,
}

impl Variant {
    /// The chart must have been proved.
    pub fn drawn(chart: &Chart, rng: &mut Stream) -> Self {
        let mut remnant = Remnant::whole(chart);
        let mut counts = Vec::new();
        for (index, room) in chart.rooms.iter().enumerate() {
            // A room that is gone already draws too, so that it does not shift the later rooms' draws.
            let is_there = room.share.is_none_or(|share| rng.chance(share));
            counts.push(room.run.map_or(1, |(min, max)| rng.range(min, max)));
            // The proof has found every pair of links joinable.
            if remnant.is_present[index] && !is_there {
                let _ = remnant.drop_with_branches(index);
            } else if remnant.is_present[index] && counts[index] == 0 {
                let _ = remnant.bypass(index);
            }
        }
        Self::new(chart, &remnant, &counts, |options| rng.below(options))
    }

    /// With as few rooms as the chart allows. It must have been proved.
    pub fn smallest(chart: &Chart) -> Self {
        let mut remnant = Remnant::whole(chart);
        for (index, room) in chart.rooms.iter().enumerate() {
            if remnant.is_present[index] && room.is_left_to_chance() {
                let _ = remnant.drop_with_branches(index);
            } else if remnant.is_present[index] && room.is_optional() {
                let _ = remnant.bypass(index);
            }
        }
        let counts: Vec<i32> =
            chart.rooms.iter().map(|room| room.run.map_or(1, |run| run.0)).collect();
        Self::new(chart, &remnant, &counts, |_| 0)
    }

    fn new(
        chart: &Chart,
        remnant: &Remnant,
        counts: &[i32],
        mut pick: impl FnMut(usize) -> usize,
    ) -> Self {
        let mut variant = Self::default();
        let mut runs = vec![Run::default(); chart.rooms.len()];
        for name in &chart.carried_keys {
            if remnant.links.iter().any(|link| link.style.asks_for(name)) {
                variant.lock_named(name, chart).carried += 1;
            }
        }
        for source in in_order_of_play(chart, remnant) {
            runs[source] = variant.add_run(source, &chart.rooms[source], counts[source], &mut pick);
            // The keys lie in the last room, so that the whole run must be played.
            for (name, _) in chart.rooms[source].keys_and_switches() {
                variant.lock_named(name, chart).rooms.push(runs[source].last);
            }
        }
        debug_assert_eq!(variant.rooms[0].source, remnant.entrance);
        variant.boss = runs[remnant.boss].first;
        variant.add_links(&remnant.links, runs);
        variant
    }

    fn lock_named(&mut self, name: &Tag, chart: &Chart) -> &mut NamedLock {
        let index = self.locks.iter().position(|lock| lock.name == *name);
        let index = index.unwrap_or_else(|| {
            let kind = chart.key_kind(name);
            self.locks.push(NamedLock { name: name.clone(), kind, rooms: Vec::new(), carried: 0 });
            self.locks.len() - 1
        });
        &mut self.locks[index]
    }

    fn add_way(&mut self, from: usize, to: usize, style: &LinkStyle) {
        let kind = style.kind(|name| self.locks.iter().position(|lock| lock.name == *name));
        self.ways.push(Way { from, to, kind });
        self.styles.push(style.clone());
    }

    /// A chart with just these rooms and ways. `source` is the one that it was drawn from.
    pub fn to_chart(&self, source: &Chart) -> Chart {
        let mut chart = Chart { carried_keys: source.carried_keys.clone(), ..Chart::default() };
        for room in &self.rooms {
            // The later rooms of a run need names of their own, and keep the run's as a tag.
            let mut name = room.tags[0].clone();
            let mut number = 1;
            while chart.find(&name).is_some() || (number > 1 && source.find(&name).is_some()) {
                number += 1;
                name = format!("{}_{number}", room.tags[0]).into();
            }
            let tags = room.tags.iter().filter(|&tag| *tag != name).map(|tag| vec![tag.clone()]);
            let tags = tags.collect();
            let ChartRoom { size, elevation, ceiling, .. } = source.rooms[room.source];
            chart.rooms.push(ChartRoom {
                name,
                tags,
                size,
                elevation,
                ceiling,
                ..ChartRoom::default()
            });
        }
        for lock in &self.locks {
            for &room in &lock.rooms {
                let room = &mut chart.rooms[room];
                let list =
                    if lock.kind == KeyKind::Switch { &mut room.switches } else { &mut room.keys };
                list.push((lock.name.clone(), Place::default()));
            }
        }
        for (&Way { from, to, .. }, style) in self.ways.iter().zip(&self.styles) {
            chart.links.push(ChartLink { from, to, style: style.clone(), place: Place::default() });
        }
        chart.links.order_by(|link| link.from.max(link.to));
        chart
    }

    /// `pick` chooses among so many tags.
    fn add_run(
        &mut self,
        source: usize,
        room: &ChartRoom,
        count: i32,
        mut pick: impl FnMut(usize) -> usize,
    ) -> Run {
        let first = self.rooms.len();
        let last = first + count.max(1) as usize - 1;
        for index in first..=last {
            let mut tags = vec![room.name.clone()];
            for options in &room.tags {
                let tag = &options[pick(options.len())];
                if !tags.contains(tag) {
                    tags.push(tag.clone());
                }
            }
            self.rooms.push(VariantRoom { source, tags });
            if index > first {
                self.add_way(index - 1, index, &LinkStyle::OPEN);
            }
        }
        Run { first, last, is_entered: false }
    }

    fn add_links(&mut self, links: &[ChartLink], mut runs: Vec<Run>) {
        // The rooms are in the order of play, so their indices tell which the player meets first.
        let runs_backwards =
            |runs: &[Run], link: &ChartLink| runs[link.from].first > runs[link.to].first;
        // A run must start at the link that the player comes by, so that link must come first.
        let mut links: Vec<&ChartLink> = links.iter().collect();
        links.order_by(|link| {
            let leads_back = link.style.is_one_way && runs_backwards(&runs, link);
            (leads_back, runs[link.from].first.min(runs[link.to].first))
        });
        for link in links {
            let mut ends = [link.from, link.to];
            if !link.style.is_one_way && runs_backwards(&runs, link) {
                ends.reverse();
            }
            let [from, to] = ends.map(|end| runs[end].take_end());
            self.add_way(from, to, &link.style);
        }
    }
}

/// The row of a variant's rooms that one room of the chart has become.
#[derive(Clone, Copy, Default)]
struct Run {
    first: usize,
    last: usize,
    is_entered: bool,
}

impl Run {
    /// The room for its next link: the first room for the first link, and then the last.
    fn take_end(&mut self) -> usize {
        let room = if self.is_entered { self.last } else { self.first };
        self.is_entered = true;
        room
    }
}

/// The rooms as a player meets them who takes every key, and looks for secrets last.
fn in_order_of_play(chart: &Chart, remnant: &Remnant) -> Vec<usize> {
    let mut exits = vec![Vec::new(); chart.rooms.len()];
    for link in &remnant.links {
        exits[link.from].push((link.to, &link.style));
        if !link.style.is_one_way {
            exits[link.to].push((link.from, &link.style));
        }
    }
    let mut order = Vec::new();
    let mut is_met = vec![false; chart.rooms.len()];
    let mut keys: Vec<&Tag> = chart.carried_keys.iter().collect();
    // The ways that the player has seen and not taken. Of equally easy ones the oldest goes first.
    let way_in = LinkStyle::OPEN;
    let mut ahead = vec![(remnant.entrance, &way_in)];
    while let Some(next) = (0..ahead.len()).min_by_key(|&way| difficulty(ahead[way].1, &keys)) {
        let (room, _) = ahead.remove(next);
        if is_met[room] {
            continue;
        }
        is_met[room] = true;
        order.push(room);
        keys.extend(chart.rooms[room].keys_and_switches().map(|(name, _)| name));
        ahead.extend(exits[room].iter().filter(|(to, _)| !is_met[*to]));
    }
    debug_assert_eq!(is_met, remnant.is_present, "the proof found a way into every room");
    order
}

fn difficulty(style: &LinkStyle, keys: &[&Tag]) -> u8 {
    let mut conditions = style.conditions.iter();
    if style.may_be_missed() {
        2
    } else if style.conditions.is_empty() {
        0
    } else if conditions.all(|it| it.demand == Demand::Off || keys.contains(&&it.name)) {
        1
    } else {
        3
    }
}
