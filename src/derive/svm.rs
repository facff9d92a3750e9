//! Solves a classification problem: the SVM, other multipliers if there are any, and the perceptron's run.

use crate::normal::{Condition, Form, Real};
use crate::number::{Rat, budget};
use crate::search::quadratic::{Solved, minimise};
use crate::search::support::{DualSvm, Support};
use crate::syntax::{Dataset, Relation, Symbol};
use crate::verify::svm::{Evidence, Finding, Fit, Machine, dot};

const BUDGET: u64 = 600_000_000;

/// Other multipliers are sought only among this many points on the margins.
const MOST_TIED: usize = 12;
const MOST_UPDATES: usize = 10_000;
/// How many passes the perceptron makes over data that cannot be separated.
const HOPELESS_PASSES: usize = 5;

pub struct Classifier {
    pub machine: Machine,
    pub finding: Finding,
    /// Different multipliers that are optimal too.
    pub other_alpha: Option<Vec<Rat>>,
    pub perceptron: Option<Run>,
}

pub struct Run {
    pub updates: Vec<Update>,
    /// Whether a whole pass needed no update.
    pub converged: bool,
}

pub struct Update {
    pub pass: usize,
    pub point: usize,
    /// y(w·x + b) before the update.
    pub margin: Rat,
    pub w: Vec<Rat>,
    pub b: Rat,
}

pub fn derive(machine: Machine) -> Classifier {
    let finding = budget::limited(BUDGET, || find(&machine)).unwrap_or(Finding::Undecided);
    let other_alpha = if let Finding::Optimal(fit) = &finding {
        budget::limited(BUDGET / 100, || other_alpha(&machine, fit))
    } else {
        None
    };
    let passes = if matches!(finding, Finding::Optimal(_)) { MOST_UPDATES } else { HOPELESS_PASSES };
    let perceptron =
        machine.data.perceptron.then(|| budget::limited(BUDGET / 10, || perceptron(&machine.data, passes)));
    Classifier { machine, finding, other_alpha, perceptron }
}

fn find(machine: &Machine) -> Option<Finding> {
    let Dataset { points, labels, penalty, .. } = &machine.data;
    let size = if machine.kernel.is_some() { points.len() } else { 0 };
    let gram: Vec<Vec<Real>> = (0..size)
        .map(|i| (0..size).map(|j| budget::check().and_then(|()| machine.gram(i, j))).collect())
        .collect::<Option<_>>()?;
    if let Err(refutation) = machine.mercer()? {
        return Some(refutation);
    }
    let nearby: Vec<Vec<Rat>> = gram.iter().map(|row| row.iter().map(Real::nearby).collect()).collect::<Option<_>>()?;
    let floats = |numbers: &Vec<Rat>| numbers.iter().map(Rat::to_f64).collect::<Vec<f64>>();
    let (plain, rough): (_, Vec<Vec<f64>>) =
        (machine.kernel.is_none().then_some(points), nearby.iter().map(floats).collect());
    let guess = DualSvm {
        labels: floats(labels),
        penalty: penalty.as_ref().map(Rat::to_f64),
        points: plain.map(|points| points.iter().map(floats).collect()),
        kernel: &|i, j| rough[i][j],
    };
    let guess = budget::limited(BUDGET / 2, || guess.guess());
    if gram.iter().flatten().any(|entry| entry.exact().and_then(Form::as_rational).is_none()) {
        // A positive definite kernel separates everything but one point with both labels.
        let twins = (0..size)
            .flat_map(|i| (0..i).map(move |j| [i, j]))
            .find(|&[i, j]| points[i] == points[j] && labels[i] != labels[j]);
        let overlap =
            twins.map(|twins| Evidence::Overlap((0..size).map(|i| i64::from(twins.contains(&i)).into()).collect()));
        return overlap
            .and_then(|evidence| machine.judge(&evidence))
            .or_else(|| machine.judge(&Evidence::Pattern(guess?)));
    }
    let exact = DualSvm {
        labels: labels.clone(),
        penalty: penalty.clone(),
        points: plain.cloned(),
        kernel: &|i, j| nearby[i][j].clone(),
    };
    machine.judge(&match exact.solve_from(guess)? {
        Support::Multipliers(alpha) => Evidence::Multipliers(alpha),
        Support::Ray(weights) => Evidence::Overlap(weights),
    })
}

/// Moves weight among the points on the margins without changing w.
fn other_alpha(machine: &Machine, fit: &Fit) -> Option<Vec<Rat>> {
    let rational = |real: &Real| real.exact()?.as_rational();
    let (Dataset { labels, penalty, .. }, alpha) =
        (&machine.data, fit.alpha.iter().map(rational).collect::<Option<Vec<Rat>>>()?);
    let tied: Vec<usize> =
        (0..alpha.len()).filter(|&i| rational(&fit.margins[i]).is_some_and(|margin| margin.is_one())).collect();
    let shifts: Vec<Symbol> = tied.iter().map(|i| Symbol::subscripted("d", &i.to_string())).collect();
    let combination = |weight: &dyn Fn(usize) -> Option<Rat>| {
        tied.iter()
            .zip(&shifts)
            .map(|(&j, shift)| Some(Form::from(shift).scale(&(weight(j)? * &labels[j]))))
            .sum::<Option<Form>>()
    };
    (3..=MOST_TIED).contains(&tied.len()).then_some(())?;
    let mut conditions = vec![Condition::new(combination(&|_| Some(Rat::ONE))?, Relation::Eq)];
    for (&i, shift) in tied.iter().zip(&shifts) {
        let moved = Form::from(shift) + Form::from(alpha[i].clone());
        conditions.push(Condition::new(combination(&|j| rational(&machine.gram(i, j)?))?, Relation::Eq));
        conditions.extend(
            penalty
                .clone()
                .map(|c| Condition::new(&moved - Form::from(c), Relation::Le))
                .into_iter()
                .chain([Condition::new(moved, Relation::Ge)]),
        );
    }
    shifts.iter().flat_map(|shift| [Form::from(shift), -Form::from(shift)]).find_map(|objective| {
        let Solved::Optimal { point, .. } = minimise(&objective, &conditions, &shifts, &Symbol::new("t"))? else {
            return None;
        };
        let mut other = alpha.clone();
        tied.iter()
            .zip(&shifts)
            .try_for_each(|(&i, shift)| point[shift].as_rational().map(|by| other[i] = &other[i] + by))?;
        (other != alpha && machine.judge(&Evidence::Multipliers(other.clone())).is_some()).then_some(other)
    })
}

/// From w = 0 and b = 0, adds y·x to w and y to b at each point that is not strictly on its own side.
fn perceptron(data: &Dataset, passes: usize) -> Run {
    let (mut w, mut b, mut updates) = (vec![Rat::ZERO; data.points[0].len()], Rat::ZERO, Vec::<Update>::new());
    for pass in 1..=passes {
        let before = updates.len();
        budget::spend(2 * data.points.len() * w.len());
        for (point, (x, y)) in data.points.iter().zip(&data.labels).enumerate() {
            let margin = (dot(&w, x) + &b) * y;
            if !margin.is_positive() {
                (w, b) = (w.iter().zip(x).map(|(w, x)| w + x * y).collect(), b + y);
                updates.push(Update { pass, point, margin, w: w.clone(), b: b.clone() });
            }
        }
        if updates.len() == before || updates.len() >= MOST_UPDATES || budget::check().is_none() {
            return Run { converged: updates.len() == before, updates };
        }
    }
    Run { updates, converged: false }
}
