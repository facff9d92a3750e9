//! Canonical forms for sums over an index, inner products and matrices.
//!
//! Inner products are expanded bilinearly, and bound indices are renamed to whichever order sorts first.

use std::collections::BTreeMap;

use super::{Declared, Shape};
use crate::normal::{Atom, Facts, Form};
use crate::syntax::Symbol;

/// The names of bound indices, in order. Free indices are lower-case.
pub const BOUND: [char; 8] = ['P', 'Q', 'R', 'S', 'T', 'U', 'V', 'W'];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    pub stem: Symbol,
    pub index: Option<char>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Matrix {
    pub stem: Symbol,
    pub symmetric: bool,
    pub transposed: bool,
    pub inverse: bool,
}

/// Matrices applied to a vector.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Chain(pub Vec<Matrix>, pub Name);

/// Everything in a term but its scalar factor: Σ…Σ (uᵀMv)…(uᵀMv), times a vector if the term is one.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Frame {
    pub sums: usize,
    pub brackets: Vec<(Name, Chain)>,
    pub vector: Option<Chain>,
}

/// A scalar or a vector. An indexed scalar is a symbol whose subscript is the index.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tensor(pub BTreeMap<Frame, Form>);

pub fn transposed(matrices: &[Matrix]) -> Vec<Matrix> {
    matrices.iter().rev().map(|m| Matrix { transposed: !m.transposed && !m.symmetric, ..m.clone() }).collect()
}

pub fn indexed(stem: &Symbol, index: char) -> Symbol {
    Symbol::subscripted(stem.name(), &index.to_string())
}

/// The family and the index of an indexed scalar.
pub fn family(symbol: &Symbol) -> Option<(Symbol, char)> {
    let (stem, index) = symbol.name().rsplit_once('_')?;
    Some((Symbol::new(stem), index.parse().ok()?))
}

impl Chain {
    fn after(&self, matrices: &[Matrix]) -> Chain {
        let mut product: Vec<Matrix> = Vec::new();
        for matrix in matrices.iter().chain(&self.0) {
            if product.pop_if(|last| *last == Matrix { inverse: !matrix.inverse, ..matrix.clone() }).is_none() {
                product.push(matrix.clone());
            }
        }
        Chain(product, self.1.clone())
    }
}

/// One term with its indices renamed.
pub fn rename(frame: &Frame, scalar: &Form, to: &dyn Fn(char) -> char) -> (Frame, Form) {
    let name = |name: &Name| Name { stem: name.stem.clone(), index: name.index.map(to) };
    let bracket = |(left, Chain(matrices, right)): &(Name, Chain)| {
        (name(left), Chain(matrices.clone(), name(right))).min((name(right), Chain(transposed(matrices), name(left))))
    };
    let mut brackets: Vec<_> = frame.brackets.iter().map(bracket).collect();
    brackets.sort();
    let moved = |atom: &Atom| {
        if let Atom::Symbol(symbol) = atom {
            family(symbol).map(|(stem, index)| (&indexed(&stem, to(index))).into())
        } else {
            None
        }
    };
    let vector = frame.vector.as_ref().map(|Chain(matrices, vector)| Chain(matrices.clone(), name(vector)));
    (
        Frame { sums: frame.sums, brackets, vector },
        Facts::default().rewrite(scalar, &moved).expect("renaming keeps a form defined"),
    )
}

/// The term under every order of its bound indices.
pub fn reorderings(frame: &Frame, scalar: &Form) -> Vec<(Frame, Form)> {
    let insert = |orders: Vec<Vec<char>>, &index: &char| {
        orders
            .iter()
            .flat_map(|order| (0..=order.len()).map(move |at| [&order[..at], &[index], &order[at..]].concat()))
            .collect()
    };
    let orders: Vec<Vec<char>> = BOUND[..frame.sums].iter().fold(vec![Vec::new()], insert);
    orders
        .iter()
        .map(|order| {
            rename(frame, scalar, &|index| BOUND.iter().position(|bound| *bound == index).map_or(index, |k| order[k]))
        })
        .collect()
}

pub fn monomials(scalar: &Form) -> Vec<Form> {
    let over = scalar.denominator();
    scalar.terms().iter().filter_map(|term| Form::from_terms([term.clone()]).divide(&over)).collect()
}

impl FromIterator<(Frame, Form)> for Tensor {
    fn from_iter<I: IntoIterator<Item = (Frame, Form)>>(terms: I) -> Tensor {
        let mut sum: BTreeMap<Frame, Form> = BTreeMap::new();
        for (frame, scalar) in terms {
            for (frame, part) in
                monomials(&scalar).iter().filter_map(|part| reorderings(&frame, part).into_iter().min())
            {
                sum.entry(frame).and_modify(|total| *total = &*total + &part).or_insert(part);
            }
        }
        sum.retain(|_, scalar| !scalar.is_zero());
        Tensor(sum)
    }
}

impl From<Form> for Tensor {
    fn from(scalar: Form) -> Tensor {
        Tensor::from_iter([(Frame::default(), scalar)])
    }
}

impl Tensor {
    /// A scalar or a vector by name; the index is used if it is a family.
    pub fn named(declared: &Declared, index: char) -> Tensor {
        let name = Name { stem: declared.stem.clone(), index: declared.indexed.then_some(index) };
        match declared.shape {
            Shape::Scalar => {
                Form::from(&name.index.map_or(name.stem.clone(), |index| indexed(&name.stem, index))).into()
            }
            _ => Tensor::from_iter([(Frame { vector: Some(Chain(Vec::new(), name)), ..Frame::default() }, 1.into())]),
        }
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_vector(&self) -> bool {
        self.0.keys().any(|frame| frame.vector.is_some())
    }

    pub fn has_sums(&self) -> bool {
        self.0.keys().any(|frame| frame.sums > 0)
    }

    pub fn as_form(&self) -> Option<Form> {
        self.0.keys().all(|frame| *frame == Frame::default()).then(|| self.0.values().cloned().sum())
    }

    /// Each occurrence of a scalar or a vector.
    pub fn names(&self) -> Vec<Name> {
        let scalar = |symbol: Symbol| {
            family(&symbol)
                .map_or(Name { stem: symbol, index: None }, |(stem, index)| Name { stem, index: Some(index) })
        };
        let vectors = self.0.keys().flat_map(|frame| {
            frame
                .brackets
                .iter()
                .flat_map(|(left, right)| [left, &right.1])
                .chain(frame.vector.iter().map(|chain| &chain.1))
        });
        vectors.cloned().chain(self.0.values().flat_map(Form::symbols).map(scalar)).collect()
    }

    pub fn mentions(&self, stem: &Symbol) -> bool {
        self.names().iter().any(|name| name.stem == *stem)
    }

    pub fn free_indices(&self) -> std::collections::BTreeSet<char> {
        self.names().iter().filter_map(|name| name.index).filter(char::is_ascii_lowercase).collect()
    }

    /// The factor without indices by which this is a multiple of `other`.
    pub fn ratio(&self, other: &Tensor) -> Option<Form> {
        let (frame, scalar) = other.0.first_key_value()?;
        let factor = self.0.get(frame)?.divide(scalar)?;
        (!factor.any_symbol(&mut |symbol| family(symbol).is_some()) && *self == other.scale(&factor)).then_some(factor)
    }

    pub fn plus(&self, other: &Tensor) -> Tensor {
        self.0.clone().into_iter().chain(other.0.clone()).collect()
    }

    pub fn scale(&self, by: &Form) -> Tensor {
        self.0.iter().map(|(frame, scalar)| (frame.clone(), scalar * by)).collect()
    }

    pub fn minus(&self, other: &Tensor) -> Tensor {
        self.plus(&other.scale(&(-1).into()))
    }

    /// The product, which for two vectors is their inner product. `None` if it has too many sums or terms.
    pub fn times(&self, other: &Tensor) -> Option<Tensor> {
        (self.0.len() * other.0.len() <= 400).then_some(())?;
        let product = |((a, x), (b, y)): ((&Frame, &Form), (&Frame, &Form))| {
            (a.sums + b.sums <= 4).then_some(())?;
            let (b, y) = rename(b, y, &|index| {
                BOUND.iter().position(|bound| *bound == index).map_or(index, |k| BOUND[k + a.sums])
            });
            let mut frame = Frame {
                sums: a.sums + b.sums,
                brackets: [a.brackets.clone(), b.brackets].concat(),
                vector: a.vector.clone().xor(b.vector.clone()),
            };
            frame.brackets.extend(
                a.vector
                    .as_ref()
                    .zip(b.vector)
                    .map(|(Chain(matrices, left), right)| (left.clone(), right.after(&transposed(matrices)))),
            );
            Some((frame, x.checked_mul(&y).ok()?))
        };
        self.0.iter().flat_map(|a| other.0.iter().map(move |b| (a, b))).map(product).collect()
    }

    pub fn after(&self, matrices: &[Matrix]) -> Tensor {
        self.0
            .iter()
            .map(|(frame, scalar)| {
                (
                    Frame { vector: frame.vector.as_ref().map(|chain| chain.after(matrices)), ..frame.clone() },
                    scalar.clone(),
                )
            })
            .collect()
    }

    /// The sum over a free index.
    pub fn summed(&self, over: char) -> Option<Tensor> {
        let term = |(frame, scalar): (&Frame, &Form)| {
            (frame.sums < 4).then(|| {
                rename(&Frame { sums: frame.sums + 1, ..frame.clone() }, scalar, &|index| {
                    if index == over { BOUND[frame.sums] } else { index }
                })
            })
        };
        self.0.iter().map(term).collect()
    }

    pub fn with_index(&self, from: char, to: char) -> Tensor {
        self.0
            .iter()
            .map(|(frame, scalar)| rename(frame, scalar, &|index| if index == from { to } else { index }))
            .collect()
    }

    /// Applies `change` to each term with its bound indices made free, and sums over them again.
    fn inside_sums(&self, change: impl Fn(&Frame, &Form, &[char]) -> Option<Tensor>) -> Option<Tensor> {
        self.0.iter().try_fold(Tensor::default(), |total, (frame, scalar)| {
            let opened: Vec<char> = BOUND[..frame.sums].iter().map(char::to_ascii_lowercase).collect();
            let (frame, scalar) =
                rename(&Frame { sums: 0, ..frame.clone() }, scalar, &|index| index.to_ascii_lowercase());
            Some(total.plus(&change(&frame, &scalar, &opened)?))
        })
    }

    /// The derivative of a scalar in a variable; for a family, in its member i.
    pub fn gradient(&self, variable: &Declared) -> Option<Tensor> {
        self.inside_sums(|frame, scalar, opened| {
            let members: Vec<Option<char>> =
                if variable.indexed { opened.iter().copied().map(Some).collect() } else { vec![None] };
            members.into_iter().try_fold(Tensor::default(), |total, index| {
                let name = Name { stem: variable.stem.clone(), index };
                let mut terms = vec![(
                    frame.clone(),
                    scalar.derivative(&index.map_or(name.stem.clone(), |index| indexed(&name.stem, index))),
                )];
                for (k, (left, right)) in frame.brackets.iter().enumerate() {
                    let partners = [
                        (*left == name).then(|| right.clone()),
                        (right.1 == name).then(|| Chain(transposed(&right.0), left.clone())),
                    ];
                    let brackets = [&frame.brackets[..k], &frame.brackets[k + 1..]].concat();
                    terms.extend(partners.into_iter().flatten().map(|vector| {
                        (Frame { sums: 0, brackets: brackets.clone(), vector: Some(vector) }, scalar.clone())
                    }));
                }
                let slope = Tensor::from_iter(terms).with_index(index.unwrap_or('i'), 'i');
                Some(
                    total.plus(
                        &opened
                            .iter()
                            .filter(|other| Some(**other) != index)
                            .try_fold(slope, |slope, &other| slope.summed(other))?,
                    ),
                )
            })
        })
    }

    /// Puts `value` in place of a variable; for a family, `value` is its member i.
    pub fn substitute(&self, variable: &Declared, value: &Tensor) -> Option<Tensor> {
        let vector = |Chain(matrices, name): &Chain| match name.stem == variable.stem {
            true => value.with_index('i', name.index.unwrap_or('i')).after(matrices),
            false => Tensor::from_iter([(
                Frame { vector: Some(Chain(matrices.clone(), name.clone())), ..Frame::default() },
                1.into(),
            )]),
        };
        let is_member = |symbol: &Symbol| family(symbol).map_or(symbol.clone(), |(stem, _)| stem) == variable.stem;
        self.inside_sums(|frame, scalar, opened| {
            let mut product = Tensor::default();
            for (monomial, coefficient) in scalar.collect(&mut |symbol| is_member(symbol))? {
                let mut term = Tensor::from(coefficient);
                for (atom, exponent) in monomial.factors() {
                    let Atom::Symbol(symbol) = atom else { return None };
                    let member = value.with_index('i', family(symbol).map_or('i', |(_, index)| index));
                    term = (0..exponent.integer().filter(|k| *k > 0)?).try_fold(term, |term, _| term.times(&member))?;
                }
                product = product.plus(&term);
            }
            for (left, right) in &frame.brackets {
                product = product.times(&vector(&Chain(Vec::new(), left.clone())).times(&vector(right))?)?;
            }
            let product = frame.vector.iter().try_fold(product, |product, chain| product.times(&vector(chain)))?;
            opened.iter().try_fold(product, |product, &index| product.summed(index))
        })
    }

    /// Uses `equation = 0`, if it has the form k·Σᵢsᵢ + c, wherever Σᵢsᵢ is a factor.
    pub fn using(&self, equation: &Tensor) -> Option<Tensor> {
        let single = Frame { sums: 1, ..Frame::default() };
        let pattern =
            equation.0.get(&single).filter(|pattern| pattern.as_term().is_some() && equation.free_indices().is_empty());
        let Some((pattern, constant)) = pattern.and_then(|pattern| {
            Some((pattern, equation.minus(&Tensor::from_iter([(single.clone(), pattern.clone())])).as_form()?))
        }) else {
            return Some(self.clone());
        };
        self.inside_sums(|frame, scalar, opened| {
            monomials(scalar).into_iter().try_fold(Tensor::default(), |total, part| {
                let term = opened.iter().try_fold(Tensor::from_iter([(frame.clone(), part)]), |term, &index| {
                    let summand = rename(&single, pattern, &|_| index).1;
                    let rest = term.scale(&summand.recip()?);
                    let whole = rest.0.values().all(|scalar| {
                        scalar.powers().all(|(atom, e)| {
                            e.integer().is_some_and(|k| k > 0)
                                || !matches!(atom, Atom::Symbol(s) if family(s).is_some())
                        })
                    });
                    if whole && !rest.free_indices().contains(&index) {
                        Some(rest.scale(&-&constant))
                    } else {
                        term.summed(index)
                    }
                })?;
                Some(total.plus(&term))
            })
        })
    }
}
