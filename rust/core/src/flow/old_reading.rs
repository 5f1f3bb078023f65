//! How version 0.2 read a flow, mistakes and all, so that stored flows keep their levels. It gives
//! no messages: a text that it cannot read goes to `parse`.

use unicode_normalization::UnicodeNormalization;
use winnow::combinator::{alt, delimited, not, opt, preceded, terminated};
use winnow::error::ContextError;
use winnow::prelude::*;
use winnow::token::{one_of, take_till, take_until, take_while};

use super::chart::{Chart, ChartLink, Condition, Demand, LinkStyle, Place};
use super::label::{COMMAS, tidy};
use super::parse::{MAX_CHARTS, add_link, find_or_add_room};
use super::reader::name;
use super::{details, source};
use crate::error::Result;

const SKIPPED: &str = "style classDef class linkStyle click direction subgraph accTitle accDescr";

pub fn charts(text: &str) -> Option<Vec<Chart>> {
    let mut charts: Vec<Chart> = Vec::new();
    let mut open_subgraphs = 0;
    for (statement, place) in statements(text) {
        let mut rest = statement.as_str();
        let word = take(&mut rest, name).unwrap_or_default();
        let is_keyword = !rest.starts_with(['-', '=', '<', '[', '(', '{', '&']);
        if is_keyword && is_one_of(word, "flowchart graph") {
            charts.push(Chart { place, ..Chart::default() });
            take(&mut rest, name.verify(|word: &str| is_one_of(word, "TD TB BT LR RL")));
        } else if is_keyword && SKIPPED.split(' ').any(|it| it == word) && !rest.is_empty() {
            open_subgraphs += usize::from(word == "subgraph");
            continue;
        } else if statement == "end" && open_subgraphs > 0 {
            open_subgraphs -= 1;
            continue;
        } else {
            rest = &statement;
        }
        if charts.is_empty() {
            charts.push(Chart { place, ..Chart::default() });
        }
        if !rest.is_empty() {
            chain(charts.last_mut()?, rest, place)?;
        }
    }
    let rooms = charts.iter().flat_map(|chart| &chart.rooms);
    let has_bad_tag = rooms.flat_map(|room| room.tags.iter().flatten()).any(|tag| is_bad_tag(tag));
    if has_bad_tag || !(1..=MAX_CHARTS).contains(&charts.len()) {
        return None;
    }
    Some(charts)
}

/// The warning for a text that today's reading refuses, or reads otherwise.
pub fn misreading(old: &[Chart], today: &Result<Vec<Chart>>) -> Option<String> {
    let today = match today {
        Ok(charts) => facts(charts),
        Err(error) => return Some(format!("{error} This edition still reads it the old way.")),
    };
    let old = facts(old);
    let index = (0..old.len().max(today.len()))
        .find(|&index| old.get(index).map(|it| &it.0) != today.get(index).map(|it| &it.0))?;
    let place = old.get(index).or(today.get(index))?.1;
    let [old, today] = [&old, &today].map(|facts| facts.get(index).map_or("nothing", |it| &it.0));
    Some(place.says(format_args!(
        "this edition finds {old} where Mermaid finds {today}; use the newest edition, or plain \
         labels and one statement a line."
    )))
}

/// All that the charts say, in words and in order.
fn facts(charts: &[Chart]) -> Vec<(String, Place)> {
    let mut facts = Vec::new();
    for chart in charts {
        facts.push(("a flowchart".into(), chart.place));
        for room in &chart.rooms {
            facts.push((format!("{}[{}]", room.name, room.details().join(", ")), room.place));
            if room.elevation.is_some() || room.ceiling.is_some() {
                facts.push((format!("a height for \"{}\"", room.name), room.place));
            }
            for (name, place) in &room.switches {
                facts.push((format!("the switch \"{name}\""), *place));
            }
        }
        for link in &chart.links {
            let [from, to] = [link.from, link.to].map(|room| &chart.rooms[room].name);
            facts.push((format!("{from} {} {to}", link.style), link.place));
            for condition in link.style.conditions.iter().filter(|it| it.demand != Demand::On) {
                facts.push((format!("the condition \"{condition}\""), link.place));
            }
        }
    }
    facts
}

fn statements(text: &str) -> Vec<(String, Place)> {
    let mut statements = Vec::new();
    for line in source::chart_lines(text) {
        let code: String = line.typed.nfkc().collect();
        let mut place = Place { line: line.number, column: 1 };
        for part in code.split("%%").next().unwrap_or_default().split(';') {
            if !part.trim().is_empty() {
                statements.push((part.trim().into(), place));
            }
            place.column += part.chars().count() + 1;
        }
    }
    statements
}

fn chain(chart: &mut Chart, mut rest: &str, place: Place) -> Option<()> {
    let mut sources = rooms(chart, &mut rest, place)?;
    while !rest.is_empty() {
        let style = link(&mut rest)?;
        let targets = rooms(chart, &mut rest, place)?;
        for &from in &sources {
            for &to in &targets {
                add_link(chart, ChartLink { from, to, style: style.clone(), place }).ok()?;
            }
        }
        sources = targets;
    }
    Some(())
}

fn rooms(chart: &mut Chart, rest: &mut &str, place: Place) -> Option<Vec<usize>> {
    const CLOSING: [char; 3] = [']', ')', '}'];
    let mut rooms = Vec::new();
    while rooms.is_empty() || take(rest, '&').is_some() {
        let room = find_or_add_room(chart, take(rest, name)?, place).ok()?;
        while let Some(opening) = take(rest, take_while(1..=3, ['[', '(', '{'])) {
            let inside = terminated(take_till(0.., CLOSING), take_while(opening.len(), CLOSING));
            for item in take(rest, inside)?.split(COMMAS).map(tidy).filter(|it| !it.is_empty()) {
                details::add_of_old_editions(&mut chart.rooms[room], &item, place).ok()?;
            }
        }
        take(rest, (":::", name));
        rooms.push(room);
    }
    Some(rooms)
}

fn link(rest: &mut &str) -> Option<LinkStyle> {
    let labelled = (preceded(("--", not(one_of(['-', '>']))), take_until(1.., "--")), line);
    let (label, line) = take(rest, alt((line.map(|line| ("", line)), labelled)))?;
    let key = tidy(take(rest, delimited('|', take_till(0.., '|'), '|')).unwrap_or(label));
    let is_one_way = line.ends_with('>') && !line.starts_with('<');
    let is_secret = line.contains('.');
    let points_left = line.starts_with('<') && !line.ends_with('>');
    let kinds = [is_one_way, is_secret, !key.is_empty()];
    if points_left || kinds.iter().filter(|&&it| it).count() > 1 {
        return None;
    }
    let condition = (!key.is_empty()).then(|| Condition { name: key.into(), demand: Demand::On });
    Some(LinkStyle { is_one_way, is_secret, conditions: condition.into_iter().collect() })
}

fn line<'a>(input: &mut &'a str) -> winnow::Result<&'a str> {
    let dotted = ('-', take_while(1.., '.'), '-', opt('>')).void();
    let arrow = (take_while(2.., ['-', '=']), '>').void();
    (opt('<'), alt((dotted, arrow, take_while(3.., ['-', '=']).void()))).take().parse_next(input)
}

/// Also skips the spaces after it.
fn take<'a, T>(rest: &mut &'a str, parser: impl Parser<&'a str, T, ContextError>) -> Option<T> {
    let taken = opt(parser).parse_next(rest).ok()??;
    *rest = rest.trim_start();
    Some(taken)
}

fn is_one_of(word: &str, words: &str) -> bool {
    words.split(' ').any(|it| word.eq_ignore_ascii_case(it))
}

fn is_bad_tag(tag: &str) -> bool {
    let has_number_after = |start: &str| {
        let rest = tag.strip_prefix(start).map(str::trim_start);
        rest.is_some_and(|rest| rest.starts_with(|letter: char| letter.is_ascii_digit()))
    };
    ["", "x", "size"].into_iter().any(has_number_after)
        || tag.starts_with("key ")
        || tag.contains(['%', '[', '|'])
}
