//! Checks each case line by line, and that no case or arm was dropped.

use super::eliminate::constant_on;
use super::isolate::{implies, isolate};
use super::points::{assess, is_feasible, primal};
use super::reformulate::confined;
use super::scope::Scope;
use super::{Checked, Rejection, require};
use crate::model::{
    Answer, Branch, Candidate, Case, Claim, End, Move, OnKink, Outcome, Program, Ref, Search, System, Test, Trial,
    Verdict,
};
use crate::normal::{Condition, Facts, Form, Point};
use crate::number::{Rat, subsets};
use crate::poly::matrix::rank;
use crate::syntax::Relation;

const MOST_CASES: usize = 20_000;

/// The inequalities that can hold with equality off the kinks.
pub fn live_inequalities(program: &Program) -> Vec<usize> {
    let facts = program.smooth_facts();
    let restricted = !program.domain.is_empty();
    program
        .inequalities()
        .into_iter()
        .filter(|&i| !(restricted && facts.is_nonzero(&program.constraints[i].form)))
        .collect()
}

/// The sets of tight inequalities to try.
///
/// By Carathéodory's theorem, multipliers can be chosen whose non-zero members have independent gradients, and a
/// dependence among gradients needs at most one constraint more. So dependent sets of linear constraints are left out.
pub fn tight_sets(program: &Program, trial: Trial) -> Option<Vec<Vec<usize>>> {
    let live = live_inequalities(program);
    let row = |i: usize| {
        program.constraints[i]
            .form
            .gradient(program.variables())
            .iter()
            .map(Form::as_rational)
            .collect::<Option<Vec<Rat>>>()
    };
    let rows: Vec<Option<Vec<Rat>>> = (0..program.constraints.len()).map(row).collect();
    let fixed: Vec<Vec<Rat>> = program.equalities().iter().filter_map(|&i| rows[i].clone()).collect();
    let base = rank(fixed.clone())?;
    let independent = |set: &[usize]| {
        let linear: Vec<Vec<Rat>> = set.iter().filter_map(|&k| rows[live[k]].clone()).collect();
        rank([&fixed[..], &linear].concat()).is_none_or(|rank| rank == base + linear.len())
    };
    let largest = program.variables().len() - base + usize::from(trial == Trial::Singular);
    let sets = subsets(live.len(), largest, MOST_CASES, independent)?
        .into_iter()
        .map(|set| set.iter().map(|&k| live[k]).collect::<Vec<_>>());
    let curved = |set: &Vec<usize>| set.iter().chain(&program.equalities()).any(|&i| !program.is_linear(i));
    Some(sets.filter(|set| trial != Trial::Singular || curved(set)).collect())
}

fn covers(program: &Program, trial: Trial, cases: &[Case]) -> bool {
    let closed =
        |case: &Case| case.trial == trial && !case.branch.leaves().iter().any(|end| matches!(end, End::Open(_)));
    cases.iter().all(closed)
        && tight_sets(program, trial).is_some_and(|sets| sets.iter().eq(cases.iter().map(|case| &case.tight)))
}

/// Whether the search lists every KKT point off the kinks.
pub fn lists_kkt_points(program: &Program, search: &Search) -> bool {
    covers(program, Trial::Support, &search.cases)
}

/// Whether the search lists every point that could be a local optimum.
pub fn lists_all_candidates(program: &Program, search: &Search) -> bool {
    let Some(irregular) = &search.irregular else { return false };
    let complete = |(k, kink): (usize, &OnKink)| match kink {
        OnKink::Missed => true,
        OnKink::Searched(search) => program.on_kink(k).is_some_and(|program| lists_all_candidates(&program, search)),
        OnKink::Open => false,
    };
    lists_kkt_points(program, search)
        && covers(program, Trial::Singular, &irregular.singular)
        && irregular.kinks.len() == program.kinks.len()
        && irregular.kinks.iter().enumerate().all(complete)
}

/// The facts that hold at every feasible point.
pub fn feasible_facts(program: &Program, facts: &Facts) -> Facts {
    let mut conditions: Vec<Condition> = program.feasibility().map(|test| program.condition(test)).collect();
    conditions.sort_by_key(|condition| condition.form.size());
    facts.with(conditions.iter().take(40))
}

pub fn check_search(program: &Program, search: &Search) -> Checked {
    require(search.walk.iter().all(|point| is_feasible(program, point, &program.given)), "a point of the walk")?;
    let singular = search.irregular.iter().flat_map(|irregular| &irregular.singular);
    for case in search.cases.iter().chain(&search.others).chain(singular) {
        let system = System::new(program, case.trial, &case.tight).ok_or(Rejection("a case's equations"))?;
        check_branch(&system, Scope::new(&system), &case.branch.lines, &case.branch.end)?;
    }
    for (k, kink) in search.irregular.iter().flat_map(|irregular| &irregular.kinks).enumerate() {
        match kink {
            OnKink::Missed => {
                require(feasible_facts(program, &program.given).is_nonzero(&program.kinks[k]), "a kink that is missed")?
            }
            OnKink::Searched(search) => check_search(&program.on_kink(k).ok_or(Rejection("a kink"))?, search)?,
            OnKink::Open => {}
        }
    }
    Ok(())
}

fn check_branch(system: &System, mut scope: Scope, lines: &[crate::model::Line], end: &End) -> Checked {
    for line in lines {
        scope.supports(line).ok_or(Rejection("a line"))?;
        scope.record(line);
    }
    let End::Split { from, arms } = end else {
        return require(ends(system, &scope, end) == Some(true), "the end of a case");
    };
    require(!arms.is_empty() && splits(&scope, *from, arms) == Some(true), "a split")?;
    for (k, arm) in arms.iter().enumerate() {
        check_branch(system, enter(&scope, arms, k), &arm.lines[1..], &arm.end)?;
    }
    Ok(())
}

/// The scope inside arm `k`. A factor that an earlier arm set to zero is taken to be non-zero.
pub fn enter(scope: &Scope, arms: &[Branch], k: usize) -> Scope {
    let mut scope = scope.clone();
    for arm in &arms[..k] {
        if let Claim::Equation(equation) = &arm.lines[0].claim {
            scope.facts.assume(&Condition::new(equation.form(), Relation::Ne));
        }
    }
    scope.record(&arms[k].lines[0]);
    scope
}

fn splits(scope: &Scope, from: Ref, arms: &[Branch]) -> Option<bool> {
    let assumed: Vec<&Claim> = arms
        .iter()
        .map(|arm| arm.lines.first().filter(|line| line.by == Move::Assume).map(|line| &line.claim))
        .collect::<Option<_>>()?;
    Some(match (scope.claims.get(from)?, &assumed[..]) {
        (_, [Claim::Sign(a), Claim::Sign(b)]) => {
            a.relation == Relation::Gt
                && *b == Condition::new(a.form.clone(), Relation::Lt)
                && scope.facts.is_nonzero(&a.form)
        }
        (Claim::Values(symbol, values), _) => {
            assumed.into_iter().cloned().eq(values.iter().map(|v| Claim::Values(symbol.clone(), vec![v.clone()])))
        }
        (Claim::Equation(equation), _) => {
            let factors: Vec<Form> = assumed
                .iter()
                .map(|claim| if let Claim::Equation(e) = claim { Some(e.form()) } else { None })
                .collect::<Option<_>>()?;
            let covered = |factor: &Form| {
                factors.iter().any(|assumed| implies(factor, assumed, &scope.facts)) || scope.facts.is_nonzero(factor)
            };
            !equation.form().is_zero() && equation.form().factors().iter().all(covered)
        }
        (Claim::Sign(_), _) => false,
    })
}

/// Whether the equation or list of values at `at` cannot hold.
pub fn is_impossible(scope: &Scope, at: Ref) -> Option<bool> {
    if let Claim::Values(_, values) = scope.claims.get(at)? {
        return Some(values.is_empty());
    }
    let form = scope.form(at)?;
    let rootless = || Some(isolate(&form, form.symbols().first()?, &scope.facts)?.values.is_empty());
    Some(scope.facts.is_nonzero(&form) || (form.symbols().len() == 1 && rootless() == Some(true)))
}

/// The value that makes `test` fail, given the values found so far.
pub fn broken(system: &System, scope: &Scope, test: Test) -> Option<Form> {
    let Condition { form, relation } = system.program.condition(test);
    let value = scope.reduce(&form).filter(|value| *value != form && !matches!(test, Test::Stationarity(_)))?;
    // The case's own facts are used, since those of the scope may already be in conflict.
    (system.facts.decide(&Condition { form: value.clone(), relation }) == Some(false)).then_some(value)
}

/// The objective's one value where the equations hold.
pub fn family_value(system: &System, scope: &Scope, equations: &[Ref]) -> Option<Form> {
    let sides = equations.iter().filter(|&&at| matches!(scope.claims.get(at), Some(Claim::Sign(_))));
    let signs: Vec<Condition> = sides.filter_map(|&at| scope.equation(at)?.as_side()).collect();
    let (mut objective, mut curves) = (system.facts.with(&signs).without_bars(&system.program.objective)?, Vec::new());
    for &at in equations {
        let form = scope.form(at).filter(|form| !form.mentions_any(&system.multipliers))?;
        match &scope.claims[at] {
            Claim::Values(symbol, values) => {
                objective = system.facts.substitute_one(&objective, symbol, &values[0]).ok()?
            }
            Claim::Equation(_) => curves.push(form),
            Claim::Sign(_) => {}
        }
    }
    constant_on(&objective, &curves, &system.unknowns()).map(|value| value.tidy())
}

fn ends(system: &System, scope: &Scope, end: &End) -> Option<bool> {
    let given = &system.program.given;
    Some(match end {
        End::Contradiction(at) => is_impossible(scope, *at)?,
        End::Broken { test, value } => system.tests().contains(test) && broken(system, scope, *test)? == *value,
        End::Points(candidates) => lists(system, scope.back_substitute(system.zeros.clone(), given)?, candidates),
        End::Family { equations, set, value } => {
            equations.iter().map(|&at| scope.equation(at)).eq(set.iter().cloned().map(Some))
                && family_value(system, scope, equations)? == *value
        }
        End::Eliminated { equations, solutions, candidates } => {
            let points = eliminated_points(system, scope, &solutions.points)?;
            equations.iter().map(|&at| scope.form(at)).eq(solutions.equations.iter().cloned().map(Some))
                && scope.reduce(&system.program.objective)? == solutions.objective
                && lists(system, points, candidates)
        }
        End::Void { equations, set, proof } => {
            equations.iter().map(|&at| scope.equation(at)).eq(set.iter().cloned().map(Some))
                && proof.program.problem == confined(system.program, &system.tight, set)
                && matches!(proof.answers[..], [Answer { outcome: Outcome::Infeasible(_), .. }])
                && super::check(proof).is_ok()
        }
        End::Conflict => scope.facts.are_contradictory(),
        End::Open(_) => true,
        End::Split { .. } => false,
    })
}

/// The solutions of an elimination, completed by the values found before it.
pub fn eliminated_points(system: &System, scope: &Scope, solutions: &[Point]) -> Option<Vec<Point>> {
    let complete = |solution: &Point| {
        scope.back_substitute(solution.clone().into_iter().chain(system.zeros.clone()).collect(), &system.program.given)
    };
    Some(solutions.iter().map(complete).collect::<Option<Vec<_>>>()?.concat())
}

/// Whether every unknown of the system has a value free of unknowns.
pub fn is_determined(system: &System, point: &Point) -> bool {
    let unknowns = system.unknowns();
    unknowns.iter().all(|symbol| point.get(symbol).is_some_and(|value| !value.mentions_any(&unknowns)))
}

/// Whether the candidates are these points, rightly judged. Where the multipliers are free, they cannot reject a point.
fn lists(system: &System, points: Vec<Point>, candidates: &[Candidate]) -> bool {
    let (program, unknowns) = (system.program, system.unknowns());
    let matches = |(point, candidate): (&Point, &Candidate)| {
        let place = primal(program, point);
        let same = match is_determined(system, point) {
            true => *point == candidate.point,
            false => {
                let priced_out = matches!(
                    candidate.verdict,
                    Verdict::Rejected { test: Test::Multiplier(_) | Test::Stationarity(_), .. }
                );
                let unpriced = assess(system, place.clone()).is_some_and(|plain| plain.verdict == candidate.verdict);
                place.len() == program.variables().len()
                    && place == primal(program, &candidate.point)
                    && !priced_out
                    && unpriced
            }
        };
        same && place.values().all(|value| !value.mentions_any(&unknowns))
            && assess(system, candidate.point.clone()).as_ref() == Some(candidate)
    };
    points.len() == candidates.len() && points.iter().zip(candidates).all(matches)
}
