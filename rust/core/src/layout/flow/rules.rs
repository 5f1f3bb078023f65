//! What a flow and its layout's other settings must satisfy together, on every seed.

use super::casting::{Cast, Casting};
use super::form::Form;
use super::settings::FlowLayout;
use crate::error::{Result, invalid};
use crate::flow::{Chart, ChartRoom, Variant};
use crate::grid::Size;
use crate::layout::Basics;
use crate::layout::context::in_layout;
use crate::model::Role;
use crate::model::tags::Tag;
use crate::rng::Stream;
use crate::template::label;

impl FlowLayout {
    /// Returns its warnings.
    pub(super) fn check_templates(&self, cast: &Cast) -> Result<Vec<String>> {
        let (mut warnings, mut is_used) = (Vec::new(), vec![false; self.templates.len()]);
        for chart in self.flow.charts() {
            warnings.extend(chart.warnings.iter().cloned());
            for (index, room) in chart.rooms.iter().enumerate() {
                self.check_doors(cast, room, max_links(chart, index))?;
                cast.tagged(&tag_lists(room).concat())
                    .into_iter()
                    .for_each(|it| is_used[it] = true);
            }
            self.check_min_counts(cast, chart)?;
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

    /// Refuses a room whose tags can fall so that it has templates, but none with doors enough.
    fn check_doors(&self, cast: &Cast, room: &ChartRoom, links: usize) -> Result<()> {
        let mut short = Vec::new();
        for options in tag_lists(room) {
            let templates = options.iter().map(|tag| cast.tagged(std::slice::from_ref(tag)));
            let lacking: Vec<Vec<usize>> =
                templates.filter(|all| all.iter().all(|&it| cast.door_count(it) < links)).collect();
            if lacking.is_empty() {
                return Ok(());
            }
            short.extend(lacking.concat());
        }
        let Some(best) = short.into_iter().max_by_key(|&it| cast.door_count(it)) else {
            return Ok(());
        };
        let (doors, template) = (cast.door_count(best), label(best, &self.templates[best].name));
        room.place.fault(format_args!(
            "\"{}\" has {links} links, but its templates have at most {doors} usable doors, as \
             {template} has; draw more, each with a clear way straight out.",
            room.name
        ))
    }

    fn check_min_counts(&self, cast: &Cast, chart: &Chart) -> Result<()> {
        if self.templates.iter().all(|template| template.min_count == 0) {
            return Ok(());
        }
        let sure_options = Variant::smallest(chart).rooms.into_iter().map(|room| {
            let lists = tag_lists(&chart.rooms[room.source]);
            let links = max_links(chart, room.source);
            let is_sure = |&template: &usize| {
                let leads_to_it =
                    |tag: &Tag| cast.tagged(std::slice::from_ref(tag)).contains(&template);
                lists.iter().any(|options| options.iter().all(leads_to_it))
            };
            cast.options(&room.tags, links).into_iter().filter(is_sure).collect()
        });
        let Err(index) = Casting::new(cast, sure_options.collect(), &mut Stream::new(0)) else {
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
    pub(super) fn check_space(&self, basics: &Basics, cast: &Cast) -> Result<()> {
        let Basics { size, corridor_width, movement, .. } = *basics;
        for chart in self.flow.charts() {
            let mut cells = 0;
            for (index, room) in chart.rooms.iter().enumerate() {
                let ((min, max), name, links) =
                    (self.sides_of(room), &room.name, max_links(chart, index));
                let fault = |message: String| room.place.fault(message).map_err(in_layout);
                let templates = cast.tagged(&tag_lists(room).concat());
                if min < movement.clearance {
                    let clearance = movement.clearance;
                    return fault(format!(
                        "\"{name}\" may be smaller than clearance ({clearance}); raise its size."
                    ));
                }
                if templates.is_empty()
                    && Form::capacity(Size::new(max, max), corridor_width, 0) < links
                {
                    return fault(format!(
                        "\"{name}\" is too small for {links} corridors; raise its size or room_max."
                    ));
                }
                let inners = templates.iter().map(|&template| cast.forms[template][0].inner);
                let areas = inners.map(|inner| (inner.width + 1) * (inner.height + 1));
                cells += areas.fold((min + 1).pow(2), i32::min) as usize
                    * room.run.map_or(1, |run| run.1 as usize);
                if templates.is_empty() {
                    basics.require_size(
                        Size::new(min + 2, min + 2),
                        format_args!("the flow's room \"{name}\""),
                    )?;
                }
            }
            if cells > size.cell_count() {
                let Size { width, height } = size;
                return invalid!(
                    "width is {width} and height is {height}, but the rooms of layout.flow take at \
                     least {cells} cells; enlarge the map to about four times that."
                );
            }
        }
        Ok(())
    }
}

/// Of each list a room gets one, and its name is a list too.
fn tag_lists(room: &ChartRoom) -> Vec<Vec<Tag>> {
    [vec![room.name.clone()]].into_iter().chain(room.tags.iter().cloned()).collect()
}

/// A room within a run has two, even if the run is a dead end.
fn max_links(chart: &Chart, room: usize) -> usize {
    let is_row = chart.rooms[room].run.is_some_and(|(_, max)| max > 1);
    chart.links_of(room).count().max(if is_row { 2 } else { 0 })
}
