//! Tools from PyPI, which are installed into `target/` when they are first needed.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::project::target_folder;

pub const GDTOOLKIT: &[&str] = &["gdtoolkit==4.5.0"];
pub const ZIG: &[&str] = &["cargo-zigbuild==0.24.1", "ziglang==0.17.1"];

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const PROGRAMS: &str = if cfg!(windows) { "Scripts" } else { "bin" };

/// Returns the folder of their programs.
pub fn install(packages: &[&str]) -> Result<PathBuf> {
    let home = target_folder().join("python").join(packages[0].replace("==", "-"));
    let (programs, ready) = (home.join(PROGRAMS), home.join("ready"));
    if !ready.exists() {
        let made = duct::cmd!(PYTHON, "-m", "venv", "--clear", &home).run();
        made.context("Python 3 with its venv module is needed; on Debian, python3-venv")?;
        let install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"];
        duct::cmd(programs.join("python"), install.iter().chain(packages)).run()?;
        fs::write(ready, "")?;
    }
    Ok(programs)
}

/// Returns PATH, with their programs first.
pub fn path_with(packages: &[&str]) -> Result<OsString> {
    let path = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths([install(packages)?].into_iter().chain(env::split_paths(&path)))?)
}
