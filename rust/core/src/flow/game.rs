//! One variant of a chart as the player meets it.

use petgraph::unionfind::UnionFind;

use super::chart::{Chart, ChartLink, LinkStyle};
use super::locks::ChartLock;
use super::variant::Remnant;
use crate::analysis::zone_graph::{Way, ZoneGraph, ZoneKey};

pub struct Game<'a> {
    pub chart: &'a Chart,
    pub locks: &'a [ChartLock],
    pub graph: ZoneGraph,
    /// By room.
    pub zone_of: Vec<usize>,
    /// The link of each of the graph's ways.
    pub gates: Vec<&'a ChartLink>,
    /// The room of each of the graph's keys.
    pub key_rooms: Vec<usize>,
    pub boss_zone: usize,
}

impl<'a> Game<'a> {
    pub fn new(chart: &'a Chart, locks: &'a [ChartLock], remnant: &'a Remnant) -> Self {
        let mut zones = UnionFind::new(chart.rooms.len());
        let mut gates = Vec::new();
        for link in &remnant.links {
            if link.style == LinkStyle::OPEN {
                zones.union(link.from, link.to);
            } else {
                gates.push(link);
            }
        }
        let zone_of: Vec<usize> = zones.into_labeling();
        let [entrance, boss] = remnant.ends();

        let mut graph = ZoneGraph::new(zone_of.len());
        graph.start = zone_of[entrance];
        for (gate, link) in gates.iter().enumerate() {
            let kind = link.style.kind(|name| locks.iter().position(|lock| lock.name == *name));
            graph.add_way(Way { from: zone_of[link.from], to: zone_of[link.to], kind }, gate);
        }
        let mut key_rooms = Vec::new();
        for (index, lock) in locks.iter().enumerate() {
            for &(room, _) in lock.keys.iter().filter(|key| remnant.is_present[key.0]) {
                graph.keys.push(ZoneKey {
                    lock: index,
                    kind: lock.kind,
                    zone: Some(zone_of[room]),
                });
                key_rooms.push(room);
            }
            graph.carried.extend(std::iter::repeat_n(index, lock.carried));
        }
        Self { chart, locks, graph, boss_zone: zone_of[boss], zone_of, gates, key_rooms }
    }

    /// Whether the player gets to one end of a link, but not to the other.
    pub fn stops_at(&self, link: &ChartLink, reached: &[bool]) -> bool {
        reached[self.zone_of[link.from]] != reached[self.zone_of[link.to]]
    }

    /// For messages: `"hall" and "vault"`.
    pub fn ends_of(&self, link: &ChartLink) -> String {
        self.chart.names([link.from, link.to])
    }
}
