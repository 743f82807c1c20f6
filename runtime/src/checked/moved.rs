//! Keeps an item's atomics from changing an element behind one of its own references.
//!
//! A `&ViewMut` gives both, and Rust lets nothing change what a `&T` points to. So an element that
//! may have a reference *moves* to a new cell before an atomic writes it. It moves back when the
//! item waits or ends, which no reference outlasts.

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;

#[derive(Default)]
pub struct Moved {
    elements: HashMap<*const u8, Element>,
    /// All that the group's items have used.
    cells: Vec<Rc<Cell<u64>>>,
}

struct Element {
    cell: *mut u8,
    bytes: usize,
    may_have_reference: bool,
}

impl Moved {
    /// Where to read the element, or to make a reference to it.
    pub fn find(&mut self, home: *const u8) -> *const u8 {
        self.elements.get_mut(&home).map_or(home, |element| {
            element.may_have_reference = true;
            element.cell
        })
    }

    /// Where an atomic may write the element. `was_read` says if it may have a reference at home.
    ///
    /// # Safety
    ///
    /// `home` must be an element of so many `bytes`, which is writable until it has moved back.
    pub unsafe fn free(&mut self, home: *const u8, bytes: usize, was_read: bool) -> *const u8 {
        let moved = self.elements.get(&home);
        let (place, is_bound) = moved.map_or((home, was_read), |element| {
            (element.cell.cast_const(), element.may_have_reference)
        });
        if !is_bound {
            return place;
        }
        assert!(bytes <= size_of::<u64>());
        let new = Rc::new(Cell::new(0));
        let cell: *mut u8 = new.as_ptr().cast();
        self.cells.push(new);
        // SAFETY: the element is at `place`, and the new cell has room for it.
        unsafe { cell.copy_from(place, bytes) };
        let element = Element {
            cell,
            bytes,
            may_have_reference: false,
        };
        self.elements.insert(home, element);
        cell
    }

    pub fn move_back(&mut self) {
        for (home, element) in self.elements.drain() {
            // SAFETY: `free` vouches for the home, and the cell lasts as long as the group.
            unsafe { home.cast_mut().copy_from(element.cell, element.bytes) };
        }
    }
}
