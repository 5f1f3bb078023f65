//! What stands between a room's brackets.

use winnow::ascii::{digit1, space0};
use winnow::combinator::{alt, opt, preceded, terminated};
use winnow::prelude::*;
use winnow::token::one_of;

use super::chart::{ChartRoom, Place};
use crate::error::Result;
use crate::limits::Share;
use crate::model::tags::{BOSS, ENTRANCE, Tag};

const MAX_RUN: i32 = 100;
pub const MAX_SIDE: i32 = 128;
const MAX_TAGS: usize = 32;

/// `text` begins at `place`.
pub fn add(room: &mut ChartRoom, text: &str, mut place: Place) -> Result<()> {
    for item in text.split([',', '\u{3001}']) {
        let indent = item.chars().take_while(|&letter| is_padding(letter)).count();
        let words = name_from(item);
        if !words.is_empty() {
            add_item(room, &words, Place { column: place.column + indent, ..place })?;
        }
        place.column += item.chars().count() + 1;
    }
    Ok(())
}

fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '"' | '\u{201c}' | '\u{201d}')
}

/// Without quotes, and with one space between its words.
pub fn name_from(text: &str) -> String {
    text.trim_matches(is_padding).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn add_item(room: &mut ChartRoom, item: &str, place: Place) -> Result<()> {
    let (word, rest) = item.split_once([' ', ':', '=']).unwrap_or((item, ""));
    let rest = rest.trim_start_matches([' ', ':', '=']);
    if word.eq_ignore_ascii_case("key") {
        add_key(room, rest, place)
    } else if word.eq_ignore_ascii_case("size") {
        set_size(room, rest, place)
    } else if let Ok(run) = run.parse(item) {
        set_run(room, run, place)
    } else if let Some(percent) = item.strip_suffix('%') {
        set_share(room, percent, place)
    } else {
        add_tags(room, item, place)
    }
}

fn add_key(room: &mut ChartRoom, name: &str, place: Place) -> Result<()> {
    if name.is_empty() {
        return place.fault("this key has no name; write it as in [key gold].");
    }
    if !room.keys.iter().any(|(known, _)| &**known == name) {
        room.keys.push((name.into(), place));
    }
    Ok(())
}

fn set_size(room: &mut ChartRoom, text: &str, place: Place) -> Result<()> {
    match range.parse(text) {
        Ok((min, max)) if 1 <= min && min <= max && max <= MAX_SIDE => {
            set_once(&mut room.size, (min, max), "size", place)
        }
        _ => place.fault(format_args!("write the size as in [size 9-12], from 1 to {MAX_SIDE}.")),
    }
}

fn set_run(room: &mut ChartRoom, (min, max): (i32, i32), place: Place) -> Result<()> {
    if min > max || !(1..=MAX_RUN).contains(&max) {
        return place
            .fault(format_args!("write the run as in [x2-4], with up to {MAX_RUN} rooms."));
    }
    set_once(&mut room.run, (min, max), "run", place)
}

fn set_share(room: &mut ChartRoom, percent: &str, place: Place) -> Result<()> {
    if let Ok(percent) = percent.trim().parse::<f64>()
        && let Ok(share) = Share::new("", percent / 100.0)
    {
        return set_once(&mut room.share, share, "share", place);
    }
    place.fault("write the share as in [50%], from 0 to 100.")
}

fn add_tags(room: &mut ChartRoom, item: &str, place: Place) -> Result<()> {
    let options: Vec<Tag> = item.split('/').map(|option| option.trim().into()).collect();
    for tag in &options {
        if tag.is_empty() || looks_like_a_detail(tag) {
            return place.fault(format_args!(
                "\"{item}\" is no tag; put commas between details, as in [fight, x2-4, 50%, size 5-7, key gold]."
            ));
        }
        if [ENTRANCE, BOSS].contains(&&**tag) && *tag != room.name {
            return place.fault(format_args!(
                "a level has one {tag}; give the room that name, or take another tag."
            ));
        }
    }
    if !room.tags.contains(&options) {
        room.tags.push(options);
    }
    if room.tags.iter().map(Vec::len).sum::<usize>() > MAX_TAGS {
        return place.fault(format_args!("\"{}\" has over {MAX_TAGS} tags.", room.name));
    }
    Ok(())
}

/// A forgotten comma must not turn a run, a share, a size or a key into a tag.
fn looks_like_a_detail(tag: &str) -> bool {
    let has_number_after = |start: &str| {
        let rest = tag.strip_prefix(start).map(str::trim_start);
        rest.is_some_and(|rest| rest.starts_with(|letter: char| letter.is_ascii_digit()))
    };
    ["", "x", "size"].into_iter().any(has_number_after)
        || tag.starts_with("key ")
        || tag.contains(['%', '[', '|'])
}

fn set_once<T: PartialEq>(slot: &mut Option<T>, value: T, what: &str, place: Place) -> Result<()> {
    if slot.as_ref().is_some_and(|known| *known != value) {
        return place.fault(format_args!("this room has another {what} already; keep one."));
    }
    *slot = Some(value);
    Ok(())
}

fn number(input: &mut &str) -> winnow::Result<i32> {
    let digits = terminated(preceded(space0, digit1), space0);
    digits.map(|digits: &str| digits.parse().unwrap_or(i32::MAX)).parse_next(input)
}

/// `x2-4` or `2-4x`.
fn run(input: &mut &str) -> winnow::Result<(i32, i32)> {
    let times = || one_of(['x', 'X', '\u{d7}', '*']);
    alt((preceded(times(), range), terminated(range, times()))).parse_next(input)
}

/// `3` or `2-4`.
fn range(input: &mut &str) -> winnow::Result<(i32, i32)> {
    let to = alt(("-", "\u{2013}", "\u{2212}", "..", "~"));
    (number, opt(preceded(to, number)))
        .map(|(min, max)| (min, max.unwrap_or(min)))
        .parse_next(input)
}
