/* Where the keyframes of a transport or program stream are, and how its clock was mended there. Such a file has no
 * index, and its times depend on all that came before: one demuxer reads it from the start and notes the landmarks, so
 * that others can enter midway. They also stand in for an index that Matroska or FLV lacks, and keep
 * the palettes and codec headers that a file states only once.
 * Every function but hb_landmarks_close() is thread-safe. */
#ifndef HB_CONTAINER_LANDMARKS_H
#define HB_CONTAINER_LANDMARKS_H

#include <handbrake/status.h>

#include <libavcodec/packet.h>

#include <stdbool.h>

/* Times are in the stream's time base. */
typedef struct hb_landmark {
    int64_t position; /* In the file. */
    int64_t shift;    /* What is added to the times from here on. */
    int64_t pts;      /* Mended; AV_NOPTS_VALUE unless it is a keyframe's. */
    int size;
} hb_landmark_t;

typedef struct hb_landmarks hb_landmarks_t;

/* NULL if memory ran out. */
hb_landmarks_t *hb_landmarks_create(void);

/* Must see each of one stream's packets that has a time, mended by `shift`; seeing some again does no harm. False if
 * memory ran out. */
bool hb_landmarks_note(hb_landmarks_t *self, const AVPacket *packet, int64_t shift);

/* For a format whose times need no mending, in place of the above. False if memory ran out. */
bool hb_landmarks_note_index_entry(hb_landmarks_t *self, int64_t position, int64_t time);

/* The first must see each of one stream's packets. The second gives a packet that was sought the palette and the codec
 * header which hold there. False if memory ran out. */
bool hb_landmarks_note_headers(hb_landmarks_t *self, const AVPacket *packet);
bool hb_landmarks_restore_headers(hb_landmarks_t *self, AVPacket *packet);

/* The last keyframe that is shown at or before `pts`, if any. */
bool hb_landmarks_find(hb_landmarks_t *self, int64_t pts, hb_landmark_t *keyframe);

int64_t hb_landmarks_shift_at(hb_landmarks_t *self, int64_t position);

/* As bytes that any machine can load, to free(); NULL if memory ran out. */
uint8_t *hb_landmarks_save(hb_landmarks_t *self, size_t *size);

/* HB_ERR_INVALID if the bytes are damaged, HB_ERR_FAILED if memory ran out. The result takes no more notes. */
hb_status_t hb_landmarks_load(const uint8_t *bytes, size_t size, hb_landmarks_t **landmarks);

void hb_landmarks_close(hb_landmarks_t **landmarks);

#endif
