#include "apps/gtk/viewer/viewer.h"

struct _DsViewer {
    GtkWidget parent_instance;
    DsDocument *document;
};

G_DEFINE_FINAL_TYPE(DsViewer, ds_viewer, GTK_TYPE_WIDGET)

static void dispose(GObject *object)
{
    g_clear_object(&DS_VIEWER(object)->document);
    G_OBJECT_CLASS(ds_viewer_parent_class)->dispose(object);
}

static void ds_viewer_class_init(DsViewerClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
}

static void ds_viewer_init(DsViewer *self)
{
}

GtkWidget *ds_viewer_new(void)
{
    return g_object_new(DS_TYPE_VIEWER, NULL);
}

void ds_viewer_set_document(DsViewer *self, DsDocument *document)
{
    g_set_object(&self->document, document);
}
