//! Keeps what users wrote as text: no markup of theirs reaches a page as code.

use pulldown_cmark::{Event, Tag};

use super::{html, numbering};

/// Markdown that reads as exactly this text.
pub fn plain(text: &str) -> String {
    let escaped = |c: char| r"\`*_[]<>#$&|~!".contains(c).then_some('\\').into_iter().chain([c]);
    text.chars().filter(|c| !c.is_control() && !numbering::is_mark(*c)).flat_map(escaped).collect()
}

/// A statement's Markdown, with raw HTML, images, unsafe links and anything but plain mathematics turned into text.
pub fn markdown(source: &str) -> String {
    let mut text: String =
        source.chars().filter(|c| (*c == '\n' || !c.is_control()) && !numbering::is_mark(*c)).collect();
    // Escaping one construct can expose another, so this repeats until nothing is left to escape.
    while let Some(range) = super::draft::parser(&text)
        .into_offset_iter()
        .find_map(|(event, range)| is_live(&event, &text[range.clone()]).then_some(range))
    {
        let lines: Vec<String> = text[range.clone()].split('\n').map(plain).collect();
        text.replace_range(range, &lines.join("\n"));
    }
    text
}

fn is_live(event: &Event, source: &str) -> bool {
    match event {
        Event::Start(Tag::HtmlBlock | Tag::Image { .. }) | Event::InlineHtml(_) => true,
        // An unclosed fence would swallow the rest of the page.
        Event::Start(Tag::CodeBlock(_)) => source.starts_with(['`', '~']),
        Event::Start(Tag::Link { dest_url, .. }) => {
            !["https://", "http://", "mailto:"].iter().any(|scheme| dest_url.starts_with(scheme))
        }
        Event::InlineMath(formula) | Event::DisplayMath(formula) => {
            ["%", "#", "^^", "newcommand", r"\def", r"\let", r"\begin{equation", r"\begin{align}"]
                .iter()
                .any(|code| formula.replace(r"\%", "").contains(code))
                || html::mathml(formula).is_none()
        }
        _ => false,
    }
}
