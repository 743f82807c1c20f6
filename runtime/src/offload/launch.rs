//! One launch: its limits, its host memory and its dispatches.

use super::driver::{Entry, Facts, Handle, Param, Place};
use super::modules::{self, Modules};
use super::queue::{Launched, Queued};
use super::{Offload, plan};
use crate::float_mode::DefaultFloatMode;
use crate::profile;
use crate::tiles::chunks::Chunks;
use crate::tiles::{Tiles, interior, tile};
use crate::{Error, local};
use precast_abi::offload::{
    self as abi, DIMENSIONS, Input, LOCAL_ALIGN, Module, SLOT_MULTIPLE, fold,
};
use precast_abi::{Arg, Axes, MAX_RANK, ParamKind, Tile};
use std::mem::MaybeUninit;
use std::ptr::NonNull;
use std::time::Instant;

/// With fewer items, the checks cost less than the further dispatches for the edges. On a GPU, they
/// always do, unless items work together.
const WORTH_SPLITTING: usize = 1 << 14;

pub(crate) struct Launch<'a> {
    pub kernel: &'static str,
    pub params: &'a [precast_abi::Param],
    pub offload: &'static abi::Offload,
    pub is_cooperative: bool,
    pub items: usize,
    /// Only so many consecutive groups may run at once, since later ones have the same totals.
    pub most_groups: Option<usize>,
    pub args: &'a [Arg],
    pub tiles: Tiles<'a>,
}

/// Host memory that the device is using, itself or as a copy.
struct Loan {
    memory: NonNull<[u8]>,
    param: Param,
    is_written: bool,
    /// Whether the copy got none of the contents, since the launch overwrites them.
    is_blank: bool,
}

struct Running<'a> {
    launch: &'a Launch<'a>,
    facts: &'static Facts,
    queued: &'a mut Queued,
    ticket: usize,
    tables: Handle,
    loans: Vec<Loan>,
    /// What [`Input::Overflow`] was made of, kept for as long as the loans.
    overflows: Vec<Vec<MaybeUninit<u64>>>,
    /// What the interior body has been given.
    interior: Option<Tile>,
    /// See [`Module::overwritten`]. It is 0 unless one module runs all items.
    overwritten: usize,
}

impl Offload {
    /// `refuse` says that an error is about this launch, of which nothing has run.
    ///
    /// # Safety
    ///
    /// The arguments must be the kernel's, and those that are resident must be this device's.
    pub unsafe fn launch(
        &self,
        launch: &Launch,
        refuse: impl Fn(Error) -> Error,
    ) -> Result<(), Error> {
        // The proof runs here, and so may the driver's compiler.
        let _mode = DefaultFloatMode::enter();
        let modules = modules::pick(launch.offload.code, self.facts).map_err(&refuse)?;
        let mut queued = self.lock();
        let is_hosted = |(param, arg): (&precast_abi::Param, &Arg)| {
            matches!(param.kind, ParamKind::Read | ParamKind::Write) && !arg.is_resident()
        };
        let has_buffers = launch.args.iter().any(Arg::is_resident);
        let began = profile::is_on().then(Instant::now);
        let waits =
            began.is_some() || !has_buffers || launch.params.iter().zip(launch.args).any(is_hosted);
        if waits && queued.has_news() {
            queued.sync()?;
        }
        let (name, rank, offload) = (launch.kernel, launch.tiles.rank, launch.offload);
        let (ticket, tables) = queued
            .register(Launched {
                name,
                rank,
                offload,
            })
            .map_err(&refuse)?;
        let mut running = Running {
            launch,
            facts: self.facts,
            queued: &mut queued,
            ticket,
            tables,
            loans: Vec::new(),
            overflows: Vec::new(),
            interior: None,
            overwritten: 0,
        };
        let dispatched = running.run(&modules).map_err(refuse);
        if !waits && running.loans.is_empty() {
            return dispatched.and(queued.queue.flush());
        }
        // The memory is borrowed only until this returns, whatever has gone wrong.
        let (finished, interior) = (running.queued.sync(), running.interior);
        let ran = dispatched.and(finished);
        let taken = running.take_back(ran.is_ok());
        let result = ran.and(taken);
        if let Some(began) = began {
            profile::add(name, &launch.tiles, interior.as_ref(), began.elapsed());
        }
        result
    }
}

impl Running<'_> {
    fn run(&mut self, modules: &Modules) -> Result<(), Error> {
        let tiles = &self.launch.tiles;
        let whole = &tiles.units.whole;
        let inner = match modules.interior.filter(|module| self.suits(module)) {
            Some(module) => self
                .interior(module)?
                .map(|(tile, group)| (module, tile, group)),
            None => None,
        };
        // Both bodies are held to the limits before either runs.
        if inner.is_none_or(|(_, tile, _)| tile != *whole) {
            self.entry(modules.edge)?;
        }
        let Some((module, inner, group)) = inner else {
            self.overwritten = modules.edge.overwritten;
            return self.run_edge(modules.edge, whole);
        };
        self.overwritten = if inner == *whole {
            module.overwritten
        } else {
            0
        };
        self.interior = Some(inner);
        self.dispatch(module, &inner, &group)?;
        tile::for_each_slab(whole, &inner, |slab| self.run_edge(modules.edge, slab))
    }

    /// Whether the arguments are as compact as an interior body takes them to be.
    fn suits(&self, module: &Module) -> bool {
        let is_compact = |input: &Input| {
            let &Input::Memory(index) = input else {
                return true;
            };
            // A copy of host memory is aligned.
            let address = place_of(&self.launch.args[index]).map_or(0, Place::address);
            abi::is_compact(
                address,
                self.bytes_of(index),
                self.launch.params[index].align,
            )
        };
        let Launch {
            tiles,
            args,
            params,
            ..
        } = self.launch;
        let ends = (0..tiles.rank).map(|axis| tiles.launch.start[axis] + tiles.launch.extent[axis]);
        let views = params
            .iter()
            .zip(*args)
            .filter(|(param, _)| param.kind != ParamKind::Value);
        let mut extents = ends.chain(views.flat_map(|(_, arg)| arg.shape));
        !module.language.is_for_gpus()
            || module.inputs.as_slice().iter().all(is_compact)
                && extents.all(|extent| extent <= abi::COMPACT_UNITS)
    }

    /// The tile that the interior body runs, and the shape of its groups.
    fn interior(&mut self, module: &'static Module) -> Result<Option<(Tile, Axes)>, Error> {
        let Launch {
            tiles,
            items,
            is_cooperative,
            ..
        } = self.launch;
        let is_worth_splitting =
            *items >= WORTH_SPLITTING && (self.facts.is_cpu || *is_cooperative);
        let whole = tiles.prove(&tiles.units.whole);
        let Some(proved) = whole.or_else(|| is_worth_splitting.then(|| interior::find(tiles))?)
        else {
            return Ok(None);
        };
        let group = self.group(module, proved.tile())?;
        let allowed = match self.observes_groups() {
            _ if module.pads != 0 => Some(*proved.tile()),
            true => tiles.full_units(),
            false => Some(plan::whole_groups(proved.tile(), &group)),
        };
        let proved = allowed.and_then(|allowed| proved.within(&allowed));
        Ok(proved.map(|proved| (*proved.tile(), group)))
    }

    fn run_edge(&mut self, module: &'static Module, tile: &Tile) -> Result<(), Error> {
        let group = self.group(module, tile)?;
        self.dispatch(module, tile, &group)
    }

    fn observes_groups(&self) -> bool {
        self.launch.offload.code.observes_groups != 0
    }

    fn group(&mut self, module: &'static Module, tile: &Tile) -> Result<Axes, Error> {
        let (tiles, entry) = (&self.launch.tiles, self.entry(module)?);
        let most_items = entry
            .max_group_items
            .min(self.facts.max_group_private_bytes / module.private_bytes.max(1));
        Ok(match self.observes_groups() {
            true => tiles.launch.group_size,
            false => plan::free_group(tile, tiles.rank, module, most_items, self.facts),
        })
    }

    /// Loads a module, if the device's limits allow this launch of it.
    fn entry(&mut self, module: &'static Module) -> Result<Entry, Error> {
        let (facts, tiles) = (self.facts, &self.launch.tiles);
        let group = if self.observes_groups() {
            &tiles.launch.group_size[..tiles.rank]
        } else {
            &[]
        };
        let (items, inputs) = (group.iter().product::<usize>(), module.inputs.as_slice());
        let check = |what: &str, needed: usize, most: usize| match needed > most {
            true => Err(Error::invalid(format_args!(
                "it has {needed} {what}, and `{}` allows {most}",
                facts.info.name
            ))),
            false => Ok(()),
        };
        check("items in a group", items, facts.info.max_group_items)?;
        for (extent, most) in fold(group, module.group_dimensions)
            .into_iter()
            .zip(facts.max_group_extents)
        {
            check("items along one axis of a group", extent, most)?;
        }
        let local = inputs.iter().filter_map(|&input| self.local_bytes(input));
        let local = local.fold(module.local_bytes, usize::saturating_add);
        check("bytes of local memory", local, facts.info.max_local_bytes)?;
        check(
            "bytes of private memory in an item",
            module.private_bytes,
            facts.max_item_private_bytes,
        )?;
        check(
            "bytes of private memory in a group",
            items * module.private_bytes,
            facts.max_group_private_bytes,
        )?;
        check("parameters", params_of(module).0.len(), facts.max_params)?;
        let entry = self.queued.entry(self.launch.kernel, module, items)?;
        check(
            "items in a group, with as many registers as it needs",
            items,
            entry.max_group_items,
        )?;
        Ok(entry)
    }

    fn local_bytes(&self, input: Input) -> Option<usize> {
        let bytes = match input {
            Input::LocalArgument(index) => self.bytes_of(index),
            Input::Local(bytes, each) => {
                bytes
                    + each
                        * self
                            .launch
                            .tiles
                            .units
                            .items
                            .next_multiple_of(SLOT_MULTIPLE)
            }
            _ => return None,
        };
        Some(
            bytes
                .max(1)
                .checked_next_multiple_of(LOCAL_ALIGN)
                .unwrap_or(usize::MAX),
        )
    }

    fn bytes_of(&self, index: usize) -> usize {
        local::bytes(&self.launch.params[index], &self.launch.args[index].shape)
    }

    fn dispatch(
        &mut self,
        module: &'static Module,
        tile: &Tile,
        group: &Axes,
    ) -> Result<(), Error> {
        let (rank, max_groups) = (self.launch.tiles.rank, self.facts.max_groups);
        let entry =
            self.queued
                .entry(self.launch.kernel, module, group[..rank].iter().product())?;
        let (step, dimensions) = match self.observes_groups() {
            true => ([1; MAX_RANK], module.group_dimensions),
            false => (*group, rank.min(DIMENSIONS)),
        };
        let group = fold(&group[..rank], dimensions);
        let (whole, most_groups) = (
            self.launch.tiles.units.whole,
            self.launch.most_groups.filter(|_| self.observes_groups()),
        );
        let waves = Chunks::new(&whole, rank, most_groups.unwrap_or(usize::MAX), 1, 1);
        let mut dispatch = |tile: &Tile, groups| {
            let params = params_of(module)
                .0
                .iter()
                .map(|&input| self.param(module, input, tile));
            let params = params.collect::<Result<Vec<_>, _>>()?;
            // SAFETY: these are the module's inputs, and an interior's tile is proved.
            unsafe { self.queued.queue.dispatch(entry, &params, groups, group) }
        };
        (0..waves.count())
            .filter_map(|wave| tile::intersection(&waves.get(wave), tile))
            .try_for_each(|part| {
                plan::for_each_dispatch(&part, rank, &step, max_groups, &mut dispatch)
            })
    }

    fn param(&mut self, module: &Module, input: Input, tile: &Tile) -> Result<Param, Error> {
        Ok(match input {
            Input::Memory(index) => match place_of(&self.launch.args[index]) {
                Some(place) if module.language.is_for_gpus() => {
                    Param::Buffer(Handle(place.address()))
                }
                Some(place) => Param::Buffer(place.memory),
                None => {
                    let is_written = self.launch.params[index].kind == ParamKind::Write;
                    let (data, bytes) = (self.launch.args[index].data, self.bytes_of(index));
                    self.lend(data, bytes, is_written, self.overwrites(index))?
                }
            },
            Input::Tables => Param::Buffer(self.tables),
            Input::Report => Param::Buffer(self.queued.report()?),
            Input::Printed => Param::Buffer(self.queued.printed()?),
            Input::Overflow => {
                let mut words: Vec<_> = params_of(module)
                    .1
                    .iter()
                    .map(|&word| self.word(word, tile))
                    .collect();
                let (data, bytes) = (words.as_mut_ptr().cast(), size_of_val(&words[..]));
                self.overflows.push(words);
                self.lend(data, bytes, false, false)?
            }
            _ => self
                .local_bytes(input)
                .map_or_else(|| Param::Word(self.word(input, tile)), Param::Local),
        })
    }

    /// Whether the launch writes every element of an argument, and reads none.
    fn overwrites(&self, index: usize) -> bool {
        let (tiles, shape) = (&self.launch.tiles, &self.launch.args[index].shape);
        let spans =
            |axis: usize| tiles.launch.start[axis] == 0 && tiles.launch.extent[axis] == shape[axis];
        self.overwritten.unbounded_shr(index as u32) & 1 != 0 && (0..tiles.rank).all(spans)
    }

    fn word(&self, input: Input, tile: &Tile) -> MaybeUninit<u64> {
        let Launch {
            tiles,
            args,
            params,
            ..
        } = self.launch;
        MaybeUninit::new(match input {
            Input::Start(axis) => tiles.launch.start[axis],
            Input::Extent(axis) => tiles.launch.extent[axis],
            Input::GroupSize(axis) => tiles.launch.group_size[axis],
            Input::FirstUnit(axis) => tile.start[axis],
            Input::Units(axis) => tile::extent(tile, axis),
            Input::Shape(index, axis) => args[index].shape[axis],
            Input::Offset(index) if args[index].is_resident() => args[index].data.addr(),
            Input::Offset(_) => 0,
            Input::Field(index, offset) => {
                let mut word = MaybeUninit::<u64>::zeroed();
                let bytes = size_of::<u64>().min(params[index].size - offset);
                // SAFETY: the bytes lie within the value, and fit the word.
                unsafe {
                    args[index]
                        .data
                        .add(offset)
                        .copy_to(word.as_mut_ptr().cast(), bytes)
                };
                return word;
            }
            Input::TableBytes => self.launch.offload.tables.as_slice().len(),
            Input::Ticket => self.ticket,
            _ => unreachable!("{input:?} is memory"),
        } as u64)
    }

    /// The memory is borrowed for the whole launch, and exclusively if it `is_written`.
    fn lend(
        &mut self,
        data: *mut u8,
        bytes: usize,
        is_written: bool,
        is_overwritten: bool,
    ) -> Result<Param, Error> {
        let Some(start) = NonNull::new(data).filter(|_| bytes > 0) else {
            return Ok(Param::Buffer(Handle::NULL));
        };
        let memory = NonNull::slice_from_raw_parts(start, bytes);
        if let Some(loan) = self
            .loans
            .iter()
            .find(|loan| std::ptr::eq(loan.memory.as_ptr(), memory.as_ptr()))
        {
            return Ok(loan.param);
        }
        let overlaps = |Loan { memory: other, .. }: &Loan| {
            other.addr().get() < data.addr() + bytes
                && data.addr() < other.addr().get() + other.len()
        };
        // SAFETY: `launch` waits for the queue if there are any loans.
        let shared = unsafe {
            self.queued
                .queue
                .share(memory, is_written, self.loans.iter().any(overlaps))?
        };
        let is_blank = is_overwritten && shared.is_none();
        let contents = NonNull::slice_from_raw_parts(start, if is_blank { 0 } else { bytes });
        // SAFETY: no dispatch has used the memory yet, or it would have a loan.
        let copy = || unsafe {
            self.queued
                .allocate_with(bytes, contents)
                .map(Param::Buffer)
        };
        let param = shared.map_or_else(copy, Ok)?;
        self.loans.push(Loan {
            memory,
            param,
            is_written,
            is_blank,
        });
        Ok(param)
    }

    /// Copies out what kernels have written, once the queue has finished.
    fn take_back(&mut self, has_run: bool) -> Result<(), Error> {
        let mut outcome = Ok(());
        for Loan {
            memory,
            param,
            is_written,
            is_blank,
        } in self.loans.drain(..)
        {
            if let Param::Buffer(handle) = param {
                // SAFETY: the buffer was made of this memory, and nothing else has it.
                unsafe {
                    if is_written && (has_run || !is_blank) {
                        outcome = outcome.and(self.queued.queue.read(handle.into(), memory));
                    }
                    self.queued.free(handle);
                }
            }
        }
        outcome
    }
}

/// Where an argument lies, unless that is on the host.
fn place_of(arg: &Arg) -> Option<Place> {
    let (memory, offset) = (Handle(arg.memory), arg.data.addr());
    arg.is_resident().then_some(Place { memory, offset })
}

/// The inputs that are parameters, and those that lie in the overflow.
fn params_of(module: &Module) -> (&'static [Input], &'static [Input]) {
    let inputs = module.inputs.as_slice();
    let overflow = inputs.iter().position(|&input| input == Input::Overflow);
    inputs.split_at(overflow.map_or(inputs.len(), |position| position + 1))
}
