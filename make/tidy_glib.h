/* Read by clang-tidy before each file that uses GLib. GTK's headers define five cleanup functions for each of their
 * types, and every check would walk them all, only to drop what it finds in a system header. Declarations serve as
 * well, since the analyser does not follow a cleanup attribute. */
#pragma GCC system_header

#include <glib.h>

#undef _GLIB_DEFINE_AUTOPTR_CLEANUP_FUNCS
#define _GLIB_DEFINE_AUTOPTR_CLEANUP_FUNCS(Type, Parent, cleanup)                                                      \
    typedef Type *Type##_autoptr;                                                                                      \
    void glib_autoptr_cleanup_##Type(Type **);
