/* One track's cues, on the output's clock. Their content goes to a temporary file once there is much of it, so a long
 * film costs only an index. One thread fills the list and finishes it; after that any number may read it. */
#ifndef HB_ENGINE_SUBTITLE_CUES_H
#define HB_ENGINE_SUBTITLE_CUES_H

#include <handbrake/status.h>

#include <libavcodec/packet.h>

#include <stdbool.h>
#include <stdio.h>

/* As an end: until the next cue, or the end of the film. */
#define HB_CUE_OPEN INT64_MAX

typedef struct hb_cue {
    int64_t start_ms, end_ms;
    int64_t offset; /* Of its content. */
    int size;
    int64_t whole_start_ms, whole_end_ms; /* Before it was cut to the output: fades and moves go by these. */
} hb_cue_t;

/* Start from zeros. */
typedef struct hb_cues {
    hb_cue_t *list;
    int count;
    unsigned list_bytes;

    int64_t content_size;
    uint8_t *head; /* The first of the content. */
    unsigned head_bytes;
    FILE *rest; /* May be NULL. */
} hb_cues_t;

hb_status_t hb_cues_add(hb_cues_t *cues, int64_t start_ms, int64_t end_ms, const void *content, size_t size,
                        hb_error_t *error);

/* Sorts the cues, and cuts them to [0, end_ms). One that lies outside goes; one of no length stays if it is inside. */
void hb_cues_finish(hb_cues_t *cues, int64_t end_ms);

/* Sets *most to how many of the finished cues show together at the busiest moment. */
hb_status_t hb_cues_most_at_once(const hb_cues_t *cues, int *most, hb_error_t *error);

/* Sets *packet, which the caller frees, to a cue's content; a zero follows it. */
hb_status_t hb_cues_read(const hb_cues_t *cues, const hb_cue_t *cue, AVPacket **packet, hb_error_t *error);

void hb_cues_clear(hb_cues_t *cues);

/* Follows which cues are showing as time goes on, from any starting point. Start from { cues }, and free `showing`
 * with av_free(). */
typedef struct hb_cue_sweep {
    const hb_cues_t *cues;
    hb_cue_t *showing; /* In the order that they came. */
    int count;
    int64_t until_ms; /* The next change; HB_CUE_OPEN if there is none. */

    int next;
    unsigned showing_bytes;
} hb_cue_sweep_t;

hb_status_t hb_cue_sweep_to(hb_cue_sweep_t *sweep, int64_t time_ms, hb_error_t *error);

#endif
