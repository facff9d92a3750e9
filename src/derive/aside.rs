//! Neighbouring problems that figures and exercises draw on. Each gets a small budget.

use super::{Part, cases, propose};
use crate::model::{Case, End, Notation, Outcome, Program, Trial};
use crate::normal::{Form, Point};
use crate::number::{Rat, budget};
use crate::syntax::{Comparison, Goal, Problem, Relation};
use crate::verify::{Verified, verify};

/// A few milliseconds' work.
pub const BRIEF: u64 = 150_000;
/// The values that parameters are given when numbers are needed, the likeliest first.
const SAMPLES: [(i64, i64); 14] = [
    (1, 1),
    (2, 1),
    (6, 1),
    (3, 1),
    (4, 1),
    (12, 1),
    (1, 3),
    (1, 2),
    (2, 3),
    (30, 1),
    (200, 1),
    (-1, 1),
    (-2, 1),
    (0, 1),
];

pub fn aside(problem: Problem, notation: &Notation, parts: &[Part], allowance: u64) -> Option<Verified> {
    let program = budget::limited(allowance, || Program::new(problem, notation)).ok()?;
    let proposal = propose(program, parts, allowance);
    budget::limited(4 * allowance, || verify(proposal)).ok()
}

/// The optimum for one goal when the constraints are ignored, if it is attained at just one point.
pub fn unconstrained(program: &Program, allowance: u64) -> Option<(Goal, Form, Point)> {
    (!program.problem.constraints.is_empty() && !program.objective.is_linear_in(program.variables())).then_some(())?;
    program.goals().iter().find_map(|&goal| {
        let problem = Problem { goals: vec![goal], constraints: Vec::new(), ..program.problem.clone() };
        match &aside(problem, &program.notation, &[Part::Solution], allowance)?.answers[0].outcome {
            Outcome::Optimal { value, points, extent, .. } if extent.is_complete() && points.len() == 1 => {
                Some((goal, value.clone(), points[0].clone()))
            }
            _ => None,
        }
    })
}

/// The best stationary point with every inequality tight, or failing that every one but the bounds at zero.
pub fn all_tight(program: &Program, goal: Goal, allowance: u64) -> Option<Point> {
    let all = program.inequalities();
    let unbounding = all.iter().copied().filter(|&i| program.constraints[i].form.terms().len() > 1).collect();
    [all, unbounding].into_iter().filter(|tight| !tight.is_empty()).find_map(|tight| {
        let case = budget::limited(allowance, || cases::case(program, Trial::Guess, &tight, true))?;
        let cost = |point: &Point| {
            Some(program.given.substitute(&program.objective, point).ok()?.scale(&goal.sign().into()).bounds()?.0)
        };
        let points = case.branch.leaves().into_iter().flat_map(End::candidates).map(|candidate| &candidate.point);
        Some(points.filter_map(|point| Some((cost(point)?, point))).min()?.1.clone())
    })
}

/// The cases that a student would write out: all of a few, or else the one with these constraints `active`. Unverified.
pub fn worked_cases(program: &Program, active: &[usize]) -> Vec<Case> {
    let tight: Vec<usize> = program.inequalities().into_iter().filter(|i| active.contains(i)).collect();
    match program.inequalities().len() {
        0..=2 => cases::all(program, Trial::Support),
        _ => cases::case(program, Trial::Guess, &tight, false).into_iter().collect(),
    }
}

/// Simple values for the parameters that satisfy their assumptions, distinct where they can be.
pub fn sample(program: &Program) -> Option<Vec<Comparison>> {
    let point = budget::limited(BRIEF, || extend(program, Point::new()))?;
    let value = |symbol: &crate::syntax::Symbol| {
        Some(Comparison::new(symbol.into(), Relation::Eq, (&point[symbol].as_rational()?).into()))
    };
    program.problem.parameters.iter().map(value).collect()
}

fn extend(program: &Program, point: Point) -> Option<Point> {
    let facts = crate::normal::Facts::default();
    let fails = |condition: &crate::normal::Condition| {
        facts
            .substitute(&condition.form, &point)
            .map_or(true, |v| v.is_constant() && !facts.sign(&v).is(condition.relation))
    };
    budget::check().filter(|()| !program.assumptions.iter().any(fails))?;
    let Some(next) = program.problem.parameters.get(point.len()) else { return Some(point) };
    let mut values = SAMPLES.map(|(top, bottom)| Form::from(Rat::new(top, bottom)));
    values.sort_by_key(|value| point.values().any(|used| used == value));
    values
        .into_iter()
        .find_map(|value| extend(program, point.clone().into_iter().chain([(next.clone(), value)]).collect()))
}
