//! The Markdown around the problems. It is converted once, with a slot for each problem and one for the banner.

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Tag};

use super::{Files, Target};
use crate::number::fingerprint;
use crate::render::{self, Format, Medium, user_text};
use crate::syntax::{InputError, Span};

const MOST_BYTES: usize = 4 << 20;
const MOST_IMAGES: usize = 200;
const PRINTABLE: [&str; 4] = ["png", "jpg", "jpeg", "pdf"];
const VIEWABLE: [&str; 6] = ["png", "jpg", "jpeg", "svg", "gif", "webp"];

/// A fenced `opt` block.
pub struct Fence {
    /// Its opening line.
    pub span: Span,
    /// Each line, and where it starts in the set.
    pub lines: Vec<(String, usize)>,
}

struct Image {
    span: Span,
    /// Where the set says that it is, and the name of its copy among the outputs.
    source: String,
    name: String,
    content: Result<Vec<u8>, String>,
}

pub struct Prose {
    /// The first heading, if the set opens with one.
    pub title: Option<String>,
    markdown: String,
    /// A word that the set cannot hold, since it is made from the set's own fingerprint.
    slot: String,
    images: Vec<Image>,
    faults: Vec<InputError>,
}

fn ending(name: &str) -> String {
    name.rsplit('.').next().unwrap_or_default().to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "")
}

fn is_problem(info: &str) -> bool {
    let language = info.split(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty());
    language.is_some_and(|language| language.eq_ignore_ascii_case("opt"))
}

fn poses_problem(code: &str) -> bool {
    let openings = [
        "minimize ",
        "minimise ",
        "maximize ",
        "maximise ",
        "extremize ",
        "min ",
        "max ",
        "expect ",
        "vary ",
        "include ",
    ];
    code.lines()
        .any(|line| line.trim() == "svm" || openings.iter().any(|word| line.trim().to_lowercase().starts_with(word)))
}

/// Where a block of YAML at the top ends, and its plain fields.
fn front_matter(source: &str) -> Option<(usize, Vec<(&str, &str)>)> {
    let block = source.strip_prefix("---")?.split_once("\n---")?.0;
    let fields = block
        .lines()
        .filter_map(|line| line.split_once(':'))
        .map(|(key, value)| (key, value.trim().trim_matches(['"', '\''])));
    block
        .trim_start()
        .lines()
        .next()?
        .split_once(':')
        .filter(|(key, _)| !key.contains(' '))
        .map(|_| (block.len() + 7, fields.collect()))
}

impl Prose {
    pub fn read(source: &str, files: &mut Files) -> (Prose, Vec<Fence>) {
        let slot = format!("slot{:x}", fingerprint(source));
        let mut prose = Prose { title: None, markdown: String::new(), slot, images: Vec::new(), faults: Vec::new() };
        if source.len() > MOST_BYTES {
            prose.faults.push(InputError::new(&(0..0), "this set is too long", "the limit is 4 MB"));
            return (prose, Vec::new());
        }
        let (mut fences, mut text, mut copied) = (Vec::<Fence>::new(), String::new(), 0);
        let (mut in_title, mut has_banner) = (0..0, false);
        if let Some((end, fields)) = front_matter(source) {
            prose.title = fields.iter().find(|(key, _)| *key == "title").map(|(_, title)| (*title).into());
            let credits =
                fields.iter().filter(|(key, _)| ["subtitle", "author", "date"].contains(key)).map(|(_, value)| *value);
            let title = prose.title.as_ref().map(|title| format!("# {title}\n\n")).unwrap_or_default();
            (text, copied, has_banner) =
                (format!("{title}{}\n\n{}\n", Vec::from_iter(credits).join(", "), prose.slot), end, true);
        }
        for (event, range) in render::parser(source).into_offset_iter() {
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info)))
                    if info.is_empty() && poses_problem(&source[range.clone()]) =>
                {
                    let fix = "open it with ```opt to set it, or with ```text to print it as it stands";
                    prose.faults.push(InputError::new(
                        &(range.start..range.start + 3),
                        "this block looks like a problem",
                        fix,
                    ));
                }
                Event::Start(Tag::Heading { level: HeadingLevel::H1, .. })
                    if source[..range.start].trim().is_empty() =>
                {
                    text = format!("{}\n\n{}\n", source[range.clone()].trim_end(), prose.slot);
                    (copied, in_title, has_banner) = (range.end, range, true);
                }
                Event::Text(words) | Event::Code(words) | Event::InlineMath(words)
                    if in_title.contains(&range.start) =>
                {
                    *prose.title.get_or_insert_default() += &words;
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) if is_problem(&info) => {
                    let opening = source[range.clone()].lines().next().unwrap_or_default();
                    let column = source[..range.start].rsplit('\n').next().map_or(0, str::len);
                    text += &format!("{}\n{:column$}{}\n", &source[copied..range.start], "", prose.slot);
                    fences.push(Fence { span: range.start..range.start + opening.len(), lines: Vec::new() });
                    copied = range.end;
                }
                Event::Text(code)
                    if range.end <= copied
                        && let Some(fence) = fences.last_mut() =>
                {
                    fence.add(&code, range.start)
                }
                Event::Start(Tag::Image { .. }) if prose.images.len() == MOST_IMAGES => {
                    prose.faults.push(InputError::new(
                        &range,
                        "this set has too many images",
                        format!("the limit is {MOST_IMAGES}"),
                    ));
                    prose.images.clear();
                    return (prose, Vec::new());
                }
                Event::Start(Tag::Image { dest_url, .. }) if !dest_url.contains("://") => {
                    let name = format!("image-{:08x}.{}", fingerprint(&dest_url) as u32, ending(&dest_url));
                    let content = files(&dest_url.replace("%20", " "));
                    prose.images.push(Image { span: range, source: dest_url.into_string(), name, content });
                }
                _ => {}
            }
        }
        let banner = if has_banner { String::new() } else { format!("{}\n\n", prose.slot) };
        let copy =
            |source: &str| prose.images.iter().find(|image| image.source == source).map(|image| image.name.as_str());
        prose.markdown = user_text::prose(&[&banner, &text, &source[copied..]].concat(), &copy);
        // A slot can be lost to a comment or a formula that is never closed.
        if prose.markdown.matches(&prose.slot).count() != fences.len() + 1 {
            let fix = "close each `<!--` with `-->` before the next problem";
            prose.faults.push(InputError::new(&(0..0), "a comment hides a problem but is not closed", fix));
        }
        (prose, fences)
    }

    pub fn faults(&self, target: Target) -> Vec<InputError> {
        let endings: &[&str] = if target == Target::Latex { &PRINTABLE } else { &VIEWABLE };
        let fault = |image: &Image| match &image.content {
            _ if target == Target::Json => None,
            Err(cause) => Some(InputError::new(&image.span, cause, "give the image's path from this file's folder")),
            Ok(_) if endings.contains(&ending(&image.name).as_str()) => None,
            Ok(_) => {
                Some(InputError::new(&image.span, "this format cannot show such an image", "save it as PNG or JPEG"))
            }
        };
        self.faults.iter().cloned().chain(self.images.iter().filter_map(fault)).collect()
    }

    /// The text before the banner, before each problem, and after the last.
    pub fn parts(&self, medium: Medium) -> Vec<String> {
        let text = render::write(&self.markdown, medium).replace(&format!("<p>{}</p>", self.slot), &self.slot);
        let is_markdown = medium == Medium::Plain(Format::Markdown);
        let part =
            |part: &str| if is_markdown { part.trim_end().trim_start_matches('\n') } else { part.trim() }.to_owned();
        text.split(&self.slot).map(part).collect()
    }

    /// The copies of the images, each once.
    pub fn images(&self) -> Vec<(String, Vec<u8>)> {
        let copies = self.images.iter().filter_map(|image| Some((image.name.clone(), image.content.clone().ok()?)));
        std::collections::BTreeMap::from_iter(copies).into_iter().collect()
    }
}

impl Fence {
    /// The parser gives a block in pieces, which need not be whole lines.
    fn add(&mut self, code: &str, mut start: usize) {
        for piece in code.split_inclusive('\n') {
            match self.lines.last_mut().filter(|(line, _)| !line.ends_with('\n')) {
                Some((line, _)) => *line += piece,
                None => self.lines.push((piece.into(), start)),
            }
            start += piece.len();
        }
    }
}
