//! The values and the points of a conclusion.

use super::chains::{Source, is_link, linked_signs, tuple};
use super::scan::{Reader, is_word, prose};
use super::sentences::{goal_of, has, trimmed};
use super::{Side, Statement};
use crate::syntax::token::{Kind, Token, split_outside};
use crate::syntax::{Expr, Relation};

impl Reader<'_> {
    /// What follows `min`, `max` or `d*`. A sentence such as `f(1, 2) = 5 is the minimum` has it all `before`.
    pub fn conclusion(
        &mut self,
        head: &Token,
        rest: &[Token],
        before: &[Token],
        source: Source,
    ) -> Result<Option<Statement>, String> {
        let at = rest.iter().position(|token| is_word(token, &["at", "when", "for"])).unwrap_or(rest.len());
        let (mut value, mut place) = (trimmed(&rest[..at]), rest.get(at + 1..).unwrap_or_default());
        let is_copula = |token: &Token| is_link(token) || is_word(token, &["is", "equals"]) || token.is(":");
        let copula = value.iter().position(is_copula);
        if copula.is_none() && place.is_empty() && has(before, &["is"]) {
            let start = before.iter().position(|token| token.is("(")).unwrap_or(before.len());
            place = tuple(&before[start..]).map_or(&[], |(_, end)| &before[start..=start + end]);
        }
        let mut rounded = copula.is_some_and(|at| value[at].is("≈")) || has(value, &["about", "approximately"]);
        value = &value[copula.map_or(0, |at| at + 1)..];
        value = &value[value.iter().take_while(|token| prose(token).is_some()).count()..];
        value = trimmed(&value[..value.iter().position(|token| prose(token).is_some()).unwrap_or(value.len())]);
        let mut values = Vec::new();
        // `f = 2 is the minimum`.
        if let Some(is) = before.iter().position(|token| is_word(token, &["is"])).filter(|_| rest.is_empty())
            && let Some((last, _)) =
                split_outside(&before[..is], |token| token.is(",;:⇒") || prose(token).is_some()).pop()
            && last.first().and_then(Token::symbol).is_some_and(|name| self.functions.contains(name))
            && let Some(link) = last.iter().rposition(|token| token.kind == Kind::Relation(Relation::Eq))
        {
            values.push(self.side(&last[link + 1..], false, source)?);
        }
        if tuple(value).is_some_and(|(parts, _)| parts.len() > 1) {
            place = value;
        } else if !value.is_empty() && (copula.is_some() || value.iter().any(Token::is_number)) {
            for (part, link) in
                split_outside(value, is_link).into_iter().filter(|(part, _)| !part.is_empty() && !part[0].is("⌊"))
            {
                if link.is_some_and(|link| !link.is("≈") && link.kind != Kind::Relation(Relation::Eq)) {
                    return Err("a conclusion gives a value, not a bound".into());
                }
                values.push(self.side(part, rounded, source)?);
                rounded = link.is_some_and(|link| link.is("≈"));
            }
        }
        if copula.is_some_and(|at| matches!(trimmed(rest)[at].kind, Kind::Relation(r) if r != Relation::Eq)) {
            return Err("a conclusion gives a value, not a bound".into());
        }
        let mut points = self.points(place, source)?;
        // `the minimum is x = 2` names a place.
        if let [Side { expr: Expr::Symbol(name), .. }, ..] = &values[..]
            && self.problem.variables.contains(name)
            && self.problem.objective != name.into()
        {
            (points, values) = (self.points(value, source)?, Vec::new());
        }
        Ok(match is_word(head, &["d*"]) {
            _ if values.is_empty() && points.is_empty() => None,
            true => Some(Statement::DualOptimum(values)),
            false => Some(Statement::Optimum { goal: goal_of(head), values, points }),
        })
    }

    /// Tuples, or relations that give every variable a value.
    fn points(&mut self, tokens: &[Token], source: Source) -> Result<Vec<Vec<Side>>, String> {
        let is_prose = |token: &Token| prose(token).is_some() && !is_word(token, &["or", "at"]);
        let tokens = &tokens[tokens.iter().take_while(|token| is_prose(token)).count()..];
        let tokens = trimmed(&tokens[..tokens.iter().position(is_prose).unwrap_or(tokens.len())]);
        let tokens: Vec<Token> = tokens.iter().filter(|token| !is_word(token, &["at"])).cloned().collect();
        let (variables, mut points) = (&self.problem.variables, Vec::new());
        if tokens.iter().any(is_link) {
            for tokens in linked_signs(&tokens) {
                for chains in self.alternatives(&tokens, source)? {
                    let value = |variable: &crate::syntax::Symbol| {
                        let chain =
                            chains.iter().find(|chain| chain.sides.iter().any(|side| side.expr == variable.into()))?;
                        chain
                            .sides
                            .iter()
                            .find(|side| side.expr.symbols().iter().all(|s| !variables.contains(s)))
                            .cloned()
                    };
                    points.extend(variables.iter().map(value).collect::<Option<Vec<Side>>>());
                }
            }
            return Ok(points);
        }
        for (piece, _) in split_outside(&tokens, |token| token.is(",;") || is_word(token, &["or"])) {
            let negated = piece.first().is_some_and(|first| first.is("±")) && tuple(&piece[1..]).is_some();
            for (k, piece) in linked_signs(&piece[usize::from(negated)..])
                .iter()
                .cycle()
                .take(2)
                .enumerate()
                .filter(|(_, p)| !p.is_empty())
            {
                let parts =
                    tuple(piece).filter(|(_, end)| end + 1 == piece.len()).map_or(vec![&piece[..]], |(parts, _)| parts);
                if parts.len() < variables.len() {
                    return Err(format!("a point has {} coordinates", variables.len()));
                }
                let mut point = Vec::new();
                for part in &parts[..variables.len()] {
                    let side = self.side(part, false, source)?;
                    point.push(Side { expr: side.expr.negated_if(negated && k == 1), ..side });
                }
                points.push(point);
            }
        }
        points.dedup_by(|a, b| a.iter().map(|side| &side.expr).eq(b.iter().map(|side| &side.expr)));
        Ok(points)
    }
}
