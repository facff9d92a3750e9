//! How the optimum moves with a constraint's level or a parameter.

use super::points::{attains, has_multipliers, is_kkt};
use super::{Checked, require};
use crate::model::{Answer, Derivation, Optimality, Outcome, Program, Range};
use crate::normal::{Form, Point};
use crate::syntax::{Expr, Problem, Relation, Symbol};

/// The constraint's right side if that is free of the variables. Otherwise a level is added to it, starting at zero.
pub fn level(program: &Program, i: usize) -> Form {
    Some(program.constraints[i].right.clone())
        .filter(|right| !right.mentions_any(program.variables()))
        .unwrap_or(0.into())
}

/// The problem with constraint `i` at another level.
pub fn at_level(program: &Program, i: usize, level: &Expr) -> Option<Problem> {
    let mut problem = program.problem.clone();
    let right = &mut problem.constraints[program.constraints[i].source?].right;
    *right = if program.constraints[i].right.mentions_any(program.variables()) {
        Expr::sum([right.clone(), level.clone()])
    } else {
        level.clone()
    };
    Some(problem)
}

/// The same program with the level of constraint `i` as a parameter.
pub fn with_free_level(program: &Program, i: usize) -> Option<Program> {
    let mut problem = at_level(program, i, &(&program.names.level).into())?;
    problem.parameters.push(program.names.level.clone());
    Program::new(problem, &program.notation).ok().filter(|moved| moved.multipliers() == program.multipliers())
}

/// ±1: the Lagrangian changes at this multiple of the multiplier as the level rises.
pub fn price_sign(program: &Program, i: usize) -> i64 {
    let reversed = program.written(i).is_some_and(|written| written.relation == Relation::Ge);
    program.constraints[i].weight * if reversed { 1 } else { -1 }
}

/// The two sides of the envelope theorem: the derivative of the optimal value, and ∂L/∂parameter as a formula.
pub fn envelope(program: &Program, answer: &Answer, parameter: &Symbol) -> Option<(Form, Form)> {
    let Outcome::Optimal { value, points, .. } = &answer.outcome else { return None };
    let point: &Point = Some(&points[0]).filter(|point| has_multipliers(program, point))?;
    let (facts, slope, partial) =
        (program.given.with(&answer.when), value.derivative(parameter), program.lagrangian().derivative(parameter));
    facts.are_equal(&slope, &facts.substitute(&partial, point).ok()?).then_some((slope, partial))
}

fn is_range(derivation: &Derivation, range: &Range) -> Option<bool> {
    let convex =
        matches!(&derivation.answers[..], [Answer { outcome: Outcome::Optimal { proof: Optimality::Convex, .. }, .. }]);
    let moved =
        with_free_level(&derivation.program, range.constraint).filter(|moved| convex && moved.is_quadratic())?;
    let facts = moved.given.with(&range.when);
    Some(attains(&moved, &range.point, &range.value, &facts) && is_kkt(&moved, moved.sense, &range.point, &facts))
}

pub(super) fn check(derivation: &Derivation) -> Checked {
    let (program, sensitivity) = (&derivation.program, &derivation.sensitivity);
    require(sensitivity.ranges.iter().all(|range| is_range(derivation, range) == Some(true)), "a range of levels")?;
    let confirmed = |parameter| derivation.answers.iter().all(|answer| envelope(program, answer, parameter).is_some());
    require(sensitivity.envelope.iter().all(confirmed), "the envelope theorem")?;
    let Some(nudge) = &sensitivity.nudge else { return Ok(()) };
    let level = program.presenter().neat(&(level(program, nudge.constraint) + &nudge.step));
    require(
        at_level(program, nudge.constraint, &level).as_ref() == Some(&nudge.moved.program.problem),
        "the moved problem",
    )?;
    super::check(&nudge.moved)
}
