//! A recording of how a level was made, for viewers.

use crate::dungeon::Dungeon;
use crate::grid::{CellSet, Pos, Rect, Size};

/// Each step compares the whole map with the one before, so recording is for maps up to this size.
pub const MOST_RECORDED_CELLS: usize = 512 * 512;
/// Later rejections are counted but not shown.
const MOST_RECORDED_REJECTIONS: i32 = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    Room,
    Rejected,
    Carve,
    Corridor,
    Repair,
    Loop,
    Walls,
    Flood,
    Boss,
    Lock,
    Key,
    Props,
    Lost,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub kind: StepKind,
    pub caption: String,
    /// The rectangles that the step is about.
    pub areas: Vec<Rect>,
    /// The cells that it dug or, from the walls on, marked.
    pub cells: Vec<Pos>,
    /// The floor that it turned back into rock.
    pub filled: Vec<Pos>,
}

/// Does nothing unless it was started.
#[derive(Clone, Debug, Default)]
pub(crate) struct Recorder(Option<Box<Recording>>);

#[derive(Clone, Debug)]
struct Recording {
    floor: CellSet,
    steps: Vec<Step>,
}

impl Recorder {
    pub fn started(size: Size) -> Self {
        Self(Some(Box::new(Recording { floor: CellSet::new(size), steps: Vec::new() })))
    }

    pub fn is_on(&self) -> bool {
        self.0.is_some()
    }

    #[inline]
    pub fn record(
        &mut self,
        floor: &CellSet,
        kind: StepKind,
        areas: &[Rect],
        caption: impl FnOnce() -> String,
    ) {
        if let Some(recording) = &mut self.0 {
            recording.add_change(floor, Step::new(kind, caption(), areas.to_vec(), Vec::new()));
        }
    }

    #[inline]
    pub fn reject(&mut self, bounds: Rect, count: i32) {
        if let Some(recording) = &mut self.0 {
            recording.add_rejection(bounds, count);
        }
    }

    /// The recorded steps, then those of the passes that leave the map as it is.
    pub fn finish(self, dungeon: &Dungeon) -> Vec<Step> {
        let Some(mut recording) = self.0 else { return Vec::new() };
        if recording.floor != dungeon.map.floor {
            let step =
                Step::new(StepKind::Carve, "Doors are opened".into(), Vec::new(), Vec::new());
            recording.add_change(&dungeon.map.floor, step);
        }
        recording.steps.extend(closing_steps(dungeon));
        recording.steps
    }
}

impl Recording {
    #[cold]
    fn add_rejection(&mut self, bounds: Rect, count: i32) {
        if count <= MOST_RECORDED_REJECTIONS {
            let caption = format!("Rejected room {count}");
            self.steps.push(Step::new(StepKind::Rejected, caption, vec![bounds], Vec::new()));
        }
    }

    #[cold]
    fn add_change(&mut self, floor: &CellSet, step: Step) {
        let before = std::mem::replace(&mut self.floor, floor.clone());
        let cells = floor.clone().without(&before).cells().collect();
        self.steps.push(Step { cells, filled: before.without(floor).cells().collect(), ..step });
    }
}

impl Step {
    fn new(kind: StepKind, caption: String, areas: Vec<Rect>, cells: Vec<Pos>) -> Self {
        Self { kind, caption, areas, cells, filled: Vec::new() }
    }
}

fn closing_steps(dungeon: &Dungeon) -> Vec<Step> {
    let Dungeon { map, roles, .. } = dungeon;
    let marks = |kind, caption, cells| Step::new(kind, caption, Vec::new(), cells);
    let mut steps = vec![marks(StepKind::Walls, "Walls".into(), dungeon.walls.cells().collect())];

    let distances = map.walker(map.floor.clone(), dungeon.movement).distances(roles.entrance_cell);
    let mut rings = vec![Vec::new(); distances.iter().max().map_or(0, |most| most + 1) as usize];
    for (index, &ring) in distances.iter().enumerate().filter(|&(_, &ring)| ring >= 0) {
        rings[ring as usize].push(map.size().pos(index));
    }
    steps.extend(rings.into_iter().enumerate().map(|(ring, cells)| {
        marks(StepKind::Flood, format!("Flood fill: step {ring} from the entrance"), cells)
    }));

    let caption = format!("The boss: room {}, {} steps away", roles.boss_room, roles.boss_steps);
    let boss_room = vec![map.rooms[roles.boss_room].bounds];
    steps.push(Step::new(StepKind::Boss, caption, boss_room, vec![roles.boss_cell]));
    for (index, lock) in dungeon.locks.iter().enumerate() {
        steps.push(marks(StepKind::Lock, format!("Lock {index}"), lock.cells.clone()));
        steps.push(marks(StepKind::Key, format!("The key to lock {index}"), vec![lock.key]));
    }
    for props in &dungeon.props {
        let caption = format!("Props \"{}\": {}", props.id, props.cells.len());
        steps.push(marks(StepKind::Props, caption, props.cells.clone()));
    }
    let lost: Vec<usize> = dungeon.report.lost_rooms().collect();
    if !lost.is_empty() {
        let areas = lost.iter().map(|&room| map.rooms[room].bounds).collect();
        let cells = lost.iter().flat_map(|&room| map.room_cells(room)).collect();
        steps.push(Step::new(StepKind::Lost, format!("Rooms cut off: {lost:?}"), areas, cells));
    }
    steps
}
