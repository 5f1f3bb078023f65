use std::fmt;
use std::ops::{Add, Mul, Range, Sub};

use serde::{Deserialize, Serialize};

/// A cell, or an offset between cells. `y` grows downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Pos {
    pub x: i32,
    pub y: i32,
}

impl Pos {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    pub fn manhattan(self, other: Self) -> i32 {
        (self.x - other.x).abs() + (self.y - other.y).abs()
    }

    pub fn distance_squared(self, other: Self) -> i32 {
        (self.x - other.x).pow(2) + (self.y - other.y).pow(2)
    }

    /// Positive if `other` points to the right of this offset.
    pub fn cross(self, other: Self) -> i32 {
        self.x * other.y - self.y * other.x
    }

    pub fn step(self, direction: Direction) -> Self {
        self + direction.offset()
    }

    pub fn sides(self) -> [Self; 4] {
        Direction::ALL.map(|direction| self.step(direction))
    }

    /// A key that sorts cells by squares of the map, so that work in this order stays in the cache.
    pub fn tiled_order(self) -> (i32, i32) {
        (self.y >> 6, self.x >> 6)
    }
}

impl Add for Pos {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Pos {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<i32> for Pos {
    type Output = Self;

    fn mul(self, factor: i32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl fmt::Display for Pos {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "({}, {})", self.x, self.y)
    }
}

/// In clockwise order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Direction {
    East,
    South,
    West,
    North,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::East, Self::South, Self::West, Self::North];

    pub const fn offset(self) -> Pos {
        [Pos::new(1, 0), Pos::new(0, 1), Pos::new(-1, 0), Pos::new(0, -1)][self as usize]
    }

    /// Turned clockwise.
    pub const fn turned(self, quarter_turns: u8) -> Self {
        Self::ALL[(self as usize + quarter_turns as usize) % 4]
    }

    pub const fn opposite(self) -> Self {
        self.turned(2)
    }

    /// Whether a step, straight or diagonal, goes against this direction.
    pub const fn opposes(self, step: Pos) -> bool {
        self.offset().x * step.x + self.offset().y * step.y < 0
    }

    /// How far `to` lies beyond `from` in this direction.
    pub const fn distance(self, from: Pos, to: Pos) -> i32 {
        self.offset().x * (to.x - from.x) + self.offset().y * (to.y - from.y)
    }

    pub const fn is_horizontal(self) -> bool {
        matches!(self, Self::East | Self::West)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    pub const fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self { x, y, width, height }
    }

    /// The square whose [`Rect::center`] is `center`.
    pub const fn square(center: Pos, side: i32) -> Self {
        Self::new(center.x - side / 2, center.y - side / 2, side, side)
    }

    pub const fn cell(cell: Pos) -> Self {
        Self::square(cell, 1)
    }

    /// The least rectangle that holds all the cells.
    pub fn around(cells: impl IntoIterator<Item = Pos>) -> Option<Self> {
        cells.into_iter().map(Self::cell).reduce(Self::union)
    }

    pub const fn origin(self) -> Pos {
        Pos::new(self.x, self.y)
    }

    pub const fn size(self) -> Size {
        Size::new(self.width, self.height)
    }

    /// The first column past the rectangle.
    pub const fn right(self) -> i32 {
        self.x + self.width
    }

    /// The first row past the rectangle.
    pub const fn bottom(self) -> i32 {
        self.y + self.height
    }

    pub const fn center(self) -> Pos {
        Pos::new(self.x + self.width / 2, self.y + self.height / 2)
    }

    /// How many cells `door` lies aside from the middle of the wall that it passes with this
    /// `heading`. A wall with no exact middle has two places that count as one.
    pub fn off_middle(self, door: Self, heading: Direction) -> i32 {
        let [wall, door] = [self, door].map(|it| it.transposed_if(heading.is_horizontal()));
        (2 * (door.x - wall.x) + door.width - wall.width).abs() / 2
    }

    pub const fn area(self) -> i32 {
        self.width * self.height
    }

    pub const fn is_empty(self) -> bool {
        self.width <= 0 || self.height <= 0
    }

    pub const fn grown(self, by: i32) -> Self {
        Self::new(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)
    }

    /// By the width on the left and the right, and by the height above and below.
    pub const fn padded(self, by: Size) -> Self {
        Self::new(
            self.x - by.width,
            self.y - by.height,
            self.width + 2 * by.width,
            self.height + 2 * by.height,
        )
    }

    pub const fn moved(self, by: Pos) -> Self {
        Self::new(self.x + by.x, self.y + by.y, self.width, self.height)
    }

    /// Moved as little as possible to lie within `outer`, which must be large enough.
    pub fn pushed_into(self, outer: Self) -> Self {
        Self {
            x: self.x.min(outer.right() - self.width).max(outer.x),
            y: self.y.min(outer.bottom() - self.height).max(outer.y),
            ..self
        }
    }

    /// Mirrored in the main diagonal, so that one piece of code serves both axes.
    pub const fn transposed_if(self, transpose: bool) -> Self {
        if transpose { Self::new(self.y, self.x, self.height, self.width) } else { self }
    }

    pub fn contains(self, cell: Pos) -> bool {
        (self.x..self.right()).contains(&cell.x) && (self.y..self.bottom()).contains(&cell.y)
    }

    pub fn encloses(self, other: Self) -> bool {
        self.union(other) == self
    }

    pub fn overlaps(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    /// Where the rectangles lie apart, the result's width or height is minus the gap.
    pub fn intersection(self, other: Self) -> Self {
        let x = self.x.max(other.x);
        let y = self.y.max(other.y);
        Self::new(x, y, self.right().min(other.right()) - x, self.bottom().min(other.bottom()) - y)
    }

    pub fn is_one_cell(self) -> bool {
        self.width == 1 && self.height == 1
    }

    /// The columns and rows that lie between two rectangles.
    pub fn gap_to(self, other: Self) -> i32 {
        let common = self.intersection(other);
        -common.width.min(0) - common.height.min(0)
    }

    pub fn union(self, other: Self) -> Self {
        let x = self.x.min(other.x);
        let y = self.y.min(other.y);
        Self::new(x, y, self.right().max(other.right()) - x, self.bottom().max(other.bottom()) - y)
    }

    /// The outermost row or column on one side.
    pub const fn edge(self, side: Direction) -> Self {
        match side {
            Direction::East => Self { x: self.right() - 1, width: 1, ..self },
            Direction::South => Self { y: self.bottom() - 1, height: 1, ..self },
            Direction::West => Self { width: 1, ..self },
            Direction::North => Self { height: 1, ..self },
        }
    }

    /// Row by row.
    pub fn cells(self) -> impl Iterator<Item = Pos> + Clone {
        (self.y..self.bottom())
            .flat_map(move |y| (self.x..self.right()).map(move |x| Pos::new(x, y)))
    }
}

/// The size of a map. A cell's index is `y * width + x`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    pub width: i32,
    pub height: i32,
}

impl Size {
    pub const fn new(width: i32, height: i32) -> Self {
        Self { width, height }
    }

    pub const fn cell_count(self) -> usize {
        self.width as usize * self.height as usize
    }

    pub fn longer_side(self) -> i32 {
        self.width.max(self.height)
    }

    /// Its side in a direction.
    pub const fn along(self, direction: Direction) -> i32 {
        if direction.is_horizontal() { self.width } else { self.height }
    }

    /// The index distance between a cell and the one below it.
    pub const fn stride(self) -> usize {
        self.width as usize
    }

    pub const fn rect(self) -> Rect {
        Rect::new(0, 0, self.width, self.height)
    }

    /// Where floor may be: all but the outermost ring.
    pub const fn interior(self) -> Rect {
        self.rect().grown(-1)
    }

    pub const fn contains(self, cell: Pos) -> bool {
        (cell.x as u32) < self.width as u32 && (cell.y as u32) < self.height as u32
    }

    pub const fn index(self, cell: Pos) -> usize {
        (cell.y * self.width + cell.x) as usize
    }

    pub const fn pos(self, index: usize) -> Pos {
        // Division is faster in 32 bits.
        let index = index as u32;
        let width = self.width as u32;
        Pos::new((index % width) as i32, (index / width) as i32)
    }

    /// The indices of each of a rectangle's rows, clipped to the map.
    #[inline]
    pub fn rows(self, rect: Rect) -> impl Iterator<Item = Range<usize>> + Clone {
        let rect = rect.intersection(self.rect());
        let height = if rect.is_empty() { 0 } else { rect.height };
        (rect.y..rect.y + height).map(move |y| {
            let start = self.index(Pos::new(rect.x, y));
            start..start + rect.width as usize
        })
    }

    /// The indices beside an interior cell, clockwise from the east.
    pub const fn sides(self, index: usize) -> [usize; 4] {
        [index + 1, index + self.stride(), index - 1, index - self.stride()]
    }

    /// The indices diagonal to an interior cell. Corner `n` lies between sides `n` and `n + 1`.
    pub const fn corners(self, index: usize) -> [usize; 4] {
        let below = index + self.stride();
        let above = index - self.stride();
        [below + 1, below - 1, above - 1, above + 1]
    }

    pub const fn sides_and_corners(self, index: usize) -> [usize; 8] {
        let [a, b, c, d] = self.sides(index);
        let [e, f, g, h] = self.corners(index);
        [a, b, c, d, e, f, g, h]
    }
}
