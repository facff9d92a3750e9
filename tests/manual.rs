//! The manual's examples work, and its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::run;

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let paths =
        fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path()).chain([root.join("README.md")]);
    let pages = paths.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap().replace('\r', ""))).collect()
}

/// The blocks of the manual that open with this fence and language.
fn blocks(fence: &str, language: &str) -> Vec<String> {
    let of = |(_, page): (PathBuf, String)| {
        let rests = page.split(&format!("\n{fence}{language}\n")).skip(1).map(String::from).collect::<Vec<_>>();
        rests.into_iter().map(|rest| rest.split(&format!("\n{fence}\n")).next().unwrap().to_owned() + "\n")
    };
    pages().into_iter().flat_map(of).collect()
}

/// A new course, with the gallery beside it.
fn course() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run(folder.path(), &["init"]).0, 0);
    fs::create_dir(folder.path().join("problems")).unwrap();
    for (name, source) in crate::common::gallery() {
        fs::write(folder.path().join(format!("problems/{name}.opt")), source).unwrap();
    }
    folder
}

#[test]
fn every_problem_and_set_builds() {
    let problems = blocks("```", "opt").into_iter().map(|problem| format!("```opt\n{problem}```\n"));
    let (sets, folder) = (Vec::from_iter(problems.chain(blocks("````", "markdown"))), course());
    assert!(sets.len() >= 6);
    for set in sets {
        fs::write(folder.path().join("set.md"), &set).unwrap();
        let (code, _, message) = run(folder.path(), &["build", "set.md", "--variants", "3"]);
        assert_eq!(code, 0, "{set}{message}");
    }
}

#[test]
fn every_command_runs() {
    let (blocks, folder) = (blocks("```", "sh").concat(), course());
    let work = run(folder.path(), &["solve", "farm.opt", "--format", "work"]).1;
    fs::write(folder.path().join("work.txt"), work).unwrap();
    let commands = Vec::from_iter(blocks.lines().filter_map(|line| line.split(" #").next()?.strip_prefix("tangency ")));
    assert!(commands.len() >= 10);
    for command in commands.into_iter().filter(|command| command.trim() != "init") {
        // TeX is left to tests/typeset.
        let command = command.replace("pdf", "tex");
        let words = command
            .split('"')
            .enumerate()
            .flat_map(|(k, part)| if k % 2 == 1 { vec![part] } else { part.split_whitespace().collect() });
        let (code, _, message) = run(folder.path(), &Vec::from_iter(words));
        assert_eq!(code, 0, "{command}: {message}");
    }
}

#[test]
fn the_sample_configuration_is_read() {
    let folder = course();
    fs::write(folder.path().join("tangency.toml"), blocks("```", "toml").concat()).unwrap();
    assert_eq!(run(folder.path(), &["templates", "my-templates"]).0, 0);
    let (code, page, _) = run(folder.path(), &["solve", "farm.opt"]);
    assert!(code == 0 && page.contains("dual function $D$") && page.contains("scipy"), "{page}");
}

#[test]
fn every_link_leads_somewhere() {
    for (path, page) in pages() {
        let targets = page.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(path.with_file_name(target).exists(), "{} links to {target}", path.display());
        }
    }
}
