//! Reduces tensors by equations that are known to hold. What reduces to zero is proved; the rest is not refuted.

use super::algebra::{Frame, Matrix, Tensor, family, monomials};
use super::{Declared, General};
use crate::normal::Form;
use crate::syntax::Relation;

/// How many times one equation may be subtracted from one tensor.
const MOST_STEPS: usize = 16;

#[derive(Clone, Default)]
pub struct Rules {
    /// The unknowns that were solved for. No value mentions an earlier one.
    values: Vec<(Declared, Tensor)>,
    /// The other equations, each as a tensor that vanishes.
    zeros: Vec<Tensor>,
}

/// The value of `unknown`, if it occurs only as k·Mv with k non-zero and M definite or absent.
fn solved(general: &General, equation: &Tensor, unknown: &Declared) -> Option<Tensor> {
    let rest = equation.substitute(unknown, &Tensor::default())?;
    let own = equation.minus(&rest);
    let matrices = own.0.keys().next()?.vector.as_ref().map_or(Vec::new(), |chain| chain.0.clone());
    let k = own
        .ratio(&Tensor::named(unknown, 'i').after(&matrices))
        .filter(|k| general.facts().sign(k).is(Relation::Ne))?;
    let is_whole = rest.free_indices().iter().all(|index| unknown.indexed && *index == 'i');
    (is_whole && matrices.iter().all(|matrix| matrix.symmetric)).then_some(())?;
    let inverses = Vec::from_iter(matrices.into_iter().rev().map(|m| Matrix { inverse: !m.inverse, ..m }));
    Some(rest.after(&inverses).scale(&-k.recip()?))
}

/// Subtracts a multiple of `zero` that cancels a term like its first, if there is one.
fn step(tensor: &Tensor, zero: &Tensor) -> Option<Tensor> {
    let (frame, scalar): (&Frame, &Form) = zero.0.last_key_value()?;
    let leading = monomials(scalar).into_iter().next()?;
    let is_factor = |factor: &Form| {
        !factor.any_symbol(&mut |symbol| family(symbol).is_some())
            && factor.powers().all(|(_, exponent)| exponent.integer().is_some_and(|k| k > 0))
    };
    let factor = monomials(tensor.0.get(frame)?).iter().filter_map(|term| term.divide(&leading)).find(is_factor)?;
    Some(tensor.minus(&zero.scale(&factor)))
}

impl Rules {
    /// Adds `equation = 0`, for every i. It is solved for the first of the `unknowns` that allows it.
    pub fn with(mut self, general: &General, equation: &Tensor, unknowns: &[Declared]) -> Rules {
        let Some(equation) = self.reduce(equation).filter(|equation| !equation.is_zero()) else { return self };
        match unknowns.iter().find_map(|unknown| Some((unknown.clone(), solved(general, &equation, unknown)?))) {
            Some(value) => {
                self.zeros.iter_mut().for_each(|zero| {
                    *zero = zero.substitute(&value.0, &value.1).unwrap_or_default();
                });
                self.values.push(value);
            }
            None => self.zeros.push(equation),
        }
        self
    }

    /// `None` if it grows too large.
    pub fn reduce(&self, tensor: &Tensor) -> Option<Tensor> {
        let mut values = self.values.iter();
        let tensor = values.try_fold(tensor.clone(), |tensor, (unknown, value)| tensor.substitute(unknown, value))?;
        self.zeros.iter().try_fold(tensor, |tensor, zero| {
            let start = tensor.using(zero)?;
            std::iter::successors(Some(start), |tensor| step(tensor, zero)).take(MOST_STEPS).last()
        })
    }

    pub fn proves_zero(&self, tensor: &Tensor) -> bool {
        self.reduce(tensor)
            .is_some_and(|rest| rest.is_zero() || self.zeros.iter().any(|zero| rest.ratio(zero).is_some()))
    }
}
