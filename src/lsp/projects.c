/* Keeps a project for each pack that has an open file, and its analyses for as long as its files stay as they are. */
#include <sys/stat.h>

#include "lsp/session.h"
#include "native/shipped.h"

/* A larger pack is checked without links, which is quicker, until something needs them. */
enum { MAX_EAGER_LINKS_SIZE = 1 << 19 };

static void forget(Session *session, Project *project) {
  if (project->checked != project->linked) {
    lsp_free_analysis(session, project->checked);
  }
  lsp_free_analysis(session, project->linked);
  project->checked = project->linked = NULL;
  json_object_clear(project->failures);
  session->owes_diagnostics = true;
}

static Project *project_for(Session *session, const Layout *layout) {
  for (uint32_t i = 0; i < session->projects.count; i++) {
    Project *project = session->projects.items[i];
    if (ct_same(project->layout.root, layout->root) && ct_same(project->layout.mod, layout->mod)) {
      return project;
    }
  }
  Project *project = ct_allocate(&session->host->allocator, sizeof *project);
  ct_arena_init(&project->arena, &session->host->allocator);
  project->failures = json_object();
  if (RESERVE(&session->host->allocator, session->projects, 1)) {
    session->projects.items[session->projects.count++] = project;
  }
  return project;
}

static const char *keep(Project *project, const char *text) {
  return ct_arena_text(&project->arena, text, strlen(text));
}

static void set_layout(Project *project, const Layout *layout) {
  ct_arena_clear(&project->arena);
  project->layout = (Layout){.root = keep(project, layout->root), .mod = keep(project, layout->mod)};
  const Directive *unmet = &layout->unmet;
  if (unmet->value) {
    project->layout.unmet = (Directive){keep(project, unmet->value), keep(project, unmet->path), unmet->line};
  }
  for (uint32_t i = 0; i < layout->files.count; i++) {
    (void)PUSH(&project->arena, project->layout.files, keep(project, layout->files.items[i]));
  }
}

static void drop_unused(Session *session) {
  for (uint32_t i = session->projects.count; i-- > 0;) {
    Project *project = session->projects.items[i];
    bool is_used = false;
    for (uint32_t j = 0; j < session->documents.count; j++) {
      is_used |= session->documents.items[j]->project == project;
    }
    if (!is_used) {
      forget(session, project);
      json_decref(project->failures);
      ct_arena_free(&project->arena);
      ct_release(&session->host->allocator, project);
      session->projects.items[i] = session->projects.items[--session->projects.count];
    }
  }
}

/* Files in one folder are mostly of one pack, and finding that means reading all of it. */
static Project *project_of_neighbour(const Session *session, uint32_t index) {
  const char *path = session->documents.items[index]->path;
  const char *slash = strrchr(path, '/');
  for (uint32_t i = 0; slash && i < index; i++) {
    const Document *other = session->documents.items[i];
    size_t length = (size_t)(slash + 1 - path);
    bool is_beside = strncmp(other->path, path, length) == 0 && !strchr(other->path + length, '/');
    const char *mod = other->project->layout.mod;
    is_beside = is_beside && (!*mod || ct_path_within(path, mod));
    for (uint32_t j = 0; is_beside && j < other->project->layout.files.count; j++) {
      if (ct_same(other->project->layout.files.items[j], path)) {
        return other->project;
      }
    }
  }
  return NULL;
}

void lsp_find_projects(Session *session) {
  for (uint32_t i = 0; i < session->documents.count; i++) {
    Document *document = session->documents.items[i];
    document->project = project_of_neighbour(session, i);
    if (!document->project) {
      Layout layout = lsp_find_layout(session, document->path);
      document->project = project_for(session, &layout);
      set_layout(document->project, &layout);
    }
  }
  drop_unused(session);
  session->owes_diagnostics = true;
}

static uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15U;
  return hash ^ hash >> 32;
}

/* Also gives the size of all the files. */
static uint64_t stamp_of(const Session *session, const Layout *layout, uint64_t *size) {
  uint64_t stamp = 0;
  for (uint32_t i = 0; i < layout->files.count; i++) {
    const Document *document = lsp_find_document(session, layout->files.items[i]);
    struct stat file = {0};
    if (!document && stat(layout->files.items[i], &file) != 0) {
      file = (struct stat){0};
    }
    for (const char *at = layout->files.items[i]; *at; at++) {
      stamp = mix(stamp, (unsigned char)*at);
    }
#ifdef __APPLE__
    struct timespec changed = file.st_ctimespec;
#else
    struct timespec changed = file.st_ctim;
#endif
    stamp = mix(mix(stamp, document ? document->revision : file.st_ino), (uint64_t)file.st_size);
    stamp = mix(mix(stamp, (uint64_t)changed.tv_sec), (uint64_t)changed.tv_nsec);
    *size += document ? document->text.count : (uint64_t)file.st_size;
  }
  return stamp;
}

void lsp_notice_changes(Session *session) {
  for (uint32_t i = 0; i < session->projects.count; i++) {
    Project *project = session->projects.items[i];
    uint64_t size = 0;
    uint64_t stamp = stamp_of(session, &project->layout, &size);
    if (stamp != project->stamp) {
      forget(session, project);
    }
    project->stamp = stamp;
    project->is_large = size >= MAX_EAGER_LINKS_SIZE;
  }
}

Analysis *lsp_linked(Session *session, Project *project) {
  if (!project->linked) {
    project->linked = lsp_load(session, &project->layout, &(LoadOptions){.keeps_links = true});
  }
  return project->linked;
}

Analysis *lsp_checked(Session *session, Project *project) {
  if (!project->checked) {
    project->checked = project->is_large && !project->linked ? lsp_load(session, &project->layout, &(LoadOptions){0})
                                                             : lsp_linked(session, project);
  }
  return project->checked;
}
