//! Finds the white space in a pattern that is no part of the drawing.

use std::ops::Range;

use crate::error::{Result, invalid};

pub(super) struct Spacing {
    /// The columns from one cell to the next: 2 in `# . #`, which makes cells look square.
    pub column_step: usize,
    /// Whether a blank line follows every row, as after a paste with doubled line ends.
    pub has_blank_lines: bool,
}

impl Spacing {
    /// `rows` holds the characters of each line from `first_line` on, without trailing spaces. The
    /// first and the last are not empty.
    pub fn of(rows: &[Vec<&str>], first_line: usize) -> Result<Self> {
        // Only the text's very first line can stand beside the quotes of a string.
        if first_line == 1 && is_first_row_shifted(rows) {
            return invalid!(
                "pattern, line 1, column 1: this row is not in line with the others, as when it \
                 stands beside a string's opening quotes; begin the pattern with a line break, and \
                 indent all rows alike."
            );
        }
        let has_neighbours = rows.windows(2).any(|pair| pair.iter().all(|row| !row.is_empty()));
        Ok(Self {
            column_step: column_step(rows, first_line)?,
            has_blank_lines: rows.len() > 1 && !has_neighbours,
        })
    }
}

/// A tab counts as drawn, so that it stays and is refused in its place.
fn is_drawn(character: &str) -> bool {
    character == "\t" || !character.trim().is_empty()
}

fn drawn_columns<'a>(row: &'a [&str]) -> impl Iterator<Item = usize> + 'a {
    (0..row.len()).filter(|&column| is_drawn(row[column]))
}

fn column_step(rows: &[Vec<&str>], first_line: usize) -> Result<usize> {
    // The usual distance between cells is the least. In nearly every pattern two touch at once.
    let mut least: Option<usize> = None;
    for row in rows {
        for (left, right) in drawn_columns(row).zip(drawn_columns(row).skip(1)) {
            if right == left + 1 {
                return Ok(1);
            }
            least = Some(least.map_or(right - left, |least| least.min(right - left)));
        }
    }
    let step = least.unwrap_or(1);
    for (row, line) in rows.iter().zip(first_line..) {
        if drawn_columns(row).any(|column| !column.is_multiple_of(step)) {
            return invalid!(
                "pattern, line {line}, column 1: there are spaces between the cells, and this row's \
                 are not in line with the others; remove the spaces."
            );
        }
    }
    Ok(step)
}

/// Whether the first row sticks out past all the others on one side, and falls short of the second
/// on the other. A wall drawn so would enclose nothing.
fn is_first_row_shifted(rows: &[Vec<&str>]) -> bool {
    let span = |row: &Vec<&str>| Some(drawn_columns(row).next()?..row.len());
    let spans: Vec<Range<usize>> = rows.iter().filter_map(span).collect();
    let [first, rest @ ..] = &spans[..] else { return false };
    let Some(second) = rest.first() else { return false };
    let start = rest.iter().map(|span| span.start).min().unwrap_or(0);
    let end = rest.iter().map(|span| span.end).max().unwrap_or(0);
    let to_left = start.saturating_sub(first.start).min(second.end.saturating_sub(first.end));
    let to_right = first.end.saturating_sub(end).min(first.start.saturating_sub(second.start));
    let shift = to_left.max(to_right);

    let is_wall = rows[0].iter().all(|&it| it == "#" || it == "+" || !is_drawn(it));
    if is_wall {
        // One cell may be a rounded corner, unless the row would fit exactly.
        shift >= 2 || (shift == 1 && first.len() == second.len())
    } else {
        // Floor may stick out anywhere, so all else must be a plain rectangle that it would fit.
        shift >= 2
            && first.len() == second.len()
            && rest.len() > 1
            && rest.iter().all(|it| it == second)
    }
}
