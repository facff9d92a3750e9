//! One problem of a set: the lines that say how to set it, and the problem's own text.

use clap::ValueEnum;

use super::Files;
use super::expect::Expectation;
use super::prose::Fence;
use super::vary::{self, Varied};
use crate::syntax::{InputError, Span, data_file};
use crate::{Detail, Exercise, Part};

/// The centimetres of room to write that a worksheet leaves, unless a problem says otherwise.
const USUAL_SPACE: f64 = 6.0;

/// A way in which variants may differ, beyond their numbers.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Allowance {
    Untidy,
    /// Other constraints may be active.
    #[value(alias = "active")]
    ActiveSet,
    /// Some may be infeasible or unbounded, or have more optimisers.
    Kind,
}

/// Where a line of the problem comes from.
struct Origin {
    /// Where it starts in the problem's text.
    start: usize,
    /// Its own place in the set, or that of the `include` that brought it.
    span: Span,
    /// The included file and the line in it.
    included: Option<(String, usize)>,
}

#[derive(Default)]
pub struct Block {
    /// The opening fence.
    pub span: Span,
    pub text: String,
    origins: Vec<Origin>,
    /// The content of the problem's data file.
    pub data: Option<String>,
    pub varied: Vec<Varied>,
    pub expected: Vec<Expectation>,
    pub allowed: Vec<Allowance>,
    pub marks: Option<f64>,
    space: Option<f64>,
    pub parts: Vec<Part>,
    pub detail: Option<Detail>,
    /// The kinds of exercise to set instead of the problem itself; all kinds if it is empty.
    pub exercises: Option<Vec<Exercise>>,
    /// Whether the worksheet leaves it to the student to turn the statement into formulas.
    pub hides_formulas: bool,
}

/// The first word and the rest, if the line is an instruction and not a constraint on a variable of that name.
fn instruction(line: &str) -> Option<(String, &str)> {
    let line = line.split('#').next().unwrap_or_default().trim();
    let (word, rest) = line.split_at(line.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(line.len()));
    let (word, is_apart) = (word.to_lowercase(), rest.is_empty() || rest.starts_with([' ', '\t', ':']));
    let rest = rest.trim_start_matches([' ', '\t', ':']);
    let is_instruction = match word.as_str() {
        "vary" | "expect" | "include" => !rest.starts_with(['<', '>', '=', '≤', '≥', '+', '*', ',']),
        "marks" | "space" | "parts" | "detail" | "exercises" | "allow" | "hide" => {
            !rest.contains(['<', '>', '=', '≤', '≥'])
        }
        _ => false,
    };
    (is_apart && is_instruction).then_some((word, rest))
}

fn choices<T: ValueEnum>(text: &str) -> Result<Vec<T>, String> {
    let names = T::value_variants().iter().filter_map(|value| Some(value.to_possible_value()?.get_name().to_owned()));
    let unknown = |word: &str| format!("`{word}` is not one of {}", Vec::from_iter(names.clone()).join(", "));
    let words = text.split([',', ' ']).filter(|word| !word.is_empty() && *word != "and");
    words.map(|word| T::from_str(word, true).map_err(|_| unknown(word))).collect()
}

fn amount(text: &str, most: f64) -> Result<Option<f64>, String> {
    let number = text.trim_end_matches("cm").trim().parse().ok().filter(|number| (0.0..=most).contains(number));
    number.map(Some).ok_or(format!("`{text}` is not a number from 0 to {most}"))
}

fn text_of(name: &str, files: &mut Files) -> Result<String, String> {
    crate::syntax::decode(&files(name)?).map_err(|cause| format!("{name}: {cause}"))
}

impl Block {
    pub fn read(fence: &Fence, files: &mut Files) -> Result<Block, InputError> {
        let (mut block, mut folder) = (Block { span: fence.span.clone(), ..Block::default() }, String::new());
        let mut in_statement = false;
        for (line, start) in &fence.lines {
            let span = *start..start + line.trim_end().len();
            let Some((_, name)) =
                instruction(line).filter(|(word, _)| word == "include" && !continues(line, in_statement))
            else {
                block.take(line, &span, None, &mut in_statement)?;
                continue;
            };
            let name = name.trim_matches('"');
            let text = text_of(name, files)
                .map_err(|cause| InputError::new(&span, cause, "give its path from this file's folder"))?;
            for (k, line) in text.lines().enumerate() {
                block.take(line, &span, Some((name.into(), k + 1)), &mut in_statement)?;
            }
            (folder, in_statement) = (name.rfind('/').map_or("", |k| &name[..=k]).into(), false);
        }
        let data = data_file(&block.text).map(|name| text_of(&format!("{folder}{name}"), files)).transpose();
        block.data = data
            .map_err(|cause| InputError::new(&fence.span, cause, "give the data's path from the problem's folder"))?;
        Ok(block)
    }

    fn take(
        &mut self,
        line: &str,
        span: &Span,
        included: Option<(String, usize)>,
        in_statement: &mut bool,
    ) -> Result<(), InputError> {
        let order = instruction(line).filter(|_| !continues(line, *in_statement));
        *in_statement = continues(line, *in_statement) || line.trim_start().to_lowercase().starts_with("statement");
        let Some((word, rest)) = order else {
            self.origins.push(Origin { start: self.text.len(), span: span.clone(), included });
            self.text.extend([line.trim_end(), "\n"]);
            return Ok(());
        };
        let example = match word.as_str() {
            "vary" => "vary a in 1..9",
            "expect" => "expect min = 1/2 at (1/2, 1/2)",
            "marks" => "marks 10",
            "space" => "space 8",
            "parts" => "parts solution, dual",
            "detail" => "detail full",
            "exercises" => "exercises choice, spot",
            "allow" => "allow untidy",
            "hide" => "hide formulas",
            _ => "include farm.opt",
        };
        let place = included.map(|(name, line)| format!("in {name}, line {line}: ")).unwrap_or_default();
        self.obey(&word, rest, span)
            .map_err(|cause| InputError::new(span, place + &cause, format!("write a line such as `{example}`")))
    }

    fn obey(&mut self, word: &str, rest: &str, span: &Span) -> Result<(), String> {
        match word {
            "vary" => vary::read(rest, span, &mut self.varied)?,
            "expect" => self.expected.push(Expectation::read(rest, span)?),
            "marks" => {
                let halves = amount(rest, 1000.0)?.filter(|marks| (2.0 * marks).fract() == 0.0);
                self.marks = Some(halves.ok_or("marks go in wholes and halves")?);
            }
            "space" => self.space = amount(rest, 20.0)?,
            "parts" => self.parts = choices(rest)?,
            "detail" => self.detail = choices(rest)?.pop(),
            "exercises" => self.exercises = Some(choices(rest)?),
            "allow" => self.allowed.extend(choices::<Allowance>(rest)?),
            "hide" if rest == "formulas" => self.hides_formulas = true,
            "hide" => return Err("only the formulas can be hidden".into()),
            _ => return Err("an included file cannot include another".into()),
        }
        Ok(())
    }

    pub fn space(&self) -> f64 {
        self.space.unwrap_or(if self.exercises.is_some() { 0.0 } else { USUAL_SPACE })
    }

    /// A fault in the problem's text, moved to its place in the set.
    pub fn locate(&self, error: InputError) -> InputError {
        let at = error.span().start;
        match self.origins.iter().rfind(|origin| origin.start <= at) {
            Some(Origin { span, included: Some((name, line)), .. }) => {
                error.moved(span, &format!("in {name}, line {line}: "))
            }
            Some(Origin { span, start, .. }) if error.span() != (0..0) && at < self.text.len() => {
                let shifted = |offset: usize| (span.start + offset - start).min(span.end);
                error.moved(&(shifted(at)..shifted(error.span().end)), "")
            }
            _ => error.moved(&self.span, ""),
        }
    }
}

fn continues(line: &str, in_statement: bool) -> bool {
    in_statement && line.starts_with(char::is_whitespace)
}
