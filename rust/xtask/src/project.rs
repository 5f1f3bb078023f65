//! Runs Godot in a project, always with a time limit.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use duct::Expression;

use crate::godot::Godot;

pub const ADDON: &str = "addons/dungeon_generator";

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("xtask lies in rust/xtask")
}

pub fn target_folder() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

pub fn cargo<T: Into<OsString>>(arguments: impl IntoIterator<Item = T>) -> Expression {
    duct::cmd("cargo", arguments).dir(root())
}

pub struct Project {
    pub godot: Godot,
    pub folder: PathBuf,
}

/// What a run printed, and why it is a failure if it is one.
pub struct Run {
    pub output: String,
    pub fault: Option<String>,
}

impl Project {
    /// The repository's own project, with the addon linked in and everything imported.
    pub fn demo(godot: Godot) -> Result<Self> {
        Self::within(root(), godot)
    }

    /// The same in any checkout.
    pub fn within(checkout: &Path, godot: Godot) -> Result<Self> {
        let project = Self { godot, folder: checkout.join("godot_project") };
        let link = project.folder.join("addons");
        if !link.exists() {
            #[cfg(unix)]
            std::os::unix::fs::symlink("../addons", link)?;
            #[cfg(windows)]
            junction::create(checkout.join("addons"), link)?;
        }
        // The demo then does not depend on the addon's guard against a crash on the first import.
        let list = project.folder.join(".godot/extension_list.cfg");
        fs::create_dir_all(project.folder.join(".godot"))?;
        fs::write(list, format!("res://{ADDON}/dungeon_generator.gdextension\n"))?;
        project.import()?;
        Ok(project)
    }

    pub fn import(&self) -> Result<()> {
        self.run(["--headless", "--import"], 180)?.require_clean().map(drop)
    }

    pub fn command<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> Expression {
        duct::cmd(&self.godot.0, ["--path", "."].into_iter().chain(arguments)).dir(&self.folder)
    }

    /// The user's own editor settings and caches are left alone.
    pub fn isolated(&self, command: Expression) -> Expression {
        let home = target_folder().join("godot-home");
        let folders = ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"];
        folders.into_iter().fold(command, |command, name| command.env(name, &home))
    }

    pub fn run<'a>(
        &self,
        arguments: impl IntoIterator<Item = &'a str>,
        seconds: u64,
    ) -> Result<Run> {
        Run::of(self.isolated(self.command(arguments)), seconds)
    }

    pub fn run_script(&self, script: &str) -> Result<()> {
        print!("{}", self.run(["--headless", "--no-header", "-s", script], 900)?.require_clean()?);
        Ok(())
    }

    /// Runs a script that needs a window.
    pub fn draw(&self, script: &str) -> Result<()> {
        ensure!(crate::godot::has_display(), "Drawing needs a display; try it under xvfb-run.");
        self.run(["--audio-driver", "Dummy", "-s", script], 300)?.require_clean().map(drop)
    }
}

impl Run {
    pub fn of(command: Expression, seconds: u64) -> Result<Self> {
        let process =
            command.stdin_null().stderr_to_stdout().stdout_capture().unchecked().start()?;
        let hangs = process.wait_timeout(Duration::from_secs(seconds))?.is_none();
        if hangs {
            process.kill()?;
        }
        let ended = process.wait()?;
        let output = String::from_utf8_lossy(&ended.stdout).into_owned();
        let leaks = ["leaked at exit", "still in use at exit", "were leaked"]
            .iter()
            .any(|sign| output.contains(sign));
        let fault = if hangs {
            Some(format!("it hung for {seconds} seconds"))
        } else if !ended.status.success() {
            Some(format!("it ended with {}", ended.status))
        } else if leaks {
            Some("it leaked objects".into())
        } else {
            None
        };
        Ok(Self { output, fault })
    }

    /// For runs that expect no logged error. Godot's exit code does not tell of one.
    pub fn require_clean(self) -> Result<String> {
        if let Some(fault) = self.fault {
            bail!("{}\nGodot failed: {fault}.", self.output);
        }
        if self.output.contains("ERROR:") {
            bail!("{}\nGodot failed: it logged an error.", self.output);
        }
        Ok(self.output)
    }
}
