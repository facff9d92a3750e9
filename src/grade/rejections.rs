//! Contradictions, and the rejection of cases.

use super::checker::Checker;
use super::convention::Multiplier;
use super::mark::{Mark, Mistake, Note, Status};
use super::region::{Clause, at, zero};
use super::witness::{Decision, Witness};
use crate::normal::{Condition, Form};
use crate::syntax::Relation::Eq;
use crate::syntax::work::{Line, Statement};

impl Checker<'_> {
    pub fn is_rejected_next(&self, line: &Line) -> bool {
        let rejects =
            |line: &Line| line.statements().iter().any(|s| matches!(s, Statement::Reject | Statement::Infeasible));
        rejects(line) || self.after(line).next().is_some_and(rejects)
    }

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

    /// A case may be rejected if it holds no KKT point, or if its values were found and it holds no optimum.
    pub fn rejection(&self) -> Mark {
        let (truth, premises) = (self.truth, self.premises());
        let point = match premises.points.witness() {
            Witness::None => return Mark::OK,
            _ if !premises.tainted.is_empty() => return Mark::FOLLOWS,
            Witness::Unknown => return Mark::undecided("open"),
            Witness::Point(_) if self.scope().blind => return Mark::undecided("blind"),
            Witness::Point(point) => point,
        };
        let last = self.scope().written.last().into_iter().flatten().flatten();
        let bounded = last.clone().any(|c| c.relation != Eq);
        let priced = last.flat_map(|c| c.form.symbols()).find_map(|symbol| self.kkt().convention.of(&symbol));
        let free = priced.filter(|m| truth.program.constraints[m.constraint].equality && bounded);
        let holds_optimum =
            || truth.optima().any(|(best, _)| !premises.points.with(&at(truth.program.variables(), best)).is_empty());
        // With both goals, a sign that rules out one of them is a reason too.
        let is_one_sided = truth.program.goals().len() > 1 && bounded && priced.is_some() && free.is_none();
        if free.is_none() && (is_one_sided || (self.scope().evaluated && !holds_optimum())) {
            return Mark::OK;
        }
        // `x = ±2`, then `reject`, may be about one of the two, and outside a case there is nothing to reject.
        let is_partial = self.scope().written.last().is_some_and(|last| last.len() > 1);
        if (self.scopes.len() == 1 && free.is_none()) || is_partial {
            return Note::new("hedged").marked(Status::Unread);
        }
        let negative = |m: &&Multiplier| point.get(&m.symbol).is_some_and(|value| value.constant_sign() == Some(-1));
        let equality = |m: &&Multiplier| truth.program.constraints[m.constraint].equality;
        let free = free.or(self.kkt().convention.multipliers.iter().filter(equality).find(negative));
        let note = Note::new("rejected")
            .with("point", truth.shown(&point))
            .with("multiplier", free.map(|m| truth.latex(&(&m.symbol).into())));
        note.wrong(if free.is_some() || (priced.is_some() && bounded) {
            Mistake::MultiplierSign
        } else {
            Mistake::Algebra
        })
    }
}
