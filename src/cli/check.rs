//! `tangency check`: finds the scripts, marks them in parallel, and writes the reports.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use indicatif::ProgressBar;
use rayon::prelude::*;
use tangency::grade::{MOST_BYTES, Marker, Question, Report, Submission, Verdict};
use tangency::sets::Manifest;
use tangency::{Format, Page};

use super::config::Config;
use super::files::Source;
use super::output::Output;
use super::{Done, Failure, files};

const EXAMPLES: &str = "Examples:
  tangency check farm.opt work.txt
  tangency check farm.opt work.txt --hint
  tangency check farm.opt scripts/ --reports marked/ --format html --csv marks.csv
  tangency check week3/variants.json scripts/ --problem 2";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    /// A file, - for standard input, the problem's own text, or the variants.json of a build
    problem: String,
    /// Scripts, folders of scripts, or - for standard input
    #[arg(required = true)]
    work: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
    /// With variants.json: the number of the problem that the work is on
    #[arg(long = "problem", id = "number", value_name = "N")]
    number: Option<usize>,
    /// With variants.json: whose sheet, or which variant, if the scripts' names do not say
    #[arg(long, value_name = "NAME|N")]
    sheet: Option<String>,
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
}

impl Check {
    /// For each script, the marker of the variant that its own name, or its folder's, points to.
    fn variants(
        &self,
        source: &Source,
        scripts: &[PathBuf],
        question: &Question,
    ) -> Result<Vec<Option<Arc<Marker>>>, Failure> {
        let fail = |cause: String| Failure::at(Path::new(&source.name), cause);
        let manifest = Manifest::read(&source.text).map_err(fail)?;
        manifest.problem(self.number, 1).map_err(fail)?;
        let chosen = |sheet: &String| {
            let variant = manifest.variant_of(sheet).or_else(|| manifest.variant_of(&format!("variant {sheet}")));
            variant.ok_or_else(|| fail(format!("no one sheet is called `{sheet}`")))
        };
        let (chosen, mut markers) = (self.sheet.as_ref().map(chosen).transpose()?, BTreeMap::new());
        let mut marker = |variant: usize| {
            let posed = manifest.problem(self.number, variant).map_err(fail)?;
            Ok(match markers.entry(posed) {
                Entry::Occupied(known) => Arc::clone(known.get()),
                Entry::Vacant(new) => {
                    let marker =
                        Marker::with_data(posed.0, posed.1, question).map_err(|error| fail(error.to_string()))?;
                    new.insert(Arc::new(marker)).clone()
                }
            })
        };
        let named =
            |path: &PathBuf| path.iter().rev().take(2).find_map(|name| manifest.variant_of(&name.to_string_lossy()));
        scripts.iter().map(|path| chosen.or_else(|| named(path)).map(&mut marker).transpose()).collect()
    }

    /// The scripts in order. A folder gives the files in it and below it, except hidden ones, problems and results.
    fn scripts(&self) -> Result<Vec<PathBuf>, Failure> {
        let results: Vec<PathBuf> = [&self.output.path, &self.csv, &self.reports]
            .into_iter()
            .flatten()
            .flat_map(|p| p.canonicalize())
            .collect();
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

fn mark(marker: Option<&Marker>, path: &Path) -> Submission {
    let name = path.display().to_string();
    let Some(marker) = marker else {
        return Submission::unreadable(&name, "its name points to no one sheet; rename it, or mark it with --sheet");
    };
    let text = match path.metadata() {
        _ if name == "-" => Source::read("-").map(|source| source.text),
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
    let ending = format.extension();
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

pub fn run(arguments: Check) -> Result<Done, Failure> {
    let (format, scripts) = (arguments.output.page_format()?, arguments.scripts()?);
    let source = Source::read(&arguments.problem)?;
    let layout = arguments.output.layout(&Config::find(source.path.as_deref())?)?;
    let explain = |error| source.explain(error);
    let question = arguments
        .point
        .clone()
        .map_or(if arguments.setup { Question::Setup } else { Question::Solve }, Question::Point);
    let (data_path, data) = source.data()?;
    let markers = match source.name.ends_with(".json") {
        true => arguments.variants(&source, &scripts, &question)?,
        false if source.name.ends_with(".md") => {
            return Err(Failure::new(
                "to mark work on a set, give the variants.json that `build` wrote, and --problem",
            ));
        }
        false if arguments.number.is_some() || arguments.sheet.is_some() => {
            return Err(Failure::new("--problem and --sheet go with the variants.json that `build` wrote"));
        }
        false => vec![
            Some(Marker::with_data(&source.text, data.as_deref(), &question).map_err(explain)?.into());
            scripts.len()
        ],
    };
    let submissions =
        if let [only] = &scripts[..] { vec![mark(markers[0].as_deref(), only)] } else { mark_all(&markers, &scripts)? };

    let report = Report { layout: &layout, hint: arguments.hint };
    let is_class = arguments.summary || (submissions.len() > 1 && format != Format::Json);
    let page = if is_class { report.summary(&submissions, format) } else { report.annotated(&submissions, format) };
    let (page, inputs) =
        (page.map_err(explain)?, Vec::from_iter(scripts.iter().cloned().chain(source.path.clone()).chain(data_path)));
    let mut outputs = Vec::new();
    if let Some(folder) = &arguments.reports {
        let file = |(submission, name): (&Submission, String)| {
            let page = report.annotated(std::slice::from_ref(submission), format).map_err(explain)?;
            let path = folder.join(name);
            Ok((
                if arguments.output.wants_pdf() { path.with_extension("pdf") } else { path },
                arguments.output.bytes(page)?,
            ))
        };
        outputs = submissions.par_iter().zip(report_names(&scripts, format)).map(file).collect::<Result<_, _>>()?;
        std::fs::create_dir_all(folder).map_err(|error| Failure::at(folder, error))?;
    }
    if let Some(path) = &arguments.csv {
        outputs.push((path.clone(), report.csv(&submissions).map_err(explain)?.into_bytes()));
    }
    if !outputs.is_empty() {
        files::write_all(&outputs, &inputs)?;
    }
    arguments.output.deliver(Page { text: page, files: Vec::new() }, &inputs)?;
    let is_correct = submissions.iter().all(|submission| submission.verdict() == Verdict::Correct);
    Ok(if is_correct { Done::Fully } else { Done::NotAllCorrect })
}

fn mark_all(markers: &[Option<Arc<Marker>>], scripts: &[PathBuf]) -> Result<Vec<Submission>, Failure> {
    super::start_threads()?;
    let progress = ProgressBar::new(scripts.len() as u64);
    let submissions = scripts
        .par_iter()
        .zip(markers)
        .map(|(path, marker)| mark(marker.as_deref(), path))
        .inspect(|_| progress.inc(1))
        .collect();
    progress.finish_and_clear();
    Ok(submissions)
}
