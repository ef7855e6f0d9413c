/* Writes and reads numbers and texts as bytes. */
#include "base/binary.h"

#include "base/random.h"
#include "base/varint.h"

void ct_write_number(Buffer *out, int64_t number) {
  uint8_t bytes[MAX_VARINT_SIZE];
  if (ct_has_room(out, MAX_VARINT_SIZE)) {
    uint8_t *end = ct_put_varint((uint8_t *)out->items + out->count, number);
    *end = 0;
    out->count = (uint32_t)(end - (uint8_t *)out->items);
  } else {
    ct_write_bytes(out, (const char *)bytes, (size_t)(ct_put_varint(bytes, number) - bytes));
  }
}

void ct_put_fixed(char *bytes, uint64_t number) {
  for (int i = 0; i < FIXED_SIZE; i++) {
    bytes[i] = (char)(number >> 8 * i);
  }
}

/* Compilers make one load of this. */
static inline uint64_t fixed_at(const char *bytes) {
  const uint8_t *at = (const uint8_t *)bytes;
  return at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24 | (uint64_t)at[4] << 32 |
         (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 | (uint64_t)at[7] << 56;
}

void ct_write_fixed(Buffer *out, uint64_t number) {
  char bytes[FIXED_SIZE];
  ct_put_fixed(bytes, number);
  ct_write_bytes(out, bytes, sizeof bytes);
}

void ct_write_span(Buffer *out, Span span) {
  ct_write_number(out, (int64_t)span.length);
  ct_write_bytes(out, span.start, span.length);
}

static inline Span take_bytes(ByteReader *in, size_t length) {
  Span taken = {in->rest.start, length};
  in->failed |= length > in->rest.length;
  if (in->failed) {
    return ct_span("");
  }
  in->rest = (Span){taken.start + length, in->rest.length - length};
  return taken;
}

int64_t ct_read_number(ByteReader *in, int64_t low, int64_t high) {
  size_t last = 0;
  while (last < in->rest.length && last < MAX_VARINT_SIZE && in->rest.start[last] & 0x80) {
    last++;
  }
  in->failed |= last == MAX_VARINT_SIZE;
  const uint8_t *bytes = (const uint8_t *)take_bytes(in, last + 1).start;
  int64_t number = ct_take_varint(&bytes);
  in->failed |= number < low || number > high;
  return in->failed ? low : number;
}

uint64_t ct_read_fixed(ByteReader *in) {
  Span bytes = take_bytes(in, FIXED_SIZE);
  return bytes.length ? fixed_at(bytes.start) : 0;
}

uint32_t ct_read_length(ByteReader *in, uint32_t most) {
  uint32_t count = (uint32_t)ct_read_number(in, 0, most);
  in->failed |= count > in->rest.length;
  return in->failed ? 0 : count;
}

Span ct_read_span(ByteReader *in) {
  return take_bytes(in, ct_read_length(in, UINT32_MAX));
}

uint64_t ct_hash_bytes(uint64_t hash, Span bytes) {
  char last[FIXED_SIZE] = {0};
  size_t at = 0;
  for (; bytes.length - at >= FIXED_SIZE; at += FIXED_SIZE) {
    hash = ct_hash_next(hash, fixed_at(bytes.start + at));
  }
  if (at < bytes.length) {
    memcpy(last, bytes.start + at, bytes.length - at);
  }
  return ct_hash_next(ct_hash_next(hash, fixed_at(last)), bytes.length);
}

void ct_write_seal(Buffer *out) {
  ct_write_fixed(out, ct_hash_bytes(0, (Span){out->items, out->count}));
}

bool ct_open_seal(Span *bytes) {
  if (bytes->length < FIXED_SIZE) {
    return false;
  }
  bytes->length -= FIXED_SIZE;
  return ct_hash_bytes(0, *bytes) == fixed_at(bytes->start + bytes->length);
}
