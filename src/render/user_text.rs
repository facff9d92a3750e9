//! Keeps what users wrote as text: no markup of theirs reaches a page as code.

use std::ops::Range;

use pulldown_cmark::{Event, Tag};

use super::{dialect, html, numbering, parser};

/// A longer formula is shown as text, since it could be nested too deeply to convert.
const LONGEST_FORMULA: usize = 2000;

/// Markdown that reads as exactly this text.
pub fn plain(text: &str) -> String {
    let escaped = |c: char| r"\`*_[]<>#$&|~!".contains(c).then_some('\\').into_iter().chain([c]);
    text.chars()
        .filter(|c| !c.is_control() && !numbering::is_mark(*c))
        .flat_map(escaped)
        .collect::<String>()
        .replace("--", r"-\-")
}

/// A statement's Markdown. Comments are dropped, and raw HTML, images, unsafe links and anything but plain mathematics
/// are turned into text.
pub fn markdown(source: &str) -> String {
    prose(source, &|_| None)
}

/// The same, except that an image is kept if it has a `copy` to point to.
pub fn prose<'a>(source: &str, copy: &dyn Fn(&str) -> Option<&'a str>) -> String {
    let is_kept = |c: &char| (['\n', '\t'].contains(c) || !c.is_control()) && !numbering::is_mark(*c);
    let (mut text, mut copies) = (dialect::standard(&String::from_iter(source.chars().filter(is_kept))), Vec::new());
    // Escaping one construct can expose another, so this repeats until nothing is left to escape.
    loop {
        let (mut changed, mut done, mut copied) = (false, String::new(), 0);
        for (event, range) in parser(&text).into_offset_iter() {
            let written = &text[range.clone()];
            let replacement = match &event {
                _ if range.start < copied => continue,
                Event::Start(Tag::Image { dest_url, .. }) if copies.contains(&&**dest_url) => continue,
                Event::Start(Tag::Image { dest_url, .. }) if let Some(name) = copy(dest_url) => {
                    copies.push(name);
                    format!("![{}]({name})", plain(written[2..].split(']').next().unwrap_or_default()))
                }
                Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) if let Some(comment) = comment(written) => {
                    [&written[..comment.start], &written[comment.end..]].concat()
                }
                _ if is_live(&event, written) => Vec::from_iter(written.split('\n').map(plain)).join("\n"),
                _ => continue,
            };
            done.extend([&text[copied..range.start], &replacement]);
            (changed, copied) = (true, range.end);
        }
        if !changed {
            return text;
        }
        text = done + &text[copied..];
    }
}

/// The first comment in some HTML. An author may have left an answer there.
fn comment(html: &str) -> Option<Range<usize>> {
    let start = html.find("<!--")?;
    Some(start..html[start..].find("-->").map_or(html.len(), |end| start + end + 3))
}

fn is_live(event: &Event, source: &str) -> bool {
    match event {
        Event::Start(Tag::HtmlBlock | Tag::Image { .. }) | Event::InlineHtml(_) => true,
        // An unclosed fence would swallow the rest of the page.
        Event::Start(Tag::CodeBlock(_)) => {
            let fence = &source[..source.find(|c| c != '`' && c != '~').unwrap_or(source.len())];
            !fence.is_empty() && !source.trim_end().split_once('\n').is_some_and(|(_, rest)| rest.ends_with(fence))
        }
        Event::Start(Tag::Link { dest_url, .. }) => {
            !["https://", "http://", "mailto:"].iter().any(|scheme| dest_url.starts_with(scheme))
        }
        Event::InlineMath(formula) | Event::DisplayMath(formula) => {
            ["%", "#", "^^", "newcommand", r"\def", r"\let", r"\begin{equation", r"\begin{align}"]
                .iter()
                .any(|code| formula.replace(r"\%", "").contains(code))
                || formula.len() > LONGEST_FORMULA
                || html::mathml(formula).is_none()
        }
        _ => false,
    }
}
