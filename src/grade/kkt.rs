//! The KKT conditions in a script's convention, and their solutions.

use super::convention::{Convention, Multiplier, ratio};
use super::region::{Clause, Region, conjuncts, each, zero};
use super::truth::Truth;
use crate::model::Test;
use crate::normal::{Condition, Form};
use crate::syntax::Relation::{Ge, Ne};
use crate::syntax::{Goal, Symbol};

/// With more inequalities than this, not every choice of tight ones can be solved.
const MOST_SPLITS: usize = 12;

pub struct Kkt {
    pub convention: Convention,
    /// The multipliers of the constraints that the script's Lagrangian leaves out.
    pub hidden: Vec<Multiplier>,
    /// Where the derivatives exist.
    pub smooth: Region,
    pub stationarity: Vec<Condition>,
    pub equalities: Vec<Condition>,
    pub inequalities: Vec<Condition>,
    pub slackness: Vec<Clause>,
    /// The signs for one of the problem's goals.
    signs: Clause,
    /// The solutions of the equations, whatever the inequalities say. With many inequalities it is partial.
    pub solutions: Region,
    /// The KKT points.
    pub points: Region,
}

impl Kkt {
    pub fn new(truth: &Truth, convention: Convention) -> Kkt {
        let program = &truth.program;
        let omitted =
            (0..program.constraints.len()).filter(|&i| convention.multipliers.iter().all(|m| m.constraint != i));
        let hide = |constraint: usize| Multiplier {
            symbol: Symbol::new(&format!("#m{constraint}")),
            constraint,
            term: &program.constraints[constraint].form * Form::from(convention.direction),
            sign: 1,
        };
        let hidden: Vec<Multiplier> = omitted.map(hide).collect();
        let lagrangian: Form =
            hidden.iter().map(|m| Form::from(&m.symbol) * &m.term).chain([convention.lagrangian.clone()]).sum();
        let conditions =
            |indices: Vec<usize>| Vec::from_iter(indices.into_iter().map(|i| program.condition(Test::Constraint(i))));
        let smooth =
            truth.domain.with(&Vec::from_iter((0..program.kinks.len()).map(|k| program.condition(Test::Kink(k)))));
        let slacks = convention.slacks.iter().map(|(_, equation)| equation.clone());
        let equalities = conditions(program.equalities()).into_iter().chain(slacks).collect();
        let mut kkt = Kkt {
            convention,
            hidden,
            stationarity: lagrangian.gradient(program.variables()).into_iter().map(zero).collect(),
            equalities,
            inequalities: conditions(program.inequalities()),
            slackness: Vec::new(),
            signs: Vec::new(),
            solutions: smooth.clone(),
            points: smooth.clone(),
            smooth,
        };
        let slackness = |m: &Multiplier| {
            let price = Form::from(&m.symbol);
            vec![
                vec![zero(price.clone())],
                vec![Condition::new(price, Ne), zero(program.constraints[m.constraint].form.clone())],
            ]
        };
        kkt.slackness = kkt.signed(truth).map(slackness).collect();
        kkt.signs = program.goals().iter().map(|&goal| kkt.signs_for(truth, goal)).collect();
        let settled = (kkt.slackness.len() > MOST_SPLITS).then(|| kkt.settled(truth)).flatten();
        kkt.solutions = kkt.solutions_in(kkt.smooth.with(settled.as_deref().unwrap_or_default()));
        kkt.points = kkt.feasible(&kkt.solutions, &[]);
        kkt.solutions.partial |= settled.is_some();
        kkt
    }

    /// The solutions of the equations in a region.
    pub fn solutions_in(&self, region: Region) -> Region {
        let cases = self.slackness.iter().fold(region, |region, clause| region.and(clause));
        cases.with(&[&self.stationarity[..], &self.equalities].concat())
    }

    /// The `solutions` that satisfy the inequalities, the signs and the `assumed` clauses.
    pub fn feasible(&self, solutions: &Region, assumed: &[Clause]) -> Region {
        assumed.iter().fold(solutions.with(&self.inequalities).and(&self.signs), |region, clause| region.and(clause))
    }

    /// The sides of slackness that every KKT point of a convex problem takes.
    ///
    /// Any optimal point goes with any optimal multipliers, so one verified KKT point shows them.
    fn settled(&self, truth: &Truth) -> Option<Vec<Condition>> {
        let (program, point) = (&truth.program, truth.convex_optimum()?);
        self.convention.scale.as_ref()?;
        let mut sides = Vec::new();
        for multiplier in self.signed(truth) {
            let constraint = &program.constraints[multiplier.constraint];
            ratio(program, &multiplier.term, &constraint.form)?;
            if program.given.is_nonzero(&program.given.substitute(&constraint.form, point).ok()?) {
                sides.push(zero((&multiplier.symbol).into()));
            } else if program.given.is_nonzero(point.get(&constraint.multiplier)?) {
                sides.push(zero(constraint.form.clone()));
            }
        }
        Some(sides)
    }

    /// The multipliers of the inequalities.
    pub fn signed<'a>(&'a self, truth: &'a Truth) -> impl Iterator<Item = &'a Multiplier> {
        let all = self.convention.multipliers.iter().chain(&self.hidden);
        all.filter(|multiplier| !truth.program.constraints[multiplier.constraint].equality)
    }

    pub fn signs_for(&self, truth: &Truth, goal: Goal) -> Vec<Condition> {
        self.signed(truth)
            .map(|m| Condition::new(Form::from(&m.symbol) * Form::from(m.sign * goal.sign()), Ge))
            .collect()
    }

    /// Each inequality and each sign as a clause of its own.
    pub fn bounds(&self) -> Vec<Clause> {
        [each(&self.inequalities), conjuncts(&self.signs)].concat()
    }
}
