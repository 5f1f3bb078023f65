//! Exports a project as a game.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::project::{Project, Run};

#[derive(Default)]
pub struct Preset {
    pub platform: &'static str,
    /// With none, the editor's own.
    pub template: Option<PathBuf>,
    /// Lines of `export_presets.cfg`.
    pub options: String,
    pub contents: Contents,
}

#[derive(Clone, Copy, Default)]
pub enum Contents {
    #[default]
    Everything,
    /// This scene and what it needs.
    Scene(&'static str),
    /// Everything, with its visuals stripped.
    DedicatedServer,
}

impl Preset {
    pub fn export(&self, project: &Project, game: &Path) -> Result<()> {
        let Self { platform, options, .. } = self;
        let template = self.template.clone().unwrap_or_default();
        let filter = match self.contents {
            Contents::Everything => "\"all_resources\"".into(),
            Contents::Scene(scene) => {
                format!("\"scenes\"\nexport_files=PackedStringArray({scene:?})")
            }
            Contents::DedicatedServer => {
                "\"customized\"\ndedicated_server=true\ncustomized_files={\"res://\": \"strip\"}"
                    .into()
            }
        };
        let text = format!(
            "[preset.0]\nname=\"Game\"\nrunnable=true\nplatform=\"{platform}\"\n\
             export_filter={filter}\ninclude_filter=\"\"\nexclude_filter=\"\"\n\
             [preset.0.options]\ncustom_template/release={template:?}\n{options}\n"
        );
        fs::write(project.folder.join("export_presets.cfg"), text)?;
        // Not isolated: an official editor keeps its templates in the user's folders.
        let export = ["--headless", "--export-release", "Game", &game.to_string_lossy()];
        Run::of(project.command(export), 300)?.require_clean().map(drop)
    }
}
