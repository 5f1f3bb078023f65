//! Sockets in a flow: what the board asks while rooms are placed, and the refusal before any seed.

use super::board::FlowBoard;
use super::door_matching::{DoorNeeds, Misfit, has_matching, has_matching_in_order};
use super::form::{Plot, RoomForm};
use super::settings::FlowLayout;
use super::templates::TemplatePool;
use crate::error::Result;
use crate::flow::Variant;
use crate::model::PlacedPin;
use crate::rng::Stream;
use crate::template::TemplateSet;

/// The variants of a chart that are tried beside its smallest.
const VARIANTS: i64 = 32;

impl FlowBoard<'_> {
    /// Whether a way may take a port, and still leave the room's other ways theirs.
    pub fn may_take(&self, room: usize, form: &RoomForm, way: usize, port: usize) -> bool {
        let Some(needs) = self.door_needs.filter(|_| form.shape.is_some()) else { return true };
        let allows = |other_way: usize, other_port: usize| {
            if let Some(taken) = self.port_of(other_way, room) {
                return other_port == taken;
            }
            let far = &self.plots[needs.ends_from(other_way, room)[1].room];
            (other_way == way) == (other_port == port)
                && needs.allows(
                    room,
                    other_way,
                    (form, other_port),
                    far.as_ref().map(|it| &*it.form),
                )
        };
        let mut ways = self.order.ways_round[room].clone();
        if !self.order.is_on_cycle[room] {
            return has_matching(&ways, form, allows);
        }
        let at = ways.iter().position(|&other| other == way).unwrap_or(0);
        ways.rotate_left(at);
        has_matching_in_order(&ways, form, port, allows)
    }

    /// Whether a room that does not stand yet could take its ways in this form.
    pub fn suits(&self, room: usize, form: &RoomForm) -> bool {
        let Some(&way) = self.order.ways_round[room].first() else { return true };
        self.door_needs.is_none()
            || (0..form.ports.len()).any(|port| self.may_take(room, form, way, port))
    }

    /// Whether two ports may be joined by a way of this length from door to door.
    pub fn doors_fit(&self, [(near, from), (far, to)]: [(&Plot, usize); 2], length: i32) -> bool {
        let Some((own, other)) = near.form.socket(from).zip(far.form.socket(to)) else {
            return true;
        };
        let is_as_wide = near.port(from).mouth.width() == far.port(to).mouth.width();
        own.kind == other.kind && (is_as_wide || length > 0 || !self.needs_equal_widths)
    }
}

impl FlowLayout {
    /// None if any way may take any door.
    pub(super) fn door_needs(
        &self,
        set: &TemplateSet,
        pins: &[PlacedPin],
        variant: &Variant,
        equal_widths: bool,
    ) -> Option<DoorNeeds> {
        let minds_widths =
            equal_widths && self.max_corridor_length == 0 && set.has_doors_of_several_widths();
        let mut pinned = pins.iter().flat_map(|pin| &pin.shape.sockets);
        let has_sockets = set.has_sockets() || pinned.any(|socket| !socket.is_plain());
        (minds_widths || has_sockets).then(|| DoorNeeds::new(variant, minds_widths))
    }

    /// Refuses a room that has templates, but none whose doors can take its links.
    pub(super) fn check_sockets(
        &self,
        set: &TemplateSet,
        pool: &TemplatePool,
        equal_widths: bool,
    ) -> Result<()> {
        if set.is_empty() {
            return Ok(());
        }
        for chart in self.flow.typed_charts() {
            for seed in 0..=VARIANTS {
                let variant = match seed {
                    0 => Variant::smallest(chart),
                    _ => Variant::drawn(chart, &mut Stream::new(seed)),
                };
                let Some(mut needs) = self.door_needs(set, &[], &variant, equal_widths) else {
                    return Ok(());
                };
                let misfits =
                    needs.narrow(&mut pool.options_in(&variant), &pool.forms, variant.boss);
                if let Some(misfit) = misfits.first() {
                    let place = chart.rooms[variant.rooms[misfit.room].source].place;
                    return place.fault(explain(misfit, &needs, &variant, set));
                }
            }
        }
        Ok(())
    }
}

fn explain(misfit: &Misfit, needs: &DoorNeeds, variant: &Variant, set: &TemplateSet) -> String {
    let name = |room: usize| &variant.rooms[room].tags[0];
    let links = needs.ways_of[misfit.room].len();
    let required = set.shapes_of(misfit.template)[0].required_door_count();
    let fault = match &misfit.way {
        Some((way, offers)) => {
            let [near, far] = needs.ends_from(*way, misfit.room);
            let direction = if near.may_arrive { "in from" } else { "out to" };
            let fit = match offers.as_ref().map(|offers| &offers[0]) {
                None => String::new(),
                Some((kind, 0)) => format!(" of type \"{kind}\""),
                Some((kind, width)) => format!(" of type \"{kind}\" and width {width}"),
            };
            format!("has no door{fit} that may lead {direction} \"{}\"; draw one", name(far.room))
        }
        None if required > links => {
            format!(
                "has {required} required doors, and the room may have only {links} links; require fewer"
            )
        }
        None => {
            "cannot give each link a door of its own and use all its required doors; draw more, \
                 or require fewer"
                .into()
        }
    };
    format!(
        "\"{}\" has no template whose doors match its links. {} {fault}.",
        name(misfit.room),
        set.label(misfit.template)
    )
}
