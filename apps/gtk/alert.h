#ifndef DS_ALERT_H
#define DS_ALERT_H

#include <gtk/gtk.h>

/* Tells the user what went wrong, with a button for the log. `message` is plain text without a final full stop, and
 * need not be UTF-8. */
void ds_alert(GtkWindow *parent, const char *heading, const char *message);

#endif
