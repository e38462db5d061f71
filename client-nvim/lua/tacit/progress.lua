--- Shows the server's background work as a progress message, unless a plugin shows the progress of all servers.
local M = {}

local stages = {}

function M.handler(failure, params, context)
  vim.lsp.handlers['$/progress'](failure, params, context)
  local value, token = params.value, params.token
  local stage = value.kind ~= 'end' and value.message or nil
  -- Each message overwrites the command line, so there is one for each stage and not for each step.
  if stage ~= stages[token] and #vim.api.nvim_get_autocmds({ event = 'LspProgress' }) == 0 then
    local status = stage and 'running' or 'success'
    local options = { id = token, kind = 'progress', source = 'tacit', title = 'Tacit', status = status }
    vim.api.nvim_echo({ { stage and stage .. '…' or 'up to date' } }, false, options)
  end
  stages[token] = stage
end

return M
