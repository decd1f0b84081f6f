#include "klaxon/rules/redactor.h"

#include "secret_search.h"

enum {
    CLEAN_TEXTS = 64,
    MOST_WORDS = 256 /* of a value that are looked up in its record; more than an alert shows */
};

struct klx_redactor {
    const struct klx_secret_search *search;
    struct klx_matcher *matcher; /* its arena holds the results */
    struct klx_buf scratch;
    klx_spans in_value;
    /* Hashes of recent texts without a secret. Rules share records, and records share values. */
    uint64_t clean[CLEAN_TEXTS];

    /* The record in hand. */
    bool is_clean; /* it has been through here before */
    klx_str raw, redacted;
    klx_spans in_record;
};

struct klx_redactor *klx_redactor_new(const struct klx_ruleset *rules)
{
    struct klx_redactor *redactor = klx_alloc(1, sizeof *redactor);
    redactor->search = rules->secret_search;
    redactor->matcher = klx_matcher_new();
    return redactor;
}

void klx_redactor_free(struct klx_redactor *redactor)
{
    if (!redactor)
        return;
    klx_matcher_free(redactor->matcher);
    klx_buf_free(&redactor->scratch);
    free(redactor->in_value.items);
    free(redactor->in_record.items);
    free(redactor);
}

static void find_secrets(struct klx_redactor *redactor, klx_str text, klx_spans *secrets)
{
    secrets->count = 0;
    uint64_t hash = klx_str_hash(text), *clean = &redactor->clean[hash % CLEAN_TEXTS];
    if (*clean == hash)
        return;
    klx_secret_search_run(redactor->search, redactor->matcher, text, secrets);
    if (!secrets->count)
        *clean = hash;
}

static klx_str part_of(klx_str text, struct klx_secret_place span)
{
    return klx_str_from(klx_str_head(text, span.end), span.start);
}

static int by_start(const void *left, const void *right)
{
    const struct klx_secret_place *a = left, *b = right;
    return KLX_ORDER(a->start, b->start);
}

/* Secrets that touch or overlap are replaced as one. */
static klx_str replace(struct klx_redactor *redactor, klx_str text, klx_spans *secrets)
{
    if (!secrets->count)
        return text;
    klx_sort(secrets->items, secrets->count, sizeof *secrets->items, by_start);

    struct klx_buf *out = &redactor->scratch;
    klx_buf_rewind(out, 0);
    size_t done = 0;
    KLX_EACH (secret, *secrets) {
        if (secret == secrets->items || secret->start > done) {
            klx_buf_add(out, part_of(text, (struct klx_secret_place){done, secret->start}));
            klx_buf_add_text(out, KLX_REDACTED);
        }
        done = KLX_MAX(done, secret->end);
    }
    klx_buf_add(out, klx_str_from(text, done));
    return klx_arena_keep(klx_matcher_arena(redactor->matcher), klx_buf_view(out));
}

klx_str klx_redact_record(struct klx_redactor *redactor, struct klx_event *event)
{
    klx_value raw = klx_event_get(event, KLX_F_RAW);
    klx_matcher_reset(redactor->matcher);
    redactor->raw = raw.kind == KLX_STRING ? raw.string : KLX_STR("");
    redactor->is_clean = !event->parent && event->redacted;
    if (redactor->is_clean)
        return redactor->raw;
    find_secrets(redactor, redactor->raw, &redactor->in_record);
    redactor->redacted = replace(redactor, redactor->raw, &redactor->in_record);
    return redactor->redacted;
}

static bool is_in_word(char c)
{
    return klx_is_letter(c) || klx_is_digit(c) || (unsigned char)c >= 0x80;
}

/* The first word at or after `from`; an empty span at the end. */
static struct klx_secret_place next_word(klx_str text, size_t from)
{
    while (from < text.len && !is_in_word(text.ptr[from]))
        from++;
    struct klx_secret_place word = {from, from};
    while (word.end < text.len && is_in_word(text.ptr[word.end]))
        word.end++;
    return word;
}

/* Whether the record had this text, and redaction has left it nowhere. */
static bool was_redacted(const struct klx_redactor *redactor, klx_str text)
{
    return !klx_str_contains(redactor->redacted, text) && klx_str_contains(redactor->raw, text);
}

static bool is_part_of_a_secret(const struct klx_redactor *redactor, klx_str value)
{
    KLX_EACH (secret, redactor->in_record)
        if (klx_str_contains(part_of(redactor->raw, *secret), value))
            return was_redacted(redactor, value);
    return false;
}

/* A value is made from its record by cutting, unescaping and masking, none of which makes new
 * words. So it may show the words that the redacted record shows, and no others of the record. */
static void add_secrets_of_record(const struct klx_redactor *redactor, klx_str value,
                                  klx_spans *secrets)
{
    if (is_part_of_a_secret(redactor, value)) {
        KLX_PUSH(*secrets, (struct klx_secret_place){0, value.len});
        return;
    }
    struct klx_secret_place word = next_word(value, 0);
    bool follows_secret = false;
    for (size_t count = 0; word.start < value.len && count < MOST_WORDS; count++) {
        bool is_secret = was_redacted(redactor, part_of(value, word));
        if (is_secret && follows_secret)
            secrets->items[secrets->count - 1].end = word.end;
        else if (is_secret)
            KLX_PUSH(*secrets, word);
        follows_secret = is_secret;
        word = next_word(value, word.end);
    }
    if (word.start < value.len)
        KLX_PUSH(*secrets, (struct klx_secret_place){word.start, value.len});
}

klx_value klx_redact_field(struct klx_redactor *redactor, klx_value value)
{
    if (value.kind != KLX_STRING || !value.string.len || redactor->is_clean)
        return value;
    find_secrets(redactor, value.string, &redactor->in_value);
    if (redactor->in_record.count)
        add_secrets_of_record(redactor, value.string, &redactor->in_value);
    return klx_value_string(replace(redactor, value.string, &redactor->in_value));
}

void klx_redact_in_place(struct klx_redactor *redactor, char *text, size_t length)
{
    klx_matcher_reset(redactor->matcher);
    find_secrets(redactor, (klx_str){text, length}, &redactor->in_value);
    KLX_EACH (secret, redactor->in_value) {
        for (size_t i = secret->start; i < secret->end; i++) {
            if (text[i] == '\\')
                i++;
            else if (is_in_word(text[i]))
                text[i] = klx_is_digit(text[i]) ? '0' : 'a'; /* both are valid in a \u escape */
        }
    }
}
