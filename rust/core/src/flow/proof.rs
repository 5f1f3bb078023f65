//! Proves that a chart can be drawn and finished, with or without each of its optional rooms.

use super::chart::{Chart, ChartLink, Place};
use super::game::Game;
use super::locks::{ChartLock, locks_of};
use super::missing_key::missing_key;
use super::parse::MAX_ROOMS;
use super::variant::Remnant;
use crate::analysis::planar;
use crate::analysis::progress::{Player, Playthrough};
use crate::analysis::zone_graph::ZoneGraph;
use crate::error::Result;
use crate::model::KeyKind;
use crate::model::tags::{BOSS, ENTRANCE};

/// The states of play of one variant.
const MAX_STATES: usize = 1 << 16;
/// The zones that a whole flow's proof may visit, over all its states: under a second's worth.
pub const MAX_EFFORT: usize = 1 << 21;

/// Returns a warning for each key and lock that is idle.
pub fn prove(chart: &Chart, effort: &mut usize) -> Result<Vec<String>> {
    check_rooms(chart)?;
    let whole = Remnant::whole(chart);
    check_shape(chart, &whole)?;
    let locks = locks_of(chart)?;
    let mut proof = Proof { chart, locks: &locks, absent: Vec::new(), effort };
    proof.for_each_variant(&whole, 0, &mut Proof::check_play)?;
    proof.warnings(&whole)
}

/// See `Flow::may_end_without`. The chart must have been proved.
pub fn may_end_without(chart: &Chart, name: &str, effort: &mut usize) -> bool {
    let Ok(locks) = locks_of(chart) else { return false };
    // A player can take just those spent keys that they use up on the way.
    let is_kept_key = |lock: &ChartLock| &*lock.name == name && lock.kind == KeyKind::Kept;
    let Some(lock) = locks.iter().position(is_kept_key) else { return true };

    let mut proof = Proof { chart, locks: &locks, absent: Vec::new(), effort };
    let mut has_way_round = false;
    let _ = proof.for_each_variant(&Remnant::whole(chart), 0, &mut |proof, remnant| {
        let mut game = proof.game(remnant);
        game.graph.keys.retain(|key| key.lock != lock);
        has_way_round |= proof.play(&game.graph, Player::THOROUGH)?.reached()[game.boss_zone];
        Ok(())
    });
    has_way_round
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

struct Proof<'a> {
    chart: &'a Chart,
    locks: &'a [ChartLock],
    /// The rooms that the current variant goes without.
    absent: Vec<usize>,
    effort: &'a mut usize,
}

impl<'a> Proof<'a> {
    /// Its plays give up at the proof's limits.
    fn game<'b>(&self, remnant: &'b Remnant) -> Game<'b>
    where
        'a: 'b,
    {
        let mut game = Game::new(self.chart, self.locks, remnant);
        game.graph.max_states = MAX_STATES;
        game.graph.max_roamed_zones = *self.effort;
        game
    }

    /// Tries the rooms from `first` on, both there and absent.
    fn for_each_variant(
        &mut self,
        remnant: &Remnant,
        first: usize,
        check: &mut dyn FnMut(&mut Self, &Remnant) -> Result<()>,
    ) -> Result<()> {
        let mut rooms = first..self.chart.rooms.len();
        let Some(index) = rooms.find(|&room| remnant.is_present[room] && self.matters(room)) else {
            return check(self, remnant);
        };
        self.for_each_variant(remnant, index + 1, check)?;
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
            self.for_each_variant(&without, index + 1, check)?;
        }
        self.absent.pop();
        Ok(())
    }

    /// A dead end with no key or switch changes nothing for the others by being absent.
    fn matters(&self, room: usize) -> bool {
        let is_dead_end = self.chart.links_of(room).count() == 1;
        self.chart.rooms[room].is_optional()
            && !(is_dead_end && self.chart.rooms[room].keys_and_switches().count() == 0)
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

    fn too_many_states<T>(&self) -> Result<T> {
        self.chart.place.fault(format_args!(
            "this flowchart can be played in too many ways to prove them all (the limit is \
             {MAX_STATES} states of play, and fewer in a flow with many doors or optional rooms); use \
             fewer optional rooms, switches or spent keys, or fewer keys that can be left lying \
             before a one-way door."
        ))
    }

    fn play<'b>(&mut self, graph: &'b ZoneGraph, player: Player) -> Result<Playthrough<'b>> {
        let Ok(play) = graph.play(player) else { return self.too_many_states() };
        let Some(left) = self.effort.checked_sub(play.roamed_zone_count() + graph.zone_count)
        else {
            return self.too_many_states();
        };
        *self.effort = left;
        Ok(play)
    }

    fn check_play(&mut self, remnant: &Remnant) -> Result<()> {
        self.check_keys_are_left(remnant)?;
        let game = self.game(remnant);
        let play = self.play(&game.graph, Player::unlucky_in(&game.graph))?;
        self.check_all_is_reached(remnant, &game, &play.reached())?;
        if game.gates.iter().any(|link| link.style.may_be_missed()) {
            self.check_no_secret_is_needed(&game)?;
        }

        let Ok(softlock) = play.softlock(game.boss_zone) else { return self.too_many_states() };
        let Some(softlock) = softlock else { return Ok(()) };
        // That player may have taken keys in passing. A careless one takes only those of the story.
        let told = game.graph.play(Player::CARELESS).and_then(|it| it.softlock(game.boss_zone));
        let (place, story) = match told.ok().flatten() {
            Some(told) => game.story(&told, false),
            None => game.story(&softlock, true),
        };
        self.fault(place, story)
    }

    /// An absent room takes its keys along.
    fn check_keys_are_left(&self, remnant: &Remnant) -> Result<()> {
        for lock in self.locks {
            if lock.carried > 0 || lock.keys.iter().any(|key| remnant.is_present[key.0]) {
                continue;
            }
            for link in &remnant.links {
                if let Some(condition) =
                    link.style.conditions.iter().find(|it| it.name == lock.name)
                {
                    return self.fault(link.place, missing_key(self.chart, link, condition));
                }
            }
        }
        Ok(())
    }

    fn check_no_secret_is_needed(&mut self, game: &Game) -> Result<()> {
        let reached = self.play(&game.graph, Player::PLAIN)?.reached();
        if reached[game.boss_zone] {
            return Ok(());
        }
        // Best is to name one that the player passes by, and that no other secret makes up for.
        let mut secrets: Vec<usize> = (0..game.gates.len()).collect();
        secrets.retain(|&way| game.gates[way].style.may_be_missed());
        let mut named = secrets[0];
        for &way in secrets.iter().rev().filter(|&&way| game.stops_at(game.gates[way], &reached)) {
            named = way;
            let mut without = game.graph.clone();
            without.ways.remove(way);
            without.gate_of_way.remove(way);
            if !self.play(&without, Player::THOROUGH)?.reached()[game.boss_zone] {
                break;
            }
        }
        let link = game.gates[named];
        let rooms = game.ends_of(link);
        self.fault(link.place, format!("the player needs the secret way between {rooms} to finish"))
    }

    fn check_all_is_reached(&self, remnant: &Remnant, game: &Game, reached: &[bool]) -> Result<()> {
        let chart = self.chart;
        let lost: Vec<usize> = (0..chart.rooms.len())
            .filter(|&room| remnant.is_present[room] && !reached[game.zone_of[room]])
            .collect();
        let Some(&first) = lost.first() else { return Ok(()) };
        let without_locks = game.graph.reach(game.graph.start, |_| true);
        for (way, link) in game.graph.ways.iter().zip(&game.gates) {
            let near = if reached[way.from] { way.from } else { way.to };
            if game.stops_at(link, reached) && way.onward_from(near).is_some() {
                self.explain_shut_door(game, link, reached, &without_locks)?;
            }
        }
        let rooms = chart.names(lost);
        self.fault(chart.rooms[first].place, format!("no way leads into {rooms}; mind the arrows"))
    }

    /// Refuses a door that the player comes to and never opens, unless arrows keep its key away.
    fn explain_shut_door(
        &self,
        game: &Game,
        link: &ChartLink,
        reached: &[bool],
        without_locks: &[bool],
    ) -> Result<()> {
        let rooms = game.ends_of(link);
        for (index, lock) in self.locks.iter().enumerate() {
            let is_lost =
                |room: usize| game.key_rooms.contains(&room) && !reached[game.zone_of[room]];
            let lost_key = lock.keys.iter().find(|key| is_lost(key.0));
            let Some(&(room, place)) = lost_key.filter(|_| link.style.asks_for(&lock.name)) else {
                continue;
            };
            let zone = game.zone_of[room];
            if !without_locks[zone] {
                return Ok(());
            }
            let is_behind_it = !game.graph.reach(game.graph.start, |it| !it.has_lock(index))[zone];
            let trouble = if is_behind_it {
                "lies behind its own lock"
            } else {
                "cannot be brought to its lock"
            };
            let holder = self.chart.names([room]);
            return self
                .fault(place, format!("{} in {holder} {trouble}, between {rooms}", lock.title()));
        }
        // The player gets to all its keys, but has none to spare or cannot come here with them.
        self.fault(
            link.place,
            format!(
                "no play opens the door {} between {rooms}; add a key, or move a key or switch to \
                 where the player can come here from",
                link.style
            ),
        )
    }

    fn warnings(&mut self, whole: &Remnant) -> Result<Vec<String>> {
        let game = self.game(whole);
        let mut warnings = Vec::new();
        for lock in 0..self.locks.len() {
            let keyless = game.graph.with_keys_of(|other| other != lock);
            let reached = self.play(&keyless, Player::PLAIN)?.reached();
            warnings.extend(game.warnings_of_lock(lock, &reached));
        }
        Ok(warnings)
    }
}
