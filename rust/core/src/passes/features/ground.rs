//! What features must spare, worked out once before the first.

use crate::analysis::reach::Reach;
use crate::analysis::regions::Regions;
use crate::grid::{CellSet, Pos, Rect};
use crate::model::{Door, DoorKind, Flight, Level};

pub struct Ground {
    /// Nothing covers these: doors, keys, stairs, anchors and templates.
    pub bare: CellSet,
    /// Nothing blocks or digs these: the same with the space and the walls that they need.
    always_firm: CellSet,
    /// Those, and what the current rule spares.
    pub firm: CellSet,
    /// Also the stairwells, and the doors of the rooms of the boss and the keys.
    pub gates: CellSet,
    /// The floor between gates is numbered from one. No feature joins two numbers, so none opens a
    /// way round a gate.
    pub zones: Vec<u32>,
}

impl Ground {
    pub fn new(level: &Level) -> Self {
        let Level { map, roles, movement, .. } = level;
        let size = map.size();
        let doors = map.doors();
        let mut bare = CellSet::new(size);
        let mut firm = CellSet::new(size);
        for cell in level.goal_cells().chain(map.anchors()) {
            bare.insert(cell);
            firm.insert_rect(movement.body(cell));
        }
        for cell in level.goal_cells() {
            firm.insert_rect(movement.body(cell).grown(1));
        }
        for &cell in doors.iter().flat_map(|door| &door.cells) {
            bare.insert(cell);
            firm.insert_rect(Rect::cell(cell).grown(movement.clearance));
        }
        for cell in map
            .templates
            .iter()
            .flat_map(|placed| placed.cells())
            .chain(map.markers.iter().map(|it| it.cell))
        {
            if size.contains(cell) {
                bare.insert(cell);
            }
        }
        for door in map.templates.iter().flat_map(|placed| placed.doors()) {
            firm.insert_rect(door.cells);
        }
        for door in map.templates.iter().flat_map(|placed| placed.outside_doors()) {
            firm.insert_rect(door.lane().grown(1));
        }
        for strip in roles.flights().map(Flight::strip) {
            bare.insert_rect(strip);
            firm.insert_rect(strip.grown(movement.clearance));
        }
        if let Some(hidden) = hidden_floor(level) {
            // A lake that ate a secret room's wall would show it.
            firm = firm.with(&hidden.dilated(3));
        }

        // A new way into the room of the boss or of a key would take the point out of the walk there.
        let goals = level.key_cells().chain([roles.boss_cell]);
        let guarded: Vec<usize> = goals.filter_map(|cell| map.room_at(cell)).collect();
        // Nor may a lake lead round a way in or out, or stand in for what a required door led to.
        let has_rules = |room: usize| {
            let mut sockets = map.template_of(room).into_iter().flat_map(|it| it.sockets());
            sockets.any(|socket| socket.is_required || socket.is_directed())
        };
        let is_guarded = |cell: Pos| {
            map.room_at(cell).is_some_and(|room| guarded.contains(&room) || has_rules(room))
        };
        let parts_zones = |door: &&Door| {
            door.kind != DoorKind::OPEN || door.cells[0].sides().into_iter().any(is_guarded)
        };
        let mut gates = CellSet::from_cells(
            size,
            doors.iter().filter(parts_zones).flat_map(|it| it.cells.clone()),
        );
        for &steps in &map.stairwells {
            gates.insert_rect(steps);
        }
        let open = map.walkable().without(&gates);
        let regions = Regions::new(&open, movement.joins_corners());
        let mut zones = vec![0; size.cell_count()];
        for run in open.runs() {
            let zone = regions.at(run.start) as u32 + 1;
            zones[run].fill(zone);
        }
        let firm = map.keep_out.iter().fold(firm.with(&bare), CellSet::with);
        Self { always_firm: firm.clone(), firm, bare, gates, zones }
    }

    /// In place of what the rule before spared.
    pub fn spare(&mut self, cells: &CellSet) {
        self.firm = self.always_firm.clone().with(cells);
    }

    pub fn make_firm(&mut self, cells: Rect) {
        self.firm.insert_rect(cells);
        self.always_firm.insert_rect(cells);
    }
}

/// The floor that only a secret door leads to. None if there is no such door.
pub fn hidden_floor(level: &Level) -> Option<CellSet> {
    let map = &level.map;
    let doors = CellSet::from_cells(map.size(), map.gate_cells(|it| it.kind.is_secret));
    if doors.is_empty() {
        return None;
    }
    let open = map.walkable().without(&doors);
    Some(Reach::from(open, level.movement.of_a_point(), level.roles.entrance_cell).waiting)
}
