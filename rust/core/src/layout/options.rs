//! Choices in how layouts work that no setting shows.

use crate::connect::corridor::DiggerOptions;

#[derive(Clone, Copy, Debug)]
pub(crate) struct LayoutOptions {
    pub digger: DiggerOptions,
    /// A prefab layout attaches the required rooms that lead on before those that end a branch.
    pub through_rooms_first: bool,
    /// In prefab and slot layouts, no way from the entrance to the boss leads through treasure.
    pub treasure_aside: bool,
    /// The way in lies on the `@` of the entrance's template, and the way down off the boss's.
    pub stairs_mind_anchors: bool,
    /// Stairs keep so far from the map's edge that entrance and boss templates fit round them.
    pub stairs_fit_templates: bool,
    /// A generated room that is pinned as the boss's is one of the largest.
    pub large_boss_room: bool,
    /// The narrow passages of a given grid are divided into chambers too.
    pub narrow_chambers: bool,
    /// No loop joins two templates' doors that stand back to back.
    pub single_doors: bool,
    /// A maze that keeps no dead ends has no corridors that run side by side.
    pub direct_maze_corridors: bool,
    /// Where a generated room's door has a choice of places, it takes the middle of a wall.
    pub centred_doors: bool,
    /// Two templates that meet wall to wall are joined only by doors of one width.
    pub equal_door_widths: bool,
    /// A prefab layout places rooms so that they close loops for `loop_fraction`.
    pub plans_loops: bool,
    /// An attempt after the first makes space for what the later stages will ask.
    pub provides_for_requirements: bool,
}

impl LayoutOptions {
    pub const ALL: Self = Self {
        digger: DiggerOptions { routes_from_doors: true, may_hurry: true, centres_doors: true },
        through_rooms_first: true,
        treasure_aside: true,
        stairs_mind_anchors: true,
        stairs_fit_templates: true,
        large_boss_room: true,
        narrow_chambers: true,
        single_doors: true,
        direct_maze_corridors: true,
        centred_doors: true,
        equal_door_widths: true,
        plans_loops: true,
        provides_for_requirements: true,
    };
}
