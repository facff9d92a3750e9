//! The trusted checker. Search proposes a derivation; only [`verify`] lets it reach a page.

pub mod answers;
pub mod cases;
pub mod compact;
pub mod convex;
pub mod dual;
pub mod eliminate;
pub mod geometric;
pub mod isolate;
pub mod points;
pub mod reformulate;
pub mod scope;
pub mod second_order;
pub mod sensitivity;
pub mod svm;
#[cfg(test)]
mod tests;

use crate::model::{Derivation, Route};

/// The part of a derivation that was not accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rejection(pub &'static str);

pub type Checked = Result<(), Rejection>;

fn require(holds: bool, what: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(Rejection(what)) }
}

/// A derivation whose every claim has been checked.
pub struct Verified(Derivation);

impl std::ops::Deref for Verified {
    type Target = Derivation;
    fn deref(&self) -> &Derivation {
        &self.0
    }
}

pub fn verify(derivation: Derivation) -> Result<Verified, Rejection> {
    check(&derivation).map(|()| Verified(derivation))
}

fn check(derivation: &Derivation) -> Checked {
    match &derivation.route {
        Route::Direct(search) => cases::check_search(&derivation.program, search)?,
        Route::Via(how, inner) => {
            let expected = reformulate::problem(&derivation.program, how);
            require(expected.as_ref() == Some(&inner.program.problem), "a reformulation")?;
            check(inner)?;
        }
        Route::Signs(parts) => {
            for (sign, part) in parts {
                require(
                    reformulate::signed(&derivation.program, sign).as_ref() == Some(&part.program.problem),
                    "a regime's problem",
                )?;
                check(part)?;
            }
            require(derivation.answers == reformulate::gathered(parts), "the answers of the regimes")?;
        }
    }
    answers::check(derivation)?;
    dual::check(derivation)?;
    sensitivity::check(derivation)?;
    let classified = |test: &crate::model::SecondOrder| {
        second_order::classify(&derivation.innermost().0.program, &test.point).as_ref() == Some(test)
    };
    require(derivation.second_order.iter().all(classified), "a second-order test")
}
