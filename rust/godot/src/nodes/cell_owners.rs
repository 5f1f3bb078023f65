//! Which cells are whose. A painter's claims are saved with it, and every painter can see those of
//! the others, so that none erases what another has painted.

use std::collections::BTreeMap;
use std::rc::Rc;

use godot::prelude::*;
use parking_lot::Mutex;

use super::claim::Claim;
use super::painter::SavedStateKind;
use super::paths::{follow, is_present, node_of, path_between};
use super::saved::entry;
use crate::property::Guarded;

/// Each living painter's claims.
static CLAIMS: Mutex<BTreeMap<InstanceId, Vec<Claim>>> = Mutex::new(BTreeMap::new());

/// A painter and its running work share one.
#[derive(Clone, Default)]
pub struct CellOwners(Rc<State>);

#[derive(Default)]
struct State {
    painter: Guarded<Option<InstanceId>>,
    /// As loaded, until the targets can be looked up.
    unread: Guarded<Option<VarArray>>,
    is_copy: Guarded<bool>,
}

impl Drop for State {
    fn drop(&mut self) {
        if let Some(painter) = self.painter.get() {
            CLAIMS.lock().remove(&painter);
        }
    }
}

impl CellOwners {
    pub fn load(&self, saved: VarArray) {
        self.0.unread.set(Some(saved));
    }

    /// For when one of the first release's properties was set.
    pub fn read_again(&self) {
        self.0.unread.set(Some(self.0.unread.take().unwrap_or_default()));
    }

    pub fn save(&self) -> VarArray {
        if let Some(unread) = self.0.unread.get() {
            return unread;
        }
        let mut saved = VarArray::new();
        let Some(painter) = self.0.painter.get().and_then(node_of) else { return saved };
        for claim in self.claims() {
            if let Some(target) = node_of(claim.target) {
                saved.push(&claim.to_saved(&path_between(&painter, &target)).to_variant());
            }
        }
        saved
    }

    /// Looks up the targets of what was loaded. `boxes` are the claims of the first release's
    /// properties, and `fallback` stands in for a target that its path no longer leads to.
    pub fn open<T: Inherits<Node>>(
        &self,
        painter: &Gd<Node>,
        fallback: Option<Gd<T>>,
        boxes: impl FnOnce() -> Vec<Claim>,
    ) {
        self.0.painter.set(Some(painter.instance_id()));
        let Some(saved) = self.0.unread.take() else { return };
        let mut claims = if saved.is_empty() { boxes() } else { Vec::new() };
        for record in saved.iter_shared().filter_map(|it| it.try_to::<VarArray>().ok()) {
            let target = follow(painter, &entry(&record, 0).unwrap_or_default());
            let target = target.and_then(|node| node.try_cast().ok()).or(fallback.clone());
            claims.extend(target.and_then(|it| Claim::from_saved(&record, it.instance_id())));
        }
        // A duplicate brings its original's claims along.
        let is_copy = !claims.is_empty() && claims.iter().all(|it| self.is_anothers(it));
        self.write(if is_copy { Vec::new() } else { claims });
        self.0.is_copy.set(is_copy);
    }

    pub fn saved_state(&self) -> SavedStateKind {
        if self.0.is_copy.get() {
            SavedStateKind::Copied
        } else if self.claims().is_empty() {
            SavedStateKind::Nothing
        } else {
            SavedStateKind::Own
        }
    }

    pub fn claims(&self) -> Vec<Claim> {
        self.0.painter.get().and_then(|id| CLAIMS.lock().get(&id).cloned()).unwrap_or_default()
    }

    pub fn write(&self, claims: Vec<Claim>) {
        self.0.is_copy.set(false);
        if let Some(painter) = self.0.painter.get() {
            CLAIMS.lock().insert(painter, claims);
        }
    }

    /// The other painters whose boxes meet this one, each with that claim.
    pub fn others_near(&self, claim: &Claim) -> Vec<(Gd<Node>, Claim)> {
        let own = self.0.painter.get();
        let mut near = Vec::new();
        for (&painter, claims) in CLAIMS.lock().iter().filter(|(id, _)| Some(**id) != own) {
            for other in claims.iter().filter(|it| it.is_near(claim)) {
                near.push((painter, other.clone()));
            }
        }
        // The engine is asked only once the lock is released.
        let mut present = Vec::new();
        for (painter, other) in near {
            if let Some(painter) = node_of(painter)
                && node_of(other.target).is_some_and(|target| is_present(&painter, &target))
            {
                present.push((painter, other));
            }
        }
        present
    }

    fn is_anothers(&self, claim: &Claim) -> bool {
        self.others_near(claim).iter().any(|(_, other)| other == claim)
    }
}
