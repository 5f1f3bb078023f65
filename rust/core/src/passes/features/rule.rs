use crate::error::{Result, invalid};
use crate::grid::Size;
use crate::limits::{FloorRange, Limit};
use crate::model::tags::{self, TagFilter};
use crate::model::{Feature, Footing};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Lake,
    River,
    Patch,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FeatureRule {
    pub id: String,
    pub form: Form,
    pub min_count: i32,
    pub max_count: i32,
    /// About how far across a lake or a patch is. A river is a quarter as wide.
    pub size: i32,
    pub blocks: bool,
    /// Empty for no rim.
    pub rim_id: String,
    /// Empty for crossings of plain floor.
    pub bridge_id: String,
    /// It lies at one of these rooms.
    pub tags: TagFilter,
    pub floors: FloorRange,
}

impl Default for FeatureRule {
    fn default() -> Self {
        Self {
            id: "water".into(),
            form: Form::Lake,
            min_count: 1,
            max_count: 1,
            size: 12,
            blocks: true,
            rim_id: "shallows".into(),
            bridge_id: "bridge".into(),
            tags: TagFilter::default(),
            floors: FloorRange::default(),
        }
    }
}

impl FeatureRule {
    pub const COUNT: Limit = Limit::new("features.size()", 0, 64);
    pub const MIN_COUNT: Limit = Limit::new("min_count", 0, 10_000);
    pub const MAX_COUNT: Limit = Limit::new("max_count", 0, 10_000);
    pub const SIZE: Limit = Limit::new("size", 3, 128);

    pub fn validate(&self) -> Result<()> {
        if tags::tidy(&self.id).is_empty() {
            return invalid!("id is empty; name the feature, such as \"water\".");
        }
        Limit::check_pair((Self::MIN_COUNT, self.min_count), (Self::MAX_COUNT, self.max_count))?;
        Self::SIZE.check(self.size).map(drop)
    }

    /// About how many cells are looked at to lay one.
    pub(crate) fn reach(&self, map: Size) -> i64 {
        let side = i64::from(self.size + 16);
        side * if self.form == Form::River { map.width.max(map.height).into() } else { side }
    }

    /// A patch never does.
    pub fn does_block(&self) -> bool {
        self.blocks && self.form != Form::Patch
    }

    /// Its own, its rim and its bridges, each with the property that names it.
    pub(crate) fn parts(&self) -> [(&'static str, Option<Feature>); 3] {
        let part = |id: &str, footing, is_used: bool| {
            Some(Feature { id: tags::tidy(id), footing }).filter(|it| is_used && !it.id.is_empty())
        };
        let footing = if self.does_block() { Footing::Blocked } else { Footing::Walkable };
        [
            ("id", part(&self.id, footing, true)),
            ("rim_id", part(&self.rim_id, Footing::Walkable, self.form != Form::Patch)),
            ("bridge_id", part(&self.bridge_id, Footing::Bridge, self.does_block())),
        ]
    }
}

/// Every feature that the rules name, once.
pub(crate) fn kinds(rules: &[FeatureRule]) -> Result<Vec<Feature>> {
    let mut kinds: Vec<Feature> = Vec::new();
    for (index, rule) in rules.iter().enumerate() {
        for (property, part) in rule.parts() {
            let Some(part) = part else { continue };
            match kinds.iter().find(|known| known.id == part.id) {
                None => kinds.push(part),
                Some(known) if *known == part => {}
                Some(_) => {
                    return invalid!(
                        "features[{index}].{property} is \"{}\", which is also the id of something that \
                         is walked on differently; choose another.",
                        part.id
                    );
                }
            }
        }
    }
    Ok(kinds)
}
