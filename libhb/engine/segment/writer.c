#include "libhb/engine/segment/writer.h"

#include <libavutil/intreadwrite.h>

enum {
    NAL_TYPE_MASK = 31,
    NAL_SLICE = 1,
    NAL_IDR_SLICE = 5,
};

typedef struct writer {
    hb_work_t work;
    hb_segment_file_t *file;
    hb_segment_ending_t *ending;
} writer_t;

/* The keyframes of open GOPs are not. */
static bool is_idr(const AVPacket *packet)
{
    for (int i = 3; i < packet->size; i++) {
        int type = packet->data[i] & NAL_TYPE_MASK;
        if (AV_RB24(packet->data + i - 3) == 1 && (type == NAL_SLICE || type == NAL_IDR_SLICE))
            return type == NAL_IDR_SLICE;
    }
    return false;
}

static void note_ending(hb_segment_ending_t *ending, const AVPacket *packet)
{
    ending->is_idr = is_idr(packet);
    if (ending->is_idr)
        ending->idr_pictures++;
    else
        ending->last_other_pts = HB_MAX(ending->last_other_pts, packet->pts);
}

static hb_status_t write_input(hb_work_t *work, hb_buffer_t *input, hb_error_t *error)
{
    writer_t *self = (writer_t *)work;
    if (self->ending)
        note_ending(self->ending, input->packet);
    return hb_segment_file_write(self->file, input->packet, error);
}

hb_status_t hb_segment_writer_open(hb_segment_file_t *file, hb_segment_ending_t *ending, hb_work_t **work,
                                   hb_error_t *error)
{
    static const hb_work_class_t class = { .name = "segment writer", .work = write_input };

    writer_t *self = hb_work_create(&class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->file = file;
    self->ending = ending;
    *work = &self->work;
    return HB_OK;
}
