/* Origins share nothing, so threads take one input at a time. Their results are merged in the
 * order of the inputs, whichever thread read them. */
#include "klaxon/analysis/replay.h"

#include <pthread.h>

#include "bundle_dates.h"
#include "collector.h"
#include "input_reader.h"
#include "klaxon/incident/incidents.h"
#include "klaxon/pipeline/coverage.h"
#include "near_miss.h"
#include "timeline.h"
#include "wanted.h"

enum {
    MOST_THREADS = 16
};

/* One pass over one input. */
struct task {
    struct klx_collector *collector;
    struct klx_origin *origin;
    struct klx_input_summary summary;
};

struct work {
    const struct klx_replay *replay;
    KLX_VEC(const struct klx_input *) inputs, unwanted;
    const struct klx_inputs *found;
    struct klx_bundle_dates dates;
    struct klx_pass *passes;
    size_t pass_count;
    struct task *tasks; /* `pass_count` for each input */

    pthread_mutex_t lock; /* guards the rest */
    size_t next_input;
    uint64_t bytes;
    enum klx_signal_state **signals; /* for each pass */
};

static void count_bytes(struct work *work, uint64_t bytes)
{
    pthread_mutex_lock(&work->lock);
    work->bytes += bytes;
    if (work->replay->progress)
        work->replay->progress(work->replay->context, work->bytes);
    pthread_mutex_unlock(&work->lock);
}

static void replay_input(struct work *work, size_t index)
{
    const struct klx_input *input = work->inputs.items[index];
    struct task *tasks = work->tasks + index * work->pass_count;
    struct klx_input_reader reader = {
        .input = input, .replay = work->replay, .dates = &work->dates};
    for (size_t i = 0; i < work->pass_count; i++) {
        tasks[i].collector = klx_collector_new(&work->passes[i]);
        tasks[i].origin =
            klx_input_reader_add_origin(&reader, klx_collector_options(tasks[i].collector, NULL));
    }
    while (!klx_input_reader_done(&reader))
        count_bytes(work, klx_input_reader_step(&reader, SIZE_MAX));

    for (size_t i = 0; i < work->pass_count; i++) {
        struct klx_origin *origin = tasks[i].origin;
        klx_origin_finish(origin);
        struct klx_input_summary *summary = &tasks[i].summary;
        *summary = klx_input_reader_summary(&reader, origin);
        if (!klx_is_worth_warnings(&work->passes[i], input, summary))
            while (summary->warnings.count)
                free(summary->warnings.items[--summary->warnings.count]);

        pthread_mutex_lock(&work->lock);
        klx_coverage_gather(work->signals[i], work->passes[i].rules, origin, true);
        pthread_mutex_unlock(&work->lock);
        klx_origin_close(origin);
    }
    klx_input_reader_release(&reader);
}

static void *replay_inputs(void *context)
{
    struct work *work = context;
    for (;;) {
        pthread_mutex_lock(&work->lock);
        size_t index = work->next_input++;
        pthread_mutex_unlock(&work->lock);
        if (index >= work->inputs.count)
            return NULL;
        replay_input(work, index);
    }
}

static size_t thread_count(const struct work *work)
{
    for (size_t i = 0; i < work->pass_count; i++)
        if (work->passes[i].observer.event || work->passes[i].observer.progress)
            return 1;
    size_t useful = KLX_MIN(work->inputs.count, MOST_THREADS);
    return KLX_MIN(work->replay->threads, useful);
}

static void find_incidents(struct klx_findings *findings, const struct klx_ruleset *rules)
{
    KLX_VEC(const struct klx_labels *) origins = {0};
    KLX_EACH (summary, findings->inputs)
        KLX_EACH (labels, summary->streams)
            KLX_PUSH(origins, labels);
    struct klx_incident_context context = {rules, {origins.items, origins.count}};
    findings->incidents =
        klx_incidents_of(&context, findings->alerts.items, findings->alerts.count);
    KLX_EACH (incident, findings->incidents)
        klx_incident_annotate(incident, rules);
    free(origins.items);
}

/* Runs the rules across logs. Returns the collector of those of nodes and clusters. */
static struct klx_collector *merge(struct work *work, size_t pass_index)
{
    struct klx_merger_members members = {0};
    for (size_t input = 0; input < work->inputs.count; input++)
        klx_origin_add_members(work->tasks[input * work->pass_count + pass_index].origin, input,
                               false, &members);
    struct klx_collector *collector = klx_collector_new(&work->passes[pass_index]);
    struct klx_engine_options options = klx_collector_options(collector, NULL);
    struct klx_merger *merger = klx_merger_new(&options);
    klx_merger_finish(merger, &members);
    klx_merger_each_firing(merger, klx_collector_take, collector);
    klx_merger_free(merger);
    free(members.items);
    return collector;
}

static void gather(struct work *work, size_t pass_index)
{
    struct klx_pass *pass = &work->passes[pass_index];
    struct klx_findings *findings = &pass->findings;
    klx_collector_hand_over(merge(work, pass_index), findings, KLX_NOT_FOUND);
    for (size_t input = 0; input < work->inputs.count; input++) {
        struct task *task = &work->tasks[input * work->pass_count + pass_index];
        klx_origin_each_firing(task->origin, klx_collector_take, task->collector);
        klx_origin_free(task->origin);
        klx_collector_hand_over(task->collector, findings, input);
        KLX_PUSH(findings->inputs, task->summary);
    }
    KLX_EACH (input, work->unwanted)
        KLX_PUSH(findings->inputs,
                 (struct klx_input_summary){
                     klx_strdup((*input)->files.items->path), .skipped = true,
                     .component = klx_strdup(klx_labels_get(&(*input)->labels, "component"))});
    KLX_EACH (path, work->found->passed_over)
        KLX_PUSH(findings->inputs, (struct klx_input_summary){klx_strdup(*path), .skipped = true});
    klx_alerts_sort(&findings->alerts);
    find_incidents(findings, pass->rules);
    klx_near_misses_sort(&findings->near_misses);
    klx_timeline_finish(&findings->timeline, pass->rules);
    findings->coverage = klx_coverage_judge(work->signals[pass_index], pass->rules);
}

static void choose_inputs(struct work *work)
{
    KLX_EACH (input, *work->found) {
        bool wanted = work->replay->component != NULL;
        for (size_t i = 0; i < work->pass_count && !wanted; i++)
            wanted = klx_is_worth_reading(&work->passes[i], input);
        if (wanted) {
            KLX_PUSH(work->inputs, input);
            continue;
        }
        KLX_PUSH(work->unwanted, input);
        KLX_EACH (file, input->files)
            work->bytes += file->size;
    }
}

static void date_bundles(struct work *work)
{
    if (work->found->count < 2)
        return;
    KLX_EACH (input, work->inputs)
        klx_bundle_dates_learn(&work->dates, *input, &work->replay->parse);
    KLX_EACH (input, work->unwanted)
        klx_bundle_dates_learn(&work->dates, *input, &work->replay->parse);
}

void klx_replay_run(const struct klx_replay *replay, const struct klx_inputs *inputs,
                    struct klx_pass *passes, size_t pass_count)
{
    struct work work = {
        .replay = replay,
        .found = inputs,
        .passes = passes,
        .pass_count = pass_count,
        .tasks = klx_alloc(inputs->count * pass_count, sizeof *work.tasks),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .signals = klx_alloc(pass_count, sizeof *work.signals),
    };
    choose_inputs(&work);
    date_bundles(&work);
    for (size_t i = 0; i < pass_count; i++)
        work.signals[i] = klx_alloc(passes[i].rules->signals.count, sizeof **work.signals);

    /* This thread works too, so a helper that cannot be started only costs time. */
    pthread_t helpers[MOST_THREADS];
    size_t started = 0, wanted = thread_count(&work);
    while (started + 1 < wanted &&
           pthread_create(&helpers[started], NULL, replay_inputs, &work) == 0)
        started++;
    replay_inputs(&work);
    while (started > 0)
        pthread_join(helpers[--started], NULL);

    for (size_t i = 0; i < pass_count; i++) {
        gather(&work, i);
        free(work.signals[i]);
    }
    klx_bundle_dates_free(&work.dates);
    free(work.inputs.items);
    free(work.unwanted.items);
    free(work.signals);
    free(work.tasks);
}
