#include "regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <pthread.h>

enum {
    /* An honest regex takes a few steps per byte; this many more are over in a millisecond. */
    STEPS_PER_BYTE = 8,
    SPARE_STEPS = 100000,
    JIT_STACK_LEAST = 32 * 1024,
    JIT_STACK_MOST = 1024 * 1024,
    HEAP_KIB = 1024, /* what stands for that stack where there is no JIT */
    TRIAL_RUN = 48,
};

enum method {
    UNDECIDED, /* until the regex is first run */
    MACHINE_CODE,
    INTERPRETER, /* where the system forbids executable memory */
};

struct klx_regex {
    pcre2_code *code;
    _Atomic enum method method;
    klx_str pattern;
    const char *place;
    struct klx_regex *older;
};

struct klx_matcher {
    struct klx_arena arena;
    pcre2_match_data *data;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
    uint32_t groups_set;
    uint64_t cutoffs;
    const char *last_cutoff;
};

struct klx_matcher *klx_matcher_new(void)
{
    struct klx_matcher *matcher = klx_alloc(1, sizeof *matcher);
    matcher->data = pcre2_match_data_create(KLX_MAX_GROUPS + 1, NULL);
    matcher->context = pcre2_match_context_create(NULL);
    if (!matcher->data || !matcher->context)
        klx_out_of_memory();
    pcre2_set_heap_limit(matcher->context, HEAP_KIB);
    /* NULL where there is no JIT, and PCRE2 accepts that. */
    matcher->stack = pcre2_jit_stack_create(JIT_STACK_LEAST, JIT_STACK_MOST, NULL);
    pcre2_jit_stack_assign(matcher->context, NULL, matcher->stack);
    return matcher;
}

void klx_matcher_free(struct klx_matcher *matcher)
{
    if (!matcher)
        return;
    pcre2_jit_stack_free(matcher->stack);
    pcre2_match_context_free(matcher->context);
    pcre2_match_data_free(matcher->data);
    klx_arena_free(&matcher->arena);
    free(matcher);
}

void klx_matcher_reset(struct klx_matcher *matcher)
{
    if (matcher->arena.used)
        klx_arena_reset(&matcher->arena);
}

struct klx_arena *klx_matcher_arena(struct klx_matcher *matcher)
{
    return &matcher->arena;
}

uint64_t klx_matcher_cutoffs(const struct klx_matcher *matcher, const char **last)
{
    if (matcher->cutoffs && last)
        *last = matcher->last_cutoff;
    return matcher->cutoffs;
}

/* Most regexes wait behind a literal that never comes, so each gets its machine code when it is
 * first run. That changes PCRE2's copy of it, which threads share. */
KLX_NOINLINE static enum method decide_method(struct klx_regex *regex)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (regex->method == UNDECIDED) {
        size_t size = 0;
        pcre2_jit_compile(regex->code, PCRE2_JIT_COMPLETE);
        pcre2_pattern_info(regex->code, PCRE2_INFO_JITSIZE, &size);
        regex->method = size ? MACHINE_CODE : INTERPRETER;
    }
    pthread_mutex_unlock(&lock);
    return regex->method;
}

static enum klx_regex_result run(const struct klx_regex *regex, struct klx_matcher *matcher,
                                 klx_str subject, size_t from)
{
    enum method method = regex->method;
    if (method == UNDECIDED)
        method = decide_method((struct klx_regex *)regex);
    size_t steps = SPARE_STEPS + STEPS_PER_BYTE * subject.len;
    pcre2_set_match_limit(matcher->context, (uint32_t)KLX_MIN(steps, UINT32_MAX));
    int result = (method == MACHINE_CODE ? pcre2_jit_match : pcre2_match)(
        regex->code, (PCRE2_SPTR)(subject.len ? subject.ptr : ""), subject.len, from, 0,
        matcher->data, matcher->context);
    if (result == PCRE2_ERROR_NOMEMORY)
        klx_out_of_memory();
    matcher->groups_set = result > 0 ? (uint32_t)result : 0;
    if (result >= 0)
        return KLX_MATCH;
    if (result == PCRE2_ERROR_NOMATCH)
        return KLX_NO_MATCH;
    matcher->cutoffs++;
    matcher->last_cutoff = regex->place;
    return KLX_CUT_OFF;
}

bool klx_regex_matches(const struct klx_regex *regex, struct klx_matcher *matcher, klx_str subject)
{
    return run(regex, matcher, subject, 0) == KLX_MATCH;
}

enum klx_regex_result klx_regex_find(const struct klx_regex *regex, struct klx_matcher *matcher,
                                     klx_str subject, size_t from, klx_str *match)
{
    enum klx_regex_result result = run(regex, matcher, subject, from);
    if (result == KLX_MATCH)
        *match = klx_matcher_group(matcher, subject, 0).string;
    return result;
}

klx_value klx_matcher_group(const struct klx_matcher *matcher, klx_str subject, uint32_t number)
{
    const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(matcher->data) + 2 * (size_t)number;
    if (number >= matcher->groups_set || bounds[0] == PCRE2_UNSET)
        return KLX_NO_VALUE;
    return klx_value_string(klx_str_from(klx_str_head(subject, bounds[1]), bounds[0]));
}

static uint32_t info(const pcre2_code *code, uint32_t what)
{
    uint32_t value = 0;
    pcre2_pattern_info(code, what, &value);
    return value;
}

static int by_number(const void *a, const void *b)
{
    const struct klx_regex_group *first = a, *second = b;
    return (first->number > second->number) - (first->number < second->number);
}

size_t klx_regex_groups(const struct klx_regex *regex,
                        struct klx_regex_group groups[KLX_MAX_GROUPS])
{
    size_t count = KLX_MIN(info(regex->code, PCRE2_INFO_NAMECOUNT), KLX_MAX_GROUPS);
    size_t entry_size = info(regex->code, PCRE2_INFO_NAMEENTRYSIZE);
    PCRE2_SPTR entry;
    pcre2_pattern_info(regex->code, PCRE2_INFO_NAMETABLE, (void *)&entry);
    for (size_t i = 0; i < count; i++, entry += entry_size)
        groups[i] =
            (struct klx_regex_group){(const char *)entry + 2, (uint32_t)entry[0] << 8 | entry[1]};
    klx_sort(groups, count, sizeof *groups, by_number);
    return count;
}

klx_str klx_regex_pattern(const struct klx_regex *regex)
{
    return regex->pattern;
}

static bool repeats_a_group(klx_str pattern)
{
    return klx_str_contains(pattern, KLX_STR(")+")) || klx_str_contains(pattern, KLX_STR(")*")) ||
           klx_str_contains(pattern, KLX_STR("){"));
}

/* Tries the regex on what is likeliest to hurt it: its own opening words, a long run of one
 * character, and then something else. The pattern follows, for the characters that PCRE2 looks for
 * before it starts. */
static bool fails_trial(const struct klx_regex *regex)
{
    klx_str opening = regex->pattern;
    klx_str_eat(&opening, KLX_STR("^"));
    opening.len = strcspn(opening.ptr, "\\([.");

    struct klx_matcher *matcher = klx_matcher_new();
    struct klx_buf subject = {0};
    for (char c = ' '; c <= '~' && !matcher->cutoffs; c++) {
        if (!strchr("a1 ", c) && !strchr(regex->pattern.ptr, c))
            continue;
        klx_buf_rewind(&subject, 0);
        klx_buf_add(&subject, opening);
        for (size_t i = 0; i < TRIAL_RUN; i++)
            klx_buf_add_byte(&subject, c);
        klx_buf_printf(&subject, "\n\1%s", regex->pattern.ptr);
        klx_regex_matches(regex, matcher, klx_buf_view(&subject));
    }
    bool failed = matcher->cutoffs > 0;
    klx_buf_free(&subject);
    klx_matcher_free(matcher);
    return failed;
}

static void report(struct klx_diagnostics *diagnostics, struct klx_position at, int error)
{
    PCRE2_UCHAR cause[256];
    pcre2_get_error_message(error, cause, sizeof cause);
    klx_diagnose_error(diagnostics, at, "not a valid regex: %s", (const char *)cause);
    klx_diagnose_hint(diagnostics, "put \\ before ( ) [ ] { } * + ? . | ^ $ to mean the character "
                                   "itself, and write .* for any text");
}

static void *allocate(size_t size, void *context)
{
    (void)context;
    return klx_realloc(NULL, 1, size);
}

static void release(void *memory, void *context)
{
    (void)context;
    free(memory);
}

/* The JIT compiler can crash if an allocation fails, so it gets an allocator that cannot. */
static pcre2_code *compile(klx_str pattern, int *error, PCRE2_SIZE *error_offset)
{
    pcre2_general_context *memory = pcre2_general_context_create(allocate, release, NULL);
    pcre2_compile_context *context = pcre2_compile_context_create(memory);
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)pattern.ptr, pattern.len,
                                     PCRE2_DUPNAMES | PCRE2_NEVER_UTF | PCRE2_NEVER_UCP, error,
                                     error_offset, context);
    pcre2_compile_context_free(context);
    pcre2_general_context_free(memory);
    return code;
}

const struct klx_regex *klx_regex_compile(const struct klx_env *env, klx_str pattern,
                                          const struct klx_snippet *snippet, size_t offset,
                                          bool verbatim)
{
    struct klx_rule_store *store = env->store;
    const struct klx_regex *known =
        env->trusted ? klx_map_get(&store->pack_regexes, pattern) : NULL;
    if (known)
        return known;
    pattern.ptr = klx_arena_strdup(&store->arena, pattern);
    int error;
    PCRE2_SIZE error_offset;
    pcre2_code *code = compile(pattern, &error, &error_offset);
    if (!code) {
        report(env->diagnostics,
               klx_snippet_position(snippet, offset + (verbatim ? error_offset : 0)), error);
        return NULL;
    }

    /* The exact place takes a walk through the snippet, which only a diagnostic is worth. */
    struct klx_position at = snippet->node ? klx_yaml_position(snippet->node) : snippet->start;
    struct klx_regex *regex = klx_arena_alloc(&store->arena, 1, sizeof *regex);
    *regex = (struct klx_regex){
        .code = code,
        .pattern = pattern,
        .place = klx_arena_format(&store->arena, "%s:%u", at.file ? at.file : "klaxon", at.line),
        .older = store->regexes,
    };
    store->regexes = regex;

    if (info(code, PCRE2_INFO_CAPTURECOUNT) > KLX_MAX_GROUPS) {
        klx_diagnose_error(env->diagnostics, klx_snippet_position(snippet, offset),
                           "a regex may have at most %d groups", KLX_MAX_GROUPS);
        klx_diagnose_hint(env->diagnostics, "(?:...) groups without counting");
        return NULL;
    }
    if (!env->trusted && repeats_a_group(pattern) && fails_trial(regex)) {
        klx_diagnose_warning(env->diagnostics, klx_snippet_position(snippet, offset),
                             "this regex can backtrack without end; it is then cut off at a limit "
                             "and taken not to match");
        klx_diagnose_hint(env->diagnostics,
                          "do not repeat a group that repeats itself: write a+ for (a+)+");
    }
    if (env->trusted)
        klx_map_put(&store->pack_regexes, pattern, regex);
    return regex;
}

void klx_regex_free_all(struct klx_regex *newest)
{
    for (; newest; newest = newest->older)
        pcre2_code_free(newest->code);
}
