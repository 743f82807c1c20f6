fn main() {
    // The CPU only gives the results to check against.
    precast_build::Build::new()
        .variants(["x86-64", "neon"])
        .compile();
}
