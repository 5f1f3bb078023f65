//! Which scene goes where.

use dungeon_core::grid::{Direction, Pos, Rect};
use dungeon_core::model::Orientation;
use dungeon_core::{Result, invalid};
use godot::prelude::*;

use super::fitted::Fitted;
use super::keyed::{KeyedScenes, Scene};
use super::room_scene::RoomScene;
use super::typed::TypedScenes;
use crate::nodes::cell_space::turns_from_south;
use crate::result::Level;
use crate::settings::SceneOption;

pub const TEMPLATE: &str = "template";
/// No prop or marker may have these ids. Kinds that came after the first release are not among
/// them, since games use those ids already.
const OWN_KINDS: [&str; 8] =
    ["entrance", "boss", "door", "lock", "key", "stairs_up", "stairs_down", TEMPLATE];

pub struct Scenes {
    pub entrance: Scene,
    pub boss: Scene,
    pub door: Scene,
    pub secret_door: Scene,
    pub one_way_door: Scene,
    pub locks: KeyedScenes,
    pub keys: KeyedScenes,
    pub switch: Scene,
    pub cracked_wall: Scene,
    pub stairs_up: Scene,
    pub stairs_down: Scene,
    pub cap: Scene,
    pub typed_doors: TypedScenes,
    pub typed_caps: TypedScenes,
    pub markers: Vec<(String, Scene)>,
    pub turns_markers: bool,
    pub whole_doors: bool,
    pub doors_in_frames: bool,
    pub turns_doors: bool,
}

pub struct SpawnRequest {
    pub scene: Gd<PackedScene>,
    pub kind: StringName,
    pub cell: Pos,
    /// The cells in whose middle it stands.
    pub area: Rect,
    pub orientation: Orientation,
    /// The way that it looks, even if it is not turned.
    pub facing: Option<Direction>,
    pub room: Option<usize>,
    /// For a door: its index among the level's.
    pub door: Option<usize>,
    /// Only for a scene on a whole door.
    pub door_width: Option<i32>,
    /// For a room: the cell of its own scene that goes on `cell`.
    pub pivot: Option<Vector2i>,
    pub room_scene: Option<Box<RoomScene>>,
    /// The side of its cell on which it stands, if not in the middle.
    pub edge: Option<Direction>,
    /// Above 0, it hangs so high on the wall at `edge`.
    pub hang_height: f32,
    /// For a prop whose art is fitted. It then has no `edge` and no `option`.
    pub fitted: Option<Box<Fitted>>,
    /// If it was drawn from a table.
    pub option: Option<Box<SceneOption>>,
    pub lock: Option<usize>,
    pub key_name: Option<StringName>,
}

impl SpawnRequest {
    pub fn new(scene: &Scene, kind: &str, cell: Pos) -> Option<Self> {
        Some(Self::of(scene.clone()?, kind.into(), cell))
    }

    pub fn of(scene: Gd<PackedScene>, kind: StringName, cell: Pos) -> Self {
        Self {
            scene,
            kind,
            cell,
            area: Rect::cell(cell),
            orientation: Orientation::default(),
            facing: None,
            room: None,
            door: None,
            door_width: None,
            pivot: None,
            room_scene: None,
            edge: None,
            hang_height: 0.0,
            fitted: None,
            option: None,
            lock: None,
            key_name: None,
        }
    }

    /// Which it is of those that share a prop's cells.
    pub fn copy(&self) -> u8 {
        self.fitted.as_ref().map_or(0, |fitted| fitted.copy)
    }

    pub fn facing(self, way: Direction) -> Self {
        let orientation = Orientation { quarter_turns: turns_from_south(way), mirrored: false };
        Self { orientation, facing: Some(way), ..self }
    }
}

impl Scenes {
    pub fn requests(&self, level: &Level, props: Vec<SpawnRequest>) -> Result<Vec<SpawnRequest>> {
        self.check_ids(level)?;
        self.locks.check()?;
        self.keys.check()?;
        let roles = &level.roles;
        let mut requests = Vec::new();
        self.add_rooms(level, &mut requests);
        requests.extend(props);
        self.add_markers(level, &mut requests);
        requests.extend(self.doors_and_keys(level));
        for (scene, kind, cell) in [
            (&self.entrance, "entrance", Some(roles.entrance_cell)),
            (&self.boss, "boss", Some(roles.boss_cell)),
            (&self.stairs_up, "stairs_up", roles.stairs_up),
            (&self.stairs_down, "stairs_down", roles.stairs_down),
        ] {
            requests.extend(cell.and_then(|cell| SpawnRequest::new(scene, kind, cell)));
        }
        for request in requests.iter_mut().filter(|request| request.room.is_none()) {
            request.room = level.map.room_at(request.cell);
        }
        Ok(requests)
    }

    fn check_ids(&self, level: &Level) -> Result<()> {
        if let Some((id, _)) = self.markers.iter().find(|(id, _)| OWN_KINDS.contains(&id.as_str()))
        {
            return invalid!(
                "marker_scenes has \"{id}\", which is one of the spawner's own kinds; give the marker another id."
            );
        }
        let scenery = level.scenery();
        for look in scenery.props.iter().chain(scenery.furnishings.iter().flatten()) {
            let mut ids = look.options.iter().map(|option| &option.chance.id).chain([&look.id]);
            if let Some(id) = ids.find(|id| OWN_KINDS.contains(&id.as_str())) {
                return invalid!(
                    "spawned has a kind \"{id}\" of its own; give the prop rule another id."
                );
            }
        }
        Ok(())
    }

    fn add_markers(&self, level: &Level, requests: &mut Vec<SpawnRequest>) {
        for (id, scene) in &self.markers {
            for cell in level.map.marker_cells(id) {
                let room = level.map.room_at(cell).filter(|_| self.turns_markers);
                let placed = room.and_then(|room| level.map.template_of(room));
                let orientation = placed.map(|placed| placed.orientation()).unwrap_or_default();
                let Some(mut request) = SpawnRequest::new(scene, id, cell) else { continue };
                if let Some(up) = level.map.heights.way_up(cell) {
                    request = request.facing(up.opposite());
                }
                if request.facing.is_none() || !self.turns_markers {
                    request.orientation = orientation;
                }
                requests.push(request);
            }
        }
    }
}

/// A scene, then each that it inherits.
pub fn ancestry(
    scene: &Gd<PackedScene>,
) -> impl Iterator<Item = Gd<godot::classes::SceneState>> + use<> {
    let state_of =
        |scene: Gd<PackedScene>| scene.get_state().filter(|state| state.get_node_count() > 0);
    std::iter::successors(state_of(scene.clone()), move |state| {
        state_of(state.get_node_instance(0)?)
    })
    .take(64)
}
