//! `tangency check`: verdicts on scripts of every kind, round trips through `solve`, and the reports for a class.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use rand::{Rng, SeedableRng};
use serde_json::{Value, json};
use tangency::grade::{Marker, Mistake, Question, Status, Submission, Verdict};
use tangency::{Format, Layout, Options, Part};

const LINE: &str = "minimize x^2 + y^2 subject to x + y = 2";
const HALF_PLANE: &str = "minimize x^2 + y^2 subject to x + y >= 2";
const RIGHT: &str = "L = x^2 + y^2 + λ(x + y - 2)\nx = y = -λ/2\nmin = 2 at (1, 1)";
const WRONG: &str = "L = x^2 + y^2 + λ(x + y - 2)\ndL/dx = 7x + λ = 0\nmin = 2 at (1, 1)";

const PROBLEMS: [&str; 10] = [
    LINE,
    HALF_PLANE,
    "maximize xy subject to 2x + 5y = 20",
    "extremize x + 3y subject to x^2 + y^2 = 10",
    "extremize x^2 + 3y subject to x^2 + y^2 = 4",
    "minimize (x - 5)^2 + (y - 2)^2 subject to x + y <= 3, y >= 0",
    "maximize 2 ln(x) + ln(y) subject to x + 2y = 12",
    "minimize x^2 + 2y^2 + z^2 subject to x + y + z = 5, x - z = 2",
    "maximize 3x + y subject to x^2 + y^2 <= 10",
    "parameters p, q, m > 0\nmaximize xy subject to p x + q y = m",
];

fn mark(problem: &str, question: Question, work: &str) -> Submission {
    Marker::new(problem, &question).unwrap().mark("work", work)
}

/// Each script starts with `== EXPECTED: PROBLEM`, and expects a verdict, or a mistake and its line.
fn assert_marks(scripts: &str) {
    for script in scripts.split("\n== ").skip(1) {
        let (head, work) = script.split_once('\n').unwrap();
        let (expected, problem) = head.split_once(": ").unwrap();
        let marked = mark(&problem.replace("; m", "\nm"), Question::Solve, work);
        let found = match marked.first_error() {
            Some((line, mistake)) => format!("{} {line}", json!(mistake).as_str().unwrap()),
            None => json!(marked.verdict()).as_str().unwrap().into(),
        };
        assert_eq!(found, expected, "{script}\n{marked:?}");
    }
}

#[test]
fn every_valid_route_is_correct() {
    assert_marks(SOUND);
}

#[test]
fn the_first_mistake_is_found_and_named() {
    assert_marks(UNSOUND);
}

#[test]
fn unfinished_or_unclear_work_is_neither_right_nor_wrong() {
    assert_marks(UNFINISHED);
}

#[test]
fn a_slip_is_charged_once_and_a_second_is_reported() {
    let work = "L = x^2 + y^2 + λ(x + y - 2)\nx = -λ/2\ny = -λ/6\nλ = -3\nx = 3/2\ny = 9\nmin = 7 at (3/2, 1/2)";
    let statuses: Vec<Status> = mark(LINE, Question::Solve, work).statuses().map(|(_, status)| status).collect();
    use Status::{Follows, Ok, Wrong};
    assert_eq!(statuses, [Ok, Ok, Wrong, Follows, Follows, Wrong, Wrong]);
}

#[test]
fn a_set_up_needs_every_condition() {
    let lines = ["L = x^2 + y^2 + u(2 - x - y)", "dL/dx = 2x - u = 0", "2y = u", "u >= 0", "u(x + y - 2) = 0"];
    assert_eq!(mark(HALF_PLANE, Question::Setup, &lines.join("\n")).verdict(), Verdict::Correct);
    for omitted in 1..lines.len() {
        let work = [&lines[..omitted], &lines[omitted + 1..]].concat().join("\n");
        assert_eq!(mark(HALF_PLANE, Question::Setup, &work).verdict(), Verdict::Incomplete, "{work}");
    }
}

#[test]
fn a_given_point_is_tested() {
    let at = |point: &str, work: &str| {
        mark(HALF_PLANE, Question::Point(point.into()), &format!("L = x^2 + y^2 + u(2 - x - y)\n{work}"))
    };
    assert_eq!(at("(1, 1)", "u = 2 >= 0\nso it is a KKT point").verdict(), Verdict::Correct);
    assert_eq!(at("(1, 1)", "u = 2").verdict(), Verdict::Incomplete);
    assert_eq!(at("2, 2", "x + y = 4 > 2\nu = 0\nL_x = 4 ≠ 0\nnot a KKT point").verdict(), Verdict::Correct);
    assert_eq!(at("(1, 1)", "u = 1").first_error().map(|(line, _)| line), Some(2));
    assert_eq!(at("(0, 0)", "u = 0\nthe KKT conditions hold").first_error(), Some((3, Mistake::InfeasiblePoint)));
    assert!(Marker::new(HALF_PLANE, &Question::Point("x = 1".into())).is_err());
}

/// The solution as a script, if the problem is decided.
fn transcript(problem: &str) -> Option<String> {
    let solution = tangency::solve(problem, &Options { parts: vec![Part::Solution], ..Options::default() }).unwrap();
    solution.shortcoming().is_none().then(|| solution.render(Format::Work, &Layout::default()).unwrap())
}

#[test]
fn solutions_are_marked_correct() {
    let gallery = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("problems")).into_iter().flatten();
    let files =
        gallery.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|end| end == "opt"));
    // Kernels and problems written with sums cannot be marked.
    let markable =
        files.map(|path| fs::read_to_string(path).unwrap()).filter(|text| Marker::new(text, &Question::Solve).is_ok());
    for problem in markable.chain(PROBLEMS.map(String::from)) {
        let Some(work) = transcript(&problem) else { continue };
        assert_eq!(mark(&problem, Question::Solve, &work).verdict(), Verdict::Correct, "{problem}\n{work}");
    }
}

/// The line with a number added to the first value in it, unless it is an assumption or a contradiction.
fn damaged(line: &str, by: i32) -> Option<String> {
    let (left, right) = line.split_once(" = ").filter(|_| !line.contains("case"))?;
    let end = [" = ", " or ", " at "].iter().filter_map(|next| right.find(next)).min().unwrap_or(right.len());
    left.contains(char::is_alphabetic).then(|| format!("{left} = {} + {by}/101{}", &right[..end], &right[end..]))
}

#[test]
fn damage_is_found_on_its_line() {
    let (mut random, mut count) = (rand_pcg::Pcg64::seed_from_u64(6), 0);
    for problem in PROBLEMS {
        let (marker, work) = (Marker::new(problem, &Question::Solve).unwrap(), transcript(problem).unwrap());
        let lines: Vec<&str> = work.lines().collect();
        for (k, line) in lines.iter().enumerate() {
            let Some(line) = damaged(line, random.random_range(1..500)) else { continue };
            let work = [&lines[..k], &[line.as_str()], &lines[k + 1..]].concat().join("\n");
            assert_eq!(
                marker.mark("work", &work).first_error().map(|(line, _)| line),
                Some(k + 1),
                "{problem}\n{work}"
            );
            count += 1;
        }
    }
    assert!(count > 80, "only {count} lines were damaged");
}

#[test]
fn scrambled_scripts_never_crash_the_checker() {
    let mut random = rand_pcg::Pcg64::seed_from_u64(7);
    let marker = Marker::new(HALF_PLANE, &Question::Solve).unwrap();
    let lines: Vec<Vec<char>> =
        SOUND.lines().filter(|line| !line.is_empty()).map(|line| line.chars().collect()).collect();
    for _ in 0..400 {
        let mut piece = || {
            let line = &lines[random.random_range(0..lines.len())];
            let (start, end) = (random.random_range(0..line.len()), random.random_range(0..=line.len()));
            String::from_iter(if start < end { &line[start..end] } else { &line[..] })
        };
        let work: Vec<String> = (0..4).map(|k| if k % 2 == 0 { piece() } else { piece() + &piece() }).collect();
        let written = work.iter().filter(|line| !line.trim().is_empty()).count();
        assert_eq!(marker.mark("work", &work.join("\n")).statuses().count(), written, "{work:?}");
    }
}

fn check(folder: &Path, arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_tangency"))
        .current_dir(folder)
        .args(["check", LINE])
        .args(arguments)
        .output()
        .unwrap()
}

fn class(scripts: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("class")).unwrap();
    scripts.iter().for_each(|(name, work)| fs::write(folder.path().join("class").join(name), work).unwrap());
    folder
}

#[test]
fn bad_files_do_not_stop_a_class() {
    let enormous = "x = 1\n".repeat(200_000);
    let scripts =
        [("a", RIGHT), ("b", WRONG), ("c", WRONG), ("d", &enormous)].map(|(name, work)| (name, work.as_bytes()));
    let folder = class(&[&scripts[..], &[("e", b"\xff\xfd\x00")]].concat());
    let output = check(folder.path(), &["class", "--format", "json", "--reports", "marked"]);
    let json: Value = serde_json::from_slice(&output.stdout).unwrap();
    let verdicts: Vec<&Value> =
        json["submissions"].as_array().unwrap().iter().map(|script| &script["verdict"]).collect();
    assert_eq!(verdicts, ["correct", "incorrect", "incorrect", "unreadable", "unreadable"]);
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(fs::read_dir(folder.path().join("marked")).unwrap().count(), 5);
    let summary = String::from_utf8(check(folder.path(), &["class"]).stdout).unwrap();
    assert!(summary.contains("**2 scripts** (derivative)"), "{summary}");
    assert_eq!(check(folder.path(), &["class/a"]).status.code(), Some(0));
    assert_eq!(check(folder.path(), &["class/a", "--csv", "class/a"]).status.code(), Some(2));
}

#[test]
fn a_students_text_stays_text() {
    let folder = class(&[("a", br"+x = 7 # <script>alert(1)</script> \input{secret} $x$ |")]);
    let page = |format| {
        String::from_utf8(check(folder.path(), &["class", "-f", format, "--csv", "marks.csv"]).stdout).unwrap()
    };
    assert!(page("html").contains("&lt;script&gt;") && !page("html").contains("<script>"));
    assert!(page("latex").contains(r"\textbackslash{}input\{secret\}") && !page("latex").contains(r"\input{"));
    assert!(fs::read_to_string(folder.path().join("marks.csv")).unwrap().contains(",'+x = 7"));
}

#[test]
fn a_hint_gives_nothing_away() {
    let folder = class(&[("a", WRONG.as_bytes())]);
    let page =
        |options: &[&str]| String::from_utf8(check(folder.path(), &[&["class"], options].concat()).stdout).unwrap();
    for format in ["text", "json"] {
        assert!(page(&["-f", format]).replace('\n', " ").contains("2x + λ"));
        let hint = page(&["-f", format, "--hint"]);
        assert!(hint.contains("A derivative is wrong.") && !hint.contains("2x + λ"), "{hint}");
    }
}

const SOUND: &str = r"
== correct: minimize x^2 + y^2 subject to x + y >= 2, x >= 0, y >= 0
L = x^2 + y^2 - λ1(x + y - 2) - λ2 x - λ3 y
2x - λ1 - λ2 = 0
2y - λ1 - λ3 = 0
λ1, λ2, λ3 >= 0
case λ1 > 0, λ2 = λ3 = 0:
  x = y = λ1/2
  λ1 = 2 > 0
  x = 1 > 0, y = 1 > 0
min = 2 at (1, 1)
== correct: maximize 3x + 2y subject to x + y <= 4, x + 3y <= 6, x >= 0, y >= 0
f(0, 0) = 0
f(4, 0) = 12
case x + y = 4, x + 3y = 6:
  2y = 2
  (x, y) = (3, 1)
  f(3, 1) = 11
f(0, 2) = 4
max = 12 at (4, 0)
== correct: minimize x^2 + 4y^2 subject to x + y = 5
2x = λ
8y = λ
x = 4y
y = 1
x = 4
λ = 8
f = 16 + 4 = 20
min = 20
== correct: minimize x^2 + y^2 subject to xy = 1
L = x^2 + y^2 - λ(xy - 1)
dL/dx = 2x - λy = 0
dL/dy = 2y - λx = 0
λ = 2x/y = 2y/x
x^2 = y^2
case x = y:
  x^2 = 1
  (x, y) = (1, 1) or (-1, -1)
case x = -y:
  -x^2 = 1
  contradiction
min = 2 at (1, 1), (-1, -1)
no max
== correct: minimize x^2 + y^2 subject to xy = 1
y = 1/x
f = x^2 + 1/x^2
df/dx = 2x - 2/x^3 = 0
x^4 = 1
x = ±1
min = 2 at (1, 1), (-1, -1)
== correct: minimize x^2 + y^2 subject to x + y = 2
2x = λ, 2y = λ
x^2 + y^2 >= (x + y)^2/2 = 2
min = 2
== correct: minimize 2 pi r^2 + 2 pi r h subject to pi r^2 h = 16 pi, r > 0
L = 2πr^2 + 2πrh - λ(πr^2 h - 16π)
dL/dr = 4πr + 2πh - 2λπrh = 0
dL/dh = 2πr - λπr^2 = 0
λ = 2/r
h = 2r
r^3 = 8
r = 2, h = 4
min = 24π at (2, 4)
== correct: minimize x^2 + y^2 subject to x + y >= 2
L = x^2 + y^2 + α(2 - x - y)
x = y = α/2
L = α^2/2 + α(2 - α) = 2α - α^2/2
dL/dα = 2 - α = 0
α = 2
d* = 2
p* = 2
== correct: minimize x^2 + y^2 subject to x + y >= 2
L(x, y, α) = x^2 + y^2 + α(2 - x - y)
θ(α) = L(α/2, α/2, α) = 2α - α^2/2
θ'(α) = 2 - α
θ'(α) = 0
α = 2
θ(2) = 2
max θ = 2
== correct: minimize (w1^2 + w2^2)/2 subject to w1 + w2 + b >= 1, -(-w1 - w2 + b) >= 1
L = (w1^2 + w2^2)/2 - α1(w1 + w2 + b - 1) - α2(w1 + w2 - b - 1)
dL/dw1 = w1 - α1 - α2 = 0
dL/dw2 = w2 - α1 - α2 = 0
dL/db = -α1 + α2 = 0
α1 = α2 = α
w1 = w2 = 2α
g(α) = 2α - 4α^2
g'(α) = 2 - 8α = 0
α = 1/4
d* = 1/4
min = 1/4 at (1/2, 1/2, 0)
== correct: minimize x^2 + y^2 subject to x >= 1, y >= 2
L = x^2 + y^2 + λ(1 - x) + μ(2 - y)
g(λ, μ) = λ - λ^2/4 + 2μ - μ^2/4
dg/dλ = 1 - λ/2 = 0
g_μ = 2 - μ/2 = 0
λ = 2, μ = 4
d* = 5
== correct: minimize -x^2 subject to x^2 <= 1
L = -x^2 + λ(x^2 - 1)
λ >= 1
g(λ) = -λ
λ = 1
d* = -1
== correct: minimize x ln(x) subject to x >= 1
L = x ln(x) + λ(1 - x)
dL/dx = ln(x) + 1 - λ = 0
x = e^(λ - 1)
g(λ) = λ - e^(λ - 1)
g'(λ) = 1 - e^(λ - 1) = 0
λ = 1
d* = 0
== correct: minimize x subject to x^2 <= 4
L = x + λ(x^2 - 4)
dL/dx = 1 + 2λx = 0
λ > 0
x = -1/(2λ)
g(λ) = -1/(4λ) - 4λ
g'(λ) = 1/(4λ^2) - 4 = 0
λ^2 = 1/16
λ = 1/4
d* = -2
== correct: maximize x^2 + y^2 subject to x^2 + 2y^2 <= 2
L = x^2 + y^2 - μ(x^2 + 2y^2 - 2)
2x(1 - μ) = 0
2y(1 - 2μ) = 0
case μ = 0:
  x = y = 0
  f(0, 0) = 0
case μ > 0:
  x^2 + 2y^2 = 2
  case x = 0:
    y = ±1, μ = 1/2
    f(0, ±1) = 1
  case x ≠ 0:
    μ = 1, y = 0
    x = ±sqrt(2)
max = 2 at (±sqrt(2), 0)
== correct: maximize x + y subject to x^2 + y^2 <= 2
L = x + y - μ(x^2 + y^2 - 2)
1 = 2μx, 1 = 2μy
μ ≠ 0
x^2 + y^2 = 2
μ = ±1/2
case μ = -1/2:
  reject
case μ = 1/2:
  x = y = 1
max = 2 at (1, 1)
== correct: minimize x + y subject to x^2 + y^2 <= 2
L = x + y + μ(x^2 + y^2 - 2)
dL/dx = 1 + 2μx = 0
case μ = 0:
  1 = 0
  contradiction
case μ > 0:
  x = y = -1/(2μ)
  1/(2μ^2) = 2
  μ = 1/2
min = -2 at (-1, -1)
== correct: minimize x^3 subject to x <= 1
L = x^3 + μ(x - 1)
3x^2 + μ = 0
# x^3 falls without bound as x -> -inf
no min
== correct: minimize x^2 subject to x^2 + 1 <= 0
x^2 + 1 >= 1 > 0
infeasible
== correct: minimize x + y subject to x^2 + y^2 = 1, x + y = 3
y = 3 - x
x^2 + (3 - x)^2 = 1
2x^2 - 6x + 8 = 0
36 - 64 < 0
infeasible
== correct: maximize xy subject to x + y = 3
L = xy + λ(3 - x - y)
y = λ = x
x ≈ 1.5
max = 2.25 at (1.5, 1.5)
== correct: maximize x + y subject to x^2 + 2y^2 = 1
1 = 2λx, 1 = 4λy
x = 2y
y = ±1/sqrt(6)
y ≈ ±0.408
case y > 0:
  so x ≈ 0.816
  f ≈ 1.22
case y < 0:
  f = -sqrt(6)/2
max = sqrt(6)/2 ≈ 1.225
== correct: minimize (x - 2)^2 + (y - 1)^2 subject to x^2 <= y, x + y <= 2
L = (x - 2)^2 + (y - 1)^2 + μ1(x^2 - y) + μ2(x + y - 2)
dL/dx = 2(x - 2) + 2μ1x + μ2 = 0
dL/dy = 2(y - 1) - μ1 + μ2 = 0
case y = x^2 and x + y = 2:
  x^2 + x - 2 = 0
  x = 1 or x = -2
  case x = -2:
    y = 4
    -8 - 4μ1 + μ2 = 0
    μ1 = -14/3 < 0
    reject
  case x = 1:
    μ1 = μ2 = 2/3
min = 1 at (1, 1)
== correct: maximize ln(x) + y subject to x + y <= 3, y >= 0
L = ln(x) + y + λ(3 - x - y)
L_x = 1/x - λ = 0
L_y = 1 - λ <= 0, y(1 - λ) = 0
case y > 0:
  λ = 1, x = 1, y = 2
max = 2 at (1, 2)
== correct: maximize 40 corn + 30 wheat subject to corn + wheat <= 240, 2 corn + wheat <= 320, corn >= 0, wheat >= 0
L = 40 corn + 30 wheat + u(240 - corn - wheat) + v(320 - 2 corn - wheat)
dL/dcorn = 40 - u - 2v = 0
L_wheat = 30 - u - v = 0
v = 10, u = 20
corn = 80, wheat = 160
max = 8000 at (80, 160)
== correct: minimize x^2 + y^2 subject to x + 2y = 5
∇f = (2x, 2y), ∇g = (1, 2)
2x*2 - 2y = 0
λ = 2
min = 5
== correct: minimize x^2 + y^2 subject to 3x + y = 10
L = -x^2 - y^2 + t(3x + y - 10)
dL/dx = -2x + 3t = 0
dL/dy = t - 2y = 0
=> x = 3y
x = 3, y = 1, t = 2
min = f(3, 1) = 10
== correct: minimize x^2 + y^2 subject to x + y = 2
F(x, y, m) = x^2 + y^2 - m(x + y - 2)
F_x = 2x - m = 0
F_y = 2y - m = 0
F_m = -(x + y - 2) = 0
min = 2 at (1, 1)
== correct: minimize x^2 + y^2 subject to x + y >= 2
L = x^2 + y^2 + μ(2 - x - y)
dL/dx = 0
dL/dy = 0
2 - x - y <= 0
case μ = 0:
  (x, y) = (0, 0)
  0 >= 2
  contradiction
case 2 - x - y = 0:
  dL/dx = 2 - μ = 0
  μ = 2
min = 2
== correct: minimize x^2 + y^2 subject to x + y >= 2
L = x^2 + y^2 + μ(2 - x - y)
case μ = 0:
  x = y = 0
  0 < 2
  infeasible
case μ ≠ 0:
  x = y = 1
  min = 2 at (1, 1)
== correct: extremize xy subject to x^2 + y^2 <= 2
L = xy + μ(x^2 + y^2 - 2)
y + 2μx = 0
x + 2μy = 0
μ(x^2 + y^2 - 2) = 0
case μ = 0:
  x = y = 0
  f(0, 0) = 0
case x^2 + y^2 = 2:
  x^2 = y^2 = 1
  f(1, 1) = f(-1, -1) = 1
  f(1, -1) = -1 < f(1, 1)
max = 1 at (1, 1), (-1, -1)
min = -1 at (±1, ∓1)
== correct: maximize xyz subject to xy + yz + xz = 12, x > 0, y > 0, z > 0
L = xyz - λ(xy + yz + xz - 12)
yz = λ(y + z)
xz = λ(x + z)
xy = λ(x + y)
1/λ = 1/y + 1/z = 1/x + 1/z
x = y = z
3x^2 = 12
x = 2
max = 8 at (2, 2, 2)
== correct: maximize x^(1/3) y^(2/3) subject to x + 4y = 12
L = x^(1/3) y^(2/3) + λ(12 - x - 4y)
dL/dx = (1/3) x^(-2/3) y^(2/3) - λ = 0
dL/dy = (2/3) x^(1/3) y^(-1/3) - 4λ = 0
y/(2x) = 1/4
x = 2y
x = 4, y = 2
max = 2^(4/3) ≈ 2.52 at (4, 2)
== correct: maximize sqrt(xy) subject to x + y = 8
L = sqrt(xy) - λ(x + y - 8)
dL/dx = y/(2sqrt(xy)) - λ = 0
dL/dy = (1/2) sqrt(x/y) - λ = 0
x = y = 4
max = 4
== correct: maximize sqrt(x) + 2sqrt(y) subject to x + y = 5
L = sqrt(x) + 2sqrt(y) - λ(x + y - 5)
dL/dx = 1/(2sqrt(x)) - λ = 0
dL/dy = 1/sqrt(y) - λ = 0
sqrt(y) = 2sqrt(x)
y = 4x
x = 1, y = 4
max = 5 at (1, 4)
== correct: maximize x y subject to x + y <= 10, x >= 0, y >= 0
L = xy + λ(10 - x - y) + μ1 x + μ2 y
y - λ + μ1 = 0
x - λ + μ2 = 0
case x = 0:
  f(0, y) = 0
case y = 0:
  xy = 0
case x > 0, y > 0:
  μ1 = μ2 = 0
  x = y = λ > 0
  x + y = 10
max = 25 at (5, 5)
== correct: minimize (x - 1)^2 + y^2 subject to y^2 = 4x
L = (x - 1)^2 + y^2 - λ(y^2 - 4x)
2(x - 1) + 4λ = 0
2y(1 - λ) = 0
case λ = 1:
  x = -1
  y^2 = -4
  contradiction
case y = 0:
  x = 0, λ = 1/2
min = 1 at (0, 0)
== correct: minimize x^2 + y^2 subject to x + y = 4, x <= 1
L = x^2 + y^2 + λ(x + y - 4)
2x + λ = 0
2y + λ = 0
x = y = 2
# this breaks x <= 1, so the bound is tight
case x = 1:
  y = 3
  f(1, 3) = 10
min = 10 at (1, 3)
== correct: minimize x^2 + y^2 subject to x + y = 4, x <= 1
case x < 1:
  2x = λ, 2y = λ
  x = y = 2
  reject
case x = 1:
  y = 3
min = 10 at (1, 3)
== correct: minimize (x - 2)^2 subject to 0 <= x <= 1
f'(x) = 2(x - 2) < 0
f(0) = 4, f(1) = 1
min = 1 at x = 1
== correct: extremize x^3 - 3x subject to -2 <= x <= 3
f'(x) = 3x^2 - 3 = 0
x = ±1
f(-2) = -2, f(-1) = 2, f(1) = -2, f(3) = 18
max = 18 at 3
min = -2 at x = -2 or x = 1
== correct: minimize x^2 + y^2 subject to x + y = 1
L = x^2 + y^2 + λ(x + y - 1)
g(λ) = -λ^2/2 - λ = 1/2 - (λ + 1)^2/2
g(λ) <= 1/2
g(-1) = 1/2
d* = 1/2
== correct: minimize x^2 + y^2 subject to x + y = 1
L = x^2 + y^2 + λ(x + y - 1)
x = y = -λ/2
g(λ) = -λ^2/2 - λ
g''(λ) = -1 < 0
max g(λ) = 1/2 at λ = -1
d* = p* = 1/2
== correct: maximize 2x - x^2 subject to x >= 2
L = 2x - x^2 + μ(x - 2)
x = 1 + μ/2
g(μ) = (1 + μ/2)^2 - 2μ
g'(μ) = μ/2 - 1 = 0
μ = 2
d* = 0
max = 0 at (2)
== correct: minimize x^2 subject to x >= 1
L = x^2 + μ(x - 1)
μ <= 0
g(μ) = -μ^2/4 - μ
μ = -2
d* = 1
== correct: minimize x^2 + y^2 subject to x + y = 2
1. Let L = x^2 + y^2 + λ(x + y - 2).
2. Setting ∂L/∂x = 0 gives 2x + λ = 0.
3. If λ = 0 then x = y = 0, which is impossible.
Since x = y, the constraint gives 2x = 2.
So the minimum is 2, attained at (1, 1).
== correct: minimize x^2 + y^2 subject to x + y = 2
\begin{align*}
L &= x^2 + y^2 + \lambda \left( x + y - 2 \right) \\
\frac{\partial L}{\partial x} &= 2x + \lambda = 0 \tag{1} \\
x &= -\tfrac{1}{2}\lambda, \quad y = -\frac12 \lambda \\
\Rightarrow \lambda^* &= -2
\end{align*}
\min = 2 \text{ at } (1, 1)
== correct: minimize x^2 + y^2 subject to x + y = 2
L = x^2 + y^2 + λ(x + y - 2)
L_λ = x + y - 2 = 0
L_xx = 2, L_xy = 0
min = 2 at (1, 1)
== correct: minimize x^2 + y^2 subject to x + y = 2
g(x, y) = x + y - 2
L = f(x, y) - λ g(x, y)
f_x = 2x, g_x = 1
2x = λ
min = 2 at (1, 1)
== correct: minimize x^2 + y^2 subject to x + y = 2
g(x, y) = x + y = 2
∇f = (2x, 2y)
∇g = (1, 1)
(2x, 2y) = λ(1, 1)
g(1, 1) = 2
min = 2 at (1, 1)
== correct: maximize Z = 3x + y subject to x^2 + y^2 <= 10
L = 3x + y + λ(10 - x^2 - y^2)
3 - 2λx = 0; 1 - 2λy = 0
λ > 0
x = 3y
y = 1
Z = 10
max Z = 10 at (3, 1)
== correct: minimize x^2 + y^2 subject to x + y >= 2
L = x^2 + y^2 - λ(x + y - 2)
x = y = λ/2
λ(λ - 2) = 0
λ = 0 or λ = 2
case λ = 0:
  x + y = 0
  reject
x = y = 1
min = 2
== correct: minimize 2x^2 + y^2 subject to x + y = 3
L = x^2 + y^2/2 - ν(x + y - 3)
x = ν/2, y = ν
ν = 2
min = 6 at (1, 2)
== correct: minimize x^2 + y^2 subject to x + y = 2
L = x^2 + y^2 + 2λ(x + y - 2)
2x + 2λ = 0
λ = -1
min = 2
== correct: minimize x^2 + y^2 subject to x/y = 2, y >= 1
L = x^2 + y^2 + λ(x - 2y) + μ(1 - y)
2x + λ = 0
2y - 2λ - μ = 0
case y = 1:
  x = 2, λ = -4, μ = 10
min = 5 at (2, 1)
== correct: maximize x + y subject to sqrt(x^2 + y^2) <= 2
L = x + y - μ(x^2 + y^2 - 4)
x = y = sqrt(2)
max = 2sqrt(2)
== correct: minimize (x - 1)^2 + (y - 2)^2 subject to x + y <= 1, x >= 0, y >= 0
L = (x - 1)^2 + (y - 2)^2 + λ_1(x + y - 1) - λ_2x - λ_3y
dL/dλ_1 = x + y - 1 <= 0
λ_2x = 0
λ_3 y = 0
case x + y = 1:
  case λ_2 = 0 and λ_3 = 0:
    x = 0, y = 1, λ_1 = 2
min = 2 at (0, 1)
== correct: maximize x^2 y subject to x + y = 3, x >= 0, y >= 0
L = x^2 y - λ(x + y - 3)
dL/dx = 2xy - λ = 0
dL/dy = x^2 - λ = 0
x(2y - x) = 0
case x = 0:
  f(0, 3) = 0
case x = 2y:
  (x, y) = (2, 1)
f(3, 0) = 0
max = 4 at (2, 1)
== correct: extremize x^2 + y^2 + z^2 subject to x^2 + y^2 = 1, x + y + z = 1
L = x^2 + y^2 + z^2 - λ(x^2 + y^2 - 1) - μ(x + y + z - 1)
2x - 2λx - μ = 0
2y - 2λy - μ = 0
2z = μ
(x - y)(1 - λ) = 0
case λ = 1:
  μ = 0, z = 0
  (x, y) = (1, 0), (0, 1)
case x = y:
  x = ±1/sqrt(2)
  z = 1 ∓ sqrt(2)
min = 1 at (1, 0, 0), (0, 1, 0)
max = 4 + 2sqrt(2) at (-1/sqrt(2), -1/sqrt(2), 1 + sqrt(2))
== correct: extremize x^2 + y^2 + z subject to x^2 + y^2 + z^2 = 1
2x = 2λx, 2y = 2λy, 1 = 2λz
case λ = 1:
  z = 1/2
  x^2 + y^2 = 3/4
  f = 5/4
case λ ≠ 1:
  x = y = 0
  z = ±1
max = 5/4
min = -1 at (0, 0, -1)
== correct: minimize x + y subject to x^2 + y^2 = 2
L = x + y + λ(x^2 + y^2 - 2)
x = y = -1/(2λ)
g(λ) = -1/(2λ) - 2λ, λ > 0
g'(λ) = 1/(2λ^2) - 2 = 0
λ = 1/2
d* = -2
== correct: minimize x subject to x^2 <= 0
x^2 = 0
x = 0
min = 0 at (0)
== correct: minimize x subject to x^2 <= 0
L = x + μx^2
dL/dx = 1 + 2μx = 0
x = -1/(2μ)
g(μ) = -1/(4μ)
d* = 0
== correct: maximize x + y subject to x - y <= 1
L = x + y - μ(x - y - 1)
1 - μ = 0
1 + μ = 0
contradiction
no max
== correct: maximize x + y subject to x - y = 1
y = x - 1
f = 2x - 1
no max
== correct: minimize 1/x subject to x >= 1
1/x > 0
no min
== correct: minimize -ln(x) - ln(y) subject to x + y <= 2
L = -ln(x) - ln(y) + μ(x + y - 2)
x = y = 1/μ
g(μ) = 2ln(μ) + 2 - 2μ
μ = 1
d* = 0
min = 0 at (1, 1)
== correct: minimize x^2 + y^2 subject to x + y >= 2, x - y >= 4
L = x^2 + y^2 + a(2 - x - y) + b(4 - x + y)
g(a, b) = -(a^2 + b^2)/2 + 2a + 4b
a >= 0, b >= 0
∇g = (2 - a, 4 - b) = (0, 0)
(a, b) = (2, 4)
d* = 10
== correct: minimize x^2 + y^2 subject to x >= 1, y >= -1
L = x^2 + y^2 + a(1 - x) + b(-1 - y)
g(a, b) = a - a^2/4 - b - b^2/4
dg/da = 1 - a/2 = 0
dg/db = -1 - b/2 < 0
a = 2, b = 0
d* = 1
== correct: minimize (x - 1)^2 subject to x <= 3
L = (x - 1)^2 + λ(x - 3)
g(λ) = -λ^2/4 - 2λ
case g'(λ) = 0:
  λ = -4 < 0
  reject
case λ = 0:
  g(0) = 0
d* = 0
== correct: minimize exp(x) + y^2 subject to x >= 0
L = exp(x) + y^2 - μx
case μ = 0:
  exp(x) = 0
  contradiction
min = 1 at (0, 0)
== correct: minimize x^2 + 2y^2 subject to x + y = 3
**Step 1.** Form the Lagrangian.
$$\mathcal{L}(x, y, \lambda) = x^2 + 2y^2 - \lambda (x + y - 3)$$
We'll now differentiate, à la Lagrange!
- $\frac{\partial \mathcal{L}}{\partial x} = 2x - \lambda = 0$   (1)
- $\partial L / \partial y = 4y - \lambda = 0$ \quad (2)
From (1) and (2), x = 2y.
Substituting into the constraint gives 3y = 3, so y* = 1 and x* = 2.
f(2, 1) = 4 + 2
  = 6
Therefore the minimum value is 6 at (x, y) = (2, 1).
== correct: extremize x + y subject to x^2 + y^2 = 1
1 = 2λx, 1 = 2λy
x = 1/2λ
y = 1/2λ
λ = ±1/√2
λ = 1/√2 => x = y = √2/2
λ = -1/√2 => x ≈ -0.707
max ≈ 1.414 at (0.707, 0.707)
min = -sqrt(2) at x = y = -1/sqrt(2)
== correct: maximize xy subject to x + y = 10
y = 10 - x
f(x) = x(10 - x) = 10x - x^2
f'(x) = 10 - 2x = 0
x = 5, y = 5
f''(x) = -2 < 0
max = 25 at (5, 5)
== correct: parameters p, q, m > 0; maximize ln(x) + 2 ln(y) subject to p x + q y = m
L = ln x + 2 ln y + λ(m - px - qy)
L_x = 1/x - λp = 0
L_y = 2/y - λq = 0
px = 1/λ, qy = 2/λ
λ = 3/m
x = m/(3p), y = 2m/(3q)
max = ln(m/(3p)) + 2ln(2m/(3q)) at (m/(3p), 2m/(3q))
== correct: parameters 0 < a < 1; p, q, m > 0; maximize x^a y^(1 - a) subject to p x + q y = m
L = a ln(x) + (1 - a) ln(y) + λ(m - p x - q y)
a/x = λp
λ = 1/m
max at (a m/p, (1 - a) m/q)
== correct: maximize sqrt(x) sqrt(y) subject to 2x + y = 8
L = sqrt(x) sqrt(y) - λ(2x + y - 8)
dL/dx = sqrt(y)/(2 sqrt(x)) - 2λ = 0
dL/dy = (1/2) x^(1/2) y^(-1/2) - λ = 0
y/x = 2
x = 2, y = 4
max = 2 sqrt(2) at (2, 4)
== correct: maximize xy subject to x + 2y <= 8, x >= 0, y >= 0
L = xy + λ(8 - x - 2y)
dL/dx = y - λ = 0
dL/dy = x - 2λ = 0
λ >= 0, λ(8 - x - 2y) = 0
Case 1: λ = 0
x = y = 0
f(0, 0) = 0
Case 2: λ > 0
x + 2y = 8
λ = 2
x = 4, y = 2
max = 8 at (4, 2)
== correct: minimize sqrt(x^2 + y^2) subject to x + y = 2
Minimise the square of the distance instead.
L = x^2 + y^2 + ν(x + y - 2)
∇L = 0
(2x + ν, 2y + ν) = (0, 0)
x = y = 1
min = sqrt(2) at (1, 1)
== correct: minimize x + y subject to x + y >= 3, x <= 1, y <= 1
x + y <= 2
3 <= 2
infeasible
== correct: minimize xy subject to x + y = 2
x = t, y = 2 - t
f(t, 2 - t) = 2t - t^2
no min
== correct: minimize x^2 + y^2 + z^2 subject to x + y + z = 3, x = y
L = 2x^2 + z^2 + λ(2x + z - 3)
dL/dx = 4x + 2λ = 0
dL/dz = 2z + λ = 0
x = z = 1
min = 3 at (1, 1, 1)
== correct: minimize (x - 2)^2 subject to x <= 1
L = (x - 2)^2 + λ(x - 1)
x = 2 - λ/2
g(λ) = inf_x L(x, λ) = λ - λ^2/4 for λ >= 0
dg/dλ = 1 - λ/2 = 0
λ* = 2
d* = g(2) = 1
== correct: minimize (x - 1)^2 subject to x <= 3
L = (x - 1)^2 + λ(x - 3)
g(λ) = -λ^2/4 - 2λ
g'(λ) = -λ/2 - 2 = 0
λ = -4 < 0
λ = 0
d* = 0
== correct: minimize 2x + 3y subject to x + y >= 4, x >= 0, y >= 0
L = 2x + 3y + a(4 - x - y) - b x - c y
2 - a - b = 0, 3 - a - c = 0
g(a, b, c) = 4a
a <= 2
d* = 8
== correct: maximize 4x - x^2 subject to x <= 1
L = x^2 - 4x + u(x - 1)
q(u) = -(4 - u)^2/4 - u
u = 2
max = 3 at x = 1
== correct: extremize x^2 + y^2 - 2x - 2y subject to x >= 0, y >= 0, x + y <= 3
case x > 0, y > 0, x + y < 3:
  2x - 2 = 0, 2y - 2 = 0
  f(1, 1) = -2
case y = 0:
  f(x, 0) = x^2 - 2x
  x = 1
  f(1, 0) = -1
case x = 0:
  f(0, 1) = -1
case x + y = 3:
  x = y = 3/2
f(0, 0) = 0, f(3, 0) = 3, f(0, 3) = 3
min = -2 at (1, 1)
max = 3 at (3, 0) and (0, 3)
== correct: maximize xyz subject to x + y + z = 3, x > 0, y > 0, z > 0
yz = λ, xz = λ, xy = λ
x = y = z
max = 1 at (1, 1, 1)
== correct: minimize x1^2 + x2^2 subject to x1 + x2 >= 2, x1 <= 5
L = x_1^2 + x_2^2 + \mu_1 (2 - x_1 - x_2) + \mu_2 (x_1 - 5)
L_{x_1} = 2x_1 - \mu_1 + \mu_2 = 0
\frac{\partial L}{\partial x_2} = 2x_2 - \mu_1 = 0
μ₁, μ₂ ≥ 0
Try μ2 = 0 and x1 + x2 = 2:
  x₁ = x₂ = 1, μ₁ = 2 ≥ 0 ✓
f_min = 2
== correct: minimize exp(x) + exp(y) subject to x + y = 2
L = e^x + e^y - λ(x + y - 2)
e^x = λ, e^y = λ
x = y = 1
λ = e
min = 2e at (1, 1)
== correct: maximize K L subject to K + 2L = 8
ℒ = K L + λ(8 - K - 2L)
∂ℒ/∂K = L - λ = 0
∂ℒ/∂L = K - 2λ = 0
K = 2L
L = 2, K = 4
max = 8 at (4, 2)
== correct: minimize abs(x) + (y - 1)^2 subject to x + y = 1
y = 1 - x
x = 0
min = 0 at (0, 1)
== correct: minimize x^2 + y^2 + z^2 subject to x + y + z = 3, x - y = 2
(2x, 2y, 2z) = λ(1, 1, 1) + μ(1, -1, 0)
λ = 2, μ = 2
min = 5 at (2, 0, 1)
== correct: extremize x + y + z subject to x^2 + y^2 = 2, x + z = 1
L = x + y + z - λ(x^2 + y^2 - 2) - μ(x + z - 1)
μ = 1
2λx = 0, 2λy = 1
x = 0, z = 1, y = ±sqrt(2)
max = 1 + sqrt(2) at (0, sqrt(2), 1)
min = 1 - sqrt(2) at (0, -sqrt(2), 1)
== correct: extremize x^2 + y^2 subject to x^2 + xy + y^2 = 3
2x = λ(2x + y)
2y = λ(x + 2y)
x(x + 2y) = y(2x + y)
x^2 = y^2
y = ±x
case y = x:
  x = ±1
case y = -x:
  x = ±sqrt(3)
min = 2 at ±(1, 1)
max = 6 at (±sqrt(3), ∓sqrt(3))
";

const UNSOUND: &str = r"
== algebra 5: minimize x^2 subject to x >= 2
L = x^2 + λ(2 - x)
x = λ/2
g(λ) = 2λ - λ^2/4
g'(λ) = 2 - λ/2 = 0
λ = 1
d* = 7/4
== algebra 3: minimize x + y subject to x^2 + y^2 = 1, x + y = 3
y = 3 - x
x^2 + (3 - x)^2 = 1
2x^2 - 6x + 4 = 0
== algebra 3: minimize x^2 + y^2 subject to x + y >= 2
L = x^2 + y^2 + μ(2 - x - y)
case μ = 0:
  x + y = 0 >= 2
min = 0 at (0, 0)
== algebra 4: extremize x + y subject to x^2 + y^2 = 8
1 = 2λx, 1 = 2λy
x = y
x^2 = 4
x = ±4
== algebra 3: extremize x^2 + y subject to x^2 + y^2 = 1
2x = 2λx, 1 = 2λy
2x(1 - λ) = 0
x = 0 or λ = -1
== algebra 4: minimize (x - 1)^2 + (y - 3)^2 subject to x + y <= 2, x >= 0
L = (x - 1)^2 + (y - 3)^2 + a(x + y - 2) - b x
case a = 0, b = 0:
  x = 1
  y = -3
== algebra 4: minimize (x - 1)^2 + (y - 3)^2 subject to x + y <= 2, x >= 0
L = (x - 1)^2 + (y - 3)^2 + a(x + y - 2) - b x
case a = 0, b = 0:
  x = 1, y = 3
  x + y = 5 > 2
  reject
== algebra 4: minimize (x - 1)^2 subject to x <= 3
L = (x - 1)^2 + a(x - 3)
case x = 3:
  4 + a = 0
  a = 4 > 0
== algebra 4: minimize (x - 1)^2 subject to x <= 3
L = (x - 1)^2 + a(x - 3)
case a > 0:
  x = 3
  a = 4
== algebra 6: minimize (x - 1)^2 + y^2 subject to y^2 = 4x
L = (x - 1)^2 + y^2 - λ(y^2 - 4x)
2(x - 1) + 4λ = 0
2y(1 - λ) = 0
case λ = 1:
  x = -1
  y^2 = -2
  contradiction
== algebra 2: maximize xy subject to x + y = 10
y = 10 - x
A(x) = x(10 - x) = 10x + x^2
A'(x) = 10 + 2x = 0
x = -5
== algebra 5: parameters 0 < a < 1; p, q, m > 0; maximize x^a y^(1 - a) subject to p x + q y = m
L = x^a y^(1 - a) + λ(m - p x - q y)
dL/dx = a x^(a - 1) y^(1 - a) - λp = 0
dL/dy = (1 - a) x^a y^(-a) - λq = 0
a y/((1 - a) x) = p/q
x = a m/q
== algebra 5: minimize (x - 1)^2 + (y - 1)^2 subject to x + y <= 4
L = (x - 1)^2 + (y - 1)^2 + μ(x + y - 4)
dL/dx = 2(x - 1) + μ = 0
case x + y = 4:
  x = y = 2
  μ = -1 < 0
  reject
== algebra 5: extremize xy subject to x^2 + y^2 = 2
L = xy - λ(x^2 + y^2 - 2)
y = 2λx
x = 2λy
case x = 0:
  y = 3
  contradiction
== algebra 5: minimize (x - 1)^2 + (y - 1)^2 subject to x + y <= 4
L = (x - 1)^2 + (y - 1)^2 + μ(x + y - 4)
case μ = 0:
  x = y = 1
  x + y = 2
  reject
== derivative 2: minimize x^2 + y^2 subject to x + y = 1
L = x^2 + y^2 + λ(1 - x - y)
dL/dλ = x + y + 1 = 0
== derivative 3: minimize x + y^2 subject to x >= 1
L = x + y^2 + μ(1 - x)
case x = 1:
  dL/dx = 1 + μ = 0
== derivative 3: minimize x^2 subject to x >= 1
L = x^2 + μ(1 - x)
g(μ) = μ - μ^2/4
g'(μ) = 1 - μ/4 = 0
== derivative 2: minimize x^2 + y^2 subject to x + y = 4
h(x) = x^2 + (4 - x)^2
h'(x) = 2x + 2(4 - x) = 0
== derivative 2: maximize xy subject to 2x + 3y = 12
y = 2λ
x = 2λ
== dual 6: minimize (x - 1)^2 subject to x <= 3
L = (x - 1)^2 + λ(x - 3)
λ >= 0
g(λ) = -λ^2/4 - 2λ
g'(λ) = -λ/2 - 2 = 0
λ = -4
d* = 4
== dual 3: minimize x^2 subject to x >= 1
L = x^2 + μ(1 - x)
x = μ/2
g(μ) = 1 + (μ - 2)^2
== dual 4: minimize x^2 subject to x >= 1
L = x^2 + μ(1 - x)
g(μ) = μ - μ^2/4
μ = 2
d* = 2
== dual 2: minimize 2x subject to x >= 1, x >= 0
L = 2x + a(1 - x) - b x
g(a, b) = a + b
== dual 5: minimize (x - 1)^2 subject to x <= 3
L = (x - 1)^2 + λ(x - 3)
g(λ) = -λ^2/4 - 2λ
g'(λ) = -λ/2 - 2 = 0
λ = -4
d* = 4
== dual 2: minimize x^2 + y^2 subject to x + y = 1
L = x^2 + y^2 + ν(x + y - 1)
g(ν) = -ν^2/2 - ν, ν >= 0
== infeasible-point 3: minimize x^2 + y^2 subject to x + 2y = 5
2x = λ, 2y = 2λ
x = 1, y = 2
min = 5 at (2, 1)
== infeasible-point 4: minimize (x - 3)^2 + y^2 subject to x + y = 3, x <= 1
L = (x - 3)^2 + y^2 + λ(x + y - 3)
dL/dx = 2(x - 3) + λ = 0
dL/dy = 2y + λ = 0
min = 0 at (3, 0)
== infeasible-point 4: minimize (x - 3)^2 subject to x <= 1
L = (x - 3)^2 + μ(x - 1)
case μ = 0:
  x = 3
min = 0
== lagrangian 1: minimize x^2 + y^2 subject to x + y = 1
L = x^2 + y^2 + λ(x + y)
== lagrangian 1: minimize x^2 + y^2 subject to x + y = 1
L = x^2 + y^2 + λx + y - 1
== lagrangian 1: minimize x^2 + y^2 subject to x >= 1, y >= 1
L = x^2 + y^2 + λ(1 - x) + λ(1 - y)
== lagrangian 2: minimize x^2 + y^2 subject to x + y = 1
L = x^2 + y^2 + λ(x + y - 1)
L = x^2 + y^2 + λx + λy + λ
== lagrangian 2: minimize x^2 + y^2 subject to x >= 1, y >= 1
L = x^2 + y^2 + a(1 - x) + b(y - 1)
a >= 0, b >= 0
== lagrangian 1: minimize x^2 + y^2 subject to x + y = 2
L = x^2 + y^2 + (x + y - 2)
== lagrangian 1: minimize x^2 + y^2 subject to x + y = 2
L = x + y - 2 + λ(x^2 + y^2)
== lagrangian 1: minimize x^2 + y^2 + 3 subject to x^2 + y = 2
L = x^2 + y^2 + 3 + λ(x + y - 2)
== lagrangian 1: maximize xy subject to x^2 + y^2 = 2, x + 2y + z = 1
L = xy + λ(x^2 + y^2 - 2) + μ(x + y + z - 1)
== lagrangian 1: minimize x^2 + y^2 + z^2 subject to x + y = 2, x - z = 1
L = x^2 + y^2 + z^2 + λ(x + y - 2) + μ(x + y - 2)
== lagrangian 2: maximize xy subject to x + y <= 2, x >= 0, y >= 0
L = xy + λ(2 - x - y) - a x - b y
λ, a, b >= 0
== lagrangian 1: minimize x^2 + y^2 + z^2 subject to x + y + z = 3, x - y = 1
L = x^2 + y^2 + z^2 + λ(x + y + z - 3)
== lagrangian 2: maximize 4x - x^2 subject to x <= 1
L = 4x - x^2 + μ(x - 1)
μ >= 0
== lost-solution 4: maximize x + y subject to x^2 + y^2 = 2
L = x + y - λ(x^2 + y^2 - 2)
x = y = 1/(2λ)
λ^2 = 1/4
λ = -1/2
== lost-solution 4: extremize xyz subject to x^2 + y^2 + z^2 = 3
yz = 2λx
xz = 2λy
xy = 2λz
x^2 = y^2 = z^2
== lost-solution 4: extremize x^2 + 2y^2 subject to x^2 + y^2 = 1
L = x^2 + 2y^2 - λ(x^2 + y^2 - 1)
dL/dx = 2x - 2λx = 0
dL/dy = 4y - 2λy = 0
λ = 1
== lost-solution 5: extremize x^3 + y^3 subject to x^2 + y^2 = 2
L = x^3 + y^3 - λ(x^2 + y^2 - 2)
3x^2 = 2λx
3y^2 = 2λy
xy(x - y) = 0
x = 0 or x = y
== lost-solution 5: extremize x + 2y subject to x^2 + y^2 = 5
1 = 2λx
2 = 2λy
y = 2x
x^2 = 1
x = 1
== lost-solution 3: extremize x^2 y subject to x^2 + y^2 = 3
2xy = 2λx
x^2 = 2λy
λ = y
== lost-solution 4: extremize x^2 + 2y^2 subject to x^2 + y^2 = 1
L = x^2 + 2y^2 - λ(x^2 + y^2 - 1)
2x = 2λx
4y = 2λy
2x/(4y) = x/y
== missing-case 7: minimize (x - 3)^2 + (y - 3)^2 subject to x + y <= 2, x >= 0
L = (x - 3)^2 + (y - 3)^2 + μ(x + y - 2) - νx
case μ = 0, ν = 0:
  x = y = 3
  reject
case x = 0, μ = 0:
  reject
no min
== missing-case 6: extremize x^2 + y^2 - 2x subject to x^2 + y^2 <= 4
case x^2 + y^2 = 4:
  x = ±2, y = 0
  f(2, 0) = 0
  f(-2, 0) = 8
max = 8 at (-2, 0)
min = 0 at (2, 0)
== missing-case 6: minimize x subject to y^2 = 2x^3 - x^4
L = x + λ(y^2 - 2x^3 + x^4)
dL/dx = 1 + λ(4x^3 - 6x^2) = 0
dL/dy = 2λy = 0
y = 0
x = 2
min = 2 at (2, 0)
== missing-case 7: maximize x^2 + y^2 subject to x + y <= 3, 0 <= x <= 1, y >= 0
case x = 1, y = 0:
  f(1, 0) = 1
case x = 1, x + y = 3:
  y = 2
  f(1, 2) = 5
# the larger of the two
max = 5 at (1, 2)
== missing-case 5: extremize x + y subject to x^2 + y^2 = 2
1 = 2λx, 1 = 2λy
λ = ±1/2
case λ = 1/2:
  x = y = 1
min = 2 at (1, 1)
== missing-case 5: maximize x^2 subject to -1 <= x <= 2
L = x^2 + a(x + 1) + b(2 - x)
case x = -1:
  b = 0, a = 2
  f(-1) = 1
max = 1 at -1
== missing-case 5: maximize x^2 + y^2 subject to x + y = 2, x >= 0, y >= 0
L = x^2 + y^2 - λ(x + y - 2)
dL/dx = 2x - λ = 0
dL/dy = 2y - λ = 0
x = y = 1
max = 2 at (1, 1)
== missing-case 5: minimize x subject to y^2 = x^3, x <= 1
L = x + λ(y^2 - x^3) + μ(x - 1)
case x = 1:
  y = ±1
  f(1, 1) = 1
infeasible
== multiplier-sign 4: minimize x^2 + y^2 subject to x + y = 1
L = x^2 + y^2 + λ(x + y - 1)
x = y = -λ/2
g(λ) = -λ^2/2 - λ
λ >= 0
λ = 0
d* = 0
== multiplier-sign 6: maximize x subject to 0 <= x <= 2
L = x + a x + b(2 - x)
1 + a - b = 0
case x = 0:
  b = 0
  a = -1
max = 0 at (0)
== multiplier-sign 5: minimize x^2 subject to x >= 1
L = x^2 + μ(x - 1)
2x + μ = 0
case x = 1:
  μ = -2 < 0
  reject
== multiplier-sign 4: minimize x^2 + y^2 subject to x + y = 2, x <= 3
L = x^2 + y^2 + λ(x + y - 2) + μ(x - 3)
2x + λ + μ = 0
2y + λ = 0
λ >= 0, μ >= 0
== multiplier-sign 4: minimize x^2 + y^2 subject to x + y = 2
L = x^2 + y^2 + λ(x + y - 2)
x = y = 1
λ = -2 < 0
reject
== multiplier-sign 4: minimize x^2 + y^2 subject to x + y = 2
L = x^2 + y^2 + λ(x + y - 2)
2x + λ = 0
2y + λ = 0
λ >= 0
== slackness 3: minimize (x - 4)^2 subject to x <= 3
L = (x - 4)^2 + a(x - 3)
case a > 0:
  x < 3
== slackness 3: minimize (x - 4)^2 subject to x <= 3
L = (x - 4)^2 + a(x - 3)
2(x - 4) + a = 0
a = 0
== slackness 3: minimize (x - 1)^2 subject to x <= 3
L = (x - 1)^2 + a(x - 3)
2(x - 1) + a = 0
dL/da = x - 3 = 0
== slackness 3: minimize (x - 2)^2 + (y - 2)^2 subject to x <= 1, y <= 3
L = (x - 2)^2 + (y - 2)^2 + a(x - 1) + b(y - 3)
case a > 0, b = 0:
  y = 3
== slackness 3: minimize (x - 2)^2 + (y - 2)^2 subject to x <= 1, y <= 3
L = (x - 2)^2 + (y - 2)^2 + a(x - 1) + b(y - 3)
a >= 0, b >= 0
a(x - 1) = 0, b(x - 1) = 0, a(y - 3) = 0
== slackness 2: minimize (x - 2)^2 subject to x <= 3
L = (x - 2)^2 + a(x - 3)
a > 0
== slackness 2: minimize x^2 + y^2 subject to x + y >= 2
L = x^2 + y^2 + μ(2 - x - y)
μ = 0 or x + y = 0
== slackness 3: minimize (x - 1)^2 + (y - 1)^2 subject to x + y <= 4
L = (x - 1)^2 + (y - 1)^2 + μ(x + y - 4)
case μ = 0:
  x + y = 4
== slackness 3: minimize (x - 3)^2 + (y - 3)^2 subject to x + y <= 4
L = (x - 3)^2 + (y - 3)^2 + μ(x + y - 4)
case x + y = 4:
  μ = 0
== slackness 2: minimize (x - 3)^2 + (y - 3)^2 subject to x + y <= 4
L = (x - 3)^2 + (y - 3)^2 + μ(x + y - 4)
μ(x + y) = 0
== slackness 2: minimize (x - 3)^2 + (y - 3)^2 subject to x + y <= 4
L = (x - 3)^2 + (y - 3)^2 + μ(x + y - 4)
μ + (x + y - 4) = 0
== wrong-conclusion 4: extremize x + y subject to x^2 + y^2 = 2
1 = 2λx, 1 = 2λy
(x, y) = (1, 1) or (x, y) = (-1, -1)
max = 2 at (1, 1)
no min
== wrong-conclusion 3: minimize x^2 + y^2 subject to x + y = 2
2x = λ = 2y
x = y = 1
max = 2 at (1, 1)
== wrong-conclusion 3: minimize x^2 + y^2 subject to x + 2y = 5
2x = λ, 2y = 2λ
x = 1, y = 2
min = 13/4 at (3/2, 7/4)
== wrong-conclusion 2: minimize exp(x) subject to x <= 0
L = exp(x) + μx
min = 0
== wrong-conclusion 3: maximize x + y subject to x^2 + y^2 = 1
∇f = λ∇g
x = y
max ≈ 1.42
";

const UNFINISHED: &str = r"
== incomplete: minimize x^2 + y^2 subject to x + y = 2
x = 1, y = 1
min = 2 at (1, 1)
== incomplete: minimize x^2 + y^2 subject to x + y = 2
L = x^2 + y^2 + λ(x + y - 2)
dL/dx = 2x + λ = 0
== incomplete: maximize (x - 1)^2 subject to 0 <= x <= 3
L = (x - 1)^2 + μ1 x + μ2(3 - x)
case x = 3:
  μ1 = 0, μ2 = 4
max = 4 at 3
== undecided: minimize x^2 + y^2 subject to x + y = 2
L = x^2 + y^2 + λ(x + y - 2)
λ = 0 would give the origin, which is off the line
x = y = 1
min = 2
";
