/* The pages of settings. Each is a DsDescribe. */
#ifndef DS_SETTINGS_PAGES_H
#define DS_SETTINGS_PAGES_H

#include "apps/gtk/settings/form.h"

void ds_describe_picture(DsForm *form, DsDocument *document);
void ds_describe_filters(DsForm *form, DsDocument *document);
void ds_describe_video(DsForm *form, DsDocument *document);
void ds_describe_audio(DsForm *form, DsDocument *document);
void ds_describe_subtitles(DsForm *form, DsDocument *document);

#endif
