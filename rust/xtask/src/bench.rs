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
    project.run_script("bench/run.gd")?;
    project.run_script("bench/furnished.gd")
}

/// One line of the benchmark's output, over all turns.
struct Case {
    /// A hash of what it made.
    results: String,
    /// The fastest microseconds, now and at the earlier commit.
    times: [f64; 2],
}

/// Times the presets beside an earlier commit's. The two take turns, and each one's fastest counts.
pub fn against(commit: &str) -> Result<()> {
    let now = crate::demo_project()?;
    let folder = target_folder().join("against");
    let library_now = addon::bin().join(Platform::host()?.installed_name());
    let library_then = build(commit, &folder)?;
    let then = Project::within(&folder, now.godot.clone())?;

    let mut cases = BTreeMap::new();
    for _ in 0..TURNS {
        for (side, project) in [&now, &then].into_iter().enumerate() {
            let run = project.run(["--headless", "--no-header", "-s", PRESETS], 300)?;
            for line in run.require_clean()?.lines() {
                let [name, time, results] = line.split('\t').collect::<Vec<_>>()[..] else {
                    continue;
                };
                let first = Case { results: results.into(), times: [f64::INFINITY; 2] };
                let case = cases.entry(name.to_owned()).or_insert(first);
                ensure!(
                    case.results == results,
                    "{name}: the results differ from those of {commit}"
                );
                case.times[side] = case.times[side].min(time.parse()?);
            }
        }
    }

    println!("| Work | Now | {commit} | Now / then |\n| --- | --- | --- | --- |");
    for (name, Case { times: [now, then], .. }) in cases {
        ensure!(now.is_finite(), "{name} was timed at {commit}, but not now");
        if then.is_finite() {
            println!("| {name} | {now:.1} µs | {then:.1} µs | {:.2} |", now / then);
        } else {
            println!("| {name} | {now:.1} µs | it is newer | |");
        }
    }
    let now = fs::metadata(library_now)?.len() as f64 / 1e6;
    let then = fs::metadata(library_then)?.len() as f64 / 1e6;
    println!("| The library | {now:.1} MB | {then:.1} MB | {:.2} |", now / then);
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
