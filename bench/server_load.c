/* Loads a server on loopback with tables of players, each of whom moves as soon as the last move has been answered.
 *
 * usage: server_load duel|w PORT TABLES MILLISECONDS
 *          plays Cantrip's duel, or workload W against boardgame.io, and prints the commands a second, the 50th and
 *          99th percentile of their delay in milliseconds, and all the commands that were acknowledged
 *        server_load fill PORT TABLES DUELS
 *          leaves that many duels in mid-game at each table, prints the commands, and waits for the end of its input */
#include <string.h>

#include "harness.h"
#include "websocket.h"

#define REQUEST(method, parameters)                                                                                    \
  "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"" method "\",\"params\":{" parameters "}}"
#define NOTICE(method, parameters) "{\"jsonrpc\":\"2.0\",\"method\":\"" method "\",\"params\":{" parameters "}}"
#define SEAT "\"match\":\"%s\",\"token\":\"%s\""

enum { WARMING_MILLISECONDS = 1000, PATIENCE_MILLISECONDS = 300000, OPENING_AT_ONCE = 50, MID_GAME = 20 };
enum { MOST_DELAYS = 1 << 24, NAME_SIZE = 33 };

typedef struct Table Table;

typedef struct {
  WebSocket socket;
  Table *table;
  char token[NAME_SIZE];
  long command;  /* The number of its next. */
  char move[80]; /* Empty unless it has one to make. */
} Player;

struct Table {
  Player players[2];
  char match[NAME_SIZE];
  int awaited; /* The messages that must come before the next step. */
  long commands;
  long kept;
  uint64_t sent_at; /* 0 unless a command is on its way. */
  bool is_over;
};

static struct {
  bool is_peer;
  int port;
  long duels_to_keep;
  uint64_t duration;
  Table *tables;
  long count;
  long opened;
  long seated;
  long busy;
  uint64_t from;
  uint64_t until;
  uint64_t random;
  long acknowledged;
  float *delays;
  size_t measured;
} load = {.random = 1};

static void open_table(void);
static void step(Table *table);

/* ---- Reading. Parsing whole messages would make this program the slower side. ---- */

static const char *after(const char *text, const char *mark) {
  const char *found = strstr(text, mark);
  require(found != NULL, text);
  return found + strlen(mark);
}

static long number_after(const char *text, const char *mark) {
  return strtol(after(text, mark), NULL, 10);
}

static void copy_string(char *out, size_t size, const char *text) {
  size_t length = strcspn(text, "\"");
  require(length < size, text);
  memcpy(out, text, length);
  out[length] = '\0';
}

/* ---- Tables ---- */

static void note_answer(Table *table) {
  uint64_t now = uv_hrtime();
  if (now >= load.from && now < load.until) {
    require(load.measured < MOST_DELAYS, "the run is too long");
    load.delays[load.measured++] = (float)(now - table->sent_at) / 1e6F;
  }
  load.acknowledged++;
  table->commands++;
  table->sent_at = 0;
}

static void start_playing(void) {
  load.from = uv_hrtime() + (uint64_t)WARMING_MILLISECONDS * 1000000;
  load.until = load.duels_to_keep ? UINT64_MAX : load.from + load.duration;
  load.busy = load.count;
  for (long i = 0; i < load.count; i++) {
    step(&load.tables[i]);
  }
}

static void arrive(Table *table) {
  require(table->awaited > 0, "a message came that was not expected");
  if (--table->awaited > 0) {
    return;
  }
  if (table->sent_at) {
    note_answer(table);
  }
  if (load.seated == load.count) {
    step(table);
  } else if (++load.seated == load.count) {
    start_playing();
  } else {
    open_table();
  }
}

/* ---- Cantrip ---- */

static void pick_move(Player *player, const char *legal) {
  static const char mark[] = "{\"text\":\"";
  const char *end = after(legal, "],\"blocked\":");
  const char *picked = "";
  uint64_t count = 0;
  for (const char *move = strstr(legal, mark); move && move < end; move = strstr(move + 1, mark)) {
    load.random = load.random * 6364136223846793005U + 1442695040888963407U;
    picked = (load.random >> 33) % ++count == 0 ? move + strlen(mark) : picked;
  }
  copy_string(player->move, sizeof player->move, picked);
}

static void take_view(Player *player, const char *view) {
  require(number_after(view, "\"command\":") == player->command, "a view has the wrong command number");
  player->table->is_over = *after(view, "\"over\":") == 't';
  pick_move(player, after(view, "\"legal\":["));
  arrive(player->table);
}

static void join_duel(Table *table, const char *created) {
  copy_string(table->match, NAME_SIZE, after(created, "\"match\":\""));
  const char *token = after(created, "\"tokens\":[\"");
  for (Player *player = table->players; player < table->players + 2; player++, token += NAME_SIZE + 2) {
    copy_string(player->token, NAME_SIZE, token);
    player->command = 1;
    send_text(&player->socket, REQUEST("match.subscribe", SEAT ",\"events\":false"), table->match, player->token);
  }
}

static void hear_cantrip(WebSocket *socket, const char *text) {
  Player *player = socket->user;
  if (player->table->match[0]) {
    take_view(player, after(text, "\"view\":{"));
  } else {
    join_duel(player->table, text);
  }
}

static void create_duel(Table *table) {
  for (int seat = 0; seat < 2 && table->is_over; seat++) {
    Player *player = &table->players[seat];
    send_text(&player->socket, NOTICE("match.unsubscribe", SEAT), table->match, player->token);
  }
  table->match[0] = '\0';
  table->commands = 0;
  table->awaited = 2;
  send_text(&table->players[0].socket, REQUEST("match.create", "\"pack\":\"duel\""));
}

static void greet_cantrip(WebSocket *socket) {
  Table *table = ((Player *)socket->user)->table;
  if (table->players[0].socket.is_open && table->players[1].socket.is_open) {
    create_duel(table);
  }
}

/* The move asks for no reply, which would bring the mover's view a second time. The update is its acknowledgement. */
static void move_in_duel(Table *table) {
  Player *player = &table->players[table->players[0].move[0] == '\0'];
  require(player->move[0] != '\0', "neither seat has a move");
  table->awaited = 2;
  table->sent_at = uv_hrtime();
  send_text(&player->socket, NOTICE("match.act", SEAT ",\"command\":%ld,\"move\":\"%s\""), table->match, player->token,
            player->command++, player->move);
}

/* ---- boardgame.io, in the packets of Socket.IO ---- */

static bool begins(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

/* Tremor is the fourth of the five duds. */
static void check_counts(const char *state, long commands) {
  require(number_after(state, "\"_stateID\":") == commands &&
              number_after(state, "\"injections\":") == (commands + 2) / 3 &&
              number_after(state, "\"cancellations\":") == ((commands + 1) / 3 + 1) / 5 &&
              number_after(state, "\"exhaustions\":") == commands / 3,
          state);
}

static void hear_peer(WebSocket *socket, const char *text) {
  Table *table = ((Player *)socket->user)->table;
  if (begins(text, "42/w,[\"update\"")) {
    check_counts(text, table->commands + 1);
    arrive(table);
  } else if (begins(text, "42/w,[\"matchData\"")) {
    arrive(table);
  } else if (begins(text, "40/w,")) {
    table->awaited = 1;
    snprintf(table->match, NAME_SIZE, "%ld", (long)(table - load.tables));
    send_text(socket, "42/w,[\"sync\",\"%s\",\"0\",null,1]", table->match);
  } else if (begins(text, "2")) {
    send_text(socket, "3");
  }
}

static void greet_peer(WebSocket *socket) {
  send_text(socket, "40/w,");
}

static void move_in_w(Table *table) {
  static const char *const moves[] = {"gain", "strike", "spend"};
  table->awaited = 1;
  table->sent_at = uv_hrtime();
  send_text(&table->players[0].socket,
            "42/w,[\"update\",{\"type\":\"MAKE_MOVE\",\"payload\":{\"type\":\"%s\",\"args\":[%ld],\"playerID\":\"0\"}},"
            "%ld,\"%s\",\"0\"]",
            moves[table->commands % 3], table->commands / 3 % 5, table->commands, table->match);
}

/* ---- The run ---- */

static void step(Table *table) {
  bool is_kept = load.duels_to_keep && table->commands == MID_GAME && !table->is_over;
  table->kept += is_kept;
  if (uv_hrtime() >= load.until || (is_kept && table->kept == load.duels_to_keep)) {
    if (--load.busy == 0) {
      uv_stop(uv_default_loop());
    }
  } else if (load.is_peer) {
    move_in_w(table);
  } else if (table->is_over || is_kept) {
    create_duel(table);
  } else {
    move_in_duel(table);
  }
}

static void open_table(void) {
  Table *table = load.opened < load.count ? &load.tables[load.opened++] : NULL;
  for (int seat = 0; table && seat < (load.is_peer ? 1 : 2); seat++) {
    Player *player = &table->players[seat];
    player->table = table;
    player->socket.user = player;
    player->socket.opened = load.is_peer ? greet_peer : greet_cantrip;
    player->socket.receive = load.is_peer ? hear_peer : hear_cantrip;
    open_websocket(&player->socket, load.port, load.is_peer ? "/socket.io/?EIO=4&transport=websocket" : "/rpc");
  }
}

static void give_up(uv_timer_t *timer) {
  require(false, "some commands were never answered");
}

static int compare_delays(const void *a, const void *b) {
  return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static void report(void) {
  if (load.duels_to_keep) {
    printf("%ld\n", load.acknowledged);
    fflush(stdout);
    (void)getchar();
    return;
  }
  require(load.measured > 0, "no command was answered in time");
  qsort(load.delays, load.measured, sizeof *load.delays, compare_delays);
  printf("%f %f %f %ld\n", (double)load.measured * 1e9 / (double)load.duration, (double)load.delays[load.measured / 2],
         (double)load.delays[load.measured * 99 / 100], load.acknowledged);
}

int main(int count, char **arguments) {
  require(count == 5, "usage: server_load duel|w|fill PORT TABLES MILLISECONDS_OR_DUELS");
  bool fills = strcmp(arguments[1], "fill") == 0;
  load.is_peer = strcmp(arguments[1], "w") == 0;
  load.port = (int)read_count(arguments[2]);
  load.count = read_count(arguments[3]);
  load.duels_to_keep = fills ? read_count(arguments[4]) : 0;
  load.duration = fills ? 0 : (uint64_t)read_count(arguments[4]) * 1000000;
  require(load.count > 0, "expected some tables");
  load.tables = calloc((size_t)load.count, sizeof *load.tables);
  load.delays = calloc(MOST_DELAYS, sizeof *load.delays);
  require(load.tables && load.delays, "out of memory");

  uv_timer_t patience;
  uv_timer_init(uv_default_loop(), &patience);
  uv_timer_start(&patience, give_up, load.duration / 1000000 + PATIENCE_MILLISECONDS, 0);
  for (int i = 0; i < OPENING_AT_ONCE; i++) {
    open_table();
  }
  uv_run(uv_default_loop(), UV_RUN_DEFAULT);
  report();
  return 0;
}
