//! Finds an SVM's multipliers by the active-set method on a few points at a time.

use super::active_set::{Ending, Qp, Row};
use super::scalar::Scalar;
use crate::number::{Rat, budget};

/// How many of the worst points on each side join the next subproblem.
const BATCH: usize = 3;

/// Maximise Σα − ½ΣΣ αᵢαⱼyᵢyⱼK(i, j) subject to Σαy = 0 and 0 ≤ α ≤ C.
pub struct DualSvm<'a, T> {
    pub labels: Vec<T>,
    pub penalty: Option<T>,
    /// The points, if the kernel is their inner product.
    pub points: Option<Vec<Vec<T>>>,
    pub kernel: &'a dyn Fn(usize, usize) -> T,
}

pub enum Support<T> {
    Multipliers(Vec<T>),
    /// A direction in which the dual grows for ever, so that the classes overlap.
    Ray(Vec<T>),
}

impl<T: Scalar> DualSvm<'_, T> {
    fn entry(&self, i: usize, j: usize) -> T {
        self.points.as_ref().map_or_else(|| (self.kernel)(i, j), |points| T::dot(&points[i], &points[j]))
    }

    /// Σⱼ αⱼyⱼK(j, i) for each i.
    fn scores(&self, alpha: &[T]) -> Vec<T> {
        let support: Vec<usize> = (0..alpha.len()).filter(|&j| alpha[j].sign() != 0).collect();
        let weights: Vec<T> = support.iter().map(|&j| alpha[j].clone() * self.labels[j].clone()).collect();
        let weighted =
            |entry: &dyn Fn(usize) -> T| T::dot(&weights, &support.iter().map(|&j| entry(j)).collect::<Vec<_>>());
        budget::spend(alpha.len() * self.points.as_ref().map_or(support.len(), |points| points[0].len()) / 8);
        match &self.points {
            Some(points) => {
                let w: Vec<T> = (0..points[0].len()).map(|k| weighted(&|j| points[j][k].clone())).collect();
                points.iter().map(|point| T::dot(&w, point)).collect()
            }
            None => (0..alpha.len()).map(|i| weighted(&|j| (self.kernel)(j, i))).collect(),
        }
    }

    fn is_full(&self, alpha: &T) -> bool {
        self.penalty.as_ref().is_some_and(|c| (c.clone() - alpha.clone()).sign() <= 0)
    }

    /// The dual in the multipliers of `set`, with the others held where they are.
    fn subproblem(&self, alpha: &[T], set: &[usize]) -> Qp<T> {
        let zero = T::integer(0);
        let mut held = alpha.to_vec();
        set.iter().for_each(|&i| held[i] = zero.clone());
        let (scores, y) = (self.scores(&held), |i: usize| self.labels[i].clone());
        let bound = |k: usize, sign, level: T| Row {
            normal: (0..set.len()).map(|j| T::integer(if j == k { sign } else { 0 })).collect(),
            level,
            equality: false,
        };
        let balance =
            Row { normal: set.iter().map(|&i| y(i)).collect(), level: -T::dot(&held, &self.labels), equality: true };
        let bounds = (0..set.len())
            .flat_map(|k| [Some(bound(k, -1, zero.clone())), self.penalty.clone().map(|c| bound(k, 1, c))])
            .flatten();
        Qp {
            hessian: set.iter().map(|&i| set.iter().map(|&j| y(i) * y(j) * self.entry(i, j)).collect()).collect(),
            linear: set.iter().map(|&i| y(i) * scores[i].clone() - T::integer(1)).collect(),
            rows: [balance].into_iter().chain(bounds).collect(),
        }
    }

    /// Optimises over `set`, then over the points that break the KKT conditions most, until none does.
    pub fn improve(&self, mut alpha: Vec<T>, mut set: Vec<usize>) -> Option<Support<T>> {
        for round in 0..20 * alpha.len() + 100 {
            budget::check()?;
            let qp = self.subproblem(&alpha, &set);
            match if round == 0 { qp.solve()? } else { qp.descend(set.iter().map(|&i| alpha[i].clone()).collect())? } {
                Ending::Optimal { x, .. } => set.iter().zip(x).for_each(|(&i, value)| alpha[i] = value),
                Ending::Unbounded { direction, .. } => {
                    let mut ray = vec![T::integer(0); alpha.len()];
                    set.iter().zip(direction).for_each(|(&i, value)| ray[i] = value);
                    return Some(Support::Ray(ray));
                }
                Ending::Infeasible(_) => return None,
            }
            // Point i would lie on its margin if b were this offset.
            let offsets: Vec<T> =
                self.scores(&alpha).into_iter().zip(&self.labels).map(|(score, y)| y.clone() - score).collect();
            let can_move = |i: usize, up: bool| {
                if (self.labels[i].sign() > 0) == up { !self.is_full(&alpha[i]) } else { alpha[i].sign() > 0 }
            };
            let floors =
                first_few((0..alpha.len()).rev().filter(|&i| can_move(i, true)), |i, j| offsets[i] > offsets[j]);
            let ceilings = first_few((0..alpha.len()).filter(|&i| can_move(i, false)), |i, j| offsets[i] < offsets[j]);
            if ((offsets[*floors.first()?].clone() - offsets[*ceilings.first()?].clone()) / T::integer(10)).sign() <= 0
            {
                return Some(Support::Multipliers(alpha));
            }
            set = (0..alpha.len())
                .filter(|&i| {
                    (alpha[i].sign() > 0 && !self.is_full(&alpha[i])) || floors.contains(&i) || ceilings.contains(&i)
                })
                .collect();
        }
        None
    }
}

/// The first [`BATCH`] points of a stable sort.
fn first_few(points: impl Iterator<Item = usize>, precedes: impl Fn(usize, usize) -> bool) -> Vec<usize> {
    let mut first = Vec::new();
    for i in points {
        if first.get(BATCH - 1).is_none_or(|&last| precedes(i, last)) {
            first.insert(first.partition_point(|&j| !precedes(i, j)), i);
            first.truncate(BATCH);
        }
    }
    first
}

impl DualSvm<'_, f64> {
    /// The points with 0 < α < C and those with α = C, or the points of a ray.
    pub fn guess(&self) -> Option<[Vec<usize>; 2]> {
        let (Support::Multipliers(alpha) | Support::Ray(alpha)) =
            self.improve(vec![0.0; self.labels.len()], Vec::new())?;
        let (full, free) = (0..alpha.len()).filter(|&i| alpha[i].sign() > 0).partition(|&i| self.is_full(&alpha[i]));
        Some([free, full])
    }
}

impl DualSvm<'_, Rat> {
    pub fn solve_from(&self, guess: Option<[Vec<usize>; 2]>) -> Option<Support<Rat>> {
        let zeros = vec![Rat::ZERO; self.labels.len()];
        let warm = |[free, full]: [Vec<usize>; 2]| {
            let mut alpha = zeros.clone();
            full.into_iter().for_each(|i| alpha[i] = self.penalty.clone().unwrap_or(Rat::ZERO));
            self.improve(alpha, free)
        };
        guess.and_then(warm).or_else(|| self.improve(zeros.clone(), Vec::new()))
    }
}
