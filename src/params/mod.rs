//! The SMAUG-T parameter sets. [`ParameterSet`] gives the lengths of their keys and ciphertexts.

pub use crate::bytes::Bytes;
use crate::poly::{MAX_COEFFICIENT, MAX_RANK, N};
pub use crate::scheme::ParameterSet;

/// TiMER: NIST level 1 with the shortest ciphertext. Its message is only 128 bits.
pub type Timer = Smaug<2, 1024, 256, 8, 140, 2>;
/// SMAUG-T128: NIST level 1.
pub type Smaug128 = Smaug<2, 1024, 256, 32, 140, 2>;
/// SMAUG-T192: NIST level 3. Choose this one unless you have a reason not to.
pub type Smaug192 = Smaug<3, 2048, 512, 16, 264, 4>;
/// SMAUG-T256: NIST level 5.
pub type Smaug256 = Smaug<4, 2048, 512, 128, 348, 3>;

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

/// The least of 512 equally likely draws that give the key's noise a magnitude of 1, 2 and 3.
pub(crate) const NOISE_THRESHOLDS: [u16; 3] = [191, 438, 505];

/// The chance, in 1024ths, that a coefficient of the key's noise is -3, -2, and so on up to 3.
pub const NOISE_WEIGHTS: [u16; 7] = {
    let [one, two, three] = NOISE_THRESHOLDS;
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
    /// The random bits behind one coefficient of the ephemeral secret.
    pub const fn draw_bits(&self) -> usize {
        match self.r {
            2 => 3,
            3 => 4,
            _ => 2,
        }
    }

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
pub trait SmaugSet: ParameterSet {
    /// The set's parameters.
    const PARAMS: Params;
}
