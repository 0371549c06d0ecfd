/* libavformat builds an index of every track of an MP4, wanted or not, which takes over 24 bytes a packet. With a
 * reader for each track, that would grow by the square of their number. A view hides the other tracks' tables from it.
 */
#ifndef HB_CONTAINER_MP4_VIEW_H
#define HB_CONTAINER_MP4_VIEW_H

#include <libavformat/avio.h>

/* `track` counts the file's tracks from 0. NULL if there is nothing to hide, or for any failure: open the file itself.
 */
AVIOContext *hb_mp4_view_open(const char *path, int track, const AVIOInterruptCB *interrupt);

void hb_mp4_view_close(AVIOContext **view);

#endif
