//! A position in a flow's text, and the warnings about the text before it.

use winnow::combinator::{opt, repeat};
use winnow::error::ContextError;
use winnow::prelude::*;
use winnow::token::take_while;

use super::chart::Place;
use super::source::Source;
use crate::error::Result;

pub const DIRECTIONS: [&str; 5] = ["TD", "TB", "BT", "LR", "RL"];

pub struct Reader<'a> {
    source: &'a Source,
    offset: usize,
    /// Why Mermaid would not draw what we read, and the first place of each cause.
    warnings: Vec<(Place, &'static str)>,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, offset: 0, warnings: Vec::new() }
    }

    pub fn rest(&self) -> &'a str {
        &self.source.text[self.offset..]
    }

    /// The text that has been read.
    pub fn before(&self) -> &'a str {
        &self.source.text[..self.offset]
    }

    pub fn place(&self) -> Place {
        self.place_ahead(0)
    }

    pub fn place_ahead(&self, bytes: usize) -> Place {
        self.source.place(self.offset + bytes)
    }

    /// Whether that byte was typed as a character beyond ASCII that is no letter.
    pub fn is_symbol_ahead(&self, bytes: usize) -> bool {
        self.source.is_symbol(self.offset + bytes)
    }

    pub fn skip(&mut self, bytes: usize) {
        self.offset += bytes;
    }

    /// Skips free text, in which Mermaid allows any character.
    pub fn skip_text<T>(
        &mut self,
        parser: impl Parser<&'a str, T, ContextError>,
    ) -> Option<&'a str> {
        let text = opt(parser.take()).parse_next(&mut self.rest()).ok()??;
        self.skip(text.len());
        Some(text)
    }

    /// Takes a name or a piece of syntax.
    pub fn take<T>(&mut self, parser: impl Parser<&'a str, T, ContextError>) -> Option<&'a str> {
        let start = self.offset;
        let text = self.skip_text(parser)?;
        if let Some(symbol) = (start..self.offset).find(|&it| self.source.is_symbol(it)) {
            self.warn(self.source.place(symbol), "it allows this character only within a label.");
        }
        Some(text)
    }

    /// Stays on the line. Returns whether there were any.
    pub fn skip_spaces(&mut self) -> bool {
        self.skip_text(take_while(1.., is_space)).is_some()
    }

    /// Skips white space, line ends, comments and directives.
    pub fn skip_blanks(&mut self) -> Result<()> {
        loop {
            self.skip_text(take_while(0.., char::is_whitespace));
            let rest = self.rest();
            if rest.starts_with("%%{") {
                let Some(length) = rest.find("}%%") else {
                    return self.place().fault("this directive is not closed; end it with }%%.");
                };
                self.skip(length + "}%%".len());
            } else if rest.starts_with("%%") {
                if !self.is_at_line_start() {
                    self.warn(self.place(), "put each comment on a line of its own.");
                }
                self.skip_line();
            } else {
                return Ok(());
            }
        }
    }

    /// Stops before the line's end.
    pub fn skip_line(&mut self) {
        self.skip_text(take_while(0.., |letter| letter != '\n'));
    }

    pub fn is_at_line_start(&self) -> bool {
        let before = self.before().trim_end_matches(is_space);
        before.is_empty() || before.ends_with('\n')
    }

    pub fn is_at_statement_end(&self) -> bool {
        ends_statement(self.rest())
    }

    pub fn warn(&mut self, place: Place, cause: &'static str) {
        if self.warnings.iter().all(|&(_, known)| known != cause) {
            self.warnings.push((place, cause));
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut messages = Vec::new();
        for (place, cause) in &self.warnings {
            messages.push(
                place.says(format_args!("Mermaid on GitHub will not draw this right; {cause}")),
            );
        }
        messages
    }

    pub fn unexpected<T>(&self, wanted: &str) -> Result<T> {
        let Some(found) = self.rest().chars().next().filter(|_| !self.is_at_statement_end()) else {
            return self.place().fault(format_args!("{wanted} is missing at the end of the line."));
        };
        let advice = if is_dash(found) {
            " Type three plain hyphens; a word processor has joined them."
        } else if is_letter(found) {
            " A name has no spaces; write great_hall."
        } else if "!\"#$%'*+,./:?\\`".contains(found) {
            " A name has only letters, digits, _ and -; other text goes in brackets after it."
        } else {
            ""
        };
        self.place().fault(format_args!("expected {wanted}, but found {found:?}.{advice}"))
    }
}

pub fn ends_statement(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with(['\n', ';']) || rest.starts_with("%%")
}

pub fn is_space(letter: char) -> bool {
    letter.is_whitespace() && letter != '\n'
}

fn is_dash(letter: char) -> bool {
    matches!(letter, '\u{2010}'..='\u{2015}' | '\u{2190}'..='\u{21ff}' | '\u{2212}' | '\u{27f5}'..='\u{27ff}')
}

/// Of any script, with its marks.
fn is_letter(letter: char) -> bool {
    let is_other_script = !letter.is_ascii() && !letter.is_whitespace() && !letter.is_control();
    letter.is_ascii_alphanumeric() || letter == '_' || (is_other_script && !is_dash(letter))
}

pub fn name<'a>(input: &mut &'a str) -> winnow::Result<&'a str> {
    let word = || take_while(1.., is_letter);
    (word(), repeat::<_, _, (), _, _>(0.., ('-', word()))).take().parse_next(input)
}
