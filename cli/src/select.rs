//! Finds the kernel that the user named.

use anyhow::{Result, bail, ensure};

/// The instances of one kernel: all of them, or the one whose arguments the query gives.
pub fn instances<'a, K: AsRef<str>>(kernels: &'a [K], query: &str) -> Result<Vec<&'a K>> {
    let wanted = Name::parse(query);
    let name = |kernel: &K| Name::parse(kernel.as_ref());
    let mut found: Vec<_> = kernels.iter().filter(|k| name(k).fits(&wanted)).collect();
    ensure!(
        !found.is_empty(),
        "no kernel matches `{query}`; this build has:{}",
        listing(kernels)
    );
    // A whole name may also be the end of a longer one.
    prefer(&mut found, |k| name(k).path == wanted.path);
    prefer(&mut found, |k| name(k).arguments == wanted.arguments);
    ensure!(
        found.iter().all(|k| name(k).path == name(found[0]).path),
        "`{query}` is ambiguous; it could be:{}",
        listing(&found)
    );
    Ok(found)
}

pub fn instance<'a, K: AsRef<str>>(kernels: &'a [K], query: &str) -> Result<&'a K> {
    match &instances(kernels, query)?[..] {
        [only] => Ok(only),
        several => bail!(
            "`{query}` has several instances; name one:{}",
            listing(several)
        ),
    }
}

fn prefer<K>(found: &mut Vec<&K>, is_better: impl Fn(&K) -> bool) {
    if found.iter().any(|kernel| is_better(kernel)) {
        found.retain(|kernel| is_better(kernel));
    }
}

fn listing(kernels: &[impl AsRef<str>]) -> String {
    let lines = kernels.iter().map(|k| format!("\n    {}", k.as_ref()));
    lines.collect()
}

struct Name {
    path: String,
    arguments: Option<String>,
}

impl Name {
    fn parse(text: &str) -> Self {
        let text: String = text.split_whitespace().collect();
        let (path, rest) = text.split_at(text.find('<').unwrap_or(text.len()));
        // The name of a reduction's fold goes on after the arguments.
        let (arguments, fold) = rest.split_at(rest.rfind('>').map_or(rest.len(), |end| end + 1));
        Self {
            path: path.trim_end_matches("::").to_owned() + fold,
            arguments: (!arguments.is_empty()).then(|| arguments.into()),
        }
    }

    fn fits(&self, wanted: &Self) -> bool {
        let arguments_fit = match (&self.arguments, &wanted.arguments) {
            (_, None) => true,
            (None, Some(_)) => false,
            (Some(own), Some(wanted)) => {
                let [own, wanted] = [own, wanted].map(|text| words(text));
                own.len() == wanted.len() && own.iter().zip(wanted).all(|(a, b)| ends_in(a, b))
            }
        };
        ends_in(&self.path, &wanted.path) && arguments_fit
    }
}

/// The paths and numbers in generic arguments, each with the punctuation that follows it.
fn words(arguments: &str) -> Vec<&str> {
    let is_punctuation = |c: char| !c.is_alphanumeric() && c != '_' && c != ':';
    arguments.split_inclusive(is_punctuation).collect()
}

/// Whether `end` is the last of the path's segments, or the last few.
fn ends_in(path: &str, end: &str) -> bool {
    let start = path.strip_suffix(end);
    start.is_some_and(|start| start.is_empty() || start.ends_with("::"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const KERNELS: [&str; 7] = [
        "a::sum",
        "b::a::sum",
        "b::prefix_sum",
        "b::tile<f32, 4>",
        "b::tile<f32, 14>",
        "b::tile<half::f16, 4>",
        "b::tile<f32, 4>::fold_total",
    ];

    #[test]
    fn a_name_may_be_shortened() {
        for (query, expected) in [
            ("prefix_sum", "b::prefix_sum"),
            ("a::sum", "a::sum"),
            ("b::a::sum", "b::a::sum"),
            ("tile<f32,4>", "b::tile<f32, 4>"),
            ("tile::< f32, 14 >", "b::tile<f32, 14>"),
            ("tile<f16, 4>", "b::tile<half::f16, 4>"),
            ("tile::fold_total", "b::tile<f32, 4>::fold_total"),
            ("tile<f32, 4>::fold_total", "b::tile<f32, 4>::fold_total"),
        ] {
            assert_eq!(*instance(&KERNELS, query).unwrap(), expected);
        }
        assert_eq!(instances(&KERNELS, "tile").unwrap().len(), 3);
    }

    #[test]
    fn a_name_that_picks_no_single_instance_lists_the_candidates() {
        for (query, cause, candidates) in [
            ("sum", "ambiguous", &KERNELS[..2]),
            ("tile", "several instances", &KERNELS[3..6]),
            ("fix_sum", "no kernel", &KERNELS[..]),
            ("tile<f32>", "no kernel", &KERNELS[..]),
            ("sum<f32>", "no kernel", &KERNELS[..]),
            ("", "no kernel", &KERNELS[..]),
        ] {
            let message = instance(&KERNELS, query).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
            let listed: Vec<_> = message.lines().skip(1).map(str::trim).collect();
            assert_eq!(listed, candidates);
        }
    }
}
