//! Hand derivations: one statement a line, in the grammar of problems, among labels, sentences and markup.

mod chains;
mod scan;
mod sentences;
mod tidy;

use super::{Expr, Goal, Problem, Relation, Symbol};
use crate::number::Rat;

/// A longer line is not read.
const MOST_BYTES: usize = 20_000;

pub struct Script {
    pub lines: Vec<Line>,
    terms: Vec<Term>,
}

pub struct Line {
    pub number: usize,
    pub text: String,
    pub indent: usize,
    /// The ways to read it, the likeliest first, or why there is none. A remark has one reading, which is empty.
    pub readings: Result<Vec<Vec<Statement>>, String>,
    /// Whether the words around the mathematics may keep it from being an assertion.
    pub hedged: bool,
    /// Whether it opens a case, even one that could not be read.
    pub opens_case: bool,
    /// Whether it names a derivative, if only as a label.
    pub differentiates: bool,
}

#[derive(Clone, Debug)]
pub enum Statement {
    Case(Alternatives),
    Relations(Alternatives),
    /// What comes before an arrow: an assertion, or the case that the rest of the line is about.
    Antecedent(Alternatives),
    Reject,
    Infeasible,
    NoOptimum(Option<Goal>),
    /// Without a goal, it is about the problem's own.
    Optimum {
        goal: Option<Goal>,
        values: Vec<Side>,
        points: Vec<Vec<Side>>,
    },
    DualOptimum(Vec<Side>),
    /// Whether the point in question satisfies the KKT conditions.
    Kkt(bool),
}

/// All the chains of at least one alternative hold.
pub type Alternatives = Vec<Vec<Chain>>;

/// `a = b ≤ c`, with one more side than links.
#[derive(Clone, Debug)]
pub struct Chain {
    pub sides: Vec<Side>,
    pub links: Vec<Relation>,
}

#[derive(Clone, Debug)]
pub struct Side {
    pub expr: Expr,
    /// Half a unit in the last place of a rounded number.
    pub tolerance: Option<Rat>,
}

/// A named function, differentiated or evaluated. In expressions a placeholder symbol stands for it.
#[derive(Clone, Debug)]
pub struct Term {
    pub function: Symbol,
    /// What it is differentiated by. A prime names no symbol.
    pub by: Vec<Option<Symbol>>,
    pub arguments: Vec<Expr>,
}

impl Script {
    pub fn read(source: &str, problem: &Problem) -> Script {
        let texts: Vec<&str> = source.trim_start_matches('\u{feff}').lines().collect();
        let mut subject = String::new();
        let spellings: Vec<Vec<String>> = texts
            .iter()
            .map(|text| if text.len() > MOST_BYTES { Vec::new() } else { tidy::spellings(text, &mut subject, problem) })
            .collect();
        let mut reader = scan::Reader::new(problem, spellings.iter().flatten());
        let mut lines = Vec::new();
        for (k, (text, spellings)) in texts.iter().zip(&spellings).enumerate() {
            let blanks = text.chars().take_while(|c| c.is_whitespace());
            let mut line = Line {
                number: k + 1,
                text: text.trim().chars().take(MOST_BYTES / 20).collect(),
                indent: blanks.map(|c| if c == '\t' { 4 } else { 1 }).sum(),
                readings: Err("the line is too long".into()),
                hedged: false,
                opens_case: false,
                differentiates: false,
            };
            for spelling in spellings {
                match (reader.readings(spelling, &mut line), &mut line.readings) {
                    (Ok(more), Ok(readings)) => readings.extend(more),
                    (Err(_), Ok(_)) => {}
                    (first, unread) => *unread = first,
                }
            }
            lines.extend((!line.text.is_empty()).then_some(line));
        }
        Script { lines, terms: reader.terms }
    }

    /// What a placeholder stands for.
    pub fn term(&self, symbol: &Symbol) -> Option<&Term> {
        self.terms.get(term_index(symbol)?)
    }

    /// The term that `expr` is, if it is nothing else.
    pub fn as_term(&self, expr: &Expr) -> Option<&Term> {
        if let Expr::Symbol(symbol) = expr { self.term(symbol) } else { None }
    }

    /// Whether a derivative of `function` is written anywhere.
    pub fn differentiates(&self, function: &Symbol) -> bool {
        self.terms.iter().any(|term| term.function == *function && !term.by.is_empty())
    }
}

fn term_index(symbol: &Symbol) -> Option<usize> {
    symbol.name().strip_prefix('#')?.parse().ok()
}

impl Line {
    /// The statements of the likeliest reading.
    pub fn statements(&self) -> &[Statement] {
        self.readings.as_ref().map_or(&[], |readings| &readings[0])
    }
}

impl Statement {
    pub fn chains(&self) -> impl Iterator<Item = &Chain> {
        let alternatives: &[Vec<Chain>] = match self {
            Statement::Case(all) | Statement::Relations(all) | Statement::Antecedent(all) => all,
            _ => &[],
        };
        alternatives.iter().flatten()
    }

    pub fn is_conclusion(&self) -> bool {
        use Statement::*;
        matches!(self, Infeasible | NoOptimum(_) | Optimum { .. } | DualOptimum(_))
    }
}
