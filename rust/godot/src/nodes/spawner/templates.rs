//! Templates' scenes, and the caps on their unused doors.

use dungeon_core::grid::Pos;
use dungeon_core::model::{PlacedTemplate, Socket};
use dungeon_core::paint::SceneWalls;

use super::keyed::Scene;
use super::requests::{Scenes, SpawnRequest, TEMPLATE};
use super::room_scene::RoomScene;
use crate::result::Level;

impl Scenes {
    fn cap_for(&self, socket: &Socket) -> &Scene {
        let plain = if socket.is_outside() { &None } else { &self.cap };
        self.typed_caps.get(&socket.kind).unwrap_or(plain)
    }

    /// An outside door may stay open.
    fn caps_every_door(&self, level: &Level, placed: &PlacedTemplate) -> bool {
        let mut doors = placed.doors().zip(placed.sockets());
        let is_capped = doors.all(|(door, socket)| {
            socket.is_outside()
                || self.cap_for(socket).is_some()
                || level.map.floor.touches(door.cells)
        });
        // The other storey's doors are not known here.
        is_capped && (self.cap.is_some() || !placed.is_upper_storey())
    }

    pub fn add_rooms(&self, level: &Level, requests: &mut Vec<SpawnRequest>) {
        for placed in &level.map.templates {
            let Some(template) = level.scenery().template(placed.template()) else {
                continue;
            };
            let template = template.bind();
            let Some(request) =
                SpawnRequest::new(&template.scene.get(), TEMPLATE, placed.cell_of(Pos::default()))
            else {
                continue;
            };
            if !(placed.is_lower_storey() && level.is_built_with(level.floor_index - 1)) {
                requests.push(SpawnRequest {
                    orientation: placed.orientation(),
                    room: Some(placed.room),
                    pivot: Some(template.scene_origin.get()),
                    room_scene: Some(Box::new(RoomScene::new(
                        level,
                        placed,
                        &template,
                        self.caps_every_door(level, placed),
                    ))),
                    ..request
                });
            }
            for (door, socket) in placed.doors().zip(placed.sockets()) {
                let cap = self.cap_for(socket);
                let shut = door.cells.cells().filter(|&cell| !level.map.floor.contains(cell));
                // A thin wall stands on the inner edge of its cells.
                let inwards = door.facing.opposite();
                let edge = (template.scene_walls() == Some(SceneWalls::Thin)).then_some(inwards);
                let caps = shut.filter_map(|cell| SpawnRequest::new(cap, "cap", cell));
                requests.extend(caps.map(|request| SpawnRequest {
                    edge,
                    room: Some(placed.room),
                    ..request.facing(inwards)
                }));
            }
        }
    }
}
