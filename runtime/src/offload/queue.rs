//! A driver's queue, with what its launches share: entries, constants, the report and printed lines.

use super::driver::{Entry, Facts, Handle, Place, Queue};
use crate::print::{output, print_with_texts};
use crate::{Error, allocation};
use precast_abi::Text;
use precast_abi::offload::{Module, Offload, Printed, Report, TABLES_POINTER};
use std::collections::HashMap;
use std::ptr::{self, NonNull};

/// A kernel that has been launched.
pub struct Launched {
    pub name: &'static str,
    pub rank: usize,
    pub offload: &'static Offload,
}

/// Memory that is made when a kernel first needs it.
#[derive(Default)]
struct Mailbox {
    memory: Option<Handle>,
    /// Whether a kernel may have written to it since it was last read.
    has_news: bool,
}

pub struct Queued {
    facts: &'static Facts,
    pub queue: Box<dyn Queue>,
    /// Each with its tables. A ticket is a position here, counted from 1.
    kernels: Vec<(Launched, Handle)>,
    /// These two go by addresses, and an entry also by the items that it was made for.
    tickets: HashMap<usize, usize>,
    entries: HashMap<(usize, usize), Entry>,
    report: Mailbox,
    printed: Mailbox,
}

impl Queued {
    pub fn new(facts: &'static Facts, queue: Box<dyn Queue>) -> Self {
        Self {
            facts,
            queue,
            kernels: Vec::new(),
            tickets: HashMap::new(),
            entries: HashMap::new(),
            report: Mailbox::default(),
            printed: Mailbox::default(),
        }
    }

    /// Memory that starts with `start`, and has unspecified contents after it.
    ///
    /// # Safety
    ///
    /// `start` must be readable.
    pub unsafe fn allocate_with(
        &self,
        bytes: usize,
        start: NonNull<[u8]>,
    ) -> Result<Handle, Error> {
        assert!(start.len() <= bytes);
        let memory = match self.facts.info.max_buffer_bytes {
            _ if bytes == 0 => return Ok(Handle::NULL),
            Some(most) if bytes > most => Err(Error::device(format_args!(
                "its buffers have at most {most} bytes"
            ))),
            _ => self.queue.allocate(bytes),
        };
        let memory = memory.map_err(|error| self.lacking(bytes, error))?;
        // SAFETY: the memory is new, and long enough.
        let written = (!start.is_empty()).then(|| unsafe { self.write(memory.into(), start) });
        if let Some(Err(error)) = written {
            // SAFETY: nothing else knows it.
            unsafe { self.free(memory) };
            return Err(error);
        }
        Ok(memory)
    }

    pub fn allocate(&self, bytes: usize, start: &[u8]) -> Result<Handle, Error> {
        // SAFETY: it is a slice.
        unsafe { self.allocate_with(bytes, start.into()) }
    }

    fn lacking(&self, bytes: usize, error: Error) -> Error {
        let name = &self.facts.info.name;
        error.context(format_args!("`{name}` has no memory for {bytes} bytes"))
    }

    /// A driver may find that it has no room only now.
    ///
    /// # Safety
    ///
    /// As for [`Queue::write`].
    pub unsafe fn write(&self, to: Place, from: NonNull<[u8]>) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        let written = unsafe { self.queue.write(to, from) };
        written.map_err(|error| self.lacking(from.len(), error))
    }

    /// # Safety
    ///
    /// It must be from this queue, and not be used again.
    pub unsafe fn free(&self, memory: Handle) {
        if memory != Handle::NULL {
            // SAFETY: the caller's promise.
            unsafe { self.queue.free(memory) }
        }
    }

    /// The kernel's ticket and tables.
    pub fn register(&mut self, kernel: Launched) -> Result<(usize, Handle), Error> {
        let key = ptr::from_ref(kernel.offload).addr();
        if !self.tickets.contains_key(&key) {
            let tables = kernel.offload.tables.as_slice();
            let tables = self.allocate(tables.len(), tables)?;
            self.kernels.push((kernel, tables));
            self.tickets.insert(key, self.kernels.len());
        }
        let ticket = self.tickets[&key];
        Ok((ticket, self.kernels[ticket - 1].1))
    }

    /// The driver's own choice of code, unless that can't run groups of so many `items`.
    pub fn entry(
        &mut self,
        kernel: &str,
        module: &'static Module,
        items: usize,
    ) -> Result<Entry, Error> {
        let mut made_for = |items| -> Result<Entry, Error> {
            let key = (ptr::from_ref(module).addr(), items);
            if !self.entries.contains_key(&key) {
                self.entries
                    .insert(key, self.queue.load(kernel, module, items)?);
            }
            Ok(self.entries[&key])
        };
        let usual = made_for(1)?;
        if items <= usual.max_group_items {
            Ok(usual)
        } else {
            made_for(items)
        }
    }

    /// For a kernel that is about to run.
    pub fn report(&mut self) -> Result<Handle, Error> {
        let fresh = || self.allocate(size_of::<Report>(), &[0; size_of::<Report>()]);
        let memory = self.report.memory.map_or_else(fresh, Ok)?;
        Ok(self.report.expect_news(memory))
    }

    /// For a kernel that is about to run.
    pub fn printed(&mut self) -> Result<Handle, Error> {
        let fresh = || self.allocate(Printed::ALL_BYTES, &[0; size_of::<Printed>()]);
        let memory = self.printed.memory.map_or_else(fresh, Ok)?;
        Ok(self.printed.expect_news(memory))
    }

    /// Whether [`Self::sync`] may have anything to tell.
    pub fn has_news(&self) -> bool {
        self.report.has_news || self.printed.has_news
    }

    /// Waits, prints what kernels have printed, and returns the first failure since the last call.
    pub fn sync(&mut self) -> Result<(), Error> {
        self.queue.finish()?;
        if let Some(memory) = self.printed.take_news() {
            self.print(memory)?;
        }
        let Some(memory) = self.report.take_news() else {
            return Ok(());
        };
        // SAFETY: that is what the memory holds, and any bytes are one.
        let Report { ticket, fault } = unsafe { self.read(memory)? };
        let Some(index) = (ticket as usize).checked_sub(1) else {
            return Ok(());
        };
        // SAFETY: the ticket is its first word.
        unsafe {
            self.queue
                .write(memory.into(), NonNull::from(&[0; size_of::<u64>()]))?
        };
        let Launched {
            name,
            rank,
            offload,
        } = self.kernels[index].0;
        Err(Error::of_fault(
            name,
            offload.sites.as_slice(),
            &fault,
            rank,
        ))
    }

    /// # Safety
    ///
    /// The memory must be this queue's, and start with a `T`.
    unsafe fn read<T: Default>(&self, memory: Handle) -> Result<T, Error> {
        let mut value = T::default();
        let bytes = NonNull::slice_from_raw_parts(NonNull::from(&mut value).cast(), size_of::<T>());
        // SAFETY: the caller's promise.
        unsafe { self.queue.read(memory.into(), bytes)? };
        Ok(value)
    }

    fn print(&self, memory: Handle) -> Result<(), Error> {
        // SAFETY: that is what the memory starts with, and any bytes are one.
        let Printed {
            bytes,
            dropped_lines,
        } = unsafe { self.read(memory)? };
        let all_bytes = size_of::<Printed>() + Printed::CAPACITY.min(bytes as usize);
        let mut all = allocation::with_capacity(all_bytes)?;
        all.resize(all_bytes, 0);
        // SAFETY: the memory is at least this long.
        unsafe {
            self.queue
                .read(memory.into(), NonNull::from(&mut all[..]))?;
            self.queue
                .write(memory.into(), NonNull::from(&[0; size_of::<Printed>()]))?;
        }
        let mut lines = &all[size_of::<Printed>()..];
        while let Some((head, rest)) = lines.split_first_chunk::<8>()
            && let [len, ticket] = bytemuck::cast::<_, [u32; 2]>(*head).map(|half| half as usize)
            && let Some((message, rest)) = rest.split_at_checked(len)
        {
            let tables = self.kernels[ticket - 1].0.offload.tables.as_slice();
            let on_host = |text: Text| {
                let (pointer, len) = text.range();
                let bytes = tables.get(pointer.wrapping_sub(TABLES_POINTER)..);
                Text::new(bytes.and_then(|bytes| bytes.get(..len)).unwrap_or_default())
            };
            // SAFETY: a kernel has copied a whole message here.
            unsafe { print_with_texts(message.as_ptr(), len, on_host) };
            lines = rest;
        }
        if dropped_lines > 0 {
            let limit = Printed::CAPACITY >> 20;
            output::warning(format_args!(
                "{dropped_lines} more lines were printed than {limit} MiB of the device's memory hold"
            ));
        }
        Ok(())
    }
}

impl Mailbox {
    fn expect_news(&mut self, memory: Handle) -> Handle {
        self.has_news = true;
        *self.memory.insert(memory)
    }

    fn take_news(&mut self) -> Option<Handle> {
        self.memory.filter(|_| std::mem::take(&mut self.has_news))
    }
}

impl Drop for Queued {
    fn drop(&mut self) {
        if let Err(error) = self.sync() {
            output::warning(format_args!(
                "a device was dropped with an error that no `sync` had returned: {error}"
            ));
        }
        let mailboxes = [self.report.memory, self.printed.memory]
            .into_iter()
            .flatten();
        for memory in self
            .kernels
            .iter()
            .map(|&(_, tables)| tables)
            .chain(mailboxes)
        {
            // SAFETY: the queue ends here.
            unsafe { self.free(memory) }
        }
    }
}
