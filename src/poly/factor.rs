//! Greatest common divisors and factors, by evaluating at a large integer and reading the result's digits.
//!
//! Every divisor is confirmed by division. One can be missed, but none is invented.

use super::{Poly, modular};
use crate::number::{Rat, budget};

/// Evaluation stops before its integers grow past this length.
const MOST_BITS: u64 = 40_000;

/// A primitive common divisor: the greatest, unless the polynomials are very large.
pub fn gcd(a: &Poly, b: &Poly) -> Poly {
    integer_gcd(&a.primitive(), &b.primitive()).map_or(Poly::constant(Rat::ONE), |g| g.primitive())
}

fn integer_gcd(a: &Poly, b: &Poly) -> Option<Poly> {
    if a.is_zero() || b.is_zero() {
        return Some(a.add_scaled(b, &Rat::ONE));
    }
    let content = a.content().gcd(&b.content());
    if a.is_constant() || b.is_constant() {
        return Some(Poly::constant(content));
    }
    let (a, b) = (a.primitive(), b.primitive());
    let variable = a.variables().into_iter().chain(b.variables()).max()?;
    let degree = u64::from(a.degree_in(variable).max(b.degree_in(variable)));
    let mut base = a.height().min(b.height()) * Rat::from(2) + Rat::from(29);
    for _ in 0..6 {
        budget::check().filter(|()| base.bits() * degree < MOST_BITS)?;
        let image = integer_gcd(&a.at(variable, &base), &b.at(variable, &base))?;
        let candidate = from_digits(&image, variable, &base).primitive();
        if a.divide(&candidate).is_some() && b.divide(&candidate).is_some() {
            return Some(candidate.scale(&content));
        }
        base = (base * Rat::new(73_794, 2_011)).floor();
    }
    None
}

/// The polynomial with small coefficients that gives `image` when `variable` is `base`.
fn from_digits(image: &Poly, variable: usize, base: &Rat) -> Poly {
    let mut terms = Vec::new();
    for (monomial, coefficient) in image.terms() {
        let (mut rest, mut exponent) = (coefficient.clone(), 0);
        while !rest.is_zero() {
            let carry = (&rest / base + Rat::new(1, 2)).floor();
            terms.push((monomial.with(variable, exponent), rest - &carry * base));
            (rest, exponent) = (carry, exponent + 1);
        }
    }
    terms.into_iter().collect()
}

/// Primitive factors with their multiplicities. Their product is the primitive part of `poly`.
pub fn factor(poly: &Poly) -> Vec<(Poly, u32)> {
    let mut found: Vec<(Poly, u32)> = Vec::new();
    let mut pending = vec![poly.primitive()];
    while let Some(poly) = pending.pop() {
        let pieces = if poly.is_constant() { Vec::new() } else { split(&poly, &mut pending) };
        for piece in pieces {
            match found.iter_mut().find(|(known, _)| *known == piece) {
                Some((_, count)) => *count += 1,
                None => found.push((piece, 1)),
            }
        }
    }
    found.sort();
    found
}

/// Returns factors that need no more work, and leaves the others in `pending`.
fn split(poly: &Poly, pending: &mut Vec<Poly>) -> Vec<Poly> {
    let variables = poly.variables();
    if poly.terms()[0].0.degree() == 1 {
        return vec![poly.clone()];
    }
    let proper = |divisor: Poly| {
        let rest = poly.divide(&divisor).filter(|rest| !rest.is_constant() && !divisor.is_constant())?;
        Some([divisor, rest.primitive()])
    };
    let linear = variables.iter().find(|&&v| poly.degree_in(v) == 1);
    let mut halves = (variables.iter().filter(|&&v| poly.terms().iter().all(|(m, _)| m.get(v) > 0)))
        .find_map(|&v| proper(Poly::variable(v)));
    if halves.is_none() && variables.len() > 1 {
        let tried = linear.map_or(&variables[..], std::slice::from_ref);
        halves = tried.iter().find_map(|&v| proper(content_in(poly, v)));
    }
    if halves.is_none() && linear.is_none() {
        halves = proper(gcd(poly, &poly.derivative(variables[0])));
        if let (None, &[variable]) = (&halves, &variables[..])
            && let Some(factors) = modular::factor(&poly.dense(variable))
        {
            return factors.iter().map(|f| Poly::univariate(variable, f)).collect();
        }
        halves = halves.or_else(|| lifted_divisors(poly, &variables).into_iter().find_map(proper));
    }
    match halves {
        Some(halves) => {
            pending.extend(halves);
            Vec::new()
        }
        None => vec![poly.clone()],
    }
}

/// The gcd of the coefficients of the powers of `variable`.
fn content_in(poly: &Poly, variable: usize) -> Poly {
    let mut parts: Vec<Poly> = (0..=poly.degree_in(variable)).map(|k| poly.part(variable, k)).collect();
    parts.sort_by_key(|part| part.terms().len());
    parts.iter().fold(Poly::ZERO, |content, part| gcd(&content, part))
}

/// Divisors suggested by the factors that appear once the last variable is a large integer.
fn lifted_divisors(poly: &Poly, variables: &[usize]) -> Vec<Poly> {
    let variable = variables[variables.len() - 1];
    let base = poly.height().pow(2) * Rat::from(64) + Rat::from(1009);
    if !(2..6).contains(&variables.len()) || base.bits() * u64::from(poly.degree_in(variable)) > MOST_BITS / 20 {
        return Vec::new();
    }
    let image = poly.at(variable, &base);
    let factors = factor(&image);
    let lift = |(piece, _): &(Poly, u32)| {
        let scaled = piece.scale(&(&image.terms()[0].1 / &piece.terms()[0].1));
        gcd(poly, &from_digits(&scaled, variable, &base))
    };
    if factors.len() < 2 { Vec::new() } else { factors.iter().map(lift).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{Rng, SeedableRng};

    #[test]
    fn products_of_random_polynomials_come_apart() {
        let mut rng = rand_pcg::Pcg64::seed_from_u64(2);
        for round in 0..150 {
            let mut random = || -> Poly {
                let mut term =
                    || ((0..=round % 3).map(|_| rng.random_range(0..3)).collect(), rng.random_range(-9..10).into());
                (0..4).map(|_| term()).collect()
            };
            let pieces = [random(), random(), random()];
            let product = pieces.iter().fold(Poly::constant(Rat::ONE), |p, piece| p.mul(piece));
            if product.is_zero() {
                continue;
            }
            let factors = factor(&product);
            let repeated = factors.iter().flat_map(|(f, k)| std::iter::repeat_n(f, *k as usize));
            assert!(repeated.clone().count() >= pieces.iter().filter(|p| !p.is_constant()).count(), "{pieces:?}");
            assert_eq!(repeated.fold(Poly::constant(Rat::ONE), |p, f| p.mul(f)), product.primitive());
        }
    }
}
