//! One way in which a chart can fall: with or without each optional room, and its runs laid out.

use super::chart::{Chart, ChartLink, LinkStyle};
use crate::analysis::progress::Way;
use crate::analysis::traps::closure;
use crate::model::DoorKind;
use crate::model::tags::{BOSS, ENTRANCE, Tag};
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
            neighbours[room].iter().copied().for_each(visit)
        })
    }

    /// Takes a room out with all that hung on it, and joins its neighbours if two are left.
    pub fn drop_with_branches(&mut self, room: usize) -> Result<(), Unjoinable> {
        let stays = self.joined_to(self.ends().into(), Some(room));
        self.links.retain(|link| [link.from, link.to].iter().all(|&end| stays[end] || end == room));
        self.is_present.iter_mut().zip(stays).for_each(|(is_present, stays)| *is_present &= stays);
        self.bypass(room)
    }

    /// Takes a room out, and joins its neighbours if it has two.
    pub fn bypass(&mut self, room: usize) -> Result<(), Unjoinable> {
        self.is_present[room] = false;
        let links: Vec<ChartLink> = self.links.extract_if(.., |link| link.touches(room)).collect();
        let [first, second] = &links[..] else { return Ok(()) };
        let (gate, other) =
            if first.style == LinkStyle::Open { (second, first) } else { (first, second) };
        let end = |end: usize| if end == room { other.other_end(room) } else { end };
        let joined = ChartLink { from: end(gate.from), to: end(gate.to), ..gate.clone() };
        let collides = gate.style == LinkStyle::OneWay && (gate.to == room) == (other.to == room);
        if joined.from == joined.to {
            return Ok(());
        }
        if other.style != LinkStyle::Open && (other.style != gate.style || collides) {
            return Err(Unjoinable);
        }
        let is_there = |link: &ChartLink| {
            let is_same_way = link.style != LinkStyle::OneWay || link.from == joined.from;
            link.touches(joined.from)
                && link.touches(joined.to)
                && link.style == joined.style
                && is_same_way
        };
        if !self.links.iter().any(is_there) {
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
    /// Each lock's name and the room of its key, in an order in which they can be opened.
    pub keys: Vec<(Tag, usize)>,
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
        let (mut remnant, mut counts) = (Remnant::whole(chart), Vec::new());
        for (index, room) in chart.rooms.iter().enumerate() {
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
        let order = in_order_of_play(chart, remnant);
        let mut variant = Self::default();
        // The first and the last room of each run, and the chart's place of each in the order.
        let (mut spans, mut turns) = (vec![(0, 0); chart.rooms.len()], vec![0; chart.rooms.len()]);
        for (turn, &source) in order.iter().enumerate() {
            let (room, first) = (&chart.rooms[source], variant.rooms.len());
            for index in first..first + counts[source].max(1) as usize {
                let mut tags = vec![room.name.clone()];
                for options in &room.tags {
                    let tag = &options[pick(options.len())];
                    tags.extend((!tags.contains(tag)).then(|| tag.clone()));
                }
                variant.rooms.push(VariantRoom { source, tags });
                if index > first {
                    variant.ways.push(Way { from: index - 1, to: index, kind: DoorKind::Open });
                }
            }
            (spans[source], turns[source]) = ((first, variant.rooms.len() - 1), turn);
            variant.keys.extend(room.keys.iter().map(|(name, _)| (name.clone(), spans[source].1)));
        }
        variant.boss = spans[remnant.boss].0;

        // A run starts at the link that the player comes by, and ends at its other one.
        let mut links: Vec<&ChartLink> = remnant.links.iter().collect();
        let leads_back =
            |link: &ChartLink| link.style == LinkStyle::OneWay && turns[link.from] > turns[link.to];
        links.order_by(|link| (leads_back(link), turns[link.from].min(turns[link.to])));
        let mut is_entered = vec![false; chart.rooms.len()];
        for link in links {
            let is_reversed = link.style != LinkStyle::OneWay && turns[link.from] > turns[link.to];
            let [from, to] = if is_reversed { [link.to, link.from] } else { [link.from, link.to] }
                .map(|end| {
                    if std::mem::replace(&mut is_entered[end], true) {
                        spans[end].1
                    } else {
                        spans[end].0
                    }
                });
            let lock_of = |name: &Tag| variant.keys.iter().position(|(key, _)| key == name);
            variant.ways.push(Way { from, to, kind: link.style.kind(lock_of) });
        }
        variant
    }
}

impl LinkStyle {
    /// `lock_of` gives a key's number.
    pub fn kind(&self, lock_of: impl Fn(&Tag) -> Option<usize>) -> DoorKind {
        match self {
            Self::Open => DoorKind::Open,
            Self::OneWay => DoorKind::OneWay,
            Self::Secret => DoorKind::Secret,
            Self::Locked(name) => DoorKind::Locked(lock_of(name).unwrap_or_default()),
        }
    }
}

/// The rooms as a player meets them who takes every key, and looks for secrets last.
fn in_order_of_play(chart: &Chart, remnant: &Remnant) -> Vec<usize> {
    let mut exits = vec![Vec::new(); chart.rooms.len()];
    for link in &remnant.links {
        exits[link.from].push((link.to, &link.style));
        if link.style != LinkStyle::OneWay {
            exits[link.to].push((link.from, &link.style));
        }
    }
    let (mut order, mut is_met) = (Vec::new(), vec![false; chart.rooms.len()]);
    let (mut keys, mut ahead) = (Vec::new(), vec![(remnant.entrance, &LinkStyle::Open)]);
    let effort = |keys: &[&Tag], style: &LinkStyle| match style {
        LinkStyle::Open | LinkStyle::OneWay => 0,
        LinkStyle::Locked(key) if keys.contains(&key) => 1,
        LinkStyle::Secret => 2,
        LinkStyle::Locked(_) => 3,
    };
    while let Some(next) = (0..ahead.len()).min_by_key(|&way| effort(&keys, ahead[way].1)) {
        let (room, _) = ahead.remove(next);
        if !std::mem::replace(&mut is_met[room], true) {
            order.push(room);
            keys.extend(chart.rooms[room].keys.iter().map(|(name, _)| name));
            ahead.extend(exits[room].iter().filter(|(to, _)| !is_met[*to]));
        }
    }
    order
}
