/* Numbers and texts as bytes that are the same on every platform. Snapshots store them, so none of this may change. */
#ifndef CANTRIP_BASE_BINARY_H
#define CANTRIP_BASE_BINARY_H

#include "base/buffer.h"
#include "base/text.h"

enum { FIXED_SIZE = 8 };

/* A number takes as few bytes as it needs. A fixed one takes FIXED_SIZE, the lowest first. A span is its length and
 * then its bytes. */
void ct_write_number(Buffer *out, int64_t number);
void ct_write_fixed(Buffer *out, uint64_t number);
void ct_write_span(Buffer *out, Span span);
void ct_put_fixed(char *bytes, uint64_t number);

/* A read past the end, or of a number that is out of range, is remembered. So a reader checks once, at its end. */
typedef struct {
  Span rest;
  bool failed;
} ByteReader;

/* These give `low`, 0 and an empty span once the reader has failed. */
int64_t ct_read_number(ByteReader *in, int64_t low, int64_t high);
uint64_t ct_read_fixed(ByteReader *in);
Span ct_read_span(ByteReader *in);

/* A number of items that take a byte or more each, and so cannot outnumber the bytes that are left. */
uint32_t ct_read_length(ByteReader *in, uint32_t most);

/* A quick hash, which always changes if one byte does. It finds accidents, and is no defence against forgery. */
uint64_t ct_hash_bytes(uint64_t hash, Span bytes);

/* A seal is the hash of all the bytes before it. Opening takes it off, and returns whether it was right. */
void ct_write_seal(Buffer *out);
bool ct_open_seal(Span *bytes);

#endif
