/* Cantrip's rules server, for a host that has its own libuv loop. doc/server.md and doc/protocol.md describe it.
 *
 * Every call is made on the loop's thread, and every callback comes on it. The server starts threads of its own, for
 * matches, bots, replays and the store. It keeps within a memory budget, the limit "memory". Only if something else
 * takes the room that this counts on can it abort, which loses nothing that it has acknowledged. libcantrip-server
 * contains libcantrip. */
#ifndef CANTRIP_SERVER_H
#define CANTRIP_SERVER_H

#include "cantrip.h"

#ifdef __cplusplus
extern "C" {
#endif

struct uv_loop_s;
typedef struct cantrip_server cantrip_server;
typedef struct cantrip_client cantrip_client;

/* Is given one line of text, terminated and without a line break. The text lasts until it returns. */
typedef void (*cantrip_listener)(void *user, const char *text, size_t length);

/* Returns a server that has not started. Whatever happens next, end it with cantrip_server_close. */
CANTRIP_API cantrip_server *cantrip_server_new(struct uv_loop_s *loop);

/* Gives a setting its value, before the start. The names are "listen", "store", "host-key", "host", "origin",
 * "advertise", "keep-finished", "threads", and those of the limits. "host" and "origin" add to a list. */
CANTRIP_API cantrip_status cantrip_server_set(cantrip_server *server, const char *name, const char *value);

/* Sends the log's lines to the function, which must not call the server. Without one there is no log. */
CANTRIP_API void cantrip_server_set_log(cantrip_server *server, cantrip_listener log, void *user);

/* Offers a loaded pack under the name, or with NULL under the pack's id. The rules are copied, so the pack may be
 * freed. At any time this may replace an earlier version, whose matches keep the rules that they began with.
 * If the pack uses native code that fits its files less those that hold only tests, the copy uses it too. That code
 * must then stay loaded for as long as the server lasts. This compiles the copy before it returns; to keep the loop
 * free meanwhile, send `pack.load` instead. A pack that the host stored in that way, in an earlier run, hides one that
 * is added before the start. One that is added later takes its place, on this server, until the next `pack.load`. */
CANTRIP_API cantrip_status cantrip_server_add_pack(cantrip_server *server, const char *name, const cantrip_pack *pack);

/* Opens the store, listens if "listen" is set, and resumes the stored matches that run by themselves. */
CANTRIP_API cantrip_status cantrip_server_start(cantrip_server *server);

/* Says why the last call on the server did not return CANTRIP_OK. */
CANTRIP_API const char *cantrip_server_message(const cantrip_server *server);

/* The port that it listens on, or 0. */
CANTRIP_API int cantrip_server_port(const cantrip_server *server);

/* Takes no more requests, answers those that it has, and then frees the server and its clients. Run the loop until
 * `closed` (which may be NULL) is called; by then the server has nothing left on the loop. Until then, further requests
 * are refused, and further calls of this do nothing. */
CANTRIP_API void cantrip_server_close(cantrip_server *server, void (*closed)(void *user), void *user);

/* Opens a connection within the process, which has the host's rights and no limit on its rate. `receive` is given each
 * reply and notification, always from the loop and never from inside one of these calls. NULL before the start. */
CANTRIP_API cantrip_client *cantrip_server_connect(cantrip_server *server, cantrip_listener receive, void *user);

/* Sends one JSON-RPC message. */
CANTRIP_API void cantrip_client_send(cantrip_client *client, const char *text, size_t length);

/* Ends the connection and its subscriptions. Requests that it has sent still take effect, but get no reply. */
CANTRIP_API void cantrip_client_close(cantrip_client *client);

#ifdef __cplusplus
}
#endif

#endif
