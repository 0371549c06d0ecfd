/* Flags that have no effect beside the others. A preset's own keys draw no word. */
#ifndef CLI_IDLE_FLAGS_H
#define CLI_IDLE_FLAGS_H

#include "request.h"

/* Call once request->preset is complete. */
void idle_flags_note(request_t *request);

#endif
