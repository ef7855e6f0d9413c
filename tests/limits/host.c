/* A host that makes the library calls named on standard input, one a line, and reports what each cost.
 *
 * For each line it prints the status, the nanoseconds of CPU time, the most bytes held so far and the start of any
 * message, with tabs between them. The last line gives the bytes of stack that were used, or 0 under a sanitizer. */
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cantrip.h"

enum { HEADER = 16, LONGEST_MESSAGE = 2000, PAINT = 0xA5, PAGE = 1 << 16 };

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define IS_SANITIZED true
#elif defined(__has_feature)
#define IS_SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define IS_SANITIZED false
#endif

typedef struct {
  size_t held;
  size_t most_held;
  cantrip_pack *pack;
  cantrip_match *match;
  cantrip_debugger *debugger;
  const char *message;
  char *kept; /* A message whose owner has been freed. */
} Host;

static void *count_bytes(void *user, void *block, size_t size) {
  Host *host = user;
  size_t *header = block ? (size_t *)((char *)block - HEADER) : NULL;
  host->held -= header ? *header : 0;
  if (!size) {
    free(header);
    return NULL;
  }
  header = realloc(header, size + HEADER);
  if (!header) {
    abort();
  }
  *header = size;
  host->held += size;
  host->most_held = host->held > host->most_held ? host->held : host->most_held;
  return (char *)header + HEADER;
}

static char *read_file(const char *path, size_t *length) {
  FILE *file = fopen(path, "rb");
  if (!file || fseek(file, 0, SEEK_END) != 0) {
    abort();
  }
  *length = (size_t)ftell(file);
  char *text = malloc(*length + 1);
  if (!text || fseek(file, 0, SEEK_SET) != 0 || fread(text, 1, *length, file) != *length) {
    abort();
  }
  fclose(file);
  return text;
}

static void keep_message(Host *host, const char *message) {
  free(host->kept);
  host->message = host->kept = strdup(message ? message : "");
}

static void ignore(void *user, const cantrip_event *event) {
  (void)user;
  (void)event;
}

/* Takes a number, and the space after it, off the front. */
static int take_number(char **rest) {
  int number = (int)strtol(*rest, rest, 10);
  *rest += **rest == ' ';
  return number;
}

static cantrip_status add(Host *host, char *path) {
  size_t length = 0;
  char *text = read_file(path, &length);
  cantrip_status status = cantrip_pack_add(host->pack, path, text, length);
  free(text);
  host->message = status ? cantrip_pack_report(host->pack, CANTRIP_TEXT) : "";
  return status;
}

static cantrip_status load(Host *host, char *unused) {
  cantrip_status status = cantrip_pack_load(host->pack);
  host->message = cantrip_pack_report(host->pack, CANTRIP_TEXT);
  host->match = cantrip_match_new(host->pack);
  return status;
}

static cantrip_status describe(Host *host, char *unused) {
  host->message = cantrip_pack_describe(host->pack);
  return host->message ? CANTRIP_OK : CANTRIP_MISUSE;
}

static cantrip_status run_tests(Host *host, char *unused) {
  cantrip_status status = CANTRIP_OK;
  for (int i = 0; i < cantrip_pack_test_count(host->pack) && !status; i++) {
    cantrip_match *match = cantrip_match_new(host->pack);
    status = cantrip_match_test(match, i);
    keep_message(host, cantrip_match_message(match));
    cantrip_match_free(match);
  }
  return status;
}

static cantrip_status set_option(Host *host, char *value) {
  return cantrip_match_set_option(host->match, "given", value);
}

static cantrip_status set_position(Host *host, char *path) {
  size_t length = 0;
  char *text = read_file(path, &length);
  cantrip_status status = cantrip_match_set_position(host->match, text, length);
  free(text);
  return status;
}

static cantrip_status record(Host *host, char *unused) {
  return cantrip_match_record(host->match);
}

static cantrip_status observe(Host *host, char *viewer) {
  return cantrip_match_observe(host->match, take_number(&viewer), CANTRIP_JSON, ignore, NULL);
}

static cantrip_status start(Host *host, char *unused) {
  return cantrip_match_start(host->match);
}

static cantrip_status apply(Host *host, char *command) {
  return cantrip_match_apply(host->match, CANTRIP_HOST, command);
}

/* Makes the first legal move so many times. */
static cantrip_status play(Host *host, char *times) {
  cantrip_status status = CANTRIP_OK;
  for (int left = take_number(&times), count = 0; left > 0 && !status; left--) {
    status = cantrip_match_list_moves(host->match, CANTRIP_HOST, &count);
    status = status ? status : cantrip_match_choose(host->match, 0);
  }
  return status;
}

static cantrip_status list(Host *host, char *viewer) {
  return cantrip_match_list_moves(host->match, take_number(&viewer), &(int){0});
}

static cantrip_status view(Host *host, char *viewer) {
  return cantrip_match_view(host->match, take_number(&viewer), &host->message);
}

static cantrip_status evaluate(Host *host, char *expression) {
  return cantrip_match_evaluate(host->match, expression, &host->message);
}

static cantrip_status suggest(Host *host, char *bot) {
  return cantrip_match_suggest(host->match, 1, bot, &(uint64_t){0}, &(int){0});
}

/* Writes the position, and starts another match from it, which must have the same checksum. */
static cantrip_status reload(Host *host, char *unused) {
  const char *text = NULL;
  cantrip_status status = cantrip_match_position(host->match, &text);
  if (status) {
    return status;
  }
  cantrip_match *other = cantrip_match_new(host->pack);
  status = cantrip_match_set_position(other, text, strlen(text));
  status = status ? status : cantrip_match_start(other);
  bool differs = !status && cantrip_match_checksum(other) != cantrip_match_checksum(host->match);
  keep_message(host, cantrip_match_message(other));
  cantrip_match_free(other);
  return differs ? CANTRIP_FAILED : status;
}

/* Replays the match's journal or, given a number, that many bytes of zeros. */
static cantrip_status replay(Host *host, char *size) {
  size_t zeros = (size_t)take_number(&size);
  char *blank = zeros ? calloc(zeros, 1) : NULL;
  const char *journal = blank ? blank : cantrip_match_journal(host->match);
  cantrip_replay *replay = cantrip_replay_new(count_bytes, host);
  cantrip_status status = cantrip_replay_open(replay, "journal", journal, blank ? zeros : strlen(journal));
  while (!status) {
    status = cantrip_replay_step(replay);
  }
  keep_message(host, cantrip_replay_message(replay));
  cantrip_replay_free(replay);
  free(blank);
  return status == CANTRIP_END ? CANTRIP_OK : status;
}

static cantrip_status impact(Host *host, char *unused) {
  const char *journal = cantrip_match_journal(host->match);
  return cantrip_pack_impact(host->pack, "journal", journal, strlen(journal), CANTRIP_TEXT, &host->message);
}

/* Opens the match's journal at the first request. */
static cantrip_status debug(Host *host, char *request) {
  cantrip_status status = CANTRIP_OK;
  if (!host->debugger) {
    const char *journal = cantrip_match_journal(host->match);
    host->debugger = cantrip_debugger_new(count_bytes, host);
    status = cantrip_debugger_open(host->debugger, "journal", journal, strlen(journal));
  }
  status = status ? status : cantrip_debugger_ask(host->debugger, request, CANTRIP_TEXT, &host->message);
  host->message = status ? cantrip_debugger_message(host->debugger) : host->message;
  return status;
}

static cantrip_status explore(Host *host, char *games) {
  cantrip_match *settings = cantrip_match_new(host->pack);
  cantrip_explorer *explorer = cantrip_explorer_new(settings);
  cantrip_status status = cantrip_explorer_run(explorer, take_number(&games));
  keep_message(host, cantrip_explorer_report(explorer, CANTRIP_TEXT));
  cantrip_explorer_free(explorer);
  cantrip_match_free(settings);
  return status;
}

static const struct {
  const char *verb;
  cantrip_status (*call)(Host *, char *);
} CALLS[] = {
    {"add", add},        {"load", load},         {"describe", describe},
    {"test", run_tests}, {"option", set_option}, {"position", set_position},
    {"record", record},  {"observe", observe},   {"start", start},
    {"apply", apply},    {"play", play},         {"list", list},
    {"view", view},      {"evaluate", evaluate}, {"suggest", suggest},
    {"reload", reload},  {"replay", replay},     {"impact", impact},
    {"debug", debug},    {"explore", explore},
};

static long long nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static cantrip_status obey(Host *host, char *line) {
  line[strcspn(line, "\n")] = '\0';
  size_t length = strcspn(line, " ");
  size_t i = 0;
  while (strlen(CALLS[i].verb) != length || memcmp(CALLS[i].verb, line, length) != 0) {
    if (++i == sizeof CALLS / sizeof CALLS[0]) {
      abort();
    }
  }
  host->message = NULL;
  long long before = nanoseconds();
  cantrip_status status = CALLS[i].call(host, line + length + (line[length] == ' '));
  printf("%s\t%lld\t%zu\t", cantrip_status_name(status), nanoseconds() - before, host->most_held);
  const char *message = host->message ? host->message : cantrip_match_message(host->match);
  for (size_t at = 0; message[at] && at < LONGEST_MESSAGE; at++) {
    putchar(message[at] == '\n' ? ' ' : message[at]);
  }
  putchar('\n');
  fflush(stdout);
  return status;
}

/* Stops after the first call that fails. */
static void *serve(void *unused) {
  Host host = {0};
  char *line = NULL;
  size_t capacity = 0;
  host.pack = cantrip_pack_new(count_bytes, &host);
  for (cantrip_status status = CANTRIP_OK; !status && getline(&line, &capacity, stdin) > 0;) {
    status = obey(&host, line);
  }
  cantrip_debugger_free(host.debugger);
  cantrip_match_free(host.match);
  cantrip_pack_free(host.pack);
  free(host.kept);
  free(line);
  return NULL;
}

int main(void) {
  size_t size = IS_SANITIZED ? 1 << 23 : 1 << 19;
  unsigned char *stack = aligned_alloc(PAGE, size);
  pthread_attr_t attributes;
  pthread_t thread;
  if (!stack) {
    abort();
  }
  memset(stack, PAINT, IS_SANITIZED ? 0 : size);
  if (pthread_attr_init(&attributes) || pthread_attr_setstack(&attributes, stack, size) ||
      pthread_create(&thread, &attributes, serve, NULL) || pthread_join(thread, NULL)) {
    abort();
  }
  size_t untouched = IS_SANITIZED ? size : 0;
  while (untouched < size && stack[untouched] == PAINT) {
    untouched++;
  }
  printf("%zu\n", size - untouched);
  pthread_attr_destroy(&attributes);
  free(stack);
  return 0;
}
