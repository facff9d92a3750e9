//! `variants.json`: the record of which problem was on which sheet, so that work is marked against what was handed out.

use serde::{Deserialize, Serialize};

use super::variants::Pool;
use super::{Plan, Student, slug};

const VERSION: u32 = 1;

/// The sheets of one build.
#[derive(Serialize, Deserialize)]
pub struct Manifest {
    version: u32,
    /// For each problem, the text of its variants and the content of its data file.
    problems: Vec<Problem>,
    sheets: Vec<Sheet>,
}

#[derive(Serialize, Deserialize)]
struct Problem {
    variants: Vec<String>,
    data: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Sheet {
    /// Counted from one, as it is printed.
    variant: usize,
    student: Option<Student>,
}

/// A name as a file would spell it, with no accents or apostrophes.
fn folded(name: &str) -> String {
    slug(&deunicode::deunicode(name).replace('\'', ""))
}

impl Sheet {
    /// How well a folded name, between hyphens, points to this sheet: the student's id, every word of their name, or `variant 3`.
    fn likeness(&self, path: &str) -> usize {
        let has = |words: &str| !words.is_empty() && path.contains(&format!("-{words}-"));
        let is_numbered = ["variant-", "variant", "v"].iter().any(|word| has(&format!("{word}{}", self.variant)));
        let Some(student) = &self.student else { return is_numbered.into() };
        let name = folded(&student.name);
        let words = Vec::from_iter(name.split('-'));
        // Canvas runs the names together, family name first.
        let joined = [words.concat(), words.iter().rev().copied().collect()];
        let is_named = words.iter().all(|word| has(word)) || joined.iter().any(|joined| has(joined));
        usize::from(is_numbered)
            + usize::from(is_named) * (name.len() + 1)
            + 3 * [&student.id, &student.email].into_iter().flatten().filter(|id| has(&folded(id))).count()
    }
}

impl Manifest {
    pub(super) fn of(pools: &[Pool], plan: &Plan) -> Manifest {
        let problem = |pool: &Pool| Problem {
            variants: pool.variants.iter().map(|variant| variant.source.clone()).collect(),
            data: pool.block.data.clone(),
        };
        let sheets = plan.sheets().map(|(k, student)| Sheet { variant: k + 1, student: student.cloned() }).collect();
        Manifest { version: VERSION, problems: pools.iter().map(problem).collect(), sheets }
    }

    pub(super) fn file(&self) -> (String, Vec<u8>) {
        ("variants.json".into(), format!("{:#}\n", serde_json::json!(self)).into_bytes())
    }

    /// Reads the `variants.json` that a build wrote.
    pub fn read(text: &str) -> Result<Manifest, String> {
        let manifest: Manifest =
            serde_json::from_str(text).map_err(|error| format!("this is not the variants.json of a build: {error}"))?;
        let is_whole = manifest.problems.iter().all(|problem| !problem.variants.is_empty())
            && manifest.sheets.iter().all(|sheet| sheet.variant > 0);
        if manifest.version == VERSION && is_whole {
            Ok(manifest)
        } else {
            Err("this file was changed, or a later version wrote it".into())
        }
    }

    /// The variant that a student's name or id, or `variant 3`, points to, unless it points to several.
    pub fn variant_of(&self, name: &str) -> Option<usize> {
        let path = format!("-{}-", folded(name));
        let scores = Vec::from_iter(self.sheets.iter().map(|sheet| sheet.likeness(&path)));
        let best = scores.iter().max()?;
        let mut likest = self.sheets.iter().zip(&scores).filter(|(_, score)| *score == best).map(|(sheet, _)| sheet);
        let first = likest.next()?.variant;
        likest.all(|sheet| sheet.variant == first).then_some(first)
    }

    /// The text and the data of a problem on a variant, both counted from one. A set of one problem needs no number.
    pub fn problem(&self, number: Option<usize>, variant: usize) -> Result<(&str, Option<&str>), String> {
        let number = number.or((self.problems.len() == 1).then_some(1));
        let problem = number.and_then(|number| self.problems.get(number.checked_sub(1)?));
        let problem = problem.ok_or(format!(
            "say which problem the work is on, with --problem and a number from 1 to {}",
            self.problems.len()
        ))?;
        Ok((&problem.variants[variant.saturating_sub(1) % problem.variants.len()], problem.data.as_deref()))
    }
}
