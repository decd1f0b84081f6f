/* Three stages, of which plain UTF-8 needs only the first: stored bytes, expanded bytes, text.
 * A stage that meets a failure notes it and gives what it has; the failure is reported once nothing
 * more comes out. */
#include "klaxon/input/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "file_type.h"
#include "growing.h"
#include "klaxon/base/text.h"
#include "tar.h"

struct klx_reader {
    char *name;
    int fd;
    bool owns_fd, growing;
    bool ended, failed;
    struct klx_error failure;

    size_t chunk_size; /* of `stored` and `expanded` */
    char *stored;
    klx_str unused; /* of `stored` */
    uint64_t bytes_read;

    const struct klx_compression *compression; /* or NULL */
    void *decoder;
    char *expanded;
    bool in_member;
    bool drained; /* the decoder holds nothing back */

    bool in_tar;
    uint64_t tar_left; /* of its one file */

    bool type_known;
    struct klx_file_type type;
    struct klx_buf sample; /* the start, if it came in pieces too small to tell the type */
    struct klx_buf undecoded, decoded; /* unless it is UTF-8 */
};

static struct klx_reader *new_reader(int fd, const char *name)
{
    struct klx_reader *reader = klx_alloc(1, sizeof *reader);
    reader->name = klx_strdup(name);
    reader->fd = fd;
    reader->chunk_size = KLX_CHUNK;
    return reader;
}

struct klx_reader *klx_reader_open(const char *path, struct klx_error *error)
{
    if (strcmp(path, "-") == 0)
        return new_reader(STDIN_FILENO, "stdin");

    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (fd < 0) {
        klx_fail_errno(error, "%s", path);
        return NULL;
    }
    posix_fadvise(fd, 0, 0, POSIX_FADV_SEQUENTIAL);
    struct klx_reader *reader = new_reader(fd, path);
    reader->owns_fd = true;
    return reader;
}

struct klx_reader *klx_reader_growing(int fd, const char *path)
{
    struct klx_reader *reader = new_reader(fd, path);
    reader->growing = true;
    return reader;
}

void klx_reader_close(struct klx_reader *reader)
{
    if (!reader)
        return;
    if (reader->owns_fd)
        close(reader->fd);
    if (reader->decoder)
        reader->compression->free(reader->decoder);
    klx_buf_free(&reader->undecoded);
    klx_buf_free(&reader->decoded);
    klx_buf_free(&reader->sample);
    free(reader->expanded);
    free(reader->stored);
    free(reader->name);
    free(reader);
}

uint64_t klx_reader_position(const struct klx_reader *reader)
{
    return reader->bytes_read - reader->unused.len;
}

bool klx_reader_refused(const struct klx_reader *reader)
{
    return reader->type.refusal != NULL;
}

bool klx_reader_is_compressed(const struct klx_reader *reader)
{
    return reader->compression != NULL;
}

bool klx_reader_in_member(const struct klx_reader *reader)
{
    return reader->in_member;
}

KLX_PRINTF(2, 3) static void fail(struct klx_reader *reader, const char *format, ...)
{
    struct klx_buf why = {0};
    va_list arguments;
    va_start(arguments, format);
    klx_buf_vprintf(&why, format, arguments);
    va_end(arguments);
    klx_fail(&reader->failure, "%s: %s", reader->name, klx_buf_text(&why));
    klx_buf_free(&why);
    reader->failed = true;
}

/* Adds to `unused`, which is empty or lies at the start of `stored`. False if nothing came. */
static bool read_more(struct klx_reader *reader)
{
    if (reader->ended || reader->failed)
        return false;
    if (!reader->stored)
        reader->stored = klx_realloc(NULL, reader->chunk_size, 1);
    char *into = reader->stored + reader->unused.len;
    size_t room = reader->chunk_size - reader->unused.len;
    ssize_t got = TEMP_FAILURE_RETRY(reader->growing
                                         ? pread(reader->fd, into, room, (off_t)reader->bytes_read)
                                         : read(reader->fd, into, room));
    if (got < 0) {
        klx_fail_errno(&reader->failure, "%s", reader->name);
        reader->failed = true;
        return false;
    }
    reader->ended = got == 0 && !reader->growing;
    reader->unused = (klx_str){reader->stored, reader->unused.len + (size_t)got};
    reader->bytes_read += (uint64_t)got;
    return got > 0;
}

static void look_for_compression(struct klx_reader *reader)
{
    /* No magic holds a newline, and a pipe may have no more for a long time. */
    while (reader->unused.len < KLX_LONGEST_MAGIC &&
           klx_str_find_byte(reader->unused, '\n') == KLX_NOT_FOUND && read_more(reader))
        continue;
    reader->compression = klx_compression_of_content(reader->unused);
    if (reader->compression)
        reader->expanded = klx_realloc(NULL, reader->chunk_size, 1);
}

static size_t expand_some(struct klx_reader *reader)
{
    /* Tapes and block devices pad a file with zeros. */
    while (!reader->in_member && klx_str_eat(&reader->unused, KLX_STR("\0")))
        continue;
    if (reader->unused.len == 0 && (!reader->in_member || reader->drained))
        return 0;
    if (!reader->in_member)
        reader->decoder = reader->compression->start(reader->decoder);

    struct klx_decompression step = {reader->unused, reader->expanded, .room = reader->chunk_size};
    reader->compression->run(reader->decoder, &step);
    reader->unused = step.in;
    reader->in_member = !step.member_ended;
    reader->drained = step.written < step.room;
    if (step.damage)
        fail(reader, "the %s data is damaged near byte %" PRIu64 " (%s)", reader->compression->name,
             klx_reader_position(reader), step.damage);
    return step.written;
}

static klx_str next_expanded(struct klx_reader *reader)
{
    while (!reader->failed) {
        size_t length = expand_some(reader);
        if (length > 0)
            return (klx_str){reader->expanded, length};
        if (reader->unused.len == 0 && !read_more(reader))
            break;
    }
    if (reader->ended && reader->in_member && !reader->failed)
        fail(reader, "the %s data is cut short; copy the file again", reader->compression->name);
    return (klx_str){0};
}

/* The next bytes of the file without its compression. */
static klx_str next_bytes(struct klx_reader *reader)
{
    if (reader->bytes_read == 0)
        look_for_compression(reader);
    if (reader->compression)
        return next_expanded(reader);
    if (reader->unused.len == 0)
        read_more(reader);
    klx_str bytes = reader->unused;
    reader->unused.len = 0;
    return bytes;
}

/* Only zeros may follow the one file of a tar archive. */
static klx_str without_tar_end(struct klx_reader *reader, klx_str bytes)
{
    klx_str content = klx_str_head(bytes, KLX_MIN(bytes.len, reader->tar_left));
    reader->tar_left -= content.len;
    for (size_t i = content.len; i < bytes.len && !reader->failed; i++)
        if (bytes.ptr[i])
            fail(reader, "is a tar archive of several files; unpack it with `tar xf`");
    return content;
}

static klx_str next_content(struct klx_reader *reader)
{
    klx_str bytes, content;
    do {
        bytes = next_bytes(reader);
        content = reader->in_tar ? without_tar_end(reader, bytes) : bytes;
    } while (bytes.len && !content.len && !reader->failed);
    if (reader->ended && reader->tar_left && !bytes.len && !reader->failed)
        fail(reader, "the tar archive is cut short; copy the file again");
    return content;
}

/* A whole line tells as much as a full sample, and a pipe may have no more for a long time. */
static bool tells_type(klx_str start)
{
    return start.len >= KLX_ENCODING_SAMPLE ||
           (start.len > 1 && klx_str_ends(start, KLX_STR("\n")) &&
            klx_str_find_byte(start, '\0') == KLX_NOT_FOUND);
}

static klx_str decode(struct klx_reader *reader, klx_str bytes)
{
    struct klx_buf *held = &reader->undecoded;
    klx_buf_add(held, bytes);
    klx_buf_rewind(&reader->decoded, 0);
    klx_str rest = klx_buf_view(held);
    if (!klx_decode(reader->type.encoding, &rest, &reader->decoded)) {
        fail(reader, "is %s, which this system cannot convert; save it as UTF-8",
             reader->type.encoding.name);
        rest.len = 0;
    } else if (bytes.len == 0 && rest.len > 0 && reader->ended) {
        klx_utf8_add(&reader->decoded, KLX_REPLACEMENT_CHARACTER);
        rest.len = 0;
    }
    if (rest.len > 0)
        memmove(held->data, rest.ptr, rest.len);
    klx_buf_rewind(held, rest.len);
    return klx_buf_view(&reader->decoded);
}

/* The first bytes after the byte order mark, once there are enough to tell the type. */
static klx_str first_bytes(struct klx_reader *reader)
{
    klx_str start = next_bytes(reader);
    if (reader->sample.len > 0 || !tells_type(start)) {
        klx_buf_add(&reader->sample, start);
        while (start.len > 0 && !tells_type(klx_buf_view(&reader->sample))) {
            start = next_bytes(reader);
            klx_buf_add(&reader->sample, start);
        }
        bool more_to_come = reader->growing && reader->in_member && !reader->failed;
        if (start.len == 0 && more_to_come)
            return start;
        start = klx_buf_view(&reader->sample);
    }

    uint64_t size;
    if (klx_tar_wraps_its_namesake(start, reader->name, &size)) {
        reader->in_tar = true;
        reader->tar_left = size;
        start = without_tar_end(reader, klx_str_from(start, KLX_TAR_HEADER));
    }
    reader->type = klx_file_type_of(start);
    reader->type_known = true;
    if (reader->type.compression)
        fail(reader, "is compressed twice; use `%s FILE` as input",
             (reader->compression ? reader->compression : reader->type.compression)->program);
    else if (reader->type.refusal)
        fail(reader, "%s", reader->type.refusal);
    else
        return klx_str_from(start, reader->type.encoding.mark);
    return (klx_str){0};
}

static klx_str next_text(struct klx_reader *reader)
{
    klx_str bytes = reader->type_known ? (klx_str){0} : first_bytes(reader);
    for (; reader->type_known; bytes.len = 0) {
        if (bytes.len == 0 && !reader->failed)
            bytes = next_content(reader);
        klx_str text = reader->type.encoding.name ? decode(reader, bytes) : bytes;
        if (text.len > 0 || bytes.len == 0)
            return text;
    }
    return bytes;
}

bool klx_reader_next(struct klx_reader *reader, klx_str *chunk, struct klx_error *error)
{
    *chunk = next_text(reader);
    if (chunk->len > 0 || !reader->failed)
        return true;
    *error = reader->failure;
    return false;
}

void klx_read_head(const char *path, struct klx_buf *head)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (fd < 0)
        return;
    struct klx_reader *reader = klx_reader_growing(fd, path);
    reader->chunk_size = KLX_MAX(head->limit, KLX_ENCODING_SAMPLE);
    for (klx_str chunk; head->len < head->limit && (chunk = next_text(reader)).len;)
        klx_buf_add(head, chunk);
    klx_reader_close(reader);
    close(fd);
}
