//! Reads the line between two rooms, with its label.

use winnow::combinator::{alt, opt};
use winnow::prelude::*;
use winnow::token::take_while;

use super::chart::{Condition, Demand, LinkStyle, Place};
use super::details::first_word;
use super::label::{Label, find_closing};
use super::reader::Reader;
use crate::error::Result;

const A_LINK: &str = "a link (---, -->, -.- or ---|key|)";

/// Whether a link begins here, be it a sound one or not.
pub fn begins(text: &str) -> bool {
    let text = text.strip_prefix('<').unwrap_or(text);
    ["--", "==", "-.", "~~~"].iter().any(|start| text.starts_with(start))
}

/// None for `~~~`, which only tells Mermaid where to draw the rooms.
pub fn read(reader: &mut Reader) -> Result<Option<LinkStyle>> {
    let place = reader.place();
    if reader.rest().strip_prefix(['o', 'x']).is_some_and(begins) {
        return circle_or_cross(place);
    }
    let points_left = begins(reader.rest()) && reader.take('<').is_some();
    let (line, mut label) = match reader.take(line) {
        Some(line) => (line, None),
        None => line_round_label(reader, points_left)?,
    };
    let points_right = line.ends_with('>');
    if !points_right && !line.ends_with('~') && reader.rest().starts_with(['o', 'x']) {
        return circle_or_cross(reader.place());
    }
    if points_left && !points_right {
        return points_the_wrong_way(place);
    }
    reader.skip_spaces();
    if label.is_none() {
        label = Label::between_bars(reader)?;
    }
    if line.starts_with('~') {
        return Ok(None);
    }
    let is_one_way = points_right && !points_left;
    let conditions = conditions(&label.unwrap_or_default())?;
    Ok(Some(LinkStyle { is_one_way, is_secret: line.contains('.'), conditions }))
}

fn conditions(label: &Label) -> Result<Vec<Condition>> {
    let mut conditions: Vec<Condition> = Vec::new();
    for (item, place) in &label.items {
        let (word, rest) = first_word(item);
        let (demand, name) = match item.strip_prefix('!') {
            Some(name) => (Demand::Off, name.trim_start()),
            None if word.eq_ignore_ascii_case("spend") && !rest.is_empty() => (Demand::Spend, rest),
            None => (Demand::On, item.as_str()),
        };
        if name.is_empty() {
            return place.fault("put a switch's name after the !, as in ---|!tide|.");
        }
        if conditions.iter().any(|known| &*known.name == name) {
            return place.fault(format_args!("this door asks for \"{name}\" twice; keep one."));
        }
        if demand == Demand::Spend && conditions.iter().any(|known| known.demand == demand) {
            return place.fault("a door uses up one key; put a room between two such doors.");
        }
        conditions.push(Condition { name: name.into(), demand });
    }
    Ok(conditions)
}

/// Reads `-- gold ---`, `== gold ===` or `-. gold .-`. Returns the line's second half.
fn line_round_label<'a>(
    reader: &mut Reader<'a>,
    points_left: bool,
) -> Result<(&'a str, Option<Label>)> {
    let rest = reader.rest();
    let closings: &[&str] = match rest.get(..2) {
        Some("--") => &["--"],
        Some("==") => &["=="],
        Some("-.") => &["-.", "."],
        _ => return reader.unexpected(A_LINK),
    };
    if rest[2..].starts_with(['o', 'x']) && !rest.starts_with("-.") {
        return circle_or_cross(reader.place_ahead(2));
    }
    let length = find_closing(&rest[2..], closings, "\n").map(|(length, _)| length);
    let after = length.map_or("", |length| &rest[2 + length..]);
    if ["--o", "--x", "==o", "==x"].iter().any(|end| after.starts_with(end)) {
        return circle_or_cross(reader.place());
    }
    let Some(length) = length.filter(|&length| second_half(&mut &rest[2 + length..]).is_ok())
    else {
        if points_left {
            return points_the_wrong_way(reader.place());
        }
        return reader.unexpected(A_LINK);
    };
    if rest[..2 + length].ends_with(['o', 'x']) {
        return circle_or_cross(reader.place_ahead(1 + length));
    }
    reader.take(&rest[..2]);
    let label = Label::read(reader, length, false)?;
    if label.text.is_empty() {
        reader.warn(reader.place(), "leave out a label that is empty.");
    }
    Ok((reader.take(second_half).unwrap_or_default(), Some(label)))
}

/// Mermaid lets a line be as long and as thick as one likes.
fn line(input: &mut &str) -> winnow::Result<()> {
    let solid =
        |stroke: char| alt(((take_while(2.., stroke), '>').void(), take_while(3.., stroke).void()));
    let dotted = ('-', take_while(1.., '.'), '-', opt('>')).void();
    alt((solid('-'), solid('='), dotted, take_while(3.., '~').void())).parse_next(input)
}

fn second_half(input: &mut &str) -> winnow::Result<()> {
    alt((line, (take_while(1.., '.'), '-', opt('>')).void())).parse_next(input)
}

fn circle_or_cross<T>(place: Place) -> Result<T> {
    place.fault(
        "Mermaid takes an o or x that touches a link for a circle or a cross, which is no kind of \
         way; put a space between them, or write --- or -->.",
    )
}

fn points_the_wrong_way<T>(place: Place) -> Result<T> {
    place.fault("arrows point to the right; swap the rooms and write -->.")
}
