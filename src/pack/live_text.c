/* Fills in an entity's own text, whose figures are read each time that it is shown. */
#include "pack/pack.h"

const Message *ct_live_text_of(const Pack *pack, const Kind *kind) {
  Word text = pack->has_live_text ? kind->values[FIELD_TEXT] : 0;
  const Message *message = text ? &pack->messages.items[ct_pool_items(pack, text)[0]] : NULL;
  return message && message->figure_count ? message : NULL;
}

void ct_fill_live_text(Writer *writer, const Message *message, const FigureValue *values) {
  uint32_t next = 0;
  for (const char *at = message->text; *at;) {
    size_t plain = strcspn(at, "{}");
    ct_write_bytes(writer->out, at, plain);
    at += plain;
    if (*at == '{' && at[1] != '{' && next < message->figure_count) {
      if (values[next].is_shown) {
        ct_write_value(writer, message->figures[next].type, values[next].value);
      } else {
        ct_write_char(writer->out, '?');
      }
      next++;
      at += strcspn(at, "}") + 1;
    } else if (*at) {
      ct_write_char(writer->out, *at);
      at += at[1] == at[0] ? 2 : 1;
    }
  }
}

static bool is_repeated(const Message *message, uint32_t index) {
  for (uint32_t i = 0; i < index; i++) {
    if (ct_same(message->figures[i].name, message->figures[index].name)) {
      return true;
    }
  }
  return false;
}

void ct_write_live_text(Writer *writer, const Message *message, const FigureValue *values) {
  Buffer *out = writer->out;
  ct_write_char(out, '{');
  ct_json_text(out, "id", message->id);
  ct_json_key(out, "text");
  uint32_t start = out->count;
  writer->format = CANTRIP_TEXT;
  ct_fill_live_text(writer, message, values);
  writer->format = CANTRIP_JSON;
  ct_json_quote_from(out, start);
  ct_json_open(out, "arguments", '{');
  for (uint32_t i = 0; i < message->figure_count; i++) {
    if (is_repeated(message, i)) {
      continue;
    }
    ct_json_key(out, message->figures[i].name);
    if (values[i].is_shown) {
      ct_write_value(writer, message->figures[i].type, values[i].value);
    } else {
      ct_write(out, "null");
    }
  }
  ct_write(out, "}}");
}

static FigureValue printed_argument(const Kind *definition, const FigureStep *steps, bool is_for_host) {
  for (uint32_t i = 0; i < definition->parts.count; i++) {
    const Part *part = definition->parts.items[i];
    if (!ct_kind_is(part->mechanic, steps[0].mechanic)) {
      continue;
    }
    for (uint32_t j = 0; j < part->mechanic->parameters.count; j++) {
      if (part->mechanic->parameters.items[j] == steps[1].field) {
        return (FigureValue){part->arguments[j], is_for_host || part->mechanic->sight.audience == SEEN_BY_ALL};
      }
    }
    break;
  }
  return (FigureValue){0};
}

/* It shows no more than the rest of the description does. */
static FigureValue printed_value(const Kind *definition, const TextFigure *figure, bool is_for_host) {
  if (!figure->step_count) {
    return (FigureValue){figure->value, true};
  }
  const Field *field = figure->steps[0].field;
  if (figure->starts_at_game || figure->step_count != (field ? 1U : 2U)) {
    return (FigureValue){0};
  }
  if (!field) {
    return printed_argument(definition, figure->steps, is_for_host);
  }
  bool is_seen = is_for_host || field->sight.audience == SEEN_BY_ALL;
  return (FigureValue){definition->values[field->index], is_seen && !ct_base_has(field->type, IS_LIVE)};
}

void ct_write_printed_text(Writer *writer, const Kind *definition, bool is_for_host) {
  const Message *message = ct_live_text_of(writer->pack, definition);
  FigureValue values[MAX_PLACEHOLDERS] = {0};
  for (uint32_t i = 0; i < message->figure_count; i++) {
    values[i] = printed_value(definition, &message->figures[i], is_for_host);
  }
  ct_write_live_text(writer, message, values);
}
