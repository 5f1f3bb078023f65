//! What is odd about a chart that can be finished.

use super::chart::{Chart, Demand};
use super::game::Game;

impl Game<'_> {
    /// `reached` is where a player gets to without this lock's keys and without secrets.
    pub fn warnings_of_lock(&self, lock: usize, reached: &[bool]) -> Vec<String> {
        let lock = &self.locks[lock];
        let name = &lock.name;
        let mut warnings = Vec::new();
        if let Some((_, place)) = lock.keys.first()
            && !self.gates.iter().any(|link| link.style.asks_for(name))
        {
            warnings.push(place.says(format_args!("{} opens nothing.", lock.title())));
        }
        for link in &self.gates {
            let mut conditions = link.style.conditions.iter();
            // A door that is open while a switch is off is passed without that switch.
            let needs_it = conditions.any(|it| it.name == *name && it.demand != Demand::Off);
            if needs_it && reached[self.zone_of[link.from]] && reached[self.zone_of[link.to]] {
                let rooms = self.ends_of(link);
                warnings.push(link.place.says(format_args!(
                    "the lock \"{name}\" between {rooms} can be walked round."
                )));
            }
        }
        warnings
    }
}

/// Names that differ only in their capitals.
pub fn of_twin_names(chart: &Chart) -> Vec<String> {
    let mut warnings = Vec::new();
    let folded: Vec<String> = chart.rooms.iter().map(|room| room.name.to_lowercase()).collect();
    for (index, room) in chart.rooms.iter().enumerate() {
        if let Some(twin) = folded[..index].iter().position(|other| *other == folded[index]) {
            let rooms = chart.names([twin, index]);
            warnings.push(room.place.says(format_args!("{rooms} are two rooms.")));
        }
    }
    warnings
}
