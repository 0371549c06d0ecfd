/* SIGINT and SIGTERM: cancel the run, and end the process within a second whatever it is doing. */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

#include <handbrake/handbrake.h>

#include <stdbool.h>

/* Call before any thread starts. From here a signal ends the process at once, as there is nothing to clean up. */
hb_status_t interrupt_watch(hb_error_t *error);

/* Call before hb_run_start(). From here a signal leaves the run some time to remove what it wrote. */
void interrupt_expect_run(void);

/* A run on a cluster gets longer, to end its tasks, unless a second signal comes. */
void interrupt_set_patient(bool is_patient);

/* From here the end of one run does not settle the exit status. Ask interrupt_has_come() before each. */
void interrupt_expect_queue(void);
bool interrupt_has_come(void);

/* Does what a signal does, and never returns. */
void interrupt_quit(void);

/* Pauses or resumes the run; false if there is none. */
bool interrupt_pause(bool paused);

/* A signal, even one that has already come, cancels `run`. */
void interrupt_attach(hb_run_t *run);

/* Call before hb_run_close(). From here a signal no longer changes the exit status. */
void interrupt_detach(hb_status_t outcome);

#endif
