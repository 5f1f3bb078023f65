//! The keys that the player arrives with.

use unicode_normalization::UnicodeNormalization;

use super::chart::Demand;
use super::label::tidy;
use super::parse::{self, MAX_BYTES};
use crate::error::{Errors, Result, invalid};
use crate::limits::Limit;
use crate::model::tags::Tag;

pub const CARRIED_KEYS: Limit = Limit::new("carried_keys.size()", 0, 32);

/// The names as a flow reads them, whichever keyboard they were typed on.
pub fn tidy_carried_keys(typed: &[String]) -> Result<Vec<Tag>> {
    CARRIED_KEYS.check(typed.len() as i64)?;
    let mut errors = Errors::default();
    let mut names = Vec::new();
    for (index, text) in typed.iter().enumerate() {
        let text = tidy(&text.nfkc().collect::<String>());
        if let Some(name) = key_name(&text) {
            names.push(name);
        } else if text.is_empty() {
            errors.keep::<()>(invalid!(
                "carried_keys[{index}] is empty; give it a key's name, or remove the entry."
            ));
        } else {
            errors.keep::<()>(invalid!(
                "carried_keys[{index}] is \"{text}\", which is no key's name; write one plain name \
                 in each entry, such as small, without !, spend or commas."
            ));
        }
    }
    errors.finish().map(|()| names)
}

/// It is read as the label of a door, so that the two cannot be read differently.
fn key_name(text: &str) -> Option<Tag> {
    if text.contains('"') || text.len() > MAX_BYTES {
        return None;
    }
    let charts = parse::charts(&format!("a ---|\" {text}\"| b")).ok()?;
    match &charts[0].links.first()?.style.conditions[..] {
        [only] if only.demand == Demand::On => Some(only.name.clone()),
        _ => None,
    }
}
