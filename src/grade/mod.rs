//! Marks hand derivations line by line.
//!
//! ```
//! use tangency::grade::{Marker, Mistake, Question};
//!
//! let marker = Marker::new("minimize x^2 + y^2 subject to x + y = 1", &Question::Solve)?;
//! let marked = marker.mark("work.txt", "L = x^2 + y^2 + λ(x + y - 1)\ndL/dx = x + λ = 0");
//! assert_eq!(marked.first_error(), Some((2, Mistake::Derivative)));
//! # Ok::<(), tangency::Error>(())
//! ```

mod checker;
mod conclusions;
mod convention;
mod coverage;
mod diagnosis;
mod dual;
mod functions;
mod inference;
mod kkt;
mod mark;
mod meaning;
mod premises;
mod region;
mod rejections;
mod relations;
mod report;
mod signs;
mod transcript;
mod truth;
mod witness;

use checker::Checker;
use mark::{Mark, Note};
pub use mark::{Mistake, Status, Verdict};
use region::Clause;
pub use report::Report;
pub(crate) use transcript::Transcript;
use truth::Truth;

use crate::Error;
use crate::model::{Notation, Program};
use crate::number::budget;
use crate::syntax::work::{Script, Statement};

/// A longer script is not read.
pub const MOST_BYTES: usize = 200_000;
const MOST_LINES: usize = 2_000;
/// The work allowed for reading the problem, and for marking one script: a few seconds' worth.
const BUDGET: u64 = 200_000_000;

/// What the scripts were asked to do.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Question {
    /// Find the optimum, or the dual optimum.
    #[default]
    Solve,
    /// Write the KKT conditions.
    Setup,
    /// Say whether a point, such as `(1, 2)`, satisfies the KKT conditions.
    Point(String),
}

/// Marks any number of scripts on one problem, from any number of threads.
pub struct Marker {
    truth: Truth,
    question: Question,
    point: Option<Clause>,
}

/// A marked script.
#[derive(Clone, Debug)]
pub struct Submission {
    file: String,
    verdict: Verdict,
    lines: Vec<MarkedLine>,
    /// The next move of incomplete work, or why nothing was read.
    note: Option<Note>,
}

#[derive(Clone, Debug, serde::Serialize)]
struct MarkedLine {
    line: usize,
    indent: usize,
    text: String,
    #[serde(flatten)]
    mark: Mark,
}

impl Marker {
    /// Reads the problem. It is solved when a script first needs the answer.
    pub fn new(problem: &str, question: &Question) -> Result<Marker, Error> {
        budget::limited(BUDGET, || {
            let program = Program::new(crate::solution::read_scalar(problem)?, &Notation::default());
            let truth = Truth::new(program.map_err(Error::Input)?);
            let point = match question {
                Question::Point(text) => Some(read_point(&truth.program, text).ok_or_else(|| {
                    Error::Option(format!(
                        "`{text}` is not a point of this problem; give a value for each variable, as in `(1, 2)`"
                    ))
                })?),
                _ => None,
            };
            Ok(Marker { truth, question: question.clone(), point })
        })
    }

    /// Marks the script `work`, which reports will call `file`.
    pub fn mark(&self, file: &str, work: &str) -> Submission {
        if work.len() > MOST_BYTES || work.lines().count() > MOST_LINES {
            let note = Note::new("long").with("lines", MOST_LINES).with("bytes", MOST_BYTES);
            return Submission { note: Some(note), ..Submission::unreadable(file, "") };
        }
        let script = Script::read(work, &self.truth.program.problem);
        let (lines, shortfall) = budget::limited(BUDGET, || {
            let mut checker = Checker::new(&self.truth, &script, self.point.clone());
            let marks = script.lines.iter().map(|line| MarkedLine {
                line: line.number,
                indent: line.indent,
                text: line.text.clone(),
                mark: checker.mark(line),
            });
            let lines: Vec<MarkedLine> = marks.collect();
            let is_sound = lines.iter().all(|line| line.mark.status <= Status::Ok);
            (lines, is_sound.then(|| checker.shortfall(&self.question)).flatten())
        });
        let is_read = |line: &MarkedLine| !matches!(line.mark.status, Status::Remark | Status::Unread);
        let verdict = match lines.iter().map(|line| line.mark.status).max() {
            Some(Status::Wrong) => Verdict::Incorrect,
            Some(Status::Unread) if !lines.iter().any(is_read) => Verdict::Unreadable,
            Some(Status::Unread | Status::Undecided | Status::Follows) => Verdict::Undecided,
            _ if shortfall.as_ref().is_some_and(|note| note.why == "coverage") => Verdict::Undecided,
            _ if shortfall.is_some() => Verdict::Incomplete,
            _ => Verdict::Correct,
        };
        Submission { file: file.into(), verdict, lines, note: shortfall }
    }
}

fn read_point(program: &Program, text: &str) -> Option<Clause> {
    let brackets = if text.contains('=') || text.trim_start().starts_with('(') { ["", ""] } else { ["(", ")"] };
    let script = Script::read(&format!("case {}:", brackets.join(text)), &program.problem);
    let [Statement::Case(assumption)] = script.lines.first()?.statements() else { return None };
    let clause = meaning::Meaning::new(program, &script).clause(assumption).ok()?;
    let [cell] = &region::Region::everything(program).and(&clause).cells[..] else { return None };
    let is_placed = |variable| {
        cell.values.get(variable).is_some_and(|value: &crate::normal::Form| {
            !value.any_symbol(&mut |symbol| !program.problem.parameters.contains(symbol))
        })
    };
    program.variables().iter().all(is_placed).then_some(clause)
}

impl Submission {
    /// Stands for a file that could not be opened or decoded, for the given `cause`.
    pub fn unreadable(file: &str, cause: &str) -> Submission {
        let note = Some(Note::new("file").with("cause", cause));
        Submission { file: file.into(), verdict: Verdict::Unreadable, lines: Vec::new(), note }
    }

    /// The judgement on the whole script.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The number of each line that is not blank, counted from one, and its status.
    pub fn statuses(&self) -> impl Iterator<Item = (usize, Status)> {
        self.lines.iter().map(|line| (line.line, line.mark.status))
    }

    /// The number of the first wrong line, and its mistake.
    pub fn first_error(&self) -> Option<(usize, Mistake)> {
        self.first_wrong().and_then(|line| Some((line.line, line.mark.mistake?)))
    }

    fn first_wrong(&self) -> Option<&MarkedLine> {
        self.lines.iter().find(|line| line.mark.status == Status::Wrong)
    }
}
