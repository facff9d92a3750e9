//! The part of the plane that a figure shows.

use super::Xy;

/// The largest size of a frame with one scale on both axes, and the smallest, in points.
const LARGEST: Xy = [320.0, 235.0];
const SMALLEST: Xy = [260.0, 180.0];
/// A window that is more lopsided than this gets a different scale on each axis.
const MOST_LOPSIDED: f64 = 6.0;

#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub low: Xy,
    pub high: Xy,
}

impl Window {
    /// The smallest window that holds the places, or the origin if there are none.
    pub fn around(places: impl IntoIterator<Item = Xy>) -> Window {
        let mut finite = places.into_iter().filter(|place| place.iter().all(|x| x.is_finite()));
        let first = finite.next().unwrap_or_default();
        finite.fold(Window { low: first, high: first }, Window::with)
    }

    pub fn with(self, place: Xy) -> Window {
        Window { low: [0, 1].map(|k| self.low[k].min(place[k])), high: [0, 1].map(|k| self.high[k].max(place[k])) }
    }

    /// Takes in a place that is at most `spans` times the window's size away.
    pub fn with_near(self, place: Xy, spans: f64) -> Window {
        let reach = spans * self.span(0).max(self.span(1));
        if self.grown([reach; 2]).holds(place) { self.with(place) } else { self }
    }

    /// Takes in a place that is known only to within `error`, so that noise does not pass for size.
    pub fn with_rough(self, place: Xy, error: Xy) -> Window {
        let known = |k: usize| [self.low[k], self.high[k], 0.0].into_iter().find(|to| (place[k] - to).abs() < error[k]);
        self.with([0, 1].map(|k| known(k).unwrap_or(place[k])))
    }

    /// The window moved so that little of it lies below zero where `view` does not, keeping room around the `seeds`.
    pub fn settled(self, view: &Window, seeds: &Window) -> Window {
        let shift = [0, 1].map(|k| {
            let wanted = (-0.1 * self.span(k)).min(seeds.low[k] - 0.27 * self.span(k));
            if view.low[k] < 0.0 { 0.0 } else { (wanted - self.low[k]).max(0.0) }
        });
        Window { low: [0, 1].map(|k| self.low[k] + shift[k]), high: [0, 1].map(|k| self.high[k] + shift[k]) }
    }

    pub fn span(&self, k: usize) -> f64 {
        self.high[k] - self.low[k]
    }

    /// How far each coordinate gets from zero. One that stays at zero borrows the other's size.
    pub fn magnitude(&self) -> Xy {
        let sizes = [0, 1].map(|k| self.low[k].abs().max(self.high[k].abs()));
        let largest = Some(sizes[0].max(sizes[1])).filter(|size| *size > 1e-12).unwrap_or(1.0);
        sizes.map(|size| if size > 1e-9 * largest { size } else { largest })
    }

    pub fn holds(&self, place: Xy) -> bool {
        (0..2).all(|k| (self.low[k]..=self.high[k]).contains(&place[k]))
    }

    /// Whether a path is more than a speck.
    pub fn is_long(&self, path: &[Xy]) -> bool {
        let extent = Window::around(path.iter().copied());
        (0..2).any(|k| extent.span(k) > 0.01 * self.span(k))
    }

    pub fn grown(&self, by: Xy) -> Window {
        Window { low: [0, 1].map(|k| self.low[k] - by[k]), high: [0, 1].map(|k| self.high[k] + by[k]) }
    }

    /// Each axis with a margin of its own, as a share of its span.
    pub fn padded(&self, shares: Xy) -> Window {
        let is_flat = |k: usize| self.span(k) <= 1e-9 * self.magnitude()[k];
        self.grown([0, 1].map(|k| if is_flat(k) { self.magnitude()[k] } else { shares[k] * self.span(k) }))
    }

    pub fn is_lopsided(&self) -> bool {
        let (short, long) = (self.span(0).min(self.span(1)), self.span(0).max(self.span(1)));
        long > MOST_LOPSIDED * short && short > 1e-6 * long
    }

    /// The window with a margin, and the size of its frame. Both axes have one scale unless it is lopsided.
    pub fn framed(&self, share: f64) -> (Window, Xy) {
        let longest = self.span(0).max(self.span(1));
        if self.is_lopsided() {
            return (self.padded([share; 2]), LARGEST);
        }
        let margin = if longest > 1e-9 * self.magnitude()[0] { share * longest } else { 1.5 * self.magnitude()[0] };
        let window = self.grown([margin; 2]);
        let scale = (LARGEST[0] / window.span(0)).min(LARGEST[1] / window.span(1));
        let size = [0, 1].map(|k| (scale * window.span(k)).max(SMALLEST[k]));
        (window.grown([0, 1].map(|k| (size[k] / scale - window.span(k)) / 2.0)), size)
    }

    /// Whether floats can tell its places apart.
    pub fn is_drawable(&self) -> bool {
        (0..2).all(|k| self.span(k) > 1e-9 * self.magnitude()[k] && (1e-12..1e15).contains(&self.span(k)))
    }
}

/// The least of 1, 2 and 5 times a power of ten that is at least `size`.
pub fn round_step(size: f64) -> f64 {
    let power = 10f64.powf(size.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|k| k * power).find(|step| *step >= size).unwrap_or(10.0 * power)
}

/// A multiple of `step` in LaTeX, with no more decimals than that needs.
pub fn numeral(value: f64, step: f64) -> String {
    let places = (-step.log10() - 1e-9).ceil().max(0.0) as usize;
    let digits = format!("{:.places$}", if value.abs() < step / 2.0 { 0.0 } else { value });
    if places > 0 { digits.trim_end_matches('0').trim_end_matches('.').into() } else { digits }
}
