//! The data of a derivation: the problem in standard form, its systems of equations, steps and answers.

mod answer;
mod derivation;
mod notation;
mod program;
mod steps;
mod system;

pub use answer::*;
pub use derivation::*;
pub use notation::{Notation, Style};
pub use program::{Constraint, Program};
pub use steps::*;
pub use system::{Equation, Origin, System, Test, Trial};
