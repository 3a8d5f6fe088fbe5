//! Gives each probe its linker arguments.

fn main() {
    for probe in ["measure", "size"] {
        println!("cargo::rustc-link-arg-bin={probe}=-Tlink.x");
    }
    let target = std::env::var("TARGET").expect("cargo sets it");
    // `ml-kem` overflows the example's 16 KiB. The M4 board has RAM to spare above them.
    if target == "thumbv7em-none-eabihf" {
        println!("cargo::rustc-link-arg-bin=measure=--defsym=_stack_start=0x20020000");
    }
    if target.contains("-none") {
        for probe in ["answers", "no_panic"] {
            println!("cargo::rustc-link-arg-bin={probe}=--entry=main");
        }
    }
    println!("cargo::rerun-if-changed=build.rs");
}
