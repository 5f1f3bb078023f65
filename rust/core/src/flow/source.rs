//! A flow's text without the Markdown round it, and the place at which each part of it was typed.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_segmentation::UnicodeSegmentation;

use super::chart::Place;

pub struct Source {
    /// In compatibility forms, which make the brackets and commas of an East Asian keyboard the
    /// usual ones. Each line ends with `\n`.
    pub text: String,
    /// One for each byte of `text`.
    origins: Vec<Origin>,
}

#[derive(Clone, Copy)]
struct Origin {
    place: Place,
    is_symbol: bool,
}

pub struct Line {
    /// Counted from one.
    pub number: usize,
    pub typed: String,
}

impl Source {
    pub fn new(text: &str) -> Self {
        let mut source = Self { text: String::new(), origins: Vec::new() };
        for line in chart_lines(text) {
            let mut place = Place { line: line.number, column: 1 };
            for cluster in line.typed.graphemes(true).chain(["\n"]) {
                source.text.extend(cluster.nfkc());
                let origin = Origin { place, is_symbol: cluster.chars().any(is_symbol) };
                source.origins.resize(source.text.len(), origin);
                place.column += cluster.chars().count();
            }
        }
        source
    }

    pub fn place(&self, offset: usize) -> Place {
        let origin = self.origins.get(offset).or(self.origins.last());
        origin.map(|origin| origin.place).unwrap_or_default()
    }

    /// Whether this byte was typed as a character that Mermaid allows only in a label.
    pub fn is_symbol(&self, offset: usize) -> bool {
        self.origins[offset].is_symbol
    }
}

/// Beyond ASCII, Mermaid knows only the letters of Unicode's first plane.
fn is_symbol(letter: char) -> bool {
    let is_known = letter.is_alphabetic() && !is_combining_mark(letter) && letter <= '\u{ffff}';
    !letter.is_ascii() && !letter.is_whitespace() && !is_known
}

/// The lines within fences, if there are any, but for a front matter between two `---`.
pub fn chart_lines(text: &str) -> Vec<Line> {
    let text = text.replace(['\u{feff}', '\u{200b}'], "").replace("\r\n", "\n");
    let typed: Vec<&str> = text.split(['\n', '\r', '\u{2028}', '\u{85}']).collect();
    let lines: Vec<String> = typed.iter().map(|line| line.nfkc().collect()).collect();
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
            kept.push(Line { number: index + 1, typed: typed[index].into() });
        }
    }
    kept
}
