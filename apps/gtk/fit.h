/* Fits the settings that the user sees, a preset object, to one source. Each function edits `settings`. */
#ifndef DS_FIT_H
#define DS_FIT_H

#include <glib.h>
#include <jansson.h>

/* Gives tracks that were chosen by hand the outputs of AudioList, which libhb gives only to those that a rule chose. */
void ds_fit_audio(json_t *settings);

/* These three look at the job that the settings made, and return whether they changed them.
 * A wide size limit is turned for an upright picture, which it would otherwise squeeze. */
gboolean ds_fit_limit(json_t *settings, const json_t *job);
/* Keeps square pixels square, where the size limit would make them anamorphic. */
gboolean ds_fit_pixels(json_t *settings, const json_t *job, const json_t *geometry);
/* Forgets a width and height that enlarge the picture, whose title has this Geometry. */
gboolean ds_fit_without_enlarging(json_t *settings, const json_t *job, const json_t *geometry);

/* Keeps a custom crop on the same part of the picture, as PictureRotate goes from `before` to its present value. */
void ds_fit_crop(json_t *settings, const char *before);

/* The Settings of a job's filter with that HB_FILTER_ number, or NULL. */
const json_t *ds_find_filter(const json_t *job, int id);

/* Whether the settings copy the video. If they do, ds_fit_copy() drops those that only an encoder could follow. */
gboolean ds_copies_video(const json_t *settings);
void ds_fit_copy(json_t *settings);

#endif
