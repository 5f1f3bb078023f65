//! Proves that a chart can be drawn and finished, with or without each of its optional rooms.

use petgraph::unionfind::UnionFind;

use super::chart::{Chart, ChartLink, LinkStyle, Place};
use super::parse::MAX_ROOMS;
use super::variant::Remnant;
use crate::analysis::planar;
use crate::analysis::progress::{Playthrough, Way, ZoneGraph};
use crate::error::Result;
use crate::model::DoorKind;
use crate::model::tags::{BOSS, ENTRANCE, Tag};

const MAX_KEYS: usize = 32;
/// The states of play of one variant. A map has more zones than its flow, so its check allows more.
const MAX_STATES: usize = 1 << 16;
/// The rooms and states of play that a whole flow's proof may look at: under a second's worth.
pub const MAX_EFFORT: usize = 1 << 21;

/// Returns its warnings.
pub fn prove(chart: &Chart, effort: &mut usize) -> Result<Vec<String>> {
    check_rooms(chart)?;
    let whole = Remnant::whole(chart);
    check_shape(chart, &whole)?;
    let mut proof = Proof { chart, keys: keys_of(chart)?, absent: Vec::new(), effort };
    proof.check_each_variant(&whole, 0)?;
    proof.warnings(&whole)
}

fn check_rooms(chart: &Chart) -> Result<()> {
    for name in [ENTRANCE, BOSS] {
        let Some(room) = chart.find(name).map(|room| &chart.rooms[room]) else {
            return match chart.rooms.iter().find(|room| room.name.eq_ignore_ascii_case(name)) {
                Some(room) => room.place.fault(format_args!("write \"{name}\" in small letters.")),
                None => {
                    chart.place.fault(format_args!("this flowchart has no room named \"{name}\"."))
                }
            };
        };
        if room.is_optional() || room.run.is_some_and(|(_, max)| max > 1) {
            return room
                .place
                .fault(format_args!("every level has one \"{name}\"; it takes no share or run."));
        }
    }
    let mut count = 0;
    for (index, room) in chart.rooms.iter().enumerate() {
        count += room.run.map_or(1, |(_, max)| max as usize);
        if count > MAX_ROOMS {
            return room
                .place
                .fault(format_args!("with its runs the level has over {MAX_ROOMS} rooms."));
        }
        if let Some(third) = chart.links_of(index).nth(2).filter(|_| room.run.is_some()) {
            return third
                .place
                .fault(format_args!("\"{}\" is a run, which has at most two links.", room.name));
        }
    }
    Ok(())
}

/// Leaving out a room, or laying out a run, keeps a chart flat.
fn check_shape(chart: &Chart, whole: &Remnant) -> Result<()> {
    let joined = whole.joined_to(vec![whole.ends()[0]], None);
    let apart: Vec<usize> = (0..joined.len()).filter(|&room| !joined[room]).collect();
    if let Some(&first) = apart.first() {
        let rooms = chart.names(apart);
        return chart.rooms[first]
            .place
            .fault(format_args!("no link leads from \"entrance\" to {rooms}."));
    }
    let edges: Vec<[usize; 2]> = chart.links.iter().map(|link| [link.from, link.to]).collect();
    let Some(tangle) = planar::tangle(chart.rooms.len(), &edges) else { return Ok(()) };
    let is_knot =
        |room: &usize| tangle.iter().filter(|&&edge| edges[edge].contains(room)).count() > 2;
    let rooms = chart.names((0..chart.rooms.len()).filter(is_knot));
    let last = &chart.links[tangle.iter().copied().max().unwrap_or_default()];
    last.place.fault(format_args!(
        "the ways between {rooms} cannot lie flat without crossing; remove one."
    ))
}

/// Each key's name, room and place.
fn keys_of(chart: &Chart) -> Result<Vec<(Tag, usize, Place)>> {
    let mut keys: Vec<(Tag, usize, Place)> = Vec::new();
    for (index, room) in chart.rooms.iter().enumerate() {
        for (name, place) in &room.keys {
            if let Some(&(_, other, _)) = keys.iter().find(|key| key.0 == *name) {
                let rooms = chart.names([other, index]);
                return place
                    .fault(format_args!("the key \"{name}\" lies in both {rooms}; keep one."));
            }
            if keys.len() == MAX_KEYS {
                return place.fault(format_args!("a flowchart has at most {MAX_KEYS} keys."));
            }
            keys.push((name.clone(), index, *place));
        }
    }
    Ok(keys)
}

struct Proof<'a> {
    chart: &'a Chart,
    keys: Vec<(Tag, usize, Place)>,
    /// The rooms that the current variant goes without.
    absent: Vec<usize>,
    effort: &'a mut usize,
}

/// A variant of the chart as the player meets it.
struct Game<'a> {
    graph: ZoneGraph,
    zone_of: Vec<usize>,
    /// The link of each of the graph's ways.
    gates: Vec<&'a ChartLink>,
}

impl Proof<'_> {
    /// Tries the rooms from `first` on, both there and absent.
    fn check_each_variant(&mut self, remnant: &Remnant, first: usize) -> Result<()> {
        let mut rooms = first..self.chart.rooms.len();
        let Some(index) = rooms.find(|&room| remnant.is_present[room] && self.matters(room)) else {
            return self.check_play(remnant);
        };
        self.check_each_variant(remnant, index + 1)?;
        let room = &self.chart.rooms[index];
        self.absent.push(index);
        for (may_happen, take_out) in [
            (room.is_left_to_chance(), Remnant::drop_with_branches as fn(&mut _, _) -> _),
            (room.run.is_some_and(|(min, _)| min == 0), Remnant::bypass),
        ] {
            if !may_happen {
                continue;
            }
            let mut without = remnant.clone();
            if take_out(&mut without, index).is_err() {
                let name = &room.name;
                return self.fault(
                    room.place,
                    format!("the two ways of \"{name}\" cannot become one door; open one"),
                );
            }
            self.check_each_variant(&without, index + 1)?;
        }
        self.absent.pop();
        Ok(())
    }

    /// A dead end with no key changes nothing for the others by being absent.
    fn matters(&self, room: usize) -> bool {
        let is_dead_end = self.chart.links_of(room).count() == 1;
        self.chart.rooms[room].is_optional()
            && !(is_dead_end && self.chart.rooms[room].keys.is_empty())
    }

    fn fault<T>(&self, place: Place, message: String) -> Result<T> {
        if self.absent.is_empty() {
            return place.fault(format_args!("{message}."));
        }
        place.fault(format_args!(
            "on seeds without {}, {message}.",
            self.chart.names(self.absent.clone())
        ))
    }

    fn game<'a>(&self, remnant: &'a Remnant) -> Result<Game<'a>> {
        let mut zones = UnionFind::new(self.chart.rooms.len());
        let (open, gates): (Vec<_>, Vec<_>) =
            remnant.links.iter().partition(|it| it.style == LinkStyle::Open);
        for link in open {
            zones.union(link.from, link.to);
        }
        let zone_of: Vec<usize> = zones.into_labeling();
        let lock_of = |name: &Tag| {
            self.keys.iter().position(|key| key.0 == *name && remnant.is_present[key.1])
        };
        let mut ways = Vec::new();
        for link in &gates {
            if let LinkStyle::Locked(name) = &link.style
                && lock_of(name).is_none()
            {
                let rooms = self.chart.names([link.from, link.to]);
                let message = format!(
                    "no room has the key to the lock between {rooms}; give one [key {name}]"
                );
                return self.fault(link.place, message);
            }
            ways.push(Way {
                from: zone_of[link.from],
                to: zone_of[link.to],
                kind: link.style.kind(lock_of),
            });
        }
        let keys =
            self.keys.iter().map(|key| remnant.is_present[key.1].then(|| zone_of[key.1])).collect();
        let start = zone_of[remnant.ends()[0]];
        let graph =
            ZoneGraph { zone_count: zone_of.len(), ways, keys, start, max_states: MAX_STATES };
        Ok(Game { graph, zone_of, gates })
    }

    fn play<'a>(&mut self, graph: &'a ZoneGraph, finds_secrets: bool) -> Result<Playthrough<'a>> {
        let play = graph.play(finds_secrets).ok();
        let left = play
            .as_ref()
            .and_then(|it| self.effort.checked_sub(it.state_count() + graph.zone_count));
        let Some((play, left)) = play.zip(left) else {
            return self.chart.place.fault(
                "this flowchart can be played in too many ways to prove them all; use fewer optional \
                 rooms, or fewer keys that can be left lying before a one-way door.",
            );
        };
        *self.effort = left;
        Ok(play)
    }

    fn check_play(&mut self, remnant: &Remnant) -> Result<()> {
        let chart = self.chart;
        let game = self.game(remnant)?;
        let [_, boss] = remnant.ends();
        let thorough = self.play(&game.graph, true)?;
        self.check_all_is_reached(remnant, &game, &thorough.reached())?;

        let plain = self.play(&game.graph, false)?.reached();
        if !plain[game.zone_of[boss]] {
            let is_hidden = |link: &&&ChartLink| {
                link.style == LinkStyle::Secret
                    && plain[game.zone_of[link.from]] != plain[game.zone_of[link.to]]
            };
            let secrets: Vec<&ChartLink> = game.gates.iter().filter(is_hidden).copied().collect();
            let is_needed = |secret: &&&ChartLink| {
                let mut graph = game.graph.clone();
                graph.ways = game.ways_but(secret);
                graph.play(true).is_ok_and(|play| !play.reached()[game.zone_of[boss]])
            };
            let secret = secrets
                .iter()
                .find(is_needed)
                .or(secrets.first())
                .copied()
                .unwrap_or(game.gates[0]);
            let rooms = chart.names([secret.from, secret.to]);
            return self.fault(
                secret.place,
                format!("the player needs the secret way between {rooms} to finish"),
            );
        }

        let Some(stranding) = thorough.stranding(game.zone_of[boss]) else { return Ok(()) };
        let link = game.gates[stranding.way];
        let (from, to) = (chart.names([link.from]), chart.names([link.to]));
        let left = self.keys.iter().enumerate().filter(|(lock, _)| stranding.keys >> lock & 1 == 0);
        let beyond = ZoneGraph { start: game.zone_of[link.to], ..game.graph.clone() };
        let lacks_a_key = beyond.reach(|_, way| way.kind != DoorKind::Secret)[game.zone_of[boss]];
        let names: Vec<String> = left.map(|(_, key)| format!("\"{}\"", key.0)).collect();
        let who = if lacks_a_key {
            format!(" who lacks the key {}", names.join(" or "))
        } else {
            String::new()
        };
        self.fault(
            link.place,
            format!("the one-way door from {from} to {to} strands a player{who}; add a way back"),
        )
    }

    fn check_all_is_reached(&self, remnant: &Remnant, game: &Game, reached: &[bool]) -> Result<()> {
        let chart = self.chart;
        let is_reached = |room: usize| reached[game.zone_of[room]];
        let lost: Vec<usize> = (0..chart.rooms.len())
            .filter(|&room| remnant.is_present[room] && !is_reached(room))
            .collect();
        let Some(&first) = lost.first() else { return Ok(()) };
        // The gates at which the player is stopped.
        for link in game.gates.iter().filter(|link| is_reached(link.from) != is_reached(link.to)) {
            let LinkStyle::Locked(name) = &link.style else { continue };
            let Some(&(_, room, place)) = self.keys.iter().find(|key| key.0 == *name) else {
                continue;
            };
            let (holder, rooms) = (chart.names([room]), chart.names([link.from, link.to]));
            let lock = link.style.kind(|name| self.keys.iter().position(|key| key.0 == *name));
            let is_behind_it = !game.graph.reach(|_, way| way.kind != lock)[game.zone_of[room]];
            if is_behind_it && game.graph.reach(|_, _| true)[game.zone_of[room]] {
                return self.fault(
                    place,
                    format!(
                        "the key \"{name}\" in {holder} lies behind its own lock, between {rooms}"
                    ),
                );
            }
            if game.graph.reach(|_, _| true)[game.zone_of[room]] {
                return self.fault(place, format!("the key \"{name}\" in {holder} cannot be brought to its lock, between {rooms}"));
            }
        }
        let rooms = chart.names(lost);
        self.fault(chart.rooms[first].place, format!("no way leads into {rooms}; mind the arrows"))
    }

    fn warnings(&mut self, whole: &Remnant) -> Result<Vec<String>> {
        let chart = self.chart;
        let game = self.game(whole)?;
        let mut warnings = Vec::new();
        for (lock, (name, _, place)) in self.keys.clone().into_iter().enumerate() {
            let mut keyless = game.graph.clone();
            keyless.keys[lock] = None;
            let reached = self.play(&keyless, false)?.reached();
            let mut doors = game
                .gates
                .iter()
                .filter(|it| it.style == LinkStyle::Locked(name.clone()))
                .peekable();
            if doors.peek().is_none() {
                warnings.push(place.says(format_args!("the key \"{name}\" opens nothing.")));
            }
            for door in
                doors.filter(|it| reached[game.zone_of[it.from]] && reached[game.zone_of[it.to]])
            {
                let rooms = chart.names([door.from, door.to]);
                warnings.push(door.place.says(format_args!(
                    "the lock \"{name}\" between {rooms} can be walked round."
                )));
            }
        }
        let folded: Vec<String> = chart.rooms.iter().map(|room| room.name.to_lowercase()).collect();
        for (index, room) in chart.rooms.iter().enumerate() {
            if let Some(twin) = folded[..index].iter().position(|other| *other == folded[index]) {
                warnings.push(
                    room.place.says(format_args!("{} are two rooms.", chart.names([twin, index]))),
                );
            }
        }
        Ok(warnings)
    }
}

impl Game<'_> {
    fn ways_but(&self, gate: &ChartLink) -> Vec<Way> {
        let ways = self.graph.ways.iter().zip(&self.gates);
        ways.filter(|(_, link)| **link != gate).map(|(way, _)| *way).collect()
    }
}
