/* The verb fmt: lays out files of rules in the one style, or says which are not. */
#include <unistd.h>

#include "base/diagnostics.h"
#include "cli/cli.h"
#include "format/format.h"

#define INPUT_NAME "<stdin>"

static Span span_of(const Buffer *buffer) {
  return (Span){ct_buffer_text(buffer), buffer->count};
}

/* Reads one byte more than a file of rules can have, so that the formatter refuses what is too large. */
static ExitStatus read_rules(const char *path, Buffer *text) {
  struct stat file;
  if (path && stat(path, &file) == 0 && !S_ISREG(file.st_mode)) {
    return cli_fail(EXIT_USAGE, "cannot format '%s': it is not an ordinary file; '-' reads standard input", path);
  }
  bool is_read =
      path ? cli_read_start(path, MAX_SOURCE_SIZE + 1, text) : cli_read_stream(stdin, MAX_SOURCE_SIZE + 1, text);
  return is_read ? EXIT_OK : cli_fail(EXIT_USAGE, "cannot read '%s': %s", path ? path : INPUT_NAME, cli_system_error());
}

static ExitStatus lay_out(const char *name, Span text, Buffer *result) {
  Buffer errors = cli_buffer();
  FormatStatus status = format_rules(name, text, result, &errors);
  cli_print_lines(stderr, "", ct_buffer_text(&errors));
  ct_buffer_free(&errors);
  if (status == FORMAT_NO_MEMORY) {
    return cli_fail(EXIT_USAGE, "cannot format '%s': out of memory", name);
  }
  return status == FORMAT_DONE ? EXIT_OK : EXIT_FAILED;
}

static ExitStatus report_difference(const char *name, Span text, Span result) {
  unsigned line = 1;
  for (size_t i = 0; i < text.length && i < result.length && text.start[i] == result.start[i]; i++) {
    line += text.start[i] == '\n';
  }
  cli_print(stdout, "%s:%u: not formatted\n", name, line);
  return EXIT_FAILED;
}

static ExitStatus replace_file(const char *path, Span text, Span result) {
  if (access(path, W_OK) != 0) {
    return cli_fail(EXIT_USAGE, "cannot write '%s': %s", path, cli_system_error());
  }
  if (!cli_file_holds(path, text)) {
    return cli_fail(EXIT_USAGE, "cannot write '%s': it has changed since it was read, and was left alone", path);
  }
  ExitStatus status = cli_write_file(path, result.start, result.length, FILE_FORMATTED);
  if (status == EXIT_OK) {
    cli_print(stdout, "Formatted %s\n", path);
  }
  return status;
}

/* The path is NULL for standard input. */
static ExitStatus format_file(const char *path, bool only_checks) {
  const char *name = path ? path : INPUT_NAME;
  Buffer text = cli_buffer();
  Buffer result = cli_buffer();
  ExitStatus status = read_rules(path, &text);
  status = status ? status : lay_out(name, span_of(&text), &result);
  if (status == EXIT_OK && !path && !only_checks) {
    fwrite(ct_buffer_text(&result), 1, result.count, stdout);
  } else if (status == EXIT_OK && !ct_same_span(span_of(&text), span_of(&result))) {
    status = (only_checks ? report_difference : replace_file)(name, span_of(&text), span_of(&result));
  }
  ct_buffer_free(&text);
  ct_buffer_free(&result);
  return status;
}

static ExitStatus worse(ExitStatus a, ExitStatus b) {
  return a > b ? a : b;
}

/* One file's failure does not stop the others. */
static ExitStatus format_operand(const char *operand, bool only_checks) {
  if (ct_same(operand, "-") || cli_path_kind(operand) != PATH_FOLDER) {
    return format_file(ct_same(operand, "-") ? NULL : operand, only_checks);
  }
  Names paths = {0};
  ExitStatus status = cli_find_all_rules(operand, &paths);
  for (uint32_t i = 0; i < paths.count; i++) {
    status = worse(status, format_file(paths.items[i], only_checks));
  }
  return status;
}

static ExitStatus run_fmt(Call *call) {
  Names more = cli_values(call, MORE_OPERANDS);
  if (more.count && (ct_same(call->operand, "-") || cli_has_name(more, "-"))) {
    return cli_fail(EXIT_USAGE, "fmt takes '-' by itself, or else files and folders");
  }
  bool only_checks = cli_has(call, "check");
  ExitStatus status = format_operand(call->operand, only_checks);
  for (uint32_t i = 0; i < more.count; i++) {
    status = worse(status, format_operand(more.items[i], only_checks));
  }
  return status;
}

static const Flag flags[] = {
    {"check", NULL, "change nothing, but list the files that are not formatted, and fail if there are any"},
    {0},
};

const Verb cli_fmt = {
    .name = "fmt",
    .operand = "PATH...",
    .summary = "lay out files of rules in the one style",
    .details =
        "Sets the indents, spaces and blank lines of each file, and of each .rules file in a folder or below it.\n"
        "Your line breaks and comments stay. A file with a syntax error is left alone.\n"
        "With '-' for PATH, it reads standard input and prints the result.\n",
    .flags = flags,
    .run = run_fmt,
};
