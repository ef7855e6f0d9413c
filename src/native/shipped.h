/* The shipped packs' native code, which is built into the program and the bindings, and the files that such code fits.
 */
#ifndef CANTRIP_NATIVE_SHIPPED_H
#define CANTRIP_NATIVE_SHIPPED_H

#include "base/embedded.h"
#include "match/match.h"

/* Returns whether the pack is one of those, with no tests or mods, and now has its code. */
bool ct_use_shipped_native(Pack *pack);

/* ---- sources.c ---- */

/* The rest of a path that lies in the folder, or NULL. */
const char *ct_path_within(const char *path, const char *folder);

/* Adds a built-in file, or a folder's files in the order that they would have on disk. CANTRIP_END if there is none. */
cantrip_status ct_add_embedded(Pack *pack, const EmbeddedFile *files, const char *path);

/* Gives the file that was added last its name in journals, with a number if one of the first few files has that name.
 */
cantrip_status ct_store_as(Pack *pack, uint32_t earlier, const char *wanted);

/* Copies a pack that has not loaded, less the files that hold only tests and those in the folder, which may be NULL.
 * Returns NULL if the copy would have all of the files or none, or if memory is short. */
Pack *ct_copy_without_tests(const Pack *whole, const char *folder);

#endif
