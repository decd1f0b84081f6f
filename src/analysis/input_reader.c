#include "input_reader.h"

#include "klaxon/input/reader.h"

enum {
    SNIFF_BYTES = 1024
};

struct klx_origin *klx_input_reader_add_origin(struct klx_input_reader *reader,
                                               struct klx_engine_options engine)
{
    const struct klx_replay *replay = reader->replay;
    struct klx_labels labels = {0};
    klx_labels_merge(&labels, &reader->input->labels);
    if (replay->component)
        klx_labels_set(&labels, "component", klx_str_of(replay->component));

    engine.labels = &labels;
    struct klx_parse_options parse = replay->parse;
    reader->dated_by_bundle = klx_bundle_dates_apply(reader->dates, reader->input, &parse);

    struct klx_origin *origin = klx_origin_new(&(struct klx_origin_options){
        .parse = parse,
        .engine = engine,
        .since = replay->since,
        .until = replay->until,
        .component_is_guessed = !replay->component && !reader->input->is_of_one_component &&
                                !klx_labels_get(&labels, "pod"),
    });
    klx_labels_free(&labels);
    KLX_PUSH(reader->origins, origin);
    return origin;
}

/* Errors are left for the real read to meet. */
static void peek(const struct klx_input_reader *reader, const struct klx_input_file *file)
{
    struct klx_error ignored;
    struct klx_reader *ahead = file->once ? NULL : klx_reader_open(file->path, &ignored);
    bool satisfied = false;
    for (klx_str chunk; ahead && !satisfied;) {
        if (!klx_reader_next(ahead, &chunk, &ignored) || !chunk.len)
            break;
        KLX_EACH (origin, reader->origins)
            satisfied = klx_parser_peek(klx_origin_parser(*origin), chunk);
    }
    klx_reader_close(ahead);
}

/* Leaves `unread` empty at the end of the file, and after a failure. Returns the bytes taken. */
static uint64_t read_chunk(struct klx_input_reader *reader)
{
    const struct klx_input_file *file = &reader->input->files.items[reader->file];
    struct klx_error error;
    bool is_first = !reader->reader;
    if (is_first && reader->file == 0)
        peek(reader, file);
    if (is_first)
        reader->reader = klx_reader_open(file->path, &error);

    uint64_t before = is_first ? 0 : klx_reader_position(reader->reader);
    if (!reader->reader || !klx_reader_next(reader->reader, &reader->unread, &error)) {
        KLX_PUSH(reader->outcome.failures, error);
        reader->outcome.refused += reader->reader && klx_reader_refused(reader->reader);
        reader->unread = (klx_str){0};
        return 0;
    }
    klx_str start = klx_str_head(reader->unread, is_first ? SNIFF_BYTES : 0);
    reader->outcome.binary |= klx_str_find_byte(start, '\0') != KLX_NOT_FOUND;
    return klx_reader_position(reader->reader) - before;
}

static void end_file(struct klx_input_reader *reader)
{
    klx_reader_close(reader->reader);
    reader->reader = NULL;
    reader->file++;
    KLX_EACH (origin, reader->origins) {
        klx_parser_end_file(klx_origin_parser(*origin));
        if (klx_input_reader_done(reader))
            klx_parser_flush(klx_origin_parser(*origin));
    }
}

uint64_t klx_input_reader_step(struct klx_input_reader *reader, size_t most)
{
    uint64_t taken = reader->unread.len ? 0 : read_chunk(reader);
    if (!reader->unread.len) {
        end_file(reader);
        return taken;
    }
    KLX_EACH (origin, reader->origins)
        klx_parser_write(klx_origin_parser(*origin), klx_str_head(reader->unread, most));
    reader->unread = klx_str_from(reader->unread, most);
    return taken;
}

struct klx_input_summary klx_input_reader_summary(const struct klx_input_reader *reader,
                                                  struct klx_origin *origin)
{
    struct klx_input_summary summary =
        klx_input_summary_of(reader->input, &reader->outcome, origin);
    summary.year_guessed &= !reader->dated_by_bundle;
    return summary;
}

void klx_input_reader_release(struct klx_input_reader *reader)
{
    free(reader->origins.items);
    free(reader->outcome.failures.items);
}
