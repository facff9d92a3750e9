//! Plain Unicode text, for a terminal.

use pulldown_cmark::{Event, Tag, TagEnd};

use super::numbering::untag;
use super::unicode;

const COLUMNS: usize = 80;
/// Stands for the spaces inside a short formula, so that it is not split across lines.
const TIE: char = '\u{a0}';

fn length(text: &str) -> usize {
    text.chars().count()
}

fn tied(formula: String, longest: usize) -> String {
    if length(&formula) < longest { formula.replace(' ', &TIE.to_string()) } else { formula }
}

fn wrap(text: &str, indent: &str) -> String {
    let mut lines = vec![String::new()];
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.is_empty() || indent.len() + length(line) + length(word) < COLUMNS) {
            Some(line) => *line += &[if line.is_empty() { "" } else { " " }, word].concat(),
            None => lines.push(word.into()),
        }
    }
    lines.iter().map(|line| format!("{indent}{}\n", line.trim_end())).collect()
}

fn table(rows: &[Vec<String>]) -> String {
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len))
        .map(|j| rows.iter().map(|row| length(&row[j])).max().unwrap_or(0))
        .collect();
    let line = |cells: &Vec<String>| {
        cells
            .iter()
            .zip(&widths)
            .map(|(cell, width)| format!("  {cell:width$} "))
            .collect::<String>()
            .trim_end()
            .to_owned()
            + "\n"
    };
    let rule: Vec<String> = widths.iter().map(|width| "─".repeat(*width)).collect();
    rows.iter().take(1).chain([&rule]).chain(rows.iter().skip(1)).map(line).collect()
}

pub fn write(events: Vec<Event>) -> String {
    let (mut blocks, mut line, mut rows) = (Vec::<String>::new(), String::new(), Vec::<Vec<String>>::new());
    for event in events {
        match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => line += &text,
            Event::SoftBreak | Event::HardBreak => line += " ",
            Event::InlineMath(formula) => line += &tied(unicode::text(&formula), COLUMNS / 2),
            Event::DisplayMath(formula) => {
                blocks.extend((!line.is_empty()).then(|| wrap(&std::mem::take(&mut line), "")));
                let (body, number) = untag(&formula);
                let parts: Vec<String> =
                    body.split(r" \qquad ").map(|part| tied(unicode::text(part), COLUMNS - 10)).collect();
                let body = wrap(&parts.join("    "), "    ");
                let gap = (COLUMNS - 4).saturating_sub(body.lines().last().map_or(0, length)).max(2);
                blocks
                    .push(number.map_or(body.clone(), |number| format!("{}{:gap$}({number})\n", body.trim_end(), "")));
            }
            Event::Start(Tag::TableHead | Tag::TableRow) => rows.push(Vec::new()),
            Event::End(TagEnd::TableCell) => {
                rows.last_mut().into_iter().for_each(|row| row.push(std::mem::take(&mut line)))
            }
            Event::End(TagEnd::Table) => blocks.push(table(&std::mem::take(&mut rows))),
            Event::Start(Tag::List(_)) => blocks.push(String::new()),
            Event::End(TagEnd::Item) if !line.is_empty() => {
                blocks.last_mut().into_iter().for_each(|list| *list += &wrap(&std::mem::take(&mut line), "    "))
            }
            Event::End(TagEnd::Heading(_)) => {
                let heading = std::mem::take(&mut line);
                blocks.push(format!("{heading}\n{}\n", "═".repeat(length(&heading))));
            }
            Event::End(TagEnd::CodeBlock) => blocks.push(std::mem::take(&mut line)),
            Event::End(TagEnd::Paragraph) => blocks.push(wrap(&std::mem::take(&mut line), "")),
            _ => {}
        }
    }
    blocks.join("\n").replace(TIE, " ")
}
