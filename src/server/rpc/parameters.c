/* Checks a request's parameters against its method's list. */
#include "server/rpc/rpc.h"

enum { LONGEST_SHORT_TEXT = 1000 };

static const char *const TYPE_NAMES[] = {
    [IS_TEXT] = "a string",
    [IS_SHORT_TEXT] = "a string of 1 to 1000 bytes",
    [IS_COUNT] = "a whole number, 0 or more",
    [IS_BOOLEAN] = "true or false",
    [IS_ARRAY] = "an array",
    [IS_OBJECT] = "an object",
    [IS_SEED] = "a whole number, 0 or more, or its digits as a string",
    [IS_MOVE] = "an element of 'legal', or the text of a move",
};

static bool has_type(const json_t *value, ParameterType type) {
  switch (type) {
  case IS_TEXT:
    return json_is_string(value);
  case IS_SHORT_TEXT:
    return json_is_string(value) && json_string_length(value) - 1 < LONGEST_SHORT_TEXT;
  case IS_COUNT:
    return json_is_integer(value) && json_integer_value(value) >= 0 && json_integer_value(value) <= LARGEST_COUNT;
  case IS_BOOLEAN:
    return json_is_boolean(value);
  case IS_ARRAY:
    return json_is_array(value);
  case IS_OBJECT:
    return json_is_object(value);
  case IS_SEED:
    return has_type(value, IS_SHORT_TEXT) || (json_is_integer(value) && json_integer_value(value) >= 0);
  case IS_MOVE:
    return has_type(json_is_object(value) ? json_object_get(value, "text") : value, IS_SHORT_TEXT);
  }
  return false;
}

/* Lists them, with those that the flags imply. */
static size_t list_parameters(const Method *method, Parameter *all) {
  size_t count = 0;
  if (method->flags & ON_MATCH) {
    all[count++] = (Parameter){"match", IS_SHORT_TEXT, true};
  }
  for (size_t i = 0; i < MAX_PARAMETERS && method->parameters[i].name; i++) {
    all[count++] = method->parameters[i];
  }
  if (method->flags & (FOR_HOST | MORE_FOR_HOST)) {
    all[count++] = (Parameter){"host_key", IS_SHORT_TEXT, false};
  }
  return count;
}

static bool check_name(Request *request, const char *name, const Parameter *all, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (ct_same(all[i].name, name)) {
      return true;
    }
  }
  Suggestion suggestion = {.wanted = ct_span(name)};
  for (size_t i = 0; i < count; i++) {
    ct_consider(&suggestion, all[i].name);
  }
  return ct_refuse_unknown(request, ERROR_PARAMETERS, "parameter", &suggestion);
}

bool ct_check_parameters(Request *request) {
  Parameter all[MAX_PARAMETERS + 2];
  size_t count = list_parameters(request->method, all);
  if (json_array_size(request->parameters) > 0) {
    return ct_refuse(request, ERROR_PARAMETERS, "parameters go by name, in an object");
  }
  for (void *at = json_object_iter(request->parameters); at; at = json_object_iter_next(request->parameters, at)) {
    if (!check_name(request, json_object_iter_key(at), all, count)) {
      return false;
    }
  }
  for (size_t i = 0; i < count; i++) {
    const json_t *value = ct_parameter(request, all[i].name);
    if (json_is_null(value) && !all[i].is_required) {
      json_object_del(request->parameters, all[i].name);
    } else if (value ? !has_type(value, all[i].type) : all[i].is_required) {
      bool is_rounded = ct_may_be_rounded(value) && (all[i].type == IS_COUNT || all[i].type == IS_SEED);
      return ct_refuse(request, ERROR_PARAMETERS, "'%s' %s %s%s", all[i].name, value ? "must be" : "is missing; it is",
                       TYPE_NAMES[all[i].type],
                       is_rounded ? "; from 2^53 on, a number with a point or an exponent may have lost digits" : "");
    }
  }
  return true;
}
