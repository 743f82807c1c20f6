use serde_json::Value;

#[test]
fn every_masks_kernel_is_vectorised_on_every_variant() {
    let json = std::fs::read(precast_conformance::MANIFEST).unwrap();
    let manifest: Value = serde_json::from_slice(&json).unwrap();
    let kernels = manifest["kernels"].as_array().unwrap().iter();
    let masks: Vec<_> = kernels
        .filter(|kernel| kernel["name"].as_str().unwrap().contains("::masks::"))
        .collect();
    let source = include_str!("../../src/masks.rs");
    assert_eq!(masks.len(), source.matches("#[kernel").count());
    for kernel in masks {
        let variants = kernel["variants"].as_array().unwrap();
        let count = if cfg!(target_arch = "x86_64") { 3 } else { 1 };
        assert_eq!(variants.len(), count, "{kernel:#}");
        for variant in variants {
            assert_eq!(variant["vectorised"], true, "{kernel:#}");
            assert!(variant["lanes"].as_u64() > Some(1), "{kernel:#}");
        }
    }
}
