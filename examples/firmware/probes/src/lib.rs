//! What the probes share.

#![no_std]

pub mod exchange;
pub mod known;
#[cfg(all(feature = "boards", target_arch = "arm", target_abi = "eabihf"))]
pub mod peer;
mod replay;
#[cfg(any(target_arch = "arm", target_arch = "riscv32"))]
pub mod stack;
