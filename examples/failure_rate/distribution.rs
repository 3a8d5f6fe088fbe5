//! Distributions of integers modulo some number.

/// The chance of each residue.
pub struct Distribution(Vec<f64>);

impl Distribution {
    /// Each value gets its share of the weights.
    pub fn new(modulus: usize, weights: impl IntoIterator<Item = (isize, f64)>) -> Self {
        let mut chances = vec![0.0; modulus];
        for (value, weight) in weights {
            chances[value.rem_euclid(modulus as isize) as usize] += weight;
        }
        let total: f64 = chances.iter().sum();
        Self(chances.iter().map(|chance| chance / total).collect())
    }

    pub fn uniform(modulus: usize, values: impl IntoIterator<Item = isize>) -> Self {
        Self::new(modulus, values.into_iter().map(|value| (value, 1.0)))
    }

    /// Picks one of `parts` by its weight, and draws from that.
    pub fn mixture(modulus: usize, parts: impl IntoIterator<Item = (Self, f64)>) -> Self {
        let scaled = |(part, weight): (Self, f64)| {
            part.outcomes().into_iter().map(move |(value, chance)| (value, chance * weight))
        };
        Self::new(modulus, parts.into_iter().flat_map(scaled))
    }

    /// The possible values, centred on zero, with their chances.
    pub fn outcomes(&self) -> Vec<(isize, f64)> {
        let modulus = self.0.len() as isize;
        let centred = (0..modulus / 2).chain(-modulus / 2..0);
        centred.zip(self.0.iter().copied()).filter(|&(_, chance)| chance > 0.0).collect()
    }

    /// The distribution of `f(x, y)`, for independent `x` and `y`.
    pub fn with(&self, other: &Self, f: impl Fn(isize, isize) -> isize) -> Self {
        let (xs, ys) = (self.outcomes(), other.outcomes());
        let pairs = xs.iter().flat_map(|x| ys.iter().map(move |y| (x, y)));
        Self::new(self.0.len(), pairs.map(|(&(x, p), &(y, q))| (f(x, y), p * q)))
    }

    pub fn plus(&self, other: &Self) -> Self {
        self.with(other, |x, y| x + y)
    }

    /// The sum of `count` independent draws.
    pub fn sum_of(&self, count: usize) -> Self {
        if count == 0 {
            return Self::uniform(self.0.len(), [0]);
        }
        let half = self.sum_of(count / 2);
        let even = half.plus(&half);
        if count.is_multiple_of(2) { even } else { even.plus(self) }
    }

    /// The mean of `f(x)`.
    pub fn mean_of(&self, f: impl Fn(isize) -> f64) -> f64 {
        self.outcomes().into_iter().map(|(value, chance)| chance * f(value)).sum()
    }
}
