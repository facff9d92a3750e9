//! Loads the templates and gives them their filters.

use std::sync::{Arc, Mutex, PoisonError};

use serde::Deserialize;
use tera::{Context, Kwargs, State, Tera, TeraResult, Value};

use super::numbering::{self, BREAK};
use super::user_text;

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
pub struct Templates {
    root: String,
    replacements: Vec<(String, String)>,
    tera: Tera,
}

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
        (line.starts_with("{%") && line.ends_with("%}") && line.matches("{%").count() == 1)
            || (line.starts_with("{#") && line.ends_with("#}"))
    };
    // The line end moves inside the tag, which keeps the line numbers of error messages.
    let line = |line: &str| {
        if is_tag(line.trim()) {
            format!("{}\n{}", &line.trim()[..line.trim().len() - 2], &line.trim()[line.trim().len() - 2..])
        } else {
            format!("{}\n", if line.trim().is_empty() { blank } else { line })
        }
    };
    source.trim_start_matches('\u{feff}').lines().map(line).collect()
}

impl Templates {
    /// Renders the template `root`. Loading costs more than most solutions do, so it is done once.
    pub fn render(
        replacements: &[(String, String)],
        root: &str,
        context: &serde_json::Value,
    ) -> Result<String, String> {
        static LOADED: Mutex<Vec<Arc<Templates>>> = Mutex::new(Vec::new());
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        let templates = match loaded.iter().find(|known| known.root == root && known.replacements == replacements) {
            Some(known) => known.clone(),
            None => {
                let fresh = Arc::new(Templates::load(replacements, root)?);
                loaded.retain(|known| known.root != root);
                loaded.push(fresh.clone());
                fresh
            }
        };
        drop(loaded);
        let context = Context::from_serialize(context);
        context.and_then(|context| templates.tera.render(root, &context)).map_err(|error| error.to_string())
    }

    /// The template `root`, those that it includes, and for Markdown the shared phrases.
    fn load(replacements: &[(String, String)], root: &str) -> Result<Templates, String> {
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
        let built_in =
            BUILT_IN.iter().copied().filter(|(name, _)| replacements.iter().all(|(replaced, _)| replaced != name));
        let all = built_in.chain(replacements.iter().map(|(name, source)| (name.as_str(), source.as_str())));
        let outline = all.clone().find(|(name, _)| *name == root).map_or("", |(_, source)| source);
        let wanted = all.filter(|(name, _)| {
            *name == root
                || (*name == "phrases.md" && root.ends_with(".md"))
                || outline.contains(&format!("\"{name}\""))
        });
        tera.add_raw_templates(
            wanted.map(|(name, source)| {
                (name, without_tag_lines(source, if name.ends_with(".md") { BREAK } else { "" }))
            }),
        )
        .map_err(|error| error.to_string())?;
        Ok(Templates { root: root.into(), replacements: replacements.to_vec(), tera })
    }
}
