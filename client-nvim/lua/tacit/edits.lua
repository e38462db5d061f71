--- Applies the server's edits. Neovim alone checks the version of only the first file, and applies the rest anyway.
local M = {}

local function is_current(document)
  local buffer = vim.uri_to_bufnr(document.uri)
  if document.version ~= nil and document.version ~= vim.NIL then
    return vim.lsp.util.buf_versions[buffer] == document.version
  end
  -- The server read this file from disk, which is not what a loaded buffer need hold.
  return not vim.api.nvim_buf_is_loaded(buffer)
end

function M.apply(_, params, context)
  local changes = params.edit.documentChanges
  if not vim.iter(changes):all(function(change) return is_current(change.textDocument) end) then
    return { applied = false }
  end
  for _, change in ipairs(changes) do
    local buffer = vim.uri_to_bufnr(change.textDocument.uri)
    vim.fn.bufload(buffer)
    if not vim.bo[buffer].modifiable then
      return { applied = false, failureReason = vim.fn.bufname(buffer) .. ' is not modifiable' }
    elseif not vim.bo[buffer].endofline then
      vim.bo[buffer].fixendofline = false
    end
  end
  M.attach_all(context.client_id)
  vim.lsp.util.apply_workspace_edit(params.edit, vim.lsp.get_client_by_id(context.client_id).offset_encoding)
  return { applied = true }
end

--- So that the server knows the text of every loaded file of its repository.
function M.attach_all(client_id)
  local root = vim.lsp.get_client_by_id(client_id).root_dir
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_is_loaded(buffer) and require('tacit.client').root(buffer) == root then
      vim.lsp.buf_attach_client(buffer, client_id)
    end
  end
end

return M
