//! The templates of any layout, and which of them a floor has.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::{Basics, Layout};
use crate::error::{Error, Result, invalid};
use crate::model::Role;
use crate::template::{Template, TemplateSet};

/// The templates are read anew for each.
const MAX_CHANGES: usize = 32;

impl Layout {
    pub(crate) fn templates(&self) -> &[Template] {
        match self {
            Self::Scatter(layout) => &layout.templates,
            Self::Bsp(layout) => &layout.templates,
            Self::Prefab(layout) => &layout.templates,
            Self::Slots(layout) => &layout.templates,
            Self::Flow(layout) => &layout.templates,
            _ => &[],
        }
    }

    pub(crate) fn with_templates(&self, templates: Vec<Template>) -> Self {
        let mut layout = self.clone();
        match &mut layout {
            Self::Scatter(layout) => layout.templates = templates,
            Self::Bsp(layout) => layout.templates = templates,
            Self::Prefab(layout) => layout.templates = templates,
            Self::Flow(layout) => layout.templates = templates,
            Self::Slots(layout) => layout.templates = templates,
            _ => {}
        }
        layout
    }

    /// The first of `floors`, and each at which a template comes or goes.
    pub(super) fn template_changes(&self, floors: Range<i32>) -> BTreeSet<i32> {
        let edges = self.templates().iter().flat_map(|template| template.floors.edges());
        edges.filter(|floor| floors.contains(floor)).chain([floors.start]).collect()
    }

    /// The layout from each change on. Empty if all these floors have all its templates.
    pub(crate) fn by_floor(
        &self,
        basics: &Basics,
        floors: Range<i32>,
    ) -> Result<BTreeMap<i32, (Self, TemplateSet)>> {
        let is_on_all =
            |it: &Template| it.floors.contains(floors.start) && it.floors.contains(floors.end - 1);
        if self.templates().iter().all(is_on_all) {
            return Ok(BTreeMap::new());
        }
        let changes = self.template_changes(floors);
        if changes.len() > MAX_CHANGES {
            return invalid!(
                "layout.templates come and go on {} floors; keep their min_floor and max_floor to {MAX_CHANGES} numbers.",
                changes.len()
            );
        }
        let on_floor = |floor: i32| {
            let mut templates = self.templates().to_vec();
            for absent in templates
                .iter_mut()
                .filter(|it| !it.floors.contains(floor) && it.role != Role::Stairs)
            {
                (absent.weight, absent.min_count) = (0, 0);
            }
            let layout = self.with_templates(templates);
            let (set, _) = layout
                .prepare(basics)
                .map_err(|it| Error::Invalid(format!("{it} That is on floor {floor}.")))?;
            if layout.capabilities().is_only_templates && set.usable_shapes().next().is_none() {
                return invalid!(
                    "layout.templates has none for floor {floor}; change a min_floor or a max_floor."
                );
            }
            Ok((floor, (layout, set)))
        };
        changes.into_iter().map(on_floor).collect()
    }
}
