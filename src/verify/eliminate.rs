//! The complete algebraic fallback: every real solution of equations in powers, roots and absolute values.

use crate::model::Solutions;
use crate::normal::{Atom, Facts, Form, Monomial, Point, Ring};
use crate::number::Rat;
use crate::poly::{Component, Poly, components, remainder};
use crate::syntax::{Function, Symbol};

/// The polynomial system of `equations`, in a ring that also holds `others`.
struct Polynomials {
    ring: Ring,
    equations: Vec<Poly>,
}

fn polynomials(equations: &[Form], others: &[Form]) -> Option<Polynomials> {
    let mut forms: Vec<Form> = equations.iter().map(Form::cleared).chain(others.iter().cloned()).collect();
    let mut next = 0;
    while let Some(form) = forms.get(next).cloned() {
        forms.extend(form.powers().filter_map(|(atom, _)| atom.inner().cloned()));
        next += 1;
    }
    let ring = Ring::of(forms.iter().map(Form::terms));
    let equations = forms[..equations.len()].iter().map(|form| polynomial(&ring, form)).collect::<Option<_>>()?;
    Some(Polynomials { ring, equations })
}

fn polynomial(ring: &Ring, form: &Form) -> Option<Poly> {
    ring.polynomial(form.terms(), false)
        .filter(|(outside, _)| outside.is_one() && !form.has_denominator())
        .map(|(_, poly)| poly)
}

/// The value of `objective` wherever the equations hold, if dividing by them shows that it has only one.
pub fn constant_on(objective: &Form, equations: &[Form], unknowns: &[Symbol]) -> Option<Form> {
    if !objective.mentions_any(unknowns) {
        return Some(objective.clone());
    }
    let Polynomials { ring, equations } = polynomials(equations, std::slice::from_ref(objective))?;
    Some(ring.form(&remainder(&polynomial(&ring, objective)?, &equations)?))
        .filter(|value| !value.mentions_any(unknowns))
}

/// Solves for the `variables` and whatever other unknowns appear.
pub fn eliminate(
    equations: &[Form],
    facts: &Facts,
    objective: &Form,
    variables: &[Symbol],
    unknowns: &[Symbol],
) -> Option<Solutions> {
    let poles: std::collections::BTreeSet<Form> =
        equations.iter().filter_map(|form| form.cleared().divide(form)).flat_map(|by| by.factors()).collect();
    let attempt = |nonzero: Form| solve(equations, nonzero, objective, variables, unknowns);
    // Clearing denominators brings false solutions. So can a curve on which an unknown known to be non-zero vanishes.
    let first = attempt(poles.iter().cloned().product());
    let nonzero: Vec<Form> =
        unknowns.iter().map(Form::from).filter(|form| !poles.contains(form) && facts.is_nonzero(form)).collect();
    match first {
        Some(solutions) if solutions.levels.is_empty() || nonzero.is_empty() => Some(solutions),
        first => attempt(poles.into_iter().chain(nonzero).product()).or(first),
    }
}

/// The solutions at which `nonzero` does not vanish.
fn solve(
    equations: &[Form],
    nonzero: Form,
    objective: &Form,
    variables: &[Symbol],
    unknowns: &[Symbol],
) -> Option<Solutions> {
    let algebraic = !objective
        .any_power(&mut |atom, e| !matches!(atom, Atom::Symbol(s) if unknowns.contains(s)) || e.integer().is_none());
    let others: Vec<Form> =
        variables.iter().map(Form::from).chain([nonzero.clone()]).chain(algebraic.then(|| objective.clone())).collect();
    let Polynomials { ring, equations: mut system } = polynomials(equations, &others)?;
    let generators = ring.variables();
    for (v, generator) in generators.iter().enumerate() {
        system.extend(definition(&ring, v, generator, unknowns)?);
    }
    let saturated = !nonzero.is_constant();
    if saturated {
        system.push(
            polynomial(&ring, &nonzero)?
                .mul(&Poly::variable(generators.len()))
                .add_scaled(&Poly::constant(Rat::ONE), &-Rat::ONE),
        );
    }
    let level = polynomial(&ring, objective).filter(|_| algebraic);
    let mut solutions = Solutions {
        equations: equations.to_vec(),
        objective: objective.clone(),
        points: Vec::new(),
        levels: Vec::new(),
    };
    for component in components(&system, generators.len() + usize::from(saturated), level.as_ref())? {
        match component {
            Component::Level { polynomial } => solutions.levels.extend(Form::real_roots(&polynomial)?),
            Component::Points { polynomial, coordinates } => {
                for root in Form::real_roots(&polynomial)? {
                    solutions.points.extend(point(&generators, &coordinates, &root)?);
                }
            }
        }
    }
    Some(solutions)
}

/// The equation that ties the ring's variable `v` to the radical that it stands for.
fn definition(ring: &Ring, v: usize, generator: &Monomial, unknowns: &[Symbol]) -> Option<Option<Poly>> {
    let [(atom, exponent)] = generator.factors() else { return None };
    let index = exponent.number()?.recip().to_i64()?;
    let (power, value) = match atom {
        Atom::Symbol(symbol) if unknowns.contains(symbol) => return Some(None),
        Atom::Prime(_) | Atom::Group(_) => (index, Form::from(atom.clone())),
        Atom::Call(Function::Abs, inner) => (2 * index, inner * inner),
        Atom::Call(Function::Cbrt, inner) => (3 * index, inner.clone()),
        _ => return None,
    };
    let raised = Poly::term(crate::poly::Powers::default().with(v, power as u32), Rat::ONE);
    Some(Some(raised.add_scaled(&polynomial(ring, &value)?, &-Rat::ONE)))
}

/// The point at one root, unless it makes a radical negative.
fn point(generators: &[Monomial], coordinates: &[Vec<Rat>], root: &Form) -> Option<Option<Point>> {
    let mut point = Point::new();
    for (generator, coordinate) in generators.iter().zip(coordinates) {
        let ((atom, exponent), value) = (&generator.factors()[0], root.put_into(coordinate));
        let signed = exponent.integer().is_some() && !matches!(atom, Atom::Call(Function::Abs, _));
        if !signed && value.constant_sign()? < 0 {
            return Some(None);
        }
        if let Atom::Symbol(symbol) = atom {
            point.insert(symbol.clone(), Facts::default().power(&value, &exponent.form().recip()?).ok()?);
        }
    }
    Some(Some(point))
}
