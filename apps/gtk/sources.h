/* The videos that are open: a list of DsDocument, which grows as files are scanned on another thread.
 *
 * Signals:
 *   "changed" ()                      Its state has.
 *   "failed" (const char *message)    Nothing that was asked for is a video. The list is as it was.
 *   "passed-over" (guint count)       The scan is over, and so many files were not videos. The log says why. */
#ifndef DS_SOURCES_H
#define DS_SOURCES_H

#include "apps/gtk/document.h"

#define DS_TYPE_SOURCES ds_sources_get_type()
G_DECLARE_FINAL_TYPE(DsSources, ds_sources, DS, SOURCES, GObject)

typedef enum DsSourcesState {
    DS_SOURCES_IDLE,
    DS_SOURCES_OPENING, /* The list is still the old one, until a video is found. */
    DS_SOURCES_GROWING,
} DsSourcesState;

/* Opens files, and the files in folders, in place of any scan that is under way. */
void ds_sources_open(DsSources *self, const char *const *paths);
void ds_sources_cancel(DsSources *self);

DsSourcesState ds_sources_get_state(DsSources *self);
GListModel *ds_sources_get_documents(DsSources *self);

#endif
