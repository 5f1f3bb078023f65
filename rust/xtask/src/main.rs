//! The project's commands.

mod addon;
mod bench;
mod checks;
mod cross;
mod godot;
mod install_test;
mod package;
mod project;

use anyhow::Result;
use clap::{Parser, Subcommand};

use addon::Platform;
use godot::Godot;
use project::{Project, cargo};

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Builds, tests and ships Dungeon Generator")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Builds the extension and opens the demo; without a display, prints its map
    Demo {
        /// Opens the demo project in the editor
        #[arg(long)]
        editor: bool,
    },
    /// Runs the format and lint checks, the Rust tests and the engine tests
    Test {
        /// Runs only the engine tests whose file or name holds this text
        only: Option<String>,
    },
    /// Puts the release library into the addon
    Build {
        /// Builds for another platform than this one; see docs/releasing.md
        #[arg(long, value_enum)]
        platform: Option<Platform>,
    },
    /// Times the generator beside its alternatives
    Bench,
    /// Writes the addon, with every library in its bin folder, as a zip into dist/
    Package {
        /// Takes the libraries as they are, without building this platform's
        #[arg(long)]
        no_build: bool,
    },
    /// Rewrites the seed catalog and the list of public names from today's results
    Catalog,
    /// Checks the seed catalog in debug and release, on arm64 under qemu and on Windows under Wine
    CrossCheck,
    /// Draws the pictures in docs/
    Pictures,
}

fn main() -> Result<()> {
    match Arguments::parse().command {
        Command::Demo { editor } => demo(editor),
        Command::Test { only } => checks::run(only.as_deref()),
        Command::Build { platform } => addon::build(platform, "release"),
        Command::Bench => bench::run(),
        Command::Package { no_build } => {
            if !no_build {
                addon::build(None, "release")?;
            }
            package::write(&project::root().join("dist")).map(drop)
        }
        Command::Catalog => {
            cargo(["test", "-p", "dungeon_core", "catalog"]).env("UPDATE_CATALOG", "1").run()?;
            demo_project()?.run_script("tests/write_api.gd")
        }
        Command::CrossCheck => cross::check_catalog(),
        Command::Pictures => demo_project()?.draw("tools/pictures.gd"),
    }
}

fn demo_project() -> Result<Project> {
    let godot = Godot::find()?;
    addon::build(None, "release")?;
    Project::demo(godot)
}

fn demo(editor: bool) -> Result<()> {
    let project = demo_project()?;
    if editor {
        anyhow::ensure!(godot::has_display(), "The editor needs a display, and there is none.");
        project.command(["--editor"]).run()?;
    } else if godot::has_display() {
        project.command([]).run()?;
    } else {
        print!("{}", project.run(["--headless"], 60)?.require_clean()?);
    }
    Ok(())
}
