//! What is wrong with an input, and where.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// Byte offsets into the source.
pub type Span = std::ops::Range<usize>;

/// Bad input: the place, the cause and a likely fix.
#[derive(Clone, Debug)]
pub struct InputError {
    span: Span,
    cause: String,
    fix: String,
}

impl InputError {
    pub(crate) fn new(span: &Span, cause: impl Into<String>, fix: impl Into<String>) -> InputError {
        InputError { span: span.clone(), cause: cause.into(), fix: fix.into() }
    }

    /// Where in the source it is, in bytes.
    pub fn span(&self) -> Span {
        self.span.clone()
    }

    /// The same fault at another place, with a `lead` that says where it really is.
    pub(crate) fn moved(&self, span: &Span, lead: &str) -> InputError {
        InputError::new(span, format!("{lead}{}", self.cause), &self.fix)
    }

    /// The message for a terminal, with `file:line:column` and the place underlined.
    pub fn report(&self, file: &str, source: &str) -> String {
        self.message(Level::ERROR, file, source)
    }

    /// The same, for something that did not stop the work.
    pub fn warning(&self, file: &str, source: &str) -> String {
        self.message(Level::WARNING, file, source)
    }

    fn message(&self, level: Level, file: &str, source: &str) -> String {
        let source = if source.is_empty() { " " } else { source };
        let place = source.floor_char_boundary(self.span.start)..source.floor_char_boundary(self.span.end);
        let report = level
            .primary_title(&self.cause)
            .element(Snippet::source(source).path(file).annotation(AnnotationKind::Primary.span(place)))
            .element(Level::HELP.message(&self.fix));
        Renderer::plain().render(&[report])
    }
}

impl std::fmt::Display for InputError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}; {}", self.cause, self.fix)
    }
}

impl std::error::Error for InputError {}
