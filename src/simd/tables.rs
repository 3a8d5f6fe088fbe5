//! The constants of the number-theoretic transform, derived for any vector width.
//!
//! Seven layers split `x^256 + 1` into 128 factors `x^2 - zeta`. Layer `l` pairs coefficients
//! that are `128 >> l` apart. Once that is less than a vector, the kernels first shuffle each two
//! neighbouring vectors so that partners share a lane. They never shuffle back, so the tables
//! follow the coefficients to their new places.

use crate::poly::N;

/// The number of butterfly layers.
pub(super) const LAYERS: usize = 7;

/// The two primes. Their product is above 2^21, so it determines any sum in `[-2^20, 2^20]`.
/// Both are small enough that the forward transform needs no reduction.
pub(super) const PRIMES: [i16; 2] = [3329, 769];

/// A constant for Barrett multiplication modulo `q`.
#[derive(Clone, Copy)]
pub(super) struct Constant {
    /// The constant, centred.
    pub value: i16,
    /// `round(value * 2^15 / q)`.
    pub quotient: i16,
}

impl Constant {
    /// `value` modulo `q`.
    pub(super) const fn new(value: i32, q: i32) -> Self {
        let value = (value + q / 2).rem_euclid(q) - q / 2;
        let quotient = ((value << 16) + q).div_euclid(2 * q);
        Self { value: value as i16, quotient: quotient as i16 }
    }
}

/// One [`Constant`] for each of `LEN` lanes.
#[repr(C, align(64))]
pub(crate) struct Constants<const LEN: usize> {
    pub values: [i16; LEN],
    pub quotients: [i16; LEN],
}

impl<const LEN: usize> Constants<LEN> {
    const EMPTY: Self = Self { values: [0; LEN], quotients: [0; LEN] };

    const fn set(&mut self, lane: usize, constant: Constant) {
        self.values[lane] = constant.value;
        self.quotients[lane] = constant.quotient;
    }
}

/// Everything that the kernels know about one prime.
pub(super) struct Tables {
    pub q: i16,
    /// `1 / q` modulo 2^16, for Montgomery reduction.
    pub q_inverse: i16,
    /// Multiplying by this reduces.
    pub one: Constant,
    /// `2^16 / 128`: cancels the Montgomery reduction and the inverse transform's doubling.
    pub scale: Constant,
    /// `scale` for the first of each two lanes, and `scale * zeta` for the second.
    pub twist: Constants<N>,
    /// The twiddle of each butterfly.
    pub forward: [Constants<{ N / 2 }>; LAYERS],
    /// Its inverse.
    pub inverse: [Constants<{ N / 2 }>; LAYERS],
}

impl Tables {
    /// The tables of prime `q` for vectors of `lanes` coefficients.
    pub(super) const fn new(q: i16, lanes: usize) -> Self {
        let q = q as i32;
        let powers = powers_of_root(q);
        let scale = (1 << 16) >> LAYERS;
        let mut tables = Self {
            q: q as i16,
            q_inverse: power(q, (1 << 15) - 1, 1 << 16) as i16,
            one: Constant::new(1, q),
            scale: Constant::new(scale, q),
            twist: Constants::EMPTY,
            forward: [Constants::EMPTY; LAYERS],
            inverse: [Constants::EMPTY; LAYERS],
        };

        // Which coefficient each lane of each vector holds.
        let mut held = [0; N];
        let mut slot = 0;
        while slot < N {
            held[slot] = slot;
            slot += 1;
        }

        let mut layer = 0;
        while layer < LAYERS {
            let distance = (N / 2) >> layer;
            if distance < lanes {
                held = shuffled(&held, distance, lanes);
            }
            let mut butterfly = 0;
            while butterfly < N / 2 {
                let (low, _) = partners(butterfly / lanes, distance, lanes);
                let block = held[low * lanes + butterfly % lanes] / (2 * distance);
                let exponent = reversed((1 << layer) + block);
                tables.forward[layer].set(butterfly, powers[exponent]);
                tables.inverse[layer].set(butterfly, powers[N - exponent]);
                butterfly += 1;
            }
            layer += 1;
        }

        let mut slot = 0;
        while slot < N {
            let zeta = powers[2 * reversed(held[slot] / 2) + 1].value as i32;
            tables
                .twist
                .set(slot, Constant::new(if slot % 2 == 0 { scale } else { scale * zeta }, q));
            slot += 1;
        }
        tables
    }
}

/// The two vectors that meet in butterfly number `pair` of the layer at `distance`.
#[inline(always)]
pub(super) const fn partners(pair: usize, distance: usize, lanes: usize) -> (usize, usize) {
    let stride = if distance < lanes { 1 } else { distance / lanes };
    let low = pair + (pair & !(stride - 1));
    (low, low + stride)
}

/// What the kernels' `gather` does to each two neighbouring vectors.
const fn shuffled(held: &[usize; N], distance: usize, lanes: usize) -> [usize; N] {
    let mut moved = [0; N];
    let mut slot = 0;
    while slot < N {
        let (base, vector, lane) = (slot - slot % (2 * lanes), slot / lanes % 2, slot % lanes);
        let (from_vector, from_lane) = if distance >= 8 {
            // `transpose`: the vector's index trades places with one bit of the lane's.
            (lane / distance % 2, (lane & !distance) + vector * distance)
        } else {
            // `zip`: 32-bit words interleave within each 128 bits.
            (lane / 2 % 2, (lane & !6) + vector * 4 + (lane & 4) / 2)
        };
        moved[slot] = held[base + from_vector * lanes + from_lane];
        slot += 1;
    }
    moved
}

/// The powers of the smallest element of order 256. For 3329 that is 17, as in FIPS 203.
const fn powers_of_root(q: i32) -> [Constant; N] {
    let mut root = 2;
    while power(root, N / 2, q) != q - 1 {
        root += 1;
    }
    let (mut powers, mut exponent) = ([Constant::new(1, q); N], 1);
    while exponent < N {
        powers[exponent] = Constant::new(powers[exponent - 1].value as i32 * root, q);
        exponent += 1;
    }
    powers
}

/// `index` with its seven bits in reverse order.
const fn reversed(index: usize) -> usize {
    (index as u8).reverse_bits() as usize >> 1
}

/// `base^exponent` modulo `modulus`.
pub(super) const fn power(base: i32, mut exponent: usize, modulus: i32) -> i32 {
    let (mut result, mut square, modulus) = (1, base as i64, modulus as i64);
    while exponent > 0 {
        if exponent % 2 == 1 {
            result = result * square % modulus;
        }
        square = square * square % modulus;
        exponent /= 2;
    }
    result as i32
}
