//! Keys are sorted as unsigned integers that have their order.

use bytemuck::{Pod, must_cast};
use precast::prelude::*;

/// The unsigned integers of up to 64 bits.
pub trait Bits: Pod + Ord + Into<u64> {}

/// What can be sorted by. For a type of your own, implement this and [`instantiate!`](crate::instantiate) `sort` for it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no key to sort by",
    note = "implement `precast_algorithms::Key` for it, or pass it to `sort_by_key` as the values"
)]
pub trait Key: Pod {
    /// It has the size of `Self`, and no greater alignment.
    type Bits: Bits;

    /// A number that is less for a lesser key.
    fn to_ordered(self) -> Self::Bits;

    /// Undoes [`Self::to_ordered`].
    fn from_ordered(bits: Self::Bits) -> Self;
}

macro_rules! integers {
    ($($unsigned:ty, $signed:ty;)*) => {$(
        impl Bits for $unsigned {}
        integers!($unsigned as $unsigned);
        integers!($signed as $unsigned);
    )*};
    ($ty:ty as $bits:ty) => {
        impl Key for $ty {
            type Bits = $bits;

            fn to_ordered(self) -> $bits {
                (self ^ Self::MIN) as $bits
            }

            fn from_ordered(bits: $bits) -> Self {
                bits as Self ^ Self::MIN
            }
        }
    };
}

integers!(u8, i8; u16, i16; u32, i32; u64, i64;);

/// The bits of a negative float grow as it falls, so all but its sign are flipped.
macro_rules! floats {
    ($($ty:ty as $signed:ty),*) => {$(
        impl Key for $ty {
            type Bits = <$signed as Key>::Bits;

            fn to_ordered(self) -> Self::Bits {
                let bits = self.to_bits() as $signed;
                (if bits < 0 { bits ^ <$signed>::MAX } else { bits }).to_ordered()
            }

            fn from_ordered(bits: Self::Bits) -> Self {
                let bits = <$signed>::from_ordered(bits);
                must_cast(if bits < 0 { bits ^ <$signed>::MAX } else { bits })
            }
        }
    )*};
}

floats!(f32 as i32, f64 as i64);

#[doc(hidden)]
#[kernel(instances(K = [i32, i64, f32, f64]))]
pub fn recode<K: Key>(it: Item<1>, to_ordered: bool, mut keys: ViewMut<K::Bits>) {
    let [i] = it.global_id();
    keys[i] = match to_ordered {
        true => must_cast::<_, K>(keys[i]).to_ordered(),
        false => must_cast(K::from_ordered(keys[i])),
    };
}
