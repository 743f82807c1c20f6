//! Picks the modules of a kernel that a device can run.

use super::driver::Facts;
use crate::Error;
use precast_abi::offload::{Abilities, Code, Module};

/// For the other abilities, every kernel has a module that does without.
const ABILITY_NAMES: [(Abilities, &str); 5] = [
    (Abilities::F64, "`f64`"),
    (Abilities::GLOBAL_ATOMICS_64, "atomics of 64 bits"),
    (
        Abilities::LOCAL_ATOMICS_64,
        "atomics of 64 bits in local memory",
    ),
    (Abilities::DEVICE_FENCES, "fences that reach across groups"),
    (Abilities::SMALL_INTEGERS, "integers of 8 and 16 bits"),
];

pub struct Modules {
    pub interior: Option<&'static Module>,
    pub edge: &'static Module,
}

/// An error names what the device lacks.
pub fn pick(code: &'static Code, facts: &Facts) -> Result<Modules, Error> {
    let suits = |module: &&Module| {
        module.language == facts.language
            && (module.sub_group == 0 || facts.info.sub_group_widths.contains(&module.sub_group))
    };
    let of_body = |is_interior: bool| {
        let suitable = code.modules.as_slice().iter().filter(suits);
        suitable.filter(move |module| (module.is_interior != 0) == is_interior)
    };
    let can_run = |module: &&Module| facts.abilities.contains(module.needs);
    if let Some(edge) = of_body(false).find(can_run) {
        let interior = of_body(true).find(can_run);
        return Ok(Modules { interior, edge });
    }
    let name = &facts.info.name;
    let Some(best) = of_body(false).next() else {
        let refusal = String::from_utf8_lossy(code.refusal.as_slice());
        return Err(Error::device(format_args!(
            "it can't run on `{name}`: {refusal}"
        )));
    };
    let is_missing = |&(ability, _): &(Abilities, &str)| {
        best.needs.contains(ability) && !facts.abilities.contains(ability)
    };
    let missing: Vec<_> = ABILITY_NAMES
        .into_iter()
        .filter(is_missing)
        .map(|(_, name)| name)
        .collect();
    Err(Error::device(format_args!(
        "it needs what `{name}` lacks: {}",
        missing.join("; ")
    )))
}
