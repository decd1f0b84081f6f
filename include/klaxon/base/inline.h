/* Advice to the compiler on the few paths that every record takes, where calls, saved registers and
 * stack canaries would cost as much as the work. Use it only where a profile shows a gain. */
#pragma once

/* A function that shrinks to a few instructions once its arguments are literals. */
#define KLX_INLINE static inline __attribute__((always_inline))

/* Work that most records do not need, kept out of the function that they all pass through. */
#define KLX_NOINLINE __attribute__((noinline))
