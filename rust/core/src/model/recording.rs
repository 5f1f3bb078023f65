//! A recording of how a level was made, for viewers.

use crate::grid::{CellSet, Pos, Rect, Size};

/// Each step compares the whole map with the one before, so recording is for maps up to this size.
pub const MAX_RECORDED_CELLS: usize = 512 * 512;
/// Later rejections are counted but not shown.
const MAX_RECORDED_REJECTIONS: i32 = 500;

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
    Secret,
    OneWay,
    Feature,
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

    /// The recorded steps, which lead to this floor.
    pub fn finish(self, floor: &CellSet) -> Vec<Step> {
        let Some(mut recording) = self.0 else { return Vec::new() };
        if recording.floor != *floor {
            let step =
                Step::new(StepKind::Carve, "Doors are opened".into(), Vec::new(), Vec::new());
            recording.add_change(floor, step);
        }
        recording.steps
    }
}

impl Recording {
    #[cold]
    fn add_rejection(&mut self, bounds: Rect, count: i32) {
        if count <= MAX_RECORDED_REJECTIONS {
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
    pub(crate) fn new(kind: StepKind, caption: String, areas: Vec<Rect>, cells: Vec<Pos>) -> Self {
        Self { kind, caption, areas, cells, filled: Vec::new() }
    }
}
