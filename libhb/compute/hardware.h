/* A job's hardware video decoder, and the device memory that its pictures are kept in. Every function is thread-safe.
 *
 * It fails in one way: the first call that goes wrong retires it, with one warning, and false or NULL comes back.
 * Pictures that it has already decoded can still be fetched: from the device, or else from their origin.
 * Only a deputy (watch.h) may call the functions of a class. */
#ifndef HB_COMPUTE_HARDWARE_H
#define HB_COMPUTE_HARDWARE_H

#include "libhb/base/interrupt.h"
#include "libhb/buffer/pool.h"
#include "libhb/compute/counters.h"
#include "libhb/compute/watch.h"

#include <libavcodec/avcodec.h>

#include <pthread.h>

#define HB_UUID_SIZE 16

typedef struct hb_hardware hb_hardware_t;
struct hb_cl_device;

/* The start of what a block on the device has as its handle. */
typedef struct hb_surface {
    size_t size;    /* Of the allocation, which may be more than the block's. */
    void *imported; /* The same memory as OpenCL knows it; NULL until a chain has read it. */
    void (*release_imported)(void *imported);
} hb_surface_t;

/* What a picture on the device was made from: the start of the opaque_ref of its buffer's frame. */
typedef struct hb_picture_origin {
    /* Fills `to` with the part of the picture from (x, y) on, without the device. Slow. */
    hb_status_t (*remake)(struct hb_picture_origin *self, int x, int y, const hb_picture_t *to, hb_error_t *error);
} hb_picture_origin_t;

/* One vendor's part. Its object starts with an hb_hardware_t, and is zeroed. */
typedef struct hb_hardware_class {
    const char *name;
    size_t object_size;
    enum AVPixelFormat pixel_format; /* Of libavcodec's frames. */

    /* Takes the device with self->uuid if there is one, else the best, and sets self->uuid. If there is no driver or no
     * device, it says so in `absence` and retires nothing. stop() follows whatever the outcome. */
    bool (*start)(hb_hardware_t *self, hb_error_t *absence);
    void (*stop)(hb_hardware_t *self);

    /* Before avcodec_open2(). */
    bool (*attach)(hb_hardware_t *self, AVCodecContext *context);

    bool (*allocate)(hb_hardware_t *self, hb_block_t *block);
    void (*release)(hb_hardware_t *self, hb_block_t *block);
    /* A new file descriptor for the block's memory, or -1. */
    int (*export_fd)(hb_hardware_t *self, const hb_block_t *block);
    /* Optional. Makes copies into a block of the host's faster, or undoes that. */
    void (*pin)(hb_hardware_t *self, const hb_block_t *block, bool pinned);

    /* Copies, which sleep until they are done: the frame's cropped picture to a surface, the host's to a surface, and a
     * surface's to the host. */
    bool (*take)(hb_hardware_t *self, const AVFrame *from, const hb_picture_t *to);
    bool (*send)(hb_hardware_t *self, const hb_picture_t *from, const hb_picture_t *to);
    bool (*fetch)(hb_hardware_t *self, const hb_picture_t *from, const hb_picture_t *to);
} hb_hardware_class_t;

typedef enum hb_hardware_state {
    HB_HARDWARE_UNUSED,
    HB_HARDWARE_STARTING,
    HB_HARDWARE_READY,
    HB_HARDWARE_GONE, /* Absent or retired. */
} hb_hardware_state_t;

typedef struct hb_hardware_allocator {
    hb_allocator_t allocator;
    hb_hardware_t *owner;
} hb_hardware_allocator_t;

struct hb_hardware {
    const hb_hardware_class_t *class;
    _Atomic hb_hardware_state_t state;
    uint8_t uuid[HB_UUID_SIZE];
    hb_watch_t *watch;
    hb_counters_t *counters;
    hb_hardware_allocator_t on_device;
    hb_interrupt_t closing; /* Ends a wait in start(). */
    atomic_bool is_slow;    /* start() may take long, so nothing should be held back for it. */

    /* Private to hardware.c. The pools serve the whole job, so that a new pipeline allocates nothing. */
    hb_hardware_allocator_t pinned;
    hb_allocator_t *host;
    hb_pool_t *surfaces, *fetched;
    bool required, was_started;
    atomic_bool has_refused;
    atomic_bool cannot_fetch; /* The device may yet write to a block in `fetched`, so none is used again. */
    pthread_mutex_t lock;
    const struct hb_cl_device *preferred;
    hb_deputy_t *deputy; /* Starts it, and fetches. */
    hb_errand_t starting;
};

/* Touches no driver. Fetched pictures go into `host`'s memory. The pointers must outlive it. `required`
 * says that the user asked for it. NULL if memory ran out. */
hb_hardware_t *hb_hardware_create(const hb_hardware_class_t *class, bool required, hb_watch_t *watch,
                                  hb_allocator_t *host, hb_counters_t *counters);

/* Only the first call does anything. If it is required, this waits, and warns if it is absent; otherwise
 * it starts on another thread. `preferred` may be NULL. */
void hb_hardware_start(hb_hardware_t *self, const struct hb_cl_device *preferred);

void hb_hardware_retire(hb_hardware_t *self, const char *cause);

/* Logs, once a job, that such a stream is left to software. */
void hb_hardware_refuse(hb_hardware_t *self, enum AVCodecID codec, enum AVPixelFormat pixel_format, int width,
                        int height);

/* Whether pictures of this codec, software format and size are worth offering to the device. */
bool hb_hardware_takes(enum AVCodecID codec, enum AVPixelFormat pixel_format, int width, int height);

/* What the device makes of pictures that software would decode to `shape`. */
hb_shape_t hb_hardware_shape(hb_shape_t shape);

/* Copies a frame out of the decoder's own few surfaces. The result's block is on the device. For a deputy. */
hb_buffer_t *hb_hardware_take(hb_hardware_t *self, const AVFrame *frame, const hb_shape_t *shape);

/* A copy on the host of a picture on the device, with its properties. */
hb_status_t hb_hardware_fetch(hb_hardware_t *self, hb_buffer_t *picture, hb_buffer_t **copy, hb_error_t *error);

/* Its decoders and buffers must be closed first. For hb_watch_close() to have called. */
void hb_hardware_close(hb_hardware_t **hardware);

#endif
