//! The stated range of a setting, shared by validation and the editor's sliders.

use crate::error::{Result, invalid};

#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub property: &'static str,
    pub min: i32,
    pub max: i32,
}

impl Limit {
    pub const fn new(property: &'static str, min: i32, max: i32) -> Self {
        Self { property, min, max }
    }

    #[inline]
    pub fn check(self, value: impl Into<i64>) -> Result<i32> {
        let value = value.into();
        if (i64::from(self.min)..=i64::from(self.max)).contains(&value) {
            Ok(value as i32)
        } else {
            self.refuse(value)
        }
    }

    #[cold]
    fn refuse(self, value: i64) -> Result<i32> {
        let Self { property, min, max } = self;
        invalid!("{property} is {value}; set it from {min} to {max}.")
    }

    /// Checks a least and a greatest value against their limits and against each other.
    pub fn check_pair((low, min): (Self, i32), (high, max): (Self, i32)) -> Result<()> {
        if low.check(min)? > high.check(max)? {
            let (low, high) = (low.property, high.property);
            return invalid!("{low} is {min}, above {high} ({max}); lower it or raise {high}.");
        }
        Ok(())
    }
}

/// A fraction from 0 to 1, in whole ten-thousandths: the digits that a float loses in a saved
/// file cannot change a level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Share(i32);

impl Share {
    pub const WHOLE: i32 = 10_000;

    pub const fn percent(percent: i32) -> Self {
        assert!(0 <= percent && percent <= 100);
        Self(percent * (Self::WHOLE / 100))
    }

    pub fn new(property: &str, value: f64) -> Result<Self> {
        if !(0.0..=1.0).contains(&value) {
            return invalid!("{property} is {value}; set it from 0 to 1.");
        }
        Ok(Self((value * f64::from(Self::WHOLE) + 0.5) as i32))
    }

    /// Held within 0 and 1.
    pub fn ratio(part: i32, whole: i32) -> Self {
        let whole = whole.max(1);
        Self((i64::from(part.clamp(0, whole)) * i64::from(Self::WHOLE) / i64::from(whole)) as i32)
    }

    pub const fn parts(self) -> i32 {
        self.0
    }

    pub const fn is_zero(self) -> bool {
        self.0 == 0
    }

    /// This share of `count`, rounded up.
    pub fn of(self, count: usize) -> usize {
        (count as u64 * self.0 as u64).div_ceil(Self::WHOLE as u64) as usize
    }
}

impl From<Share> for f64 {
    fn from(share: Share) -> Self {
        f64::from(share.0) / f64::from(Share::WHOLE)
    }
}

/// The floors on which a rule or a template is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloorRange {
    first: i32,
    last: i32,
}

impl Default for FloorRange {
    fn default() -> Self {
        Self { first: 0, last: i32::MAX }
    }
}

impl FloorRange {
    pub const MIN_FLOOR: Limit = Limit::new("min_floor", 0, i32::MAX);
    pub const MAX_FLOOR: Limit = Limit::new("max_floor", -1, i32::MAX);

    /// A `max_floor` of -1 is no limit.
    pub fn new(min_floor: i64, max_floor: i64) -> Result<Self> {
        let first = Self::MIN_FLOOR.check(min_floor)?;
        let last = Some(Self::MAX_FLOOR.check(max_floor)?).filter(|&it| it >= 0);
        let last = last.unwrap_or(i32::MAX);
        Limit::check_pair((Self::MIN_FLOOR, first), (Self::MAX_FLOOR, last))?;
        Ok(Self { first, last })
    }

    pub fn contains(self, floor_index: i32) -> bool {
        (self.first..=self.last).contains(&floor_index)
    }

    /// The first floor in it, and the first past it.
    pub fn edges(self) -> [i32; 2] {
        [self.first, self.last.saturating_add(1)]
    }
}
