//! The rooms that the prefab and slot layouts use when they are given none.
//!
//! Each file is a list of rooms with a blank line between them. A room's first line is its name,
//! weight and role. A digit is a door cell where corridors are at least that wide, else wall.

use super::Template;
use crate::model::Role;

pub fn prefab_templates(corridor_width: i32) -> Vec<Template> {
    read(include_str!("prefab_rooms.txt"), corridor_width, 7)
}

/// They are never turned, since they are also seen from the side.
pub fn slot_templates(corridor_width: i32) -> Vec<Template> {
    read(include_str!("slot_rooms.txt"), corridor_width, 0)
}

fn read(file: &str, corridor_width: i32, rotations: i32) -> Vec<Template> {
    let door_or_wall = |letter: char| match letter.to_digit(10) {
        Some(width) if width as i32 <= corridor_width => '+',
        Some(_) => '#',
        None => letter,
    };
    let legend = [("c", "chest"), ("e", "enemy"), ("t", "torch")];
    let template = |room: &str| {
        let (heading, pattern) = room.split_once('\n')?;
        let [name, weight, role] = heading.split(", ").collect::<Vec<_>>().try_into().ok()?;
        let (role, max_count) = match role {
            "entrance" => (Role::Entrance, 1),
            "boss" => (Role::Boss, 1),
            "treasure" => (Role::Treasure, -1),
            _ => (Role::Any, -1),
        };
        Some(Template {
            name: name.into(),
            pattern: pattern.chars().map(door_or_wall).collect(),
            legend: legend.map(|(symbol, id)| (symbol.into(), id.into())).into(),
            weight: weight.parse().ok()?,
            max_count,
            role,
            rotations,
            allow_mirror: true,
            ..Template::default()
        })
    };
    file.split("\n\n").map(|room| template(room).expect("a bundled room has a heading")).collect()
}
