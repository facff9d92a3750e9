//! Names the mistake in a refuted relation.

use super::checker::Checker;
use super::convention::{foreign, ratio};
use super::mark::{Mark, Mistake, Note};
use super::meaning::Role;
use super::premises::kept_if_possible;
use super::region::{Clause, zero};
use super::witness::Decision;
use crate::normal::{Condition, Form, Point};
use crate::syntax::Expr;
use crate::syntax::Relation::{Eq, Gt, Ne};
use crate::syntax::work::{Alternatives, Line};

/// The most lost solutions that are named.
const MOST_NAMED: usize = 4;

impl Checker<'_> {
    /// The mark for a claim that fails at `point`, which satisfies the premises.
    pub fn diagnosis(&self, line: &Line, alternatives: &Alternatives, claim: &Clause, point: &Point) -> Mark {
        let (truth, program) = (self.truth, &self.truth.program);
        let refuted =
            |c: &&Condition| matches!(self.premises().decide(truth, &vec![vec![(*c).clone()]]), Decision::Refuted(_));
        let failing: Vec<&Condition> = claim.iter().flatten().filter(refuted).collect();
        let note = |why| Note::new(why).with("point", truth.shown(point));
        let chains = || alternatives.iter().flatten();
        if !failing.is_empty() && failing.iter().all(|c| c.form.is_constant()) {
            let called = chains().flat_map(|chain| self.meaning.functions_in(chain)).next();
            let value = chains().find(|chain| self.meaning.functions_in(chain).next().is_some());
            let value = value.and_then(|chain| self.meaning.form(&chain.sides[0].expr).ok());
            let mistake = match called.map(|function| function.role) {
                Some(Role::Dual) => Mistake::Dual,
                Some(Role::Objective | Role::Reduced) => Mistake::WrongConclusion,
                _ => Mistake::Algebra,
            };
            return Note::new("arithmetic").with("right", value.map(|value| truth.latex(&value))).wrong(mistake);
        }
        if let Some((multiplier, _)) = failing.iter().find_map(|c| self.sign_given(c))
            && program.constraints[multiplier.constraint].equality
            && chains().all(|chain| chain.links.len() == 1)
        {
            return note("free")
                .with("multiplier", truth.latex(&(&multiplier.symbol).into()))
                .wrong(Mistake::MultiplierSign);
        }
        let is_priced = |c: &&Condition| !c.form.mentions_any(program.variables());
        let is_unexplained = self.peak.is_none() || failing.iter().all(|c| c.relation != Eq);
        if self.meaning.functions.iter().any(|function| function.role == Role::Dual)
            && is_unexplained
            && failing.iter().all(is_priced)
        {
            return note("counterexample").wrong(Mistake::Dual);
        }
        let cancels = self.cancels(claim, &failing);
        if !cancels && self.misuses_slackness(claim, &failing) {
            return note("slackness").wrong(Mistake::Slackness);
        }
        let is_solved = self.lagrangian_at.is_some()
            && chains().all(|chain| matches!(&chain.sides[0].expr, Expr::Symbol(s) if self.meaning.is_given(s)));
        if !is_solved && self.is_stationarity(line, &failing) {
            return note("stationarity").wrong(Mistake::Derivative);
        }
        if cancels || self.keeps_some(claim, &failing) {
            let premises = self.premises();
            let lost = if premises.points.is_empty() { &premises.solutions } else { &premises.points }.without(claim);
            // What an earlier mistake lost is not lost again.
            let lost = premises.tainted.iter().fold(lost, kept_if_possible);
            let mut points: Vec<Vec<String>> = Vec::new();
            for found in lost.cells.iter().filter_map(|cell| lost.only(cell).point()).map(|point| truth.shown(&point)) {
                points.extend((!points.contains(&found) && points.len() < MOST_NAMED).then_some(found));
            }
            let points = if points.is_empty() { vec![truth.shown(point)] } else { points };
            return Note::new("lost").with("points", points).wrong(Mistake::LostSolution);
        }
        note("counterexample").wrong(Mistake::Algebra)
    }

    fn is_multiple(&self, a: &Form, b: &Form) -> bool {
        ratio(&self.truth.program, a, b).is_some()
    }

    /// Whether a form is a multiplier times its own inequality.
    fn is_slackness(&self, form: &Form) -> bool {
        self.kkt().signed(self.truth).any(|m| self.is_multiple(form, &(Form::from(&m.symbol) * &m.term)))
    }

    /// Whether the claim keeps one factor of an earlier equation, or one of its alternatives, and drops the others.
    fn cancels(&self, claim: &Clause, failing: &[&Condition]) -> bool {
        let cases = self.premises().within_cases(&self.truth.domain);
        let reduced = |form: &Form| self.truth.program.facts.substitute(form, &cases.cells.first()?.values).ok();
        let is_slack =
            |c: &Condition| self.kkt().signed(self.truth).any(|m| self.is_multiple(&c.form, &(&m.symbol).into()));
        let offered = |clause: &Clause| -> Vec<Form> {
            let equations = clause.iter().flatten().filter(|c| c.relation == Eq && !self.is_slackness(&c.form));
            match clause.len() {
                1 => equations
                    .filter_map(|c| reduced(&c.form))
                    .map(|form| form.factors())
                    .filter(|f| f.len() > 1)
                    .flatten()
                    .collect(),
                _ if clause.iter().flatten().any(is_slack) => Vec::new(),
                _ => equations.map(|c| c.form.clone()).collect(),
            }
        };
        let factors: Vec<Form> = self.scope().written.iter().flat_map(offered).collect();
        let is_factor =
            |c: &&Condition| c.relation == Eq && factors.iter().any(|factor| self.is_multiple(&c.form, factor));
        let divides =
            failing.first().is_some_and(|c| c.relation == Ne) && claim.iter().flatten().any(|c| c.relation == Eq);
        let is_sound_otherwise = || {
            let rest: Vec<Condition> = failing.iter().filter(|c| c.relation == Ne).map(|c| (*c).clone()).collect();
            self.premises().points.with(&rest).proves(claim)
        };
        (!failing.is_empty() && failing.iter().all(is_factor)) || (divides && is_sound_otherwise())
    }

    /// Whether the claim pairs a multiplier with the wrong function, or makes one of a pair vanish without cause.
    fn misuses_slackness(&self, claim: &Clause, failing: &[&Condition]) -> bool {
        let (program, scope) = (&self.truth.program, self.scope());
        let opens_case = self.scopes.len() > 1 && scope.written.len() == scope.inherited;
        let is_possible = |c: &Condition| !self.premises().solutions.with(std::slice::from_ref(c)).is_empty();
        let misuses = |c: &&Condition| {
            self.kkt().signed(self.truth).any(|m| {
                let price = Form::from(&m.symbol);
                let is_product = matches!(c.form.polynomial_in(&m.symbol).as_deref(), Some([rest, other])
                    if rest.is_zero() && other.mentions_any(program.variables()) && foreign(program, other).is_empty());
                let is_tight = self.is_multiple(&c.form, &m.term);
                let is_either = is_tight || self.is_multiple(&c.form, &price);
                let is_one = is_either && c.relation == Eq;
                let is_strict = is_either
                    && c.relation == Gt
                    && claim.iter().flatten().count() == 1
                    && self.premises().points.proves(&[vec![zero(c.form.clone())]]);
                let is_alone = claim.len() > 1 || claim[0].len() == 1 || failing.len() == 1;
                let is_priced = self.kkt().convention.of(&m.symbol).is_some();
                let is_sum = [&price + &m.term, &price - &m.term].iter().any(|sum| self.is_multiple(&c.form, sum));
                is_product
                    || is_sum
                    || is_strict
                    || (is_one
                        && is_priced
                        && (is_possible(c) || (opens_case && is_alone) || c.form.symbols().len() > 1))
            })
        };
        failing.first().is_some_and(misuses) || (failing.len() > 1 && failing.iter().all(misuses))
    }

    /// Whether the line is an attempt at a stationarity condition, of which some are still to be written.
    fn is_stationarity(&self, line: &Line, failing: &[&Condition]) -> bool {
        let program = &self.truth.program;
        let is_priced = |c: &Condition| c.relation == Eq && !self.meaning.prices(&c.form).is_empty();
        let earlier =
            self.scope().written.iter().flatten().flatten().filter(|c| is_priced(c) && !self.is_slackness(&c.form));
        let is_labelled = line.differentiates && line.statements().len() == 1 && self.peak.is_none();
        let is_opening = earlier.count() < program.variables().len() && self.differentiated.is_empty();
        failing.first().is_some_and(|c| is_priced(c) && c.form.mentions_any(program.variables()))
            && (is_opening || (is_labelled && self.differentiated.is_empty()))
    }

    /// Whether each alternative is true of some solutions, and not merely because everything in it is zero there.
    fn keeps_some(&self, claim: &Clause, failing: &[&Condition]) -> bool {
        let solutions = &self.premises().solutions;
        let keeps = |alternative: &Vec<Condition>| {
            solutions.cells.iter().map(|cell| solutions.only(cell)).any(|part| {
                let is_trivial = |c: &&Condition| {
                    let origin = Vec::from_iter(c.form.symbols().iter().map(|symbol| zero(symbol.into())));
                    c.form.terms().len() > 1 && part.proves(&[origin])
                };
                !part.is_empty() && part.proves(std::slice::from_ref(alternative)) && !failing.iter().any(is_trivial)
            })
        };
        let is_rounded = claim.iter().any(|all| all.len() == 2 && (&all[0].form + &all[1].form).is_constant());
        (is_rounded || failing.iter().any(|c| c.relation == Eq)) && claim.iter().all(keeps)
    }
}
