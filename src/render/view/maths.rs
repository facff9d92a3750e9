//! Writes the mathematics of a view, as LaTeX for the templates or as ASCII for JSON.

use std::cell::Cell;

use serde_json::{Value, json};

use crate::model::{Equation, Program, Test};
use crate::normal::{Condition, Form, Point, Presenter};
use crate::syntax::{Comparison, Expr, Relation, Symbol, tuple};

/// About how many characters fit on a displayed line.
const LINE: usize = 64;
/// A number that is longer than this is shown as a decimal.
const LONGEST_EXACT: usize = 44;
const DIGITS: i32 = 5;

pub struct Maths<'a> {
    pub program: &'a Program,
    pub presenter: Presenter,
    pub latex: bool,
    /// The number of displayed lines so far, which gives each its key.
    pub count: &'a Cell<usize>,
}

/// Displayed lines, and the key of the line that holds each part.
pub struct Shown {
    pub lines: Value,
    pub keys: Vec<String>,
}

/// About how many characters wide a formula is when typeset.
pub fn width(text: &str) -> usize {
    let visible = |piece: &str| {
        piece.chars().filter(|c| !"{}^_ ".contains(*c)).map(|c| if "+-=".contains(c) { 2 } else { 1 }).sum::<usize>()
    };
    let mut pieces = text.split('\\');
    let first = pieces.next().map_or(0, visible);
    let command = |piece: &str| {
        usize::from(!piece.starts_with(['f', 'r', 'b']))
            + visible(piece.trim_start_matches(|c: char| c.is_ascii_alphabetic()))
    };
    first + pieces.map(command).sum::<usize>()
}

impl<'a> Maths<'a> {
    pub fn new(program: &'a Program, latex: bool, count: &'a Cell<usize>) -> Maths<'a> {
        Maths { program, presenter: program.presenter(), latex, count }
    }

    pub fn expr(&self, expr: &Expr) -> String {
        if self.latex { expr.latex() } else { expr.to_string() }
    }

    pub fn symbol(&self, symbol: &Symbol) -> String {
        self.expr(&symbol.into())
    }

    pub fn symbols<'s>(&self, symbols: impl IntoIterator<Item = &'s Symbol>) -> Vec<String> {
        symbols.into_iter().map(|symbol| self.symbol(symbol)).collect()
    }

    pub fn form(&self, form: &Form) -> String {
        self.expr(&self.presenter.neat(form))
    }

    pub fn relation(&self, relation: Relation) -> String {
        if self.latex { relation.latex().into() } else { relation.to_string() }
    }

    pub fn compare(&self, left: &Expr, relation: Relation, right: &Expr) -> String {
        format!("{} {} {}", self.expr(left), self.relation(relation), self.expr(right))
    }

    pub fn comparison(&self, written: &Comparison) -> String {
        self.compare(&written.left, written.relation, &written.right)
    }

    pub fn condition(&self, condition: &Condition) -> String {
        let (left, relation, right) = self.presenter.condition(condition);
        self.compare(&left, relation, &right)
    }

    pub fn conditions<'c>(&self, conditions: impl IntoIterator<Item = &'c Condition>) -> Vec<String> {
        conditions.into_iter().map(|condition| self.condition(condition)).collect()
    }

    pub fn equation(&self, equation: &Equation) -> String {
        if let Some(side) = equation.as_side() {
            return self.condition(&side);
        }
        self.compare(&self.presenter.termwise(&equation.left), Relation::Eq, &self.presenter.termwise(&equation.right))
    }

    pub fn tuple(&self, parts: &[String]) -> String {
        if self.latex || parts.len() == 1 { tuple(parts) } else { format!("({})", parts.join(", ")) }
    }

    /// A value as the page shows it, and whether that is exact.
    pub fn number(&self, form: &Form) -> (String, bool) {
        if let Some(decimal) = (form.holds_root() && form.size() > 16).then(|| form.decimal(DIGITS)).flatten() {
            return (self.expr(&decimal), false);
        }
        let expr = self.presenter.neat(form);
        let unwieldy =
            self.latex && (expr.any(&mut |e| matches!(e, Expr::Root(..))) || width(&expr.latex()) > LONGEST_EXACT);
        match unwieldy.then(|| form.decimal(DIGITS)).flatten() {
            Some(decimal) => (self.expr(&decimal), false),
            None => (self.expr(&expr), true),
        }
    }

    fn approximately(&self) -> &'static str {
        if self.latex { r"\approx" } else { "~" }
    }

    /// For a table or a sentence: the value, marked if it is rounded.
    pub fn cell(&self, form: &Form) -> String {
        match self.number(form) {
            (text, true) => text,
            (text, false) => format!("{} {text}", self.approximately()),
        }
    }

    /// `left = value`, or `≈` if any part is rounded.
    pub fn equals(&self, left: &str, values: &[&Form]) -> String {
        let (parts, exact): (Vec<String>, Vec<bool>) = values.iter().map(|value| self.number(value)).unzip();
        format!("{left} {} {}", if exact.contains(&false) { self.approximately() } else { "=" }, self.tuple(&parts))
    }

    /// A decimal for an exact value that is hard to picture.
    pub fn decimal(&self, form: &Form) -> Option<String> {
        let plain = form.as_rational().is_some_and(|value| value.denominator() <= 20.into());
        let decimal = form.decimal(DIGITS).filter(|_| !plain && self.number(form).1)?;
        let exact = decimal.as_rational() == form.as_rational();
        Some(format!("{} {}", if exact { "=" } else { self.approximately() }, self.expr(&decimal)))
    }

    /// `(x, y) = (1, 2)`, or the equations one by one if that is too long.
    pub fn assign(&self, symbols: &[Symbol], point: &Point) -> Vec<String> {
        let known: Vec<&Symbol> = symbols.iter().filter(|symbol| point.contains_key(symbol)).collect();
        let together = self.equals(
            &self.tuple(&self.symbols(known.iter().copied())),
            &known.iter().map(|s| &point[*s]).collect::<Vec<_>>(),
        );
        match known.len() {
            0 => Vec::new(),
            _ if width(&together) <= LINE - 8
                && known.iter().all(|s| point[*s].size() < 8 || point[*s].is_constant()) =>
            {
                vec![together]
            }
            _ => known.iter().map(|symbol| self.equals(&self.symbol(symbol), &[&point[*symbol]])).collect(),
        }
    }

    /// The coordinates of a point, marked if they are rounded.
    pub fn place(&self, symbols: &[Symbol], point: &Point) -> String {
        self.equals("", &symbols.iter().filter_map(|symbol| point.get(symbol)).collect::<Vec<_>>())
            .trim_start_matches([' ', '='])
            .to_owned()
    }

    /// Packs formulas into as few displayed lines as hold them.
    pub fn show(&self, parts: impl IntoIterator<Item = String>) -> Shown {
        let (mut lines, mut keys, mut used) = (Vec::<(String, Vec<String>)>::new(), Vec::new(), LINE);
        for part in parts {
            used += width(&part) + 4;
            if used > LINE {
                self.count.set(self.count.get() + 1);
                lines.push((format!("e{}", self.count.get()), Vec::new()));
                used = width(&part);
            }
            let (key, line) = lines.last_mut().expect("a line was just opened");
            keys.push(key.clone());
            line.push(part);
        }
        Shown { lines: lines.into_iter().map(|(id, claims)| json!({"id": id, "claims": claims})).collect(), keys }
    }

    /// Gives each formula a line to itself.
    pub fn show_apart(&self, parts: impl IntoIterator<Item = String>) -> Shown {
        let (lines, keys): (Vec<Value>, Vec<String>) = parts
            .into_iter()
            .map(|part| self.show([part]))
            .map(|mut shown| (shown.lines[0].take(), shown.keys.remove(0)))
            .unzip();
        Shown { lines: lines.into(), keys }
    }

    pub fn lines(&self, parts: impl IntoIterator<Item = String>) -> Value {
        self.show(parts).lines
    }

    /// The constraint as it was written.
    pub fn constraint(&self, i: usize) -> String {
        self.program.written(i).map_or_else(
            || self.condition(&self.program.condition(Test::Constraint(i))),
            |written| self.comparison(written),
        )
    }

    /// The number that makes a test fail, as in `x + y = 3 > 2`.
    pub fn failure(&self, test: Test, value: &Form) -> Value {
        let (program, condition) = (self.program, self.program.condition(test));
        let variables = [program.variables(), &program.multipliers()].concat();
        let (kind, required, (left, relation, right)) = match test {
            Test::Constraint(i) if let Some(written) = program.written(i) => {
                ("constraint", self.constraint(i), (written.left.clone(), written.relation, written.right.clone()))
            }
            Test::Multiplier(_) => ("multiplier", self.condition(&condition), self.presenter.condition(&condition)),
            Test::Stationarity(j) => return json!({"kind": "stationarity", "variable": self.symbol(&variables[j])}),
            Test::Kink(_) => ("kink", self.condition(&condition), self.presenter.condition(&condition)),
            _ => ("constraint", self.condition(&condition), self.presenter.condition(&condition)),
        };
        let sides = || {
            let (left_form, bound) = (program.facts.form(&left).ok()?, program.facts.form(&right).ok()?);
            let scale = (&left_form - &bound).divide(&condition.form).filter(|scale| scale.is_constant())?;
            Some(if bound.mentions_any(&variables) {
                (left.minus(&right), value * scale, 0.into())
            } else {
                (left.clone(), value * scale + &bound, bound)
            })
        };
        let fact = sides().map(|(name, there, bound): (Expr, Form, Form)| {
            let stated = self.equals(&self.expr(&name), &[&there]);
            if there == bound {
                stated
            } else {
                format!("{stated} {} {}", self.relation(relation.negated()), self.form(&bound))
            }
        });
        json!({"kind": kind, "required": required, "fact": fact})
    }

    pub fn matrix(&self, rows: &[Vec<Form>]) -> String {
        let cells = |row: &Vec<Form>| row.iter().map(|entry| self.form(entry)).collect::<Vec<_>>();
        let rows: Vec<Vec<String>> = rows.iter().map(cells).collect();
        match self.latex {
            true => format!(
                r"\begin{{pmatrix}} {} \end{{pmatrix}}",
                rows.iter().map(|row| row.join(" & ")).collect::<Vec<_>>().join(r" \\ ")
            ),
            false => {
                format!("[{}]", rows.iter().map(|row| format!("[{}]", row.join(", "))).collect::<Vec<_>>().join(", "))
            }
        }
    }
}
