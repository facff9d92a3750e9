//! The closing answer.

use serde_json::{Value, json};

use super::{View, step, width};
use crate::model::{Answer, Extent, Outcome, Route};
use crate::render::Detail;
use crate::syntax::Expr;

pub fn status(outcome: &Outcome) -> &'static str {
    match outcome {
        Outcome::Optimal { .. } => "optimal",
        Outcome::Infeasible(_) => "infeasible",
        Outcome::Unbounded(_) => "unbounded",
        Outcome::NotAttained { .. } => "not_attained",
        Outcome::Unproved { .. } => "unproved",
    }
}

impl View<'_> {
    fn one_answer(&self, answer: &Answer) -> Value {
        let (maths, program, outcome) = (&self.maths, self.maths.program, &answer.outcome);
        let mut points: Vec<_> = outcome.points().iter().collect();
        let extent = if let Outcome::Optimal { extent, .. } = outcome { Some(extent) } else { None };
        let sets = if let Some(Extent::Sets(sets)) = extent { &sets[..] } else { &[] };
        let describe =
            |set: &Vec<crate::model::Equation>| set.iter().map(|equation| maths.equation(equation)).collect::<Vec<_>>();
        let multipliers = points
            .first()
            .filter(|_| program.goals().len() == 1 && points.len() == 1)
            .map(|point| maths.assign(&self.multipliers(), point));
        points.sort_by(|a, b| self.reading_order(a, b));
        let first = points.first().map(|point| maths.assign(program.variables(), point)).unwrap_or_default();
        let root = outcome.value().map(|value| maths.presenter.neat(value)).and_then(|value| match value {
            Expr::Root(polynomial, k) if width(&polynomial.latex()) < 130 => {
                Some(json!({"polynomial": maths.expr(&polynomial), "index": k}))
            }
            _ => None,
        });
        let value = outcome.value().map(|value| maths.number(value));
        let long = first.len() > 1
            || value.as_ref().is_some_and(|(text, _)| {
                width(text) > 30 || (text.contains("frac") && program.problem.parameters.len() > 1)
            });
        json!({
            "goal": answer.goal,
            "when": maths.conditions(&answer.when),
            "status": status(outcome),
            "value": value.as_ref().map(|(text, _)| text),
            "exact": value.as_ref().is_some_and(|(_, exact)| *exact),
            "decimal": outcome.value().and_then(|value| maths.decimal(value)),
            "root": root,
            "point": first,
            "lines": (long && points.len() == 1 && sets.is_empty()).then(|| maths.lines(first.iter().cloned().chain(outcome.value().map(|v| maths.equals(&maths.symbol(&program.names.objective), &[v]))))),
            "points": points.iter().map(|point| maths.place(program.variables(), point)).collect::<Vec<_>>(),
            "multipliers": multipliers.filter(|all| all.iter().map(|one| width(one)).sum::<usize>() < 70),
            "sets": sets.iter().map(describe).collect::<Vec<_>>(),
            "complete": extent.is_some_and(Extent::is_complete),
        })
    }

    /// `values` are those that the parameters were set to, if any.
    pub(super) fn answer(&self, values: Vec<String>) -> Value {
        let (maths, program) = (&self.maths, self.maths.program);
        let others = match &self.derivation.route {
            Route::Direct(search)
                if self.request.detail > Detail::Answer
                    && self.wants(crate::derive::Part::Solution)
                    && values.is_empty() =>
            {
                &search.others[..]
            }
            _ => &[],
        };
        let mut answers: Vec<Value> = self.derivation.answers.iter().map(|answer| self.one_answer(answer)).collect();
        answers.dedup_by(|a, b| a["status"] == "infeasible" && b["status"] == "infeasible" && a["when"] == b["when"]);
        step(
            "answer",
            "answer",
            json!({
                "values": values,
            "several_multipliers": self.multipliers().len() > 1,
                "name": maths.symbol(&program.names.objective),
                "variables": maths.tuple(&maths.symbols(program.variables())),
                "answers": answers,
                "steps": Vec::from_iter((!others.is_empty()).then(|| step("cases", "others", self.table(others, false)))),
            }),
        )
    }
}
