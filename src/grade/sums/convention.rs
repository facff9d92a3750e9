//! The multipliers of a script's Lagrangian, and whether that fits the problem.

use super::reading::stem;
use crate::general::dual::{derive_with, lagrangian, multipliers};
use crate::general::read::{expression, index};
use crate::general::{Declared, General, Row, Shape, Tensor, view};
use crate::grade::mark::{Mark, Mistake, Note, Status};
use crate::model::Notation;
use crate::normal::Form;
use crate::syntax::{Goal, Kind, Relation, Symbol, Token};

/// Each new name is tried as a number and as a vector.
const MOST_MULTIPLIERS: usize = 6;

#[derive(Clone)]
pub struct Multiplier {
    pub declared: Declared,
    pub row: usize,
    /// The Lagrangian holds `scale · factor · multiplier · body`.
    pub factor: Form,
}

#[derive(Clone)]
pub struct Convention {
    /// The problem, with the script's multipliers declared after its variables.
    pub names: General,
    pub lagrangian: Tensor,
    /// The multiple of the objective in the Lagrangian.
    pub scale: Form,
    /// One for each row, unless the Lagrangian does not fit. Those that the script leaves out cannot be typed.
    pub multipliers: Vec<Multiplier>,
}

/// The dual problem in the script's multipliers.
pub struct Dual {
    pub goal: Goal,
    pub objective: Tensor,
    pub rows: Vec<Row>,
}

fn with_unknowns(problem: &General, unknowns: &[Declared]) -> General {
    General { variables: [&problem.variables[..], unknowns].concat(), ..problem.clone() }
}

/// The names in a Lagrangian that are not the problem's.
fn new_names(problem: &General, tokens: &[Token]) -> Vec<Declared> {
    let mut names: Vec<Declared> = Vec::new();
    for token in tokens {
        let (Some(stem), Kind::Word(_, subscript)) = (stem(token), &token.kind) else { continue };
        if !stem.is_word() && problem.declared(&stem).is_none() && names.iter().all(|name| name.stem != stem) {
            names.push(Declared { stem, shape: Shape::Scalar, indexed: index(subscript).is_some() });
        }
    }
    names
}

impl Convention {
    /// The convention of `solve`, for a script that writes no Lagrangian.
    pub fn usual(problem: &General) -> Convention {
        let usual = multipliers(problem, &Notation::default()).unwrap_or_default();
        let written = lagrangian(problem, &usual).unwrap_or_default();
        Convention::fit(problem, &usual, written).0
    }

    /// Reads a Lagrangian, and marks it. The error says why it cannot be read.
    pub fn read(problem: &General, tokens: &[Token]) -> Result<(Convention, Mark), String> {
        let names = new_names(problem, tokens);
        (names.len() <= MOST_MULTIPLIERS).then_some(()).ok_or("it has too many new names")?;
        let reading = |vectors: usize| {
            let mut names = names.clone();
            let chosen = names.iter_mut().enumerate().filter(|(k, _)| vectors >> k & 1 == 1);
            chosen.for_each(|(_, name)| name.shape = Shape::Vector(String::new()));
            let (written, _) = expression(&with_unknowns(problem, &names), tokens)?;
            let is_number = !written.is_vector() && written.free_indices().is_empty();
            is_number
                .then(|| Convention::fit(problem, &names, written))
                .ok_or("it must be one number, with every index summed".into())
        };
        (0..1 << names.len())
            .map(reading)
            .min_by_key(|read| read.as_ref().map_or(Status::Wrong, |_| Status::Ok))
            .expect("there is a reading")
    }

    fn fit(problem: &General, names: &[Declared], lagrangian: Tensor) -> (Convention, Mark) {
        let mut convention =
            Convention { names: with_unknowns(problem, names), lagrangian, scale: 1.into(), multipliers: Vec::new() };
        let mark = convention.pair(problem, names).err().unwrap_or(Mark::OK);
        (convention, mark)
    }

    /// Finds the row of each multiplier.
    fn pair(&mut self, problem: &General, names: &[Declared]) -> Result<(), Mark> {
        let is_free = |tensor: &Tensor| names.iter().all(|name| !tensor.mentions(&name.stem));
        let terms = names.iter().map(|name| self.lagrangian.gradient(name).filter(is_free));
        let terms: Vec<Tensor> = terms.collect::<Option<_>>().ok_or(Mark::undecided("nonlinear"))?;
        let objective =
            names.iter().try_fold(self.lagrangian.clone(), |rest, name| rest.substitute(name, &Tensor::default()));
        let objective = objective.ok_or(Mark::undecided("undefined"))?;
        let ratio = |a: &Tensor, b: &Tensor| {
            a.ratio(b).filter(|k| [Relation::Gt, Relation::Lt].iter().any(|&r| problem.facts().sign(k).is(r)))
        };
        let scale = ratio(&objective, &problem.objective).ok_or_else(|| {
            Note::new("objective")
                .with("written", self.latex(&objective))
                .with("right", problem.written.as_str())
                .wrong(Mistake::Lagrangian)
        })?;
        let (mut unused, mut found, mut stray) = (Vec::from_iter(0..problem.rows.len()), Vec::new(), None);
        for (declared, term) in names.iter().cloned().zip(&terms) {
            let fits = |(at, &row): (usize, &usize)| Some((at, ratio(term, &problem.rows[row].body)?.divide(&scale)?));
            match unused.iter().enumerate().find_map(fits) {
                Some((at, factor)) => found.push(Multiplier { declared, row: unused.remove(at), factor }),
                None => stray = stray.or(Some((declared, term))),
            }
        }
        if let Some((declared, term)) = stray {
            let note = Note::new("term")
                .with("multiplier", self.latex(&Tensor::named(&declared, 'i')))
                .with("written", self.latex(term));
            return Err(note
                .with("constraint", unused.first().map(|&row| problem.rows[row].written.as_str()))
                .wrong(Mistake::Lagrangian));
        }
        if let Some(&row) = unused.iter().find(|&&row| problem.rows[row].equality) {
            return Err(Note::new("omitted")
                .with("constraint", problem.rows[row].written.as_str())
                .wrong(Mistake::Lagrangian));
        }
        let usual = multipliers(problem, &Notation::default()).ok_or(Mark::undecided("open"))?;
        found.extend(unused.into_iter().map(|row| Multiplier {
            declared: Declared { stem: Symbol::new(&format!("#{row}m")), ..usual[row].clone() },
            row,
            factor: problem.goal.sign().into(),
        }));
        found.sort_by_key(|multiplier| multiplier.row);
        (self.scale, self.multipliers) = (scale, found);
        Ok(())
    }

    /// The multipliers that the script's Lagrangian leaves out.
    pub fn hidden(&self) -> impl Iterator<Item = &Multiplier> {
        self.multipliers.iter().filter(|multiplier| self.names.declared(&multiplier.declared.stem).is_none())
    }

    /// The Lagrangian with a term for every row.
    pub fn whole(&self) -> Option<Tensor> {
        self.hidden().try_fold(self.lagrangian.clone(), |sum, Multiplier { declared, row, factor }| {
            let term = Tensor::named(declared, 'i').times(&self.names.rows[*row].body)?.scale(&(factor * &self.scale));
            Some(sum.plus(&if declared.indexed { term.summed('i')? } else { term }))
        })
    }

    /// The multiplier as `solve` would scale it, so that an inequality's is not negative.
    pub fn price(&self, multiplier: &Multiplier) -> Tensor {
        Tensor::named(&multiplier.declared, 'i').scale(&(&multiplier.factor * Form::from(self.names.goal.sign())))
    }

    pub fn dual(&self, problem: &General) -> Option<Dual> {
        (self.multipliers.len() == problem.rows.len()).then_some(())?;
        let dual = derive_with(problem, self.multipliers.iter().map(|m| m.declared.clone()).collect())?.dual;
        let own = |tensor: &Tensor| {
            self.multipliers.iter().try_fold(tensor.clone(), |tensor, m| tensor.substitute(&m.declared, &self.price(m)))
        };
        let is_turned = problem.facts().sign(&self.scale).is(Relation::Lt);
        Some(Dual {
            goal: if is_turned { problem.goal } else { dual.goal },
            objective: own(&dual.objective)?.scale(&self.scale),
            rows: dual
                .rows
                .iter()
                .map(|row| Some(Row { body: own(&row.body)?, ..row.clone() }))
                .collect::<Option<_>>()?,
        })
    }

    pub fn latex(&self, tensor: &Tensor) -> String {
        view::latex(tensor, self.names.variables.iter().rev())
    }
}
