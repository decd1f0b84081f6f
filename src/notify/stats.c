#include "channel.h"

/* Two replicas may differ only in what is redacted, but each needs a series of its own. */
static char *unique_address(const struct klx_channel *channel,
                            const struct klx_replica_stats *earlier, size_t index)
{
    char *address = klx_receiver_address(&channel->receiver, index);
    for (size_t i = 0; i < index; i++) {
        if (strcmp(earlier[i].address, address) == 0) {
            char *numbered = klx_format("%s#%zu", address, index + 1);
            free(address);
            return numbered;
        }
    }
    return address;
}

struct klx_receiver_stats klx_channel_stats(const struct klx_channel *channel,
                                            struct klx_clocks now)
{
    struct klx_receiver_stats stats = {
        .name = klx_strdup(channel->receiver.name),
        .alerts = channel->outbox.entries.count,
        .dropped = channel->outbox.dropped,
        .rejected = channel->outbox.rejected,
        .late = channel->outbox.late,
        .failing = true,
        .replica_count = channel->replica_count,
    };
    for (size_t i = 0; i < channel->replica_count; i++) {
        const struct klx_replica *replica = &channel->replicas[i];
        stats.replicas[i] = (struct klx_replica_stats){
            .address = unique_address(channel, stats.replicas, i),
            .sent = replica->sent,
            .failed = replica->failed,
            .pending = klx_outbox_pending(&channel->outbox, i, now.mono),
            .failing = replica->failures > 0,
            .last_error = replica->failed ? klx_strdup(replica->last_error) : NULL,
            .skew = klx_remote_time(replica->clock, now) - now.wall,
        };
        stats.failing &= stats.replicas[i].failing;
    }
    return stats;
}

void klx_notifier_stats_free(struct klx_notifier_stats *stats)
{
    KLX_EACH (receiver, *stats) {
        free(receiver->name);
        for (size_t i = 0; i < receiver->replica_count; i++) {
            free(receiver->replicas[i].address);
            free(receiver->replicas[i].last_error);
        }
    }
    free(stats->items);
    *stats = (struct klx_notifier_stats){0};
}
