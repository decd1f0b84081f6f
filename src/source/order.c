#include "order.h"

klx_time klx_log_begins(klx_str head, klx_time modified)
{
    if (head.len == 0)
        return 0;
    const klx_str docker_time = KLX_STR("\"time\":\"");
    if (head.ptr[0] == '{' && klx_str_contains(head, docker_time))
        head = klx_str_from(head, klx_str_find(head, docker_time) + docker_time.len);
    klx_time time;
    return klx_time_eat(&head, &time, NULL) ? time : modified;
}

static int by_name(const void *left, const void *right)
{
    const struct klx_ordered *a = left, *b = right;
    int order = strcmp(a->name->lane, b->name->lane);
    if (order == 0)
        order = klx_age_compare(a->name->age, b->name->age);
    return order ? order : (a->found > b->found) - (a->found < b->found);
}

static int by_time(const void *left, const void *right)
{
    const struct klx_ordered *a = left, *b = right;
    if (a->begins != b->begins)
        return a->begins < b->begins ? -1 : 1;
    return by_name(a, b);
}

void klx_order(struct klx_ordered *files, size_t count)
{
    klx_sort(files, count, sizeof *files, by_name);
    /* Within a lane the names prevail: no file begins before the one that it follows. */
    for (size_t i = 1; i < count; i++)
        if (strcmp(files[i].name->lane, files[i - 1].name->lane) == 0)
            files[i].begins = KLX_MAX(files[i].begins, files[i - 1].begins);
    klx_sort(files, count, sizeof *files, by_time);
}
