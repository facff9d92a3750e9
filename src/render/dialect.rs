//! Reads Markdown as teachers write it: prices beside formulas, bars inside tables, LaTeX's delimiters, lettered parts.

use std::ops::Range;

/// What the next dollar sign of a line opens.
enum Dollar {
    Formula(Range<usize>),
    Price(usize),
}

/// As in Pandoc, a formula has no space just inside its signs, and no number just after them.
fn next_dollar(line: &str, from: usize) -> Option<Dollar> {
    let is_single = |at: &usize| !line[..*at].ends_with(['\\', '$']) && !line[at + 1..].starts_with('$');
    let signs = line[from..].match_indices('$').map(|(at, _)| from + at).filter(is_single);
    let starts_number = |at: usize| line[at + 1..].starts_with(|c: char| c.is_ascii_digit() || c == '{');
    // A formula may run on to the next line, so the last sign is left to the parser.
    signs.clone().zip(signs.skip(1)).find_map(|(open, close)| {
        let is_formula = !line[open + 1..].starts_with(' ') && !line[..close].ends_with(' ') && !starts_number(close);
        if is_formula {
            Some(Dollar::Formula(open..close + 1))
        } else {
            starts_number(open).then_some(Dollar::Price(open))
        }
    })
}

fn with_plain_dollars(line: &str) -> String {
    let (mut done, mut copied) = (String::new(), 0);
    while let Some(dollar) = next_dollar(line, copied) {
        let (range, text) = match dollar {
            Dollar::Price(at) => (at..at + 1, r"\$".into()),
            // In a table a bar would end the cell.
            Dollar::Formula(range) if line.trim_start().starts_with('|') => {
                (range.clone(), line[range].replace(r"\|", r"\Vert{}").replace('|', r"\vert{}"))
            }
            Dollar::Formula(range) => (range.clone(), line[range].into()),
        };
        done.extend([&line[copied..range.start], &text]);
        copied = range.end;
    }
    done + &line[copied..]
}

fn with_dollar_delimiters(line: &str) -> String {
    let mut pieces = line.split(r"\(");
    let first = pieces.next().unwrap_or_default().to_owned();
    let line = pieces.fold(first, |done, piece| match piece.split_once(r"\)") {
        Some((formula, after)) => done + "$" + formula.trim() + "$" + after,
        None => done + r"\(" + piece,
    });
    match line.trim() {
        r"\[" | r"\]" => "$$".into(),
        whole => whole
            .strip_prefix(r"\[")
            .and_then(|rest| rest.strip_suffix(r"\]"))
            .map_or(line.clone(), |inner| format!("$${inner}$$")),
    }
}

/// The same text in the Markdown that the parser reads. Code is left alone.
pub fn standard(source: &str) -> String {
    let (mut in_fence, mut lines) = (false, Vec::<String>::new());
    for line in source.split('\n') {
        let is_fence = line.trim_start().starts_with("```") || line.trim_start().starts_with("~~~");
        in_fence ^= is_fence;
        let is_part = matches!(line.as_bytes(), [b'(', b'a'..=b'i', b')', b' ', ..] | [b'a'..=b'i', b')', b' ', ..]);
        lines.extend((is_part && !in_fence && lines.last().is_some_and(|last| !last.is_empty())).then(String::new));
        let outside_code = |(k, piece): (usize, &str)| {
            if k % 2 == 1 || in_fence { piece.into() } else { with_plain_dollars(&with_dollar_delimiters(piece)) }
        };
        lines.push(Vec::from_iter(line.split('`').enumerate().map(outside_code)).join("`"));
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    #[test]
    fn common_habits_are_understood() {
        for (written, standard) in [
            ("From $3-$5, or ${m} ($2 each), and $2x$.", r"From \$3-\$5, or \${m} (\$2 each), and $2x$."),
            (r"| $|x|$ | $\|w\|$ | $3 |", r"| $\vert{}x\vert{}$ | $\Vert{}w\Vert{}$ | $3 |"),
            (r"Let \( x \ge 0 \) and `\(y\)`.", r"Let $x \ge 0$ and `\(y\)`."),
            ("\\[\nx\n\\]\n$$y$$", "$$\nx\n$$\n$$y$$"),
            ("(a) One\n(b) Two", "(a) One\n\n(b) Two"),
            ("```\n$3-$5\n```", "```\n$3-$5\n```"),
        ] {
            assert_eq!(super::standard(written), standard);
        }
    }
}
