//! Cuts a flow's text into statements, and drops what is only there for Markdown or Mermaid.

use unicode_normalization::UnicodeNormalization;

use super::chart::Place;

pub struct Statement {
    pub text: String,
    pub start: Place,
}

impl Statement {
    /// Where the part of it that is still to be read begins.
    pub fn place_of(&self, rest: &str) -> Place {
        let read = &self.text[..self.text.len() - rest.len()];
        Place { column: self.start.column + read.chars().count(), ..self.start }
    }
}

pub fn statements(text: &str) -> Vec<Statement> {
    let text = text.replace(['\u{feff}', '\u{200b}'], "").replace("\r\n", "\n");
    // Compatibility forms make the brackets and commas of an East Asian keyboard the usual ones.
    let lines: Vec<String> =
        text.split(['\n', '\r', '\u{2028}', '\u{85}']).map(|line| line.nfkc().collect()).collect();
    let mut statements = Vec::new();
    for (line, number) in chart_lines(&lines) {
        let code = line.split("%%").next().unwrap_or_default();
        let mut column = 1;
        for part in code.split(';') {
            if !part.trim().is_empty() {
                let start = Place { line: number, column };
                statements.push(Statement { text: part.trim_end().into(), start });
            }
            column += part.chars().count() + 1;
        }
    }
    statements
}

/// The lines within fences, if there are any, but for a front matter between two `---`.
fn chart_lines(lines: &[String]) -> Vec<(&str, usize)> {
    let is_fence = |line: &str| line.trim_start().starts_with("```");
    let fences = lines.iter().filter(|line| is_fence(line)).count();
    // With half a fence, there is no telling which side of it is prose.
    let has_prose = fences > 1;
    let mut is_prose = has_prose;
    let mut in_front_matter = false;
    let mut is_first = true;
    let mut kept = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let is_rule = line.trim() == "---";
        if is_fence(line) {
            is_prose = has_prose && !is_prose;
            is_first = true;
        } else if is_prose || line.trim().is_empty() {
            continue;
        } else if in_front_matter {
            in_front_matter = !is_rule;
        } else if is_first && is_rule {
            in_front_matter = true;
            is_first = false;
        } else {
            is_first = false;
            kept.push((line.as_str(), index + 1));
        }
    }
    kept
}
