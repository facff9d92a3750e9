//! The gallery is the snapshot suite. After a deliberate change, run the tests with `INSTA_UPDATE=always`.

use crate::common::*;
use tangency::{Detail, Format, Layout, Options, Part};

#[test]
fn pages_match_their_snapshots() {
    for (name, source) in gallery() {
        insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
            insta::assert_snapshot!(name, page(&source, Format::Markdown));
        });
    }
}

/// A process that writes one page loads only part of the templates.
#[test]
fn the_command_writes_the_same_pages_as_the_library() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("problems");
    for (name, source) in gallery() {
        let layout = Layout { detail: Detail::Full, python: true, ..Layout::default() };
        let expected = [(); 2].map(|()| page_with(&source, &Options::default(), Format::Html, &layout));
        let (_, written, _) =
            run(&folder, &["solve", &format!("{name}.opt"), "-f", "html", "--detail", "full", "--python"]);
        assert_eq!(written, expected[1], "{name}");
    }
}

#[test]
fn every_problem_is_decided_and_every_page_is_clean() {
    let everything = [Part::Solution, Part::Dual, Part::Sensitivity, Part::SecondOrder];
    for (name, source) in gallery() {
        assert_eq!(tangency::solve(&source, &Options::default()).unwrap().shortcoming(), None, "{name}");
        for parts in [&[][..], &[Part::Setup], &everything] {
            let solution = tangency::solve(&source, &Options { parts: parts.to_vec(), ..Options::default() }).unwrap();
            for detail in [Detail::Answer, Detail::Steps, Detail::Full] {
                let render = |format| solution.render(format, &Layout { detail, ..Layout::default() }).unwrap();
                let (markdown, text) = (render(Format::Markdown), render(Format::Text));
                for blemish in ["+ -", "- -", " 1x", "$$$", " ,", " .", "..", "()", "$ $"] {
                    assert!(!markdown.contains(blemish), "{name} has `{blemish}`:\n{markdown}");
                }
                assert!(!markdown.chars().any(|c| ('\u{e000}'..'\u{e010}').contains(&c)), "{name}");
                assert!(!text.contains(['\\', '$']), "{name}:\n{text}");
                assert!(!render(Format::Html).contains("<code>"), "{name} has a formula that is not MathML");
            }
        }
    }
}

#[test]
fn every_preset_gives_the_same_optimisers() {
    let optimisers = |source: &str, preset: &str| {
        let document = json_with(source, &Options { notation_override: preset.into(), ..Options::default() });
        let summary = |answer: &serde_json::Value| {
            let mut points: Vec<String> =
                answer["points"].as_array().unwrap().iter().map(|point| point["at"].to_string()).collect();
            points.sort();
            (
                answer["status"].clone(),
                answer["value"].clone(),
                answer["all_points"].as_bool().unwrap().then_some(points),
            )
        };
        document["answers"].as_array().unwrap().iter().map(summary).collect::<Vec<_>>()
    };
    for (name, source) in gallery() {
        let expected = optimisers(&source, "default");
        for preset in ["boyd", "nocedal", "calculus", "economics", "ml"] {
            assert_eq!(optimisers(&source, preset), expected, "{name} in {preset}");
        }
    }
}
