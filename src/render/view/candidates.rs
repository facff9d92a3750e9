//! The cases as a whole: which are worked, which go in a table, and the comparison of what survives.

use serde_json::{Value, json};

use super::{View, step};
use crate::model::*;
use crate::normal::{Form, Point};
use crate::render::Detail;
use crate::syntax::{Goal, Symbol};
use crate::verify::points::same_place;

/// With more cases than this they go in a table, unless every step is asked for.
const MOST_WORKED: usize = 4;
/// With more cases than this, only those that survive are listed.
const MOST_LISTED: usize = 16;

impl View<'_> {
    fn candidate(&self, candidate: &Candidate, multipliers: &[Symbol]) -> Value {
        let (maths, program, point) = (&self.maths, self.maths.program, &candidate.point);
        let mut row = json!({"point": maths.place(program.variables(), point), "prices": Some(maths.place(multipliers, point)).filter(|_| multipliers.iter().any(|m| point.contains_key(m)))});
        match &candidate.verdict {
            Verdict::Rejected { test, value } => row["failure"] = maths.failure(*test, value),
            Verdict::Kept { value, when } => {
                (row["value"], row["when"]) = (maths.cell(value).into(), json!(maths.conditions(when)))
            }
        }
        row
    }

    fn headings(&self, multipliers: &[Symbol]) -> Value {
        let (maths, program) = (&self.maths, self.maths.program);
        let tuple = |symbols: &[Symbol]| (!symbols.is_empty()).then(|| maths.tuple(&maths.symbols(symbols)));
        json!({"point": tuple(program.variables()), "prices": tuple(multipliers), "value": maths.symbol(&program.names.objective)})
    }

    /// The points at the end of a branch: one is written out, and several make a table.
    pub(super) fn candidates(&self, candidates: &[Candidate], multipliers: &[Symbol]) -> Value {
        let (maths, program) = (&self.maths, self.maths.program);
        let mut ordered: Vec<&Candidate> = candidates.iter().collect();
        ordered.sort_by(|a, b| self.reading_order(&a.point, &b.point));
        let rows: Vec<Value> = ordered.iter().map(|candidate| self.candidate(candidate, multipliers)).collect();
        let mut data = json!({"headings": self.headings(multipliers), "rejects": rows.iter().any(|row| row.get("value").is_none() || row["when"] != json!([])), "rows": rows});
        if let [Candidate { point, verdict }] = candidates {
            let value = if let Verdict::Kept { value, .. } = verdict {
                Some(maths.equals(&maths.symbol(&program.names.objective), &[value]))
            } else {
                None
            };
            data["lines"] = maths.lines(
                maths
                    .assign(program.variables(), point)
                    .into_iter()
                    .chain(maths.assign(multipliers, point))
                    .chain(value),
            );
        }
        data
    }

    /// Points with larger coordinates first, for display only.
    pub(super) fn reading_order(&self, a: &Point, b: &Point) -> std::cmp::Ordering {
        let key = |point: &Point| {
            self.maths.program.variables().iter().map(|s| point.get(s).and_then(Form::approximate)).collect::<Vec<_>>()
        };
        key(b).partial_cmp(&key(a)).unwrap_or(std::cmp::Ordering::Equal)
    }

    fn names(&self, tight: &[usize]) -> Vec<String> {
        self.maths.symbols(tight.iter().map(|&i| &self.maths.program.constraints[i].name))
    }

    fn case(&self, case: &Case, next: Option<&Case>) -> Value {
        let (maths, program) = (&self.maths, self.maths.program);
        let multipliers = |tight: bool| {
            maths.symbols(
                program
                    .inequalities()
                    .iter()
                    .filter(|i| case.tight.contains(i) == tight)
                    .map(|&i| &program.constraints[i].multiplier),
            )
        };
        let changed = |a: &Case, b: &Case| {
            self.names(&a.tight.iter().copied().filter(|i| !b.tight.contains(i)).collect::<Vec<_>>())
        };
        step(
            "cases",
            "case",
            json!({
                "tight": self.names(&case.tight),
                "zero": multipliers(false),
                "nonzero": if case.trial == Trial::Support { multipliers(true) } else { Vec::new() },
                "signed": program.goals().len() == 1,
                "steps": self.worked(case).into_iter().chain(next.map(|next| step("cases", "next", json!({"tighten": changed(next, case), "release": changed(case, next)})))).collect::<Vec<_>>(),
            }),
        )
    }

    /// One row for each way in which the cases end.
    pub(super) fn table(&self, cases: &[Case], survivors_only: bool) -> Value {
        let (maths, program) = (&self.maths, self.maths.program);
        let mut rows = Vec::new();
        for case in cases {
            let held = |(i, c): (usize, &Constraint)| {
                (case.tight.contains(&i) && case.trial != Trial::Singular).then(|| c.multiplier.clone())
            };
            let multipliers: Vec<Symbol> = program.constraints.iter().enumerate().filter_map(held).collect();
            let mut own = Vec::new();
            for end in case.branch.leaves() {
                own.extend(end.candidates().iter().map(|candidate| self.candidate(candidate, &multipliers)));
                let set = if let End::Family { set, .. } = end {
                    set.iter().map(|equation| maths.equation(equation)).collect()
                } else {
                    Vec::new()
                };
                own.extend(
                    end.levels().iter().map(|level| json!({"set": set, "value": maths.cell(level), "when": []})),
                );
                match end {
                    End::Broken { test, value } => own.push(json!({"failure": maths.failure(*test, value)})),
                    End::Open(_) => own.push(json!({"open": true})),
                    _ => {}
                }
            }
            own.extend(own.is_empty().then(|| json!({})));
            own.retain(|row| !survivors_only || row.get("value").or(row.get("open")).is_some());
            own.dedup();
            own.iter_mut().for_each(|row| row["tight"] = json!(self.names(&case.tight)));
            rows.extend(own);
        }
        json!({"headings": self.headings(&[]), "rows": rows, "count": cases.len(), "survivors_only": survivors_only})
    }

    pub(super) fn cases(&self, search: &Search) -> Vec<Value> {
        let (maths, program, cases) = (&self.maths, self.maths.program, &search.cases[..]);
        let count = program.inequalities().len();
        if let [only] = cases
            && (count == 0 || (only.trial == Trial::Support && only.tight.is_empty()))
        {
            return vec![step("cases", "solve", json!({"steps": self.worked(only)}))];
        }
        let guessed = cases.first().is_some_and(|case| case.trial == Trial::Guess);
        let stop = |point: &Point| {
            let tight = |i: &usize| {
                program.given.substitute(&program.constraints[*i].form, point).is_ok_and(|value| value.is_zero())
            };
            let value = program.given.substitute(&program.objective, point).ok().map(|value| maths.cell(&value));
            json!({"point": maths.place(program.variables(), point), "tight": self.names(&program.inequalities().into_iter().filter(tight).collect::<Vec<_>>()), "value": value})
        };
        let mut steps = vec![step(
            "cases",
            "plan",
            json!({
                "inequalities": count,
                "guessed": guessed,
                "from_nothing": cases.first().is_some_and(|case| case.tight.is_empty()) && search.walk.is_empty(),
                "walk": search.walk.iter().filter(|_| search.walk.len() > 1).map(stop).collect::<Vec<_>>(),
                "headings": self.headings(&[]),
                "slackness_ids": self.slackness_keys,
                "pruned": count < 20 && cases.len() < 1 << count,
            }),
        )];
        if guessed || cases.len() <= if self.request.detail == Detail::Full { MOST_LISTED } else { MOST_WORKED } {
            steps.extend(
                cases.iter().enumerate().map(|(k, case)| self.case(case, cases.get(k + 1).filter(|_| guessed))),
            );
            return steps;
        }
        steps.push(step("cases", "table", self.table(cases, cases.len() > MOST_LISTED)));
        let optimal = |c: &Candidate| matches!(c.verdict, Verdict::Kept { .. }) && !self.goals_at(&c.point).is_empty();
        let winners: Vec<&Case> = cases
            .iter()
            .filter(|case| case.branch.leaves().iter().flat_map(|end| end.candidates()).any(optimal))
            .take(3)
            .collect();
        steps.extend((!winners.is_empty()).then(|| step("cases", "winners", json!({"several": winners.len() > 1}))));
        steps.extend(winners.into_iter().map(|case| self.case(case, None)));
        steps
    }

    /// The goals for which this point is the answer.
    fn goals_at(&self, point: &Point) -> Vec<Goal> {
        let program = self.maths.program;
        let holds = |answer: &&Answer| {
            answer.outcome.points().iter().any(|best| same_place(program, best, point, &program.given))
        };
        self.derivation.answers.iter().filter(holds).map(|answer| answer.goal).collect()
    }

    /// Singular points and kinks.
    pub(super) fn irregular(&self, irregular: &Irregular) -> Vec<Value> {
        let (maths, program) = (&self.maths, self.maths.program);
        let curved: Vec<&Constraint> = (0..program.constraints.len())
            .filter(|&i| !program.is_linear(i))
            .map(|i| &program.constraints[i])
            .collect();
        let gradient = |i: usize| {
            let form = program.constraints[i].form.scale(&(if program.body(i).1 { -1 } else { 1 }).into());
            json!({"name": maths.symbol(&program.constraints[i].name), "gradient": maths.tuple(&form.gradient(program.variables()).iter().map(|slope| maths.form(slope)).collect::<Vec<_>>())})
        };
        let mut singular = self.table(&irregular.singular, true);
        singular["gradients"] =
            (0..program.constraints.len()).filter(|_| program.constraints.len() <= 2).map(gradient).collect();
        singular["linear"] = curved.is_empty().into();
        singular["curved_domain"] =
            program.feasibility().any(|test| !program.condition(test).form.is_linear_in(program.variables())).into();
        singular["inequalities"] = (!program.inequalities().is_empty()).into();
        let kink = |(k, kink): (usize, &OnKink)| {
            let mut data = json!({"where": maths.compare(&maths.presenter.expanded(&program.kinks[k]), crate::syntax::Relation::Eq, &0.into()), "headings": self.headings(&[]), "first": k == 0});
            match kink {
                OnKink::Missed => data["rows"] = json!([]),
                OnKink::Open => data["open"] = true.into(),
                OnKink::Searched(search) => {
                    data["rows"] = self.survivors(search).into();
                    data["open"] = search.leaves().iter().any(|end| matches!(end, End::Open(_))).into();
                }
            }
            step("cases", "kink", data)
        };
        let regularity = (!program.constraints.is_empty()).then(|| step("cases", "regularity", singular));
        regularity.into_iter().chain(irregular.kinks.iter().enumerate().map(kink)).collect()
    }

    /// The distinct candidates that passed every test, and the curves of them.
    fn survivors(&self, search: &Search) -> Vec<Value> {
        let (maths, program) = (&self.maths, self.maths.program);
        let mut kept = search.kept();
        kept.sort_by(|a, b| {
            a.1.approximate()
                .partial_cmp(&b.1.approximate())
                .unwrap_or(std::cmp::Ordering::Equal)
                .then(self.reading_order(a.0, b.0))
        });
        kept.dedup_by(|a, b| same_place(program, a.0, b.0, &program.given));
        let goals = |value: &Form| {
            self.derivation
                .answers
                .iter()
                .filter(|a| {
                    a.when.is_empty() && matches!(&a.outcome, Outcome::Optimal { value: best, .. } if best == value)
                })
                .map(|a| a.goal)
                .collect::<Vec<_>>()
        };
        let row = |value: &Form, key: &str, what: Value, when: Vec<String>| json!({key: what, "value": maths.cell(value), "decimal": maths.decimal(value).filter(|_| value.as_rational().is_none()), "best": goals(value), "when": when});
        let mut rows: Vec<Value> = kept
            .iter()
            .map(|(point, value, when)| {
                row(value, "point", maths.place(program.variables(), point).into(), maths.conditions(*when))
            })
            .collect();
        for end in search.leaves() {
            let set: Vec<String> = if let End::Family { set, .. } = end {
                set.iter().map(|equation| maths.equation(equation)).collect()
            } else {
                Vec::new()
            };
            for curve in end.levels().iter().map(|level| row(level, "set", json!(set), Vec::new())) {
                rows.extend((!rows.contains(&curve)).then_some(curve));
            }
        }
        rows
    }

    pub(super) fn comparison(&self, search: &Search) -> Vec<Value> {
        let answers = &self.derivation.answers;
        let compared =
            |answer: &&Answer| matches!(answer.outcome, Outcome::Optimal { proof: Optimality::Comparison(_), .. });
        let goals: Vec<Goal> = self
            .maths
            .program
            .goals()
            .iter()
            .copied()
            .filter(|goal| answers.iter().filter(compared).any(|a| a.goal == *goal))
            .collect();
        let sources = search
            .leaves()
            .iter()
            .filter(|end| {
                !end.levels().is_empty() || end.candidates().iter().any(|c| matches!(c.verdict, Verdict::Kept { .. }))
            })
            .count();
        let tabulated = search.cases.len() > MOST_WORKED
            && self.request.detail < Detail::Full
            && search.irregular.iter().all(|i| {
                i.kinks.is_empty()
                    && i.singular.iter().flat_map(|case| case.branch.leaves()).all(|end| end.candidates().is_empty())
            });
        let data = || json!({"goals": goals, "headings": self.headings(&[]), "rows": self.survivors(search), "repeated": sources <= 1 || tabulated});
        Vec::from_iter((!goals.is_empty()).then(|| step("cases", "comparison", data())))
    }

    pub(super) fn second_order(&self) -> Option<Value> {
        let (maths, inner) = (&self.maths, &self.derivation.innermost().0.program);
        let row = |test: &SecondOrder| json!({"point": maths.place(inner.variables(), &test.point), "minors": test.minors.iter().map(|m| maths.cell(m)).collect::<Vec<_>>(), "nature": test.nature});
        let rows: Vec<Value> = self.derivation.second_order.iter().map(row).collect();
        (!rows.is_empty()).then(|| {
            step(
                "cases",
                "second_order",
                json!({"headings": self.headings(&[]), "rows": rows, "bordered": !inner.constraints.is_empty()}),
            )
        })
    }
}
