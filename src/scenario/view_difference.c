/* Says where two views first differ, as a path into their JSON. */
#include "scenario/scenario.h"

enum { MAX_PATH_DEPTH = 16, MAX_VALUE_SHOWN = 60 };

/* One level of the way into a JSON text. */
typedef struct {
  Span key; /* Empty in an array. */
  uint32_t index;
  size_t value;
} Level;

/* Follows the text up to the offset, and returns the depth there. */
static int trace_path(const char *json, size_t end, Level *levels) {
  int depth = 0;
  for (size_t at = 0; at < end; at++) {
    Level *level = depth > 0 && depth <= MAX_PATH_DEPTH ? &levels[depth - 1] : NULL;
    size_t start = at;
    if (json[at] == '"') {
      for (at++; json[at] && json[at] != '"'; at++) {
        at += json[at] == '\\';
      }
      if (level && at < end && json[at + 1] == ':') {
        *level = (Level){{json + start + 1, at - start - 1}, 0, at + 2};
      }
    } else if (json[at] == ',' && level) {
      *level = (Level){{"", 0}, level->index + 1, at + 1};
    } else if ((json[at] == '{' || json[at] == '[') && depth++ < MAX_PATH_DEPTH) {
      levels[depth - 1] = (Level){{"", 0}, 0, at + 1};
    } else if (json[at] == '}' || json[at] == ']') {
      depth--;
    }
  }
  return depth < MAX_PATH_DEPTH ? depth : MAX_PATH_DEPTH;
}

/* Writes the value that starts here, or as much of it as fits. */
static void write_json_value(Buffer *out, const char *json) {
  size_t length = 0;
  int depth = 0;
  bool is_quoted = false;
  for (; json[length] && (is_quoted || depth > 0 || !strchr(",]}", json[length])); length++) {
    char character = json[length];
    length += is_quoted && character == '\\';
    is_quoted ^= character == '"';
    depth += is_quoted ? 0 : (character == '{' || character == '[') - (character == '}' || character == ']');
  }
  ct_write_printable(out, json, length < MAX_VALUE_SHOWN ? length : MAX_VALUE_SHOWN);
  ct_write(out, length == 0 ? "(nothing)" : length > MAX_VALUE_SHOWN ? "..." : "");
}

uint64_t ct_write_view_difference(Buffer *out, const char *real, const char *twin, const char *label) {
  Level levels[MAX_PATH_DEPTH];
  size_t common = ct_common_length(real, twin);
  int depth = trace_path(real, common, levels);
  size_t value = depth > 0 && levels[depth - 1].value < common ? levels[depth - 1].value : common;
  bool is_in_moves = depth > 0 && (ct_span_is(levels[0].key, "legal") || ct_span_is(levels[0].key, "blocked"));
  Span key = ct_span("moves");
  bool has_more =
      (real[common] == ',' && strchr("]}", twin[common])) || (twin[common] == ',' && strchr("]}", real[common]));
  if (has_more && depth > 0) {
    value = common;
    levels[depth - 1].index++;
    depth -= levels[depth - 1].key.length > 0;
  }
  ct_write(out, "its view differs at ");
  for (int i = 0; i < depth; i++) {
    if (levels[i].key.length) {
      ct_write_format(out, "%s%.*s", i ? "." : "", (int)levels[i].key.length, levels[i].key.start);
      key = is_in_moves ? key : levels[i].key;
    } else {
      ct_write_format(out, "[%u]", (unsigned)levels[i].index);
    }
  }
  ct_write(out, "\n    as it is: ");
  write_json_value(out, real + value + (has_more && real[value] == ','));
  ct_write_format(out, "\n    %s", label);
  write_json_value(out, twin + value + (has_more && twin[value] == ','));
  return ct_hash_text(key.start, key.length);
}
