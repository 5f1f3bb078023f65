//! What the scene dock says of a builder that is not set up.

use godot::prelude::*;

use crate::nodes::painter::as_painter;
use crate::scripts::{is_idle, spelling};
use crate::settings::{DungeonSettings, validated};

pub fn of(builder: &Gd<Node>, settings: Option<&Gd<DungeonSettings>>) -> Vec<String> {
    let children = builder.get_children();
    let mut warnings = Vec::new();
    let painters: Vec<Gd<Node>> =
        children.iter_shared().filter(|it| spelling(it, "paint").is_some()).collect();
    // A user's painter may place them itself.
    let places_props =
        painters.iter().any(|it| it.is_class("DungeonSpawner") || as_painter(it).is_none());
    match settings.map(validated) {
        Some(Err(error)) => warnings.push(error.within("settings").to_string()),
        Some(Ok(scenery))
            if scenery.each_template().any(|room| room.bind().brings_tiles())
                && !children.iter_shared().any(|child| child.is_class("DungeonSpawner")) =>
        {
            warnings.push("A template's scene brings its own tiles; add a DungeonSpawner as a child to place it.".into());
        }
        Some(Ok(scenery))
            if !places_props && scenery.furnishings.iter().flatten().any(|look| look.solid) =>
        {
            warnings.push("Solid furniture will block the way unseen; add a DungeonSpawner as a child, and fill its prop_scenes.".into());
        }
        _ => {}
    }
    if painters.is_empty() {
        warnings.push(
            "Nothing will be painted; add a painter, such as a DungeonTilePainter, as a child."
                .into(),
        );
    }
    for idle in painters.iter().filter(|it| as_painter(it).is_none() && is_idle(it)) {
        warnings
            .push(format!("{} paints only in the game; add @tool to its script.", idle.get_name()));
    }
    warnings
}
