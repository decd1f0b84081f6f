#include "tail.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "input/discover/file_order.h"
#include "input/read/file_type.h"

struct klx_tail *klx_tail_new(const char *path, const struct klx_file_info *info,
                              struct klx_log_name name_taken, klx_mono now)
{
    struct klx_tail *tail = klx_alloc(1, sizeof *tail);
    *tail = (struct klx_tail){
        .id = info->id,
        .info = *info,
        .path = klx_strdup(path),
        .name = name_taken,
        .watch = -1,
        .seen = true,
        .active = now,
        .fd = -1,
    };
    return tail;
}

static void close_reader(struct klx_tail *tail)
{
    klx_reader_close(tail->reader);
    klx_buf_free(&tail->window);
    tail->reader = NULL;
    tail->window_offset = 0;
}

void klx_tail_close(struct klx_tail *tail)
{
    close_reader(tail);
    if (tail->fd >= 0)
        close(tail->fd);
    tail->fd = -1;
}

void klx_tail_free(struct klx_tail *tail)
{
    if (!tail)
        return;
    klx_tail_close(tail);
    klx_log_name_free(&tail->name);
    klx_buf_free(&tail->head);
    free(tail->problem);
    free(tail->path);
    free(tail);
}

static void set_problem(struct klx_tail *tail, struct klx_backend_context *context,
                        const struct klx_error *error)
{
    context->stats->read_errors += tail->problem == NULL;
    free(tail->problem);
    tail->problem = klx_strdup(error->text);
}

static void clear_problem(struct klx_tail *tail)
{
    free(tail->problem);
    tail->problem = NULL;
    tail->retry = false;
}

static enum klx_access fail_errno(struct klx_tail *tail, struct klx_backend_context *context)
{
    struct klx_error error;
    klx_fail_errno(&error, "%s", tail->path);
    set_problem(tail, context, &error);
    klx_tail_close(tail);
    tail->resting = tail->retry = true;
    return KLX_ACCESS_FAILED;
}

static void note_info(struct klx_tail *tail, const struct klx_file_info *info, klx_mono now)
{
    if (info->size != tail->info.size || info->modified != tail->info.modified) {
        tail->active = now;
        tail->resting = false;
        tail->original = NULL;
        if (!tail->retry)
            clear_problem(tail);
    }
    tail->info = *info;
}

/* A file that is renamed to something that klaxon does not know as a rotation stays in its log. */
static void note_path(struct klx_tail *tail, const char *path)
{
    struct klx_log_name name = klx_log_name_of(path);
    if (strcmp(name.unrotated, tail->name.unrotated) == 0)
        tail->name.age = name.age;
    else
        tail->name.age.live = false;
    klx_log_name_free(&name);
    free(tail->path);
    tail->path = klx_strdup(path);
}

void klx_tail_seen(struct klx_tail *tail, const char *path, const struct klx_file_info *info,
                   klx_mono now)
{
    if (strcmp(path, tail->path) != 0) {
        note_path(tail, path);
        tail->active = now;
    }
    note_info(tail, info, now);
    tail->seen = true;
    tail->gone = false;
    tail->resting &= !tail->retry;
}

static enum klx_access open_file(struct klx_tail *tail, struct klx_backend_context *context)
{
    /* O_NONBLOCK, in case the path has become a pipe since it was scanned. */
    tail->fd = open(tail->path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (tail->fd < 0)
        return errno == ENOENT ? KLX_ACCESS_STALE : fail_errno(tail, context);
    struct klx_file_info info;
    if (!klx_file_info_of_fd(tail->fd, &info))
        return fail_errno(tail, context);
    if (!klx_str_equal(klx_file_id_key(&info.id), klx_file_id_key(&tail->id))) {
        klx_tail_close(tail);
        return KLX_ACCESS_STALE;
    }
    if (tail->retry)
        clear_problem(tail);
    tail->resting = false;
    return KLX_ACCESS_DONE;
}

static enum klx_access read_stored(struct klx_tail *tail, struct klx_backend_context *context,
                                   uint64_t offset, size_t length, klx_str *bytes)
{
    ssize_t got = TEMP_FAILURE_RETRY(pread(tail->fd, context->scratch, length, (off_t)offset));
    if (got < 0)
        return fail_errno(tail, context);
    *bytes = (klx_str){context->scratch, (size_t)got};
    context->work += bytes->len;
    return KLX_ACCESS_DONE;
}

static void slide_window(struct klx_tail *tail, uint64_t offset)
{
    size_t passed = (size_t)KLX_MIN(offset - tail->window_offset, tail->window.len);
    if (passed == 0)
        return;
    memmove(tail->window.data, tail->window.data + passed, tail->window.len - passed);
    klx_buf_rewind(&tail->window, tail->window.len - passed);
    tail->window_offset += passed;
}

static enum klx_access read_decoded(struct klx_tail *tail, struct klx_backend_context *context,
                                    uint64_t offset, size_t length, klx_str *bytes)
{
    if (offset < tail->window_offset)
        close_reader(tail);
    if (!tail->reader)
        tail->reader = klx_reader_growing(tail->fd, tail->path);

    slide_window(tail, offset);
    while (tail->window.len < length) {
        struct klx_error error;
        klx_str chunk;
        if (!klx_reader_next(tail->reader, &chunk, &error))
            set_problem(tail, context, &error);
        if (chunk.len == 0)
            break;
        context->work += chunk.len;
        klx_buf_add(&tail->window, chunk);
        slide_window(tail, offset);
        if (tail->window_offset < offset)
            return KLX_ACCESS_BUSY;
    }
    *bytes = klx_str_head(klx_buf_view(&tail->window), length);
    return KLX_ACCESS_DONE;
}

enum klx_access klx_tail_read(struct klx_tail *tail, struct klx_backend_context *context,
                              uint64_t offset, size_t length, klx_str *bytes)
{
    return (tail->encoded ? read_decoded : read_stored)(tail, context, offset, length, bytes);
}

static enum klx_access declare_cut(struct klx_tail *tail)
{
    tail->cut = true;
    return KLX_ACCESS_STALE;
}

static bool was_overwritten(const struct klx_tail *tail, klx_str stored)
{
    if (tail->reader && tail->info.size < klx_reader_position(tail->reader))
        return true;
    return tail->stored_length > 0 &&
           klx_str_hash(klx_str_head(stored, tail->stored_length)) != tail->stored_hash;
}

static enum klx_access refresh_head(struct klx_tail *tail, struct klx_backend_context *context)
{
    klx_str head;
    enum klx_access access = read_stored(tail, context, 0, KLX_FINGERPRINT, &head);
    if (access != KLX_ACCESS_DONE)
        return access;
    if (was_overwritten(tail, head))
        return declare_cut(tail);
    if (head.len > tail->stored_length) {
        tail->stored_length = head.len;
        tail->stored_hash = klx_str_hash(head);
        tail->encoded = !klx_file_type_is_plain(klx_file_type_of(head));
    }
    if (tail->encoded && tail->head.len < KLX_FINGERPRINT)
        read_decoded(tail, context, 0, KLX_FINGERPRINT, &head);
    if (tail->head.len < KLX_FINGERPRINT) {
        klx_buf_rewind(&tail->head, 0);
        klx_buf_add(&tail->head, head);
    }
    if (!tail->begins)
        tail->begins = klx_log_begins(klx_buf_view(&tail->head), tail->info.modified);
    return KLX_ACCESS_DONE;
}

enum klx_access klx_tail_refresh(struct klx_tail *tail, struct klx_backend_context *context)
{
    enum klx_access access = tail->fd < 0 ? open_file(tail, context) : KLX_ACCESS_DONE;
    if (access != KLX_ACCESS_DONE)
        return access;
    struct klx_file_info info;
    if (!klx_file_info_of_fd(tail->fd, &info))
        return fail_errno(tail, context);
    note_info(tail, &info, context->now);

    access = refresh_head(tail, context);
    if (access != KLX_ACCESS_DONE)
        return access;
    klx_str head = klx_buf_view(&tail->head);
    bool fits = tail->cursor.cut ? klx_cursor_fits_copy(&tail->cursor, head)
                                 : klx_cursor_fits_head(&tail->cursor, head);
    return fits ? KLX_ACCESS_DONE : declare_cut(tail);
}

enum klx_access klx_tail_read_on(struct klx_tail *tail, struct klx_backend_context *context,
                                 size_t length, klx_str *bytes)
{
    size_t overlap = klx_cursor_overlap(&tail->cursor);
    enum klx_access access =
        klx_tail_read(tail, context, tail->cursor.offset - overlap, overlap + length, bytes);
    if (access != KLX_ACCESS_DONE)
        return access;

    /* The overlap and the new bytes come from one read, so no truncation can fall between them.
     * Where there is no overlap yet, the head that was read a moment ago stands in. */
    bool fits = overlap ? klx_cursor_fits_last(&tail->cursor, *bytes)
                        : klx_str_starts(*bytes, klx_str_head(klx_buf_view(&tail->head), length));
    if (!fits)
        return declare_cut(tail);

    /* The file may have grown since, and the cursor will hash as much of the head as is delivered.
     */
    if (tail->cursor.offset == overlap && tail->head.len < KLX_FINGERPRINT)
        klx_buf_add(&tail->head,
                    klx_str_from(klx_str_head(*bytes, KLX_FINGERPRINT), tail->head.len));
    return KLX_ACCESS_DONE;
}

bool klx_tail_is_final(const struct klx_tail *tail)
{
    return tail->reader && (tail->problem || (klx_reader_is_compressed(tail->reader) &&
                                              !klx_reader_in_member(tail->reader)));
}

bool klx_tail_heads_agree(const struct klx_tail *a, const struct klx_tail *b)
{
    klx_str left = klx_buf_view(&a->head), right = klx_buf_view(&b->head);
    return klx_str_starts(left, right) || klx_str_starts(right, left);
}

bool klx_tail_is_spent(const struct klx_tail *tail)
{
    return tail->cursor.cut || (tail->cursor.finished && tail->cursor.finished == tail->info.size);
}

void klx_tail_rest(struct klx_tail *tail, struct klx_backend_context *context)
{
    if (klx_tail_is_final(tail)) {
        tail->cursor.finished = klx_reader_position(tail->reader);
    } else if (tail->reader && klx_reader_in_member(tail->reader)) {
        struct klx_error error;
        klx_fail(&error, "%s: the compressed data is cut short", tail->path);
        set_problem(tail, context, &error);
    }
    klx_tail_close(tail);
    tail->resting = true;
}

uint64_t klx_tail_lag(const struct klx_tail *tail)
{
    if (tail->resting || klx_tail_is_spent(tail))
        return 0;
    uint64_t done = tail->cursor.offset;
    if (tail->encoded)
        done = tail->reader ? klx_reader_position(tail->reader) : 0;
    return tail->info.size - KLX_MIN(done, tail->info.size);
}

struct klx_cursor klx_tail_cursor(const struct klx_tail *tail)
{
    struct klx_cursor cursor = tail->cursor;
    cursor.cut |= tail->cut;
    cursor.inode = tail->cut ? 0 : tail->id.inode;
    cursor.born = tail->id.born;
    return cursor;
}
