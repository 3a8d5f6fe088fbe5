/* What the tests on a host and in firmware share. None of it needs a C library. */

#ifndef CHECKS_H
#define CHECKS_H

#include <stddef.h>

#include "smaugt.h"

#define MAX_PK SMAUGT_MODE5_PK_BYTES
#define MAX_SK SMAUGT_MODE5_SK_BYTES
#define MAX_CT SMAUGT_MODE5_CT_BYTES
#define SS SMAUGT_SS_BYTES
#define SETS 4

#define copy __builtin_memcpy
#define fill __builtin_memset
#define same(a, b, length) (__builtin_memcmp(a, b, length) == 0)

#define QUOTE(text) #text
#define QUOTE_VALUE(macro) QUOTE(macro)
#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__ ":" QUOTE_VALUE(__LINE__) ": " #condition))

struct set {
    const char *name, *mode;
    size_t rank, pk, sk, ct, mu;
    int (*keypair_internal)(uint8_t *, uint8_t *, uint8_t *, uint8_t *);
    int (*enc_internal)(uint8_t *, uint8_t *, const uint8_t *, const uint8_t *);
    int (*dec_internal)(uint8_t *, const uint8_t *, const uint8_t *);
    int (*dec)(uint8_t *, const uint8_t *, const uint8_t *);
#if __STDC_HOSTED__
    int (*keypair)(uint8_t *, uint8_t *);
    int (*enc)(uint8_t *, uint8_t *, const uint8_t *);
#endif
};

extern const struct set sets[SETS];

/* One key exchange. There is a single one, as the smallest board has 16 KiB of RAM. */
extern struct exchange {
    uint8_t seed[64], mu[32], pk[MAX_PK], sk[MAX_SK], ct[MAX_CT], ss[SS];
} good;

/* Each platform supplies these two. */
void print(const char *text);
_Noreturn void fail(const char *what);

int all_zero(const uint8_t *bytes, size_t length);
void print_hex(const uint8_t *bytes, size_t length, const char *digits);

/* Prints the set's line of kat/accumulated.txt, and leaves the last round in `good`. */
void print_accumulated(const struct set *set);

/* These start from `good`. */
void check_null_pointers(const struct set *set);
void check_bad_keys(const struct set *set);
void check_overlaps(const struct set *set);

#endif
