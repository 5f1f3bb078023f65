//! Finds the engine.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::project::root;

#[derive(Clone)]
pub struct Godot(pub PathBuf);

impl Godot {
    /// Through `GODOT`, then PATH; on Debian, as a last resort, by unpacking Debian's own.
    pub fn find() -> Result<Self> {
        if let Some(given) = env::var_os("GODOT").filter(|given| !given.is_empty()) {
            let path = which::which(&given)
                .with_context(|| format!("GODOT is {given:?}, which is no program"))?;
            return Self::checked(path);
        }
        let on_path = ["godot4", "godot"].into_iter().filter_map(|name| which::which(name).ok());
        if let Some(godot) = on_path.into_iter().find_map(|path| Self::checked(path).ok()) {
            return Ok(godot);
        }
        if !Path::new("/etc/debian_version").exists() {
            bail!(
                "Godot 4.4 or later was not found. Install it from godotengine.org, then put it on PATH as `godot` or set GODOT to its path."
            );
        }
        let path = duct::cmd!("bash", root().join("tools/unpack-godot")).read();
        Self::checked(path.context("Debian's Godot could not be unpacked; install Godot 4.4 or later and set GODOT to its path")?.into())
    }

    fn checked(path: PathBuf) -> Result<Self> {
        let godot = Self(path);
        let version = godot.version()?;
        let mut numbers = version.split('.').map(|number| number.parse::<u32>().ok());
        match (numbers.next().flatten(), numbers.next().flatten()) {
            (Some(4), Some(4..)) => Ok(godot),
            _ => bail!(
                "{} is version {version}, but Godot 4.4 or later is needed.",
                godot.0.display()
            ),
        }
    }

    fn version(&self) -> Result<String> {
        let output =
            duct::cmd!(&self.0, "--headless", "--version").stderr_null().unchecked().read()?;
        Ok(output.lines().last().unwrap_or_default().into())
    }

    /// Debian keeps it beside the editor. An official editor finds its own.
    pub fn release_template(&self) -> Option<PathBuf> {
        Some(self.0.canonicalize().ok()?.with_file_name("godot-template-release"))
            .filter(|path| path.exists())
    }
}

pub fn has_display() -> bool {
    !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY"]
            .into_iter()
            .any(|name| env::var_os(name).is_some_and(|value| !value.is_empty()))
}
