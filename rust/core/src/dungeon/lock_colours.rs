//! A colour for each lock, which its keys and doors have in scenes and on minimaps.

use xxhash_rust::xxh3::xxh3_64;

use crate::model::Lock;

pub type Rgba = [u8; 4];

/// With the names that ask for each. The first four are those of the starter's art.
const PALETTE: [(&[&str], Rgba); 12] = [
    (&["gold", "yellow"], [255, 207, 79, 255]),
    (&["red"], [240, 72, 79, 255]),
    (&["green"], [95, 212, 90, 255]),
    (&["blue"], [79, 156, 255, 255]),
    (&["purple", "violet"], [176, 108, 245, 255]),
    (&["cyan", "teal"], [64, 230, 220, 255]),
    (&["pink"], [255, 140, 205, 255]),
    (&["orange"], [255, 140, 40, 255]),
    (&["silver", "white"], [235, 240, 250, 255]),
    (&["lime"], [200, 240, 60, 255]),
    (&["copper", "bronze", "brown"], [184, 104, 60, 255]),
    (&["iron", "grey", "gray", "black"], [128, 138, 160, 255]),
];
/// Other names begin their search among these, which are the easiest to tell apart.
const VIVID_COUNT: u64 = 8;

/// No two are the same until the palette runs out.
pub fn lock_colours(locks: &[Lock]) -> Vec<Rgba> {
    let named_place = |lock: &Lock| {
        let name = lock.name.as_deref()?;
        PALETTE.iter().position(|(names, _)| names.contains(&name))
    };
    let mut used: Vec<usize> = Vec::new();
    let mut places = vec![None; locks.len()];
    // The names of colours choose first.
    for (lock, place) in locks.iter().zip(&mut places) {
        *place = named_place(lock).filter(|it| !used.contains(it));
        used.extend(*place);
    }
    let mut colours = Vec::new();
    for (lock, place) in locks.iter().zip(places) {
        let place = place.unwrap_or_else(|| {
            // By its name, so that it mostly keeps its colour on other floors and seeds.
            let first = lock.name.as_ref().map_or(0, |it| xxh3_64(it.as_bytes()) % VIVID_COUNT);
            let vivid = (0..VIVID_COUNT).map(|step| ((first + step) % VIVID_COUNT) as usize);
            let free = vivid.chain(0..PALETTE.len()).find(|it| !used.contains(it));
            let place = free.unwrap_or(used.len() % PALETTE.len());
            used.push(place);
            place
        });
        colours.push(PALETTE[place].1);
    }
    colours
}
