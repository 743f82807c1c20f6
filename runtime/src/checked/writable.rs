//! The arguments that items can write.

use precast_abi::{Arg, Param, ParamKind};
use std::alloc::Layout;

/// A `ViewMut`'s elements, in global or local memory.
#[derive(Clone, Copy)]
pub struct Writable {
    /// The position of the kernel's parameter.
    pub param: usize,
    pub is_local: bool,
    pub length: usize,
    pub element: Layout,
    start: *mut u8,
}

impl Writable {
    pub fn all(params: &[Param], args: &[Arg]) -> impl Iterator<Item = Self> {
        let arguments = params.iter().zip(args).enumerate();
        let writable = arguments
            .filter(|(_, (param, _))| param.kind == ParamKind::Write || param.kind.is_local());
        writable.map(|(position, (param, arg))| Self {
            param: position,
            is_local: param.kind.is_local(),
            length: arg.shape[..param.rank].iter().product(),
            element: Layout::from_size_align(param.size, param.align).expect("it is a type's"),
            start: arg.data,
        })
    }

    /// The row-major position of the element that has this address, if it is one of these.
    pub fn element_at(&self, address: usize) -> Option<usize> {
        let offset = address.checked_sub(self.start.addr())?;
        let position = offset.checked_div(self.element.size())?;
        (position < self.length).then_some(position)
    }

    pub fn address_of(&self, position: usize) -> *mut u8 {
        self.start.wrapping_add(position * self.element.size())
    }
}
