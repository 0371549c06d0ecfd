/* Finding the titles of request->input: a file is one, and a folder has one for each video file. */
#ifndef CLI_TITLES_H
#define CLI_TITLES_H

#include "request.h"

/* The one to encode. Close *title. */
hb_status_t titles_choose(const request_t *request, hb_title_t **title, hb_error_t *error);

/* --scan: prints them, as text on stderr or as JSON on stdout. */
hb_status_t titles_report(const request_t *request, hb_error_t *error);

#endif
