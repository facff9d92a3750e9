//! The steps of a general dual, with their formulas in LaTeX.

use serde_json::{Value, json};

use super::algebra::{BOUND, Chain, Frame, Matrix, Name, Tensor, family, indexed, rename, reorderings};
use super::dual::Derived;
use super::{Declared, General, Row, Shape};
use crate::normal::{Form, Presenter};
use crate::number::Rat;
use crate::syntax::Expr;

struct Printer<'a> {
    /// Multipliers and variables, which come first in a product.
    leading: Vec<&'a Declared>,
    /// Whether inner products of data points are written as a kernel.
    kernel: bool,
}

fn name(name: &Name) -> String {
    name.index.map_or(name.stem.clone(), |index| indexed(&name.stem, index)).latex()
}

fn declared(declared: &Declared) -> String {
    name(&Name { stem: declared.stem.clone(), index: declared.indexed.then_some('i') })
}

fn chain(Chain(matrices, vector): &Chain) -> String {
    let matrix = |m: &Matrix| {
        format!(
            "{}{} ",
            m.stem.latex(),
            if m.inverse {
                "^{-1}"
            } else if m.transposed {
                r"^\top"
            } else {
                ""
            }
        )
    };
    matrices.iter().map(matrix).collect::<String>() + &name(vector)
}

/// A tensor in LaTeX, with the `leading` names first in each product.
pub fn latex<'a>(tensor: &Tensor, leading: impl IntoIterator<Item = &'a Declared>) -> String {
    Printer { leading: leading.into_iter().collect(), kernel: false }.tensor(tensor)
}

impl Printer<'_> {
    fn bracket(&self, (left, right): &(Name, Chain)) -> String {
        match right.0.is_empty() {
            true if self.kernel => format!("K({}, {})", name(left), name(&right.1)),
            true if *left == right.1 => format!(r"\lVert {}\rVert^2", name(left)),
            _ => format!(r"{}^\top {}", name(left), chain(right)),
        }
    }

    /// One frame's terms: whether they are subtracted, and the rest.
    fn term(&self, frame: &Frame, scalar: &Form, letters: &[char]) -> (bool, String) {
        // Averaging over the orders of a double sum lets it factor.
        let alike: Vec<Form> = reorderings(frame, scalar)
            .into_iter()
            .filter(|(other, _)| other == frame)
            .map(|(_, scalar)| scalar)
            .collect();
        let scalar = alike.iter().cloned().sum::<Form>().scale(&Rat::new(1, alike.len() as i64));
        let (frame, scalar) = rename(frame, &scalar, &|index| {
            BOUND.iter().position(|bound| *bound == index).map_or(index, |k| letters[k])
        });
        let mut symbols = Vec::from_iter(scalar.symbols().into_iter().filter(|symbol| family(symbol).is_some()));
        symbols.sort_by_key(|symbol| {
            self.leading
                .iter()
                .position(|d| family(symbol).is_some_and(|(stem, _)| stem == d.stem))
                .unwrap_or(usize::MAX)
        });
        let presenter = Presenter { variables: symbols.clone(), ..Presenter::default() };
        let factored = scalar.factored();
        let (members, fixed) = factored.monomial.split(&mut |symbol| symbols.contains(symbol));
        let (mut outside, mut factors) = (Form::from(fixed).scale(&factored.coefficient), Vec::new());
        for (sum, k) in factored.sums {
            let sign = Form::from(if presenter.leads_negative(&sum) { -1 } else { 1 });
            match sum.mentions_any(&symbols) {
                true => {
                    factors.push(Expr::power(presenter.expanded(&(&sum * &sign)), k.into()));
                    outside = outside * sign.pow(k).unwrap_or(sign);
                }
                false => outside = outside * sum.pow(k).unwrap_or(sum),
            }
        }
        factors.sort_by_key(Expr::to_string);
        let inner = Expr::product(factors.into_iter().chain([presenter.expanded(&members.into())]));
        let (coefficient, tail): (Expr, Vec<String>) = (
            presenter.factored(&outside),
            frame.brackets.iter().map(|b| self.bracket(b)).chain(frame.vector.as_ref().map(chain)).collect(),
        );
        let (minus, size) = coefficient.signed();
        let sums = letters[..frame.sums].iter().map(|index| format!(r"\sum_{index}"));
        let body = if inner.terms().len() > 1 { format!("({})", inner.latex()) } else { inner.latex() };
        let pieces = (!size.is_one())
            .then(|| size.latex())
            .into_iter()
            .chain(sums)
            .chain((!inner.is_one() || (tail.is_empty() && (frame.sums > 0 || size.is_one()))).then_some(body));
        (minus, pieces.chain(tail).collect::<Vec<_>>().join(" "))
    }

    fn tensor(&self, tensor: &Tensor) -> String {
        let letters: Vec<char> = "ijklm".chars().filter(|letter| !tensor.free_indices().contains(letter)).collect();
        let mut terms: Vec<(usize, bool, String)> = Vec::new();
        for (frame, scalar) in &tensor.0 {
            // Terms that share their parameters share one sum: ε Σ (αᵢ + βᵢ).
            let groups = scalar.collect(&mut |symbol| family(symbol).is_none()).filter(|_| frame.sums > 0);
            let parts = groups.map_or_else(
                || super::algebra::monomials(scalar),
                |groups| groups.into_iter().map(|(m, c)| Form::from(m) * c).collect(),
            );
            terms.extend(
                parts
                    .iter()
                    .map(|part| self.term(frame, part, &letters))
                    .map(|(minus, text)| (frame.sums, minus, text)),
            );
        }
        terms.sort_by_key(|(sums, minus, _)| (*sums > 1, *minus, *sums));
        let joined: String =
            terms.iter().map(|(_, minus, text)| format!(" {} {text}", if *minus { '-' } else { '+' })).collect();
        joined
            .strip_prefix(" + ")
            .map(String::from)
            .or(joined.strip_prefix(" - ").map(|rest| format!("-{rest}")))
            .unwrap_or("0".into())
    }

    /// The constraints of the dual, with the multipliers on the left, and with 0 ≤ α and α ≤ C joined.
    fn constraints(&self, dual: &General) -> Vec<Value> {
        let sides = |row: &Row| {
            let constant = dual
                .variables
                .iter()
                .try_fold(row.body.clone(), |body, variable| body.substitute(variable, &Tensor::default()))
                .unwrap_or_default();
            let left = row.body.minus(&constant);
            let turned = self.tensor(&left).starts_with('-');
            let sign = Form::from(if turned { -1 } else { 1 });
            (
                self.tensor(&left.scale(&sign)),
                if row.equality {
                    "="
                } else if turned {
                    r"\ge"
                } else {
                    r"\le"
                },
                self.tensor(&constant.scale(&-sign)),
                !row.body.free_indices().is_empty(),
            )
        };
        let all: Vec<_> = dual.rows.iter().map(sides).collect();
        let has = |left: &str, relation: &str| all.iter().find(|row| row.0 == left && row.1 == relation);
        let claim = |(left, relation, right, each): &(String, &str, String, bool)| match (
            *relation,
            has(left, r"\ge"),
            has(left, r"\le"),
        ) {
            (r"\le", Some((_, _, low, _)), _) => {
                Some(json!({"claim": format!(r"{low} \le {left} \le {right}"), "each": each}))
            }
            (r"\ge", Some((_, _, low, _)), Some(_)) if low == right => None,
            _ => Some(json!({"claim": format!("{left} {relation} {right}"), "each": each})),
        };
        all.iter().filter_map(claim).collect()
    }
}

pub fn steps(general: &General, derived: Option<&Derived>) -> Vec<Value> {
    let describe = |d: &Declared| json!({"name": declared(d), "vector": matches!(d.shape, Shape::Vector(_)), "definite": d.shape == Shape::Definite});
    let rows: Vec<Value> = general
        .rows
        .iter()
        .map(|row| json!({"claim": row.written, "each": !row.body.free_indices().is_empty()}))
        .collect();
    let problem = json!({
        "kind": "problem",
        "goal": general.goal,
        "objective": general.written,
        "constraints": rows,
        "variables": general.variables.iter().map(declared).collect::<Vec<_>>(),
        "positive": general.positive.iter().map(|symbol| symbol.latex()).collect::<Vec<_>>(),
        "parameters": general.parameters.iter().map(describe).collect::<Vec<_>>(),
    });
    let Some(Derived { multipliers, lagrangian, stages, slack, dual }) = derived else {
        return vec![problem, json!({"kind": "stuck"})];
    };
    let printer = Printer { leading: multipliers.iter().chain(&general.variables).collect(), kernel: false };
    let assigned = |(row, multiplier): (&Row, &Declared)| json!({"multiplier": describe(multiplier), "body": printer.tensor(&row.body), "equality": row.equality, "each": multiplier.indexed});
    let mut steps = vec![
        problem,
        json!({"kind": "lagrangian", "rows": general.rows.iter().zip(multipliers).map(assigned).collect::<Vec<_>>(), "lagrangian": printer.tensor(lagrangian)}),
    ];
    for (k, stage) in stages.iter().enumerate() {
        let (gradient, best) = (printer.tensor(&stage.gradient), stage.best.as_ref().map(|best| printer.tensor(best)));
        let last_linear = stage.best.is_none() && stages.get(k + 1).is_none_or(|next| next.best.is_some());
        let rest = (stage.best.is_some() || last_linear).then(|| printer.tensor(&stage.rest));
        steps.push(json!({"kind": "stage", "variable": describe(&stage.variable), "gradient": gradient, "best": best, "rest": rest}));
    }
    let brackets: Vec<&(Name, Chain)> = dual.objective.0.keys().flat_map(|frame| &frame.brackets).collect();
    let of_data = |(left, Chain(matrices, right)): &&(Name, Chain)| {
        matrices.is_empty()
            && left.index.is_some()
            && left.stem == right.stem
            && left.stem == brackets[0].0.stem
            && dual.parameters.iter().any(|p| p.stem == left.stem)
    };
    let kernel = !brackets.is_empty()
        && brackets.iter().all(of_data)
        && dual.rows.iter().all(|row| !row.body.mentions(&brackets[0].0.stem));
    steps.push(json!({
        "kind": "dual",
        "goal": dual.goal,
        "slack": slack.iter().map(declared).collect::<Vec<_>>(),
        "objective": printer.tensor(&dual.objective),
        "constraints": printer.constraints(dual),
        "kernel": kernel.then(|| Printer { leading: printer.leading.clone(), kernel }.tensor(&dual.objective)),
    }));
    steps
}
