//! Level curves by marching squares, and the parts of a path that pass a test.

use super::window::Window;
use super::{Path, Xy, between, distance};

const HALVINGS: usize = 5;

/// A function sampled over a window.
pub struct Grid<'a> {
    field: &'a dyn Fn(Xy) -> f64,
    /// The coordinates of the columns and of the rows. Each end stands twice, so that regions close along the frame.
    lines: [Vec<f64>; 2],
    values: Vec<f64>,
}

impl<'a> Grid<'a> {
    /// A row and a column pass just beside `focus` and the origin, which keeps corners, cusps and edges there sharp.
    pub fn new(field: &'a dyn Fn(Xy) -> f64, window: &Window, cells: usize, focus: Xy) -> Grid<'a> {
        let lines = [0, 1].map(|k| {
            let step = window.span(k) / cells as f64;
            let line = |i: usize| {
                let even = window.low[k] + step * (i.clamp(1, cells + 1) - 1) as f64;
                let is_nearest = |to: &f64| (2..=cells).contains(&i) && (even - to).abs() <= step / 2.0;
                [focus[k], 0.0].into_iter().find(is_nearest).unwrap_or(even) + step * [1.1e-4, 0.7e-4][k]
            };
            Vec::from_iter((0..cells + 3).map(line))
        });
        let values = lines[1].iter().flat_map(|&y| lines[0].iter().map(move |&x| field([x, y]))).collect();
        Grid { field, lines, values }
    }

    pub fn values(&self) -> impl Iterator<Item = f64> {
        self.values.iter().copied().filter(|value| value.is_finite())
    }

    fn place(&self, node: usize) -> Xy {
        [self.lines[0][node % self.lines[0].len()], self.lines[1][node / self.lines[0].len()]]
    }

    /// Where the field passes `level` between two nodes, and whether it does so smoothly: not at a pole or a gap.
    fn crossing(&self, nodes: [usize; 2], level: f64) -> (Xy, bool) {
        let mut ends = nodes.map(|node| (self.place(node), self.values[node]));
        let jump = ends[1].1 - ends[0].1;
        if ends[0].0 == ends[1].0 {
            return (ends[0].0, false);
        }
        for _ in 0..HALVINGS {
            let middle = between(ends[0].0, ends[1].0, 0.5);
            let value = (self.field)(middle);
            ends[if value < level { 0 } else { 1 }] = (middle, value);
        }
        let [(below, low), (above, high)] = ends;
        let is_smooth = (high - low).is_finite() && (jump.is_nan() || high - low < 0.9 * jump);
        (if is_smooth { between(below, above, (level - low) / (high - low)) } else { below }, is_smooth)
    }

    /// The loops around the nodes below `level`, each with those nodes on its left.
    fn trace(&self, level: f64) -> Vec<Vec<(Xy, bool)>> {
        let size = self.lines[0].len();
        let mut inside: Vec<bool> = self.values.iter().map(|value| *value < level).collect();
        for k in 0..size {
            [k, k * size, k * size + size - 1, size * (size - 1) + k].into_iter().for_each(|rim| inside[rim] = false);
        }
        // An edge is named by its inner node and its outer one.
        let mut next = std::collections::BTreeMap::new();
        // The cells that wrap round from one row to the next lie on the rim, and so are never mixed.
        let (rows, next_rows) = (inside.windows(2), inside[size..].windows(2));
        let is_mixed = |(_, (low, high)): &(usize, (&[bool], &[bool]))| {
            (low[0] ^ low[1]) | (low[0] ^ high[0]) | (low[0] ^ high[1])
        };
        for (corner, _) in rows.zip(next_rows).enumerate().filter(is_mixed) {
            let nodes = [corner, corner + 1, corner + size + 1, corner + size];
            for k in (0..4).filter(|&k| inside[nodes[k]] && !inside[nodes[(k + 1) % 4]]) {
                let back = (1..4).map(|j| (k + 4 - j) % 4).find(|&j| !inside[nodes[j]]).expect("one node is outside");
                next.insert([nodes[k], nodes[(k + 1) % 4]], [nodes[(back + 1) % 4], nodes[back]]);
            }
        }
        let mut loops = Vec::new();
        while let Some((first, second)) = next.pop_first() {
            let edges = std::iter::successors(Some(second), |edge| next.remove(edge));
            loops.push(std::iter::once(first).chain(edges).map(|edge| self.crossing(edge, level)).collect());
        }
        loops
    }

    /// The outline of the region where the field is below `level`.
    pub fn region(&self, level: f64) -> Vec<Path> {
        self.trace(level).iter().map(|ring| ring.iter().map(|(place, _)| *place).collect()).collect()
    }

    /// The curves on which the field equals `level`.
    pub fn curves(&self, level: f64) -> Vec<Path> {
        let mut curves = Vec::new();
        for mut ring in self.trace(level) {
            if let Some(gap) = ring.iter().position(|(_, is_smooth)| !is_smooth) {
                ring.pop();
                let start = gap % ring.len();
                ring.rotate_left(start);
            }
            let pieces = ring.split(|(_, is_smooth)| !is_smooth).filter(|piece| piece.len() > 1);
            curves.extend(pieces.map(|piece| piece.iter().map(|(place, _)| *place).collect()));
        }
        curves
    }
}

/// The stretches of a path on which `holds` is true, with their ends found by bisection.
pub fn runs(path: &[Xy], holds: impl Fn(Xy) -> bool) -> Vec<Path> {
    let edge = |mut good: Xy, mut bad: Xy| {
        for _ in 0..3 * HALVINGS {
            let middle = between(good, bad, 0.5);
            *if holds(middle) { &mut good } else { &mut bad } = middle;
        }
        good
    };
    let (mut runs, mut previous): (Vec<Path>, Option<(Xy, bool)>) = (Vec::new(), None);
    for &place in path {
        let here = holds(place);
        match (previous, here, runs.last_mut()) {
            (Some((_, true)), true, Some(run)) => run.push(place),
            (Some((last, true)), false, Some(run)) => run.push(edge(last, place)),
            (Some((last, _)), true, _) => runs.push(vec![edge(place, last), place]),
            (None, true, _) => runs.push(vec![place]),
            _ => {}
        }
        previous = Some((place, here));
    }
    runs
}

/// `count` equal steps from `a` to `b`.
pub fn steps(a: Xy, b: Xy, count: usize) -> Path {
    (0..=count).map(|k| between(a, b, k as f64 / count as f64)).collect()
}

/// The path without the points that move it by less than a tenth of a point (Douglas and Peucker).
pub fn simplified(path: &[Xy]) -> Path {
    let [a, inner @ .., b] = path else { return path.to_vec() };
    let length = distance(*a, *b);
    let offset = |p: &Xy| {
        let along = ((p[0] - a[0]) * (b[0] - a[0]) + (p[1] - a[1]) * (b[1] - a[1])) / (length * length).max(1e-9);
        distance(*p, between(*a, *b, along.clamp(0.0, 1.0)))
    };
    match inner.iter().map(offset).zip(1..).max_by(|p, q| p.0.total_cmp(&q.0)) {
        Some((offset, k)) if offset > 0.1 => [&simplified(&path[..=k])[..], &simplified(&path[k..])[1..]].concat(),
        _ => vec![*a, *b],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WINDOW: Window = Window { low: [-2.0, -2.0], high: [2.0, 2.0] };

    #[test]
    fn a_circle_is_one_closed_curve() {
        let curves = Grid::new(&|[x, y]| x * x + y * y, &WINDOW, 20, [0.0, 0.0]).curves(1.0);
        let [circle] = &curves[..] else { panic!("{} curves", curves.len()) };
        assert_eq!(circle.first(), circle.last());
        assert!(circle.iter().all(|place| (distance(*place, [0.0, 0.0]) - 1.0).abs() < 1e-4));
    }

    #[test]
    fn a_pole_is_not_a_level_curve() {
        let curves = Grid::new(&|[x, _]| 1.0 / x, &WINDOW, 20, [0.3, 0.3]).curves(1.0);
        assert_eq!(curves.len(), 1);
        assert!(curves[0].iter().all(|place| (place[0] - 1.0).abs() < 1e-4));
    }
}
