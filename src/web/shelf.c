/* The page's methods, and the shelf of journals and tasks behind them. The tasks' work is done in the pool. */
#include "web/web.h"

enum { MOST_JOURNALS = 8, MOST_UPLOADS = 4, MOST_TASKS = 64, LONGEST_JOURNAL = 64 << 20 };

static Shelf *shelf_of(const Request *request) {
  return ct_server_extension(ct_server_of(request));
}

static size_t count_list(const DList *head) {
  size_t count = 0;
  for (const DList *at = ct_dlist_first(head); at && at != head; at = at->next) {
    count++;
  }
  return count;
}

/* ---- Journals ---- */

static OpenJournal *find_journal(const Shelf *shelf, const char *id) {
  EACH_IN_DLIST(OpenJournal, journal, node, &shelf->journals) {
    if (ct_same(journal->id, id)) {
      return journal;
    }
  }
  return NULL;
}

static void free_journal(void *journal) {
  web_free_journal(journal);
}

/* A journal has its own copies of its pack, which may be large. */
static void dispose(Server *server, OpenJournal *journal) {
  ct_dlist_remove(&journal->node);
  ct_free_in_pool(server, free_journal, journal);
}

/* No task is under way, so any journal can go. */
static void shelve(Server *server, OpenJournal *journal) {
  Shelf *shelf = ct_server_extension(server);
  OpenJournal *same = find_journal(shelf, journal->id);
  if (same) {
    ct_dlist_append(&shelf->journals, &same->node);
    dispose(server, journal);
    return;
  }
  EACH_IN_DLIST(OpenJournal, old, node, &shelf->journals) {
    if (!old->is_pinned && count_list(&shelf->journals) >= MOST_JOURNALS) {
      dispose(server, old);
    }
  }
  ct_dlist_append(&shelf->journals, &journal->node);
}

const char *web_pin_journal(Shelf *shelf, cantrip_debugger *debugger) {
  OpenJournal *journal = web_new_journal(debugger);
  journal->is_pinned = true;
  ct_dlist_append(&shelf->journals, &journal->node);
  return journal->id;
}

/* ---- Tasks ---- */

static void free_task(JournalTask *task) {
  ct_dlist_remove(&task->node);
  ct_release_rules(task->rules);
  ct_buffer_free(&task->text);
  ct_buffer_free(&task->result);
  free(task);
}

static void work_on_task(Job *job, Store *store) {
  JournalTask *task = (JournalTask *)job;
  task->work(task);
}

static void start_next_task(Shelf *shelf);

static void finish_task(Job *job) {
  JournalTask *task = (JournalTask *)job;
  Request *request = task->request;
  Shelf *shelf = shelf_of(request);
  if (task->work == web_open && task->journal) {
    shelve(job->server, task->journal);
  }
  if (task->is_refused) {
    ct_refuse(request, ERROR_REFUSED, "%s", ct_buffer_text(&task->result));
  } else {
    ct_write_bytes(ct_begin_result(request), task->result.items, task->result.count);
    ct_reply(request);
  }
  free_task(task);
  start_next_task(shelf);
}

/* A journal is looked up only now, since it may have left the shelf while the task waited. */
static void start_next_task(Shelf *shelf) {
  EACH_IN_DLIST(JournalTask, task, node, &shelf->tasks) {
    Request *request = task->request;
    const char *id = ct_text_parameter(request, "journal");
    task->journal = id ? find_journal(shelf, id) : NULL;
    if (ct_is_abandoned(request)) {
      ct_refuse(request, ERROR_UNAVAILABLE, "the server is stopping");
    } else if (id && !task->journal) {
      ct_refuse(request, ERROR_NOT_FOUND, "that journal is not open on this server");
    } else {
      if (task->journal) {
        ct_dlist_append(&shelf->journals, &task->journal->node);
      }
      ct_queue_pool_job(ct_server_of(request), &task->job, work_on_task, finish_task);
      return;
    }
    free_task(task);
  }
}

/* Takes over the text, and any rules. */
static void queue_task(Request *request, void (*work)(JournalTask *task), Buffer text, Rules *rules) {
  Shelf *shelf = shelf_of(request);
  size_t waiting = count_list(&shelf->tasks);
  JournalTask *task = ct_new(sizeof *task);
  *task = (JournalTask){.request = request, .work = work, .rules = rules, .text = text, .result = ct_new_buffer()};
  ct_dlist_append(&shelf->tasks, &task->node);
  if (waiting >= MOST_TASKS) {
    free_task(task);
    ct_refuse(request, ERROR_UNAVAILABLE, "%d questions about journals and rules are waiting; try again", MOST_TASKS);
  } else if (waiting == 0) {
    start_next_task(shelf);
  }
}

/* ---- Uploads, which come in pieces since a journal can be longer than a message ---- */

static void free_upload(Upload *upload) {
  ct_dlist_remove(&upload->node);
  ct_buffer_free(&upload->text);
  free(upload);
}

/* If there is none, the request has been refused. */
static Upload *find_upload(Request *request) {
  EACH_IN_DLIST(Upload, upload, node, &shelf_of(request)->uploads) {
    if (ct_same(upload->id, ct_text_parameter(request, "upload"))) {
      return upload;
    }
  }
  ct_refuse(request, ERROR_NOT_FOUND, "the upload gave way to newer ones; try again");
  return NULL;
}

static Upload *new_upload(Shelf *shelf) {
  if (count_list(&shelf->uploads) >= MOST_UPLOADS) {
    free_upload(CONTAINER_OF(ct_dlist_first(&shelf->uploads), Upload, node));
  }
  Upload *upload = ct_new(sizeof *upload);
  ct_buffer_init(&upload->text, &ct_counted_allocator);
  ct_draw_name(upload->id);
  return upload;
}

static bool add_to_upload(const Server *server, Upload *upload, const json_t *text) {
  Account account = {.bytes = ct_counted_size(upload->text.items), .budget = ct_server_limit(server, LIMIT_MEMORY)};
  ct_use_account(&account);
  ct_write_bytes(&upload->text, json_string_value(text), json_string_length(text));
  ct_use_account(NULL);
  return !upload->text.failed;
}

static void page_upload(Request *request) {
  const json_t *text = ct_parameter(request, "text");
  Upload *upload = ct_parameter(request, "upload") ? find_upload(request) : new_upload(shelf_of(request));
  if (upload && upload->text.count + json_string_length(text) > LONGEST_JOURNAL) {
    free_upload(upload);
    ct_refuse(request, ERROR_REFUSED, "the page takes journals of up to %d MiB; use 'cantrip debug FILE --web'",
              LONGEST_JOURNAL >> 20);
  } else if (upload && !add_to_upload(ct_server_of(request), upload, text)) {
    free_upload(upload);
    ct_refuse(request, ERROR_LIMIT,
              "the server has too little memory for this journal; use 'cantrip debug FILE --web'");
  } else if (upload) {
    ct_dlist_append(&shelf_of(request)->uploads, &upload->node);
    ct_json_text(ct_begin_result(request), "upload", upload->id);
    ct_reply(request);
  }
}

static void page_open(Request *request) {
  Upload *upload = find_upload(request);
  if (upload) {
    Buffer text = upload->text;
    upload->text = ct_new_buffer();
    free_upload(upload);
    queue_task(request, web_open, text, NULL);
  }
}

/* ---- The other methods ---- */

static void page_hello(Request *request) {
  Buffer *out = ct_begin_result(request);
  ct_json_bool(out, "needs_key", ct_has_host_key(ct_server_of(request)));
  ct_json_integer(out, "message", ct_server_limit(ct_server_of(request), LIMIT_MESSAGE));
  ct_reply(request);
}

static void write_rules(JournalTask *task) {
  web_json_rules(&task->result, ct_pack_of_rules(task->rules));
}

static void page_rules(Request *request) {
  Rules *rules = ct_requested_rules(request);
  if (rules) {
    queue_task(request, write_rules, ct_new_buffer(), rules);
  }
}

static void page_journal(Request *request) {
  queue_task(request, web_outline, ct_new_buffer(), NULL);
}

static void page_ask(Request *request) {
  queue_task(request, web_ask, ct_new_buffer(), NULL);
}

static void page_find(Request *request) {
  queue_task(request, web_find, ct_new_buffer(), NULL);
}

#define JOURNAL_PARAMETER                                                                                              \
  { "journal", IS_SHORT_TEXT, true }

/* Opening a journal runs the rules in it, and reading one shows their source, so on a server with a host key both need
 * that. On any other, a journal is read by its id, which only those who have its text can work out. */
static const Method PAGE_METHODS[] = {
    {"page.hello", page_hello, 0, {{0}}},
    {"page.subscribe",
     web_subscribe,
     ON_MATCH | ONLY_READS | TO_SUBSCRIBE,
     {{"token", IS_SHORT_TEXT, false}, {"after", IS_COUNT, false}, {"changes", IS_BOOLEAN, false}}},
    {"page.rules", page_rules, FOR_HOST | WITH_PACKS | ON_PACK, {{"pack", IS_SHORT_TEXT, true}}},
    {"page.upload", page_upload, FOR_HOST, {{"upload", IS_SHORT_TEXT, false}, {"text", IS_TEXT, true}}},
    {"page.open", page_open, FOR_HOST, {{"upload", IS_SHORT_TEXT, true}, {"name", IS_SHORT_TEXT, true}}},
    {"page.journal", page_journal, FOR_HOST, {JOURNAL_PARAMETER}},
    {"page.ask",
     page_ask,
     FOR_HOST,
     {JOURNAL_PARAMETER, {"input", IS_COUNT, false}, {"event", IS_COUNT, false}, {"requests", IS_ARRAY, true}}},
    {"page.find", page_find, FOR_HOST, {JOURNAL_PARAMETER, {"words", IS_SHORT_TEXT, true}, {"skip", IS_COUNT, false}}},
    {0},
};

void web_mount(Server *server, Shelf *shelf) {
  ct_extend_server(server, PAGE_METHODS, web_files, shelf);
}

void web_free_shelf(Shelf *shelf) {
  EACH_IN_DLIST(OpenJournal, journal, node, &shelf->journals) {
    web_free_journal(journal);
  }
  EACH_IN_DLIST(Upload, upload, node, &shelf->uploads) {
    free_upload(upload);
  }
}
