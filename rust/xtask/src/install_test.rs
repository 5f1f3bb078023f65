//! Does what a user does: unpacks the zip into a blank project, runs it, exports it and runs that.

use std::fs::{self, File};

use anyhow::{Result, ensure};
use zip::ZipArchive;

use crate::godot::Godot;
use crate::package;
use crate::project::{ADDON, Project, Run, root};

const SUCCESS: &str = "painted 369 cells";

pub fn run(godot: Godot) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let project = Project { godot, folder: scratch.path().join("game") };
    let mut zip = ZipArchive::new(File::open(package::write(scratch.path())?)?)?;
    zip.extract(&project.folder)?;
    ensure!(fs::read_dir(&project.folder)?.count() == 1, "the zip holds more than the addon");
    let notices = fs::read_to_string(project.folder.join(ADDON).join("THIRD_PARTY_NOTICES.txt"))?;
    ensure!(
        notices.contains("godot-core") && notices.contains("MPL-2.0"),
        "the notices leave out gdext"
    );

    for file in fs::read_dir(root().join("godot_project/tests/blank_project"))? {
        let file = file?;
        fs::copy(file.path(), project.folder.join(file.file_name()))?;
    }
    fs::remove_file(project.folder.join(".gdignore"))?;
    project.import()?;
    let output = project.run(["--headless"], 60)?.require_clean()?;
    ensure!(output.contains(SUCCESS), "{output}");

    let (platform, file) = match std::env::consts::OS {
        "windows" => ("Windows Desktop", "game.exe"),
        "linux" => ("Linux", "game.x86_64"),
        // An app for macOS needs signing, so there the test ends with the run in the editor.
        _ => return Ok(()),
    };
    let template = project.godot.release_template().unwrap_or_default();
    let architecture = std::env::consts::ARCH.replace("aarch64", "arm64");
    let preset = format!(
        "[preset.0]\nname=\"Game\"\nrunnable=true\nplatform=\"{platform}\"\nexport_filter=\"all_resources\"\ninclude_filter=\"\"\nexclude_filter=\"\"\n\
         [preset.0.options]\ncustom_template/release={template:?}\nbinary_format/architecture=\"{architecture}\"\napplication/modify_resources=false\n"
    );
    fs::write(project.folder.join("export_presets.cfg"), preset)?;
    let game = scratch.path().join(file);
    let export =
        project.command(["--headless", "--export-release", "Game", &game.to_string_lossy()]);
    Run::of(export, 120)?.require_clean()?;
    let output = Run::of(duct::cmd!(&game, "--headless"), 60)?.require_clean()?;
    ensure!(output.contains(SUCCESS) && !output.contains("WARNING"), "{output}");
    Ok(())
}
