//! Shadow prices, the ranges over which they hold, and the envelope theorem.

use serde_json::{Value, json};

use super::{View, step, width};
use crate::model::{Nudge, Range};
use crate::normal::{Form, Point};
use crate::syntax::{Expr, Relation};
use crate::verify::points::{active, is_regular};
use crate::verify::sensitivity::{at_level, envelope, level, price_sign};

/// With more constraints than this, their gradients are not tested for independence.
const MOST_COMPARED: usize = 12;

impl View<'_> {
    fn rate(&self, i: usize, point: &Point) -> Form {
        point[&self.maths.program.constraints[i].multiplier].scale(&price_sign(self.maths.program, i).into())
    }

    fn at_level(&self, i: usize, level: &Expr) -> Option<String> {
        let program = self.maths.program;
        Some(self.maths.comparison(&at_level(program, i, level)?.constraints[program.constraints[i].source?]))
    }

    fn range(&self, range: &Range) -> Value {
        let (maths, program) = (&self.maths, self.maths.program);
        let here: Point = [(program.names.level.clone(), level(program, range.constraint))].into();
        let ends_here =
            |c: &crate::normal::Condition| program.given.substitute(&c.form, &here).is_ok_and(|value| value.is_zero());
        let mut bounds: Vec<_> = range.when.iter().map(|condition| maths.presenter.condition(condition)).collect();
        bounds.sort_by_key(|(_, relation, _)| *relation != Relation::Ge);
        let valid = match &bounds[..] {
            [(level, Relation::Ge, low), (_, Relation::Le, high)] => vec![format!(
                "{} {} {}",
                maths.expr(low),
                maths.relation(Relation::Le),
                maths.compare(level, Relation::Le, high)
            )],
            _ => maths.conditions(&range.when),
        };
        json!({
            "moved": self.at_level(range.constraint, &(&program.names.level).into()),
            "here": maths.form(&level(program, range.constraint)),
            "value": maths.form(&range.value),
            "point": maths.assign(program.variables(), &range.point),
            "valid": valid,
            "edge": range.when.iter().any(ends_here),
        })
    }

    fn nudge(&self, nudge: &Nudge, point: &Point, value: &Form) -> Option<Value> {
        let (maths, moved) = (&self.maths, nudge.moved.answers[0].outcome.value()?);
        let level = level(maths.program, nudge.constraint) + &nudge.step;
        // Exact decimals where they end, so that the two changes can be compared by eye.
        let decimal = |form: &Form| {
            let exact = form.decimal(12).filter(|d| d.as_rational() == form.as_rational());
            exact.map(|d| maths.expr(&d)).or_else(|| {
                Some(format!("{} {}", if maths.latex { r"\approx" } else { "~" }, maths.expr(&form.decimal(6)?)))
            })
        };
        Some(json!({
            "moved": self.at_level(nudge.constraint, &level.decimal(12).filter(|d| d.as_rational() == level.as_rational()).unwrap_or_else(|| maths.presenter.neat(&level)))?,
            "predicted": decimal(&(self.rate(nudge.constraint, point) * &nudge.step))?,
            "before": decimal(value)?,
            "after": decimal(moved)?,
            "change": decimal(&(moved - value))?,
        }))
    }

    pub(super) fn sensitivity(&self) -> Vec<Value> {
        let (maths, program, sensitivity, answers) =
            (&self.maths, self.maths.program, &self.derivation.sensitivity, &self.derivation.answers);
        let mut steps = Vec::new();
        if let (true, [point, ..], Some(value)) = (
            sensitivity.priced && sensitivity.envelope.is_empty(),
            answers[0].outcome.points(),
            answers[0].outcome.value(),
        ) {
            let price = |i: usize| {
                let (constraint, rate) = (&program.constraints[i], self.rate(i, point));
                let signed = Expr::from(&constraint.multiplier).negated_if(price_sign(program, i) < 0);
                let range =
                    sensitivity.ranges.iter().find(|range| range.constraint == i).map(|range| self.range(range));
                let written = Some(maths.constraint(i))
                    .filter(|text| width(text) < 36)
                    .unwrap_or_else(|| maths.symbol(&constraint.name));
                let label = program.written(i).and_then(|written| written.label.clone());
                json!({"constraint": written, "label": label, "rate": maths.equals(&maths.expr(&signed), &[&rate]), "sign": program.given.sign(&rate).relation().map(|r| r.to_string()), "equality": constraint.equality, "range": range})
            };
            let is_small = program.problem.parameters.is_empty() && program.constraints.len() <= MOST_COMPARED;
            let (priced, free): (Vec<usize>, Vec<usize>) =
                (0..program.constraints.len()).partition(|&i| !self.rate(i, point).is_zero());
            let shown = self.multipliers();
            steps.push(step(
                "sensitivity",
                "prices",
                json!({
                    "goal": program.sense,
                    "level": maths.symbol(&program.names.level),
                    "value_name": maths.symbol(&program.names.value),
                    "prices": priced.into_iter().map(price).collect::<Vec<_>>(),
                    "degenerate": is_small && active(program, point).len() > 1 && !is_regular(program, point),
                    "free": free.iter().filter(|&&i| shown.contains(&program.constraints[i].multiplier)).count(),
                    "nudge": sensitivity.nudge.as_ref().and_then(|nudge| self.nudge(nudge, point, value)),
                }),
            ));
        }
        for answer in answers.iter().filter(|_| !sensitivity.envelope.is_empty()) {
            let row = |parameter| {
                let (slope, partial) = envelope(program, answer, parameter)?;
                Some(
                    json!({"parameter": maths.symbol(parameter), "slope": maths.form(&slope), "partial": maths.form(&partial)}),
                )
            };
            steps.push(step("sensitivity", "envelope", json!({
                "first": steps.is_empty(),
                "goal": answer.goal,
                "when": maths.conditions(&answer.when),
                "value_name": maths.symbol(&program.names.value),
                "lagrangian_name": maths.symbol(&program.names.lagrangian),
                "value": answer.outcome.value().map(|value| maths.lines([maths.equals(&maths.symbol(&program.names.value), &[value])])),
                "rows": sensitivity.envelope.iter().filter_map(row).collect::<Vec<_>>(),
            })));
        }
        steps
    }
}
