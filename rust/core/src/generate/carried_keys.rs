//! What is odd about the keys that the player arrives with.

use super::plan::Plan;
use crate::flow::{Flow, MAX_EFFORT};
use crate::model::tags::Tag;
use crate::report::Warning;

impl Plan {
    /// Gives its warnings to this plan and to each override.
    pub(super) fn warn_of_carried_keys(&mut self) {
        let plans: Vec<&Self> = self.all().collect();
        let mut effort = MAX_EFFORT;
        let mut warnings = Vec::new();
        for (index, plan) in plans.iter().enumerate() {
            warnings.push(plan.carried_key_warnings(&plans[..index], &mut effort));
        }
        let mut warnings = warnings.into_iter();
        self.warnings.extend(warnings.next().into_iter().flatten());
        for (plan, own) in self.overrides.values_mut().zip(warnings) {
            plan.warnings.extend(own);
        }
    }

    fn carried_key_warnings(&self, above: &[&Self], effort: &mut usize) -> Vec<Warning> {
        let owner = self.overridden_from.map(|first| format!("floor_overrides[{first}]."));
        let owner = owner.unwrap_or_default();
        let keys = &self.recipe.carried_keys;
        let mut warnings = Vec::new();
        for (index, name) in keys.iter().enumerate() {
            if keys[..index].contains(name) {
                continue;
            }
            let count = keys.iter().filter(|&key| key == name).count();
            let oddity = self.why_idle(name).or_else(|| why_unearned(name, count, above, effort));
            if let Some(oddity) = oddity {
                let message = format!("{owner}carried_keys has \"{name}\", but {oddity}.");
                warnings.push(Warning::Settings(message));
            }
        }
        warnings
    }

    fn why_idle(&self, name: &str) -> Option<String> {
        let layout = &self.recipe.layout;
        match layout.flow() {
            Some(flow) if !flow.asks_for(name) => Some(format!(
                "no door asks for it; write one, as in hall ---|{name}| vault, or remove the key"
            )),
            None if !layout.capabilities().has_own_ways => Some(
                "this layout has no door that could ask for it; use a flow, or remove the key"
                    .into(),
            ),
            _ => None,
        }
    }
}

/// The key lies on a floor above, but the player may come down with fewer than `count` of it.
fn why_unearned(name: &Tag, count: usize, above: &[&Plan], effort: &mut usize) -> Option<String> {
    let mut holders: Vec<(i32, &Flow)> = Vec::new();
    for plan in above {
        if let Some(flow) = plan.recipe.layout.flow().filter(|flow| flow.holds_key(name)) {
            holders.push((plan.overridden_from.unwrap_or(0), flow));
        }
    }
    let &(floor, _) = holders.last()?;
    let earned = holders.iter().filter(|(_, flow)| !flow.may_end_without(name, effort)).count();
    (earned < count).then(|| {
        format!(
            "the player can leave floor {floor} without it, and is then given it for nothing; make \
             that floor's way to the boss need it, as in hall ---|{name}| boss"
        )
    })
}
