/* The desktop's file chooser. */
#ifndef DS_PICK_FILE_H
#define DS_PICK_FILE_H

#include <gtk/gtk.h>

/* Zeros ask for one file to open. */
typedef struct DsPick {
    const char *title;
    GtkFileChooserAction action;
    gboolean several;
    GtkFileFilter *filter; /* "All Files" is offered beside it. */
    const char *folder;    /* Where to start. */
    const char *name;      /* What to offer, when saving. */
} DsPick;

/* `paths` has at least one, and ends with NULL. */
typedef void (*DsPicked)(GtkWidget *widget, const char *const *paths);

/* Returns at once. `picked` is not called if the user cancels, or `widget` leaves its window meanwhile. */
void ds_pick_file(GtkWidget *widget, const DsPick *pick, DsPicked picked);

#endif
