/* What the server asks of a database. Every function blocks, and all except opening are called on the store's thread.
 *
 * A stored match is its settings, the hash of its rules, its tokens' digests, and a list of entries that grows at its
 * end. Those are the truth. A snapshot only saves time, and a store may lose it.
 *
 * Times are milliseconds since 1970, by the store's own clock. */
#ifndef CANTRIP_SERVER_STORE_H
#define CANTRIP_SERVER_STORE_H

#include "server/support.h"

typedef enum {
  STORE_FAILED, /* The store's `message` says why. A write may or may not have happened. */
  STORE_OK,
  STORE_MISSING,   /* There is no such match, offer or rules. */
  STORE_ELSEWHERE, /* Another server owns the match, or has written to it. Or the offer is another's. */
  STORE_REPEATED   /* A match has been created with that key already. */
} StoreStatus;

/* A command, or a run of ticks. The first of a match is its start. One that says something, with no seat, key or
 * lines, is a mark of the server's own, such as "halt". */
typedef struct {
  int seat;    /* Whose command number it used up, or 0. */
  char *said;  /* The command as it was sent, if it has a seat or a key. Otherwise NULL. */
  char *key;   /* What makes a host's event safe to retry, or NULL. */
  char *lines; /* Its lines of the journal. */
} Entry;

typedef VECTOR(Entry) Entries;

/* All that has changed in one match since its last write. It happens whole or not at all. */
typedef struct {
  char id[NAME_DIGITS + 1];
  int64_t epoch;  /* As `claim` gave it. A new match is its creator's, with epoch 1. */
  int64_t length; /* The entries that the match must have before this. With 0, this creates it. */
  Entries entries;
  Buffer tokens;           /* Unless it is empty, the digest of each seat's token. */
  Buffer snapshot;         /* Unless it is empty, an image of the match, to take the place of the last. */
  int64_t snapshot_length; /* The entries that the image covers. */
  char *result;            /* A JSON object to add to the feed of results, or NULL. It marks the match finished. */
  bool is_awake;           /* The match has something to do without being asked. */
  bool was_awake;
  bool deletes; /* Removes the match after all the rest. Its result stays in the feed. */

  /* For a new match. On STORE_REPEATED, the store puts the earlier match's id and settings in place of these. */
  char *key; /* Unique among the matches, or NULL. */
  char *settings;
  const char *pack; /* The name that it was created under. */
  const char *rules_hash;
  const char *rules_text; /* Never NULL. Rules that no match or offer uses may be dropped, so the store must look. */
  int players;

  StoreStatus status;
  bool is_to_blame; /* With STORE_FAILED: the trouble is this match's own, and the store can take others. */
} Change;

typedef struct {
  char rules_hash[DIGEST_DIGITS + 1];
  char *settings;
  Buffer tokens;
  Buffer snapshot;
  int64_t length;  /* How many entries it has. */
  int64_t skipped; /* Those that the snapshot covers. */
  Entries entries; /* The rest, in order. */
  bool is_awake;
  int64_t budget; /* The caller gives this. With 0 there is no limit. */
  int64_t bytes;  /* What the entries count for in it. */
  bool is_too_large;
} Stored;

typedef struct {
  int64_t cursor;
  char *text;
} Result;

typedef VECTOR(Result) Results;
typedef VECTOR(char *) Texts;

/* A place in a list of matches that is in order of a time, and then of the store's own numbers, which are above 0. */
typedef struct {
  int64_t time;
  int64_t number;
} ListCursor;

typedef enum { LIST_ALL, LIST_PLAYING, LIST_FINISHED } ListState;

/* Which matches to list, from the newest to the oldest. */
typedef struct {
  const char *pack;       /* NULL for any. */
  const char *rules_hash; /* NULL for any. */
  ListState state;
  int64_t created_from; /* Only those created at this time or later. */
  ListCursor before;    /* Only those whose time of creation and number come before this. */
  char *const *ids;     /* Unless `id_count` is 0, only these. There are a few hundred at most, all different. */
  uint32_t id_count;
  bool is_done; /* Set by the store once there are no more to look at. */
} ListQuery;

/* A match from a store of version 1, which kept no times, has the time of the migration for each that it lacks. */
typedef struct {
  char id[NAME_DIGITS + 1];
  char rules_hash[DIGEST_DIGITS + 1];
  char *pack;
  int players;
  ListCursor created;
  int64_t finished; /* 0 while it is being played. */
  char *result;     /* As the feed has it, or NULL. */
} MatchSummary;

typedef VECTOR(MatchSummary) MatchSummaries;

/* What pack.list tells of a pack, which is stored so that listing compiles none. */
typedef struct {
  int64_t fewest_players;
  int64_t most_players;
  int64_t tick_rate;
} PackSummary;

/* A pack that a client has loaded. Its rules are in the store for as long as it is on offer. */
typedef struct {
  char *name;
  char rules_hash[DIGEST_DIGITS + 1]; /* Empty once it has been removed. */
  char owner[NAME_DIGITS + 1];        /* The hash of its host's key. Empty if it is the operator's. */
  int64_t revision;                   /* Of its last change. Each change to any offer takes a higher one, from 1. */
  PackSummary summary;
} StoredOffer;

typedef VECTOR(StoredOffer) StoredOffers;

typedef struct Store Store;

/* What a function here returns through a pointer is the caller's to free. It starts empty. */
struct Store {
  /* Sets the status of each change, and returns once those that are STORE_OK are on disk. No two are of one match.
   * A change that cannot be stored fails alone, and a snapshot that cannot be stored is left out. */
  void (*commit)(Store *store, Change **changes, uint32_t count);

  /* Looks for a new match's key, and writes nothing. If it is taken, this does as `commit` does for STORE_REPEATED. */
  StoreStatus (*find_key)(Store *store, Change *change);

  /* Reads a match as of one moment: all its entries, or its snapshot and those that follow. */
  StoreStatus (*read)(Store *store, const char *id, bool is_whole, Stored *stored);
  StoreStatus (*read_rules)(Store *store, const char *hash, Buffer *text);

  /* The first results whose cursors are above `after`. None may ever appear below one that has been read. */
  StoreStatus (*read_results)(Store *store, int64_t after, int most, Results *results);

  /* The ids of the matches that are awake, less those that another living server owns. */
  StoreStatus (*list_awake)(Store *store, Texts *ids);

  /* Appends up to `most` matches in order, and moves the query's `before` past all that it has looked at. It looks at a
   * few thousand at most, so it may find none and yet not be done. With `ids` it gives all that fit, in any order. */
  StoreStatus (*list_matches)(Store *store, ListQuery *query, uint32_t most, MatchSummaries *matches);

  /* Up to `most` of the matches that finished at least `age` milliseconds ago, in order of that time, from after the
   * cursor. The cursor moves to the last of them. */
  StoreStatus (*list_finished)(Store *store, int64_t age, ListCursor *after, uint32_t most, Texts *ids);

  /* Deletes those of the matches that have finished and that no living server owns. `ids` is left with just those. */
  StoreStatus (*delete_finished)(Store *store, Texts *ids);

  /* Does a little of the work that deletions have left. STORE_MISSING means that there is no more. May be NULL. */
  StoreStatus (*sweep)(Store *store);

  /* Stores an offer with the text of its rules, or with NULL removes it, and sets its revision. If the name is on offer
   * and `expected_owner` is neither NULL nor its owner, this writes nothing, sets the offer's hash, owner and revision
   * to the stored ones, and gives STORE_ELSEWHERE. So to claim a name, expect the new owner. The test and the write are
   * one step. Removing what is not on offer gives STORE_MISSING. */
  StoreStatus (*write_offer)(Store *store, StoredOffer *offer, const char *rules_text, const char *expected_owner);

  /* The offers whose revisions are above `after`, in that order, with those that have been removed. None may ever
   * appear below one that has been read. If `read_rules` then misses an offer's rules, it has changed again. */
  StoreStatus (*read_offers)(Store *store, int64_t after, StoredOffers *offers);

  /* Gives up every match, and frees the store. */
  void (*close)(Store *store);

  /* The rest is NULL and 0 in a store that serves one server alone. */

  /* Takes a match unless another living server owns it, in which case `owner` is what that one advertises. */
  StoreStatus (*claim)(Store *store, const char *id, int64_t *epoch, Buffer *owner);
  void (*release)(Store *store, const char *id, int64_t epoch);

  /* Keeps this server's matches its own for `lease` milliseconds from the call. STORE_ELSEWHERE means that the lease is
   * good from now on, but had run out, so that any match may have been taken. */
  StoreStatus (*renew)(Store *store);
  uint64_t lease;

  const char *news; /* What opening it has done, for the log, or NULL. */
  Buffer message;   /* Clients see it, so it names no path and no password. */
};

/* Opens the store that a path or a URL names, or returns NULL and writes why. Other servers that share it send clients
 * to `address`, and take its matches once it has been silent for `lease` milliseconds. */
Store *ct_open_store(const char *name, const char *address, uint64_t lease, Buffer *problem);
Store *ct_open_postgres(const char *url, const char *address, uint64_t lease, Buffer *problem);
Store *ct_open_sqlite(const char *path, Buffer *problem);
bool ct_is_shared_store(const char *name);

/* Copies an SQLite store into an empty file, and returns once that is on disk. If it fails, it writes why. */
bool ct_copy_sqlite(const char *path, const char *empty_file, Buffer *problem);

void ct_free_entries(Entries *entries);
void ct_free_stored(Stored *stored);

/* Takes over an entry that has been read. Once it returns false, no more should be. */
bool ct_add_stored_entry(Stored *stored, Entry entry);
void ct_free_texts(Texts *texts);
void ct_free_summaries(MatchSummaries *matches);
void ct_free_stored_offers(StoredOffers *offers);

#endif
