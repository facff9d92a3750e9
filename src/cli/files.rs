//! Reading problems and templates, and writing results whole or not at all.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use super::Failure;

/// Reading stops here, which is past the longest problem that is accepted.
const MOST_BYTES: u64 = 16 << 20;

pub struct Source {
    /// What messages call it.
    pub name: String,
    pub path: Option<PathBuf>,
    pub text: String,
}

fn decode(reader: std::io::Result<impl Read>, path: &Path) -> Result<String, Failure> {
    let mut bytes = Vec::new();
    reader
        .and_then(|reader| reader.take(MOST_BYTES).read_to_end(&mut bytes))
        .map_err(|error| Failure::at(path, error))?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(Failure::at(path, "this is not UTF-8 text; save it again with the encoding UTF-8")),
    }
}

pub fn read_text(path: &Path) -> Result<String, Failure> {
    decode(File::open(path), path)
}

impl Source {
    /// `argument` is a file, `-`, or a problem. A problem always holds a space or a line end.
    pub fn read(argument: &str) -> Result<Source, Failure> {
        let path = Path::new(argument);
        let is_text = argument.contains(char::is_whitespace) && !argument.ends_with(".opt") && !path.exists();
        Ok(match argument {
            "-" => {
                Source { name: "<stdin>".into(), path: None, text: decode(Ok(std::io::stdin()), Path::new("<stdin>"))? }
            }
            _ if is_text => Source { name: "<argument>".into(), path: None, text: argument.into() },
            _ => Source { name: argument.into(), path: Some(path.into()), text: read_text(path)? },
        })
    }
}

/// Replaces `path` in one step, and never if it is the `input`.
pub fn write(path: &Path, content: &[u8], input: Option<&Path>) -> Result<(), Failure> {
    let target = path.canonicalize().unwrap_or(path.into());
    if input.and_then(|input| input.canonicalize().ok()).is_some_and(|input| input == target) {
        return Err(Failure::at(path, "this is the problem's own file; choose another name for the output"));
    }
    let existing = fs::metadata(&target).ok();
    let replace = || {
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return fs::write(&target, content);
        }
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        draft.write_all(content)?;
        existing.map(|metadata| draft.as_file().set_permissions(metadata.permissions())).transpose()?;
        draft.persist(&target).map(drop).map_err(|error| error.error)
    };
    replace().map_err(|error| Failure::at(path, error))
}

pub fn read_templates(folder: &Path) -> Result<Vec<(String, String)>, Failure> {
    let present = tangency::TEMPLATES
        .iter()
        .map(|(name, _)| (name.to_string(), folder.join(name)))
        .filter(|(_, path)| path.exists());
    let templates: Vec<(String, String)> =
        present.map(|(name, path)| Ok((name, read_text(&path)?))).collect::<Result<_, _>>()?;
    if templates.is_empty() {
        return Err(Failure::at(
            folder,
            "there is no template here; `tangency templates DIR` writes the built-in ones to start from",
        ));
    }
    Ok(templates)
}

pub fn export_templates(folder: &Path) -> Result<(), Failure> {
    if let Some(path) = tangency::TEMPLATES.iter().map(|(name, _)| folder.join(name)).find(|path| path.exists()) {
        return Err(Failure::at(&path, "this file exists already; choose an empty folder"));
    }
    fs::create_dir_all(folder).map_err(|error| Failure::at(folder, error))?;
    tangency::TEMPLATES.iter().try_for_each(|(name, content)| write(&folder.join(name), content.as_bytes(), None))
}
