//! The keys and switches of a chart, and whether its doors ask for them in a way that makes sense.

use super::chart::{Chart, Demand, Place};
use super::missing_key::missing_key;
use crate::error::Result;
use crate::model::KeyKind;
use crate::model::tags::Tag;

/// With the carried keys these fill the 64 bits in which the player's holdings are kept.
const MAX_KEYS: usize = 32;
const MAX_SPENDING_DOORS: usize = 64;

pub struct ChartLock {
    pub name: Tag,
    pub kind: KeyKind,
    /// The room of each key or switch, and where it is written.
    pub keys: Vec<(usize, Place)>,
    pub carried: usize,
}

impl ChartLock {
    /// For messages: `the key "gold"` or `the switch "tide"`.
    pub fn title(&self) -> String {
        let noun = if self.kind == KeyKind::Switch { "switch" } else { "key" };
        format!("the {noun} \"{}\"", self.name)
    }
}

pub fn locks_of(chart: &Chart) -> Result<Vec<ChartLock>> {
    let mut locks: Vec<ChartLock> = Vec::new();
    let mut key_count = 0;
    for (index, room) in chart.rooms.iter().enumerate() {
        for (name, place) in room.keys_and_switches() {
            key_count += 1;
            if key_count > MAX_KEYS {
                return place
                    .fault(format_args!("a flowchart has at most {MAX_KEYS} keys and switches."));
            }
            let lock = find_or_add(&mut locks, chart, name);
            if let (KeyKind::Kept, Some(&(other, _))) = (lock.kind, lock.keys.first()) {
                let rooms = chart.names([other, index]);
                return place.fault(format_args!(
                    "the key \"{name}\" lies in both {rooms}; keep one, or let its doors use it up, \
                     as in ---|spend {name}|."
                ));
            }
            lock.keys.push((index, *place));
        }
        if let Some((name, place)) =
            room.keys.iter().find(|it| chart.key_kind(&it.0) == KeyKind::Switch)
        {
            return place.fault(format_args!("\"{name}\" is both a key and a switch; rename one."));
        }
    }
    for name in &chart.carried_keys {
        let lock = find_or_add(&mut locks, chart, name);
        if let (KeyKind::Switch, Some(&(_, place))) = (lock.kind, lock.keys.first()) {
            return place.fault(format_args!(
                "\"{name}\" is a switch, but carried_keys has a key of that name; rename one."
            ));
        }
        lock.carried += 1;
    }
    check_conditions(chart, &locks)?;
    Ok(locks)
}

fn find_or_add<'a>(locks: &'a mut Vec<ChartLock>, chart: &Chart, name: &Tag) -> &'a mut ChartLock {
    let index = locks.iter().position(|lock| lock.name == *name).unwrap_or(locks.len());
    if index == locks.len() {
        let kind = chart.key_kind(name);
        locks.push(ChartLock { name: name.clone(), kind, keys: Vec::new(), carried: 0 });
    }
    &mut locks[index]
}

fn check_conditions(chart: &Chart, locks: &[ChartLock]) -> Result<()> {
    let mut spending_doors = 0;
    for link in &chart.links {
        for condition in &link.style.conditions {
            let Some(lock) = locks.iter().find(|lock| lock.name == condition.name) else {
                return link.place.fault(format_args!("{}.", missing_key(chart, link, condition)));
            };
            let name = &lock.name;
            let fault = match (condition.demand, lock.kind) {
                (Demand::Off, KeyKind::Kept | KeyKind::Spent) => format!(
                    "only a switch can be off, and \"{name}\" is a key; remove the !, or write \
                     [switch {name}]."
                ),
                (Demand::Spend, KeyKind::Switch) => {
                    format!("\"{name}\" is a switch, which is not used up; write |{name}|.")
                }
                (Demand::On, KeyKind::Spent) => format!(
                    "another door uses up the key \"{name}\"; write |spend {name}| here too, or give \
                     this door a key of its own."
                ),
                (Demand::Spend, _) if spending_doors == MAX_SPENDING_DOORS => {
                    format!("a flowchart has at most {MAX_SPENDING_DOORS} doors that use up a key.")
                }
                (demand, _) => {
                    spending_doors += usize::from(demand == Demand::Spend);
                    continue;
                }
            };
            return link.place.fault(fault);
        }
    }
    Ok(())
}
