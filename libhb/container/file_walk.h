/* Steps through a file by the sizes that its parts state. libavformat reads those too, but says nothing where they do
 * not add up. */
#ifndef HB_CONTAINER_FILE_WALK_H
#define HB_CONTAINER_FILE_WALK_H

#include "libhb/base/interrupt.h"

#include <stdbool.h>
#include <stdint.h>

#define HB_PART_HEADER_BYTES 24

/* Of an MP4's box or an AVI's chunk: a size and a tag. */
#define HB_CHUNK_HEADER_BYTES 8

#define HB_MATROSKA_CLUSTER "\x1f\x43\xb6\x75"

/* The size of the tag before, which follows each tag of an FLV file, and the header of a tag. */
#define HB_FLV_BACK_POINTER_BYTES 4
#define HB_FLV_TAG_HEADER_BYTES   11

/* A walk from each part of a file to the next. */
typedef struct hb_walk {
    int fd;
    hb_interrupt_t *interrupt; /* Optional. Once it fires, the file seems to end. */
    uint64_t file_size, position;
    uint8_t header[HB_PART_HEADER_BYTES]; /* What is at the position; zeros past the end of the file. */
    bool is_inside; /* An open-ended part, whose own parts are walked instead; or a run of fragments. */
} hb_walk_t;

/* If that succeeds, close the walk's `fd` in the end. */
bool hb_walk_start(hb_walk_t *walk, const char *path, hb_interrupt_t *interrupt);

/* Fills in the header. False past the end. */
bool hb_walk_read(hb_walk_t *walk, uint64_t position);

/* Of four bytes each. */
bool hb_tag_is_one_of(const uint8_t *tag, const char *tags);

int hb_matroska_size_bytes(uint8_t first);

/* These are 0 for what is no such part. */
uint64_t hb_matroska_element_length(hb_walk_t *walk);
uint64_t hb_flv_tag_length(const uint8_t *tag);
uint64_t hb_mp4_box_length(const uint8_t *box);

bool hb_ends_with_flv_tag(hb_walk_t walk);

#endif
