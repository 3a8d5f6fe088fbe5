//! What holds for every single-use set.

use smaug_t::Error;
use smaug_t::related::single_use::{
    SingleUseCiphertext, SingleUseEncapsulationKey, SingleUseKey, SingleUseSet,
};

use crate::common::Stream;
use crate::common::laws::{any_bytes, for_all};

/// The key of a label. Making it again is how a test opens several ciphertexts with one key.
pub fn key<S: SingleUseSet>(label: &[u8]) -> SingleUseKey<S> {
    SingleUseKey::generate_from_rng(&mut Stream::new(label))
}

pub fn only_the_owner_agrees<S: SingleUseSet>() {
    for_all(any_bytes::<[u8; 8]>(), |label| {
        let (owner, rng) = (key::<S>(&label), &mut Stream::new(&label[1..]));
        let sent = owner.encapsulation_key();
        let received = SingleUseEncapsulationKey::<S>::from_bytes(sent.as_bytes()).unwrap();
        let (sent, shared) = received.try_encapsulate_with_rng(rng).unwrap();
        let received = SingleUseCiphertext::from_bytes(sent.as_bytes()).unwrap();
        assert_ne!(key::<S>(b"stranger").decapsulate(&received), shared);
        assert_eq!(owner.decapsulate(&received), shared);
    });
}

pub fn wrong_lengths_are_named<S: SingleUseSet>() {
    let (public, ciphertext) = (S::ENCAPSULATION_KEY_LEN, S::CIPHERTEXT_LEN);
    for actual in [0, public - 1, public + 1, ciphertext - 1, ciphertext + 1] {
        let error = |item, expected| Some(Error::Length { item, set: S::NAME, expected, actual });
        let bytes = vec![0; actual];
        assert_eq!(
            SingleUseEncapsulationKey::<S>::from_bytes(&bytes).err(),
            error("encapsulation key", public)
        );
        assert_eq!(
            SingleUseCiphertext::<S>::from_bytes(&bytes).err(),
            error("ciphertext", ciphertext)
        );
    }
}

pub fn debug_hides_the_key<S: SingleUseSet>() {
    assert_eq!(format!("{:?}", key::<S>(b"")), format!("SingleUseKey<{}>(<redacted>)", S::NAME));
}
