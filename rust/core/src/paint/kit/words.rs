//! The words by which artists name the pieces of a kit.

pub(super) const WALL: &[&str] = &["wall"];
pub(super) const FLOOR: &[&str] = &["floor", "ground", "tile", "paving", "pavement"];
pub(super) const CEILING: &[&str] = &["ceiling", "roof", "vault"];
pub(super) const DOORWAY: &[&str] = &[
    "door",
    "doorway",
    "doorframe",
    "arch",
    "archway",
    "gate",
    "gateway",
    "entrance",
    "portal",
    "opening",
];
pub(super) const POST: &[&str] = &["post", "pillar", "column", "pilaster", "support", "corner"];
pub(super) const STAIRS: &[&str] = &["stair", "staircase", "stairway", "step", "ramp"];
pub(super) const RAILING: &[&str] =
    &["railing", "rail", "fence", "barrier", "balustrade", "banister", "parapet", "handrail"];
pub(super) const CORRIDOR: &[&str] = &["corridor", "hallway", "hall", "tunnel", "passage"];
pub(super) const HANGING: &[&str] =
    &["torch", "sconce", "banner", "flag", "tapestry", "painting", "shield", "lantern", "lamp"];
/// It is the kind of its thing that is made for a wall.
pub(super) const MOUNTED: &[&str] = &["wall", "mount", "mounted", "hanging"];
pub(super) const TOP: &[&str] = &["top", "upper"];
pub(super) const MIDDLE: &[&str] = &["middle", "mid"];
pub(super) const HALF: &[&str] = &["half"];
/// A piece of another material does not mix with the rest.
const MATERIALS: &[&str] = &[
    "wood", "wooden", "plank", "dirt", "earth", "mud", "sand", "grass", "snow", "ice", "metal",
    "iron", "marble", "brick", "plaster", "carpet", "water", "lava",
];
/// They do not make a piece less plain.
const NEUTRAL: &[&str] = &[
    "modular", "template", "dungeon", "stone", "straight", "plain", "basic", "default", "base",
    "bottom", "lower", "large", "big", "tile", "mesh", "model", "piece", "kit",
];

/// The words of a file's name, in lower case, without numbers and single letters.
pub(super) struct Words(Vec<String>);

impl Words {
    pub fn of(name: &str) -> Self {
        let mut spaced = String::new();
        let mut last = ' ';
        for letter in name.chars() {
            if letter.is_uppercase() && last.is_lowercase() {
                spaced.push(' ');
            }
            spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
            last = letter;
        }
        let spaced = spaced.to_lowercase();
        Self(spaced.split(' ').filter(|word| word.len() > 1).map(String::from).collect())
    }

    /// The first of some words that it has.
    pub fn find(&self, words: &[&'static str]) -> Option<&'static str> {
        words.iter().copied().find(|wanted| self.0.iter().any(|word| is_form_of(word, wanted)))
    }

    pub fn has(&self, words: &[&'static str]) -> bool {
        self.find(words).is_some()
    }

    pub fn material(&self) -> Option<&'static str> {
        self.find(MATERIALS)
    }

    /// The plainest piece of a kind has the fewest, as `wall` has beside `wall_cracked`.
    pub fn qualifiers(&self) -> usize {
        self.0.iter().filter(|word| !NEUTRAL.iter().any(|it| is_form_of(word, it))).count()
    }
}

fn is_form_of(word: &str, singular: &str) -> bool {
    matches!(word.strip_prefix(singular), Some("" | "s" | "es"))
}
