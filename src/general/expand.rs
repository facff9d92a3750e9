//! Writes out a general problem whose parameters all have numbers, as an ordinary problem.

use super::algebra::{BOUND, Chain, Matrix, Name, Tensor, family};
use super::read::Read;
use super::{Declared, General, Shape};
use crate::normal::{Atom, Facts, Form, Presenter};
use crate::number::Rat;
use crate::poly::matrix::{echelon, semidefinite_rank};
use crate::syntax::{Comparison, Problem, Relation, Symbol};

const MISMATCH: &str = "the sizes of the given vectors and matrices do not agree";
const MOST_COMPONENTS: usize = 500;

impl General {
    fn numbers(&self, stem: &Symbol) -> Read<&Vec<Vec<Rat>>> {
        self.given.get(stem).ok_or(format!("`{stem}` has no numbers; give every parameter a `given` line, or none"))
    }

    /// How many values i takes.
    fn count(&self) -> Read<usize> {
        let size = |declared: &Declared| {
            self.numbers(&declared.stem)
                .map(|rows| if declared.shape == Shape::Scalar { rows.concat().len() } else { rows.len() })
        };
        let sizes: std::collections::BTreeSet<usize> =
            self.parameters.iter().filter(|declared| declared.indexed).map(size).collect::<Read<_>>()?;
        sizes
            .first()
            .copied()
            .filter(|_| sizes.len() == 1)
            .ok_or("the given families must say how many values i takes, and agree".into())
    }

    fn dimension(&self, name: &str) -> Read<usize> {
        let size = |declared: &Declared| match (&declared.shape, self.given.get(&declared.stem)?) {
            (Shape::Vector(length), rows) if length == name => {
                Some(if declared.indexed { rows[0].len() } else { rows.concat().len() })
            }
            (Shape::Matrix(height, _), rows) if height == name => Some(rows.len()),
            (Shape::Matrix(_, width), rows) if width == name => Some(rows[0].len()),
            _ => None,
        };
        name.parse()
            .ok()
            .or_else(|| self.parameters.iter().find_map(size))
            .filter(|size| *size <= MOST_COMPONENTS)
            .ok_or(format!("no given vector or matrix fixes the dimension `{name}`, or it is too large"))
    }

    /// The components of a scalar or a vector; `member` counts from zero.
    pub(super) fn components(&self, stem: &Symbol, member: Option<usize>) -> Read<Vec<Form>> {
        let declared = self.declared(stem).ok_or(MISMATCH)?;
        if self.variables.iter().any(|variable| variable.stem == *stem) {
            let component = |k: Option<usize>| {
                let subscript: Vec<String> = member.into_iter().chain(k).map(|k| (k + 1).to_string()).collect();
                Form::from(&Symbol::subscripted(stem.name(), &subscript.join("_")))
            };
            return Ok(if let Shape::Vector(length) = &declared.shape {
                (0..self.dimension(length)?).map(Some).map(component).collect()
            } else {
                vec![component(None)]
            });
        }
        let rows = self.numbers(stem)?;
        let numbers = match (member, &declared.shape) {
            (Some(i), Shape::Scalar) => vec![rows.concat()[i].clone()],
            (Some(i), _) => rows[i].clone(),
            (None, shape) => {
                Some(rows.concat()).filter(|all| *shape != Shape::Scalar || all.len() == 1).ok_or(MISMATCH)?
            }
        };
        let allowed = !self.positive.contains(stem) || numbers[0].is_positive();
        allowed.then(|| numbers.into_iter().map(Form::from).collect()).ok_or(format!("`{stem}` was declared positive"))
    }

    fn apply(&self, matrix: &Matrix, vector: Vec<Form>) -> Read<Vec<Form>> {
        let mut rows = self.numbers(&matrix.stem)?.clone();
        let columns: Vec<Vec<Rat>> =
            (0..rows[0].len()).map(|j| rows.iter().map(|row| row[j].clone()).collect()).collect();
        if matrix.symmetric && (rows != columns || semidefinite_rank(rows.clone()) != Some(rows.len())) {
            return Err(format!("`{}` is not symmetric and positive definite", matrix.stem));
        }
        if matrix.inverse {
            let widened = rows
                .iter()
                .enumerate()
                .map(|(i, row)| row.iter().cloned().chain((0..row.len()).map(|j| i64::from(i == j).into())).collect());
            rows = echelon(widened.collect())
                .ok_or(MISMATCH)?
                .rows
                .iter()
                .map(|row| row[row.len() / 2..].to_vec())
                .collect();
        }
        let times = |row: &Vec<Rat>| {
            (row.len() == vector.len())
                .then(|| vector.iter().zip(row).map(|(x, a)| x.scale(a)).sum())
                .ok_or(MISMATCH.into())
        };
        if matrix.transposed { &columns } else { &rows }.iter().map(times).collect()
    }

    /// The components of `tensor` for the member `i`.
    pub(super) fn evaluate(&self, tensor: &Tensor, i: Option<usize>) -> Read<Vec<Form>> {
        let mut parts: Vec<Vec<Form>> = Vec::new();
        for (frame, scalar) in &tensor.0 {
            let count = if frame.sums > 0 { self.count()? } else { 1 };
            for choice in 0..count
                .checked_pow(frame.sums as u32)
                .filter(|terms| *terms <= 100_000)
                .ok_or("the sums are too long to write out")?
            {
                let member = |index: char| {
                    BOUND.iter().position(|bound| *bound == index).map(|k| choice / count.pow(k as u32) % count).or(i)
                };
                let named = |name: &Name| self.components(&name.stem, name.index.and_then(member));
                let chain = |Chain(matrices, name): &Chain| {
                    matrices.iter().rev().try_fold(named(name)?, |vector, matrix| self.apply(matrix, vector))
                };
                let value = |symbol: Symbol| {
                    Ok((
                        Atom::Symbol(symbol.clone()),
                        family(&symbol)
                            .map_or_else(
                                || self.components(&symbol, None),
                                |(stem, index)| self.components(&stem, member(index)),
                            )?
                            .remove(0),
                    ))
                };
                let values: std::collections::BTreeMap<Atom, Form> =
                    scalar.symbols().into_iter().map(value).collect::<Read<_>>()?;
                let mut factor = Facts::default()
                    .rewrite(scalar, &|atom| values.get(atom).cloned())
                    .map_err(|_| "the given numbers make a denominator zero")?;
                for (left, right) in &frame.brackets {
                    let (left, right) = (named(left)?, chain(right)?);
                    factor = factor
                        * (left.len() == right.len())
                            .then(|| left.iter().zip(&right).map(|(a, b)| a * b).sum::<Form>())
                            .ok_or(MISMATCH)?;
                }
                parts.push(
                    frame
                        .vector
                        .as_ref()
                        .map_or(Ok(vec![1.into()]), chain)?
                        .iter()
                        .map(|component| component * &factor)
                        .collect(),
                );
            }
        }
        let length = parts.first().map_or(1, Vec::len);
        parts
            .iter()
            .all(|part| part.len() == length)
            .then(|| (0..length).map(|k| parts.iter().map(|part| part[k].clone()).sum()).collect())
            .ok_or(MISMATCH.into())
    }

    pub fn expand(&self) -> Read<Problem> {
        let members = |indexed: bool| {
            Ok::<Vec<Option<usize>>, String>(if indexed { (0..self.count()?).map(Some).collect() } else { vec![None] })
        };
        let mut variables: Vec<Symbol> = Vec::new();
        for Declared { stem, indexed, .. } in &self.variables {
            for member in members(*indexed)? {
                variables.extend(
                    self.components(stem, member)?.iter().filter_map(|component| component.as_symbol().cloned()),
                );
            }
        }
        let distinct = variables.iter().collect::<std::collections::BTreeSet<_>>().len() == variables.len();
        (distinct && variables.len() <= MOST_COMPONENTS)
            .then_some(())
            .ok_or("the components are too many, or two would have the same name")?;
        let (presenter, mut constraints) =
            (Presenter { variables: variables.clone(), ..Presenter::default() }, Vec::new());
        for row in &self.rows {
            for form in members(!row.body.free_indices().is_empty())?
                .into_iter()
                .map(|i| self.evaluate(&row.body, i))
                .collect::<Read<Vec<_>>>()?
                .concat()
            {
                let turned =
                    !row.equality && form.terms().iter().all(|(monomial, c)| monomial.is_one() || c.is_negative());
                let (form, relation) = if turned {
                    (-form, Relation::Ge)
                } else {
                    (form, if row.equality { Relation::Eq } else { Relation::Le })
                };
                let constant = Form::from_terms(form.terms().iter().filter(|(monomial, _)| monomial.is_one()).cloned());
                constraints.push(Comparison::new(
                    presenter.expanded(&(form - &constant)),
                    relation,
                    presenter.expanded(&-constant),
                ));
            }
        }
        let problem = Problem::new(
            self.goal,
            presenter.expanded(&self.evaluate(&self.objective, None)?[0]),
            constraints,
            variables,
        );
        Ok(Problem { title: self.title.clone(), statement: self.statement.clone(), ..problem })
    }
}
