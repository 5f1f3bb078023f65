//! Which cells are whose. A painter's claims are saved with it, and every painter can see those of
//! the others, so that none erases what another has painted.

use std::collections::BTreeMap;
use std::rc::Rc;

use godot::prelude::*;
use parking_lot::Mutex;

use super::claim::Claim;
use super::painter::SavedStateKind;
use super::paths::{follow, is_present, node_of, path_between};
use crate::property::Guarded;

/// Each living painter's claims.
static CLAIMS: Mutex<BTreeMap<InstanceId, Vec<Claim>>> = Mutex::new(BTreeMap::new());

/// A painter and its running work share one.
#[derive(Clone, Default)]
pub struct Ledger(Rc<Pages>);

#[derive(Default)]
struct Pages {
    painter: Guarded<Option<InstanceId>>,
    /// As loaded, until the targets can be looked up.
    unread: Guarded<Option<VarArray>>,
    is_copy: Guarded<bool>,
    /// The claims are those of the first release's properties, which go on being saved instead.
    is_from_boxes: Guarded<bool>,
}

impl Drop for Pages {
    fn drop(&mut self) {
        if let Some(painter) = self.painter.get() {
            CLAIMS.lock().remove(&painter);
        }
    }
}

impl Ledger {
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
        let painter =
            self.0.painter.get().and_then(node_of).filter(|_| !self.0.is_from_boxes.get());
        let saved = |claim: &Claim| {
            let path = path_between(painter.as_ref()?, &node_of(claim.target)?);
            Some(claim.to_saved(&path).to_variant())
        };
        self.claims().iter().filter_map(saved).collect()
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
        let read = |saved: Variant| {
            let saved: VarArray = saved.try_to().ok()?;
            let target = follow(painter, &saved.get(0)?.try_to().ok()?);
            let target = target.and_then(|node| node.try_cast().ok()).or(fallback.clone())?;
            Claim::from_saved(&saved, target.instance_id())
        };
        let claims: Vec<Claim> =
            if saved.is_empty() { boxes() } else { saved.iter_shared().filter_map(read).collect() };
        // A duplicate brings its original's claims along.
        let is_taken = |claim: &Claim| self.others_near(claim).iter().any(|(_, it)| it == claim);
        let is_copy = !claims.is_empty() && claims.iter().all(is_taken);
        self.write(if is_copy { Vec::new() } else { claims });
        self.0.is_copy.set(is_copy);
        self.0.is_from_boxes.set(saved.is_empty());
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
        self.0.is_from_boxes.set(false);
        if let Some(painter) = self.0.painter.get() {
            CLAIMS.lock().insert(painter, claims);
        }
    }

    /// The other painters whose boxes meet this one, each with that claim.
    pub fn others_near(&self, claim: &Claim) -> Vec<(Gd<Node>, Claim)> {
        let (own, mut near) = (self.0.painter.get(), Vec::new());
        for (&painter, claims) in CLAIMS.lock().iter().filter(|(id, _)| Some(**id) != own) {
            near.extend(
                claims.iter().filter(|it| it.is_near(claim)).map(|it| (painter, it.clone())),
            );
        }
        let present = |(painter, other): (InstanceId, Claim)| {
            let (painter, target) = (node_of(painter)?, node_of(other.target)?);
            is_present(&painter, &target).then_some((painter, other))
        };
        near.into_iter().filter_map(present).collect()
    }
}
