-- Edits a file that has accents, emoji and CRLF. Neovim counts columns in bytes, and converts them for the server.

local function wait_for(what, condition)
  assert(vim.wait(120000, condition, 5), "waited in vain for " .. what)
end

local function expect(found, wanted)
  assert(vim.deep_equal(found, wanted), vim.inspect(found) .. " is not " .. vim.inspect(wanted))
end

local function line(number)
  return vim.fn.getline(number)
end

local function go_to(number, text)
  vim.api.nvim_win_set_cursor(0, { number, assert(line(number):find(text, 1, true)) - 1 })
end

local function marked()
  return vim.tbl_map(function(diagnostic)
    return line(diagnostic.lnum + 1):sub(diagnostic.col + 1, diagnostic.end_col)
  end, vim.diagnostic.get(0))
end

local function type_over(number, old, new)
  local start = assert(line(number):find(old, 1, true)) - 1
  vim.api.nvim_buf_set_text(0, number - 1, start, number - 1, start + #old, { new })
end

local function read(path)
  return assert(io.open(path, "rb")):read("*a")
end

local file = assert(io.open("my game/fête.rules", "wb"))
file:write('// Fête 🎉\r\ncard fete { name "Fête 🎉🎉"; on played { hrut(owner.foe, 1) } }\r\n')
file:write('test "🎉" { expect p1.life == 11 }\r\n')
file:close()
vim.cmd("filetype on")
vim.cmd.edit(vim.fn.fnameescape("my game/fête.rules"))
local buffer = vim.api.nvim_get_current_buf()
expect({ vim.bo.filetype, vim.bo.fileformat }, { "cantrip", "dos" })

-- A diagnostic, and its quick fix.
wait_for("the diagnostic", function() return #marked() > 0 end)
expect(marked(), { "hrut" })
local client = vim.lsp.get_clients({ bufnr = buffer })[1]
go_to(2, "hrut")
vim.lsp.buf.code_action({ apply = true })
wait_for("the fix", function() return #marked() == 0 end)
expect(line(2), 'card fete { name "Fête 🎉🎉"; on played { hurt(owner.foe, 1) } }')

-- Completion in a call that is half written, and not saved.
type_over(2, ", 1)", ", owner.li ")
go_to(2, "  }")
local position = vim.lsp.util.make_position_params(0, client.offset_encoding)
local items = client:request_sync("textDocument/completion", position, 120000, buffer).result.items
expect({ items[1].label, items[1].detail }, { "life", "int" })
type_over(2, "li ", "life)")

-- Definitions, in another file and in a standard module.
for name, start in pairs({ hurt = "action hurt(", foe = "query foe(" }) do
  go_to(2, name)
  vim.lsp.buf.definition()
  wait_for("the definition", function() return vim.api.nvim_get_current_buf() ~= buffer end)
  expect({ line("."):sub(1, #start), vim.fn.expand("<cword>") }, { start, name })
  vim.api.nvim_set_current_buf(buffer)
end

-- A test's lens.
local lenses = client:request_sync("textDocument/codeLens", position, 120000, buffer).result
client:exec_cmd(lenses[1].command, { bufnr = buffer })
wait_for("the failure", function() return vim.deep_equal(marked(), { "expect p1.life == 11 }" }) end)
type_over(3, "11", "12")
wait_for("the failure to go", function() return #marked() == 0 end)

-- Formatting.
type_over(3, "== 12", "==12")
vim.lsp.buf.format({ timeout_ms = 120000 })
expect(line(3), 'test "🎉" { expect p1.life == 12 }')

-- A rename across files, some of which are not open.
go_to(2, "life")
vim.lsp.buf.rename("santé")
wait_for("the rename", function() return line(2):find("santé") ~= nil end)
vim.cmd("silent wall")
expect(read("my game/fête.rules"), '// Fête 🎉\r\n'
  .. 'card fete { name "Fête 🎉🎉"; on played { hurt(owner.foe, owner.santé) } }\r\n'
  .. 'test "🎉" { expect p1.santé == 12 }\r\n')
assert(read("my game/game.rules"):find("field santé: int = full_life", 1, true))
assert(read("my game/tests.rules"):find("p2 { santé 5 }", 1, true))

client:stop()
wait_for("the server to end", function() return client.rpc.is_closing() end)
