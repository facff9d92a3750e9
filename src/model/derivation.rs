//! A whole derivation: the route to the answers, the dual, and the sensitivity.

use super::{Answer, Program, Search};
use crate::normal::{Condition, Form, Point};
use crate::syntax::Symbol;

#[derive(Clone)]
pub struct Derivation {
    pub program: Program,
    pub route: Route,
    pub answers: Vec<Answer>,
    pub dual: Option<Dual>,
    pub sensitivity: Sensitivity,
    pub second_order: Vec<SecondOrder>,
}

#[derive(Clone)]
pub enum Route {
    Direct(Search),
    /// An easier problem with the same optimisers was solved.
    Via(Reformulation, Box<Derivation>),
    /// The problem was solved afresh for each sign of a parameter.
    Signs(Vec<(Condition, Derivation)>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reformulation {
    /// These variables are taken to be positive, since where one is zero no point is feasible or good enough.
    Positive(Vec<Symbol>),
    /// The objective is a root or a power, and its base is optimised.
    Base,
    /// The logarithm of the objective is optimised.
    Logarithm,
    /// Strict inequalities are allowed to hold with equality.
    Closure,
    /// An inequality g ≤ 0 whose g is never negative becomes the equation that makes g vanish.
    Forced,
}

impl Derivation {
    pub fn new(program: Program, route: Route, answers: Vec<Answer>) -> Derivation {
        Derivation {
            program,
            route,
            answers,
            dual: None,
            sensitivity: Sensitivity::default(),
            second_order: Vec::new(),
        }
    }

    /// The derivation at the end of any reformulations, in the first regime, and its search.
    pub fn innermost(&self) -> (&Derivation, &Search) {
        match &self.route {
            Route::Direct(search) => (self, search),
            Route::Via(_, inner) => inner.innermost(),
            Route::Signs(parts) => parts[0].1.innermost(),
        }
    }

    pub fn is_decided(&self) -> bool {
        self.answers.iter().all(|answer| answer.outcome.is_decided())
    }
}

#[derive(Clone)]
pub struct Dual {
    /// Absent when it is too long to write, or has no closed form.
    pub function: Option<DualFunction>,
    pub optimum: DualOptimum,
    /// A feasible point at which every nonlinear inequality is strict.
    pub slater: Option<Point>,
}

/// The best value of the Lagrangian over the variables, found one variable at a time.
#[derive(Clone, Debug, PartialEq)]
pub struct DualFunction {
    pub stages: Vec<Stage>,
    /// Valid where every stage's condition holds.
    pub value: Form,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    pub variable: Symbol,
    pub shape: Shape,
    /// The terms of the Lagrangian that hold the variable.
    pub terms: Form,
    /// Where they are best, if that is one place.
    pub best: Option<Form>,
    /// What the multipliers must satisfy. Strictly outside it the dual function is infinite.
    pub condition: Option<Condition>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// Linear in a free variable, whose coefficient must vanish.
    Linear,
    /// Linear in a positive variable.
    HalfLine,
    Quadratic,
    /// Strictly convex with a logarithm, an exponential or a power.
    Curved,
}

#[derive(Clone)]
pub enum DualOptimum {
    /// The optimal point's multipliers attain the primal value.
    Multipliers,
    /// The primal value is the limit along this curve of multipliers.
    Limit(Point),
    /// The dual problem was solved in its own right.
    Solved(Box<Derivation>),
    /// The problem has the same dual as this convex one, in which each square is a variable that may exceed it.
    Relaxed(Box<Derivation>),
    /// For all multipliers the Lagrangian never passes `value`, and tends to it along `curve`.
    Constant { value: Form, curve: Point },
    /// For all multipliers the Lagrangian is unbounded along this curve.
    Infinite(Point),
}

#[derive(Clone, Default)]
pub struct Sensitivity {
    /// Whether the multipliers are read as prices at all.
    pub priced: bool,
    pub ranges: Vec<Range>,
    pub nudge: Option<Nudge>,
    /// The parameters for which the envelope theorem is confirmed in every regime.
    pub envelope: Vec<Symbol>,
}

/// The optimum as a function of one constraint's level, while the same constraints stay tight.
#[derive(Clone, Debug)]
pub struct Range {
    pub constraint: usize,
    pub point: Point,
    pub value: Form,
    pub when: Vec<Condition>,
}

/// The problem solved again with one level raised by `step`.
#[derive(Clone)]
pub struct Nudge {
    pub constraint: usize,
    pub step: Form,
    pub moved: Box<Derivation>,
}

/// The local nature of a KKT point, from the Hessian of the Lagrangian along the tight constraints.
#[derive(Clone, Debug, PartialEq)]
pub struct SecondOrder {
    pub point: Point,
    /// The trailing leading principal minors of the bordered Hessian.
    pub minors: Vec<Form>,
    pub nature: Nature,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Nature {
    Minimum,
    Maximum,
    Neither,
    Inconclusive,
}
