//! Reads a pattern as people type and paste it.

use std::fmt::Display;

use unicode_segmentation::UnicodeSegmentation;

use super::legend::{Legend, Symbol};
use super::spacing::Spacing;
use crate::error::{Result, invalid};
use crate::grid::{Pos, Size};

/// The most rows, and the most columns.
pub const MAX_SIDE: usize = 128;
const MAX_BYTES: usize = 1 << 17;

/// What the user drew, and so what errors must point at.
#[derive(Clone, Copy)]
pub(super) enum Source {
    Text,
    /// With the scene's cell at the pattern's top left.
    Scene(Pos),
}

/// What a pattern shows, before it is turned.
#[derive(Clone)]
pub(super) struct Drawing {
    pub source: Source,
    pub size: Size,
    /// Row by row.
    pub symbols: Vec<(Pos, Symbol)>,
    /// The line and column in the text, counted from one, of each row's first cell.
    row_starts: Vec<(usize, usize)>,
    /// The columns of text from one cell to the next.
    column_step: usize,
}

impl Drawing {
    /// An error that points at a cell's place in the text or the scene.
    pub fn fault<T>(&self, cell: Pos, message: impl Display) -> Result<T> {
        if let Source::Scene(origin) = self.source {
            return invalid!("scene, cell {}: {message}", origin + cell);
        }
        let (line, column) = self.row_starts[cell.y as usize];
        let column = column + cell.x as usize * self.column_step;
        invalid!("pattern, line {line}, column {column}: {message}")
    }

    pub fn lacks_floor<T>(&self) -> Result<T> {
        match self.source {
            Source::Text => invalid!("pattern has no floor; draw it with dots."),
            Source::Scene(_) => invalid!(
                "scene has no floor; draw it, or close each gap in the walls with a Door marker."
            ),
        }
    }

    pub fn lacks_door<T>(&self) -> Result<T> {
        match self.source {
            Source::Text => invalid!("pattern has no door; put a + in its outer wall."),
            Source::Scene(_) => {
                invalid!("scene has no door; put a marker named Door in its outer wall.")
            }
        }
    }
}

/// With `keeps_misreadings`, each character is a cell and each line a row, whatever was meant.
pub(super) fn read(
    pattern: &str,
    legend: &Legend,
    source: Source,
    keeps_misreadings: bool,
) -> Result<Drawing> {
    let all_rows = rows(pattern)?;
    let mut rows: Vec<&Row> = all_rows.iter().collect();
    let mut cells: Vec<Vec<&str>> = rows.iter().map(|row| legend.split(&row.text)).collect();
    let mut column_step = 1;
    if !keeps_misreadings && matches!(source, Source::Text) {
        let spacing = Spacing::of(&cells, rows[0].line)?;
        if spacing.has_blank_lines {
            rows.retain(|row| !row.text.is_empty());
            cells.retain(|row| !row.is_empty());
        }
        column_step = spacing.column_step;
        if column_step > 1 {
            for row in &mut cells {
                *row = row.iter().copied().step_by(column_step).collect();
            }
        }
    }
    let width = cells.iter().map(Vec::len).max().unwrap_or(0);
    if width.max(rows.len()) > MAX_SIDE {
        return invalid!(
            "pattern is {width} by {}; keep it within {MAX_SIDE} by {MAX_SIDE}.",
            rows.len()
        );
    }
    let mut drawing = Drawing {
        source,
        size: Size::new(width as i32, rows.len() as i32),
        symbols: Vec::with_capacity(width * rows.len()),
        row_starts: rows.iter().map(|row| (row.line, row.column)).collect(),
        column_step,
    };
    for (row, y) in cells.iter().zip(0..) {
        for (&character, x) in row.iter().zip(0..) {
            let cell = Pos::new(x, y);
            if let Some(symbol) = legend.get(character) {
                drawing.symbols.push((cell, symbol.clone()));
            } else if character == "\t" {
                return drawing.fault(cell, "a tab has no width in cells; use spaces.");
            } else if !character.trim().is_empty() {
                return drawing.fault(cell, unknown(character));
            }
        }
    }
    Ok(drawing)
}

/// Why the room that `keeps_misreadings` gives is not the one that was meant.
pub(super) fn misreading(pattern: &str, legend: &Legend) -> Option<String> {
    let rows = rows(pattern).ok()?;
    let cells: Vec<Vec<&str>> = rows.iter().map(|row| legend.split(&row.text)).collect();
    let cause = match Spacing::of(&cells, rows[0].line) {
        Err(error) => return Some(error.to_string()),
        Ok(spacing) if spacing.column_step > 1 => "spaces between its cells",
        Ok(spacing) if spacing.has_blank_lines => "blank lines between its rows",
        Ok(_) => return None,
    };
    Some(format!(
        "pattern has {cause}, which this edition takes for gaps in the room; remove them, or use \
         the newest edition."
    ))
}

fn unknown(character: &str) -> String {
    let codes: Vec<String> =
        character.chars().map(|code| format!("U+{:04X}", u32::from(code))).collect();
    format!(
        "'{}' ({}) is unknown; use # . + @ H = or a space, or add it to legend.",
        character.escape_debug(),
        codes.join(" ")
    )
}

struct Row {
    line: usize,
    column: usize,
    text: String,
}

/// The lines without the blank ones around them, trailing spaces or their common indent.
fn rows(pattern: &str) -> Result<Vec<Row>> {
    if pattern.len() > MAX_BYTES {
        return invalid!("pattern is {} bytes long; keep it within {MAX_BYTES}.", pattern.len());
    }
    let text = pattern.replace(['\u{feff}', '\u{200b}'], "").replace("\r\n", "\n");
    let lines = text.split(['\n', '\r', '\u{2028}', '\u{85}']).map(str::trim_end);
    let lines = lines.zip(1..).map(|(text, number)| Line { text, number });
    let mut lines: Vec<Line> = lines.skip_while(|line| line.text.is_empty()).collect();
    let Some(last) = lines.iter().rposition(|line| !line.text.is_empty()) else {
        return invalid!(
            "pattern is empty; draw the room with # for wall, . for floor and + for doors."
        );
    };
    lines.truncate(last + 1);

    let indent = Indent::common_to(&lines);
    let rows: Vec<Row> = lines.iter().map(|line| indent.cut_from(line)).collect();

    // A tab that was cut off in place of a space would shift its row against the others.
    let first = &lines[0];
    for line in lines.iter().filter(|line| !line.text.is_empty()) {
        if indent.stray_tabs_in(line) != indent.stray_tabs_in(first) {
            return mixed_indents(line.number, first.number);
        }
    }
    // Only a later line can have given the tabs, so there is a second row.
    if first.follows_quotes() && indent.tabs > 0 && is_shifted(&rows[0], &rows[1]) {
        return mixed_indents(first.number, rows[1].line);
    }
    Ok(rows)
}

struct Line<'a> {
    text: &'a str,
    /// Counted from one.
    number: usize,
}

impl Line<'_> {
    fn tabs(&self) -> usize {
        self.text.chars().take_while(|&letter| letter == '\t').count()
    }

    /// A first line that follows the opening quotes of a string lacks the tabs of the others.
    fn follows_quotes(&self) -> bool {
        self.number == 1 && self.tabs() == 0
    }
}

/// What is cut from the start of each line: first the tabs, then white space of any kind.
struct Indent {
    tabs: usize,
    spaces: usize,
}

impl Indent {
    fn common_to(lines: &[Line]) -> Self {
        let drawn = lines.iter().filter(|line| !line.text.is_empty());
        let tabbed = drawn.clone().filter(|line| !line.follows_quotes());
        let tabs = tabbed.map(Line::tabs).min().unwrap_or(0);
        let spaces = drawn.map(|line| leading_space(line.text) - line.tabs().min(tabs)).min();
        Self { tabs, spaces: spaces.unwrap_or(0) }
    }

    fn cut_from(&self, line: &Line) -> Row {
        let cut = line.tabs().min(self.tabs) + self.spaces;
        Row { line: line.number, column: cut + 1, text: line.text.chars().skip(cut).collect() }
    }

    /// The tabs that are cut as if they were spaces.
    fn stray_tabs_in(&self, line: &Line) -> usize {
        let spaces = line.text.chars().skip(line.tabs().min(self.tabs)).take(self.spaces);
        spaces.filter(|&letter| letter == '\t').count()
    }
}

fn leading_space(text: &str) -> usize {
    text.chars().take_while(|letter| letter.is_whitespace()).count()
}

/// Whether a first row's spaces are an indent and no part of the drawing: they push its wall out
/// past the end of the row below, where it encloses nothing.
fn is_shifted(first: &Row, second: &Row) -> bool {
    let start = |row: &Row| leading_space(&row.text);
    let end = |row: &Row| row.text.graphemes(true).count();
    let is_wall = first.text.trim().chars().all(|letter| "#+".contains(letter));
    is_wall && end(second) > 0 && start(first) >= start(second) + 2 && end(first) >= end(second) + 2
}

fn mixed_indents<T>(line: usize, other: usize) -> Result<T> {
    invalid!(
        "pattern, line {line}, column 1: this row and line {other} mix tabs and spaces in their \
         indents; indent all rows alike."
    )
}
