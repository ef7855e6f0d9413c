/* The language server, which speaks the Language Server Protocol to an editor. */
#ifndef CANTRIP_LSP_LSP_H
#define CANTRIP_LSP_LSP_H

#include <stdio.h>

#include "base/buffer.h"
#include "base/embedded.h"

typedef void PathVisitor(void *user, const char *path);

/* What the server needs of the program. None of it writes to the output. */
typedef struct {
  Allocator allocator; /* It never fails, so no arena needs a reserve. */
  int input;
  FILE *output;
  bool (*read_file)(const char *path, Buffer *text);
  void (*list_folder)(const char *folder, PathVisitor *visit, void *user); /* What lies directly in it. */
  void (*list_pack)(const char *folder, PathVisitor *visit, void *user);   /* The files that a pack there would load. */

  /* Puts a copy of a standard module where an editor can open it, and writes its path. */
  bool (*copy_module)(const EmbeddedFile *module, Buffer *path);
  bool (*copy_shipped)(const char *pack, Buffer *folder); /* Likewise. False if no shipped pack has that name. */
  bool (*is_copy)(const char *path);
} LspHost;

/* Serves until the editor says `exit` or the input ends. Returns whether `shutdown` came first, as it should. */
bool lsp_serve(const LspHost *host);

#endif
