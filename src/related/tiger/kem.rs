//! TiGER's variant of the Fujisaki-Okamoto transform.
//!
//! ```text
//! encapsulate(pk, m):   ct = Encrypt(pk, m, H(m || H(pk)));  K = XOF(m || H(ct))
//! decapsulate(sk, ct):  m = Decrypt(sk, ct), then as above;
//!                       K if that gives the same ct, otherwise XOF(u || H(ct))
//! ```
//!
//! A key is used once, so nothing is prepared and a batch is a plain loop.

use core::iter::zip;
use core::marker::PhantomData;

use super::pke::{Instance, Pke, Profile, Role, SEED_LEN, Uniform};
use super::ring::{Ring, Ternary};
use super::sampler::{Blocks, Terms};
use crate::backend::Backend;
use crate::ct;
use crate::error::Error;
use crate::hash::{Fips202, Function, Job, Scheduler, run_all};
use crate::kem::scheme::{
    Buffers, Decapsulation, Encapsulation, Generation, PublicKey, Scheme, SecretKey,
};
use crate::poly::{N, Operand};
use crate::wipe::Zero;

/// The roles of an encryption's three elements, in the order of their seeds.
const ROLES: [Role; 3] = [Role::Secret, Role::E1, Role::E2];

/// The KEM for the set `S`, whose degree is `256 K`.
#[derive(Debug)]
pub struct Tiger<S, P, const K: usize>(PhantomData<(S, P)>);

impl<S: Instance, P: Profile, const K: usize> Scheme for Tiger<S, P, K> {
    const HEAD_LEN: usize = S::SECRET_LEN + S::CODE.message_len;
    const SEED_DRAWS: &'static [usize] = &[SEED_LEN, SEED_LEN, S::CODE.message_len];
    const KEY_BUFFERS: Buffers = Self::BUFFERS;
    const PLAIN_BUFFERS: Buffers = Self::BUFFERS;
    const PREPARED_BUFFERS: Buffers = Self::BUFFERS;

    type PreparedPublic = ();
    type PreparedSecret = ();

    /// The seed is `rho`, the seed of `s`, and the rejection secret `u`.
    fn generate<const GROUP: usize>(backend: Backend, requests: &mut [Generation<'_>]) {
        for Generation { seed, head, public, .. } in requests {
            let (rho, rest) = seed.split_at(SEED_LEN);
            let (sigma, u) = rest.split_at(SEED_LEN);
            let mut a = Uniform::<K>::ZERO;
            let mut s = Blocks::ZERO;
            {
                let later = &mut [Self::a_job(rho, &mut a)].into_iter();
                let mut scheduler = Scheduler::<Fips202>::new(later);
                scheduler.run([s.first_job(S::SECRET, sigma)]);
                scheduler.run([s.second_job(S::SECRET)]);
                scheduler.finish();
            }
            public[..SEED_LEN].copy_from_slice(rho);
            head[S::SECRET_LEN..].copy_from_slice(u);
            Pke::<S, P, K>::generate(backend, &a, &s, head, &mut public[SEED_LEN..]);
        }
    }

    fn check_secret(backend: Backend, key: &SecretKey<'_, Self>) -> Result<(), Error> {
        let mut a = Uniform::<K>::ZERO;
        let (rho, b) = key.public.bytes.split_at(SEED_LEN);
        run_all::<Fips202>([Self::a_job(rho, &mut a)]);
        Pke::<S, P, K>::check(backend, &a, key.head, b)
    }

    fn prepare_public(_: Backend, _: &[u8], (): &mut ()) {}

    fn prepare_secret(_: Backend, _: &SecretKey<'_, Self>, (): &mut ()) {}

    fn encapsulate<const GROUP: usize>(
        backend: Backend,
        key: &PublicKey<'_, Self>,
        requests: &mut [Encapsulation<'_>],
    ) {
        for Encapsulation { message, ciphertext, key: shared } in requests {
            let mut digest = [0; 32];
            Self::encrypt(backend, key.bytes, message, None, ciphertext);
            run_all::<Fips202>([Job::new(Function::Digest, [ciphertext, &[]], &mut digest)]);
            run_all::<Fips202>([Job::new(Function::Derive, [message, &digest], shared)]);
        }
    }

    fn decapsulate<const GROUP: usize>(
        backend: Backend,
        key: &SecretKey<'_, Self>,
        requests: &mut [Decapsulation<'_>],
    ) {
        for Decapsulation { ciphertext, key: shared } in requests {
            let (mut messages, mut digest) = ([[0; 32]; 2], [0; 32]);
            let [message, chosen] = messages.each_mut().map(|m| &mut m[..S::CODE.message_len]);
            Pke::<S, P, K>::decrypt(backend, key.head, ciphertext, message);

            let mut again = [[[0; N]; K]; 2];
            let again = &mut again.as_flattened_mut().as_flattened_mut()[..ciphertext.len()];
            let hash = Job::new(Function::Digest, [ciphertext, &[]], &mut digest);
            Self::encrypt(backend, key.public.bytes, message, Some(hash), again);

            let u = &key.head[S::SECRET_LEN..];
            ct::select(ct::equal(again, ciphertext), message, u, chosen);
            run_all::<Fips202>([Job::new(Function::Derive, [chosen, &digest], shared)]);
        }
    }
}

impl<S: Instance, P: Profile, const K: usize> Tiger<S, P, K> {
    const BUFFERS: Buffers = Buffers { shared: Self::STACK, each: 0, narrow: Self::STACK };
    /// What the deepest operation, decapsulation, keeps on the stack. Unoptimised code also
    /// copies its buffers, and has larger frames.
    const STACK: usize =
        size_of::<([Blocks; 3], [Terms; 2], [Ring<K>; 6], Ternary<K>, [Operand; K])>()
            + if cfg!(debug_assertions) { 16 << 10 } else { 0 };

    fn a_job<'a>(rho: &'a [u8], a: &'a mut Uniform<K>) -> Job<'a> {
        Job::new(Function::Derive, [rho, &[]], a.as_flattened_mut())
    }

    /// Encrypts with the coins that the message and key determine. `alongside` shares the lanes.
    #[inline(never)]
    fn encrypt(
        backend: Backend,
        public: &[u8],
        message: &[u8],
        alongside: Option<Job<'_>>,
        ciphertext: &mut [u8],
    ) {
        let (rho, b) = public.split_at(SEED_LEN);
        let (mut digest, mut coins) = ([0; 32], [0; SEED_LEN]);
        run_all::<Fips202>([Job::new(Function::Digest, [public, &[]], &mut digest)]);
        run_all::<Fips202>([Job::new(Function::Digest, [message, &digest], &mut coins)]);
        let mut seeds = [coins; 3];
        for (j, [.., last]) in zip(0.., &mut seeds) {
            *last = last.wrapping_add(j);
        }

        let mut a = Uniform::<K>::ZERO;
        let mut blocks = [Blocks::ZERO; 3];
        {
            let later =
                &mut alongside.map(Job::shorten).into_iter().chain([Self::a_job(rho, &mut a)]);
            let mut scheduler = Scheduler::<Fips202>::new(later);
            let weights = ROLES.map(Role::weight::<S>);
            let firsts = zip(&mut blocks, zip(weights, &seeds));
            scheduler.run(firsts.map(|(blocks, (weight, seed))| blocks.first_job(weight, seed)));
            scheduler
                .run(zip(&mut blocks, weights).map(|(blocks, weight)| blocks.second_job(weight)));
            scheduler.finish();
        }
        Pke::<S, P, K>::encrypt(backend, (&a, b), message, &blocks, ciphertext);
    }
}
