//! Users' own passes.

use dungeon_core::grid::{Pos, Rect};
use dungeon_core::layout::{Bsp, Layout};
use dungeon_core::passes::features::FeatureRule;
use dungeon_core::passes::user::{PassDraft, UserPass};
use dungeon_core::rng::Stream;
use dungeon_core::{Recipe, Result, generate};

use crate::explorer::from_the_side;
use crate::properties::config;
use crate::recipes::*;
use crate::solver::assert_finishable;

fn pass(script: impl Fn(&mut PassDraft) -> Result<()> + Send + Sync + 'static) -> UserPass {
    UserPass::new(move |mut draft| script(&mut draft).map(|()| draft))
}

/// It digs, fills, floods and adds rooms, in specks, lines and blocks, without looking.
pub fn reckless_pass(features: &'static [&'static str]) -> UserPass {
    pass(move |draft| {
        let (mut rng, map) = (Stream::new(draft.stream), draft.map().size().rect());
        for _ in 0..rng.range(1, 30) {
            let (x, y) = (rng.range(0, map.width - 1), rng.range(0, map.height - 1));
            let [width, height] = [(); 2].map(|()| [1, 1, 3, 6, 14][rng.below(5)]);
            let area = Rect::new(x, y, width, height).intersection(map);
            let deed = rng.below(3 + features.len());
            if deed == 2 && area.width.min(area.height) >= 3 {
                draft.add_room(area)?;
            }
            for cell in area.cells() {
                match deed {
                    0 => draft.dig(cell),
                    1 => draft.fill(cell),
                    2 => continue,
                    _ => draft.set_feature(cell, features[deed - 3]),
                }?;
            }
        }
        Ok(())
    })
}

fn with_pass(pass: UserPass) -> Recipe {
    Recipe { passes: vec![pass], lock_count: 1, ..sized(Layout::Bsp(Bsp::default()), 48, 36) }
}

#[test]
fn a_side_view_has_a_way_out_after_a_reckless_pass() {
    let recipe = Recipe { passes: vec![reckless_pass(&[])], ..side_view() };
    let cases = config(100).cases;
    let levels: Vec<_> = (0..cases).flat_map(|seed| generate(&recipe, seed.into())).collect();
    assert!(levels.len() as u32 * 10 >= cases * 9, "{} of {cases}", levels.len());
    for level in levels {
        let explored = from_the_side(&level);
        assert!(explored.reached.contains(&level.roles.boss_cell), "{}", level.to_ascii());
        assert!(explored.stuck.is_empty(), "{}", level.to_ascii());
    }
}

#[test]
fn a_level_that_is_filled_or_dug_out_whole_can_be_finished() {
    let everywhere = |deed: fn(&mut PassDraft, Pos) -> Result<bool>| {
        with_pass(pass(move |draft| {
            draft.map().size().rect().cells().try_for_each(|cell| deed(draft, cell).map(drop))
        }))
    };
    for seed in 0..10 {
        assert_finishable(&level(&everywhere(PassDraft::fill), seed));
        assert_finishable(&level(&everywhere(PassDraft::dig), seed));
    }
}

#[test]
fn its_rooms_tags_features_and_markers_reach_the_level() {
    let mut recipe = with_pass(pass(|draft| {
        let places = draft.map().size().interior().cells().map(|it| Rect::new(it.x, it.y, 3, 3));
        let is_rock = |area: &Rect| !draft.map().floor.touches(area.grown(1));
        let inside = draft.map().size().interior().grown(-1);
        let area = places.filter(|&it| inside.encloses(it)).find(is_rock).unwrap();
        let room = draft.add_room(area)?.unwrap();
        assert_eq!(draft.add_room(area)?, None);
        draft.tag_room(room as i64, " den ")?;
        assert!(draft.set_marker(area.center(), "bones")?);
        assert!(draft.set_feature(area.origin(), "moss")?);
        assert!(!draft.set_marker(Pos::new(0, 0), "bones")? && !draft.dig(Pos::new(0, 0))?);
        Ok(())
    }));
    let unlaid = FeatureRule { min_count: 0, max_count: 0, ..FeatureRule::default() };
    recipe.features = vec![FeatureRule { id: "moss".into(), blocks: false, ..unlaid }];
    for seed in 0..20 {
        let level = level(&recipe, seed);
        assert_finishable(&level);
        // Its bounds may have grown by the niche of a door.
        let den =
            Rect::square(level.map.rooms[level.rooms_tagged("den").next().unwrap()].anchor, 3);
        assert_eq!(Vec::from_iter(level.map.marker_cells("bones")), [den.center()]);
        assert_eq!(level.map.feature_cells("moss"), [den.origin()]);
    }
}

#[test]
fn a_wrong_argument_is_named() {
    let far = Pos::new(i32::MAX, -1);
    for (pass, wanted) in [
        (pass(move |draft| draft.dig(far).map(drop)), "outside the map of 48 by 36"),
        (pass(|draft| draft.add_room(Rect::new(2, 2, i32::MAX, 3)).map(drop)), "outside the map"),
        (pass(|draft| draft.add_room(Rect::new(2, 2, 0, 3)).map(drop)), "area is 0 by 3"),
        (pass(|draft| draft.tag_room(-1, "den")), "room is -1"),
        (pass(|draft| draft.tag_room(0, "boss")), "tag is \"boss\""),
        (pass(|draft| draft.set_feature(Pos::new(2, 2), "tar").map(drop)), "id is \"tar\""),
    ] {
        let error = error(with_pass(pass));
        assert!(error.contains(wanted), "{error}");
    }
}
