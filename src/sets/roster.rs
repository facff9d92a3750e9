//! Reads a class list: one name a line, or a table that a spreadsheet or a learning platform saved.

use std::collections::BTreeSet;

use super::{MOST_VARIANTS, slug};
use crate::syntax::table;

const WHOLE: [&str; 6] = ["name", "student", "fullname", "studentname", "names", "students"];
const GIVEN: [&str; 4] = ["firstname", "givenname", "forename", "first"];
const FAMILY: [&str; 4] = ["lastname", "surname", "familyname", "last"];
const EMAILS: [&str; 3] = ["email", "emailaddress", "mail"];
const IDS: [&str; 8] = ["id", "studentid", "idnumber", "studentnumber", "username", "login", "email", "emailaddress"];

/// Someone who gets a named sheet.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Student {
    /// As it is printed.
    pub name: String,
    /// A number or a login that tells namesakes apart.
    pub id: Option<String>,
    /// Work may be named after it.
    pub email: Option<String>,
}

impl Student {
    pub(super) fn label(&self) -> String {
        self.id.as_ref().map_or(self.name.clone(), |id| format!("{} ({id})", self.name))
    }

    pub(super) fn slug(&self) -> String {
        let id = self.id.as_deref().map(slug).unwrap_or_default();
        [slug(&self.name), id].join("-").trim_matches('-').into()
    }
}

fn column(row: &[String], headings: &[&str]) -> Option<usize> {
    headings.iter().find_map(|heading| row.iter().position(|cell| slug(cell).replace('-', "") == *heading))
}

/// The students in order, or what is wrong with the list.
pub fn read_class(text: &str) -> Result<Vec<Student>, String> {
    let mut rows: Vec<(u64, Vec<String>)> =
        table::rows(text, &['\t', ';', ',']).take(2 * MOST_VARIANTS).collect::<Result<_, _>>()?;
    rows.retain(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()));
    let names = |row: &[String]| {
        let parted = column(row, &GIVEN).or(column(row, &WHOLE)).zip(column(row, &FAMILY));
        parted.map(|(given, family)| vec![given, family]).or(column(row, &WHOLE).map(|whole| vec![whole]))
    };
    let heading = rows
        .iter()
        .take(10)
        .enumerate()
        .find_map(|(k, (_, row))| Some((k, names(row)?, [&IDS[..], &EMAILS].map(|kind| column(row, kind)))));
    let (mut class, mut seen) = (Vec::new(), BTreeSet::new());
    for (line, cells) in &rows[heading.as_ref().map_or(0, |(k, ..)| k + 1)..] {
        let cell = |k: &usize| {
            cells.get(*k).filter(|cell| !cell.is_empty()).map(|cell| Vec::from_iter(cell.split_whitespace()).join(" "))
        };
        let student = match &heading {
            Some((_, names, [id, email])) => Student {
                name: Vec::from_iter(names.iter().filter_map(cell)).join(" "),
                id: id.as_ref().and_then(cell),
                email: email.as_ref().and_then(cell),
            },
            None if cells.iter().filter(|cell| !cell.is_empty()).count() == 1 => {
                Student { name: (0..cells.len()).find_map(|k| cell(&k)).unwrap_or_default(), id: None, email: None }
            }
            None => {
                return Err(format!("line {line} has several columns; add a first row that heads one of them `name`"));
            }
        };
        // Canvas puts this row under its headings.
        if student.name == "Points Possible" {
            continue;
        }
        if student.name.is_empty() || student.slug().is_empty() {
            return Err(format!("line {line} has no name"));
        }
        if !seen.insert(student.slug()) {
            return Err(format!(
                "line {line} repeats {}; add a column headed `id` to tell namesakes apart",
                student.label()
            ));
        }
        class.push(student);
    }
    if class.is_empty() { Err("there is no name in this list".into()) } else { Ok(class) }
}
