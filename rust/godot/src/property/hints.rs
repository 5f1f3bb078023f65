//! How the inspector shows a property.

use std::fmt::{self, Display, Formatter};

use dungeon_core::Result;
use dungeon_core::limits::Limit;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

/// A setting with named values. The constants of its class are the indices of `options`.
pub struct Choice<T: 'static> {
    pub property: &'static str,
    pub options: &'static [(&'static str, T)],
}

impl<T: Copy + PartialEq> Choice<T> {
    pub fn labels(&self) -> String {
        self.to_string()
    }

    pub fn index(&self, value: T) -> i64 {
        self.options.iter().take_while(|(_, option)| *option != value).count() as i64
    }

    pub fn check(&self, index: i64) -> Result<T> {
        let index = Limit::new(self.property, 0, self.options.len() as i32 - 1).check(index)?;
        Ok(self.options[index as usize].1)
    }
}

impl<T> Display for Choice<T> {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let labels: Vec<_> = self.options.iter().map(|(label, _)| *label).collect();
        formatter.write_str(&labels.join(","))
    }
}

/// A slider from 0 to 1.
pub struct ShareSlider;
pub const SHARE: ShareSlider = ShareSlider;

impl Display for ShareSlider {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        formatter.write_str("0,1,0.01")
    }
}

pub struct Slider {
    pub limit: Limit,
    usual_max: i32,
}

/// A slider over the usual values; larger ones can be typed.
pub fn slider(limit: Limit, usual_max: i32) -> Slider {
    Slider { limit, usual_max }
}

impl Display for Slider {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let Self { limit, usual_max } = *self;
        let beyond = if usual_max < limit.max { ",or_greater" } else { "" };
        write!(formatter, "{},{},1{beyond}", limit.min, usual_max.min(limit.max))
    }
}

/// Hides these properties from the inspector. They are still saved.
pub fn hide_if(hidden: bool, property: &mut PropertyInfo, names: &[&str]) {
    if hidden && names.contains(&property.property_name.to_string().as_str()) {
        property.usage = PropertyUsageFlags::STORAGE;
    }
}
