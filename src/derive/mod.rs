//! Builds derivations. Nothing here is trusted: the result goes through the verifier.

pub mod aside;
mod cases;
mod conclude;
mod direct;
mod dual;
mod moves;
mod plan;
mod reformulate;
mod sensitivity;
pub mod svm;
mod work;

use crate::model::{Answer, Derivation, Missing, Outcome, Program, Route, Search};
use crate::number::budget;
use crate::verify::{Verified, second_order, verify};

/// The work allowed for finding the answers: a few seconds' worth.
const BUDGET: u64 = 150_000_000;
/// A large quadratic programme may take this much more for each entry of its matrices.
const BUDGET_PER_ENTRY: u64 = 40_000;

/// A part of a worked solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    /// The Lagrangian and the KKT conditions
    Setup,
    /// The cases, the proof and the answer
    Solution,
    /// The dual function and the dual problem
    Dual,
    /// Shadow prices and the envelope theorem
    Sensitivity,
    /// The bordered Hessian at each candidate
    SecondOrder,
}

impl Part {
    /// Whether these parts stop at the KKT conditions.
    pub(crate) fn only_set_up(parts: &[Part]) -> bool {
        !parts.is_empty() && parts.iter().all(|part| *part == Part::Setup)
    }
}

/// Derives and verifies `parts`. With none, it chooses what a handout on this problem would hold.
pub fn derive(program: Program, parts: &[Part]) -> Verified {
    let missing = if Part::only_set_up(parts) {
        Missing::NotAsked
    } else {
        let entries = program.variables().len() * (program.variables().len() + program.constraints.len());
        let allowance = BUDGET + if program.is_quadratic() { BUDGET_PER_ENTRY * entries as u64 } else { 0 };
        let proposal = propose(program.clone(), parts, allowance);
        match budget::limited(4 * allowance, || verify(proposal)) {
            Ok(verified) => return verified,
            Err(rejection) => {
                debug_assert!(false, "the verifier rejected {}", rejection.0);
                Missing::Verification
            }
        }
    };
    let open = |&goal: &_| Answer { goal, when: Vec::new(), outcome: Outcome::Unproved { best: None, missing } };
    let answers = program.goals().iter().map(open).collect();
    verify(Derivation::new(program, Route::Direct(Search::default()), answers))
        .expect("a derivation that claims nothing is sound")
}

pub fn propose(program: Program, parts: &[Part], allowance: u64) -> Derivation {
    let mut derivation = budget::limited(allowance, || reformulate::derive(program));
    if matches!(derivation.route, Route::Signs(_)) {
        return derivation;
    }
    let wanted = |part| (parts.is_empty() || parts.contains(&part)).then_some(parts.contains(&part));
    budget::limited(allowance / 4, || {
        derivation.dual = wanted(Part::Dual).and_then(|insist| dual::derive(&derivation, insist));
        derivation.sensitivity =
            wanted(Part::Sensitivity).map(|insist| sensitivity::derive(&derivation, insist)).unwrap_or_default();
        if wanted(Part::SecondOrder).is_some_and(|insist| insist || !derivation.is_decided()) {
            let (inner, search) = derivation.innermost();
            let mut tests: Vec<_> = search
                .kept()
                .into_iter()
                .take(24)
                .filter_map(|(point, ..)| second_order::classify(&inner.program, point))
                .collect();
            tests.dedup();
            derivation.second_order = tests;
        }
    });
    derivation
}
