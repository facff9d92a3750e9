//! The answers as JSON.

use serde_json::{Value, json};

use super::view::status;
use crate::derive::svm::Classifier;
use crate::model::{Answer, Derivation, DualOptimum, Outcome};
use crate::normal::{Form, Point, Presenter, Real};
use crate::syntax::Goal;
use crate::verify::svm::Finding;

/// A longer expression in a named root is of no use to anyone, so only its decimal is given.
const LONGEST_ROOT: usize = 4000;

pub fn number(presenter: &Presenter, form: &Form) -> Value {
    let exact = presenter.neat(form).to_string();
    json!({"exact": Some(exact).filter(|exact| !form.holds_root() || exact.len() <= LONGEST_ROOT), "approx": form.approximate()})
}

fn answer(derivation: &Derivation, answer: &Answer) -> Value {
    let program = &derivation.program;
    let presenter = Presenter { facts: program.facts.with(&answer.when), ..program.presenter() };
    let point = |point: &Point| {
        let mut multipliers = vec![Value::Null; program.problem.constraints.len()];
        for constraint in &program.constraints {
            // A page for both extremes has one Lagrangian. Each answer here has its own goal's.
            let sign = constraint.weight * program.notation.weight(answer.goal, constraint.equality);
            if let Some((source, value)) = constraint.source.zip(point.get(&constraint.multiplier)) {
                multipliers[source] = number(&presenter, &value.scale(&sign.into()));
            }
        }
        let at: Value =
            program.variables().iter().map(|symbol| (symbol.to_string(), number(&presenter, &point[symbol]))).collect();
        json!({"at": at, "multipliers": multipliers})
    };
    let dual = derivation.dual.as_ref().and_then(|dual| match &dual.optimum {
        DualOptimum::Multipliers | DualOptimum::Limit(_) => Some(number(&presenter, answer.outcome.value()?)),
        DualOptimum::Solved(inner) | DualOptimum::Relaxed(inner) => {
            Some(number(&presenter, inner.answers[0].outcome.value()?))
        }
        DualOptimum::Constant { value, .. } => Some(number(&presenter, value)),
        DualOptimum::Infinite(_) => {
            Some(json!({"exact": if answer.goal == Goal::Minimize { "-inf" } else { "inf" }, "approx": null}))
        }
    });
    let conditions = answer.when.iter().map(|condition| program.presenter().condition(condition));
    json!({
        "goal": answer.goal,
        "when": conditions.map(|(left, relation, right)| format!("{left} {relation} {right}")).collect::<Vec<_>>(),
        "status": status(&answer.outcome),
        "value": answer.outcome.value().map(|value| number(&presenter, value)),
        "points": answer.outcome.points().iter().map(point).collect::<Vec<_>>(),
        "all_points": matches!(&answer.outcome, Outcome::Optimal { extent, .. } if extent.is_complete()),
        "dual": dual.map(|value| json!({"value": value})),
    })
}

pub fn document(derivation: &Derivation) -> Value {
    let answers: Vec<Value> = derivation.answers.iter().map(|one| answer(derivation, one)).collect();
    json!({"answers": answers, "fallback": derivation.innermost().1.used_fallback()})
}

fn real(real: &Real) -> Value {
    real.exact().map_or_else(
        || json!({"exact": null, "approx": real.nearby().map(|value| value.to_f64())}),
        |form| number(&Presenter::default(), form),
    )
}

pub fn classifier(classifier: &Classifier) -> Value {
    let mut answer = json!({"goal": Goal::Minimize, "when": [], "status": "unproved", "value": null, "points": [], "all_points": false, "dual": null});
    let mut svm = Value::Null;
    match &classifier.finding {
        Finding::Optimal(fit) => {
            let w = fit.w.as_ref().map(|w| w.iter().map(|w| real(&w.clone().into())).collect::<Vec<_>>());
            let alpha: Vec<Value> = fit.alpha.iter().map(real).collect();
            let at = |w: &Vec<Value>| {
                (1..)
                    .zip(w)
                    .map(|(k, w)| (format!("w{k}"), w.clone()))
                    .chain([("b".into(), real(&fit.b))])
                    .collect::<Value>()
            };
            answer["points"] = w.iter().map(|w| json!({"at": at(w), "multipliers": alpha})).collect();
            answer["all_points"] = (w.is_some() && fit.b_range.is_none()).into();
            (answer["status"], answer["value"], answer["dual"]) =
                ("optimal".into(), real(&fit.value), json!({"value": real(&fit.value)}));
            svm = json!({"w": w, "b": real(&fit.b), "alpha": alpha, "b_range": fit.b_range.as_ref().map(|ends| ends.each_ref().map(real))});
        }
        Finding::Overlap(_) => answer["status"] = "infeasible".into(),
        Finding::NotMercer(..) | Finding::Undecided => {}
    }
    json!({"answers": [answer], "svm": svm})
}
