//! Leaks that the checks must catch. Each acts on a shared key from a real decapsulation, so it
//! also shows that the secret's mark survives the whole operation.

use std::arch::asm;
use std::hint::black_box;

use smaug_t::{SharedKey, Smaug256};

use crate::fixture::Fixture;
use crate::subject::{Named, keep};

type Victim = Fixture<Smaug256>;

pub fn named(name: &str) -> Named<Victim> {
    let leaks: [Named<Victim>; _] = [
        ("branch", |f| branch(&shared(f))),
        ("index", |f| index(&shared(f))),
        ("division", |f| division(&shared(f))),
        ("copy", |f| _ = black_box(&shared(f).as_bytes().map(|byte| byte))),
        // One byte, in a form that no search would find.
        ("byte", |f| _ = black_box(&!shared(f).as_bytes()[0])),
        ("heap", |f| keep(&shared(f).as_bytes().to_vec())),
        ("register", |f| register(&shared(f))),
    ];
    leaks.into_iter().find(|leak| leak.0 == name).expect("no such leak is planted")
}

fn shared(fixture: &Victim) -> SharedKey {
    fixture.key().decapsulate(&fixture.accepted[0])
}

#[inline(never)]
fn branch(key: &SharedKey) {
    for byte in key.as_bytes() {
        if byte & 1 == 1 {
            // SAFETY: this does nothing, but cannot become a conditional move.
            unsafe { asm!("nop") };
        }
    }
}

#[inline(never)]
fn index(key: &SharedKey) {
    black_box(black_box(&[0u8; 256])[usize::from(key.as_bytes()[0])]);
}

#[inline(never)]
fn division(key: &SharedKey) {
    black_box(u32::from(key.as_bytes()[0]) / black_box(3329));
}

#[inline(never)]
fn register(key: &SharedKey) {
    // SAFETY: this reads half of the key into a register that is declared clobbered.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!("movups xmm13, [{}]", in(reg) key.as_bytes(), out("xmm13") _);
        #[cfg(target_arch = "aarch64")]
        asm!("ldr q29, [{}]", in(reg) key.as_bytes(), out("v29") _);
    }
}
