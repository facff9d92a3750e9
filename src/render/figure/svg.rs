//! A figure as SVG.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Figure, Ink, Mark, Path, SHADE, Text, Xy, rounded};
use crate::render::{escape_markup, unicode};

/// Pixels to a point, which gives labels about the size of the text around them.
const ZOOM: f64 = 1.55;

fn colour([red, green, blue]: Ink) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// A formula with its letters in italics.
fn italics(plain: &str, text: &Text) -> String {
    let letters: Vec<char> = plain.chars().collect();
    let is_letter = |c: &char| c.is_ascii_alphabetic() || ('α'..='ω').contains(c);
    let run = |run: &[char]| {
        let written = escape_markup(&String::from_iter(run));
        let is_function = written.len() > 1 && text.latex.contains(&format!(r"\{written}"));
        if is_letter(&run[0]) && !is_function {
            format!(r#"<tspan font-style="italic">{written}</tspan>"#)
        } else {
            written
        }
    };
    letters.chunk_by(|a, b| is_letter(a) == is_letter(b)).map(run).collect()
}

/// The same, with the exponents raised that Unicode cannot raise.
fn lettering(text: &Text) -> String {
    let plain = unicode::text(&text.latex);
    let mut pieces = plain.split('^');
    let first = italics(pieces.next().unwrap_or_default(), text);
    pieces.fold(first, |done, piece| {
        let bracketed = piece.strip_prefix('(').and_then(|rest| rest.split_once(')'));
        let (exponent, rest) = bracketed.unwrap_or(piece.split_at(piece.find([' ', ')']).unwrap_or(piece.len())));
        let (exponent, rest) = (italics(exponent, text), italics(rest, text));
        format!(r#"{done}<tspan dy="-4" font-size="7">{exponent}</tspan><tspan dy="4">{rest}</tspan>"#)
    })
}

impl Figure {
    fn flipped(&self, [x, y]: Xy) -> Xy {
        [rounded(x), rounded(self.size[1] - y)]
    }

    fn outline(&self, paths: &[Path]) -> String {
        let mut data = String::new();
        for (k, place) in paths.iter().flat_map(|path| path.iter().enumerate()) {
            let [x, y] = self.flipped(*place);
            _ = write!(data, "{}{x} {y}", if k == 0 { 'M' } else { ' ' });
        }
        data
    }

    fn element(&self, mark: &Mark) -> String {
        match mark {
            Mark::Shade(regions) => {
                let fill = format!(r#"fill="{}" fill-opacity="{}""#, colour(SHADE.0), SHADE.1);
                let clip = |inner: String, region: &Vec<Path>| {
                    // Several figures may share a page, so a clip is named after its shape.
                    let (data, mut hasher) = (self.outline(region), DefaultHasher::new());
                    data.hash(&mut hasher);
                    let id = format!("c{:x}", hasher.finish());
                    format!(r#"<clipPath id="{id}"><path d="{data}"/></clipPath><g clip-path="url(#{id})">{inner}</g>"#)
                };
                regions[1..].iter().fold(format!(r#"<path d="{}" {fill}/>"#, self.outline(&regions[0])), clip)
            }
            Mark::Line(pen, path) => format!(
                r#"<path d="{}" stroke="{}" stroke-width="{}"{}/>"#,
                self.outline(std::slice::from_ref(path)),
                colour(pen.ink),
                pen.width,
                if pen.dashed { r#" stroke-dasharray="3 3""# } else { "" }
            ),
            Mark::Polygon(ink, path) => {
                format!(r#"<path d="{}" fill="{}"/>"#, self.outline(std::slice::from_ref(path)), colour(*ink))
            }
            Mark::Circle { centre, radius, ink, fill } => {
                let ([x, y], radius, fill) =
                    (self.flipped(*centre), rounded(*radius), fill.map_or("none".into(), colour));
                format!(
                    r#"<circle cx="{x}" cy="{y}" r="{radius}" stroke="{}" stroke-width="0.8" fill="{fill}"/>"#,
                    colour(*ink)
                )
            }
            Mark::Text { centre, text } => {
                let ([x, y], size) = (self.flipped([centre[0], centre[1] - 0.3 * text.size()]), text.size());
                format!(
                    r#"<text x="{x}" y="{y}" font-size="{size}" fill="{}">{}</text>"#,
                    colour(text.ink),
                    lettering(text)
                )
            }
        }
    }

    /// A whole SVG document, which can also stand inside HTML. `alt` describes it in plain text.
    pub fn svg(&self, alt: &str) -> String {
        let ([width, height], [wide, high]) = (self.size.map(rounded), self.size.map(|side| (side * ZOOM).round()));
        let body: String = self.marks.iter().map(|mark| self.element(mark) + "\n").collect();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{wide}\" height=\"{high}\" \
             viewBox=\"0 0 {width} {height}\" fill=\"none\" stroke-linejoin=\"round\" text-anchor=\"middle\" \
             font-family=\"'Latin Modern Roman', Cambria, 'Times New Roman', serif\">\n<title>{}</title>\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{body}</svg>\n",
            escape_markup(alt)
        )
    }
}
