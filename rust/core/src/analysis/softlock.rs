//! Finds the shortest play after which the level can no longer be finished.
//!
//! On the way into trouble the player may find any secret door. On the way out they can count only
//! on those that they have found.

use rustc_hash::FxHashSet;

use super::progress::{Action, Move, Playthrough, TooManyStates};
use super::traps::closure;
use crate::interrupt::checkpoint;

/// How often the search may look at a state, on average, before it gives up.
const LOOKS_A_STATE: usize = 16;

pub struct Softlock {
    /// The last of them is the one that cannot be made good.
    pub actions: Vec<Action>,
    /// Whether the player can still get to each zone.
    pub in_reach: Vec<bool>,
}

/// One way in which the player comes to a state.
struct Arrival {
    state: usize,
    /// The secret gates that they have passed.
    found: Vec<usize>,
    /// The arrival before this one, and the action since.
    source: Option<(usize, Action)>,
}

impl Playthrough<'_> {
    /// None if, whatever the player does, they can still get to the zone `goal`.
    pub fn softlock(&self, goal: usize) -> Result<Option<Softlock>, TooManyStates> {
        let is_safe = self.leads_to(goal);
        if !is_safe.contains(&false) {
            return Ok(None);
        }

        // The other states are lost, or have a way out that depends on how the player came.
        let mut looks = 0;
        let mut arrivals = vec![Arrival { state: 0, found: Vec::new(), source: None }];
        let mut arrivals_at = vec![Vec::new(); is_safe.len()];
        arrivals_at[0].push(0);
        let mut current = 0;
        while let Some(arrival) = arrivals.get(current) {
            checkpoint();
            let (onward, gets_out) = self.search_for_safety(arrival, &is_safe);
            if !gets_out {
                return Ok(Some(self.softlock_at(&arrivals, current, &onward)));
            }
            looks += onward.len() + arrivals_at[arrival.state].len();
            if looks > LOOKS_A_STATE * self.graph.max_states {
                return Err(TooManyStates);
            }
            for &step in self.moves_from(arrival.state) {
                let mut found = arrivals[current].found.clone();
                found.extend(self.secret_of(step).filter(|gate| !found.contains(gate)));
                // One who came knowing less is no better off, and is played already.
                let knew_less =
                    |&other: &usize| arrivals[other].found.iter().all(|gate| found.contains(gate));
                if !arrivals_at[step.to].iter().any(knew_less) {
                    arrivals_at[step.to].push(arrivals.len());
                    let source = Some((current, step.action));
                    arrivals.push(Arrival { state: step.to, found, source });
                }
            }
            current += 1;
        }
        Ok(None)
    }

    /// The secret gate that a move goes through.
    fn secret_of(&self, step: Move) -> Option<usize> {
        let Action::Cross { way, .. } = step.action else { return None };
        self.graph.ways[way].kind.may_be_missed().then(|| self.graph.gate_of_way[way])
    }

    /// Whether the player gets from each state to the goal through no secret door.
    fn leads_to(&self, goal: usize) -> Vec<bool> {
        let mut sources = vec![Vec::new(); self.states().len()];
        for state in self.states() {
            for &step in self.moves_from(state) {
                if self.secret_of(step).is_none() {
                    sources[step.to].push(state);
                }
            }
        }
        let wins = self.states().filter(|&state| self.zones_of(state).contains(&goal));
        closure(sources.len(), wins.collect(), |state, visit| {
            for &source in &sources[state] {
                visit(source);
            }
        })
    }

    /// The states that it looked at, and whether the secrets found so far lead to a safe one.
    fn search_for_safety(&self, arrival: &Arrival, is_safe: &[bool]) -> (Vec<usize>, bool) {
        let mut states = vec![arrival.state];
        let mut seen = FxHashSet::default();
        let mut next = 0;
        while let Some(&state) = states.get(next) {
            if is_safe[state] {
                return (states, true);
            }
            for &step in self.moves_from(state) {
                let is_known =
                    self.secret_of(step).is_none_or(|gate| arrival.found.contains(&gate));
                if is_known && seen.insert(step.to) {
                    states.push(step.to);
                }
            }
            next += 1;
        }
        (states, false)
    }

    fn softlock_at(&self, arrivals: &[Arrival], last: usize, onward: &[usize]) -> Softlock {
        let mut actions = Vec::new();
        let mut arrival = &arrivals[last];
        while let Some((before, action)) = arrival.source {
            actions.push(action);
            arrival = &arrivals[before];
        }
        actions.reverse();

        let mut in_reach = vec![false; self.graph.zone_count];
        for &state in onward {
            for &zone in self.zones_of(state) {
                in_reach[zone] = true;
            }
        }
        Softlock { actions, in_reach }
    }
}
