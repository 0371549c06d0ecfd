/* A segment's file: its encoded packets, and what is needed to trust them. docs/segments.md gives the format. */
#ifndef HB_ENGINE_SEGMENT_FILE_H
#define HB_ENGINE_SEGMENT_FILE_H

#include <handbrake/status.h>

#include <libavcodec/packet.h>

typedef struct hb_segment_summary {
    int64_t frames;
    int64_t start, end; /* Of what it shows, on the output's timeline; zeros if it is empty. */
    int64_t glitches;
    uint64_t companion_hash; /* Of a first pass's statistics. */
} hb_segment_summary_t;

typedef struct hb_segment_file hb_segment_file_t;

/* `key` stands for everything that decides the packets. The file appears under `path` only when it is finished. */
hb_status_t hb_segment_file_create(const char *path, uint64_t key, hb_segment_file_t **file, hb_error_t *error);
hb_status_t hb_segment_file_write(hb_segment_file_t *self, const AVPacket *packet, hb_error_t *error);
hb_status_t hb_segment_file_finish(hb_segment_file_t *self, int64_t glitches, uint64_t companion_hash,
                                   hb_error_t *error);

/* Both give HB_ERR_INCOMPLETE if the file is missing, damaged or has another key. Damage may show only at the end,
 * where *packet is NULL; the summary is valid from then on. */
hb_status_t hb_segment_file_open(const char *path, uint64_t key, hb_segment_file_t **file, hb_error_t *error);
hb_status_t hb_segment_file_read(hb_segment_file_t *self, AVPacket **packet, hb_error_t *error);

hb_segment_summary_t hb_segment_file_summary(const hb_segment_file_t *self);

void hb_segment_file_close(hb_segment_file_t **file);

/* Reads a whole file to check it, and shows each packet to `visit`, which may be NULL. */
hb_status_t hb_segment_file_verify(const char *path, uint64_t key, void (*visit)(void *opaque, const AVPacket *packet),
                                   void *opaque, hb_segment_summary_t *summary, hb_error_t *error);

#endif
