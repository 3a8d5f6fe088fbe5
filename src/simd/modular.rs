//! Arithmetic modulo a 16-bit prime, over any back end's primitives.

macro_rules! modular_kernels {
    ($(#[$isa:meta])?) => {
        /// Barrett multiplication. The result's magnitude is at most
        /// `q / 2 + |x| * |value - quotient * q / 2^15|`, so at most `q / 2 + |x| * q / 2^16`.
        #[inline]
        $(#[$isa])?
        fn times(x: Vector, (value, quotient): (Vector, Vector), q: Vector) -> Vector {
            sub(mul_low(x, value), mul_low(mul_round(x, quotient), q))
        }

        /// [`times`] one, given the quotient of one.
        #[inline]
        $(#[$isa])?
        fn reduce(x: Vector, quotient: Vector, q: Vector) -> Vector {
            sub(x, mul_low(mul_round(x, quotient), q))
        }

        /// Montgomery reduction of 32-bit sums into alternate lanes: `sum / 2^16` modulo `q`,
        /// of magnitude at most `|sum| / 2^16 + q / 2`.
        #[inline]
        $(#[$isa])?
        fn montgomery(even: Sum, odd: Sum, q_inverse: Vector, q: Vector) -> Vector {
            let (low, high) = halves(even, odd);
            sub(high, mul_high(mul_low(low, q_inverse), q))
        }
    };
}

pub(crate) use modular_kernels;
