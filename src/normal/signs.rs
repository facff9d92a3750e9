//! Sets of possible signs, and conditions on the sign of a form.

use std::ops::{Add, BitAnd, BitOr, Mul, Neg};

use super::Form;
use crate::syntax::Relation;

/// The signs that a value may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signs(u8);

impl Signs {
    pub const NONE: Signs = Signs(0);
    pub const NEGATIVE: Signs = Signs(1);
    pub const ZERO: Signs = Signs(2);
    pub const POSITIVE: Signs = Signs(4);
    pub const ANY: Signs = Signs(7);

    pub fn of(sign: i32) -> Signs {
        Signs(1 << (sign.signum() + 1))
    }

    /// The signs of the values that stand in `relation` to zero.
    pub fn allowed(relation: Relation) -> Signs {
        Signs(match relation {
            Relation::Lt => 1,
            Relation::Eq => 2,
            Relation::Le => 3,
            Relation::Gt => 4,
            Relation::Ne => 5,
            Relation::Ge => 6,
        })
    }

    /// Whether every value with these signs stands in `relation` to zero.
    pub fn is(self, relation: Relation) -> bool {
        self & Signs::allowed(relation) == self
    }

    /// The strongest relation to zero that holds.
    pub fn relation(self) -> Option<Relation> {
        [Relation::Eq, Relation::Gt, Relation::Lt, Relation::Ge, Relation::Le, Relation::Ne]
            .into_iter()
            .find(|r| self.is(*r))
    }

    pub fn is_decided(self) -> bool {
        self.0.count_ones() <= 1
    }

    /// The union of `result` over each pair of members.
    fn combine(self, other: Signs, result: impl Fn(i32, i32) -> Signs) -> Signs {
        let mut all = Signs::NONE;
        for (a, b) in [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 0), (0, 1), (1, -1), (1, 0), (1, 1)] {
            if self & Signs::of(a) != Signs::NONE && other & Signs::of(b) != Signs::NONE {
                all = all | result(a, b);
            }
        }
        all
    }

    /// The signs of a whole power, where it is defined.
    pub fn pow(self, exponent: i64) -> Signs {
        let base = if exponent < 0 { self & Signs::allowed(Relation::Ne) } else { self };
        if exponent % 2 == 0 { (base * base) & Signs::allowed(Relation::Ge) } else { base }
    }
}

impl BitAnd for Signs {
    type Output = Signs;
    fn bitand(self, other: Signs) -> Signs {
        Signs(self.0 & other.0)
    }
}

impl BitOr for Signs {
    type Output = Signs;
    fn bitor(self, other: Signs) -> Signs {
        Signs(self.0 | other.0)
    }
}

impl Add for Signs {
    type Output = Signs;
    fn add(self, other: Signs) -> Signs {
        self.combine(other, |a, b| if a * b < 0 { Signs::ANY } else { Signs::of(a + b) })
    }
}

impl std::iter::Sum for Signs {
    fn sum<I: Iterator<Item = Signs>>(mut terms: I) -> Signs {
        let add = |sum: Signs, term| Some(sum + term).filter(|sum| *sum != Signs::ANY);
        terms.try_fold(Signs::ZERO, add).unwrap_or(Signs::ANY)
    }
}

impl Mul for Signs {
    type Output = Signs;
    fn mul(self, other: Signs) -> Signs {
        self.combine(other, |a, b| Signs::of(a * b))
    }
}

impl Neg for Signs {
    type Output = Signs;
    fn neg(self) -> Signs {
        self * Signs::NEGATIVE
    }
}

/// `form relation 0`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Condition {
    pub form: Form,
    pub relation: Relation,
}

impl Condition {
    /// Inequalities are turned to read `≥` or `>`.
    pub fn new(form: Form, relation: Relation) -> Condition {
        match relation {
            Relation::Le | Relation::Lt => Condition { form: -form, relation: relation.reversed() },
            _ => Condition { form, relation },
        }
    }

    /// The same conditions, with those on one form joined: u ≥ 0 and u ≠ 0 become u > 0.
    pub fn joined(conditions: impl IntoIterator<Item = Condition>) -> Vec<Condition> {
        let mut joined: Vec<Condition> = Vec::new();
        for condition in conditions {
            let meet = |(k, earlier): (usize, &Condition)| {
                let turn = Signs::of(earlier.form.content().signum() * condition.form.content().signum());
                let signs = Signs::allowed(earlier.relation) & (Signs::allowed(condition.relation) * turn);
                let relation = signs
                    .relation()
                    .filter(|_| signs != Signs::NONE && earlier.form.is_multiple_of(&condition.form))?;
                Some((k, Condition::new(earlier.form.clone(), relation)))
            };
            match joined.iter().enumerate().find_map(meet) {
                Some((k, both)) => joined[k] = both,
                None => joined.push(condition),
            }
        }
        joined
    }

    pub fn negated(&self) -> Condition {
        Condition::new(self.form.clone(), self.relation.negated())
    }
}
