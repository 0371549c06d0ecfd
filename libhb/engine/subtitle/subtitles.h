/* What the parts of this folder share. A job's subtitles are read once, all together, into lists of cues; the stages
 * that write them or draw them work from those lists, and so never wait for each other. */
#ifndef HB_ENGINE_SUBTITLE_SUBTITLES_H
#define HB_ENGINE_SUBTITLE_SUBTITLES_H

#include "libhb/engine/subtitle/cues.h"
#include "libhb/engine/subtitle/pipelines.h"

#include <pthread.h>

/* What a cue holds. */
typedef enum hb_cue_form {
    HB_CUE_PACKET, /* As in the source. */
    HB_CUE_PLAIN,  /* See libhb/codec/subtitle_text.h. */
    HB_CUE_BITMAP, /* See libhb/filter/bitmap_subtitle.h. */
} hb_cue_form_t;

typedef enum hb_subtitle_fate {
    HB_SUBTITLE_LEFT_OUT,
    HB_SUBTITLE_COPIED,
    HB_SUBTITLE_CONVERTED,
    HB_SUBTITLE_BURNED,
} hb_subtitle_fate_t;

typedef struct hb_subtitle_track {
    const hb_job_subtitle_t *choice;
    hb_track_t source; /* Its members are borrowed, from the title or from file_codec. */
    AVCodecParameters *file_codec;
    char *label; /* For the log. */
    hb_subtitle_fate_t fate;
    hb_cue_form_t form;
    bool drops_unforced;
    hb_cues_t cues;
} hb_subtitle_track_t;

struct hb_subtitles {
    const hb_context_t *context;
    const hb_subtitle_track_t *burned; /* May be NULL. */

    pthread_mutex_t lock; /* Held while the source is read. */
    bool is_loaded;
    atomic_bool has_warned_of_fonts;

    int count;
    hb_subtitle_track_t tracks[]; /* One for each of the job's. */
};

static inline enum AVCodecID hb_subtitle_codec(const hb_subtitle_track_t *track)
{
    return track->source.codec->codec_id;
}

/* What text is converted to. */
static inline enum AVCodecID hb_subtitle_text_codec(hb_mux_t mux)
{
    if (mux == HB_MUX_WEBM)
        return AV_CODEC_ID_WEBVTT;
    return mux == HB_MUX_MP4 ? AV_CODEC_ID_MOV_TEXT : AV_CODEC_ID_SUBRIP;
}

#endif
