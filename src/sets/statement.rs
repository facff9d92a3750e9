//! Puts a variant's values into its statement: for `{a}` or `{{2a + 1}}` in words, and for the bare letter in formulas.

use pulldown_cmark::Event;

use super::vary::value_of;
use crate::render::parser;
use crate::syntax::{Comparison, Expr, Kind, read_expression, split_outside, tokens};

/// The expression with its values in, if it holds any. `known` letters are declared, so that `ax` is a product.
fn worked(text: &str, values: &[Comparison]) -> Option<Expr> {
    let declared: String = values.iter().map(|value| format!(" + {}", value.left)).collect();
    let Expr::Sum(terms) = read_expression(&format!("({text}) * 1{declared}")).ok()? else { return None };
    let [own @ .., _] = terms[0].factors() else { return None };
    let expr = if let [only] = own { only.clone() } else { Expr::Product(own.to_vec()) };
    expr.symbols().into_iter().any(|symbol| value_of(values)(symbol).is_some()).then(|| expr.filled(&value_of(values)))
}

/// Replaces each run between `open` and `close` that comes to a number.
fn placeholders(text: &str, [open, close]: [&str; 2], values: &[Comparison], show: fn(&Expr) -> String) -> String {
    let mut pieces = text.split(open);
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |done, piece| {
        let filled = piece.split_once(close).and_then(|(inside, after)| Some((worked(inside, values)?, after)));
        // After a subscript or a command, single braces are LaTeX's.
        let is_latex = open == "{" && done.ends_with(|c: char| c.is_alphabetic() || "_^}".contains(c));
        match filled.filter(|(number, _)| number.symbols().is_empty() && !is_latex) {
            Some((number, after)) => done + &show(&number) + after,
            None => done + open + piece,
        }
    })
}

pub fn in_words(text: &str, values: &[Comparison]) -> String {
    placeholders(&placeholders(text, ["{{", "}}"], values, Expr::to_string), ["{", "}"], values, Expr::to_string)
}

/// Each side of a relation is worked out on its own. `None` if a varied letter stands where it cannot be read.
fn in_formula(formula: &str, values: &[Comparison]) -> Option<String> {
    let formula = placeholders(formula, ["{{", "}}"], values, |number| format!("({})", number.latex()));
    let mentions = |text: &str| {
        let words = text
            .split('\\')
            .enumerate()
            .map(|(k, piece)| piece.trim_start_matches(|c: char| k > 0 && c.is_ascii_alphabetic()));
        let letters: String = words.collect();
        values.iter().any(|value| {
            letters.contains(&value.left.to_string())
                || text.contains(&value.left.latex()) && value.left.latex().len() > 1
        })
    };
    if !mentions(&formula) {
        return Some(formula);
    }
    let (all, mut filled) = (tokens(&formula, 0..formula.len()).ok()?, formula.clone());
    let sides = split_outside(&all, |token| matches!(token.kind, Kind::Relation(_)) || token.is(","));
    let mut end = formula.len();
    for (k, (_, separator)) in sides.iter().enumerate().rev() {
        end = separator.map_or(end, |token| token.span.start);
        let start = k.checked_sub(1).and_then(|k| sides[k].1).map_or(0, |token| token.span.end);
        let side = formula.get(start..end)?;
        match worked(side, values) {
            Some(expr) => filled.replace_range(start..end, &format!(" {} ", expr.latex())),
            None if mentions(side) && read_expression(side).is_err() => return None,
            None => {}
        }
    }
    Some(filled.trim().replace(" ,", ","))
}

/// Where a formula keeps a letter, the statement ends by giving the values.
pub fn fill(statement: &str, values: &[Comparison]) -> String {
    let (mut filled, mut copied, mut keeps_letters) = (String::new(), 0, false);
    for (event, range) in parser(statement).into_offset_iter() {
        let (formula, dollars) = match &event {
            Event::InlineMath(formula) => (formula, "$"),
            Event::DisplayMath(formula) => (formula, "$$"),
            _ => continue,
        };
        let worked = in_formula(formula, values);
        keeps_letters |= worked.is_none();
        filled.extend([
            &in_words(&statement[copied..range.start], values),
            dollars,
            worked.as_deref().unwrap_or(formula),
            dollars,
        ]);
        copied = range.end;
    }
    let given = values.iter().filter(|_| keeps_letters).map(|value| format!("${}$", value.latex()));
    let given =
        Some(Vec::from_iter(given).join(", ")).filter(|given| !given.is_empty()).map(|given| format!(" ({given})"));
    filled + &in_words(&statement[copied..], values) + &given.unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Relation;

    #[test]
    fn values_appear_in_words_and_in_formulas() {
        let values = [Comparison::new(read_expression("a").unwrap(), Relation::Eq, 3.into())];
        for (statement, expected) in [
            ("A firm has {a} plants and a budget of {{ 10a + 1 }}.", "A firm has 3 plants and a budget of 31."),
            ("It costs $2a$, or $a$ each.", "It costs $6$, or $3$ each."),
            ("Let $f(x, y) = x^2 + ay^2$.", "Let $f(x, y) = x^2 + 3y^2$."),
            (r"Take $\frac{a}{2} \le x$ and $\lambda$.", r"Take $\frac{3}{2} \le x$ and $\lambda$."),
            ("The set {x} and {b} stay.", "The set {x} and {b} stay."),
            (r"Find $\int_0^a x$.", r"Find $\int_0^a x$. ($a = 3$)"),
        ] {
            assert_eq!(fill(statement, &values), expected);
        }
    }
}
