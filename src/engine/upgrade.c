#include "upgrade.h"

static struct klx_group *add_unless_taken(struct klx_groups *groups, klx_str key)
{
    return klx_map_get(&groups->by_key, key) ? NULL : klx_groups_add(groups, key);
}

struct klx_group *klx_upgrade_add_group(struct klx_groups *groups, const struct klx_alert *alert,
                                        klx_str old_key)
{
    if (klx_str_equal(old_key, KLX_OVERFLOW_KEY))
        return add_unless_taken(groups, old_key);

    struct klx_buf key = {0};
    KLX_EACH (field, groups->rule->by) {
        klx_buf_add(&key, klx_labels_view(&alert->labels, field->label));
        klx_buf_add_byte(&key, '\n');
    }
    if (klx_map_get(&groups->by_key, klx_str_of(klx_buf_text(&key))))
        klx_buf_add(&key, old_key);
    struct klx_group *group = add_unless_taken(groups, klx_str_of(klx_buf_text(&key)));
    klx_buf_free(&key);
    return group;
}

struct klx_group *klx_upgrade_add_unannounced(struct klx_groups *groups, klx_str old_key)
{
    size_t fields = 0;
    for (size_t i = 0; i < old_key.len; i++)
        fields += old_key.ptr[i] == '\n';
    return fields == groups->rule->by.count ? add_unless_taken(groups, old_key) : NULL;
}

bool klx_upgrade_same_origin(const struct klx_groups *groups, const struct klx_labels *a,
                             const struct klx_labels *b)
{
    KLX_EACH (label, groups->context->process.labels)
        if (!klx_str_equal(klx_labels_view(a, label->name), klx_labels_view(b, label->name)))
            return false;
    return true;
}
