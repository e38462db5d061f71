local function views()
  return require('tacit.views')
end

--- Virtual lines run off the screen, and a reason is often longer than that.
local function wrapped(diagnostic)
  local window = vim.fn.getwininfo(vim.fn.win_findbuf(diagnostic.bufnr)[1] or vim.fn.win_getid())[1]
  local margin = 9 -- The arrow, and the sign column that may be about to open.
  local room, lines = math.max(window.width - window.textoff - diagnostic.col - margin, 30), {}
  for word in diagnostic.message:gmatch('%S+') do
    if #lines > 0 and vim.fn.strwidth(lines[#lines] .. word) < room then
      lines[#lines] = lines[#lines] .. ' ' .. word
    else
      table.insert(lines, word)
    end
  end
  return table.concat(lines, '\n')
end

---@type vim.lsp.Config
return {
  cmd = { 'tacit', 'serve' },
  root_dir = function(buffer, start)
    local root = require('tacit.client').root(buffer)
    if root then
      start(root)
    end
  end,
  capabilities = {
    workspace = { workspaceEdit = { documentChanges = true } },
    experimental = { tacitUndo = true },
  },
  on_init = function(client)
    require('tacit.lenses').take_over(client)
    -- Neovim hides the text of diagnostics by default, and at the end of a line ours would often be cut off.
    local shown = vim.diagnostic.config() or {}
    if not shown.virtual_lines and not shown.virtual_text then
      vim.diagnostic.config({
        virtual_lines = { severity = vim.diagnostic.severity.INFO, format = wrapped },
        virtual_text = { severity = vim.diagnostic.severity.HINT, current_line = true },
      }, vim.lsp.diagnostic.get_namespace(client.id, false))
    end
  end,
  handlers = {
    ['$/progress'] = function(...)
      return require('tacit.progress').handler(...)
    end,
    ['workspace/codeLens/refresh'] = function(_, _, context)
      require('tacit.lenses').refresh(context.client_id)
      return vim.NIL
    end,
    ['workspace/applyEdit'] = function(...)
      return require('tacit.edits').apply(...)
    end,
    ['tacit/done'] = function(_, done)
      require('tacit.client').tell(done.message .. (done.files > 1 and ' :wall saves,' or '') .. ' :Tacit undo undoes.')
    end,
  },
  commands = {
    ['tacit.fix'] = function(command, context)
      require('tacit.edits').attach_all(context.client_id)
      require('tacit.client').ask(vim.lsp.get_client_by_id(context.client_id), command.command, command.arguments)
    end,
    ['tacit.showSuggestions'] = function(command, context)
      views().suggestions(vim.lsp.get_client_by_id(context.client_id), unpack(command.arguments))
    end,
    ['tacit.showPlaces'] = function(command, context)
      views().places(vim.lsp.get_client_by_id(context.client_id), unpack(command.arguments))
    end,
    ['tacit.showWhy'] = function(command, context)
      views().why(vim.lsp.get_client_by_id(context.client_id), unpack(command.arguments))
    end,
  },
}
