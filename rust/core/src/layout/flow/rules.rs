//! What a flow and its layout's other settings must satisfy together, on every seed.

use super::form::RoomForm;
use super::settings::FlowLayout;
use super::templates::{TemplateAssignment, TemplatePool};
use crate::error::{Result, invalid};
use crate::flow::{Chart, ChartRoom, Variant, VariantRoom};
use crate::grid::Size;
use crate::layout::Basics;
use crate::layout::context::in_layout;
use crate::model::Role;
use crate::model::tags::{BOSS, ENTRANCE, Tag};
use crate::rng::Stream;
use crate::template::{TemplateSet, label};

const LARGEST_MAP_CELLS: usize = 4096 * 4096;

impl FlowLayout {
    /// Returns its warnings.
    pub(super) fn check_templates(&self, pool: &TemplatePool) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        let mut is_used = vec![false; self.templates.len()];
        // A mission's room is generated if no template has doors enough, so only the tags count.
        if let Some(mission) = self.flow.mission() {
            warnings.extend(mission.warnings.iter().cloned());
            for template in pool.tagged(&mission.room_tags()) {
                is_used[template] = true;
            }
        }
        for chart in self.flow.typed_charts() {
            warnings.extend(chart.warnings.iter().cloned());
            for (index, room) in chart.rooms.iter().enumerate() {
                self.check_doors(pool, room, max_links(chart, index))?;
                for template in pool.tagged(&tag_lists(room).concat()) {
                    is_used[template] = true;
                }
            }
            self.check_min_counts(pool, chart)?;
        }
        for (index, template) in self.templates.iter().enumerate() {
            let is_wanted = template.weight > 0 && template.max_count != 0;
            if !is_used[index] && is_wanted && template.role != Role::Stairs {
                let name = label(index, &template.name);
                warnings.push(format!("{name} is never used: no room of the flow has its tags."));
            }
        }
        Ok(warnings)
    }

    /// Refuses a stair room with too few doors. Its two storeys are the last of `set`.
    pub(in crate::layout) fn check_storeys(&self, set: &TemplateSet) -> Result<()> {
        let pool = TemplatePool::new(set);
        for chart in self.flow.charts() {
            for (name, storey) in [BOSS, ENTRANCE].into_iter().zip(self.templates.len()..) {
                let Some(room) = chart.find(name) else { continue };
                let links = max_links(chart, room);
                let doors = pool.door_count(storey);
                if doors < links {
                    return chart.rooms[room].place.fault(format_args!(
                        "\"{name}\" has {links} links, but a storey of {} has {doors} usable doors; \
                         draw more, each with a clear way straight out.",
                        set.label(storey)
                    ));
                }
            }
        }
        Ok(())
    }

    /// Refuses a room that can draw tags for which it has templates, but none with doors enough.
    fn check_doors(&self, pool: &TemplatePool, room: &ChartRoom, links: usize) -> Result<()> {
        let mut short = Vec::new();
        for options in tag_lists(room) {
            let templates = options.iter().map(|tag| pool.tagged(std::slice::from_ref(tag)));
            let lacking: Vec<Vec<usize>> =
                templates.filter(|all| all.iter().all(|&it| pool.door_count(it) < links)).collect();
            // Whichever tag of this list the room draws, that brings a template which serves.
            if lacking.is_empty() {
                return Ok(());
            }
            short.extend(lacking.concat());
        }
        let Some(best) = short.into_iter().max_by_key(|&it| pool.door_count(it)) else {
            return Ok(());
        };
        let doors = pool.door_count(best);
        let template = label(best, &self.templates[best].name);
        room.place.fault(format_args!(
            "\"{}\" has {links} links, but its templates have at most {doors} usable doors, as \
             {template} has; draw more, each with a clear way straight out.",
            room.name
        ))
    }

    fn check_min_counts(&self, pool: &TemplatePool, chart: &Chart) -> Result<()> {
        if self.templates.iter().all(|template| template.min_count == 0) {
            return Ok(());
        }
        // The counts must be met on every seed, so only the rooms that every seed has may help.
        let rooms = Variant::smallest(chart).rooms;
        let options = rooms.iter().map(|room| sure_options(pool, chart, room)).collect();
        let Err(index) = TemplateAssignment::new(pool, options, &mut Stream::new(0)) else {
            return Ok(());
        };
        let template = &self.templates[index];
        invalid!(
            "{}.min_count is {}, but the flowchart on line {} does not always have so many rooms \
             that it can take; lower it, or add rooms with its tags.",
            label(index, &template.name),
            template.min_count,
            chart.place.line
        )
    }

    /// What depends on the map and the player.
    pub(super) fn check_space(&self, basics: &Basics, pool: &TemplatePool) -> Result<()> {
        let size = basics.size;
        for chart in self.flow.charts() {
            let mut cells = 0;
            for (index, room) in chart.rooms.iter().enumerate() {
                let templates = pool.tagged(&tag_lists(room).concat());
                self.check_room_size(basics, room, max_links(chart, index), templates.is_empty())?;
                // Rooms share their walls, so each takes its floor and a wall on two sides.
                let (min, _) = self.sides_of(room);
                let inners = templates.iter().map(|&template| pool.forms[template][0].inner);
                let areas = inners.map(|inner| (inner.width + 1) * (inner.height + 1));
                let least_area = areas.fold((min + 1).pow(2), i32::min);
                cells += least_area as usize * room.run.map_or(1, |(_, max)| max as usize);
            }
            if cells > size.cell_count() {
                let Size { width, height } = size;
                let remedy = if 4 * cells <= LARGEST_MAP_CELLS {
                    "enlarge the map to about four times that"
                } else {
                    "make them smaller or fewer"
                };
                let owner =
                    if self.flow.mission().is_some() { "the mission" } else { "layout.flow" };
                return invalid!(
                    "width is {width} and height is {height}, but the rooms of {owner} take at \
                     least {cells} cells; {remedy}."
                );
            }
        }
        Ok(())
    }

    fn check_room_size(
        &self,
        basics: &Basics,
        room: &ChartRoom,
        links: usize,
        is_generated: bool,
    ) -> Result<()> {
        let (min, max) = self.sides_of(room);
        let name = &room.name;
        let clearance = basics.movement.clearance;
        let fault = |message: String| match self.flow.mission() {
            Some(_) => {
                invalid!("layout.room_max is {}, and the mission's room {message}", self.room_max)
            }
            None => room.place.fault(message).map_err(in_layout),
        };
        if min < clearance {
            return fault(format!(
                "\"{name}\" may be smaller than clearance ({clearance}); raise its size."
            ));
        }
        if !is_generated {
            return Ok(());
        }
        if RoomForm::capacity(Size::new(max, max), basics.corridor_width, 0) < links {
            return fault(format!(
                "\"{name}\" is too small for {links} corridors; raise its size or room_max."
            ));
        }
        basics.require_size(Size::new(min + 2, min + 2), format_args!("the flow's room \"{name}\""))
    }
}

/// The templates that a room may take whichever tags it draws.
fn sure_options(pool: &TemplatePool, chart: &Chart, room: &VariantRoom) -> Vec<usize> {
    let lists = tag_lists(&chart.rooms[room.source]);
    let mut options = pool.options(&room.tags, max_links(chart, room.source));
    options.retain(|template| {
        let leads_to_it = |tag: &Tag| pool.tagged(std::slice::from_ref(tag)).contains(template);
        lists.iter().any(|tags| tags.iter().all(leads_to_it))
    });
    options
}

/// Of each list a room gets one, and its name is a list too.
pub(super) fn tag_lists(room: &ChartRoom) -> Vec<Vec<Tag>> {
    [vec![room.name.clone()]].into_iter().chain(room.tags.iter().cloned()).collect()
}

/// A room within a run has two, even if the run is a dead end.
pub(super) fn max_links(chart: &Chart, room: usize) -> usize {
    let is_row = chart.rooms[room].run.is_some_and(|(_, max)| max > 1);
    chart.links_of(room).count().max(if is_row { 2 } else { 0 })
}
