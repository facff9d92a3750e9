//! A per-thread allowance of work, counted in arithmetic operations so that every machine stops at the same place.
//!
//! Arithmetic only spends. Loops that may run long ask [`check`] and give up as "undecided".

use std::cell::Cell;

thread_local! {
    static LEFT: Cell<u64> = const { Cell::new(u64::MAX) };
}

/// Records `cost` units of work. One unit is about one operation on small numbers.
pub fn spend(cost: usize) {
    LEFT.set(LEFT.get().saturating_sub(cost as u64));
}

/// `None` once the allowance is spent.
pub fn check() -> Option<()> {
    (LEFT.get() > 0).then_some(())
}

/// Runs `work` with at most `allowance` units, which also count against the enclosing allowance.
pub fn limited<T>(allowance: u64, work: impl FnOnce() -> T) -> T {
    let outer = LEFT.get();
    let granted = allowance.min(outer);
    LEFT.set(granted);
    let result = work();
    LEFT.set(outer - (granted - LEFT.get()));
    result
}

/// Runs `work` without spending anything.
pub fn free<T>(work: impl FnOnce() -> T) -> T {
    let left = LEFT.replace(u64::MAX);
    let result = work();
    LEFT.set(left);
    result
}
