/* The OpenCL devices of this machine. */
#ifndef HANDBRAKE_DEVICE_H
#define HANDBRAKE_DEVICE_H

#include <handbrake/status.h>

/* Lists the devices, and says why each would or would not be used:
 *
 *   { "CPU": { "Threads": 16, "Vectors": "avx2" },
 *     "Note": "why the list is empty; absent otherwise",
 *     "DeviceList": [ { "Index": 0, "Name": "...", "Platform": "...", "Driver": "...", "Type": "gpu|cpu|other",
 *                       "MemoryBytes": 0, "Usable": true, "Automatic": true, "Reason": "..." } ] }
 *
 * "Automatic" marks the device that the automatic back end takes. The first call loads the drivers, which can take a
 * second. Thread-safe. NULL if memory ran out; release the text with free(). */
HB_API char *hb_devices_json(void);

#endif
