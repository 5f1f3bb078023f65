//! In edition 1 a prefab layout's room of the stairs down stands alone, at the end of a corridor.

use crate::connect::JoinHints;
use crate::connect::corridor::Style;
use crate::error::Unmet;
use crate::layout::{Growth, Layout, LayoutContext};
use crate::model::{End, LinkKind, Map};
use crate::rng::Stream;

pub fn carve(
    layout: &Layout,
    context: LayoutContext,
    map: &mut Map,
    rng: &mut Stream,
) -> Result<JoinHints, Unmet> {
    let (Layout::Prefab(prefab), Some(stair)) = (layout, context.pins.cell_of(End::Boss)) else {
        return layout.carve(context, map, rng);
    };
    let mut growth = Growth::new(prefab, context, rng);
    let boss = growth.budget.boss.take();
    let far = growth.lone_room(boss, Some(stair))?;
    let lane = context.basics.corridor_width + 1;
    growth.keep_out = Some(far.shape.extent.moved(far.origin).grown(lane));
    let first = growth.first_room()?;
    growth.grow_from(&[first], prefab.max_rooms as usize - 1)?;
    let hints = growth.carve(map);

    let last = map.add_template(&far.shape, far.origin);
    let goal = map.rooms[last].anchor;
    let nearest = (0..last).min_by_key(|&room| map.rooms[room].anchor.manhattan(goal));
    let mut digger = context.basics.digger(Style::Routed);
    digger.link(map, (nearest.unwrap_or(0), last), LinkKind::Planned, rng).ok_or(Unmet::Stairs)?;
    Ok(hints)
}
