/* Learns a video's frame rate, and if need be its length, from its packets: headers are often wrong about both. */
#ifndef HB_ENGINE_SCAN_TIMING_H
#define HB_ENGINE_SCAN_TIMING_H

#include "libhb/job/title.h"

#include <libavformat/avformat.h>

#define HB_TIMING_PACKETS 128

/* Start from zeros. */
typedef struct hb_timing_survey {
    int64_t times[HB_TIMING_PACKETS]; /* Of the opening packets that have one. */
    int time_count;
    int64_t packets, bytes;
    int64_t even_duration; /* 0 unless all packets last equally long. */
    int64_t end;           /* The latest that a packet is shown until; valid if time_count > 0. */
    bool saw_all;          /* The caller sets this at the end of the file. */
} hb_timing_survey_t;

void hb_timing_survey_add(hb_timing_survey_t *survey, const AVPacket *packet);

/* False while more packets are needed. For a file that does not say how long it is, that is all of them. */
bool hb_timing_survey_suffices(const hb_timing_survey_t *survey, const AVFormatContext *format, const AVStream *stream);

/* Sets the title's origin and length, and its video's rate. The video's track and first_pts must be set. */
hb_status_t hb_timing_survey_conclude(hb_timing_survey_t *survey, const AVFormatContext *format, hb_title_t *title,
                                      hb_error_t *error);

#endif
