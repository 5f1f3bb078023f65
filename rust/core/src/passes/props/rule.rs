use crate::error::{Result, invalid};
use crate::grid::Pos;
use crate::limits::Limit;
use crate::model::tags::Tag;
use crate::model::{Map, Movement, Role, Roles};
use crate::rng::Stream;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    Safe,
    OffDoorways,
    Anywhere,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoomChoice {
    Any,
    Boss,
    DeadEnds,
    Treasure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spot {
    Anywhere,
    AgainstWall,
    InTheOpen,
    /// With a wall below, for side views.
    OnTheGround,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PropRule {
    pub id: String,
    pub min_per_room: i32,
    pub max_per_room: i32,
    pub solid: bool,
    pub placement: Placement,
    pub spot: Spot,
    pub rooms: RoomChoice,
    /// Only rooms with one of these; empty for any.
    pub tags: Vec<Tag>,
    pub in_entrance_room: bool,
    pub min_steps: i32,
    /// -1 for no limit.
    pub max_steps: i32,
}

impl Default for PropRule {
    fn default() -> Self {
        Self {
            id: "crate".into(),
            min_per_room: 0,
            max_per_room: 2,
            solid: true,
            placement: Placement::Safe,
            spot: Spot::Anywhere,
            rooms: RoomChoice::Any,
            tags: Vec::new(),
            in_entrance_room: false,
            min_steps: 0,
            max_steps: -1,
        }
    }
}

impl PropRule {
    pub const MIN_PER_ROOM: Limit = Limit::new("min_per_room", 0, 1000);
    pub const MAX_PER_ROOM: Limit = Limit::new("max_per_room", 0, 1000);
    pub const MIN_STEPS: Limit = Limit::new("min_steps", 0, 1 << 24);
    pub const MAX_STEPS: Limit = Limit::new("max_steps", -1, 1 << 24);

    pub(crate) fn validate(&self, movement: Movement) -> Result<()> {
        if self.id.trim().is_empty() {
            return invalid!("id is empty; name the prop, such as \"crate\".");
        }
        Limit::check_pair(
            (Self::MIN_PER_ROOM, self.min_per_room),
            (Self::MAX_PER_ROOM, self.max_per_room),
        )?;
        let max_steps = if self.max_steps == -1 { Self::MAX_STEPS.max } else { self.max_steps };
        Limit::check_pair((Self::MIN_STEPS, self.min_steps), (Self::MAX_STEPS, max_steps))?;
        if self.solid && self.placement == Placement::Safe && movement.is_platformer() {
            return invalid!(
                "solid is on, but no solid prop is sure to be safe under MOVE_PLATFORMER; turn \
                 it off, or draw the obstacle in a template."
            );
        }
        Ok(())
    }

    /// By all but its tags.
    pub(crate) fn wants_room(
        &self,
        map: &Map,
        roles: &Roles,
        movement: Movement,
        room: usize,
    ) -> bool {
        let steps = roles.room_steps[room];
        let in_range = (self.min_steps == 0 || steps >= self.min_steps)
            && (self.max_steps == -1 || (0..=self.max_steps).contains(&steps));
        in_range
            && (self.in_entrance_room || room != roles.entrance_room)
            && match self.rooms {
                RoomChoice::Any => true,
                RoomChoice::Boss => room == roles.boss_room,
                RoomChoice::DeadEnds => map.is_dead_end(room, movement),
                RoomChoice::Treasure => map.rooms[room].role == Role::Treasure,
            }
    }
}

impl Spot {
    pub(super) fn suits(self, map: &Map, index: usize) -> bool {
        let size = map.size();
        let all_floor = |cells: [usize; 4]| cells.into_iter().all(|cell| map.floor.get(cell));
        match self {
            Self::Anywhere => true,
            Self::AgainstWall => !all_floor(size.sides(index)),
            Self::InTheOpen => all_floor(size.sides(index)) && all_floor(size.corners(index)),
            Self::OnTheGround => !map.floor.get(index + size.stride()),
        }
    }
}

/// A cell within the room's bounds: `x` is drawn first.
pub(super) fn random_cell(map: &Map, room: usize, rng: &mut Stream) -> Pos {
    let bounds = map.rooms[room].bounds;
    Pos::new(rng.range(bounds.x, bounds.right() - 1), rng.range(bounds.y, bounds.bottom() - 1))
}
