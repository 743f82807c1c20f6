//! The `#[kernel]` attribute, `instantiate!`, the derives, and a part of `println!`. Use them through the `precast` crate.
//!
//! A kernel goes through three steps: `syntax` parses it, `check` turns it into a `Kernel` or a
//! list of errors, and `expand` writes the code for the build that `environment` describes.

#![warn(missing_docs)]

mod check;
mod derive;
mod environment;
mod expand;
mod instantiate;
mod kernel;
mod print;
mod reconcile;
mod syntax;

use environment::Environment;
use proc_macro2::TokenStream;

/// Compiles a function as a kernel, and replaces it with a launcher.
///
/// The function's first parameter is an `Item<N>`. The launcher has the same name, visibility and
/// docs. It takes a `&Device` and a range in place of the item, and returns
/// `Result<(), precast::Error>`. The crate's `build.rs` must call `precast_build::compile()`.
///
/// # Parameters
///
/// | In the kernel | The launcher takes |
/// | --- | --- |
/// | a `Plain` type such as any `bytemuck::Pod`, `bool`, `char`, and arrays, tuples and `Option`s of these | the value |
/// | a struct `Name` that derives `Args` | a `Name`, or a `NameArgs` |
/// | `Sum<T>`, `Min<T>`, `Max<T>`, `Reduce<T, Op>` | `&mut T`, or a mutable buffer or part of one element |
/// | `&[T]`, `View<T, N>` | any `AsView<T, N>`, such as `&[T]`, a `View` or `&Buffer` |
/// | `ViewMut<T, N>` | any `AsViewMut<T, N>`, such as `&mut [T]`, a `ViewMut` or `&mut Buffer` |
/// | `#[local(16, 16)] ViewMut<T, 2>` | nothing; the extents are constants, and may use const generics |
/// | `#[local] ViewMut<T, N>` | its shape: `[usize; N]`, or a `usize` where `N` is 1 |
///
/// Each group has its own local memory, zeroed when it starts, and at most 16 MiB in all. A kernel
/// that has any is launched on whole groups, such as those of `NdRange::round_up`, unless it
/// declares `partial_groups`.
///
/// # Options
///
/// | Option | Meaning |
/// | --- | --- |
/// | `group = [16, 16]` | The group shape: a constant expression, which may use const generics. |
/// | `sub_group = 8` | The sub-group width: a power of two up to 64. The default is 32. |
/// | `partial_groups` | The kernel has local memory, yet is right when a group's padding does not run. |
/// | `instances(T = [f32, f64], K = [4, 8])` | Every combination is compiled. `(T, K) = [(f32, 8), (f64, 4)]` lists pairs. |
/// | `float = "strict"` | The default: arithmetic gives the bits that plain Rust gives. |
/// | `float = "contract"` | May fuse `a * b + c`. |
/// | `float = "fast"` | May also reassociate and use reciprocals. |
///
/// # Generic kernels
///
/// Other crates can [`instantiate!`] one that is `pub`, so it need list no instance. Any other that lists some, say
/// `chunk_sums<T, K>`, is launched from generic host code under the bound `ChunkSumsInstance<T, K>: precast::Compiled`.
#[proc_macro_attribute]
pub fn kernel(
    options: proc_macro::TokenStream,
    function: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    let environment = Environment::read(|name| std::env::var(name).ok());
    translate(options.into(), function.into(), environment)
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// Compiles instances of generic kernels, as in `instantiate!(library::map<Relu>, library::map<library::Square>);`.
///
/// The kernels are `pub`, or list no instance. It stands in the library of a kernel crate. The kernels' launchers then find those instances, wherever they are called.
#[proc_macro]
pub fn instantiate(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    Environment::read(|name| std::env::var(name).ok())
        .and_then(|environment| instantiate::expand(input.into(), &environment))
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// Lets kernels take a struct or an enum that may have padding, by value and as the element of a slice or a `View`.
#[proc_macro_derive(Plain)]
pub fn derive_plain(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    derive(input, derive::plain::expand)
}

/// Lets kernels take a struct whose fields are parameters of any kind but `Item` and local memory.
///
/// For a struct `Csr`, it also defines `CsrArgs`, whose fields take whatever a launcher would, such as buffers. A launcher takes either.
#[proc_macro_derive(Args, attributes(local))]
pub fn derive_args(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    derive(input, derive::args::expand)
}

fn derive(
    input: proc_macro::TokenStream,
    expand: fn(&syn::DeriveInput, &expand::Paths) -> syn::Result<TokenStream>,
) -> proc_macro::TokenStream {
    let paths = expand::Paths::new(&Environment::runtime_name());
    syn::parse(input)
        .and_then(|input| expand(&input, &paths))
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// Takes the path of the `precast` crate and the arguments of a `println!`, and makes the message
/// that a kernel sends to the host.
#[doc(hidden)]
#[proc_macro]
pub fn encode_line(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    print::encode(input.into())
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

fn translate(
    options: TokenStream,
    function: TokenStream,
    environment: syn::Result<Environment>,
) -> syn::Result<TokenStream> {
    let kernel = check::kernel(options, syn::parse2(function)?)?;
    Ok(match environment {
        Ok(environment) => expand::kernel(&kernel, &environment),
        // The launcher is still written, so that its callers don't bury this error under theirs.
        Err(error) => {
            let mut output = error.to_compile_error();
            output.extend(expand::kernel(&kernel, &Environment::broken(&error)));
            output
        }
    })
}
