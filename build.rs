//! Refuses a misspelt build flag. `cfg` can ask only about values that it lists, so the library
//! itself would never see one. `src/target.rs` refuses the flags that a target cannot obey.

fn main() {
    require_one_of("smaug_backend", &["portable", "avx2", "avx512", "neon"]);
    require_one_of("smaug_product", &["ntt"]);
    println!("cargo::rerun-if-changed=build.rs");
}

fn require_one_of(flag: &str, known: &[&str]) {
    let Ok(values) = std::env::var(format!("CARGO_CFG_{}", flag.to_uppercase())) else { return };
    for value in values.split(',').filter(|value| !known.contains(value)) {
        println!("cargo::error={flag} must be one of {known:?}, not {value:?}");
    }
}
