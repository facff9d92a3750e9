//! The model-labelled scripts in `scripts/`.
//!
//! Each starts with `== EXPECTED: PROBLEM`. It expects a verdict, or a mistake and its line. The problem is a file of
//! the gallery, or its own text with ` // ` for each line end.

use std::fs;
use std::path::Path;

use rand::{Rng, SeedableRng};
use serde_json::json;
use tangency::grade::{Marker, Question, Status};

use super::{HALF_PLANE, LINE, mark};

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// What is amiss with the marking of a script, if anything is.
fn fault(script: &str) -> Option<String> {
    let (head, work) = script.split_once('\n').unwrap();
    let (expected, problem) = head.split_once(": ").unwrap();
    let problem =
        if problem.ends_with(".opt") { read(format!("problems/{problem}")) } else { problem.replace(" // ", "\n") };
    let marked = mark(&problem, Question::Solve, work);
    let found = match marked.first_error() {
        Some((line, mistake)) => format!("{} {line}", json!(mistake).as_str().unwrap()),
        None => json!(marked.verdict()).as_str().unwrap().into(),
    };
    (found != expected).then(|| format!("{found}, not {script}\n{:?}", Vec::from_iter(marked.statuses())))
}

#[test]
fn each_script_gets_its_verdict_line_and_mistake() {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/check/scripts")).unwrap();
    let all: String = files.map(|file| format!("\n{}", read(file.unwrap().path()))).collect();
    let scripts: Vec<&str> = all.split("\n== ").skip(1).collect();
    let faults: Vec<String> = scripts.iter().filter_map(|script| fault(script)).collect();
    assert!(scripts.len() > 150 && faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn a_slip_is_charged_once_and_a_second_is_reported() {
    let work = "L = x^2 + y^2 + λ(x + y - 2)\nx = -λ/2\ny = -λ/6\nλ = -3\nx = 3/2\ny = 9\nmin = 7 at (3/2, 1/2)";
    let statuses: Vec<Status> = mark(LINE, Question::Solve, work).statuses().map(|(_, status)| status).collect();
    use Status::{Follows, Ok, Wrong};
    assert_eq!(statuses, [Ok, Ok, Wrong, Follows, Follows, Wrong, Wrong]);
}

/// Marks scripts made of pieces of the lines in a file.
fn scramble(problem: &str, file: &str) {
    let mut random = rand_pcg::Pcg64::seed_from_u64(7);
    let marker = Marker::new(problem, &Question::Solve).unwrap();
    let sound = read(format!("tests/check/scripts/{file}"));
    let lines: Vec<Vec<char>> =
        sound.lines().filter(|line| !line.is_empty()).map(|line| line.chars().collect()).collect();
    for _ in 0..250 {
        let mut piece = || {
            let line = &lines[random.random_range(0..lines.len())];
            let (start, end) = (random.random_range(0..line.len()), random.random_range(0..=line.len()));
            String::from_iter(if start < end { &line[start..end] } else { &line[..] })
        };
        let mut work: Vec<String> = (0..4).map(|k| if k % 2 == 0 { piece() } else { piece() + &piece() }).collect();
        work.insert(0, String::from_iter(&lines[1]));
        let written = work.iter().filter(|line| !line.trim().is_empty()).count();
        assert_eq!(marker.mark("work", &work.join("\n")).statuses().count(), written, "{work:?}");
    }
}

#[test]
fn scrambled_scripts_never_crash_the_checker() {
    scramble(HALF_PLANE, "correct.txt");
    scramble(&read("problems/dual-svm-soft.opt"), "sums.txt");
    scramble(&read("problems/svm-xor.opt"), "machines.txt");
}

#[test]
fn a_slip_is_charged_once_in_a_case_and_in_a_general_dual() {
    use Status::{Follows, Ok, Wrong};
    let statuses =
        |problem: &str, work| Vec::from_iter(mark(problem, Question::Solve, work).statuses().map(|(_, status)| status));
    let work = "L = (x - 3)^2 + μ(x - 1)\ncase x = 1:\n  μ = 0\n  x = 3";
    assert_eq!(statuses("minimize (x - 3)^2 subject to x <= 1", work), [Ok, Ok, Wrong, Follows]);
    let work = "L = x^T x + v^T (Ax - b)\ndL/dx = x + A^T v = 0\nx = -A^T v\ng(v) = -v^T b";
    assert_eq!(statuses(&read("problems/dual-least-norm.opt"), work), [Ok, Wrong, Follows, Follows]);
}

#[test]
fn a_second_loss_names_only_what_the_first_had_kept() {
    let work = "L = x y^2 - λ(5x + 4y - 30)\ny^2 = 5λ\n2xy = 4λ\ny = 5x/2\nx = 2, y = 5";
    let marked = mark("maximize x y^2 st 5x + 4y <= 30; x, y >= 0", Question::Solve, work);
    let report = tangency::grade::Report { layout: &Default::default(), hint: false };
    let report: serde_json::Value =
        serde_json::from_str(&report.annotated(&[marked], tangency::Format::Json).unwrap()).unwrap();
    let message = report["submissions"][0]["lines"][4]["message"].as_str().unwrap();
    assert!(message.ends_with("It drops x = 0, y = 0 and λ = 0."), "{message}");
}
