//! Tells a designer how a player gets stuck.

use super::chart::{Condition, Demand, Place};
use super::game::Game;
use crate::analysis::progress::Action;
use crate::analysis::softlock::Softlock;
use crate::model::KeyKind;

impl Game<'_> {
    /// The story with its remedy, and the place of the door that cannot be made good. The actions
    /// of a player who `takes_every_key` do not say so.
    pub fn story(&self, softlock: &Softlock, takes_every_key: bool) -> (Place, String) {
        let mut steps: Vec<String> = softlock.actions.iter().map(|&it| self.tell(it)).collect();
        if takes_every_key {
            steps.insert(0, "take every key on the way".into());
        }
        let (way, remedy) = match softlock.actions.last() {
            Some(&Action::Pay { way, .. }) => {
                let name = self.spent_key_of(way);
                (way, format!("add a [key {name}] that can still be reached, or open a door"))
            }
            Some(&Action::Cross { way, .. }) => (way, "add a way back".into()),
            _ => unreachable!("the start is safe, and no key or switch does harm"),
        };
        let end = self.tell_end(&softlock.in_reach);
        let story = format!("a player can be stranded: {}, and {end}; {remedy}", steps.join(", "));
        (self.gates[way].place, story)
    }

    fn tell(&self, action: Action) -> String {
        match action {
            Action::Use { key } => {
                let lock = &self.locks[self.graph.keys[key].lock];
                let verb = if lock.kind == KeyKind::Switch { "flip" } else { "take" };
                format!("{verb} {} in {}", lock.title(), self.chart.names([self.key_rooms[key]]))
            }
            Action::Pay { way, from } => {
                format!(
                    "spend \"{}\" on the door {}",
                    self.spent_key_of(way),
                    self.course(way, from)
                )
            }
            Action::Cross { way, from } => {
                let kind = if self.graph.ways[way].kind.is_one_way { "one-way" } else { "secret" };
                format!("go through the {kind} door {}", self.course(way, from))
            }
        }
    }

    fn spent_key_of(&self, way: usize) -> &str {
        self.graph.ways[way].kind.spends.map_or("", |lock| &self.locks[lock].name)
    }

    /// `from "hall" to "pantry"`, for a player in the zone `from`.
    fn course(&self, way: usize, from: usize) -> String {
        let link = self.gates[way];
        let near = if self.zone_of[link.from] == from { link.from } else { link.to };
        format!("from {} to {}", self.chart.names([near]), self.chart.names([link.other_end(near)]))
    }

    /// Names a lock at which the player is stopped, and behind which the way to the boss goes on.
    fn tell_end(&self, in_reach: &[bool]) -> String {
        let mut onward = self.graph.clone();
        onward.ways.retain(|way| !in_reach[way.from] && !in_reach[way.to]);
        for (way, link) in self.graph.ways.iter().zip(&self.gates) {
            if !way.kind.is_locked() || !self.stops_at(link, in_reach) {
                continue;
            }
            let near = if in_reach[way.from] { way.from } else { way.to };
            let Some(far) = way.onward_from(near) else { continue };
            if onward.reach(far, |kind| !kind.may_be_missed())[self.boss_zone] {
                let mut needs = Vec::new();
                for Condition { name, demand } in &link.style.conditions {
                    needs.push(format!("{}{name}", if *demand == Demand::Off { "!" } else { "" }));
                }
                return format!(
                    "the lock \"{}\" between {} can never be opened",
                    needs.join(", "),
                    self.ends_of(link)
                );
            }
        }
        "no way leads on to \"boss\"".into()
    }
}
