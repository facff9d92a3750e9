//! A figure as TikZ.

use super::{Figure, Ink, Mark, Path, SHADE, Xy, rounded};

fn colour([red, green, blue]: Ink) -> String {
    format!("{{rgb,255:red,{red};green,{green};blue,{blue}}}")
}

fn at([x, y]: Xy) -> String {
    format!("({},{})", rounded(x), rounded(y))
}

fn through(path: &Path) -> String {
    let lines = path.chunks(8).map(|some| Vec::from_iter(some.iter().copied().map(at)).join("--"));
    Vec::from_iter(lines).join("\n--")
}

fn loops(region: &[Path]) -> String {
    Vec::from_iter(region.iter().map(|ring| through(ring) + "--cycle")).join("\n")
}

fn command(mark: &Mark) -> String {
    match mark {
        Mark::Shade(regions) => {
            let clips: String = regions[1..].iter().map(|region| format!("\\clip {};\n", loops(region))).collect();
            let fill = format!(r"\fill[fill={},opacity={}] {};", colour(SHADE.0), SHADE.1, loops(&regions[0]));
            format!("\\begin{{scope}}\n{clips}{fill}\n\\end{{scope}}")
        }
        Mark::Line(pen, path) => {
            let dashes = if pen.dashed { ",dashed" } else { "" };
            format!(r"\draw[draw={},line width={}pt{dashes}] {};", colour(pen.ink), pen.width, through(path))
        }
        Mark::Polygon(ink, path) => format!(r"\fill[fill={}] {};", colour(*ink), through(path)),
        Mark::Circle { centre, radius, ink, fill } => {
            let fill = fill.map(|fill| format!(",fill={}", colour(fill))).unwrap_or_default();
            format!(
                r"\draw[draw={},line width=0.8pt{fill}] {} circle ({}pt);",
                colour(*ink),
                at(*centre),
                rounded(*radius)
            )
        }
        Mark::Text { centre, text } => {
            let (ink, size) = (colour(text.ink), if text.small { "scriptsize" } else { "small" });
            format!(r"\node[text={ink},font=\{size}] at {} {{${}$}};", at(*centre), text.latex)
        }
    }
}

impl Figure {
    pub fn tikz(&self) -> String {
        let body: String = self.marks.iter().map(|mark| command(mark) + "\n").collect();
        let bounds = format!(r"\useasboundingbox (0,0) rectangle {};", at(self.size));
        format!("\\begin{{tikzpicture}}[x=1pt,y=1pt,line join=round]\n{bounds}\n{body}\\end{{tikzpicture}}")
    }
}
