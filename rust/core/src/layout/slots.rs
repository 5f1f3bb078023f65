//! After Spelunky: walk a path down a grid of slots, then fill each slot with a room that has the
//! openings it needs.

use std::sync::Arc;

use super::context::{Basics, LayoutContext, in_layout, require_room_for_templates};
use crate::connect::JoinHints;
use crate::connect::loops::FacingDoors;
use crate::error::{Result, Unmet, invalid};
use crate::grid::{Direction, Pos, Rect, Size};
use crate::limits::{Limit, Share};
use crate::model::{Link, LinkKind, Map, Role, Shape};
use crate::rng::Stream;
use crate::sorting::OrderBy;
use crate::template::{Template, TemplateBudget, TemplateSet, slot_templates};

#[derive(Clone, Debug, PartialEq)]
pub struct Slots {
    /// With none, the bundled rooms are used.
    pub templates: Vec<Template>,
    pub columns: i32,
    pub rows: i32,
    /// The chance that the path drops a row instead of going on sideways.
    pub drop_chance: Share,
}

impl Default for Slots {
    fn default() -> Self {
        Self { templates: Vec::new(), columns: 4, rows: 4, drop_chance: Share::percent(25) }
    }
}

impl Slots {
    pub const COLUMNS: Limit = Limit::new("columns", 1, 512);
    pub const ROWS: Limit = Limit::new("rows", 1, 512);

    pub(super) fn prepare(&self, basics: &Basics) -> Result<TemplateSet> {
        let slots = Self::COLUMNS.check(self.columns).map_err(in_layout)?
            * Self::ROWS.check(self.rows).map_err(in_layout)?;
        let templates = match &self.templates[..] {
            [] => TemplateSet::of_those_that_fit(
                &slot_templates(basics.corridor_width),
                basics.movement,
            ),
            given => TemplateSet::new(given, basics.movement),
        };
        let templates = templates.map_err(in_layout)?;
        require_room_for_templates(&templates, slots, "columns * rows")?;
        // A slot's neighbours and its open sides are settled before its room is chosen.
        for shape in templates.usable_shapes() {
            if let Some(door) = shape.sockets.iter().position(|socket| !socket.is_plain()) {
                return invalid!(
                    "{} has a type, a direction or is required, but a DungeonSlotLayout takes \
                     only plain doors; draw it as +, or use a DungeonPrefabLayout.",
                    templates.socket_label(shape, door)
                );
            }
        }
        let Size { width, height } = slot_size(&templates);
        if let Some(odd) = templates
            .shapes()
            .find(|shape| (shape.extent.width, shape.extent.height) != (width, height))
        {
            let label = templates.label(odd.template);
            let extent = odd.extent;
            let turned = if odd.orientation.quarter_turns > 0 { " when turned" } else { "" };
            return invalid!(
                "layout.{label} is {} by {}{turned}, but the first template is {width} by {height}; \
                 all slots have one size.",
                extent.width,
                extent.height
            );
        }
        let reason = format_args!("a grid of {} by {} slots", self.columns, self.rows);
        basics.require_size(self.level_size(&templates), reason)?;
        Ok(templates)
    }

    /// Neighbours share a wall.
    fn level_size(&self, templates: &TemplateSet) -> Size {
        let slot = slot_size(templates);
        Size::new(self.columns * (slot.width - 1) + 1, self.rows * (slot.height - 1) + 1)
    }

    pub(super) fn carve(
        &self,
        context: LayoutContext,
        map: &mut Map,
        rng: &mut Stream,
    ) -> Result<JoinHints, Unmet> {
        let slot = slot_size(context.templates);
        let level = self.level_size(context.templates);
        let grid = Size::new(self.columns, self.rows);
        let path = self.walk(rng);
        let mut slots = SlotGrid {
            grid,
            pitch: Pos::new(slot.width - 1, slot.height - 1),
            corner: Pos::new(
                (map.size().width - level.width) / 2,
                (map.size().height - level.height) / 2,
            ),
            clearance: context.basics.movement.clearance,
            drops: path
                .windows(2)
                .filter(|step| step[0].y != step[1].y)
                .map(|step| step[0].x)
                .collect(),
            spares_treasure: context.basics.options.treasure_aside,
            shapes: vec![None; grid.cell_count()],
        };
        slots.fill(&path, context.budget(rng), rng)?;

        debug_assert!(slots.shapes.iter().all(Option::is_some), "room numbers are slot numbers");
        for (at, shape) in grid.rect().cells().zip(slots.shapes.iter().flatten()) {
            map.add_template(shape, slots.origin(at, shape));
        }
        map.made_as_entrance = Some(grid.index(path[0]));
        map.made_as_boss = path[1..].last().map(|&end| grid.index(end));
        let spare = slots.open_doors(&path, map);
        Ok(JoinHints::door_to_door(spare))
    }

    /// From a slot of the top row to one of the bottom row, never upwards or back.
    fn walk(&self, rng: &mut Stream) -> Vec<Pos> {
        let mut path = Vec::new();
        let mut x = rng.range(0, self.columns - 1);
        for y in 0..self.rows {
            let step = if x == 0 || (x < self.columns - 1 && rng.coin()) { 1 } else { -1 };
            path.push(Pos::new(x, y));
            // The first and the last room each lead sideways, so they need fewer doors.
            let mut must_go_on = y == 0 || y == self.rows - 1;
            while (0..self.columns).contains(&(x + step))
                && (std::mem::take(&mut must_go_on) || !rng.chance(self.drop_chance))
            {
                x += step;
                path.push(Pos::new(x, y));
            }
        }
        path
    }
}

fn slot_size(templates: &TemplateSet) -> Size {
    templates
        .shapes()
        .next()
        .map_or(Size::default(), |shape| Size::new(shape.extent.width, shape.extent.height))
}

struct SlotGrid<'a> {
    grid: Size,
    pitch: Pos,
    corner: Pos,
    clearance: i32,
    /// The column in which the path leaves each row but the last.
    drops: Vec<i32>,
    spares_treasure: bool,
    shapes: Vec<Option<&'a Arc<Shape>>>,
}

impl<'a> SlotGrid<'a> {
    fn shape_at(&self, at: Pos) -> Option<&'a Arc<Shape>> {
        if self.grid.contains(at) { self.shapes[self.grid.index(at)] } else { None }
    }

    fn origin(&self, at: Pos, shape: &Shape) -> Pos {
        self.corner + Pos::new(at.x * self.pitch.x, at.y * self.pitch.y) - shape.extent.origin()
    }

    /// Each row is open from end to end, so a player who leaves the path can walk back to it.
    fn needs(&self, at: Pos, way: Direction) -> bool {
        let next = at.step(way);
        self.grid.contains(next)
            && (way.is_horizontal() || self.drops[at.y.min(next.y) as usize] == at.x)
    }

    /// Whether a slot is a treasure room, or lies behind one in its row. A loop from there could
    /// lead the way to the boss through it.
    fn is_kept_aside(&self, at: Pos, path: &[Pos]) -> bool {
        if !self.spares_treasure {
            return false;
        }
        let on_path = path[path.partition_point(|slot| slot.y < at.y)];
        let mut between = Rect::cell(at).union(Rect::cell(on_path)).cells();
        between.any(|slot| self.shape_at(slot).is_some_and(|shape| shape.role == Role::Treasure))
    }

    /// The doors in the wall that a slot shares with its neighbour.
    fn doors(&self, at: Pos, shape: &Shape, way: Direction) -> impl Iterator<Item = Rect> {
        let wall = shape.extent.edge(way);
        let origin = self.origin(at, shape);
        let doors =
            shape.doors.iter().filter(move |door| door.facing == way && wall.encloses(door.cells));
        doors.map(move |door| door.cells.moved(origin))
    }

    /// Where a door of `shape` meets one of its neighbour's.
    fn passage(&self, at: Pos, shape: &Shape, way: Direction) -> Option<Rect> {
        let next = at.step(way);
        let neighbour = self.shape_at(next)?;
        let shared = self.doors(at, shape, way).flat_map(|own| {
            self.doors(next, neighbour, way.opposite()).map(move |other| own.intersection(other))
        });
        shared.into_iter().find(|cells| !cells.is_empty() && cells.area() >= self.clearance)
    }

    /// Whether the shape has a door on each side that must be open, in line with any neighbour's.
    fn suits(&self, at: Pos, shape: &Shape) -> bool {
        Direction::ALL.into_iter().filter(|&way| self.needs(at, way)).all(|way| {
            match self.shape_at(at.step(way)) {
                Some(_) => self.passage(at, shape, way).is_some(),
                None => self.doors(at, shape, way).next().is_some(),
            }
        })
    }

    fn fill(
        &mut self,
        path: &[Pos],
        mut budget: TemplateBudget<'a>,
        rng: &mut Stream,
    ) -> Result<(), Unmet> {
        let ends = [path[0], path[path.len() - 1]];
        let mut on_path = vec![false; self.shapes.len()];
        for &at in path {
            on_path[self.grid.index(at)] = true;
        }
        // The rooms with the least choice go first: the two ends, the required ones, then the rest.
        for (template, end) in [budget.entrance, budget.boss].into_iter().zip(ends) {
            if let Some(template) = template {
                self.place_required(template, &[end], &budget, rng)?;
            }
        }
        let set = budget.set;
        let is_treasure = |template: usize| set.shapes_of(template)[0].role == Role::Treasure;
        if self.spares_treasure {
            // Treasure has the fewest slots to choose from.
            budget.required.order_by(|&template| !is_treasure(template));
        }
        for &template in &budget.required {
            let mut slots: Vec<Pos> = self.grid.rect().cells().collect();
            rng.shuffle(&mut slots);
            let is_in_the_way = |at: Pos| is_treasure(template) && on_path[self.grid.index(at)];
            // The path's ends are the last choice, and for treasure so is the rest of the path.
            slots.order_by(|&at| (ends.contains(&at), is_in_the_way(at)));
            if self.spares_treasure {
                slots.retain(|&at| !is_in_the_way(at));
            }
            self.place_required(template, &slots, &budget, rng)?;
        }
        for (index, at) in self.grid.rect().cells().enumerate() {
            if self.shapes[index].is_some() {
                continue;
            }
            let suits = |shape: &Shape| {
                self.suits(at, shape) && !(on_path[index] && shape.role == Role::Treasure)
            };
            let shape = budget.draw(rng, suits).ok_or_else(|| self.nothing_fits(at))?;
            budget.take(shape);
            self.shapes[index] = Some(shape);
        }
        Ok(())
    }

    /// Into the first of `slots` that it suits.
    fn place_required(
        &mut self,
        template: usize,
        slots: &[Pos],
        budget: &TemplateBudget<'a>,
        rng: &mut Stream,
    ) -> Result<(), Unmet> {
        for &at in slots {
            if self.shape_at(at).is_none()
                && let Some(shape) = budget.turn(template, rng, |shape| self.suits(at, shape))
            {
                self.shapes[self.grid.index(at)] = Some(shape);
                return Ok(());
            }
        }
        Err(budget.set.unplaced(template))
    }

    /// Opens the doors that the level needs, and returns those that could make loops.
    fn open_doors(&self, path: &[Pos], map: &mut Map) -> Vec<FacingDoors> {
        let mut spare = Vec::new();
        for at in self.grid.rect().cells() {
            let Some(shape) = self.shape_at(at) else { continue };
            for way in [Direction::East, Direction::South] {
                let Some(passage) = self.passage(at, shape, way) else { continue };
                let next = at.step(way);
                let from = self.grid.index(at);
                let to = self.grid.index(next);
                if self.needs(at, way) {
                    map.dig_link(Link { from, to, kind: LinkKind::Planned }, &[passage]);
                } else if !self.is_kept_aside(at, path) && !self.is_kept_aside(next, path) {
                    spare.push(FacingDoors { rooms: (from, to), passage });
                }
            }
        }
        spare
    }

    fn nothing_fits(&self, at: Pos) -> Unmet {
        let sides = Direction::ALL.into_iter().zip(["right", "bottom", "left", "top"]);
        let open: Vec<&str> =
            sides.filter(|&(way, _)| self.needs(at, way)).map(|(_, name)| name).collect();
        Unmet::NoTemplateFits {
            place: format!("slot {at}, which is open at the {}", open.join(" and ")),
        }
    }
}
