//! Reads the link syntax of a Mermaid flowchart.

use winnow::combinator::{alt, delimited, not, opt, repeat, terminated};
use winnow::prelude::*;
use winnow::token::{one_of, take_till, take_until, take_while};

use super::chart::{Chart, ChartLink, ChartRoom, LinkStyle, Place};
use super::details;
use super::source::Statement;
use crate::error::Result;
use crate::invalid;

/// Also the limit of a level's rooms once its runs are laid out.
pub const MAX_ROOMS: usize = 200;
pub const MAX_LINKS_A_ROOM: usize = 8;
const MAX_CHARTS: usize = 32;

/// Statements that only say how Mermaid draws the chart.
const STYLING: [&str; 9] = [
    "style",
    "classDef",
    "class",
    "linkStyle",
    "click",
    "direction",
    "subgraph",
    "accTitle",
    "accDescr",
];

pub fn charts(statements: &[Statement]) -> Result<Vec<Chart>> {
    let mut charts: Vec<Chart> = Vec::new();
    // `end` may be a room's name, unless a subgraph is open.
    let mut subgraphs = 0;
    for statement in statements {
        let mut rest = statement.text.trim_start();
        let place = statement.place_of(rest);
        let word = name(&mut rest).unwrap_or_default();
        // A room may have any of these names, and is then followed by a link or its brackets.
        let is_keyword = !rest.trim_start().starts_with(['-', '=', '<', '[', '(', '{', '&']);
        if is_keyword && ["flowchart", "graph"].iter().any(|it| word.eq_ignore_ascii_case(it)) {
            if charts.len() == MAX_CHARTS {
                return place.fault(format_args!("a flow has at most {MAX_CHARTS} flowcharts."));
            }
            charts.push(Chart { place, ..Chart::default() });
            rest = after_direction(rest);
        } else if is_keyword && STYLING.contains(&word) && !rest.is_empty() {
            subgraphs += usize::from(word == "subgraph");
            continue;
        } else if word == "end" && rest.is_empty() && subgraphs > 0 {
            subgraphs -= 1;
            continue;
        } else {
            rest = statement.text.trim_start();
        }
        // The first chart needs no heading.
        if charts.is_empty() {
            charts.push(Chart { place, ..Chart::default() });
        }
        if !rest.is_empty()
            && let Some(chart) = charts.last_mut()
        {
            StatementParser { statement, rest, chart }.read()?;
        }
    }
    if charts.is_empty() {
        return invalid!("flow is empty; link some rooms, as in: entrance --- hall --- boss");
    }
    Ok(charts)
}

fn after_direction(text: &str) -> &str {
    let mut rest = text.trim_start();
    let word = name(&mut rest).unwrap_or_default();
    let is_direction =
        ["TD", "TB", "BT", "LR", "RL"].iter().any(|it| word.eq_ignore_ascii_case(it));
    if is_direction { rest.trim_start() } else { text.trim_start() }
}

struct StatementParser<'a> {
    statement: &'a Statement,
    rest: &'a str,
    chart: &'a mut Chart,
}

impl<'a> StatementParser<'a> {
    /// `a & b --- c --> d`
    fn read(mut self) -> Result<()> {
        let mut sources = self.rooms()?;
        while !self.rest.is_empty() {
            let place = self.place();
            let style = self.link()?;
            let targets = self.rooms()?;
            for &from in &sources {
                for &to in &targets {
                    self.add_link(ChartLink { from, to, style: style.clone(), place })?;
                }
            }
            sources = targets;
        }
        Ok(())
    }

    fn place(&self) -> Place {
        self.statement.place_of(self.rest)
    }

    /// Also skips the spaces after it.
    fn take<T>(
        &mut self,
        parser: impl Parser<&'a str, T, winnow::error::ContextError>,
    ) -> Option<T> {
        let taken = opt(parser).parse_next(&mut self.rest).ok()??;
        self.rest = self.rest.trim_start();
        Some(taken)
    }

    fn rooms(&mut self) -> Result<Vec<usize>> {
        let mut rooms = vec![self.room()?];
        while self.take('&').is_some() {
            rooms.push(self.room()?);
        }
        Ok(rooms)
    }

    fn room(&mut self) -> Result<usize> {
        let place = self.place();
        let Some(word) = self.take(name) else { return self.unexpected("a room's name") };
        let room = self.chart.find(word).unwrap_or_else(|| {
            self.chart.rooms.push(ChartRoom { name: word.into(), place, ..ChartRoom::default() });
            self.chart.rooms.len() - 1
        });
        if room >= MAX_ROOMS {
            return place.fault(format_args!("a flowchart has at most {MAX_ROOMS} rooms."));
        }
        // Mermaid has a shape for each kind and number of brackets.
        let opened = self.place();
        while let Some(opening) = self.take(take_while(1..=3, ['[', '(', '{'])) {
            let start = self.place();
            let count = opening.len();
            let inside =
                terminated(take_till(0.., [']', ')', '}']), take_while(count, [']', ')', '}']));
            let Some(text) = self.take(inside) else {
                return opened.fault(format_args!("the brackets after \"{word}\" are not closed."));
            };
            details::add(&mut self.chart.rooms[room], text, start)?;
        }
        // A class only says how Mermaid draws the room.
        self.take((":::", name));
        Ok(room)
    }

    fn link(&mut self) -> Result<LinkStyle> {
        let place = self.place();
        // A key may stand within the line, as in `-- gold ---`, or after it, as in `---|gold|`.
        let labelled =
            (delimited(("--", not(one_of(['-', '>']))), take_until(1.., "--"), ()), line);
        let Some((label, line)) = self.take(alt((line.map(|it| ("", it)), labelled))) else {
            return self.unexpected("a link (---, -->, -.- or ---|key|)");
        };
        let label = match self.take(delimited('|', take_till(0.., '|'), '|')) {
            Some(label) => label,
            None if self.rest.starts_with('|') => {
                return self.place().fault("this key's name has no closing |.");
            }
            None => label,
        };
        let key = details::name_from(label);
        let is_secret = line.contains('.');
        let is_one_way = line.ends_with('>') && !line.starts_with('<');
        if line.starts_with('<') && !line.ends_with('>') {
            return place.fault("arrows point to the right; swap the rooms and write -->.");
        }
        match (is_one_way, is_secret, key.is_empty()) {
            (false, false, true) => Ok(LinkStyle::Open),
            (true, false, true) => Ok(LinkStyle::OneWay),
            (false, true, true) => Ok(LinkStyle::Secret),
            (false, false, false) => Ok(LinkStyle::Locked(key.into())),
            _ => place.fault(
                "a way is only one of locked (---|key|), one-way (-->) and secret (-.-); choose, or put \
                 a room between two ways.",
            ),
        }
    }

    fn add_link(&mut self, link: ChartLink) -> Result<()> {
        let chart = &mut *self.chart;
        let ChartLink { from, to, place, .. } = link;
        if from == to {
            return place.fault(format_args!("{} is linked to itself.", chart.names([from])));
        }
        if let Some(twin) = chart.links.iter().find(|other| other.repeats(&link)) {
            let rooms = chart.names([from, to]);
            let line = twin.place.line;
            return place
                .fault(format_args!("{rooms} are linked like this on line {line} already."));
        }
        chart.links.push(link);
        match [from, to].into_iter().find(|&room| chart.links_of(room).count() > MAX_LINKS_A_ROOM) {
            Some(room) => place
                .fault(format_args!("{} has over {MAX_LINKS_A_ROOM} links.", chart.names([room]))),
            None => Ok(()),
        }
    }

    fn unexpected<T>(&self, wanted: &str) -> Result<T> {
        let Some(found) = self.rest.chars().next() else {
            return self.place().fault(format_args!("{wanted} is missing at the end of the line."));
        };
        let advice = if is_dash(found) {
            " Type three plain hyphens; a word processor has joined them."
        } else if is_letter(found) {
            " A name has no spaces; write great_hall."
        } else {
            ""
        };
        self.place().fault(format_args!("expected {wanted}, but found {found:?}.{advice}"))
    }
}

fn is_dash(letter: char) -> bool {
    matches!(letter, '\u{2010}'..='\u{2015}' | '\u{2190}'..='\u{21ff}' | '\u{2212}' | '\u{27f5}'..='\u{27ff}')
}

/// Of any script, with its marks.
fn is_letter(letter: char) -> bool {
    let is_other_script = !letter.is_ascii() && !letter.is_whitespace() && !letter.is_control();
    letter.is_ascii_alphanumeric() || letter == '_' || (is_other_script && !is_dash(letter))
}

fn name<'a>(input: &mut &'a str) -> winnow::Result<&'a str> {
    let word = || take_while(1.., is_letter);
    (word(), repeat::<_, _, (), _, _>(0.., ('-', word()))).take().parse_next(input)
}

/// Mermaid lets a line be as long and as thick as one likes.
fn line<'a>(input: &mut &'a str) -> winnow::Result<&'a str> {
    let dotted = ('-', take_while(1.., '.'), '-', opt('>')).void();
    let arrow = (take_while(2.., ['-', '=']), '>').void();
    (opt('<'), alt((dotted, arrow, take_while(3.., ['-', '=']).void()))).take().parse_next(input)
}
