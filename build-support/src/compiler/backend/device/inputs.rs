//! Decides what an entry's parameters are, and where each memory lies.

use precast_abi::offload::{Input, LOCAL_ALIGN, SLOT_MULTIPLE};

use crate::compiler::ir::{self, Function, Leaf, Memory, Op, Owner, Signature, Type};

/// OpenCL promises 1024 bytes of parameters, and each takes 8. The runtime refuses a kernel whose
/// memories alone take more than the device allows.
const MOST_PARAMS: usize = 128;

/// With more than this, the runtime provides all local memory. A GPU allows more that way, and the
/// runtime can say what is too much.
const MOST_DECLARED_LOCAL_BYTES: usize = 16 << 10;

#[derive(Default)]
pub struct Inputs {
    /// The entry's parameters, and then the words of [`Input::Overflow`].
    pub all: Vec<Input>,
    params: usize,
}

impl Inputs {
    pub fn params(&self) -> &[Input] {
        &self.all[..self.params]
    }

    pub fn position(&self, input: Input) -> usize {
        let position = self.params().iter().position(|&param| param == input);
        position.expect("all that an entry uses is a parameter")
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// The parameter at this position, which may be global or local.
    Param(usize),
    /// So many bytes, aligned to [`LOCAL_ALIGN`], as are the next.
    Local(usize),
    Private(usize),
}

#[derive(Default)]
pub struct Places(pub Vec<(Memory, Place)>);

impl Places {
    pub fn of(&self, memory: Memory) -> Place {
        let found = self.0.iter().find(|(other, _)| *other == memory);
        found.expect("all that an entry uses has a place").1
    }

    /// The memory that a parameter stands for, if it is one.
    pub fn at(&self, position: usize) -> Option<Memory> {
        let found = self
            .0
            .iter()
            .find(|(_, place)| *place == Place::Param(position));
        found.map(|&(memory, _)| memory)
    }

    /// The bytes of local memory that it declares, and of private memory.
    pub fn bytes(&self) -> [usize; 2] {
        let add = |[local, private]: [usize; 2], &(_, place): &(Memory, Place)| match place {
            Place::Param(_) => [local, private],
            Place::Local(bytes) => [local + bytes, private],
            Place::Private(bytes) => [local, private + bytes],
        };
        self.0.iter().fold([0; 2], add)
    }
}

pub fn bind(f: &Function, signature: &Signature) -> (Function, Inputs, Places) {
    let f = ir::simplify(&as_words(f));
    let (mut all, mut places) = place_memories(&f, signature);
    let mut words = Vec::from_iter(f.leaves().filter_map(|(_, leaf)| match leaf {
        Leaf::Given(input) => Some(input),
        _ => None,
    }));
    let room = (MOST_PARAMS - 1).saturating_sub(all.len());
    let overflow = words.split_off(words.len().min(room));
    all.extend(words);
    let memory = Memory::Provided(Input::Overflow);
    if !overflow.is_empty() {
        places.push((memory, Place::Param(all.len())));
        all.push(Input::Overflow);
    }
    let f = ir::replace_leaves(&f, |b, leaf| {
        let index = overflow
            .iter()
            .position(|&word| leaf == Leaf::Given(word))?;
        let start = b.leaf(Leaf::Address(memory));
        let address = b.ptr_offset(start, (index * size_of::<u64>()) as i128);
        Some(b.load(Type::I64, address, size_of::<u64>()))
    });
    let params = all.len();
    all.extend(overflow);
    (f, Inputs { all, params }, Places(places))
}

fn as_words(f: &Function) -> Function {
    ir::rewrite(f, |copy, value| {
        let word = copy.b.leaf(Leaf::Given(match f[value].op {
            Op::Leaf(Leaf::Start(axis)) => Input::Start(axis),
            Op::Leaf(Leaf::Extent(axis)) => Input::Extent(axis),
            Op::Leaf(Leaf::GroupSize(axis)) => Input::GroupSize(axis),
            Op::Leaf(Leaf::Shape { param, axis }) => Input::Shape(param, axis),
            Op::Leaf(Leaf::Field { param, offset }) => Input::Field(param, offset),
            _ => return None,
        }));
        let bits = copy.b.trunc(word, f.ty(value).as_int());
        Some(copy.b.bits_as(bits, f.ty(value)))
    })
}

/// The inputs that are memories, and every memory's place.
fn place_memories(f: &Function, signature: &Signature) -> (Vec<Input>, Vec<(Memory, Place)>) {
    let local = |bytes: usize| Input::Local(bytes.max(1).next_multiple_of(LOCAL_ALIGN), 0);
    let item_slots = signature
        .fixed_items()
        .map(|n| n.next_multiple_of(SLOT_MULTIPLE));
    // `Err` has the size of private memory.
    let input_for = |memory| match memory {
        Memory::Arg(index) => {
            let param = &signature.params[index];
            Ok(match &param.shape {
                Some(shape) => local(shape.iter().product::<usize>() * param.layout.size),
                None if param.kind.is_local() => Input::LocalArgument(index),
                None => Input::Memory(index),
            })
        }
        Memory::Table(_) => Ok(Input::Tables),
        Memory::Provided(input) => Ok(input),
        Memory::Private(slot) => match (f.slots[slot].owner, f.slots[slot].size, item_slots) {
            (Owner::Lane, size, _) => Err(size.max(1)),
            (Owner::Group | Owner::Vector | Owner::Tile, size, _) => Ok(local(size)),
            (Owner::Item, size, Some(count)) => Ok(local(size * count)),
            (Owner::Item, size, None) => Ok(Input::Local(0, size.max(1))),
        },
    };
    let memories = f.leaves().filter_map(|(_, leaf)| match leaf {
        Leaf::Address(memory) => Some((memory, input_for(memory))),
        _ => None,
    });
    let memories: Vec<_> = memories.collect();
    let fixed = memories.iter().map(|(_, input)| match input {
        Ok(Input::Local(bytes, _)) => *bytes,
        _ => 0,
    });
    let declares = fixed.sum::<usize>() <= MOST_DECLARED_LOCAL_BYTES;
    let mut inputs = Vec::new();
    let place = |(memory, input)| {
        let place = match input {
            Err(bytes) => Place::Private(bytes),
            Ok(Input::Local(bytes, 0)) if declares => Place::Local(bytes),
            Ok(input) => {
                inputs.push(input);
                Place::Param(inputs.len() - 1)
            }
        };
        (memory, place)
    };
    let places = memories.into_iter().map(place).collect();
    (inputs, places)
}
