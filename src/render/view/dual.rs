//! The dual function, the dual problem and its solution.

use serde_json::{Value, json};

use super::{View, merged, step};
use crate::model::*;
use crate::normal::{Form, Point};
use crate::number::Rat;
use crate::render::Detail;
use crate::syntax::{Problem, Relation};
use crate::verify::dual::{domain, function, problem};

impl View<'_> {
    fn stated(&self, problem: &Problem) -> Value {
        json!({"goal": problem.goals[0], "objective": self.maths.expr(&problem.objective), "constraints": self.listed(&problem.constraints)})
    }

    /// The minimisers of the Lagrangian, each through the multipliers alone where the later ones allow.
    fn minimisers(&self, function: &DualFunction) -> Point {
        let mut point = Point::new();
        for Stage { variable, best, .. } in function.stages.iter().rev() {
            point.extend(
                best.as_ref()
                    .and_then(|best| self.maths.program.facts.substitute(best, &point).ok())
                    .map(|best| (variable.clone(), best)),
            );
        }
        point
    }

    fn dual_function(&self, function: &DualFunction, label: &str) -> Value {
        let (maths, program) = (&self.maths, self.maths.program);
        let of = |shapes: &'static [Shape]| function.stages.iter().filter(move |stage| shapes.contains(&stage.shape));
        let conditions = |shapes| {
            let mut all = maths.conditions(of(shapes).filter_map(|stage| stage.condition.as_ref()));
            all.dedup();
            all
        };
        let vanishing = |stage: &Stage| {
            Some(maths.compare(
                &maths.presenter.expanded(&stage.condition.as_ref()?.form.scale(&program.sense.sign().into())),
                Relation::Eq,
                &0.into(),
            ))
        };
        let (minimisers, curved) = (self.minimisers(function), &[Shape::Quadratic, Shape::Curved]);
        let variables: Vec<_> =
            program.variables().iter().filter(|v| of(curved).any(|stage| stage.variable == **v)).collect();
        let best =
            maths.show(variables.iter().filter_map(|v| Some(maths.equals(&maths.symbol(v), &[minimisers.get(v)?]))));
        let linear: Vec<&Stage> = of(&[Shape::Linear]).filter(|stage| stage.condition.is_some()).collect();
        json!({
            "curved": maths.symbols(variables),
            "best": best.lines,
            "best_ids": best.keys,
            "curved_when": conditions(curved),
            "open_edge": of(curved).any(|stage| stage.condition.as_ref().is_some_and(|c| c.relation == Relation::Gt)),
            "linear": maths.symbols(linear.iter().map(|stage| &stage.variable)),
            "vanishing": maths.lines(linear.iter().filter_map(|stage| vanishing(stage))),
            "half_line": maths.symbols(of(&[Shape::HalfLine]).map(|stage| &stage.variable)),
            "half_line_when": conditions(&[Shape::HalfLine]),
            "formula": maths.lines([format!("{label} = {}", maths.expr(&maths.presenter.termwise(&function.value)))]),
        })
    }

    /// How the dual is solved by hand: its slopes at the multipliers, where no other condition binds.
    fn slopes_at(&self, function: &DualFunction, point: &Point) -> Option<Value> {
        let (maths, program) = (&self.maths, self.maths.program);
        let inside = |c: &crate::normal::Condition| {
            c.relation == Relation::Gt
                && program.given.substitute(&c.form, point).is_ok_and(|v| program.given.sign(&v).is(Relation::Gt))
        };
        (program.constraints.len() <= 3
            && function.stages.iter().filter_map(|stage| stage.condition.as_ref()).all(inside))
        .then_some(())?;
        let slope = |constraint: &Constraint| {
            let slope = function.value.derivative(&constraint.multiplier);
            let there = program.given.substitute(&slope, point).ok().filter(|_| slope.size() < 30)?;
            Some(
                json!({"multiplier": maths.symbol(&constraint.multiplier), "slope": maths.expr(&maths.presenter.termwise(&slope)), "there": maths.cell(&there), "level": there.is_zero()}),
            )
        };
        program.constraints.iter().map(slope).collect()
    }

    /// The dual function at a few values of a single multiplier.
    fn samples(&self, function: &DualFunction, point: &Point) -> Option<Value> {
        let (maths, program) = (&self.maths, self.maths.program);
        let [multiplier] = &program.multipliers()[..] else { return None };
        let best = point.get(multiplier).map_or(Some(Rat::ONE), |value| {
            Some(value.decimal(1)?.as_rational()?).filter(|_| value.as_rational().is_none()).or(value.as_rational())
        })?;
        let unit = if best.is_zero() { Rat::ONE } else { best.abs() };
        let sample = |k: i64| {
            let at: Point = [(multiplier.clone(), (&best + &unit * Rat::new(k, 2)).into())].into();
            let value = |form: &Form| program.given.substitute(form, &at).ok();
            domain(program, function)
                .iter()
                .all(|c| value(&c.form).is_some_and(|v| program.given.sign(&v).is(c.relation)))
                .then_some(())?;
            Some(
                json!({"at": maths.form(&at[multiplier]), "value": value(&function.value).map(|value| maths.decimal(&value).filter(|_| value.as_rational().is_none()).unwrap_or_else(|| maths.cell(&value)))?}),
            )
        };
        Some((-2..=2).filter_map(sample).collect())
    }

    /// For a linear programme, the dual of its dual, in the original variables.
    fn bidual(&self, dual: &Problem) -> Option<Value> {
        let program = self.maths.program;
        let mut second = Program::new(dual.clone(), &Notation::default())
            .ok()
            .filter(|_| program.objective.is_linear_in(program.variables()) && program.is_quadratic())?;
        let rows = second.constraints.iter_mut().filter(|c| c.form.terms().len() > 1 || c.equality).collect::<Vec<_>>();
        (rows.len() == program.variables().len()).then_some(())?;
        for (row, variable) in rows.into_iter().zip(program.variables()) {
            row.multiplier = variable.clone();
        }
        // An equality's multiplier is free, so it may be taken with the sign that gives back the variable itself.
        let coefficient = |second: &Program, variable| second.lagrangian().derivative(variable);
        for (i, variable) in (0..second.constraints.len())
            .filter_map(|i| Some((i, program.variables().iter().find(|v| **v == second.constraints[i].multiplier)?)))
            .collect::<Vec<_>>()
        {
            if second.constraints[i].equality
                && coefficient(&second, variable) != program.lagrangian().derivative(variable)
            {
                second.constraints[i].weight *= -1;
            }
        }
        let again = problem(&second, &function(&second)?);
        let normal = |problem: &Problem| {
            let program = Program::new(problem.clone(), &Notation::default()).ok()?;
            let rows = program
                .constraints
                .iter()
                .map(|c| (c.equality, if c.equality { c.form.primitive() } else { c.form.clone() }));
            Some((program.objective.clone(), rows.collect::<std::collections::BTreeSet<_>>()))
        };
        (normal(&again)? == normal(&program.problem)?).then(|| self.stated(&again))
    }

    pub(super) fn dual(&self) -> Vec<Value> {
        let (Some(dual), maths, program) = (&self.derivation.dual, &self.maths, self.maths.program) else {
            return Vec::new();
        };
        let (answers, asked) = (&self.derivation.answers, !self.request.parts.is_empty());
        let brief = dual.function.as_ref().is_some_and(|function| {
            function.value.size() < 120
                && function.stages.iter().filter_map(|s| s.best.as_ref()).all(|best| best.size() < 40)
        });
        let routine = answers.len() == 1
            && matches!(self.derivation.route, Route::Direct(_))
            && program.problem.parameters.len() < 2
            && brief;
        // Courses on calculus and economics do not teach duality.
        let taught = matches!(program.notation.style, Style::Plus | Style::Minus)
            && program.objective.degree_in(program.variables()).is_some();
        let convex = matches!(answers[0].outcome, Outcome::Optimal { proof: Optimality::Convex, .. });
        if !(asked || self.request.detail == Detail::Full || (routine && taught && convex)) {
            return Vec::new();
        }
        let (point, multipliers) = (&answers[0].outcome.points()[0], program.multipliers());
        let arguments =
            if multipliers.len() > 3 { String::new() } else { format!("({})", maths.symbols(&multipliers).join(", ")) };
        let label = maths.symbol(&program.names.dual) + &arguments;
        let shared = json!({
            "goal": program.sense,
            "name": maths.symbol(&program.names.objective),
            "dual_name": maths.symbol(&program.names.dual),
            "label": label,
            "lagrangian_name": maths.symbol(&program.names.lagrangian),
            "variables": maths.symbols(program.variables()),
            "multipliers": maths.symbols(&multipliers),
            "signed": !program.inequalities().is_empty(),
            "t": maths.symbol(&program.names.curve),
            "primal": answers[0].outcome.value().filter(|_| answers.len() == 1).map(|value| maths.cell(value)),
            "lagrangian": self.lagrangian_keys.is_empty().then(|| maths.lines([maths.equals(&maths.symbol(&program.names.lagrangian), &[&program.lagrangian()])])),
        });
        let with = |kind: &str, own: Value| step("dual", kind, merged(&shared, &own));
        let mut steps = vec![with("definition", json!({}))];
        let thorough = asked || self.request.detail == Detail::Full;
        if let Some(function) = &dual.function {
            let (problem, form) = (problem(program, function), self.dual_function(function, &label));
            let slack: Vec<_> = multipliers.iter().filter(|m| !problem.variables.contains(m)).collect();
            steps.push(with("function", form));
            steps.push(with("problem", json!({"problem": self.stated(&problem), "slack": maths.symbols(slack), "samples": self.samples(function, point).filter(|_| thorough), "bidual": thorough.then(|| self.bidual(&problem))})));
        }
        steps.push(match &dual.optimum {
            DualOptimum::Multipliers => {
                let on_formula = |f: &&DualFunction| domain(program, f).iter().all(|c| program.given.substitute(&c.form, point).is_ok_and(|v| program.given.sign(&v).is(c.relation)));
                let function = dual.function.as_ref().filter(|_| answers.len() == 1).filter(on_formula);
                let recovers = function.is_some_and(|f| f.stages.iter().all(|s| s.best.is_some() && s.condition.as_ref().is_none_or(|c| c.relation == Relation::Gt)));
                with("attained", json!({
                    "at": (answers.len() == 1).then(|| maths.assign(&multipliers, point)),
                    "on_formula": function.is_some(),
                    "slopes": function.and_then(|function| self.slopes_at(function, point)),
                    "recovered": recovers.then(|| maths.assign(program.variables(), point)),
                    "linear": (0..multipliers.len()).all(|i| program.is_linear(i)),
                    "convex": convex,
                    "slater": dual.slater.as_ref().map(|point| maths.assign(program.variables(), point)),
                }))
            }
            DualOptimum::Limit(curve) => {
                let search = self.derivation.innermost().1;
                let none = program.kinks.is_empty() && crate::verify::cases::lists_kkt_points(program, search) && search.cases.iter().flat_map(|c| c.branch.leaves()).all(|end| end.levels().is_empty() && end.candidates().iter().all(|c| matches!(c.verdict, Verdict::Rejected { .. })));
                let unattained = none && matches!(self.derivation.route, Route::Direct(_));
                let convex = crate::verify::answers::suffices(program, program.sense, &Optimality::Convex, point, &program.given);
                with("limit", json!({"curve": self.curve(&multipliers, curve), "unattained": unattained, "convex": convex}))
            }
            DualOptimum::Solved(inner) | DualOptimum::Relaxed(inner) => {
                let outcome = &inner.answers[0].outcome;
                let gap = outcome.value().zip(answers[0].outcome.value()).map(|(d, p)| (p - d).scale(&program.sense.sign().into()));
                let at = outcome.points().first().map(|point| maths.assign(inner.program.variables(), point));
                with("solved", json!({"value": outcome.value().map(|value| maths.cell(value)), "at": at, "relaxed": matches!(dual.optimum, DualOptimum::Relaxed(_)).then(|| self.stated(&inner.program.problem)), "gap": gap.as_ref().map(|gap| maths.cell(gap)), "closed": gap.is_some_and(|gap| gap.is_zero())}))
            }
            DualOptimum::Constant { value, curve } => {
                let gap = answers[0].outcome.value().map(|p| maths.cell(&(p - value).scale(&program.sense.sign().into())));
                with("constant", json!({"value": maths.cell(value), "curve": self.curve(program.variables(), curve), "gap": gap}))
            }
            DualOptimum::Infinite(curve) => with("infinite", json!({"curve": self.curve(program.variables(), curve)})),
        });
        steps
    }
}
