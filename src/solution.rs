//! The library's front door: from a problem's text to a verified solution, and from that to a page.

use crate::derive::{Part, derive};
use crate::model::{Missing, Notation, Outcome, Program};
use crate::normal::Facts;
use crate::render::view::{Request, steps};
use crate::render::{Format, Layout, json, page};
use crate::syntax::{Comparison, Expr, InputError, Problem, Relation, Symbol, read_expression, read_problem};
use crate::verify::Verified;

/// What to derive, and in which notation.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The parts of the solution. If empty, those that a handout on this problem would hold.
    pub parts: Vec<Part>,
    /// The course's notation, which a `notation:` line in the problem may change.
    pub notation: Notation,
    /// Notation settings that apply last, such as `boyd, dual = D`.
    pub notation_override: String,
    /// Values at which to evaluate the answer, each such as `a=1/3`.
    pub set: Vec<String>,
}

/// Why there is no solution or no page.
#[derive(Clone, Debug)]
pub enum Error {
    /// The problem's text is at fault.
    Input(InputError),
    /// An option or a template is at fault.
    Option(String),
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Error::Input(error) => error.fmt(f),
            Error::Option(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for Error {}

/// A verified derivation.
pub struct Solution {
    general: Verified,
    /// The same problem with values set for parameters.
    evaluated: Option<(Verified, Vec<Comparison>)>,
    parts: Vec<Part>,
}

/// The work allowed for expanding a problem's expressions.
const READING_BUDGET: u64 = 100_000_000;

fn program(problem: Problem, notation: &Notation) -> Result<Program, Error> {
    crate::number::budget::limited(READING_BUDGET, || Program::new(problem, notation)).map_err(Error::Input)
}

/// Reads, solves and verifies a problem.
pub fn solve(source: &str, options: &Options) -> Result<Solution, Error> {
    let problem = read_problem(source).map_err(Error::Input)?;
    let mut notation = options.notation.clone();
    if let Some(setting) = &problem.notation {
        notation = notation.with(&setting.value).map_err(|cause| {
            Error::Input(InputError::new(&setting.span, cause, "write a line such as `notation: boyd, dual = D`"))
        })?;
    }
    let notation = notation.with(&options.notation_override).map_err(Error::Option)?;
    let values: Vec<Comparison> =
        options.set.iter().map(|setting| value(&problem, setting)).collect::<Result<_, _>>().map_err(Error::Option)?;
    let general = program(problem, &notation)?;
    let evaluated =
        (!values.is_empty()).then(|| program(with_values(&general.problem, &values), &notation)).transpose()?;
    Ok(Solution {
        general: derive(general, &options.parts),
        evaluated: evaluated.map(|program| (derive(program, &options.parts), values)),
        parts: options.parts.clone(),
    })
}

fn value(problem: &Problem, setting: &str) -> Result<Comparison, String> {
    let (name, value) = setting.split_once('=').ok_or(format!("`{setting}` gives no value; write it as `a=1/3`"))?;
    let [name, value] =
        [name, value].map(|text| read_expression(text).map_err(|error| format!("in `{setting}`: {error}")));
    let (name, value) = (name?, value?);
    if !matches!(&name, Expr::Symbol(symbol) if problem.parameters.contains(symbol)) {
        return Err(format!("`{name}` is not a parameter of this problem; declare it with `parameters {name}`"));
    }
    let is_number = value.symbols().is_empty() && Facts::default().form(&value).is_ok();
    if is_number {
        Ok(Comparison::new(name, Relation::Eq, value))
    } else {
        Err(format!("the value in `{setting}` is not a number"))
    }
}

fn with_values(problem: &Problem, values: &[Comparison]) -> Problem {
    let value = |symbol: &Symbol| values.iter().rfind(|set| set.left == symbol.into()).map(|set| set.right.clone());
    let mut problem = problem.clone();
    problem.objective = problem.objective.replace(&value);
    for comparison in problem.constraints.iter_mut().chain(&mut problem.assumptions) {
        (comparison.left, comparison.right) = (comparison.left.replace(&value), comparison.right.replace(&value));
    }
    problem.parameters.retain(|parameter| value(parameter).is_none());
    problem
}

impl Solution {
    fn last(&self) -> &Verified {
        self.evaluated.as_ref().map_or(&self.general, |(evaluated, _)| evaluated)
    }

    /// What keeps the solution from being complete, if anything does.
    pub fn shortcoming(&self) -> Option<&'static str> {
        let open = self.last().answers.iter().find_map(|answer| match answer.outcome {
            Outcome::Unproved { missing: Missing::Candidates, .. } => {
                Some("not every candidate was found within the limit on work")
            }
            Outcome::Unproved { missing: Missing::Existence, .. } => {
                Some("no proof was found that an optimum exists, or that none does")
            }
            Outcome::Unproved { missing: Missing::Comparison, .. } => Some("the candidates could not be compared"),
            Outcome::Unproved { missing: Missing::Verification, .. } => {
                Some("the derivation did not pass the verifier")
            }
            _ => None,
        });
        open.or((self.parts.contains(&Part::Dual) && self.general.dual.is_none()).then_some("no dual was derived"))
    }

    /// Writes the solution.
    pub fn render(&self, format: Format, layout: &Layout) -> Result<String, Error> {
        if format == Format::Work {
            return Ok(crate::grade::transcript(self.last()));
        }
        let request = Request { parts: &self.parts, detail: layout.detail, latex: format != Format::Json };
        let steps = steps(
            &self.general,
            self.evaluated.as_ref().map(|(derivation, values)| (&**derivation, &values[..])),
            request,
        );
        match format {
            Format::Json => Ok(json::document(self.last(), steps)),
            _ => page(&self.general.program.problem, steps, format, layout).map_err(Error::Option),
        }
    }
}
