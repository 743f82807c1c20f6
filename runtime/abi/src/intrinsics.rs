//! The functions that device code declares as `extern "C"`, and that only the compiler implements.
//!
//! A `site` is written as 0. The compiler numbers the calls once everything is inlined, so two
//! calls are the same barrier if they are reached through the same chain of call sites.
//!
//! A `width` is a power of two up to 64, and a constant once everything is inlined. An operation
//! with one works on sub-groups of that many items, in the order of their local linear ids. Between two
//! barriers all operations have one width, and on the CPU each sub-group finishes before the next starts.

/// `fn(query: Query, param: usize, axis: usize) -> usize`, with constant arguments.
pub const QUERY: &str = "precast_query";

/// `fn() -> bool`: whether the code is for a device that runs a group's items at the same time.
/// It is a constant before anything is inlined.
pub const IS_CONCURRENT: &str = "precast_is_concurrent";

/// `fn(site: usize)`: waits for the group's live items, and orders their memory.
pub const BARRIER: &str = "precast_barrier";

/// `fn(site: usize)`: ends a stretch of operations of [`COLLECTIVE_WIDTH`] that began with a
/// barrier. It is a barrier too, unless the code after it can run well in sub-groups of that width.
pub const END_OF_SUB_GROUPS: &str = "precast_end_of_sub_groups";

/// `fn(site: usize, width: usize)`: a barrier for one sub-group.
pub const SUB_GROUP_BARRIER: &str = "precast_sub_group_barrier";

/// `fn(site: usize, width: usize, vote: u32) -> u64`: a bit for each live lane whose vote is not 0.
pub const BALLOT: &str = "precast_ballot";

/// `fn(site: usize, width: usize, value: T, lane: u32) -> T` for `u8`, `u16`, `u32` and `u64`: that
/// lane's value, or the caller's own if the lane is not live or not below `width`.
pub const SHUFFLES: [&str; 4] = [
    "precast_shuffle_u8",
    "precast_shuffle_u16",
    "precast_shuffle_u32",
    "precast_shuffle_u64",
];

/// `fn() -> usize`, on the CPU: the local linear id of the first item that was live at the last
/// barrier.
pub const LEADER: &str = "precast_leader";

/// `fn(site: usize) -> u32`, in concurrent code: 0 if all items of the group are live, and
/// otherwise one more than the local linear id of the first that is. It may be a barrier.
pub const CENSUS: &str = "precast_census";

/// `fn(bytes: usize, align: usize) -> *mut u8`, in concurrent code and with constant arguments: so
/// many bytes for each slot of a [per-item array](crate::offload::SLOT_MULTIPLE). All calls give
/// the same memory.
pub const SCRATCH: &str = "precast_scratch";

/// `fn(bytes: usize, align: usize) -> *mut u8`, with constant arguments: memory that the group
/// shares, different for each chain of call sites. Its contents start unspecified.
pub const SHARED: &str = "precast_shared";

/// `fn(element: *mut u8, size: usize, align: usize, vacant_slot: VacantSlot) -> *mut u8`: the first
/// argument, while the others are constants. Every reference into a view is made through it, so
/// that the compiler can refuse one, or give it a private copy of the element.
pub const ELEMENT: &str = "precast_element";

/// The `size` of an [`ELEMENT`] that stands for all of a view's elements. No copy can be made of them.
pub const ALL_ELEMENTS: usize = usize::MAX;

/// Returns one of the `slots` of a `pool`, which lie `stride` bytes apart, that no pointer in the
/// `count` `holders` leads into. Each holder is an address and a size. The `cursor` is the
/// function's own, and starts as 0.
pub type VacantSlot = unsafe extern "C" fn(
    pool: *mut u8,
    stride: usize,
    slots: usize,
    cursor: *mut usize,
    holders: *const (),
    count: usize,
) -> *mut u8;

/// `fn(message: *const u8, len: usize)`: calls [`Launch::print`](crate::Launch::print).
pub const PRINT: &str = "precast_print";

/// The width of the sub-groups that a group's reductions and scans work on at a time. It fixes their order.
pub const COLLECTIVE_WIDTH: usize = 32;

// `precast_atomic_{add,sub,min,max}_{f32,f64}` are `fn(place: *mut T, operand: T) -> T`, relaxed,
// and return the old value. The other atomic operations and the fence are those of `core`.
