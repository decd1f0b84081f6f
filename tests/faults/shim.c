/* Preloaded into klaxon, this makes one call fail. It needs glibc, and a build without sanitizers.
 *
 *   FAULT_KIND    "memory" or "disk": the calls that are counted
 *   FAULT_AT      the number of the one that fails, from 1
 *   FAULT_LASTS   if set, all later ones fail too
 *   FAULT_CENSUS  a file that gets a line for each call: its number, a hash of its callers, the
 *                 library that made it, and 1 if a fork has settled it
 *   FAULT_FORKS   if set, each allocation is first failed in a fork, which is far quicker than a
 *                 run of its own. That settles it if the fork stops at once, as it should. */
#undef _FILE_OFFSET_BITS /* each function is defined under its own name */
#undef _FORTIFY_SOURCE

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/single_threaded.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum kind {
    NONE,
    MEMORY,
    DISK
};

enum {
    IN_THIS_FILE = 4, /* frames, at most */
    CALLERS = 8,
};

static enum kind counted;
static long failing;
static bool lasts, forks, is_fork;
static int census = -1;
static atomic_long calls;

__attribute__((constructor)) static void arm(void)
{
    const char *kind = getenv("FAULT_KIND"), *at = getenv("FAULT_AT");
    const char *path = getenv("FAULT_CENSUS");
    failing = at ? strtol(at, NULL, 10) : 0;
    lasts = getenv("FAULT_LASTS") != NULL;
    forks = getenv("FAULT_FORKS") != NULL;
    if (path)
        census = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    backtrace((void *[1]){0}, 1); /* the first call allocates */
    if (kind)
        counted = strcmp(kind, "memory") == 0 ? MEMORY : DISK;
}

static void record(long number, bool settled)
{
    void *callers[CALLERS];
    int count = backtrace(callers, CALLERS);
    uintptr_t hash = 0;
    Dl_info here, place, caller;
    dladdr(&census, &here);
    caller = here;
    for (int i = count; i-- > 0;) {
        hash = hash * 1000003 + (uintptr_t)callers[i];
        if (i < IN_THIS_FILE + 1 && dladdr(callers[i], &place) && place.dli_fbase != here.dli_fbase)
            caller = place;
    }
    char line[128];
    int length = snprintf(line, sizeof line, "%ld %jx %.60s %d\n", number, hash,
                          basename(caller.dli_fname), settled);
    syscall(SYS_write, census, line, length);
}

/* Whether a fork in which this allocation fails says "out of memory" and exits with 2, and no more.
 * It also returns in that fork, with `is_fork` set and none of the parent's files open. */
static bool stops_in_fork(void)
{
    int ends[2];
    /* The pipe is read only at the end, and a fork that carries on may print more than it holds. */
    pid_t child = pipe2(ends, O_NONBLOCK) == 0 ? fork() : -1;
    if (child < 0)
        abort();
    if (child == 0) {
        is_fork = true;
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        closefrom(STDERR_FILENO + 1);
        return false;
    }
    int status;
    char said[64] = "";
    close(ends[1]);
    bool stopped = waitpid(child, &status, 0) == child && status == W_EXITCODE(2, 0) &&
                   syscall(SYS_read, ends[0], said, sizeof said - 1) > 0 &&
                   strcmp(said, "klaxon: error: out of memory\n") == 0;
    close(ends[0]);
    return stopped;
}

/* GnuTLS's libtasn1 crashes when an allocation fails. */
static bool is_for_fragile_library(void)
{
    void *callers[CALLERS];
    Dl_info place;
    for (int i = backtrace(callers, CALLERS); i-- > 0;)
        if (dladdr(callers[i], &place) && strstr(place.dli_fname, "libtasn1"))
            return true;
    return false;
}

static bool fails(enum kind kind)
{
    if (is_fork)
        _exit(0); /* it has carried on, and only a whole run can show to what end */
    if (kind != counted)
        return false;
    long number = ++calls;
    /* A fork has none of the other threads, so it would prove nothing about a program with some. */
    bool settled = forks && kind == MEMORY && __libc_single_threaded && stops_in_fork();
    if (census >= 0 && !is_fork)
        record(number, settled);
    if (!is_fork && number != failing && !(lasts && number > failing))
        return false;
    if (is_for_fragile_library())
        return false;
    errno = kind == MEMORY ? ENOMEM : EIO;
    return true;
}

/* Pipes, sockets and event descriptors are no disks. */
static bool fails_on(int fd)
{
    struct stat status;
    return counted == DISK && fstat(fd, &status) == 0 &&
           (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)) && fails(DISK);
}

/* dlsym() may allocate, so these go to glibc by its own names for them. */
__typeof__(malloc) __libc_malloc;
__typeof__(calloc) __libc_calloc;
__typeof__(realloc) __libc_realloc;

void *malloc(size_t size)
{
    return fails(MEMORY) ? NULL : __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
    return fails(MEMORY) ? NULL : __libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
    return fails(MEMORY) ? NULL : __libc_realloc(ptr, size);
}

/* glibc's own calls realloc(), and would be taken for the caller. */
void *reallocarray(void *ptr, size_t nmemb, size_t size)
{
    size_t bytes;
    return __builtin_mul_overflow(nmemb, size, &bytes) ? NULL : realloc(ptr, bytes);
}

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

/* Its flags say whether a call of open() has a mode. */
#define MODE_AFTER(flags)                                         \
    __extension__({                                               \
        va_list rest;                                             \
        va_start(rest, flags);                                    \
        mode_t mode = (flags)&O_CREAT ? va_arg(rest, mode_t) : 0; \
        va_end(rest);                                             \
        mode;                                                     \
    })

int open64(const char *file, int oflag, ...)
{
    return fails(DISK) ? -1 : REAL(open64)(file, oflag, MODE_AFTER(oflag));
}

int openat64(int fd, const char *file, int oflag, ...)
{
    return fails(DISK) ? -1 : REAL(openat64)(fd, file, oflag, MODE_AFTER(oflag));
}

FILE *fopen64(const char *filename, const char *modes)
{
    return fails(DISK) ? NULL : REAL(fopen64)(filename, modes);
}

DIR *opendir(const char *name)
{
    return fails(DISK) ? NULL : REAL(opendir)(name);
}

struct dirent64 *readdir64(DIR *dirp)
{
    return fails(DISK) ? NULL : REAL(readdir64)(dirp);
}

int stat64(const char *file, struct stat64 *buf)
{
    return fails(DISK) ? -1 : REAL(stat64)(file, buf);
}

int lstat64(const char *file, struct stat64 *buf)
{
    return fails(DISK) ? -1 : REAL(lstat64)(file, buf);
}

int statx(int dirfd, const char *path, int flags, unsigned mask, struct statx *buf)
{
    return fails(DISK) ? -1 : REAL(statx)(dirfd, path, flags, mask, buf);
}

ssize_t read(int fd, void *buf, size_t nbytes)
{
    return fails_on(fd) ? -1 : REAL(read)(fd, buf, nbytes);
}

ssize_t pread64(int fd, void *buf, size_t nbytes, off64_t offset)
{
    return fails_on(fd) ? -1 : REAL(pread64)(fd, buf, nbytes, offset);
}

ssize_t write(int fd, const void *buf, size_t n)
{
    return fails_on(fd) ? -1 : REAL(write)(fd, buf, n);
}

int fsync(int fd)
{
    return fails_on(fd) ? -1 : REAL(fsync)(fd);
}

int renameat(int oldfd, const char *old, int newfd, const char *new)
{
    return fails(DISK) ? -1 : REAL(renameat)(oldfd, old, newfd, new);
}
