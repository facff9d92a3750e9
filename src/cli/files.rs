//! Reading problems and templates, and writing results whole or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use tangency::Error;
use tempfile::TempPath;

use super::{Done, Failure};

/// No longer file is read.
const MOST_BYTES: u64 = 16 << 20;

pub struct Source {
    /// What messages call it.
    pub name: String,
    pub path: Option<PathBuf>,
    pub text: String,
}

fn read_all(reader: impl Read) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    let too_large = || std::io::Error::other(format!("this file is too large; the limit is {} MB", MOST_BYTES >> 20));
    if bytes.len() as u64 > MOST_BYTES { Err(too_large()) } else { Ok(bytes) }
}

pub fn read_bytes(path: &Path) -> std::io::Result<Vec<u8>> {
    read_all(File::open(path)?)
}

fn decode(bytes: std::io::Result<Vec<u8>>, path: &Path) -> Result<String, Failure> {
    tangency::decode(&bytes.map_err(|error| Failure::at(path, error))?).map_err(|cause| Failure::at(path, cause))
}

pub fn read_text(path: &Path) -> Result<String, Failure> {
    decode(read_bytes(path), path)
}

impl Source {
    /// The file that the problem's `data` line names, and its content.
    pub fn data(&self) -> Result<(Option<PathBuf>, Option<String>), Failure> {
        let folder = self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        let path = tangency::data_file(&self.text).map(|name| folder.join(name));
        path.as_deref().map(read_text).transpose().map(|text| (path, text))
    }

    pub fn explain(&self, error: Error) -> Failure {
        match error {
            Error::Input(error) => Failure(error.report(&self.name, &self.text)),
            Error::Option(message) => Failure::new(message),
        }
    }

    /// `argument` is a file, `-`, or a problem. A problem always holds a space or a line end.
    pub fn read(argument: &str) -> Result<Source, Failure> {
        let path = Path::new(argument);
        let is_text = argument.contains(char::is_whitespace) && !argument.ends_with(".opt") && !path.exists();
        Ok(match argument {
            "-" => Source {
                name: "<stdin>".into(),
                path: None,
                text: decode(read_all(std::io::stdin()), Path::new("<stdin>"))?,
            },
            _ if is_text => Source { name: "<argument>".into(), path: None, text: argument.into() },
            _ => Source { name: argument.into(), path: Some(path.into()), text: read_text(path)? },
        })
    }
}

/// Replaces all the files or none, each in one step, and never one of the `inputs`.
pub fn write_all(outputs: &[(PathBuf, Vec<u8>)], inputs: &[PathBuf]) -> Result<(), Failure> {
    let inputs: BTreeSet<PathBuf> = inputs.iter().flat_map(|input| input.canonicalize()).collect();
    let (mut drafts, mut targets) = (Vec::new(), BTreeSet::new());
    for (path, content) in outputs {
        let target = path.canonicalize().unwrap_or(path.into());
        if inputs.contains(&target) {
            return Err(Failure::at(path, "this file is an input; choose another name for the output"));
        }
        if !targets.insert(target.clone()) {
            return Err(Failure::at(path, "two outputs have this name; choose another for one of them"));
        }
        drafts.push((draft(&target, content).map_err(|error| Failure::at(path, error))?, target));
    }
    for ((draft, target), (path, content)) in drafts.into_iter().zip(outputs) {
        let replace = |draft: TempPath| draft.persist(&target).map_err(|error| error.error);
        draft.map_or_else(|| fs::write(&target, content), replace).map_err(|error| Failure::at(path, error))?;
    }
    Ok(())
}

/// A hidden file beside `target` that holds its new content, unless the target is a device or a pipe.
fn draft(target: &Path, content: &[u8]) -> std::io::Result<Option<TempPath>> {
    let existing = fs::metadata(target).ok();
    match &existing {
        Some(metadata) if metadata.is_dir() => return Err(std::io::ErrorKind::IsADirectory.into()),
        Some(metadata) if !metadata.is_file() => return Ok(None),
        _ => {}
    }
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    draft.as_file_mut().write_all(content)?;
    existing.map(|metadata| draft.as_file().set_permissions(metadata.permissions())).transpose()?;
    Ok(Some(draft.into_temp_path()))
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

/// Writes new files into a folder, and refuses to replace any.
pub fn create(folder: &Path, files: &[(&str, &str)]) -> Result<Done, Failure> {
    let outputs = Vec::from_iter(files.iter().map(|(name, content)| (folder.join(name), content.as_bytes().to_vec())));
    if let Some((path, _)) = outputs.iter().find(|(path, _)| path.exists()) {
        return Err(Failure::at(path, "this file exists already; choose an empty folder"));
    }
    fs::create_dir_all(folder).map_err(|error| Failure::at(folder, error))?;
    write_all(&outputs, &[]).map(|()| Done::Fully)
}
