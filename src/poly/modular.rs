//! Zassenhaus's method: factor modulo a prime, lift to a power of it, and try products of the pieces.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::Poly;
use crate::number::{Rat, budget};

/// Coefficients modulo the prime, constant term first, without trailing zeros.
type Residues = Vec<u64>;

struct Field(u64);

/// The irreducible factors of a primitive squarefree polynomial, constant term first.
pub fn factor(coefficients: &[Rat]) -> Option<Vec<Vec<Rat>>> {
    let poly: Vec<BigInt> = coefficients.iter().map(Rat::numerator).collect();
    if let [c, b, a] = &poly[..] {
        let discriminant: BigInt = b * b - a * c * 4;
        let root = Some(discriminant.magnitude().sqrt().into()).filter(|root: &BigInt| root * root == discriminant);
        let linear = |constant: BigInt| Poly::univariate(0, &[constant.into(), (a * 2u8).into()]).primitive().dense(0);
        return Some(root.map_or(vec![coefficients.to_vec()], |root| vec![linear(b - &root), linear(b + root)]));
    }
    let mut fields = (1009..2000u64).filter(|p| (2..45).all(|d| p % d != 0)).map(Field);
    let field = fields.find(|field| field.keeps_squarefree(&poly))?;
    let pieces = field.factor(field.monic(&field.residues(&poly)))?;
    if pieces.len() == 1 {
        return Some(vec![coefficients.to_vec()]);
    }
    let (mut lifted, modulus) = field.lift(&poly, &pieces)?;
    let (mut rest, mut found, mut size) = (Poly::univariate(0, coefficients), Vec::new(), 1);
    'sizes: while 2 * size <= lifted.len() {
        let mut chosen: Vec<usize> = (0..size).collect();
        loop {
            budget::check()?;
            let product = product(rest.terms()[0].1.numerator(), chosen.iter().map(|&i| &lifted[i]));
            let centred: Vec<Rat> = product
                .iter()
                .map(|c| ((c + (&modulus >> 1u8)).mod_floor(&modulus) - (&modulus >> 1u8)).into())
                .collect();
            let candidate = Poly::univariate(0, &centred).primitive();
            let divides = |a: &Rat, b: &Rat| b.is_zero() || (!a.is_zero() && (b / a).is_integer());
            let plausible = [0, 1, -1]
                .map(Rat::from)
                .iter()
                .all(|x| divides(&candidate.at(0, x).content(), &rest.at(0, x).content()));
            if let Some(quotient) = plausible.then(|| rest.divide(&candidate)).flatten() {
                found.push(candidate.dense(0));
                rest = quotient;
                chosen.iter().rev().for_each(|&i| drop(lifted.remove(i)));
                continue 'sizes;
            }
            let Some(movable) = (0..size).rfind(|&k| chosen[k] < lifted.len() - size + k) else { break };
            let first = chosen[movable] + 1;
            chosen.splice(movable.., first..first + size - movable);
        }
        size += 1;
    }
    found.push(rest.dense(0));
    Some(found)
}

fn product<'a>(lead: BigInt, factors: impl Iterator<Item = &'a Vec<BigInt>>) -> Vec<BigInt> {
    factors.fold(vec![lead], |left, right| {
        budget::spend(4 * left.len() * right.len());
        let mut product = vec![BigInt::ZERO; left.len() + right.len() - 1];
        for (i, a) in left.iter().enumerate() {
            right.iter().enumerate().for_each(|(j, b)| product[i + j] += a * b);
        }
        product
    })
}

fn trimmed(mut poly: Residues) -> Residues {
    while poly.last() == Some(&0) {
        poly.pop();
    }
    poly
}

impl Field {
    fn residues(&self, poly: &[BigInt]) -> Residues {
        trimmed(poly.iter().filter_map(|c| c.mod_floor(&self.0.into()).to_u64()).collect())
    }

    fn inverse(&self, a: u64) -> u64 {
        (a as i64).extended_gcd(&(self.0 as i64)).x.rem_euclid(self.0 as i64) as u64
    }

    fn monic(&self, poly: &[u64]) -> Residues {
        self.mul(poly, &[self.inverse(poly[poly.len() - 1])])
    }

    fn keeps_squarefree(&self, poly: &[BigInt]) -> bool {
        let image = self.residues(poly);
        let derivative = trimmed((0..).zip(&image).skip(1).map(|(k, c)| k * c % self.0).collect());
        image.len() == poly.len() && self.gcd(image, derivative).len() == 1
    }

    fn mul(&self, a: &[u64], b: &[u64]) -> Residues {
        budget::spend(2 + a.len() * b.len() / 8);
        let mut product = vec![0; a.len() + b.len()];
        for (i, x) in a.iter().enumerate() {
            b.iter().enumerate().for_each(|(j, y)| product[i + j] += x * y);
        }
        trimmed(product.iter().map(|c| c % self.0).collect())
    }

    /// Quotient and remainder by a monic divisor.
    fn divide(&self, mut rest: Residues, divisor: &[u64]) -> (Residues, Residues) {
        let mut quotient = vec![0; (rest.len() + 1).saturating_sub(divisor.len())];
        for k in (0..quotient.len()).rev() {
            quotient[k] = rest[k + divisor.len() - 1] % self.0;
            divisor.iter().enumerate().for_each(|(j, d)| rest[k + j] += (self.0 - quotient[k]) * d);
        }
        (quotient, trimmed(rest.iter().map(|c| c % self.0).collect()))
    }

    fn gcd(&self, a: Residues, b: Residues) -> Residues {
        if b.is_empty() {
            return self.monic(&a);
        }
        let rest = self.divide(a, &self.monic(&b)).1;
        self.gcd(b, rest)
    }

    fn power(&self, base: &[u64], exponent: &BigUint, modulus: &[u64]) -> Residues {
        (0..exponent.bits()).rev().fold(vec![1], |power, bit| {
            let square = self.divide(self.mul(&power, &power), modulus).1;
            if exponent.bit(bit) { self.divide(self.mul(&square, base), modulus).1 } else { square }
        })
    }

    /// `poly − x^k`.
    fn minus_power(&self, mut poly: Residues, k: usize) -> Residues {
        poly.resize(poly.len().max(k + 1), 0);
        poly[k] = (poly[k] + self.0 - 1) % self.0;
        trimmed(poly)
    }

    /// The irreducible factors of a monic squarefree polynomial, found degree by degree.
    fn factor(&self, mut rest: Residues) -> Option<Vec<Residues>> {
        let (mut found, mut frobenius, mut degree) = (Vec::new(), vec![0, 1], 1);
        while rest.len() > 2 * degree {
            budget::check()?;
            frobenius = self.power(&frobenius, &self.0.into(), &rest);
            let block = self.gcd(rest.clone(), self.minus_power(frobenius.clone(), 1));
            rest = self.divide(rest, &block).0;
            self.split_block(block, degree, 0, &mut found)?;
            degree += 1;
        }
        found.extend((rest.len() > 1).then_some(rest));
        Some(found)
    }

    /// Cantor and Zassenhaus's split of a product of factors that all have one degree.
    fn split_block(&self, block: Residues, degree: usize, shift: u64, found: &mut Vec<Residues>) -> Option<()> {
        if block.len() <= degree + 1 {
            found.extend((block.len() > 1).then_some(block));
            return Some(());
        }
        budget::check().filter(|()| shift < 200)?;
        let half_order = BigUint::from(self.0).pow(degree as u32) >> 1;
        let squares = self.gcd(block.clone(), self.minus_power(self.power(&[shift, 1], &half_order, &block), 0));
        self.split_block(self.divide(block, &squares).0, degree, shift + 1, found)?;
        self.split_block(squares, degree, shift + 1, found)
    }

    /// Hensel's lifting of the monic `pieces`, to a modulus beyond Mignotte's bound on any factor.
    fn lift(&self, poly: &[BigInt], pieces: &[Residues]) -> Option<(Vec<Vec<BigInt>>, BigInt)> {
        let (image, lead) = (self.residues(poly), poly.last()?);
        let cofactor_inverse = |piece: &Residues| {
            let order = BigUint::from(self.0).pow(piece.len() as u32 - 1);
            self.power(&self.divide(image.clone(), piece).0, &(order - 2u8), piece)
        };
        let inverses: Vec<Residues> = pieces.iter().map(cofactor_inverse).collect();
        let bound = poly.iter().map(BigInt::bits).max()? + lead.bits() + poly.len() as u64 + 8;
        let mut lifted: Vec<Vec<BigInt>> = pieces.iter().map(|p| p.iter().map(|&c| c.into()).collect()).collect();
        let mut modulus = BigInt::from(self.0);
        while modulus.bits() <= bound {
            budget::check()?;
            let reached = product(lead.clone(), lifted.iter());
            let error: Vec<BigInt> = poly.iter().zip(reached).map(|(a, b)| (a - b) / &modulus).collect();
            let error = self.residues(&error);
            for ((factor, piece), inverse) in lifted.iter_mut().zip(pieces).zip(&inverses) {
                let correction = self.divide(self.mul(&error, inverse), piece).1;
                factor.iter_mut().zip(correction).for_each(|(c, step)| *c += &modulus * step);
            }
            modulus *= self.0;
        }
        Some((lifted, modulus))
    }
}
