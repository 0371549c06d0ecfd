/* A track with a playhead, and a handle at each end of the range. It changes nothing by itself.
 *
 * "dragged" (int DsGrip, gint64 time): the user asks to move that grip there. */
#ifndef DS_VIEWER_TIMELINE_H
#define DS_VIEWER_TIMELINE_H

#include "apps/gtk/viewer/times.h"

#include <gtk/gtk.h>

#define DS_TYPE_TIMELINE ds_timeline_get_type()
G_DECLARE_FINAL_TYPE(DsTimeline, ds_timeline, DS, TIMELINE, GtkWidget)

void ds_timeline_show(DsTimeline *self, DsClock clock, DsRange range, int64_t position);

#endif
