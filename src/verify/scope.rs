//! What is known on one path through a case, and whether a new line follows from it.

use std::collections::BTreeSet;

use super::isolate::{implies, isolate, squares};
use crate::model::{Claim, Equation, Line, Move, Ref, System};
use crate::normal::{Atom, Condition, Facts, Fault, Form, Monomial, Point, Signs};
use crate::number::Rat;
use crate::poly::matrix::echelon;
use crate::syntax::{Function, Relation, Symbol};

/// The most combinations of values at one leaf.
const MOST_POINTS: usize = 256;

#[derive(Clone)]
pub struct Scope {
    pub claims: Vec<Claim>,
    pub facts: Facts,
    unknowns: Vec<Symbol>,
    /// The last linear system solved, whose values usually arrive as consecutive lines.
    linear: Option<(Vec<Ref>, Linear)>,
}

/// What row reduction makes of linear equations.
#[derive(Clone)]
pub struct Linear {
    pub values: Vec<(Symbol, Form)>,
    /// Forms without unknowns that must be zero.
    pub conditions: Vec<Form>,
}

impl Scope {
    pub fn new(system: &System) -> Scope {
        let claims = system.premises.iter().map(|(_, equation)| Claim::Equation(equation.clone())).collect();
        Scope { claims, facts: system.facts.clone(), unknowns: system.unknowns(), linear: None }
    }

    pub fn equation(&self, at: Ref) -> Option<Equation> {
        match self.claims.get(at)? {
            Claim::Equation(equation) => Some(equation.clone()),
            Claim::Values(symbol, values) if values.len() == 1 => {
                Some(Equation { left: symbol.into(), right: values[0].clone() })
            }
            Claim::Values(..) => None,
            Claim::Sign(side) => Some(Equation::side(&side.form)),
        }
    }

    pub fn form(&self, at: Ref) -> Option<Form> {
        Some(self.equation(at)?.form())
    }

    /// Adds a line, and what it says about signs.
    pub fn record(&mut self, line: &Line) -> Ref {
        if let (Claim::Values(symbol, _), Move::Isolate { from }) = (&line.claim, &line.by)
            && let Some([constant, slope]) =
                self.form(*from).and_then(|form| form.cleared().polynomial_in(symbol)).as_deref()
            && !slope.is_constant()
            && self.facts.is_nonzero(constant)
        {
            self.facts.assume(&Condition::new(slope.clone(), Relation::Ne));
        }
        match &line.claim {
            Claim::Values(symbol, values) if values.len() == 1 => {
                // The value is defined, so what it takes the logarithm of is positive.
                let logarithm = |(atom, _): &(Atom, _)| {
                    if let Atom::Call(Function::Ln, inner) = atom {
                        Some(Condition::new(inner.clone(), Relation::Gt))
                    } else {
                        None
                    }
                };
                values[0].powers().filter_map(logarithm).for_each(|condition| self.facts.assume(&condition));
                self.facts.bind(symbol, &values[0]);
            }
            Claim::Values(symbol, values) => {
                let signs = values.iter().fold(Signs::NONE, |signs, value| signs | self.facts.sign(value));
                signs
                    .relation()
                    .into_iter()
                    .filter(|_| !values.is_empty())
                    .for_each(|r| self.facts.assume(&Condition::new(symbol.into(), r)));
            }
            Claim::Sign(condition) => self.facts.assume(condition),
            Claim::Equation(_) => {}
        }
        self.claims.push(line.claim.clone());
        self.claims.len() - 1
    }

    /// `form` with the value on line `at` put in, or without the absolute values that its sign settles.
    pub fn put(&self, form: &Form, at: Ref) -> Option<Form> {
        match self.claims.get(at)? {
            Claim::Values(symbol, values) if values.len() == 1 => {
                self.facts.substitute_one(form, symbol, &values[0]).ok()
            }
            Claim::Sign(_) => self.facts.without_bars(form),
            _ => None,
        }
    }

    pub fn substitute(&self, into: Ref, using: &[Ref]) -> Option<Equation> {
        let put = |Equation { left, right }, &at: &Ref| {
            Some(Equation { left: self.put(&left, at)?, right: self.put(&right, at)? })
        };
        using.iter().try_fold(self.equation(into)?, put)
    }

    /// Row-reduces equations whose unknowns have rational coefficients.
    pub fn linear(&mut self, from: &[Ref]) -> Option<Linear> {
        if self.linear.as_ref().is_none_or(|(solved, _)| solved != from) {
            let forms: Vec<Form> = from.iter().map(|&at| self.form(at)).collect::<Option<_>>()?;
            self.linear = Some((from.to_vec(), solve_linear(&forms, &self.unknowns)?));
        }
        self.linear.as_ref().map(|(_, linear)| linear.clone())
    }

    /// Whether `line` follows. An assumption never does: its split answers for it.
    pub fn supports(&mut self, line: &Line) -> Option<()> {
        let holds = match (&line.claim, &line.by) {
            (Claim::Equation(claim), Move::Substitute { into, using }) => self.substitute(*into, using)? == *claim,
            (Claim::Equation(claim), Move::Cancel { from }) => implies(&self.form(*from)?, &claim.form(), &self.facts),
            (Claim::Equation(claim), Move::Combine { parts, .. }) => {
                let multiple =
                    |(by, at): &(Form, Ref)| Some(by * self.form(*at)?.cleared()).filter(|_| by.cleared() == *by);
                parts.iter().map(multiple).sum::<Option<Form>>()? == claim.form()
            }
            (Claim::Equation(claim), Move::Squares { from }) => {
                squares(&self.form(*from)?, &self.facts)?.contains(&claim.form())
            }
            (Claim::Equation(claim), Move::Linear { from }) => self.linear(from)?.conditions.contains(&claim.form()),
            (Claim::Values(symbol, values), Move::Isolate { from }) => {
                isolate(&self.form(*from)?, symbol, &self.facts)?.values == *values
            }
            (Claim::Values(symbol, values), Move::Linear { from }) => self
                .linear(from)?
                .values
                .iter()
                .any(|(s, value)| s == symbol && std::slice::from_ref(value) == &values[..]),
            _ => false,
        };
        holds.then_some(())
    }

    /// The latest values of each unknown that has any, oldest first.
    pub fn solved(&self) -> Vec<(Ref, &Symbol, &[Form])> {
        let mut solved: Vec<(Ref, &Symbol, &[Form])> = Vec::new();
        for (at, claim) in self.claims.iter().enumerate() {
            if let Claim::Values(symbol, values) = claim {
                solved.retain(|(_, earlier, _)| *earlier != symbol);
                solved.push((at, symbol, values));
            }
        }
        solved
    }

    /// `form` with every single value put in.
    pub fn reduce(&self, form: &Form) -> Option<Form> {
        let mut single = self.solved().into_iter().filter(|(_, _, values)| values.len() == 1);
        single.try_fold(form.clone(), |form, (_, symbol, values)| {
            self.facts.substitute_one(&form, symbol, &values[0]).ok()
        })
    }

    /// Extends `known` by every choice among the values solved for. A choice that is not defined is no solution.
    pub fn back_substitute(&self, known: Point, given: &Facts) -> Option<Vec<Point>> {
        let mut points = vec![known];
        let mut pending = self.solved();
        while !pending.is_empty() {
            let ready = |(_, _, values): &(Ref, &Symbol, &[Form])| {
                values.iter().all(|v| v.is_constant() || pending.iter().all(|(_, s, _)| !v.mentions(s)))
            };
            let (_, symbol, values) = pending.remove(pending.iter().rposition(ready)?);
            let mut extended = Vec::new();
            for (value, point) in values.iter().flat_map(|value| points.iter().map(move |point| (value, point))) {
                match given.substitute(value, point) {
                    Ok(value) => extended.push(point.clone().into_iter().chain([(symbol.clone(), value)]).collect()),
                    Err(Fault::Undefined) => {}
                    Err(Fault::TooLarge) => return None,
                }
            }
            points = Some(extended).filter(|points| points.len() <= MOST_POINTS)?;
        }
        Some(points)
    }
}

pub fn solve_linear(forms: &[Form], unknowns: &[Symbol]) -> Option<Linear> {
    let forms: Vec<Form> = forms.iter().map(Form::numerator).collect();
    let is_unknown = |monomial: &Monomial| monomial.as_symbol().is_some_and(|symbol| unknowns.contains(symbol));
    let others: BTreeSet<&Monomial> =
        forms.iter().flat_map(Form::terms).map(|(monomial, _)| monomial).filter(|m| !is_unknown(m)).collect();
    let mut columns: Vec<Monomial> = unknowns.iter().map(|symbol| Form::from(symbol).terms()[0].0.clone()).collect();
    for other in others.into_iter().rev() {
        columns.push(Some(other.clone()).filter(|other| !Form::from(other.clone()).mentions_any(unknowns))?);
    }
    let position: std::collections::BTreeMap<&Monomial, usize> = columns.iter().zip(0..).collect();
    let row = |form: &Form| {
        let mut row = vec![Rat::ZERO; columns.len()];
        form.terms().iter().for_each(|(monomial, c)| row[position[monomial]] = c.clone());
        row
    };
    let reduced = echelon(forms.iter().map(row).collect())?;
    let mut linear = Linear { values: Vec::new(), conditions: Vec::new() };
    for (row, &pivot) in reduced.rows.iter().zip(&reduced.pivots) {
        let form = Form::from_terms(
            columns.iter().zip(row).filter(|(_, c)| !c.is_zero()).map(|(m, c)| (m.clone(), c.clone())),
        );
        match unknowns.get(pivot) {
            Some(symbol) => linear.values.push((symbol.clone(), Form::from(symbol) - form)),
            None => linear.conditions.push(form),
        }
    }
    Some(linear)
}
