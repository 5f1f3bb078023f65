//! Other platforms. `docs/releasing.md` lists the tools that each needs.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::addon::Platform;
use crate::project::{Run, cargo, root, target_folder};

/// Older than Ubuntu 20.04's, which is 2.31.
const GLIBC: &str = "2.28";
const ARM64: &str = "aarch64-unknown-linux-gnu";
const WINDOWS: &str = "x86_64-pc-windows-gnu";

/// Returns the folder that holds the profiles' folders.
pub fn build(platform: Platform, arguments: &[&str]) -> Result<PathBuf> {
    let (command, triple) = match platform {
        Platform::LinuxX86_64 => ("zigbuild", "x86_64-unknown-linux-gnu"),
        Platform::LinuxArm64 => ("zigbuild", ARM64),
        Platform::WindowsX86_64 => ("build", WINDOWS),
        Platform::MacosArm64 => ("build", "aarch64-apple-darwin"),
    };
    let target = if command == "zigbuild" { format!("{triple}.{GLIBC}") } else { triple.into() };
    let built = cargo([command, "--target", &target].iter().chain(arguments)).run();
    built.context("docs/releasing.md lists the tools that this platform needs")?;
    Ok(target_folder().join(triple))
}

/// Each run compares its levels with the one committed catalog, so all are equal if all pass.
pub fn check_catalog() -> Result<()> {
    let arm64 = [
        ("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", "aarch64-linux-gnu-gcc"),
        ("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER", "qemu-aarch64 -L /usr/aarch64-linux-gnu"),
    ];
    let libraries = libraries_for_wine()?;
    let wine = [
        ("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", "wine"),
        ("WINEDEBUG", "fixme-all"),
        ("WINEPATH", &libraries.to_string_lossy()),
    ];
    let unoptimised = "profile.dev.package.dungeon_core.opt-level=0";
    for (name, flags, variables) in [
        ("debug", &["--config", unoptimised][..], &[][..]),
        ("release", &["--release"], &[]),
        ("arm64 under qemu", &["--release", "--target", ARM64], &arm64),
        ("Windows under Wine", &["--release", "--target", WINDOWS], &wine),
    ] {
        let test = cargo(
            ["test", "-p", "dungeon_core", "--test", "core"]
                .iter()
                .chain(flags)
                .chain(&["catalog"]),
        );
        let run = Run::of(
            variables.iter().fold(test, |test, (name, value)| test.env(name, value)),
            1200,
        )?;
        ensure!(
            run.fault.is_none() && run.output.contains(" 1 passed"),
            "{}\n{name}: the catalog did not pass",
            run.output
        );
        println!("{name}: every level equals the catalog");
    }
    Ok(())
}

/// Builds the DLL that Wine 8 lacks, and returns its folder.
fn libraries_for_wine() -> Result<PathBuf> {
    let folder = target_folder().join("wine");
    std::fs::create_dir_all(&folder)?;
    let exports = root().join("tools/bcryptprimitives.def");
    duct::cmd!("x86_64-w64-mingw32-gcc", "-shared", exports, "-o", "bcryptprimitives.dll")
        .dir(&folder)
        .run()
        .context("docs/releasing.md lists the tools that cross-check needs")?;
    Ok(folder)
}
