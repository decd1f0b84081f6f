#include "keys.h"

#include <strings.h>

#include "klaxon/base/alloc.h"

#define OWN(name, role)                           \
    {                                             \
        KLX_STR_INIT(name), KLX_KEY_##role, false \
    }
#define SHIPPED(name, role)                      \
    {                                            \
        KLX_STR_INIT(name), KLX_KEY_##role, true \
    }

/* In lower case, and within a role from the most telling to the least. */
static const struct {
    klx_str name;
    enum klx_role role;
    bool shipped;
} keys[] = {
    OWN("msg", TEXT),
    OWN("message", TEXT),
    SHIPPED("@message", TEXT),
    SHIPPED("textpayload", TEXT),
    OWN("log", TEXT),
    SHIPPED("log_s", TEXT),
    SHIPPED("logmessage", TEXT),
    SHIPPED("logentry", TEXT),
    SHIPPED("_raw", TEXT),
    OWN("_msg", TEXT),
    OWN("short_message", TEXT),
    OWN("@m", TEXT),
    OWN("body", TEXT),
    OWN("content", TEXT),
    OWN("text", TEXT),
    OWN("event", TEXT),
    OWN("line", TEXT),

    OWN("ts", TIME),
    OWN("time", TIME),
    OWN("timestamp", TIME),
    OWN("@timestamp", TIME),
    SHIPPED("__realtime_timestamp", TIME),
    SHIPPED("timegenerated", TIME),
    OWN("_time", TIME),
    OWN("@t", TIME),
    OWN("t", TIME),
    OWN("datetime", TIME),
    OWN("asctime", TIME),
    OWN("time_local", TIME),
    OWN("time_iso8601", TIME),
    OWN("start_time", TIME),
    OWN("date", TIME),

    OWN("level", LEVEL),
    OWN("severity", LEVEL),
    OWN("lvl", LEVEL),
    OWN("levelname", LEVEL),
    OWN("loglevel", LEVEL),
    OWN("log_level", LEVEL),
    OWN("@l", LEVEL),
    OWN("priority", LEVEL),

    OWN("caller", CALLER),
    OWN("v", VERBOSITY),
    OWN("auditid", AUDIT_ID),
    OWN("requestreceivedtimestamp", RECEIVED),
    OWN("stagetimestamp", STAGED),

    SHIPPED("logstreamname", PROCESS),
    SHIPPED("@logstream", PROCESS),
    SHIPPED("logstream", PROCESS),
    OWN("pod_name", PROCESS),
    OWN("podname", PROCESS),
    OWN("pod", PROCESS),
    OWN("pod_s", PROCESS),

    OWN("container_name", PROGRAM),
    OWN("containername", PROGRAM),
    OWN("container", PROGRAM),
    OWN("component_name", PROGRAM),
    OWN("category", PROGRAM),
    OWN("syslog_identifier", PROGRAM),
    OWN("_systemd_unit", PROGRAM),

    OWN("_hostname", HOST),
    OWN("stream", PIPE),
    OWN("file", SOURCE_FILE),
    SHIPPED("sourcelocation", SOURCE_LOCATION),

    OWN("events", LIST),
    OWN("items", LIST),
    OWN("records", LIST),
    OWN("entries", LIST),
    OWN("results", LIST),
    OWN("value", LIST),
    OWN("data", LIST),
    OWN("logs", LIST),
    OWN("streams", LIST),
    OWN("hits", INNER_LIST),
    OWN("result", INNER_LIST),
    OWN("logevents", BATCH),
    OWN("values", BATCH),

    SHIPPED("kubernetes", SHIPPER),
    SHIPPED("ingestiontime", SHIPPER),
    SHIPPED("insertid", SHIPPER),
    SHIPPED("operationname", SHIPPER),
};

struct klx_key klx_key_of(klx_str name)
{
    const char *dot = name.len ? memrchr(name.ptr, '.', name.len) : NULL;
    if (dot)
        name = klx_str_between(dot + 1, name.ptr + name.len);
    for (unsigned i = 0; i < KLX_COUNT(keys); i++) {
        if (name.len == keys[i].name.len && (name.ptr[0] | 0x20) == (keys[i].name.ptr[0] | 0x20) &&
            strncasecmp(name.ptr, keys[i].name.ptr, name.len) == 0) {
            unsigned rank = 1 + i + (dot ? (unsigned)KLX_COUNT(keys) : 0);
            return (struct klx_key){keys[i].role, rank, keys[i].shipped};
        }
    }
    return (struct klx_key){KLX_KEY_OTHER, 1, false};
}
