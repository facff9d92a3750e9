//! Writes a derived dual in the language of hand derivations.

use super::algebra::{BOUND, Chain, Matrix, Name, Tensor, indexed, monomials, rename};
use super::dual::Derived;
use super::{Declared, General, Row, Shape};
use crate::normal::{Form, Presenter};
use crate::syntax::Goal;

fn name(name: &Name) -> String {
    name.index.map_or(name.stem.clone(), |index| indexed(&name.stem, index)).to_string()
}

fn member(declared: &Declared) -> String {
    name(&Name { stem: declared.stem.clone(), index: declared.indexed.then_some('i') })
}

fn chain(Chain(matrices, vector): &Chain) -> String {
    let matrix = |m: &Matrix| match (m.inverse, m.transposed) {
        (true, _) => format!("{}^-1 ", m.stem),
        (_, true) => format!("{}^T ", m.stem),
        _ => format!("{} ", m.stem),
    };
    matrices.iter().map(matrix).collect::<String>() + &name(vector)
}

/// A tensor as it is typed.
fn typed(tensor: &Tensor) -> String {
    let letters: Vec<char> = "ijkl".chars().filter(|letter| !tensor.free_indices().contains(letter)).collect();
    let letter = |index| BOUND.iter().zip(&letters).find(|(bound, _)| **bound == index).map_or(index, |(_, k)| *k);
    let mut terms = Vec::new();
    for (frame, scalar) in &tensor.0 {
        let (frame, scalar) = rename(frame, scalar, &letter);
        for term in monomials(&scalar) {
            let (number, rest) = (term.content(), Presenter::default().expanded(&term.primitive()));
            let mut pieces = Vec::from_iter((number.abs() != 1.into()).then(|| number.abs().to_string()));
            pieces.extend(letters.iter().take(frame.sums).map(|index| format!("sum_{index}")));
            pieces.extend((!rest.is_one()).then(|| rest.to_string()));
            pieces.extend(frame.brackets.iter().map(|(left, right)| format!("{}^T {}", name(left), chain(right))));
            pieces.extend(frame.vector.as_ref().map(chain));
            pieces.extend(pieces.last().is_none_or(|last| last.starts_with("sum_")).then(|| "1".into()));
            terms.push((number.is_negative(), pieces.join(" ")));
        }
    }
    terms.sort_by_key(|(minus, _)| *minus);
    let joined: String =
        terms.iter().map(|(minus, text)| format!(" {} {text}", if *minus { '-' } else { '+' })).collect();
    let negative = || joined.strip_prefix(" - ").map(|rest| format!("-{rest}"));
    joined.strip_prefix(" + ").map(String::from).or_else(negative).unwrap_or("0".into())
}

fn constraint(row: &Row) -> String {
    let opposite = typed(&row.body.scale(&Form::from(-1)));
    match (typed(&row.body).starts_with('-'), row.equality) {
        (true, true) => format!("{opposite} = 0"),
        (true, false) => format!("{opposite} >= 0"),
        (false, equality) => format!("{} {} 0", typed(&row.body), if equality { "=" } else { "<=" }),
    }
}

/// The Lagrangian, its derivatives, the dual function and the dual problem.
pub fn transcript(general: &General, derived: &Derived) -> String {
    let sign = if general.goal == Goal::Minimize { '+' } else { '-' };
    let term = |(row, multiplier): (&Row, &Declared)| {
        let sum = if multiplier.indexed { "sum_i " } else { "" };
        let transpose = if multiplier.shape == Shape::Scalar { "" } else { "^T" };
        format!(" {sign} {sum}{}{transpose} ({})", member(multiplier), typed(&row.body))
    };
    let terms: String = general.rows.iter().zip(&derived.multipliers).map(term).collect();
    let mut lines = vec![format!("L = {}{terms}", typed(&general.objective))];
    for stage in &derived.stages {
        let variable = member(&stage.variable);
        let slope = derived.lagrangian.gradient(&stage.variable);
        lines.extend(slope.map(|slope| format!("dL/d{variable} = {} = 0", typed(&slope))));
        lines.extend(stage.best.as_ref().map(|best| format!("{variable} = {}", typed(best))));
    }
    let goal = if derived.dual.goal == Goal::Minimize { "minimize" } else { "maximize" };
    lines.push(format!("{goal} {}", typed(&derived.dual.objective)));
    lines.extend((!derived.dual.rows.is_empty()).then(|| "subject to".into()));
    lines.extend(derived.dual.rows.iter().map(|row| format!("  {}", constraint(row))));
    lines.join("\n") + "\n"
}
