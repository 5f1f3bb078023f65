//! The floor of a scene, sorted so that its height is quick to find anywhere.

use rustc_hash::FxHashMap;

use super::triangles::{Bounds, Point, Triangles, X, Y, Z};
use super::{Pos, Rect};

/// X and Z count cells, with each cell's middle at whole numbers. Heights are the scene's own.
#[derive(Clone, Debug, Default)]
pub struct Ground {
    by_cell: FxHashMap<Pos, Triangles>,
}

impl Ground {
    /// `floors` face up. What lies outside `area` is left out.
    pub fn new(floors: &Triangles, area: Rect) -> Self {
        let mut by_cell = FxHashMap::<Pos, Triangles>::default();
        for &triangle in &floors.0 {
            let Some(Bounds { min, max }) = Bounds::around(triangle) else { continue };
            let corners = [min, max].map(|it| Rect::cell(cell_of(it)).pushed_into(area));
            for cell in corners[0].union(corners[1]).cells() {
                by_cell.entry(cell).or_default().0.push(triangle);
            }
        }
        Self { by_cell }
    }

    /// The highest floor from `above` over a place to `below` under it.
    pub fn height_near(&self, place: Point, above: f32, below: f32) -> Option<f32> {
        let from = place[Y] + above;
        let triangles = self.by_cell.get(&cell_of(place))?;
        let drop = triangles.ray([place[X], from, place[Z]], [0.0, -1.0, 0.0])?;
        (drop <= above + below).then_some(from - drop)
    }
}

fn cell_of(place: Point) -> Pos {
    // The limit keeps a stray vertex from overflowing a sum.
    let [x, z] = [X, Z].map(|axis| place[axis].clamp(-1e6, 1e6).round() as i32);
    Pos::new(x, z)
}
