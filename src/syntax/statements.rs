//! Groups tokens into statements, and expands chains (`0 <= x <= 4`) and lists (`x, y >= 0`) into comparisons.

use super::grammar::expression;
use super::token::{Keyword, Kind, Token, span_of, split_outside};
use super::{Comparison, Expr, InputError, Relation};

/// One logical line, with the keyword that governs it.
pub struct Statement {
    pub keyword: Keyword,
    pub label: Option<String>,
    pub tokens: Vec<Token>,
}

fn has_relation(tokens: &[Token]) -> bool {
    tokens.iter().any(Token::is_relation)
}

/// Splits at keywords, semicolons and line ends. A line joins the next while its statement is incomplete.
pub fn statements(tokens: &[Token], source: &str) -> Vec<Statement> {
    let fresh = |keyword| Statement { keyword, label: None, tokens: Vec::new() };
    let (mut done, mut current, mut depth) = (Vec::new(), fresh(Keyword::SubjectTo), 0);
    for (i, token) in tokens.iter().enumerate() {
        let is_objective = matches!(current.keyword, Keyword::Optimize(_));
        let following = || {
            let ahead = &tokens[i + 1..];
            let ahead = &ahead[ahead.iter().position(|t| !t.is("\n") && t.kind != Kind::Gap).unwrap_or(ahead.len())..];
            &ahead
                [..ahead.iter().position(|t| t.is("\n;") || matches!(t.kind, Kind::Keyword(_))).unwrap_or(ahead.len())]
        };
        let next = if is_objective { Keyword::SubjectTo } else { current.keyword };
        let next = match token.kind {
            Kind::Keyword(keyword) if !tokens[..i].last().is_some_and(|t| t.is("+-*/^(") || t.is_relation()) => keyword,
            Kind::Mark(';') if depth <= 0 => next,
            Kind::Mark('\n') | Kind::Gap if current.tokens.is_empty() || tokens[i - 1].is("\n") => continue,
            Kind::Mark('\n') if continues(&current, depth, following()) => continue,
            Kind::Mark('\n')
                if current.keyword == Keyword::Parameters
                    && following().first().is_some_and(|t| is_indented(t, source)) =>
            {
                next
            }
            Kind::Mark('\n') => Keyword::SubjectTo,
            Kind::Gap => {
                let between_operands = current.tokens.last().is_some_and(Token::ends_operand)
                    && following().first().is_some_and(|t| t.starts_operand() || t.is("-"));
                if is_objective
                    || depth > 0
                    || !between_operands
                    || !has_relation(&current.tokens)
                    || !has_relation(following())
                {
                    continue;
                }
                next
            }
            Kind::Mark(':') if depth <= 0 && !has_relation(&current.tokens) => {
                current.label = Some(source[span_of(&current.tokens)].to_owned()).filter(|label| !label.is_empty());
                current.tokens.clear();
                continue;
            }
            _ => {
                depth += token.nesting();
                current.tokens.push(token.clone());
                continue;
            }
        };
        done.push(std::mem::replace(&mut current, fresh(next)));
        depth = 0;
    }
    done.push(current);
    for statement in &mut done {
        while statement.tokens.pop_if(|last| last.is(".,")).is_some() {}
    }
    done.retain(|statement| !statement.tokens.is_empty());
    done
}

fn is_indented(token: &Token, source: &str) -> bool {
    source[..token.span.start].ends_with([' ', '\t'])
}

fn continues(current: &Statement, depth: i32, next_line: &[Token]) -> bool {
    let (Some(last), Some(first)) = (current.tokens.last(), next_line.first()) else { return false };
    let complete = match current.keyword {
        Keyword::Optimize(_) => has_relation(next_line),
        Keyword::SubjectTo => has_relation(&current.tokens),
        Keyword::Variables | Keyword::Parameters => true,
    };
    let subscript_only =
        current.tokens[0].is("_") && last.is("}") && current.tokens.iter().filter(|t| t.is("{")).count() == 1;
    let dangling = last.is("+-*/^")
        || last.is_relation()
        || subscript_only
        || (last.is(",") && !has_relation(&current.tokens) && current.keyword == Keyword::SubjectTo);
    depth > 0 || dangling || first.is("*/^") || first.is_relation() || (first.is("+-") && !complete)
}

/// Expressions joined by relations. It may be a lone expression.
struct Chain<'a> {
    tokens: &'a [Token],
    operands: Vec<Vec<Expr>>,
    relations: Vec<Relation>,
}

/// The comparisons of one statement, and the expressions left over without a relation.
pub fn comparisons<'a>(tokens: &'a [Token], source: &str) -> Result<(Vec<Comparison>, Vec<&'a [Token]>), InputError> {
    refuse_commas_in_numbers(tokens, source)?;
    let mut chains: Vec<Chain> = Vec::new();
    let mut listed: Vec<(&[Token], Expr)> = Vec::new();
    for (piece, _) in split_outside(tokens, |t| t.is(",")).into_iter().filter(|(piece, _)| !piece.is_empty()) {
        let (mut chain, member) = chain(piece, source)?;
        if chain.relations.is_empty() && !has_relation(piece) {
            listed.push((piece, chain.operands[0].remove(0)));
            continue;
        }
        chain.operands[member].splice(0..0, listed.drain(..).map(|(_, expr)| expr));
        match chains.last_mut() {
            Some(open) if encloses(open, &chain) => {
                open.operands[1].append(&mut chain.operands[0]);
                open.operands.push(chain.operands.remove(1));
                open.relations.push(chain.relations[0]);
            }
            _ => chains.push(chain),
        }
    }
    // `0 <= x, y`
    if let Some(open) =
        chains.last_mut().filter(|open| opens_list(open) && listed.iter().all(|(_, e)| matches!(e, Expr::Symbol(_))))
    {
        open.operands[1].extend(listed.drain(..).map(|(_, expr)| expr));
    }
    Ok((chains.iter().flat_map(expand).collect(), listed.into_iter().map(|(piece, _)| piece).collect()))
}

fn is_constant(operand: &[Expr]) -> bool {
    operand.iter().all(|expr| expr.symbols().is_empty())
}

fn is_names(operand: &[Expr]) -> bool {
    operand.iter().all(|expr| matches!(expr, Expr::Symbol(_)))
}

fn opens_list(chain: &Chain) -> bool {
    matches!(chain.relations[..], [Relation::Le | Relation::Lt])
        && is_constant(&chain.operands[0])
        && is_names(&chain.operands[1])
}

/// Whether the two are the halves of `0 <= x, y <= 1`, which bounds both variables on both sides.
fn encloses(first: &Chain, second: &Chain) -> bool {
    opens_list(first) && matches!(second.relations[..], [Relation::Le | Relation::Lt]) && is_names(&second.operands[0])
}

fn expand(chain: &Chain) -> Vec<Comparison> {
    let members = chain.operands.iter().map(Vec::len).max().unwrap_or(0);
    let link = |(member, k): (usize, usize)| {
        let (lefts, rights) = (&chain.operands[k], &chain.operands[k + 1]);
        let side = |operand: &[Expr]| operand[member.min(operand.len() - 1)].clone();
        let (mut left, mut relation, mut right) = (side(lefts), chain.relations[k], side(rights));
        if chain.relations.len() > 1 && relation != Relation::Eq && is_constant(lefts) {
            (left, relation, right) = (right, relation.reversed(), left);
        }
        (member < lefts.len().max(rights.len())).then(|| Comparison {
            label: None,
            left,
            relation,
            right,
            span: span_of(chain.tokens),
        })
    };
    (0..members).flat_map(|member| (0..chain.relations.len()).map(move |k| (member, k))).filter_map(link).collect()
}

/// One chain, and the operand that a list before it extends.
fn chain<'a>(tokens: &'a [Token], source: &str) -> Result<(Chain<'a>, usize), InputError> {
    let pieces = split_outside(tokens, Token::is_relation);
    let mut chain = Chain { tokens, operands: Vec::new(), relations: Vec::new() };
    if let [(member, Some(Token { kind: Kind::In, span })), (set, None)] = pieces[..]
        && !member.is_empty()
    {
        chain.operands.push(vec![expression(member, source)?]);
        return match set {
            [Token { kind: Kind::Reals, .. }] | [Token { kind: Kind::Reals, .. }, _, _]
                if set.iter().all(|t| !t.is("_+")) =>
            {
                Ok((chain, 0))
            }
            [open, ends @ .., close] if open.is("[(") && close.is("])") => {
                let [(low @ [_, ..], _), (high @ [_, ..], _)] = split_outside(ends, |t| t.is(","))[..] else {
                    return Err(InputError::new(&span_of(set), "an interval has two ends", "write `x in [0, 1]`"));
                };
                chain.operands.insert(0, vec![expression(low, source)?]);
                chain.operands.push(vec![expression(high, source)?]);
                chain.relations =
                    [open, close].map(|end| if end.is("[]") { Relation::Le } else { Relation::Lt }).to_vec();
                Ok((chain, 1))
            }
            _ => Err(InputError::new(
                span,
                "only an interval can follow `in`",
                "write `x in [0, 1]` or `x >= 0`; variables are real numbers",
            )),
        };
    }
    for (k, &(piece, end)) in pieces.iter().enumerate() {
        if piece.is_empty() {
            let span = end.or_else(|| pieces[k - 1].1).map_or(0..0, |relation| relation.span.clone());
            return Err(InputError::new(&span, "this relation has only one side", "put an expression on each side"));
        }
        chain.operands.push(vec![expression(piece, source)?]);
        match end.map(|token| (&token.kind, &token.span)) {
            Some((Kind::Relation(relation), _)) => chain.relations.push(*relation),
            Some((_, span)) => {
                return Err(InputError::new(span, "`in` cannot be part of a chain", "give it a line of its own"));
            }
            None => {}
        }
        // `x >= 0 y >= 0`
        if let ([number, name, ..], Some(_)) = (piece, end)
            && (k > 0 && !is_constant(&chain.operands[k - 1]))
            && (number.is_number() && name.symbol().is_some() && number.span.end < name.span.start)
        {
            return Err(InputError::new(
                &span_of(&piece[..2]),
                "this could be a product or the gap between two constraints",
                "write `*` for a product, or `,` between constraints",
            ));
        }
    }
    Ok((chain, 0))
}

fn refuse_commas_in_numbers(tokens: &[Token], source: &str) -> Result<(), InputError> {
    for (before, comma) in split_outside(tokens, |t| t.is(",")) {
        let (Some(a), Some(comma)) = (before.last().filter(|t| t.is_number()), comma) else { continue };
        let b: String = source[comma.span.end..].chars().take_while(char::is_ascii_digit).collect();
        if a.span.end == comma.span.start && !b.is_empty() {
            let (span, a) = (a.span.start..comma.span.end + b.len(), &source[a.span.clone()]);
            let joined = if b.len() == 3 { format!("`{a}{b}` or `{a}.{b}`") } else { format!("`{a}.{b}`") };
            return Err(InputError::new(
                &span,
                format!("`{a},{b}` has two readings"),
                format!("write {joined} for one number, or `{a}, {b}` for two"),
            ));
        }
    }
    Ok(())
}
