//! A level's saved record.

use dungeon_core::layout::{Layout, Prefab};
use dungeon_core::passes::features::FeatureRule;
use dungeon_core::passes::props::{Placement, PropRule};
use dungeon_core::passes::room_rules::RoomRule;
use dungeon_core::record::{decode, encode};
use dungeon_core::{Dungeon, Recipe};

use crate::recipes::*;

fn rich() -> Recipe {
    Recipe {
        lock_count: 2,
        floor_count: 2,
        room_rules: vec![RoomRule::default()],
        features: vec![FeatureRule::default()],
        props: vec![PropRule::default()],
        ..sized(Layout::Prefab(Prefab::default()), 64, 44)
    }
}

fn answers(level: &Dungeon) -> String {
    let tags: Vec<_> = (0..level.map.rooms.len()).map(|room| level.room_tags(room)).collect();
    format!("{:?} {:?} {tags:?} {:?}", **level, level.report, level.doors())
}

#[test]
fn floors_come_back_as_they_were() {
    let broken = Recipe { props: crates(Placement::Anywhere), ..Recipe::default() };
    let floors = [floor(&rich(), 3, 0), floor(&rich(), 3, 1), level(&broken, 214)];
    let read = decode(&encode(&floors.each_ref())).unwrap();
    assert_eq!(Vec::from_iter(read.iter().map(answers)), floors.each_ref().map(answers));
    assert!(!read[2].is_playable());
    assert!(encode(&[&floors[0]]).len() < 12_000);
}

#[test]
fn a_damaged_or_newer_record_says_so() {
    let record = encode(&[&level(&Recipe::default(), 214)]);
    let message = |bytes: &[u8]| decode(bytes).map(|floors| floors.len()).unwrap_err().to_string();
    for length in 0..record.len() {
        assert!(message(&record[..length]).contains("damaged"), "cut at {length}");
    }
    for index in 1..record.len() {
        let mut changed = record.clone();
        changed[index] ^= 0x10;
        // A few bits of a stream are padding.
        match decode(&changed) {
            Ok(floors) => assert_eq!(encode(&[&floors[0]]), record),
            Err(error) => assert!(error.to_string().contains("damaged")),
        }
    }
    assert!(message(&[&[2], &record[1..]].concat()).contains("has version 2"));
}
