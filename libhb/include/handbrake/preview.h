/* Still pictures of what a job would make, through the same filters and kernels as the encode.
 *
 * A previewer belongs to one thread at a time, which should not be the one that draws a window: rendering blocks.
 * Previewers are independent of each other and of runs. Each keeps up to 384 MiB of decoded frames, so that another
 * setting, or a time close by, needs no seek. */
#ifndef HANDBRAKE_PREVIEW_H
#define HANDBRAKE_PREVIEW_H

#include <handbrake/status.h>
#include <handbrake/title.h>

#include <stdbool.h>
#include <stdint.h>

typedef struct hb_previewer hb_previewer_t;

typedef enum hb_preview_view {
    /* What the encoder would be given, burned subtitles included. */
    HB_PREVIEW_RESULT = 0,
    /* Turned, cropped, scaled and padded like the result, and nothing more: the other side of a divider. */
    HB_PREVIEW_UNFILTERED = 1,
    /* The whole picture, only turned: what the job's crop is measured on. */
    HB_PREVIEW_SOURCE = 2,
} hb_preview_view_t;

/* Start from PARAMS = { .size = sizeof PARAMS }: later releases may add members, whose default is zero. */
typedef struct hb_preview_params {
    uint32_t size;
    hb_preview_view_t view;
    /* As hb_job_resolve() gives it. Its source, its destination and its range are ignored. */
    const char *job_json;
    /* From the start of the title. Before the first picture or after the last gives that picture. */
    int64_t time_us;
    /* If either is set, the preview has square pixels, and is reduced to fit. Otherwise it has the video's own. */
    int max_width, max_height;
    /* Optional. Asked every few milliseconds, on the calling thread; true ends the call. */
    bool (*is_canceled)(void *opaque);
    void *opaque;
    /* Anything but 0 accepts a close likeness where the exact picture would take long, as it does with hqdn3d. */
    int allows_draft;
} hb_preview_params_t;

/* Allocated by libhb, and independent of its previewer; later releases may add members at the end. */
typedef struct hb_preview {
    /* Four bytes each: blue, green, red and 255. HDR and wide primaries are brought to BT.709 for the screen. */
    uint8_t *pixels;
    int width, height;
    int stride;                   /* In bytes. */
    int par_num, par_den;         /* The shape of a pixel. */
    int64_t time_us, duration_us; /* When the picture is shown. Their sum is the next one's time. */
    int is_draft;                 /* Ask again, without allows_draft, for the exact picture. */
} hb_preview_t;

/* Reads nothing yet. The caller may close the title at once. Release *previewer with hb_previewer_close(). */
HB_API hb_status_t hb_previewer_open(const hb_title_t *title, hb_previewer_t **previewer, hb_error_t *error);

/* What a run would log about the settings is logged as HB_LOG_DEBUG. Any failure leaves the previewer usable.
 *
 * HB_OK            *preview is set; release it with hb_preview_close().
 * HB_ERR_CANCELED  is_canceled() said so. What was decoded is kept.
 * HB_ERR_INVALID   `error` names the setting, or says why the source cannot be read. */
HB_API hb_status_t hb_previewer_render(hb_previewer_t *previewer, const hb_preview_params_t *params,
                                       hb_preview_t **preview, hb_error_t *error);

/* Each sets its argument to NULL, and does nothing if it is NULL already. */
HB_API void hb_preview_close(hb_preview_t **preview);
HB_API void hb_previewer_close(hb_previewer_t **previewer);

#endif
