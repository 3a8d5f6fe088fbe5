//! The chance that a message bit decrypts wrongly, by convolution.
//!
//! Before `c2` is rounded, a coefficient carries the noise `e . r + e1 . s`, where `e1` is the
//! rounding error of `c1`. The model averages over keys, and takes values to be uniform before they
//! are rounded.

#[path = "distribution.rs"]
mod distribution;

use smaug_t::params::{Encoding, NOISE_WEIGHTS, Params};

use self::distribution::Distribution;

const N: usize = 256;

/// The expected number of wrong bits in a random message. It bounds the chance of any.
pub fn expected_wrong_bits(params: &Params) -> f64 {
    let model = Model::new(params);
    let wrong_bit = match params.encoding {
        Encoding::Plain => model.wrong_plain_bit(),
        Encoding::D2 => model.wrong_d2_bit(),
    };
    (8 * params.message_len()) as f64 * wrong_bit
}

/// The nearest multiple of `step`. Ties go up.
fn round(value: isize, step: isize) -> isize {
    (value + step / 2).div_euclid(step) * step
}

fn choose(n: usize, k: usize) -> f64 {
    (0..k).map(|i| n.saturating_sub(i) as f64 / (i + 1) as f64).product()
}

/// The fraction of `cases` that are true.
fn fraction(cases: impl Iterator<Item = bool>) -> f64 {
    let (hits, all) = cases.fold((0, 0), |(hits, all), hit| (hits + u32::from(hit), all + 1));
    f64::from(hits) / f64::from(all)
}

struct Model {
    params: Params,
    /// Twice `Q`, so that the sum of two coefficients does not wrap.
    modulus: usize,
    q: isize,
    /// `Q / P`.
    step: isize,
    e: Distribution,
    r: Distribution,
    e1: Distribution,
}

impl Model {
    fn new(&params: &Params) -> Self {
        let Params { q, p, r, .. } = params;
        let (modulus, step) = (2 * q, (q / p) as isize);
        Self {
            e: Distribution::new(modulus, (-3..).zip(NOISE_WEIGHTS.map(f64::from))),
            r: Distribution::new(modulus, (-1..).zip([r, 16 - 2 * r, r].map(|n| n as f64))),
            e1: Distribution::uniform(modulus, (0..step).map(|value| round(value, step) - value)),
            q: q as isize,
            params,
            modulus,
            step,
        }
    }

    /// What the decoder sees for `sent`, noise included: one value for each mask `c1 . s`.
    ///
    /// The rounding error of `c2` is not independent of the noise. It follows from noise and mask.
    fn received(&self, sent: isize) -> impl Iterator<Item = isize> + use<> {
        let step2 = self.q / self.params.p2 as isize;
        (0..step2).step_by(self.step as usize).map(move |mask| round(sent - mask, step2) + mask)
    }

    fn wrong_plain_bit(&self) -> f64 {
        let (Params { k, weight, .. }, q) = (self.params, self.q);
        let sign = Distribution::uniform(self.modulus, [-1, 1]);
        let e_r = self.e.with(&self.r, |e, r| e * r).sum_of(k * N);
        let e1_s = self.e1.with(&sign, |e1, s| e1 * s).sum_of(k * weight);
        // Adding Q/2 commutes with the rounding, so both bits fail equally often.
        let is_wrong = |v: isize| (v + q / 4).rem_euclid(q) >= q / 2;
        e_r.plus(&e1_s).mean_of(|noise| fraction(self.received(noise).map(is_wrong)))
    }

    /// The noise of coefficients `t` and `t + 128` together, with any two signs.
    ///
    /// They are not independent, and to assume so would flatter TiMER. Positions 128 apart
    /// multiply like complex numbers: errors `(x, y)` and secrets `(a, b)` add
    /// `x (a + b) + y (a - b)` to the sum.
    fn pair_noise(&self) -> Distribution {
        let (Params { k, weight, .. }, modulus) = (self.params, self.modulus);
        let term = |error: &Distribution, secrets: &[((isize, isize), f64)]| {
            let product = |a, b| error.with(error, |x, y| x * (a + b) + y * (a - b));
            Distribution::mixture(modulus, secrets.iter().map(|&((a, b), p)| (product(a, b), p)))
        };
        let r = self.r.outcomes();
        let r_pairs = r.iter().flat_map(|&(a, p)| r.iter().map(move |&(b, q)| ((a, b), p * q)));
        let e_r = term(&self.e, &r_pairs.collect::<Vec<_>>()).sum_of(k * N / 2);

        // The weight of `s` is fixed, so count the pairs in which both coefficients are non-zero.
        let single = term(&self.e1, &[(1, 0), (-1, 0), (0, 1), (0, -1)].map(|s| (s, 1.0)));
        let double = term(&self.e1, &[(1, 1), (1, -1), (-1, 1), (-1, -1)].map(|s| (s, 1.0)));
        let by_count = (0..=weight / 2).map(|doubles| {
            let singles = weight - 2 * doubles;
            let places = choose(N / 2, doubles) * choose(N / 2 - doubles, singles);
            (
                double.sum_of(doubles).plus(&single.sum_of(singles)),
                places * 2f64.powi(singles as i32),
            )
        });
        e_r.plus(&Distribution::mixture(modulus, by_count).sum_of(k))
    }

    /// A bit is wrong if its two errors, each signed to be positive, add up to more than `Q / 2`.
    /// So this sums over the four choices of sign.
    fn wrong_d2_bit(&self) -> f64 {
        let (noise, half) = (self.pair_noise(), self.q / 2);
        let wrong = |bit: isize, signs: [isize; 2]| {
            let errors = |sign: isize, noise: isize| {
                self.received(bit * (half - 1) + sign * noise).map(move |v| sign * (v - bit * half))
            };
            // A tie decodes as 1 only if both coefficients are below Q/2.
            let tie_is_wrong = if bit == 0 { signs == [1, 1] } else { signs != [-1, -1] };
            let limit = half - isize::from(tie_is_wrong);
            // How the noise is shared matters only modulo the step, where it is uniform.
            noise.mean_of(|sum| {
                fraction((0..self.step).flat_map(|first| {
                    errors(signs[0], first).flat_map(move |a| {
                        errors(signs[1], sum - first).map(move |b| a + b > limit)
                    })
                }))
            })
        };
        let signs = [[1, 1], [1, -1], [-1, 1], [-1, -1]];
        signs.into_iter().map(|signs| (wrong(0, signs) + wrong(1, signs)) / 2.0).sum()
    }
}
