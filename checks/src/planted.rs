//! Leaks that the checks must catch. Each acts on a shared key from a real decapsulation, so it
//! also shows that the secret's mark survives the whole operation.

use std::hint::black_box;

use smaug_t::Smaug128;

use crate::fixture::Fixture;
use crate::residue::leaves_nothing;
use crate::subject::Subject;

fn secret_byte(fixture: &Fixture<Smaug128>) -> u8 {
    fixture.key().decapsulate(&fixture.accepted[0]).as_bytes()[0]
}

#[inline(never)]
fn branch(secret: u8) {
    if secret & 1 == 1 {
        println!("odd");
    }
}

#[inline(never)]
fn index(secret: u8) {
    black_box(black_box(&[0u8; 256])[usize::from(secret)]);
}

#[inline(never)]
fn division(secret: u8) {
    black_box(u32::from(secret) / black_box(3329));
}

/// Leaves a copy of the key behind.
fn copy(fixture: &Fixture<Smaug128>) {
    let shared = fixture.key().decapsulate(&fixture.accepted[0]);
    black_box(&shared.as_bytes().map(|byte| byte));
}

/// Leaves one byte behind, in a form that no search would find.
fn trace(fixture: &Fixture<Smaug128>) {
    black_box(&!secret_byte(fixture));
}

/// Returns false if this program itself noticed the leak.
pub fn commit(name: &str) -> bool {
    let leak = match name {
        "branch" => branch,
        "index" => index,
        "division" => division,
        "copy" => return leaves_nothing(&[("planted copy", copy)]),
        "trace" => return leaves_nothing(&[("planted trace", trace)]),
        _ => panic!("unknown argument {name:?}"),
    };
    leak(secret_byte(&Fixture::new(0)));
    true
}
