//! Builds a library and puts it into the addon.

use std::env::consts::{ARCH, OS};
use std::fs;

use anyhow::{Context, Result};
use clap::ValueEnum;

use crate::cross;
use crate::project::{ADDON, cargo, root, target_folder};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Platform {
    LinuxX86_64,
    LinuxArm64,
    WindowsX86_64,
    MacosArm64,
}

impl Platform {
    pub fn host() -> Result<Self> {
        match (OS, ARCH) {
            ("linux", "x86_64") => Ok(Self::LinuxX86_64),
            ("linux", "aarch64") => Ok(Self::LinuxArm64),
            ("windows", "x86_64") => Ok(Self::WindowsX86_64),
            ("macos", "aarch64") => Ok(Self::MacosArm64),
            _ => {
                anyhow::bail!("The addon has no library for {OS} on {ARCH}; see docs/releasing.md.")
            }
        }
    }

    /// Cargo's name for the library, and the end of its name in the addon.
    fn file_names(self) -> (&'static str, &'static str) {
        match self {
            Self::LinuxX86_64 => ("libdungeon_generator.so", "linux.x86_64.so"),
            Self::LinuxArm64 => ("libdungeon_generator.so", "linux.arm64.so"),
            Self::WindowsX86_64 => ("dungeon_generator.dll", "windows.x86_64.dll"),
            Self::MacosArm64 => ("libdungeon_generator.dylib", "macos.arm64.dylib"),
        }
    }
}

/// `profile` is Cargo's. With a `platform` it uses the cross tools, even for this machine's own.
pub fn build(platform: Option<Platform>, profile: &str) -> Result<()> {
    let arguments = ["-p", "dungeon_generator", "--profile", profile];
    let output = match platform {
        Some(platform) => cross::build(platform, &arguments)?,
        None => cargo(["build"].into_iter().chain(arguments)).run().map(|_| target_folder())?,
    };
    let (built, ending) = platform.map_or_else(Platform::host, Ok)?.file_names();
    let built = output.join(if profile == "dev" { "debug" } else { profile }).join(built);

    // A running editor has the old file mapped, so it is replaced and not written over.
    let bin = root().join(ADDON).join("bin");
    let (fresh, installed) =
        (bin.join("fresh.tmp"), bin.join(format!("dungeon_generator.{ending}")));
    fs::create_dir_all(&bin)?;
    fs::copy(&built, &fresh).with_context(|| format!("copying {}", built.display()))?;
    Ok(fs::rename(fresh, installed)?)
}
