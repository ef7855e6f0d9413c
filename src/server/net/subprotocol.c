/* Chooses the subprotocol that a WebSocket's handshake names. There is only one protocol, whatever a client calls it.
 */
#include <ctype.h>

#include "server/net/network.h"

/* libwebsockets drops a client without a word if the list is longer, or has a name of another form. */
enum { LONGEST_LIST = 120 };

static bool is_plain(Span name) {
  bool is_plain = name.length < SUBPROTOCOL_SIZE && isalpha((unsigned char)name.start[0]);
  for (size_t i = 0; i < name.length && is_plain; i++) {
    is_plain = isalnum((unsigned char)name.start[i]) || strchr("-._+", name.start[i]);
  }
  return is_plain;
}

/* Browsers hang up unless they are given one of the names that they offered. libwebsockets accepts only the name of
 * our protocol, which it reads as soon as this returns, so the protocol is renamed for each client. */
const char *ct_choose_subprotocol(Socket *socket) {
  static const char FLAW[] = "a subprotocol's name is a letter and up to 59 letters, digits and - . _ +, and the "
                             "list has up to 120 characters; this server needs none";
  char list[LONGEST_LIST + 1] = "";
  Span chosen = {0};
  if (lws_hdr_copy(socket->lws, list, sizeof list, WSI_TOKEN_PROTOCOL) < 0) {
    return FLAW;
  }
  for (const char *at = list; *(at += strspn(at, ", \t"));) {
    Span name = {at, strcspn(at, ", \t")};
    if (!is_plain(name)) {
      return FLAW;
    }
    chosen = !chosen.length || ct_span_is(name, OUR_SUBPROTOCOL) ? name : chosen;
    at += name.length;
  }
  if (chosen.length) {
    snprintf(socket->network->subprotocol, SUBPROTOCOL_SIZE, "%.*s", (int)chosen.length, chosen.start);
  }
  return NULL;
}
