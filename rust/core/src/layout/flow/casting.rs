//! Which template each room of a flow takes, if any.

use std::rc::Rc;

use super::board::Board;
use super::form::Form;
use crate::flow::Variant;
use crate::model::Role;
use crate::model::tags::{self, BOSS, ENTRANCE, TREASURE, Tag};
use crate::rng::Stream;
use crate::template::{Template, TemplateSet};

/// A layout's templates as a flow sees them.
pub struct Cast<'a> {
    pub templates: &'a [Template],
    tags: Vec<Vec<Tag>>,
    /// One for each of a template's turns.
    pub forms: Vec<Vec<Rc<Form>>>,
}

/// The templates of one level's rooms.
pub struct Casting<'a> {
    pub cast: &'a Cast<'a>,
    /// For each room, those that it may take.
    options: Vec<Vec<usize>>,
    /// The rooms that make up a template's `min_count`.
    required: Vec<Option<usize>>,
}

impl<'a> Cast<'a> {
    pub fn new(templates: &'a [Template], set: &TemplateSet) -> Self {
        let tags_of = |template: &Template| match template.role {
            // A level has one of each, so no other tag can bring in a second.
            Role::Entrance => vec![ENTRANCE.into()],
            Role::Boss => vec![BOSS.into()],
            Role::Stairs => Vec::new(),
            role => {
                let implied = (role == Role::Treasure).then(|| TREASURE.into());
                template.tags.iter().map(|tag| tags::tidy(tag)).chain(implied).collect()
            }
        };
        let forms_of = |index| set.shapes_of(index).iter().map(Form::drawn).map(Rc::new).collect();
        let forms = (0..templates.len()).map(forms_of).collect();
        Self { templates, tags: templates.iter().map(tags_of).collect(), forms }
    }

    /// Those that have one of these tags and may be used.
    pub fn tagged(&self, tags: &[Tag]) -> Vec<usize> {
        let suits = |&index: &usize| {
            let Template { weight, min_count, max_count, .. } = self.templates[index];
            (min_count > 0 || (weight > 0 && max_count != 0))
                && self.tags[index].iter().any(|tag| tags.contains(tag))
        };
        (0..self.templates.len()).filter(suits).collect()
    }

    pub fn door_count(&self, template: usize) -> usize {
        self.forms[template].iter().map(|form| form.ports.len()).max().unwrap_or(0)
    }

    pub fn options_in(&self, variant: &Variant) -> Vec<Vec<usize>> {
        let mut links = vec![0; variant.rooms.len()];
        variant.ways.iter().flat_map(|way| [way.from, way.to]).for_each(|room| links[room] += 1);
        variant
            .rooms
            .iter()
            .zip(links)
            .map(|(room, links)| self.options(&room.tags, links))
            .collect()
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

impl<'a> Casting<'a> {
    /// Fails with a template whose `min_count` the rooms cannot meet.
    pub fn new(cast: &'a Cast, options: Vec<Vec<usize>>, rng: &mut Stream) -> Result<Self, usize> {
        let mut casting = Self { cast, required: vec![None; options.len()], options };
        let mut rooms: Vec<usize> = (0..casting.options.len()).collect();
        for (index, template) in cast.templates.iter().enumerate() {
            for _ in 0..template.min_count {
                rng.shuffle(&mut rooms);
                if !casting.require(index, &rooms, &mut vec![false; rooms.len()]) {
                    return Err(index);
                }
            }
        }
        Ok(casting)
    }

    /// Kuhn's matching: a template may take a room from one that can move to another.
    fn require(&mut self, template: usize, rooms: &[usize], is_tried: &mut [bool]) -> bool {
        for &room in rooms {
            if self.options[room].contains(&template)
                && !std::mem::replace(&mut is_tried[room], true)
                && self.required[room].is_none_or(|other| self.require(other, rooms, is_tried))
            {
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
        board: &Board,
        can_enter: impl Fn(&Form) -> bool,
        avoids_twins: bool,
        rng: &mut Stream,
    ) -> Option<usize> {
        if self.required[room].is_some() || self.options[room].is_empty() {
            return self.required[room];
        }
        let held = |room: usize| match &board.plots[room] {
            Some(plot) => plot.template(),
            None => self.required[room],
        };
        let mut options = self.options[room].clone();
        options.retain(|&index| {
            let Template { weight, max_count, .. } = self.cast.templates[index];
            let holders = (0..self.options.len()).filter(|&other| held(other) == Some(index));
            weight > 0 && (max_count == -1 || (holders.count() as i32) < max_count)
        });
        let mut prefer = |is_better: &dyn Fn(&usize) -> bool| {
            if options.iter().any(is_better) {
                options.retain(is_better);
            }
        };
        prefer(&|&index| self.cast.forms[index].iter().any(|form| can_enter(form)));
        if avoids_twins {
            let ends = board.order.ways_round[room].iter().flat_map(|&way| board.order.edges[way]);
            let has =
                |other: usize, index| held(other) == Some(index) || self.options[other] == [index];
            prefer(&|&index| !ends.clone().any(|other| other != room && has(other, index)));
        }
        let weights = options.iter().map(|&index| self.cast.templates[index].weight);
        Some(options[rng.weighted(weights)?])
    }
}
