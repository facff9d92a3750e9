//! Untrusted searches for optima, certificates and counterexamples. The verifier checks whatever they find.

mod active_set;
pub mod certificate;
pub mod curves;
pub mod guess;
pub mod quadratic;
mod scalar;
pub mod support;
