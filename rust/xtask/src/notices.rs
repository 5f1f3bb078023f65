//! The licences of the crates that the libraries link.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;

use anyhow::{Context, Result};
use cargo_metadata::{DependencyKind, MetadataCommand, Package};

use crate::project::root;

/// Every crate that is linked into a library, then each distinct licence text that they carry.
pub fn text() -> Result<String> {
    let mut text = String::from(
        "The libraries in bin/ contain the Rust standard library (MIT OR Apache-2.0) and the crates below, all\n\
         unchanged. The source of each is at its address. The godot-rust crates are under the Mozilla Public\n\
         License 2.0, which is at https://mozilla.org/MPL/2.0/ and asks nothing of your game's own code.\n\n",
    );
    let mut licences = BTreeMap::<String, Vec<String>>::new();
    for package in linked_packages()? {
        let (licence, address) = (
            package.license.as_deref().unwrap_or_default(),
            package.repository.as_deref().unwrap_or_default(),
        );
        writeln!(text, "{} {} ({licence}) {address}", package.name, package.version)?;
        for file in fs::read_dir(package.manifest_path.with_file_name(""))? {
            let file = file?;
            if file.file_name().to_string_lossy().to_uppercase().starts_with("LICEN")
                && file.file_type()?.is_file()
            {
                licences
                    .entry(fs::read_to_string(file.path())?)
                    .or_default()
                    .push(package.name.to_string());
            }
        }
    }
    for (licence, names) in licences {
        write!(text, "\n\n---- {} ----\n\n{licence}", names.join(", "))?;
    }
    Ok(text)
}

fn linked_packages() -> Result<Vec<Package>> {
    let metadata = MetadataCommand::new().current_dir(root()).exec()?;
    let resolve = metadata.resolve.as_ref().context("Cargo resolved nothing")?;
    let extension = metadata.packages.iter().find(|package| package.name == "dungeon_generator");
    let (mut linked, mut pending) =
        (BTreeSet::new(), Vec::from_iter(extension.map(|package| &package.id)));
    while let Some(id) = pending.pop() {
        let is_macro = metadata[id].targets.iter().any(|target| target.is_proc_macro());
        if !is_macro && linked.insert(id) {
            let normal = resolve[id].deps.iter().filter(|dependency| {
                dependency.dep_kinds.iter().any(|info| info.kind == DependencyKind::Normal)
            });
            pending.extend(normal.map(|dependency| &dependency.pkg));
        }
    }
    Ok(linked
        .into_iter()
        .map(|id| metadata[id].clone())
        .filter(|package| package.source.is_some())
        .collect())
}
