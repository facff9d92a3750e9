//! Writes a verified solution in the language of hand derivations.

use crate::model::{Answer, Branch, Case, Claim, End, Outcome, Program, Route, System, Trial, Verdict};
use crate::normal::{Condition, Form, Point, Presenter};
use crate::syntax::{Expr, Goal, Symbol};
use crate::verify::Verified;

/// The significant digits of a number that has no closed form.
const DIGITS: i32 = 6;
/// With more cases than this, only the points that they leave are written.
const MOST_WORKED: usize = 16;

struct Writer<'a> {
    program: &'a Program,
    presenter: Presenter,
    lines: Vec<String>,
}

/// The Lagrangian, the KKT conditions, the cases and the conclusions.
pub fn transcript(derivation: &Verified) -> String {
    let program = &derivation.program;
    let mut writer = Writer { program, presenter: program.presenter(), lines: Vec::new() };
    writer.conditions();
    // The cases of a reformulated problem belong to another Lagrangian.
    if let Route::Direct(search) = &derivation.route {
        let cases = Vec::from_iter(search.cases.iter().filter(|case| case.trial != Trial::Singular));
        if cases.len() <= MOST_WORKED {
            cases.into_iter().for_each(|case| writer.case(case));
        } else {
            writer.line(0, format!("# the {} cases leave these points", cases.len()));
            writer.ending(0, &Vec::from_iter(cases.iter().flat_map(|case| case.branch.leaves())));
        }
    }
    derivation.answers.iter().for_each(|answer| writer.answer(answer));
    writer.lines.join("\n") + "\n"
}

fn has_root(expr: &Expr) -> bool {
    expr.any(&mut |part| matches!(part, Expr::Root(..)))
}

impl Writer<'_> {
    fn line(&mut self, depth: usize, line: impl AsRef<str>) {
        let line = line.as_ref();
        if self.lines.last().is_none_or(|last| {
            last.trim_start() != line && last.trim_start() != format!("case {line}:") || !line.contains(" = ")
        }) {
            self.lines.push("  ".repeat(depth) + line);
        }
    }

    /// A form as it is typed, unless it holds a root that has no closed form.
    fn exact(&self, form: &Form) -> Option<Expr> {
        Some(self.presenter.neat(form)).filter(|expr| !has_root(expr))
    }

    /// `= value`, or `≈ digits`.
    fn equals(&self, form: &Form) -> Option<String> {
        self.exact(form).map(|exact| format!("= {exact}")).or_else(|| Some(format!("≈ {}", form.decimal(DIGITS)?)))
    }

    fn condition(&self, condition: &Condition) -> String {
        let (left, relation, right) = self.presenter.condition(condition);
        format!("{left} {relation} {right}")
    }

    fn tuple(&self, point: &Point) -> Option<String> {
        let coordinate = |symbol: &Symbol| Some(self.exact(point.get(symbol)?)?.to_string());
        let coordinates: Vec<String> = self.program.variables().iter().map(coordinate).collect::<Option<_>>()?;
        Some(format!("({})", coordinates.join(", ")))
    }

    fn conditions(&mut self) {
        let program = self.program;
        let term = |i: usize| {
            let ((body, reversed), constraint) = (program.body(i), &program.constraints[i]);
            Expr::product([(&constraint.multiplier).into(), body]).negated_if(reversed != (constraint.weight < 0))
        };
        let name = &program.names.lagrangian;
        let terms = [program.problem.objective.clone()].into_iter().chain((0..program.constraints.len()).map(term));
        self.line(0, format!("{name} = {}", Expr::sum(terms)));
        for (variable, slope) in program.variables().iter().zip(program.stationarity()) {
            self.line(0, format!("d{name}/d{variable} = {} = 0", self.presenter.termwise(slope)));
        }
        for i in program.inequalities() {
            let multiplier = &program.constraints[i].multiplier;
            let sign = if program.goals().len() == 1 { format!("{multiplier} >= 0, ") } else { String::new() };
            self.line(0, format!("{sign}{} = 0", Expr::product([multiplier.into(), program.body(i).0]).signed().1));
        }
    }

    fn case(&mut self, case: &Case) {
        // Only the steps of a nonlinear case may divide by its multipliers.
        let is_linear = System::new(self.program, case.trial, &case.tight).is_some_and(|system| system.is_linear());
        let assumption = |i: usize| {
            let multiplier = &self.program.constraints[i].multiplier;
            let tight = format!("{} = 0", self.program.body(i).0.signed().1);
            match (case.tight.contains(&i), case.trial) {
                (false, _) => format!("{multiplier} = 0"),
                (true, Trial::Support) if !is_linear => format!("{tight}, {multiplier} != 0"),
                (true, _) => tight,
            }
        };
        let assumptions: Vec<String> = self.program.inequalities().into_iter().map(assumption).collect();
        if !assumptions.is_empty() {
            self.line(0, format!("case {}:", assumptions.join(", ")));
        }
        self.branch(usize::from(!assumptions.is_empty()), &case.branch, 0);
    }

    fn claim(&self, claim: &Claim) -> Option<String> {
        Some(match claim {
            Claim::Equation(equation) => format!("{} = {}", self.exact(&equation.left)?, self.exact(&equation.right)?),
            Claim::Values(_, values) if values.is_empty() => return None,
            Claim::Values(symbol, values) => {
                let each = values.iter().map(|value| Some(format!("{symbol} {}", self.equals(value)?)));
                each.collect::<Option<Vec<_>>>()?.join(" or ")
            }
            Claim::Sign(condition) => self.condition(condition),
        })
    }

    fn branch(&mut self, depth: usize, branch: &Branch, skipped: usize) {
        for line in &branch.lines[skipped..] {
            self.claim(&line.claim).into_iter().for_each(|claim| self.line(depth, claim));
        }
        if let End::Split { arms, .. } = &branch.end {
            // Each arm takes it that the earlier ones fail.
            let mut earlier = String::new();
            for arm in arms {
                let Some(assumption) = self.claim(&arm.lines[0].claim) else { continue };
                self.line(depth, format!("case {assumption}{earlier}:"));
                self.branch(depth + 1, arm, 1);
                if !matches!(arm.lines[0].claim, Claim::Sign(_)) && !assumption.contains(" or ") {
                    earlier += &format!(", {}", assumption.replace(" = ", " != "));
                }
            }
        }
        if !matches!(branch.end, End::Split { .. }) {
            self.ending(depth, &[&branch.end]);
        }
    }

    /// The value at each point that is kept, or the rejection of a case that keeps none.
    fn ending(&mut self, depth: usize, ends: &[&End]) {
        let mut is_empty = ends.iter().all(|end| end.levels().is_empty() && !matches!(end, End::Open(_)));
        for candidate in ends.iter().flat_map(|end| end.candidates()) {
            let Verdict::Kept { value, .. } = &candidate.verdict else { continue };
            is_empty = false;
            if let Some((point, value)) = self.tuple(&candidate.point).zip(self.equals(value)) {
                self.line(depth, format!("{}{point} {value}", self.program.names.objective));
            }
        }
        if is_empty && depth > 0 {
            self.line(depth, if matches!(ends, [End::Contradiction(_)]) { "contradiction" } else { "reject" });
        }
    }

    fn answer(&mut self, answer: &Answer) {
        let depth = usize::from(!answer.when.is_empty());
        if depth > 0 {
            let regime: Vec<String> = answer.when.iter().map(|condition| self.condition(condition)).collect();
            self.line(0, format!("case {}:", regime.join(", ")));
        }
        let goal = if answer.goal == Goal::Minimize { "min" } else { "max" };
        let line = match &answer.outcome {
            Outcome::Optimal { value, points, .. } => {
                let places: Vec<String> = points.iter().filter_map(|point| self.tuple(point)).collect();
                let at = if places.is_empty() { String::new() } else { format!(" at {}", places.join(", ")) };
                self.equals(value).map(|value| format!("{goal} {value}{at}"))
            }
            Outcome::Infeasible(_) => Some("infeasible".into()),
            Outcome::Unbounded(_) | Outcome::NotAttained { .. } => Some(format!("no {goal}")),
            Outcome::Unproved { .. } => None,
        };
        self.line(depth, line.unwrap_or(format!("# the {goal} is not decided")));
    }
}
