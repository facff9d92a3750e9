//! Puts a variant's values into its statement. A letter is replaced only where it cannot mean anything else.

use pulldown_cmark::Event;

use super::vary::value_of;
use crate::number::Rat;
use crate::render::{dialect, parser};
use crate::syntax::{Comparison, Expr, Kind, Symbol, read_expression_in, split_outside, tokens};

fn names(values: &[Comparison]) -> Vec<Symbol> {
    values.iter().flat_map(|value| value.left.symbols()).cloned().collect()
}

/// An amount that follows a currency's sign has two decimals, unless it is whole.
fn in_words_after(before: &str, number: &Expr) -> String {
    let cents = number
        .arithmetic()
        .filter(|amount| amount.is_positive() && !amount.is_integer())
        .map(|amount| amount * Rat::from(100));
    match cents.and_then(|cents| cents.to_i64()).filter(|_| before.ends_with(['$', '£', '€'])) {
        Some(cents) => format!("{}.{:02}", cents / 100, cents % 100),
        None => number.to_string(),
    }
}

/// Brackets keep a number apart from its neighbours, unless it stands alone.
fn in_formula_between(before: &str, number: &Expr, after: &str) -> String {
    let is_plain = matches!(number, Expr::Integer(_) | Expr::Decimal(_));
    let opens = before.trim_end().is_empty() || before.trim_end().ends_with(['=', '(', ',', '<', '>']);
    let is_apart = !before.trim_end().ends_with(|c: char| c.is_ascii_digit())
        && !after.trim_start().starts_with(|c: char| c.is_ascii_digit());
    let is_bare = is_apart && (is_plain || (opens && !after.trim_start().starts_with('^')));
    if is_bare { number.latex() } else { format!("({})", number.latex()) }
}

/// Replaces each `{{…}}`, and each `{…}` that is not LaTeX's, that comes to a number.
fn placeholders(text: &str, values: &[Comparison], show: fn(&str, &Expr, &str) -> String) -> String {
    [["{{", "}}"], ["{", "}"]].into_iter().fold(text.into(), |text: String, [open, close]| {
        let mut pieces = text.split(open);
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |done, piece| {
            let is_latex = open == "{" && done.ends_with(|c: char| c.is_alphabetic() || "_^}]\\".contains(c));
            let read = |(inside, after)| Some((read_expression_in(inside, &names(values)).ok()?, after));
            match piece.split_once(close).and_then(read).filter(|(expr, _)| !is_latex && !expr.symbols().is_empty()) {
                Some((expr, after)) => {
                    let shown = show(&done, &expr.filled(&value_of(values)), after);
                    done + &shown + after
                }
                None => done + open + piece,
            }
        })
    })
}

pub fn in_words(text: &str, values: &[Comparison]) -> String {
    placeholders(text, values, |before, number, _| in_words_after(before, number))
}

/// Whether a formula holds a symbol, outside its commands' names and its words.
fn mentions(formula: &str, symbol: &Symbol) -> bool {
    let letters = |(k, piece): (usize, &str)| match piece.trim_start_matches(|c: char| k > 0 && c.is_ascii_alphabetic())
    {
        rest if k > 0 && ["text", "mathrm"].iter().any(|word| piece.starts_with(word)) => {
            rest.split_once('}').map_or("", |(_, after)| after).to_owned()
        }
        rest => rest.to_owned(),
    };
    let plain: String = formula.split('\\').enumerate().map(letters).collect();
    plain.contains(symbol.name()) || (symbol.latex().len() > 1 && formula.contains(&symbol.latex()))
}

/// The formula with each side worked out, unless one holds other letters or words, or nothing would be left to say.
fn worked(formula: &str, values: &[Comparison], known: &[Symbol]) -> Option<String> {
    let (all, varied) = (tokens(formula, 0..formula.len()).ok()?, names(values));
    let sides = split_outside(&all, |token| matches!(token.kind, Kind::Relation(_)) || token.is(","));
    let (mut filled, mut end, mut has_letters) = (formula.to_owned(), formula.len(), sides.len() == 1);
    for (k, (own, separator)) in sides.iter().enumerate().rev() {
        end = separator.map_or(end, |token| token.span.start);
        let start = k.checked_sub(1).and_then(|k| sides[k].1).map_or(0, |token| token.span.end);
        let side = formula.get(start..end)?;
        if !varied.iter().any(|name| mentions(side, name)) {
            has_letters |= own.iter().any(|token| matches!(token.kind, Kind::Word(..)));
            continue;
        }
        // `x(m)` may be a function of m.
        let is_call = |three: &[crate::syntax::Token]| {
            matches!(three[0].kind, Kind::Word(..)) && three[1].is("(") && three[3].is("),")
        };
        (!own.windows(4).any(is_call) && !side.contains(r"\text") && !side.contains(r"\mathrm")).then_some(())?;
        let expr = read_expression_in(side, &[known, &varied].concat()).ok()?.filled(&value_of(values));
        has_letters |= !expr.symbols().is_empty();
        filled.replace_range(start..end, &format!(" {} ", expr.latex()));
    }
    has_letters.then(|| filled.trim().replace(" ,", ","))
}

/// `known` are the problem's other letters. The statement ends by giving any value that a formula still needs.
pub fn fill(statement: &str, values: &[Comparison], known: &[Symbol]) -> String {
    let statement = dialect::standard(statement);
    let (mut filled, mut copied, mut kept) = (String::new(), 0, Vec::new());
    for (event, range) in parser(&statement).into_offset_iter() {
        let (formula, dollars) = match &event {
            Event::InlineMath(formula) => (placeholders(formula, values, in_formula_between), "$"),
            Event::DisplayMath(formula) => (placeholders(formula, values, in_formula_between), "$$"),
            _ => continue,
        };
        kept.push(worked(&formula, values, known).unwrap_or(formula));
        filled.extend([&in_words(&statement[copied..range.start], values), dollars, &kept[kept.len() - 1], dollars]);
        copied = range.end;
    }
    let is_owed = |value: &&Comparison| {
        let is_given = kept.iter().any(|formula| formula.replace(' ', "").contains(&value.latex().replace(' ', "")));
        !is_given && kept.iter().any(|formula| value.left.symbols().into_iter().any(|name| mentions(formula, name)))
    };
    let owed = Vec::from_iter(values.iter().filter(is_owed).map(|value| format!("${}$", value.latex())));
    filled
        + &in_words(&statement[copied..], values)
        + &if owed.is_empty() { String::new() } else { format!(" ({})", owed.join(", ")) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Relation;

    #[test]
    fn values_appear_where_they_cannot_mislead() {
        let values = [Comparison::new((&Symbol::new("a")).into(), Relation::Eq, 3.into())];
        for (statement, expected) in [
            ("A firm has {a} plants and a budget of {{ 10a + 1 }}.", "A firm has 3 plants and a budget of 31."),
            ("It costs $2a$, or $a$ each.", "It costs $6$, or $3$ each."),
            ("Let $f(x, y) = x^2 + ay^2$.", "Let $f(x, y) = x^2 + 3y^2$."),
            (r"Take $\frac{a}{2} \le x$ and $\lambda$.", r"Take $\frac{3}{2} \le x$ and $\lambda$."),
            ("The set {x} and {b} stay.", "The set {x} and {b} stay."),
            (r"Find $\int_0^a x$.", r"Find $\int_0^a x$. ($a = 3$)"),
            ("Find $V(a)$ and $x(a)$.", "Find $V(a)$ and $x(a)$. ($a = 3$)"),
            (r"It is $5 \text{ a}$ or $10\,\mathrm{a}^2$.", r"It is $5 \text{ a}$ or $10\,\mathrm{a}^2$."),
            ("Here $P = 9 - aQ$, where $a = {a}$.", "Here $P = 9 - aQ$, where $a = 3$."),
            ("Here $P = 9 - aQ$.", "Here $P = 9 - aQ$. ($a = 3$)"),
            ("Here $P = 2{a} - x$.", "Here $P = 2(3) - x$."),
            (r"You have ${a} ($2 a cake), or \${{a/2}} for $xy$.", r"You have \$3 ($2 a cake), or \$1.50 for $xy$."),
        ] {
            let filled = fill(statement, &values, &[Symbol::new("x"), Symbol::new("y")]);
            assert_eq!(filled.replace(r"(\$2", "($2"), expected);
        }
    }
}
