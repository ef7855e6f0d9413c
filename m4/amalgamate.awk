# Joins the library's sources into one C file, whose only external names are the public functions.
# usage: awk -v root=SOURCE_TREE -v version=VERSION [-v for_native=1] -f amalgamate.awk FILE...
# With for_native, they are the runtime that goes in a file of native code, which has cantrip.h in it too.
#
# Each header is copied in where it is first included. Each declaration of a ct_ name becomes static. A .c file's macros
# end with it, and where another file declares one of its other names, the name gains the file's: journal_seek_move.

function fail(message) {
  print "amalgamate.awk: " message | "cat >&2"
  exit 1
}

function short_name(path) {
  return index(path, root "/src/") == 1 ? substr(path, length(root "/src/") + 1) : path
}

# ---- Reading. Token i has the text word[i], after gap[i]. A whole directive is numbered by its first token. ----

function add_token(text) {
  word[++tokens] = text
  gap[tokens] = pending
  pending = ""
  if (text == "#" && !open_directive) {
    open_directive = tokens
  }
  directive[tokens] = open_directive
}

function read_line(line,    is_continued) {
  is_continued = line ~ /\\$/
  while (line != "") {
    if (in_comment || line ~ /^\/\*/) {
      in_comment = !match(line, /\*\//)
      RLENGTH = in_comment ? length(line) : RSTART + 1
      pending = pending substr(line, 1, RLENGTH)
    } else if (match(line, /^([ \t]+|\/\/.*|\\$)/)) {
      pending = pending substr(line, 1, RLENGTH)
    } else {
      match(line, /^([A-Za-z0-9_]+|"([^"\\]|\\.)*"|'([^'\\]|\\.)*'|->|##|.)/)
      add_token(substr(line, 1, RLENGTH))
    }
    line = substr(line, RLENGTH + 1)
  }
  pending = pending "\n"
  if (!is_continued) {
    open_directive = 0
  }
}

function read_file(path,    line, status) {
  first[path] = tokens + 1
  while ((status = (getline line < path)) > 0) {
    read_line(line)
  }
  if (status < 0) {
    fail("cannot read " path)
  }
  close(path)
  add_token("")
  last[path] = tokens
}

# ---- Finding what each file declares ----

function declare(path, name) {
  if (name !~ /^(ct|cantrip)?_/ && !((path, name) in declares)) {
    declares[path, name] = 1
    declarers[name]++
  }
}

function scan_directive(path, at,    body) {
  if (word[at + 1] != "define") {
    return
  }
  # Macros that end with their files cannot clash, and a header's macro may rely on their names.
  own_macros[word[at + 2]] += path ~ /\.c$/ && !((path, word[at + 2]) in declares)
  declare(path, word[at + 2])
  macros[path] = macros[path] "#undef " word[at + 2] "\n"
  # A macro that declares functions: #define NAME(parameters) Type ct_prefix_##name(...
  for (body = at + 3; directive[body] == at && word[body - 1] != ")"; body++) {
  }
  if (word[body] ~ /^[A-Za-z]/ && word[body + 1] ~ /^ct_/ && word[body + 2] == "##") {
    gap[body] = gap[body] "static "
  }
}

# Is this the name in a declaration, or else one of the words of its type?
function is_declarator(at) {
  if (word[at] !~ /^[A-Za-z_]/) {
    return 0
  }
  if (parentheses > 0) {
    return parentheses == 1 && word[at - 1] == "*" && word[at - 2] == "(" && word[at + 1] == ")"
  }
  # A name in capitals before a bracket is a macro, and a spaced bracket opens a pointer to a function.
  return word[at + 1] == "(" ? word[at] ~ /[a-z]/ && gap[at + 1] == "" : word[at + 1] ~ /^[=;,[]$/
}

# Returns what the brace opens: struct, enum or other.
function kind_of_brace(at) {
  if (word[at - 1] ~ /^(struct|union)$/ || word[at - 2] ~ /^(struct|union)$/) {
    return "struct"
  }
  return word[at - 1] == "enum" || word[at - 2] == "enum" ? "enum" : "other"
}

function scan_token(path, at,    text) {
  text = word[at]
  # Only the first line of a declaration is not indented.
  if (depth == 0 && (at == first[path] || gap[at] ~ /\n$/)) {
    start = at
  }
  if (text == "{") {
    brace[++depth] = kind_of_brace(at)
  } else if (text == "}") {
    depth--
  } else if (text == "(" || text == ")") {
    parentheses += text == "(" ? 1 : -1
  } else if (depth == 0 && is_declarator(at)) {
    declare(path, text)
    # A table can be declared ahead as static only if its size is given.
    if (text ~ /^ct_/ && word[start] == "extern" && word[at + 2] != "]") {
      word[start] = "static"
    } else if (text ~ /^ct_/ && word[start] !~ /^(static|extern|ALWAYS_INLINE|NEVER_INLINE)$/) {
      gap[start] = gap[start] "static "
    }
  } else if (depth == 1 && brace[1] == "enum" && word[at - 1] ~ /^[{,]$/ && word[at + 1] ~ /^[=,}]$/) {
    declare(path, text)
  } else if (brace[depth] == "struct" && is_declarator(at)) {
    is_member[at] = 1
  }
}

function scan_file(path,    at) {
  depth = parentheses = 0
  for (at = first[path]; at < last[path]; at++) {
    if (directive[at] == at) {
      scan_directive(path, at)
    } else if (!directive[at]) {
      scan_token(path, at)
    }
  }
}

# ---- Writing ----

function spelling(path, at,    prefix) {
  if (path !~ /\.c$/ || !((path, word[at]) in declares) || declarers[word[at]] == 1 || (at in is_member) ||
      declarers[word[at]] == own_macros[word[at]] ||
      word[at - 1] == "." || word[at - 1] == "->") {
    return word[at]
  }
  prefix = short_name(path)
  gsub(/\.c$|[^A-Za-z0-9]/, "_", prefix)
  return prefix word[at]
}

function write_header(name,    path) {
  path = root "/src/" name
  if (!(path in first)) {
    fail(name " is included, but is not among the library's sources in Makefile.am")
  }
  if (!(path in is_written)) {
    write_file(path)
  }
}

function write_file(path,    at) {
  is_written[path] = 1
  printf "\n/* ======== %s ======== */\n", short_name(path)
  for (at = first[path]; at <= last[path]; at++) {
    printf "%s", gap[at]
    if (directive[at] == at && word[at + 1] == "include" && word[at + 2] ~ /^".*\//) {
      at += 2
      write_header(substr(word[at], 2, length(word[at]) - 2))
    } else if (for_native && directive[at] == at && word[at + 2] == "\"cantrip.h\"") {
      at += 2
    } else {
      printf "%s", spelling(path, at)
    }
  }
  if (path ~ /\.c$/) {
    printf "%s", macros[path]
  }
}

BEGIN {
  for (i = 1; i < ARGC; i++) {
    read_file(ARGV[i])
    scan_file(ARGV[i])
  }
  if (for_native) {
    print "/* The runtime of Cantrip " version ".\n *"
  } else {
    print "/* Cantrip " version ": the whole library, as one file of C11. Compile it beside cantrip.h."
    print " * It is generated by `make amalgamation`: change the sources, and not this file.\n *"
  }
  while ((getline line < (root "/LICENSE")) > 0) {
    print (line == "" ? " *" : " * " line)
  }
  print " */\n"
  print "/* Some internal functions serve only the cantrip program and the server. Callbacks ignore parameters. */"
  print "#ifdef __GNUC__"
  print "#pragma GCC diagnostic ignored \"-Wunused-function\""
  print "#pragma GCC diagnostic ignored \"-Wunused-parameter\""
  print "#endif"
  while (for_native && (getline line < (root "/include/cantrip.h")) > 0) {
    print line
  }
  for (i = 1; i < ARGC; i++) {
    if (ARGV[i] ~ /\.c$|\/compiled\.h$/) {
      write_file(ARGV[i])
    }
  }
}
