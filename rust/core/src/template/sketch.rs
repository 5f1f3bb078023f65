//! Turns the cells of a room that was drawn elsewhere into a pattern.

use rustc_hash::FxHashMap;

use super::doorways::outside_of;
use super::pattern::Source;
use super::{MAX_SIDE, Template};
use crate::analysis::reach::Reach;
use crate::error::{Result, invalid};
use crate::grid::{CellSet, Pos, Rect, Size};
use crate::model::Movement;

/// Cells beyond this would overflow a rectangle's sides.
const FARTHEST: u32 = 1 << 20;
/// Blank cells round the room, through which a flood fill finds the outside.
const MARGIN: i32 = 2;

#[derive(Default)]
pub struct Sketch {
    symbols: FxHashMap<Pos, String>,
}

impl Sketch {
    /// Where layers disagree, the cell is wall.
    pub fn add(&mut self, cell: Pos, is_wall: bool) {
        if is_wall {
            self.mark(cell, "#");
        } else {
            self.symbols.entry(cell).or_insert_with(|| ".".into());
        }
    }

    /// Takes the place of whatever was added there. `symbol` is one character of a pattern.
    pub fn mark(&mut self, cell: Pos, symbol: &str) {
        self.symbols.insert(cell, symbol.trim().into());
    }

    /// The pattern and the cell of its top left, checked as the pattern of `template`. Errors name
    /// the scene's cells.
    pub fn to_pattern(&self, template: &Template) -> Result<(String, Pos)> {
        let bounds = self.bounds()?;
        let area = bounds.grown(MARGIN);
        let floor = self.plain_floor(area, template);
        let mut rows = Vec::new();
        for y in bounds.y..bounds.bottom() {
            let mut row = String::new();
            for cell in (Rect { y, height: 1, ..bounds }).cells() {
                row += match self.symbols.get(&cell).map(String::as_str) {
                    _ if floor.contains(cell - area.origin()) => ".",
                    Some(".") => "#",
                    Some("") | None => " ",
                    Some(symbol) => symbol,
                };
            }
            rows.push(row.trim_end().to_owned());
        }
        let read = Template { pattern: rows.join("\n"), ..template.clone() };
        read.validate_as(Source::Scene(bounds.origin()))?;
        Ok((read.pattern, bounds.origin()))
    }

    fn bounds(&self) -> Result<Rect> {
        let is_near = |cell: &Pos| cell.x.unsigned_abs().max(cell.y.unsigned_abs()) < FARTHEST;
        if self.symbols.keys().all(is_near)
            && let Some(bounds) = Rect::around(self.symbols.keys().copied())
            && bounds.width.max(bounds.height) <= MAX_SIDE as i32
        {
            return Ok(bounds);
        }
        invalid!("scene has no cells, or they span more than {MAX_SIDE} by {MAX_SIDE}.")
    }

    /// Counted from the top left of `area`. A floor tile on the room's edge is wall, and the blank
    /// inside of a room that was drawn as walls is floor.
    fn plain_floor(&self, area: Rect, template: &Template) -> CellSet {
        let drawn = self.cells_where(area, |_| true);
        let tiles = self.cells_where(area, |symbol| symbol == ".");
        let mut enclosed = CellSet::new(drawn.size());
        enclosed.insert_rect(drawn.size().interior());
        enclosed = enclosed.without(&drawn).without(&outside_of(drawn.clone()));

        if drawn.eroded(3).within(&tiles).is_empty() {
            // With no floor to tell them from, tiles that do not collide are the walls.
            if self.cells_where(area, |symbol| symbol == "#").is_empty() {
                return enclosed;
            }
        } else {
            // Among drawn floor a blank is a pit or a yard, unless a door opens onto it.
            let mut behind_doors = Reach::new(enclosed, Movement::default());
            let doors = self.cells_where(area, |symbol| template.is_door(symbol));
            for cell in doors.cells().flat_map(Pos::sides) {
                behind_doors.spread(cell, |_| ());
            }
            enclosed = behind_doors.reached;
        }
        drawn.with(&enclosed).eroded(3).within(&tiles).with(&enclosed)
    }

    fn cells_where(&self, area: Rect, is_wanted: impl Fn(&str) -> bool) -> CellSet {
        let found = self.symbols.iter().filter(|(_, symbol)| is_wanted(symbol));
        let size = Size::new(area.width, area.height);
        CellSet::from_cells(size, found.map(|(&cell, _)| cell - area.origin()))
    }
}
