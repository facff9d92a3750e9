//! Decides what each run of letters is: a keyword, a function, a name (`corn`) or a product (`xyz`).

use std::collections::BTreeSet;

use super::symbol::is_greek;
use super::token::{Keyword, Kind, Token};
use super::{Expr, Function, Goal, InputError, Symbol};

/// Words of a sentence, which would otherwise be multiplied in as variables.
#[rustfmt::skip]
const PROSE: [&str; 24] = [
    "the", "for", "all", "or", "if", "of", "on", "over", "with", "when", "is", "are", "free", "real", "integer", "integers",
    "int", "binary", "unrestricted", "positive", "nonnegative", "inf", "infinity", "subject",
];

pub fn keyword(word: &str) -> Option<Keyword> {
    Some(match word.to_ascii_lowercase().as_str() {
        "min" | "minimize" | "minimise" | "minimum" => Keyword::Optimize(&[Goal::Minimize]),
        "max" | "maximize" | "maximise" | "maximum" => Keyword::Optimize(&[Goal::Maximize]),
        "extremize" | "extremise" | "optimize" | "optimise" => Keyword::Optimize(&[Goal::Minimize, Goal::Maximize]),
        "st" | "constraints" | "where" => Keyword::SubjectTo,
        "variables" | "variable" | "vars" => Keyword::Variables,
        "parameters" | "parameter" | "params" => Keyword::Parameters,
        _ => return None,
    })
}

pub fn function(word: &str) -> Option<Function> {
    Function::NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|(_, function)| *function)
}

/// Replaces the words whose meaning does not depend on the problem.
pub fn mark_keywords(tokens: &mut [Token]) {
    for i in 0..tokens.len() {
        let Kind::Word(stem, subscript) = &tokens[i].kind else { continue };
        // In `2st` and `x + st` the letters are a product.
        let in_expression = i > 0
            && (tokens[i - 1].is("+-*/^(")
                || tokens[i - 1].is_relation()
                || (tokens[i - 1].is_number() && tokens[i - 1].span.end == tokens[i].span.start));
        tokens[i].kind = match (stem.to_ascii_lowercase().as_str(), subscript.as_str()) {
            ("and", "") => Kind::Mark(';'),
            ("in", "") => Kind::In,
            ("st", _) if in_expression => continue,
            ("log", "e") => Kind::Function(Function::Ln),
            ("log", base) if !base.is_empty() => {
                Kind::Logarithm(base.parse::<i64>().map_or(Expr::Symbol(Symbol::new(base)), Expr::from))
            }
            (word, "") => match keyword(word).map(Kind::Keyword).or(function(word).map(Kind::Function)) {
                Some(kind) => kind,
                None => continue,
            },
            _ => continue,
        };
    }
}

/// What is known about the names of one problem.
#[derive(Default)]
pub struct Names {
    pub declared: BTreeSet<Symbol>,
    /// Whether `variables` was given, so that every name must be declared.
    pub closed: bool,
    /// Single letters that stand alone somewhere.
    letters: BTreeSet<Symbol>,
    /// Words that are used somewhere without a `(` after them.
    operands: BTreeSet<Symbol>,
}

impl Names {
    pub fn declare(&mut self, tokens: &[Token]) {
        let symbols = words(tokens).map(|(symbol, _)| symbol);
        self.declared.extend(symbols);
    }

    pub fn observe(&mut self, tokens: &[Token]) {
        for (symbol, called) in words(tokens) {
            if !symbol.is_word() {
                self.letters.insert(symbol);
            } else if !called {
                self.operands.insert(symbol);
            }
        }
    }

    /// The tokens with every word replaced by its symbols, constants and functions.
    pub fn resolve(&self, tokens: &[Token]) -> Result<Vec<Token>, InputError> {
        let mut resolved = Vec::with_capacity(tokens.len());
        for (i, token) in tokens.iter().enumerate() {
            let Kind::Word(stem, subscript) = &token.kind else {
                resolved.push(token.clone());
                continue;
            };
            let kinds = self.meaning(stem, subscript, token, tokens.get(i + 1))?;
            // Letters take one byte each where the word was typed in ASCII.
            let (mut start, count) = (token.span.start, kinds.len());
            let ascii = token.span.len() < 2 * stem.len() + 2 * subscript.len() && stem.len() <= token.span.len();
            for (k, (kind, length)) in kinds.into_iter().enumerate() {
                let end = if k + 1 == count || !ascii { token.span.end } else { start + length };
                resolved.push(Token { kind, span: start..end });
                start = if ascii { end } else { start };
            }
        }
        Ok(resolved)
    }

    fn leaf(&self, symbol: Symbol) -> Kind {
        Kind::Leaf(match symbol.name() {
            "e" if !self.declared.contains(&symbol) => Expr::E,
            "pi" if !self.declared.contains(&symbol) => Expr::Pi,
            _ => Expr::Symbol(symbol),
        })
    }

    /// The pieces of one word, each with its number of letters.
    fn meaning(
        &self,
        stem: &str,
        subscript: &str,
        token: &Token,
        next: Option<&Token>,
    ) -> Result<Vec<(Kind, usize)>, InputError> {
        let symbol = Symbol::subscripted(stem, subscript);
        let error = |cause: String, fix: String| Err(InputError::new(&token.span, cause, fix));
        let followed_by = |marks| next.is_some_and(|next| next.is(marks));
        let known = self.declared.contains(&symbol);
        if !known && PROSE.contains(&stem.to_ascii_lowercase().as_str()) {
            return error(
                format!("`{stem}` is a word, not part of a formula"),
                "variables are real and unrestricted unless a constraint such as `x >= 0` says otherwise; start a remark with `#`".into(),
            );
        }
        if !known && symbol.is_word() {
            if let Some(pieces) = self.product(stem, subscript, followed_by("("), followed_by("^")) {
                return Ok(pieces);
            }
            if followed_by("(") && !self.operands.contains(&symbol) {
                let shared = |name: &&str| name.chars().filter(|c| stem.contains(*c)).count();
                let nearest =
                    Function::NAMES.iter().rev().map(|(name, _)| *name).max_by_key(shared).unwrap_or_default();
                return error(
                    format!("unknown function `{symbol}`"),
                    format!("did you mean `{nearest}(`? For a product, write `{symbol}*(`"),
                );
            }
            let is_letter = |c: char| self.is_letter(&Symbol::new(&c.to_string()), false);
            if !self.closed && stem.len() <= 3 && stem.chars().any(is_letter) {
                let letters: Vec<String> = stem.chars().map(String::from).collect();
                return error(
                    format!("`{symbol}` could be one name or a product"),
                    format!("write `{}{subscript}`, or list the names in a `variables` line", letters.join("*")),
                );
            }
        }
        let leaf = self.leaf(symbol.clone());
        if self.closed && !known && matches!(leaf, Kind::Leaf(Expr::Symbol(_))) {
            return error(
                format!("`{symbol}` is not declared"),
                format!("add it to `variables`, or keep it symbolic with `parameters {symbol}`"),
            );
        }
        Ok(vec![(leaf, stem.len())])
    }

    fn is_letter(&self, symbol: &Symbol, or_xyz: bool) -> bool {
        let usual = or_xyz && ["x", "y", "z"].contains(&symbol.parts().0);
        self.declared.contains(symbol) || (!self.closed && (usual || self.letters.contains(symbol)))
    }

    /// Reads `stem` as known letters in a row. It may hold a function (`xln(x)`, `sinx`) or end in `e` (`xe^y`).
    fn product(&self, stem: &str, subscript: &str, called: bool, raised: bool) -> Option<Vec<(Kind, usize)>> {
        let mut pieces = Vec::new();
        let mut rest = stem;
        while !rest.is_empty() {
            let applies = |name: &str| match rest.strip_prefix(name) {
                Some("") => called,
                tail => matches!(tail, Some("x" | "y" | "z")),
            };
            let named =
                |length: usize| Symbol::subscripted(&rest[..length], if length == rest.len() { subscript } else { "" });
            let greek = (2..=rest.len().min(7))
                .find(|&k| is_greek(&rest[..k]) && (self.is_letter(&named(k), false) || &rest[..k] == "pi"));
            let (kind, length) = if let Some((name, function)) = Function::NAMES.iter().find(|(name, _)| applies(name))
            {
                (Kind::Function(*function), name.len())
            } else if self.is_letter(&named(1), true) || (rest == "e" && raised) {
                (self.leaf(named(1)), 1)
            } else {
                (self.leaf(named(greek?)), greek?)
            };
            pieces.push((kind, length));
            rest = &rest[length..];
        }
        Some(pieces)
    }
}

/// Each word as a symbol, and whether a `(` follows it.
fn words(tokens: &[Token]) -> impl Iterator<Item = (Symbol, bool)> {
    tokens.iter().enumerate().filter_map(|(i, token)| match &token.kind {
        Kind::Word(stem, subscript) => {
            Some((Symbol::subscripted(stem, subscript), tokens.get(i + 1).is_some_and(|t| t.is("("))))
        }
        _ => None,
    })
}
