/* The viewer's side of a document: which part of the picture and of the time is kept. The getters need a job. */
#ifndef DS_VIEWER_FRAMING_H
#define DS_VIEWER_FRAMING_H

#include "apps/gtk/document.h"
#include "apps/gtk/viewer/geometry.h"
#include "apps/gtk/viewer/times.h"

/* The values of PictureCropMode that the viewer sets. */
typedef enum {
    DS_FRAMING_AUTO = 0,
    DS_FRAMING_NONE = 2,
    DS_FRAMING_CUSTOM = 3,
} DsFramingMode;

/* Of a job's FilterList. */
enum {
    DS_FILTER_RATE = 7,
    DS_FILTER_ROTATE = 12,
    DS_FILTER_CROP_SCALE = 14,
    DS_FILTER_PAD = 18,
};

DsClock ds_framing_get_clock(DsDocument *document);

DsCrop ds_framing_get_crop(DsDocument *document);
void ds_framing_set_crop(DsDocument *document, DsCrop crop);
/* With its bars. */
DsSize ds_framing_get_output_size(DsDocument *document);

/* In whatever unit it was given; frames are counted at the average rate. */
DsRange ds_framing_get_range(DsDocument *document);
gboolean ds_framing_has_range_problem(DsDocument *document);
void ds_framing_set_range(DsDocument *document, DsRange range);

#endif
