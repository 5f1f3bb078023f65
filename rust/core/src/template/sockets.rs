//! Gives each door of a shape the socket that was drawn on it.

use super::legend::Symbol;
use super::pattern::Drawing;
use crate::error::{Result, invalid};
use crate::grid::Pos;
use crate::model::{Role, Shape, Socket, SocketDirection};

impl Shape {
    /// One cell of a wide or deep door is enough, and the others may be `+`.
    pub(super) fn read_sockets(&mut self, drawing: &Drawing) -> Result<()> {
        for (drawn, symbol) in &drawing.symbols {
            let Symbol::Socket(socket) = symbol else { continue };
            let Some(door) = self.door_at(self.orientation.apply(*drawn, drawing.size)) else {
                return drawing.fault(
                    *drawn,
                    "this socket is within the room; put it in an outer wall, or draw a + there.",
                );
            };
            let known = &self.sockets[door].symbol;
            if *known == socket.symbol {
                continue;
            }
            if !known.is_empty() {
                return drawing.fault(
                    *drawn,
                    "this door has two sockets; draw it with one, or put a wall between them.",
                );
            }
            if let Some(fault) = self.fault_of(door, socket) {
                return drawing.fault(*drawn, fault);
            }
            self.sockets[door] = Socket::clone(socket);
        }
        // A room with a way in is first entered by one.
        if self.sockets.iter().any(|socket| socket.direction == SocketDirection::In) {
            for socket in self.sockets.iter_mut().filter(|socket| socket.may_lead_out()) {
                socket.direction = SocketDirection::Out;
            }
        }
        self.check_ways()
    }

    fn door_at(&self, cell: Pos) -> Option<usize> {
        let passage = self.door_passages.iter().find(|passage| passage.cell == cell);
        let door = passage.map(|passage| passage.door);
        door.or_else(|| self.doors.iter().position(|door| door.cells.contains(cell)))
    }

    fn fault_of(&self, door: usize, socket: &Socket) -> Option<&'static str> {
        let lane = self.doors[door].lane();
        if socket.is_outside() && self.walls.iter().any(|&wall| lane.contains(wall)) {
            return Some("this outside door faces its own room; give it a clear way straight out.");
        }
        if self.role == Role::Entrance && socket.is_required && !socket.may_lead_out() {
            return Some(
                "this way in is required, but the player starts in this room; make it \
                 DIRECTION_OUTSIDE for a door from outside the level, or DIRECTION_ANY.",
            );
        }
        None
    }

    fn check_ways(&self) -> Result<()> {
        let has_way_in = self.sockets.iter().any(Socket::may_lead_in);
        let has_way_out = self.sockets.iter().any(Socket::may_lead_out);
        match self.role {
            // One storey is entered by the stairs, and the other left by them.
            Role::Stairs if has_way_in || has_way_out => Ok(()),
            Role::Entrance if has_way_out => Ok(()),
            Role::Entrance | Role::Stairs => invalid!(
                "sockets leave the player no way out of this room; add a +, or a door with \
                 DIRECTION_OUT."
            ),
            _ if has_way_in => Ok(()),
            _ => invalid!(
                "sockets leave the player no way into this room; add a + or a door with \
                 DIRECTION_IN, or set role to ROLE_ENTRANCE."
            ),
        }
    }
}
