//! What the items of a room's label mean.

use rustc_hash::FxHashMap;
use winnow::ascii::{Caseless, digit1, space0};
use winnow::combinator::{alt, opt, preceded, terminated};
use winnow::prelude::*;
use winnow::token::{one_of, take_while};

use super::chart::{ChartRoom, Place};
use crate::error::Result;
use crate::limits::{Limit, Share};
use crate::model::tags::{BOSS, ENTRANCE, Tag};
use crate::model::{CEILING, ELEVATION};

const MAX_RUN: i32 = 100;
pub const MAX_SIDE: i32 = 128;
const MAX_TAGS: usize = 32;
const MINUSES: [char; 3] = ['-', '\u{2013}', '\u{2212}'];

/// Adds one item of a label.
pub fn add(room: &mut ChartRoom, item: &str, place: Place) -> Result<()> {
    let (word, name) = first_word(item);
    if ["key", "switch"].iter().any(|it| word.eq_ignore_ascii_case(it)) {
        check_key_name(name, place)?;
    }
    if word.eq_ignore_ascii_case("switch") && !name.is_empty() {
        if !room.switches.iter().any(|(known, _)| &**known == name) {
            room.switches.push((name.into(), place));
        }
        return Ok(());
    }
    if starts_height(item) && word.eq_ignore_ascii_case(CEILING.property) {
        return set_once(&mut room.ceiling, height(name, CEILING, place)?, "ceiling", place);
    }
    if starts_height(item) && word.eq_ignore_ascii_case(ELEVATION.property) {
        let steps = height(name, ELEVATION, place)?;
        if &*room.name == ENTRANCE && steps != 0 {
            return place
                .fault("heights count from the entrance, so it lies at 0; move the other rooms.");
        }
        return set_once(&mut room.elevation, steps, "elevation", place);
    }
    add_of_old_editions(room, item, place)
}

/// Whether it starts as `ceiling 2` or `elevation -1` do. With no number, `ceiling fan` is a tag.
fn starts_height(text: &str) -> bool {
    let (word, rest) = first_word(text);
    [CEILING, ELEVATION].iter().any(|limit| word.eq_ignore_ascii_case(limit.property))
        && rest.starts_with(|it: char| it.is_ascii_digit() || it == '+' || MINUSES.contains(&it))
}

fn height(text: &str, limit: Limit, place: Place) -> Result<i32> {
    let Limit { property, min, max } = limit;
    match text.replace(MINUSES, "-").replace("- ", "-").parse() {
        Ok(value) if (min..=max).contains(&value) => Ok(value),
        _ => place.fault(format_args!("write it as in [{property} 2], from {min} to {max}.")),
    }
}

/// No door could ask for a key whose name reads as a condition.
fn check_key_name(name: &str, place: Place) -> Result<()> {
    let (word, rest) = first_word(name);
    if name.starts_with('!') {
        return place.fault(
            "the name of a key or switch cannot begin with !. A switch starts off; put the ! on a \
             door that is open until it is flipped, as in ---|!tide|.",
        );
    }
    if word.eq_ignore_ascii_case("spend") && !rest.is_empty() {
        return place.fault(format_args!(
            "the name of a key or switch cannot begin with \"{word}\"; write [key {rest}] here, and \
             ---|spend {rest}| on its doors."
        ));
    }
    Ok(())
}

/// `add` gives a room each key once. This gives it as many as one label names, as in
/// `[key small, key small]`. A label that is written again adds none.
pub fn add_repeated_keys(room: &mut ChartRoom, items: &[(String, Place)]) {
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    for (item, place) in items {
        let (word, name) = first_word(item);
        if !word.eq_ignore_ascii_case("key") {
            continue;
        }
        let count = counts.entry(name).or_default();
        *count += 1;
        if *count > 1 && room.keys.iter().filter(|(known, _)| &**known == name).count() < *count {
            room.keys.push((name.into(), *place));
        }
    }
}

/// A new kind of detail does not go here: to the old editions `switch tide` is a tag.
pub fn add_of_old_editions(room: &mut ChartRoom, item: &str, place: Place) -> Result<()> {
    let (word, rest) = first_word(item);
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

/// A forgotten comma must not make a run, a share, a size or a key part of a tag or a key's name.
pub fn check_commas(item: &str, is_quoted: bool, place: Place) -> Result<()> {
    let (word, rest) = first_word(item);
    let is_share = item.strip_suffix('%').is_some_and(|it| it.trim().parse::<f64>().is_ok());
    let is_sound = if is_share || run.parse(item).is_ok() {
        true
    } else if starts_height(item)
        || ["key", "switch", "size"].iter().any(|it| word.eq_ignore_ascii_case(it))
    {
        // A key may be named `x1` or `key card`, so the first word of its name is free.
        !holds_a_detail(first_word(rest).1)
    } else {
        !holds_a_detail(item) && item.split('/').all(|tag| is_plain_tag(tag.trim(), is_quoted))
    };
    if is_sound {
        return Ok(());
    }
    if word.eq_ignore_ascii_case("key")
        && let Some((name, count)) = rest.rsplit_once(' ')
        && run.parse(count).is_ok()
    {
        return place.fault(format_args!(
            "\"{item}\" is not one detail; put commas between details. Write [key {name}, key {name}] \
             for two keys in one room, or [key {name}, {count}] for a run of rooms with one key."
        ));
    }
    place.fault(format_args!(
        "\"{item}\" is not one detail; put commas between details, as in [fight, x2-4, 50%, size 5-7, \
         key gold]. Put a tag such as \"2nd hall\" in quotes, or join its words with _."
    ))
}

pub fn first_word(item: &str) -> (&str, &str) {
    let (word, rest) = item.split_once([' ', ':', '=']).unwrap_or((item, ""));
    (word, rest.trim_start_matches([' ', ':', '=']))
}

fn holds_a_detail(text: &str) -> bool {
    let is_boundary = |letter: char| " ;/()".contains(letter);
    for (index, letter) in text.char_indices() {
        let starts_word = index == 0 || text[..index].ends_with(is_boundary);
        if !starts_word && !matches!(letter, '*' | '\u{d7}') {
            continue;
        }
        let mut after_run = &text[index..];
        let taken = run.take().parse_next(&mut after_run).unwrap_or_default();
        let ends_word =
            taken.ends_with(' ') || after_run.is_empty() || after_run.starts_with(is_boundary);
        if (!taken.is_empty() && ends_word)
            || size_or_key(&mut &text[index..]).is_ok()
            || starts_height(&text[index..])
        {
            return true;
        }
    }
    text.contains('%')
}

/// Quotes show that `2nd hall` or `guards; two` is meant as text. `2-4` and `9x9` never are.
fn is_plain_tag(tag: &str, is_quoted: bool) -> bool {
    let number = tag.strip_prefix('x').unwrap_or(tag);
    let starts_with_number = number.starts_with(|letter: char| letter.is_ascii_digit());
    if is_quoted {
        return !starts_with_number || tag.chars().any(|it| it.is_alphabetic() && it != 'x');
    }
    !starts_with_number && !tag.contains([';', '|'])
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
        if tag.is_empty() {
            return place.fault("put a tag on each side of the /, as in [shop/shrine].");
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

/// The start of `size 9`, `key gold` or `switch tide`.
fn size_or_key(input: &mut &str) -> winnow::Result<()> {
    let size = (Caseless("size"), take_while(0.., [' ', ':', '=']), digit1).void();
    let key = (alt((Caseless("key"), Caseless("switch"))), one_of([' ', ':', '='])).void();
    alt((size, key)).parse_next(input)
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
