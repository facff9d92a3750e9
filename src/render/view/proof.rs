//! Why the verdict is global: theorems, existence, certificates and escaping curves.

use serde_json::{Value, json};

use super::{View, step};
use crate::model::*;
use crate::normal::{Facts, Form, Point, determinant};
use crate::syntax::{Expr, Relation};
use crate::verify::convex::{Convex, premises};
use crate::verify::points::along;
use crate::verify::{answers, geometric};

/// Larger Hessians are described, not printed.
const LARGEST_SHOWN: usize = 4;

impl View<'_> {
    /// The Hessian of `sign` times a convex function, in its shortest description.
    fn curvature(&self, convex: &Convex, sign: i64) -> Value {
        let (maths, size) = (&self.maths, convex.hessian.len());
        let hessian: Vec<Vec<Form>> =
            convex.hessian.iter().map(|row| row.iter().map(|entry| entry.scale(&sign.into())).collect()).collect();
        let is_diagonal = (0..size).all(|i| (0..size).all(|j| i == j || hessian[i][j].is_zero()));
        let diagonal: Vec<&Form> = (0..size).map(|i| &hessian[i][i]).collect();
        let small = size <= LARGEST_SHOWN
            && !hessian.iter().flatten().any(Form::holds_root)
            && hessian.iter().flatten().map(Form::size).sum::<usize>() < 60;
        let minor = |k: usize| {
            Some(maths.form(&determinant(&hessian[..k].iter().map(|row| row[..k].to_vec()).collect::<Vec<_>>())?))
        };
        let (shape, entries) = match diagonal.first() {
            _ if hessian.iter().flatten().all(Form::is_zero) => ("linear", Vec::new()),
            Some(only) if size == 1 => ("single", vec![maths.cell(only)]),
            Some(first) if is_diagonal && first.as_rational().is_some() && diagonal.iter().all(|d| d == first) => (
                "scalar",
                vec![
                    maths
                        .expr(&Expr::product([maths.presenter.neat(first), (&crate::syntax::Symbol::new("I")).into()])),
                ],
            ),
            _ if is_diagonal && size <= 2 * LARGEST_SHOWN => {
                ("diagonal", diagonal.iter().map(|entry| maths.cell(entry)).collect())
            }
            _ if small => ("matrix", (1..=size).filter(|_| convex.strict || size == 2).filter_map(minor).collect()),
            _ => ("large", Vec::new()),
        };
        json!({"shape": shape, "entries": entries, "matrix": (shape == "matrix").then(|| maths.matrix(&hessian)), "strict": convex.strict, "convex": sign > 0})
    }

    fn convexity(&self, answer: &Answer, proof: &Optimality, point: &Point, facts: &Facts) -> Option<Value> {
        let (maths, program, sign) = (&self.maths, self.maths.program, answer.goal.sign());
        let found = premises(program, answer.goal, proof, point, facts)?;
        let constraint = |(i, convex): &(usize, Convex)| json!({"name": maths.symbol(&program.constraints[*i].name), "curvature": self.curvature(convex, if program.body(*i).1 { -1 } else { 1 })});
        let solved = found.flat.as_ref().map(|flat| {
            flat.values.iter().map(|(symbol, value)| maths.equals(&maths.symbol(symbol), &[value])).collect::<Vec<_>>()
        });
        Some(json!({
            "function": ((*proof != Optimality::Convex || solved.is_some()) && !found.function.holds_root()).then(|| maths.expr(&maths.presenter.termwise(&found.function.scale(&sign.into())))),
            "along": solved,
            "curvature": self.curvature(&found.convex, sign),
            "curved": found.constraints.iter().map(constraint).collect::<Vec<_>>(),
            "multipliers": maths.assign(&program.multipliers(), point),
            "point": maths.assign(program.variables(), point),
            "restricted": !program.is_quadratic() && (!program.domain.is_empty() || !found.convex.hessian.iter().flatten().all(Form::is_constant) && !program.inequalities().is_empty()),
        }))
    }

    fn means(&self, answer: &Answer, point: &Point, facts: &Facts) -> Option<Value> {
        let (maths, program) = (&self.maths, self.maths.program);
        let bounds = geometric::bounds(program, answer.goal, point, facts)?;
        let inequality = |bound: &geometric::Bound| {
            let (total, mut terms) = (facts.substitute(&bound.product, point).ok()?, bound.terms.clone());
            terms.sort_by_key(|term| program.variables().iter().map(|v| !term.mentions(v)).collect::<Vec<_>>());
            let factor = |term: &Form| {
                let share = facts
                    .substitute(term, point)
                    .ok()?
                    .divide(&total)
                    .filter(|share| share.size() < 12 && !share.holds_root())?;
                Some(Expr::power(maths.presenter.factored(&term.divide(&share)?), maths.presenter.neat(&share)))
            };
            let product = Expr::product(terms.iter().map(factor).collect::<Option<Vec<_>>>()?);
            Some(maths.compare(&Expr::sum(terms.iter().map(|term| maths.presenter.neat(term))), Relation::Ge, &product))
        };
        let nested = bounds.iter().flat_map(|bound| &bound.terms).any(|term| {
            term.powers().any(|(atom, _)| atom.inner().is_some_and(|inner| inner.mentions_any(program.variables())))
        });
        let shown: Option<Vec<String>> = bounds.iter().filter(|bound| bound.terms.len() > 1).map(inequality).collect();
        let shown = shown.filter(|shown| !nested && !shown.is_empty());
        let sides = bounds
            .iter()
            .flat_map(|bound| bound.terms.iter().filter(|_| bound.terms.len() == 1).chain([&bound.product]));
        let powers = |side: &Form| {
            Some(
                maths.form(
                    &side
                        .collect(&mut |s| program.variables().contains(s))?
                        .pop_first()
                        .filter(|(m, _)| !m.is_one())?
                        .0
                        .into(),
                ),
            )
        };
        let products: Vec<String> = sides.filter_map(powers).collect();
        Some(
            json!({"products": products, "count": shown.as_ref().map(Vec::len), "means": shown.map(|shown| maths.lines(shown)), "point": maths.place(program.variables(), point), "stationarity_ids": self.stationarity_keys}),
        )
    }

    /// The sufficiency theorems that the answers use. With `ahead`, they come before the cases.
    pub(super) fn theorems(&self, ahead: bool) -> Vec<Value> {
        let (maths, program) = (&self.maths, self.maths.program);
        let mut steps: Vec<Value> = Vec::new();
        for answer in &self.derivation.answers {
            let Outcome::Optimal { value, points, proof, extent } = &answer.outcome else { continue };
            let facts = &program.given.with(&answer.when);
            let (kind, data) = match proof {
                Optimality::Convex => ("convex", self.convexity(answer, proof, &points[0], facts)),
                Optimality::LogConcave => ("log_concave", self.convexity(answer, proof, &points[0], facts)),
                Optimality::Lagrangian => ("lagrangian", self.convexity(answer, proof, &points[0], facts)),
                Optimality::Geometric => ("means", self.means(answer, &points[0], facts)),
                Optimality::Sign => ("sign", Some(json!({}))),
                Optimality::Comparison(_) | Optimality::Inherited => continue,
            };
            let general = matches!(proof, Optimality::Convex | Optimality::LogConcave);
            let Some(mut data) = data
                .filter(|_| !(general && steps.iter().any(|s| s["kind"] == kind && s["goal"] == json!(answer.goal))))
            else {
                continue;
            };
            let shared = json!({
                "goal": answer.goal,
                "when": if general { Vec::new() } else { maths.conditions(&answer.when) },
                "ahead": ahead,
                "value": maths.cell(value),
                "unique": matches!(extent, Extent::Unique(_)),
                "constraints": program.constraints.len(),
                "inequalities": program.inequalities().len(),
                "name": maths.symbol(&program.names.objective),
                "lagrangian_name": maths.symbol(&program.names.lagrangian),
                "lagrangian_shown": !self.lagrangian_keys.is_empty(),
            });
            shared.as_object().into_iter().flatten().for_each(|(key, value)| data[key] = value.clone());
            steps.push(step("proof", kind, data));
        }
        steps
    }

    /// The existence proofs that use a level of the objective, or those that do not.
    pub(super) fn existence(&self, levelled: bool) -> Vec<Value> {
        let (maths, program) = (&self.maths, self.maths.program);
        let mut steps: Vec<Value> = Vec::new();
        for answer in &self.derivation.answers {
            let (Outcome::Optimal { proof: Optimality::Comparison(proof), .. }
            | Outcome::Infeasible(Emptiness::NoCandidate(proof))
            | Outcome::NotAttained { proof: Unreached::Comparison(proof), .. }) = &answer.outcome
            else {
                continue;
            };
            let name = Expr::from(&program.names.objective);
            let relation = if answer.goal.sign() > 0 { Relation::Le } else { Relation::Ge };
            let level = proof
                .level
                .as_ref()
                .map(|level| {
                    Some(maths.presenter.neat(level))
                        .filter(|_| maths.number(level).1)
                        .unwrap_or((&program.names.level).into())
                })
                .map(|level| maths.compare(&name, relation, &level));
            let reason = |source: &Source| match source {
                Source::Test(Test::Constraint(i)) => Some(self.constraint_keys[*i].clone()),
                Source::Test(test) => Some(format!("${}$", maths.condition(&program.condition(*test)))),
                Source::Level => level.as_ref().map(|level| format!("${level}$")),
            };
            let reasons = |sources: &[Source]| sources.iter().filter_map(reason).collect::<Vec<_>>();
            let mut bounds: Vec<(Vec<String>, Vec<String>)> = Vec::new();
            for (symbols, sources) in &proof.bounds {
                match bounds.last_mut().filter(|(_, earlier)| *earlier == reasons(sources)) {
                    Some((known, _)) => known.extend(maths.symbols(symbols)),
                    None => bounds.push((maths.symbols(symbols), reasons(sources))),
                }
            }
            let edge = |(form, sources): &(Form, Vec<Source>)| json!({"edge": maths.compare(&maths.presenter.expanded(form), Relation::Eq, &0.into()), "uses": reasons(sources)});
            let existence = step(
                "proof",
                "existence",
                json!({
                    "goals": if levelled { vec![answer.goal] } else { program.goals().to_vec() },
                    "name": maths.expr(&name),
                    "level": level,
                    "named_level": proof.level.as_ref().filter(|level| !maths.number(level).1).map(|level| maths.equals(&maths.symbol(&program.names.level), &[level])),
                    "bounds": bounds.iter().map(|(variables, uses)| json!({"variables": variables, "uses": uses})).collect::<Vec<_>>(),
                    "edges": proof.edges.iter().map(edge).collect::<Vec<_>>(),
                    "attained": matches!(answer.outcome, Outcome::Optimal { .. }),
                    "constraints": program.problem.constraints.len(),
                }),
            );
            steps.extend((proof.level.is_some() == levelled && !steps.contains(&existence)).then_some(existence));
        }
        steps
    }

    pub(super) fn curve(&self, symbols: &[crate::syntax::Symbol], curve: &Point) -> Value {
        self.maths.lines(self.maths.assign(symbols, curve))
    }

    /// The evidence for a verdict other than an optimum.
    pub(super) fn verdict(&self, answer: &Answer) -> Vec<Value> {
        let (maths, program) = (&self.maths, self.maths.program);
        let facts = &program.given.with(&answer.when);
        let escape = |curve: &Point| {
            let value =
                along(program, facts).substitute(&program.objective, curve).ok().filter(|value| value.size() < 40);
            json!({"curve": self.curve(program.variables(), curve), "t": maths.symbol(&program.names.curve), "value": value.map(|value| maths.expr(&maths.presenter.termwise(&value)))})
        };
        let (kind, mut data) = match &answer.outcome {
            Outcome::Optimal { .. } | Outcome::Infeasible(Emptiness::Inherited) => return Vec::new(),
            Outcome::Unbounded(curve) => ("unbounded", escape(curve)),
            Outcome::NotAttained { bound, curve, proof } => {
                let mut data = escape(curve);
                data["bound"] = maths.cell(bound).into();
                data["why"] = match proof {
                    Unreached::Sign => "sign",
                    Unreached::Comparison(_) => "comparison",
                    Unreached::Inherited if matches!(self.derivation.route, Route::Via(Reformulation::Closure, _)) => {
                        "closure"
                    }
                    Unreached::Inherited => "monotone",
                }
                .into();
                ("not_attained", data)
            }
            Outcome::Infeasible(Emptiness::NoCandidate(_)) => ("no_candidate", json!({})),
            Outcome::Infeasible(Emptiness::Farkas(_)) if answer.goal != program.goals()[0] => return Vec::new(),
            Outcome::Infeasible(Emptiness::Farkas(weights)) => {
                let row = |(test, weight): &(Test, Form)| {
                    let condition = program.condition(*test);
                    let written =
                        if let Test::Constraint(i) = test { maths.constraint(*i) } else { maths.condition(&condition) };
                    json!({"constraint": written, "standard": maths.compare(&maths.presenter.expanded(&condition.form), condition.relation, &0.into()), "weight": maths.form(weight)})
                };
                let relations: Vec<Relation> =
                    weights.iter().map(|(test, _)| program.condition(*test).relation).collect();
                let relation = [Relation::Gt, Relation::Ge]
                    .into_iter()
                    .find(|relation| relations.contains(relation))
                    .unwrap_or(Relation::Eq);
                let (sum, signs) = answers::farkas(program, weights, facts).unzip();
                let sum = sum.map(|sum| maths.compare(&maths.presenter.expanded(&sum), relation, &0.into()));
                let signs = maths.conditions(signs.iter().flatten());
                ("farkas", json!({"rows": weights.iter().map(row).collect::<Vec<_>>(), "sum": sum, "signs": signs}))
            }
            Outcome::Unproved { best, missing } => {
                ("unproved", json!({"missing": missing, "has_best": best.is_some()}))
            }
        };
        (data["goal"], data["when"], data["name"]) =
            (json!(answer.goal), json!(maths.conditions(&answer.when)), maths.symbol(&program.names.objective).into());
        data["constraints"] = program.problem.constraints.len().into();
        vec![step("proof", kind, data)]
    }
}
