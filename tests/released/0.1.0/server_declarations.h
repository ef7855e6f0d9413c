/* What cantrip-server.h declared in this release. C lets each be declared again only with the same type. */
#include <cantrip-server.h>

typedef struct cantrip_server cantrip_server;
typedef struct cantrip_client cantrip_client;
typedef void (*cantrip_listener)(void *user, const char *text, size_t length);

cantrip_server *cantrip_server_new(struct uv_loop_s *loop);
cantrip_status cantrip_server_set(cantrip_server *server, const char *name, const char *value);
void cantrip_server_set_log(cantrip_server *server, cantrip_listener log, void *user);
cantrip_status cantrip_server_add_pack(cantrip_server *server, const char *name, const cantrip_pack *pack);
cantrip_status cantrip_server_start(cantrip_server *server);
const char *cantrip_server_message(const cantrip_server *server);
int cantrip_server_port(const cantrip_server *server);
void cantrip_server_close(cantrip_server *server, void (*closed)(void *user), void *user);
cantrip_client *cantrip_server_connect(cantrip_server *server, cantrip_listener receive, void *user);
void cantrip_client_send(cantrip_client *client, const char *text, size_t length);
void cantrip_client_close(cantrip_client *client);
