/* A slow SHAKE, so that the tests share no code with the library. */

#ifndef SHAKE_H
#define SHAKE_H

#include <stddef.h>
#include <stdint.h>

struct sponge {
    uint64_t lanes[25];
    size_t rate, position;
    uint8_t padding; /* Zero once squeezing has begun. */
};

#define SHAKE128 {.rate = 168, .padding = 0x1F}
#define SHAKE256 {.rate = 136, .padding = 0x1F}
#define SHA3_512 {.rate = 72, .padding = 0x06}

void absorb(struct sponge *sponge, const uint8_t *bytes, size_t length);
void squeeze(struct sponge *sponge, uint8_t *bytes, size_t length);

#endif
