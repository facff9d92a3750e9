//! Existence by the extreme value theorem: shows that a set of feasible points is bounded and closed.
//!
//! Each row says that a sum is bounded above. If all its terms are bounded below, each is bounded, and that closes off
//! the ends of their variables' ranges where they would blow up.

use std::collections::BTreeSet;

use super::cases::feasible_facts;
use super::convex::Flat;
use super::points::along;
use crate::model::{Compactness, Program, Source, Test};
use crate::normal::{Atom, Condition, Facts, Form, Limit};
use crate::number::{Rat, budget};
use crate::syntax::Relation::{Eq, Ge, Gt, Le, Lt, Ne};
use crate::syntax::{Expr, Function, Goal, Symbol};

const MOST_ROWS: usize = 120;

#[derive(Clone)]
struct Row {
    form: Form,
    /// The terms as they were written, if that differs from the expansion.
    written: Vec<Form>,
    /// Whether the bound is zero, and not just some constant.
    exact: bool,
    sources: Vec<Source>,
}

struct Region<'a> {
    program: &'a Program,
    facts: Facts,
    /// The facts along a curve x(t).
    curve: Facts,
    rows: Vec<Row>,
    /// Each variable with a curve in t that it cannot follow for ever, and why.
    closed: Vec<(Symbol, Form, Vec<Source>)>,
    /// Forms that stay away from zero.
    away: Vec<(Form, Vec<Source>)>,
    report: Compactness,
}

/// Shows that the feasible points at least as good as `level`, or all of them, form a compact set.
pub fn compactness(program: &Program, goal: Goal, level: Option<&Form>, facts: &Facts) -> Option<Compactness> {
    confine(program, goal, level, &[], facts).or_else(|| by_orthants(program, goal, level?, facts))
}

/// Takes each choice of signs for the variables in turn.
fn by_orthants(program: &Program, goal: Goal, level: &Form, facts: &Facts) -> Option<Compactness> {
    let (variables, good) =
        (program.variables(), Condition::new((&program.objective - level).scale(&goal.sign().into()), Le));
    (variables.len() <= 3 && program.domain.is_empty() && !program.is_quadratic()).then_some(())?;
    for orthant in 0..1 << variables.len() {
        let side =
            |(k, symbol): (usize, &Symbol)| Condition::new(symbol.into(), if orthant >> k & 1 == 0 { Ge } else { Le });
        let sides: Vec<Condition> = variables.iter().enumerate().map(side).collect();
        let within = facts.with(&sides);
        let mut conditions = program.feasibility().map(|test| program.condition(test)).chain([good.clone()]);
        if conditions.all(|condition| within.decide(&condition) != Some(false)) {
            confine(program, goal, Some(level), &sides, facts)?;
        }
    }
    let sources = program.feasibility().map(Source::Test).chain([Source::Level]).collect();
    Some(Compactness { level: Some(level.clone()), bounds: vec![(variables.to_vec(), sources)], edges: Vec::new() })
}

fn confine(
    program: &Program,
    goal: Goal,
    level: Option<&Form>,
    sides: &[Condition],
    facts: &Facts,
) -> Option<Compactness> {
    let report = Compactness { level: level.cloned(), ..Compactness::default() };
    let (rows, closed, away) = (Vec::new(), Vec::new(), Vec::new());
    let mut region = Region {
        program,
        facts: feasible_facts(program, &facts.with(sides)),
        curve: along(program, facts),
        rows,
        closed,
        away,
        report,
    };
    sides.iter().for_each(|side| region.add(-&side.form, Vec::new(), true, Vec::new()));
    region.add_premises(goal, level);
    let mut derivations = 0..3;
    loop {
        let before = (region.closed.len(), region.rows.len(), region.away.len());
        (0..region.rows.len()).try_for_each(|k| budget::check().map(|()| region.use_row(&region.rows[k].clone())))?;
        if program.variables().iter().all(|symbol| region.is_bounded(symbol)) && region.check_edges(facts).is_some() {
            return Some(region.report);
        }
        if before == (region.closed.len(), region.rows.len(), region.away.len()) {
            if derivations.next()? == 0 { region.substitute_equalities(facts) } else { region.cancel_pairs() }
        }
    }
}

fn union(a: &[Source], b: &[Source]) -> Vec<Source> {
    a.iter().chain(b).copied().collect::<BTreeSet<_>>().into_iter().collect()
}

impl Region<'_> {
    fn variables_of(&self, form: &Form) -> Vec<Symbol> {
        self.program.variables().iter().filter(|symbol| form.mentions(symbol)).cloned().collect()
    }

    fn t(&self) -> Form {
        (&self.program.names.curve).into()
    }

    fn add(&mut self, form: Form, written: Vec<Form>, exact: bool, sources: Vec<Source>) {
        let same = |row: &Row| {
            row.form.primitive() == form.primitive() && row.form.content().signum() == form.content().signum()
        };
        if self.rows.len() < MOST_ROWS + self.program.constraints.len() * 2
            && form.mentions_any(self.program.variables())
            && !self.rows.iter().any(same)
        {
            self.rows.push(Row { form: form.clone(), written, exact, sources: sources.clone() });
            let cleared = form.cleared();
            if exact
                && cleared != form
                && let Some(by) = cleared.divide(&form)
            {
                let signs = self.facts.sign(&by);
                if signs.is(Ge) || signs.is(Le) {
                    self.add(if signs.is(Ge) { cleared } else { -cleared }, Vec::new(), true, sources);
                }
            }
        }
    }

    fn add_premises(&mut self, goal: Goal, level: Option<&Form>) {
        let program = self.program;
        let written = |expr: &Expr, sign: i64| -> Vec<Form> {
            let terms = expr.terms().iter().map(|term| Some(program.facts.form(term).ok()?.scale(&sign.into())));
            terms
                .collect::<Option<Vec<_>>>()
                .filter(|terms| terms.iter().any(|term| term.terms().len() > 1))
                .unwrap_or_default()
        };
        for test in program.feasibility() {
            let Condition { form, relation } = program.condition(test);
            let terms = |sign: i64| match test {
                Test::Constraint(i) => written(&program.body(i).0, if program.body(i).1 { -sign } else { sign }),
                _ => Vec::new(),
            };
            if relation == Eq {
                self.add(form.clone(), terms(1), true, vec![Source::Test(test)]);
            }
            if relation != Ne {
                self.add(-form, terms(if relation == Eq { -1 } else { 1 }), true, vec![Source::Test(test)]);
            }
        }
        if let Some(level) = level {
            self.add(
                (&program.objective - level).scale(&goal.sign().into()),
                written(&program.problem.objective, goal.sign()),
                true,
                vec![Source::Level],
            );
        }
        self.rows.sort_by_key(|row| (row.form.symbols().len() > 1, row.sources == [Source::Level]));
    }

    fn substitute_equalities(&mut self, facts: &Facts) {
        let (program, equalities) = (self.program, self.program.equalities());
        let forms: Vec<Form> = equalities.iter().map(|&i| program.constraints[i].form.clone()).collect();
        let used: Vec<Source> = equalities.iter().map(|&i| Source::Test(Test::Constraint(i))).collect();
        let Some(flat) = Flat::of(&forms, program.variables(), &facts.with(&program.domain)) else { return };
        for row in self.rows.clone() {
            if let Some(form) = flat.restrict(&row.form) {
                self.add(form, Vec::new(), row.exact, union(&row.sources, &used));
            }
        }
    }

    /// One round of Fourier–Motzkin elimination on the terms that are not yet bounded.
    fn cancel_pairs(&mut self) {
        let rows: Vec<Row> =
            self.rows.iter().filter(|row| !row.form.has_denominator() && !self.is_tame(&row.form)).cloned().collect();
        for (a, b) in rows.iter().flat_map(|a| rows.iter().map(move |b| (a, b))) {
            for (monomial, c) in a
                .form
                .terms()
                .iter()
                .filter(|(m, c)| c.is_negative() && !self.is_tame(&m.clone().into()))
                .collect::<Vec<_>>()
            {
                if let Some((_, d)) = b.form.terms().iter().find(|(m, d)| m == monomial && d.is_positive()) {
                    self.add(
                        a.form.scale(d) - b.form.scale(c),
                        Vec::new(),
                        a.exact && b.exact,
                        union(&a.sources, &b.sources),
                    );
                }
            }
        }
    }

    fn why_closed(&self, symbol: &Symbol, end: &Form) -> Option<Vec<Source>> {
        let recorded =
            self.closed.iter().find(|(s, e, _)| s == symbol && e == end).map(|(_, _, sources)| sources.clone());
        let forbids = |row: &&Row| {
            let along = || self.curve.substitute_one(&row.form, symbol, end).ok();
            row.exact
                && self.variables_of(&row.form) == [symbol.clone()]
                && along().is_some_and(|form| self.curve.eventual_sign(&form, &self.program.names.curve).is(Gt))
        };
        recorded.or_else(|| self.rows.iter().find(forbids).map(|row| row.sources.clone()))
    }

    fn is_closed(&self, symbol: &Symbol, end: &Form) -> bool {
        self.closed.iter().any(|(s, e, _)| s == symbol && e == end)
    }

    fn is_bounded(&self, symbol: &Symbol) -> bool {
        self.is_closed(symbol, &self.t()) && self.is_closed(symbol, &-self.t())
    }

    fn close(&mut self, symbol: &Symbol, end: Form, sources: &[Source]) {
        if self.is_closed(symbol, &end) {
            return;
        }
        let was_bounded = self.is_bounded(symbol);
        self.closed.push((symbol.clone(), end, sources.to_vec()));
        if self.is_bounded(symbol) && !was_bounded {
            let reasons = [self.t(), -self.t()].map(|end| self.why_closed(symbol, &end).unwrap_or_default());
            let reasons = union(&reasons[0], &reasons[1]);
            match self.report.bounds.last_mut() {
                Some((symbols, earlier)) if *earlier == reasons => symbols.push(symbol.clone()),
                _ => self.report.bounds.push((vec![symbol.clone()], reasons)),
            }
        }
    }

    /// Whether `form` is bounded, because it is continuous in bounded variables.
    fn is_tame(&self, form: &Form) -> bool {
        let variables = self.variables_of(form);
        variables.iter().all(|symbol| self.is_bounded(symbol)) && self.poles(form).is_empty()
    }

    /// The forms at whose zeros `form` may blow up.
    fn poles(&self, form: &Form) -> Vec<Form> {
        let mut poles = vec![form.denominator()];
        form.any_power(&mut |atom, exponent| {
            poles.extend(atom.inner().map(Form::denominator).into_iter().chain([exponent.form().denominator()]));
            match atom {
                Atom::Call(Function::Ln, inner) => poles.push(inner.clone()),
                _ if *atom != Atom::E && !self.curve.sign(&exponent.form()).is(Gt) => poles.push(atom.clone().into()),
                _ => {}
            }
            false
        });
        let varying = |form: &Form| form.mentions_any(self.program.variables());
        poles
            .iter()
            .filter(|pole| varying(pole))
            .flat_map(Form::factors)
            .filter(|pole| varying(pole) && !self.curve.is_nonzero(pole))
            .collect()
    }

    /// The two ways for one variable to approach the zero of a linear form.
    fn approaches(&self, pole: &Form, symbol: &Symbol) -> Option<[Form; 2]> {
        let [constant, slope] = &pole.polynomial_in(symbol)?[..] else { return None };
        let (zero, near) = ((-constant).divide(slope).filter(|_| self.curve.is_nonzero(slope))?, self.t().recip()?);
        (self.variables_of(pole).len() == 1).then(|| [&zero + &near, zero - near])
    }

    /// The open ends at which a function of one variable tends to +∞, if it is bounded below.
    fn blow_ups(&self, form: &Form, symbol: &Symbol) -> Option<Vec<Form>> {
        let mut ends = vec![self.t(), -self.t()];
        for pole in self.poles(form) {
            ends.extend(self.approaches(&pole, symbol)?);
        }
        let mut found = Vec::new();
        for end in ends.into_iter().filter(|end| self.why_closed(symbol, end).is_none()) {
            match self.curve.limit(&self.curve.substitute_one(form, symbol, &end).ok()?, &self.program.names.curve)? {
                Limit::PlusInfinity => found.push(end),
                Limit::MinusInfinity => return None,
                Limit::Finite(_) => {}
            }
        }
        Some(found)
    }

    fn is_bounded_below(&self, term: &Form) -> bool {
        let half_bounded = |symbol: &Symbol| match term.polynomial_in(symbol).as_deref() {
            Some([rest, slope]) if rest.is_zero() && self.is_tame(slope) => {
                let signs = self.facts.sign(slope);
                (signs.is(Ge) && self.is_closed(symbol, &-self.t()))
                    || (signs.is(Le) && self.is_closed(symbol, &self.t()))
            }
            _ => false,
        };
        self.is_tame(term) || self.facts.sign(term).is(Ge) || self.variables_of(term).iter().any(half_bounded)
    }

    fn use_row(&mut self, row: &Row) {
        let variables = self.variables_of(&row.form);
        if let [symbol] = &variables[..] {
            for end in [self.t(), -self.t()] {
                if let Some(sources) = self.why_closed(symbol, &end) {
                    self.close(symbol, end, &sources);
                }
            }
        }
        if self.is_tame(&row.form) {
            return;
        }
        let expanded = row
            .form
            .collect(&mut |s| variables.contains(s))
            .map(|terms| terms.into_iter().map(|(m, c)| Form::from(m) * c).collect());
        for terms in [row.written.clone(), expanded.unwrap_or(vec![row.form.clone()])] {
            self.use_terms(&terms, &row.sources);
        }
        for symbol in self.dominant(&row.form).or_else(|| self.decaying(row)).unwrap_or_default() {
            [self.t(), -self.t()].into_iter().for_each(|end| self.close(&symbol, end, &row.sources));
        }
    }

    fn use_terms(&mut self, terms: &[Form], sources: &[Source]) -> Option<()> {
        let mut closings = Vec::new();
        for symbol in self.program.variables() {
            let part: Form = terms.iter().filter(|term| self.variables_of(term) == [symbol.clone()]).cloned().sum();
            if part.mentions(symbol) {
                let ends = self.blow_ups(&part, symbol).or_else(|| self.is_bounded_below(&part).then(Vec::new))?;
                closings.extend(ends.into_iter().map(|end| (symbol, end)));
            }
        }
        let mixed: Vec<&Form> = terms.iter().filter(|term| self.variables_of(term).len() > 1).collect();
        mixed.iter().all(|term| self.is_bounded_below(term)).then_some(())?;
        closings.into_iter().for_each(|(symbol, end)| self.close(symbol, end, sources));
        mixed.into_iter().for_each(|term| self.use_bounded_term(term, sources));
        Some(())
    }

    /// Draws conclusions from one term being bounded above.
    fn use_bounded_term(&mut self, term: &Form, sources: &[Source]) {
        let (variables, factored) = (self.program.variables(), term.factored());
        let (varying, fixed) = factored.monomial.split(&mut |s| variables.contains(s));
        let (sums, others): (Vec<_>, Vec<_>) =
            factored.sums.into_iter().partition(|(sum, _)| sum.mentions_any(variables));
        let signs =
            others.iter().fold(self.facts.sign(&Form::from(fixed).scale(&factored.coefficient)), |signs, (sum, k)| {
                signs * self.facts.sign(sum).pow(*k)
            });
        let bounded = match (varying.factors(), &sums[..]) {
            ([], [(sum, k)]) if signs.is(Gt) && *k > 0 => {
                if k % 2 == 0 {
                    vec![sum.clone(), -sum]
                } else {
                    vec![sum.clone()]
                }
            }
            ([(Atom::E, exponent)], []) if signs.is(Gt) => vec![exponent.form()],
            ([(atom, exponent)], []) if exponent.number().is_some_and(Rat::is_positive) => match atom {
                Atom::Group(inner) if signs.is(Gt) => vec![inner.clone()],
                Atom::Call(Function::Abs, inner) if signs.is(Gt) => vec![inner.clone(), -inner],
                Atom::Call(Function::Ln, inner) if signs.is(Gt) && exponent.integer() == Some(1) => vec![inner.clone()],
                Atom::Call(Function::Ln, inner) if signs.is(Lt) && exponent.integer() == Some(1) => {
                    if self.away.iter().all(|(form, _)| *form != inner.primitive()) {
                        self.away.push((inner.primitive(), sources.to_vec()));
                    }
                    Vec::new()
                }
                _ => Vec::new(),
            },
            // A product of positive powers bounds each factor once the others stay away from zero.
            (powers, []) if signs.is(Gt) && varying.degree().is_some() => {
                let symbols = self.variables_of(term);
                let positive = |s: &Symbol| self.facts.sign(&s.into()).is(Ge);
                let apart = |s: &Symbol| {
                    self.t()
                        .recip()
                        .is_some_and(|near| self.facts.sign(&s.into()).is(Gt) && self.why_closed(s, &near).is_some())
                };
                let alone = |s: &&Symbol| {
                    powers.len() > 1 && positive(s) && symbols.iter().all(|other| other == *s || apart(other))
                };
                symbols.iter().filter(alone).map(Form::from).collect()
            }
            _ => Vec::new(),
        };
        bounded.into_iter().for_each(|form| self.add(form, Vec::new(), false, sources.to_vec()));
    }

    /// The unbounded variables of a polynomial, if their highest pure powers outgrow its other terms.
    fn dominant(&self, form: &Form) -> Option<Vec<Symbol>> {
        let open: Vec<Symbol> = self.variables_of(form).into_iter().filter(|symbol| !self.is_bounded(symbol)).collect();
        let terms = form.collect(&mut |s| open.contains(s))?;
        terms.iter().all(|(monomial, c)| monomial.degree().is_some() && self.is_tame(c)).then_some(())?;
        let fixed = |c: &Form| !c.mentions_any(self.program.variables());
        let (mut degrees, mut pure) = (Vec::new(), Form::from(0));
        for symbol in &open {
            let atom = Atom::Symbol(symbol.clone());
            let (monomial, c) =
                terms.iter().rfind(|(monomial, _)| matches!(monomial.factors(), [(a, _)] if *a == atom))?;
            let power = Form::from(monomial.clone());
            (fixed(c) && self.facts.sign(c).is(Gt) && self.facts.sign(&power).is(Ge)).then_some(())?;
            degrees.push((atom, Rat::from(monomial.degree()?)));
            pure = pure + power * c;
        }
        let mut top = pure.scale(&Rat::new(-1, 1 << 20));
        for (monomial, c) in &terms {
            let weight: Rat =
                degrees.iter().filter_map(|(atom, degree)| Some(monomial.exponent_of(atom).number()? / degree)).sum();
            let term = Form::from(monomial.clone()) * c;
            if weight.is_one() && fixed(c) {
                top = top + term;
            } else if weight >= Rat::ONE {
                self.facts.sign(&term).is(Ge).then_some(())?;
            }
        }
        self.facts.sign(&top).is(Ge).then_some(open)
    }

    /// c + p(x)·e^(−u(x)) ≤ 0 with c > 0 fails far out, if u is a polynomial that grows in every direction.
    fn decaying(&self, row: &Row) -> Option<Vec<Symbol>> {
        let variables = self.variables_of(&row.form);
        let mut terms = row.form.collect(&mut |s| variables.contains(s)).filter(|_| row.exact)?;
        self.curve.sign(&terms.remove(&Default::default())?).is(Gt).then_some(())?;
        let decays = |monomial: &crate::normal::Monomial| {
            let polynomial = monomial.partition(|(atom, _)| *atom != Atom::E).0.degree().is_some();
            polynomial
                && self
                    .dominant(&-monomial.exponent_of(&Atom::E).form())
                    .is_some_and(|open| variables.iter().all(|s| open.contains(s) || self.is_bounded(s)))
        };
        terms.keys().all(decays).then_some(variables)
    }

    /// Shows that no sequence in the bounded set tends to a point where the domain ends.
    fn check_edges(&mut self, given: &Facts) -> Option<()> {
        let continuous: Vec<&Row> =
            self.rows.iter().filter(|row| row.exact && self.poles(&row.form).is_empty()).collect();
        let closure =
            given.with(&continuous.iter().take(40).map(|row| Condition::new(row.form.clone(), Le)).collect::<Vec<_>>());
        let strict = self.program.domain.iter().filter(|condition| condition.relation.is_strict());
        let edges: BTreeSet<Form> = strict
            .flat_map(|condition| condition.form.factors())
            .filter(|edge| !self.variables_of(edge).is_empty())
            .collect();
        let blocked = |edge: &Form| {
            let symbols = self.variables_of(edge);
            let by_ends = || {
                let [above, below] = self.approaches(edge, &symbols[0])?.map(|end| self.why_closed(&symbols[0], &end));
                Some(union(&above?, &below?))
            };
            let by_value = || {
                let flat = Flat::of(std::slice::from_ref(edge), &symbols, given)?;
                let fails = |row: &&&Row| {
                    given
                        .substitute(&row.form, &flat.values)
                        .is_ok_and(|form| form != row.form && closure.sign(&form).is(Gt))
                };
                continuous.iter().find(fails).map(|row| row.sources.clone())
            };
            let by_logarithm =
                || self.away.iter().find(|(form, _)| *form == edge.primitive()).map(|(_, sources)| sources.clone());
            by_value()
                .or_else(by_ends)
                .or_else(by_logarithm)
                .or_else(|| (self.poles(edge).is_empty() && closure.is_nonzero(edge)).then(Vec::new))
        };
        self.report.edges = edges.iter().map(|edge| Some((edge.clone(), blocked(edge)?))).collect::<Option<_>>()?;
        Some(())
    }
}
