//! Keys and switches. A lock is one name that doors can ask for, with all the keys of that name.

use serde::{Deserialize, Serialize};

use super::tags::Tag;
use crate::grid::Pos;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum KeyKind {
    /// It opens every door of its lock.
    Kept,
    /// A door uses it up, and then stays open.
    Spent,
    /// It stays where it is. Its lock starts off, and each flip turns that on or off.
    Switch,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lock {
    /// Empty if the player arrives with all of them.
    pub keys: Vec<Pos>,
    /// What a flow or a room rule calls it.
    pub name: Option<Tag>,
    pub kind: KeyKind,
    /// How many of its keys the player arrives with.
    pub carried: usize,
}

impl Lock {
    pub fn with_kept_key(key: Pos, name: Option<Tag>) -> Self {
        Self { keys: vec![key], name, kind: KeyKind::Kept, carried: 0 }
    }
}

/// A key or a switch on the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    pub lock: usize,
    pub cell: Pos,
}

/// A lock that a design names, before its keys have cells.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NamedLock {
    pub name: Tag,
    pub kind: KeyKind,
    /// The room of each key.
    pub rooms: Vec<usize>,
    pub carried: usize,
}
