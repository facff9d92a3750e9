//! Checks each verdict against its evidence.

use super::cases::{feasible_facts, lists_all_candidates, lists_kkt_points};
use super::compact::compactness;
use super::convex::{self, Flat, face_flat, optimal_face};
use super::eliminate::constant_on;
use super::points::{attains, endless, escape, has_multipliers, is_kkt, same_place, tested};
use super::reformulate::{AtZero, at_zero};
use super::{Checked, geometric, require};
use crate::model::*;
use crate::normal::{Condition, Facts, Form, Limit, Point, Signs};
use crate::syntax::Goal;
use crate::syntax::Relation::{self, Ge, Gt, Le};

pub(super) fn check(derivation: &Derivation) -> Checked {
    let program = &derivation.program;
    for &goal in program.goals() {
        let regimes: Vec<&[Condition]> =
            derivation.answers.iter().filter(|a| a.goal == goal).map(|a| &a.when[..]).collect();
        require(covers(&program.given, &regimes, 12), "the regimes")?;
    }
    for answer in derivation.answers.iter().filter(|_| !matches!(derivation.route, Route::Signs(_))) {
        let claim = Claimed {
            derivation,
            program,
            goal: answer.goal,
            when: &answer.when,
            facts: program.given.with(&answer.when),
        };
        require(claim.holds(&answer.outcome) == Some(true), "an answer")?;
    }
    Ok(())
}

/// Whether every allowed value of the parameters lies in some regime.
pub fn covers(facts: &Facts, regimes: &[&[Condition]], depth: usize) -> bool {
    let open: Vec<&[Condition]> =
        regimes.iter().copied().filter(|when| when.iter().all(|c| facts.decide(c) != Some(false))).collect();
    if open.iter().any(|when| when.iter().all(|c| facts.proves(c))) || facts.are_contradictory() {
        return true;
    }
    let undecided = open.iter().copied().flatten().find(|c| !facts.proves(c));
    depth > 0
        && undecided
            .is_some_and(|c| [c.clone(), c.negated()].iter().all(|side| covers(&facts.with([side]), &open, depth - 1)))
}

/// Positive where `value` is worse than `best`.
pub fn shortfall(goal: Goal, value: &Form, best: &Form, facts: &Facts) -> Signs {
    facts.sign(&(value - best).scale(&goal.sign().into()))
}

/// Whether these conditions on the parameters cannot all hold.
pub fn is_excluded(when: &[Condition], facts: &Facts) -> bool {
    when.iter().any(|c| facts.decide(c) == Some(false)) || (when.len() > 1 && facts.with(when).are_contradictory())
}

/// Whether the objective stands in `relation` to `bound` at every feasible point, counting worse as greater, by signs alone.
pub fn stays_beyond(program: &Program, goal: Goal, relation: Relation, bound: &Form, facts: &Facts) -> bool {
    let facts = feasible_facts(program, facts);
    let equalities: Vec<Form> = program.equalities().iter().map(|&i| program.constraints[i].form.clone()).collect();
    let on_equalities =
        |flat: Flat| Some(shortfall(goal, &flat.restrict(&program.objective)?, bound, &flat.facts).is(relation));
    shortfall(goal, &program.objective, bound, &facts).is(relation)
        || Flat::of(&equalities, program.variables(), &facts).and_then(on_equalities) == Some(true)
}

/// The constraints that give the sign of one variable.
pub fn sign_constraints(program: &Program) -> Vec<Condition> {
    let is_sign =
        |c: &Condition| c.form.primitive().as_symbol().is_some_and(|symbol| program.variables().contains(symbol));
    program.feasibility().map(|test| program.condition(test)).filter(is_sign).collect()
}

/// The combination of a Farkas certificate, if it is contradictory, and the signs of variables that it needs for that.
pub fn farkas(program: &Program, weights: &[(Test, Form)], facts: &Facts) -> Option<(Form, Vec<Condition>)> {
    let (mut sum, mut promised) = (Form::from(0), Signs::ZERO);
    for (test, weight) in weights {
        let Condition { form, relation } =
            program.feasibility().any(|t| t == *test).then(|| program.condition(*test))?;
        (sum, promised) = (sum + weight * form, promised + facts.sign(weight) * Signs::allowed(relation));
    }
    let mut signs = sign_constraints(program);
    signs.retain(|sign| sum.mentions_any(&Vec::from_iter(sign.form.symbols())));
    let needed =
        [Vec::new(), signs].into_iter().find(|signs| promised & facts.with(signs).sign(&sum) == Signs::NONE)?;
    Some((sum, needed))
}

/// Whether a KKT point is a global optimum by one of the sufficiency theorems.
pub fn suffices(program: &Program, goal: Goal, proof: &Optimality, point: &Point, facts: &Facts) -> bool {
    match proof {
        Optimality::Geometric => geometric::bounds(program, goal, point, facts).is_some(),
        _ => convex::premises(program, goal, proof, point, facts).is_some(),
    }
}

pub fn is_unique(
    program: &Program,
    goal: Goal,
    proof: &Optimality,
    point: &Point,
    pinned: &[(usize, Form)],
    facts: &Facts,
) -> bool {
    let unique = match proof {
        Optimality::Geometric => geometric::bounds(program, goal, point, facts)
            .and_then(|bounds| geometric::is_unique(program, &bounds, point, facts)),
        Optimality::Comparison(_) | Optimality::Sign | Optimality::Inherited => None,
        _ => convex::is_unique(program, goal, proof, point, pinned, facts),
    };
    unique == Some(true)
}

/// Whether no candidate outside `points` is as good as `value`.
pub fn are_the_best(
    program: &Program,
    search: &Search,
    goal: Goal,
    value: &Form,
    points: &[Point],
    facts: &Facts,
) -> bool {
    let worse = |other: &Form| shortfall(goal, other, value, facts).is(Gt);
    let accounted = |(point, other, when): (&Point, &Form, &[Condition])| {
        let there = facts.with(when);
        worse(other)
            || is_excluded(when, facts)
            || points.iter().any(|listed| same_place(program, listed, point, &there))
    };
    search.kept().into_iter().all(accounted) && search.leaves().into_iter().flat_map(End::levels).all(worse)
}

fn is_excluded_point(program: &Program, point: &Point, facts: &Facts) -> bool {
    program
        .feasibility()
        .any(|test| tested(program, test, point, facts).is_some_and(|c| facts.decide(&c) == Some(false)))
}

/// One answer's setting.
struct Claimed<'a> {
    derivation: &'a Derivation,
    program: &'a Program,
    goal: Goal,
    when: &'a [Condition],
    facts: Facts,
}

impl Claimed<'_> {
    fn search(&self) -> Option<&Search> {
        if let Route::Direct(search) = &self.derivation.route { Some(search) } else { None }
    }

    fn inherited(&self) -> Option<(&Reformulation, &Program, &Outcome)> {
        let Route::Via(how, inner) = &self.derivation.route else { return None };
        Some((how, &inner.program, &inner.answers.iter().find(|a| a.goal == self.goal && a.when == self.when)?.outcome))
    }

    /// Whether an optimum would be a candidate, given that some feasible point reaches `level`.
    fn compares(&self, proof: &Compactness, level: Option<&Form>) -> Option<bool> {
        let fits = proof.level.is_none() || proof.level.as_ref() == level;
        Some(
            fits && lists_all_candidates(self.program, self.search()?)
                && compactness(self.program, self.goal, proof.level.as_ref(), &self.facts)? == *proof,
        )
    }

    /// Whether every candidate's value stands in `relation` to `value`, counting worse as greater.
    fn candidates_are(&self, relation: Relation, value: &Form) -> Option<bool> {
        let (search, facts) = (self.search()?, &self.facts);
        let kept = search.kept();
        let stands = |other: &Form| shortfall(self.goal, other, value, facts).is(relation);
        let (mut settled, mut open): (Vec<_>, Vec<_>) = kept.iter().partition(|(_, other, _)| stands(other));
        open.retain(|(_, _, when)| !is_excluded(when, facts));
        // With parameters, a value may be known only to be no better than that of another candidate.
        while let Some(k) = open.iter().position(|(_, other, _)| {
            let exists = |when: &[Condition]| when.iter().all(|c| facts.proves(c));
            settled.iter().any(|(_, between, when)| exists(when) && shortfall(self.goal, other, between, facts).is(Ge))
        }) {
            settled.push(open.remove(k));
        }
        Some(open.is_empty() && search.leaves().into_iter().flat_map(End::levels).all(stands))
    }

    fn holds(&self, outcome: &Outcome) -> Option<bool> {
        let (program, goal, facts) = (self.program, self.goal, &self.facts);
        let stated = |point: &Point| {
            let unpriced = program.constraints.is_empty() || !has_multipliers(program, point);
            outcome.value().is_some_and(|value| attains(program, point, value, facts))
                && (unpriced || is_kkt(program, goal, point, facts))
        };
        outcome.points().iter().all(stated).then_some(())?;
        Some(match outcome {
            Outcome::Optimal { value, points, proof, extent } => {
                self.is_optimal(value, points, proof)? && self.has_extent(value, points, proof, extent)?
            }
            Outcome::Unbounded(curve) => escape(program, curve, facts)? == endless(goal),
            Outcome::NotAttained { bound, curve, proof } => {
                matches!(escape(program, curve, facts)?, Limit::Finite(limit) if facts.are_equal(&limit, bound))
                    && self.is_unreached(bound, curve, proof)?
            }
            Outcome::Infeasible(Emptiness::Farkas(weights)) => farkas(program, weights, facts).is_some(),
            Outcome::Infeasible(Emptiness::NoCandidate(proof)) => {
                let search = self.search()?;
                let none = search.kept().iter().all(|(_, _, when)| is_excluded(when, facts))
                    && search.leaves().iter().all(|end| end.levels().is_empty());
                none && self.compares(proof, Some(&(&program.names.level).into()))?
            }
            Outcome::Infeasible(Emptiness::Inherited) => {
                matches!(self.inherited()?, (how, _, Outcome::Infeasible(_)) if !matches!(how, Reformulation::Positive(_)))
            }
            Outcome::Unproved { .. } => true,
        })
    }

    fn is_optimal(&self, value: &Form, points: &[Point], proof: &Optimality) -> Option<bool> {
        let (program, goal, facts, point) = (self.program, self.goal, &self.facts, points.first()?);
        Some(match proof {
            Optimality::Comparison(compact) => {
                self.compares(compact, Some(value))? && self.candidates_are(Ge, value)?
            }
            Optimality::Sign => stays_beyond(program, goal, Ge, value, facts),
            Optimality::Inherited => {
                let (how, inner, Outcome::Optimal { value: best, .. }) = self.inherited()? else { return None };
                let beaten = |symbol| match at_zero(program, symbol, facts) {
                    Some(AtZero::Constant(there)) => shortfall(goal, &there, value, facts).is(Gt),
                    at_zero => at_zero.is_some(),
                };
                attains(inner, point, best, facts)
                    && !matches!(how, Reformulation::Positive(symbols) if !symbols.iter().all(beaten))
            }
            _ => {
                (!program.constraints.is_empty() && has_multipliers(program, point)
                    || is_kkt(program, goal, point, facts))
                    && suffices(program, goal, proof, point, facts)
            }
        })
    }

    fn has_extent(&self, value: &Form, points: &[Point], proof: &Optimality, extent: &Extent) -> Option<bool> {
        let (program, goal, facts) = (self.program, self.goal, &self.facts);
        Some(match (extent, proof) {
            (Extent::Unknown, _) => true,
            (Extent::Unique(pinned), _) => {
                points.len() == 1 && is_unique(program, goal, proof, &points[0], pinned, facts)
            }
            (_, Optimality::Inherited) => {
                let (_, _, Outcome::Optimal { points: found, extent: known, .. }) = self.inherited()? else {
                    return None;
                };
                let accounted = |point: &Point| {
                    points.iter().any(|p| same_place(program, p, point, facts))
                        || is_excluded_point(program, point, facts)
                };
                if *extent == Extent::Listed {
                    known.is_complete() && found.iter().all(accounted)
                } else {
                    known == extent
                }
            }
            (Extent::Listed, Optimality::Sign) => {
                lists_all_candidates(program, self.search()?)
                    && are_the_best(program, self.search()?, goal, value, points, facts)
            }
            (Extent::Listed, _) => {
                let compared = matches!(proof, Optimality::Comparison(_));
                let listed = compared
                    || (lists_kkt_points(program, self.search()?)
                        && (program.kinks.is_empty() || *proof != Optimality::Lagrangian));
                listed && are_the_best(program, self.search()?, goal, value, points, facts)
            }
            (Extent::Sets(sets), _) => sets
                .iter()
                .all(|set| value_on(program, set, facts).is_some_and(|there| facts.are_equal(&there.tidy(), value))),
        })
    }

    fn is_unreached(&self, bound: &Form, curve: &Point, proof: &Unreached) -> Option<bool> {
        let (program, facts) = (self.program, &self.facts);
        Some(match proof {
            Unreached::Sign => stays_beyond(program, self.goal, Gt, bound, facts),
            Unreached::Comparison(compact) => self.compares(compact, Some(bound))? && self.candidates_are(Gt, bound)?,
            Unreached::Inherited => match self.inherited()? {
                (Reformulation::Closure, inner, optimal @ Outcome::Optimal { value, .. }) => {
                    value == bound && misses_optimisers(program, inner, optimal, facts)
                }
                (Reformulation::Positive(_), ..) => false,
                (_, inner, Outcome::NotAttained { bound, .. }) => {
                    escape(inner, curve, facts)? == Limit::Finite(bound.clone())
                }
                _ => false,
            },
        })
    }
}

/// The objective's one value at the feasible points that satisfy `set`.
pub fn value_on(program: &Program, set: &[Equation], facts: &Facts) -> Option<Form> {
    let sides: Vec<Condition> = set.iter().filter_map(Equation::as_side).collect();
    let forms: Vec<Form> = set
        .iter()
        .filter(|equation| equation.as_side().is_none())
        .map(Equation::form)
        .chain(program.equalities().iter().map(|&i| program.constraints[i].form.clone()))
        .collect();
    let flat = Flat::of(&forms, program.variables(), &facts.with(&program.domain))?;
    let rest: Vec<Form> = forms.iter().map(|form| flat.restrict(form)).collect::<Option<_>>()?;
    constant_on(&flat.restrict(&facts.with(&sides).without_bars(&program.objective)?)?, &rest, program.variables())
}

/// Whether every optimiser of the closed problem breaks a strict inequality of `program`.
pub fn misses_optimisers(program: &Program, closed: &Program, optimal: &Outcome, facts: &Facts) -> bool {
    let Outcome::Optimal { points, proof, extent, .. } = optimal else { return false };
    let on_face = || {
        let face = optimal_face(closed, &points[0], facts).filter(|_| *proof == Optimality::Convex)?;
        let flat = face_flat(closed, &face, &[], facts)?;
        let fails =
            |c: &Condition| c.relation == Gt && flat.restrict(&c.form).is_some_and(|form| facts.sign(&form).is(Le));
        Some(program.domain.iter().any(fails))
    };
    (extent.is_complete() && points.iter().all(|point| is_excluded_point(program, point, facts)))
        || on_face() == Some(true)
}
