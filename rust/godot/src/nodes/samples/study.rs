//! What was learnt from the samples, as the inspector reads it.

use dungeon_core::grid::{CellSet, Pos, Rect};
use dungeon_core::paint::sample::{CellShape, Conflict, Gap, MARGIN, Sample, TileId, Window};
use godot::classes::{AtlasTexture, TileSetAtlasSource};
use godot::prelude::*;

use super::art::Art;
use crate::convert::{cell, rect2i, texts};

/// Pictures are rows of text: `.` is floor, `#` rock, and `m` a mark. In a shape, `,`, `+` and `n`
/// are the same where they do not matter. In a sample, a space is blank, `x` is left out, and `o`
/// is something solid on the floor.
pub fn describe(art: &Art, gaps: &[Gap]) -> VarDictionary {
    let style = &art.style;
    let samples: Array<VarDictionary> =
        (0..style.samples.len()).map(|index| describe_sample(art, index)).collect();
    let conflicts: Array<VarDictionary> =
        style.conflicts.iter().map(|it| describe_conflict(art, it)).collect();
    let missing: Array<VarDictionary> = gaps.iter().map(|gap| describe_gap(art, gap)).collect();
    vdict! {
        "window" => rect2i(style.window.rect()),
        "frame" => rect2i(frame(art)),
        "samples" => &samples,
        "conflicts" => &conflicts,
        "missing" => &missing,
    }
}

/// The offsets that a shape's picture shows.
fn frame(art: &Art) -> Rect {
    let window = art.style.window.rect();
    if art.marks.is_empty() { window } else { window.union(Window::NEIGHBOURS.rect()) }
}

fn rows(rect: Rect, letter: impl Fn(Pos) -> char) -> PackedStringArray {
    texts(
        (rect.y..rect.bottom())
            .map(|y| (rect.x..rect.right()).map(|x| letter(Pos::new(x, y))).collect::<String>()),
    )
}

fn shape_rows(art: &Art, shape: CellShape, matters: impl Fn(Pos) -> bool) -> PackedStringArray {
    rows(frame(art), |offset| {
        let letters = if (0..art.marks.len()).any(|mark| shape.has_mark(mark, offset)) {
            ['n', 'm']
        } else if shape.has_floor(offset) {
            [',', '.']
        } else {
            ['+', '#']
        };
        letters[usize::from(matters(offset))]
    })
}

fn describe_sample(art: &Art, index: usize) -> VarDictionary {
    let Sample { guide, left_out, drawn, has_guide, .. } = &art.style.samples[index];
    let mut obstacles = CellSet::new(guide.size());
    for &(sample, cell) in art.style.obstacles() {
        if sample == index {
            obstacles.insert(cell);
        }
    }
    let letter = |at: Pos| {
        let is_floor = guide.floor.contains(at);
        if !is_floor && !drawn.contains(at) {
            ' '
        } else if left_out.contains(at) {
            'x'
        } else if obstacles.contains(at) {
            'o'
        } else if guide.marks.iter().any(|mark| mark.contains(at)) {
            'm'
        } else if is_floor {
            '.'
        } else {
            '#'
        }
    };
    vdict! { "rows" => &rows(guide.size().rect().grown(-MARGIN), letter), "has_guide" => *has_guide }
}

fn describe_conflict(art: &Art, conflict: &Conflict) -> VarDictionary {
    let picture = |number: TileId| tile_picture(art, conflict.layer, number).to_variant();
    vdict! {
        "rows" => &shape_rows(art, conflict.shape, |_| true),
        "sample" => conflict.sample as i64,
        "cell" => cell(conflict.cell),
        "layer" => art.layers[conflict.layer].name.as_str(),
        "usual" => &picture(conflict.usual),
        "odd" => &picture(conflict.odd),
    }
}

fn describe_gap(art: &Art, gap: &Gap) -> VarDictionary {
    vdict! {
        "rows" => &shape_rows(art, gap.shape, |offset| gap.depends_on(offset)),
        "cell" => cell(gap.cells[0]),
        "count" => gap.cells.len() as i64,
    }
}

fn tile_picture(art: &Art, layer: usize, number: TileId) -> Option<Gd<AtlasTexture>> {
    let tile = art.tile(number)?;
    let source = art.layers[layer].tile_set.as_ref()?.get_source(tile.source)?;
    let atlas = source.try_cast::<TileSetAtlasSource>().ok()?;
    let mut picture = AtlasTexture::new_gd();
    picture.set_atlas(&atlas.get_texture()?);
    picture.set_region(atlas.get_tile_texture_region(tile.atlas).to_rect2());
    Some(picture)
}
