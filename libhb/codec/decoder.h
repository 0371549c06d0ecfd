/* The decoders: work objects that turn a track's packets into buffers with a frame, in the track's time base. */
#ifndef HB_CODEC_DECODER_H
#define HB_CODEC_DECODER_H

#include "libhb/compute/compute.h"
#include "libhb/job/title.h"
#include "libhb/work/tally.h"
#include "libhb/work/work.h"

/* Pictures go into the compute's memory where the codec allows, and those that hardware decodes stay on its device
 * unless they are `to_host`. `threads` is for software. Every pointer must outlive the decoder. */
hb_status_t hb_video_decoder_open(const hb_title_video_t *video, int threads, hb_frame_choice_t to_host,
                                  hb_compute_t *compute, hb_tally_t *tally, hb_work_t **work, hb_error_t *error);

/* Gives a picture from video_decoding.h the duration and the colours that the stages after a decoder expect. */
void hb_label_decoded_picture(hb_buffer_t *picture, const hb_title_video_t *video);

/* `drc` is as in hb_audio_tuning_t. */
hb_status_t hb_audio_decoder_open(const hb_track_t *track, double drc, hb_tally_t *tally, hb_work_t **work,
                                  hb_error_t *error);

#endif
