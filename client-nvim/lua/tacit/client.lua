--- Which buffers Tacit attaches to, and how to ask the server something.
local M = {}

local MESSAGES = { gitcommit = true, gitrebase = true, hgcommit = true, jjdescription = true }

--- The work tree of an ordinary file; nil for special buffers, git's own files and files outside git.
function M.root(buffer)
  local name = vim.fs.normalize(vim.api.nvim_buf_get_name(buffer), { expand_env = false })
  local special = vim.bo[buffer].buftype ~= '' or name == '' or name:find('^%a[%w+.-]+:/')
  if special or MESSAGES[vim.bo[buffer].filetype] or name:find('/.git/', 1, true) then
    return nil
  end
  return vim.fs.root(buffer, '.git')
end

local function start(root, buffer)
  local config = vim.tbl_extend('force', vim.deepcopy(vim.lsp.config.tacit), { root_dir = root })
  local id = vim.lsp.start(config, { bufnr = buffer, attach = buffer ~= nil, silent = true })
  return id and vim.lsp.get_client_by_id(id)
end

function M.is_installed()
  local command = vim.lsp.config.tacit.cmd
  return type(command) ~= 'table' or vim.fn.executable(command[1]) == 1
end

function M.attach(buffer)
  local root = M.root(buffer)
  return root and M.is_installed() and start(root, buffer) or nil
end

--- The server for this buffer, or else for the working directory, started if need be.
function M.current()
  if not M.is_installed() then
    return M.tell('the server is not installed; see :checkhealth tacit', vim.log.levels.ERROR)
  end
  local folder = vim.fn.getcwd()
  local client = M.attach(vim.api.nvim_get_current_buf()) or start(vim.fs.root(folder, '.git') or folder)
  local ready = client and vim.wait(10000, function()
    return client.initialized or client:is_stopped()
  end)
  if not ready or client:is_stopped() then
    return M.tell('the server did not start; see :checkhealth tacit', vim.log.levels.ERROR)
  end
  return client
end

function M.tell(message, level)
  vim.notify('Tacit: ' .. message, level or vim.log.levels.INFO)
end

function M.ask(client, command, arguments, on_answer)
  client:request('workspace/executeCommand', { command = command, arguments = arguments }, function(failure, answer)
    if failure then
      M.tell(failure.message, vim.log.levels.ERROR)
    elseif on_answer then
      on_answer(answer)
    end
  end)
end

return M
