//! Arguments, exit codes and messages.

mod check;
mod config;
mod files;
mod pdf;

use std::io::{ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand, ValueEnum};
use config::Config;
use tangency::{Detail, Error, Format, Layout, Options, Part};

const BAD_INPUT: u8 = 2;
const UNDECIDED: u8 = 3;

const EXAMPLES: &str = "Examples:
  tangency solve \"minimize x^2 + y^2 subject to x + y = 1\"
  tangency solve farm.opt -o handout.pdf
  tangency solve farm.opt --parts setup --notation boyd
  tangency solve demand.opt --set a=1/3 --detail answer";

#[derive(Parser)]
#[command(version, about, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write a verified worked solution
    #[command(after_help = EXAMPLES)]
    Solve(Solve),
    /// Mark hand derivations line by line
    Check(check::Check),
    /// Copy the built-in templates into a folder, to edit and use with --templates
    Templates { folder: PathBuf },
}

#[derive(Args)]
struct Solve {
    /// A file, - for standard input, or the problem's own text
    #[arg(required = true, num_args = 1..)]
    problem: Vec<String>,
    /// The default is text on a terminal and Markdown in a pipe
    #[arg(short, long)]
    format: Option<Format>,
    /// Write to a file; .md, .tex, .html, .txt, .json or .pdf implies the format
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How much working to show [default: steps]
    #[arg(long)]
    detail: Option<Detail>,
    /// Show only these parts
    #[arg(long, value_delimiter = ',')]
    parts: Vec<Part>,
    /// A preset (default, boyd, nocedal, calculus, economics, ml) and any changes: "boyd, dual = D"
    #[arg(long)]
    notation: Option<String>,
    /// Evaluate the answer at a parameter's value
    #[arg(long, value_name = "NAME=VALUE", value_delimiter = ',')]
    set: Vec<String>,
    /// Leave out the LaTeX preamble or the HTML head
    #[arg(long)]
    fragment: bool,
    /// A folder of templates that replace the built-in ones
    #[arg(long, value_name = "DIR")]
    templates: Option<PathBuf>,
}

/// A finished message for standard error.
struct Failure(String);

impl Failure {
    fn new(message: impl std::fmt::Display) -> Failure {
        Failure(format!("error: {message}"))
    }

    fn at(path: &Path, message: impl std::fmt::Display) -> Failure {
        Failure::new(format!("{}: {message}", path.display()))
    }
}

pub fn run() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Solve(arguments) => solve(arguments),
        Command::Check(arguments) => match check::run(arguments) {
            Ok(code) => return code,
            Err(failure) => Err(failure),
        },
        Command::Templates { folder } => files::export_templates(&folder).map(|()| None),
    };
    let (code, message) = match outcome {
        Ok(None) => return ExitCode::SUCCESS,
        Ok(Some(shortcoming)) => (UNDECIDED, format!("not fully decided: {shortcoming}")),
        Err(Failure(message)) => (BAD_INPUT, message),
    };
    _ = writeln!(std::io::stderr(), "{message}");
    code.into()
}

impl Solve {
    fn wants_pdf(&self) -> bool {
        self.output
            .as_ref()
            .and_then(|path| path.extension())
            .is_some_and(|extension| extension.eq_ignore_ascii_case("pdf"))
    }

    fn format(&self) -> Result<Format, Failure> {
        match (self.format, &self.output) {
            (None | Some(Format::Latex), _) if self.wants_pdf() && !self.fragment => Ok(Format::Latex),
            _ if self.wants_pdf() => {
                Err(Failure::new("a PDF is a whole LaTeX document, so leave out --format and --fragment"))
            }
            (Some(format), _) => Ok(format),
            (None, None) => Ok(if std::io::stdout().is_terminal() { Format::Text } else { Format::Markdown }),
            (None, Some(path)) => Format::from_str(&path.extension().unwrap_or_default().to_string_lossy(), true)
                .map_err(|_| {
                    Failure::at(
                        path,
                        "the name implies no format; end it in .md, .tex, .html, .txt, .json or .pdf, or give --format",
                    )
                }),
        }
    }
}

/// Returns what is missing from the solution, if anything.
fn solve(arguments: Solve) -> Result<Option<&'static str>, Failure> {
    let (format, wants_pdf) = (arguments.format()?, arguments.wants_pdf());
    let source = files::Source::read(&arguments.problem.join(" "))?;
    let config = Config::find(source.path.as_deref())?;
    let folder = source.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
    let data_path = tangency::data_file(&source.text).map(|name| folder.join(name));
    let options = Options {
        parts: if arguments.parts.is_empty() { config.parts } else { arguments.parts },
        notation: config.notation,
        notation_override: arguments.notation.unwrap_or_default(),
        set: arguments.set,
        data: data_path.as_deref().map(files::read_text).transpose()?,
    };
    let templates =
        arguments.templates.or(config.templates).map(|folder| files::read_templates(&folder)).transpose()?;
    let layout = Layout {
        detail: arguments.detail.unwrap_or(config.detail),
        fragment: arguments.fragment,
        templates: templates.unwrap_or_default(),
    };
    let explain = |error| match error {
        Error::Input(error) => Failure(error.report(&source.name, &source.text)),
        Error::Option(message) => Failure::new(message),
    };
    let solution = tangency::solve(&source.text, &options).map_err(explain)?;
    if let Some((output, data)) = arguments.output.as_ref().zip(data_path)
        && output.canonicalize().ok() == data.canonicalize().ok()
    {
        return Err(Failure::at(output, "this is the problem's data file; choose another name for the output"));
    }
    let page = solution.render(format, &layout).map_err(explain)?;
    match &arguments.output {
        Some(path) => files::write(
            path,
            &if wants_pdf { pdf::compile(&page)? } else { page.into_bytes() },
            source.path.as_deref(),
        )?,
        None => match std::io::stdout().write_all(page.as_bytes()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => return Err(Failure::new(error)),
            _ => {}
        },
    }
    Ok(solution.shortcoming())
}
