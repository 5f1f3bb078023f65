//! Choices in how passes work that no setting shows.

#[derive(Clone, Copy, Debug)]
pub(crate) struct PassOptions {
    /// A door that is built leaves each room wholly on one side, and as large as its rule asks.
    pub doors_mind_rooms: bool,
    /// What a shortcut saves is found by walking it, and no later one takes that away.
    pub shortcuts_are_walked: bool,
    /// Where no straight shortcut is left, one may bend, and start or end in a corridor.
    pub shortcuts_may_wind: bool,
    /// Where no floor may be filled, a rule's door may stand further along the way to its room.
    pub rule_doors_may_slide: bool,
    /// The entrance and the boss keep out of rooms that a template or a pass has tagged.
    pub ends_spare_purposes: bool,
}

impl PassOptions {
    pub const ALL: Self = Self {
        doors_mind_rooms: true,
        shortcuts_are_walked: true,
        shortcuts_may_wind: true,
        rule_doors_may_slide: true,
        ends_spare_purposes: true,
    };
}
