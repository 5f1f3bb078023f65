//! Settings that nobody would choose: each value is its least, its greatest, or anything between.

use std::sync::Arc;

use dungeon_core::Recipe;
use dungeon_core::analysis::room_filter::Where;
use dungeon_core::connect::Connection::*;
use dungeon_core::flow::Flow;
use dungeon_core::grid::Size;
use dungeon_core::layout::*;
use dungeon_core::limits::Share;
use dungeon_core::model::{Edition, Movement, Moves};
use dungeon_core::passes::features::{FeatureRule, Form};
use dungeon_core::passes::props::{Placement, PropRule, Spot};
use dungeon_core::passes::room_rules::{RoomDoor, RoomRule};
use dungeon_core::rng::Stream;
use dungeon_core::template::prefab_templates;

const FLOWS: [&str; 3] = [
    "entrance --- boss",
    "entrance --- a[x1-9] --- hub --- b[key k] --> entrance; hub ---|k| boss; hub -.- c[50%]",
    "entrance --- a --- b --- c --- entrance; a --- d --- c; b --- d[size 1-3] --- boss",
];

pub struct Wild(pub Stream);

impl Wild {
    /// The usual value half of the time, or few recipes would be valid.
    pub fn number(&mut self, usual: i32, min: i32, max: i32) -> i32 {
        let near = self.0.range(min, max.min(min + 8));
        [usual, usual, usual, usual, min, max, near, self.0.range(min, max)][self.0.below(8)]
    }

    fn share(&mut self, usual: i32) -> Share {
        Share::percent(self.number(usual, 0, 100))
    }

    pub fn pick<T: Copy, const N: usize>(&mut self, items: [T; N]) -> T {
        items[self.0.below(N)]
    }

    fn layout(&mut self, size: Size) -> Layout {
        let room_min = self.number(3, 1, 12);
        let room_max = room_min + self.number(4, 0, size.width.min(size.height) / 2);
        let (room_shapes, padding) = (RoomShapes(self.number(1, 1, 127)), self.number(1, 1, 64));
        let (max_rooms, template_share) = (self.number(20, 1, 100_000), self.share(30));
        let templates = if self.0.below(3) == 0 { prefab_templates(1) } else { Vec::new() };
        let (chamber_size, max_corridor_length) = (self.number(12, 6, 256), self.number(4, 0, 32));
        let [a, b, c, d] = [50; 4].map(|usual| self.share(usual));
        match self.0.below(10) {
            0 => Layout::Scatter(Scatter {
                max_rooms,
                room_min,
                room_max,
                room_shapes,
                padding: padding - 1,
                attempts: self.number(0, 0, 1_000_000),
                random_elbow: self.0.coin(),
                connection: self.pick([Chain, ShuffledChain, SpanningTree, Nearest]),
                templates,
                template_share,
            }),
            1 => Layout::Bsp(Bsp {
                room_min,
                room_max,
                room_shapes,
                padding,
                templates,
                template_share,
            }),
            2 => Layout::Cave(Cave {
                fill_share: a,
                smoothing_steps: self.number(4, 0, 64),
                birth_count: self.number(5, 1, 9),
                survival_count: self.number(4, 0, 9),
                min_pocket_size: self.number(12, 1, 100_000),
                chamber_size,
            }),
            3 => Layout::Maze(Maze {
                room_min,
                room_max,
                room_share: a,
                winding: b,
                extra_door_share: c,
                dead_end_removal: d,
                shorten_corridors: self.0.coin(),
            }),
            4 => Layout::Spread(Spread {
                room_min,
                room_max,
                room_shapes,
                padding,
                room_share: a,
                main_room_share: b,
                extra_link_share: c,
            }),
            5 => Layout::Prefab(Prefab { templates, max_rooms, max_corridor_length, winding: a }),
            6 => {
                let columns = self.number(1, 1, (size.width / 11).max(1));
                let rows = self.number(1, 1, (size.height / 9).max(1));
                Layout::Slots(Slots { columns, rows, drop_chance: a, ..Slots::default() })
            }
            7 => Layout::Accretion(Accretion {
                room_min,
                room_max,
                room_shapes,
                hallway_share: a,
                min_loop_steps: self.number(20, 0, 1000),
            }),
            8 => Layout::Flow(FlowLayout {
                templates,
                room_min,
                room_max,
                room_shapes,
                max_corridor_length: self.number(-1, -1, 256),
                ..FlowLayout::new(Arc::new(Flow::new(self.pick(FLOWS)).expect("it is valid")))
            }),
            _ => {
                let is_floor = |cell| size.interior().contains(cell) && self.0.chance(a);
                let grid = size.rect().cells().map(is_floor).map(i32::from).collect();
                Layout::Given(Given { grid, chamber_size, ..Given::default() })
            }
        }
    }

    pub fn prop(&mut self, index: i32) -> PropRule {
        PropRule {
            id: format!("prop {index}"),
            max_per_room: self.number(2, 0, 1000),
            solid: self.0.coin(),
            placement: self.pick([Placement::Safe, Placement::Safe, Placement::Anywhere]),
            spot: self.pick([
                Spot::Anywhere,
                Spot::AgainstWall,
                Spot::InTheOpen,
                Spot::OnTheGround,
            ]),
            min_per_level: self.number(0, 0, 1000) * self.0.range(0, 1),
            in_corridors: self.0.coin(),
            min_spacing: self.number(0, 0, 64),
            footprint: Size::new(self.number(1, 1, 8), self.number(1, 1, 8)),
            ..PropRule::default()
        }
    }

    fn feature(&mut self, index: i32) -> FeatureRule {
        let count = self.number(1, 0, 10_000);
        FeatureRule {
            id: format!("feature {index}"),
            form: self.pick([Form::Lake, Form::River, Form::Patch]),
            min_count: count,
            max_count: count,
            size: self.number(8, 3, 128),
            blocks: self.0.coin(),
            ..FeatureRule::default()
        }
    }

    fn room_rule(&mut self, index: i32) -> RoomRule {
        RoomRule {
            tag: format!("tag {index}"),
            min_count: self.0.range(0, 1),
            max_count: self.number(1, 1, 1000),
            place: self.pick([Where::Any, Where::DeadEnd, Where::Side, Where::BeforeBoss]),
            spread: self.number(0, 0, 100),
            door: self.pick([RoomDoor::Open, RoomDoor::Open, RoomDoor::Secret, RoomDoor::Locked]),
            ..RoomRule::default()
        }
    }

    /// Some are refused.
    pub fn recipe(&mut self, size: Size) -> Recipe {
        let corridor_width = self.number(1, 1, 4);
        let [props, features, rules] = [(); 3].map(|()| self.pick([0, 0, 1, 2]));
        Recipe {
            edition: Edition(self.0.range(1, Edition::NEWEST.0)),
            width: size.width,
            height: size.height,
            layout: self.layout(size),
            repair_islands: self.0.below(4) > 0,
            loop_fraction: self.share(0),
            corridor_width,
            wall_thickness: Size::new(self.number(1, 1, 6), self.number(1, 1, 6)),
            movement: Movement {
                moves: [Moves::Platformer, Moves::FourWay, Moves::EightWay]
                    [self.0.below(21).div_ceil(10)],
                cut_corners: self.0.coin(),
                clearance: self.number(1, 1, corridor_width),
                ..Movement::default()
            },
            max_retries: 2,
            lock_count: self.number(0, 0, 64) / self.pick([1, 8]),
            shortcut_count: self.number(0, 0, 16) / self.pick([1, 8]),
            props: (0..props).map(|index| self.prop(index)).collect(),
            features: (0..features).map(|index| self.feature(index)).collect(),
            room_rules: (0..rules).map(|index| self.room_rule(index)).collect(),
            floor_count: self.pick([1, 1, 3]),
            stair_length: self.number(0, 0, 16),
            ..Recipe::default()
        }
    }
}
