//! The rejection of cases.

use super::checker::Checker;
use super::convention::Multiplier;
use super::mark::{Mark, Mistake, Note, Status};
use super::region::at;
use super::witness::Witness;
use crate::syntax::Relation::Eq;
use crate::syntax::work::{Line, Statement};

impl Checker<'_> {
    pub fn is_rejected_next(&self, line: &Line) -> bool {
        let rejects =
            |line: &Line| line.statements().iter().any(|s| matches!(s, Statement::Reject | Statement::Infeasible));
        rejects(line) || self.after(line).next().is_some_and(rejects)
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
