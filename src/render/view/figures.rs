//! Chooses the figures of a page, and puts each after the steps that it illustrates.

use std::cell::Cell;

use serde_json::{Value, json};

use super::{Maths, merged, step};
use crate::derive::aside::{BRIEF, unconstrained};
use crate::derive::svm::Classifier;
use crate::model::Derivation;
use crate::render::figure::{self, Captioned, Figure};
use crate::syntax::Comparison;

/// Inserts a step for the figure before the first step with one of these topics or kinds.
fn insert(
    steps: &mut Vec<Value>,
    figures: &mut Vec<Figure>,
    before: &[&str],
    drawn: Option<Captioned>,
    shared: &Value,
) {
    let Some(Captioned { figure, kind, mut facts }) = drawn else { return };
    facts["number"] = figures.len().into();
    let follows = |step: &Value| before.iter().any(|name| step["topic"] == *name || step["kind"] == *name);
    steps.insert(steps.iter().position(follows).unwrap_or(steps.len()), step("figure", kind, merged(shared, &facts)));
    figures.push(figure);
}

/// `derivation` has no parameters: they have been given `values`.
pub fn illustrate(steps: &mut Vec<Value>, derivation: &Derivation, values: &[Comparison]) -> Vec<Figure> {
    let (program, count, mut figures) = (&derivation.program, Cell::new(0), Vec::new());
    let maths = Maths::new(program, true, &count);
    let free = (program.variables().len() <= 2).then(|| unconstrained(program, BRIEF)).flatten();
    let shared = json!({
        "name": maths.symbol(&program.names.objective),
        "variables": maths.symbols(program.variables()),
        "values": Vec::from_iter(values.iter().map(|value| maths.comparison(value))),
        "free_goal": free.as_ref().map(|(goal, ..)| goal),
    });
    let free = free.as_ref().map(|(.., point)| point);
    let drawn = figure::plane(derivation, &maths, free).or_else(|| figure::graph(derivation, &maths, free));
    insert(steps, &mut figures, &["sensitivity", "dual", "answer"], drawn, &shared);
    if steps.iter().any(|step| step["topic"] == "dual") {
        insert(steps, &mut figures, &["answer"], figure::saddle(derivation, &maths), &shared);
        insert(steps, &mut figures, &["answer"], figure::dual(derivation, &maths), &shared);
    }
    figures
}

pub fn illustrate_classes(steps: &mut Vec<Value>, classifier: &Classifier) -> Vec<Figure> {
    let mut figures = Vec::new();
    insert(steps, &mut figures, &["answer"], figure::classes(classifier), &Value::Null);
    figures
}
