#ifndef DS_REVEAL_H
#define DS_REVEAL_H

#include <gtk/gtk.h>

/* Has the file manager select `path`, or failing that open its folder. Tells the user if neither can be done. */
void ds_reveal_file(GtkWindow *parent, const char *path);

#endif
