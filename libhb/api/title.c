#include "libhb/engine/scan/combing.h"

char *hb_title_json(const hb_title_t *title)
{
    const hb_title_video_t *video = &title->video;
    return hb_title_describe(title, video->detection_is_done ? video->interlace_detected
                                                             : hb_detect_interlace(title, &(hb_interrupt_t){ 0 }));
}
