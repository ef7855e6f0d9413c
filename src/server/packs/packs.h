/* The packs on offer, and the versions of them that matches are played under.
 *
 * Rules are compiled, described and freed in the thread pool. All else here runs on the loop, unless it says so. */
#ifndef CANTRIP_SERVER_PACKS_H
#define CANTRIP_SERVER_PACKS_H

#include "pack/pack.h"
#include "server/server.h"

/* One version of a pack, compiled once for all its matches. */
struct Rules {
  /* These never change once the rules are published, so a thread that works for one of their users may read them. */
  Pack *pack; /* NULL if they do not compile. */
  char *problem;
  char hash[DIGEST_DIGITS + 1];
  char *text;             /* As it is stored. */
  Buffer descriptions[2]; /* For everyone, and for the host. The second is empty if they are the same. */
  int64_t weight;         /* About how much of the memory budget they take, if a job compiled them. */

  uv_mutex_t mutex; /* Guards the next two. */
  json_t *reading;  /* See ct_read_description. */
  int64_t counted;  /* The bytes that it has added to the memory budget's count, besides the pack's. */

  DList node;
  uint32_t users;
};

/* A name that clients can create matches of. It has the server's own pack, or a stored one, or both. */
typedef struct {
  char *name;
  Rules *rules;              /* Those on offer. NULL if they are the stored ones, and have not been used of late. */
  Rules *own;                /* From a flag or cantrip_server_add_pack, or NULL. */
  StoredOffer stored;        /* Its hash is empty if there is none. It has no name. */
  int64_t replaced_revision; /* The stored offer that cantrip_server_add_pack took the place of, or 0. */
  uint64_t used_at;          /* By uv_hrtime. */
} Offer;

typedef struct {
  DList rules;
  int64_t rules_count;
  VECTOR(Offer) offers;
  DList fetches; /* In this list and the next, the first is under way. */
  DList loads;
  int64_t load_count;

  int64_t revision; /* How far the stored offers have been read. */
  DList readers;    /* Those who wait for the next reading. */
  bool is_reading;
  bool needs_reading;
} Packs;

/* ---- rules.c ---- */

/* Any thread may call these two. The first takes a client's files, and returns NULL after writing why. The second takes
 * over stored text, and always returns rules, though they may have a problem. */
Rules *ct_compile_files(const json_t *files, Buffer *problem);
Rules *ct_compile_stored(char *text, const char *hash);

/* These return rules with one more user. The first takes over new rules, and may return their equal. The second returns
 * NULL unless they are in memory. */
Rules *ct_publish_rules(Server *server, Rules *rules);
Rules *ct_find_rules(Server *server, const char *hash);

/* Frees the rules that nobody uses, at once or in the pool, and returns their weight. */
int64_t ct_forget_unused_rules(Server *server, bool is_at_once);
void ct_free_all_rules(Server *server);

/* ---- fetch.c ---- */

typedef struct RulesWaiter RulesWaiter;
struct RulesWaiter {
  DList node;
  bool is_urgent; /* It goes before the compilations that anyone can ask for. */
  /* Is given compiled rules with one more user. Or else it is told why not, with ERROR_UNAVAILABLE if a later try
   * may do better, and otherwise ERROR_SET_ASIDE. */
  void (*done)(RulesWaiter *waiter, Rules *rules, ErrorCode code, const char *problem);
};

/* Gets a version from memory, at once, or else from the store. All who wait for it share one compilation. */
void ct_fetch_rules(Server *server, const char *hash, RulesWaiter *waiter);

/* ---- offers.c ---- */

/* An offer stays where it is only until the next is added or removed. */
Offer *ct_offer_named(const Server *server, const char *name);

/* The pack that the request's `pack` names, with compiled rules. If there is none, the request has been refused. */
const Offer *ct_find_offer(Request *request);

/* Whether the stored pack is the one on offer under its name. */
bool ct_offers_stored(const Offer *offer);
int64_t ct_count_stored_offers(const Server *server);

/* Notes a change that the store has made. */
void ct_note_stored_offer(Server *server, const StoredOffer *stored);

/* Forgets a stored pack that the store has lost, as a failover can make it. */
void ct_forget_stored_offer(Server *server, const char *name);

/* Gives the offer its rules if they are in memory, and returns whether it has them. */
bool ct_use_offer(Server *server, Offer *offer);
void ct_forget_idle_offers(Server *server);

/* Frees rules that no match or request uses, the longest unused first, until that many bytes are free. Returns how many
 * are. An offer may lose its rules in this. */
int64_t ct_evict_rules(Server *server, int64_t bytes);

void ct_log_offer(Server *server, const char *name, const Rules *rules);
bool ct_check_pack_name(const char *name, Buffer *problem);
void ct_free_packs(Server *server);

/* ---- describe.c ---- */

PackSummary ct_summary_of(const Rules *rules);
void ct_write_offer(Buffer *out, const char *name, const char *hash, PackSummary summary);

/* ---- refresh.c ---- */

/* Reads the stored offers at the start, before the store has its thread. Compiles none. */
bool ct_read_first_offers(Server *server, Store *store);

/* Whether the store may have offers that this server has not seen. */
bool ct_may_lack_offers(const Server *server);

/* Tells the waiter, which gets no rules, once the server has seen all that the store holds now. */
void ct_refresh_offers(Server *server, RulesWaiter *waiter);

/* Runs each second: reads other servers' changes, and frees the rules that nobody uses. */
void ct_tend_packs(Server *server);

/* ---- order.c ---- */

/* Runs a request with the flag WITH_PACKS, once those before it on its connection are done. */
void ct_run_with_packs(Request *request);

/* Between these two, the connection's later requests with that flag wait. Call the second just after ending the first's
 * request. */
void ct_hold_pack_requests(struct cantrip_client *connection);
void ct_resume_pack_requests(struct cantrip_client *connection);

#endif
