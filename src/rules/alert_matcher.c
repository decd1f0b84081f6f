#include "klaxon/rules/causes.h"

static bool allows(const struct klx_label_matcher *matcher, const char *value)
{
    KLX_EACH (allowed, matcher->values)
        if (strcmp(*allowed, value ? value : "") == 0)
            return true;
    return false;
}

bool klx_alert_matches(const struct klx_alert_matcher *matcher, const struct klx_labels *labels)
{
    if (!klx_str_is(klx_labels_view(labels, "alertname"), matcher->alert))
        return false;
    KLX_EACH (label, matcher->labels)
        if (!allows(label, klx_labels_get(labels, label->name)))
            return false;
    return true;
}
