use precast::{Error, ErrorKind};

pub fn check_same_length([(a, a_len), (b, b_len)]: [(&str, usize); 2]) -> Result<(), Error> {
    if a_len == b_len {
        return Ok(());
    }
    let message = format!("`{a}` has {a_len} elements and `{b}` has {b_len}; they need as many");
    Err(Error::new(ErrorKind::InvalidLaunch, message))
}

/// Names the line that adds an algorithm, in place of that for one of its kernels.
#[cold]
pub fn advise(error: Error, algorithm: &str, arguments: &[&str]) -> Error {
    if !error.is_missing_instance() {
        return error;
    }
    let instance = format!("{algorithm}<{}>", arguments.join(", "));
    let message = format!(
        "no crate has compiled `{instance}`; add `precast_algorithms::instantiate!({instance});` \
         to a kernel crate that this program uses"
    );
    Error::new(ErrorKind::InvalidLaunch, message)
}
