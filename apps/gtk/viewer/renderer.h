/* Makes previews into textures on a thread of its own. Every function here is for the main thread, and none waits. */
#ifndef DS_VIEWER_RENDERER_H
#define DS_VIEWER_RENDERER_H

#include "apps/gtk/viewer/geometry.h"

#include <gdk/gdk.h>
#include <handbrake/title.h>
#include <jansson.h>

typedef struct DsRenderer DsRenderer;

typedef enum {
    DS_VIEW_RESULT,
    DS_VIEW_COMPARE,
    DS_VIEW_UNCROPPED,
} DsView;

typedef struct {
    DsView view;
    int64_t time;
    DsSize room; /* In the device's pixels. Zeros ask for the actual size. */
} DsShot;

/* Its textures have square pixels. */
typedef struct {
    DsShot shot;
    GdkTexture *texture;    /* NULL if there is an error. */
    GdkTexture *before;     /* Only for DS_VIEW_COMPARE. */
    int64_t time, duration; /* Of the frame. */
    gboolean is_draft;      /* The exact picture follows, unless a newer request does. */
    char *error;            /* In UTF-8. */
} DsPicture;

/* `picture` lasts for the call. Unless it `is_latest`, another will follow. */
typedef void (*DsPictureHandler)(const DsPicture *picture, gboolean is_latest, gpointer data);

DsRenderer *ds_renderer_new(const hb_title_t *title, DsPictureHandler handler, gpointer data);

/* Takes the place of any earlier request. FALSE if it would give the same picture as that, and so is dropped. */
gboolean ds_renderer_request(DsRenderer *self, const json_t *job, DsShot shot);

/* The handler is not called again. */
void ds_renderer_close(DsRenderer *self);

#endif
