//! The stated range of a setting, shared by validation and the editor's sliders.

use crate::error::{Result, invalid};

#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub property: &'static str,
    pub least: i32,
    pub most: i32,
}

impl Limit {
    pub const fn new(property: &'static str, least: i32, most: i32) -> Self {
        Self { property, least, most }
    }

    #[inline]
    pub fn check(self, value: impl Into<i64>) -> Result<i32> {
        let value = value.into();
        if (i64::from(self.least)..=i64::from(self.most)).contains(&value) {
            Ok(value as i32)
        } else {
            self.refuse(value)
        }
    }

    #[cold]
    fn refuse(self, value: i64) -> Result<i32> {
        let Self { property, least, most } = self;
        invalid!("{property} is {value}; set it from {least} to {most}.")
    }

    /// Checks a least and a greatest value against their limits and against each other.
    pub fn check_pair((low, least): (Self, i32), (high, most): (Self, i32)) -> Result<()> {
        if low.check(least)? > high.check(most)? {
            let (low, high) = (low.property, high.property);
            return invalid!("{low} is {least}, above {high} ({most}); lower it or raise {high}.");
        }
        Ok(())
    }
}

/// A fraction from 0 to 1, in whole ten-thousandths: the digits that a float loses in a saved
/// file cannot change a level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
