//! The problem restated, any reformulation, the Lagrangian, the KKT conditions, and their check at a point.

use serde_json::{Value, json};

use super::{View, merged, step, width};
use crate::model::{Derivation, Outcome, Reformulation, Style};
use crate::normal::{Form, Point, Signs};
use crate::syntax::{Comparison, Expr, Relation, Symbol};
use crate::verify::cases::live_inequalities;
use crate::verify::reformulate::{AtZero, at_zero};

/// With more variables than this, the check of stationarity is stated without its numbers.
const MOST_CHECKED: usize = 6;
/// A term with more symbols than this would repeat its whole bracket in too many derivatives.
const LONGEST_BRACKET: usize = 8;

impl View<'_> {
    /// Comparisons as written, with runs such as x ≥ 0, y ≥ 0 joined.
    pub(super) fn listed(&self, comparisons: &[Comparison]) -> Vec<Value> {
        let alike = |a: &Comparison, b: &Comparison| {
            let bound =
                |c: &Comparison| matches!(c.left, Expr::Symbol(_)) && c.label.is_none() && c.relation != Relation::Eq;
            bound(a) && bound(b) && (a.relation, &a.right) == (b.relation, &b.right)
        };
        let maths = &self.maths;
        let run = |run: &[Comparison]| {
            let names: String = run[..run.len() - 1].iter().map(|c| maths.expr(&c.left) + ", ").collect();
            json!({"claim": names + &maths.comparison(&run[run.len() - 1]), "label": run[0].label})
        };
        let (mut items, mut rest) = (Vec::new(), comparisons);
        while !rest.is_empty() {
            let plain = rest.windows(2).position(|pair| pair[0].opens_range(&pair[1])).unwrap_or(rest.len());
            items.extend(rest[..plain].chunk_by(alike).flat_map(|chunk| chunk.chunks(12)).map(run));
            if let [low, high, ..] = &rest[plain..] {
                let claim = format!(
                    "{} {} {}",
                    maths.expr(&low.right),
                    maths.relation(low.relation.reversed()),
                    maths.comparison(high)
                );
                items.push(json!({"claim": claim, "label": low.label}));
            }
            rest = &rest[rest.len().min(plain + 2)..];
        }
        items
    }

    pub(super) fn problem(&self) -> Value {
        let (maths, program) = (&self.maths, self.maths.program);
        let (objective, constraints) =
            (maths.expr(&program.problem.objective), self.listed(&program.problem.constraints));
        let length =
            constraints.iter().filter_map(|c| c["claim"].as_str()).map(width).sum::<usize>() + width(&objective);
        step(
            "setup",
            "problem",
            json!({
                "goals": program.goals(),
                "name": maths.symbol(&program.names.objective),
                "objective": objective,
                "constraints": constraints,
                "parameters": maths.symbols(&program.problem.parameters),
                "assumptions": self.listed(&program.problem.assumptions),
            "implied": maths.conditions(program.assumptions.iter().skip(program.problem.assumptions.len())),
                "long": length > 110 || constraints.len() > 5,
            }),
        )
    }

    pub(super) fn reformulation(&self, how: &Reformulation, inner: &Derivation) -> Value {
        let (maths, program) = (&self.maths, self.maths.program);
        let (name, goals) = (maths.symbol(&program.names.objective), program.goals());
        let objective =
            maths.compare(&(&inner.program.names.objective).into(), Relation::Eq, &inner.program.problem.objective);
        let zero = |symbol: &Symbol| match at_zero(program, symbol, &program.given) {
            Some(AtZero::Infeasible(i)) => json!({"variable": maths.symbol(symbol), "breaks": maths.constraint(i)}),
            Some(AtZero::Constant(value)) => json!({"variable": maths.symbol(symbol), "value": maths.form(&value)}),
            None => Value::Null,
        };
        match how {
            Reformulation::Positive(symbols) => {
                let zeros: Vec<Value> = symbols.iter().map(zero).collect();
                let shared =
                    zeros.iter().all(|z| (&z["breaks"], &z["value"]) == (&zeros[0]["breaks"], &zeros[0]["value"]));
                step(
                    "setup",
                    "positive",
                    json!({"name": name, "variables": maths.symbols(symbols), "zeros": zeros, "shared": shared}),
                )
            }
            Reformulation::Closure | Reformulation::Forced => {
                let kind = if *how == Reformulation::Closure { "closure" } else { "forced" };
                step("setup", kind, json!({"constraints": self.listed(&inner.program.problem.constraints)}))
            }
            Reformulation::Base | Reformulation::Logarithm => {
                let square = matches!(program.problem.objective, Expr::Call(crate::syntax::Function::Sqrt, _));
                let kind = if *how == Reformulation::Logarithm { "logarithm" } else { "base" };
                step(
                    "setup",
                    kind,
                    json!({"name": name, "goals": goals, "square": square, "objective": maths.lines([objective])}),
                )
            }
        }
    }

    pub(super) fn return_from(&self, how: &Reformulation, inner: &Derivation) -> Vec<Value> {
        let (maths, program) = (&self.maths, self.maths.program);
        let name = maths.symbol(&program.names.objective);
        let back = |(answer, easier): (&crate::model::Answer, &crate::model::Answer)| match (&answer.outcome, how) {
            (Outcome::Optimal { value, points, .. }, _) => {
                let scaled =
                    matches!(how, Reformulation::Base | Reformulation::Logarithm) && program.goals().len() == 1;
                let kind = match how {
                    Reformulation::Positive(symbols)
                        if symbols
                            .iter()
                            .all(|s| matches!(at_zero(program, s, &program.given), Some(AtZero::Infeasible(_)))) =>
                    {
                        return None;
                    }
                    Reformulation::Forced => return None,
                    Reformulation::Positive(_) => "from_positive",
                    Reformulation::Closure => "from_closure",
                    _ => "from_monotone",
                };
                Some(step(
                    "setup",
                    kind,
                    json!({
                        "goal": answer.goal,
                        "when": maths.conditions(&answer.when),
                        "name": name,
                        "inner": maths.symbol(&inner.program.names.objective),
                        "value": maths.equals(&name, &[value]),
                        "multipliers": maths.assign(&self.multipliers(), &points[0]).into_iter().filter(|_| scaled).collect::<Vec<_>>(),
                    }),
                ))
            }
            (Outcome::NotAttained { .. }, Reformulation::Closure) => self.verdict(answer).pop(),
            _ => easier.outcome.value().and_then(|_| self.verdict(answer).pop()),
        };
        let mut steps: Vec<Value> = self.derivation.answers.iter().zip(&inner.answers).filter_map(back).collect();
        steps.dedup_by(|a, b| a["kind"] == "from_closure" && (&a["kind"], &a["goal"]) == (&b["kind"], &b["goal"]));
        steps
    }

    /// The terms of the Lagrangian after the objective's, each with its constraint's function.
    fn penalties(&self) -> Vec<Expr> {
        let program = self.maths.program;
        let term = |(i, constraint): (usize, &crate::model::Constraint)| {
            let (body, reversed) = program.body(i);
            let (first, multiplier) = (body.signed().1.factors()[0].clone(), Expr::from(&constraint.multiplier));
            let product = match body.signed() {
                (minus, Expr::Product(factors)) if first.as_rational().is_some() => {
                    Expr::product([first, multiplier].into_iter().chain(factors[1..].iter().cloned())).negated_if(minus)
                }
                _ => Expr::product([multiplier, body]),
            };
            product.negated_if((constraint.weight < 0) != reversed)
        };
        program.constraints.iter().enumerate().map(term).collect()
    }

    /// The terms of one partial derivative, keeping the shape of the terms that they come from.
    fn slopes(&self, terms: &[(Expr, Form)], variable: &Symbol) -> Vec<(Expr, Form)> {
        let presenter = &self.maths.presenter;
        let slope = |(written, form): &(Expr, Form)| {
            let slope = Some(form.derivative(variable)).filter(|slope| !slope.is_zero())?;
            let bracketed = written.signed().1.any(&mut |e| matches!(e, Expr::Sum(_)));
            let (expanded, factored) = (
                presenter.expanded(&slope),
                (bracketed && slope.as_term().is_none() || slope.has_denominator()).then(|| presenter.factored(&slope)),
            );
            let powered = written.any(&mut |e| matches!(e, Expr::Power(base, _) if matches!(**base, Expr::Sum(_))));
            Some((
                factored.filter(|f| f.size() <= expanded.size() + if powered { 4 } else { 1 }).unwrap_or(expanded),
                slope,
            ))
        };
        terms.iter().filter(|(_, form)| form.mentions(variable)).filter_map(slope).collect()
    }

    fn with_forms<'t>(&self, terms: impl IntoIterator<Item = &'t Expr>) -> Vec<(Expr, Form)> {
        let form = |term| self.maths.program.facts.form(term).expect("the program was built from these terms");
        terms.into_iter().map(|term| (term.clone(), form(term))).collect()
    }

    /// The terms of the objective. Those of a quadratic that are too long to differentiate one by one are multiplied out.
    fn objective_terms(&self) -> Vec<(Expr, Form)> {
        let program = self.maths.program;
        let (written, quadratic) = (program.problem.objective.terms(), program.is_quadratic());
        let mut terms =
            self.with_forms(written.iter().filter(|term| !quadratic || term.symbols().len() <= LONGEST_BRACKET));
        if terms.len() < written.len() {
            let rest = &program.objective - terms.iter().map(|(_, form)| form.clone()).sum::<Form>();
            terms.insert(0, (Expr::from(0), rest));
        }
        terms
    }

    pub(super) fn setup(&mut self) -> Vec<Value> {
        let (maths, program) = (&self.maths, self.maths.program);
        let (names, gradient_style) = (&program.names, program.notation.style == Style::Gradient);
        let standard = |i: usize| {
            let ((body, reversed), constraint) = (program.body(i), &program.constraints[i]);
            let relation = if constraint.equality {
                Relation::Eq
            } else if reversed {
                Relation::Ge
            } else {
                Relation::Le
            };
            format!("{} = {}", maths.symbol(&constraint.name), maths.compare(&body, relation, &0.into()))
        };
        let standards = (0..program.constraints.len()).map(standard);
        let constraints = if (2..=3).contains(&program.equalities().len()) && program.constraints.len() <= 4 {
            maths.show_apart(standards)
        } else {
            maths.show(standards)
        };
        let penalties = self.penalties();
        let whole = Expr::sum([program.problem.objective.clone()].into_iter().chain(penalties.clone()));
        let lagrangian = maths.show([maths.compare(&(&names.lagrangian).into(), Relation::Eq, &whole)]);
        let named = |(i, c): (usize, &crate::model::Constraint)| {
            Expr::product([(&c.multiplier).into(), (&c.name).into()]).negated_if((c.weight < 0) != program.body(i).1)
        };
        let pattern =
            Expr::sum([(&names.objective).into()].into_iter().chain(program.constraints.iter().enumerate().map(named)));

        let (own, added) = (self.objective_terms(), self.with_forms(&penalties));
        let function = maths.symbol(if program.constraints.is_empty() { &names.objective } else { &names.lagrangian });
        let stationary = |(variable, expected): (&Symbol, &Form)| {
            let (left, right) = (self.slopes(&own, variable), self.slopes(&added, variable));
            // One quotient of radicals can have two forms. If the terms are not seen to add up, the whole is shown.
            let [left, right] = match left.iter().chain(&right).map(|(_, form)| form.clone()).sum::<Form>() == *expected
            {
                true => [left, right].map(|terms| Expr::sum(terms.into_iter().map(|(expr, _)| expr))),
                false => [maths.presenter.expanded(expected), 0.into()],
            };
            if gradient_style && !program.constraints.is_empty() {
                return maths.compare(&left, Relation::Eq, &Expr::from(0).minus(&right));
            }
            let (variable, sum) = (maths.symbol(variable), maths.expr(&Expr::sum([left, right])));
            if maths.latex {
                format!(r"\frac{{\partial {function}}}{{\partial {variable}}} = {sum} = 0")
            } else {
                format!("d{function}/d{variable} = {sum} = 0")
            }
        };
        let slopes = program.variables().iter().zip(program.stationarity()).map(stationary);
        // Nonlinear equations are used one at a time, so each needs a number of its own.
        let stationarity = if program.is_quadratic() { maths.show(slopes) } else { maths.show_apart(slopes) };
        let (equalities, inequalities) = (program.equalities(), program.inequalities());
        let multipliers = |kind: &[usize]| maths.symbols(kind.iter().map(|&i| &program.constraints[i].multiplier));
        let slackness =
            maths.show(inequalities.iter().map(|&i| maths.compare(penalties[i].signed().1, Relation::Eq, &0.into())));
        let stated = program.problem.constraints.iter().filter(|c| c.relation.is_strict()).count();
        let live = live_inequalities(program);
        let shared = json!({
            "goals": program.goals(),
            "sense": program.sense,
            "style": program.notation.style,
            "name": maths.symbol(&names.objective),
            "lagrangian_name": maths.symbol(&names.lagrangian),
            "functions": maths.symbols(program.constraints.iter().map(|c| &c.name)),
            "multipliers": maths.symbols(&program.multipliers()),
            "equalities": multipliers(&equalities),
            "inequalities": multipliers(&inequalities),
            "constraint_ids": constraints.keys,
        });
        let with = |kind: &str, own: Value| step("setup", kind, merged(&shared, &own));
        let steps = vec![
            with(
                "lagrangian",
                json!({
                    "constraints": constraints.lines,
                    "lagrangian": lagrangian.lines,
                    "pattern": (program.constraints.len() <= 4).then(|| maths.expr(&pattern)),
                    "reversed": inequalities.first().is_some_and(|&i| program.body(i).1),
                    "domain": maths.conditions(&program.domain),
                    "strict": stated > 0,
                }),
            ),
            with(
                "conditions",
                json!({
                    "stationarity": stationarity.lines,
                    "signs": maths.lines(inequalities.chunks(10).map(|chunk| format!("{} {} 0", multipliers(chunk).join(", "), maths.relation(Relation::Ge)))),
                    "slackness": slackness.lines,
                    "never_tight": inequalities.iter().filter(|i| !live.contains(i)).map(|&i| maths.constraint(i)).collect::<Vec<_>>(),
                    "kinks": program.kinks.iter().map(|kink| maths.compare(&maths.presenter.expanded(kink), Relation::Ne, &0.into())).collect::<Vec<_>>(),
                }),
            ),
        ];
        let lagrangian_keys =
            if gradient_style || program.constraints.is_empty() { Vec::new() } else { lagrangian.keys };
        (self.constraint_keys, self.stationarity_keys, self.lagrangian_keys, self.slackness_keys) =
            (constraints.keys, stationarity.keys, lagrangian_keys, slackness.keys);
        steps
    }

    /// The KKT conditions with the numbers in.
    pub(super) fn check(&self, point: &Point) -> Option<Value> {
        let (maths, program) = (&self.maths, self.maths.program);
        let at = |form: &Form| program.given.substitute(form, point).ok();
        let readable = point.values().all(|value| maths.number(value).1 && value.size() < 9);
        (!program.constraints.is_empty()
            && (readable || !program.inequalities().is_empty())
            && program.problem.parameters.len() < 2)
            .then_some(())?;
        let sum = |terms: Vec<Form>| {
            let values: Vec<Expr> =
                terms.iter().map(|term| Some(maths.presenter.neat(&at(term)?))).collect::<Option<_>>()?;
            let shown = if values.len() > 1 { Expr::Sum(values) } else { Expr::sum(values) };
            Some(maths.compare(&shown, Relation::Eq, &0.into()))
        };
        let terms = self.with_forms(&[program.problem.objective.terms(), &self.penalties()].concat());
        let stationary = |variable: &Symbol| {
            Some(
                json!({"variable": maths.symbol(variable), "numbers": sum(self.slopes(&terms, variable).into_iter().map(|(_, form)| form).collect())?}),
            )
        };
        let short = |claim: &Value| claim["numbers"].as_str().is_some_and(|text| width(text) < 56);
        let stationarity: Vec<Value> = program
            .variables()
            .iter()
            .filter(|_| readable && program.variables().len() <= MOST_CHECKED)
            .map(stationary)
            .collect::<Option<_>>()?;
        let equality = |&i: &usize| {
            let terms = self.with_forms(program.body(i).0.terms()).into_iter().map(|(_, form)| form).collect();
            Some(json!({"name": maths.symbol(&program.constraints[i].name), "numbers": sum(terms)?}))
        };
        let equalities: Vec<Value> =
            program.equalities().iter().filter(|_| readable).map(equality).collect::<Option<_>>()?;
        let inequality = |&i: &usize| {
            let (constraint, reversed) = (&program.constraints[i], program.body(i).1);
            let value = at(&constraint.form)?;
            Some(json!({
                "constraint": Some(maths.constraint(i)).filter(|text| width(text) < 36),
                "name": maths.symbol(&constraint.name),
                "value": maths.cell(&if reversed { -&value } else { value.clone() }),
                "multiplier": maths.equals(&maths.symbol(&constraint.multiplier), &[&point[&constraint.multiplier]]),
                "active": program.given.sign(&value) == Signs::ZERO,
            }))
        };
        let complete = !stationarity.is_empty() && stationarity.iter().chain(&equalities).all(short);
        Some(step(
            "setup",
            "check",
            json!({
                "point": maths.assign(program.variables(), point),
                "stationarity": if complete { stationarity } else { Vec::new() },
                "equalities": if complete { equalities } else { Vec::new() },
                "inequalities": program.inequalities().iter().map(inequality).collect::<Option<Vec<_>>>()?,
                "reversed": program.notation.reverses(program.sense),
                "stationarity_ids": self.stationarity_keys,
            "has_equalities": !program.equalities().is_empty(),
            }),
        ))
    }
}
