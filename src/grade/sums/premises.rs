//! The KKT conditions of a general problem in a script's convention: what they prove, and where a claim fails.

use super::Problem;
use super::convention::Convention;
use crate::general::dual::is_free_of_variables;
use crate::general::{Declared, General, Rules, Sample, Tensor};
use crate::normal::{Form, Signs};
use crate::number::Rat;
use crate::syntax::Relation::{self, Eq, Ge, Gt, Le, Lt};

/// `body = 0`, `body ≤ 0`, `body < 0` or `body ≠ 0`, in each component and for each i.
#[derive(Clone)]
pub struct Claim {
    pub body: Tensor,
    pub relation: Relation,
}

impl Claim {
    pub fn new(body: Tensor, relation: Relation) -> Claim {
        let only = Vec::from_iter(body.free_indices());
        let body = if let [index] = only[..] { body.with_index(index, 'i') } else { body };
        match relation {
            Ge | Gt => Claim { body: body.scale(&(-1).into()), relation: relation.reversed() },
            _ => Claim { body, relation },
        }
    }

    /// Whether it says what `other` says, but for strictness.
    pub fn restates(&self, other: &Claim, general: &General) -> bool {
        let is_equation = self.relation == Eq;
        let fits = |k: Form| general.facts().sign(&k).is(if is_equation { Relation::Ne } else { Gt });
        is_equation == (other.relation == Eq)
            && ![self.relation, other.relation].contains(&Relation::Ne)
            && self.body.ratio(&other.body).is_some_and(fits)
    }

    /// Whether it holds, for each value of i.
    fn holds(&self, sample: &Sample) -> Option<Vec<bool>> {
        let holds = |number: &Rat| Signs::of(number.signum()).is(self.relation);
        let each =
            |all: &Vec<Rat>| if self.relation == Relation::Ne { all.iter().any(holds) } else { all.iter().all(holds) };
        Some(sample.values(&self.body)?.iter().map(each).collect())
    }
}

pub struct Premises<'a> {
    problem: &'a Problem,
    pub convention: Convention,
    /// The variables, and then the multipliers from the last.
    unknowns: Vec<Declared>,
    pub stationarity: Vec<Tensor>,
    /// Each inequality as the signs of its multiplier and of its body, of which one is zero.
    pairs: Vec<[Claim; 2]>,
}

impl<'a> Premises<'a> {
    pub fn new(problem: &'a Problem, convention: Convention) -> Premises<'a> {
        let general = &problem.general;
        let whole = convention.whole().unwrap_or_default();
        let mut stationarity = Vec::from_iter(general.variables.iter().filter_map(|variable| whole.gradient(variable)));
        stationarity.sort_by_key(|slope| !is_free_of_variables(general, slope));
        let written = convention.names.variables[general.variables.len()..].iter().rev();
        let unknowns =
            general.variables.iter().chain(convention.hidden().map(|m| &m.declared)).chain(written).cloned().collect();
        let inequalities = convention.multipliers.iter().filter(|m| !general.rows[m.row].equality);
        let pairs = inequalities
            .map(|m| [Claim::new(convention.price(m), Ge), Claim::new(general.rows[m.row].body.clone(), Le)]);
        Premises { problem, unknowns, stationarity, pairs: pairs.collect(), convention }
    }

    pub fn signs(&self) -> impl Iterator<Item = &Claim> {
        self.pairs.iter().map(|[sign, _]| sign)
    }

    pub fn rules<'t>(&self, equations: impl IntoIterator<Item = &'t Tensor>) -> Rules {
        equations
            .into_iter()
            .fold(Rules::default(), |rules, zero| rules.with(&self.problem.general, zero, &self.unknowns))
    }

    /// Whether the claim follows from the KKT conditions and the `assumed` claims.
    pub fn proves(&self, assumed: &[Claim], claim: &Claim) -> bool {
        let general = &self.problem.general;
        let stationary = self.rules(&self.stationarity);
        let reduced = |rules: &Rules, claim: &Claim| Some(Claim { body: rules.reduce(&claim.body)?, ..*claim });
        let is_strict = |bound: &Claim| {
            let mut strict = assumed.iter().filter(|claim| claim.relation == Lt);
            strict.any(|own| {
                reduced(&stationary, own).zip(reduced(&stationary, bound)).is_some_and(|(a, b)| a.restates(&b, general))
            })
        };
        let mut zeros =
            Vec::from_iter(assumed.iter().filter(|claim| claim.relation == Eq).map(|claim| claim.body.clone()));
        zeros.extend(self.stationarity.iter().cloned());
        zeros.extend(general.rows.iter().filter(|row| row.equality).map(|row| row.body.clone()));
        for [price, body] in &self.pairs {
            zeros.extend(is_strict(price).then(|| body.body.clone()));
            zeros.extend(is_strict(body).then(|| price.body.clone()));
            zeros.extend(price.body.times(&body.body).filter(|_| !assumed.is_empty()));
        }
        // What is assumed of one i says nothing of the terms of a sum.
        let has_sums = |tensor: &Tensor| tensor.has_sums() || claim.body.free_indices().len() > 1;
        if assumed.iter().any(|own| !own.body.free_indices().is_empty()) {
            zeros.retain(|zero| !has_sums(zero) && !has_sums(&claim.body));
        }
        let rules = self.rules(&zeros);
        let Some(own) = reduced(&rules, claim) else { return false };
        let slackness = self.pairs.iter().filter_map(|[price, body]| price.body.times(&body.body));
        let products = slackness
            .flat_map(|product| [product.summed('i'), Some(product)])
            .flatten()
            .map(|body| Claim::new(body, Eq));
        let bounds = self.pairs.iter().flatten().chain(assumed).cloned();
        let is_restated = |premise: Claim| {
            (own.relation != Lt || premise.relation == Lt)
                && reduced(&rules, &premise).is_some_and(|premise| own.restates(&premise, general))
        };
        let is_plain = own.body.as_form().is_some_and(|form| general.facts().sign(&form).is(own.relation));
        is_plain
            || (!claim.relation.is_strict() && rules.proves_zero(&own.body))
            || bounds.chain(products).any(is_restated)
    }

    /// A KKT point of a small instance at which, for some i, the `assumed` claims hold and this one fails.
    pub fn counterexample(&self, assumed: &[Claim], claim: &Claim) -> Option<Vec<String>> {
        let refutes = |sample: &Sample| {
            let mut written = self
                .convention
                .multipliers
                .iter()
                .filter(|m| self.convention.names.declared(&m.declared.stem).is_some());
            let sample = written.try_fold(sample.clone(), |sample, m| sample.priced(&m.declared, m.row, &m.factor))?;
            let premises: Vec<Vec<bool>> = assumed.iter().map(|own| own.holds(&sample)).collect::<Option<_>>()?;
            let fails =
                claim.holds(&sample)?.iter().enumerate().any(|(i, holds)| !holds && premises.iter().all(|own| own[i]));
            fails.then(|| sample.shown())
        };
        self.problem.samples().iter().find_map(refutes)
    }
}
