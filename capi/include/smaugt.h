/* SMAUG-T, byte-exact with its authors' v1.2.0 and under their function names.
 * SPDX-License-Identifier: MIT OR Apache-2.0
 *
 * keypair  makes a public key pk and a secret key sk.
 * enc      makes a shared key ss, and the ciphertext ct that conveys it to the owner of pk.
 * dec      checks sk and recovers ss. A damaged ct gives an unrelated ss, not an error.
 *
 * keypair and enc draw on the operating system, so a build for firmware lacks them. Their
 * _internal forms take d, seed and mu instead: each must be secret, uniformly random and used
 * once. dec_internal is dec.
 *
 * Outputs come first, and no input is changed unless an output overlaps it, which is allowed.
 * Two outputs must be apart, except that pk may be the last bytes of sk. The functions keep no
 * state, and threads may call them at once.
 *
 * Each returns 0 or an error below. After an error pk, sk and ct are zeros, and ss is random,
 * or zeros if there is no working generator. Use none of them. */

#ifndef SMAUGT_H
#define SMAUGT_H

#include <stdint.h>

#define SMAUGT_ERROR_NULL_POINTER (-1)
#define SMAUGT_ERROR_OVERLAPPING_OUTPUTS (-2)
/* The operating system's generator failed. */
#define SMAUGT_ERROR_RANDOMNESS (-3)
/* sk is damaged, or from the incompatible v4.0 or v4.0.1. */
#define SMAUGT_ERROR_MALFORMED_KEY (-4)
/* sk has the weak noise of v1.1.1. Replace it with a new key. */
#define SMAUGT_ERROR_WEAK_KEY (-5)

/* The length of ss, in every set. */
#define SMAUGT_SS_BYTES 32

#if defined(__GNUC__)
#define SMAUGT_MUST_CHECK __attribute__((warn_unused_result))
#else
#define SMAUGT_MUST_CHECK
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* TiMER: NIST level 1, with the shortest ciphertext. */
#define SMAUGT_MODET_PK_BYTES 672
#define SMAUGT_MODET_SK_BYTES 832
#define SMAUGT_MODET_CT_BYTES 608
#define SMAUGT_MODET_MU_BYTES 16
SMAUGT_MUST_CHECK int cryptolab_smaugt_modet_keypair(uint8_t *pk, uint8_t *sk);
SMAUGT_MUST_CHECK int cryptolab_smaugt_modet_keypair_internal(uint8_t *pk, uint8_t *sk, uint8_t d[32], uint8_t seed[32]);
SMAUGT_MUST_CHECK int cryptolab_smaugt_modet_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
SMAUGT_MUST_CHECK int cryptolab_smaugt_modet_enc_internal(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *mu);
SMAUGT_MUST_CHECK int cryptolab_smaugt_modet_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
SMAUGT_MUST_CHECK int cryptolab_smaugt_modet_dec_internal(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);

/* SMAUG-T128: NIST level 1. */
#define SMAUGT_MODE1_PK_BYTES 672
#define SMAUGT_MODE1_SK_BYTES 832
#define SMAUGT_MODE1_CT_BYTES 672
#define SMAUGT_MODE1_MU_BYTES 32
SMAUGT_MUST_CHECK int cryptolab_smaugt_mode1_keypair(uint8_t *pk, uint8_t *sk);
SMAUGT_MUST_CHECK int cryptolab_smaugt_mode1_keypair_internal(uint8_t *pk, uint8_t *sk, uint8_t d[32], uint8_t seed[32]);
SMAUGT_MUST_CHECK int cryptolab_smaugt_mode1_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
SMAUGT_MUST_CHECK int cryptolab_smaugt_mode1_enc_internal(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *mu);
SMAUGT_MUST_CHECK int cryptolab_smaugt_mode1_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
SMAUGT_MUST_CHECK int cryptolab_smaugt_mode1_dec_internal(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);

/* SMAUG-T192: NIST level 3, the usual choice. */
#define SMAUGT_MODE3_PK_BYTES 1088
#define SMAUGT_MODE3_SK_BYTES 1312
#define SMAUGT_MODE3_CT_BYTES 992
#define SMAUGT_MODE3_MU_BYTES 32
SMAUGT_MUST_CHECK int cryptolab_smaugt_mode3_keypair(uint8_t *pk, uint8_t *sk);
SMAUGT_MUST_CHECK int cryptolab_smaugt_mode3_keypair_internal(uint8_t *pk, uint8_t *sk, uint8_t d[32], uint8_t seed[32]);
SMAUGT_MUST_CHECK int cryptolab_smaugt_mode3_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
SMAUGT_MUST_CHECK int cryptolab_smaugt_mode3_enc_internal(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *mu);
SMAUGT_MUST_CHECK int cryptolab_smaugt_mode3_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
SMAUGT_MUST_CHECK int cryptolab_smaugt_mode3_dec_internal(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);

/* SMAUG-T256: NIST level 5. */
#define SMAUGT_MODE5_PK_BYTES 1440
#define SMAUGT_MODE5_SK_BYTES 1728
#define SMAUGT_MODE5_CT_BYTES 1376
#define SMAUGT_MODE5_MU_BYTES 32
SMAUGT_MUST_CHECK int cryptolab_smaugt_mode5_keypair(uint8_t *pk, uint8_t *sk);
SMAUGT_MUST_CHECK int cryptolab_smaugt_mode5_keypair_internal(uint8_t *pk, uint8_t *sk, uint8_t d[32], uint8_t seed[32]);
SMAUGT_MUST_CHECK int cryptolab_smaugt_mode5_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
SMAUGT_MUST_CHECK int cryptolab_smaugt_mode5_enc_internal(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *mu);
SMAUGT_MUST_CHECK int cryptolab_smaugt_mode5_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
SMAUGT_MUST_CHECK int cryptolab_smaugt_mode5_dec_internal(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);

#ifdef __cplusplus
}
#endif

#endif
