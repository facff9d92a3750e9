//! Exact numbers, certified enclosures and the work budget.

pub mod budget;
mod interval;
mod random;
mod rational;
mod subsets;

pub use interval::Interval;
pub use random::{Random, fingerprint};
pub use rational::Rat;
pub use subsets::subsets;
