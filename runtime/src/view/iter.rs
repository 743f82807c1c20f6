//! Iteration over a view of rank 1.

use super::{View, element};
use crate::target::Line;
use std::iter::FusedIterator;

/// The elements of a view of rank 1, from [`View::iter`] or [`ViewMut::iter`](super::ViewMut::iter).
// It counts where a slice's iterator compares addresses. Items that walk different rows then
// plainly make the same number of steps, and vectorise without masks.
#[derive(Debug)]
pub struct Iter<'a, T> {
    view: View<'a, T>,
    front: usize,
    back: usize,
    /// Where it was made. The callers of `next` are mostly in std.
    line: Line,
}

impl<T> Clone for Iter<'_, T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<'a, T> IntoIterator for View<'a, T> {
    type Item = &'a T;
    type IntoIter = Iter<'a, T>;

    #[inline(always)]
    #[track_caller]
    fn into_iter(self) -> Iter<'a, T> {
        Iter {
            view: self,
            front: 0,
            back: self.raw.shape[0],
            line: Line::of_caller(),
        }
    }
}

impl<'a, T> Iterator for Iter<'a, T> {
    type Item = &'a T;

    #[inline(always)]
    fn next(&mut self) -> Option<&'a T> {
        if self.front >= self.back {
            return None;
        }
        let index = [self.front];
        self.front += 1;
        // SAFETY: the index is below `back`, which is at most the length.
        Some(unsafe {
            element::shared(
                self.view.raw.origin,
                self.view.raw.unchecked(&index),
                self.line,
            )
        })
    }

    #[inline(always)]
    fn nth(&mut self, skipped: usize) -> Option<&'a T> {
        // A `min` would hide from the compiler that all items take the same step.
        if skipped >= self.len() {
            self.front = self.back;
            return None;
        }
        self.front += skipped;
        self.next()
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.back - self.front;
        (left, Some(left))
    }
}

impl<'a, T> DoubleEndedIterator for Iter<'a, T> {
    #[inline(always)]
    fn next_back(&mut self) -> Option<&'a T> {
        if self.front >= self.back {
            return None;
        }
        self.back -= 1;
        // SAFETY: `back` was at most the length, and is now below it.
        Some(unsafe {
            element::shared(
                self.view.raw.origin,
                self.view.raw.unchecked(&[self.back]),
                self.line,
            )
        })
    }
}

impl<T> ExactSizeIterator for Iter<'_, T> {}

impl<T> FusedIterator for Iter<'_, T> {}
