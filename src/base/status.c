/* The library's version, and the names of its statuses. */
#include "cantrip.h"

const char *cantrip_version(void) {
  return CANTRIP_VERSION;
}

const char *cantrip_status_name(cantrip_status status) {
  switch (status) {
#define STATUS_NAME(name, value, text)                                                                                 \
  case name:                                                                                                           \
    return text;
    CANTRIP_STATUSES(STATUS_NAME)
#undef STATUS_NAME
  }
  return "unknown";
}
