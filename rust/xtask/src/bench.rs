//! The core's benchmarks, then the ones that need the engine.

use std::collections::BTreeMap;
use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::addon;
use crate::platform::Platform;
use crate::project::{ADDON, Project, cargo, root, target_folder};

const PRESETS: &str = "bench/presets.gd";
const TURNS: usize = 9;

pub fn run() -> Result<()> {
    let project = crate::demo_project()?;
    cargo(["bench", "-q", "-p", "dungeon_core", "--bench", "*"]).run()?;
    project.run_script("bench/run.gd")
}

/// Times the presets beside an earlier commit's. The two take turns, and each one's fastest counts.
pub fn against(commit: &str) -> Result<()> {
    let (now, folder) = (crate::demo_project()?, target_folder().join("against"));
    let libraries =
        [addon::bin().join(Platform::host()?.installed_name()), build(commit, &folder)?];
    let then = Project::within(&folder, now.godot.clone())?;
    let mut cases = BTreeMap::<String, (String, [Vec<f64>; 2])>::new();
    for (side, project) in [&now, &then].into_iter().enumerate().cycle().take(2 * TURNS) {
        let run = project.run(["--headless", "--no-header", "-s", PRESETS], 300)?;
        for line in run.require_clean()?.lines() {
            let [name, time, levels] = line.split('\t').collect::<Vec<_>>()[..] else { continue };
            let case = cases.entry(name.into()).or_insert((levels.into(), Default::default()));
            ensure!(case.0 == levels, "{name}: the levels differ from those of {commit}");
            case.1[side].push(time.parse()?);
        }
    }
    println!("| Preset | Now | {commit} | Ratio |\n| --- | --- | --- | --- |");
    for (name, (_, times)) in cases {
        let [now, then] = times.map(|times| times.into_iter().fold(f64::INFINITY, f64::min));
        println!("| {name} | {now:.1} µs | {then:.1} µs | {:.1} |", then / now);
    }
    let [now, then] = [fs::metadata(&libraries[0])?, fs::metadata(&libraries[1])?]
        .map(|it| it.len() as f64 / 1e6);
    println!("| The library | {now:.1} MB | {then:.1} MB | {:.1} |", then / now);
    Ok(())
}

/// Checks a commit out with today's benchmark in it, and returns the path of its library.
fn build(commit: &str, folder: &Path) -> Result<PathBuf> {
    let archive = ["archive", "--format=zip", "--end-of-options", commit];
    let zip = duct::cmd("git", archive).dir(root()).stdout_capture().run();
    let zip = zip.context("--against needs a commit of this repository")?.stdout;
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    zip::ZipArchive::new(Cursor::new(zip))?.extract(folder)?;
    let script = Path::new("godot_project").join(PRESETS);
    fs::copy(root().join(&script), folder.join(&script))?;
    duct::cmd!("cargo", "xtask", "build").dir(folder).env_remove("CARGO_TARGET_DIR").run()?;
    Ok(folder.join(ADDON).join("bin").join(Platform::host()?.installed_name()))
}
