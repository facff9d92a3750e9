//! The steps of a classification problem.

use serde_json::{Value, json};

use super::{step, width};
use crate::derive::svm::{Classifier, Run};
use crate::normal::{Facts, Form, Presenter, Real};
use crate::number::Rat;
use crate::syntax::{Dataset, Expr, KERNEL_ARGUMENTS, Symbol, tuple};
use crate::verify::svm::{Finding, Fit, Machine, dot};

/// With more points than this, formulas are written with Σ and not term by term.
const MOST_WRITTEN: usize = 8;
/// With more points than this, tables hold only the points on the margins.
const MOST_LISTED: usize = 24;
const LONGEST_EXACT: usize = 22;

struct Page<'a> {
    machine: &'a Machine,
    data: &'a Dataset,
    presenter: Presenter,
    latex: bool,
}

fn combination(coefficients: impl IntoIterator<Item = Rat>, symbols: &[Symbol]) -> Form {
    coefficients.into_iter().zip(symbols).map(|(c, symbol)| Form::from(symbol).scale(&c)).sum()
}

pub fn steps(classifier: &Classifier, latex: bool) -> Vec<Value> {
    let (machine, data) = (&classifier.machine, &classifier.machine.data);
    let (n, d) = (data.points.len(), data.points[0].len());
    let variables = [
        Symbol::family("w", d),
        Symbol::family("x", d),
        Symbol::family("alpha", n.min(MOST_LISTED)),
        vec![Symbol::new("b")],
    ]
    .concat();
    let page = Page { machine, data, presenter: Presenter { variables, ..Presenter::default() }, latex };
    let mut steps = vec![("problem", page.problem())];
    steps.extend(classifier.perceptron.as_ref().map(|run| ("perceptron", page.perceptron(run))));
    match &classifier.finding {
        Finding::Optimal(fit) => {
            steps.extend([
                ("primal", page.primal()),
                ("dual", page.dual()),
                ("solve", page.solve(fit, classifier.other_alpha.as_deref())),
                ("check", page.check(fit)),
            ]);
            steps.extend((!data.queries.is_empty()).then(|| ("classify", page.classify(fit))));
            steps.push(("answer", page.answer(fit, classifier.perceptron.as_ref())));
        }
        Finding::Overlap(weights) => steps.push(("overlap", page.overlap(weights))),
        Finding::NotMercer(vector, value) => {
            let entries = vector
                .iter()
                .enumerate()
                .filter(|(_, c)| !c.is_exactly_zero())
                .map(|(i, c)| json!({"index": i + 1, "value": page.real(c)}));
            steps.push((
                "not_mercer",
                json!({"gram": page.gram(), "entries": entries.collect::<Vec<_>>(), "value": page.real(value)}),
            ));
        }
        Finding::Undecided => steps.push(("undecided", json!({}))),
    }
    steps.into_iter().map(|(kind, data)| step("svm", kind, data)).collect()
}

impl Page<'_> {
    fn expr(&self, expr: &Expr) -> String {
        if self.latex { expr.latex() } else { expr.to_string() }
    }

    fn linear(&self, form: &Form) -> String {
        self.expr(&self.presenter.expanded(form))
    }

    /// A number as data is written: with a point, if it ends within a few places and is no simple fraction.
    fn datum(&self, value: &Rat) -> String {
        let decimal = Form::from(value.clone()).decimal(12).filter(|d| {
            d.as_rational().as_ref() == Some(value)
                && self.data.points.iter().flatten().take(40).any(|x| x.denominator() > 4.into())
        });
        self.expr(&decimal.unwrap_or(value.into()))
    }

    fn point(&self, point: &[Rat]) -> String {
        self.tuple(point.iter().map(|value| self.datum(value)).collect())
    }

    /// One approximation sign serves for all the parts.
    fn tuple(&self, parts: Vec<String>) -> String {
        let bare: Vec<String> = parts.iter().map(|part| part.trim_start_matches(r"\approx ").to_owned()).collect();
        let written = if self.latex || bare.len() == 1 { tuple(&bare) } else { format!("({})", bare.join(", ")) };
        if bare == parts { written } else { format!(r"\approx {written}") }
    }

    fn real(&self, real: &Real) -> String {
        let exact = real.exact().map(|form| self.expr(&self.presenter.neat(form)));
        let rounded = || {
            Some(format!(
                "{} {}",
                if self.latex { r"\approx" } else { "~" },
                self.expr(&Form::from(real.nearby()?).decimal(5)?)
            ))
        };
        exact
            .clone()
            .filter(|text| {
                width(text) <= LONGEST_EXACT - if real.exact().and_then(Form::as_rational).is_some() { 12 } else { 0 }
            })
            .or_else(rounded)
            .or(exact)
            .unwrap_or_default()
    }

    fn reals(&self, values: impl IntoIterator<Item = Rat>) -> String {
        self.tuple(values.into_iter().map(|value| self.real(&value.into())).collect())
    }

    fn is_small(&self) -> bool {
        self.data.points.len() <= MOST_WRITTEN && self.data.points[0].len() <= 4
    }

    fn row(&self, i: usize) -> Value {
        json!({"index": i + 1, "point": (self.data.points[i].len() <= 5).then(|| self.point(&self.data.points[i])), "label": if self.data.labels[i].is_positive() { "+1" } else { "-1" }})
    }

    fn problem(&self) -> Value {
        let Dataset { points, labels, classes, penalty, kernel, perceptron, .. } = self.data;
        let class = |sign: i32| (0..points.len()).filter(move |&i| labels[i].signum() == sign);
        let formula = |(expr, _): &(Expr, _)| {
            let [inner, distance] = KERNEL_ARGUMENTS.map(|name| self.expr(&(&Symbol::new(name)).into()));
            let spelled = if self.latex {
                [r"\langle u, v \rangle", r"\lVert u - v\rVert"]
            } else {
                ["dot(u, v)", "norm(u - v)"]
            };
            self.expr(expr).replace(&inner, spelled[0]).replace(&distance, spelled[1])
        };
        json!({
            "count": points.len(),
            "dimension": points[0].len(),
            "positive": class(1).count(),
            "negative": class(-1).count(),
            "rows": (points.len() <= MOST_LISTED && points[0].len() <= 5).then(|| (0..points.len()).map(|i| self.row(i)).collect::<Vec<_>>()),
            "classes": classes,
            "penalty": penalty.as_ref().map(|c| self.expr(&c.into())),
            "kernel": kernel.as_ref().map(formula),
            "perceptron": perceptron,
            "queries": Vec::from_iter(self.data.queries.iter().map(|query| self.point(query))),
        })
    }

    /// yᵢ(w·xᵢ + b) with the numbers in.
    fn margin_form(&self, i: usize) -> Form {
        let x = &self.data.points[i];
        (combination(x.iter().cloned(), &Symbol::family("w", x.len())) + Form::from(&Symbol::new("b")))
            .scale(&self.data.labels[i])
    }

    fn primal(&self) -> Value {
        let Dataset { points, labels, .. } = self.data;
        let (written, alphas) =
            (self.is_small() && self.machine.kernel.is_none(), Symbol::family("alpha", points.len()));
        let component = |(k, w): (usize, &Symbol)| {
            format!(
                "{} = {}",
                self.expr(&w.into()),
                self.linear(&combination(points.iter().zip(labels).map(|(x, y)| &x[k] * y), &alphas))
            )
        };
        json!({
            "margins": written.then(|| (0..points.len()).map(|i| self.linear(&self.margin_form(i))).collect::<Vec<_>>()),
            "weights": written.then(|| Symbol::family("w", points[0].len()).iter().enumerate().map(component).collect::<Vec<_>>()),
            "balance": self.is_small().then(|| self.linear(&combination(labels.iter().cloned(), &alphas))),
        })
    }

    fn gram(&self) -> Option<String> {
        let n = Some(self.data.points.len()).filter(|n| *n <= MOST_WRITTEN)?;
        let rows: Vec<Vec<String>> = (0..n)
            .map(|i| (0..n).map(|j| Some(self.real(&self.machine.gram(i, j)?))).collect())
            .collect::<Option<_>>()?;
        let rounded = rows.iter().flatten().any(|entry| entry.starts_with(r"\approx"));
        let body = rows
            .iter()
            .map(|row| row.join(if self.latex { " & " } else { ", " }))
            .collect::<Vec<_>>()
            .join(if self.latex { r" \\ " } else { "; " })
            .replace(r"\approx ", "");
        Some(if self.latex {
            format!(r"{}\begin{{pmatrix}} {body} \end{{pmatrix}}", if rounded { r"\approx " } else { "" })
        } else {
            format!("[{body}]")
        })
    }

    /// For a small polynomial kernel, the φ with K(u, v) = φ(u)·φ(v).
    fn feature_map(&self) -> Option<String> {
        let (facts, d) =
            (Facts::default(), Some(self.data.points[0].len()).filter(|d| *d <= 3 && self.machine.is_polynomial())?);
        let (xs, inner) = (Symbol::family("x", d), Symbol::new(KERNEL_ARGUMENTS[0]));
        // With u·v = Σzₖ and zₖ = uₖvₖ, each term c·zᵃ of the kernel gives the feature √c·xᵃ.
        let expanded = facts
            .substitute_one(self.machine.kernel.as_ref()?, &inner, &xs.iter().map(Form::from).sum())
            .ok()
            .filter(|form| form.terms().len() <= 10)?;
        let mut terms = expanded.terms().to_vec();
        terms.sort_by_key(|(monomial, _)| {
            (
                monomial.degree(),
                xs.iter()
                    .map(|x| -Form::from(monomial.clone()).degree_in(std::slice::from_ref(x)).unwrap_or(0))
                    .collect::<Vec<_>>(),
            )
        });
        let features = terms
            .into_iter()
            .map(|(monomial, c)| Some(self.linear(&(facts.sqrt(&c.into()).ok()? * Form::from(monomial)))));
        Some(self.tuple(features.collect::<Option<_>>()?))
    }

    fn dual(&self) -> Value {
        json!({"gram": self.gram(), "features": self.feature_map(), "polynomial": self.machine.is_polynomial()})
    }

    /// The points with 0 < α < C, and those with α = C.
    fn support(&self, fit: &Fit) -> (Vec<usize>, Vec<usize>) {
        let is_full = |i: &usize| {
            self.data
                .penalty
                .as_ref()
                .is_some_and(|c| fit.alpha[*i].exact().and_then(Form::as_rational).as_ref() == Some(c))
        };
        (0..fit.alpha.len()).filter(|&i| !fit.alpha[i].is_exactly_zero()).partition(|i| !is_full(i))
    }

    fn solve(&self, fit: &Fit, other: Option<&[Rat]>) -> Value {
        let ((free, full), labels) = (self.support(fit), &self.data.labels);
        let alphas = Symbol::family("alpha", labels.len());
        // The margin equation in the multipliers, after w has been eliminated.
        let in_alpha = |&i: &usize| {
            let weight =
                |&j: &usize| if full.contains(&j) { fit.alpha[j].exact().cloned() } else { Some((&alphas[j]).into()) };
            let term = |j: &usize| Some(self.machine.gram(i, *j)?.exact()?.scale(&labels[*j]) * weight(j)?);
            Some(format!(
                "{} = {}",
                self.linear(
                    &(free.iter().chain(&full).map(term).sum::<Option<Form>>()? + Form::from(&Symbol::new("b")))
                ),
                labels[i]
            ))
        };
        let in_w = |&i: &usize| format!("{} = {}", self.linear(&self.margin_form(i).scale(&labels[i])), labels[i]);
        // Enough independent margin equations fix w and b by themselves.
        let rows = free.iter().map(|&i| [&self.data.points[i][..], &[Rat::ONE]].concat()).collect();
        let direct =
            self.machine.kernel.is_none() && crate::poly::matrix::rank(rows) == Some(self.data.points[0].len() + 1);
        let equations: Option<Vec<String>> =
            if direct { Some(free.iter().map(in_w).collect()) } else { free.iter().map(in_alpha).collect() };
        let indices = |set: &[usize]| set.iter().map(|i| (i + 1).to_string()).collect::<Vec<_>>();
        json!({
            "free": indices(&free),
            "full": indices(&full),
            "others": labels.len() - free.len() - full.len(),
            "direct": direct,
            "equations": equations.filter(|all| self.is_small() && all.iter().all(|equation| width(equation) < 70)),
            "alpha": self.is_small().then(|| self.tuple(fit.alpha.iter().map(|alpha| self.real(alpha)).collect())),
            "other_alpha": other.map(|other| self.is_small().then(|| self.reals(other.iter().cloned()))).map(|shown| json!({"alpha": shown})),
            "w": fit.w.as_ref().map(|w| self.reals(w.iter().cloned())),
            "b": self.real(&fit.b),
            "b_range": fit.b_range.as_ref().map(|ends| ends.each_ref().map(|end| self.real(end))),
        })
    }

    fn check(&self, fit: &Fit) -> Value {
        let (Dataset { points, labels, .. }, (free, full)) = (self.data, self.support(fit));
        let listed = |i: &usize| {
            points.len() <= MOST_LISTED || free.contains(i) || (full.contains(i) && full.len() <= MOST_LISTED)
        };
        let row = |i: usize| {
            let (mut row, excess) = (self.row(i), fit.margins[i].sub(&Rat::ONE.into()));
            (row["margin"], row["alpha"]) = (self.real(&fit.margins[i]).into(), self.real(&fit.alpha[i]).into());
            row["slack"] = excess
                .as_ref()
                .filter(|excess| excess.sign() == Some(-1))
                .map_or("0".into(), |excess| self.real(&excess.scale(&-Rat::ONE)))
                .into();
            row["kind"] = if free.contains(&i) {
                "free"
            } else if !full.contains(&i) {
                "zero"
            } else if fit.margins[i].sign() == Some(1) {
                "full"
            } else {
                "wrong"
            }
            .into();
            row
        };
        let rows: Vec<Value> = (0..points.len()).filter(listed).map(row).collect();
        let support: Vec<usize> = (0..points.len()).filter(|i| free.contains(i) || full.contains(i)).collect();
        let signed = |i: &usize| {
            Some(self.presenter.neat(&fit.alpha[*i].exact()?.scale(&labels[*i])))
                .filter(|expr| width(&expr.latex()) < 10)
        };
        let weights = support.iter().map(signed).collect::<Option<Vec<Expr>>>().filter(|weights| weights.len() <= 6);
        let scaled = |(weight, &i): (&Expr, &usize)| {
            let (minus, size) = weight.signed();
            format!(
                "{} {}{}{}",
                if minus { '-' } else { '+' },
                self.expr(size),
                if !self.latex {
                    "*"
                } else if points[i].len() == 1 {
                    r" \cdot "
                } else {
                    ""
                },
                if points[i].len() == 1 && points[i][0].is_negative() {
                    format!("({})", self.point(&points[i]))
                } else {
                    self.point(&points[i])
                }
            )
        };
        json!({
            "unlisted": points.len() - rows.len(),
            "unlisted_full": if full.len() > MOST_LISTED && points.len() > MOST_LISTED { full.len() } else { 0 },
            "rows": rows,
            "balance": weights.as_ref().map(|weights| self.expr(&Expr::sum(weights.clone()))),
            "combination": weights.filter(|_| fit.w.is_some() && self.is_small()).map(|weights| weights.iter().zip(&support).map(scaled).collect::<Vec<_>>().join(" ").trim_start_matches("+ ").to_owned()),
            "w": fit.w.as_ref().map(|w| self.reals(w.iter().cloned())),
            "norm_squared": self.real(&fit.norm_squared),
            "total_slack": self.real(&fit.total_slack),
            "total_alpha": Real::sum(fit.alpha.iter().cloned().map(Some)).map(|total| self.real(&total)),
            "value": self.real(&fit.value),
        })
    }

    fn classify(&self, fit: &Fit) -> Value {
        let row = |x: &Vec<Rat>| {
            let decision = self.machine.score(&fit.alpha, fit.w.as_deref(), x).and_then(|score| score.add(&fit.b));
            let size = decision.as_ref().and_then(|decision| Some(decision.scale(&i64::from(decision.sign()?).into())));
            let distance = || size.as_ref()?.div(&fit.norm_squared.sqrt()?);
            json!({"point": self.point(x), "decision": decision.as_ref().map(|d| self.real(d)), "sign": decision.as_ref().and_then(Real::sign), "distance": distance().map(|d| self.real(&d))})
        };
        json!({"rows": self.data.queries.iter().map(row).collect::<Vec<_>>()})
    }

    fn answer(&self, fit: &Fit, run: Option<&Run>) -> Value {
        let (free, full) = self.support(fit);
        let mut support = [free, full].concat();
        support.sort_unstable();
        let boundary = |w: &Vec<Rat>| {
            let form = combination(w.iter().cloned(), &Symbol::family("x", w.len())) + fit.b.exact()?;
            Some(self.linear(&form)).filter(|text| width(text) < 50 && !form.is_constant())
        };
        let half = fit.norm_squared.sqrt().and_then(|norm| Real::from(Rat::ONE).div(&norm));
        json!({
            "w": fit.w.as_ref().map(|w| self.reals(w.iter().cloned())),
            "b": self.real(&fit.b),
            "b_range": fit.b_range.is_some(),
            "alpha": self.is_small().then(|| self.tuple(fit.alpha.iter().map(|alpha| self.real(alpha)).collect())),
            "boundary": fit.w.as_ref().and_then(boundary),
            "support": support.iter().map(|i| (i + 1).to_string()).collect::<Vec<_>>(),
            "width": half.as_ref().map(|half| self.real(&half.scale(&2.into()))),
            "half_width": half.as_ref().map(|half| self.real(half)),
            "value": self.real(&fit.value),
            "perceptron_margin": run.and_then(|run| self.perceptron_margin(run)),
        })
    }

    fn perceptron_margin(&self, run: &Run) -> Option<String> {
        let last = run.updates.last().filter(|_| run.converged)?;
        let least =
            self.data.points.iter().zip(&self.data.labels).map(|(x, y)| (dot(&last.w, x) + &last.b) * y).min()?;
        Some(self.real(&Real::from(least).div(&Real::from(dot(&last.w, &last.w)).sqrt()?)?))
    }

    fn perceptron(&self, run: &Run) -> Value {
        let row = |u: &crate::derive::svm::Update| json!({"pass": u.pass, "index": u.point + 1, "margin": self.datum(&u.margin), "w": self.point(&u.w), "b": self.datum(&u.b)});
        json!({"rows": run.updates.iter().take(MOST_LISTED).map(row).collect::<Vec<_>>(), "count": run.updates.len(), "last": run.updates.last().map(row), "converged": run.converged})
    }

    fn overlap(&self, weights: &[Rat]) -> Value {
        let positive: Vec<Rat> = weights
            .iter()
            .zip(&self.data.labels)
            .map(|(w, y)| if y.is_positive() { w.clone() } else { Rat::ZERO })
            .collect();
        let row = |i: usize| {
            let mut row = self.row(i);
            row["weight"] = self.real(&weights[i].clone().into()).into();
            row
        };
        json!({"rows": (0..weights.len()).filter(|&i| !weights[i].is_zero()).map(row).collect::<Vec<_>>(), "common": self.machine.kernel.is_none().then(|| self.reals(self.machine.weights(&positive)))})
    }
}
