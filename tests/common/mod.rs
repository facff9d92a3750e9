//! Helpers shared by the integration tests.
#![allow(dead_code)]

use serde_json::Value;
use tangency::{Format, Layout, Options};

pub fn page_with(source: &str, options: &Options, format: Format, layout: &Layout) -> String {
    tangency::solve(source, options).unwrap_or_else(|error| panic!("{source}: {error}")).render(format, layout).unwrap()
}

pub fn page(source: &str, format: Format) -> String {
    page_with(source, &Options::default(), format, &Layout::default())
}

pub fn json_with(source: &str, options: &Options) -> Value {
    serde_json::from_str(&page_with(source, options, Format::Json, &Layout::default())).unwrap()
}

pub fn json(source: &str) -> Value {
    json_with(source, &Options::default())
}

/// The name and text of each gallery problem.
pub fn gallery() -> Vec<(String, String)> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/problems")).unwrap();
    let paths = folder.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|e| e == "opt"));
    let mut all: Vec<_> = paths
        .map(|path| (path.file_stem().unwrap().to_string_lossy().into_owned(), std::fs::read_to_string(&path).unwrap()))
        .collect();
    all.sort();
    all
}

pub fn close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-9 * (1.0 + a.abs())
}
