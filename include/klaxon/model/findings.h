/* What a replay of logs found, as plain values that the reports read. Names of rules and alerts
 * are borrowed from the rule set; everything else is owned. */
#pragma once

#include "klaxon/model/coverage.h"
#include "klaxon/model/incident.h"
#include "klaxon/model/value.h"

#define KLX_MOST_NEAR_GROUPS 1000 /* that are followed, of one rule in one log */

/* How near one group came to a rule's trigger, or its events to the rule's threshold. */
struct klx_near_miss {
    const char *rule_id;
    const char *alert;
    char *group;       /* `webhook="a.example.com"`, or empty */
    const char *field; /* the one with the threshold; NULL for a trigger */
    size_t input;      /* an index into the findings' `inputs`; KLX_NOT_FOUND across logs */
    uint64_t events;
    klx_time time;     /* when it was nearest */
    klx_value reached; /* a number of events or a duration */
    klx_value needed;
    bool fired;
};

struct klx_near_misses {
    struct klx_near_miss *items;
    size_t count;
    size_t capacity;
};

/* An `attrs.*` path that a user's rule reads. */
struct klx_path_use {
    const char *rule_id;
    const char *path;
    const char *type; /* of the events that it is read in */
    uint64_t events;  /* how many were searched for it */
    bool found;
};

struct klx_path_uses {
    struct klx_path_use *items;
    size_t count;
    size_t capacity;
};

/* What was read of one origin. */
struct klx_input_summary {
    char *name; /* its file, or its pod and container */
    size_t files;
    char *component;                    /* or NULL */
    KLX_VEC(struct klx_labels) streams; /* the labels of each process that wrote it */
    klx_value version;
    uint64_t lines;
    uint64_t records;
    uint64_t not_understood;
    uint64_t first_not_understood; /* a line number */
    klx_time first, last;          /* 0 without events */
    bool year_guessed;
    bool skipped;             /* found in a directory, and no log */
    KLX_VEC(char *) errors;   /* why its results cannot be trusted */
    KLX_VEC(char *) warnings; /* limits that were met */
};

/* The longest duration, and how many there were, in one stretch of time. */
struct klx_point {
    klx_time time; /* of the longest */
    klx_duration longest;
    uint64_t count;
};

/* Durations over time, in bounded space: as it fills, neighbouring points are merged. */
struct klx_time_series {
    KLX_VEC(struct klx_point) points; /* in order of time */
    klx_duration resolution;
};

struct klx_share {
    char *name;
    uint64_t count;
    klx_duration longest;
};

/* Slow requests by some property. Past a cap, further names are counted as "(others)". */
struct klx_shares {
    struct klx_share *items;
    size_t count;
    size_t capacity;
};

struct klx_start_mark {
    klx_time time;
    size_t input;
};

/* The background of an incident, for the HTML page. */
struct klx_timeline {
    struct klx_time_series transactions; /* as the API server timed them */
    struct klx_time_series applies;      /* as etcd did */
    klx_duration threshold;              /* the lowest that a rule sets on transactions, or 0 */
    struct klx_shares resources;
    struct klx_shares clients;
    KLX_VEC(struct klx_start_mark) starts;
};

/* All zeros is empty. */
struct klx_findings {
    struct klx_alerts alerts;           /* by start */
    struct klx_incidents incidents;     /* of those alerts, by start */
    struct klx_near_misses near_misses; /* the nearest first */
    struct klx_coverage_list coverage;
    struct klx_path_uses paths;
    KLX_VEC(struct klx_input_summary) inputs;
    struct klx_timeline timeline;
};

/* `reached` as a share of `needed`. */
double klx_near_miss_ratio(const struct klx_near_miss *miss);

/* Whether there were events to read the path in, and none had it. */
bool klx_path_is_unseen(const struct klx_path_use *use);

/* Orders by start, then by labels. */
void klx_alerts_sort(struct klx_alerts *alerts);

/* These leave the empty value. */
void klx_timeline_free(struct klx_timeline *timeline);
void klx_findings_free(struct klx_findings *findings);
