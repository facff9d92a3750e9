//! Polynomials and matrices over the rationals.

mod factor;
mod groebner;
pub mod matrix;
mod modular;
mod multivariate;
mod roots;
mod sparse;
mod zeros;

pub use factor::{factor, gcd};
pub use groebner::remainder;
pub use multivariate::{Poly, Powers};
pub use roots::RealRoot;
pub use sparse::{Dependence, Sparse};
pub use zeros::{Component, components};
