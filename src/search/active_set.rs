//! The primal active-set method for LPs and convex QPs, with a phase one and Bland's rule against cycling.
//!
//! The Hessian may be singular, and need be semidefinite only along the equalities.

use super::scalar::Scalar;
use crate::number::{Rat, budget};
use crate::poly::matrix::Echelon;

/// From this many variables on, floats guess the active set first.
const GUESS_FROM: usize = 12;

/// Minimise ½xᵀQx + cᵀx.
pub struct Qp<T> {
    pub hessian: Vec<Vec<T>>,
    pub linear: Vec<T>,
    pub rows: Vec<Row<T>>,
}

/// `normal · x ≤ level`, or `=`.
pub struct Row<T> {
    pub normal: Vec<T>,
    pub level: T,
    pub equality: bool,
}

pub enum Ending<T> {
    /// `working` holds tight rows with independent normals; the other multipliers are zero.
    Optimal {
        x: Vec<T>,
        multipliers: Vec<T>,
        working: Vec<usize>,
        walk: Vec<Vec<T>>,
    },
    Unbounded {
        x: Vec<T>,
        direction: Vec<T>,
    },
    /// Weights that combine the rows into 0 ≤ a negative number.
    Infeasible(Vec<T>),
}

enum Step<T> {
    /// To the best point with the working rows tight, where they have these multipliers.
    Newton(Vec<T>, Vec<T>),
    /// Downhill without curvature.
    Ray(Vec<T>),
}

impl Qp<Rat> {
    pub fn solve_exactly(&self) -> Option<Ending<Rat>> {
        (self.linear.len() >= GUESS_FROM).then(|| self.solve_from_guess()).flatten().or_else(|| self.solve())
    }

    fn solve_from_guess(&self) -> Option<Ending<Rat>> {
        let floats = |numbers: &Vec<Rat>| numbers.iter().map(Rat::to_f64).collect();
        let rows = self
            .rows
            .iter()
            .map(|row| Row { normal: floats(&row.normal), level: row.level.to_f64(), equality: row.equality })
            .collect();
        let rough = Qp { hessian: self.hessian.iter().map(floats).collect(), linear: floats(&self.linear), rows };
        let Ending::Optimal { working, .. } = rough.solve()? else { return None };
        let Step::Newton(x, prices) = self.step(&vec![Rat::ZERO; self.linear.len()], &working)? else { return None };
        self.rows.iter().all(|row| matches!((row.slack(&x).sign(), row.equality), (0, _) | (1, false))).then_some(())?;
        match self.to_drop(&working, &prices, false) {
            None => Some(self.optimal(x, working, prices, Vec::new())),
            Some(_) => self.descend(x),
        }
    }
}

impl<T: Scalar> Row<T> {
    fn slack(&self, x: &[T]) -> T {
        self.level.clone() - T::dot(&self.normal, x)
    }
}

impl<T: Scalar> Qp<T> {
    pub fn solve(&self) -> Option<Ending<T>> {
        let (n, zero) = (self.linear.len(), T::integer(0));
        // Phase one: the origin is feasible when t = 1, and t is driven to zero.
        let relaxed = |row: &Row<T>| {
            let give = if row.equality {
                row.level.clone()
            } else if row.level.sign() < 0 {
                row.level.clone() - T::integer(1)
            } else {
                zero.clone()
            };
            Row { normal: [&row.normal[..], &[give]].concat(), level: row.level.clone(), equality: row.equality }
        };
        let unit = |sign| [vec![zero.clone(); n], vec![T::integer(sign)]].concat();
        let floor = Row { normal: unit(-1), level: zero.clone(), equality: false };
        let rows = [floor].into_iter().chain(self.rows.iter().map(relaxed)).collect();
        let phase_one = Qp { hessian: vec![vec![zero.clone(); n + 1]; n + 1], linear: unit(1), rows };
        let Ending::Optimal { mut x, multipliers, .. } = phase_one.descend(unit(1))? else { return None };
        if x.pop()?.sign() > 0 { Some(Ending::Infeasible(multipliers[1..].to_vec())) } else { self.descend(x) }
    }

    /// Continues from a feasible point.
    pub fn descend(&self, mut x: Vec<T>) -> Option<Ending<T>> {
        let mut tight: Vec<usize> = (0..self.rows.len()).filter(|&i| self.rows[i].slack(&x).sign() == 0).collect();
        tight.sort_by_key(|&i| !self.rows[i].equality);
        let columns = (0..x.len()).map(|j| tight.iter().map(|&i| self.rows[i].normal[j].clone()).collect()).collect();
        let mut working: Vec<usize> = T::echelon(columns)?.pivots.iter().map(|&k| tight[k]).collect();
        let (mut walk, mut stalled) = (vec![x.clone()], false);
        for _ in 0..50 * (x.len() + self.rows.len() + 1) {
            budget::check()?;
            let (direction, prices) = match self.step(&x, &working)? {
                Step::Newton(direction, prices) => (direction, Some(prices)),
                Step::Ray(direction) => (direction, None),
            };
            let (mut length, mut blocker) = (prices.as_ref().map(|_| T::integer(1)), None);
            for (i, row) in self.rows.iter().enumerate().filter(|(i, row)| !row.equality && !working.contains(i)) {
                let rate = T::dot(&row.normal, &direction);
                if rate.sign() > 0
                    && let room = row.slack(&x) / rate
                    && length.as_ref().is_none_or(|length| room < *length)
                {
                    (length, blocker) = (Some(room), Some(i));
                }
            }
            let Some(length) = length else { return Some(Ending::Unbounded { x, direction }) };
            if direction.iter().any(|d| d.sign() != 0) {
                stalled = length.sign() == 0;
                x = x.into_iter().zip(direction).map(|(x, d)| x + length.clone() * d).collect();
                walk.extend((!stalled).then(|| x.clone()));
            }
            match (blocker, prices) {
                (Some(i), _) => working.push(i),
                (None, prices) => match self.to_drop(&working, prices.as_ref()?, stalled) {
                    Some(k) => drop(working.remove(k)),
                    None => return Some(self.optimal(x, working, prices?, walk)),
                },
            }
        }
        None
    }

    /// The position of the most negative multiplier, or after a stall the first by row.
    fn to_drop(&self, working: &[usize], prices: &[T], stalled: bool) -> Option<usize> {
        let negative = (0..working.len()).filter(|&k| !self.rows[working[k]].equality && prices[k].sign() < 0);
        negative.reduce(
            |a, b| if (stalled && working[b] < working[a]) || (!stalled && prices[b] < prices[a]) { b } else { a },
        )
    }

    fn optimal(&self, x: Vec<T>, working: Vec<usize>, prices: Vec<T>, walk: Vec<Vec<T>>) -> Ending<T> {
        let mut multipliers = vec![T::integer(0); self.rows.len()];
        working.iter().zip(prices).for_each(|(&i, price)| multipliers[i] = price);
        Ending::Optimal { x, multipliers, working, walk }
    }

    /// Solves the KKT system of the working rows for their multipliers and the step from `x`.
    fn step(&self, x: &[T], working: &[usize]) -> Option<Step<T>> {
        let (n, k, zero) = (x.len(), working.len(), T::integer(0));
        let gradient: Vec<T> =
            self.hessian.iter().zip(&self.linear).map(|(row, c)| T::dot(row, x) + c.clone()).collect();
        let stationary = (0..n).map(|j| {
            let normals = working.iter().map(|&i| self.rows[i].normal[j].clone());
            normals.chain(self.hessian[j].iter().cloned()).chain([-gradient[j].clone()]).collect()
        });
        let tight = working
            .iter()
            .map(|&i| [&vec![zero.clone(); k][..], &self.rows[i].normal, &[self.rows[i].slack(x)]].concat());
        let Echelon { rows, pivots } = T::echelon(stationary.chain(tight).collect())?;
        let column = |free: usize| {
            let mut vector = vec![zero.clone(); k + n + 1];
            rows.iter().zip(&pivots).for_each(|(row, &pivot)| vector[pivot] = row[free].clone());
            vector[free] = T::integer(-1);
            (vector[k..k + n].to_vec(), vector[..k].to_vec())
        };
        if pivots.last() != Some(&(k + n)) {
            let (direction, prices) = column(k + n);
            return Some(Step::Newton(direction, prices));
        }
        (k..k + n).filter(|free| !pivots.contains(free)).map(|free| column(free).0).find_map(|direction| match T::dot(
            &gradient, &direction,
        )
        .sign()
        {
            0 => None,
            sign => Some(Step::Ray(direction.into_iter().map(|d| d * T::integer(-sign)).collect())),
        })
    }
}
