//! Moves each constraint's level, and each parameter.

use super::{cases, reformulate};
use crate::model::*;
use crate::normal::{Form, Point};
use crate::number::{Rat, budget};
use crate::verify::convex::binding;
use crate::verify::points::has_multipliers;
use crate::verify::sensitivity::{at_level, envelope, level, with_free_level};

/// Larger problems get only their prices.
const MOST_SYMBOLS: usize = 20;

/// Unless `insist`, only convex quadratic programmes are solved again.
pub fn derive(derivation: &Derivation, insist: bool) -> Sensitivity {
    let program = &derivation.program;
    let confirmed =
        |parameter: &&_| derivation.answers.iter().all(|answer| envelope(program, answer, parameter).is_some());
    let wanted =
        program.problem.parameters.iter().filter(|p| insist || program.constraints.iter().any(|c| c.form.mentions(p)));
    let mut sensitivity =
        Sensitivity { envelope: wanted.filter(confirmed).cloned().collect(), ..Sensitivity::default() };
    let [Answer { outcome: Outcome::Optimal { points, proof, .. }, .. }] = &derivation.answers[..] else {
        return sensitivity;
    };
    sensitivity.priced = !program.constraints.is_empty()
        && has_multipliers(program, &points[0])
        && (insist || points.len() == 1 || *proof == Optimality::Convex);
    if !sensitivity.priced
        || !program.problem.parameters.is_empty()
        || program.variables().len() + program.constraints.len() > MOST_SYMBOLS
    {
        return sensitivity;
    }
    let mut priced: Vec<usize> =
        (0..program.constraints.len()).filter(|&i| !points[0][&program.constraints[i].multiplier].is_zero()).collect();
    // A sign constraint's level is rarely the one of interest.
    if priced.iter().any(|&i| program.constraints[i].form.terms().len() > 1) {
        priced.retain(|&i| program.constraints[i].form.terms().len() > 1);
    }
    let quadratic = *proof == Optimality::Convex && program.is_quadratic();
    sensitivity.ranges =
        priced.iter().filter(|_| quadratic).filter_map(|&i| range(derivation, &points[0], i)).collect();
    sensitivity.nudge = priced.first().filter(|_| quadratic || insist).and_then(|&i| nudge(program, i));
    sensitivity
}

fn range(derivation: &Derivation, point: &Point, constraint: usize) -> Option<Range> {
    let program = &derivation.program;
    let moved = with_free_level(program, constraint)?;
    let holds_point = |case: &&Case| {
        case.branch.leaves().iter().flat_map(|end| end.candidates()).any(|candidate| candidate.point == *point)
    };
    let tight = derivation
        .innermost()
        .1
        .cases
        .iter()
        .find(holds_point)
        .map_or_else(|| binding(program, point, &program.given), |case| case.tight.clone());
    let case = cases::case(&moved, Trial::Guess, &tight, true)?;
    let [Candidate { point, verdict: Verdict::Kept { value, when } }] = case.branch.end.candidates() else {
        return None;
    };
    let needed =
        |(k, condition): &(usize, &crate::normal::Condition)| !moved.given.with(&when[k + 1..]).proves(condition);
    let when: Vec<_> = when.iter().enumerate().filter(needed).map(|(_, condition)| condition.clone()).collect();
    let open = has_multipliers(&moved, point)
        && when.iter().all(|condition| condition.relation != crate::syntax::Relation::Eq);
    let facts = moved.given.with(&when);
    (open
        && crate::verify::points::attains(&moved, point, value, &facts)
        && crate::verify::points::is_kkt(&moved, moved.sense, point, &facts))
    .then(|| Range { constraint, point: point.clone(), value: value.clone(), when })
}

fn nudge(program: &Program, constraint: usize) -> Option<Nudge> {
    let level = level(program, constraint);
    let large = level.approximate()?.abs() >= 100.0;
    let step = Form::from(if large { Rat::ONE } else { Rat::new(1, 100) });
    let moved =
        Program::new(at_level(program, constraint, &program.presenter().neat(&(level + &step)))?, &program.notation)
            .ok()?;
    let moved = budget::limited(20_000_000, || reformulate::derive(moved));
    matches!(moved.answers[0].outcome, Outcome::Optimal { .. }).then(|| Nudge { constraint, step, moved: moved.into() })
}
