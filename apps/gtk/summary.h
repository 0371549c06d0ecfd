/* A document in a line, such as "1920 × 1080 · 25 fps · 1:30". The caller frees the result. */
#ifndef DS_SUMMARY_H
#define DS_SUMMARY_H

#include "apps/gtk/document.h"

char *ds_summarize_source(DsDocument *document);
/* The document must have a job. */
char *ds_summarize_result(DsDocument *document);

#endif
