//! Writes a chart in the syntax that `parse` reads.

use std::fmt::{self, Display, Write};

use super::chart::{Chart, ChartRoom, Condition, Demand, LinkStyle};
use super::parse;
use crate::model::tags::Tag;

impl Chart {
    /// One link a line. A room has its details where it is first named.
    pub fn to_text(&self) -> String {
        let mut text = String::from("flowchart LR\n");
        let mut is_named = vec![false; self.rooms.len()];
        for link in &self.links {
            let [from, to] = [link.from, link.to].map(|index| {
                let room = &self.rooms[index];
                let is_known = std::mem::replace(&mut is_named[index], true);
                let details = if is_known { Vec::new() } else { writable_details(room) };
                if details.is_empty() {
                    return room.name.to_string();
                }
                format!("{}[{}]", room.name, label(&details))
            });
            writeln!(text, "{from} {} {to}", link.style).expect("a string takes any text");
        }
        text
    }
}

/// Without the tags that a label cannot hold, such as the name of a run that is called `x2`.
fn writable_details(room: &ChartRoom) -> Vec<String> {
    let mut details = room.details();
    // The tags come first.
    for (index, options) in room.tags.iter().enumerate().rev() {
        if !is_read_back(&details[index], options) {
            details.remove(index);
        }
    }
    details
}

fn is_read_back(item: &str, options: &[Tag]) -> bool {
    let is_a_word = item.bytes().all(|it| it.is_ascii_lowercase() || it == b'_');
    if is_a_word && !["key", "size"].contains(&item) {
        return true;
    }
    let charts = parse::charts(&format!("a[{}]", label(&[item.into()]))).unwrap_or_default();
    let room = charts.first().and_then(|chart| chart.rooms.first());
    room.is_some_and(|room| room.tags == [options])
}

/// In quotes, unless it is plain words.
fn label(items: &[String]) -> String {
    let text = items.join(", ");
    let is_plain = text.chars().all(|it| it.is_alphanumeric() || " ,_-/%!".contains(it));
    let has_number = items.iter().any(|item| {
        let tag = item.trim_start_matches('x');
        tag.starts_with(|it: char| it.is_ascii_digit()) && tag.contains(char::is_alphabetic)
    });
    if is_plain && !has_number && !text.starts_with(['/', '-']) {
        text
    } else if text.starts_with('`') {
        // Right after the quote it would begin Markdown.
        format!("\" {text}\"")
    } else {
        format!("\"{text}\"")
    }
}

impl Display for LinkStyle {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match (self.is_secret, self.is_one_way) {
            (false, false) => "---",
            (false, true) => "-->",
            (true, false) => "-.-",
            (true, true) => "-.->",
        })?;
        if self.conditions.is_empty() {
            return Ok(());
        }
        let items: Vec<String> = self.conditions.iter().map(Condition::to_string).collect();
        write!(out, "|{}|", label(&items))
    }
}

impl Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let prefix = match self.demand {
            Demand::On => "",
            Demand::Off => "!",
            Demand::Spend => "spend ",
        };
        write!(out, "{prefix}{}", self.name)
    }
}
