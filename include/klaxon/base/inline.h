/* Advice to the compiler on the few paths that every record takes, where calls, saved registers and
 * stack canaries would cost as much as the work. Use it only where a profile shows a gain. */
#pragma once

/* A function that shrinks to a few instructions once its arguments are literals. */
#define KLX_INLINE static inline __attribute__((always_inline))

/* A KLX_FLATTEN function is compiled as one piece with all that it calls, in a release build even
 * across files, short of what is KLX_NOINLINE: work that most records do not need. */
#define KLX_FLATTEN __attribute__((flatten))
#define KLX_NOINLINE __attribute__((noinline))
