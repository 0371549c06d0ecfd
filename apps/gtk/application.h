/* The process: its queue, its presets and its one window. A second launch hands its files to the first. */
#ifndef DS_APPLICATION_H
#define DS_APPLICATION_H

#include <adwaita.h>

#define DS_TYPE_APPLICATION ds_application_get_type()
G_DECLARE_FINAL_TYPE(DsApplication, ds_application, DS, APPLICATION, AdwApplication)

GApplication *ds_application_new(void);

#endif
