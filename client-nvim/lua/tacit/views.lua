--- The server's answers, in the quickfix list and in floating windows.
local server = require('tacit.client')

local M = {}

local function entry(location, text)
  return { filename = vim.uri_to_fname(location.uri), lnum = location.range.start.line + 1, text = text }
end

local function list(title, items)
  vim.fn.setqflist({}, ' ', { title = 'Tacit: ' .. title, items = items })
  vim.cmd('botright copen ' .. math.min(#items, 10))
end

function M.suggestions(client, uri)
  server.ask(client, 'tacit.listSuggestions', { uri }, function(report)
    if #report.suggestions == 0 then
      return server.tell(table.concat(report.notes, ' '))
    end
    local explained = {}
    list('you may also need to change', vim.tbl_map(function(suggestion)
      local what, is_first = suggestion.text or suggestion.symbol, not explained[suggestion.finding]
      explained[suggestion.finding] = true
      local parts = { suggestion.strength, is_first and suggestion.reason or '…', what and '│ ' .. what }
      return entry(suggestion.location, table.concat(parts, ' '))
    end, report.suggestions))
  end)
end

local function place_entries(places)
  return vim.tbl_map(function(place)
    local is_special = place.role == 'home' or place.role == 'exception'
    return entry(place.location, (is_special and '[' .. place.role .. '] ' or '') .. place.text)
  end, places)
end

function M.places(client, uri, concern, line)
  server.ask(client, 'tacit.listPlaces', { uri, concern, line }, function(found)
    list(found.title, place_entries(found.places))
  end)
end

--- Asks which of a list, in which `describe` words each item. `when_empty` is said if there is none.
function M.choose(items, prompt, describe, when_empty, on_choice)
  if #items == 0 then
    return server.tell(when_empty)
  end
  vim.ui.select(items, { prompt = prompt, format_item = describe }, function(item)
    return item and on_choice(item)
  end)
end

--- One entry for each concern; or, given words, each statement of the nearest concern.
function M.concerns(client, uri, words)
  server.ask(client, 'tacit.listConcerns', { uri, words }, function(report)
    if #report.concerns == 0 then
      return server.tell(table.concat(report.notes, ' '))
    elseif words ~= '' then
      return M.places(client, uri, report.concerns[1].id)
    end
    list('concerns', vim.tbl_map(function(concern)
      return entry(concern.location, concern.title .. ': ' .. concern.spread)
    end, report.concerns))
  end)
end

function M.why(client, uri, other, symbol)
  server.ask(client, 'tacit.explanation', { uri, other, symbol }, function(markdown)
    local lines = vim.split(markdown, '\n', { trimempty = true })
    vim.lsp.util.open_floating_preview(lines, 'markdown', { border = 'rounded', focus_id = 'tacit.why' })
  end)
end

return M
