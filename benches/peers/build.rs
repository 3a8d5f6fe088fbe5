//! Lets the shared libraries that are loaded at run time find this program's `randombytes`.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("linux") {
        println!("cargo:rustc-link-arg-bins=-Wl,--export-dynamic-symbol=randombytes");
        println!("cargo:rustc-link-arg-bins=-Wl,--undefined=randombytes");
    }
}
