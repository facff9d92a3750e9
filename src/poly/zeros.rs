//! The real solutions of a polynomial system, split into pieces that each have one generator.

use super::groebner::Basis;
use super::{Dependence, Poly, Powers, RealRoot, factor};
use crate::number::Rat;

/// The largest number of complex solutions in one piece.
const MOST_SOLUTIONS: usize = 96;
/// The most values that a function constant on each curve of solutions is expected to take.
const MOST_LEVELS: usize = 12;

/// Part of a solution set. Polynomials in one variable list their constant term first.
pub enum Component {
    /// One point for each real root θ of `polynomial`, with every coordinate a polynomial in θ.
    Points { polynomial: Vec<Rat>, coordinates: Vec<Vec<Rat>> },
    /// Infinitely many complex solutions, on which the level function is a root of `polynomial`.
    Level { polynomial: Vec<Rat> },
}

/// Pieces that together hold every real solution of `equations` in `count` variables.
///
/// Curves of solutions are described by the values of `level`, and are undecided without it.
pub fn components(equations: &[Poly], count: usize, level: Option<&Poly>) -> Option<Vec<Component>> {
    let basis = Basis::of(equations)?;
    if basis.is_trivial() {
        return Some(Vec::new());
    }
    let finite = (0..count).all(|v| basis.bounds(v));
    let mixtures =
        (1..8).map(|k| (0..count).map(|v| (Powers::default().with(v, 1), Rat::from(k).pow(v as i32))).collect());
    let probes: Vec<Poly> = match finite {
        true => (0..count).map(Poly::variable).chain(mixtures).collect(),
        false => vec![level?.clone()],
    };
    for probe in probes {
        let most = if finite { MOST_SOLUTIONS } else { MOST_LEVELS };
        let times_probe = |power: &Poly| basis.normal_form(&power.mul(&probe));
        let (polynomial, span) = Dependence::of_powers(Poly::constant(Rat::ONE), most, times_probe)?;
        let factors = factor(&Poly::univariate(0, &polynomial));
        let express = |v| span.express(&basis.normal_form(&Poly::variable(v))?);
        let coordinates: Option<Vec<Vec<Rat>>> = if finite { (0..count).map(express).collect() } else { None };
        let irreducible = matches!(factors[..], [(_, 1)]);
        if irreducible && finite && coordinates.is_none() && has_real_root(&factors[0].0.dense(0))? {
            continue;
        }
        let mut found = Vec::new();
        for (piece, _) in &factors {
            let polynomial = piece.dense(0);
            if !has_real_root(&polynomial)? {
                continue;
            }
            if let Some(coordinates) = coordinates.clone() {
                found.push(Component::Points { polynomial, coordinates });
            } else if irreducible {
                found.push(Component::Level { polynomial });
            } else {
                let horner = |sum: Poly, c: &Rat| Some(times_probe(&sum)?.add_scaled(&Poly::constant(Rat::ONE), c));
                let condition = polynomial.iter().rev().try_fold(Poly::ZERO, horner)?;
                found.extend(components(&[basis.polynomials(), &[condition]].concat(), count, level)?);
            }
        }
        return Some(found);
    }
    None
}

fn has_real_root(irreducible: &[Rat]) -> Option<bool> {
    Some(irreducible.len().is_multiple_of(2) || !RealRoot::all(irreducible)?.is_empty())
}
