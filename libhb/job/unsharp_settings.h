/* The unsharp filter's settings, in presets and jobs. */
#ifndef HB_JOB_UNSHARP_SETTINGS_H
#define HB_JOB_UNSHARP_SETTINGS_H

#include "kernels/unsharp/unsharp.h"
#include "libhb/job/fields.h"

/* From keys such as y-strength and cb-size. */
hb_unsharp_params_t hb_unsharp_settings_read(const hb_fields_t *settings);
json_t *hb_unsharp_settings_json(const hb_unsharp_params_t *params);

/* From a preset's PictureSharpenPreset, with PictureSharpenTune or PictureSharpenCustom. */
hb_unsharp_params_t hb_unsharp_preset_read(const hb_fields_t *preset);

#endif
