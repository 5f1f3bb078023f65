//! What painters get from the core.

use std::collections::HashMap;

use dungeon_core::grid::{CellSet, Pos, Size};
use dungeon_core::paint::autotile::Autotiler;
use dungeon_core::paint::terrain::{MatchMode, Terrain, TerrainTile};
use dungeon_core::paint::wall_piece::WallPiece;
use dungeon_core::paint::{Kind, navigation, neighbour_mask};
use dungeon_core::rng::Stream;

use crate::recipes::*;

const AROUND: [(i32, i32); 8] =
    [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

#[test]
fn masks_run_clockwise_from_the_east_and_stop_at_the_edge() {
    let (size, mut rng) = (Size::new(9, 15), Stream::new(1));
    let cells = CellSet::from_cells(size, size.rect().cells().filter(|_| rng.coin()));
    for cell in size.rect().cells() {
        let bits = AROUND
            .iter()
            .zip(0..)
            .map(|(&(x, y), bit)| u8::from(cells.contains(cell + Pos::new(x, y))) << bit);
        assert_eq!(neighbour_mask(&cells, cell), bits.sum());
    }
}

#[test]
fn the_match_modes_have_47_16_and_16_shapes() {
    let count = |mode: MatchMode| {
        (0..=255).map(|mask| mode.shape(mask)).collect::<std::collections::HashSet<_>>().len()
    };
    assert_eq!(
        [MatchMode::CornersAndSides, MatchMode::Corners, MatchMode::Sides].map(count),
        [47, 16, 16]
    );
}

#[test]
fn variants_follow_their_probabilities() {
    let tile = |(tile, probability)| TerrainTile { tile, bits: [0; 8], probability };
    let tiles = [(0, 1.0), (1, 0.25), (2, 0.0)].map(tile);
    let (size, terrain) =
        (Size::new(100, 100), Terrain::new(0, MatchMode::CornersAndSides, &tiles));
    let mut tiler = Autotiler::new(terrain.unwrap(), size, &[Kind::Room; 10_000], [0; Kind::COUNT]);
    let mut counts = [0_i32; 3];
    size.rect().cells().for_each(|cell| counts[tiler.pick(7, cell)] += 1);
    assert!((counts[1] - 2000).abs() < 150 && counts[2] == 0, "{counts:?}");
}

#[test]
fn missing_shapes_are_named_by_their_bits() {
    let bits = [[0; 8], [0, -1, -1, -1, -1, -1, -1, -1]];
    let tiles = bits.map(|bits| TerrainTile { tile: (), bits, probability: 1.0 });
    let terrain = Terrain::new(0, MatchMode::CornersAndSides, &tiles).unwrap();
    let kinds = b"..#..###".map(|letter| if letter == b'.' { Kind::Room } else { Kind::Wall });
    let edges = Kind::ALL.map(|kind| if kind == Kind::Room { 0 } else { -1 });
    let mut tiler = Autotiler::new(terrain, Size::new(4, 2), &kinds, edges);
    tiler.pick(7, Pos::new(0, 0));
    tiler.pick(7, Pos::new(3, 0));
    assert_eq!(tiler.missing_shapes(), ["(no neighbours)", "(right, bottom)"]);
}

#[test]
fn wall_pieces_turn_to_the_floor() {
    assert_eq!(WallPiece::facing(0b0000_1110), (WallPiece::Straight, 0));
    assert_eq!(WallPiece::facing(0b0001_0000), (WallPiece::Straight, 1));
    assert_eq!(WallPiece::facing(0b1000_0000), (WallPiece::InnerCorner, 3));
    assert_eq!(WallPiece::facing(0b0111_0000), (WallPiece::OuterCorner, 2));
    assert_eq!(WallPiece::facing(0b0101_0100), (WallPiece::End, 1));
    assert_eq!(WallPiece::facing(0b0001_0001), (WallPiece::Thin, 1));
    assert_eq!(WallPiece::facing(255).0, WallPiece::Pillar);
    assert_eq!(WallPiece::facing(0b0010_0010).0, WallPiece::Block);
}

#[test]
fn a_navigation_mesh_is_one_piece_of_few_polygons_over_open_cells_only() {
    for (name, layout) in families() {
        let level = level(
            &dungeon_core::Recipe { props: vec![Default::default()], ..sized(layout, 60, 40) },
            2,
        );
        let open = level.map.walkable();
        let mesh = navigation::mesh(&open, 0.25, &Default::default());
        assert!(mesh.polygons.len() * 2 < open.len(), "{name}");

        let mut owners = HashMap::new();
        let mut pieces = petgraph::unionfind::UnionFind::<usize>::new(mesh.polygons.len());
        let mut covered = CellSet::new(open.size());
        for (index, polygon) in mesh.polygons.iter().enumerate() {
            for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
                owners.insert((from, to), index);
                pieces.union(index, *owners.get(&(to, from)).unwrap_or(&index));
            }
            let cells = polygon
                .iter()
                .map(|&vertex| mesh.vertices[vertex as usize])
                .map(|[x, y]| Pos::new(x as i32, y as i32));
            covered.insert_rect(dungeon_core::grid::Rect::around(cells).unwrap());
        }
        assert_eq!(covered, open, "{name}");
        assert!((0..mesh.polygons.len()).all(|polygon| pieces.equiv(0, polygon)), "{name}");
    }
}
