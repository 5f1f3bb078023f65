//! The cells that a prefab layout's rooms have taken, with a journal by which they are given back.

use crate::grid::{CellSet, Direction, Pos, Rect, Size};
use crate::model::Shape;

/// The side of the squares by which rooms are looked up.
const TILE: i32 = 32;

/// One word of each of the three sets, as it was.
struct SavedWords {
    index: usize,
    words: [u64; 3],
}

pub struct Ground {
    floor: CellSet,
    walls: CellSet,
    /// Where no new floor may go: floor, walls and doors.
    taken: CellSet,
    journal: Vec<SavedWords>,
    /// The ways from outside doors to the map's edge, each with its room.
    lanes: Vec<(usize, Rect)>,
    /// Where no room may lie, nor a passage or its walls.
    pub blocked: Vec<Rect>,
    /// For each tile, the last room whose top left lies in it.
    last_in_tile: Vec<Option<usize>>,
    /// For each room, its tile and the room before it there.
    tiles: Vec<(usize, Option<usize>)>,
}

impl Ground {
    pub fn new(size: Size, blocked: &[Rect]) -> Self {
        let blank = CellSet::new(size);
        Self {
            floor: blank.clone(),
            walls: blank.clone(),
            taken: blank,
            journal: Vec::new(),
            lanes: Vec::new(),
            blocked: blocked.to_vec(),
            last_in_tile: vec![None; tile_grid(size).cell_count()],
            tiles: Vec::new(),
        }
    }

    pub fn size(&self) -> Size {
        self.floor.size()
    }

    pub fn add_room(&mut self, shape: &Shape, origin: Pos) {
        let extent = shape.extent.moved(origin);
        self.save(extent);
        for cell in floor_and_passages(shape) {
            self.floor.insert(cell + origin);
            self.taken.insert(cell + origin);
        }
        for &cell in &shape.walls {
            self.walls.insert(cell + origin);
            self.taken.insert(cell + origin);
        }
        for door in &shape.doors {
            self.taken.insert_rect(door.cells.moved(origin));
        }
        let room = self.tiles.len();
        self.lanes.extend(shape.outside_doors().map(|door| (room, door.moved(origin).lane())));
        let tile = tile_grid(self.size()).index(tile_of(extent.origin()));
        self.tiles.push((tile, self.last_in_tile[tile].replace(room)));
    }

    pub fn add_passage(&mut self, passage: Rect) {
        self.save(passage.grown(1));
        self.floor.insert_rect(passage);
        self.taken.insert_rect(passage.grown(1));
    }

    /// It must not be undone.
    pub fn reserve(&mut self, area: Rect) {
        self.taken.insert_rect(area);
    }

    fn save(&mut self, area: Rect) {
        for row in self.size().rows(area) {
            for index in row.start / 64..=(row.end - 1) / 64 {
                let words = [&self.floor, &self.walls, &self.taken].map(|set| set.words()[index]);
                self.journal.push(SavedWords { index, words });
            }
        }
    }

    pub fn undo_point(&self) -> usize {
        self.journal.len()
    }

    /// So many rooms stood at that point.
    pub fn undo(&mut self, point: usize, rooms: usize) {
        for SavedWords { index, words } in self.journal.drain(point..).rev() {
            self.floor.words_mut()[index] = words[0];
            self.walls.words_mut()[index] = words[1];
            self.taken.words_mut()[index] = words[2];
        }
        for (tile, before) in self.tiles.drain(rooms..).rev() {
            self.last_in_tile[tile] = before;
        }
        self.lanes.retain(|&(room, _)| room < rooms);
    }

    pub fn has_floor(&self, area: Rect) -> bool {
        self.floor.touches(area)
    }

    pub fn is_free(&self, area: Rect) -> bool {
        self.size().interior().encloses(area)
            && !self.taken.touches(area)
            && !self.is_kept_free(area)
    }

    fn is_kept_free(&self, area: Rect) -> bool {
        let lanes = self.lanes.iter().map(|(_, lane)| lane);
        lanes.chain(&self.blocked).any(|lane| lane.overlaps(area))
    }

    /// Whether a passage can run here, out of a door with this facing.
    pub fn is_clear(&self, passage: Rect, facing: Direction) -> bool {
        self.size().interior().encloses(passage)
            && !self.walls.touches(passage)
            && !self.floor.touches(with_sides(passage, facing))
            && !self.is_kept_free(passage.grown(1))
    }

    /// Walls may be shared, but no floor may meet a wall, and no other door may open by chance.
    pub fn has_space_for(
        &self,
        shape: &Shape,
        origin: Pos,
        passage: Rect,
        facing: Direction,
    ) -> bool {
        let extent = shape.extent.moved(origin);
        let sides = with_sides(passage, facing);
        self.size().rect().encloses(extent)
            && !self.is_kept_free(extent)
            && floor_and_passages(shape)
                .all(|cell| !self.taken.contains(cell + origin) && !sides.contains(cell + origin))
            && shape.walls.iter().all(|&cell| {
                !self.floor.contains(cell + origin) && !passage.contains(cell + origin)
            })
            && shape.doors.iter().all(|door| !self.floor.touches(door.cells.moved(origin)))
            && shape.outside_doors().all(|door| {
                let lane = door.moved(origin).lane();
                !self.taken.touches(lane) && !lane.overlaps(passage.grown(1))
            })
    }

    /// At least those that overlap an area, if none has a longer side than this.
    pub fn rooms_near(&self, area: Rect, longest_side: i32) -> impl Iterator<Item = usize> {
        let grid = tile_grid(self.size());
        let first = tile_of(area.origin() - Pos::new(longest_side, longest_side));
        let last = tile_of(Pos::new(area.right(), area.bottom()));
        let tiles = Rect::cell(first).union(Rect::cell(last)).intersection(grid.rect()).cells();
        tiles.flat_map(move |tile| {
            std::iter::successors(self.last_in_tile[grid.index(tile)], |&room| self.tiles[room].1)
        })
    }
}

fn tile_grid(size: Size) -> Size {
    Size::new(size.width / TILE + 1, size.height / TILE + 1)
}

fn tile_of(cell: Pos) -> Pos {
    Pos::new(cell.x / TILE, cell.y / TILE)
}

/// A door's way through a thick wall must stay as clear as the floor, and so must a scene's pits.
fn floor_and_passages(shape: &Shape) -> impl Iterator<Item = Pos> {
    let passages = shape.door_passages.iter().map(|passage| passage.cell);
    shape.floor.iter().chain(&shape.inner_walls).copied().chain(passages)
}

/// A passage with the walls along it.
fn with_sides(passage: Rect, facing: Direction) -> Rect {
    let sideways = facing.turned(1).offset();
    passage.moved(sideways).union(passage.moved(sideways * -1))
}
