//! The minimap's own small pictures, and which of them marks what.

use std::collections::HashMap;

use dungeon_core::dungeon::Landmark;
use dungeon_core::model::{KeyKind, tags};
use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture, Texture2D};
use godot::prelude::*;

use crate::convert::color;
use crate::result::Level;

/// Seven rows of seven pixels, with the lowest bit on the right. It gets a black outline.
type Glyph = [u8; 7];
const SIDE: i32 = 9;

const KEY: Glyph = [0x1c, 0x14, 0x1c, 0x08, 0x0c, 0x08, 0x0e];
const SMALL_KEY: Glyph = [0x00, 0x1c, 0x1c, 0x08, 0x0c, 0x0c, 0x00];
const LEVER: Glyph = [0x03, 0x03, 0x04, 0x08, 0x08, 0x3e, 0x7f];
const PADLOCK: Glyph = [0x1c, 0x22, 0x22, 0x7f, 0x77, 0x77, 0x7f];
const ROUND_LOCK: Glyph = [0x00, 0x1c, 0x3e, 0x36, 0x36, 0x1c, 0x00];
const BARS: Glyph = [0x7f, 0x55, 0x55, 0x55, 0x55, 0x55, 0x7f];
const SKULL: Glyph = [0x3e, 0x7f, 0x49, 0x49, 0x77, 0x3e, 0x2a];
const CHEST: Glyph = [0x00, 0x3e, 0x7f, 0x08, 0x77, 0x7f, 0x7f];
const COIN: Glyph = [0x1c, 0x3e, 0x77, 0x77, 0x77, 0x3e, 0x1c];
const STAR: Glyph = [0x08, 0x08, 0x1c, 0x7f, 0x1c, 0x08, 0x08];

/// The tags that have an icon unless the user gives another.
const ROOMS: [(&str, Glyph); 5] =
    [("boss", SKULL), ("treasure", CHEST), ("treasury", CHEST), ("shop", COIN), ("shrine", STAR)];

pub type RoomIcons = Dictionary<StringName, Option<Gd<Texture2D>>>;

#[derive(Default)]
pub struct Icons(HashMap<Glyph, Option<Gd<Texture2D>>>);

impl Icons {
    /// With the color that it is drawn in. None for a room that has no icon.
    pub fn of(
        &mut self,
        landmark: Landmark,
        level: &Level,
        room_icons: &RoomIcons,
    ) -> Option<(Gd<Texture2D>, Color)> {
        let (lock, [kept, spent, switch]) = match landmark {
            Landmark::Room(room) => {
                return Some((self.of_room(room, level, room_icons)?, Color::WHITE));
            }
            Landmark::Lock { lock, .. } => (lock, [PADLOCK, ROUND_LOCK, BARS]),
            Landmark::Key { lock } => (lock, [KEY, SMALL_KEY, LEVER]),
        };
        let glyph = match level.locks[lock].kind {
            KeyKind::Kept => kept,
            KeyKind::Spent => spent,
            KeyKind::Switch => switch,
        };
        Some((self.texture(glyph)?, color(level.lock_colour(lock))))
    }

    fn of_room(&mut self, room: usize, level: &Level, own: &RoomIcons) -> Option<Gd<Texture2D>> {
        let has_tag = |tag: &str| level.room_tags(room).iter().any(|it| **it == *tag);
        for (tag, icon) in own.iter_shared() {
            if has_tag(&tags::tidy(&tag.to_string())) {
                return icon;
            }
        }
        let (_, glyph) = ROOMS.into_iter().find(|(tag, _)| has_tag(tag))?;
        self.texture(glyph)
    }

    fn texture(&mut self, glyph: Glyph) -> Option<Gd<Texture2D>> {
        self.0.entry(glyph).or_insert_with(|| draw(glyph)).clone()
    }
}

fn draw(glyph: Glyph) -> Option<Gd<Texture2D>> {
    let is_set = |x: i32, y: i32| {
        (1..=7).contains(&x) && (1..=7).contains(&y) && glyph[y as usize - 1] >> (7 - x) & 1 == 1
    };
    let mut image = Image::create_empty(SIDE, SIDE, false, Format::RGBA8)?;
    for y in 0..SIDE {
        for x in 0..SIDE {
            if is_set(x, y) {
                image.set_pixel(x, y, Color::WHITE);
            } else if (-1..=1).any(|dy| (-1..=1).any(|dx| is_set(x + dx, y + dy))) {
                image.set_pixel(x, y, Color::BLACK);
            }
        }
    }
    Some(ImageTexture::create_from_image(&image)?.upcast())
}
