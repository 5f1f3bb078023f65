//! Where a player can get to before they have been in some room.

use crate::interrupt::checkpoint;
use crate::model::DoorKind;

/// Places, and the steps between them. It errs on the side of the player, who finds every secret
/// and never runs out of a key, so no real play gets further.
pub struct Arrivals {
    /// For each place, where its steps lead and through what.
    steps: Vec<Vec<(usize, DoorKind)>>,
    /// For each place, a bit for each lock of which it holds a key or the switch.
    keys: Vec<u64>,
    start: usize,
}

impl Arrivals {
    pub fn new(place_count: usize, start: usize) -> Self {
        Self { steps: vec![Vec::new(); place_count], keys: vec![0; place_count], start }
    }

    /// In this direction only.
    pub fn add_step(&mut self, from: usize, to: usize, kind: DoorKind) {
        self.steps[from].push((to, kind));
    }

    pub fn add_key(&mut self, place: usize, lock: usize) {
        self.keys[place] |= 1 << lock;
    }

    pub fn carry_key(&mut self, lock: usize) {
        self.add_key(self.start, lock);
    }

    /// For each place, whether the player gets there without entering `avoided`.
    pub fn before(&self, avoided: usize) -> Vec<bool> {
        checkpoint();
        let mut is_reached = vec![false; self.steps.len()];
        let mut held = 0;
        let mut pending = vec![(self.start, DoorKind::OPEN)];
        let mut shut = Vec::new();
        // A step is tried again only after a new key, so this ends.
        while let Some((place, kind)) = pending.pop() {
            if place == avoided || is_reached[place] {
                continue;
            }
            let needs = kind.needs | kind.spends.map_or(0, |lock| 1 << lock);
            if needs & !held != 0 {
                shut.push((place, kind));
                continue;
            }
            is_reached[place] = true;
            if self.keys[place] & !held != 0 {
                held |= self.keys[place];
                pending.append(&mut shut);
            }
            pending.extend(&self.steps[place]);
        }
        is_reached
    }
}
