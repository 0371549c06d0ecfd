#include "apps/gtk/viewer/renderer.h"

#include "apps/gtk/queue/log.h"
#include "apps/gtk/sentence.h"
#include "apps/gtk/viewer/framing.h"

#include <handbrake/preview.h>

/* A render gives way once a newer request has stood for this long. The wait doubles each time that it happens in a row,
 * so it soon outlasts the gaps in a drag, whose pictures then get through. */
#define LEAST_PATIENCE_US 20000
#define MOST_PATIENCE_US  640000

typedef struct {
    DsShot shot;
    char *job, *before_job; /* NULL for none. */
    guint serial;
} Request;

struct DsRenderer {
    /* The main thread's. */
    DsPictureHandler handler;
    gpointer data;
    Request latest;

    GMutex lock;
    GCond wake;
    Request waiting;
    gint64 waiting_since;
    gboolean is_closed;

    /* The worker's. */
    hb_previewer_t *previewer; /* NULL if it could not be opened, as open_error says. */
    hb_error_t open_error;
    gint64 patience;
    gboolean is_refining;
    Request compared; /* What `before` was made for. */
    GdkTexture *before;
};

typedef struct {
    DsRenderer *renderer;
    DsPicture picture;
    guint serial;
} Delivery;

static void clear_request(Request *request)
{
    g_clear_pointer(&request->job, g_free);
    g_clear_pointer(&request->before_job, g_free);
}

static void copy_request(Request *to, const Request *from)
{
    clear_request(to);
    *to = (Request){ from->shot, g_strdup(from->job), g_strdup(from->before_job), from->serial };
}

static gboolean is_same_shot(DsShot a, DsShot b)
{
    return a.view == b.view && a.time == b.time && a.room.width == b.room.width && a.room.height == b.room.height;
}

static void clear_renderer(gpointer data)
{
    DsRenderer *self = data;
    clear_request(&self->latest);
    clear_request(&self->waiting);
    clear_request(&self->compared);
    g_clear_object(&self->before);
    g_mutex_clear(&self->lock);
    g_cond_clear(&self->wake);
}

static void free_delivery(gpointer data)
{
    Delivery *delivery = data;
    g_clear_object(&delivery->picture.texture);
    g_clear_object(&delivery->picture.before);
    g_free(delivery->picture.error);
    g_atomic_rc_box_release_full(delivery->renderer, clear_renderer);
    g_free(delivery);
}

static gboolean deliver(gpointer data)
{
    const Delivery *delivery = data;
    const DsRenderer *self = delivery->renderer;
    if (self->handler)
        self->handler(&delivery->picture, delivery->serial == self->latest.serial && !delivery->picture.is_draft,
                      self->data);
    return G_SOURCE_REMOVE;
}

static bool is_canceled(void *data)
{
    DsRenderer *self = data;
    const gint64 patience = self->is_refining ? 0 : self->patience;
    g_mutex_lock(&self->lock);
    const gboolean gives_way =
        self->is_closed || (self->waiting.job && g_get_monotonic_time() - self->waiting_since >= patience);
    g_mutex_unlock(&self->lock);
    return gives_way;
}

static void free_preview(gpointer data)
{
    hb_preview_t *preview = data;
    hb_preview_close(&preview);
}

/* Sets the picture's texture and times. */
static hb_status_t render_view(DsRenderer *self, hb_preview_view_t view, const char *job, DsPicture *picture,
                               hb_error_t *error)
{
    const DsShot *shot = &picture->shot;
    const hb_preview_params_t params = {
        .size = sizeof params,
        .view = view,
        .job_json = job,
        .time_us = shot->time,
        .max_width = shot->room.width > 0 ? shot->room.width : G_MAXINT,
        .max_height = shot->room.height,
        .is_canceled = is_canceled,
        .opaque = self,
        .allows_draft = !self->is_refining,
    };
    hb_preview_t *preview;
    const hb_status_t status = hb_previewer_render(self->previewer, &params, &preview, error);
    if (status != HB_OK)
        return status;

    g_autoptr(GBytes) bytes =
        g_bytes_new_with_free_func(preview->pixels, (gsize)preview->stride * preview->height, free_preview, preview);
    picture->texture = gdk_memory_texture_new(preview->width, preview->height, GDK_MEMORY_B8G8R8A8_PREMULTIPLIED, bytes,
                                              preview->stride);
    picture->time = preview->time_us;
    picture->duration = preview->duration_us;
    picture->is_draft = preview->is_draft;
    return HB_OK;
}

static hb_status_t render(DsRenderer *self, const Request *request, DsPicture *picture, hb_error_t *error)
{
    if (!self->previewer) {
        *error = self->open_error;
        return HB_ERR_FAILED;
    }
    if (request->before_job) {
        if (!is_same_shot(request->shot, self->compared.shot) ||
            g_strcmp0(request->before_job, self->compared.before_job) != 0) {
            const hb_status_t status = render_view(self, HB_PREVIEW_UNFILTERED, request->before_job, picture, error);
            if (status != HB_OK)
                return status;
            g_clear_object(&self->before);
            self->before = g_steal_pointer(&picture->texture);
            copy_request(&self->compared, request);
        }
        picture->before = g_object_ref(self->before);
    }
    return render_view(self, request->shot.view == DS_VIEW_UNCROPPED ? HB_PREVIEW_SOURCE : HB_PREVIEW_RESULT,
                       request->job, picture, error);
}

/* Returns whether it gave a draft. */
static gboolean serve(DsRenderer *self, const Request *request)
{
    Delivery *delivery = g_new(Delivery, 1);
    *delivery = (Delivery){ g_atomic_rc_box_acquire(self), { .shot = request->shot }, request->serial };
    hb_error_t error;
    const hb_status_t status = render(self, request, &delivery->picture, &error);
    if (status == HB_ERR_CANCELED) {
        if (!self->is_refining)
            self->patience = MIN(2 * self->patience, MOST_PATIENCE_US);
        free_delivery(delivery);
        return FALSE;
    }
    self->patience = LEAST_PATIENCE_US;
    if (status != HB_OK)
        delivery->picture.error = ds_sentence(error.message);
    const gboolean is_draft = delivery->picture.is_draft;
    /* Ahead of the next redraw. */
    g_idle_add_full(G_PRIORITY_DEFAULT, deliver, delivery, free_delivery);
    return is_draft;
}

static gboolean take_request(DsRenderer *self, Request *request)
{
    g_mutex_lock(&self->lock);
    while (!self->waiting.job && !self->is_closed)
        g_cond_wait(&self->wake, &self->lock);
    const gboolean goes_on = !self->is_closed;
    if (goes_on) {
        *request = self->waiting;
        self->waiting = (Request){ 0 };
    }
    g_mutex_unlock(&self->lock);
    return goes_on;
}

static gpointer work(gpointer data)
{
    DsRenderer *self = data;
    ds_log_keep_thread_apart();
    for (Request request; take_request(self, &request); clear_request(&request)) {
        self->is_refining = serve(self, &request);
        if (self->is_refining && !is_canceled(self))
            serve(self, &request);
        self->is_refining = FALSE;
    }
    hb_previewer_close(&self->previewer);
    g_atomic_rc_box_release_full(self, clear_renderer);
    return NULL;
}

DsRenderer *ds_renderer_new(const hb_title_t *title, DsPictureHandler handler, gpointer data)
{
    DsRenderer *self = g_atomic_rc_box_new0(DsRenderer);
    self->handler = handler;
    self->data = data;
    self->patience = LEAST_PATIENCE_US;
    g_mutex_init(&self->lock);
    g_cond_init(&self->wake);
    if (hb_previewer_open(title, &self->previewer, &self->open_error) != HB_OK)
        self->previewer = NULL;
    g_thread_unref(g_thread_new("preview", work, g_atomic_rc_box_acquire(self)));
    return self;
}

/* The job without what cannot change that view, so that equal pictures have equal text. */
static char *job_for(const json_t *whole, hb_preview_view_t view)
{
    json_t *job = json_deep_copy(whole);
    json_object_del(job, "Audio");
    json_object_del(json_object_get(job, "Source"), "Range");
    json_object_del(json_object_get(job, "Destination"), "File");
    if (view == HB_PREVIEW_SOURCE)
        json_object_del(job, "PAR");

    json_t *filters = json_object_get(json_object_get(job, "Filters"), "FilterList");
    for (size_t i = json_array_size(filters); view != HB_PREVIEW_RESULT && i-- > 0;) {
        json_t *filter = json_array_get(filters, i);
        const json_int_t id = json_integer_value(json_object_get(filter, "ID"));
        const gboolean is_framing = id == DS_FILTER_CROP_SCALE || id == DS_FILTER_PAD;
        if (id == DS_FILTER_CROP_SCALE && view == HB_PREVIEW_SOURCE) /* Every job needs one; any size will do. */
            json_object_set_new(filter, "Settings", json_pack("{si si}", "width", 64, "height", 64));
        else if (is_framing ? view == HB_PREVIEW_SOURCE : id != DS_FILTER_RATE && id != DS_FILTER_ROTATE)
            json_array_remove(filters, i);
    }
    char *text = json_dumps(job, JSON_COMPACT);
    json_decref(job);
    return text;
}

gboolean ds_renderer_request(DsRenderer *self, const json_t *job, DsShot shot)
{
    Request request = {
        .shot = shot,
        .job = job_for(job, shot.view == DS_VIEW_UNCROPPED ? HB_PREVIEW_SOURCE : HB_PREVIEW_RESULT),
        .before_job = shot.view == DS_VIEW_COMPARE ? job_for(job, HB_PREVIEW_UNFILTERED) : NULL,
        .serial = self->latest.serial + 1,
    };
    if (is_same_shot(shot, self->latest.shot) && g_strcmp0(request.job, self->latest.job) == 0) {
        clear_request(&request);
        return FALSE;
    }
    copy_request(&self->latest, &request);

    g_mutex_lock(&self->lock);
    clear_request(&self->waiting);
    self->waiting = request;
    self->waiting_since = g_get_monotonic_time();
    g_cond_signal(&self->wake);
    g_mutex_unlock(&self->lock);
    return TRUE;
}

void ds_renderer_close(DsRenderer *self)
{
    self->handler = NULL;
    g_mutex_lock(&self->lock);
    self->is_closed = TRUE;
    g_cond_signal(&self->wake);
    g_mutex_unlock(&self->lock);
    g_atomic_rc_box_release_full(self, clear_renderer);
}
