#include "klaxon/kube/request_info.h"

#include "klaxon/base/alloc.h"
#include "klaxon/base/bytes.h"

struct klx_request_info klx_request_of_url(klx_str url)
{
    klx_str path = klx_str_cut(&url, '?');
    if (klx_str_eat(&path, KLX_STR("/apis/")))
        klx_str_cut(&path, '/');
    else if (!klx_str_eat(&path, KLX_STR("/api/")))
        return (struct klx_request_info){0};
    klx_str_cut(&path, '/');
    klx_str_eat(&path, KLX_STR("watch/"));
    return klx_request_of_path(path);
}

struct klx_request_info klx_request_of_path(klx_str path)
{
    struct klx_request_info request = {0};
    klx_str inside = path;
    if (klx_str_eat(&inside, KLX_STR("namespaces/"))) {
        request.namespace = klx_str_cut(&inside, '/');
        if (inside.len && !klx_str_is(inside, "status") && !klx_str_is(inside, "finalize"))
            path = inside;
    }
    request.resource = klx_str_cut(&path, '/');
    request.name = klx_str_cut(&path, '/');
    request.subresource = klx_str_cut(&path, '/');
    return request;
}

static klx_str eat_resource(klx_str *key)
{
    static const struct {
        klx_str directory, resource;
    } renamed[] = {
        {KLX_STR_INIT("minions"), KLX_STR_INIT("nodes")},
        {KLX_STR_INIT("services/specs"), KLX_STR_INIT("services")},
        {KLX_STR_INIT("services/endpoints"), KLX_STR_INIT("endpoints")},
        {KLX_STR_INIT("controllers"), KLX_STR_INIT("replicationcontrollers")},
        {KLX_STR_INIT("ingress"), KLX_STR_INIT("ingresses")},
    };
    for (size_t i = 0; i < KLX_COUNT(renamed); i++) {
        klx_str rest = *key;
        if (klx_str_eat(&rest, renamed[i].directory) && (!rest.len || klx_eat_byte(&rest, '/'))) {
            *key = rest;
            return renamed[i].resource;
        }
    }
    klx_str first = klx_str_cut(key, '/');
    bool is_group = klx_str_find_byte(first, '.') != KLX_NOT_FOUND;
    return is_group ? klx_str_cut(key, '/') : first;
}

struct klx_request_info klx_request_of_key(klx_str key, bool listing)
{
    struct klx_request_info request = {0};
    klx_eat_byte(&key, '/');
    klx_str_eat(&key, KLX_STR("registry/"));
    request.resource = eat_resource(&key);
    klx_str first = klx_str_cut(&key, '/');
    if (key.len || listing) {
        request.namespace = first;
        request.name = key;
    } else {
        request.name = first;
    }
    return request;
}

klx_str klx_resource_of_type(klx_str type, struct klx_arena *arena)
{
    if (!klx_eat_byte(&type, '*') || klx_str_ends(type, KLX_STR("Unstructured")))
        return (klx_str){0};
    klx_str_cut(&type, '.');
    if (type.len == 0)
        return type;

    const char *ending = "s";
    if (klx_str_ends(type, KLX_STR("ss")) || klx_str_ends(type, KLX_STR("us"))) {
        ending = "es";
    } else if (klx_last(type) == 's') {
        ending = "";
    } else if (klx_last(type) == 'y') {
        ending = "ies";
        type.len--;
    }
    char *plural = klx_arena_alloc(arena, type.len + strlen(ending) + 1, 1);
    for (size_t i = 0; i < type.len; i++)
        plural[i] = (char)(klx_is_capital(type.ptr[i]) ? type.ptr[i] | 0x20 : type.ptr[i]);
    memcpy(plural + type.len, ending, strlen(ending) + 1);
    return klx_str_of(plural);
}

klx_str klx_agent_of(klx_str user_agent)
{
    return klx_until_any(user_agent, "/ ");
}

static klx_str verb_spelled(klx_str spelling)
{
    static const struct {
        klx_str spelling;
        const char *verb;
    } verbs[] = {
        {KLX_STR_INIT("GET"), "get"},
        {KLX_STR_INIT("LIST"), "list"},
        {KLX_STR_INIT("WATCH"), "watch"},
        {KLX_STR_INIT("POST"), "create"},
        {KLX_STR_INIT("PUT"), "update"},
        {KLX_STR_INIT("PATCH"), "patch"},
        {KLX_STR_INIT("APPLY"), "patch"},
        {KLX_STR_INIT("DELETE"), "delete"},
        {KLX_STR_INIT("CREATE"), "create"},
        {KLX_STR_INIT("UPDATE"), "update"},
        {KLX_STR_INIT("CONNECT"), "connect"},
        {KLX_STR_INIT("Get"), "get"},
        {KLX_STR_INIT("List"), "list"},
        {KLX_STR_INIT("Create"), "create"},
        {KLX_STR_INIT("Update"), "update"},
        {KLX_STR_INIT("Patch"), "patch"},
        {KLX_STR_INIT("Delete"), "delete"},
        {KLX_STR_INIT("GuaranteedUpdate"), "update"},
        {KLX_STR_INIT("GetToList"), "list"},
        {KLX_STR_INIT("cacher.Get"), "get"},
        {KLX_STR_INIT("cacher.GetList"), "list"},
        {KLX_STR_INIT("cacher"), "list"},
        {KLX_STR_INIT("DELETECOLLECTION"), "deletecollection"},
    };
    for (size_t i = 0; i < KLX_COUNT(verbs); i++)
        if (klx_str_equal(spelling, verbs[i].spelling))
            return klx_str_of(verbs[i].verb);
    return (klx_str){0};
}

klx_str klx_request_verb(klx_str spelling, klx_str url)
{
    klx_str verb = verb_spelled(spelling);
    if (klx_str_is(verb, "delete") && url.len && !klx_request_of_url(url).name.len)
        return KLX_STR("deletecollection");
    return verb;
}
