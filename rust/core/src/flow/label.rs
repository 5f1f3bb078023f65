//! The text of a room or a link, in each of the ways in which Mermaid lets one write it.

use winnow::ascii::{Caseless, alpha1, alphanumeric1, space0};
use winnow::combinator::{alt, opt};
use winnow::prelude::*;
use winnow::token::{one_of, take_till};

use super::chart::Place;
use super::reader::{DIRECTIONS, Reader};
use crate::error::Result;

pub const COMMAS: [char; 2] = [',', '\u{3001}'];
const NEEDS_QUOTES: &str = "put one pair of quotes round the whole label.";

/// How each of Mermaid's shapes opens, and how it may close. The first that matches counts.
const SHAPES: [(&str, &[&str]); 13] = [
    ("(((", &[")))"]),
    ("((", &["))"]),
    ("([", &["])"]),
    ("(-", &["-)"]),
    ("(", &[")"]),
    ("[[", &["]]"]),
    ("[(", &[")]"]),
    ("[/", &["/]", "\\]"]),
    ("[\\", &["/]", "\\]"]),
    ("[", &["]"]),
    ("{{", &["}}"]),
    ("{", &["}"]),
    (">", &["]"]),
];

#[derive(Default)]
pub struct Label {
    /// As it is shown, with one space between its words.
    pub text: String,
    /// The parts between its commas.
    pub items: Vec<(String, Place)>,
    pub is_quoted: bool,
}

impl Label {
    /// Reads `[text]` or another shape after the name `room`, if there is one.
    pub fn in_brackets(reader: &mut Reader, room: &str) -> Result<Option<Self>> {
        let place = reader.place();
        let rest = reader.rest();
        let Some(&(opening, closings)) = SHAPES.iter().find(|shape| rest.starts_with(shape.0))
        else {
            return Ok(None);
        };
        reader.take(opening);
        // Another opening bracket is the next room's, so this room's were left open.
        let next_opening = if opening == ">" { "[" } else { &opening[..1] };
        let Some((length, closing)) = find_closing(reader.rest(), closings, next_opening) else {
            return place.fault(format_args!(
                "the brackets after \"{room}\" are not closed; end them with {}, and put a label \
                 that has brackets of its own in quotes.",
                closings[0]
            ));
        };
        let label = Self::enclosed(reader, length)?;
        reader.take(closing);
        Ok(Some(label))
    }

    /// Reads `|text|`, if it is there.
    pub fn between_bars(reader: &mut Reader) -> Result<Option<Self>> {
        let place = reader.place();
        if reader.take('|').is_none() {
            return Ok(None);
        }
        let Some((length, closing)) = find_closing(reader.rest(), &["|"], "\n") else {
            return place.fault("this key's name has no closing |.");
        };
        let label = Self::enclosed(reader, length)?;
        reader.take(closing);
        Ok(Some(label))
    }

    /// Reads `@{ shape: diamond, label: "text" }`, if it is there, and returns its label.
    pub fn in_properties(reader: &mut Reader) -> Result<Option<Self>> {
        let place = reader.place();
        if reader.take("@{").is_none() {
            return Ok(None);
        }
        let Some((length, _)) = find_closing(reader.rest(), &["}"], "{") else {
            return place.fault("these properties are not closed; end them with }.");
        };
        // They are YAML: one a line if there are several lines, and otherwise between commas.
        let separator = if reader.rest()[..length].contains('\n') { '\n' } else { ',' };
        let end = reader.before().len() + length;
        let mut label = None;
        loop {
            let left = &reader.rest()[..end - reader.before().len()];
            let property =
                left.trim_start_matches(|it: char| it == separator || it.is_whitespace());
            reader.skip(left.len() - property.len());
            if property.is_empty() {
                reader.take('}');
                return Ok(label);
            }
            let Ok((key, value)) = key_and_value(separator).parse_next(&mut &*property) else {
                return reader.place().fault(
                    "write properties as in @{ shape: diamond, label: \"fight, x2\" }, with quotes \
                     round a label that has commas.",
                );
            };
            reader.skip(key.len());
            if key.trim_matches([' ', ':', '"', '\'']) == "label" {
                if !value.starts_with(['"', '\'']) && value.contains(": ") {
                    reader.warn(reader.place(), NEEDS_QUOTES);
                }
                label = Some(Self::read(reader, value.len(), value.starts_with('\''))?);
            } else {
                reader.skip(value.len());
            }
        }
    }

    /// Reads the next `length` bytes, which stand between brackets or bars.
    fn enclosed(reader: &mut Reader, length: usize) -> Result<Self> {
        let typed = &reader.rest()[..length];
        // Mermaid allows one quoted part, at the very start.
        let bare =
            typed.strip_prefix('"').and_then(|it| it.split_once('"')).map_or(typed, |it| it.1);
        let start = length - bare.len();
        if typed.is_empty() || typed == "\"\"" {
            reader.warn(reader.place(), "leave out a label that is empty.");
        }
        for (index, _) in bare.match_indices(['(', ')', '[', ']', '{', '}', '|', '"']) {
            if !reader.is_symbol_ahead(start + index) {
                let place = reader.place_ahead(start + index);
                reader.warn(place, NEEDS_QUOTES);
            }
        }
        if start == 0 && typed.split(' ').next().is_some_and(|word| word.contains('@')) {
            reader.warn(reader.place(), NEEDS_QUOTES);
        }
        Self::read(reader, length, false)
    }

    /// Reads the next `length` bytes.
    pub fn read(reader: &mut Reader, length: usize, has_single_quotes: bool) -> Result<Self> {
        let typed = &reader.rest()[..length];
        let is_markdown = typed.starts_with("\"`");
        // What is not shown becomes spaces, so that each item keeps its offset.
        let mut shown = typed.replace('"', " ");
        if is_markdown {
            shown = shown.replace('`', " ");
        }
        if has_single_quotes {
            shown = format!(" {} ", &shown[1..length - 1]);
        }
        for (index, _) in typed.char_indices() {
            let mut rest = &typed[index..];
            if let Ok(found) = line_break(&mut rest) {
                shown.replace_range(index..index + found.len(), &" ".repeat(found.len()));
            } else if starts_markup(typed, index, is_markdown) {
                return reader.place_ahead(index).fault(
                    "a label holds tags and keys, which are plain text; remove this markup.",
                );
            }
        }

        let text = tidy(&shown);
        if DIRECTIONS.iter().any(|direction| text.contains(&format!("direction {direction}"))) {
            reader
                .warn(reader.place(), "it skips a line that names a direction; reword the label.");
        }

        let mut items = Vec::new();
        let mut offset = 0;
        for part in shown.split_inclusive(COMMAS) {
            let item = tidy(part.trim_end_matches(COMMAS));
            if !item.is_empty() {
                let indent = part.len() - part.trim_start_matches(is_padding).len();
                items.push((item, reader.place_ahead(offset + indent)));
            }
            offset += part.len();
        }
        reader.skip(length);
        let is_quoted = has_single_quotes || typed.trim_start().starts_with('"');
        Ok(Self { text, items, is_quoted })
    }
}

/// The offset of the first of `closings` outside quotes. None if `stop` comes before it.
pub fn find_closing(
    text: &str,
    closings: &[&'static str],
    stop: &str,
) -> Option<(usize, &'static str)> {
    let mut is_quoted = false;
    for (index, letter) in text.char_indices() {
        is_quoted ^= letter == '"';
        if is_quoted {
            continue;
        }
        let rest = &text[index..];
        if let Some(closing) = closings.iter().find(|&closing| rest.starts_with(closing)) {
            return Some((index, closing));
        }
        if rest.starts_with(stop) {
            break;
        }
    }
    None
}

/// Without quotes, and with one space between its words.
pub fn tidy(text: &str) -> String {
    text.trim_matches(is_padding).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '"' | '\u{201c}' | '\u{201d}')
}

/// The key with its colon and spaces, and the value with its quotes.
fn key_and_value<'a>(
    separator: char,
) -> impl Parser<&'a str, (&'a str, &'a str), winnow::error::ContextError> {
    let quoted = |quote: char| (quote, take_till(0.., quote), quote).take();
    let key = (take_till(1.., [':', separator]), ':', space0).take();
    (key, alt((quoted('"'), quoted('\''), take_till(0.., separator))))
}

fn line_break<'a>(input: &mut &'a str) -> winnow::Result<&'a str> {
    (Caseless("<br"), space0, opt('/'), '>').take().parse_next(input)
}

/// Whether HTML, an entity, an icon or Markdown's emphasis begins at `index`.
fn starts_markup(text: &str, index: usize, is_markdown: bool) -> bool {
    let mut rest = &text[index..];
    let starts_word = !text[..index].ends_with(char::is_alphanumeric);
    if is_markdown && (rest.starts_with('*') || (starts_word && rest.starts_with('_'))) {
        return true;
    }
    let element = ('<', opt('/'), alpha1).void();
    let entity = (one_of(['#', '&']), alphanumeric1, ';').void();
    let markup: winnow::Result<()> = alt((element, entity, ":fa-".void())).parse_next(&mut rest);
    markup.is_ok()
}
