//! Copies through pinned memory, which the GPU reads and writes by itself. The host fills or
//! empties one half while the GPU has the other, and a write waits for no earlier launch.

use super::api::{self, Address, Api, Object};
use crate::Error;
use std::ptr::NonNull;

const HALF: usize = 2 << 20;

#[derive(Clone, Copy)]
struct Half {
    start: *mut u8,
    /// It follows the last copy that uses the half.
    event: Object,
}

/// Every method needs the stream's context.
pub struct Staging {
    stream: Object,
    /// They are made when they are first needed. The last is the current one.
    halves: Vec<Half>,
    used: usize,
}

// SAFETY: any thread may use pinned memory and events.
unsafe impl Send for Staging {}

impl Staging {
    pub fn new(stream: Object) -> Self {
        Self {
            stream,
            halves: Vec::new(),
            used: HALF,
        }
    }

    /// Queues a `copy` with room for so many bytes. Gives the room, and the event that follows the copy.
    ///
    /// # Safety
    ///
    /// There are at most [`HALF`] bytes.
    unsafe fn stage(
        &mut self,
        api: &Api,
        bytes: usize,
        copy: impl FnOnce(*mut u8) -> Result<(), Error>,
    ) -> Result<Half, Error> {
        // SAFETY: the events and the stream are alive, and the room lies within a half.
        unsafe {
            if self.used + bytes > HALF {
                if let [other, _] = self.halves[..] {
                    api.cuEventSynchronize(other.event)?;
                    self.halves.reverse();
                } else {
                    let event = api.cuEventCreate(api::EVENT_DISABLE_TIMING)?;
                    self.halves.push(Half {
                        start: api.cuMemHostAlloc(HALF, 0)?,
                        event,
                    });
                }
                self.used = 0;
            }
            let Half { start, event } = self.halves[self.halves.len() - 1];
            let start = start.add(self.used);
            self.used += bytes;
            copy(start)?;
            api.cuEventRecord(event, self.stream)?;
            Ok(Half { start, event })
        }
    }

    /// # Safety
    ///
    /// As for [`Queue::write`](crate::offload::driver::Queue::write).
    pub unsafe fn write(
        &mut self,
        api: &Api,
        to: Address,
        from: NonNull<[u8]>,
    ) -> Result<(), Error> {
        for offset in (0..from.len()).step_by(HALF) {
            let (bytes, stream) = (HALF.min(from.len() - offset), self.stream);
            // SAFETY: the caller's promise.
            unsafe {
                self.stage(api, bytes, |room| {
                    room.copy_from_nonoverlapping(from.cast::<u8>().as_ptr().add(offset), bytes);
                    api.cuMemcpyHtoDAsync_v2(to + offset, room, bytes, stream)
                })?;
            }
        }
        Ok(())
    }

    /// # Safety
    ///
    /// As for [`Queue::read`](crate::offload::driver::Queue::read).
    pub unsafe fn read(
        &mut self,
        api: &Api,
        from: Address,
        to: NonNull<[u8]>,
    ) -> Result<(), Error> {
        let stream = self.stream;
        let bytes_at = |offset: usize| HALF.min(to.len() - offset);
        // SAFETY: the caller's promise. A piece is taken before its half is used again.
        unsafe {
            let take = |(offset, room): (usize, Half)| {
                api.cuEventSynchronize(room.event)?;
                to.cast::<u8>()
                    .as_ptr()
                    .add(offset)
                    .copy_from_nonoverlapping(room.start, bytes_at(offset));
                Ok(())
            };
            let mut pending = None;
            for offset in (0..to.len()).step_by(HALF) {
                let bytes = bytes_at(offset);
                let room = self.stage(api, bytes, |room| {
                    api.cuMemcpyDtoHAsync_v2(room, from + offset, bytes, stream)
                })?;
                pending.replace((offset, room)).map_or(Ok(()), take)?;
            }
            pending.map_or(Ok(()), take)
        }
    }

    /// # Safety
    ///
    /// The stream must have finished.
    pub unsafe fn close(&mut self, api: &Api) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        self.halves.drain(..).try_for_each(|half| unsafe {
            api.cuEventDestroy_v2(half.event)
                .and(api.cuMemFreeHost(half.start))
        })
    }
}
