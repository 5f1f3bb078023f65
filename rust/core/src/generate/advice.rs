//! What to change when a requirement stays unmet. A remedy is offered only if these settings have
//! its property, and that can still be moved the right way.

use super::plan::Plan;
use super::recipe::Recipe;
use crate::analysis::room_filter::Where;
use crate::error::{SocketFault, Unmet};
use crate::grid::{Pos, Size};
use crate::layout::{Cave, FlowLayout, Layout, MAX_ROOMS, Prefab, ROOM_MAX, Slots};
use crate::limits::Share;
use crate::model::{GateWalls, Level, Movement};
use crate::passes::props::{PropRule, Spot};
use crate::passes::room_rules::{RoomDoor, RoomRule};
use crate::report::{Cause, Problem};
use crate::template::{RoomPin, Template};

/// Nobody is told to make rooms smaller than this, which some layouts would refuse.
const SMALL_ROOM: i32 = 3;

/// One sentence. `level` is the last attempt, as far as it got.
pub fn advice(unmet: &Unmet, plan: &Plan, level: &Level) -> String {
    let mut advisor = Advisor { plan, recipe: &plan.recipe, level, remedies: Vec::new() };
    advisor.advise(unmet);
    let mut remedies = advisor.remedies;
    let last = remedies.pop().unwrap_or_else(|| "try another seed".into());
    let list =
        if remedies.is_empty() { last } else { format!("{}, or {last}", remedies.join(", ")) };
    format!("{}{}.", list[..1].to_uppercase(), &list[1..])
}

struct Advisor<'a> {
    plan: &'a Plan,
    recipe: &'a Recipe,
    level: &'a Level,
    remedies: Vec<String>,
}

impl Advisor<'_> {
    fn offer(&mut self, remedy: &str) {
        if !self.remedies.iter().any(|known| known == remedy) {
            self.remedies.push(remedy.into());
        }
    }

    fn offer_if(&mut self, is_possible: bool, remedy: &str) {
        if is_possible {
            self.offer(remedy);
        }
    }

    fn advise(&mut self, unmet: &Unmet) {
        let recipe = self.recipe;
        self.advise_on(unmet);
        let builds_gates = match unmet {
            Unmet::RoomRule { index, .. } => recipe.room_rules[*index].door != RoomDoor::Open,
            Unmet::Locks { .. } | Unmet::Shortcuts { .. } => true,
            Unmet::FlowRoom { .. } | Unmet::Mission { .. } => true,
            _ => false,
        };
        if builds_gates && recipe.gate_walls != GateWalls::ALL {
            self.more_doors();
            self.offer("tick both gate_walls");
        }
    }

    fn advise_on(&mut self, unmet: &Unmet) {
        let recipe = self.recipe;
        match unmet {
            Unmet::Rooms { wanted, .. } => {
                self.offer_if(*wanted > Recipe::MIN_ROOMS.min, "lower it");
                self.more_rooms();
                self.smaller_rooms();
            }
            Unmet::Loops { .. } => {
                self.offer("lower it");
                if recipe.layout.flow().is_some() {
                    return self.offer("make the rooms on the loops of layout.flow less rare");
                }
                self.more_rooms();
                self.longer_corridors();
                self.more_doors();
                self.offer_if(recipe.lock_count > 0, "lower lock_count");
            }
            Unmet::BossSteps { .. }
            | Unmet::Locks { .. }
            | Unmet::Shortcuts { .. }
            | Unmet::Lair => {
                self.offer_if(*unmet != Unmet::Lair, "lower it");
                self.more_rooms();
                self.offer_if(!recipe.loop_fraction.is_zero(), "lower loop_fraction");
            }
            Unmet::Template { index, .. } => self.place_for_template(*index),
            Unmet::Pin { .. } => {
                self.offer("leave more space before its doors");
                self.offer("give it more doors");
                self.longer_corridors();
                self.more_rooms();
            }
            Unmet::NoGround => {
                self.larger_map();
                self.smaller_rooms();
            }
            Unmet::Socket { fault, .. } => self.ease_socket(*fault),
            Unmet::NoTemplateFits { .. } => {
                self.offer("add one with ROLE_ANY, a weight above 0 and doors that line up there");
            }
            Unmet::TreasureAtAnEnd => {
                self.offer("have more rooms that are no treasure");
                let has_templates = !recipe.layout.templates().is_empty();
                self.offer_if(has_templates, "add templates with ROLE_ENTRANCE and ROLE_BOSS");
            }
            Unmet::Stairs => {
                self.larger_map();
                self.smaller_rooms();
                self.offer_if(recipe.stair_length > 0, "lower stair_length");
            }
            Unmet::BossOnStairs => self.larger_rooms(),
            Unmet::Flight { .. } => {
                self.offer("lower it");
                self.larger_rooms();
            }
            Unmet::NoRowToStairs { .. } => {
                self.longer_corridors();
                self.more_rooms();
                self.more_doors();
            }
            Unmet::Floor { fill_share } => {
                self.offer_if(*fill_share > 0.0, "lower it");
                self.more_open_cave();
            }
            Unmet::FlowRoom { .. } => {
                self.larger_map();
                self.smaller_rooms();
                self.longer_corridors();
                self.more_doors();
                self.offer("give that room fewer links");
            }
            Unmet::Mission { .. } => {
                self.offer("lower it");
                self.larger_map();
                self.smaller_rooms();
                self.longer_corridors();
            }
            Unmet::FlowKey { .. } => self.offer("enlarge that room, or move the key to another"),
            Unmet::WallThickness => {
                self.offer("lower it");
                self.larger_map();
                self.longer_corridors();
            }
            Unmet::RoomRule { index, .. } => {
                self.offer("lower it");
                self.ease_room_rule(&recipe.room_rules[*index]);
                if recipe.room_rules[*index].elevation != 0 {
                    self.offer("set its elevation nearer to 0");
                    self.space_for_stairs();
                }
                self.more_rooms();
            }
            Unmet::Props { index, .. } => {
                self.offer("lower it");
                self.ease_prop_rule(&recipe.props[*index]);
            }
            Unmet::Elevation { .. } => {
                self.offer("ask for a height nearer to 0");
                self.space_for_stairs();
            }
            Unmet::Relief => {
                self.offer("lower the weight of those templates");
                self.space_for_stairs();
            }
            Unmet::Spoilt(_) => self.offer("have them fill or block less"),
            Unmet::Overridden { unmet, .. } => self.advise(unmet),
            Unmet::Unplayable(problem) => self.mend(problem),
        }
    }

    fn larger_map(&mut self) {
        let Recipe { width, height, layout, .. } = self.recipe;
        let has_own_size = layout.capabilities().has_own_size;
        let can_grow = *width < Recipe::WIDTH.max || *height < Recipe::HEIGHT.max;
        self.offer_if(can_grow && !has_own_size, "enlarge the map");
        self.offer_if(!self.recipe.keep_out.is_empty(), "shrink keep_out");
        self.offer_if(!self.recipe.pins.is_empty(), "move the pins");
    }

    fn more_rooms(&mut self) {
        let count = self.level.map.rooms.len() as i32;
        let max_rooms = match &self.recipe.layout {
            Layout::Scatter(layout) => layout.max_rooms,
            Layout::Prefab(layout) => layout.max_rooms,
            Layout::Given(_) => return self.offer("draw more rooms in layout.grid"),
            Layout::Flow(it) if it.flow.mission().is_some() => {
                return self.offer("raise layout.room_count");
            }
            Layout::Flow(_) => return self.offer("add rooms to layout.flow"),
            Layout::Slots(Slots { columns, rows, .. }) => {
                self.offer_if(*columns < Slots::COLUMNS.max, "raise layout.columns");
                return self.offer_if(*rows < Slots::ROWS.max, "raise layout.rows");
            }
            _ => return self.larger_map(),
        };
        // An attempt that failed within the layout has no rooms yet, so the limit may be the cause.
        let may_be_the_limit = count == 0 || count >= max_rooms;
        self.offer_if(may_be_the_limit && max_rooms < MAX_ROOMS.max, "raise layout.max_rooms");
        self.larger_map();
    }

    /// Its `room_min` and `room_max`, if it has them.
    fn room_sides(&self) -> Option<(i32, i32)> {
        match &self.recipe.layout {
            Layout::Scatter(it) => Some((it.room_min, it.room_max)),
            Layout::Bsp(it) => Some((it.room_min, it.room_max)),
            Layout::Maze(it) => Some((it.room_min, it.room_max)),
            Layout::Spread(it) => Some((it.room_min, it.room_max)),
            Layout::Flow(it) => Some((it.room_min, it.room_max)),
            Layout::Accretion(it) => Some((it.room_min, it.room_max)),
            Layout::Cave(_) | Layout::Given(_) | Layout::Prefab(_) | Layout::Slots(_) => None,
        }
    }

    fn smaller_rooms(&mut self) {
        if let Some((min, max)) = self.room_sides() {
            let least = self.recipe.movement.clearance.max(SMALL_ROOM);
            self.offer_if(min > least, "lower layout.room_min");
            self.offer_if(max > min.max(least), "lower layout.room_max");
        }
        self.offer_if(!self.recipe.layout.templates().is_empty(), "use smaller templates");
    }

    fn larger_rooms(&mut self) {
        if let Some((min, _)) = self.room_sides() {
            let is_flow = self.recipe.layout.flow().is_some();
            let limit = if is_flow { FlowLayout::ROOM_MAX } else { ROOM_MAX };
            self.offer_if(min < limit.max, "raise layout.room_min and layout.room_max");
        }
        let has_templates = !self.recipe.layout.templates().is_empty();
        self.offer_if(has_templates, "give the templates more open floor");
        self.more_open_cave();
    }

    fn more_open_cave(&mut self) {
        if let Layout::Cave(cave) = &self.recipe.layout {
            self.offer_if(cave.birth_count < Cave::BIRTH_COUNT.max, "raise layout.birth_count");
            let can_rise = cave.survival_count < Cave::SURVIVAL_COUNT.max;
            self.offer_if(can_rise, "raise layout.survival_count");
        }
    }

    fn longer_corridors(&mut self) {
        let (length, limit) = match &self.recipe.layout {
            Layout::Prefab(it) => (it.max_corridor_length, Prefab::MAX_CORRIDOR_LENGTH),
            Layout::Flow(it) => (it.max_corridor_length, FlowLayout::MAX_CORRIDOR_LENGTH),
            _ => return,
        };
        // A flow's -1 is no limit.
        self.offer_if((0..limit.max).contains(&length), "raise layout.max_corridor_length");
    }

    fn space_for_stairs(&mut self) {
        let Recipe { layout, loop_fraction, .. } = self.recipe;
        if matches!(layout, Layout::Cave(_) | Layout::Given(_) | Layout::Slots(_)) {
            return self.offer("choose a layout with corridors");
        }
        self.longer_corridors();
        self.larger_map();
        self.offer_if(!loop_fraction.is_zero(), "lower loop_fraction");
    }

    fn more_doors(&mut self) {
        let templates = self.recipe.layout.templates();
        self.offer_if(!templates.is_empty(), "give the templates more doors");
        self.offer_if(templates.iter().any(can_turn_more), "allow them more rotations");
    }

    fn place_for_template(&mut self, index: usize) {
        self.larger_map();
        self.longer_corridors();
        // The bundled rooms, and the halves of a stair room, are not in the user's list.
        if let Some(template) = self.recipe.layout.templates().get(index) {
            self.offer_if(template.min_count > 0, "lower its min_count");
            self.offer("give it more doors");
            self.offer_if(can_turn_more(template), "allow it more rotations");
        }
    }

    fn ease_socket(&mut self, fault: SocketFault) {
        if fault == SocketFault::LeadsNowhere {
            self.offer("turn its required off");
            let needs_an_end = self.recipe.layout.capabilities().is_only_templates;
            self.offer_if(
                needs_an_end,
                "add a small room that fits it and has no other required door",
            );
            self.more_rooms();
        } else {
            self.offer("set its room's sockets to DIRECTION_ANY");
            self.offer_if(self.recipe.shortcut_count > 0, "lower shortcut_count");
            self.larger_map();
        }
        self.offer_if(!self.recipe.passes.is_empty(), "have passes change less");
    }

    fn ease_room_rule(&mut self, rule: &RoomRule) {
        self.offer_if(rule.place != Where::Any, "set its where to WHERE_ANY");
        self.offer_if(!rule.min_progress.is_zero(), "lower its min_progress");
        self.offer_if(rule.max_progress < Share::percent(100), "raise its max_progress");
        self.offer_if(rule.min_area > 0, "lower its min_area");
        self.offer_if(rule.spread > 0, "lower its spread");
        self.offer_if(rule.door != RoomDoor::Open, "set its door to DOOR_OPEN");
    }

    fn ease_prop_rule(&mut self, rule: &PropRule) {
        self.offer_if(rule.rooms != Where::Any, "let its rooms be any");
        self.offer_if(!rule.tags.is_empty(), "ease its tags");
        self.offer_if(!rule.in_entrance_room, "turn its in_entrance_room on");
        self.offer_if(rule.min_steps > 0, "lower its min_steps");
        let can_rise = (0..PropRule::MAX_STEPS.max).contains(&rule.max_steps);
        self.offer_if(can_rise, "raise its max_steps");
        self.offer_if(rule.spot != Spot::Anywhere, "set its spot to SPOT_ANYWHERE");
        self.offer_if(rule.footprint != Size::new(1, 1), "shrink its footprint");
        self.offer_if(rule.min_spacing > 0, "lower its min_spacing");
    }

    fn mend(&mut self, problem: &Problem) {
        let Recipe { movement, layout, room_rules, shortcut_count, .. } = self.recipe;
        if let Some(Cause::Feature { id, cell }) = problem.cause() {
            let place = self.template_at(*cell);
            return self.offer(&format!("draw a way across or round the {id} in {place}"));
        }
        if let Problem::Trap { cell } = problem {
            self.offer(&format!("add a ladder to {}", self.template_at(*cell)));
        } else if matches!(problem, Problem::TooTangled | Problem::Stranded { .. }) {
            self.offer_if(*shortcut_count > 0, "lower shortcut_count");
            return self.offer("have fewer locks");
        } else if !layout.templates().is_empty() {
            self.offer("check that the player can get between the doors of each template");
        }
        if movement.is_platformer() {
            self.offer_if(movement.jump_height < Movement::JUMP_HEIGHT.max, "raise jump_height");
            return self
                .offer_if(movement.jump_reach < Movement::JUMP_REACH.max, "raise jump_reach");
        }
        self.offer_if(movement.clearance > 1, "lower clearance");
        let has_doors = room_rules.iter().any(|rule| rule.door != RoomDoor::Open);
        self.offer_if(has_doors, "give room_rules only open doors");
        self.larger_map();
    }

    /// How messages name the template that lies at a cell.
    fn template_at(&self, cell: Pos) -> String {
        let (layout, set) = self.plan.layout_on(self.level.floor_index);
        let mut placed = self.level.map.templates.iter();
        let placed = placed.find(|placed| placed.cells().any(|own| own == cell));
        if let Some(index) = placed.and_then(|placed| placed.pin()) {
            return RoomPin::label(index, &self.recipe.pins[index].template.name);
        }
        match placed.map(|placed| placed.template()) {
            Some(index) if index < layout.templates().len() => {
                format!("layout.{}", set.label(index))
            }
            _ => "a template of your own".into(),
        }
    }
}

fn can_turn_more(template: &Template) -> bool {
    template.rotations < Template::ROTATIONS.max
}
