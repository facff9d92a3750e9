//! From a verified solution to a page: which steps it holds, its figures and its numerical check.

use serde_json::{Value, json};

use crate::derive::Part;
use crate::grade::{Transcript, dual_problem};
use crate::render::view::{self, Request};
use crate::render::{Detail, Draft, Format, Layout, Page, json, python};
use crate::solution::{Error, Options, Solution, UNMARKABLE, Worked, solve_ordinary};

/// How much of a solution a draft holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Excerpt {
    Whole,
    Question,
    /// The statement in words, without the formulas.
    Statement,
    Answer,
}

impl Solution {
    /// Writes the solution. LaTeX and HTML hold their figures; for Markdown with figures, see [`Solution::page`].
    pub fn render(&self, format: Format, layout: &Layout) -> Result<String, Error> {
        let no_figures = layout.no_figures || format == Format::Markdown;
        Ok(self.page(format, &Layout { no_figures, ..layout.clone() }, "")?.text)
    }

    /// Writes the solution. In Markdown, the figures are files named after `stem`.
    pub fn page(&self, format: Format, layout: &Layout, stem: &str) -> Result<Page, Error> {
        let text = match format {
            Format::Json => self.json(layout.detail),
            Format::Work => self.transcript()?,
            _ => {
                let layout = Layout { no_figures: layout.no_figures || format == Format::Text, ..layout.clone() };
                let draft = self.draft(Excerpt::Whole, true, &layout)?;
                return draft.page(self.headings()[0], format, &layout, stem).map_err(Error::Option);
            }
        };
        Ok(Page { text, files: Vec::new() })
    }

    /// Writes the problem alone, as it was read.
    pub fn question(&self, format: Format, layout: &Layout) -> Result<String, Error> {
        let page = self.draft(Excerpt::Question, true, layout)?.page(self.headings()[0], format, layout, "");
        Ok(page.map_err(Error::Option)?.text)
    }

    fn transcript(&self) -> Result<String, Error> {
        match &self.0 {
            Worked::Ordinary(ordinary) => Ok(Transcript::of(ordinary.last()).text()),
            Worked::Classifier(classifier)
                if let Some(primal) =
                    classifier.machine.data.primal().or_else(|| dual_problem(&classifier.machine)) =>
            {
                Ok(Transcript::of(solve_ordinary(primal, &Options::default())?.last()).text())
            }
            Worked::General(both) if let Some(derived) = &both.1 => {
                Ok(crate::general::transcript::transcript(&both.0, derived))
            }
            _ => Err(Error::Option(UNMARKABLE.into())),
        }
    }

    fn json(&self, detail: Detail) -> String {
        let steps = self.steps(detail, false);
        let mut document = self.answers();
        document["steps"] = steps.into();
        format!("{document:#}\n")
    }

    /// The JSON document without its steps.
    pub(crate) fn answers(&self) -> Value {
        match &self.0 {
            Worked::Ordinary(ordinary) => json::document(ordinary.last()),
            Worked::Classifier(classifier) => json::classifier(classifier),
            Worked::General(_) => json!({"answers": []}),
        }
    }

    pub(crate) fn steps(&self, detail: Detail, latex: bool) -> Vec<Value> {
        match &self.0 {
            Worked::Ordinary(ordinary) => view::steps(
                &ordinary.general,
                ordinary.evaluated.as_ref().map(|(derivation, values)| (&**derivation, &values[..])),
                Request { parts: &ordinary.parts, detail, latex },
            ),
            Worked::Classifier(classifier) => view::svm::steps(classifier, latex),
            Worked::General(both) => crate::general::view::steps(&both.0, both.1.as_ref()),
        }
    }

    /// The title and the statement.
    pub(crate) fn headings(&self) -> [Option<&str>; 2] {
        match &self.0 {
            Worked::Ordinary(ordinary) => {
                [&ordinary.general.program.problem.title, &ordinary.general.program.problem.statement]
            }
            Worked::Classifier(classifier) => [&classifier.machine.data.title, &classifier.machine.data.statement],
            Worked::General(both) => [&both.0.title, &both.0.statement],
        }
        .map(Option::as_deref)
    }

    /// A draft that does not stand `alone` has no title, since a set gives it a heading.
    pub(crate) fn draft(&self, excerpt: Excerpt, alone: bool, layout: &Layout) -> Result<Draft, Error> {
        let is_worked = excerpt == Excerpt::Whole;
        let layout = &Layout { detail: if is_worked { layout.detail } else { Detail::Answer }, ..layout.clone() };
        let (mut steps, [title, statement]) = (Vec::new(), self.headings());
        flatten(self.steps(layout.detail, true), &mut steps);
        let first = steps[0].clone();
        match excerpt {
            Excerpt::Question => steps.truncate(1),
            Excerpt::Statement => steps.clear(),
            Excerpt::Answer => drop(steps.remove(0)),
            Excerpt::Whole => {}
        }
        let (is_drawn, is_run) = (layout.detail > Detail::Answer && !layout.no_figures, layout.python && is_worked);
        let (template, figures, program, values) = match &self.0 {
            Worked::Ordinary(ordinary) => {
                let is_drawn = is_drawn && ordinary.general.program.variables().len() <= 2;
                let instance = ((is_drawn || is_run) && !Part::only_set_up(&ordinary.parts))
                    .then(|| ordinary.instance())
                    .flatten();
                let figures = instance
                    .filter(|_| is_drawn)
                    .map(|(numeric, values)| view::illustrate(&mut steps, numeric, values));
                let program = instance.filter(|_| is_run).and_then(|(numeric, _)| python::ordinary(numeric, layout));
                ("solution.md", figures, program, instance.map(|(_, values)| values).unwrap_or_default())
            }
            Worked::Classifier(classifier) => {
                let figures = is_drawn.then(|| view::illustrate_classes(&mut steps, classifier));
                ("svm.md", figures, is_run.then(|| python::classifier(classifier, layout)).flatten(), &[][..])
            }
            Worked::General(_) => ("general.md", None, None, &[][..]),
        };
        let program = program.transpose().map_err(Error::Option)?;
        let context = json!({
            "title": title.filter(|_| alone),
            "labelled": alone,
            "data": first,
            "steps": steps,
            "python": is_run.then(|| json!({"written": program.is_some(), "values": Vec::from_iter(values.iter().map(|v| v.latex()))})),
        });
        let statement = statement.filter(|_| excerpt != Excerpt::Answer);
        let mut draft = Draft::new(template, context, statement, layout).map_err(Error::Option)?;
        draft.markdown.extend(program.map(|program| format!("\n```python\n{}\n```\n", program.trim_end())));
        Ok(Draft { figures: figures.unwrap_or_default(), ..draft })
    }
}

fn flatten(steps: Vec<Value>, into: &mut Vec<Value>) {
    for mut step in steps {
        let children = step.as_object_mut().and_then(|fields| fields.shift_remove("steps"));
        into.push(step);
        if let Some(Value::Array(children)) = children {
            flatten(children, into);
        }
    }
}
