# Prints the code blocks of a Markdown page that open with the given tag. With `pad`, keeps the page's line numbers.
/^```/ {
  wanted = ($0 == "```" tag)
}

wanted && !/^```/ {
  print
  next
}

pad {
  print ""
}
