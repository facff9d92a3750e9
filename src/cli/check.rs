//! `tangency check`: finds the scripts, marks them in parallel, and writes the reports.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{ErrorKind, IsTerminal, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use indicatif::ProgressBar;
use rayon::prelude::*;
use tangency::grade::{MOST_BYTES, Marker, Question, Report, Submission, Verdict};
use tangency::{Error, Format, Layout};

use super::config::Config;
use super::{Failure, files, pdf};

const NOT_ALL_CORRECT: u8 = 1;
/// Deeply nested expressions need the stack that the main thread has.
const STACK: usize = 8 << 20;

const EXAMPLES: &str = "Examples:
  tangency check farm.opt work.txt
  tangency check farm.opt work.txt --hint
  tangency check farm.opt scripts/ --reports marked/ --format html --csv marks.csv";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    /// A file, - for standard input, or the problem's own text
    problem: String,
    /// Scripts, folders of scripts, or - for standard input
    #[arg(required = true)]
    work: Vec<PathBuf>,
    /// The default is text on a terminal and Markdown in a pipe
    #[arg(short, long)]
    format: Option<Format>,
    /// Write to a file; .md, .tex, .html, .txt, .json or .pdf implies the format
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write an annotated report for each script into this folder
    #[arg(long, value_name = "DIR")]
    reports: Option<PathBuf>,
    /// Also write a table with a row for each script
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write the class summary even for one script, or as JSON
    #[arg(long)]
    summary: bool,
    /// Name the first wrong line and the kind of mistake, without giving the answer away
    #[arg(long)]
    hint: bool,
    /// The question asked only for the KKT conditions
    #[arg(long, conflicts_with = "point")]
    setup: bool,
    /// The question asked whether this point satisfies the KKT conditions
    #[arg(long, value_name = "POINT", allow_hyphen_values = true)]
    point: Option<String>,
    /// Leave out the LaTeX preamble or the HTML head
    #[arg(long)]
    fragment: bool,
    /// A folder of templates that replace the built-in ones
    #[arg(long, value_name = "DIR")]
    templates: Option<PathBuf>,
}

impl Check {
    fn wants_pdf(&self) -> bool {
        self.output.as_ref().and_then(|path| path.extension()).is_some_and(|end| end.eq_ignore_ascii_case("pdf"))
    }

    fn format(&self) -> Result<Format, Failure> {
        let implied = |path: &PathBuf| {
            let format = Format::from_str(&path.extension().unwrap_or_default().to_string_lossy(), true);
            format.map_err(|_| {
                Failure::at(
                    path,
                    "the name implies no format; end it in .md, .tex, .html, .txt, .json or .pdf, or give --format",
                )
            })
        };
        let format = match (self.format, &self.output) {
            (None | Some(Format::Latex), _) if self.wants_pdf() && !self.fragment => Format::Latex,
            _ if self.wants_pdf() => {
                return Err(Failure::new("a PDF is a whole LaTeX document, so leave out --format and --fragment"));
            }
            (Some(format), _) => format,
            (None, Some(path)) => implied(path)?,
            (None, None) if std::io::stdout().is_terminal() => Format::Text,
            (None, None) => Format::Markdown,
        };
        if format == Format::Work {
            Err(Failure::new("the format `work` is for `solve`; choose another"))
        } else {
            Ok(format)
        }
    }

    /// The scripts in order. A folder gives the files in it and below it, except hidden ones, problems and results.
    fn scripts(&self) -> Result<Vec<PathBuf>, Failure> {
        let results: Vec<PathBuf> =
            [&self.output, &self.csv, &self.reports].into_iter().flatten().flat_map(|p| p.canonicalize()).collect();
        let mut scripts = Vec::new();
        for path in &self.work {
            if path.is_dir() {
                list(path, &results, &mut scripts).map_err(|error| Failure::at(path, error))?;
            } else if path.canonicalize().is_ok_and(|path| results.contains(&path)) {
                return Err(Failure::at(path, "this is one of the scripts; choose another name for the output"));
            } else {
                scripts.push(path.clone());
            }
        }
        match &scripts[..] {
            [] => Err(Failure::new("there is no script to check")),
            [only] if only != Path::new("-") && !only.exists() => Err(Failure::at(only, "there is no such file")),
            _ => Ok(scripts),
        }
    }
}

fn list(folder: &Path, results: &[PathBuf], scripts: &mut Vec<PathBuf>) -> std::io::Result<()> {
    let mut entries: Vec<_> = folder.read_dir()?.collect::<Result<_, _>>()?;
    entries.sort_by_key(|entry| entry.file_name());
    for entry in entries {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        let is_result = !results.is_empty() && path.canonicalize().is_ok_and(|path| results.contains(&path));
        if name.starts_with('.') || name.ends_with(".opt") || name == "tangency.toml" || is_result {
            continue;
        }
        // A folder that cannot be listed gets a row of its own, like a file that cannot be read.
        if !entry.file_type()?.is_dir() || list(&path, results, scripts).is_err() {
            scripts.push(path);
        }
    }
    Ok(())
}

fn mark(marker: &Marker, path: &Path) -> Submission {
    let name = path.display().to_string();
    let text = match path.metadata() {
        _ if name == "-" => files::Source::read("-").map(|source| source.text),
        Ok(found) if found.len() > 2 * MOST_BYTES as u64 => {
            return Submission::unreadable(&name, "the file is too large");
        }
        Ok(found) if !found.is_file() => return Submission::unreadable(&name, "this is not a plain file"),
        _ => files::read_text(path),
    };
    match text {
        Ok(text) => catch_unwind(AssertUnwindSafe(|| marker.mark(&name, &text)))
            .unwrap_or_else(|_| Submission::unreadable(&name, "the checker failed on it, which is a bug")),
        Err(Failure(message)) => Submission::unreadable(&name, message.rsplit(": ").next().unwrap_or_default()),
    }
}

/// A different file name for each script's report, which keeps the script's own ending.
fn report_names(scripts: &[PathBuf], format: Format) -> Vec<String> {
    let ending = match format {
        Format::Latex => "tex",
        Format::Html => "html",
        Format::Json => "json",
        Format::Text => "txt",
        Format::Markdown | Format::Work => "md",
    };
    let (mut taken, mut counts) = (BTreeSet::new(), BTreeMap::<_, usize>::new());
    scripts.iter().for_each(|path| *counts.entry(path.file_name()).or_default() += 1);
    let name = |path: &PathBuf| {
        let own = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let folder = path.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
        let is_shared = counts[&path.file_name()] > 1;
        let stem = if is_shared { format!("{folder}-{own}") } else { own };
        let mut names = [format!("{stem}.{ending}")].into_iter().chain((2..).map(|k| format!("{stem}-{k}.{ending}")));
        names.find(|name| taken.insert(name.to_lowercase())).expect("the names never end")
    };
    scripts.iter().map(name).collect()
}

pub fn run(arguments: Check) -> Result<ExitCode, Failure> {
    let (format, scripts) = (arguments.format()?, arguments.scripts()?);
    let source = files::Source::read(&arguments.problem)?;
    let templates = arguments.templates.clone().or(Config::find(source.path.as_deref())?.templates);
    let templates = templates.map(|folder| files::read_templates(&folder)).transpose()?.unwrap_or_default();
    let layout = Layout { fragment: arguments.fragment, templates, ..Layout::default() };
    let explain = |error| match error {
        Error::Input(error) => Failure(error.report(&source.name, &source.text)),
        Error::Option(message) => Failure::new(message),
    };
    let question = arguments
        .point
        .clone()
        .map_or(if arguments.setup { Question::Setup } else { Question::Solve }, Question::Point);
    let folder = source.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
    let data = tangency::data_file(&source.text).map(|name| files::read_text(&folder.join(name))).transpose()?;
    let marker = Marker::with_data(&source.text, data.as_deref(), &question).map_err(explain)?;
    let submissions = if let [only] = &scripts[..] { vec![mark(&marker, only)] } else { mark_all(&marker, &scripts)? };

    let report = Report { marker: &marker, layout: &layout, hint: arguments.hint };
    let is_class = arguments.summary || (submissions.len() > 1 && format != Format::Json);
    let page = if is_class { report.summary(&submissions, format) } else { report.annotated(&submissions, format) };
    let page = page.map_err(explain)?;
    let page = if arguments.wants_pdf() { pdf::compile(&page)? } else { page.into_bytes() };
    let write = |path: &Path, content: &[u8]| files::write(path, content, source.path.as_deref());
    if let Some(folder) = &arguments.reports {
        std::fs::create_dir_all(folder).map_err(|error| Failure::at(folder, error))?;
        submissions.par_iter().zip(report_names(&scripts, format)).try_for_each(|(submission, name)| {
            let page = report.annotated(std::slice::from_ref(submission), format).map_err(explain)?;
            match arguments.wants_pdf() {
                true => write(&folder.join(name).with_extension("pdf"), &pdf::compile(&page)?),
                false => write(&folder.join(name), page.as_bytes()),
            }
        })?;
    }
    if let Some(path) = &arguments.csv {
        write(path, report.csv(&submissions).map_err(explain)?.as_bytes())?;
    }
    match &arguments.output {
        Some(path) => write(path, &page)?,
        None => match std::io::stdout().write_all(&page) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => return Err(Failure::new(error)),
            _ => {}
        },
    }
    let is_correct = submissions.iter().all(|submission| submission.verdict() == Verdict::Correct);
    Ok(if is_correct { ExitCode::SUCCESS } else { NOT_ALL_CORRECT.into() })
}

fn mark_all(marker: &Marker, scripts: &[PathBuf]) -> Result<Vec<Submission>, Failure> {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK).build().map_err(Failure::new)?;
    let progress = ProgressBar::new(scripts.len() as u64);
    let submissions =
        pool.install(|| scripts.par_iter().map(|path| mark(marker, path)).inspect(|_| progress.inc(1)).collect());
    progress.finish_and_clear();
    Ok(submissions)
}
