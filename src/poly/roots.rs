//! Real roots of an irreducible polynomial, isolated by Descartes' rule of signs and refined by chords and bisection.

use std::cmp::Ordering;
use std::sync::Mutex;

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use crate::number::{Interval, Rat, budget};

/// One real root of a primitive polynomial with no rational or repeated root.
#[derive(Debug)]
pub struct RealRoot {
    /// Constant term first.
    pub polynomial: Vec<Rat>,
    /// The number of real roots below this one.
    pub index: usize,
    /// `(a, b, k)`: the only root between a/2ᵏ and b/2ᵏ.
    bracket: Mutex<(BigInt, BigInt, u32)>,
}

impl RealRoot {
    /// Every real root, in increasing order.
    pub fn all(polynomial: &[Rat]) -> Option<Vec<RealRoot>> {
        let integers: Vec<BigInt> = polynomial.iter().map(Rat::numerator).collect();
        let lead = integers.last()?.bits() as i64;
        let growth = |(k, c): (i64, &BigInt)| (c.bits() as i64 - lead + 1).max(0) / k + 2;
        let reach = (1..).zip(integers.iter().rev().skip(1)).map(growth).max()? as usize;
        let mut brackets = Vec::new();
        for side in [-1i32, 1] {
            // The roots on this side of zero, scaled into (0, 1).
            let scaled = integers.iter().enumerate().map(|(k, c)| (c << (reach * k)) * side.pow(k as u32)).collect();
            let mut pending: Vec<(Vec<BigInt>, BigInt, u32)> = vec![(scaled, BigInt::zero(), 0)];
            let first = brackets.len();
            while let Some((poly, start, depth)) = pending.pop() {
                budget::check().filter(|()| !poly[0].is_zero())?;
                match sign_changes(&shifted(poly.iter().rev().cloned().collect())) {
                    0 => {}
                    1 if side > 0 => brackets.push((&start << reach, (start + 1) << reach, depth)),
                    1 => brackets.insert(first, (-(&start + BigInt::one()) << reach, -start << reach, depth)),
                    _ => {
                        let left: Vec<BigInt> =
                            poly.iter().enumerate().map(|(k, c)| c << (poly.len() - 1 - k)).collect();
                        pending.push((shifted(left.clone()), &start * 2 + 1, depth + 1));
                        pending.push((left, start * 2, depth + 1));
                    }
                }
            }
        }
        let root = |(index, bracket)| RealRoot { polynomial: polynomial.to_vec(), index, bracket: Mutex::new(bracket) };
        Some(brackets.into_iter().enumerate().map(root).collect())
    }

    pub fn degree(&self) -> usize {
        self.polynomial.len() - 1
    }

    pub fn enclose(&self, bits: u32) -> Option<Interval> {
        let mut bracket = self.bracket.lock().ok()?;
        let (low, high, depth) = &mut *bracket;
        let integers: Vec<BigInt> = self.polynomial.iter().rev().map(Rat::numerator).collect();
        // The value at x/2ᵈᵉᵖᵗʰ, scaled to an integer.
        let at = |x: &BigInt, depth: u32| {
            budget::spend(integers.len() * (8 + (depth as usize / 64).pow(2) * integers.len() / 16));
            (0..).zip(&integers).fold(BigInt::zero(), |value, (k, c)| value * x + (c << (depth * k)))
        };
        let mut gain = 2;
        while let Some(wanted @ 1..) = ((&*high - &*low).bits() + u64::from(bits)).checked_sub(u64::from(*depth)) {
            budget::check()?;
            // Of 2ᵍᵃⁱⁿ equal parts, try the one in which the chord crosses zero. If it misses the root, bisect.
            gain = wanted.min(u64::from(gain)) as u32;
            let (left, right, width) = (at(low, *depth), at(high, *depth), &*high - &*low);
            let start = (&*low << gain) + (&left << gain) / (&left - &right) * &width;
            let is_past = |x: &BigInt, depth| at(x, depth).sign() == right.sign();
            if !is_past(&start, *depth + gain) && is_past(&(&start + &width), *depth + gain) {
                (*high, *low, *depth, gain) = (&start + width, start, *depth + gain, 2 * gain);
            } else {
                let middle = &*low + &*high;
                (*depth, gain) = (*depth + 1, gain.div_ceil(2));
                (*low, *high) = if is_past(&middle, *depth) { (&*low * 2, middle) } else { (middle, &*high * 2) };
            }
        }
        let unit = Rat::from(BigInt::one() << *depth);
        Some(Interval::between(&(Rat::from(low.clone()) / &unit), &(Rat::from(high.clone()) / &unit), bits))
    }
}

/// p(x + 1).
fn shifted(mut poly: Vec<BigInt>) -> Vec<BigInt> {
    budget::spend(poly.len() * poly.len() * (1 + poly[0].bits() as usize / 1024));
    for start in 0..poly.len() {
        for k in (start..poly.len() - 1).rev() {
            poly[k] = &poly[k] + &poly[k + 1];
        }
    }
    poly
}

fn sign_changes(poly: &[BigInt]) -> usize {
    let signs: Vec<bool> = poly.iter().filter(|c| !c.is_zero()).map(BigInt::is_positive).collect();
    signs.windows(2).filter(|pair| pair[0] != pair[1]).count()
}

impl Ord for RealRoot {
    fn cmp(&self, other: &RealRoot) -> Ordering {
        if std::ptr::eq(self, other) {
            Ordering::Equal
        } else {
            (self.index, &self.polynomial).cmp(&(other.index, &other.polynomial))
        }
    }
}

impl PartialOrd for RealRoot {
    fn partial_cmp(&self, other: &RealRoot) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for RealRoot {
    fn eq(&self, other: &RealRoot) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for RealRoot {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_roots_of_a_cosine_polynomial_in_order() {
        // 2cos(2πk/11) for k = 5, 4, 3, 2, 1.
        let roots = RealRoot::all(&[1, 3, -3, -4, 1, 1].map(Rat::from)).unwrap();
        assert_eq!(roots.len(), 5);
        for (root, k) in roots.iter().zip([5.0, 4.0, 3.0, 2.0, 1.0]) {
            let value = root.enclose(64).unwrap().ends().0.to_f64();
            assert!((value - 2.0 * (std::f64::consts::TAU * k / 11.0).cos()).abs() < 1e-12);
        }
        assert!(RealRoot::all(&[1, 1, 0, 0, 1].map(Rat::from)).unwrap().is_empty());
    }
}
