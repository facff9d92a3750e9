//! Arranges a verified derivation as a tree of steps: plain data with a `kind`, for the templates and for JSON.
//!
//! This decides the order and what is shown. The words are in `templates/`.

mod answer;
mod candidates;
mod dual;
mod figures;
mod lines;
mod maths;
mod proof;
mod sensitivity;
mod setup;
pub mod svm;

use std::cell::Cell;

pub use answer::status;
pub use figures::{illustrate, illustrate_classes};
pub use maths::{Maths, width};
use serde_json::{Value, json};

use super::Detail;
use crate::derive::Part;
use crate::model::{Derivation, Missing, Optimality, Outcome, Route, Search, Trial};

/// What to show, and in which notation for formulas.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub parts: &'a [Part],
    pub detail: Detail,
    pub latex: bool,
}

/// One derivation being laid out, with the keys of the equations that later steps cite.
struct View<'a> {
    derivation: &'a Derivation,
    maths: Maths<'a>,
    request: Request<'a>,
    constraint_keys: Vec<String>,
    stationarity_keys: Vec<String>,
    lagrangian_keys: Vec<String>,
    slackness_keys: Vec<String>,
}

fn step(topic: &str, kind: &str, mut data: Value) -> Value {
    if let Some(fields) = data.as_object_mut() {
        fields.shift_insert(0, "kind".into(), kind.into());
        fields.shift_insert(0, "topic".into(), topic.into());
    }
    data
}

/// The steps for a derivation, and for the same problem at chosen values of its parameters.
pub fn steps(
    derivation: &Derivation,
    evaluated: Option<(&Derivation, &[crate::syntax::Comparison])>,
    request: Request,
) -> Vec<Value> {
    let count = Cell::new(0);
    let mut view = View::new(derivation, request, &count);
    let mut steps = vec![view.problem()];
    let solved =
        !derivation.answers.iter().any(|a| matches!(a.outcome, Outcome::Unproved { missing: Missing::NotAsked, .. }));
    if request.detail > Detail::Answer || !solved {
        steps.extend(view.body());
    }
    steps.extend(solved.then(|| view.answer(Vec::new())));
    steps.extend(evaluated.map(|(derivation, values)| {
        View::new(derivation, request, &count).answer(values.iter().map(|value| view.maths.comparison(value)).collect())
    }));
    steps
}

impl<'a> View<'a> {
    fn new(derivation: &'a Derivation, request: Request<'a>, count: &'a Cell<usize>) -> View<'a> {
        let program = &derivation.program;
        let maths = Maths::new(program, request.latex, count);
        let (constraint_keys, stationarity_keys, lagrangian_keys, slackness_keys) = Default::default();
        View { derivation, maths, request, constraint_keys, stationarity_keys, lagrangian_keys, slackness_keys }
    }

    /// The multipliers that the page has introduced.
    fn multipliers(&self) -> Vec<crate::syntax::Symbol> {
        let shown = self.derivation.innermost().0.program.multipliers();
        self.maths.program.multipliers().into_iter().filter(|multiplier| shown.contains(multiplier)).collect()
    }

    fn wants(&self, part: Part) -> bool {
        self.request.parts.is_empty() || self.request.parts.contains(&part)
    }

    fn body(&mut self) -> Vec<Value> {
        let mut steps = if self.wants(Part::Solution) { self.solution() } else { self.setup() };
        steps.extend(self.second_order());
        steps.extend(self.sensitivity());
        steps.extend(self.dual());
        if self.wants(Part::Dual) && !self.request.parts.is_empty() && self.derivation.dual.is_none() {
            steps.push(step("dual", "none", json!({})));
        }
        steps
    }

    fn solution(&mut self) -> Vec<Value> {
        match &self.derivation.route {
            Route::Direct(search) => self.direct(search),
            Route::Signs(parts) => {
                let regime = |(sign, part): &(_, Derivation)| {
                    let steps = View::new(part, self.request, self.maths.count).solution();
                    step("setup", "regime", json!({"sign": self.maths.condition(sign), "steps": steps}))
                };
                parts.iter().map(regime).collect()
            }
            Route::Via(how, inner) => {
                let inner_steps = View::new(inner, self.request, self.maths.count).solution();
                [vec![self.reformulation(how, inner)], inner_steps, self.return_from(how, inner)].concat()
            }
        }
    }

    fn direct(&mut self, search: &Search) -> Vec<Value> {
        let answers = &self.derivation.answers;
        // A certificate needs no Lagrangian.
        let certified = |outcome: &Outcome| matches!(outcome, Outcome::Infeasible(crate::model::Emptiness::Farkas(_)));
        if answers
            .iter()
            .all(|a| certified(&a.outcome) || (search.cases.is_empty() && matches!(a.outcome, Outcome::Unbounded(_))))
        {
            return answers.iter().flat_map(|answer| self.verdict(answer)).collect();
        }
        let mut steps = self.setup();
        let existence = self.existence(false);
        let guessed = search.cases.first().is_some_and(|case| case.trial == Trial::Guess);
        let theorem = self.theorems(guessed);
        let (early, late) = if guessed { (theorem, Vec::new()) } else { (Vec::new(), theorem) };
        let regularity = search.irregular.as_ref().map(|irregular| self.irregular(irregular)).unwrap_or_default();
        steps.extend([existence, regularity, early, self.cases(search)].concat());
        let by_theorem = |outcome: &Outcome| matches!(outcome, Outcome::Optimal { proof, .. } if !matches!(proof, Optimality::Comparison(_) | Optimality::Sign));
        if let [only] = &answers[..]
            && by_theorem(&only.outcome)
        {
            steps.extend(self.check(&only.outcome.points()[0]));
        }
        steps.extend([late, self.existence(true), self.comparison(search)].concat());
        steps.extend(answers.iter().flat_map(|answer| self.verdict(answer)));
        steps
    }
}

/// The fields that several steps share, with one step's own.
pub fn merged(shared: &Value, own: &Value) -> Value {
    [shared, own].into_iter().filter_map(Value::as_object).flatten().map(|(k, v)| (k.clone(), v.clone())).collect()
}
