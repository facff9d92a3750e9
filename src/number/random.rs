//! Seeded choices that are the same on every machine and in every release.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::RngCore;

pub struct Random(Pcg32);

/// The FNV-1a hash, which unlike the standard library's is fixed.
pub fn fingerprint(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

impl Random {
    /// Each `purpose` has a stream of its own, so that one choice never shifts another.
    pub fn new(seed: u64, purpose: &str) -> Random {
        Random(Pcg32::new(fingerprint(&format!("{seed} {purpose}")), fingerprint(purpose)))
    }

    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.0.next_u64()) * u128::from(bound)) >> 64) as u64
    }

    pub fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items = Vec::from_iter(items);
        (1..items.len()).rev().for_each(|k| items.swap(k, self.below(k as u64 + 1) as usize));
        items
    }
}
