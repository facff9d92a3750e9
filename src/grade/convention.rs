//! The letters, signs and scales that a script uses, and whether its Lagrangian fits the problem.

use super::mark::{Mark, Mistake, Note};
use super::region::{Region, zero};
use super::truth::Truth;
use super::witness::Decision;
use crate::model::{Program, Test};
use crate::normal::{Condition, Form, Point};
use crate::number::Rat;
use crate::syntax::Relation::{Gt, Le, Lt};
use crate::syntax::Symbol;

#[derive(Clone, PartialEq)]
pub struct Multiplier {
    pub symbol: Symbol,
    pub constraint: usize,
    /// What it multiplies in the Lagrangian.
    pub term: Form,
    /// An inequality's multiplier has this sign at a minimum.
    pub sign: i64,
}

#[derive(Clone)]
pub struct Convention {
    pub lagrangian: Form,
    pub multipliers: Vec<Multiplier>,
    /// The multiple of the objective in the Lagrangian, unless a function of the objective stands there.
    pub scale: Option<Form>,
    /// Whether the Lagrangian rises (1) or falls (−1) with the objective.
    pub direction: i64,
    /// Each slack variable s, with its equation g + s² = 0. The Lagrangian above is without them.
    pub slacks: Vec<(Symbol, Condition)>,
}

/// The symbols of `form` that are not the problem's.
pub fn foreign(program: &Program, form: &Form) -> Vec<Symbol> {
    let is_given =
        |symbol: &Symbol| program.variables().contains(symbol) || program.problem.parameters.contains(symbol);
    form.symbols().into_iter().filter(|symbol| !is_given(symbol)).collect()
}

/// The quotient and its sign, if it is free of variables.
pub fn ratio(program: &Program, a: &Form, b: &Form) -> Option<(Form, i64)> {
    let quotient = a.divide(b).filter(|q| !q.mentions_any(program.variables()) && foreign(program, q).is_empty())?;
    let signs = program.given.sign(&quotient);
    let sign = [(Gt, 1), (Lt, -1)].into_iter().find(|(relation, _)| signs.is(*relation))?.1;
    Some((quotient, sign))
}

/// The part free of `symbols` and the coefficient of each, if the form is linear in them.
pub fn split(program: &Program, form: &Form, symbols: &[Symbol]) -> Option<(Form, Vec<Form>)> {
    let terms = form.gradient(symbols);
    let zeros: Point = symbols.iter().map(|symbol| (symbol.clone(), 0.into())).collect();
    terms.iter().all(|term| !term.mentions_any(symbols)).then_some(())?;
    Some((program.facts.substitute(form, &zeros).ok()?, terms))
}

/// The Lagrangian without its terms k·μ·s², and the s, μ and k of each.
fn without_slacks(program: &Program, written: &Form) -> (Form, Vec<(Symbol, Symbol, Rat)>) {
    let (mut lagrangian, mut slacks) = (written.clone(), Vec::new());
    for slack in foreign(program, written) {
        if let Some([rest, linear, square]) = lagrangian.polynomial_in(&slack).as_deref()
            && let Some(owner) = square.primitive().as_symbol().filter(|_| linear.is_zero())
        {
            slacks.push((slack, owner.clone(), square.content()));
            lagrangian = rest.clone();
        }
    }
    (lagrangian, slacks)
}

/// Whether `form` is, throughout `region`, a multiple of the objective or of its logarithm, square or exponential.
///
/// It gives the multiple if that is of the objective itself, and the direction.
pub fn as_objective(program: &Program, form: &Form, region: &Region) -> Result<(Option<Form>, i64), Decision> {
    let (f, facts) = (&program.objective, &program.facts);
    let reduced = |form: &Form| facts.substitute(form, &region.cells.first()?.values).ok();
    let transform = |k: usize| match k {
        0 => Ok(f.clone()),
        1 => facts.ln(f),
        2 => f.pow(2),
        3 => facts.exp(f),
        _ => facts.sqrt(f),
    };
    for (k, target) in (0..5).filter_map(|k| Some((k, transform(k).ok()?))) {
        let found = ratio(program, form, &target).or_else(|| ratio(program, &reduced(form)?, &reduced(&target)?));
        for (scale, sign) in
            found.into_iter().chain([1, -1].map(|sign| (Form::from(sign), sign)).into_iter().filter(|_| k == 0))
        {
            if matches!(region.equates(form, &(&scale * &target)), Decision::Proved) {
                return Ok(((k == 0).then_some(scale), sign));
            }
        }
    }
    Err(region.equates(form, f))
}

impl Convention {
    /// The convention of a script that uses no multipliers.
    pub fn plain(program: &Program) -> Convention {
        Convention {
            lagrangian: program.objective.clone(),
            multipliers: Vec::new(),
            scale: Some(1.into()),
            direction: 1,
            slacks: Vec::new(),
        }
    }

    pub fn of(&self, symbol: &Symbol) -> Option<&Multiplier> {
        self.multipliers.iter().find(|multiplier| multiplier.symbol == *symbol)
    }

    /// The multipliers and the slack variables.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol> {
        self.multipliers.iter().map(|m| &m.symbol).chain(self.slacks.iter().map(|(slack, _)| slack)).cloned()
    }

    /// Checks a written Lagrangian against the problem.
    pub fn read(truth: &Truth, written: &Form) -> Result<Convention, Mark> {
        let (lagrangian, slacks) = without_slacks(&truth.program, written);
        let others = || (1..truth.program.equalities().len()).find_map(|k| Convention::fit(truth, &lagrangian, k).ok());
        let mut convention = Convention::fit(truth, &lagrangian, 0).or_else(|mark| others().ok_or(mark))?;
        for (slack, owner, weight) in slacks {
            let multiplier = convention.of(&owner).ok_or(Mark::undecided("nonlinear"))?;
            let term = &multiplier.term + Form::from(&slack) * Form::from(&slack).scale(&weight);
            let is_equality = truth.program.constraints[multiplier.constraint].equality;
            if is_equality || i64::from(weight.signum()) != multiplier.sign * convention.direction {
                let note = Note::new("term").with("multiplier", owner.latex()).with("written", truth.latex(&term));
                return Err(note
                    .with("constraint", truth.constraint(multiplier.constraint))
                    .wrong(Mistake::Lagrangian));
            }
            convention.slacks.push((slack, zero(term)));
        }
        Ok(convention)
    }

    /// Variables that are absent are taken to be substituted by the equalities, from the `first` unused one on.
    fn fit(truth: &Truth, lagrangian: &Form, first: usize) -> Result<Convention, Mark> {
        let program = &truth.program;
        let symbols = foreign(program, lagrangian);
        let (objective, terms) = split(program, lagrangian, &symbols).ok_or(Mark::undecided("nonlinear"))?;
        let mut unused: Vec<usize> = (0..program.constraints.len()).collect();
        let (mut multipliers, mut unmatched) = (Vec::new(), Vec::new());
        for (symbol, term) in symbols.into_iter().zip(terms) {
            let fits = |(at, &i): (usize, &usize)| Some((at, ratio(program, &term, &program.constraints[i].form)?.1));
            match unused.iter().enumerate().find_map(fits) {
                Some((at, sign)) => multipliers.push(Multiplier { symbol, constraint: unused.remove(at), term, sign }),
                None => unmatched.push((symbol, term)),
            }
        }
        let condition = |i: usize| program.condition(Test::Constraint(i));
        let mut absent: Vec<&Symbol> = program.variables().iter().filter(|v| !lagrangian.mentions(v)).collect();
        let mut substituted = Vec::new();
        let open: Vec<usize> = unused.iter().copied().filter(|&i| program.constraints[i].equality).collect();
        for &i in open.iter().cycle().skip(first).take(open.len()) {
            if let Some(at) = absent.iter().position(|variable| program.constraints[i].form.mentions(variable)) {
                absent.remove(at);
                substituted.push(i);
            }
        }
        let surface = truth.domain.with(&Vec::from_iter(substituted.iter().map(|&i| condition(i))));
        for (symbol, term) in unmatched {
            let (at, sign) = restated(truth, &symbol, &term, &unused, &surface)?;
            multipliers.push(Multiplier { symbol, constraint: unused.remove(at), term, sign });
        }
        let held = multipliers.iter().filter(|m| program.constraints[m.constraint].equality);
        let held: Vec<Condition> = held.map(|m| zero(m.term.clone())).collect();
        let held = surface.with(&held);
        for i in program.equalities().into_iter().filter(|i| open.contains(i) && !substituted.contains(i)) {
            match held.decide(&[vec![condition(i)]]) {
                Decision::Proved => {}
                Decision::Open => return Err(Mark::undecided("open")),
                _ => {
                    return Err(Note::new("omitted")
                        .with("constraint", truth.constraint(i))
                        .wrong(Mistake::Lagrangian));
                }
            }
        }
        let (scale, direction) = as_objective(program, &objective, &surface).map_err(|decision| match decision {
            Decision::Refuted(_) => Note::new("objective")
                .with("written", truth.latex(&objective))
                .with("right", program.problem.objective.latex())
                .wrong(Mistake::Lagrangian),
            _ => Mark::undecided("open"),
        })?;
        multipliers.iter_mut().for_each(|multiplier| multiplier.sign *= direction);
        Ok(Convention { lagrangian: lagrangian.clone(), multipliers, scale, direction, slacks: Vec::new() })
    }
}

/// Finds which of the `unused` constraints a term restates in another form, and with which sign.
fn restated(
    truth: &Truth,
    symbol: &Symbol,
    term: &Form,
    unused: &[usize],
    surface: &Region,
) -> Result<(usize, i64), Mark> {
    let program = &truth.program;
    let condition = |i: usize| program.condition(Test::Constraint(i));
    let equalities = truth.domain.with(&Vec::from_iter(program.equalities().into_iter().map(condition)));
    let mut is_open = false;
    let mut holds = |region: &Region, claim: &Condition| {
        let decision = region.decide(&[vec![claim.clone()]]);
        is_open |= matches!(decision, Decision::Open);
        matches!(decision, Decision::Proved)
    };
    for (at, &i) in unused.iter().enumerate() {
        if program.constraints[i].equality {
            // A combination of equalities may stand for one of them, if there are others to combine.
            let fits = holds(&equalities, &zero(term.clone()))
                && (program.equalities().len() > 1 || holds(&surface.with(&[zero(term.clone())]), &condition(i)));
            if fits {
                return Ok((at, 1));
            }
            continue;
        }
        for sign in [1, -1] {
            let claim = Condition::new(term * Form::from(sign), Le);
            if holds(&surface.with(&[condition(i)]), &claim) && holds(&surface.with(&[claim]), &condition(i)) {
                return Ok((at, sign));
            }
        }
    }
    let distance = |i: &&usize| {
        let form = &program.constraints[**i].form;
        (term - form).size().min((term + form).size())
    };
    let note = Note::new("term")
        .with("multiplier", truth.latex(&symbol.into()))
        .with("written", truth.latex(term))
        .with("constraint", unused.iter().min_by_key(distance).map(|&i| truth.constraint(i)));
    Err(if is_open { Mark::undecided("open") } else { note.wrong(Mistake::Lagrangian) })
}
