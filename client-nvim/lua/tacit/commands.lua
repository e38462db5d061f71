--- The :Tacit command.
local server = require('tacit.client')
local views = require('tacit.views')

local M = {}

local subcommands = {
  suggest = function(client, uri)
    views.suggestions(client, uri)
  end,
  concerns = views.concerns,
  why = function(client, uri, path)
    views.why(client, uri, path ~= '' and vim.uri_from_fname(vim.fs.abspath(path)) or nil)
  end,
  rebuild = function(client, uri)
    server.ask(client, 'tacit.reindex', { uri })
  end,
}

local names = vim.tbl_keys(subcommands)
table.sort(names)

function M.run(words)
  local subcommand = subcommands[words[1] or 'suggest']
  if not subcommand then
    return server.tell(('no command %s; try %s'):format(words[1], table.concat(names, ', ')), vim.log.levels.ERROR)
  end
  local client = server.current()
  if client then
    local attached = client.attached_buffers[vim.api.nvim_get_current_buf()]
    local uri = attached and vim.uri_from_bufnr(0) or vim.uri_from_fname(client.root_dir)
    subcommand(client, uri, table.concat(words, ' ', 2))
  end
end

function M.complete(typed, line)
  local chosen = line:match('Tacit%s+(%S+)%s')
  if chosen then
    return chosen == 'why' and vim.fn.getcompletion(typed, 'file') or {}
  end
  return vim.tbl_filter(function(name)
    return vim.startswith(name, typed)
  end, names)
end

return M
