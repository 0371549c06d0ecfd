#include "apps/gtk/application.h"

#include <handbrake/device.h>

#include <jansson.h>

int main(int argc, char **argv)
{
    /* As with GLib, a lack of memory ends the program: Jansson would go on, and save a queue with parts missing. */
    json_set_alloc_funcs(g_malloc, g_free);
    GApplication *application = ds_application_new();
    const int status = g_application_run(application, argc, argv);
    g_object_unref(application);
    hb_exit(status);
}
