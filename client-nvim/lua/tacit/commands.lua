--- The :Tacit command.
local server = require('tacit.client')
local views = require('tacit.views')

local M = {}

local function step(direction)
  return function(client, uri)
    server.ask(client, 'tacit.nextPlace', { uri, vim.fn.line('.') - 1, direction }, function(next)
      if next.location then
        vim.lsp.util.show_document(next.location, client.offset_encoding)
        vim.cmd.redraw()
      end
      -- A message wider than the screen would wait for Enter.
      vim.api.nvim_echo({ { vim.fn.strcharpart(next.message, 0, vim.v.echospace) } }, false, {})
    end)
  end
end

local function with_concern(prompt, act)
  return function(client, uri)
    server.ask(client, 'tacit.listConcerns', { uri }, function(report)
      views.choose(report.concerns, prompt, function(concern)
        return concern.title .. ': ' .. concern.spread
      end, table.concat(report.notes, ' '), function(concern)
        act(client, uri, concern)
      end)
    end)
  end
end

local subcommands = {
  next = step(1),
  previous = step(-1),
  undo = function(client, uri)
    require('tacit.edits').attach_all(client.id)
    server.ask(client, 'tacit.undo', { uri })
  end,
  restore = function(client, uri)
    require('tacit.edits').attach_all(client.id)
    server.ask(client, 'tacit.listUndo', { uri }, function(titles)
      views.choose(titles, 'Undo', tostring, 'Nothing is dismissed, muted or hidden.', function(title)
        server.ask(client, 'tacit.undo', { uri, title })
      end)
    end)
  end,
  hide = with_concern('Hide', function(client, uri, concern)
    server.ask(client, 'tacit.hideConcern', { uri, concern.id })
  end),
  rename = with_concern('Rename', function(client, uri, concern)
    vim.ui.input({ prompt = 'Name: ', default = concern.title }, function(name)
      return name and server.ask(client, 'tacit.renameConcern', { uri, concern.id, name })
    end)
  end),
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
