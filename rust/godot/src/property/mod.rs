//! Inspector properties that report their changes and take their input loosely.

mod coerce;
mod guarded;
mod hints;
pub mod in_place;
mod inspected;
mod relay;

pub use coerce::{Assign, List, ResourceSlot, Table, Target, describe, items};
pub use guarded::Guarded;
pub use hints::{Choice, SHARE, ShareSlider, Slider, hide_if, slider};
pub use inspected::{Altered, Changes};
pub(crate) use inspected::{inspected, or_default};
pub use relay::Relay;
