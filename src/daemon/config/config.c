#include "config.h"

#include <glob.h>
#include <limits.h>
#include <unistd.h>

#include "daemon/server/server.h"
#include "klaxon/base/embedded.h"
#include "klaxon/base/encoding.h"
#include "klaxon/rules/files.h"
#include "reader.h"

#define MEBIBYTE (1024.0 * 1024)

extern const struct klx_embedded klx_pack_files[];

static const struct klx_yaml_key config_keys[] = {
    {"sources", false, "inputs logs paths"},
    {"rule_files", false, "rules overrides"},
    {"builtin_rules", false, NULL},
    {"assume", false, NULL},
    {"labels", false, "external_labels"},
    {"node", false, "hostname"},
    {"receivers", false, "outputs alertmanager slack"},
    {"runbook_url", false, "runbooks runbook"},
    {"heartbeat", false, "watchdog"},
    {"keep_going", false, "degraded partial lenient"},
    {"serve_alerts", false, "routes"},
    {"serve_alerts_token_file", false, "token_file"},
    {"memory_limit", false, "memory memory_budget max_memory"},
    {"state_dir", false, "state data_dir"},
    {"listen", false, "metrics port address"},
    {0},
};

static bool is_glob_without_match(const char *path)
{
    glob_t matches;
    if (!strpbrk(path, "*?[") || access(path, F_OK) == 0)
        return false;
    int result = glob(path, GLOB_NOSORT, NULL, &matches);
    globfree(&matches);
    return result == GLOB_NOMATCH;
}

static void read_rule_keys(struct klx_config_reader *reader, const struct klx_yaml_node *top,
                           struct klx_file_versions *versions)
{
    klx_yaml_bool(klx_yaml_get(top, "builtin_rules"), &reader->builtin_rules);

    struct klx_yaml_nodes files = klx_yaml_one_or_list(klx_yaml_get(top, "rule_files"));
    KLX_EACH (node, files) {
        const char *path;
        if (!klx_config_read_path(reader, node, &path))
            continue;
        klx_file_versions_add(versions, path);
        if (!is_glob_without_match(path))
            KLX_PUSH(reader->rule_paths, path);
    }

    struct klx_yaml_nodes assumptions = klx_yaml_entries(klx_yaml_get(top, "assume"));
    KLX_EACH (node, assumptions) {
        if (klx_str_is(node->text, "present") || klx_str_is(node->text, "absent"))
            KLX_PUSH(reader->assumptions, klx_arena_format(&reader->config->arena, "%s=%s",
                                                           node->key->text.ptr, node->text.ptr));
        else
            klx_yaml_expected(node, "present or absent");
    }
}

static void read_labels(struct klx_config_reader *reader, const struct klx_yaml_node *top)
{
    struct klx_labels *labels = &reader->config->labels;
    char host[HOST_NAME_MAX + 1] = "";
    const char *node = getenv("NODE_NAME");
    if (!node || !node[0]) {
        gethostname(host, sizeof host - 1);
        node = host;
    }
    klx_config_read_text(reader, klx_yaml_get(top, "node"), &node);
    klx_labels_set(labels, "node", klx_str_of(node));
    klx_config_read_labels(reader, klx_yaml_get(top, "labels"), labels);

    const struct klx_position flag = {.file = "--label"};
    KLX_EACH (pair, reader->flags->labels) {
        const char *equals = strchr(*pair, '=');
        if (equals)
            klx_config_read_label(
                reader, flag,
                klx_arena_strdup(&reader->config->arena, klx_str_between(*pair, equals)),
                equals + 1, labels);
        else
            klx_diagnose_error(reader->diagnostics, flag, "takes NAME=VALUE, not \"%s\"", *pair);
    }
}

static void read_listen(struct klx_config_reader *reader, const struct klx_yaml_node *node)
{
    struct klx_config *config = reader->config;
    struct klx_position at = {.file = "--listen"};
    config->listen = reader->flags->listen;
    if (!config->listen && klx_config_read_text(reader, node, &config->listen))
        at = klx_yaml_position(node);

    struct klx_address address;
    struct klx_error error;
    if (config->listen && !klx_address_parse(config->listen, &address, &error))
        klx_diagnose_error(reader->diagnostics, at, "%s", error.text);
}

/* In the units of a container's limit, or as a plain number of bytes. */
static void read_memory_limit(struct klx_config_reader *reader, const struct klx_yaml_node *node)
{
    static const struct {
        const char *name;
        double bytes;
    } units[] = {{"", 1},
                 {"M", 1e6},
                 {"G", 1e9},
                 {"Mi", MEBIBYTE},
                 {"MiB", MEBIBYTE},
                 {"Gi", 1024 * MEBIBYTE},
                 {"GiB", 1024 * MEBIBYTE}};
    const char *text = "128Mi";
    klx_config_read_text(reader, node, &text);
    char *unit;
    double number = strtod(text, &unit), bytes = 0;
    for (size_t i = 0; i < KLX_COUNT(units); i++)
        if (strcmp(unit, units[i].name) == 0)
            bytes = number * units[i].bytes;
    if (bytes >= 32 * MEBIBYTE && bytes <= 1e12)
        reader->config->memory_limit = (size_t)bytes;
    else
        klx_yaml_expected(node, "a size of 32Mi or more, such as 128Mi or 1Gi");
}

/* `top` is NULL without a config file. */
static void read_settings(struct klx_config_reader *reader, const struct klx_yaml_node *top,
                          struct klx_file_versions *versions)
{
    struct klx_config *config = reader->config;
    size_t errors = reader->diagnostics->errors;
    klx_yaml_check_keys(top, config_keys, "a config file");
    klx_config_read_sources(reader, klx_yaml_get(top, "sources"));
    if (!config->sources.count && reader->diagnostics->errors == errors && reader->is_to_run) {
        klx_diagnose_error(reader->diagnostics,
                           (struct klx_position){.file = reader->flags->config},
                           "there is nothing to watch");
        klx_diagnose_hint(reader->diagnostics, "list the logs under `sources`, or give a PATH");
    }
    read_rule_keys(reader, top, versions);
    read_labels(reader, top);
    klx_config_read_receivers(reader, klx_yaml_get(top, "receivers"));
    klx_config_read_url(reader, klx_yaml_get(top, "runbook_url"), &config->runbook_url);
    klx_yaml_bool(klx_yaml_get(top, "heartbeat"), &config->heartbeat);
    klx_config_read_path(reader, klx_yaml_get(top, "state_dir"), &config->state_dir);
    if (reader->flags->state_dir)
        config->state_dir = reader->flags->state_dir;
    read_listen(reader, klx_yaml_get(top, "listen"));
    config->serve_alerts = true;
    klx_yaml_bool(klx_yaml_get(top, "serve_alerts"), &config->serve_alerts);
    klx_config_read_path(reader, klx_yaml_get(top, "serve_alerts_token_file"),
                         &config->alerts_token_file);
    klx_yaml_bool(klx_yaml_get(top, "keep_going"), &config->keep_going);
    read_memory_limit(reader, klx_yaml_get(top, "memory_limit"));
}

static void read_file(struct klx_config_reader *reader, struct klx_file_versions *versions)
{
    klx_file_versions_add(versions, reader->flags->config);
    struct klx_yaml_file *file =
        klx_yaml_load(reader->flags->config, KLX_YAML_SECRET, reader->diagnostics);
    if (!file)
        return;
    const struct klx_yaml_node *documents = klx_yaml_documents(file);
    if (documents->count > 1)
        klx_yaml_fail(&documents->items[1], "a config file has one document, and this is a second");
    read_settings(reader, documents->count ? documents->items : NULL, versions);
    klx_yaml_close(file);
}

static struct klx_rule_text own_rules(void)
{
    const struct klx_embedded *file = klx_pack_files;
    while (strcmp(file->path, "rules/klaxon.yaml") != 0)
        file++;
    return (struct klx_rule_text){file->path, file->content};
}

static void add_label_names(klx_config_strings *names, const struct klx_labels *labels)
{
    KLX_EACH (label, *labels)
        KLX_PUSH(*names, label->name);
}

/* Takes out the files that have a mistake or, if none is to blame, all. */
static void leave_out_broken(struct klx_rule_paths *files, const struct klx_diagnostics *mistakes)
{
    size_t kept = 0;
    KLX_EACH (file, *files) {
        bool broken = false;
        KLX_EACH (mistake, *mistakes)
            broken |= mistake->is_error && mistake->file && strcmp(mistake->file, *file) == 0;
        if (broken)
            free(*file);
        else
            files->items[kept++] = *file;
    }
    if (kept == files->count)
        klx_rule_paths_free(files);
    else
        files->count = kept;
}

/* Leaving one file out may break another that rests on it. NULL if it is not the files' fault. */
static struct klx_ruleset *load_sound_rules(struct klx_rule_sources sources)
{
    struct klx_diagnostics mistakes = {0};
    struct klx_rule_paths files = {0};
    KLX_EACH (path, sources.paths)
        klx_rule_paths_add(&files, *path, &mistakes);
    struct klx_ruleset *rules = NULL;
    do {
        klx_diagnostics_free(&mistakes);
        sources.paths.items = (const char *const *)files.items;
        sources.paths.count = files.count;
        rules = klx_ruleset_load(&sources, &mistakes);
        leave_out_broken(&files, &mistakes);
    } while (!rules && sources.paths.count);
    klx_diagnostics_free(&mistakes);
    klx_rule_paths_free(&files);
    return rules;
}

static void load_rules(struct klx_config_reader *reader, struct klx_file_versions *versions)
{
    struct klx_config *config = reader->config;
    struct klx_rule_sources sources = reader->flags->rules;
    KLX_EACH (path, sources.paths) {
        klx_file_versions_add(versions, *path);
        KLX_PUSH(reader->rule_paths, *path);
    }
    KLX_EACH (assumption, sources.assumptions)
        KLX_PUSH(reader->assumptions, *assumption);
    klx_config_strings label_names = {0};
    add_label_names(&label_names, &config->labels);
    KLX_EACH (source, config->sources)
        add_label_names(&label_names, &source->input.labels);

    sources.paths.items = reader->rule_paths.items;
    sources.paths.count = reader->rule_paths.count;
    sources.assumptions.items = reader->assumptions.items;
    sources.assumptions.count = reader->assumptions.count;
    sources.origin_labels.items = label_names.items;
    sources.origin_labels.count = label_names.count;
    sources.no_builtin_rules |= !reader->builtin_rules;
    /* Whoever drops the pack still wants to hear that klaxon cannot work. */
    struct klx_rule_text own = own_rules();
    if (sources.no_builtin_rules) {
        sources.texts.items = &own;
        sources.texts.count = 1;
    }
    config->rules = klx_ruleset_load(&sources, reader->diagnostics);
    if (!config->rules && reader->is_to_run && klx_may_be_partial(config, reader->running)) {
        config->rules = load_sound_rules(sources);
        config->partial = true;
    }
    free(label_names.items);
}

static struct klx_config *load(struct klx_config_reader reader, struct klx_file_versions *versions)
{
    size_t errors = reader.diagnostics->errors;
    struct klx_config *config = reader.config = klx_alloc(1, sizeof *config);
    config->year = reader.flags->year;
    if (reader.running && reader.running->zone_name)
        config->zone_name = klx_arena_strdup(&config->arena, klx_str_of(reader.running->zone_name));
    reader.builtin_rules = true;

    if (reader.flags->config)
        read_file(&reader, versions);
    else
        read_settings(&reader, NULL, versions);
    bool is_sound = reader.diagnostics->errors == errors;
    load_rules(&reader, versions);
    free(reader.rule_paths.items);
    free(reader.assumptions.items);

    if (is_sound && config->rules)
        return config;
    klx_config_free(config);
    return NULL;
}

struct klx_config *klx_config_load(const struct klx_flags *flags, const struct klx_config *running,
                                   struct klx_file_versions *versions,
                                   struct klx_diagnostics *diagnostics)
{
    struct klx_config_reader reader = {
        .flags = flags, .running = running, .diagnostics = diagnostics, .is_to_run = true};
    return load(reader, versions);
}

/* A file that does not parse is judged by its lines, so that a config's are still not quoted. */
static bool has_key(const struct klx_yaml_file *file, klx_str text, const char *key)
{
    if (file) {
        KLX_EACH (top, *klx_yaml_documents(file)) {
            if (klx_yaml_get(top, key))
                return true;
        }
        return false;
    }
    while (text.len) {
        klx_str line = klx_str_cut(&text, '\n');
        if (klx_str_is(klx_str_trim(klx_str_cut(&line, ':')), key))
            return true;
    }
    return false;
}

static bool has_config_keys(const struct klx_yaml_file *file, klx_str text)
{
    static const char *const rule_keys[] = {"rules",     "events", "signals",
                                            "overrides", "tests",  "alert"};
    bool may_be_rules = !file;
    for (size_t i = 0; i < KLX_COUNT(rule_keys); i++)
        may_be_rules = may_be_rules || has_key(file, text, rule_keys[i]);

    for (const struct klx_yaml_key *key = config_keys; key->name; key++) {
        bool occurs_in_rules = strcmp(key->name, "labels") == 0 || strcmp(key->name, "node") == 0;
        if (!(occurs_in_rules && may_be_rules) && has_key(file, text, key->name))
            return true;
    }
    return false;
}

bool klx_is_config(klx_str bytes)
{
    struct klx_buf text = {0};
    klx_decode_lines(bytes, &text);
    struct klx_diagnostics ignored = {0};
    struct klx_yaml_file *file = klx_yaml_parse("", klx_buf_view(&text), KLX_YAML_SECRET, &ignored);
    bool is_config = has_config_keys(file, klx_buf_view(&text));
    klx_yaml_close(file);
    klx_diagnostics_free(&ignored);
    klx_buf_free(&text);
    return is_config;
}

bool klx_config_check(const char *path, struct klx_diagnostics *diagnostics)
{
    struct klx_flags flags = {.config = path};
    struct klx_file_versions versions = {0};
    struct klx_config *config =
        load((struct klx_config_reader){.flags = &flags, .diagnostics = diagnostics}, &versions);
    bool valid = config != NULL;
    if (valid && !config->sources.count)
        klx_diagnose_warning(diagnostics, (struct klx_position){.file = path},
                             "there are no `sources`, so `watch` will need a PATH");
    klx_config_free(config);
    klx_file_versions_free(&versions);
    return valid;
}

void klx_config_free(struct klx_config *config)
{
    if (!config)
        return;
    KLX_EACH (source, config->sources)
        klx_labels_free(&source->input.labels);
    free(config->sources.items);
    KLX_EACH (entry, config->receivers)
        klx_label_filter_free(entry->match);
    free(config->receivers.items);
    klx_labels_free(&config->labels);
    klx_ruleset_free(config->rules);
    klx_arena_free(&config->arena);
    free(config);
}
