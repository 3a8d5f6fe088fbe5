#include "shake.h"

static uint64_t rotate(uint64_t lane, unsigned by) {
    return lane << (by & 63) | lane >> (-by & 63);
}

/* The steps of FIPS 202, with the offsets and round constants computed as it defines them. */
static void permute(uint64_t a[25]) {
    uint8_t lfsr = 1;
    for (int round = 0; round < 24; round++) {
        uint64_t c[5];
        for (int x = 0; x < 5; x++) c[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
        for (int i = 0; i < 25; i++) a[i] ^= c[(i + 4) % 5] ^ rotate(c[(i + 1) % 5], 1);

        uint64_t moving = a[1];
        for (unsigned t = 0, x = 1, y = 0; t < 24; t++) {
            unsigned next_y = (2 * x + 3 * y) % 5;
            x = y, y = next_y;
            uint64_t displaced = a[x + 5 * y];
            a[x + 5 * y] = rotate(moving, (t + 1) * (t + 2) / 2);
            moving = displaced;
        }

        for (int row = 0; row < 25; row += 5) {
            for (int x = 0; x < 5; x++) c[x] = a[row + x];
            for (int x = 0; x < 5; x++) a[row + x] ^= ~c[(x + 1) % 5] & c[(x + 2) % 5];
        }

        for (int j = 0; j < 7; j++) {
            a[0] ^= (uint64_t)(lfsr & 1) << ((1 << j) - 1);
            lfsr = (uint8_t)(lfsr << 1 ^ (lfsr >> 7) * 0x71);
        }
    }
}

static void mix(struct sponge *sponge, size_t position, uint8_t byte) {
    sponge->lanes[position / 8] ^= (uint64_t)byte << 8 * (position % 8);
}

static void next_block(struct sponge *sponge) {
    permute(sponge->lanes);
    sponge->position = 0;
}

void absorb(struct sponge *sponge, const uint8_t *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        mix(sponge, sponge->position++, bytes[i]);
        if (sponge->position == sponge->rate) next_block(sponge);
    }
}

void squeeze(struct sponge *sponge, uint8_t *bytes, size_t length) {
    if (sponge->padding) {
        mix(sponge, sponge->position, sponge->padding);
        mix(sponge, sponge->rate - 1, 0x80);
        sponge->padding = 0;
        next_block(sponge);
    }
    for (size_t i = 0; i < length; i++) {
        bytes[i] = (uint8_t)(sponge->lanes[sponge->position / 8] >> 8 * (sponge->position % 8));
        if (++sponge->position == sponge->rate) next_block(sponge);
    }
}
