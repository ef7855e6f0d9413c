/* Listens, and hands each socket to libwebsockets on the host's loop. */
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <sys/resource.h>
#include <unistd.h>

#include "server/net/network.h"

enum { MOST_EXCESS_SOCKETS = 64, ACCEPTS_AT_ONCE = 128, REQUEST_SECONDS = 20, KEEP_ALIVE_SECONDS = 60 };

/* Past ten million, libwebsockets 4.3 and later make room for only 2,560. */
enum { HOSTS_DESCRIPTORS = 1 << 16, MOST_DESCRIPTORS = 10000000 };

_Static_assert(HEADROOM >= LWS_PRE, "a message has room for a frame's header");

static void free_socket(Socket *socket) {
  ct_detach_socket(socket);
  ct_dlist_remove(&socket->node);
  socket->network->count--;
  socket->network->bytes -= socket->counted;
  ct_count_memory(-(int64_t)socket->counted);
  ct_work_soon(socket->network->server);
  free(socket->in.items);
  free(socket->out.items);
  free(socket->origin);
  free(socket);
}

static int serve(struct lws *lws, enum lws_callback_reasons reason, void *user, void *bytes, size_t length) {
  Socket *socket = lws ? lws_get_opaque_user_data(lws) : NULL;
  if (!socket) {
    return 0;
  }
  if (reason == LWS_CALLBACK_WSI_DESTROY) {
    lws_set_opaque_user_data(lws, NULL);
    free_socket(socket);
    return 0;
  }
  if (reason == LWS_CALLBACK_CLOSED || reason == LWS_CALLBACK_CLOSED_HTTP) {
    ct_detach_socket(socket);
    socket->is_closed = true;
    return 0;
  }
  int result = (socket->is_websocket ? ct_serve_websocket : ct_serve_http)(socket, reason, bytes, length);
  ct_count_bytes(socket);
  return result;
}

/* ---- Accepting ---- */

static void adopt(Network *network, int descriptor) {
  Server *server = network->server;
  int on = 1;
  if (network->count >= server->limits[LIMIT_CONNECTIONS] + MOST_EXCESS_SOCKETS ||
      ct_memory_used() > server->limits[LIMIT_MEMORY]) {
    server->counters[COUNT_REFUSALS]++;
    close(descriptor);
    return;
  }
  setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
#ifdef TCP_USER_TIMEOUT
  /* What is sent counts as life, so it is the system that must notice when none of it arrives. */
  unsigned milliseconds = (unsigned)server->limits[LIMIT_SILENCE] * 1000;
  setsockopt(descriptor, IPPROTO_TCP, TCP_USER_TIMEOUT, &milliseconds, sizeof milliseconds);
#endif
  fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  fcntl(descriptor, F_SETFL, O_NONBLOCK);
  struct lws *lws = lws_adopt_socket_vhost(network->vhost, descriptor);
  if (lws) {
    Socket *socket = ct_new(sizeof *socket);
    *socket = (Socket){.network = network, .lws = lws, .in = ct_new_buffer(), .out = ct_new_buffer()};
    socket->is_excess = ++network->count > server->limits[LIMIT_CONNECTIONS];
    ct_dlist_append(&network->sockets, &socket->node);
    lws_set_opaque_user_data(lws, socket);
    ct_count_bytes(socket);
    lws_set_timeout(lws, PENDING_TIMEOUT_HTTP_CONTENT, socket->is_excess ? 2 : REQUEST_SECONDS);
  }
}

static void accept_sockets(uv_poll_t *poll, int status, int events) {
  Network *network = CONTAINER_OF(poll, Network, poll);
  for (int i = 0; i < ACCEPTS_AT_ONCE; i++) {
    int descriptor = accept(network->listener, NULL, NULL);
    if (descriptor < 0) {
      if (errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM) {
        ct_server_log(network->server, "accepting no connections for a second: %s", strerror(errno));
        uv_poll_stop(poll);
      }
      return;
    }
    adopt(network, descriptor);
  }
}

void ct_tend_network(Server *server) {
  Network *network = server->network;
  if (network && network->listener >= 0 && !uv_is_active((uv_handle_t *)&network->poll)) {
    uv_poll_start(&network->poll, UV_READABLE, accept_sockets);
  }
  if (network && network->vhost) {
    EACH_IN_DLIST(Socket, socket, node, &network->sockets) {
      if (!socket->is_closed) {
        socket->quiet_seconds++;
        (socket->is_websocket ? ct_tend_websocket : ct_tend_http)(socket);
      }
    }
    /* libwebsockets looks at its timeouts only when something wakes it. */
    lws_cancel_service(network->context);
  }
}

int64_t ct_count_sockets(const Server *server) {
  return server->network ? server->network->count : 0;
}

size_t ct_bytes_in_sockets(const Server *server) {
  return server->network ? server->network->bytes : 0;
}

/* ---- Opening ---- */

static bool is_loopback(const struct sockaddr *address) {
  if (address->sa_family == AF_INET6) {
    return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
  }
  return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> 24 == 127;
}

static cantrip_status resolve(Server *server, struct addrinfo **found) {
  const char *colon = strrchr(server->listen, ':');
  size_t bracket = server->listen[0] == '[';
  uint64_t port = 0;
  if (!colon || (size_t)(colon - server->listen) <= 2 * bracket || (bracket && colon[-1] != ']') ||
      !ct_parse_unsigned(ct_span(colon + 1), &port) || port > UINT16_MAX) {
    return ct_server_fail(server, CANTRIP_INVALID, "the address to listen on is like 127.0.0.1:8737, and not '%s'",
                          server->listen);
  }
  char *host = ct_duplicate(server->listen + bracket);
  host[(size_t)(colon - server->listen) - 2 * bracket] = '\0';
  struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
  int error = getaddrinfo(ct_same(host, "localhost") ? "127.0.0.1" : host, colon + 1, &hints, found);
  free(host);
  return error ? ct_server_fail(server, CANTRIP_INVALID, "cannot listen on %s: %s", server->listen, gai_strerror(error))
               : CANTRIP_OK;
}

static cantrip_status bind_to(Server *server, const struct addrinfo *address, int *listener) {
  if (!server->has_host_key && !is_loopback(address->ai_addr)) {
    return ct_server_fail(server, CANTRIP_INVALID, "listening on %s, which is beyond loopback, needs a host key",
                          server->listen);
  }
  if (!server->has_host_key && server->hosts.count) {
    return ct_server_fail(server, CANTRIP_INVALID, "answering as %s, which is beyond loopback, needs a host key",
                          server->hosts.items[0]);
  }
  int on = 1;
  struct sockaddr_in6 bound = {0};
  socklen_t size = sizeof bound;
  *listener = socket(address->ai_family, SOCK_STREAM, 0);
  if (*listener < 0 || fcntl(*listener, F_SETFD, FD_CLOEXEC) ||
      setsockopt(*listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) ||
      bind(*listener, address->ai_addr, address->ai_addrlen) || listen(*listener, SOMAXCONN) ||
      getsockname(*listener, (struct sockaddr *)&bound, &size)) {
    return ct_server_fail(server, CANTRIP_FAILED, "cannot listen on %s: %s", server->listen, strerror(errno));
  }
  /* The port has the same place in both families of address. */
  server->port = ntohs(bound.sin6_port);
  return CANTRIP_OK;
}

/* libwebsockets fills tables as long as the limit on open files, which may be a billion. Told to use shorter ones, it
 * searches them for each event. So the limit is lowered while it reads it. */
static struct lws_context *create_context(const struct lws_context_creation_info *plan, rlim_t descriptors) {
  struct rlimit limit;
  descriptors = descriptors < MOST_DESCRIPTORS ? descriptors : MOST_DESCRIPTORS;
  bool is_lowered = getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur > descriptors &&
                    setrlimit(RLIMIT_NOFILE, &(struct rlimit){descriptors, limit.rlim_max}) == 0;
  struct lws_context *context = lws_create_context(plan);
  if (is_lowered) {
    setrlimit(RLIMIT_NOFILE, &limit);
  }
  return context;
}

static bool start_library(Network *network, int listener) {
  /* Its own policy differs by version, and counts only a pong as life. ct_tend_websocket has ours. */
  static const lws_retry_bo_t no_pings = {0};
  struct lws_context_creation_info plan = {.port = CONTEXT_PORT_NO_LISTEN_SERVER,
                                           .protocols = network->protocols,
                                           .retry_and_idle_policy = &no_pings,
                                           .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS |
                                                      LWS_SERVER_OPTION_UV_NO_SIGSEGV_SIGFPE_SPIN,
                                           .foreign_loops = network->loops,
                                           .pcontext = &network->context,
                                           .timeout_secs = REQUEST_SECONDS,
                                           .keepalive_timeout = KEEP_ALIVE_SECONDS,
                                           .max_http_header_data = HEADERS_SIZE};
  strcpy(network->subprotocol, OUR_SUBPROTOCOL);
  network->protocols[0] = (struct lws_protocols){
      .name = network->subprotocol, .callback = serve, .rx_buffer_size = READ_SIZE, .tx_packet_size = PIECE_SIZE};
  plan.gid = plan.uid = -1;
  network->loops[0] = network->server->loop;
  lws_set_log_level(0, NULL);
  network->context =
      create_context(&plan, (rlim_t)(listener + HOSTS_DESCRIPTORS + network->server->limits[LIMIT_CONNECTIONS]));
  network->vhost = network->context ? lws_create_vhost(network->context, &plan) : NULL;
  return network->vhost != NULL;
}

cantrip_status ct_open_network(Server *server) {
  struct addrinfo *address = NULL;
  int listener = -1;
  cantrip_status status = resolve(server, &address);
  if (address) {
    status = bind_to(server, address, &listener);
    freeaddrinfo(address);
  }
  if (status == CANTRIP_OK) {
    Network *network = server->network = ct_new(sizeof *network);
    *network = (Network){.server = server, .listener = -1};
    if (start_library(network, listener) && uv_poll_init_socket(server->loop, &network->poll, listener) == 0) {
      network->listener = listener;
      network->poll.data = server;
      server->handles++;
      return CANTRIP_OK;
    }
    status = ct_server_fail(server, CANTRIP_FAILED, "libwebsockets cannot use libuv; install libwebsockets-evlib-uv");
  }
  if (listener >= 0) {
    close(listener);
  }
  return status;
}

/* ---- Closing ---- */

void ct_stop_listening(Server *server) {
  Network *network = server->network;
  if (network && network->listener >= 0) {
    ct_close_handle(server, &network->poll);
    close(network->listener);
    network->listener = -1;
  }
}

bool ct_drain_network(Server *server) {
  if (!server->network) {
    return true;
  }
  EACH_IN_DLIST(Socket, socket, node, &server->network->sockets) {
    socket->is_last = true;
    if (socket->is_closed || (socket->connection && ct_dlist_first(&socket->connection->outbox))) {
      continue;
    }
    if (socket->is_websocket) {
      ct_finish_websocket(socket);
    } else if (!socket->is_waiting && !lws_partial_buffered(socket->lws)) {
      ct_cut_socket(socket);
    }
  }
  return server->network->count == 0;
}

/* libwebsockets 4.1 closes one of its descriptors here, and again in the loop's closing phase. This is the phase just
 * before, so that the host does not accept a socket with that number in between. */
static void destroy_context(uv_check_t *check) {
  Network *network = CONTAINER_OF(check, Network, check);
  ct_close_handle(network->server, check);
  lws_context_destroy(network->context);
}

void ct_close_network(Server *server) {
  Network *network = server->network;
  if (network && network->context) {
    EACH_IN_DLIST(Socket, socket, node, &network->sockets) {
      ct_detach_socket(socket);
    }
    network->vhost = NULL;
    uv_check_init(server->loop, &network->check);
    network->check.data = server;
    server->handles++;
    uv_check_start(&network->check, destroy_context);
  }
}

/* On another's loop, the first destruction only closes the handles, and the second frees the context. */
void ct_free_network(Server *server) {
  Network *network = server->network;
  if (network && network->context) {
    lws_context_destroy(network->context);
  }
  free(network);
  server->network = NULL;
}
