#include "wanted.h"

/* A user's rule may look at other logs than those in which it matches, so it is given all. */
static bool some_rule_sees(const struct klx_ruleset *rules, const char *component)
{
    struct klx_event event;
    klx_event_init(&event, KLX_TYPE_LOG, 0, NULL, NULL);
    klx_event_set_string(&event, KLX_F_COMPONENT, klx_str_of(component));

    struct klx_matcher *matcher = klx_matcher_new();
    const struct klx_expr *refused = NULL; /* most rules share one expression */
    bool sees = false;
    KLX_EACH (rule, rules->rules) {
        if (rule->of_pack && refused && rule->logs == refused)
            continue;
        if ((sees = !rule->of_pack || klx_expr_holds(rule->logs, matcher, &event)))
            break;
        refused = rule->logs;
    }
    klx_matcher_free(matcher);
    return sees;
}

bool klx_is_worth_reading(const struct klx_pass *pass, const struct klx_input *input)
{
    return input->named || !input->is_of_one_component || pass->observer.event ||
           some_rule_sees(pass->rules, klx_labels_get(&input->labels, "component"));
}

bool klx_is_worth_warnings(const struct klx_pass *pass, const struct klx_input *input,
                           const struct klx_input_summary *summary)
{
    if (input->named || pass->observer.event || !summary->component)
        return true;
    KLX_EACH (labels, summary->streams) {
        const char *component = klx_labels_get(labels, "component");
        if (component && some_rule_sees(pass->rules, component))
            return true;
    }
    return false;
}
