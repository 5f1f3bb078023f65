//! What a room is for.

use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use crate::error::{Result, invalid};

pub type Tag = Arc<str>;

pub const ENTRANCE: &str = "entrance";
pub const BOSS: &str = "boss";
pub const MAIN_PATH: &str = "main_path";
pub const DEAD_END: &str = "dead_end";
pub const TREASURE: &str = "treasure";
pub const SECRET: &str = "secret";

/// A tag as a flow would read it, however it was spaced or composed.
pub fn tidy(text: &str) -> Tag {
    let text: String = text.nfkc().filter(|it| !matches!(it, '\u{200b}' | '\u{feff}')).collect();
    text.split_whitespace().collect::<Vec<_>>().join(" ").into()
}

/// A choice of rooms by their tags. A room matches if it has any wanted tag, or none is wanted,
/// and it has no unwanted one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TagFilter {
    pub wanted: Vec<Tag>,
    pub unwanted: Vec<Tag>,
    /// The first entry that names no tag, as a new one in the inspector does.
    first_empty: Option<usize>,
}

impl TagFilter {
    /// A `!` before a tag leaves its rooms out.
    pub fn new(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut filter = Self::default();
        for (index, text) in texts.into_iter().enumerate() {
            let tag = tidy(text.as_ref());
            if matches!(&*tag, "" | "!") {
                filter.first_empty.get_or_insert(index);
            }
            match tag.strip_prefix('!') {
                Some(rest) => filter.unwanted.push(tidy(rest)),
                None => filter.wanted.push(tag),
            }
        }
        filter
    }

    /// Whether it takes every room.
    pub fn is_empty(&self) -> bool {
        self.wanted.is_empty() && self.unwanted.is_empty()
    }

    pub fn names(&self, tag: &str) -> bool {
        self.wanted.iter().any(|wanted| &**wanted == tag)
    }

    pub fn matches(&self, has_tag: impl Fn(&str) -> bool) -> bool {
        let is_wanted = self.wanted.is_empty() || self.wanted.iter().any(|tag| has_tag(tag));
        is_wanted && !self.unwanted.iter().any(|tag| has_tag(tag))
    }

    pub fn validate(&self) -> Result<()> {
        match self.first_empty {
            Some(index) => invalid!("tags[{index}] is empty; name a room's tag, or remove it."),
            None => Ok(()),
        }
    }
}
