/* Given the name of a set, prints its known-answer file. Otherwise runs the checks. */

#define _GNU_SOURCE

#include <errno.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "checks.h"

void print(const char *text) {
    fputs(text, stdout);
}

void fail(const char *what) {
    fprintf(stderr, "failed: %s\n", what);
    exit(1);
}

static enum { REAL, FAILING, REPLAYING } generator;
static const uint8_t *replayed;

/* Takes the place of the C library's function, which the library under test calls. */
ssize_t getrandom(void *bytes, size_t length, unsigned flags) {
    if (generator == REAL) return syscall(SYS_getrandom, bytes, length, flags);
    if (generator == FAILING) {
        fill(bytes, 7, length);
        errno = EIO;
        return -1;
    }
    copy(bytes, replayed, length);
    replayed += length;
    return (ssize_t)length;
}

static void check_generator(const struct set *set) {
    struct exchange first, second;
    uint8_t ss[SS];
    CHECK(set->keypair(first.pk, first.sk) == 0 && set->keypair(second.pk, second.sk) == 0);
    CHECK(!same(first.pk, second.pk, set->pk));
    CHECK(set->enc(first.ct, first.ss, first.pk) == 0 && set->enc(second.ct, second.ss, first.pk) == 0);
    CHECK(!same(first.ss, second.ss, SS));
    CHECK(set->dec(ss, first.ct, first.sk) == 0 && same(ss, first.ss, SS));

    CHECK(set->keypair(NULL, second.sk) == SMAUGT_ERROR_NULL_POINTER && all_zero(second.sk, set->sk));
    CHECK(set->enc(second.ct, ss, NULL) == SMAUGT_ERROR_NULL_POINTER && all_zero(second.ct, set->ct));

    /* Every random byte is used. */
    generator = REPLAYING, replayed = good.seed;
    CHECK(set->keypair(first.pk, first.sk) == 0 && same(first.sk, good.sk, set->sk));
    replayed = good.mu;
    CHECK(set->enc(first.ct, first.ss, good.pk) == 0 && same(first.ct, good.ct, set->ct));

    generator = FAILING;
    CHECK(set->keypair(first.pk, first.sk) == SMAUGT_ERROR_RANDOMNESS);
    CHECK(all_zero(first.pk, set->pk) && all_zero(first.sk, set->sk));
    CHECK(set->enc(first.ct, first.ss, good.pk) == SMAUGT_ERROR_RANDOMNESS);
    CHECK(all_zero(first.ct, set->ct) && all_zero(first.ss, SS));
    CHECK(set->dec(ss, good.ct, good.sk) == 0 && same(ss, good.ss, SS));
    generator = REAL;
}

/* NIST's known-answer generator: AES-256 CTR_DRBG without a derivation function. */
struct drbg {
    uint8_t key[32], counter[16];
};

/* Writes `length` bytes, at most 48, and then updates the state with `input`. */
static void draw_with(struct drbg *drbg, uint8_t *bytes, size_t length, const uint8_t input[48]) {
    uint8_t stream[16 + 48 + 48] = {0};
    size_t update = 16 + (length + 15) / 16 * 16;
    int written;
    copy(stream + update, input, 48);
    EVP_CIPHER_CTX *aes = EVP_CIPHER_CTX_new();
    CHECK(aes && EVP_EncryptInit_ex(aes, EVP_aes_256_ctr(), NULL, drbg->key, drbg->counter));
    CHECK(EVP_EncryptUpdate(aes, stream, &written, stream, sizeof stream));
    EVP_CIPHER_CTX_free(aes);
    /* The counter advances before its first use, so the first block is dropped. */
    copy(bytes, stream + 16, length);
    copy(drbg, stream + update, 48);
}

static void draw(struct drbg *drbg, uint8_t *bytes, size_t length) {
    draw_with(drbg, bytes, length, (uint8_t[48]){0});
}

static struct drbg seeded(uint8_t seed[48]) {
    struct drbg drbg = {0};
    draw_with(&drbg, seed, 0, seed);
    return drbg;
}

static void print_field(const char *name, const uint8_t *bytes, size_t length) {
    printf("%s = ", name);
    print_hex(bytes, length, "0123456789ABCDEF");
}

static void print_known_answers(const struct set *set) {
    uint8_t seed[48], ss[SS];
    for (uint8_t i = 0; i < 48; i++) seed[i] = i;
    struct drbg seeds = seeded(seed);
    printf("# smaugt_mode%s\n\n", set->mode);
    for (int count = 0; count < 100; count++) {
        draw(&seeds, seed, 48);
        struct drbg record = seeded(seed);
        draw(&record, good.seed, 32);
        draw(&record, good.seed + 32, 32);
        draw(&record, good.mu, set->mu);
        CHECK(set->keypair_internal(good.pk, good.sk, good.seed, good.seed + 32) == 0);
        CHECK(set->enc_internal(good.ct, good.ss, good.pk, good.mu) == 0);
        CHECK(set->dec_internal(ss, good.ct, good.sk) == 0 && same(ss, good.ss, SS));
        printf("count = %d\n", count);
        print_field("seed", seed, 48);
        print_field("pk", good.pk, set->pk);
        print_field("sk", good.sk, set->sk);
        print_field("ct", good.ct, set->ct);
        print_field("ss", good.ss, SS);
        print("\n");
    }
}

int main(int count, char **arguments) {
    for (const struct set *set = sets; set < sets + SETS; set++) {
        if (count == 1) {
            print_accumulated(set);
            check_null_pointers(set);
            check_bad_keys(set);
            check_overlaps(set);
            check_generator(set);
        } else if (strcmp(arguments[1], set->name) == 0) {
            print_known_answers(set);
        }
    }
}
