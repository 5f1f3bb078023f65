//! One rule's props as they are placed, and where the next would fit.

use super::rule::{PropRule, Spot};
use crate::analysis::districts::Districts;
use crate::grid::{CellSet, Direction, Pos, Rect, Size};
use crate::model::{FACINGS, Map, Movement, Piece, Props};
use crate::rng::Stream;

/// Each room's share of the corridors, without the doors, and perhaps with the room itself.
pub struct Corridors {
    shares: Vec<Vec<Pos>>,
    cells: CellSet,
}

impl Corridors {
    pub fn new(map: &Map, movement: Movement, with_rooms: bool) -> Self {
        let doors = map.doors();
        let in_doors =
            CellSet::from_cells(map.size(), doors.iter().flat_map(|it| it.cells.clone()));
        let districts = Districts::new(map, movement);
        let mut shares = vec![Vec::new(); map.rooms.len()];
        for cell in map.floor.clone().without(&in_doors).cells() {
            if let Some(room) =
                districts.room_of(cell).filter(|_| with_rooms || map.room_at(cell).is_none())
            {
                shares[room].push(cell);
            }
        }
        Self { cells: CellSet::from_cells(map.size(), shares.iter().flatten().copied()), shares }
    }
}

pub struct Batch<'a> {
    pub rule: &'a PropRule,
    pub props: Props,
    map: &'a Map,
    corridors: Option<&'a Corridors>,
    taken: &'a mut CellSet,
    too_near: Option<CellSet>,
    /// Of the room that is being filled, if the rule keeps off doors.
    doorway_cells: Vec<Pos>,
    keeps_out: bool,
}

impl<'a> Batch<'a> {
    pub fn new(
        rule: &'a PropRule,
        map: &'a Map,
        corridors: Option<&'a Corridors>,
        taken: &'a mut CellSet,
    ) -> Self {
        let props = Props {
            id: rule.id.clone(),
            solid: rule.solid,
            cells: Vec::with_capacity(16),
            is_against_walls: rule.spot == Spot::AgainstWall,
            footprint: rule.footprint,
            ..Props::default()
        };
        let too_near = (rule.min_spacing > 0).then(|| CellSet::new(map.size()));
        Self {
            rule,
            props,
            map,
            corridors,
            taken,
            too_near,
            doorway_cells: Vec::new(),
            keeps_out: false,
        }
    }

    /// Call it before filling a room. Returns whether that leaves it no cell, which is so if it
    /// `keeps_out` of the room and has no corridors.
    pub fn enter(&mut self, room: usize, keeps_out: bool) -> bool {
        self.keeps_out = keeps_out;
        if self.rule.min_door_steps > 0 {
            let is_doorway = |cell: &Pos| self.map.is_doorway(self.map.size().index(*cell));
            self.doorway_cells = self.map.room_cells(room).filter(is_doorway).collect();
        }
        keeps_out && self.corridors.is_none()
    }

    pub fn count(&self) -> i32 {
        self.props.cells.len() as i32
    }

    /// How many cells it may use for a room.
    pub fn space(&self, room: usize) -> i32 {
        self.corridors.map_or(self.map.rooms[room].area, |it| it.shares[room].len() as i32)
    }

    pub fn cells(&self, room: usize) -> Vec<Pos> {
        match self.corridors {
            Some(corridors) => corridors.shares[room].clone(),
            None => self.map.room_cells(room).collect(),
        }
    }

    /// There must be space. Within a room's bounds, `x` is drawn first.
    pub fn random_cell(&self, room: usize, rng: &mut Stream) -> Pos {
        if let Some(corridors) = self.corridors {
            return corridors.shares[room][rng.below(corridors.shares[room].len())];
        }
        let bounds = self.map.rooms[room].bounds;
        Pos::new(rng.range(bounds.x, bounds.right() - 1), rng.range(bounds.y, bounds.bottom() - 1))
    }

    /// A piece with its top left on this cell, whose cells are free and pass `is_allowed`.
    #[inline]
    pub fn fit(&self, cell: Pos, room: usize, is_allowed: impl Fn(usize) -> bool) -> Option<Piece> {
        let map = self.map;
        let size = map.size();
        let is_free = |index: usize| {
            self.corridors.map_or(map.room_at_index(index) == Some(room), |it| it.cells.get(index))
                && !self.taken.get(index)
                && (!self.keeps_out || map.room_at_index(index).is_none())
                && !self.too_near.as_ref().is_some_and(|it| it.get(index))
                && is_allowed(index)
                && (self.doorway_cells.is_empty()
                    || self.rule.keeps_off_doors(Rect::cell(size.pos(index)), &self.doorway_cells))
        };
        if !self.is_furniture() {
            let fits = is_free(size.index(cell)) && self.rule.spot.suits(map, size.index(cell));
            return fits.then_some(Piece::new(Rect::cell(cell), Direction::South));
        }
        self.turns_at(cell).find(|&piece| {
            size.interior().encloses(piece.area)
                && piece.area.cells().all(|cell| is_free(size.index(cell)))
                && self.suits_spot(piece)
        })
    }

    pub fn add(&mut self, piece: Piece) {
        self.taken.insert_rect(piece.area);
        self.props.cells.push(piece.area.origin());
        if self.is_furniture() {
            self.props.furniture.push(piece);
        }
        if let Some(too_near) = &mut self.too_near {
            let around = piece.area.grown(self.rule.min_spacing);
            too_near.insert_rect(around.intersection(self.map.size().rect()));
        }
    }

    fn is_furniture(&self) -> bool {
        self.rule.footprint != Size::new(1, 1)
    }

    /// Away from walls it stands across or along by its place, which needs no draw.
    fn turns_at(&self, cell: Pos) -> impl Iterator<Item = Piece> {
        let PropRule { footprint: Size { width, height }, turns, spot, .. } = *self.rule;
        let facings: &[Direction] = match spot {
            Spot::AgainstWall => &FACINGS,
            _ if !turns
                || width == height
                || matches!(spot, Spot::OnTheGround | Spot::UnderAWall) =>
            {
                &[Direction::South]
            }
            _ if (cell.x + cell.y) % 2 == 0 => &[Direction::South, Direction::East],
            _ => &[Direction::East, Direction::South],
        };
        facings.iter().map(move |&facing| {
            let area =
                Rect::new(0, 0, width, height).transposed_if(turns && facing.is_horizontal());
            Piece::new(area.moved(cell), facing)
        })
    }

    fn suits_spot(&self, Piece { area, facing, .. }: Piece) -> bool {
        let has_wall =
            |side: Direction| !self.map.floor.touches(area.edge(side).moved(side.offset()));
        match self.rule.spot {
            Spot::Anywhere => true,
            Spot::AgainstWall | Spot::UnderAWall => {
                has_wall(facing.opposite()) && !has_wall(facing)
            }
            Spot::InTheOpen => self.map.floor.covers(area.grown(1)),
            Spot::OnTheGround => has_wall(Direction::South),
        }
    }
}
