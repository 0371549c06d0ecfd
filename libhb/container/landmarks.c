#include "libhb/container/landmarks.h"

#include <libavutil/avutil.h>

#include <pthread.h>
#include <stdlib.h>

/* Keeps the list small where every frame is a keyframe. */
#define MIN_PACKETS_APART 8

struct hb_landmarks {
    pthread_mutex_t lock;
    hb_landmark_t *list; /* In the file's order. */
    int count;
    unsigned list_bytes;
    int64_t position; /* Of the last packet that had one. */
    int64_t packets_to_pass;
};

hb_landmarks_t *hb_landmarks_create(void)
{
    hb_landmarks_t *self = calloc(1, sizeof *self);
    if (self) {
        pthread_mutex_init(&self->lock, NULL);
        self->position = -1;
    }
    return self;
}

static bool append(hb_landmarks_t *self, hb_landmark_t mark)
{
    hb_landmark_t *list = av_fast_realloc(self->list, &self->list_bytes, (self->count + 1) * sizeof *list);
    if (!list)
        return false;
    self->list = list;
    list[self->count++] = mark;
    return true;
}

static bool note(hb_landmarks_t *self, const AVPacket *packet, int64_t shift)
{
    if (packet->pos <= self->position)
        return true;
    self->position = packet->pos;
    self->packets_to_pass--;

    bool is_entry = (packet->flags & AV_PKT_FLAG_KEY) && packet->pts != AV_NOPTS_VALUE && self->packets_to_pass <= 0;
    if (!is_entry && shift == (self->count > 0 ? self->list[self->count - 1].shift : 0))
        return true;

    if (is_entry)
        self->packets_to_pass = MIN_PACKETS_APART;
    return append(self, (hb_landmark_t){ packet->pos, shift, is_entry ? packet->pts : AV_NOPTS_VALUE, packet->size });
}

bool hb_landmarks_note(hb_landmarks_t *self, const AVPacket *packet, int64_t shift)
{
    pthread_mutex_lock(&self->lock);
    bool noted = note(self, packet, shift);
    pthread_mutex_unlock(&self->lock);
    return noted;
}

bool hb_landmarks_note_index_entry(hb_landmarks_t *self, int64_t position, int64_t time)
{
    pthread_mutex_lock(&self->lock);
    bool noted = position <= self->position || append(self, (hb_landmark_t){ .position = position, .pts = time });
    self->position = FFMAX(self->position, position);
    pthread_mutex_unlock(&self->lock);
    return noted;
}

bool hb_landmarks_find(hb_landmarks_t *self, int64_t pts, hb_landmark_t *keyframe)
{
    pthread_mutex_lock(&self->lock);
    int index = self->count - 1;
    while (index >= 0 && (self->list[index].pts == AV_NOPTS_VALUE || self->list[index].pts > pts))
        index--;
    if (index >= 0)
        *keyframe = self->list[index];
    pthread_mutex_unlock(&self->lock);
    return index >= 0;
}

int64_t hb_landmarks_shift_at(hb_landmarks_t *self, int64_t position)
{
    pthread_mutex_lock(&self->lock);
    int passed = 0;
    for (int end = self->count; passed < end;) {
        int middle = passed + (end - passed) / 2;
        if (self->list[middle].position <= position)
            passed = middle + 1;
        else
            end = middle;
    }
    int64_t shift = passed > 0 ? self->list[passed - 1].shift : 0;
    pthread_mutex_unlock(&self->lock);
    return shift;
}

void hb_landmarks_close(hb_landmarks_t **landmarks)
{
    if (*landmarks) {
        pthread_mutex_destroy(&(*landmarks)->lock);
        av_free((*landmarks)->list);
    }
    free(*landmarks);
    *landmarks = NULL;
}
