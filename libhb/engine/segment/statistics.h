/* x264's first-pass statistics: whether they are intact, and how they share a bit rate among segments. */
#ifndef HB_ENGINE_SEGMENT_STATISTICS_H
#define HB_ENGINE_SEGMENT_STATISTICS_H

#include <handbrake/status.h>

#include <stdint.h>

/* What a segment took in a first pass at the quality that all segments share. */
typedef struct hb_demand {
    double seconds;
    double fixed_bits;   /* Headers and the like, which no quantiser changes. */
    double elastic_bits; /* Texture and motion. */
    int kbps;            /* Its share. */
} hb_demand_t;

/* Before a first pass: the encoders would write through any link that they found. */
hb_status_t hb_statistics_remove(const char *path, hb_error_t *error);

/* With the files beside it. */
hb_status_t hb_statistics_rename(const char *from, const char *to, hb_error_t *error);

/* Of the file at `path` and the one that x264 or x265 keeps beside it. A missing file counts as empty. */
hb_status_t hb_statistics_hash(const char *path, uint64_t *hash, hb_error_t *error);

/* For x264 and x265, which report neither the loss of a file's end to a full disk, nor a failure to rename it. */
hb_status_t hb_statistics_check(const char *path, int64_t frames, int width, int height, hb_error_t *error);

/* Sets the bits. */
hb_status_t hb_statistics_read(const char *path, hb_demand_t *demand, hb_error_t *error);

/* Gives the parts bit rates that average `kbps` at one quality. What a part may not take beyond `max_kbps`, if that is
 * above 0, goes to the others. */
void hb_share_bit_rate(hb_demand_t *parts, int count, int kbps, int max_kbps);

#endif
