/* A thread that does something which may hang, such as writing to a disk or a pipe, so that the
 * main loop need not. Its owner never waits for it without a deadline. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

#include "klaxon/base/time.h"

struct klx_worker {
    pthread_mutex_t lock; /* guards the flags here and whatever the owner shares with the thread */
    pthread_cond_t changed; /* broadcast after any such change */
    bool stopping;

    bool finished;
    bool frees_context; /* since its owner has not waited for it */
    pthread_t thread;
    void (*run)(void *context);
    void *context;
};

/* `run` is called with the lock held. It lets go of it around slow work, and returns with it held
 * once it sees `stopping`. */
void klx_worker_start(struct klx_worker *worker, const char *name, void (*run)(void *context),
                      void *context);

/* With the lock held, on either side: sleeps until `changed`. False once `deadline` has passed. */
bool klx_worker_wait(struct klx_worker *worker, klx_mono deadline);

/* On the thread, with the lock held: sleeps until `deadline`. False if it is to stop. */
bool klx_worker_sleep(struct klx_worker *worker, klx_mono deadline);

/* False if the thread still hangs at `deadline`. All that it can reach must then be left in place,
 * which is harmless because the process is about to exit. */
bool klx_worker_stop(struct klx_worker *worker, klx_mono deadline);

/* As klx_worker_stop(), and frees the context, which holds the worker: now, or when the thread
 * ends. */
void klx_worker_stop_and_free(struct klx_worker *worker, klx_mono deadline);

/* Prepares a condition variable for klx_cond_wait_until(). */
void klx_cond_init(pthread_cond_t *cond);

/* False once `deadline` has passed. */
bool klx_cond_wait_until(pthread_cond_t *cond, pthread_mutex_t *lock, klx_mono deadline);
