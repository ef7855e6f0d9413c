/* What the bindings' library has beyond cantrip.h: the shipped packs, and the program's way with a pack's files.
 *
 * To load a pack as the program does, add its files and then each mod's. Load the copy from cantrip_bundle_for_play,
 * or the pack itself if there is no copy or that does not load. Then call cantrip_bundle_use_native. */
#ifndef CANTRIP_BUNDLE_H
#define CANTRIP_BUNDLE_H

#include "cantrip.h"

/* The path of a shipped file, such as "duel/mods/forced/forced.rules", counted from 0. NULL past the last. */
CANTRIP_API const char *cantrip_bundle_path(int index);

/* Adds a shipped pack, as "duel", or a mod's folder or file, as "duel/mods/forced". CANTRIP_END if there is none. */
CANTRIP_API cantrip_status cantrip_bundle_add(cantrip_pack *pack, const char *path);

/* As cantrip_pack_add, for a file on disk. Messages give its path, and journals its name from the pack's own folder on,
 * as in "game/cards.rules". A mod's file gets a number if an earlier file has that name. */
CANTRIP_API cantrip_status cantrip_bundle_add_file(cantrip_pack *pack, const char *path, const char *name,
                                                   const char *text, size_t length, int is_mod);

/* Returns a copy of a pack that has not loaded, without the files that hold only tests. It is NULL if there are no such
 * files. `shipped` is the name of the shipped pack that was added, or NULL. */
CANTRIP_API cantrip_pack *cantrip_bundle_for_play(const cantrip_pack *pack, const char *shipped);

/* Has a shipped pack, with no tests or mods, run on its built-in native code. CANTRIP_END for any other pack. */
CANTRIP_API cantrip_status cantrip_bundle_use_native(cantrip_pack *pack);

/* A loaded pack as one file of C, or NULL. It shares the buffer of cantrip_pack_report. The file defines a function
 * with the name, which takes nothing and returns the code for cantrip_pack_use_native. */
CANTRIP_API const char *cantrip_bundle_write_native(cantrip_pack *pack, const char *function);

/* The text of one of a loaded pack's files, counted from 0, or NULL past the last. It stores the file's name in
 * journals, and whether it is a standard module. The strings last as long as the pack. */
CANTRIP_API const char *cantrip_bundle_file(const cantrip_pack *pack, int index, const char **name, int *is_standard);

/* Adds such a file to another pack. Given them all in order, that is the same pack, as it is in a journal. */
CANTRIP_API cantrip_status cantrip_bundle_add_copy(cantrip_pack *pack, const char *name, const char *text,
                                                   int is_standard);

/* A match's pack. For the match that a property is given, that is the explorer's own copy. */
CANTRIP_API const cantrip_pack *cantrip_bundle_pack_of(const cantrip_match *match);

/* Returns 1 if the match keeps a journal. */
CANTRIP_API int cantrip_bundle_has_journal(const cantrip_match *match);

#endif
