/* Preloaded, makes a process believe that it may open a billion files, as in some containers. Only root could make it
 * true. It says on standard error what the process's libraries were told. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the names are glibc's.
#define _GNU_SOURCE
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

long __sysconf(int name);
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static struct rlimit files = {1 << 30, 1 << 30};

int getrlimit(__rlimit_resource_t resource, struct rlimit *limit) {
  *limit = files;
  return resource == RLIMIT_NOFILE ? 0 : prlimit(0, resource, NULL, limit);
}

int setrlimit(__rlimit_resource_t resource, const struct rlimit *limit) {
  files = resource == RLIMIT_NOFILE ? *limit : files;
  return resource == RLIMIT_NOFILE ? 0 : prlimit(0, resource, limit, NULL);
}

long sysconf(int name) {
  if (name != _SC_OPEN_MAX) {
    return __sysconf(name);
  }
  fprintf(stderr, "told of %ld files\n", (long)files.rlim_cur);
  return (long)files.rlim_cur;
}

__attribute__((destructor)) static void report(void) {
  fprintf(stderr, "left with %ld files\n", (long)files.rlim_cur);
}
