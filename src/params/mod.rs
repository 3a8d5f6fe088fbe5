//! The SMAUG-T parameter sets.
//!
//! | set | encapsulation key | decapsulation key | ciphertext |
//! |---|---|---|---|
//! | [`Timer`] | 672 | 832 | 608 |
//! | [`Smaug128`] | 672 | 832 | 672 |
//! | [`Smaug192`] | 1088 | 1312 | 992 |
//! | [`Smaug256`] | 1440 | 1728 | 1376 |

pub(crate) mod set;
pub(crate) mod table;

pub use self::set::{Bytes, ParameterSet};
pub use self::table::{Smaug128, Smaug192, Smaug256, Timer};
use crate::poly::{MAX_COEFFICIENT, MAX_RANK, N};

/// SMAUG-T over `Z_Q[x]/(x^256 + 1)`.
///
/// - `K`: the module's rank.
/// - `Q`: the modulus of keys.
/// - `P`, `P2`: the moduli to which the two parts of a ciphertext are rounded.
/// - `HS`: the number of non-zero coefficients in the whole secret.
/// - `R`: the chance, in sixteenths, that an ephemeral coefficient is +1, and likewise -1.
///
/// Only the four published combinations are a [`ParameterSet`]:
///
/// ```compile_fail,E0277
/// use smaug_t::{DecapsulationKey, Smaug};
///
/// // error: `Smaug<1, 1024, 256, 32, 70, 2>` is not a published SMAUG-T parameter set
/// let key: DecapsulationKey<Smaug<1, 1024, 256, 32, 70, 2>>;
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Smaug<
    const K: usize,
    const Q: usize,
    const P: usize,
    const P2: usize,
    const HS: usize,
    const R: usize,
>;

impl<
    const K: usize,
    const Q: usize,
    const P: usize,
    const P2: usize,
    const HS: usize,
    const R: usize,
> Smaug<K, Q, P, P2, HS, R>
{
    /// This combination as values. Evaluating it checks the constraints that the code relies on.
    #[doc(hidden)]
    pub const fn params(encoding: Encoding) -> Params {
        assert!(1 <= K && K <= MAX_RANK, "K must be from 1 to 4");
        assert!(
            Q.is_power_of_two() && P.is_power_of_two() && P2.is_power_of_two(),
            "Q, P and P2 must be powers of two"
        );
        assert!(2 <= P2 && P2 <= P && 4 <= P && P <= Q, "2 <= P2 <= P <= Q and 4 <= P must hold");
        assert!(16 <= Q && Q <= 2 * MAX_COEFFICIENT as usize, "Q must be from 16 to 2048");
        assert!(
            HS.is_multiple_of(K) && K <= HS && HS <= K * N,
            "HS / K must be a whole number from 1 to 256"
        );
        assert!(2 <= R && R <= 4, "R must be 2, 3 or 4");
        Params { k: K, q: Q, p: P, p2: P2, weight: HS / K, r: R, encoding }
    }
}

/// The chance, in 1024ths, that a coefficient of the key's noise is -3, -2, and so on up to 3.
pub const NOISE_WEIGHTS: [u16; 7] = {
    let [one, two, three] = crate::sampler::gaussian::THRESHOLDS;
    [512 - three, three - two, two - one, 2 * one, two - one, three - two, 512 - three]
};

/// How a message becomes a polynomial.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// 32 bytes, each bit on one coefficient.
    Plain,
    /// 16 bytes, each bit on two coefficients, as in TiMER.
    D2,
}

/// The parameters of a SMAUG-T set as values. See [`Smaug`] for their meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Params {
    /// `K`.
    pub k: usize,
    /// `Q`.
    pub q: usize,
    /// `P`.
    pub p: usize,
    /// `P2`.
    pub p2: usize,
    /// `HS / K`: the non-zero coefficients in each secret polynomial.
    pub weight: usize,
    /// `R`.
    pub r: usize,
    /// The message encoding.
    pub encoding: Encoding,
}

impl Params {
    /// Bytes in a message.
    pub const fn message_len(&self) -> usize {
        match self.encoding {
            Encoding::Plain => N / 8,
            Encoding::D2 => N / 16,
        }
    }

    /// Bytes in an encapsulation key: the matrix's seed and `K` polynomials modulo `Q`.
    pub const fn public_len(&self) -> usize {
        32 + self.k * packed_len(self.q)
    }

    /// Bytes in the packed secret: `K` polynomials at two bits for a coefficient.
    pub const fn secret_len(&self) -> usize {
        self.k * packed_len(4)
    }

    /// Bytes in a ciphertext: `K` polynomials modulo `P` and one modulo `P2`.
    pub const fn ciphertext_len(&self) -> usize {
        self.k * packed_len(self.p) + packed_len(self.p2)
    }
}

const fn packed_len(modulus: usize) -> usize {
    N / 8 * modulus.ilog2() as usize
}

/// A [`ParameterSet`] of SMAUG-T itself.
pub trait SmaugSet: ParameterSet + table::Instance {
    /// The set's parameters.
    const PARAMS: Params;
}
