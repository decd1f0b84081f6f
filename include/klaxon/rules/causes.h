/* Which alerts explain which: the `causes` of all rule files, followed to their ends. */
#pragma once

#include "klaxon/model/labels.h"
#include "klaxon/rules/rule.h"

struct klx_label_matcher {
    const char *name;
    KLX_LIST(const char *) values; /* the label has one of these */
};

/* The alerts of one name, or those of them that have certain labels. */
struct klx_alert_matcher {
    const char *alert;
    KLX_LIST(struct klx_label_matcher) labels;
};

struct klx_symptom {
    const struct klx_alert_matcher *match;
    unsigned distance; /* 1 if the cause names it, 2 if one of those explains it, and so on */
};

/* One entry of `causes` gives one of these for each set of labels that its chains keep equal,
 * and for each label that they ask of it on their way. */
struct klx_cause {
    struct klx_alert_matcher match;
    KLX_LIST(const char *) same; /* besides `cluster` */
    KLX_LIST(struct klx_symptom) explains;
    unsigned depth; /* the length of the longest chain that starts here */
    bool planned;   /* it is orderly work, and explains only what ends soon after it */
};

bool klx_alert_matches(const struct klx_alert_matcher *matcher, const struct klx_labels *labels);
