//! Reads a whole problem: its heading lines, declarations, objective and constraints.

use super::grammar::expression;
use super::lexer::tokens;
use super::statements::{Statement, comparisons, statements};
use super::token::{Keyword, Kind, Token, span_of, split_outside};
use super::words::{Names, mark_keywords};
use super::{Comparison, Expr, InputError, Problem, Relation, Setting, Span, Symbol};

pub const MOST_BYTES: usize = 4 << 20;
pub const MOST_VARIABLES: usize = 500;
pub const MOST_CONSTRAINTS: usize = 2000;

/// Reads one expression, such as the value in `--set a=1/3`.
pub fn read_expression(source: &str) -> Result<Expr, InputError> {
    read_with(source, Names::default())
}

/// Reads an expression that may hold only these symbols.
pub fn read_expression_in(source: &str, symbols: &[Symbol]) -> Result<Expr, InputError> {
    let (mut names, list) = (Names::default(), Vec::from_iter(symbols.iter().map(Symbol::name)).join(", "));
    names.closed = true;
    names.declare(&tokens(&list, 0..list.len())?);
    read_with(source, names)
}

fn read_with(source: &str, mut names: Names) -> Result<Expr, InputError> {
    let mut all = tokens(source, 0..source.len())?;
    if all.is_empty() {
        return Err(InputError::new(&(0..0), "the expression is empty", "write a number such as `1/3`"));
    }
    mark_keywords(&mut all);
    names.observe(&all);
    expression(&names.resolve(&all)?, source)
}

pub fn read_problem(source: &str) -> Result<Problem, InputError> {
    let ([title, statement, notation], lines) = headings(source)?;
    let mut all = lines.into_iter().map(|line| tokens(source, line)).collect::<Result<Vec<_>, _>>()?.concat();
    mark_keywords(&mut all);
    move_underset(&mut all);
    let mut all = statements(&all, source);
    let mut goals = all
        .iter()
        .enumerate()
        .filter_map(|(i, s)| if let Keyword::Optimize(goals) = s.keyword { Some((i, goals)) } else { None });
    let Some((position, goal)) = goals.next() else {
        return Err(InputError::new(
            &(0..0),
            "there is no objective",
            "start with a line such as `minimize x^2 + y^2`",
        ));
    };
    if let Some((second, _)) = goals.next() {
        return Err(InputError::new(
            &span_of(&all[second].tokens),
            "this is a second objective",
            "keep one; `extremize` finds both the minimum and the maximum",
        ));
    }
    let head = all.remove(position).tokens;
    let (name, body) = objective(&head, &mut all)?;
    drop_constraint_names(&mut all, body);

    let governed = |keyword| all.iter().filter(move |s| s.keyword == keyword);
    let mut names = Names::default();
    names.closed = governed(Keyword::Variables).next().is_some();
    governed(Keyword::Variables).for_each(|s| names.declare(&s.tokens));
    governed(Keyword::Parameters).for_each(|s| names.declare(&declared_parameters(&s.tokens)));
    governed(Keyword::SubjectTo).for_each(|s| names.observe(&s.tokens));
    names.observe(body);

    let text = |setting: Option<Setting>| setting.map(|s| s.value).filter(|value| !value.is_empty());
    let mut problem = Problem {
        title: text(title),
        statement: text(statement),
        notation,
        goals: goal.to_vec(),
        name,
        objective: expression(&names.resolve(body)?, source)?,
        objective_span: span_of(body),
        constraints: Vec::new(),
        variables: Vec::new(),
        parameters: Vec::new(),
        assumptions: Vec::new(),
    };
    for statement in &all {
        add_statement(&mut problem, statement, &names.resolve(&statement.tokens)?, source)?;
    }
    settle_variables(&mut problem)?;
    Ok(problem)
}

/// Takes out the `title:`, `statement:` and `notation:` lines, and returns the places of the others.
pub(super) fn headings(source: &str) -> Result<([Option<Setting>; 3], Vec<Span>), InputError> {
    if source.len() > MOST_BYTES {
        return Err(InputError::new(
            &(0..0),
            "this problem is too long",
            format!("the limit is {} MB", MOST_BYTES >> 20),
        ));
    }
    let (mut found, mut all) = ([None, None, None], Vec::new());
    let (mut start, mut in_statement) = (0, false);
    for line in source.split_inclusive(['\n', '\r']) {
        let span = start..start + line.len();
        start = span.end;
        let heading = line.split_once(':').and_then(|(key, value)| {
            let key = key.trim_start_matches('\u{feff}').trim();
            Some((["title", "statement", "notation"].iter().position(|k| k.eq_ignore_ascii_case(key))?, value))
        });
        if let Some((slot, value)) = heading {
            // In a heading only ` # ` starts a comment, so that `Problem #3` survives.
            let value = value.split(" # ").next().unwrap_or(value).trim().to_owned();
            if found[slot].replace(Setting { value, span: span.start..span.start + line.trim_end().len() }).is_some() {
                return Err(InputError::new(&span, "this heading is given twice", "keep one of them"));
            }
            in_statement = slot == 1;
        } else if let Some(statement) =
            found[1].as_mut().filter(|_| in_statement && line.starts_with(char::is_whitespace))
        {
            if !(line == "\n" && source[..span.start].ends_with('\r')) {
                statement.value.extend(["\n", line.trim()]);
            }
        } else {
            in_statement = false;
            all.push(span);
        }
    }
    Ok((found, all))
}

/// Rewrites `\underset{x}{\min}` as `\min_{x}`.
fn move_underset(all: &mut Vec<Token>) {
    let is_goal = |t: &Token| matches!(t.kind, Kind::Keyword(Keyword::Optimize(_)));
    if let Some(goal) = all.iter().position(is_goal).filter(|&i| i > 0 && all[i - 1].is("{"))
        && let Some(under) = all[..goal].iter().position(|t| t.is("_"))
        && all.get(goal + 1).is_some_and(|t| t.is("}"))
    {
        let keyword = all.drain(goal - 1..=goal + 1).nth(1);
        all.splice(under..under, keyword);
    }
}

/// Splits `_{x ≥ 0} f(x) = x², x ≤ 1` into the name and the expression; what else it holds joins `others`.
fn objective<'a>(
    mut head: &'a [Token],
    others: &mut Vec<Statement>,
) -> Result<(Option<Symbol>, &'a [Token]), InputError> {
    let whole = span_of(head);
    let mut constrain = |tokens: &[Token]| {
        others.insert(0, Statement { keyword: Keyword::SubjectTo, label: None, tokens: tokens.to_vec() })
    };
    if let [under, rest @ ..] = head
        && under.is("_")
    {
        let length = split_outside(rest, |_| true)[0].0.len() + 1;
        let (subscript, after) = rest.split_at(length.min(rest.len()));
        if let [_, inner @ .., _] = subscript
            && inner.iter().any(Token::is_relation)
            && !inner.iter().any(|t| t.kind == Kind::Reals && inner.iter().all(|t| !t.is("_+")))
        {
            constrain(inner);
        }
        head = after;
    }
    if let [(first, _), _, ..] = split_outside(head, |t| t.is(","))[..]
        && head[first.len()..].iter().any(Token::is_relation)
        && !first
            .last()
            .zip(head.get(first.len() + 1))
            .is_some_and(|(a, b)| a.is_number() && b.is_number() && a.span.end + 1 == b.span.start)
    {
        constrain(&head[first.len() + 1..]);
        head = first;
    }
    let (name, body) = match definition(head) {
        Some((name, body)) => (Some(name), body),
        None => (None, head),
    };
    match body.iter().find(|t| t.is_relation()) {
        Some(relation) => Err(InputError::new(
            &relation.span,
            "an objective cannot hold a relation",
            "put `subject to` before the constraints",
        )),
        None if body.is_empty() => {
            Err(InputError::new(&whole, "the objective is empty", "write the expression to optimise"))
        }
        None => Ok((name, body)),
    }
}

/// Reads `name = …` or `name(x, y) = …` as the name and the rest.
fn definition(tokens: &[Token]) -> Option<(Symbol, &[Token])> {
    let equals = tokens.iter().position(|t| t.kind == Kind::Relation(Relation::Eq))?;
    let [Token { kind: Kind::Word(stem, subscript), .. }, arguments @ ..] = &tokens[..equals] else { return None };
    let plain = match arguments {
        [] => true,
        [open, inner @ .., close] => {
            open.is("(") && close.is(")") && inner.iter().all(|t| t.is(",") || matches!(t.kind, Kind::Word(..)))
        }
        _ => false,
    };
    plain.then(|| (Symbol::subscripted(stem, subscript), &tokens[equals + 1..]))
}

/// Removes `g(x, y) =` from `g(x, y) = x + y = 1`, where `g` is used nowhere else.
fn drop_constraint_names(all: &mut [Statement], objective: &[Token]) {
    for i in 0..all.len() {
        let Some((_, rest)) = definition(&all[i].tokens).filter(|_| all[i].keyword == Keyword::SubjectTo) else {
            continue;
        };
        let Kind::Word(stem, _) = &all[i].tokens[0].kind else { continue };
        let same = |t: &&Token| {
            t.kind == all[i].tokens[0].kind
                || matches!(&t.kind, Kind::Word(w, _) if w != stem && w.len() <= 3 && w.contains(stem.as_str()))
        };
        let chained = split_outside(rest, |t| t.is(","))[0].0.iter().any(Token::is_relation);
        if chained && all.iter().flat_map(|s| &s.tokens).chain(objective).filter(same).count() == 1 {
            all[i].tokens = rest.to_vec();
        }
    }
}

/// The words of a `parameters` line that stand alone between commas and relations, or are single letters other than e and π.
fn declared_parameters(tokens: &[Token]) -> Vec<Token> {
    let declared = |(piece, _): (&[Token], _)| -> Vec<Token> {
        let is_letter = |t: &&Token| matches!(&t.kind, Kind::Word(stem, _) if !Symbol::new(stem).is_word() && stem != "e" && stem != "pi");
        let is_pi = matches!(&piece.first(), Some(Token { kind: Kind::Word(stem, _), .. }) if stem == "pi");
        if piece.len() == 1 && (!is_pi || piece[0].span == tokens[0].span) {
            piece.to_vec()
        } else {
            piece.iter().filter(is_letter).cloned().collect()
        }
    };
    split_outside(tokens, |t| t.is(",") || t.is_relation()).into_iter().flat_map(declared).collect()
}

fn add_statement(
    problem: &mut Problem,
    statement: &Statement,
    tokens: &[Token],
    source: &str,
) -> Result<(), InputError> {
    let declared = match statement.keyword {
        Keyword::Variables => &mut problem.variables,
        Keyword::Parameters => &mut problem.parameters,
        _ => &mut Vec::new(),
    };
    let mut only_names = statement.keyword != Keyword::SubjectTo;
    for symbol in tokens.iter().filter_map(Token::symbol).filter(|_| only_names) {
        if !declared.contains(symbol) {
            declared.push(symbol.clone());
        }
    }
    only_names &= tokens.iter().all(|t| t.symbol().is_some() || t.is(","));
    if only_names {
        return Ok(());
    }
    let (mut found, bare) = comparisons(tokens, source)?;
    if let Some(bare) = bare.iter().find(|bare| statement.keyword == Keyword::SubjectTo || bare.len() > 1) {
        return Err(InputError::new(
            &span_of(bare),
            "this has no `=`, `<=` or `>=`",
            "finish the constraint, or end the line before it with an operator to continue that line",
        ));
    }
    found.iter_mut().for_each(|comparison| comparison.label.clone_from(&statement.label));
    if statement.keyword == Keyword::Parameters {
        problem.assumptions.extend(found)
    } else {
        problem.constraints.extend(found)
    }
    Ok(())
}

/// Lists the variables: by first appearance, except that x, y, z and numbered symbols keep their natural order.
fn settle_variables(problem: &mut Problem) -> Result<(), InputError> {
    let refuse = |cause: String, fix: String| Err(InputError::new(&problem.objective_span, cause, fix));
    if let Some(both) = problem.variables.iter().find(|v| problem.parameters.contains(v)) {
        return refuse(format!("`{both}` is declared as a variable and as a parameter"), "keep one declaration".into());
    }
    if problem.variables.is_empty() {
        let sides = problem.constraints.iter().flat_map(|Comparison { left, right, .. }| [left, right]);
        let mut seen: std::collections::BTreeSet<&Symbol> = problem.parameters.iter().collect();
        let symbols = std::iter::once(&problem.objective).chain(sides).flat_map(Expr::symbols);
        let found: Vec<&Symbol> = symbols.filter(|symbol| seen.insert(symbol)).take(MOST_VARIABLES + 1).collect();
        let family = |symbol: &Symbol| match symbol.parts() {
            ("x" | "y" | "z", "") => String::new(),
            (stem, subscript) if subscript.starts_with(|c: char| c.is_ascii_digit()) => format!("{stem}#"),
            _ => symbol.to_string(),
        };
        let families: Vec<String> = found.iter().map(|symbol| family(symbol)).collect();
        let mut ordered = found.clone();
        ordered.sort_by_cached_key(|symbol| (families.iter().position(|f| *f == family(symbol)), symbol.natural_key()));
        problem.variables = ordered.into_iter().cloned().collect();
    }
    if problem.variables.is_empty() {
        return refuse(
            "this problem has no variables".into(),
            "write the objective in terms of a letter such as `x`".into(),
        );
    }
    if problem.variables.len() > MOST_VARIABLES || problem.constraints.len() > MOST_CONSTRAINTS {
        return refuse(
            "this problem is too large".into(),
            format!("the limits are {MOST_VARIABLES} variables and {MOST_CONSTRAINTS} constraints"),
        );
    }
    // In `maximize z = x + y subject to z <= 4` the name stands for the objective.
    if let Some(name) = problem.name.clone().filter(|name| problem.variables.contains(name)) {
        if problem.objective.symbols().contains(&&name) {
            return refuse(
                format!("`{name}` names the objective and appears in it"),
                "give the objective another name".into(),
            );
        }
        let objective = |symbol: &Symbol| (*symbol == name).then(|| problem.objective.clone());
        for constraint in &mut problem.constraints {
            (constraint.left, constraint.right) =
                (constraint.left.replace(&objective), constraint.right.replace(&objective));
        }
        problem.variables.retain(|variable| *variable != name);
    }
    Ok(())
}
