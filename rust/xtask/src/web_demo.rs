//! The demos in a browser.

use std::env;
use std::fs::{self, File};
use std::path::Path;

use anyhow::{Result, anyhow};
use tiny_http::{Header, Request, Response, Server};

use crate::addon;
use crate::export::Preset;
use crate::platform::Platform;
use crate::project::target_folder;

const ADDRESS: &str = "127.0.0.1:8060";

pub fn run(threads: bool) -> Result<()> {
    addon::build(Some(if threads { Platform::WebThreads } else { Platform::Web }))?;
    let project = crate::demo_project()?;
    let site = target_folder().join(if threads { "site-threads" } else { "site" });
    fs::create_dir_all(&site)?;
    let preset = Preset {
        platform: "Web",
        template: env::var_os("GODOT_WEB_TEMPLATE").map(Into::into),
        options: format!("variant/extensions_support=true\nvariant/thread_support={threads}"),
        ..Preset::default()
    };
    preset.export(&project, &site.join("index.html"))?;

    let server = Server::http(ADDRESS).map_err(|error| anyhow!("serving {ADDRESS}: {error}"))?;
    println!("The demos are at http://{ADDRESS}/ until you press Ctrl+C.");
    // A browser that has closed its tab is no reason to stop.
    server.incoming_requests().for_each(|request| drop(answer(&site, request)));
    Ok(())
}

/// The site has no folders, so only a file's name is read from the address.
fn answer(site: &Path, request: Request) -> std::io::Result<()> {
    let address = request.url().split('?').next().unwrap_or_default();
    let path = site.join(Path::new(address).file_name().unwrap_or("index.html".as_ref()));
    let Ok(file) = File::open(&path) else { return request.respond(Response::empty(404)) };
    let kind = match path.extension().and_then(|extension| extension.to_str()) {
        Some("html") => "text/html",
        Some("js") => "text/javascript",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    };
    // Browsers allow threads only on a page with the last two.
    let headers = [
        ("Content-Type", kind),
        ("Cross-Origin-Opener-Policy", "same-origin"),
        ("Cross-Origin-Embedder-Policy", "require-corp"),
    ];
    let headers = headers.into_iter().flat_map(|(name, value)| Header::from_bytes(name, value));
    request.respond(headers.fold(Response::from_file(file), Response::with_header))
}
