//! Buchberger's algorithm, with the product and chain criteria and fraction-free reduction.

use std::collections::BTreeSet;

use super::{Poly, Powers};
use crate::number::{Rat, budget};

/// A Gröbner basis in graded reverse lexicographic order.
pub struct Basis(Vec<Poly>);

fn lead(poly: &Poly) -> &Powers {
    &poly.terms()[0].0
}

impl Basis {
    pub fn of(generators: &[Poly]) -> Option<Basis> {
        let mut pending: Vec<Poly> = generators.iter().rev().map(Poly::primitive).collect();
        let (mut all, mut basis): (Vec<Poly>, Basis) = (Vec::new(), Basis(Vec::new()));
        let mut pairs: BTreeSet<(Powers, usize, usize)> = BTreeSet::new();
        let lcm = |a: &Poly, b: &Poly| lead(a).zip(lead(b), u32::max);
        loop {
            let next = if let Some(generator) = pending.pop() {
                generator
            } else if let Some((multiple, i, j)) = pairs.pop_first() {
                let raised = |p: &Poly| p.shift(&multiple.zip(lead(p), |a, b| a - b));
                let (a, b) = (&all[i], &all[j]);
                raised(a).scale(&b.terms()[0].1).add_scaled(&raised(b), &-&a.terms()[0].1)
            } else {
                return Some(basis);
            };
            let new = basis.reduce(&next)?.0.primitive();
            if new.is_zero() {
                continue;
            }
            if new.is_constant() {
                return Some(Basis(vec![new]));
            }
            budget::spend(4 * (pairs.len() + all.len()));
            pairs.retain(|(m, i, j)| !lead(&new).divides(m) || [i, j].iter().any(|&&k| lcm(&all[k], &new) == *m));
            let coprime = |i: usize| lead(&all[i]).zip(lead(&new), u32::min).degree() == 0;
            let mut fresh: Vec<_> = (0..all.len()).map(|i| (lcm(&all[i], &new), !coprime(i), i)).collect();
            fresh.sort();
            let mut kept: Vec<Powers> = Vec::new();
            for (multiple, needed, i) in fresh {
                if !kept.iter().any(|m| m.divides(&multiple)) {
                    pairs.extend(needed.then(|| (multiple.clone(), i, all.len())));
                    kept.push(multiple);
                }
            }
            basis.0.retain(|old| !lead(&new).divides(lead(old)));
            basis.0.push(new.clone());
            basis.0.sort_by_key(|p| p.terms().len());
            all.push(new);
        }
    }

    /// The remainder of `scale·poly`, and that scale.
    fn reduce(&self, poly: &Poly) -> Option<(Poly, Rat)> {
        let (mut rest, mut scale, mut done) = (poly.primitive(), poly.content(), 0);
        while let Some((monomial, coefficient)) = rest.terms().get(done) {
            budget::check()?;
            let Some(divisor) = self.0.iter().find(|g| lead(g).divides(monomial)) else {
                done += 1;
                continue;
            };
            let common = coefficient.gcd(&divisor.terms()[0].1);
            let (up, down) = (&divisor.terms()[0].1 / &common, coefficient / &common);
            rest = rest.scale(&up).add_scaled(&divisor.shift(&monomial.zip(lead(divisor), |a, b| a - b)), &-down);
            scale = scale / up;
        }
        Some((rest, scale))
    }

    pub fn normal_form(&self, poly: &Poly) -> Option<Poly> {
        self.reduce(poly).map(|(rest, scale)| rest.scale(&scale))
    }

    pub fn polynomials(&self) -> &[Poly] {
        &self.0
    }

    /// Whether the equations have no complex solution.
    pub fn is_trivial(&self) -> bool {
        self.0.iter().any(Poly::is_constant)
    }

    /// Whether some leading monomial is a power of `variable`, as it must be if that takes finitely many values.
    pub fn bounds(&self, variable: usize) -> bool {
        self.0.iter().any(|g| lead(g).degree() == lead(g).get(variable))
    }
}

/// The normal form of `poly` modulo the ideal of `divisors`.
pub fn remainder(poly: &Poly, divisors: &[Poly]) -> Option<Poly> {
    Basis::of(divisors)?.normal_form(poly)
}
