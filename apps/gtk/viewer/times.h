/* Times on the timeline, in microseconds from the start of the title. Plain arithmetic, free of GTK. */
#ifndef DS_VIEWER_TIMES_H
#define DS_VIEWER_TIMES_H

#include <stdint.h>

#define DS_SECOND INT64_C(1000000)
/* The end of a range that runs on to the end of the source, whose length may be unknown. */
#define DS_TIME_END INT64_MAX
/* More than any rounding of a frame's time, and less than any frame lasts. */
#define DS_TIME_MARGIN 500

/* The frames that begin from `start` up to, but not at, `end`. */
typedef struct {
    int64_t start, end;
} DsRange;

typedef struct {
    int64_t duration; /* 0 if unknown. */
    int64_t period;   /* Of an average frame. */
} DsClock;

typedef enum {
    DS_GRIP_PLAYHEAD,
    DS_GRIP_START,
    DS_GRIP_END,
} DsGrip;

typedef struct {
    char text[32];
} DsTimeText;

/* "1:02.040"; with hours, as in "0:01:02.040", if the title or the time is that long. */
DsTimeText ds_time_text(int64_t time, DsClock clock);
int64_t ds_time_clamped(int64_t time, DsClock clock);

/* Along a track of that width. */
double ds_time_to_x(int64_t time, DsClock clock, double width);
int64_t ds_time_from_x(double x, DsClock clock, double width);
/* The two handles lie outside the range, each `reach` wide, so that neither ever hides the other. */
DsGrip ds_range_hit(DsRange range, DsClock clock, double width, double x, double reach);

/* Moves one end to a whole millisecond, stopping a frame short of the other. */
DsRange ds_range_dragged(DsRange range, DsGrip grip, int64_t time, DsClock clock);
/* The same, but a mark beyond the other end frees that one. */
DsRange ds_range_marked(DsRange range, DsGrip grip, int64_t time, DsClock clock);
/* A time at which the range's first frame, or its last, is shown. */
int64_t ds_range_frame_at(DsRange range, DsGrip grip, DsClock clock);

#endif
