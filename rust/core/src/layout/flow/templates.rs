//! Which template each room of a flow takes, if any.

use std::rc::Rc;

use super::board::FlowBoard;
use super::form::RoomForm;
use crate::flow::Variant;
use crate::model::Role;
use crate::model::tags::{BOSS, ENTRANCE, TREASURE, Tag};
use crate::rng::Stream;
use crate::template::{Entry, TemplateSet};

/// A layout's templates as a flow sees them.
pub struct TemplatePool<'a> {
    pub templates: &'a [Entry],
    tags: Vec<Vec<Tag>>,
    /// One for each of a template's turns.
    pub forms: Vec<Vec<Rc<RoomForm>>>,
}

/// The templates of one level's rooms.
pub struct TemplateAssignment<'a> {
    pub pool: &'a TemplatePool<'a>,
    /// For each room, those that it may take.
    options: Vec<Vec<usize>>,
    /// The rooms that make up a template's `min_count`.
    required: Vec<Option<usize>>,
}

impl<'a> TemplatePool<'a> {
    pub fn new(set: &'a TemplateSet) -> Self {
        let templates = &set.entries;
        let tags_of = |template: &Entry| match template.role {
            // A level has one of each, so no other tag can bring in a second.
            Role::Entrance => vec![ENTRANCE.into()],
            Role::Boss => vec![BOSS.into()],
            Role::Stairs => Vec::new(),
            role => {
                let implied = (role == Role::Treasure).then(|| TREASURE.into());
                template.tags.iter().cloned().chain(implied).collect()
            }
        };
        let forms_of =
            |index| set.shapes_of(index).iter().map(RoomForm::drawn).map(Rc::new).collect();
        let forms = (0..templates.len()).map(forms_of).collect();
        Self { templates, tags: templates.iter().map(tags_of).collect(), forms }
    }

    /// Those that have one of these tags and may be used.
    pub fn tagged(&self, tags: &[Tag]) -> Vec<usize> {
        let suits = |&index: &usize| {
            self.templates[index].is_usable()
                && self.tags[index].iter().any(|tag| tags.contains(tag))
        };
        (0..self.templates.len()).filter(suits).collect()
    }

    pub fn door_count(&self, template: usize) -> usize {
        self.forms[template].iter().map(|form| form.ports.len()).max().unwrap_or(0)
    }

    pub fn options_in(&self, variant: &Variant) -> Vec<Vec<usize>> {
        let mut links = vec![0; variant.rooms.len()];
        for way in &variant.ways {
            links[way.from] += 1;
            links[way.to] += 1;
        }
        let rooms = variant.rooms.iter().zip(links);
        rooms.map(|(room, links)| self.options(&room.tags, links)).collect()
    }

    /// What was drawn as an entrance or a boss room comes before what is only tagged alike.
    pub fn options(&self, tags: &[Tag], links: usize) -> Vec<usize> {
        let mut options = self.tagged(tags);
        options.retain(|&template| self.door_count(template) >= links);
        let is_drawn_for_it = |&template: &usize| {
            matches!(self.templates[template].role, Role::Entrance | Role::Boss)
        };
        if options.iter().any(is_drawn_for_it) {
            options.retain(is_drawn_for_it);
        }
        options
    }
}

impl<'a> TemplateAssignment<'a> {
    /// Fails with a template whose `min_count` the rooms cannot meet.
    pub fn new(
        pool: &'a TemplatePool,
        options: Vec<Vec<usize>>,
        rng: &mut Stream,
    ) -> Result<Self, usize> {
        let mut assignment = Self { pool, required: vec![None; options.len()], options };
        let mut rooms: Vec<usize> = (0..assignment.options.len()).collect();
        for (index, template) in pool.templates.iter().enumerate() {
            for _ in 0..template.min {
                // The matching takes the first room that is free, so the order makes it vary.
                rng.shuffle(&mut rooms);
                if !assignment.require(index, &rooms, &mut vec![false; rooms.len()]) {
                    return Err(index);
                }
            }
        }
        Ok(assignment)
    }

    /// Kuhn's matching: a template may take a room from one that can move to another.
    fn require(&mut self, template: usize, rooms: &[usize], is_tried: &mut [bool]) -> bool {
        for &room in rooms {
            if is_tried[room] || !self.options[room].contains(&template) {
                continue;
            }
            is_tried[room] = true;
            if self.required[room].is_none_or(|other| self.require(other, rooms, is_tried)) {
                self.required[room] = Some(template);
                return true;
            }
        }
        false
    }

    /// A template by weight, or none if the room is generated. Where there is a choice, it is one
    /// that `can_enter`, and, if it `avoids_twins`, none that a neighbour has.
    pub fn draw(
        &self,
        room: usize,
        board: &FlowBoard,
        can_enter: impl Fn(&RoomForm) -> bool,
        avoids_twins: bool,
        rng: &mut Stream,
    ) -> Option<usize> {
        if self.required[room].is_some() || self.options[room].is_empty() {
            return self.required[room];
        }
        let mut options = self.options[room].clone();
        options.retain(|&template| self.may_repeat(template, board));
        prefer(&mut options, |&it| self.pool.forms[it].iter().any(|form| board.suits(room, form)));
        prefer(&mut options, |&it| self.pool.forms[it].iter().any(|form| can_enter(form)));
        if avoids_twins {
            prefer(&mut options, |&it| !self.is_next_door(it, room, board));
        }
        let weights = options.iter().map(|&index| self.pool.templates[index].weight);
        Some(options[rng.weighted(weights)?])
    }

    /// The template that a room has, or must have once it stands.
    fn template_of(&self, room: usize, board: &FlowBoard) -> Option<usize> {
        match &board.plots[room] {
            Some(plot) => plot.template(),
            None => self.required[room],
        }
    }

    fn may_repeat(&self, template: usize, board: &FlowBoard) -> bool {
        let Entry { weight, max, .. } = self.pool.templates[template];
        let users =
            (0..self.options.len()).filter(|&room| self.template_of(room, board) == Some(template));
        weight > 0 && (users.count() as i32) < max
    }

    /// Whether a neighbour of the room has the template, or has no other to choose.
    fn is_next_door(&self, template: usize, room: usize, board: &FlowBoard) -> bool {
        let ends = board.order.ways_round[room].iter().flat_map(|&way| board.order.edges[way]);
        ends.filter(|&other| other != room).any(|other| {
            self.template_of(other, board) == Some(template) || self.options[other] == [template]
        })
    }
}

/// Keeps only the better options, unless there are none.
pub fn prefer<T>(options: &mut Vec<T>, is_better: impl Fn(&T) -> bool) {
    if options.iter().any(&is_better) {
        options.retain(is_better);
    }
}
