/* Reads an SRT or SSA file, whichever its content says, into packets like those that Matroska holds. */
#ifndef HB_CONTAINER_SUBTITLE_FILE_H
#define HB_CONTAINER_SUBTITLE_FILE_H

#include <handbrake/status.h>

#include <libavcodec/codec_par.h>
#include <libavcodec/packet.h>

typedef struct hb_subtitle_file hb_subtitle_file_t;

/* Fills in `codec`. `path` must outlive the file; `codeset` is as for hb_text_file_read(). */
hb_status_t hb_subtitle_file_open(const char *path, const char *codeset, AVCodecParameters *codec,
                                  hb_subtitle_file_t **file, hb_error_t *error);

/* Sets *packet to the next cue in the file, which the caller frees, or to NULL at the end. HB_ERR_INVALID if the file
 * turns out to have none. */
hb_status_t hb_subtitle_file_next(hb_subtitle_file_t *file, AVPacket **packet, hb_error_t *error);

void hb_subtitle_file_close(hb_subtitle_file_t **file);

#endif
