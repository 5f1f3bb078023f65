//! Mixes the bundled rooms with a layout's own.

use dungeon_core::Recipe;
use dungeon_core::layout::{Layout, Prefab};
use dungeon_core::model::Role;
use dungeon_core::template::{Template, prefab_templates, slot_templates};

/// They go after the user's, whose indices stay. Only the whole recipe tells how wide their doors
/// are, and which of them the player's body fits.
pub fn mix_in(recipe: &mut Recipe) {
    let Recipe { corridor_width, movement, .. } = *recipe;
    let (own, bundled) = match &mut recipe.layout {
        Layout::Prefab(layout) => (&mut layout.templates, prefab_templates(corridor_width)),
        Layout::Slots(layout) => (&mut layout.templates, slot_templates(corridor_width)),
        _ => return,
    };
    if own.is_empty() {
        return;
    }
    let is_replaced = |room: &Template| {
        matches!(room.role, Role::Entrance | Role::Boss)
            && own.iter().any(|it| it.role == room.role)
    };
    let fits = |room: &Template| {
        let layout = Layout::Prefab(Prefab { templates: vec![room.clone()], ..Prefab::default() });
        let (width, height) = (64, 64);
        Recipe { width, height, layout, corridor_width, movement, ..Recipe::default() }
            .plan()
            .is_ok()
    };
    let suits = |room: &Template| !is_replaced(room) && (movement.clearance == 1 || fits(room));
    let added: Vec<Template> = bundled.into_iter().filter(suits).collect();
    own.extend(added);
}
