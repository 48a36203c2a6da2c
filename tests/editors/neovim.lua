-- Drives `ringtail lsp` from headless Neovim, set up by editors/ringtail.lua, in a folder that
-- tests/editors/clients has made.

local function check(got, wanted)
  assert(vim.deep_equal(got, wanted), vim.inspect(got) .. " is not " .. vim.inspect(wanted))
end

local function await(condition)
  assert(vim.wait(20000, condition, 10), vim.inspect(vim.diagnostic.get(0)))
end

local function await_diagnostics(count)
  await(function()
    return #vim.diagnostic.get(0) == count
  end)
  return vim.diagnostic.get(0)
end

local function ask(method, parameters)
  parameters.textDocument = { uri = vim.uri_from_bufnr(0) }
  local _, response = next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, parameters, 60000))
  return response.result
end

local function line(number)
  return vim.api.nvim_buf_get_lines(0, number - 1, number, true)[1]
end

local function run()
  vim.cmd("edit main.scm")
  local mistake = await_diagnostics(1)[1]
  check(line(3):sub(mistake.col + 1, mistake.end_col), "lenght")

  local range = { start = { line = 2, character = 0 }, ["end"] = { line = 3, character = 0 } }
  local fix = ask("codeAction", { range = range, context = { diagnostics = {} } })[1]
  vim.lsp.util.apply_workspace_edit(fix.edit, "utf-16")
  await_diagnostics(0)
  check(line(3), '(list "😀" (length (areas (list 1 2))))')

  local area = { line = 1, character = line(2):find("area %(car") - 1 }
  check(vim.uri_to_fname(ask("definition", { position = area })[1].uri):match("[^/]*$"), "shapes.sld")
  assert(ask("hover", { position = area }).contents.value:find("Of a square.", 1, true))
  range.start.line = 0
  local labels = vim.tbl_map(function(hint)
    return hint.label
  end, ask("inlayHint", { range = range }))
  check(labels, { "grows", "modulo cons" })

  vim.lsp.util.apply_workspace_edit(ask("rename", { position = area, newName = "size" }), "utf-16")
  assert(line(2):find("(cons (size (car", 1, true))
  vim.api.nvim_buf_set_lines(0, 3, 3, true, { "(when #t", "    (size 1)" })
  check(await_diagnostics(1)[1].message:match("^unclosed"), "unclosed")
  vim.api.nvim_buf_set_lines(0, 4, 5, true, { "    (size 1))" })
  await_diagnostics(0)
  local edits = ask("formatting", { options = { tabSize = 2, insertSpaces = true } })
  vim.lsp.util.apply_text_edits(edits, vim.api.nvim_get_current_buf(), "utf-16")
  check(line(5), "  (size 1))")
end

local has_passed, reason = xpcall(run, debug.traceback)
io.stderr:write(has_passed and "Neovim: passed" or reason, "\n")
vim.cmd(has_passed and "qall!" or "cquit!")
