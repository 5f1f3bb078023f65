//! A four-way breadth-first search that hands a value on from cell to cell.

use std::hint::select_unpredictable;
use std::iter::zip;

use crate::grid::Size;
use crate::interrupt::checkpoint_at;

/// Gives each `free` cell that the `sources` reach a value, made from that of the cell before it.
/// Among equally near sources the earliest wins.
pub fn spread<T: Copy + Eq>(
    values: &mut [T],
    size: Size,
    sources: impl IntoIterator<Item = usize>,
    free: T,
    handed_on: impl Fn(T) -> T,
) {
    let sources = sources.into_iter();
    // Only listed sources may repeat, and the map's outermost ring leaves places to spare.
    let (mut queue, mut head, mut tail) = (vec![0; sources.size_hint().0 + values.len()], 0, 0);
    sources.for_each(|cell| (queue[tail], tail) = (cell as u32, tail + 1));
    while head < tail {
        checkpoint_at(head);
        let cell = queue[head] as usize;
        let value = handed_on(values[cell]);
        // Every side is queued, and kept only if it is free: there is no branch to mispredict.
        let sides @ [a, b, c, d] = size.sides(cell);
        for (side, before) in zip(sides, [values[a], values[b], values[c], values[d]]) {
            values[side] = select_unpredictable(before == free, value, before);
            queue[tail] = side as u32;
            tail += usize::from(before == free);
        }
        head += 1;
    }
}
