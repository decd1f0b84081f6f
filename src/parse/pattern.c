/* Templates by masking, as in the preprocessing step of Drain and its kin, but with no learning
 * after it: the same message then has the same template on every node and in every run.
 *
 * Go builds a message from the outside in: "what I was doing: what my callee was doing: cause".
 * Only the first clause comes from the statement that logged it, so a template ends there. That
 * also keeps the work per line short, however long the line. */
#include "klaxon/parse/pattern.h"

#include "klaxon/base/alloc.h"

#define MASK "<*>"

enum {
    CLAUSE_WORDS = 3,    /* a shorter clause, such as "http:", is a prefix and ends nothing */
    LONGEST_WORD = 48,   /* a longer run of letters is encoded data */
    LONGEST_READ = 4096, /* of a message */
};

/* What a byte says about the token that holds it. */
enum {
    LOWER = 1 << 0,
    UPPER = 1 << 1,
    DIGIT = 1 << 2,
    HYPHEN = 1 << 3,
    DOT = 1 << 4,
    SYMBOL = 1 << 5, /* only data has it */
    BREAK = 1 << 6,  /* ends a token */
    LETTER = LOWER | UPPER,
};

#define CLASS_OF(c)                                                                              \
    ((c) >= 'a' && (c) <= 'z'                                                           ? LOWER  \
     : (c) >= 'A' && (c) <= 'Z'                                                         ? UPPER  \
     : (c) >= '0' && (c) <= '9'                                                         ? DIGIT  \
     : (c) == '-'                                                                       ? HYPHEN \
     : (c) == '.'                                                                       ? DOT    \
     : (c) == '\''                                                                      ? LOWER  \
     : (c) <= ' ' || (c) == '"' || (c) == '=' || (c) == '(' || (c) == '[' || (c) == '{' ? BREAK  \
                                                                                        : SYMBOL)
#define CLASS_4(c) CLASS_OF(c), CLASS_OF((c) + 1), CLASS_OF((c) + 2), CLASS_OF((c) + 3)
#define CLASS_16(c) CLASS_4(c), CLASS_4((c) + 4), CLASS_4((c) + 8), CLASS_4((c) + 12)
#define CLASS_64(c) CLASS_16(c), CLASS_16((c) + 16), CLASS_16((c) + 32), CLASS_16((c) + 48)

static const unsigned char classes[256] = {CLASS_64(0), CLASS_64(64), CLASS_64(128), CLASS_64(192)};

/* Messages that say nothing, so that the error stands in for them. Kubernetes 1.31 wrapped hundreds
 * of messages in the first one; this way each keeps its template across that upgrade. */
static const klx_str generic_messages[] = {
    KLX_STR_INIT("Unhandled Error"),
    KLX_STR_INIT("Error"),
    KLX_STR_INIT("error"),
    KLX_STR_INIT(""),
};

/* Words that would pass for names because of their digits. */
static const klx_str terms[] = {
    KLX_STR_INIT("x509"), KLX_STR_INIT("http2"), KLX_STR_INIT("etcd3"),
    KLX_STR_INIT("IPv4"), KLX_STR_INIT("IPv6"),  KLX_STR_INIT("i/o"),
};

/* Starts that make a hyphenated token English, where "kube-system" is a name. */
static const klx_str compounds[] = {
    KLX_STR_INIT("post-"), KLX_STR_INIT("Post-"), KLX_STR_INIT("pre-"),    KLX_STR_INIT("non-"),
    KLX_STR_INIT("re-"),   KLX_STR_INIT("read-"), KLX_STR_INIT("client-"), KLX_STR_INIT("time-"),
};

/* A plain word is a name when it ends its clause and follows one of these. */
static const klx_str introducers[] = {
    KLX_STR_INIT("for"),     KLX_STR_INIT("namespace"), KLX_STR_INIT("Namespace"),
    KLX_STR_INIT("node"),    KLX_STR_INIT("pod"),       KLX_STR_INIT("service"),
    KLX_STR_INIT("webhook"), KLX_STR_INIT("user"),      KLX_STR_INIT("resource"),
};

struct template
{
    char *out;
    size_t len;
    size_t mask_end; /* `len` just after the latest mask, or 0 */
    unsigned words;
    klx_str last_word; /* empty if something else came after it */
};

static unsigned class_of(char byte)
{
    return classes[(unsigned char)byte];
}

static bool is_among(klx_str word, const klx_str *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (klx_str_equal(word, list[i]))
            return true;
    return false;
}

static bool is_compound(klx_str token)
{
    for (size_t i = 0; i < KLX_COUNT(compounds); i++)
        if (klx_str_starts(token, compounds[i]))
            return true;
    return false;
}

/* Whether a programmer wrote this token. `seen` is the union of its bytes' classes. */
static bool is_word(klx_str token, unsigned seen)
{
    if (token.len > LONGEST_WORD || token.ptr[0] == '\'')
        return false;
    if (!(seen & ~(unsigned)LETTER))
        return true;
    if (!(class_of(token.ptr[0]) & LETTER))
        return token.len == 1 && !(seen & DIGIT) && token.ptr[0] > 0;
    if (!(seen & ~(unsigned)(LETTER | HYPHEN)))
        return is_compound(token);
    /* Host and object names are in lower case, so this is Go: "addrConn.createTransport". */
    if ((seen & ~(unsigned)DIGIT) == (LETTER | DOT))
        return true;
    return is_among(token, terms, KLX_COUNT(terms));
}

/* The caller leaves room: see has_room(). */
static void put(struct template *template, klx_str text)
{
    memcpy(template->out + template->len, text.ptr, text.len);
    template->len += text.len;
}

static void put_byte(struct template *template, char byte)
{
    template->out[template->len++] = byte;
}

/* For one more token and the marks around it. */
static bool has_room(const struct template *template)
{
    return template->len + LONGEST_WORD + 2 * sizeof(MASK) <= KLX_PATTERN_MAX;
}

/* A list of values is one value, or its length would be part of the template. */
static void put_mask(struct template *template)
{
    size_t end = template->len;
    while (end > template->mask_end &&
           (template->out[end - 1] == ' ' || template->out[end - 1] == ','))
        end--;
    if (end > 0 && end == template->mask_end)
        template->len = end;
    else
        put(template, KLX_STR(MASK));
    template->mask_end = template->len;
    template->last_word = (klx_str){0};
}

/* Returns what follows the quoted string that opens at `at`. */
static const char *skip_quoted(const char *at, const char *end)
{
    for (at++; at < end && *at != '"'; at++)
        if (*at == '\\' && at + 1 < end)
            at++;
    return at < end ? at + 1 : end;
}

/* Returns what follows the bracket that closes the one at `at`. */
static const char *skip_bracketed(const char *at, const char *end)
{
    char open = *at, close = (char)(open == '(' ? ')' : open + 2);
    for (size_t depth = 0; at < end; at++) {
        depth += *at == open;
        if (*at == close && --depth == 0)
            return at + 1;
    }
    return end;
}

static const char *skip_enclosed(const char *at, const char *end)
{
    return *at == '"' ? skip_quoted(at, end) : skip_bracketed(at, end);
}

static bool is_opener(char byte)
{
    return byte == '"' || byte == '(' || byte == '[' || byte == '{';
}

static bool is_punctuation(char byte)
{
    return byte == ':' || byte == ',' || byte == '.' || byte == ';' || byte == '!' || byte == '?';
}

/* Skips to the next space that is outside quotes and brackets, less any punctuation before it. */
static const char *skip_value(const char *at, const char *end)
{
    const char *start = at;
    while (at < end && (unsigned char)*at > ' ')
        at = is_opener(*at) ? skip_enclosed(at, end) : at + 1;
    while (at > start + 1 && is_punctuation(at[-1]))
        at--;
    return at;
}

static bool names_something(const struct template *template, klx_str rest)
{
    if (klx_str_starts(rest, KLX_STR(" controller")))
        return klx_str_equal(template->last_word, KLX_STR("for"));
    return (!rest.len || rest.ptr[0] == ':' || rest.ptr[0] == '\n') &&
           is_among(template->last_word, introducers, KLX_COUNT(introducers));
}

/* Adds the word or value at `at` and returns what follows it. */
static const char *put_token(struct template *template, const char *at, const char *end)
{
    const char *stop = at;
    unsigned seen = 0;
    for (unsigned class; stop < end && !((class = class_of(*stop)) & BREAK); stop++)
        seen |= class;
    if (stop > at + 1 && is_punctuation(stop[-1])) {
        while (stop > at + 1 && is_punctuation(stop[-1]))
            stop--;
        seen = 0;
        for (const char *byte = at; byte < stop; byte++)
            seen |= class_of(*byte);
    }

    klx_str token = klx_str_between(at, stop);
    if (!is_word(token, seen) || names_something(template, klx_str_between(stop, end))) {
        put_mask(template);
        return skip_value(at, end);
    }
    put(template, token);
    template->words += (seen & LETTER) != 0;
    template->last_word = token;
    return stop;
}

klx_str klx_pattern_of(klx_str message, klx_str error, char out[KLX_PATTERN_MAX])
{
    if (error.len && is_among(message, generic_messages, KLX_COUNT(generic_messages)))
        message = error;
    message = klx_str_trim(klx_str_head(message, LONGEST_READ));
    if (!message.len)
        return (klx_str){out, 0};

    struct template template = {.out = out};
    const char *at = message.ptr, *end = at + message.len;
    while (at < end && *at != '\n' && has_room(&template)) {
        bool is_last = at + 1 == end || (unsigned char)at[1] <= ' ';
        if ((unsigned char)*at <= ' ') {
            if (template.len && out[template.len - 1] != ' ')
                put_byte(&template, ' ');
            at++;
        } else if (*at == ':' && is_last && template.words >= CLAUSE_WORDS) {
            put(&template, KLX_STR(": " MASK));
            break;
        } else if (is_punctuation(*at) && is_last) {
            put_byte(&template, *at++);
        } else if (*at == '=') {
            put_byte(&template, *at++);
            if (!is_last) {
                put_mask(&template);
                at = skip_value(at, end);
            }
        } else if (is_opener(*at)) {
            put_mask(&template);
            at = skip_enclosed(at, end);
        } else {
            at = put_token(&template, at, end);
        }
    }
    return klx_str_trim((klx_str){out, template.len});
}
