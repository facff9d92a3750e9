//! The library for a web page. A request and its reply are JSON, passed through one buffer in the module's memory.

use std::cell::RefCell;

use clap::ValueEnum;
use serde::Deserialize;
use serde_json::{Value, json};
use tangency::grade::{Marker, Question, Report};
use tangency::{Detail, Error, Format, Layout, Options, Part};

const GALLERY: &[&str] = include!(concat!(env!("OUT_DIR"), "/gallery.rs"));

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    /// The last problem that work was marked on, so that it is not solved again at each keystroke.
    static MARKER: RefCell<Option<(String, Marker)>> = const { RefCell::new(None) };
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Request {
    /// `gallery`, `read`, `solve` or `check`.
    task: String,
    problem: String,
    format: String,
    notation: String,
    detail: Detail,
    work: String,
    hint: bool,
}

/// Makes the buffer `length` bytes long, and returns its address for the request to be written to.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Replaces the request in the buffer by its reply, and returns the reply's length.
#[unsafe(no_mangle)]
pub extern "C" fn answer() -> usize {
    let reply = match serde_json::from_slice::<Request>(&BUFFER.take()) {
        Ok(request) => request.perform().unwrap_or_else(|error| request.refusal(&error)),
        Err(error) => json!({"error": {"message": error.to_string()}}),
    };
    BUFFER.set(reply.to_string().into_bytes());
    BUFFER.with_borrow(Vec::len)
}

impl Request {
    fn perform(&self) -> Result<Value, Error> {
        let layout = Layout { detail: self.detail, ..Layout::default() };
        let solve = |parts: Vec<Part>| {
            tangency::solve(
                &self.problem,
                &Options { parts, notation_override: self.notation.clone(), ..Options::default() },
            )
        };
        match self.task.as_str() {
            "gallery" => Ok(json!({"gallery": GALLERY})),
            "read" => Ok(json!({"text": solve(vec![Part::Setup])?.question(Format::Html, &layout)?})),
            "solve" => {
                let (format, solution) =
                    (Format::from_str(&self.format, true).map_err(Error::Option)?, solve(Vec::new())?);
                Ok(json!({"text": solution.render(format, &layout)?, "shortcoming": solution.shortcoming()}))
            }
            _ => MARKER.with_borrow_mut(|last| {
                let (_, marker) = match last.take_if(|(problem, _)| *problem == self.problem) {
                    Some(known) => last.insert(known),
                    None => last.insert((self.problem.clone(), Marker::new(&self.problem, &Question::Solve)?)),
                };
                let report = Report { layout: &layout, hint: self.hint };
                Ok(json!({"text": report.annotated(&[marker.mark("work", &self.work)], Format::Json)?}))
            }),
        }
    }

    /// A fault in the problem comes with its place, counted as JavaScript counts.
    fn refusal(&self, error: &Error) -> Value {
        let offset = |byte: usize| self.problem[..self.problem.floor_char_boundary(byte)].encode_utf16().count();
        let span = if let Error::Input(error) = error {
            Some([error.span().start, error.span().end].map(offset))
        } else {
            None
        };
        json!({"error": {"message": error.to_string(), "span": span}})
    }
}
