//! Reads a Mermaid flowchart, statement by statement. What Mermaid accepts is read as it does, or
//! refused with the cause. What only we accept gets a warning.

use rustc_hash::FxHashSet;
use winnow::ascii::{multispace0, space0};
use winnow::combinator::{alt, not, repeat};
use winnow::prelude::*;
use winnow::token::{none_of, one_of, take_till};

use super::chart::{Chart, ChartLink, ChartRoom, Place};
use super::label::Label;
use super::reader::{DIRECTIONS, Reader, ends_statement, is_space, name};
use super::source::Source;
use super::{details, link};
use crate::error::Result;
use crate::invalid;

/// Also the limit of a level's rooms once its runs are laid out.
pub const MAX_ROOMS: usize = 200;
pub const MAX_LINKS_A_ROOM: usize = 8;
pub const MAX_CHARTS: usize = 32;
pub const MAX_BYTES: usize = 1 << 16;

const HEADINGS: [&str; 3] = ["flowchart", "graph", "flowchart-elk"];
/// Statements that only say how Mermaid draws the chart.
const STYLING: [&str; 5] = ["style", "classDef", "class", "linkStyle", "click"];
/// With `HEADINGS` and `STYLING`, the words with which Mermaid lets no name begin.
const RESERVED: [&str; 9] =
    ["subgraph", "end", "call", "href", "interpolate", "_self", "_blank", "_parent", "_top"];

pub fn charts(text: &str) -> Result<Vec<Chart>> {
    if text.len() > MAX_BYTES {
        return invalid!("flow is {} bytes long; keep it within {MAX_BYTES}.", text.len());
    }
    let source = Source::new(text);
    let mut reader = Reader::new(&source);
    let mut charts = Vec::new();
    skip_to_statement(&mut reader)?;
    while !reader.rest().is_empty() {
        if charts.len() == MAX_CHARTS {
            return reader
                .place()
                .fault(format_args!("a flow has at most {MAX_CHARTS} flowcharts."));
        }
        charts.push(ChartParser::new(&mut reader).read()?);
    }
    let Some(first) = charts.first_mut() else {
        return invalid!("flow is empty; link some rooms, as in: entrance --- hall --- boss");
    };
    first.warnings = reader.warnings();
    Ok(charts)
}

fn skip_to_statement(reader: &mut Reader) -> Result<()> {
    reader.skip_blanks()?;
    while reader.take(';').is_some() {
        reader.skip_blanks()?;
    }
    Ok(())
}

/// The first word of a statement, or nothing if a link or brackets show it to be a room's name.
fn keyword(mut statement: &str) -> &str {
    let word = name(&mut statement).unwrap_or_default();
    let rest = statement.trim_start_matches(is_space);
    let is_room = link::begins(rest) || rest.starts_with(['[', '(', '{', '&', '@', ':']);
    if is_room { "" } else { word }
}

fn is_heading(statement: &str) -> bool {
    let word = keyword(statement);
    HEADINGS.iter().any(|heading| word.eq_ignore_ascii_case(heading))
}

struct ChartParser<'r, 'a> {
    reader: &'r mut Reader<'a>,
    chart: Chart,
    /// Where each subgraph that has not ended begins.
    open_subgraphs: Vec<Place>,
    subgraph_names: FxHashSet<&'a str>,
    /// The `e1` of `a e1@--> b`.
    link_names: FxHashSet<&'a str>,
}

impl<'r, 'a> ChartParser<'r, 'a> {
    fn new(reader: &'r mut Reader<'a>) -> Self {
        Self {
            chart: Chart { place: reader.place(), ..Chart::default() },
            reader,
            open_subgraphs: Vec::new(),
            subgraph_names: FxHashSet::default(),
            link_names: FxHashSet::default(),
        }
    }

    /// Reads up to the next heading.
    fn read(mut self) -> Result<Chart> {
        // The first chart needs no heading.
        if is_heading(self.reader.rest()) {
            self.heading();
        }
        skip_to_statement(self.reader)?;
        while !self.reader.rest().is_empty() && !is_heading(self.reader.rest()) {
            if !self.skip_styling()? {
                self.chain()?;
            }
            skip_to_statement(self.reader)?;
        }
        if let Some(&place) = self.open_subgraphs.last() {
            self.reader.warn(place, "close the subgraph with a line that says end.");
        }
        // Only now, because a subgraph may come after a link to it.
        if let Some(room) =
            self.chart.rooms.iter().find(|it| self.subgraph_names.contains(&*it.name))
        {
            return room.place.fault(format_args!(
                "\"{}\" is a subgraph, which is no room; link to a room within it, or rename one of \
                 the two.",
                room.name
            ));
        }
        self.chart.drop_repeated_kept_keys();
        Ok(self.chart)
    }

    fn heading(&mut self) {
        let reader = &mut *self.reader;
        let word = reader.take(name).unwrap_or_default();
        reader.skip_spaces();
        let is_direction = |word: &str| DIRECTIONS.iter().any(|it| word.eq_ignore_ascii_case(it));
        let named = name.verify(|word: &str| is_direction(word) || word == "v" || word == "BR");
        let direction = reader.take(alt((named, one_of(['<', '>', '^']).take())));
        let has_loose_semicolon = reader.skip_spaces() && reader.rest().starts_with(';');
        let is_drawn = match direction {
            Some(direction) => {
                reader.is_at_statement_end()
                    && !has_loose_semicolon
                    && (DIRECTIONS.contains(&direction) || !is_direction(direction))
            }
            None => reader.rest().starts_with('\n'),
        };
        if !is_drawn || !HEADINGS.contains(&word) {
            reader
                .warn(self.chart.place, "write the heading as flowchart LR, on a line of its own.");
        }
    }

    /// Skips a statement that only says how Mermaid draws the chart. False if this is none.
    fn skip_styling(&mut self) -> Result<bool> {
        let place = self.reader.place();
        let statement = self.reader.rest();
        let word = keyword(statement);
        let argument = statement[word.len()..].trim_start_matches(is_space);
        if self.reader.skip_text(description).is_some() {
            return Ok(true);
        }
        if word == "direction" && DIRECTIONS.iter().any(|it| argument.starts_with(it)) {
            let after = argument[2..].trim_start_matches(|it| is_space(it) || it == ';');
            if !self.reader.is_at_line_start() || !ends_statement(after) {
                return place.fault(
                    "Mermaid skips the whole line that has a direction; put it on a line of its own.",
                );
            }
            self.reader.skip_line();
        } else if word == "end" && ends_statement(argument) && self.open_subgraphs.pop().is_some() {
            self.reader.take(name);
        } else if word == "subgraph" {
            self.open_subgraphs.push(place);
            let title = &self.skip_styling_text(word)?[word.len()..];
            if title.trim().is_empty() {
                self.reader.warn(place, "give the subgraph a name.");
            }
            let subgraph = title.split('[').next().unwrap_or_default();
            self.subgraph_names.insert(subgraph.trim().trim_matches('"'));
        } else if STYLING.contains(&word) && !ends_statement(argument) {
            self.skip_styling_text(word)?;
        } else if self.is_at_link_properties() {
            self.reader.take(name);
            Label::in_properties(self.reader)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn is_at_link_properties(&self) -> bool {
        let mut rest = self.reader.rest();
        name(&mut rest).is_ok_and(|word| self.link_names.contains(word)) && rest.starts_with("@{")
    }

    /// Returns the statement, which begins with `word`.
    fn skip_styling_text(&mut self, word: &str) -> Result<&'a str> {
        let place = self.reader.place();
        let text = self.reader.skip_text(styling_text).unwrap_or_default();
        if !self.reader.is_at_statement_end() {
            return place.fault(format_args!(
                "\"{word}\" begins a statement of Mermaid's that can hold no link. A name has no \
                 spaces; write {word}_room."
            ));
        }
        Ok(text)
    }

    /// `a & b --- c --> d`
    fn chain(&mut self) -> Result<()> {
        let mut sources = self.rooms()?;
        while self.has_another_link()? {
            self.link_name();
            let place = self.reader.place();
            let style = link::read(self.reader)?;
            self.skip_to_linked_room()?;
            let targets = self.rooms()?;
            if let Some(style) = style {
                for &from in &sources {
                    for &to in &targets {
                        add_link(
                            &mut self.chart,
                            ChartLink { from, to, style: style.clone(), place },
                        )?;
                    }
                }
            }
            sources = targets;
        }
        Ok(())
    }

    fn link_name(&mut self) {
        let place = self.reader.place();
        let is_apart = self.reader.before().ends_with(is_space);
        let Some(named) = self.reader.take((name, '@', not('{'))) else { return };
        if !is_apart {
            self.reader.warn(place, "put a space before the link's name.");
        }
        self.link_names.insert(named.trim_end_matches('@'));
        self.reader.skip_spaces();
    }

    /// As in Mermaid, a link may begin the next line.
    fn has_another_link(&mut self) -> Result<bool> {
        if !self.reader.is_at_statement_end() {
            return Ok(true);
        }
        self.reader.skip_blanks()?;
        Ok(link::begins(self.reader.rest()))
    }

    /// As in Mermaid, a link may end a line, unless it has a label after it.
    fn skip_to_linked_room(&mut self) -> Result<()> {
        let has_label = self.reader.before().ends_with('|');
        self.reader.skip_spaces();
        let place = self.reader.place();
        if !has_label {
            self.reader.skip_blanks()?;
        }
        if self.reader.is_at_statement_end() {
            return place.fault("a room's name is missing at the end of the line.");
        }
        Ok(())
    }

    /// `a & b`, and the spaces after it.
    fn rooms(&mut self) -> Result<Vec<usize>> {
        let mut rooms = Vec::new();
        loop {
            rooms.push(self.room()?);
            self.reader.skip_spaces();
            let place = self.reader.place();
            let has_space_before = self.reader.before().ends_with(is_space);
            if self.reader.take('&').is_none() {
                return Ok(rooms);
            }
            let has_space_after = self.reader.skip_spaces();
            if !has_space_before && !has_space_after {
                return place.fault("Mermaid takes a&b for one name; put spaces round the &.");
            }
            if has_space_before != has_space_after {
                self.reader.warn(place, "put spaces round the &.");
            }
        }
    }

    fn room(&mut self) -> Result<usize> {
        let place = self.reader.place();
        let Some(word) = self.reader.take(name) else {
            return self.reader.unexpected("a room's name");
        };
        if is_reserved(word, self.reader.rest()) {
            self.reader.warn(place, "the name begins with one of its keywords, so choose another.");
        }
        if ["o", "x"].contains(&word) && link::begins(self.reader.rest()) {
            self.reader.warn(place, "put a space between this name and the link.");
        }
        let room = find_or_add_room(&mut self.chart, word, place)?;
        let mut has_brackets = false;
        loop {
            let is_apart = self.reader.skip_spaces();
            let place = self.reader.place();
            let Some(label) = Label::in_brackets(self.reader, word)? else { break };
            if is_apart || has_brackets {
                self.reader.warn(place, "put one pair of brackets right after the name.");
            }
            has_brackets = true;
            self.add_details(room, &label, place)?;
        }
        let rest = self.reader.rest();
        if self.reader.before().ends_with(is_space) && rest.starts_with([':', '@']) {
            self.reader.warn(self.reader.place(), "remove the space before this.");
        }
        // A class only says how Mermaid draws the room.
        self.reader.take((":::", name));
        let place = self.reader.place();
        if let Some(label) = Label::in_properties(self.reader)? {
            self.add_details(room, &label, place)?;
        }
        Ok(room)
    }

    /// A room has the details of all its labels.
    fn add_details(&mut self, room: usize, label: &Label, place: Place) -> Result<()> {
        let room = &mut self.chart.rooms[room];
        let mut shown = ChartRoom { name: room.name.clone(), ..ChartRoom::default() };
        for (item, place) in &label.items {
            details::check_commas(item, label.is_quoted, *place)?;
            details::add(room, item, *place)?;
            details::add(&mut shown, item, *place)?;
        }
        details::add_repeated_keys(room, &label.items);
        details::add_repeated_keys(&mut shown, &label.items);
        if shown.details().len() < room.details().len() {
            self.reader
                .warn(place, "it shows only a room's last label, so put all details in one.");
        }
        Ok(())
    }
}

/// Whether Mermaid finds a keyword in the name `word`, which `rest` follows.
fn is_reserved(word: &str, rest: &str) -> bool {
    let start = word.split(|it: char| !it.is_ascii_alphanumeric() && it != '_').next();
    let start = start.unwrap_or_default();
    if ["click", "call", "href"].contains(&start) {
        return start == word && rest.starts_with(char::is_whitespace);
    }
    HEADINGS.contains(&start) || STYLING.contains(&start) || RESERVED.contains(&start)
}

/// A title or a description for screen readers.
fn description(input: &mut &str) -> winnow::Result<()> {
    let line = (alt(("accTitle", "accDescr")), space0, ':', take_till(0.., '\n')).void();
    let block = ("accDescr", multispace0, '{', take_till(0.., '}'), '}').void();
    alt((line, block)).parse_next(input)
}

/// Up to the end of the statement or a link, neither of which counts in quotes or brackets.
fn styling_text(input: &mut &str) -> winnow::Result<()> {
    let quoted = ('"', take_till(0.., '"'), '"').void();
    let title = ('[', take_till(0.., ['[', ']', '\n', '"']), ']').void();
    let other = (not(alt(("%%", "---", "-->", "-.-"))), none_of([';', '\n'])).void();
    repeat(0.., alt((quoted, title, other))).parse_next(input)
}

pub fn find_or_add_room(chart: &mut Chart, name: &str, place: Place) -> Result<usize> {
    if let Some(room) = chart.find(name) {
        return Ok(room);
    }
    if chart.rooms.len() == MAX_ROOMS {
        return place.fault(format_args!("a flowchart has at most {MAX_ROOMS} rooms."));
    }
    chart.rooms.push(ChartRoom { name: name.into(), place, ..ChartRoom::default() });
    Ok(chart.rooms.len() - 1)
}

pub fn add_link(chart: &mut Chart, link: ChartLink) -> Result<()> {
    let ChartLink { from, to, place, .. } = link;
    if from == to {
        return place.fault(format_args!("{} is linked to itself.", chart.names([from])));
    }
    if let Some(twin) = chart.links.iter().find(|other| other.repeats(&link)) {
        let rooms = chart.names([from, to]);
        let line = twin.place.line;
        return place.fault(format_args!("{rooms} are linked like this on line {line} already."));
    }
    chart.links.push(link);
    match [from, to].into_iter().find(|&room| chart.links_of(room).count() > MAX_LINKS_A_ROOM) {
        Some(room) => {
            place.fault(format_args!("{} has over {MAX_LINKS_A_ROOM} links.", chart.names([room])))
        }
        None => Ok(()),
    }
}
