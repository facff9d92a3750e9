//! Finds the dual optimum: at the primal multipliers, as a limit, or by solving the dual problem.

use crate::model::*;
use crate::normal::{Atom, Form, Limit, Point};
use crate::number::budget;
use crate::search::{certificate, curves};
use crate::syntax::{Function, Symbol};
use crate::verify::dual::{function, is_optimum, problem, relaxation};
use crate::verify::points::{along, limit_along};

/// With more variables and multipliers than this, the dual function is too long to write out.
const MOST_SYMBOLS: usize = 24;
const CURVE_BUDGET: u64 = 1_000_000;

/// Unless `insist`, only a dual that closes the gap or concerns a convex problem is worth the search.
pub fn derive(derivation: &Derivation, insist: bool) -> Option<Dual> {
    let program = &derivation.program;
    let optimum = derivation
        .answers
        .iter()
        .map(|answer| answer.outcome.points().first().filter(|_| answer.outcome.is_decided()))
        .collect::<Option<Vec<_>>>()?[0];
    (program.goals().len() == 1 && !program.constraints.is_empty()).then_some(())?;
    let function = (program.variables().len() + program.constraints.len() <= MOST_SYMBOLS)
        .then(|| budget::limited(2_000_000, || function(program)))
        .flatten();
    let holds = |optimum: DualOptimum| {
        Some(optimum).filter(|optimum| is_optimum(derivation, function.as_ref(), optimum) == Some(true))
    };
    let facts = along(program, &program.given);
    let shaped = |symbols: &[Symbol]| {
        symbols.iter().map(|symbol| (symbol.clone(), curves::shapes(&program.names.curve))).collect::<Vec<_>>()
    };
    let search = |symbols: &[Symbol], allowance: u64, accept: &dyn Fn(Point) -> Option<DualOptimum>| {
        budget::limited(allowance, || curves::find(&shaped(symbols), &[Vec::new()], &facts, accept))
    };
    let unpriced = !crate::verify::points::has_multipliers(program, optimum);
    let limit = || search(&program.multipliers(), CURVE_BUDGET, &|curve| holds(DualOptimum::Limit(curve)));
    let solved = || {
        let dual = Program::new(problem(program, function.as_ref()?), &program.notation).ok()?;
        holds(DualOptimum::Solved(budget::limited(20_000_000, || super::reformulate::derive(dual)).into()))
    };
    let relaxed = || {
        let convex = Program::new(relaxation(program)?, &program.notation).ok()?;
        holds(DualOptimum::Relaxed(budget::limited(10_000_000, || super::direct::derive(convex)).into()))
    };
    let degenerate =
        |curve: Point| match limit_along(program, &program.objective, &program.domain, &curve, &program.given)? {
            Limit::Finite(value) => holds(DualOptimum::Constant { value: Form::clone(&value), curve: curve.clone() })
                .or_else(|| holds(DualOptimum::Infinite(curve))),
            _ => holds(DualOptimum::Infinite(curve)),
        };
    let numeric = program.problem.parameters.is_empty();
    // At a corner of an absolute value the multipliers are missing, but the dual is not degenerate.
    let cornered = program.objective.any_power(&mut |atom, _| matches!(atom, Atom::Call(Function::Abs, _)));
    let optimum_found = holds(DualOptimum::Multipliers).or_else(|| match &function {
        _ if !(numeric && (insist || unpriced)) => None,
        Some(_) => unpriced.then(limit).flatten().or_else(relaxed).or_else(solved),
        None if cornered && !insist => None,
        None => search(program.variables(), CURVE_BUDGET, &degenerate),
    })?;
    let curved = program.inequalities().into_iter().any(|i| !program.is_linear(i));
    let slater = (curved && numeric && !unpriced).then(|| certificate::slater_point(program, optimum)).flatten();
    Some(Dual { function, optimum: optimum_found, slater })
}
