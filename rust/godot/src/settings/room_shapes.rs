//! The `room_shapes` flags that several layouts have.

use dungeon_core::layout::RoomShapes;

use super::conversion::Flags;

/// The labels are in the order of the core's bits.
pub const SHAPES: Flags =
    Flags { limit: RoomShapes::LIMIT, labels: "Rectangle,Cross,L,T,Round,Pillared,Blob" };

/// Layouts share no base class, so each gets the constants.
macro_rules! shape_constants {
    ($($class:ident),*) => {$(
        #[godot_api(secondary)]
        impl $class {
            /// A plain rectangle.
            #[constant]
            const SHAPE_RECTANGLE: i32 = 1;
            /// A notch in each corner.
            #[constant]
            const SHAPE_CROSS: i32 = 2;
            /// A notch in one corner.
            #[constant]
            const SHAPE_L: i32 = 4;
            /// Notches in two neighbouring corners.
            #[constant]
            const SHAPE_T: i32 = 8;
            /// An ellipse.
            #[constant]
            const SHAPE_ROUND: i32 = 16;
            /// A hall with two rows of pillars.
            #[constant]
            const SHAPE_PILLARED: i32 = 32;
            /// A small cave.
            #[constant]
            const SHAPE_BLOB: i32 = 64;
            /// Every shape above.
            #[constant]
            const SHAPE_ALL: i32 = 127;
        }
    )*};
}
pub(super) use shape_constants;
