//! The sockets on a scene's door markers, each with a character for the pattern.

use dungeon_core::model::Socket;
use dungeon_core::{Result, invalid};
use godot::prelude::*;

use super::reading::{Reading, Setting};
use super::socket::{DungeonSocket, SocketTable};

const METADATA: &str = "dungeon_socket";
/// Without the `H` of a ladder.
const SYMBOLS: &str = "ABCDEFGIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

#[derive(Default)]
pub struct SceneSockets {
    /// Those that ask the same are one.
    found: Vec<(Socket, Gd<DungeonSocket>)>,
    /// Each marker that has one, with its place in that list.
    markers: Vec<(InstanceId, usize)>,
}

impl SceneSockets {
    /// They get the characters that `legend` leaves, in the order of the scene's tree.
    pub fn of(doors: &[Gd<Node>], legend: &[(String, String)]) -> Result<Self> {
        let is_free = |symbol: &String| legend.iter().all(|(taken, _)| taken.trim() != symbol);
        let mut symbols = SYMBOLS.chars().map(String::from).filter(is_free);
        let mut sockets = Self::default();
        for marker in doors.iter().filter(|it| it.has_meta(METADATA)) {
            let name = marker.get_name();
            let Ok(resource) = marker.get_meta(METADATA).try_to::<Gd<DungeonSocket>>() else {
                return invalid!(
                    "scene has the metadata {METADATA} on \"{name}\", but that is no DungeonSocket; \
                     make it one, or remove it."
                );
            };
            let (socket, _) = Reading::alone(|reading| resource.bind().to_core(reading))
                .map_err(|error| error.within(format_args!("scene's \"{name}\".{METADATA}")))?;
            let is_alike = |known: &Socket| {
                *known == Socket { symbol: known.symbol.clone(), ..socket.clone() }
            };
            let known = sockets.found.iter().position(|(known, _)| is_alike(known));
            sockets.markers.push((marker.instance_id(), known.unwrap_or(sockets.found.len())));
            if known.is_none() {
                let Some(symbol) = symbols.next() else {
                    return invalid!(
                        "scene has more kinds of socket than there are letters; use at most {}.",
                        sockets.found.len()
                    );
                };
                sockets.found.push((Socket { symbol, ..socket }, resource));
            }
        }
        Ok(sockets)
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    pub fn to_core(&self) -> Vec<Socket> {
        self.found.iter().map(|(socket, _)| socket.clone()).collect()
    }

    /// The character of a marker that would otherwise be `symbol`.
    pub fn symbol_of(&self, marker: &Gd<Node>, symbol: String) -> String {
        let own = self.markers.iter().find(|(id, _)| *id == marker.instance_id());
        match own {
            Some(&(_, index)) if symbol == "+" => self.found[index].0.symbol.clone(),
            _ => symbol,
        }
    }

    /// A socket that is saved within the scene is copied, since no other file can refer to it.
    pub fn to_table(&self) -> SocketTable {
        let mut table = SocketTable::default();
        for (socket, resource) in &self.found {
            let is_in_scene = resource.get_path().contains("::");
            let own = if is_in_scene { resource.duplicate_resource() } else { resource.clone() };
            table.0.set(&socket.symbol, Some(&own));
        }
        table
    }

    /// Empty if there are none.
    pub fn digest_text(&self) -> String {
        let text = |(socket, _): &(Socket, _)| {
            format!(" {} {} {}", socket.kind, socket.is_required, socket.direction as u8)
        };
        self.found.iter().map(text).collect()
    }
}
