#include "libhb/codec/history.h"

#include <stdlib.h>
#include <string.h>

/* Roughly what a packet takes besides its data, so that tiny ones count too. */
#define PACKET_OVERHEAD 512

static hb_history_entry_t *entry_of(const hb_history_t *self, int64_t number)
{
    return number >= self->first && number < self->first + self->count ? &self->entries[number - self->first] : NULL;
}

bool hb_history_add(hb_history_t *self, const AVPacket *packet)
{
    if (self->count == self->capacity) {
        const int capacity = 2 * self->capacity + 64;
        hb_history_entry_t *entries = reallocarray(self->entries, capacity, sizeof *entries);
        if (!entries)
            return false;
        self->entries = entries;
        self->capacity = capacity;
    }
    AVPacket *reference = av_packet_clone(packet);
    if (!reference)
        return false;
    self->entries[self->count++] = (hb_history_entry_t){ .packet = reference };
    self->bytes += (size_t)packet->size + PACKET_OVERHEAD;
    return true;
}

AVPacket *hb_history_rewind(hb_history_t *self)
{
    for (int i = 0; i < self->count; i++)
        self->entries[i].seen = 0;
    return hb_parameter_sets_prepend(&self->earlier, self->entries[0].packet);
}

bool hb_history_is_repeat(hb_history_t *self, int64_t number)
{
    hb_history_entry_t *entry = entry_of(self, number);
    return entry && entry->seen++ < entry->passed_on;
}

void hb_history_pass_on(hb_history_t *self, int64_t number)
{
    hb_history_entry_t *entry = entry_of(self, number);
    if (entry)
        entry->passed_on++;
}

int hb_history_passed_on(const hb_history_t *self, int64_t number)
{
    const hb_history_entry_t *entry = entry_of(self, number);
    return entry ? entry->passed_on : 0;
}

static void drop(hb_history_t *self, int count)
{
    for (int i = 0; i < count; i++) {
        self->bytes -= (size_t)self->entries[i].packet->size + PACKET_OVERHEAD;
        av_packet_free(&self->entries[i].packet);
    }
    self->first += count;
    self->count -= count;
    if (self->count > 0)
        memmove(self->entries, self->entries + count, self->count * sizeof *self->entries);
}

bool hb_history_start_at(hb_history_t *self, int64_t number)
{
    const hb_history_entry_t *entry = entry_of(self, number);
    if (!entry || !(entry->packet->flags & AV_PKT_FLAG_KEY))
        return true;
    for (const hb_history_entry_t *old = self->entries; old < entry; old++)
        if (!hb_parameter_sets_note(&self->earlier, old->packet))
            return false;
    drop(self, (int)(entry - self->entries));
    return true;
}

void hb_history_clear(hb_history_t *self)
{
    drop(self, self->count);
    free(self->entries);
    self->entries = NULL;
    self->capacity = 0;
    hb_parameter_sets_clear(&self->earlier);
}
