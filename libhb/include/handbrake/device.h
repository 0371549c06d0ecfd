/* The OpenCL devices of this machine. */
#ifndef HANDBRAKE_DEVICE_H
#define HANDBRAKE_DEVICE_H

#include <handbrake/status.h>

#include <stdbool.h>

/* Lists the devices, and says why each would or would not be used:
 *
 *   { "CPU": { "Threads": 16, "Vectors": "avx2" },
 *     "Note": "why the list is empty; absent otherwise",
 *     "DeviceList": [ { "Index": 0, "Name": "...", "Platform": "...", "Driver": "...", "Type": "gpu|cpu|other",
 *                       "MemoryBytes": 0, "Usable": true, "Automatic": true, "Reason": "..." } ],
 *     "DriverTroubleList": [ { "Library": "an installed driver that lists nothing, or not all", "Reason": "..." } ],
 *     "NVDEC": { "Usable": true, "Reason": "..." } }
 *
 * "Automatic" marks the device that the automatic back end takes. Every call tries each driver and device
 * afresh, in a process of its own, and jobs then go by the result. That takes a second or two a device, and up to 30
 * for a driver that hangs. Thread-safe. NULL if memory ran out; release the text with free(). */
HB_API char *hb_devices_json(void);

/* For a handler of SIGSEGV, SIGBUS, SIGILL, SIGFPE and SIGABRT to call before the process dies. If a GPU driver is in
 * use, the next run of each job that is under way will stay on the CPU. Safe in a signal handler. */
HB_API void hb_note_crash(int signal_number);

/* Whether a job has loaded a GPU's driver. If so, end the process with _exit(): a driver's exit handlers may hang or
 * crash, above all while one of its calls has yet to return. Thread-safe. */
HB_API bool hb_driver_was_used(void);

#endif
