/* What a verdict on a driver depends on, found without loading it. */
#ifndef HB_COMPUTE_PROBE_FINGERPRINT_H
#define HB_COMPUTE_PROBE_FINGERPRINT_H

#include <stdint.h>

/* What may differ between two processes of one machine: drivers' settings, the devices that can be opened, and
 * limits on resources. */
uint64_t hb_fingerprint_surroundings(uint64_t previous);

/* What an upgrade changes: the files that dlopen() might take for `library`, the system's other libraries, and the
 * kernel with its drivers. */
uint64_t hb_fingerprint_driver(uint64_t previous, const char *library);

#endif
