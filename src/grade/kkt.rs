//! The KKT conditions in a script's convention, and their solutions.

use super::convention::{Convention, Multiplier};
use super::region::{Clause, Region, conjuncts, each, zero};
use super::truth::Truth;
use crate::model::Test;
use crate::normal::{Condition, Form};
use crate::syntax::Relation::{Ge, Ne};
use crate::syntax::{Goal, Symbol};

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
    /// The solutions of the equations, whatever the inequalities say.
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
        let cases = kkt.slackness.iter().fold(kkt.smooth.clone(), |region, clause| region.and(clause));
        kkt.solutions = cases.with(&[&kkt.stationarity[..], &kkt.equalities].concat());
        kkt.points = kkt.solutions.with(&kkt.inequalities).and(&kkt.signs);
        kkt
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
