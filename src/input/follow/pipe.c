/* Following stdin or a named pipe, until it is closed. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "input/discover/log_name.h"
#include "input/read/file_info.h"
#include "input/read/file_type.h"
#include "line_reader.h"

struct pipe {
    struct klx_backend backend;
    char *path;
    int epoll;
    struct klx_lines lines;
    uint64_t inode; /* of the pipe to which the unfinished line belongs */
    bool started, has_output;
    enum klx_source_state state;
    struct klx_error why;
};

static bool is_stdin(const struct pipe *pipe)
{
    return strcmp(pipe->path, "-") == 0;
}

static const char *name_of(const struct pipe *pipe)
{
    return is_stdin(pipe) ? "stdin" : pipe->path;
}

static void start(struct pipe *pipe)
{
    pipe->started = true;
    int fd = is_stdin(pipe) ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                            : open(pipe->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0) {
        pipe->lines.cause = errno;
        return;
    }
    klx_lines_open(&pipe->lines, fd, pipe->epoll);

    /* A reload finds the same pipe, a restart another. */
    struct klx_file_info info = {0};
    if (!klx_file_info_of_fd(fd, &info) || info.id.inode != pipe->inode)
        klx_lines_drop(&pipe->lines);
    pipe->inode = info.id.inode;
}

static void finish(struct pipe *pipe, struct klx_backend_context *context)
{
    klx_backend_deliver(context, klx_lines_held(&pipe->lines));
    klx_backend_end_file(context);
    klx_lines_drop(&pipe->lines);
    errno = pipe->lines.cause;
    pipe->state = errno ? KLX_SOURCE_UNREADABLE : KLX_SOURCE_ENDED;
    if (errno)
        klx_fail_errno(&pipe->why, "%s", name_of(pipe));
    else
        klx_fail(&pipe->why, "%s: has been closed", name_of(pipe));
}

static bool accept_type(struct pipe *pipe, klx_str *first)
{
    struct klx_file_type type = klx_file_type_of(klx_buf_view(&pipe->lines.buffer));
    pipe->has_output = true;
    *first = klx_str_from(*first, type.encoding.mark);
    if (klx_file_type_is_plain(type))
        return true;

    if (type.encoding.name)
        klx_fail(&pipe->why, "%s: is %s; pipe it through `iconv -f %s -t UTF-8`", name_of(pipe),
                 type.encoding.name, type.encoding.name);
    else if (type.compression)
        klx_fail(&pipe->why, "%s: is compressed with %s; pipe it through `%s`", name_of(pipe),
                 type.compression->name, type.compression->program);
    else
        klx_fail(&pipe->why, "%s: %s", name_of(pipe), type.refusal);
    pipe->state = KLX_SOURCE_UNREADABLE;
    klx_lines_close(&pipe->lines);
    klx_lines_drop(&pipe->lines);
    return false;
}

static enum klx_read_result read_more(struct klx_backend *backend,
                                      struct klx_backend_context *context)
{
    struct pipe *pipe = (struct pipe *)backend;
    if (!pipe->started)
        start(pipe);
    klx_str lines;
    if (klx_lines_next(&pipe->lines, context, &lines)) {
        if (pipe->has_output || accept_type(pipe, &lines))
            klx_backend_deliver(context, lines);
        return KLX_MORE;
    }
    if (!pipe->lines.open && pipe->state == KLX_SOURCE_READING)
        finish(pipe, context);
    return KLX_AT_END;
}

static klx_time modified(const struct klx_backend *backend)
{
    (void)backend;
    return 0;
}

static enum klx_source_state state(const struct klx_backend *backend, const char **why)
{
    const struct pipe *pipe = (const struct pipe *)backend;
    *why = pipe->why.text;
    return pipe->state;
}

static void save(const struct klx_backend *backend, struct klx_buf *out)
{
    const struct pipe *pipe = (const struct pipe *)backend;
    klx_put_uint(out, pipe->inode);
    klx_put_bytes(out, klx_lines_held(&pipe->lines));
}

static void load(struct klx_backend *backend, struct klx_decoder *in)
{
    struct pipe *pipe = (struct pipe *)backend;
    pipe->inode = klx_get_uint(in);
    klx_buf_add(&pipe->lines.buffer, klx_str_head(klx_get_bytes(in), KLX_CHUNK));
}

static void free_pipe(struct klx_backend *backend)
{
    struct pipe *pipe = (struct pipe *)backend;
    klx_lines_close(&pipe->lines);
    klx_lines_drop(&pipe->lines);
    free(pipe->path);
    free(pipe);
}

static const struct klx_backend_kind pipe_kind = {
    .tag = 'p',
    .piped = true,
    .read = read_more,
    .modified = modified,
    .state = state,
    .save = save,
    .load = load,
    .free = free_pipe,
};

static struct klx_backend *open_feed(const char *path, int epoll, struct klx_labels *labels)
{
    struct klx_file_info info;
    if (strcmp(path, "-") == 0) {
        klx_labels_set(labels, "source", KLX_STR("stdin"));
    } else if (klx_file_info_of_path(path, &info) && S_ISFIFO(info.mode)) {
        struct klx_log_name name = klx_log_name_of(path);
        klx_labels_merge(labels, &name.labels);
        klx_log_name_free(&name);
    } else {
        return NULL;
    }

    struct pipe *pipe = klx_alloc(1, sizeof *pipe);
    *pipe = (struct pipe){.backend = {&pipe_kind}, .path = klx_strdup(path), .epoll = epoll};
    return &pipe->backend;
}

const struct klx_source_kind klx_path_source = {.number = 0, .open_feed = open_feed};
