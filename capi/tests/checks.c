#include "checks.h"

#include "shake.h"

#define FUNCTION(mode, name) .name = cryptolab_smaugt_mode##mode##_##name
#if __STDC_HOSTED__
#define RANDOMISED(mode) FUNCTION(mode, keypair), FUNCTION(mode, enc)
#else
#define RANDOMISED(mode)
#endif
#define SET(name, mode, PREFIX, rank)                                                                \
    {name, #mode, rank, PREFIX##_PK_BYTES, PREFIX##_SK_BYTES, PREFIX##_CT_BYTES, PREFIX##_MU_BYTES,  \
     FUNCTION(mode, keypair_internal), FUNCTION(mode, enc_internal), FUNCTION(mode, dec_internal),   \
     FUNCTION(mode, dec), RANDOMISED(mode)}

const struct set sets[SETS] = {
    SET("TiMER", t, SMAUGT_MODET, 2),
    SET("SMAUG-T128", 1, SMAUGT_MODE1, 2),
    SET("SMAUG-T192", 3, SMAUGT_MODE3, 3),
    SET("SMAUG-T256", 5, SMAUGT_MODE5, 4),
};

struct exchange good;

/* Room for any two arguments side by side. */
static uint8_t room[MAX_SK + MAX_PK], ss[SS];

int all_zero(const uint8_t *bytes, size_t length) {
    while (length && !bytes[length - 1]) length--;
    return length == 0;
}

void print_hex(const uint8_t *bytes, size_t length, const char *digits) {
    for (size_t i = 0; i < length; i++) print((char[]){digits[bytes[i] >> 4], digits[bytes[i] & 15], 0});
    print("\n");
}

void print_accumulated(const struct set *set) {
    struct sponge source = SHAKE128, digest = SHAKE128;
    for (int round = 0; round < ROUNDS; round++) {
        squeeze(&source, good.seed, 64);
        squeeze(&source, good.mu, set->mu);
        squeeze(&source, room, set->ct);
        CHECK(set->keypair_internal(good.pk, good.sk, good.seed, good.seed + 32) == 0);
        CHECK(set->enc_internal(good.ct, good.ss, good.pk, good.mu) == 0);
        CHECK(set->dec(ss, good.ct, good.sk) == 0 && same(ss, good.ss, SS));
        CHECK(set->dec_internal(ss, room, good.sk) == 0);
        absorb(&digest, good.pk, set->pk);
        absorb(&digest, good.sk, set->sk);
        absorb(&digest, good.ct, set->ct);
        absorb(&digest, good.ss, SS);
        absorb(&digest, ss, SS);
    }
    squeeze(&digest, room, 32);
    print(set->name);
    print(" " QUOTE_VALUE(ROUNDS) " ");
    print_hex(room, 32, "0123456789abcdef");
}

/* Makes a refused call twice into a buffer that holds a working key, which must not survive. */
#define CHECK_NO_KEY(call, error)                                                                    \
    do {                                                                                             \
        uint8_t earlier[SS];                                                                         \
        copy(ss, good.ss, SS);                                                                       \
        CHECK((call) == (error) && !same(ss, good.ss, SS));                                          \
        copy(earlier, ss, SS);                                                                       \
        CHECK((call) == (error));                                                                    \
        CHECK(__STDC_HOSTED__ ? !same(ss, earlier, SS) : all_zero(ss, SS));                          \
    } while (0)

void check_null_pointers(const struct set *set) {
    const int null = SMAUGT_ERROR_NULL_POINTER;
    for (int missing = 0; missing < 4; missing++) {
#define UNLESS(index, pointer) (missing == index ? NULL : pointer)
        uint8_t *first = UNLESS(0, room), *sk = UNLESS(1, room + set->pk);
        fill(room, 0xAA, sizeof room);
        CHECK(set->keypair_internal(first, sk, UNLESS(2, good.seed), UNLESS(3, good.seed + 32)) == null);
        CHECK((!first || all_zero(first, set->pk)) && (!sk || all_zero(sk, set->sk)));

        fill(room, 0xAA, sizeof room);
        if (missing == 1) CHECK(set->enc_internal(first, NULL, good.pk, good.mu) == null);
        else CHECK_NO_KEY(set->enc_internal(first, ss, UNLESS(2, good.pk), UNLESS(3, good.mu)), null);
        CHECK(!first || all_zero(first, set->ct));
    }
    CHECK(set->dec_internal(NULL, good.ct, good.sk) == null);
    CHECK_NO_KEY(set->dec_internal(ss, NULL, good.sk), null);
    CHECK_NO_KEY(set->dec_internal(ss, good.ct, NULL), null);
}

/* Adds to one field of a little-endian bit string, modulo the field's size. */
static void add_to_field(uint8_t *bytes, size_t width, size_t index, int addend) {
    unsigned carry = (unsigned)addend;
    for (size_t bit = width * index; bit < width * (index + 1); bit++, carry >>= 1) {
        carry += bytes[bit / 8] >> bit % 8 & 1;
        bytes[bit / 8] = (uint8_t)((bytes[bit / 8] & ~(1u << bit % 8)) | (carry & 1) << bit % 8);
    }
}

/* Takes the noise out of all but the first quarter of each polynomial, as in a key of v1.1.1. */
static void weaken(const struct set *set, uint8_t *sk) {
    uint8_t sigma[33], *b = sk + set->sk - set->pk + 32;
    struct sponge hash = SHA3_512;
    absorb(&hash, good.seed + 32, 32);
    squeeze(&hash, sigma, 32);
    for (size_t i = 0; i < set->rank; i++) {
        struct sponge stream = SHAKE256;
        sigma[32] = (uint8_t)(i * set->rank);
        absorb(&stream, sigma, 33);
        uint8_t planes[10];
        for (size_t c = 0; c < 256; c++) {
            if (c % 8 == 0) squeeze(&stream, planes, 10);
            int draw = 0;
            for (int j = 0; j < 9; j++) draw |= (planes[j] >> c % 8 & 1) << j;
            int size = (draw >= 191) + (draw >= 438) + (draw >= 505);
            int noise = planes[9] >> c % 8 & 1 ? -size : size;
            if (c >= 64) add_to_field(b, (set->pk - 32) / 32 / set->rank, 256 * i + c, -noise);
        }
    }
}

static void check_refused(const struct set *set, int error) {
    CHECK_NO_KEY(set->dec_internal(ss, good.ct, room), error);
    CHECK_NO_KEY(set->dec(ss, good.ct, room), error);
    copy(room, good.sk, set->sk);
}

void check_bad_keys(const struct set *set) {
    /* What a refused key generation leaves. */
    fill(room, 0, set->sk);
    check_refused(set, SMAUGT_ERROR_MALFORMED_KEY);
    /* A code that stands for no coefficient. */
    room[0] |= 3;
    check_refused(set, SMAUGT_ERROR_MALFORMED_KEY);
    /* A public key that is not the secret's. */
    room[set->sk - 1] ^= 0x80;
    check_refused(set, SMAUGT_ERROR_MALFORMED_KEY);
    weaken(set, room);
    check_refused(set, SMAUGT_ERROR_WEAK_KEY);
}

static uint8_t *placed(size_t offset, const uint8_t *bytes, size_t length) {
    return copy(room + offset, bytes, length);
}

void check_overlaps(const struct set *set) {
    const int overlap = SMAUGT_ERROR_OVERLAPPING_OUTPUTS;
    uint8_t *after_sk = room + set->sk, *after_ct = room + set->ct, *tail = after_sk - set->pk;

    /* Outputs that just touch, over their inputs. */
    CHECK(set->keypair_internal(after_sk, room, placed(set->sk + 1, good.seed, 32), placed(3, good.seed + 32, 32)) == 0);
    CHECK(same(room, good.sk, set->sk) && same(after_sk, good.pk, set->pk));
    CHECK(set->enc_internal(room, after_ct, placed(33, good.pk, set->pk), placed(0, good.mu, set->mu)) == 0);
    CHECK(same(room, good.ct, set->ct) && same(after_ct, good.ss, SS));
    CHECK(set->enc_internal(room + SS, room, placed(0, good.pk, set->pk), good.mu) == 0);
    CHECK(same(room + SS, good.ct, set->ct) && same(room, good.ss, SS));
    CHECK(set->dec_internal(room + 1, placed(0, good.ct, set->ct), good.sk) == 0 && same(room + 1, good.ss, SS));
    CHECK(set->dec_internal(room, good.ct, placed(1, good.sk, set->sk)) == 0 && same(room, good.ss, SS));

    CHECK(set->keypair_internal(tail, room, good.seed, good.seed + 32) == 0 && same(room, good.sk, set->sk));

    /* Outputs that share one byte, in either order. */
    CHECK(set->keypair_internal(after_sk - 1, room, good.seed, good.seed + 32) == overlap);
    CHECK(all_zero(room, set->sk + set->pk - 1));
    CHECK(set->keypair_internal(room, room + set->pk - 1, good.seed, good.seed + 32) == overlap);
    CHECK(set->enc_internal(room, after_ct - 1, good.pk, good.mu) == overlap);
    CHECK(set->enc_internal(room + SS - 1, room, good.pk, good.mu) == overlap);
}
