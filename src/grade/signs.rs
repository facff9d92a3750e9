//! Lines that lay down the signs of multipliers, which must fit the Lagrangian.

use super::checker::Checker;
use super::convention::Multiplier;
use super::mark::{Mark, Mistake, Note};
use super::region::Clause;
use crate::normal::Condition;
use crate::syntax::Relation::{Ge, Gt};
use crate::syntax::work::{Alternatives, Line};

impl Checker<'_> {
    /// The multiplier that a condition gives a sign to, and that sign.
    pub fn sign_given(&self, condition: &Condition) -> Option<(&Multiplier, i64)> {
        let multiplier = self.kkt().convention.of(condition.form.primitive().as_symbol()?)?;
        matches!(condition.relation, Ge | Gt).then(|| (multiplier, condition.form.content().signum().into()))
    }

    /// The mark for a sign that the Lagrangian does not allow.
    fn misfit(&self, condition: &Condition) -> Option<Mark> {
        let (program, (multiplier, sign)) = (&self.truth.program, self.sign_given(condition)?);
        let fits = program.goals().iter().any(|goal| multiplier.sign * goal.sign() == sign);
        let note = Note::new("sign")
            .with("multiplier", self.truth.latex(&(&multiplier.symbol).into()))
            .with("constraint", self.truth.constraint(multiplier.constraint))
            .with("right", if sign > 0 { r"\le 0" } else { r"\ge 0" });
        (!fits && !program.constraints[multiplier.constraint].equality).then(|| note.wrong(Mistake::Lagrangian))
    }

    pub fn fits_early_signs(&self) -> Mark {
        self.early_signs.iter().find_map(|sign| self.misfit(sign)).unwrap_or(Mark::OK)
    }

    /// Marks a line outside every case that lays down the signs of multipliers, unless it needs the usual test.
    pub fn declared_signs(&mut self, line: &Line, alternatives: &Alternatives, claim: &Clause) -> Option<Mark> {
        let ([chains], [conditions], 1) = (&alternatives[..], &claim[..], self.scopes.len()) else { return None };
        let is_signed = |c: &&Condition| {
            self.sign_given(c).is_some_and(|(m, _)| !self.truth.program.constraints[m.constraint].equality)
        };
        let signs: Vec<Condition> = conditions.iter().filter(|c| c.relation == Ge).filter(is_signed).cloned().collect();
        (!signs.is_empty() && chains.iter().any(|chain| chain.links.len() == 1) && !self.given_point).then_some(())?;
        let is_early = self.lagrangian_at.or(self.inferred_at).is_some_and(|fixed| line.number < fixed);
        let is_derived = |sign: &&Condition| {
            self.premises().solutions.proves(&[vec![(*sign).clone()]])
                && !line.differentiates
                && self.scope().written.len() > self.truth.program.variables().len()
        };
        if is_early {
            self.early_signs.extend(signs.iter().cloned());
        } else if let Some(mark) = signs.iter().filter(|sign| !is_derived(sign)).find_map(|sign| self.misfit(sign)) {
            return Some(mark);
        }
        let rest = vec![Vec::from_iter(conditions.iter().filter(|c| !signs.contains(c)).cloned())];
        Some(if rest[0].is_empty() { Mark::OK } else { self.assertion(line, alternatives, &rest) })
    }
}
