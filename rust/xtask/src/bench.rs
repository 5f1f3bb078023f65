//! The core's benchmarks, then the ones that need the engine.

use anyhow::Result;

use crate::project::cargo;

pub fn run() -> Result<()> {
    let project = crate::demo_project()?;
    cargo(["bench", "-q", "-p", "dungeon_core", "--bench", "*"]).run()?;
    project.run_script("bench/run.gd")
}
