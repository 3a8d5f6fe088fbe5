//! The NTT under one prime, written once for every vector width.
//!
//! The bounds quoted are for 3329, the larger prime. `bounds.rs` recomputes them by running these
//! kernels on worst-case magnitudes.

macro_rules! ntt_kernels {
    ($(#[$isa:meta])?) => {
        const VECTORS: usize = N / LANES;

        /// A whole polynomial in registers, as far as they go.
        type Vectors = [Vector; VECTORS];

        #[inline]
        $(#[$isa])?
        fn load_at<const LEN: usize>(lanes: &[i16; LEN], index: usize) -> Vector {
            load(&lanes.as_chunks().0[index])
        }

        #[inline]
        $(#[$isa])?
        fn store_at(poly: &mut Poly, index: usize, vector: Vector) {
            store(&mut poly.as_chunks_mut().0[index], vector);
        }

        #[inline]
        $(#[$isa])?
        fn constant_at<const LEN: usize>(constants: &Constants<LEN>, index: usize) -> (Vector, Vector) {
            (load_at(&constants.values, index), load_at(&constants.quotients, index))
        }

        /// The twiddles for one pair of vectors. Pairs in one block read the same cache lines.
        #[inline]
        $(#[$isa])?
        fn twiddles<const DISTANCE: usize>(
            layers: &[Constants<{ N / 2 }>; LAYERS],
            pair: usize,
        ) -> (Vector, Vector) {
            let layer = const { LAYERS - DISTANCE.ilog2() as usize };
            constant_at(&layers[layer], pair & const { !(DISTANCE / LANES).saturating_sub(1) })
        }

        /// Brings coefficients that are `DISTANCE` apart into the same lane of two vectors.
        #[inline]
        $(#[$isa])?
        fn gather<const DISTANCE: usize>(a: Vector, b: Vector) -> (Vector, Vector) {
            match DISTANCE {
                LANES.. => (a, b),
                ..8 => zip(a, b),
                #[allow(unreachable_patterns, reason = "the narrowest vectors are one block")]
                _ => transpose::<DISTANCE>(a, b),
            }
        }

        /// Undoes [`gather`].
        #[inline]
        $(#[$isa])?
        fn scatter<const DISTANCE: usize>(a: Vector, b: Vector) -> (Vector, Vector) {
            if DISTANCE < LANES.min(8) { unzip(a, b) } else { gather::<DISTANCE>(a, b) }
        }

        /// Cooley-Tukey butterflies. A layer adds about `q / 2` to the bound.
        #[inline]
        $(#[$isa])?
        fn forward_layer<const DISTANCE: usize, const P: usize>(v: &mut [Vectors; P], tables: &[Tables; P]) {
            for (v, tables) in v.iter_mut().zip(tables) {
                let q = splat(tables.q);
                for pair in 0..VECTORS / 2 {
                    let (low, high) = partners(pair, DISTANCE, LANES);
                    let (a, b) = gather::<DISTANCE>(v[low], v[high]);
                    let b = times(b, twiddles::<DISTANCE>(&tables.forward, pair), q);
                    (v[low], v[high]) = (add(a, b), sub(a, b));
                }
            }
        }

        /// Gentleman-Sande butterflies. A layer doubles the bound, unless it reduces.
        #[inline]
        $(#[$isa])?
        fn inverse_layer<const DISTANCE: usize, const REDUCE: bool, const P: usize>(v: &mut [Vectors; P], tables: &[Tables; P]) {
            for (v, tables) in v.iter_mut().zip(tables) {
                let (q, one) = (splat(tables.q), splat(tables.one.quotient));
                for pair in 0..VECTORS / 2 {
                    let (low, high) = partners(pair, DISTANCE, LANES);
                    let (sum, difference) = (add(v[low], v[high]), sub(v[low], v[high]));
                    let a = if REDUCE { reduce(sum, one, q) } else { sum };
                    let b = times(difference, twiddles::<DISTANCE>(&tables.inverse, pair), q);
                    (v[low], v[high]) = scatter::<DISTANCE>(a, b);
                }
            }
        }

        #[inline]
        $(#[$isa])?
        fn load_all(poly: &Poly) -> Vectors {
            let mut v = [splat(0); VECTORS];
            for (i, v) in v.iter_mut().enumerate() {
                *v = load_at(poly, i);
            }
            v
        }

        #[inline]
        $(#[$isa])?
        fn store_all(v: &Vectors, poly: &mut Poly) {
            for (i, &v) in v.iter().enumerate() {
                store_at(poly, i, v);
            }
        }

        /// Turns coefficients of magnitude at most 1024 into a spectrum below 15,100, under each of
        /// `P` primes. Their layers alternate, so that one fills the other's waits.
        #[inline(never)]
        $(#[$isa])?
        fn forward<const P: usize>(poly: &Poly, tables: &[Tables; P], out: &mut [Poly; P]) {
            $crate::simd::align_frame!();
            let mut v = [load_all(poly); P];
            forward_layer::<128, P>(&mut v, tables);
            forward_layer::<64, P>(&mut v, tables);
            forward_layer::<32, P>(&mut v, tables);
            forward_layer::<16, P>(&mut v, tables);
            forward_layer::<8, P>(&mut v, tables);
            forward_layer::<4, P>(&mut v, tables);
            forward_layer::<2, P>(&mut v, tables);
            for p in 0..P {
                store_all(&v[p], &mut out[p]);
            }
        }

        /// Inverts [`forward`], times 128. Takes magnitudes below 8,192 and gives ones below 11,600.
        #[inline(never)]
        $(#[$isa])?
        fn inverse<const P: usize>(polys: &mut [Poly; P], tables: &[Tables; P]) {
            $crate::simd::align_frame!();
            let mut v = [[splat(0); VECTORS]; P];
            for (v, poly) in v.iter_mut().zip(&*polys) {
                *v = load_all(poly);
            }
            inverse_layer::<2, false, P>(&mut v, tables);
            inverse_layer::<4, true, P>(&mut v, tables);
            inverse_layer::<8, false, P>(&mut v, tables);
            inverse_layer::<16, false, P>(&mut v, tables);
            inverse_layer::<32, true, P>(&mut v, tables);
            inverse_layer::<64, false, P>(&mut v, tables);
            inverse_layer::<128, false, P>(&mut v, tables);
            for p in 0..P {
                store_all(&v[p], &mut polys[p]);
            }
        }

        /// Modulo `x^2 - zeta`, `(a0 + a1 x)(r0 + r1 x)` has the coefficients
        /// `(a0, a1) . (r0, zeta r1)` and `(a0, a1) . (r1, r0)`. This replaces the spectrum of `r`
        /// in `even` by the first of those right-hand sides and writes the second to `odd`.
        /// Both are scaled and reduced.
        #[inline]
        $(#[$isa])?
        fn twist(even: &mut Poly, odd: &mut Poly, twists: &Constants<N>, tables: &Tables) {
            let q = splat(tables.q);
            let scale = (splat(tables.scale.value), splat(tables.scale.quotient));
            for i in 0..VECTORS {
                let r = load_at(even, i);
                store_at(even, i, times(r, constant_at(twists, i), q));
                store_at(odd, i, swap_neighbours(times(r, scale, q)));
            }
        }

        /// The inner product of spectra with twisted spectra, summed in 32 bits.
        #[inline]
        $(#[$isa])?
        fn accumulate<'a, const K: usize>(
            term: impl Fn(usize) -> (&'a Poly, [&'a Poly; 2]),
            tables: &Tables,
            product: &mut Poly,
        ) {
            let (q, q_inverse) = (splat(tables.q), splat(tables.q_inverse));
            for i in 0..VECTORS {
                let (mut even, mut odd) = (empty_sum(), empty_sum());
                for j in 0..K {
                    let (spectrum, twisted) = term(j);
                    let a = load_at(spectrum, i);
                    even = add_pair_products(even, a, load_at(twisted[0], i));
                    odd = add_pair_products(odd, a, load_at(twisted[1], i));
                }
                store_at(product, i, montgomery(even, odd, q_inverse, q));
            }
        }
    };
}

pub(crate) use ntt_kernels;
