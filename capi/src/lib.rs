//! The functions that `include/smaugt.h` declares.
//!
//! # Safety
//! Every function has one contract: each pointer is null, or valid for the length that the header
//! gives it, and no other thread writes to an argument or reads an output during the call.

#![cfg_attr(target_os = "none", no_std)]

mod buffer;
mod operations;
mod random;
mod status;

use core::ffi::c_int;

use smaug_t::{Smaug128, Smaug192, Smaug256, Timer};

use crate::buffer::{Input, Output};
use crate::status::code;

/// Exports one operation. Only C can make its arguments, which is what keeps Rust's side safe.
macro_rules! export {
    ($(#[$only:meta])? $mode:literal $name:ident($($argument:ident: $type:ty),*) = $operation:expr) => {
        $(#[$only])?
        // SAFETY: the prefix keeps the name apart from every other library's but the one replaced.
        #[unsafe(export_name = concat!("cryptolab_smaugt_mode", $mode, "_", stringify!($name)))]
        extern "C" fn $name($($argument: $type),*) -> c_int {
            code($operation($($argument),*))
        }
    };
}

macro_rules! export_sets {
    ($($mode:literal = $set:ty),*) => {$(
        const _: () = {
            use smaug_t::ParameterSet;

            type Pk = <$set as ParameterSet>::PublicBytes;
            type Sk = <$set as ParameterSet>::ExpandedBytes;
            type Ct = <$set as ParameterSet>::CiphertextBytes;
            type Mu = <$set as ParameterSet>::Message;
            type Ss = [u8; 32];
            type Half = [u8; 32];

            export!(#[cfg(not(target_os = "none"))]
                $mode keypair(pk: Output<Pk>, sk: Output<Sk>) = operations::keypair::<$set>);
            export!($mode keypair_internal(pk: Output<Pk>, sk: Output<Sk>, d: Input<Half>, seed: Input<Half>)
                = operations::keypair_internal::<$set>);
            export!(#[cfg(not(target_os = "none"))]
                $mode enc(ct: Output<Ct>, ss: Output<Ss>, pk: Input<Pk>) = operations::enc::<$set>);
            export!($mode enc_internal(ct: Output<Ct>, ss: Output<Ss>, pk: Input<Pk>, mu: Input<Mu>)
                = operations::enc_internal::<$set>);
            export!($mode dec(ss: Output<Ss>, ct: Input<Ct>, sk: Input<Sk>) = operations::dec::<$set>);
            export!($mode dec_internal(ss: Output<Ss>, ct: Input<Ct>, sk: Input<Sk>) = operations::dec::<$set>);
        };
    )*};
}

export_sets!("t" = Timer, "1" = Smaug128, "3" = Smaug192, "5" = Smaug256);

/// No input reaches this, but a library without `std` must have one.
#[cfg(target_os = "none")]
#[panic_handler]
fn halt(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
