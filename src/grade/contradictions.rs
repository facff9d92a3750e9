//! Lines that can never hold. Contradictory premises excuse only the contradiction that they lead to.

use std::collections::BTreeSet;

use super::checker::Checker;
use super::convention::ratio;
use super::mark::{Mark, Mistake, Note};
use super::premises::rotated;
use super::region::{Cell, Clause, Region, each, zero};
use super::witness::Decision;
use crate::normal::{Condition, Facts, Form};
use crate::syntax::Relation::{Eq, Ge, Gt, Lt, Ne};
use crate::syntax::Symbol;
use crate::syntax::work::{Chain, Line};

/// The ways in which an equation is likely to be scaled: as it stands, in whole numbers, or solved for a term.
fn scalings(form: &Form) -> Vec<Form> {
    let whole = form.cleared();
    let solved = whole.terms().iter().map(|(_, coefficient)| whole.scale(&coefficient.recip()));
    BTreeSet::from_iter(solved.chain([form.clone(), whole.primitive(), whole.clone()])).into_iter().collect()
}

/// The numbers that a form becomes in the parts of a region.
fn images(region: &Region, form: &Form) -> Vec<Form> {
    let name = Symbol::new("#image");
    let value = |cell: Cell| cell.values.get(&name).filter(|value| value.is_constant()).cloned();
    region.with(&[zero(Form::from(&name) - form)]).cells.into_iter().filter_map(value).collect()
}

impl Checker<'_> {
    /// Whether a claim that can never hold is the contradiction that the premises lead to.
    pub fn is_contradiction(&self, line: &Line, claim: &Clause) -> bool {
        let premises = self.premises();
        let possible = |c: &&Condition| c.relation == Eq && !self.truth.domain.with(&[(*c).clone()]).is_empty();
        let equations: Clause = claim.iter().map(|all| all.iter().filter(possible).cloned().collect()).collect();
        let has_false_equation = claim.iter().flatten().any(|c| c.relation == Eq && !possible(&c));
        let is_empty = match has_false_equation {
            true => premises.solutions.is_empty(),
            false => premises.points.is_empty() && self.is_rejected_next(line),
        };
        is_empty
            && (self.truth.domain.and(&equations).is_empty()
                || matches!(premises.decide(self.truth, &equations), Decision::Proved))
    }

    /// An equation with no real solution, such as y² = −4, must still be the one that the last lines give.
    pub fn impossible_equation(&self, claim: &Clause) -> Mark {
        let (truth, premises) = (self.truth, self.premises());
        let is_impossible = |form: &Form| !form.is_constant() && truth.domain.with(&[zero(form.clone())]).is_empty();
        let mut equations = claim.iter().flatten().filter(|c| c.relation == Eq);
        let Some(written) = equations.find(|c| is_impossible(&c.form)).filter(|_| claim.len() == 1) else {
            return Mark::OK;
        };
        let mut rival = None;
        for (region, is_recent) in
            premises.recent(truth).map(|r| (r, true)).chain(premises.subsets(truth).map(|r| (r, false)))
        {
            for cell in &region.cells {
                let reduced = |c: &Condition| {
                    cell.facts().substitute(&c.form, &cell.values).ok().filter(|form| !form.is_constant())
                };
                let Some(own) = reduced(written) else { continue };
                for image in premises.equations().filter_map(reduced).filter(|image| image.symbols() == own.symbols()) {
                    let (given, claimed) = (image.factors(), own.factors());
                    if given.is_empty() || claimed.is_empty() || given.iter().any(|factor| claimed.contains(factor)) {
                        return Mark::OK;
                    }
                    rival = rival.or(Some(image).filter(|image| is_recent && is_impossible(image)));
                }
            }
        }
        match rival {
            Some(_) if !premises.tainted.is_empty() => Mark::FOLLOWS,
            Some(right) => Note::new("image").with("right", truth.latex(&right)).wrong(Mistake::Algebra),
            None => Mark::OK,
        }
    }

    /// `μ = 2 < 0` is no contradiction, but a slip: it calls a bound broken that holds.
    pub fn false_comparison(&self, chain: &Chain) -> Mark {
        let ([subject, .., value, limit], [.., Eq, link @ (Lt | Gt)]) = (&chain.sides[..], &chain.links[..]) else {
            return Mark::OK;
        };
        let [Ok(subject), Ok(value), Ok(limit)] = [subject, value, limit].map(|side| self.meaning.form(&side.expr))
        else {
            return Mark::OK;
        };
        let is_among = |clauses: &[Clause], relation| {
            let own = Condition::new(&subject - &limit, relation);
            let mut bounds = clauses.iter().filter(|clause| clause.len() == 1).flatten().flatten();
            bounds.any(|c| {
                matches!(c.relation, Ge | Gt) && matches!(ratio(&self.truth.program, &c.form, &own.form), Some((_, 1)))
            })
        };
        let bounds = [self.kkt().bounds(), self.premises().assumed.clone(), self.scope().written.clone()].concat();
        let is_false = Facts::default().decide(&Condition::new(&value - &limit, *link)) == Some(false);
        match is_false && is_among(&self.kkt().bounds(), link.negated()) && !is_among(&bounds, *link) {
            true => Note::new("arithmetic").with("right", ()).wrong(Mistake::Algebra),
            false => Mark::OK,
        }
    }

    /// Every equation of the case: the premises, its assumptions, and the inequalities that it makes tight.
    fn equations_in_force(&self) -> Vec<Condition> {
        let (truth, premises) = (self.truth, self.premises());
        let assumed = premises.assumed.iter().filter(|clause| clause.len() == 1).flatten().flatten();
        let case = truth.domain.with(&Vec::from_iter(assumed.clone().cloned()));
        let priced = self.kkt().signed(truth).filter(|m| case.proves(&[vec![Condition::new((&m.symbol).into(), Ne)]]));
        let written = premises.equations().chain(assumed.filter(|c| c.relation == Eq)).cloned();
        written.chain(priced.map(|m| zero(m.term.clone()))).collect()
    }

    /// A false equation between numbers must be what one equation becomes when others are put into it, or 0 = 1.
    pub fn false_numbers(&self, claim: &Clause) -> Mark {
        let (truth, premises) = (self.truth, self.premises());
        let is_false = |form: &Form| form.is_constant() && !form.is_zero();
        let equations = claim.iter().flatten().filter(|c| c.relation == Eq).map(|c| &c.form);
        let Some(gap) = equations.into_iter().find(|form| is_false(form)).filter(|_| claim.len() == 1) else {
            return Mark::OK;
        };
        let is_gap = |form: Form| truth.program.given.are_equal(&(&form * &form), &(gap * gap));
        if is_gap(1.into()) {
            return Mark::OK;
        }
        let (equations, recent) = (self.equations_in_force(), Vec::from_iter(premises.recent(truth)));
        let assumed = premises.assumed.iter().filter(|clause| clause.len() == 1).flatten().flatten();
        let signs = truth.domain.with(&Vec::from_iter(assumed.filter(|c| c.relation != Eq).cloned()));
        let mut values = Vec::new();
        for own in &equations {
            let others = equations.iter().filter(|other| ratio(&truth.program, &other.form, &own.form).is_none());
            let others = each(&Vec::from_iter(others.cloned()));
            let (forms, starts) = (scalings(&own.form), [&signs, &truth.domain]);
            let subsets = (0..others.len()).flat_map(|first| starts.map(|start| rotated(start, &others, first)));
            for region in recent.iter().cloned().chain(subsets) {
                if forms.iter().flat_map(|form| images(&region, form)).any(is_gap) {
                    return Mark::OK;
                }
                values.extend(region.cells.into_iter().flat_map(|cell| cell.values).filter(|(_, v)| v.is_constant()));
            }
        }
        // Or it equates two values of one symbol.
        let values = BTreeSet::from_iter(values);
        if values.iter().any(|(symbol, a)| values.iter().any(|(other, b)| symbol == other && is_gap(a - b))) {
            return Mark::OK;
        }
        match recent.iter().flat_map(|region| equations.iter().flat_map(|c| images(region, &c.form))).find(is_false) {
            Some(_) if !premises.tainted.is_empty() => Mark::FOLLOWS,
            Some(right) => Note::new("image").with("right", truth.latex(&right)).wrong(Mistake::Algebra),
            None => Mark::undecided("open"),
        }
    }
}
