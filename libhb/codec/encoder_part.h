/* How one encoder's work fits into a job that may be several segments and two passes. */
#ifndef HB_CODEC_ENCODER_PART_H
#define HB_CODEC_ENCODER_PART_H

#include <stdbool.h>

/* Stored files depend on these values. */
typedef enum hb_pass {
    HB_PASS_ONLY,
    HB_PASS_FIRST,
    HB_PASS_SECOND,
} hb_pass_t;

/* Zeros mean the whole job in one pass, with the encoder's own choices. */
typedef struct hb_encoder_part {
    int threads;
    bool stitchable; /* Its parameter sets must not depend on its pictures. */
    int level;       /* The stream's; the encoder's own choice would follow the part's bit rate. */
    bool continues;  /* Another part comes before it in the stream. */
    double vbv_fill; /* How full the decoder's buffer is at the start, up to 1. */
    hb_pass_t pass;
    char *statistics; /* The file that a first pass writes and a second reads. */
    int bitrate_kbps; /* In place of the job's. */
} hb_encoder_part_t;

/* What a job's settings come to in the encoder, as far as cutting and joining need to know. */
typedef struct hb_encoder_traits {
    bool can_be_joined;
    int keyint, min_keyint;
    bool finds_scenes;
    bool states_bits; /* Its first pass's statistics are x264's, which say how to share a bit rate among parts. */
    int lookahead, references; /* Pictures that it holds, or that x264 would in as much memory. */
    int width_in_x264s;        /* How many times as many cores as x264 it keeps busy; 0 counts as 1. */
    int level;
    int vbv_kbps, vbv_kbit; /* Zeros without VBV. */
    double vbv_fill;
} hb_encoder_traits_t;

#endif
