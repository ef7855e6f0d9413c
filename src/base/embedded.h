/* Files that the build turns into C, with m4/embed.sh. A table of them ends with a NULL name. */
#ifndef CANTRIP_BASE_EMBEDDED_H
#define CANTRIP_BASE_EMBEDDED_H

#include <stddef.h>

typedef struct {
  const char *name;
  const unsigned char *text;
  size_t length;
} EmbeddedFile;

#endif
