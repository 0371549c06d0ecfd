/* A file's tags: under FFmpeg's keys in a dictionary, and under HandBrake's in JSON. */
#ifndef HB_JOB_METADATA_H
#define HB_JOB_METADATA_H

#include "libhb/job/fields.h"

#include <libavutil/dict.h>

void hb_metadata_read(const hb_fields_t *fields, AVDictionary **metadata);
json_t *hb_metadata_json(const AVDictionary *metadata);

#endif
