/* HandBrake's preview call, on a previewer that the handle keeps for the title last asked about. */
#include "libhb/api/handle/private.h"
#include "libhb/base/error.h"
#include "libhb/job/draft.h"
#include "libhb/job/job.h"

#include <stdlib.h>

static hb_status_t open_previewer(hb_handle_t *h, const char *job_json, hb_error_t *error)
{
    hb_job_t *job;
    HB_TRY(hb_job_parse_draft(job_json, &job, error));
    hb_title_t *title = hb_handle_title_of(h, job->source);
    hb_status_t status = title ? HB_OK : hb_fail(error, HB_ERR_INVALID, "%s has not been scanned", job->source);
    if (title && (!h->previewer || title != h->previewed)) {
        hb_previewer_close(&h->previewer);
        h->previewed = title;
        status = hb_previewer_open(title, &h->previewer, error);
    }
    hb_title_close(&title);
    hb_job_close(&job);
    return status;
}

/* Consumes `preview`. NULL if memory ran out. */
static hb_image_t *image_from(hb_preview_t *preview)
{
    hb_image_t *image = malloc(sizeof *image);
    if (image) {
        *image = (hb_image_t){
            .format = AV_PIX_FMT_BGRA,
            .width = preview->width,
            .height = preview->height,
            .color_prim = AVCOL_PRI_BT709,
            .color_transfer = AVCOL_TRC_BT709,
            .color_matrix = AVCOL_SPC_RGB,
            .data = preview->pixels,
            .plane = { { preview->pixels, preview->width, preview->height, preview->stride, preview->height,
                         preview->stride * preview->height } },
        };
        preview->pixels = NULL;
    }
    hb_preview_close(&preview);
    return image;
}

static hb_status_t make_image(hb_handle_t *h, int picture, const char *job_json, hb_image_t **image, hb_error_t *error)
{
    HB_TRY(open_previewer(h, job_json, error));
    pthread_mutex_lock(&h->lock);
    const int count = h->scanner.preview_count;
    pthread_mutex_unlock(&h->lock);
    if (picture < 0 || picture >= count)
        return hb_fail(error, HB_ERR_INVALID, "there is no preview %d; the scan has %d, counted from 0", picture,
                       count);

    const hb_preview_params_t params = {
        .size = sizeof params,
        .job_json = job_json,
        .time_us = av_rescale(h->previewed->duration_us, picture + 1, count + 1),
        .max_width = HB_MAX_SIDE,
    };
    hb_preview_t *preview;
    HB_TRY(hb_previewer_render(h->previewer, &params, &preview, error));
    *image = image_from(preview);
    return *image ? HB_OK : hb_fail_memory(error);
}

hb_image_t *hb_get_preview3_json(hb_handle_t *h, int picture, const char *json_job)
{
    hb_image_t *image = NULL;
    hb_error_t error;
    pthread_mutex_lock(&h->preview_lock);
    const hb_status_t status = make_image(h, picture, json_job ? json_job : "", &image, &error);
    pthread_mutex_unlock(&h->preview_lock);
    if (status != HB_OK)
        hb_handle_fail(h, &error);
    return image;
}

void hb_image_close(hb_image_t **image)
{
    if (*image)
        free((*image)->data);
    free(*image);
    *image = NULL;
}
