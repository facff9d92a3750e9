//! Pages and JSON. The wording is written once, as Markdown templates, and each format is made from that Markdown.

mod html;
pub mod json;
mod latex;
mod numbering;
mod templates;
mod text;
mod unicode;
mod user_text;
pub mod view;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use serde_json::{Value, json};
pub use templates::{BUILT_IN, Templates};

use crate::syntax::Problem;

/// An output format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Markdown with `$…$` maths
    #[value(alias = "md")]
    Markdown,
    /// LaTeX for pdflatex
    #[value(alias = "tex")]
    Latex,
    /// One offline file with MathML
    Html,
    /// Unicode text for a terminal
    #[value(alias = "txt")]
    Text,
    /// The answers and the tree of steps
    Json,
    /// The hand-derivation language that `check` reads
    Work,
}

/// How much of the working is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Detail {
    /// The problem and its answer
    Answer,
    /// The steps of a handout
    #[default]
    Steps,
    /// More cases worked, and the reason behind each method
    Full,
}

/// How a page is written.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// How much of the working is shown.
    pub detail: Detail,
    /// Whether LaTeX and HTML come without the surrounding document.
    pub fragment: bool,
    /// Templates that replace the built-in ones, as file name and content.
    pub templates: Vec<(String, String)>,
}

fn flatten(steps: Vec<Value>, into: &mut Vec<Value>) {
    for mut step in steps {
        let children = step.as_object_mut().and_then(|fields| fields.shift_remove("steps"));
        into.push(step);
        if let Some(Value::Array(children)) = children {
            flatten(children, into);
        }
    }
}

/// Writes steps as a page. Only a replaced template can make this fail.
pub fn page(problem: &Problem, steps: Vec<Value>, format: Format, layout: &Layout) -> Result<String, String> {
    let mut flat = Vec::new();
    flatten(steps, &mut flat);
    let context = json!({"title": problem.title, "steps": flat});
    document("solution.md", context, problem.statement.as_deref(), format, layout)
}

/// Renders a Markdown template in `format`. The `context` may hold a `title`.
pub fn document(
    template: &str,
    mut context: Value,
    statement: Option<&str>,
    format: Format,
    layout: &Layout,
) -> Result<String, String> {
    let wrapper = match format {
        Format::Latex => Some("page.tex"),
        Format::Html => Some("page.html"),
        _ => None,
    };
    let templates = Templates::load(&layout.templates, template, wrapper)?;
    (context["statement"], context["step"]) = (numbering::STATEMENT.into(), numbering::STEP.into());
    context["detailed"] = (layout.detail > Detail::Answer).into();
    context["full"] = (layout.detail == Detail::Full).into();
    let statement = statement.map(user_text::markdown).unwrap_or_default();
    let markdown = numbering::finish(&templates.render(template, &context)?, &statement);
    let body = match format {
        Format::Latex => latex::write(events(&markdown)),
        Format::Html => html::write(events(&markdown)),
        Format::Text => text::write(events(&markdown)),
        // Markdown viewers take one backslash from `\\`.
        Format::Markdown | Format::Json | Format::Work => markdown.replace(r" \\ ", r" \cr "),
    };
    match wrapper {
        Some(name) => templates
            .render(name, &json!({"title": context["title"], "fragment": layout.fragment, "body": body.trim_end()})),
        None => Ok(body),
    }
}

fn parser(markdown: &str) -> Parser<'_> {
    use pulldown_cmark::Options;
    Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES | Options::ENABLE_SMART_PUNCTUATION)
}

/// The events of a page, with no paragraph around a displayed formula that stands alone.
fn events(markdown: &str) -> Vec<Event<'_>> {
    let mut events = Vec::new();
    for event in parser(markdown) {
        if let (Event::End(TagEnd::Paragraph), [.., Event::Start(Tag::Paragraph), Event::DisplayMath(_)]) =
            (&event, &events[..])
        {
            events.swap_remove(events.len() - 2);
        } else {
            events.push(event);
        }
    }
    events
}
