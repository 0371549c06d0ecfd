#include "apps/gtk/application.h"

int main(int argc, char **argv)
{
    g_autoptr(GApplication) application = ds_application_new();
    return g_application_run(application, argc, argv);
}
