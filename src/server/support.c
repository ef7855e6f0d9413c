/* Memory that never fails, hashes, secrets, a clock and lists. */
#include "server/support.h"

#include <openssl/crypto.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#include "base/json.h"

_Noreturn static void give_up(const char *cause) {
  fprintf(stderr, "cantrip server: %s\n", cause);
  abort();
}

static void *resize(void *user, void *block, size_t size) {
  if (size == 0) {
    free(block);
    return NULL;
  }
  block = realloc(block, size);
  if (!block) {
    give_up("out of memory");
  }
  return block;
}

const Allocator ct_sure_allocator = {resize, NULL};

void *ct_new(size_t size) {
  return ct_allocate(&ct_sure_allocator, size);
}

char *ct_duplicate(const char *text) {
  return text ? memcpy(ct_new(strlen(text) + 1), text, strlen(text)) : NULL;
}

Buffer ct_new_buffer(void) {
  return (Buffer){.allocator = ct_sure_allocator};
}

void ct_json_printable(Buffer *out, const char *key, const char *text) {
  ct_json_key(out, key);
  uint32_t start = out->count;
  while (*text) {
    size_t length = strcspn(text, "\n");
    ct_write_printable(out, text, length);
    text += length;
    if (*text) {
      ct_write_char(out, *text++);
    }
  }
  ct_json_quote_from(out, start);
}

void ct_digest(const void *bytes, size_t size, uint8_t digest[DIGEST_SIZE]) {
  if (!SHA256(bytes, size, digest)) {
    give_up("libcrypto cannot compute SHA-256");
  }
}

void ct_write_hexadecimal(const void *bytes, size_t size, char *digits) {
  for (const uint8_t *at = bytes; size--; at++) {
    *digits++ = "0123456789abcdef"[*at >> 4];
    *digits++ = "0123456789abcdef"[*at & 15];
  }
  *digits = '\0';
}

void ct_digest_text(const char *text, size_t length, char digits[DIGEST_DIGITS + 1]) {
  uint8_t digest[DIGEST_SIZE];
  ct_digest(text, length, digest);
  ct_write_hexadecimal(digest, sizeof digest, digits);
}

void ct_name_for_key(const char *key, char name[NAME_DIGITS + 1]) {
  uint8_t digest[DIGEST_SIZE];
  ct_digest(key, strlen(key), digest);
  ct_write_hexadecimal(digest, NAME_SIZE, name);
}

bool ct_same_digest(const uint8_t a[DIGEST_SIZE], const uint8_t b[DIGEST_SIZE]) {
  return CRYPTO_memcmp(a, b, DIGEST_SIZE) == 0;
}

static void draw(void *bytes, size_t size) {
  if (uv_random(NULL, NULL, bytes, size, 0, NULL) != 0) {
    give_up("the system's random source has failed");
  }
}

uint64_t ct_draw_number(void) {
  uint64_t number = 0;
  draw(&number, sizeof number);
  return number;
}

void ct_draw_name(char name[NAME_DIGITS + 1]) {
  uint8_t bytes[NAME_SIZE];
  draw(bytes, sizeof bytes);
  ct_write_hexadecimal(bytes, sizeof bytes, name);
}

uint64_t ct_milliseconds(void) {
  return uv_hrtime() / 1000000;
}

DList *ct_dlist_first(const DList *head) {
  return head->next == head ? NULL : head->next;
}

DList *ct_dlist_pop(DList *head) {
  DList *first = ct_dlist_first(head);
  if (first) {
    ct_dlist_remove(first);
  }
  return first;
}

void ct_dlist_remove(DList *node) {
  if (node->next) {
    node->previous->next = node->next;
    node->next->previous = node->previous;
    *node = (DList){0};
  }
}

void ct_dlist_append(DList *head, DList *node) {
  ct_dlist_remove(node);
  if (!head->next) {
    *head = (DList){head, head};
  }
  *node = (DList){head->previous, head};
  head->previous->next = node;
  head->previous = node;
}

void ct_dlist_move_all(DList *to, DList *from) {
  DList *first = ct_dlist_first(from);
  if (!first) {
    return;
  }
  if (!to->next) {
    *to = (DList){to, to};
  }
  first->previous = to->previous;
  to->previous->next = first;
  from->previous->next = to;
  to->previous = from->previous;
  *from = (DList){from, from};
}
