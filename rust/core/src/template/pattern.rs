//! Reads a pattern as people type and paste it.

use std::fmt::Display;
use std::sync::Arc;

use crate::error::{Result, invalid};
use crate::grid::{Pos, Size};
use crate::model::{LADDER, PLATFORM};

/// The most rows, and the most columns.
pub const MAX_SIDE: usize = 128;
const MAX_BYTES: usize = 1 << 17;
const RESERVED: &str = "#.+@";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Symbol {
    Wall,
    Floor,
    Door,
    Anchor,
    Marker(Arc<str>),
}

/// What a pattern shows, before it is turned.
pub(super) struct Drawing {
    pub size: Size,
    /// Row by row.
    pub symbols: Vec<(Pos, Symbol)>,
    /// The line and column in the text, counted from one, of each row's first cell.
    row_starts: Vec<(usize, usize)>,
}

impl Drawing {
    /// An error that points at a cell's place in the text.
    pub fn fault<T>(&self, cell: Pos, message: impl Display) -> Result<T> {
        let (line, column) = self.row_starts[cell.y as usize];
        invalid!("pattern, line {line}, column {}: {message}", column + cell.x as usize)
    }
}

pub(super) fn read(pattern: &str, legend: &[(String, String)]) -> Result<Drawing> {
    let legend = read_legend(legend)?;
    let rows = rows(pattern)?;
    let width = rows.iter().map(|row| row.text.chars().count()).max().unwrap_or(0);
    if width.max(rows.len()) > MAX_SIDE {
        return invalid!(
            "pattern is {width} by {}; keep it within {MAX_SIDE} by {MAX_SIDE}.",
            rows.len()
        );
    }
    let mut drawing = Drawing {
        size: Size::new(width as i32, rows.len() as i32),
        symbols: Vec::new(),
        row_starts: rows.iter().map(|row| (row.line, row.column)).collect(),
    };
    for (row, y) in rows.iter().zip(0..) {
        for (letter, x) in row.text.chars().zip(0..) {
            let cell = Pos::new(x, y);
            let marker = legend.iter().find(|(symbol, _)| *symbol == letter);
            let symbol = match (letter, marker) {
                (_, Some((_, id))) => Symbol::Marker(id.clone()),
                ('#', _) => Symbol::Wall,
                ('.', _) => Symbol::Floor,
                ('+', _) => Symbol::Door,
                ('@', _) => Symbol::Anchor,
                ('\t', _) => {
                    return drawing.fault(cell, "a tab has no width in cells; use spaces.");
                }
                _ if letter.is_whitespace() => continue,
                _ => {
                    let code = u32::from(letter);
                    let advice = "use # . + @ H = or a space, or add it to legend";
                    return drawing
                        .fault(cell, format!("{letter:?} (U+{code:04X}) is unknown; {advice}."));
                }
            };
            drawing.symbols.push((cell, symbol));
        }
    }
    Ok(drawing)
}

/// The user's entries come first, so they may take over a built-in character.
fn read_legend(legend: &[(String, String)]) -> Result<Vec<(char, Arc<str>)>> {
    let entry = |(symbol, id): &(String, String)| match symbol.trim().parse::<char>() {
        Ok(letter) if RESERVED.contains(letter) => {
            invalid!("legend has the key {symbol:?}, which patterns already use; choose another.")
        }
        Ok(_) if id.trim().is_empty() => {
            invalid!("legend gives {symbol:?} no id; name the marker.")
        }
        Ok(letter) => Ok((letter, id.trim().into())),
        Err(_) => invalid!("legend has the key {symbol:?}; a key is one visible character."),
    };
    let built_in = [('H', LADDER), ('=', PLATFORM)].map(|(letter, id)| Ok((letter, id.into())));
    legend.iter().map(entry).chain(built_in).collect()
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
    let mut lines: Vec<(&str, usize)> =
        lines.zip(1..).skip_while(|(line, _)| line.is_empty()).collect();
    let Some(last) = lines.iter().rposition(|(line, _)| !line.is_empty()) else {
        return invalid!(
            "pattern is empty; draw the room with # for wall, . for floor and + for doors."
        );
    };
    lines.truncate(last + 1);

    let indent = |line: &str| line.chars().take_while(|letter| letter.is_whitespace()).count();
    let tabs = |line: &str| line.chars().take_while(|&letter| letter == '\t').count();
    // A first line that follows the opening quotes of a string lacks the tabs of the others.
    let follows_quotes = |&(line, number): &(&str, usize)| number == 1 && tabs(line) == 0;
    let drawn = || lines.iter().filter(|(line, _)| !line.is_empty());
    let common_tabs =
        drawn().filter(|line| !follows_quotes(line)).map(|(line, _)| tabs(line)).min();
    let tabs_cut = |line: &str| tabs(line).min(common_tabs.unwrap_or(0));
    let spaces_cut = drawn().map(|(line, _)| indent(line) - tabs_cut(line)).min().unwrap_or(0);
    let row = |&(line, number): &(&str, usize)| {
        let cut = tabs_cut(line) + spaces_cut;
        Row { line: number, column: cut + 1, text: line.chars().skip(cut).collect() }
    };
    Ok(lines.iter().map(row).collect())
}
