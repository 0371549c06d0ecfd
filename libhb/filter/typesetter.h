/* Draws text subtitles, with libass. A typesetter belongs to one thread at a time. */
#ifndef HB_FILTER_TYPESETTER_H
#define HB_FILTER_TYPESETTER_H

#include "libhb/filter/overlay.h"
#include "libhb/filter/subtitle_view.h"

typedef struct hb_typesetter hb_typesetter_t;

typedef struct hb_typesetter_params {
    hb_subtitle_view_t view;
    const AVCodecParameters *ssa; /* With the script's header. NULL for plain text, which gets a style of ours. */
    const hb_track_t *attachments;
    int attachment_count;
    atomic_bool *has_warned; /* Of a missing font: shared, so that a job says it once. */
} hb_typesetter_params_t;

bool hb_attachment_is_font(const hb_track_t *attachment);

hb_status_t hb_typesetter_open(const hb_typesetter_params_t *params, hb_typesetter_t **typesetter, hb_error_t *error);

/* Forgets the cues, and where it put them: so a layout depends on the cues that are showing, not on earlier ones. */
void hb_typesetter_clear(hb_typesetter_t *typesetter);

/* `text` is an SSA event as Matroska stores it, or plain text. */
hb_status_t hb_typesetter_add(hb_typesetter_t *typesetter, const char *text, int64_t start_ms, int64_t end_ms,
                              hb_error_t *error);

/* Brings `overlay`, which nothing else draws on, up to that time. */
void hb_typesetter_draw(hb_typesetter_t *typesetter, int64_t time_ms, hb_overlay_t *overlay);

void hb_typesetter_close(hb_typesetter_t **typesetter);

/* Of a line as it is drawn in the default font. It differs between machines whose subtitles would. */
hb_status_t hb_typesetter_font_hash(uint64_t *hash, hb_error_t *error);

#endif
