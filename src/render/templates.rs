//! Loads the templates and gives them their filters.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use serde::Deserialize;
use tera::{Context, Kwargs, State, Tera, TeraResult, Value};

use super::numbering::{self, BREAK};
use super::{prune, user_text};

const PHRASES: &str = "phrases.md";

macro_rules! embedded {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../templates/", $name)))),*] };
}

/// The built-in templates, by file name.
pub const BUILT_IN: &[(&str, &str)] = &embedded!(
    "solution.md",
    "phrases.md",
    "setup.md",
    "cases.md",
    "lines.md",
    "proof.md",
    "sensitivity.md",
    "dual.md",
    "answer.md",
    "figures.md",
    "python.md",
    "python.tera",
    "svm.md",
    "general.md",
    "exercises.md",
    "choices.md",
    "cards.md",
    "check.md",
    "class.md",
    "set.md",
    "moodle.xml",
    "qti.xml",
    "imsmanifest.xml",
    "page.tex",
    "page.html"
);

/// One template, loaded with all that it needs.
pub struct Templates(Tera);

/// The last loading of each template, with the replacements that it was made from if it was whole.
type Cache = BTreeMap<String, (Option<Vec<(String, String)>>, Arc<Templates>)>;

#[derive(Deserialize)]
struct Line {
    id: String,
    claims: Vec<String>,
}

fn read<T: for<'a> Deserialize<'a>>(value: &Value) -> TeraResult<T> {
    serde_json::to_value(value).and_then(serde_json::from_value).map_err(tera::Error::message)
}

/// A line that holds only a tag leaves nothing behind, so templates can be laid out like code.
fn without_tag_lines(source: &str, blank: &str) -> String {
    let is_tag = |line: &str| {
        (line.starts_with("{%") && line.ends_with("%}") && !line[2..].contains("{%"))
            || (line.starts_with("{#") && line.ends_with("#}"))
    };
    let mut text = String::with_capacity(2 * source.len());
    for line in source.trim_start_matches('\u{feff}').lines() {
        match line.trim() {
            "" => text.extend([blank, "\n"]),
            // The line end moves inside the tag, which keeps the line numbers of error messages.
            tag if is_tag(tag) => text.extend([&tag[..tag.len() - 2], "\n", &tag[tag.len() - 2..]]),
            _ => text.extend([line, "\n"]),
        }
    }
    text
}

impl Templates {
    /// Renders the template `root`. Its first page loads only what that page needs, and its second loads it for good.
    pub fn render(
        replacements: &[(String, String)],
        root: &str,
        context: &serde_json::Value,
    ) -> Result<String, String> {
        static CACHE: Mutex<Cache> = Mutex::new(BTreeMap::new());
        let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
        if cache.get(root).is_none_or(|(known, _)| known.as_deref() != Some(replacements)) {
            let is_whole = cache.contains_key(root) || !replacements.is_empty();
            let sources =
                if is_whole { needed(root, replacements, &|source| source.into()) } else { pruned(root, context) };
            cache.insert(root.into(), (is_whole.then(|| replacements.to_vec()), Templates::load(sources)?.into()));
        }
        let templates = cache[root].1.clone();
        drop(cache);
        let context = Context::from_serialize(context);
        context.and_then(|context| templates.0.render(root, &context)).map_err(|error| error.to_string())
    }

    fn load(sources: Vec<(&str, String)>) -> Result<Templates, String> {
        let mut tera = Tera::new();
        tera.autoescape_on(Vec::<&str>::new());
        tera.register_filter("text", |text: &str, _: Kwargs, _: &State| user_text::plain(text));
        tera.register_filter("line", |text: &str, _: Kwargs, _: &State| {
            text.split_whitespace().collect::<Vec<_>>().join(" ")
        });
        tera.register_filter(
            "equals",
            |value: &str, _: Kwargs, _: &State| {
                if value.starts_with(r"\approx") { value.into() } else { format!("= {value}") }
            },
        );
        tera.register_filter("about", |value: &str, _: Kwargs, _: &State| {
            value.strip_prefix(r"\approx ").map_or(format!("${value}$"), |rounded| format!("about ${rounded}$"))
        });
        tera.register_filter("figure", |number: u64, _: Kwargs, _: &State| numbering::figure(number));
        tera.register_filter("cite", |ids: &Value, _: Kwargs, _: &State| -> TeraResult<String> {
            Ok(numbering::cite(&read::<Vec<String>>(ids)?))
        });
        tera.register_filter("maths", |items: &Value, options: Kwargs, _: &State| -> TeraResult<String> {
            let items: Vec<String> = read::<Vec<String>>(items)?.iter().map(|item| format!("${item}$")).collect();
            Ok(numbering::list(&items, options.get::<&str>("last")?.unwrap_or("and")))
        });
        tera.register_filter("show", |lines: &Value, _: Kwargs, _: &State| -> TeraResult<String> {
            let display = |Line { id, claims }: &Line| {
                format!("{BREAK}$${}{}$${BREAK}", claims.join(r", \qquad "), numbering::tag(id))
            };
            Ok(read::<Vec<Line>>(lines)?.iter().map(display).collect())
        });
        let laid_out = |(name, source): &(&str, String)| {
            (name.to_string(), without_tag_lines(source, if name.ends_with(".md") { BREAK } else { "" }))
        };
        tera.add_raw_templates(sources.iter().map(laid_out)).map_err(|error| error.to_string())?;
        Ok(Templates(tera))
    }
}

/// The template `root`, those that it includes, and for Markdown the shared phrases, each as `edit` leaves it.
fn needed<'a>(
    root: &str,
    replacements: &'a [(String, String)],
    edit: &dyn Fn(&str) -> String,
) -> Vec<(&'a str, String)> {
    let source = |&(name, built_in): &(&'a str, &'a str)| {
        (name, replacements.iter().find(|(replaced, _)| replaced == name).map_or(built_in, |(_, own)| own))
    };
    let outline =
        BUILT_IN.iter().map(source).find(|(name, _)| *name == root).map(|(_, source)| edit(source)).unwrap_or_default();
    let is_needed = |name: &str| {
        name == root || (name == PHRASES && root.ends_with(".md")) || outline.contains(&format!("\"{name}\""))
    };
    BUILT_IN.iter().map(source).filter(|(name, _)| is_needed(name)).map(|(name, source)| (name, edit(source))).collect()
}

/// The built-in templates for `root`, without what the `steps` of this context cannot reach.
fn pruned(root: &str, context: &serde_json::Value) -> Vec<(&'static str, String)> {
    let steps = context["steps"].as_array().into_iter().flatten();
    let present = steps.flat_map(|step| [&step["kind"], &step["topic"]]).filter_map(|name| name.as_str()).collect();
    let mut sources = needed(root, &[], &|source| prune::live_branches(source, &present));
    if let Some(k) = sources.iter().position(|(name, _)| *name == PHRASES) {
        let (_, phrases) = sources.remove(k);
        let called =
            prune::called_components(&phrases, &Vec::from_iter(sources.iter().map(|(_, source)| source.as_str())));
        sources.push((PHRASES, called));
    }
    sources
}
