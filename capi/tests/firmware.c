/* The checks on a bare Cortex-M, reporting through semihosting. QEMU loads and zeroes the RAM. */

#include "checks.h"

#define STACK_LIMIT 5632
#define PAINT 0xC5C5C5C5u

extern uint32_t stack_bottom[], stack_top[];

static void semihost(uint32_t operation, const void *argument) {
    register uint32_t r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
}

static _Noreturn void finish(uint32_t status) {
    enum { EXIT_EXTENDED = 0x20, APPLICATION_EXIT = 0x20026 };
    for (;;) semihost(EXIT_EXTENDED, (uint32_t[]){APPLICATION_EXIT, status});
}

void print(const char *text) {
    enum { WRITE_STRING = 4 };
    semihost(WRITE_STRING, text);
}

void fail(const char *what) {
    print("failed: ");
    print(what);
    print("\n");
    finish(1);
}

/* Whether the stack below `top` holds eight bytes in a row of `secret`. Inlined, so that it leaves
 * that stack as it was. */
static inline __attribute__((always_inline)) int remains(const void *top, const uint8_t *secret, size_t length) {
    for (const uint8_t *part = secret; part < secret + length; part += 8) {
        for (const volatile uint8_t *at = (uint8_t *)stack_bottom; at + 8 <= (const uint8_t *)top; at++) {
            int matched = 0;
            while (matched < 8 && at[matched] == part[matched]) matched++;
            if (matched == 8) return 1;
        }
    }
    return 0;
}

static __attribute__((noinline)) void check_stack(const struct set *set) {
    uint32_t *top;
    __asm__ volatile("mov %0, sp" : "=r"(top));
    for (int operation = 0; operation < 3; operation++) {
        volatile uint32_t *word;
        for (word = stack_bottom; word < top; word++) *word = PAINT;
        if (operation == 0) CHECK(set->keypair_internal(good.pk, good.sk, good.seed, good.seed + 32) == 0);
        if (operation == 1) CHECK(set->enc_internal(good.ct, good.ss, good.pk, good.mu) == 0);
        if (operation == 2) CHECK(set->dec_internal(good.ss, good.ct, good.sk) == 0);
        CHECK(!remains(top, good.seed, 64) && !remains(top, good.mu, set->mu));
        CHECK(!remains(top, good.ss, SS) && !remains(top, good.sk, set->sk - set->pk));
        for (word = stack_bottom; *word == PAINT;) word++;
        CHECK(4 * (top - word) <= STACK_LIMIT);
    }
}

static void fault(void) {
    fail("the processor faulted");
}

_Noreturn void reset(void) {
#ifdef __ARM_FP
    /* Hard-float code may use the floating-point registers, which start disabled. */
    *(volatile uint32_t *)0xE000ED88 |= 0xF << 20;
    __asm__ volatile("dsb; isb" ::: "memory");
#endif
    for (const struct set *set = sets; set < sets + SETS; set++) {
        print_accumulated(set);
        check_null_pointers(set);
        check_bad_keys(set);
        check_overlaps(set);
        check_stack(set);
    }
    finish(0);
}

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {reset, fault, fault}};
