/* What the writer and the reader of journals share. doc/journals.md defines the format. */
#ifndef CANTRIP_JOURNAL_JOURNAL_H
#define CANTRIP_JOURNAL_JOURNAL_H

#include "engine/match.h"

enum { JOURNAL_VERSION = 1, CHECKSUM_DIGITS = 16 };

/* Covers the command's words as well as the state after it, so that an edit shows even where it changes nothing. */
uint64_t ct_line_checksum(const Match *match, Span command);

#endif
