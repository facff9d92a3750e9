//! A framed pair of axes to draw on, in the problem's own coordinates.

use super::contour::{runs, simplified, steps};
use super::labels::{Label, Sheet, reach};
use super::window::{Window, numeral, round_step};
use super::{BLACK, Figure, GREY, Ink, Mark, Path, Pen, Text, WHITE, Xy, distance};

/// The room around the frame for ticks and the axes' names, in points: left and below, then right and above.
const MARGINS: [Xy; 2] = [[38.0, 28.0], [14.0, 17.0]];
/// The most places at which a curve's label is tried.
const ANCHORS: usize = 40;

#[derive(Clone, Copy)]
pub enum Dot {
    Filled,
    Hollow,
    /// The outline of a square.
    Square,
    Cross,
    /// A circle around another dot.
    Ring,
}

pub struct Canvas {
    pub window: Window,
    /// The frame, in points.
    frame: Window,
    names: [String; 2],
    marks: Vec<Mark>,
    labels: Vec<Label>,
    sheet: Sheet,
    /// The radius of a dot.
    pub dot_size: f64,
}

impl Canvas {
    /// `names` are the axes'. A canvas may stand `beside` another in one figure.
    pub fn new(window: Window, size: Xy, names: [String; 2], beside: Option<&Canvas>) -> Option<Canvas> {
        window.is_drawable().then_some(())?;
        let low = [MARGINS[0][0] + beside.map_or(0.0, |other| other.frame.high[0] + MARGINS[1][0]), MARGINS[0][1]];
        let frame = Window { low, high: [low[0] + size[0], low[1] + size[1]] };
        let (marks, labels, sheet) = (Vec::new(), Vec::new(), Sheet::new(frame));
        let mut canvas = Canvas { window, frame, names, marks, labels, sheet, dot_size: 2.7 };
        canvas.line(Pen::AXIS, &[[window.low[0], 0.0], [window.high[0], 0.0]]);
        canvas.line(Pen::AXIS, &[[0.0, window.low[1]], [0.0, window.high[1]]]);
        Some(canvas)
    }

    /// Points on the page for each unit of an axis.
    fn scale(&self, k: usize) -> f64 {
        self.frame.span(k) / self.window.span(k)
    }

    fn on_page(&self, place: Xy) -> Xy {
        [0, 1].map(|k| self.frame.low[k] + (place[k] - self.window.low[k]) * self.scale(k))
    }

    /// The parts of a path inside the frame, in steps of about two points.
    fn visible(&self, path: &[Xy]) -> Vec<Path> {
        let mut fine = Vec::new();
        for pair in path.windows(2) {
            let (a, b) = (self.on_page(pair[0]), self.on_page(pair[1]));
            // A far longer step jumps across a pole.
            match distance(a, b) {
                length if length < 2.0 * self.frame.span(0) => fine.extend(steps(a, b, (length / 2.0) as usize + 1)),
                _ => fine.push([f64::NAN; 2]),
            }
        }
        fine.dedup();
        runs(&fine, |place| self.frame.grown([0.05; 2]).holds(place))
    }

    fn stroke(&mut self, pen: Pen, path: Path) {
        path.iter().filter(|_| !pen.faint).for_each(|&place| self.sheet.ink(place, pen.width / 2.0));
        self.marks.push(Mark::Line(pen, path));
    }

    pub fn line(&mut self, pen: Pen, path: &[Xy]) {
        self.visible(path).into_iter().for_each(|part| self.stroke(pen, part));
    }

    pub fn lines(&mut self, pen: Pen, paths: &[Path]) {
        paths.iter().for_each(|path| self.line(pen, path));
    }

    /// Shades the common part of some regions.
    pub fn shade(&mut self, regions: &[Vec<Path>]) {
        let ring = |ring: &Path| simplified(&Vec::from_iter(ring.iter().map(|&place| self.on_page(place))));
        let regions: Vec<Vec<Path>> = regions.iter().map(|region| region.iter().map(ring).collect()).collect();
        if regions.iter().all(|region| !region.is_empty()) && !regions.is_empty() {
            self.marks.insert(0, Mark::Shade(regions));
        }
    }

    pub fn dot(&mut self, dot: Dot, ink: Ink, place: Xy) {
        if !self.window.holds(place) {
            return;
        }
        let (centre, size) = (self.on_page(place), self.dot_size);
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]]
            .map(|[x, y]: Xy| [centre[0] + 0.9 * size * x, centre[1] + 0.9 * size * y]);
        let (pen, circle) = (Pen::solid(ink, 0.9), |radius, fill| Mark::Circle { centre, radius, ink, fill });
        self.marks.extend(match dot {
            Dot::Filled => vec![circle(size, Some(ink))],
            Dot::Hollow => vec![circle(size, Some(WHITE))],
            Dot::Ring => vec![circle(2.3 * size, None)],
            Dot::Square => vec![Mark::Polygon(WHITE, corners.into()), Mark::Line(pen, corners.into())],
            Dot::Cross => [0, 1].map(|k| Mark::Line(pen, vec![corners[k], corners[k + 2]])).into(),
        });
        self.sheet.ink(centre, if matches!(dot, Dot::Ring) { 2.3 * size } else { size });
    }

    fn head(&mut self, pen: Pen, from: Xy, tip: Xy) -> Xy {
        let [dx, dy] = [0, 1].map(|k| (tip[k] - from[k]) / distance(from, tip));
        let back = [tip[0] - 6.5 * dx, tip[1] - 6.5 * dy];
        let wing = |side: f64| [back[0] - side * dy, back[1] + side * dx];
        self.marks.push(Mark::Polygon(pen.ink, vec![tip, wing(2.6), wing(-2.6)]));
        self.sheet.ink(back, 2.6);
        back
    }

    /// A gradient as an arrow of `length` points, at right angles on the page to its level curve.
    pub fn gradient(&mut self, pen: Pen, place: Xy, gradient: Xy, length: f64, name: &str) {
        let (from, direction) = (self.on_page(place), [0, 1].map(|k| gradient[k] / self.scale(k)));
        let tip = [0, 1].map(|k| from[k] + direction[k] * length / distance(direction, [0.0; 2]));
        let shaft = runs(&steps(from, tip, 16), |place| self.frame.holds(place));
        if let Some(&tip) = shaft.first().and_then(|shaft| shaft.last()).filter(|tip| distance(from, **tip) > 8.0) {
            let back = self.head(pen, from, tip);
            self.stroke(pen, steps(from, back, 16));
            self.beside(name, pen.ink, tip, [0, 1].map(|k| (tip[k] - from[k]) / length));
        }
    }

    /// The end of a path, with an arrowhead where it leaves the frame.
    pub fn arrow(&mut self, pen: Pen, path: &[Xy]) -> Option<()> {
        let mut part = self.visible(path).pop().filter(|part| part.len() > 6)?;
        let tip = part.split_off(part.len() - 3)[2];
        self.head(pen, part[part.len() - 2], tip);
        self.stroke(pen, part.split_off(part.len().saturating_sub(35)));
        Some(())
    }

    fn beside(&mut self, latex: &str, ink: Ink, anchor: Xy, lean: Xy) {
        let text = Text { latex: latex.into(), ink, small: false };
        self.labels.push(Label { text, anchors: vec![anchor], lean, own: Vec::new(), inline: false });
    }

    pub fn label(&mut self, latex: &str, ink: Ink, place: Xy) {
        if self.window.holds(place) {
            self.beside(latex, ink, self.on_page(place), [0.0, 0.5]);
        }
    }

    /// Labels a curve, towards the edge of the figure. The label of a faint curve interrupts it.
    pub fn name(&mut self, latex: &str, pen: Pen, paths: &[Path]) {
        let places: Path = paths.iter().flat_map(|path| self.visible(path)).flatten().collect();
        let mut anchors: Path = places.iter().copied().step_by(places.len() / ANCHORS + 1).collect();
        let middle = super::between(self.frame.low, self.frame.high, 0.5);
        anchors.sort_by(|a, b| distance(*b, middle).total_cmp(&distance(*a, middle)));
        let text = Text { latex: latex.into(), ink: if pen.faint { GREY } else { pen.ink }, small: pen.faint };
        self.labels.push(Label {
            text,
            anchors,
            lean: [0.0; 2],
            own: if pen.faint { Vec::new() } else { places },
            inline: pen.faint,
        });
    }

    fn axes(&self) -> Vec<Mark> {
        let Window { low, high } = self.frame;
        let mut marks = vec![Mark::Line(Pen::FRAME, vec![low, [high[0], low[1]], high, [low[0], high[1]], low])];
        for k in 0..2 {
            let step = round_step(self.window.span(k) * [42.0, 32.0][k] / self.frame.span(k));
            for tick in (self.window.low[k] / step).ceil() as i64..=(self.window.high[k] / step).floor() as i64 {
                let text = Text { latex: numeral(tick as f64 * step, step), ink: GREY, small: true };
                let out = |by: f64| {
                    let mut place = self.on_page([tick as f64 * step; 2]);
                    place[1 - k] = low[1 - k] - by;
                    place
                };
                marks.push(Mark::Line(Pen::FRAME, vec![out(0.0), out(2.5)]));
                marks.push(Mark::Text { centre: out(3.5 + reach(&text)[1 - k]), text });
            }
            let text = Text { latex: self.names[k].clone(), ink: BLACK, small: false };
            let half = reach(&text)[0];
            let centre = [[high[0] - half, low[1] - 20.0], [low[0] + (half - 12.0).max(0.0), high[1] + 9.0]][k];
            marks.extend((!text.latex.is_empty()).then_some(Mark::Text { centre, text }));
        }
        marks
    }

    fn finish(mut self) -> Vec<Mark> {
        self.labels.sort_by_key(|label| (label.inline, label.anchors.len() > 1));
        let mut texts = self.axes();
        for label in self.labels {
            texts.extend(self.sheet.place(&label).map(|centre| Mark::Text { centre, text: label.text }));
        }
        let is_clear = |place: Xy| self.sheet.boxes.iter().all(|area| !area.holds(place));
        let tidy = |mark: Mark| match mark {
            Mark::Line(pen, path) => {
                let parts = if pen.faint { runs(&path, is_clear) } else { vec![path] };
                parts.iter().map(|part| Mark::Line(pen, simplified(part))).collect()
            }
            other => vec![other],
        };
        self.marks.into_iter().flat_map(tidy).chain(texts).collect()
    }
}

impl Figure {
    /// The canvases, each of which stands beside the one before.
    pub(super) fn of(canvases: Vec<Canvas>) -> Figure {
        let corner = canvases.last().map_or([0.0; 2], |canvas| canvas.frame.high);
        let size = [0, 1].map(|k| corner[k] + MARGINS[1][k]);
        Figure { size, marks: canvases.into_iter().flat_map(Canvas::finish).collect() }
    }
}
