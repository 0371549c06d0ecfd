/* What a program does about GPU drivers that libhb may not do for it: take signals, and exit. */
#ifndef APPS_COMMON_DRIVERS_H
#define APPS_COMMON_DRIVERS_H

/* Tells libhb of a crash, and then lets the signal take its course. From then on, no library can take SIGABRT. */
void drivers_watch_for_crashes(void);

/* For main() to return its status through. Once a driver has been used, it ends the process with no exit handlers. */
int drivers_leave(int status);

#endif
